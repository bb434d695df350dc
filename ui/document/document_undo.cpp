#include <utility>

#include "planner_core/project/stand_in.h"
#include "ui/base/strings.h"
#include "ui/document/document.h"
#include "ui/document/history.h"
#include "ui/document/job.h"

// The part of Document that makes undo steps and goes back to them. A step whose kernel is no longer at hand is read in
// the background. Meanwhile the stack has moved, but the document still shows and saves the kernel and the edits that
// it had, which belong together.
namespace tileplan::ui {

void Document::push(const std::shared_ptr<const Reading>& reading, const Edits& edits, const QString& title, int work,
                    int gesture) {
    recent_.keep(reading);
    const Revision after{
        .subject = *reading == *revision_->subject ? revision_->subject : std::make_shared<const Subject>(*reading),
        .edits = {edits, revision_->edits},
        .work = work};
    history_->push(awaited_ ? awaited_ : revision_, std::make_shared<Revision>(after), title, gesture);
}

void Document::pushEdits(const Edits& edits, const QString& title) {
    if (!awaited_) {
        push(reading_, edits, title, revision_->work);
        return;
    }
    Revision shown = *revision_;
    shown.edits = {edits, shown.edits};
    const SharedEdits carried(withSameChange(nearest_->edits.whole(), edits_, edits), nearest_->edits);
    if (awaitsAnotherKernel()) {
        // The edit stays with its own kernel, and is there when undo or redo leads back to it.
        nearest_->edits = carried;
    } else {
        const auto after = std::make_shared<Revision>(*awaited_);
        after->edits = carried;
        history_->push(awaited_, after, title);
    }
    if (awaited_) {
        show(std::make_shared<Revision>(std::move(shown)), reading_);
    }
}

void Document::restore(const std::shared_ptr<Revision>& revision) {
    const Subject& subject = *revision->subject;
    const bool sameWork = revision->work == revision_->work;
    if (subject == *reading_ && sameWork) {
        endWaiting();
        show(revision, reading_);
        return;
    }
    if (sameWork && subject.request.kernel == reading_->request.kernel) {
        nearest_ = revision;
    } else if (!awaited_) {
        nearest_ = revision_;
    }
    const std::shared_ptr<Revision> earlier = std::exchange(awaited_, revision);
    const bool beingRead = earlier && earlier->work == revision->work && *earlier->subject == subject;
    if (!beingRead) {
        reader_->cancel();
    }
    if (const std::shared_ptr<const Reading> kept = recent_.find(subject)) {
        showAwaited(kept);
    } else if (subject.design) {
        finishUndo();
    } else if (!beingRead) {
        readAwaited();
    }
}

void Document::readAwaited() {
    undoReader_->start([this, read = readerOf(*awaited_->subject, awaited_->edits.whole())](const std::stop_token& stop)
                           -> Job::Callback { return [this, reading = read(stop)] { showAwaited(reading); }; },
                       [this](const QString& message) { showAwaitedUnread(message); });
    emit statusChanged();
}

void Document::finishUndo() {
    if (!awaited_) {
        return;
    }
    std::shared_ptr<const Reading> reading;
    try {
        reading = readerOf(*awaited_->subject, awaited_->edits.whole())({});
    } catch (const InputError& error) {
        showAwaitedUnread(qs(error.shown()));
        return;
    }
    showAwaited(reading);
}

void Document::showAwaited(const std::shared_ptr<const Reading>& reading) {
    const bool otherWork = awaited_->work != revision_->work;
    show(endWaiting(), reading);
    if (reading_->generation != generation_) {
        reload();
    } else if (otherWork) {
        reloadPlanFile(false);
    }
}

/// The source has changed since that step, and no longer takes its values.
void Document::showAwaitedUnread(const QString& why) {
    const std::shared_ptr<Revision> revision = endWaiting();
    const Subject& subject = *revision->subject;
    show(revision, subject.request.kernel == reading_->request.kernel ? reading_ : standIn(subject, why.toStdString()));
    emit requestFailed(why);
}

std::shared_ptr<Revision> Document::endWaiting() {
    undoReader_->cancel();
    nearest_.reset();
    return std::exchange(awaited_, nullptr);
}

std::function<std::shared_ptr<const Reading>(const std::stop_token&)> Document::readerOf(const Subject& subject,
                                                                                         const Edits& edits) const {
    return [project = projectOf(subject), edits, whole = reading_->opened.whole,
            generation = reading_->generation](const std::stop_token& stop) {
        Project edited = project;
        edited.edits = edits;
        Reading read = readProject(
            edited, project.design ? openProjectProgram(project) : projectProgramIn(project, whole, stop), stop);
        read.generation = generation;
        return std::make_shared<const Reading>(std::move(read));
    };
}

std::shared_ptr<const Reading> Document::standIn(const Subject& subject, const std::string& why) const {
    Project project = projectOf(subject);
    project.request.target.clear();
    ProjectProgram opened{
        .whole = reading_->opened.whole, .missing = Missing::Kernel, .notice = Message::verbatim(why)};
    opened.program = standInFor(project, opened);
    Reading read = readProject(project, std::move(opened), {});
    read.request = subject.request;
    read.generation = reading_->generation;
    return std::make_shared<const Reading>(std::move(read));
}

}  // namespace tileplan::ui
