#include "app/options/options.h"

#include <fmt/core.h>

#include "planner_core/base/strings.h"

namespace tileplan::app {

namespace {

std::string namesOf(const Kernel& kernel) {
    constexpr std::size_t kListed = 40;
    std::vector<std::string> names(kernel.storages.size());
    std::ranges::transform(kernel.storages, names.begin(), &Storage::name);
    return names.empty() ? "none" : listedSome(std::move(names), kListed);
}

}  // namespace

Project openProjectWith(const std::filesystem::path& file, const Options& options) {
    Project project = openProject(file);
    ReadRequest& request = project.request;
    const ReadRequest& given = options.request;
    if (!given.kernel.empty()) {
        request.kernel = given.kernel;
    }
    if (!given.target.empty()) {
        request.target = given.target;
    }
    for (const auto& [name, value] : given.defines) {
        request.defines[name] = value;
    }
    request.includeFolders.insert(request.includeFolders.begin(), given.includeFolders.begin(),
                                  given.includeFolders.end());
    request.ignoreUnusedDefines = request.ignoreUnusedDefines || given.ignoreUnusedDefines;
    return project;
}

std::vector<Change> changesFor(const Kernel& kernel, const std::vector<BufferFlag>& flags) {
    std::vector<Change> changes;
    for (const BufferFlag& flag : flags) {
        const StorageId id = kernel.findStorage(flag.buffer);
        if (id == kNoStorage) {
            throw InputError(
                fmt::format("{} has no buffer '{}'; it has {}", kernel.name, flag.buffer, namesOf(kernel)));
        }
        changes.push_back({flag.kind, id, flag.value});
    }
    return changes;
}

}  // namespace tileplan::app
