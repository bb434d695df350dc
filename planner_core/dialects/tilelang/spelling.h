#pragma once

#include <optional>
#include <string_view>

#include "planner_core/dialects/dialect.h"

namespace tileplan::tilelang {

inline constexpr std::string_view kVersionsFunction = "annotate_buffer_versions";

/// "annotate_buffer_offsets", "annotate_buffer_addresses"
std::string_view pinningFunction(Spelling spelling);
/// That of the kernel's own file, if it has a pinning call anywhere.
std::optional<Spelling> spellingInSource(const Kernel& kernel);
/// The one that a `tilelang` package in the folder of the kernel's file, or in one above it, defines. That package is
/// read as text.
std::optional<Spelling> spellingInCheckout(const Kernel& kernel);
/// For a file with no pinning call: the user's choice, or else that of a checkout, or else the later name.
Spelling spellingOfFirstCall(const Kernel& kernel, const WriteOptions& options);

}  // namespace tileplan::tilelang
