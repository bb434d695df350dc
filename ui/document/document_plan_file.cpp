#include <utility>

#include "planner_core/formats/plan_file.h"
#include "ui/base/strings.h"
#include "ui/document/document.h"
#include "ui/document/file_watcher.h"
#include "ui/document/history.h"
#include "ui/document/job.h"

// The part of Document that keeps it in step with its plan file.
namespace tileplan::ui {

const FileVersion& Document::planFile() const {
    static const FileVersion kNone;
    return isOpen() && revision_->work == planWork_ ? planFile_ : kNone;
}

void Document::savePlan(const FileVersion& replaced) {
    std::string text = inEnglish([&] { return formatPlanFile(project(), replaced.path); });
    replaceVersion(replaced, text);
    planReloader_->cancel();
    markSaved({replaced.path, std::move(text)});
    watcher_->watch(filesRead());
}

void Document::markSaved(FileVersion version) {
    planFile_ = std::move(version);
    planWork_ = revision_->work;
    saved_ = std::make_unique<const Revision>(
        Revision{.subject = std::make_shared<const Subject>(*reading_), .edits = revision_->edits});
    notePlanChange(std::nullopt);
}

bool Document::differsFromSaved() const {
    return !saved_ || saved_->edits != revision_->edits || *saved_->subject != *reading_;
}

void Document::revertToPlanFile() {
    reloadPlanFile(true);
}

void Document::reloadPlanFile(bool evenIfEdited) {
    if (planFile().path.empty()) {
        return;
    }
    // News of the change may come after the user's answer, and must not undo that.
    reverting_ = evenIfEdited || (reverting_ && planReloader_->running());
    planReloader_->start(
        [this, seen = planFile_, evenIfEdited = reverting_](const std::stop_token& stop) -> Job::Callback {
            const FileVersion found = readVersion(seen.path);
            if (found == seen && !evenIfEdited) {
                return [this] { notePlanChange(std::nullopt); };
            }
            if (!found.bytes) {
                return [this, found] { notePlanChange(ChangedPlan{found}); };
            }
            try {
                const Project project = parsePlanFile(*found.bytes, found.path);
                const Reading read = readProject(project, openProjectProgram(project, stop), stop);
                return [this, project, read, evenIfEdited] { finishPlanReload(project, read, evenIfEdited); };
            } catch (const InputError& error) {
                return [this, change = ChangedPlan{found, qs(error.shown())}] { notePlanChange(change); };
            }
        },
        [this](const QString& message) { notePlanChange(ChangedPlan{{planFile_.path}, message}); });
}

void Document::finishPlanReload(const Project& project, Reading reading, bool evenIfEdited) {
    if (planFile().path.empty()) {
        emit statusChanged();
        return;
    }
    std::error_code missing;
    const bool sameSource = project.source == source_ || std::filesystem::equivalent(project.source, source_, missing);
    const auto says = [&](const Subject& subject, const Edits& edits) {
        return sameSource && subject == reading && edits == project.edits;
    };
    if (says(*reading_, edits_)) {
        markSaved(project.planFile);
    } else if (!evenIfEdited && saved_ && says(*saved_->subject, saved_->edits.whole())) {
        // Only its spacing or its record of the kernel is new.
        planFile_ = project.planFile;
        notePlanChange(std::nullopt);
    } else if (!evenIfEdited && (differsFromSaved() || isDragging() || reader_->running() || awaited_)) {
        notePlanChange(ChangedPlan{project.planFile});
    } else if (!sameSource) {
        adopt(project, std::move(reading), false);
    } else {
        reader_->cancel();
        reading.generation = generation_;
        sourceCopy_ = project.sourceCopy;
        push(std::make_shared<const Reading>(std::move(reading)), project.edits,
             Ui::tr("Reload %1").arg(pathText(planFile_.path.filename())), planWork_);
        markSaved(project.planFile);
        // A reload that is under way has the values from before.
        if (reloader_->running()) {
            reloadSource();
        }
    }
}

void Document::notePlanChange(std::optional<ChangedPlan> change) {
    changedPlan_ = std::move(change);
    emit statusChanged();
}

}  // namespace tileplan::ui
