#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace tileplan {

/// Calls `work` for each index below `count`, on all cores. Throws Cancelled, or what `work` throws.
void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop);

/// The same, where one call may take far longer than the rest. Beside one that has run for a second another thread
/// starts, up to four for each core, so that slow ones do not hold up the others.
void forEachUnevenIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop);

}  // namespace tileplan
