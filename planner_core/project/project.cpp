#include "planner_core/project/project.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "planner_core/dialects/registry.h"
#include "planner_core/project/stand_in.h"

namespace tileplan {
namespace {

std::string_view functionOfKernel(std::string_view name) {
    return name.substr(0, name.find('#'));
}

/// Why none of `kernels` can be taken for the project's, as a clause; empty if one can.
Message whyKernelIsMissing(const Project& project, const std::vector<KernelEntry>& kernels) {
    const std::string& name = project.request.kernel;
    const std::string file = project.source.filename().string();
    if (name.empty()) {
        return kernels.size() > 1 && !project.edits.empty()
                   ? Message("The plan does not say which kernel of {} its changes are for", file)
                   : "";
    }
    if (std::ranges::find(kernels, name, &KernelEntry::name) == kernels.end()) {
        return Message("{} no longer has a kernel {}", file, name);
    }
    const int launches = launchesOf(kernels, name);
    return project.lastLaunches == 0 || project.lastLaunches == launches
               ? ""
               : Message("The number of launches in {} has changed from {} to {}, and {} may now be another one",
                         functionOfKernel(name), project.lastLaunches, launches, name);
}

/// For a plan that has no record of its kernel: one with no buffers.
std::shared_ptr<const Kernel> blankKernel(const Program& program, ReadRequest request, const std::stop_token& stop) {
    const std::string name = request.kernel;
    request.kernel = requireKernels(program, request, stop).front().name;
    request.call = 0;
    const auto other = program.read(request, stop);
    return std::make_shared<const Kernel>(Kernel{.name = name,
                                                 .dialect = other->dialect,
                                                 .target = other->target,
                                                 .policy = other->policy,
                                                 .pools = other->pools});
}

}  // namespace

ProjectProgram openProjectProgram(const Project& project, const std::stop_token& stop) {
    if (project.design) {
        const auto program = designProgram(*project.design);
        return {program, program};
    }
    std::error_code ignored;
    const bool missing = project.lastRead && !std::filesystem::exists(project.source, ignored);
    try {
        return projectProgramIn(
            project, missing ? nullptr : openProgram(loadSource(project.source), stop, project.request.dialect), stop);
    } catch (const ForeignFile& error) {
        if (!project.lastRead) {
            throw;
        }
        ProjectProgram opened{.missing = Missing::Source,
                              .notice = Message("These are the buffers of {} as last read, since {}",
                                                project.source.filename().string(), error.message())};
        opened.program = standInFor(project, opened);
        return opened;
    }
}

ProjectProgram projectProgramIn(const Project& project, std::shared_ptr<const Program> whole,
                                const std::stop_token& stop) {
    if (!whole) {
        ProjectProgram opened{
            .missing = Missing::Source,
            .notice = Message("The source {} has moved or is missing, so these are its buffers as last read",
                              project.source.string())};
        opened.program = standInFor(project, opened);
        return opened;
    }
    // A name that the user has just given is checked where it is read.
    if (!project.lastRead && project.planFile.path.empty()) {
        return {whole, whole};
    }
    std::vector<KernelEntry> kernels = whole->kernels(project.request, stop);
    const Message why = whyKernelIsMissing(project, kernels);
    if (why.empty()) {
        return {whole, whole};
    }
    Project last = project;
    last.lastRead = project.lastRead ? project.lastRead : blankKernel(*whole, project.request, stop);
    ProjectProgram opened{.whole = std::move(whole), .missing = Missing::Kernel};
    // A kernel that is renamed stays about where it was.
    std::ranges::stable_sort(
        kernels, {}, [&](const KernelEntry& entry) { return std::abs(entry.line - last.lastRead->where.line); });
    for (KernelEntry& entry : kernels) {
        opened.candidates.push_back(std::move(entry.name));
    }
    opened.notice = last.lastRead->storages.empty() ? Message("{}", why)
                                                    : Message("{}, so these are its buffers as last read", why);
    opened.program = standInFor(last, opened);
    return opened;
}

int launchesOf(const std::vector<KernelEntry>& kernels, const std::string& name) {
    return static_cast<int>(std::ranges::count_if(
        kernels, [&](const KernelEntry& entry) { return functionOfKernel(entry.name) == functionOfKernel(name); }));
}

std::shared_ptr<const Kernel> withStaleValuesNoted(std::shared_ptr<const Kernel> kernel, const Defines& values) {
    std::shared_ptr<Kernel> noted;
    for (const std::string& name : kernel->unusedDefines) {
        if (const auto value = values.find(name); value != values.end()) {
            noted = noted ? noted : std::make_shared<Kernel>(*kernel);
            noted->findings.push_back(
                {{.code = Code::StaleParameter,
                  .message = Message("the plan sets {} to {}, but {} has no such parameter", name, value->second,
                                     kernel->name),
                  .cause = "It may have a new name, so the sizes may not be those that the plan was made for. Remove "
                           "the value in the editor's parameters, or from \"params\" in the plan file."}});
        }
    }
    return noted ? std::shared_ptr<const Kernel>(noted) : std::move(kernel);
}

std::string doubtOnSource(const Project& project) {
    return project.sourceCopy.empty()
               ? ""
               : translated("This plan names the source {}, but it seems to have been copied together with {}.",
                            project.source.string(), project.sourceCopy.string());
}

}  // namespace tileplan
