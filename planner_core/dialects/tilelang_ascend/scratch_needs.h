#pragma once

#include <string>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/draft.h"

// How much scratch in UB each operation needs.
namespace tileplan::tilelang_ascend {

/// What an operation asks of one of the compiler's scratch buffers.
struct ScratchNeed {
    /// "tmp_ub" or "tmp_ub_reduce_out", which hold bytes. Any other is a dtype, and each of those has a buffer.
    std::string key;
    std::vector<std::int64_t> shape;
    /// The need with the greatest gives the buffer its shape.
    std::int64_t weight = 0;
    /// It counts only if no earlier need has a weight.
    bool onlyIfNone = false;
    /// The call takes this buffer.
    bool isPassed = true;
};

std::vector<ScratchNeed> scratchNeedsOf(const Draft& draft, const pykernel::Operation& operation);

/// The bytes that an operation surely writes to the scratch that the kernel hands it; 0 if that is not known.
Bytes handedScratchBytes(const Draft& draft, const pykernel::Operation& operation);

}  // namespace tileplan::tilelang_ascend
