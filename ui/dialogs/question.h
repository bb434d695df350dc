#pragma once

#include <QMessageBox>
#include <functional>
#include <vector>

namespace tileplan::ui {

struct Answer {
    QString text;
    const char* name;
    QMessageBox::ButtonRole role;
    std::function<void()> chosen;
};

struct Question {
    const char* name;
    QString title;
    QString text;
    /// Under the text; may be empty.
    QString detail;
    /// The first is the default. Cancel is added.
    std::vector<Answer> answers;
};

/// Asks over the window, without waiting for the answer.
void ask(QWidget* window, const Question& question);

}  // namespace tileplan::ui
