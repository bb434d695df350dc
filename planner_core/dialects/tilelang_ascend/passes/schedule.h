#pragma once

#include <optional>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

// When each statement of a `T.Pipelined` loop runs.
namespace tileplan::tilelang_ascend {

struct Slot {
    /// How many passes it runs behind the first stage.
    std::int64_t stage = 0;
    /// Its place in the new body.
    std::int64_t order = 0;
};

/// One Slot for each of `statements`: those that the loop gives, or else the compiler's own, for `stages` stages.
/// Nothing, and a Draft::stop, if the compiler refuses the loop.
std::optional<std::vector<Slot>> schedule(Draft& draft, const Statement& loop, const Body& statements,
                                          std::int64_t stages);

}  // namespace tileplan::tilelang_ascend
