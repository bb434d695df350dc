#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/hardware/pool.h"

// The pools of each chip, as its vendor gives them. A compiler may allow less.
namespace tileplan {

/// The unit in which the cores move data. Compilers round sizes, rows of UB and addresses up to it.
inline constexpr Bytes kBlockBytes = 32;

/// The names that --target takes.
std::vector<std::string> allChips();
/// The one of `targets` that is requested, or else the first. Throws InputError if the dialect does not have it.
std::string chooseTarget(std::string_view dialect, const std::vector<std::string>& targets, std::string_view requested);

std::vector<Pool> poolsOf(std::string_view target, bool simt);
/// False where Pool::capacity is that of another target, since the vendor gives none for this one.
bool isCapacityKnown(std::string_view target, std::string_view pool);
/// Where TSCM queues start, to grow down.
Bytes topOfL1(std::string_view target);

}  // namespace tileplan
