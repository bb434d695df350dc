#include <utility>

#include "planner_core/project/check.h"
#include "ui/document/document.h"
#include "ui/document/job.h"

// The part of Document that compares it with the compiler's output.
namespace tileplan::ui {

void Document::compareWith(std::function<CompilerOutput()> read) {
    comparer_->start(
        [this, read = std::move(read), request = checkRequest({})](const std::stop_token& stop) -> Job::Callback {
            CheckRequest trial = request;
            trial.against = std::make_shared<const CompilerOutput>(read());
            const Checked checked = check(trial, stop);
            const int call = callThatAgrees(trial, checked, stop);
            if (call == 0) {
                requireCompared(*checked.comparison, *trial.against);
            }
            return [this, output = trial.against, call] {
                abortDrag();
                against_ = output;
                isErrorExplained_ = false;
                setPlan(plan_);
                emit statusChanged();
                if (call == 0) {
                    emit compared();
                    return;
                }
                connect(this, &Document::kernelChanged, this, &Document::compared,
                        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
                showCall(call);
            };
        },
        [this](const QString& message) { emit compareFailed(message); });
}

void Document::stopComparing() {
    comparer_->cancel();
    if (std::exchange(against_, nullptr)) {
        setPlan(plan_);
        emit statusChanged();
    }
}

std::shared_ptr<const Comparison> Document::comparisonFor(const Outcome& outcome) const {
    if (!against_) {
        return nullptr;
    }
    auto comparison = std::make_shared<const Comparison>(tileplan::compareWith(kernel(), outcome, *against_));
    return isErrorExplained_ && comparison->refusal.empty() && !comparison->fault ? nullptr : comparison;
}

void Document::takeComparison(const Checked& checked) {
    comparison_ = checked.comparison ? checked.comparison : comparisonFor(checked.outcome);
    isErrorExplained_ = isErrorExplained_ || (comparison_ && comparison_->fault && comparison_->agrees());
}

}  // namespace tileplan::ui
