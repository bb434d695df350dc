#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <vector>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {

/// The function that each file of host code is given, and that runs the registered tiling function.
inline constexpr std::string_view kTilingStart = "tileplan_start";

enum class HostFile { Code, Test };

/// One file of an operator's host code or of its tests, with the stand-ins for the vendor's libraries. Throws
/// InputError or Cancelled. A test may have `tilingHeader` put ahead of it.
std::shared_ptr<const Compilation> compileForHost(const std::filesystem::path& file, HostFile kind,
                                                  const std::vector<IncludeFolder>& folders,
                                                  const std::filesystem::path& tilingHeader,
                                                  const std::stop_token& stop);

/// Runs the function as a whole program, and gives what it has told.
std::vector<Told> runOnHost(const Compilation& compilation, int function, Launch launch, const std::stop_token& stop);

}  // namespace tileplan::ascend_c
