#pragma once

#include <QPlainTextEdit>
#include <map>
#include <vector>

#include "ui/widgets/controls.h"

namespace tileplan::ui {

class Highlighter;

/// Highlighted text that cannot be edited: source, generated code or a diff. Lines count from 1.
class CodeView : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeView(const char* name, const QString& accessibleName);

    /// These keep the scroll position where they can.
    void setCode(const QString& text, bool numbered);
    /// Shows a unified diff without its headers, and without the indentation that all its lines share.
    void setDiff(const QString& diff);

    void setTints(std::map<int, ToneRole> tints);
    /// A dot beside each line's number.
    void setDots(std::map<int, QColor> dots);
    /// Scrolls until the line is in sight, from its first word. If both fit, so is the line `other`.
    void reveal(int line, int other = 0);
    int currentLine() const;
    /// Marks `length` characters from each of these places in the text.
    void setMatches(QList<int> starts, int length);
    /// And brings them into sight.
    void select(int start, int length);

signals:
    /// By a click, or by Enter.
    void lineChosen(int line);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void replaceText(const QString& text, bool fragments);
    void placeGutter();
    void paintGutter();
    void applyTints();

    Highlighter* highlighter_;
    QWidget* gutter_;
    QString text_;
    /// What the gutter says beside each line.
    std::vector<QString> margins_;
    std::map<int, ToneRole> tints_;
    std::map<int, QColor> dots_;
    QList<int> matches_;
    int matchLength_ = 0;
};

}  // namespace tileplan::ui
