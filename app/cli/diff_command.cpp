#include <algorithm>

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "planner_core/formats/change_report.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/file_change.h"

namespace tileplan::app {
namespace {

constexpr int kExitEqual = 0;
constexpr int kExitDifferent = 1;

/// An error that names no file is about this one, which may not be the first on the command line.
FileLayouts layoutsOf(const std::filesystem::path& file, const Options& options) {
    try {
        return readLayouts(withOptions(openProject(file), options));
    } catch (const InputError& error) {
        SourcePos where = error.where();
        where.file = where.file.empty() ? file.string() : where.file;
        throw InputError(error.message(), where);
    }
}

/// One side may lack what a flag names, but not both.
void requireSomeUse(const Options& options, const FileLayouts& before, const FileLayouts& after) {
    if (before.layouts.empty() && after.layouts.empty()) {
        const std::string& name = options.request.kernel;
        const int call = options.call.value_or(0);
        const Message lack = name.empty() ? "neither side has a kernel" : Message("neither side has a kernel {}", name);
        throw InputError(call == 0 ? lack : Message("{} with a call {}", lack, call));
    }
    for (const auto& [name, value] : options.request.defines) {
        if (std::ranges::count(before.takenValues, name) + std::ranges::count(after.takenValues, name) == 0) {
            throw InputError(Message("-D {}: neither side has a parameter or a constant of that name", name));
        }
    }
}

}  // namespace

int runDiff(const Command& command) {
    const Options& options = command.options;
    const std::filesystem::path& file = command.files.back();
    const FileLayouts after = layoutsOf(file, options);
    const auto open = [&](const std::filesystem::path& old) { return withOptions(openProject(old), options); };
    const FileLayouts before = command.base ? readLayoutsAt(file, *command.base, after.dependencies, open)
                                            : layoutsOf(command.files.front(), options);
    requireSomeUse(options, before, after);
    const std::vector<LayoutChange> changes = layoutChanges(before, after);
    printOut(command.json ? jsonChanges(changes)
                          : textChanges(changes, command.base.value_or(command.files.front().string()), file.string()));
    if (std::ranges::any_of(changes, &LayoutChange::differs)) {
        return kExitDifferent;
    }
    for (const LayoutChange& change : changes) {
        if (!change.gap.empty()) {
            throw InputError(
                Message("it is not known whether the layout of {} is the same: {}", change.kernel, change.gap),
                {.file = file.string()});
        }
    }
    return kExitEqual;
}

}  // namespace tileplan::app
