#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "planner_core/placement/change.h"
#include "planner_core/project/project.h"
#include "planner_core/project/sweep.h"

namespace tileplan::app {

inline constexpr int kExitAccepted = 0;
inline constexpr int kExitRejected = 1;
inline constexpr int kExitUnreadable = 2;
inline constexpr int kExitUndecided = 3;

/// --pin, --free, --versions or --keep; --unlimit, whose `buffer` is a pool; or one pair of a flag such as --alias.
struct BufferFlag {
    Change::Kind kind = Change::Kind::Pin;
    std::string buffer;
    std::int64_t value = 0;
    Tie::Kind tie = Tie::Kind::Alias;
    /// The other buffer of a tie.
    std::string other;
};

/// The options that both programs take.
struct Options {
    ReadRequest request;
    /// For a plan file: its kernel's source, in place of the one that it names.
    std::filesystem::path source;
    /// --call: its number, or 0 for `all`.
    std::optional<int> call;
    /// --against: the compiler's output, or "-" for the standard input.
    std::optional<std::filesystem::path> against;
    /// In the order given.
    std::vector<BufferFlag> flags;
};

struct EditorCommand {
    /// Empty for the example.
    std::filesystem::path file;
    bool isFolder = false;
    Options options;
    std::filesystem::path screenshot;
    std::filesystem::path exportImage;
};

struct Command {
    enum class Verb { List, Check, Export, Fit, Sweep, Grow, Diff, Explain };

    Verb verb = Verb::Check;
    /// One, unless `all` is set; none for Explain, and two for Diff with no `base`.
    std::vector<std::filesystem::path> files;
    Options options;
    /// As it was typed, the program's name first.
    std::vector<std::string> words;
    bool all = false;
    bool summary = false;
    /// `diff --base`
    std::optional<std::string> base;
    bool json = false;
    bool hints = true;
    bool diff = false;
    bool write = false;
    bool force = false;
    bool withValues = false;
    bool symbolic = false;
    bool keepsOrder = false;
    /// `sweep --fit`
    bool refits = false;
    /// Where `export` saves what it would print; empty for the standard output.
    std::filesystem::path output;
    bool overwrite = false;
    /// Empty for the file's own dialect.
    std::string format;
    std::optional<Spelling> spelling;
    double timeLimitSeconds = 10;
    /// Empty for all pools.
    std::string pool;
    std::vector<SweepAxis> axes;
    /// For Explain; empty for all.
    std::string code;

    std::chrono::milliseconds timeLimit() const {
        return std::chrono::milliseconds(static_cast<std::int64_t>(timeLimitSeconds * 1000));
    }
};

// Each gives what to do, or the exit code once it has printed the help, the version or what is wrong.
std::variant<Command, int> parseCommand(int argc, const char* const* argv);
std::variant<EditorCommand, int> parseEditorCommand(int argc, const char* const* argv);

/// The project with the options' source, kernel, target and values over its own. Throws InputError if that would hand
/// its edits to a kernel that they were not made for.
Project withOptions(Project project, const Options& options);

/// Gives the project the values that --versions stands for where a count is no part of the plan, as for a queue of
/// Ascend C. `program` is the project's.
void addSlotCounts(Project& project, const Program& program, const std::vector<BufferFlag>& flags);

/// Throws InputError for a -D that none of the kernels has a use for.
void requireValuesTaken(const Options& options, const std::vector<const Kernel*>& kernels);

/// Throws InputError if --call names a call, and the kernel was not read at it.
void requireCall(const Options& options, const Kernel& kernel);

/// Throws InputError, which lists the buffers, for a flag that names none of them.
std::vector<Change> changesFor(const Kernel& kernel, const std::vector<BufferFlag>& flags);

}  // namespace tileplan::app
