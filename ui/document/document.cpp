#include "ui/document/document.h"

#include <utility>

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/project/stand_in.h"
#include "ui/base/strings.h"
#include "ui/document/file_watcher.h"
#include "ui/document/history.h"
#include "ui/document/job.h"

// Editing. The source on disk is the matter of document_files.cpp, and the plan file that of document_plan_file.cpp.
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
      watcher_(std::make_unique<FileWatcher>([this](const std::vector<FileVersion>& files) { noteChanges(files); })),
      opener_(new Job(this)),
      reader_(new Job(this)),
      reloader_(new Job(this)),
      planReloader_(new Job(this)) {}

Document::~Document() = default;

QUndoStack& Document::undoStack() {
    return history_->stack();
}

Project Document::project() const {
    Project project = projectOf(*reading_);
    project.edits = edits();
    project.lastLaunches = reading_->launches;
    project.planFile = planFile();
    return project;
}

Project Document::projectOf(const Subject& subject) const {
    Project project{.source = source_, .design = subject.design, .request = subject.request, .sourceCopy = sourceCopy_};
    if (!subject.design) {
        const bool current = subject.request.kernel == reading_->request.kernel;
        project.lastRead = current ? reading_->kernel : earlierKernels_.at(subject.request.kernel);
        project.lastValues = subject.request.defines;
        // Other values may give another number of launches, so only a doubt that stands already is kept.
        project.lastLaunches = current && reading_->opened.missing != Missing::Nothing ? reading_->launches : 0;
    }
    return project;
}

bool Document::apply(const std::vector<Change>& changes, const QString& title) {
    abortDrag();
    try {
        const Plan plan = applyChanges(kernel(), plan_, changes);
        if (plan != plan_) {
            push(reading(), editsFor(kernel(), edits(), plan), title, revision_->work);
        }
        return true;
    } catch (const InputError& error) {
        emit refused(qs(error.cause()));
        return false;
    }
}

void Document::setEdits(const Edits& edits, const QString& title) {
    if (edits != edits_) {
        push(reading(), edits, title, revision_->work);
    }
}

const ReadRequest& Document::request() const {
    return reader_->running() ? pendingRequest_ : reading()->request;
}

void Document::setRequest(ReadRequest request, const QString& title) {
    reader_->cancel();
    if (request != reading()->request) {
        const bool sameKernel = request.kernel == reading()->request.kernel;
        startReading(std::move(request), sameKernel ? Going::Nowhere : Going::WithoutEdits, title);
    }
    emit statusChanged();
}

void Document::moveToKernel(const std::string& name) {
    ReadRequest request = reading()->request;
    request.kernel = name;
    startReading(std::move(request), Going::WithEdits, qs("Move the changes to " + name));
    emit statusChanged();
}

void Document::startReading(ReadRequest request, Going going, const QString& title) {
    pendingRequest_ = request;
    const Project project{
        .design = reading()->design, .request = std::move(request), .lastLaunches = reading()->launches};
    const ProjectProgram& opened = reading()->opened;
    reader_->start(
        [this, project, going, title, generation = reading()->generation,
         program = going == Going::Nowhere || !opened.whole ? opened : ProjectProgram{opened.whole, opened.whole}](
            const std::stop_token& stop) -> Job::Callback {
            auto read = std::make_shared<Reading>(readProject(project, program, stop));
            read->generation = generation;
            return [this, read, going, title] {
                if (going == Going::WithoutEdits) {
                    push(read, {}, title, ++lastWork_);
                } else if (*read != *reading_) {
                    push(read, edits(), title, revision_->work);
                } else {
                    show(revision_, read);
                    reloadSource();
                }
            };
        },
        [this](const QString& message) {
            emit requestFailed(message);
            emit statusChanged();
        });
}

QString Document::reviseDesign(const Project& project, const QString& title) {
    if (project.design == reading()->design && project.request == reading()->request) {
        setEdits(project.edits, title);
        return {};
    }
    try {
        push(readNow({project.request, project.design}), project.edits, title, revision_->work);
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
        push(reading(), editsFor(kernel(), edits(), plan_), title, revision_->work);
    } else {
        abortDrag();
    }
}

void Document::abortDrag() {
    if (dragStart_) {
        setPlan(*std::exchange(dragStart_, std::nullopt));
    }
}

void Document::push(const std::shared_ptr<const Reading>& reading, const Edits& edits, const QString& title, int work) {
    recent_.keep(reading);
    const Revision after{
        .subject = *reading == *revision_->subject ? revision_->subject : std::make_shared<const Subject>(*reading),
        .edits = {edits, revision_->edits},
        .work = work};
    history_->push(revision_, std::make_shared<Revision>(after), title);
}

void Document::restore(const std::shared_ptr<Revision>& revision) {
    const Subject& subject = *revision->subject;
    const bool otherWork = revision->work != revision_->work;
    if (subject == *reading_ && !otherWork) {
        show(revision, reading_);
        return;
    }
    reader_->cancel();
    std::shared_ptr<const Reading> wanted = recent_.find(subject);
    try {
        wanted = wanted ? wanted : readNow(subject);
    } catch (const InputError& error) {
        // The source has changed since that step, and no longer takes its values.
        show(revision, subject.request.kernel == reading_->request.kernel ? reading_ : standIn(subject, error.what()));
        emit requestFailed(qs(error.what()));
        return;
    }
    show(revision, wanted);
    if (reading_->generation != generation_) {
        reload();
    } else if (otherWork) {
        reloadPlanFile(false);
    }
}

std::shared_ptr<const Reading> Document::readNow(const Subject& subject) const {
    const Project project = projectOf(subject);
    Reading read = readProject(
        project, subject.design ? openProjectProgram(project) : projectProgramIn(project, reading_->opened.whole), {});
    read.generation = reading_->generation;
    return std::make_shared<const Reading>(std::move(read));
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

void Document::show(std::shared_ptr<Revision> revision, std::shared_ptr<const Reading> reading) {
    const bool anotherKernel = reading != reading_;
    dragStart_.reset();
    if (anotherKernel) {
        emit kernelAboutToChange();
        if (reading_ && reading_->request.kernel != reading->request.kernel) {
            auto left = std::make_shared<Kernel>(kernel());
            left->trace.reset();
            left->sourceMap.reset();
            earlierKernels_[reading_->request.kernel] = std::move(left);
        }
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
        watcher_->watch(filesRead());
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
