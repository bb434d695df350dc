#include "ui/dialogs/request_dialogs.h"

#include <QDir>
#include <QFileDialog>
#include <QPlainTextEdit>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/project/missing_values.h"
#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/document/buffer_edits.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {

void askForValue(Document& document, QWidget* parent) {
    const bool design = document.isDesign();
    auto* dialog = new FormDialog(design ? Ui::tr("Add a parameter") : Ui::tr("Give a value"),
                                  design ? Ui::tr("Add") : Ui::tr("Give"), parent);
    const QLineEdit* name = dialog->addField(Ui::tr("&Name"), "name", {}, "block_m");
    const QLineEdit* value = dialog->addField(Ui::tr("&Value"), "value", {}, "128");
    dialog->setNote(
        design ? Ui::tr("Shapes, dtypes and version counts can use it.")
               : Ui::tr("As -D does: for a parameter, a constant, a macro, or any name whose value is unknown."));
    dialog->onSubmit([&document, name, value]() -> QString {
        const std::string nameText = name->text().trimmed().toStdString();
        const std::string valueText = typedValue(value->text().trimmed().toStdString());
        if (nameText.empty() || valueText.empty()) {
            return Ui::tr("Give both a name and a value.");
        }
        if (document.isDesign()) {
            return setParameter(document, nameText, valueText);
        }
        ReadRequest request = document.request();
        request.defines[nameText] = valueText;
        // So that a name that is mistyped is refused.
        request.ignoreUnusedDefines = false;
        document.setRequest(std::move(request), Ui::tr("Set %1 to %2").arg(qs(nameText), qs(valueText)));
        return {};
    });
    present(dialog);
}

void askForNeededValues(Document& document, QWidget* parent) {
    auto* dialog = new FormDialog(Ui::tr("Give the missing values"), Ui::tr("Give"), parent);
    std::vector<std::pair<std::string, const QLineEdit*>> fields;
    for (const std::string& name : missingValues(document.kernel(), document.outcome())) {
        fields.emplace_back(name, dialog->addField(plainCaption(qs(name)), ("value:" + name).c_str(), {}, {}));
    }
    dialog->setNote(Ui::tr("The layout of %1 depends on these, and the source does not give them. Each is a number, a "
                           "word such as float16, or any Python literal.")
                        .arg(qs(document.kernel().name)));
    // What is typed stays if the kernel refuses it.
    dialog->keepOpen();
    QObject::connect(&document, &Document::kernelChanged, dialog, [dialog] { dialog->done(QDialog::Accepted); });
    QObject::connect(&document, &Document::requestFailed, dialog,
                     [dialog](const QString& message) { dialog->setNote(message, true); });
    dialog->onSubmit([&document, fields]() -> QString {
        ReadRequest request = document.request();
        std::vector<std::string> given;
        for (const auto& [name, field] : fields) {
            if (const QString value = field->text().trimmed(); !value.isEmpty()) {
                request.defines[name] = typedValue(value.toStdString());
                given.push_back(name);
            }
        }
        if (given.empty()) {
            return Ui::tr("Give at least one value.");
        }
        document.setRequest(std::move(request), Ui::tr("Set %1").arg(qs(listOf(given))));
        return document.isReading() ? "" : Ui::tr("These values are given already.");
    });
    present(dialog);
}

void askForIncludeFolders(Document& document, QWidget* parent) {
    auto* dialog = new FormDialog(Ui::tr("Include folders"), Ui::tr("Apply"), parent);
    auto* folders = new QPlainTextEdit;
    folders->setObjectName("folders");
    folders->setFont(codeFont());
    folders->setTabChangesFocus(true);
    for (const std::filesystem::path& folder : document.request().includeFolders) {
        folders->appendPlainText(pathText(folder));
    }
    auto* browse = new Link;
    browse->setText(Ui::tr("Choose a folder…"));
    QObject::connect(browse, &Link::clicked, dialog, [dialog, folders, &document] {
        auto* picker = new QFileDialog(dialog, Ui::tr("Include folder"), pathText(document.sourcePath().parent_path()));
        picker->setFileMode(QFileDialog::Directory);
        QObject::connect(picker, &QFileDialog::fileSelected, folders, &QPlainTextEdit::appendPlainText);
        present(picker);
    });
    dialog->addRow(Ui::tr("&Folders"), folders);
    dialog->addRow({}, browse);
    dialog->setNote(Ui::tr("One a line. They are searched for what the source includes, as with -I."));
    dialog->onSubmit([&document, folders]() -> QString {
        ReadRequest request = document.request();
        request.includeFolders.clear();
        for (const QString& line : folders->toPlainText().split('\n')) {
            if (const QString folder = line.trimmed(); !folder.isEmpty()) {
                if (!QDir(folder).exists()) {
                    return Ui::tr("There is no folder %1.").arg(folder);
                }
                request.includeFolders.push_back(toPath(folder));
            }
        }
        document.setRequest(std::move(request), Ui::tr("Change the include folders"));
        return {};
    });
    present(dialog);
}

}  // namespace tileplan::ui
