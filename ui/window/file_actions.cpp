#include "ui/window/file_actions.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <algorithm>

#include "planner_core/base/language.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/against.h"
#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/question.h"
#include "ui/dialogs/write_dialog.h"
#include "ui/document/data_folder.h"
#include "ui/panels/text_panels.h"
#include "ui/ruler/ruler_export.h"
#include "ui/ruler/ruler_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/highlighter.h"
#include "ui/window/ruler_binding.h"
#include "ui/window/workspace.h"

namespace tileplan::ui {
namespace {

constexpr const char* kSourcePatterns = "*.py *.asc *.cce *.cpp *.cc *.cxx *.h *.hpp";

/// "png" of "PNG (*.png)"
QString suffixOf(const QString& filter) {
    return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

std::string markdownOf(const Document& document) {
    const InEnglish english;
    return formatMarkdown(document.kernel(), document.outcome(), document.comparison().get());
}

}  // namespace

FileActions::FileActions(const Session& session, Workspace& workspace, QWidget* window)
    : QObject(window), session_(session), workspace_(workspace), window_(window) {}

void FileActions::newDesign() {
    whenSaved([this] { session_.document.newDesign(); });
}

void FileActions::chooseFile() {
    askWhatToOpen(Ui::tr("Open a kernel or a plan"),
                  Ui::tr("Kernels and plans") + QString(" (%1 *.tileplan)").arg(kSourcePatterns),
                  [this](const QString& path) { open(path); });
}

void FileActions::chooseFolder() {
    auto* dialog = new QFileDialog(window_, Ui::tr("Open a folder of kernels"), folder());
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, &FileActions::folderWanted, Qt::QueuedConnection);
    present(dialog);
}

void FileActions::findSource() {
    askWhatToOpen(Ui::tr("Find %1").arg(pathText(session_.document.sourcePath().filename())),
                  Ui::tr("Kernels") + QString(" (%1)").arg(kSourcePatterns),
                  [this](const QString& path) { session_.document.chooseSource(toPath(path)); });
}

void FileActions::openKernel(const std::string& name) {
    whenSaved([&document = session_.document, name] {
        ReadRequest request = document.request();
        request.kernel = name;
        request.defines.clear();
        request.call = 0;
        request.defaultsFirst = false;
        document.setRequest(std::move(request), Ui::tr("Open %1").arg(qs(name)));
    });
}

void FileActions::open(const QString& path) {
    if (QFileInfo(path).isDir() && filesMeantBy(toPath(path)).front() == toPath(path)) {
        emit folderWanted(path);
    } else {
        whenSaved([this, path] { session_.document.open(toPath(path)); });
    }
}

void FileActions::open(const std::filesystem::path& file, const ReadRequest& request) {
    whenSaved([this, file, request] {
        session_.document.open({.project = [file, request] { return Project{.source = file, .request = request}; }});
    });
}

void FileActions::offerDialects(QMenu* menu, const std::function<Document::Opening()>& opening) {
    for (const Dialect* dialect : allDialects()) {
        menu->addAction(qs(dialect->name()), menu, [this, dialect, opening] {
            Document::Opening named = opening();
            named.project = [dialect, open = named.project] {
                Project project = open();
                project.request.dialect = dialect->name();
                return project;
            };
            whenSaved([this, named] { session_.document.open(named); });
        });
    }
}

void FileActions::openExample(const Example& example) {
    whenSaved(
        [this, &example] { session_.document.open({[&example] { return openProject(copyOfExample(example)); }}); });
}

void FileActions::save(const Then& then) {
    Document& document = session_.document;
    document.finishUndo();
    if (!document.planFile().path.empty()) {
        savePlan(document.planFile().path, then);
    } else if (document.hasSource() && (document.differsFromSource() || !document.hasUnsavedWork())) {
        writeToSource(then);
    } else {
        savePlanAs(then);
    }
}

void FileActions::savePlanAs(const Then& then) {
    askWhereToSave(Ui::tr("Save the plan"), stem(), {Ui::tr("Plans") + " (*.tileplan)"},
                   [this, then](const QString& path) {
                       // Only by its suffix is a plan told from source.
                       if (isPlanFile(toPath(path))) {
                           savePlan(toPath(path), then);
                       } else {
                           complain(Ui::tr("Not saved: the name of a plan file ends in .tileplan."));
                       }
                   });
}

void FileActions::savePlan(const std::filesystem::path& path, const Then& then) {
    Document& document = session_.document;
    attempt([&] {
        const FileVersion found = readVersion(path);
        std::error_code missing;
        // The file dialog has asked before it gave any other file.
        if (!std::filesystem::equivalent(path, document.planFile().path, missing) ||
            found.bytes == document.planFile().bytes) {
            overwritePlan(found, then);
        } else if (document.hasUnsavedWork()) {
            askAboutChangedPlan(found, then);
        } else {
            document.reload();
            emit statusMessage(Ui::tr("%1 has changed on disk, so it is read again.").arg(pathText(path.filename())));
        }
    });
}

void FileActions::askAboutChangedPlan(const FileVersion& found, const Then& then) {
    const QString name = pathText(found.path.filename());
    ask(window_,
        {.name = "planConflict",
         .title = Ui::tr("The plan file has changed"),
         .text = Ui::tr("%1 has changed on disk since it was read.").arg(name),
         .detail = Ui::tr(
             "Save your plan under another name, reload the file in place of your changes, or overwrite the other "
             "change."),
         .answers = {{Ui::tr("Save &as…"), "saveAs", QMessageBox::AcceptRole, [this, then] { savePlanAs(then); }},
                     {Ui::tr("&Reload"), "reloadPlan", QMessageBox::ActionRole,
                      [this] { session_.document.revertToPlanFile(); }},
                     {Ui::tr("&Overwrite"), "overwrite", QMessageBox::DestructiveRole,
                      [this, found, then] { overwritePlan(found, then); }}}});
}

void FileActions::overwritePlan(const FileVersion& version, const Then& then) {
    const QString path = pathText(version.path);
    if (attempt([&] { session_.document.savePlan(version); })) {
        session_.preferences.addRecentFile(path);
        emit statusMessage(Ui::tr("Saved %1").arg(path));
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
            const Document& document = session_.document;
            // Its old edits would undo the write.
            if (!document.planFile().path.empty() && document.hasUnsavedWork()) {
                save(then);
            } else if (then) {
                // Locks may be left.
                whenSaved(then);
            }
            emit statusMessage(Ui::tr("Wrote the plan to %1").arg(pathText(document.sourcePath())));
        },
        Qt::QueuedConnection);
    present(dialog);
}

