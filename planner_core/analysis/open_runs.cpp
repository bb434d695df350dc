#include "planner_core/analysis/open_runs.h"

namespace tileplan {
namespace {

/// More blocks could only turn a doubt into an error, so these runs get less time than those that check the waits.
constexpr std::size_t kEventsOfOpenRuns = kEventsOfAllRuns / 5;

Trace withoutWaits(const Trace& trace, bool opensIndices) {
    Trace plain{.scopes = trace.scopes};
    std::vector<TermId> ids;
    std::vector<bool> hasVariable;
    const auto renumber = [&](TermId& id) { id = id == kNoTerm ? kNoTerm : ids[id]; };
    for (TermId id = 0; id < trace.terms.size(); ++id) {
        Term term = trace.terms[id];
        hasVariable.push_back(term.op == Term::Op::Variable);
        for (TermId& operand : term.operands) {
            hasVariable[id] = hasVariable[id] || (operand != kNoTerm && hasVariable[operand]);
            renumber(operand);
        }
        if (opensIndices && term.op == Term::Op::Index) {
            const TermId any = plain.terms.add({Term::Op::Unknown, term.value, term.operands});
            term = {Term::Op::Modulo, 0, {any, term.operands[0], kNoTerm}};
        }
        ids.push_back(plain.terms.add(term));
    }
    for (TraceScope& scope : plain.scopes) {
        scope.firstWait = scope.endWait = 0;
        // Variables are not followed, so a condition on one may change from pass to pass.
        scope.control = scope.control != kNoTerm && hasVariable[scope.control] ? kNoTerm : scope.control;
        renumber(scope.control);
    }
    for (const Step& step : trace.steps) {
        for (Access& access : plain.steps.emplace_back(Step{.scope = step.scope, .accesses = step.accesses}).accesses) {
            if (access.bursts) {
                renumber(access.bursts->start);
                renumber(access.bursts->length);
                renumber(access.bursts->count);
            }
        }
    }
    return plain;
}

}  // namespace

OpenRuns::OpenRuns(const Kernel& kernel, bool opensIndices)
    : runs(withoutWaits(*kernel.trace, opensIndices), kEventsOfOpenRuns) {
    for (const Run& run : runs.all) {
        std::vector<std::vector<int>>& own = visits.emplace_back(kernel.storages.size());
        for (int index = 0; const Visit& visit : run.visits) {
            own[kernel.trace->steps[run.events[visit.event].step].accesses[visit.access].storage].push_back(index++);
        }
    }
}

}  // namespace tileplan
