#include "planner_core/hardware/chips.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

namespace {

constexpr Chip kChips[] = {
    {kDav2201, "ascend910b ascend910_93", "Ascend910B", 192, 184, 192, 512, 64, 128, 48, 24},
    {kDav3510, "ascend950 ascend910_95 ascend910_55 ascend350", "Ascend950", 256, 248, 248, 512, 64, 256, 64, 32},
    {"dav-2002", "ascend310p", "Ascend310P", 256, 248, 256, 1024, 64, 256, 8},
    {"dav-1001", "ascend910", "Ascend910", 256, 248, 256, 1024, 64, 256, 32},
    {"dav-3002", "ascend310b", "Ascend310B", 248, 248, 248, 1024, 64, 128, 1},
    {"dav-3003", "kirinx90", "KirinX90", 128, 118, 118, 1024, 64, 128, 1},
    {"dav-3113", "kirin9030", "Kirin9030", 128, 118, 118, 512, 32, 64, 1},
    {kDav5102, "mc62 mc62cm12a", "MC62", 248, 248, 248, 1024, 64, 256},
};

}  // namespace

std::vector<std::string> allChips() {
    std::vector<std::string> names;
    for (const Chip& chip : kChips) {
        names.emplace_back(chip.target);
    }
    return names;
}

const Chip& chipOf(std::string_view target) {
    const Chip* found = std::ranges::find(kChips, target, &Chip::target);
    return found == std::end(kChips) ? kChips[0] : *found;
}

const Chip* chipOfProduct(const std::string& product) {
    const Chip* found = std::ranges::find_if(kChips, [&](const Chip& chip) {
        return std::ranges::count(splitAt(chip.products, ' '), lowered(product)) > 0;
    });
    return found == std::end(kChips) ? nullptr : found;
}

std::string chooseTarget(std::string_view dialect, const std::vector<std::string>& targets,
                         std::string_view requested) {
    if (requested.empty()) {
        return targets.front();
    }
    if (std::ranges::find(targets, requested) == targets.end()) {
        throw InputError(Message("{} kernels compile for {}, not for {}", dialect, listOf(targets), requested));
    }
    return std::string(requested);
}

std::vector<Pool> poolsOf(std::string_view target, bool simt) {
    const bool isNewer = target == kDav3510;
    const Chip& chip = chipOf(target);
    Pool ub{"UB", chip.ubKiB * kKiB, 32};
    Pool l1{"L1", chip.l1KiB * kKiB, 32};
    if (isNewer) {
        if (simt) {
            ub.reserved.push_back({"SIMT cache", {216 * kKiB, 248 * kKiB}, "SIMT code"});
        }
        ub.reserved.push_back({"vector stack", {248 * kKiB, 254 * kKiB}});
        ub.reserved.push_back({"library scratch", {254 * kKiB, ub.capacity}});
    } else if (chip.target != kDav2201) {
        if (chip.freeUbKiB < chip.ubKiB) {
            ub.reserved.push_back({"library scratch", {chip.freeUbKiB * kKiB, ub.capacity}});
        }
    } else {
        ub.reserved.push_back({"library scratch", {184 * kKiB, ub.capacity - 256}});
        ub.reserved.push_back({"top of the pool", {ub.capacity - 256, ub.capacity}});
        l1.reserved.push_back({"top of the pool", {l1.capacity - 256, l1.capacity}});
    }
    return {ub,
            l1,
            {"L0A", chip.l0abKiB * kKiB, 512},
            {"L0B", chip.l0abKiB * kKiB, 512},
            {"L0C", chip.l0cKiB * kKiB, 64},
            {"BT", (isNewer ? 4 : 1) * kKiB, 64},
            {"FB", 4 * kKiB, 128}};
}

bool isCapacityKnown(std::string_view target, std::string_view pool) {
    return target == kDav3510 || (pool != "FB" && (pool != "BT" || target == kDav2201));
}

Bytes topOfL1(std::string_view target) {
    return chipOf(target).l1KiB * kKiB - (target == kDav2201 ? 128 : 0);
}

Bytes topOfStack(std::string_view target) {
    return chipOf(target).statedUbKiB * kKiB - (target == kDav2201 ? 64 : 0);
}

bool keepsMasksInUb(std::string_view target) {
    return target == kDav3510 || chipOf(target).shortName.starts_with("Kirin");
}

bool hasMutexes(std::string_view target) {
    return target == kDav3510 || target == kDav5102;
}

}  // namespace tileplan
