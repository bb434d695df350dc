#include "ui/dialogs/question.h"

#include <QPushButton>

#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

void ask(QWidget* window, const Question& question) {
    auto* box = new QMessageBox(window);
    box->setObjectName(question.name);
    box->setWindowTitle(question.title);
    box->setTextFormat(Qt::PlainText);
    // Not as its informative text, which may be taken for markup.
    box->setText(question.detail.isEmpty() ? question.text : question.text + "\n\n" + question.detail);
    const auto offer = [&](const Answer& answer) {
        QPushButton* button = box->addButton(answer.text, answer.role);
        button->setObjectName(answer.name);
        // Queued, so that this box has gone before the next appears.
        QObject::connect(button, &QPushButton::clicked, window, answer.chosen, Qt::QueuedConnection);
        return button;
    };
    for (const Answer& answer : question.answers) {
        QPushButton* button = offer(answer);
        if (box->defaultButton() == nullptr) {
            box->setDefaultButton(button);
            setEmphasis(button, Emphasis::Primary);
        }
    }
    box->setEscapeButton(offer({Ui::tr("Cancel"), "cancel", QMessageBox::RejectRole, [] {}}));
    present(box);
}

}  // namespace tileplan::ui
