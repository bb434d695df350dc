#include "ui/document/document.h"

#include <algorithm>
#include <utility>

#include "planner_core/kernel/knobs.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/check.h"
#include "ui/base/strings.h"
#include "ui/document/file_watcher.h"
#include "ui/document/history.h"
#include "ui/document/job.h"

// Editing. Undo is in document_undo.cpp, the source on disk in document_files.cpp, the plan file in
// document_plan_file.cpp, and the compiler's output in document_against.cpp.
namespace tileplan::ui {
namespace {

/// As applyChanges(), but it refuses to take a locked buffer along with another.
Plan applyAroundLocks(const Kernel& kernel, const Plan& before, const std::vector<Change>& changes) {
    Plan after = applyChanges(kernel, before, changes);
    for (StorageId id = 0; id < std::ssize(before.choices); ++id) {
        if (before.choices[id].locked && before.choices[id].offset != after.choices[id].offset &&
            std::ranges::count(changes, id, &Change::storage) == 0) {
            throw InputError(Message("{} would move too, but it is locked.", kernel.storages[id].name));
        }
    }
    return after;
}

}  // namespace

Document::Document(QObject* parent)
    : QObject(parent),
      history_(std::make_unique<History>([this](const std::shared_ptr<Revision>& revision) { restore(revision); })),
      watcher_(std::make_unique<FileWatcher>([this](const std::vector<FileVersion>& files) { noteChanges(files); })),
      opener_(new Job(this)),
      reader_(new Job(this)),
      reloader_(new Job(this)),
      planReloader_(new Job(this)),
      undoReader_(new Job(this)),
      lateFinder_(new Job(this)),
      comparer_(new Job(this)) {
    for (const Job* job : {opener_, reader_, reloader_}) {
        connect(job, &Job::progressed, this, &Document::progressed);
    }
}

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
        const Plan plan = applyAroundLocks(kernel(), plan_, changes);
        if (plan != plan_) {
            pushEdits(editsFor(kernel(), edits(), plan), title);
        }
        return true;
    } catch (const InputError& error) {
        emit refused(qs(error.message()));
        return false;
    }
}

void Document::setEdits(const Edits& edits, const QString& title) {
    if (edits != edits_) {
        pushEdits(edits, title);
    }
}

const ReadRequest& Document::request() const {
    if (reader_->running()) {
        return pendingRequest_;
    }
    return awaited_ && !awaitsAnotherKernel() ? awaited_->subject->request : reading()->request;
}

void Document::setRequest(ReadRequest request, const QString& title, int gesture) {
    reader_->cancel();
    if (request != this->request()) {
        const bool sameKernel = request.kernel == reading()->request.kernel;
        startReading(std::move(request), sameKernel ? Going::Nowhere : Going::WithoutEdits, title, gesture);
    }
    emit statusChanged();
}

void Document::setRequestAndEdits(ReadRequest request, const Edits& edits, const QString& title) {
    reader_->cancel();
    if (request == this->request()) {
        setEdits(edits, title);
    } else {
        startReading(std::move(request), Going::Nowhere, title, 0, edits);
    }
    emit statusChanged();
}

bool Document::hasOtherSizes() const {
    const auto sizeOf = [](const Storage& storage) { return storage.footprint.slotBits; };
    const auto isKnob = [&](const auto& define) {
        return findParameter(kernel(), define.first) != nullptr && findParameter(kernel(), define.first)->isKnob;
    };
    return pinsAreForOwnValues_
               ? std::ranges::any_of(reading_->request.defines, isKnob)
               : !std::ranges::equal(kernel().storages, lastPinned_.kernel->storages, {}, sizeOf, sizeOf);
}

std::function<PinnedFor(const std::stop_token&)> Document::pinnedForReader() const {
    return [reading = reading_, edits = edits_, last = lastPinned_,
            reads = pinsAreForOwnValues_](const std::stop_token& stop) {
        return reads ? readPinnedFor(*reading->opened.program, requestFor(*reading->kernel, reading->request), {},
                                     edits, stop)
                     : last;
    };
}

void Document::moveToKernel(const std::string& name) {
    ReadRequest request = reading()->request;
    request.kernel = name;
    request.call = 0;
    startReading(std::move(request), Going::WithEdits, Ui::tr("Move the changes to %1").arg(qs(name)));
    emit statusChanged();
}

void Document::showCall(int number) {
    ReadRequest request = this->request();
    request.call = number;
    request.defaultsFirst = false;
    setRequest(std::move(request), Ui::tr("Show call %1").arg(number));
}

