#pragma once

#include <stop_token>
#include <vector>

#include "planner_core/frontend/cpp/operator/host_code.h"

// The values that an operator's own tests give.
namespace tileplan::ascend_c {

/// The calls that a compiled tiling test makes, but for those that it expects to fail.
std::vector<TilingCase> readTilingTest(const Compilation& test, const OperatorFolder& folder,
                                       const std::stop_token& stop);

/// A run of the kernel in a test that fills the tiling data by hand.
struct KernelTest {
    std::string title;
    SourcePos where;
    Generation generation = Generation::Any;
    Tiling tiling;
    /// As `x.dtype`, from the DTYPE_X that it is built with.
    Defines types;
};

std::vector<KernelTest> readKernelTest(const Compilation& test, const OperatorFolder& folder,
                                       const std::stop_token& stop);

}  // namespace tileplan::ascend_c
