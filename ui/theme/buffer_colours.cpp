#include "ui/theme/buffer_colours.h"

#include <algorithm>
#include <cstdint>

#include "planner_core/kernel/kernel.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {
namespace {

/// A storage's colour differs from those of this many before it in its pool.
constexpr std::size_t kDistinctNeighbours = 5;

/// FNV-1a: unlike std::hash, the same on every machine, and so are exported pictures.
int preferredIndex(const std::string& name) {
    std::uint32_t hash = 2166136261U;
    for (const char c : name) {
        hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    }
    return static_cast<int>((hash >> 8U) % kBufferColours);
}

}  // namespace

BufferColours::BufferColours(const Kernel& kernel) : indices_(kernel.storages.size(), -1) {
    std::vector<std::vector<int>> recentByPool(kernel.pools.size());
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        const Storage& storage = kernel.storages[id];
        if (storage.hidden || storage.pool == kNoPool) {
            continue;
        }
        std::vector<int>& recent = recentByPool[storage.pool];
        int index = preferredIndex(storage.name);
        while (std::ranges::find(recent, index) != recent.end()) {
            index = (index + 1) % kBufferColours;
        }
        if (recent.size() == kDistinctNeighbours) {
            recent.erase(recent.begin());
        }
        recent.push_back(index);
        indices_[id] = index;
        if (storage.scale.handle != kNoStorage) {
            indices_[storage.scale.handle] = index;
        }
    }
}

QColor BufferColours::of(StorageId storage, const Theme& theme) const {
    const bool coloured = storage >= 0 && storage < std::ssize(indices_) && indices_[storage] >= 0;
    return coloured ? theme.buffers[indices_[storage]] : theme.outline;
}

}  // namespace tileplan::ui
