#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "planner_core/kernel/kernel.h"
#include "planner_core/kernel/trace.h"

namespace tileplan {

/// `Facts(kernel)`, for a kernel with a trace. Made on first use, and valid as long as the trace lives. Safe on any
/// thread.
template <typename Facts>
const Facts& keptFor(const Kernel& kernel) {
    static std::mutex guard;
    static std::map<std::weak_ptr<const Trace>, std::unique_ptr<const Facts>, std::owner_less<>> kept;
    std::unique_lock lock(guard);
    if (const auto found = kept.find(kernel.trace); found != kept.end()) {
        return *found->second;
    }
    // Unlocked meanwhile, so that a large kernel on one thread does not hold up a drag on another.
    lock.unlock();
    auto made = std::make_unique<const Facts>(kernel);
    lock.lock();
    std::erase_if(kept, [](const auto& entry) { return entry.first.expired(); });
    return *kept.try_emplace(kernel.trace, std::move(made)).first->second;
}

}  // namespace tileplan
