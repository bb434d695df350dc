#pragma once

#include <QSyntaxHighlighter>

namespace tileplan::ui {

struct Theme;

enum class Syntax { Python, Cpp };

/// By the look of the text: only C++ ends its statements with semicolons or has directives.
Syntax guessSyntax(const QString& text);

/// Colours keywords, strings, numbers, comments and calls.
class Highlighter : public QSyntaxHighlighter {
public:
    explicit Highlighter(QTextDocument* document);

    /// For the next text. In `fragments`, such as the lines of a diff, nothing runs on from one line to the next.
    void setSyntax(Syntax syntax, bool fragments);
    void setTheme(const Theme& theme);

protected:
    void highlightBlock(const QString& text) override;

private:
    /// Each colours the token at `at` and returns where it ends.
    int span(const QString& text, int at, int searchFrom, int kind);
    int quoted(const QString& text, int at);
    int word(const QString& text, int at);

    Syntax syntax_ = Syntax::Python;
    bool fragments_ = false;
    const Theme* theme_ = nullptr;
};

}  // namespace tileplan::ui
