#pragma once

#include <QDialog>
#include <functional>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace tileplan::ui {

/// A few fields over OK and Cancel. It stays open, and says why, while what is typed is refused.
class FormDialog : public QDialog {
public:
    FormDialog(const QString& title, const QString& acceptText, QWidget* parent);

    QLineEdit* addField(const QString& label, const char* name, const QString& text, const QString& example);
    void addRow(const QString& label, QWidget* field);
    /// Under the fields.
    void setNote(const QString& text, bool error = false);
    /// `submit` returns why not; empty if it took what is typed.
    void onSubmit(std::function<QString()> submit) { submit_ = std::move(submit); }
    /// For a `submit` that only starts the work: the dialog stays until its owner calls done().
    void keepOpen() { staysOpen_ = true; }

    void accept() override;

private:
    QFormLayout* form_;
    QLabel* note_;
    std::function<QString()> submit_;
    bool staysOpen_ = false;
};

/// Shows the dialog over its window without waiting for it, and deletes it once it is closed.
void present(QDialog* dialog);

}  // namespace tileplan::ui
