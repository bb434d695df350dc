#include "app/cli/delivery.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "app/cli/output.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/write_back.h"
#include "planner_core/source/platform.h"

namespace tileplan::app {
namespace {

namespace fs = std::filesystem;

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

Project projectOf(const Opened& opened, const Report& report) {
    Project project = opened.project;
    project.request.kernel = report.kernel->name;
    project.edits = editsFor(*report.kernel, project.edits, report.plan);
    project.lastRead = report.kernel;
    return project;
}

/// No exported annotations have such a line.
bool hasCodeOfItsOwn(std::string_view text) {
    constexpr std::string_view kStarts[] = {"import ",    "from ",    "def ",    "class ", "struct ",
                                            "namespace ", "#include", "#define", "#pragma"};
    return std::ranges::any_of(splitAt(text, '\n'), [&](const std::string& line) {
        return std::ranges::any_of(kStarts, [&](std::string_view start) { return trimmed(line).starts_with(start); });
    });
}

/// "a plan", "a kernel" or "source code" if the file holds that; else empty.
Message workIn(const FileVersion& file) {
    if (!file.bytes || file.bytes->empty()) {
        return {};
    }
    if (isPlanFile(file.path)) {
        return "a plan";
    }
    // So that UTF-16 is noticed.
    std::string text = *file.bytes;
    std::erase(text, '\0');
    try {
        if (!openProgram(decodeSource(file.path, *file.bytes))->kernels({}, {}).empty()) {
            return "a kernel";
        }
    } catch (const ForeignFile&) {
        return "a kernel";
    } catch (const InputError&) {
        // It may be in the middle of an edit.
        if (mayHoldKernel(file.path, text)) {
            return "a kernel";
        }
    }
    return isSourceName(file.path) && hasCodeOfItsOwn(text) ? "source code" : "";
}

/// The version of the file of -o that `text` may replace. Throws InputError if that would lose the user's work.
FileVersion replaceable(const Opened& opened, const Report& report, const Command& command, const std::string& text) {
    const auto refuse = [&](const Message& why) {
        throw InputError(Message("nothing was saved: {}", why), {.file = command.output.string()});
    };
    const auto isOutput = [&](const fs::path& path) { return isSameFile(path, command.output); };
    if (isOutput(opened.project.source) || std::ranges::any_of(report.kernel->dependencies, isOutput)) {
        refuse("-o would replace the kernel's source. --write changes only its pins");
    }
    if (isPlanFile(command.output) && command.format != "plan") {
        refuse("a name that ends in .tileplan is for --format plan");
    }
    if (isOutput(opened.project.planFile.path)) {
        if (command.format != "plan") {
            refuse("-o would replace the plan file with something that is no plan");
        }
        return {command.output, opened.project.planFile.bytes};
    }
    FileVersion found = readVersion(command.output);
    if (const Message work = command.overwrite || found.bytes == text ? "" : workIn(found); !work.empty()) {
        refuse(Message("the file holds {} already. --overwrite replaces it", work));
    }
    return found;
}

/// `patch` refuses a name that is absolute, holds "..", or is a link. So the file is named by its real path from the
/// working folder, or from the nearest folder above that holds it.
std::string diffText(SourceFile before, const SourceFile& after) {
    const fs::path real = fs::canonical(before.path);
    const fs::path working = fs::current_path();
    fs::path base = working;
    while (*real.lexically_relative(base).begin() == "..") {
        base = base.parent_path();
    }
    if (base != working) {
        printNote(before.path,
                  Message("patch changes no file outside its working folder, so apply this in {}", base.string()));
    }
    before.path = real.lexically_relative(base);
    return unifiedDiff(before, after);
}

PreparedWrite prepareSourceWrite(const Opened& opened, const Report& report, const Command& command) {
    const SourcePos where{.file = opened.file.string()};
    if (opened.program->source() == nullptr) {
        throw InputError(Message("nothing was written. {}",
                                 sentencesOf(opened.program->rewrite(*report.kernel, report.plan, {}).obstacles)),
                         where);
    }
    if (command.write && !opened.project.sourceCopy.empty()) {
        throw InputError("nothing was written, since it is not clear which source is meant", where);
    }
    ReadRequest request = opened.project.request;
    request.kernel = report.kernel->name;
    PreparedWrite write =
        prepareWrite(*opened.program, request, *report.kernel, report.plan,
                     {.spelling = command.spelling, .withValues = command.withValues, .symbolic = command.symbolic});
    for (const std::string& note : write.notes) {
        printWarning(write.before.path, Message::verbatim(note));
    }
    return write;
}

const Dialect& formatOf(const Report& report, const Command& command) {
    return dialectNamed(command.format.empty() ? report.kernel->dialect : command.format);
}

/// `offsets` are as CodeOptions has them.
std::string plainCode(const Opened& opened, const Report& report, const Command& command,
                      std::vector<std::string> offsets = {}) {
    const Dialect& dialect = formatOf(report, command);
    const bool isDesign = opened.project.design.has_value();
    return dialect.code(*report.kernel, report.plan, report.outcome,
                        {{.spelling = command.spelling, .symbolic = command.symbolic},
                         isDesign || dialect.name() != report.kernel->dialect,
                         isDesign,
                         std::move(offsets)});
}

[[noreturn]] void refuseWrite(const Opened& opened, const Report& report, const Command& command,
                              const PreparedWrite& write) {
    printNote(write.before.path, "the code to copy by hand:");
    printErr(plainCode(opened, report, command));
    throw InputError(Message("nothing was written. {}", sentencesOf(write.obstacles)),
                     {.file = write.before.path.string()});
}

/// The plan's edits, with those entries that differ between two readings of its source as `after` has them.
Edits editsAcross(const Kernel& before, const Kernel& after, const Edits& edits) {
    Plan plan = planWith(after, edits);
    for (StorageId id = 0; id < std::ssize(after.storages); ++id) {
        const StorageId old = before.findStorage(after.storages[id].name);
        if (old != kNoStorage && before.sourcePlan.choices[old] != after.sourcePlan.choices[id]) {
            plan.choices[id] = after.sourcePlan.choices[id];
        }
    }
    const auto follow = [&](const Tie& tie) {
        const bool isSet = after.sourcePlan.hasTie(tie.kind, tie.first, tie.second);
        if (isSet != before.sourcePlan.hasTie(tie.kind, before.findStorage(after.storages[tie.first].name),
                                              before.findStorage(after.storages[tie.second].name))) {
            plan.setTie(tie.kind, tie.first, tie.second, isSet);
        }
    };
    std::ranges::for_each(std::vector(plan.ties), follow);
    std::ranges::for_each(after.sourcePlan.ties, follow);
    return editsFollowing(after, edits, plan);
}

/// What the plan file must hold once the source is `written`, so that its edits do not undo the write. Nothing if it
/// can stay as it is.
std::optional<std::string> planAfter(const Opened& opened, const Report& report, const SourceFile& written) {
    Project project = opened.project;
    if (project.edits.empty()) {
        return std::nullopt;
    }
    // Values from the command line are not saved, and a write for those may leave the plan's own values alone.
    project.request.defines = opened.stored.request.defines;
    project.request.target = opened.stored.request.target;
    project.request.call = opened.stored.request.call;
    project.request.defaultsFirst = opened.stored.request.defaultsFirst;
    const bool ownValues = project.request == opened.project.request;
    project.request.kernel = report.kernel->name;
    const ReadRequest request = ownValues ? requestFor(*report.kernel, project.request) : project.request;
    const auto after = tryRead(*openProgram(written, {}, request.dialect), request, {}).kernel;
    if (ownValues) {
        project.edits = editsFollowing(*report.kernel, project.edits, report.plan);
    } else if (const auto before = tryRead(*opened.program, project.request, {}).kernel; before && after) {
        project.edits = editsAcross(*before, *after, project.edits);
    }
    if (project.edits == opened.project.edits) {
        return std::nullopt;
    }
    project.request.includeFolders = opened.stored.request.includeFolders;
    project.lastRead = after ? after : project.lastRead;
    return formatPlanFile(project, opened.file);
}

/// A design's only file is its plan file.
void changeDesign(const Opened& opened, const Report& report, const Command& command) {
    const FileVersion& seen = opened.project.planFile;
    if (command.symbolic) {
        throw InputError("a plan file holds numbers; --symbolic is for the code that `export` prints",
                         {.file = seen.path.string()});
    }
    Project project = projectOf(opened, report);
    for (DesignParameter& parameter :
         command.withValues ? std::span(project.design->parameters) : std::span<DesignParameter>()) {
        if (const auto given = project.request.defines.extract(parameter.name)) {
            parameter.value = given.mapped();
        }
    }
    const std::string text = formatPlanFile(project, seen.path);
    if (command.diff) {
        deliverText(opened, report, command,
                    diffText(decodeSource(seen.path, *seen.bytes), decodeSource(seen.path, text)));
    } else {
        replaceVersion(seen, text);
    }
    if (command.write || text == seen.bytes) {
        printNote(seen.path, text == seen.bytes ? "holds this plan already" : "written");
    }
}

SourceFile changeSource(const Opened& opened, const Report& report, const Command& command) {
    const PreparedWrite write = prepareSourceWrite(opened, report, command);
    if (!write.obstacles.empty()) {
        refuseWrite(opened, report, command, write);
    }
    const bool same = write.before.bytes == write.after.bytes;
    const std::optional<std::string> plan = planAfter(opened, report, write.after);
    const auto writeSource = [&] {
        replaceSource(write.before, write.after);
        printNote(write.before.path, same ? "holds this plan already" : "written");
    };
    if (command.diff) {
        if (same) {
            printNote(write.before.path, "holds this plan already");
        }
        if (plan) {
            printWarning(opened.file, "its own edits differ from this change; --write would update them too");
        }
        deliverText(opened, report, command, same ? "" : diffText(write.before, write.after));
    } else if (plan) {
        replaceVersion(opened.project.planFile, *plan, writeSource);
        printNote(opened.file, "its edits now say the same as the source");
    } else {
        writeSource();
    }
    return write.after;
}

}  // namespace

std::string planText(const Opened& opened, const Report& report, const Command& command) {
    return formatPlanFile(projectOf(opened, report),
                          command.output.empty() ? platform::standardOutputFile() : command.output);
}

std::string codeText(const Opened& opened, const Report& report, const Command& command) {
    const Dialect& dialect = formatOf(report, command);
    // C++ has constants for the sizes, and needs no more than to add them up.
    if (!command.symbolic || (opened.project.design && dialect.python() == nullptr)) {
        return plainCode(opened, report, command);
    }
    if (opened.project.design) {
        const PreparedWrite write =
            withSymbolicOffsets(plainCode(opened, report, command), dialect, report.kernel->target);
        for (const std::string& note : write.notes) {
            printWarning(opened.file, Message::verbatim(note));
        }
        return write.after.text;
    }
    if (dialect.name() != report.kernel->dialect || dialect.python() == nullptr) {
        throw InputError("here, --symbolic needs --diff or --write: this code has none of the source's own names");
    }
    return plainCode(opened, report, command, prepareSourceWrite(opened, report, command).offsets);
}

void deliverText(const Opened& opened, const Report& report, const Command& command, const std::string& text) {
    if (command.output.empty()) {
        printOut(text);
    } else {
        replaceVersion(replaceable(opened, report, command, text), text);
    }
}

std::optional<Checked> deliverChange(const Opened& opened, const Report& report, const Command& command) {
    if (opened.project.design) {
        changeDesign(opened, report, command);
        return std::nullopt;
    }
    const SourceFile written = changeSource(opened, report, command);
    if (report.calls.size() < 2) {
        return std::nullopt;
    }
    const auto program = openProgram(written, {}, opened.project.request.dialect);
    ReadRequest request = opened.project.request;
    request.kernel = report.kernel->name;
    request.call = request.defaultsFirst ? 0 : report.kernel->call.number;
    request.ignoreUnusedDefines = true;
    return check({.program = program.get(),
                  .read = request,
                  .storedValues = opened.stored.request.defines,
                  .steps = {.calls = true, .hints = command.hints, .fixes = true}});
}

}  // namespace tileplan::app
