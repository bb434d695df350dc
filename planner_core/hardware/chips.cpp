#include "planner_core/hardware/chips.h"

#include <algorithm>

#include <fmt/core.h>

#include "planner_core/base/error.h"
#include "planner_core/base/text.h"

namespace tileplan {

std::vector<std::string> allChips() {
    return {std::string(kDav2201), std::string(kDav3510)};
}

std::string chooseTarget(std::string_view dialect, const std::vector<std::string>& targets,
                         std::string_view requested) {
    if (requested.empty()) {
        return targets.front();
    }
    if (std::ranges::find(targets, requested) == targets.end()) {
        throw InputError(fmt::format("{} kernels compile for {}, not for {}", dialect, listed(targets), requested));
    }
    return std::string(requested);
}

std::vector<Pool> poolsOf(std::string_view target, bool simt) {
    const bool isNewer = target == kDav3510;
    Pool ub{"UB", (isNewer ? 256 : 192) * kKiB, 32};
    Pool l1{"L1", 512 * kKiB, 32};
    if (isNewer) {
        if (simt) {
            ub.reserved.push_back({"SIMT cache", {216 * kKiB, 248 * kKiB}, "SIMT code"});
        }
        ub.reserved.push_back({"vector stack", {248 * kKiB, 254 * kKiB}});
        ub.reserved.push_back({"library scratch", {254 * kKiB, ub.capacity}});
    } else {
        ub.reserved.push_back({"library scratch", {184 * kKiB, ub.capacity - 256}});
        ub.reserved.push_back({"top of the pool", {ub.capacity - 256, ub.capacity}});
        l1.reserved.push_back({"top of the pool", {l1.capacity - 256, l1.capacity}});
    }
    return {ub,
            l1,
            {"L0A", 64 * kKiB, 512},
            {"L0B", 64 * kKiB, 512},
            {"L0C", (isNewer ? 256 : 128) * kKiB, 64},
            {"BT", (isNewer ? 4 : 1) * kKiB, 64},
            {"FB", 4 * kKiB, 128}};
}

bool isCapacityKnown(std::string_view target, std::string_view pool) {
    return pool != "FB" || target == kDav3510;
}

Bytes topOfL1(std::string_view target) {
    return 512 * kKiB - (target == kDav3510 ? 0 : 128);
}

}  // namespace tileplan