void Document::startReading(ReadRequest request, Going going, const QString& title, int gesture,
                            const std::optional<Edits>& edits) {
    if (awaitsAnotherKernel() && going != Going::WithoutEdits) {
        emit requestFailed(
            Ui::tr("%1 is being opened in place of this kernel.").arg(qs(awaited_->subject->request.kernel)));
        return;
    }
    pendingRequest_ = request;
    ReadRequest atSameCall = request;
    atSameCall.call = reading()->request.call;
    const bool keepsCalls = going == Going::Nowhere && atSameCall == reading()->request;
    const Project project{.design = reading()->design,
                          .request = std::move(request),
                          .edits = going == Going::WithoutEdits ? Edits{} : edits.value_or(edits_),
                          .lastRead = going == Going::Nowhere ? reading()->kernel : nullptr,
                          .lastLaunches = reading()->launches};
    const ProjectProgram& opened = reading()->opened;
    reader_->start(
        [this, project, going, title, gesture, edits, generation = reading()->generation,
         calls = keepsCalls ? reading()->calls : nullptr,
         program = going == Going::Nowhere || !opened.whole ? opened : ProjectProgram{opened.whole, opened.whole}](
            const std::stop_token& stop) -> Job::Callback {
            auto read = std::make_shared<Reading>(readProject(project, program, stop, calls));
            read->generation = generation;
            return [this, read, going, title, gesture, edits] {
                finishUndo();
                if (going == Going::WithoutEdits) {
                    push(read, {}, title, ++lastWork_);
                } else if (*read != *reading_) {
                    push(read, edits.value_or(edits_), title, revision_->work, gesture);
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

QString Document::reviseDesign(const Project& project, const QString& title, int gesture) {
    if (project.design == reading()->design && project.request == reading()->request) {
        setEdits(project.edits, title);
        return {};
    }
    try {
        push(readerOf({project.request, project.design}, project.edits)({}), project.edits, title, revision_->work,
             gesture);
        return {};
    } catch (const InputError& error) {
        return qs(error.message());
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
        if (Plan plan = applyAroundLocks(kernel(), *dragStart_, changes); plan != plan_) {
            setPlan(std::move(plan));
        }
    } catch (const InputError& error) {
        emit refused(qs(error.message()));
    }
}

void Document::commitDrag(const QString& title) {
    if (dragStart_ && plan_ != *dragStart_) {
        pushEdits(editsFor(kernel(), edits(), plan_), title);
    } else {
        abortDrag();
    }
}

void Document::abortDrag() {
    if (dragStart_) {
        setPlan(*std::exchange(dragStart_, std::nullopt));
    }
}

void Document::show(std::shared_ptr<Revision> revision, std::shared_ptr<const Reading> reading) {
    const bool anotherKernel = reading != reading_;
    const bool isNewWork = !revision_ || revision->work != revision_->work;
    const bool isNewText = !isNewWork && reading->generation != reading_->generation;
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
        verdicts_ = reading->verdicts;
        sourceEntries_ = {entriesOf(*reading->kernel), sourceEntries_};
    }
    revision_ = std::move(revision);
    revision_->sourceEntries = sourceEntries_;
    reading_ = std::move(reading);
    const Edits earlier = std::exchange(edits_, revision_->edits.whole());
    takeChecked(check({.kernel = reading_->kernel, .edits = edits_, .against = doubtedAgainst()}),
                anotherKernel ? reading_->lateProblems : lateProblemsOf(*outcome_));
    if (isNewWork || earlier != edits_ || (isNewText && outcome_->verdict != Verdict::Rejected)) {
        lastPinned_ = {reading_->kernel, plan_};
        const auto pins = [](const auto& edit) { return edit.second.setsOffset; };
        pinsAreForOwnValues_ = !reading_->request.defines.empty() && std::ranges::none_of(edits_, pins);
    }
    followsValues_ = followsValues_ && !isNewWork;
    if (anotherKernel) {
        watcher_->watch(filesRead());
        emit kernelChanged();
    }
    emit planChanged();
    emit statusChanged();
}

void Document::setPlan(Plan plan) {
    takeChecked(check({.kernel = reading_->kernel, .plan = std::move(plan), .against = doubtedAgainst()}),
                lateProblemsOf(*outcome_));
    emit planChanged();
}

CheckRequest Document::checkRequest(CheckSteps steps) const {
    steps.calls = reading_->calls != nullptr;
    return {.kernel = reading_->kernel,
            .calls = reading_->calls,
            .edits = edits_,
            .plan = plan_,
            .against = doubtedAgainst(),
            .steps = steps};
}

void Document::takeChecked(Checked checked, const std::vector<Diagnostic>& late) {
    takeComparison(checked);
    // Most edits leave these as they are, so they stay in sight. Otherwise the rulers would jump twice.
    Outcome& outcome = checked.outcome;
    const auto isPlaced = [&](StorageId id) { return outcome.blockOf(id)->range().has_value(); };
    for (const Diagnostic& problem : late) {
        if (std::ranges::all_of(problem.storages, isPlaced)) {
            addProblem(outcome, problem);
        }
    }
    plan_ = std::move(checked.plan);
    outcome_ = std::make_shared<const Outcome>(std::move(outcome));

    constexpr std::chrono::milliseconds kPointerAtRest(30);
    lateFinder_->start(
        [this, request = checkRequest({.hints = true})](const std::stop_token& stop) -> Job::Callback {
            return [this, found = std::make_shared<const Checked>(check(request, stop))] { takeLateProblems(*found); };
        },
        [this](const QString& message) { emit refused(message); },
        isDragging() ? kPointerAtRest : std::chrono::milliseconds());
}

void Document::takeLateProblems(const Checked& checked) {
    const bool isSame = verdicts_.size() < 2 || std::ranges::equal(verdicts_, checked.verdicts, {},
                                                                   &CallVerdict::verdict, &CallVerdict::verdict);
    verdicts_ = checked.verdicts;
    if (!isSame || lateProblemsOf(checked.outcome) != lateProblemsOf(*outcome_)) {
        outcome_ = std::make_shared<const Outcome>(checked.outcome);
        emit lateProblemsChanged();
    }
}

}  // namespace tileplan::ui
