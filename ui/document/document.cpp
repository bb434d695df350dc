#include "ui/document/document.h"

#include <utility>

#include "planner_core/placement/bank_hints.h"
#include "ui/document/history.h"
#include "ui/document/job.h"
#include "ui/document/source_watcher.h"
#include "ui/document/strings.h"

// Editing. Opening, reloading and saving are in document_files.cpp.
namespace tileplan::ui {
namespace {

std::shared_ptr<const Outcome> outcomeOf(const Kernel& kernel, const Plan& plan) {
    Outcome outcome = solve(kernel, plan);
    addBankHints(kernel, outcome);
    return std::make_shared<const Outcome>(std::move(outcome));
}

}  // namespace

Document::Document(QObject* parent)
    : QObject(parent),
      history_(std::make_unique<History>([this](const std::shared_ptr<Revision>& revision) { restore(revision); })),
      watcher_(std::make_unique<SourceWatcher>([this] { reload(); })),
      opener_(new Job(this)),
      reader_(new Job(this)),
      reloader_(new Job(this)) {}

Document::~Document() = default;

QUndoStack& Document::undoStack() {
    return history_->stack();
}

Project Document::project() const {
    return {.source = source_,
            .design = reading()->design,
            .request = reading()->request,
            .edits = edits(),
            .lastRead = isDesign() ? nullptr : reading()->kernel};
}

bool Document::apply(const std::vector<Change>& changes, const QString& title) {
    abortDrag();
    try {
        const Plan plan = applyChanges(kernel(), plan_, changes);
        if (plan != plan_) {
            push(reading(), editsFor(kernel(), edits(), plan), title);
        }
        return true;
    } catch (const InputError& error) {
        emit refused(qs(error.cause()));
        return false;
    }
}

void Document::setEdits(const Edits& edits, const QString& title) {
    if (edits != edits_) {
        push(reading(), edits, title);
    }
}

const ReadRequest& Document::request() const {
    return reader_->running() ? pendingRequest_ : reading()->request;
}

void Document::setRequest(ReadRequest request, const QString& title) {
    reader_->cancel();
    if (request != reading()->request) {
        pendingRequest_ = request;
        const Project project{.design = reading()->design, .request = std::move(request)};
        reader_->start(
            [this, project, title, base = reading()](const std::stop_token& stop) -> Job::Callback {
                auto read = std::make_shared<Reading>(readProject(project, base->opened, KernelChoice::Named, stop));
                read->generation = base->generation;
                return [this, read, title] {
                    push(read, read->request.kernel == reading()->request.kernel ? edits() : Edits{}, title);
                };
            },
            [this](const QString& message) {
                emit requestFailed(message);
                emit statusChanged();
            });
    }
    emit statusChanged();
}

QString Document::reviseDesign(const Project& project, const QString& title) {
    if (project.design == reading()->design && project.request == reading()->request) {
        setEdits(project.edits, title);
        return {};
    }
    try {
        push(readNow({project.request, project.design}), project.edits, title);
        return {};
    } catch (const InputError& error) {
        return qs(error.cause());
    }
}

void Document::beginDrag() {
    abortDrag();
    dragStart_ = plan_;
}

void Document::dragTo(const std::vector<Change>& changes) {
    if (!dragStart_) {
        return;
    }
    try {
        if (Plan plan = applyChanges(kernel(), *dragStart_, changes); plan != plan_) {
            setPlan(std::move(plan));
        }
    } catch (const InputError& error) {
        emit refused(qs(error.cause()));
    }
}

void Document::commitDrag(const QString& title) {
    if (dragStart_ && plan_ != *dragStart_) {
        push(reading(), editsFor(kernel(), edits(), plan_), title);
    } else {
        abortDrag();
    }
}

void Document::abortDrag() {
    if (dragStart_) {
        setPlan(*std::exchange(dragStart_, std::nullopt));
    }
}

void Document::push(const std::shared_ptr<const Reading>& reading, const Edits& edits, const QString& title) {
    recent_.keep(reading);
    const Revision after{
        *reading == *revision_->subject ? revision_->subject : std::make_shared<const Subject>(*reading),
        {edits, revision_->edits}};
    history_->push(revision_, std::make_shared<Revision>(after), title);
}

void Document::restore(const std::shared_ptr<Revision>& revision) {
    if (*revision->subject == *reading_) {
        show(revision, reading_);
        return;
    }
    reader_->cancel();
    std::shared_ptr<const Reading> wanted = recent_.find(*revision->subject);
    try {
        wanted = wanted ? wanted : readNow(*revision->subject);
    } catch (const InputError& error) {
        // The source has changed since that step, and no longer takes its values.
        show(revision, reading_);
        emit requestFailed(qs(error.what()));
        return;
    }
    show(revision, wanted);
    if (reading_->generation != generation_) {
        reload();
    }
}

std::shared_ptr<const Reading> Document::readNow(const Subject& subject) const {
    const Project project{.design = subject.design, .request = subject.request};
    Reading read = readProject(project, subject.design ? openProjectProgram(project) : reading_->opened,
                               KernelChoice::NamedOrAny, {});
    read.generation = reading_->generation;
    return std::make_shared<const Reading>(std::move(read));
}

void Document::show(std::shared_ptr<Revision> revision, std::shared_ptr<const Reading> reading) {
    const bool anotherKernel = reading != reading_;
    dragStart_.reset();
    if (anotherKernel) {
        emit kernelAboutToChange();
        recent_.keep(reading);
        sourceEntries_ = {entriesOf(*reading->kernel), sourceEntries_};
    }
    revision_ = std::move(revision);
    revision_->sourceEntries = sourceEntries_;
    reading_ = std::move(reading);
    edits_ = revision_->edits.whole();
    plan_ = planWith(kernel(), edits());
    outcome_ = outcomeOf(kernel(), plan_);
    if (anotherKernel) {
        watcher_->watch(sourceFiles());
        emit kernelChanged();
    }
    emit planChanged();
    emit statusChanged();
}

void Document::setPlan(Plan plan) {
    plan_ = std::move(plan);
    outcome_ = outcomeOf(kernel(), plan_);
    emit planChanged();
}

}  // namespace tileplan::ui
