#include "planner_core/project/file_change.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/source/git_revision.h"

namespace tileplan {
namespace {

void addLayout(const std::shared_ptr<const Kernel>& kernel, const Project& project, FileLayouts& all,
               const std::stop_token& stop) {
    const Checked checked = check({.kernel = kernel, .edits = project.edits}, stop);
    all.layouts.push_back(recordOf(*kernel, checked.outcome));
    for (const std::string& file : kernel->dependencies) {
        if (std::ranges::count(all.dependencies, file) == 0) {
            all.dependencies.push_back(file);
        }
    }
    for (const auto& [name, value] : project.request.defines) {
        if (std::ranges::count(kernel->unusedDefines, name) + std::ranges::count(all.takenValues, name) == 0) {
            all.takenValues.push_back(name);
        }
    }
}

void addKernel(const Program& program, const ReadRequest& request, const Project& project, FileLayouts& all,
               const std::stop_token& stop) {
    const auto calls = readCalls(program, request, stop);
    if (calls->areAside || calls->all.empty()) {
        addLayout(program.read(request, stop), project, all, stop);
        return;
    }
    const std::size_t first = all.layouts.size();
    for (const ReadCall& one : calls->all) {
        if (request.call != 0 && request.call != one.call.number) {
            continue;
        }
        if (one.kernel) {
            addLayout(one.kernel, project, all, stop);
        } else {
            all.layouts.push_back(
                {.kernel = request.kernel, .call = one.call, .standing = Standing::Unreadable, .gap = one.error});
        }
    }
    if (calls->cut && all.layouts.size() > first && all.layouts.back().gap.empty()) {
        all.layouts.back().gap = calls->cut->message;
    }
}

/// C++ may include a file of any name, so only those that surely are no source are left out.
bool mayBeRead(const std::filesystem::path& file, const std::filesystem::path& byKernel) {
    static const std::vector<std::string> kNever = splitAt(
        ".md .rst .png .jpg .jpeg .gif .svg .pdf .ipynb .bin .npy .pt .onnx .zip .gz .xz .so .a .o .csv .xlsx .html",
        ' ');
    const std::string suffix = lowered(file.extension().string());
    return file.filename() == byKernel.filename() ||
           (isPythonName(byKernel) ? isPythonName(file) : std::ranges::count(kNever, suffix) == 0);
}

bool changeAlike(const LayoutChange& a, const LayoutChange& b) {
    const auto samePlace = [](const std::optional<BufferPlace>& x, const std::optional<BufferPlace>& y) {
        return x && y ? std::tie(x->name, x->pool, x->offset, x->bytes, x->versions) ==
                            std::tie(y->name, y->pool, y->offset, y->bytes, y->versions)
                      : !x && !y;
    };
    return std::tie(a.kernel, a.before, a.after, a.gap, a.targets, a.newProblems, a.goneProblems) ==
               std::tie(b.kernel, b.before, b.after, b.gap, b.targets, b.newProblems, b.goneProblems) &&
           std::ranges::equal(
               a.pools, b.pools,
               [](const PoolChange& x, const PoolChange& y) { return x.before == y.before && x.after == y.after; }) &&
           std::ranges::equal(a.buffers, b.buffers, [&](const BufferChange& x, const BufferChange& y) {
               return samePlace(x.before, y.before) && samePlace(x.after, y.after);
           });
}

}  // namespace

FileLayouts readLayouts(const Project& project, const std::stop_token& stop) {
    const auto program = openProjectProgram(project, stop).program;
    ReadRequest request = project.request;
    request.ignoreUnusedDefines = true;
    FileLayouts all;
    for (const KernelEntry& entry : program->kernels(request, stop)) {
        if (project.request.kernel.empty() ? !entry.isCall : entry.name == project.request.kernel) {
            request.kernel = entry.name;
            addKernel(*program, request, project, all, stop);
        }
    }
    all.texts.push_back(program->source() != nullptr ? std::optional(program->source()->text) : std::nullopt);
    for (const std::string& file : all.dependencies) {
        // A build's record names its own folder.
        if (!file.ends_with(".json")) {
            all.texts.push_back(readVersion(file).bytes);
        }
    }
    return all;
}

FileLayouts readLayoutsAt(const std::filesystem::path& file, const std::string& revision,
                          const std::vector<std::string>& today,
                          const std::function<Project(const std::filesystem::path&)>& open,
                          const std::stop_token& stop) {
    std::error_code ignored;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, ignored);
    const GitRevision old(file, revision,
                          {[&](const std::filesystem::path& one) { return mayBeRead(one, real); }, today}, stop);
    const std::filesystem::path place = old.placeOf(file);
    if (!std::filesystem::exists(place, ignored)) {
        return {};
    }
    try {
        Project project = open(place);
        for (std::filesystem::path& folder : project.request.includeFolders) {
            folder = old.placeOf(folder);
        }
        project.source = project.design ? project.source : old.placeOf(project.source);
        FileLayouts all = readLayouts(project, stop);
        old.requireOwnFiles(all.dependencies);
        for (LayoutRecord& layout : all.layouts) {
            layout.gap = old.shown(layout.gap);
        }
        return all;
    } catch (const InputError& error) {
        SourcePos where = error.where();
        where.file = old.shown(where.file.empty() ? place.string() : where.file);
        throw InputError(old.shown(error.message()), where);
    }
}

