#include "ui/window/file_actions.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "planner_core/formats/markdown.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/write_dialog.h"
#include "ui/document/data_folder.h"
#include "ui/document/strings.h"
#include "ui/panels/text_panels.h"
#include "ui/ruler/ruler_export.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/highlighter.h"
#include "ui/window/ruler_binding.h"
#include "ui/window/workspace.h"

namespace tileplan::ui {
namespace {

/// "png" of "PNG (*.png)"
QString suffixOf(const QString& filter) {
    return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

}  // namespace

FileActions::FileActions(const Session& session, Workspace& workspace, QWidget* window)
    : QObject(window), session_(session), workspace_(workspace), window_(window) {}

void FileActions::newDesign() {
    whenSaved([this] { session_.document.newDesign(); });
}

void FileActions::chooseFile() {
    auto* dialog = new QFileDialog(window_, "Open a kernel or a plan", folder(),
                                   "Kernels and plans (*.py *.asc *.cpp *.cc *.h *.hpp *.tileplan);;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &FileActions::open, Qt::QueuedConnection);
    present(dialog);
}

void FileActions::open(const QString& path) {
    whenSaved([this, path] { session_.document.open(toPath(path)); });
}

void FileActions::openExample(const Example& example) {
    whenSaved(
        [this, &example] { session_.document.open({[&example] { return openProject(copyOfExample(example)); }}); });
}

void FileActions::save(const Then& then) {
    const Document& document = session_.document;
    if (!document.planFile().empty()) {
        savePlan(pathText(document.planFile()), then);
    } else if (document.hasSource()) {
        writeToSource(then);
    } else {
        savePlanAs(then);
    }
}

void FileActions::savePlanAs(const Then& then) {
    askWhereToSave("Save the plan", stem(), {"Plans (*.tileplan)"}, [this, then](const QString& path) {
        // Only by its suffix is a plan told from source.
        if (isPlanFile(toPath(path))) {
            savePlan(path, then);
        } else {
            complain("Not saved: the name of a plan file ends in .tileplan.");
        }
    });
}

void FileActions::savePlan(const QString& path, const Then& then) {
    if (attempt([&] { session_.document.savePlan(toPath(path)); })) {
        session_.preferences.addRecentFile(path);
        emit said("Saved " + path);
        if (then) {
            then();
        }
    }
}

void FileActions::writeToSource(const Then& then) {
    auto* dialog = new WriteDialog(session_, window_);
    connect(
        dialog, &QDialog::accepted, this,
        [this, then] {
            emit said("Wrote the plan to " + pathText(session_.document.sourcePath()));
            if (then) {
                then();
            }
        },
        Qt::QueuedConnection);
    present(dialog);
}

void FileActions::whenSaved(const Then& then) {
    Document& document = session_.document;
    document.abortDrag();
    if (!document.hasUnsavedWork()) {
        then();
        return;
    }
    auto* box = new QMessageBox(window_);
    box->setObjectName("unsaved");
    box->setWindowTitle("Unsaved work");
    box->setTextFormat(Qt::PlainText);
    box->setText("Keep your changes to " + stem() + "?");
    const auto offer = [&](const QString& text, const char* name, QMessageBox::ButtonRole role, const Then& chosen) {
        QPushButton* button = box->addButton(text, role);
        button->setObjectName(name);
        // Queued, so that this box has gone before the next appears.
        connect(button, &QPushButton::clicked, this, chosen, Qt::QueuedConnection);
        return button;
    };
    const bool planned = !document.planFile().empty();
    QPushButton* first = nullptr;
    if (!planned && document.hasSource() && document.differsFromSource()) {
        first = offer("&Write to source…", "write", QMessageBox::AcceptRole, [this, then] { writeToSource(then); });
    }
    QPushButton* plan =
        planned ? offer("&Save", "save", QMessageBox::AcceptRole, [this, then] { save(then); })
                : offer("&Save a plan file…", "save", QMessageBox::AcceptRole, [this, then] { savePlanAs(then); });
    offer("&Discard", "discard", QMessageBox::DestructiveRole, then);
    box->setEscapeButton(offer("Cancel", "cancel", QMessageBox::RejectRole, [] {}));
    box->setDefaultButton(first != nullptr ? first : plan);
    setEmphasis(box->defaultButton(), Emphasis::Primary);
    present(box);
}

void FileActions::exportCode() {
    QString code;
    if (attempt([&] { code = workspace_.code().code(); })) {
        exportTo("Export the code", stem() + "_layout",
                 {guessLanguage(code) == Language::Cpp ? "C++ (*.h *.asc *.cpp)" : "Python (*.py)"},
                 [code](const QString& path) { writeFileAtomically(toPath(path), code.toStdString()); });
    }
}

void FileActions::exportImage() {
    exportTo("Export the rulers", stem(), {"PNG (*.png)", "SVG (*.svg)"},
             [this](const QString& path) { exportRulers(rulerStateOf(session_), themeOf(window_->palette()), path); });
}

void FileActions::exportMarkdown() {
    exportTo("Export as Markdown", stem(), {"Markdown (*.md)"}, [this](const QString& path) {
        writeFileAtomically(toPath(path), formatMarkdown(session_.document.kernel(), session_.document.outcome()));
    });
}

void FileActions::copyCode() {
    if (attempt([this] { copyToClipboard(workspace_.code().code()); })) {
        emit said("Copied the code.");
    }
}

void FileActions::copyMarkdown() {
    copyToClipboard(qs(formatMarkdown(session_.document.kernel(), session_.document.outcome())));
    emit said("Copied the layout as Markdown.");
}

void FileActions::complain(const QString& message) {
    if (!message.isEmpty()) {
        emit failed(message);
    }
}

bool FileActions::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        complain(qs(error.what()));
        return false;
    }
}

void FileActions::askWhereToSave(const QString& title, const QString& name, const QStringList& filters,
                                 const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(window_, title, folder(), filters.join(";;"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffixOf(filters.front()));
    dialog->selectFile(name + '.' + dialog->defaultSuffix());
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixOf(filter)); });
    connect(dialog, &QFileDialog::fileSelected, this, chosen, Qt::QueuedConnection);
    present(dialog);
}

void FileActions::exportTo(const QString& title, const QString& name, const QStringList& filters,
                           const std::function<void(const QString&)>& write) {
    askWhereToSave(title, name, filters, [this, write](const QString& path) {
        if (session_.document.isSource(path)) {
            complain("Not exported: that would replace the kernel's source. “Write to source” changes only its pins.");
        } else if (attempt([&] { write(path); })) {
            emit said("Exported " + path);
        }
    });
}

QString FileActions::folder() const {
    const QString file = pathText(session_.document.file());
    return file.isEmpty() || isExampleCopy(file) ? QDir::currentPath() : QFileInfo(file).absolutePath();
}

QString FileActions::stem() const {
    const Document& document = session_.document;
    return document.file().empty() ? qs(document.kernel().name) : pathText(document.file().stem());
}

}  // namespace tileplan::ui
