#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "planner_core/base/bytes.h"

// Runs the text of a kernel on a model of a core's pipes. It shares no code with the product.
namespace tileplan::test {

/// The body of a launch, for npuSource(). Its buffers a, b and c have two slots of `rows` KiB each. It has loops,
/// conditions, and most of the waits that it needs, and it cannot hang.
std::string randomPipeProgram(std::mt19937& random, int rows);

struct PipeWorld {
    /// By buffer.
    std::map<std::string, Bytes> offsets;
    Bytes slotBytes = 0;
    /// The tensor I.
    std::vector<int> inputs;
};

/// What each store has stored, in program order; nothing if the core hangs. With a null `random`, one statement runs
/// after the other. `source` is a whole file around such a body.
std::optional<std::vector<std::uint64_t>> simulatePipes(const std::string& source, const PipeWorld& world,
                                                        std::mt19937* random);

}  // namespace tileplan::test