std::vector<const LayoutRecord*> matchLayouts(const std::vector<LayoutRecord>& before,
                                              const std::vector<LayoutRecord>& after) {
    const auto hasOneKernel = [](const std::vector<LayoutRecord>& all) {
        return all.empty() || all.front().kernel == all.back().kernel;
    };
    const bool needsName = !hasOneKernel(before) || !hasOneKernel(after);
    std::vector<const LayoutRecord*> matches(after.size());
    std::vector<bool> taken(before.size());
    for (const bool byValues : {true, false}) {
        for (std::size_t now = 0; now < after.size(); ++now) {
            for (std::size_t old = 0; old < before.size() && matches[now] == nullptr; ++old) {
                if (!taken[old] && (!needsName || before[old].kernel == after[now].kernel) &&
                    (!byValues || before[old].call.values == after[now].call.values)) {
                    taken[old] = true;
                    matches[now] = &before[old];
                }
            }
        }
    }
    return matches;
}

std::vector<LayoutChange> layoutChanges(const FileLayouts& before, const FileLayouts& after) {
    std::vector<LayoutChange> changes;
    const auto add = [&](const LayoutRecord* old, const LayoutRecord* now) {
        LayoutChange change = changeBetween(old, now);
        change.gap = before.texts == after.texts ? "" : change.gap;
        const auto alike =
            std::ranges::find_if(changes, [&](const LayoutChange& one) { return changeAlike(one, change); });
        LayoutChange& kept = alike == changes.end() ? changes.emplace_back(std::move(change)) : *alike;
        const auto hasSeveral = [&](const FileLayouts& side) {
            return std::ranges::count(side.layouts, kept.kernel, &LayoutRecord::kernel) > 1;
        };
        const OwnCall& call = (now != nullptr ? now : old)->call;
        if (old != nullptr && old->call.line > 0 && call.line > 0 && old->call.values != call.values) {
            Message both("{} (was {})", call.title(), old->call.values);
            kept.calls.push_back(std::move(both));
        } else if (hasSeveral(before) || hasSeveral(after)) {
            kept.calls.push_back(call.title());
        }
    };
    const std::vector<const LayoutRecord*> matches = matchLayouts(before.layouts, after.layouts);
    for (std::size_t index = 0; index < matches.size(); ++index) {
        add(matches[index], &after.layouts[index]);
    }
    const std::set<const LayoutRecord*> matched(matches.begin(), matches.end());
    for (const LayoutRecord& old : before.layouts) {
        if (!matched.contains(&old)) {
            add(&old, nullptr);
        }
    }
    return changes;
}

}  // namespace tileplan
