#include "planner_core/analysis/pass_patterns.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tileplan {
namespace {

/// A term with a longer period counts as drifting.
constexpr std::int64_t kLongestPeriod = 12;

/// After how many steps of its first operand a term is the same again; 0 if it never is.
std::int64_t cycleOf(const Terms& terms, const Term& term) {
    const std::int64_t by = terms.valueOf(term.operands[1]).value_or(0);
    if (by < 1 || by > kLongestPeriod) {
        return 0;
    }
    return term.op == Term::Op::Modulo   ? by
           : term.op == Term::Op::BitAnd ? static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(by) + 1))
                                         : 0;
}

}  // namespace

PassPatterns::PassPatterns(const Terms& terms) : drifts_(terms.size()), levels_(Depths().size()) {
    // How many passes it takes for a term to make one step: 4 for `i // 4`.
    std::vector<std::int64_t> paces(terms.size(), 1);
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        for (const TermId operand : term.operands) {
            drifts_[id] |= driftOf(operand);
            paces[id] = std::min(std::lcm(paces[id], operand == kNoTerm ? 1 : paces[operand]), kLongestPeriod + 1);
        }
        if (term.op == Term::Op::Pass) {
            drifts_[id].set(bitOf(term.value));
        } else if (term.op == Term::Op::Variable) {
            drifts_[id].set();
        } else if (term.op == Term::Op::Divide) {
            paces[id] *=
                std::clamp<std::int64_t>(terms.valueOf(term.operands[1]).value_or(kEndless), 1, kLongestPeriod + 1);
        }
        const std::int64_t cycle = cycleOf(terms, term) * paces[id];
        for (std::size_t depth = 0; (drifts_[id] >> depth).any(); ++depth) {
            Level& level = levels_[depth];
            if (!drifts_[id][depth]) {
                continue;
            }
            if (cycle > 0 && std::lcm(level.period, cycle) <= kLongestPeriod) {
                level.period = std::lcm(level.period, cycle);
                drifts_[id].reset(depth);
            } else if (term.op == Term::Op::Less || term.op == Term::Op::Equal) {
                level.comparisons.push_back(id);
                drifts_[id].reset(depth);
            }
        }
    }
}

bool PassPatterns::isSteady(int depth, std::int64_t first, std::int64_t last, TermValues& values) const {
    std::vector<TermId> open = levelOf(depth).comparisons;
    const auto dropExact = [&](std::int64_t low, std::int64_t high) {
        values.setPass(depth, TermValue::between(low, high));
        return std::erase_if(open, [&](TermId comparison) { return values.of(comparison).isExact(); });
    };
    dropExact(first, last);
    // One that is open in single passes too depends on something else.
    return open.empty() || dropExact(first, first) + dropExact(last, last) == 0;
}

std::vector<std::int64_t> PassPatterns::passesToRun(int depth, std::int64_t passes, std::size_t most,
                                                    TermValues& values) const {
    const std::int64_t period = levelOf(depth).period;
    std::vector<std::int64_t> kept;
    for (std::int64_t first = 0; first < passes && kept.size() < most;) {
        // The stretch doubles while it is steady, and is then halved in on its end.
        std::int64_t end = isSteady(depth, first, passes - 1, values) ? passes : first + 1;
        for (std::int64_t tooFar = passes; end + 1 < tooFar;) {
            const std::int64_t next = std::min(end + (end - first), std::midpoint(end, tooFar));
            (isSteady(depth, first, next - 1, values) ? end : tooFar) = next;
        }
        // Each pass of a period is run together with the pass that comes one period later.
        const std::int64_t skipped = std::max<std::int64_t>(end - first - 2 * period, 0) / period * period;
        for (std::int64_t pass = first; pass < end - skipped; ++pass) {
            kept.push_back(pass < first + period ? pass : pass + skipped);
        }
        first = end;
    }
    return kept;
}

}  // namespace tileplan
