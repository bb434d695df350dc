#include "ui/panels/order_bar.h"

#include <QPushButton>
#include <algorithm>

#include "planner_core/project/fit_calls.h"
#include "planner_core/repair/problem_kinds.h"
#include "ui/base/strings.h"
#include "ui/document/job.h"

namespace tileplan::ui {
namespace {

bool hasBrokenPin(const Document& document) {
    const auto isPinned = [&](StorageId id) { return document.plan().choices[id].offset.has_value(); };
    return std::ranges::any_of(document.outcome().diagnostics, [&](const Diagnostic& problem) {
        return isMisplacement(problem) &&
               (problem.code == Code::NoRoom ? document.outcome().pools[problem.pool].placed
                                             : std::ranges::any_of(problem.storages, isPinned));
    });
}

}  // namespace

OrderBar::OrderBar(const Session& session)
    : Banner("orderBar", &Theme::accent),
      session_(session),
      job_(new Job(this)),
      keep_(addButton(Ui::tr("Let them follow"), "keepOrderNow", [this] { keepOrder(); })) {
    setEmphasis(keep_, Emphasis::Primary);
    keep_->setToolTip(
        Ui::tr("Each pin moves to the end of those below it. Their order, their sharing and their aliases stay."));
    addButton(Ui::tr("Dismiss"), "dismissOrder", [this] {
        declined_ = session_.document.reading()->kernel;
        job_->cancel();
        setMessage({});
    });
    connect(&session.document, &Document::planChanged, this, [this] {
        job_->cancel();
        offer();
    });
}

void OrderBar::hold(bool held) {
    held_ = held;
    offer();
}

void OrderBar::offer() {
    const Document& document = session_.document;
    if (held_ || document.isDragging()) {
        return;
    }
    if (declined_.lock() == document.reading()->kernel || !hasBrokenPin(document) || !document.hasOtherSizes()) {
        setMessage({});
        return;
    }
    setTone(&Theme::accent);
    keep_->show();
    setMessage(Ui::tr("These pins were chosen for other sizes. They can follow the new ones, in the same order."));
}

void OrderBar::keepOrder() {
    const Document& document = session_.document;
    job_->start(
        [this, reading = document.reading(), edits = document.edits(), plan = document.plan(),
         pinnedFor = document.pinnedForReader()](const std::stop_token& stop) -> Job::Callback {
            return [this, result = fitAllCalls(reading->kernel, plan, edits, reading->calls,
                                               {.keepsOrder = true, .pinnedFor = pinnedFor(stop)}, stop)] {
                take(result);
            };
        },
        [this](const QString& message) { take({.summary = message.toStdString()}); });
}

void OrderBar::take(const FitResult& result) {
    const bool hasPlan = FitResult::hasPlan(result.status);
    if (hasPlan && !result.changes.empty()) {
        session_.document.noteFollowsValues();
        session_.document.apply(result.changes, Ui::tr("Let the pins follow the sizes"));
        return;
    }
    setTone(hasPlan ? &Theme::success : &Theme::error);
    keep_->hide();
    setMessage((QStringList(qs(result.summary)) + toStringList(result.reasons)).join('\n').remove('`'));
}

}  // namespace tileplan::ui
