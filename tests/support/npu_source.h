#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "planner_core/kernel/kernel.h"

namespace tileplan::test {

struct NpuOptions {
    bool planning = false;
    bool pto = false;
    /// Launches with `threads=2`, which leaves no `vid`.
    bool divided = false;
    /// Leaves TL_ASCEND_AUTO_SYNC off.
    bool waitsByHand = false;
    /// Further `key: value` entries of `pass_configs`, each with a comma after it.
    std::string_view configs;
};

/// A tilelang-ascend file whose launch holds `body`, from line 11 on. It has a float32 tensor G of 4096 × 256, an
/// int32 tensor I, a symbol n, `cid` and `vid`; and ub(*shape), which allocates float32 in UB.
std::string npuSource(std::string_view body, const NpuOptions& options = {});
std::shared_ptr<const Kernel> readNpuSource(std::string source);
std::shared_ptr<const Kernel> readNpu(std::string_view body, const NpuOptions& options = {});

}  // namespace tileplan::test
