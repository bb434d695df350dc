#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "planner_core/base/message.h"

// The one table of all problems. docs/problems.md and `tileplan explain` are made from it.
namespace tileplan {

enum class Severity {
    /// Rejects the plan.
    Error,
    /// Leaves the verdict undecided. Reported as a warning.
    Doubt,
    /// Changes no verdict.
    Warning,
    /// About speed alone: shown quietly, and can be turned off. Reported as a warning.
    Hint,
};

/// In the order of the table.
enum class Code {
    Overlap,
    LiveOverlap,
    PossibleOverlap,
    UnsynchronisedReuse,
    MissingWait,
    SliceOutOfBounds,
    MisalignedSlice,
    NonContiguousSlice,
    InvalidComment,
    PartedAlias,
    Misaligned,
    OverCapacity,
    NoRoom,
    MayNotFit,
    OpenVersionCount,
    OverLoopBudget,
    ReservedRegion,
    HiddenL0Use,
    SmallScratch,
    PinInTheWay,
    IgnoredPins,
    MissingVersionCount,
    ModeOnlyVersion,
    UnhonoredVersionCount,
    IgnoredVersionCount,
    InvalidVersion,
    InvalidOffset,
    ConflictingAnnotation,
    UnsupportedScope,
    EmptyMap,
    MissingOffset,
    NeedsAutoSchedule,
    DynamicSize,
    RunTimeSize,
    InvalidLayout,
    InvalidSize,
    TooManySlots,
    DuplicateName,
    CompilerStops,
    UnknownValue,
    LibraryBuffers,
    StaticAssert,
    UnreadCode,
    MissingHeader,
    UnusedDefine,
    RejectedCall,
    UndecidedCall,
    MissingSource,
    MissingKernel,
    StaleParameter,
    DiffersFromCompiler,
    BankConflict,
};

struct CodeEntry {
    Code code;
    /// As reports and plan files spell it. It never changes.
    std::string_view name;
    /// Which also says what it does to the verdict.
    Severity severity;
    /// In a few words, with `{}` for the buffer. A problem has its own, longer message with the numbers.
    Pattern<std::string> message;
    Phrase meaning;
    Phrase remedy;
    /// When it has another severity; empty if it never has.
    Phrase exceptions = "";
};

std::span<const CodeEntry> allCodes();
const CodeEntry& entryOf(Code code);
std::optional<Code> codeNamed(std::string_view name);

/// Whether it is about two buffers on the same bytes.
constexpr bool isOverlap(Code code) {
    return code == Code::Overlap || code == Code::LiveOverlap || code == Code::PossibleOverlap;
}

}  // namespace tileplan