void FileActions::whenSaved(const Then& then) {
    Document& document = session_.document;
    document.abortDrag();
    document.finishUndo();
    if (!document.hasUnsavedWork()) {
        then();
        return;
    }
    Question question{
        .name = "unsaved", .title = Ui::tr("Unsaved work"), .text = Ui::tr("Keep your changes to %1?").arg(stem())};
    std::vector<Answer>& answers = question.answers;
    if (!document.planFile().path.empty()) {
        answers.push_back({Ui::tr("&Save"), "save", QMessageBox::AcceptRole, [this, then] { save(then); }});
    } else {
        if (document.hasSource() && document.differsFromSource()) {
            answers.push_back(
                {Ui::tr("&Write to source…"), "write", QMessageBox::AcceptRole, [this, then] { writeToSource(then); }});
        }
        answers.push_back(
            {Ui::tr("&Save a plan file…"), "save", QMessageBox::AcceptRole, [this, then] { savePlanAs(then); }});
        if (!document.isDesign() && std::ranges::any_of(document.plan().choices, &Choice::locked)) {
            question.detail = Ui::tr("Only a plan file keeps locks.");
        }
    }
    answers.push_back({Ui::tr("&Discard"), "discard", QMessageBox::DestructiveRole, then});
    ask(window_, question);
}

void FileActions::pasteOutput() {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    if (const QString file = data != nullptr ? data->urls().value(0).toLocalFile() : QString(); !file.isEmpty()) {
        session_.document.compareWith([path = toPath(file)] { return loadCompilerOutput(path); });
    } else {
        session_.document.compareWith([text = QGuiApplication::clipboard()->text()] {
            return readCompilerOutput(Ui::tr("The pasted text").toStdString(), text.toStdString());
        });
    }
}

void FileActions::chooseOutput() {
    askWhatToOpen(Ui::tr("Compare with the compiler's output"),
                  Ui::tr("Generated source and logs") + " (*.cpp *.cc *.asc *.log *.txt)", [this](const QString& file) {
                      session_.document.compareWith([path = toPath(file)] { return loadCompilerOutput(path); });
                  });
}

void FileActions::exportCode() {
    QString code;
    if (attempt([&] { code = workspace_.code().code(); })) {
        exportTo(Ui::tr("Export the code"), stem() + "_layout",
                 {guessSyntax(code) == Syntax::Cpp ? "C++ (*.h *.asc *.cpp)" : "Python (*.py)"},
                 [code](const QString& path) { writeFileAtomically(toPath(path), code.toStdString()); });
    }
}

void FileActions::exportImage() {
    exportTo(Ui::tr("Export the rulers"), stem(), {"PNG (*.png)", "SVG (*.svg)"}, [this](const QString& path) {
        RulerState state = rulerStateOf(session_);
        state.baseline = workspace_.rulers().state().baseline;
        exportRulers(state, themeOf(window_->palette()), path);
    });
}

void FileActions::exportMarkdown() {
    exportTo(Ui::tr("Export as Markdown"), stem(), {"Markdown (*.md)"},
             [this](const QString& path) { writeFileAtomically(toPath(path), markdownOf(session_.document)); });
}

void FileActions::copyCode() {
    if (attempt([this] { copyToClipboard(workspace_.code().code()); })) {
        emit statusMessage(Ui::tr("Copied the code."));
    }
}

void FileActions::copyMarkdown() {
    copyToClipboard(qs(markdownOf(session_.document)));
    emit statusMessage(Ui::tr("Copied the layout as Markdown."));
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
        complain(qs(error.shown()));
        return false;
    }
}

void FileActions::askWhatToOpen(const QString& title, const QString& filter,
                                const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(window_, title, folder(), filter + ";;" + Ui::tr("All files") + " (*)");
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, chosen, Qt::QueuedConnection);
    present(dialog);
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
        if (session_.document.reads(toPath(path))) {
            complain(Ui::tr("Not exported: that would replace the kernel's source or its plan."));
        } else if (attempt([&] { write(path); })) {
            emit statusMessage(Ui::tr("Exported %1").arg(path));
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
