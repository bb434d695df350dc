#pragma once

#include "planner_core/project/comparison.h"

// A comparison in words, for the reports and the editor.
namespace tileplan {

/// "source", "log", "error"
std::string_view outputKindName(OutputKind kind);
/// "verdict", "problem", "present", "pool", "bytes", "offset"
Phrase fieldName(Difference::Field field);
/// A value of a difference, for a table: "0x2000", "4 KiB", "yes", "-".
Message formatValue(Difference::Field field, const Difference::Value& value);

/// The result, in a sentence or two.
Message summariseComparison(const Comparison& comparison);
/// A `differs-from-compiler` for each pool that has a difference.
std::vector<Diagnostic> problemsOf(const Kernel& kernel, const Comparison& comparison);

}  // namespace tileplan
