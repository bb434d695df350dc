#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace tileplan {

/// Calls `work` for each index below `count`, on all cores. Throws Cancelled, or what `work` throws.
void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop);

}  // namespace tileplan
