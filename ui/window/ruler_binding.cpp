#include "ui/window/ruler_binding.h"

#include "planner_core/analysis/losses.h"
#include "planner_core/placement/policy.h"
#include "ui/document/earlier_layout.h"
#include "ui/document/job.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"

namespace tileplan::ui {
namespace {

RulerOptions optionsOf(const Session& session) {
    RulerOptions options = session.preferences.view();
    options.emptyPools = session.document.isDesign();
    return options;
}

bool showsKernel(const RulerView& rulers, const Session& session) {
    return session.document.isOpen() && rulers.state().kernel == session.document.reading()->kernel;
}

void showSelection(RulerView& rulers, const Session& session) {
    // Between a new kernel and its plan, the ids are not those of the rulers' kernel.
    if (!showsKernel(rulers, session)) {
        return;
    }
    if (rulers.state().selection != session.selection.storages()) {
        rulers.setSelection(session.selection.storages());
    }
    const int problem = session.selection.problem();
    if (rulers.state().problem != problem && problem < std::ssize(rulers.state().outcome.diagnostics)) {
        rulers.setProblem(problem);
    }
}

void showOptions(RulerView& rulers, const Session& session) {
    if (const RulerOptions options = optionsOf(session); options != rulers.state().options) {
        rulers.setOptions(options);
    }
}

void showPlan(RulerView& rulers, const Session& session) {
    const Document& document = session.document;
    showOptions(rulers, session);
    rulers.setPlan(document.reading()->kernel, document.plan(), document.outcome(), document.comparison());
    showSelection(rulers, session);
    if (rulers.isDragging() && !document.isDragging()) {
        rulers.abortDrag();
    }
}

void findWaits(RulerView& rulers, const Session& session, Job& job) {
    const RulerState& state = rulers.state();
    if (!showsKernel(rulers, session) || !hasWaitsToShow(*state.kernel)) {
        job.cancel();
        return;
    }
    std::vector<PoolId> unfolded;
    for (PoolId pool = 0; pool < std::ssize(state.kernel->pools); ++pool) {
        if (rulers.isUnfolded(pool)) {
            unfolded.push_back(pool);
        }
    }
    const StorageId held = session.selection.current();
    const bool dragging = session.document.isDragging();
    // What a drag needs was asked for when its buffer was selected.
    if (unfolded.empty() && (dragging || held == kNoStorage)) {
        return;
    }
    constexpr std::chrono::milliseconds kPointerAtRest(30);
    const Situation shown = rulers.scene().shown();
    job.start(
        [&rulers, kernel = state.kernel, plan = shown.plan, outcome = shown.outcome, unfolded,
         held](const std::stop_token& stop) -> Job::Callback {
            return [&rulers, kernel, waits = findShownWaits({*kernel, plan, outcome}, unfolded, held, stop)] {
                if (rulers.state().kernel == kernel) {
                    rulers.setWaits(waits);
                }
            };
        },
        [&rulers](const QString& message) { emit rulers.refused(message); },
        dragging ? kPointerAtRest : std::chrono::milliseconds());
}

/// After follow(), so that the rulers have each change by then.
void followWaits(RulerView& rulers, const Session& session) {
    const auto find = [&rulers, session, job = new Job(&rulers, Job::Priority::Low)] {
        findWaits(rulers, session, *job);
    };
    QObject::connect(&session.document, &Document::planChanged, &rulers, find);
    QObject::connect(&session.selection, &Selection::changed, &rulers, find);
    QObject::connect(&session.selection, &Selection::previewChanged, &rulers, find);
    QObject::connect(&rulers, &RulerView::foldingChanged, &rulers, find);
}

/// A buffer is selected a moment before it is dragged, which is time for the slow part of judging its new places.
void prepareDrags(RulerView& rulers, const Session& session) {
    auto* job = new Job(&rulers, Job::Priority::Low);
    const auto prepare = [&rulers, session, job] {
        const Document& document = session.document;
        const StorageId held = session.selection.current();
        if (held == kNoStorage || document.isDragging() || !showsKernel(rulers, session) ||
            !document.kernel().policy->abilities().overlap) {
            job->cancel();
            return;
        }
        job->start(
            [kernel = document.reading()->kernel, outcome = document.sharedOutcome(),
             held](const std::stop_token& stop) -> Job::Callback {
                prepareLosses(*kernel, *outcome, held, stop);
                return nullptr;
            },
            [&rulers](const QString& message) { emit rulers.refused(message); });
    };
    QObject::connect(&session.selection, &Selection::changed, &rulers, prepare);
    // A thread that is busy beside the drag would slow every step.
    QObject::connect(&rulers, &RulerView::dragBegan, job, &Job::cancel);
}

void follow(RulerView& rulers, const Session& session) {
    const Selection& selection = session.selection;
    for (const auto changed : {&Document::planChanged, &Document::lateProblemsChanged}) {
        QObject::connect(&session.document, changed, &rulers, [&rulers, session] { showPlan(rulers, session); });
    }
    QObject::connect(&session.document, &Document::opened, &rulers, &RulerView::resetZoom);
    QObject::connect(&session.preferences, &Preferences::changed, &rulers,
                     [&rulers, session] { showOptions(rulers, session); });
    QObject::connect(&selection, &Selection::changed, &rulers, [&rulers, session] {
        const bool moved = showsKernel(rulers, session) && rulers.state().selection != session.selection.storages();
        showSelection(rulers, session);
        // What is selected on the rulers is in sight already, and must not move under the pointer.
        if (moved && !rulers.hasFocus() && session.selection.current() != kNoStorage) {
            rulers.reveal(session.selection.current());
        }
    });
    QObject::connect(&selection, &Selection::problemSelected, &rulers, &RulerView::zoomToProblem);
    QObject::connect(&selection, &Selection::previewChanged, &rulers,
                     [&rulers, &selection] { rulers.setPreview(selection.preview()); });
}

}  // namespace

void bindRulers(RulerView& rulers, const Session& session) {
    follow(rulers, session);
    followWaits(rulers, session);
    prepareDrags(rulers, session);
    Document* document = &session.document;
    Selection* selection = &session.selection;
    QObject::connect(&rulers, &RulerView::selectionRequested, selection, &Selection::select);
    QObject::connect(&rulers, &RulerView::problemRequested, selection,
                     [selection](int index) { selection->selectProblem(index); });
    QObject::connect(&rulers, &RulerView::lineRequested, selection, &Selection::showLine);
    QObject::connect(&rulers, &RulerView::changesRequested, document, &Document::apply);
    QObject::connect(&rulers, &RulerView::dragBegan, document, &Document::beginDrag);
    QObject::connect(&rulers, &RulerView::dragMoved, document, &Document::dragTo);
    QObject::connect(&rulers, &RulerView::dragCommitted, document, &Document::commitDrag);
    QObject::connect(&rulers, &RulerView::dragAborted, document, &Document::abortDrag);
    if (document->isOpen()) {
        showPlan(rulers, session);
    }
}

void bindGhosts(RulerView& rulers, const Session& session, const EarlierLayout& earlier) {
    const auto show = [&rulers, session, &earlier] {
        if (showsKernel(rulers, session)) {
            rulers.setBaseline(earlier.isKnown() ? earlier.baseline() : nullptr);
        }
    };
    QObject::connect(&earlier, &EarlierLayout::changed, &rulers, show);
    // The rulers drop it with their kernel.
    QObject::connect(&session.document, &Document::planChanged, &rulers, [&rulers, &earlier, show] {
        if (earlier.isKnown() && !rulers.state().baseline) {
            show();
        }
    });
}

RulerState rulerStateOf(const Session& session) {
    return {.kernel = session.document.reading()->kernel,
            .plan = session.document.plan(),
            .outcome = session.document.outcome(),
            .options = session.preferences.view(),
            .comparison = session.document.comparison()};
}

}  // namespace tileplan::ui
