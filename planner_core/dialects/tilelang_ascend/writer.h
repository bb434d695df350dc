#pragma once

#include <string>

#include "planner_core/dialects/dialect.h"

// Both pin all or none of each L1 and L0 pool while memory planning is off. With it on, they pin all of a pool in
// which a pin may be in the planner's way. Both leave the pins where the compiler keeps them.
namespace tileplan::tilelang_ascend {

inline constexpr std::string_view kPinningFunction = "annotate_address";

/// Program::rewrite
Rewrite rewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options);
/// Dialect::code
std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome, const CodeOptions& options);

}  // namespace tileplan::tilelang_ascend
