#include "ui/dialogs/form_dialog.h"

#include <QFormLayout>
#include <QPushButton>

#include "ui/base/strings.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

FormDialog::FormDialog(const QString& title, const QString& acceptText, QWidget* parent)
    : QDialog(parent), form_(new QFormLayout), note_(makeParagraph({}, Emphasis::Muted)) {
    setWindowTitle(title);
    setMinimumWidth(460);
    form_->setHorizontalSpacing(14);
    form_->setVerticalSpacing(8);
    note_->setObjectName("note");
    note_->setAlignment(Qt::AlignTop);
    note_->setMinimumHeight(3 * fontMetrics().lineSpacing());

    QPushButton* ok = makeButton(acceptText, "ok", this, [this] { accept(); });
    setEmphasis(ok, Emphasis::Primary);
    QBoxLayout* buttons = makeRow(nullptr, 0, 8);
    buttons->addStretch();
    buttons->addWidget(makeButton(Ui::tr("Cancel"), "cancel", this, [this] { reject(); }));
    buttons->addWidget(ok);
    QBoxLayout* column = makeColumn(this, 16, 12);
    column->addLayout(form_);
    column->addWidget(note_, 1);
    column->addLayout(buttons);
    ok->setDefault(true);
}

QLineEdit* FormDialog::addField(const QString& label, const char* name, const QString& text, const QString& example) {
    auto* field = new QLineEdit(text);
    field->setObjectName(name);
    field->setFont(codeFont());
    field->setPlaceholderText(example);
    addRow(label, field);
    return field;
}

void FormDialog::addRow(const QString& label, QWidget* field) {
    QWidget* previous =
        form_->rowCount() > 0 ? form_->itemAt(form_->rowCount() - 1, QFormLayout::FieldRole)->widget() : nullptr;
    form_->addRow(label, field);
    if (previous != nullptr) {
        setTabOrder(previous, field);
    } else {
        field->setFocus(Qt::TabFocusReason);
    }
}

void FormDialog::setNote(const QString& text, bool error) {
    setEmphasis(note_, error ? Emphasis::Error : Emphasis::Muted);
    note_->setText(text.left(400));
}

void FormDialog::accept() {
    if (const QString refusal = submit_(); !refusal.isEmpty()) {
        setNote(refusal, true);
    } else if (!staysOpen_) {
        QDialog::accept();
    }
}

void present(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

}  // namespace tileplan::ui
