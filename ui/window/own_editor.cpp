#include "ui/window/own_editor.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QProcess>
#include <QStandardPaths>

#include "ui/base/bundle.h"
#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/document/preferences.h"

namespace tileplan::ui {
namespace {

constexpr const char* kEditorSetting = "source/editor";

bool startApart(const QStringList& words) {
    QProcess process;
    process.setProgram(words.front());
    process.setArguments(words.mid(1));
    process.setProcessEnvironment(environmentOfUser());
    return process.startDetached();
}

}  // namespace

QStringList editorWords(const QString& command, const SourcePos& where) {
    QStringList words = QProcess::splitCommand(command);
    if (!words.isEmpty() && !command.contains("{file}")) {
        words << "{file}";
    }
    for (QString& word : words) {
        // The file last, since its name may hold either word. It is absolute, so it cannot pass for a flag.
        word.replace("{line}", QString::number(where.line))
            .replace("{file}", QFileInfo(pathText(where.file)).absoluteFilePath());
    }
    return words;
}

void openInOwnEditor(Preferences& preferences, QWidget* window, const SourcePos& where,
                     const std::function<void(const QString&)>& say) {
    const QStringList words = editorWords(preferences.value(kEditorSetting).toString(), where);
    if (words.isEmpty()) {
        askForEditorCommand(preferences, window,
                            [&preferences, window, where, say] { openInOwnEditor(preferences, window, where, say); });
    } else if (startApart(words)) {
        say(Ui::tr("Opened line %1 with %2.").arg(QString::number(where.line), words.front()));
    } else {
        say(Ui::tr("%1 could not be started. Edit > Set my editor's command changes it.").arg(words.front()));
    }
}

void askForEditorCommand(Preferences& preferences, QWidget* window, const std::function<void()>& then) {
    auto* dialog = new FormDialog(Ui::tr("My editor"), Ui::tr("Set"), window);
    const QLineEdit* field = dialog->addField(
        Ui::tr("Command"), "editorCommand", preferences.value(kEditorSetting).toString(), "code --goto {file}:{line}");
    dialog->setNote(Ui::tr(
        "{file} and {line} are filled in. No shell runs it, so put double quotes around a word with a space. An editor "
        "without a window needs a terminal: xterm -e vim +{line} {file}"));
    dialog->onSubmit([&preferences, field]() -> QString {
        const QString program = QProcess::splitCommand(field->text()).value(0);
        if (program.isEmpty()) {
            return Ui::tr("Give a command, such as code --goto {file}:{line}");
        }
        if (QStandardPaths::findExecutable(program).isEmpty()) {
            return Ui::tr("There is no program %1. Give its whole path.").arg(program);
        }
        preferences.setValue(kEditorSetting, field->text());
        return {};
    });
    if (then) {
        QObject::connect(dialog, &QDialog::accepted, window, then);
    }
    present(dialog);
}

}  // namespace tileplan::ui
