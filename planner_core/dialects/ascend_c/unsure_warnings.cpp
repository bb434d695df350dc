#include "planner_core/dialects/ascend_c/unsure_warnings.h"

#include <algorithm>

#include "planner_core/analysis/hazards.h"
#include "planner_core/analysis/kept.h"

namespace tileplan::ascend_c {
namespace {

class KnownTerms {
public:
    explicit KnownTerms(const Kernel& kernel) : trace_(*kernel.trace), levels_(trace_.terms.size()) {
        for (bool rises = true; rises;) {
            rises = false;
            const auto raise = [&](TermId id, Level level) {
                rises = rises || level > levels_[id];
                levels_[id] = std::max(levels_[id], level);
            };
            for (TermId id = 0; id < trace_.terms.size(); ++id) {
                const auto& [op, value, operands] = trace_.terms[id];
                raise(id, op != Term::Op::Unknown  ? std::max({of(operands[0]), of(operands[1]), of(operands[2])})
                          : operands[0] == kNoTerm ? Level::Steady
                                                   : Level::Changing);
            }
            for (const Assignment& assignment : trace_.assignments) {
                raise(assignment.variable, assignment.value == kNoTerm ? Level::Changing : of(assignment.value));
            }
        }
        knowsAllIds_ =
            std::ranges::none_of(trace_.waits, [&](const Wait& wait) { return of(wait.event) == Level::Changing; });
    }

    /// Whether the waits are known, and the two accesses are known to touch a byte in common.
    bool isSure(const Hazard& hazard) const {
        bool areExact = true;
        for (const Hazard::End& end : {hazard.earlier, hazard.later}) {
            for (const Access& access : trace_.steps[end.step].accesses) {
                if (access.storage != end.storage || (access.kind != Access::Kind::Read) != end.writes) {
                    continue;
                }
                const std::optional<Bursts>& bursts = access.bursts;
                if (!bursts || of(bursts->start) != Level::Known || mayBeLeftAlone(*bursts)) {
                    return false;
                }
                areExact =
                    areExact && bursts->isExact && std::max(of(bursts->length), of(bursts->count)) == Level::Known;
            }
        }
        return knowsAllIds_ && (areExact || hazard.earlier.reach.span.begin == hazard.later.reach.span.begin);
    }

private:
    /// What a term has in it: no unknown, one that is the same all through the kernel, or one that differs by pass.
    enum class Level { Known, Steady, Changing };

    Level of(TermId id) const { return id == kNoTerm ? Level::Known : levels_[id]; }

    /// Of several tensors that an operand may be, those that it is not are given a length of 0.
    bool mayBeLeftAlone(const Bursts& bursts) const {
        const auto& [op, value, operands] = trace_.terms[bursts.length];
        return op == Term::Op::Select && of(operands[0]) != Level::Known && trace_.terms.valueOf(operands[2]) == 0;
    }

    const Trace& trace_;
    std::vector<Level> levels_;
    bool knowsAllIds_ = true;
};

}  // namespace

void dropUnsureWarnings(const Kernel& kernel, Outcome& outcome, std::ptrdiff_t first) {
    const auto isUnsure = [&](const Diagnostic& problem) {
        if (problem.code != Code::MissingWait || !problem.steps) {
            return false;
        }
        const auto& known = keptFor<KnownTerms>(kernel);
        const std::vector<Hazard> hazards = hazardsOf(kernel)->between(*outcome.blockOf(problem.storages.front()),
                                                                       *outcome.blockOf(problem.storages.back()));
        return std::ranges::none_of(hazards, [&](const Hazard& hazard) {
            return problem.steps == std::pair(hazard.earlier.step, hazard.later.step) && known.isSure(hazard);
        });
    };
    std::vector<Diagnostic>& problems = outcome.diagnostics;
    problems.erase(std::remove_if(problems.begin() + first, problems.end(), isUnsure), problems.end());
}

}  // namespace tileplan::ascend_c
