#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "planner_core/dialects/output_text.h"
#include "planner_core/placement/outcome.h"

// What a compiler's output says, in the same terms for every dialect. project/comparison.h compares it with a plan.
namespace tileplan {

enum class OutputKind { Source, Log, Error };

/// A buffer as the output gives it. What it does not give is empty.
struct PrintedBuffer {
    std::string name;
    /// The name, less a suffix that the compiler may have added.
    std::string stem;
    std::string pool;
    Space space = Space::Common;
    std::optional<Bytes> offset;
    std::optional<Bytes> bytes;
    /// `bytes` counts the elements, and may leave padding out.
    bool lacksPadding = false;
    /// The name is one that the compiler gives to its own buffers.
    bool isScratch = false;
};

/// All that the output says of one compilation of one kernel.
struct KernelOutput {
    OutputKind kind = OutputKind::Source;
    /// Where it starts in the output.
    int line = 0;
    bool isCutOff = false;
    /// Of an error: those that it speaks of.
    std::vector<PrintedBuffer> buffers;
    /// By pool, where names are lost: the addresses from which the code counts its accesses. Sorted, and each once.
    std::map<std::string, std::vector<Bytes>> places;
    /// Optional: whether this kind of output never shows that block.
    bool (*leavesOut)(const Kernel&, const Outcome&, const Block&) = nullptr;
    /// Of an error: the problems that stand for it, the usual one first. Of a layout: the errors at which this compiler
    /// would have stopped.
    std::vector<Code> codes;

    /// The rest is for an error: the compiler's words, and the pool if it names one.
    std::string message;
    std::string pool;
    /// For a buffer that found no room: where it would have started, for each pool that it may be in.
    std::map<std::string, Bytes> freeFrom;
};

/// One of a compiler's error messages, as a pattern of OutputText. Each `{name}` starts a buffer, to which `{offset}`,
/// `{bytes}` and `{end}` belong.
struct ErrorForm {
    const char* pattern;
    std::vector<Code> codes;
};

/// How a compiler spells things.
struct OutputSpelling {
    PrintedBuffer (*bufferNamed)(std::string_view name);
    /// For the text of a `{scope}`; empty if that is no pool.
    std::string (*poolOf)(std::string_view scope);
};

KernelOutput errorOf(const OutputText& text, const OutputPhrase& phrase, const ErrorForm& form,
                     const OutputSpelling& spelling);

/// What a log says of one pool.
struct LogSection {
    std::string pool;
    int line = 0;
    /// It cannot belong to the kernel of the section before it.
    bool startsKernel = false;
    bool isCutOff = false;
    std::vector<PrintedBuffer> buffers;
};

/// The span from each of `heads` to the next.
std::vector<TextSpan> spansBetween(const std::vector<OutputPhrase>& heads);
/// One copy of `blank` for each kernel, filled from its sections. A pool that comes again starts another kernel.
std::vector<KernelOutput> joinSections(std::span<const LogSection> sections, const KernelOutput& blank);

}  // namespace tileplan
