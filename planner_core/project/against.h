#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "planner_core/project/comparison.h"

// The compiler's output that a user gives with --against, or pastes.
namespace tileplan {

/// The largest output that is read, in bytes, and the most layouts and errors in it.
inline constexpr std::size_t kMaxOutputBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxOutputParts = 1000;

/// Immutable.
struct CompilerOutput {
    /// Its file, for messages.
    std::string name;
    /// By dialect. Each has a part, and there is at least one.
    std::map<std::string, std::vector<KernelOutput>> parts;
};

/// Throws InputError if the bytes are too many, are no text, or hold no output of a compiler.
CompilerOutput readCompilerOutput(std::string name, std::string bytes);
/// The same for a file or a pipe. "-" is the standard input.
CompilerOutput loadCompilerOutput(const std::filesystem::path& path);

Comparison compareWith(const Kernel& kernel, const Outcome& outcome, const CompilerOutput& output);
/// Throws InputError if the comparison has a refusal.
void requireCompared(const Comparison& comparison, const CompilerOutput& output);

}  // namespace tileplan
