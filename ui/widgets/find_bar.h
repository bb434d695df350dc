#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace tileplan::ui {

class CodeView;

/// Searches a CodeView as the text is typed, whatever its case. Enter goes to the next match, with Shift to the one
/// before.
class FindBar : public QWidget {
public:
    FindBar(CodeView& view, const char* name, const QString& placeholder);

    /// After the field.
    void addWidget(QWidget* widget);
    void start();
    /// 1 or -1, going round; 0 stays on a match at the cursor.
    void step(int steps);
    /// After the view's text has changed.
    void findAgain();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    CodeView& view_;
    QLineEdit* field_;
    QLabel* count_;
    QBoxLayout* row_;
    /// Where each match starts.
    QList<int> matches_;
};

}  // namespace tileplan::ui
