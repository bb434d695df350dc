#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "planner_core/analysis/term_values.h"

namespace tileplan {

/// Tells which passes of a long loop only repeat earlier ones. Loops are known by their depth, so that two loops that
/// run in step on two cores are shortened alike.
class PassPatterns {
public:
    /// Loops that lie deeper count as the deepest of these.
    using Depths = std::bitset<64>;

    explicit PassPatterns(const Terms& terms);

    /// The loops with whose passes a term keeps changing, as `i * 256` does and `i % 2` does not.
    Depths driftOf(TermId term) const { return term == kNoTerm ? Depths() : drifts_[term]; }
    /// Whether a loop of that many passes may be shortened.
    bool isLong(int depth, std::int64_t passes) const { return passes >= 3 * levelOf(depth).period; }
    /// The passes of a loop that stand for all, rising; no more than `most`. What is left out is whole periods, in
    /// which no comparison changes. `values` has the passes of the loops around it.
    std::vector<std::int64_t> passesToRun(int depth, std::int64_t passes, std::size_t most, TermValues& values) const;

    static std::size_t bitOf(std::int64_t depth) { return std::min<std::size_t>(depth, Depths().size() - 1); }

private:
    struct Level {
        /// After so many passes, every term such as `i % 2` is the same again.
        std::int64_t period = 1;
        /// Those that drift with it.
        std::vector<TermId> comparisons;
    };

    const Level& levelOf(int depth) const { return levels_[bitOf(depth)]; }
    bool isSteady(int depth, std::int64_t first, std::int64_t last, TermValues& values) const;

    std::vector<Depths> drifts_;
    std::vector<Level> levels_;
};

}  // namespace tileplan
