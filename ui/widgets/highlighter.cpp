#include "ui/widgets/highlighter.h"

#include <QSet>
#include <algorithm>
#include <array>

#include "ui/theme/theme.h"

namespace tileplan::ui {
namespace {

/// A token that may run over several lines. A block's state is the index of the one that it leaves open.
struct SpanKind {
    Syntax syntax;
    QStringView open;
    QStringView close;
    QColor Theme::* colour;
};

constexpr std::array<SpanKind, 3> kSpans{{{Syntax::Python, u"\"\"\"", u"\"\"\"", &Theme::string},
                                          {Syntax::Python, u"'''", u"'''", &Theme::string},
                                          {Syntax::Cpp, u"/*", u"*/", &Theme::comment}}};

QSet<QStringView> wordsOf(QStringView text) {
    const QList<QStringView> words = text.split(u' ');
    return {words.begin(), words.end()};
}

bool isKeyword(Syntax syntax, QStringView word) {
    static const QSet<QStringView> python = wordsOf(
        u"False None True and as assert async await break class continue def del elif else except finally for from "
        u"global if import in is lambda nonlocal not or pass raise return try while with yield");
    static const QSet<QStringView> cpp = wordsOf(
        u"auto bool break case char class const constexpr continue default define do double elif else endif enum "
        u"extern false float for if ifdef ifndef include inline int long namespace nullptr pragma private public "
        u"return sizeof static static_assert struct switch template this true typedef typename unsigned using void "
        u"while");
    return (syntax == Syntax::Python ? python : cpp).contains(word);
}

bool isWordPart(QChar character) {
    return character.isLetterOrNumber() || character == '_';
}

}  // namespace

Syntax guessSyntax(const QString& text) {
    return text.contains("\n#include") || text.count(";\n") > text.count(":\n") ? Syntax::Cpp : Syntax::Python;
}

Highlighter::Highlighter(QTextDocument* document) : QSyntaxHighlighter(document), theme_(&lightTheme()) {}

void Highlighter::setSyntax(Syntax syntax, bool fragments) {
    syntax_ = syntax;
    fragments_ = fragments;
}

void Highlighter::setTheme(const Theme& theme) {
    if (theme_ != &theme) {
        theme_ = &theme;
        rehighlight();
    }
}

void Highlighter::highlightBlock(const QString& text) {
    setCurrentBlockState(-1);
    const auto length = static_cast<int>(text.size());
    int at = previousBlockState() >= 0 ? span(text, 0, 0, previousBlockState()) : 0;
    while (at < length) {
        if (isWordPart(text[at])) {
            at = word(text, at);
            continue;
        }
        const QStringView rest = QStringView(text).sliced(at);
        if (rest.startsWith(syntax_ == Syntax::Python ? u"#" : u"//")) {
            setFormat(at, length - at, theme_->comment);
            return;
        }
        const auto* const kind = std::ranges::find_if(
            kSpans, [&](const SpanKind& one) { return one.syntax == syntax_ && rest.startsWith(one.open); });
        if (kind != kSpans.end()) {
            at = span(text, at, at + static_cast<int>(kind->open.size()), static_cast<int>(kind - kSpans.begin()));
        } else {
            at = text[at] == '"' || text[at] == '\'' ? quoted(text, at) : at + 1;
        }
    }
}

int Highlighter::span(const QString& text, int at, int searchFrom, int kind) {
    const SpanKind& token = kSpans[static_cast<std::size_t>(kind)];
    const qsizetype close = text.indexOf(token.close, searchFrom);
    const auto end = static_cast<int>(close < 0 ? text.size() : close + token.close.size());
    setFormat(at, end - at, theme_->*token.colour);
    if (close < 0 && !fragments_) {
        setCurrentBlockState(kind);
    }
    return end;
}

int Highlighter::quoted(const QString& text, int at) {
    int end = at + 1;
    while (end < text.size() && text[end] != text[at]) {
        end += text[end] == '\\' ? 2 : 1;
    }
    setFormat(at, end + 1 - at, theme_->string);
    return end + 1;
}

int Highlighter::word(const QString& text, int at) {
    int end = at;
    while (end < text.size() && isWordPart(text[end])) {
        ++end;
    }
    if (text[at].isDigit()) {
        setFormat(at, end - at, theme_->number);
    } else if (isKeyword(syntax_, QStringView(text).sliced(at, end - at))) {
        setFormat(at, end - at, theme_->keyword);
    } else if (end < text.size() && text[end] == '(') {
        setFormat(at, end - at, theme_->function);
    }
    return end;
}

}  // namespace tileplan::ui
