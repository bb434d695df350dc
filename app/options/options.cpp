#include "app/options/options.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/project/attempt.h"

namespace tileplan::app {

namespace {

constexpr std::size_t kListed = 40;

Message namesOf(const Kernel& kernel) {
    std::vector<std::string> names(kernel.storages.size());
    std::ranges::transform(kernel.storages, names.begin(), &Storage::name);
    return names.empty() ? "none" : listOfSome(names, kListed);
}

StorageId storageNamed(const Kernel& kernel, const std::string& name) {
    const StorageId id = kernel.findStorage(name);
    if (id == kNoStorage) {
        throw InputError(Message("{} has no buffer '{}'; it has {}", kernel.name, name, namesOf(kernel)));
    }
    return id;
}

void changeSource(Project& project, const std::filesystem::path& source) {
    if (project.planFile.path.empty() || project.design) {
        throw InputError("--source is for a plan file that names a kernel's source");
    }
    project.source = loadSource(source).path;
    project.sourceCopy.clear();
}

/// A plan passes to another kernel only if it has no edits, or its own kernel is gone.
void changeKernel(Project& project, const std::string& name) {
    const std::string old = std::exchange(project.request.kernel, name);
    if (project.planFile.path.empty() || project.design || old == name) {
        return;
    }
    const auto program = openProgram(loadSource(project.source), {}, project.request.dialect);
    if (!project.edits.empty() &&
        std::ranges::count(program->kernels(project.request, {}), old, &KernelEntry::name) > 0) {
        throw InputError(Message("this plan's changes are for {0}, which is still there. For {1}, open {2} itself", old,
                                 name, project.source.string()));
    }
    project.request.call = 0;
    project.lastRead = readKernel(*program, project.request);
}

}  // namespace

Project withOptions(Project project, const Options& options) {
    ReadRequest& request = project.request;
    const ReadRequest& given = options.request;
    if (!given.target.empty()) {
        request.target = given.target;
    }
    if (!given.dialect.empty() && project.design) {
        throw InputError("--dialect is for a kernel's source; `export --format` gives a design's code in another one");
    }
    if (!given.dialect.empty()) {
        request.dialect = given.dialect;
    }
    for (const auto& [name, value] : given.defines) {
        request.defines[name] = value;
    }
    request.includeFolders.insert(request.includeFolders.begin(), given.includeFolders.begin(),
                                  given.includeFolders.end());
    request.ignoreUnusedDefines = request.ignoreUnusedDefines || given.ignoreUnusedDefines;
    if (!options.source.empty()) {
        changeSource(project, options.source);
    }
    if (!given.kernel.empty()) {
        changeKernel(project, given.kernel);
    }
    if (options.call) {
        request.call = *options.call;
        request.defaultsFirst = false;
    }
    return project;
}

void addSlotCounts(Project& project, const Program& program, const std::vector<BufferFlag>& flags) {
    const auto isCount = [](const BufferFlag& flag) { return flag.kind == Change::Kind::Versions && flag.value > 0; };
    // If it cannot be read, the check says why.
    const auto kernel = std::ranges::any_of(flags, isCount) ? tryRead(program, project.request, {}).kernel : nullptr;
    const std::vector<StorageText> texts = kernel ? textsOf(*kernel) : std::vector<StorageText>();
    for (const BufferFlag& flag : flags) {
        const StorageId id = kernel && isCount(flag) ? kernel->findStorage(flag.buffer) : kNoStorage;
        if (id != kNoStorage && !texts[id].countParameter.empty()) {
            project.request.defines[texts[id].countParameter] = std::to_string(flag.value);
        }
    }
}

void requireValuesTaken(const Options& options, const std::vector<const Kernel*>& kernels) {
    for (const auto& define : options.request.defines) {
        const std::string& name = define.first;
        const auto takes = [&](const Kernel* kernel) { return std::ranges::count(kernel->unusedDefines, name) == 0; };
        if (std::ranges::any_of(kernels, takes)) {
            continue;
        }
        std::set<std::string> known;
        for (const Kernel* kernel : kernels) {
            std::ranges::transform(kernel->parameters, std::inserter(known, known.end()), &Parameter::name);
        }
        const Message lack("-D {}: no kernel here has a parameter or a constant of that name", name);
        throw InputError(known.empty() ? lack
                                       : Message("{}; there are {}", lack,
                                                 listOfSome(std::vector(known.begin(), known.end()), kListed)));
    }
}

void requireCall(const Options& options, const Kernel& kernel) {
    if (options.call.value_or(0) != 0 && options.call != kernel.call.number) {
        throw InputError(Message("{} has no call {}", kernel.name, options.call.value_or(0)));
    }
}

std::vector<Change> changesFor(const Kernel& kernel, const std::vector<BufferFlag>& flags) {
    std::vector<Change> changes;
    for (const BufferFlag& flag : flags) {
        if (flag.kind == Change::Kind::Unlimit) {
            const auto first = std::ranges::find(kernel.storages, kernel.findPool(flag.buffer), &Storage::pool);
            if (first == kernel.storages.end() || first->pool == kNoPool) {
                throw InputError(Message("{} has no buffer in a pool '{}'", kernel.name, flag.buffer));
            }
            changes.push_back({flag.kind, static_cast<StorageId>(first - kernel.storages.begin())});
            continue;
        }
        changes.push_back({flag.kind, storageNamed(kernel, flag.buffer),
                           flag.other.empty() ? flag.value : storageNamed(kernel, flag.other), flag.tie});
    }
    return changes;
}

}  // namespace tileplan::app
