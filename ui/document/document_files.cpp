#include <algorithm>
#include <array>
#include <utility>

#include "planner_core/formats/plan_file.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/project/write_back.h"
#include "ui/base/strings.h"
#include "ui/document/document.h"
#include "ui/document/file_watcher.h"
#include "ui/document/history.h"
#include "ui/document/job.h"

// The part of Document that opens files, and reloads and writes the source.
namespace tileplan::ui {

void Document::open(const std::filesystem::path& path) {
    open({.project = [path] { return openProject(path); }, .file = path});
}

void Document::open(const Opening& opening) {
    const auto fail = [this, opening](const QString& message) {
        if (!isOpen() && !opening.file.empty()) {
            failed_ = opening;
            watcher_->watch({{opening.file}});
        }
        emit openFailed(message);
        emit statusChanged();
    };
    opener_->start(
        [this, opening, fail](const std::stop_token& stop) -> Job::Callback {
            try {
                Project project = opening.project();
                Reading read = readProject(project, openProjectProgram(project, stop), stop);
                if (opening.edit) {
                    project.edits = opening.edit(*read.kernel, project.edits);
                }
                return [this, project, read, unsaved = opening.unsaved] { adopt(project, read, unsaved); };
            } catch (const ForeignFile& error) {
                return [this, opening, fail, message = qs(error.shown())] {
                    fail(message);
                    emit foundForeign(opening);
                };
            }
        },
        fail);
    emit statusChanged();
}

void Document::newDesign() {
    open({.project = [] { return Project{.design = Design{}}; }});
}

void Document::chooseSource(const std::filesystem::path& path) {
    Project chosen = project();
    chosen.source = path;
    chosen.sourceCopy.clear();
    open({.project = [chosen] { return chosen; }, .unsaved = true});
}

void Document::adopt(const Project& project, Reading reading, bool unsaved) {
    for (Job* job : {reader_, reloader_, planReloader_, comparer_}) {
        job->cancel();
    }
    against_.reset();
    endWaiting();
    reloadError_.clear();
    written_.reset();
    changedPlan_.reset();
    source_ = project.source;
    sourceCopy_ = project.sourceCopy;
    planFile_ = project.planFile;
    planWork_ = ++lastWork_;
    reading.generation = ++generation_;
    const auto read = std::make_shared<const Reading>(std::move(reading));
    auto revision = std::make_shared<Revision>(
        Revision{.subject = std::make_shared<const Subject>(*read), .edits = {project.edits, {}}, .work = planWork_});
    saved_ = unsaved ? nullptr : std::make_unique<const Revision>(*revision);
    undoStack().clear();
    show(std::move(revision), read);
    earlierKernels_.clear();
    emit opened();
    if (unsaved) {
        reloadPlanFile(false);
    }
}

void Document::reload() {
    if (isOpen()) {
        reloadSource();
        reloadPlanFile(false);
    } else if (failed_) {
        open(*failed_);
    }
}

void Document::lookAtFiles() {
    watcher_->lookNow();
}

void Document::noteChanges(const std::vector<FileVersion>& files) {
    // A save of the plan, or a source that has been read already, must not end a drag or a preview.
    const auto leavesSource = [&](const FileVersion& file) {
        const SourceFile* source = reading_->opened.whole ? reading_->opened.whole->source() : nullptr;
        return file.path == planFile_.path ||
               (source != nullptr && file.path == source_ && file.bytes == source->bytes && reloadError_.isEmpty() &&
                reading_->generation == generation_);
    };
    if (isOpen() && std::ranges::all_of(files, leavesSource)) {
        reloadPlanFile(false);
    } else {
        reload();
    }
}

void Document::reloadSource() {
    if (isDesign()) {
        return;
    }
    Project before = project();
    for (const auto& [name, value] : written_ ? written_->values : Defines()) {
        before.request.defines.erase(name);
    }
    reloader_->start(
        [this, before, follows = isUntouched(),
         generation = ++generation_](const std::stop_token& stop) -> Job::Callback {
            Project project = before;
            ProjectProgram opened = openProjectProgram(project, stop);
            if (follows && !opened.candidates.empty()) {
                project.request.kernel = opened.candidates.front();
                opened = {opened.whole, opened.whole};
            }
            Reading read = readProject(project, std::move(opened), stop);
            read.generation = generation;
            return [this, read, follows] {
                if (follows && !isUntouched()) {
                    reloadSource();
                } else {
                    finishReload(read);
                }
            };
        },
        [this](const QString& message) {
            reloadError_ = message;
            emit statusChanged();
        });
    emit statusChanged();
}

void Document::finishReload(Reading reading) {
    reloadError_.clear();
    const SourceFile* source = reading.opened.program->source();
    // Only a write of our own ends an edit. A source that happens to say the same may change back.
    const std::optional<Written> written = std::exchange(written_, std::nullopt);
    if (written && source && source->bytes == written->bytes) {
        revision_->edits = {editsBeyond(edits(), written->edits), revision_->edits};
    }
    if (reading.request.kernel != revision_->subject->request.kernel || (written && !written->values.empty())) {
        revision_->subject = std::make_shared<const Subject>(reading);
    }
    show(revision_, std::make_shared<const Reading>(std::move(reading)));
    if (awaited_) {
        readAwaited();
    }
}

bool Document::isUntouched() const {
    return edits_.empty() && reading_->request.defines.empty() && history_->stack().count() == 0 &&
           planFile().path.empty();
}

void Document::writeSource(const PreparedWrite& write) {
    try {
        replaceSource(write.before, write.after);
    } catch (const FileChanged&) {
        reload();
        throw;
    }
    Edits written = edits();
    for (const std::string& name : staleEdits(kernel(), written)) {
        written.erase(name);
    }
    history_->rebase(*reading_, sourceEntries_.whole(), written, write.replacedValues);
    followsValues_ = false;
    // A plan file keeps its edits, so that it can be written again, say on another branch.
    if (planFile().path.empty()) {
        written_ = {write.after.bytes, std::move(written), edits(), write.replacedValues};
    }
    reloadSource();
}

std::vector<FileVersion> Document::filesRead() const {
    std::vector<FileVersion> files;
    for (const std::string& path : kernel().dependencies) {
        files.push_back({path});
    }
    if (!source_.empty()) {
        const SourceFile* source = reading_->opened.whole ? reading_->opened.whole->source() : nullptr;
        files.push_back({source_, source ? std::optional(source->bytes) : std::nullopt});
    }
    if (!planFile_.path.empty()) {
        files.push_back(planFile_);
    }
    return files;
}

bool Document::reads(const std::filesystem::path& path) const {
    return isOpen() && std::ranges::any_of(filesRead(), [&](const FileVersion& file) {
               std::error_code missing;
               return std::filesystem::equivalent(file.path, path, missing);
           });
}

bool Document::isReading() const {
    return std::ranges::any_of(std::array{opener_, reader_, reloader_, planReloader_, undoReader_}, &Job::running);
}

bool Document::canCancelReading() const {
    return opener_->running() || reader_->running();
}

void Document::cancelReading() {
    const bool wasOpening = opener_->running();
    const bool wasReading = reader_->running();
    opener_->cancel();
    reader_->cancel();
    if (wasOpening) {
        emit openFailed({});
    }
    if (wasReading) {
        emit requestFailed(Ui::tr("You cancelled the reading."));
    }
    emit statusChanged();
}

bool Document::isBusy() const {
    return Job::anyRunning(*this);
}

bool Document::isDesign() const {
    return isOpen() && reading()->design.has_value();
}

bool Document::hasSource() const {
    return isOpen() && reading()->opened.program->source() != nullptr;
}

bool Document::differsFromSource() const {
    const auto same = [](Choice ours, const Choice& theirs) {
        ours.locked = theirs.locked;
        return ours == theirs;
    };
    if (written_ && edits() == written_->all) {
        return false;
    }
    const auto isCount = [&](const auto& define) { return isSlotCount(kernel(), define.first); };
    return isOpen() && (std::ranges::any_of(reading_->request.defines, isCount) ||
                        plan_.mapUnsound != kernel().sourcePlan.mapUnsound ||
                        plan_.unlimited != kernel().sourcePlan.unlimited || plan_.ties != kernel().sourcePlan.ties ||
                        !std::ranges::equal(plan_.choices, kernel().sourcePlan.choices, same));
}

bool Document::hasUnsavedWork() const {
    if (!isOpen()) {
        return false;
    }
    if (isDesign() || !planFile().path.empty()) {
        return differsFromSaved() || changedPlan() != nullptr;
    }
    // Source holds no lock, and no edit of a buffer that it lacks.
    return differsFromSource() || std::ranges::any_of(plan_.choices, &Choice::locked) ||
           !staleEdits(kernel(), edits()).empty();
}

}  // namespace tileplan::ui
