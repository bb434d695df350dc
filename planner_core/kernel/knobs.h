#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/kernel/program.h"

// The parameters that sizes depend on.
namespace tileplan {

/// Ends the name of a StorageText::countParameter: "inQueue.slots".
inline constexpr std::string_view kSlotsSuffix = ".slots";

/// Null if there is none of that name.
const Parameter* findParameter(const Kernel& kernel, std::string_view name);
/// Nothing unless its value is a whole number.
std::optional<std::int64_t> numberOf(const Parameter& parameter);
/// The same, for a parameter or a derived value.
std::optional<std::int64_t> numberOf(const Kernel& kernel, std::string_view name);
/// The request that the kernel was read with, and one more value, which stays with the call that is shown if its
/// Parameter::Role says so.
ReadRequest withValue(const Kernel& kernel, ReadRequest request, const std::string& name, const std::string& value);
/// The knobs first, and those with a formula last.
void sortParameters(std::vector<Parameter>& parameters);

/// The identifiers in an expression, in order.
std::vector<std::string> namesIn(std::string_view expression);
/// The knobs that a storage's shape is computed from, those of its first axis first.
std::vector<std::string> knobsOf(const Kernel& kernel, StorageId storage);
/// The distance between the values near this one that an author would think of: 16 for 64, 1 for 3.
std::int64_t stepAround(std::int64_t value);

/// Whether the name is the StorageText::countParameter of one of the kernel's storages.
bool isSlotCount(const Kernel& kernel, std::string_view name);
/// SourceMap::texts, also for a kernel that has no source.
std::vector<StorageText> textsOf(const Kernel& kernel);

}  // namespace tileplan
