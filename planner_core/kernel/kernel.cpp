#include "planner_core/kernel/kernel.h"

#include <algorithm>
#include <filesystem>

namespace tileplan {

std::string Parameter::shownValue() const {
    return value == kRunTimeValue.id   ? translated(kRunTimeValue)
           : value == kTooLongValue.id ? translated(kTooLongValue)
                                       : value.value_or("?");
}

Message OwnCall::title() const {
    const Message place = describeLine({.line = line, .file = std::filesystem::path(file).filename().string()});
    return values.empty() ? place : Message("{}: {}", place, values);
}

StorageId Kernel::findStorage(std::string_view storageName) const {
    auto found = std::ranges::find(storages, storageName, &Storage::name);
    if (found == storages.end()) {
        found = std::ranges::find_if(storages, [&](const Storage& storage) {
            return std::ranges::find(storage.views, storageName) != storage.views.end();
        });
    }
    return found == storages.end() ? kNoStorage : static_cast<StorageId>(found - storages.begin());
}

PoolId Kernel::findPool(std::string_view poolName) const {
    const auto found = std::ranges::find(pools, poolName, &Pool::name);
    return found == pools.end() ? kNoPool : static_cast<PoolId>(found - pools.begin());
}

bool Kernel::hasSetting(std::string_view setting) const {
    return std::ranges::find(settings, setting) != settings.end();
}

std::vector<std::string> Kernel::neededValues() const {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        if (parameter.needed) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

}  // namespace tileplan
