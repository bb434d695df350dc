#include "planner_core/kernel/problem_codes.h"

#include <algorithm>
#include <iterator>

namespace tileplan {
namespace {

constexpr CodeEntry kCodes[] = {
    {Code::Overlap, "overlap", Severity::Error, "{} overlaps another pin",
     "Two pinned buffers share bytes. Mainline TileLang does not allow that. In any dialect, neither does a `tileplan: "
     "apart` comment.",
     "Move one of them, or free it."},
    {Code::LiveOverlap, "live-overlap", Severity::Error, "{} loses data to a buffer on the same bytes",
     "Two buffers share bytes, and one is written while the other still holds data that is read later. Or an operation "
     "that cannot work in place writes over its input. With memory "
     "planning on, it also means two pins that the compiler counts as live together.",
     "Move one of them. The message gives the lines of the write, the overwrite and the read."},
    {Code::PossibleOverlap, "possible-overlap", Severity::Doubt, "{} may lose data to a buffer on the same bytes",
     "Two buffers share bytes, and the source does not show that this is safe. For example, the overwrite is under a "
     "condition, or they may be two names for the same data.",
     "Move one of them. If they are meant as one buffer, say so with `tileplan: alias(a, b)` in a comment. If you know "
     "that no data is lost, use `tileplan: share(a, b)`."},
    {Code::UnsynchronisedReuse, "unsynchronised-reuse", Severity::Doubt, "no wait orders {} and a buffer on its bytes",
     "A core's pipes run side by side. Two buffers share bytes, and no wait orders their accesses. For example, a load "
     "into one may start while the other is still being stored.",
     "Add the wait that the message names, or move one of them."},
    {Code::MissingWait, "missing-wait", Severity::Warning, "no wait orders two accesses of {}",
     "Two accesses touch the same bytes of one buffer, one of them writes, and no wait orders them. The result may "
     "differ from run to run. No layout causes or cures this, so the verdict stays.",
     "Add the wait that the message names."},
    {Code::SliceOutOfBounds, "slice-out-of-bounds", Severity::Error, "an access leaves {}",
     "An operation reads or writes bytes outside its buffer. For example, a slice ends past the buffer's end, or an "
     "operand is shorter than the result.",
     "Correct the slice, or make the buffer larger."},
    {Code::MisalignedSlice, "misaligned-slice", Severity::Error, "a slice of {} is not aligned",
     "An operation starts at an address where the hardware cannot. For example, a copy into UB must start at a "
     "multiple of 32 bytes.",
     "Start the slice at an aligned element."},
    {Code::NonContiguousSlice, "non-contiguous-slice", Severity::Error, "a slice of {} is not one flat span",
     "A vector operation, or a copy to or from global memory, takes its operand as one flat span. It is given a window "
     "with gaps, such as `a[:, 64:]`, so "
     "it touches other elements than the slice names.",
     "Work row by row, or copy the window into a buffer of its own.",
     "Exceptions: it leaves the verdict undecided if the window's width is not constant, or if a load and a store take "
     "the same window."},
    {Code::InvalidComment, "invalid-comment", Severity::Warning, "a tileplan comment cannot be used",
     "A `tileplan:` comment names something that is no buffer, or is not spelled as `alias(a, b)`, `share(a, b)` or "
     "`apart(a, b)`. Or it has no effect in the file's dialect.",
     "Correct the comment."},
    {Code::PartedAlias, "parted-alias", Severity::Error, "{} does not lie with its alias",
     "An `alias` comment or `--alias` says that some buffers are one piece of data. But they share no bytes, or one "
     "has no pin, so a write under one name is not seen under the other.",
     "Pin them on the same bytes, or remove the alias.",
     "Exceptions: it leaves the verdict undecided if an offset or a size is not known."},
    {Code::Misaligned, "misaligned", Severity::Error, "{} does not start at the pool's alignment",
     "The offset is not a multiple of the pool's alignment. For example, a buffer in UB must start at a multiple of "
     "32.",
     "Move it to an aligned offset.",
     "Exceptions: it leaves the verdict undecided if it depends on the order in which tilelang-ascend places buffers. "
     "In Ascend C it leaves the verdict undecided if one of the vendor's allocators chose the offset, at a "
     "multiple of 32. The same holds if the buffer exists only under a condition that is not known."},
    {Code::OverCapacity, "over-capacity", Severity::Error, "{} ends past the end of its pool",
     "A buffer ends past the end of its pool, or of its `TBufPool`. Or `T.gemm_v0` moves more into L0A or L0B than "
     "that pool holds. In Ascend C it is also a `TBufPool` or a part of a `TBuf` that does not fit, a TSCM queue that "
     "meets the other queues, and a `PopStackBuffer` with no room.",
     "Move it down, make it smaller, or give it fewer versions.",
     "Exceptions: it leaves the verdict undecided if the buffer, or the gemm, exists only under a condition that is "
     "not known. The same holds for the compiler's scratch, which an operation may not use to its end. In Ascend C it "
     "also holds if the pool's size is not known, or if the compiler places the buffer."},
    {Code::NoRoom, "no-room", Severity::Error, "no room for {}",
     "A buffer with no pin fits in no hole of its pool, whatever counts the scheduler chooses. In mainline TileLang, "
     "the first pin in a pool turns off reuse in that pool. In tilelang-ascend, the memory planner finds no block for "
     "it.",
     "Move the pins closer together, lower a version count, or free all pins of the pool."},
    {Code::MayNotFit, "may-not-fit", Severity::Doubt, "whether the pool fits depends on the compiler",
     "Side by side, the buffers need more than the pool has. The compiler may put some on the same bytes, but the "
     "source does not show whether it will. Or tilelang-ascend's memory planner finds room only in some of "
     "the orders that it may take.",
     "Make a buffer smaller, lower a version count, or place the buffers yourself."},
    {Code::OpenVersionCount, "open-version-count", Severity::Doubt, "whether the pool fits depends on the scheduler",
     "Some buffers have no declared version count. The pool fits with some counts that the scheduler may choose, and "
     "not with others.",
     "Declare the counts."},
    {Code::OverLoopBudget, "over-loop-budget", Severity::Error, "a loop that uses {} needs more than the pool has",
     "In mainline TileLang, the scheduler adds up the buffers that one loop touches, and counts no reuse. If one of "
     "them has no declared count, and the sum passes the capacity, compilation fails.",
     "Declare the counts, or lift the budget with `T.annotate_unlimit_memory`.",
     "Exception: it leaves the verdict undecided if only some versions of TileLang count the UB that `compile_flags` "
     "free, or if it is not known "
     "whether the scheduler runs."},
    {Code::ReservedRegion, "reserved-region", Severity::Warning, "{} reaches into reserved bytes",
     "A buffer lies on bytes that library calls may use as scratch, or in the last 256 bytes of UB or L1. Those bytes "
     "exist on the chip, so the kernel can run.",
     "Move the buffer down, or check that the kernel makes no such call.",
     "Exception: the verdict is undecided if the kernel makes such a call while the buffer is live. In Ascend C, any "
     "such call is enough."},
    {Code::HiddenL0Use, "hidden-l0-use", Severity::Doubt, "a gemm may overwrite {}",
     "A gemm moves its operands through L0A and L0B without declaring those bytes, and a buffer of the kernel may lie "
     "there.",
     "Move the buffer above those bytes, or fill it after the gemm.",
     "Exceptions: it is only a warning if no such gemm can destroy data that is read later. If one is sure to, the "
     "problem is `live-overlap`."},
    {Code::SmallScratch, "small-scratch", Severity::Doubt, "{} is too small as scratch",
     "An operation is handed a buffer as its scratch, and needs more bytes than that buffer has. It may overwrite the "
     "bytes after it.",
     "Make the buffer larger. The message gives the size."},
    {Code::PinInTheWay, "pin-in-the-way", Severity::Error, "a pin is in the planner's way at {}",
     "With memory planning on, the compiler's first choice for a buffer with no pin is on the bytes of a pin. It finds "
     "no other room, or it meets the pin while the buffer is live. It then stops, even if the pool is nearly empty.",
     "Pin that buffer too, or move the pin.",
     "Exception: it leaves the verdict undecided if that happens only in some of the orders that the compiler may "
     "take."},
    {Code::IgnoredPins, "ignored-pins", Severity::Error, "the compiler drops the pin of {}",
     "tilelang-ascend drops the address map of a block that has a `T.Parallel` inside. Of the other blocks' maps it "
     "keeps only one. It gives no message, and places the buffers as if they had no pins.",
     "Put all maps in one `T.block` of their own. The fix and a write do this for you.",
     "Exception: it leaves the verdict undecided if the loop exists only under a condition that is not known."},
    {Code::MissingVersionCount, "missing-version-count", Severity::Error, "{} is pinned with no version count",
     "A pin reserves its bytes before the scheduler runs, so the buffer needs an entry in "
     "`T.annotate_buffer_versions`.",
     "Declare a count, even if it is 1."},
    {Code::ModeOnlyVersion, "mode-only-version", Severity::Error, "{} is pinned with a mode, but no count",
     "The versions entry of a pinned buffer has a mode but no count, as in `\"counter\"`.",
     "Give both, as in `(2, \"counter\")`."},
    {Code::UnhonoredVersionCount, "unhonored-version-count", Severity::Error, "no loop can own the versions of {}",
     "A buffer has two or more versions, but no loop owns it, and it is pinned or has a scale-factor handle. Or its "
     "owner loops break a rule, such as that of its version mode.",
     "Lower the count to 1, free the buffer, or change its loops. The cause says which rule is broken.",
     "Undecided if it is not known whether the scheduler runs."},
    {Code::IgnoredVersionCount, "ignored-version-count", Severity::Warning,
     "{} falls back to 1 version: no loop owns it",
     "A buffer with no pin asks for two or more versions, but no loop owns it. It gets one.",
     "Lower the count to 1, or change the loop. The cause says why no loop owns it."},
    {Code::InvalidVersion, "invalid-version", Severity::Error, "the version entry of {} is not valid",
     "The count is not an integer of 1 or more, the mode is unknown, or `write_counter` has no count.",
     "Correct the entry."},
    {Code::InvalidOffset, "invalid-offset", Severity::Error, "the offset given for {} is not valid",
     "The offset is negative, a bool, a float, or not a constant. In tilelang-ascend, a variable that is assigned "
     "inside the `prim_func` is no constant.",
     "Give a constant integer of 0 or more."},
    {Code::ConflictingAnnotation, "conflicting-annotation", Severity::Error, "two annotations of {} disagree",
     "One storage has two different offsets, counts or modes. A view has the storage of its buffer. tilelang-ascend "
     "also refuses the same offset in two calls.",
     "Keep one of them."},
    {Code::UnsupportedScope, "unsupported-scope", Severity::Error, "{} is in no pool, so it cannot be pinned",
     "The pin is on a scale-factor handle, or on a buffer that is in no on-chip pool.",
     "Remove the pin. A handle follows its tile."},
    {Code::EmptyMap, "empty-map", Severity::Error, "a pinning call has an empty map",
     "The compiler needs at least one pin in the map of a pinning call.", "Pin a buffer, or remove the call."},
    {Code::MissingOffset, "missing-offset", Severity::Error, "{} has no offset",
     "`T.annotate_l1_offsets` must list every L1 buffer, and this one is left out.", "Pin it too."},
    {Code::NeedsAutoSchedule, "needs-auto-schedule", Severity::Error, "pins need the scheduler",
     "The kernel has pins, but its `pass_configs` turn `TL_ENABLE_AUTO_SCHEDULE` off.",
     "Turn it on, or free all buffers."},
    {Code::DynamicSize, "dynamic-size", Severity::Error, "{} needs a size that is fixed at compile time",
     "An extent of the buffer is not a positive constant. tilelang-ascend never allows that, and mainline TileLang not "
     "in a pool with a pin.",
     "Give the buffer a constant shape."},
    {Code::RunTimeSize, "run-time-size", Severity::Doubt, "{} has a size only at run time",
     "A buffer in a pool with no pins has no constant size. The compiler allows that, but the buffer may then pass "
     "the end of the pool.",
     "Give the size a limit, as in `T.min(n, 64)`, or make it a constant.",
     "Exception: it is only a warning if the size has a limit, and the pool has room for that."},
    {Code::InvalidLayout, "invalid-layout", Severity::Error, "the layout of {} refuses its shape",
     "The buffer's layout does not allow its shape or its dtype.", "Change the shape. The message gives the rule."},
    {Code::InvalidSize, "invalid-size", Severity::Error, "{} has a size that is not allowed",
     "An Ascend C buffer is empty, or a tensor's size is not a multiple of 32 bytes. Or a queue's `TQueConfig` "
     "states other slots than its `InitBuffer`.",
     "Round the number of elements up, or correct the `TQueConfig`.",
     "Exceptions: it leaves the verdict undecided if the buffer exists only under a condition that is not known. In an "
     "operator, an empty or uneven buffer is only a warning."},
    {Code::TooManySlots, "too-many-slots", Severity::Error, "{} takes one slot too many",
     "A `TPipe` has more than 64 slots, or a `TBufPool` has more than its own limit. Or more than eight slots hold "
     "an event id between the same two pipes: a freed slot keeps one until it is allocated again. On dav-3510 and "
     "dav-5102, a `TPipe` has 63 slots, and a vector core has 28 mutex ids for them.",
     "Use fewer queues, or fewer slots in each. For event ids, call `FreeAllEvent` on a queue that is done.",
     "Exception: in Ascend C it leaves the verdict undecided if the buffer exists only under a condition that is not "
     "known."},
    {Code::DuplicateName, "duplicate-name", Severity::Error, "another buffer has the name of {}",
     "tilelang-ascend stops if two buffers that are used have the same name. Its own scratch is named `tmp_ub`.",
     "Rename one of them."},
    {Code::CompilerStops, "compiler-stops", Severity::Error, "the compiler stops at a statement",
     "One of the compiler's passes refuses this statement, so the kernel has no layout.",
     "Change the statement. The cause says what the compiler cannot take.",
     "Exception: it leaves the verdict undecided if the code that the compiler will see is not certain, as under a "
     "condition that is not known."},
    {Code::UnknownValue, "unknown-value", Severity::Doubt, "the layout depends on something that is not known",
     "A size, an offset, a count or a condition could not be evaluated. Or code that may allocate could not be read.",
     "Give the value with `-D`, or in the parameters of the editor. The message names it."},
    {Code::LibraryBuffers, "library-buffers", Severity::Doubt, "a library's buffers are not shown",
     "Code that was not read, such as Matmul's, takes memory that is not shown. If it is given the `TPipe`, the "
     "offsets after that are estimates.",
     "Check that the pool has room for what the library takes."},
    {Code::StaticAssert, "static-assert", Severity::Error, "an assertion fails",
     "A `static_assert` is false with these values, so the file does not compile.", "Check the values, and the target.",
     "Exception: it leaves the verdict undecided if it may fail only because a type or a macro is not known."},
    {Code::UnreadCode, "unread-code", Severity::Doubt, "a statement could not be read",
     "C++ code does not compile, and the kernel may depend on it.", "It may need a header: give the folder with `-I`."},
    {Code::MissingHeader, "missing-header", Severity::Doubt, "a header was not found",
     "An included file was not found. It may hold a value or a function that the layout needs.",
     "Give its folder with `-I`."},
    {Code::UnusedDefine, "unused-define", Severity::Warning, "a value has no effect",
     "The name is in the C++ file, but the value given for it changes nothing in this kernel.",
     "Check the name. `-D` sets a macro, a constant, a template argument of the kernel, or an integer variable."},
    {Code::RejectedCall, "rejected-call", Severity::Error, "another of the file's own calls is rejected",
     "The call that is shown passes, but the same plan is rejected with the values of another call.",
     "Look at that call, in the editor or with `--call`. `fit` looks for one plan that suits all calls.",
     "It changes no verdict in a plan that has `defaults_first`, since such a plan is for its own values."},
    {Code::UndecidedCall, "undecided-call", Severity::Doubt, "another of the file's own calls could not be judged",
     "A call is undecided, or cannot be read. Or the search for calls had to stop, so there may be more.",
     "Look at that call, in the editor or with `--call`. To judge one call alone, give `--call`."},
    {Code::MissingSource, "missing-source", Severity::Doubt, "the source is missing",
     "The source of a plan file has moved or is gone. You see its buffers as they were last read.",
     "Say where it is now, with `--source` or in the editor."},
    {Code::MissingKernel, "missing-kernel", Severity::Doubt, "the kernel is missing",
     "The plan's kernel was renamed or removed, or the plan does not say which kernel it is for.",
     "Say which kernel it is for, with `--kernel` or in the editor."},
    {Code::StaleParameter, "stale-parameter", Severity::Doubt, "a value names no parameter",
     "The plan gives a value to a parameter that the kernel no longer has. The parameter may have a new name.",
     "Remove the value, and set the new parameter if there is one."},
    {Code::DiffersFromCompiler, "differs-from-compiler", Severity::Doubt, "the compiler's output differs for {}",
     "The output that was given with `--against`, or pasted, does not agree with this layout.",
     "Check that the output is from this kernel, with the same values and pins. If it is, trust the compiler."},
    {Code::BankConflict, "bank-conflict", Severity::Hint, "two operands meet in a memory bank",
     "Two operands of one operation lie in the same banks. That costs time, but never gives a wrong result.",
     "Move one of them as the fix says, or hide these hints with `--no-hints`."},
};

static_assert(std::ranges::all_of(kCodes, [](const CodeEntry& entry) {
    return &entry - kCodes == static_cast<int>(entry.code);
}));
static_assert(std::rbegin(kCodes)->code == Code::BankConflict);

}  // namespace

std::span<const CodeEntry> allCodes() {
    return kCodes;
}

const CodeEntry& entryOf(Code code) {
    return kCodes[static_cast<int>(code)];
}

std::optional<Code> codeNamed(std::string_view name) {
    const CodeEntry* found = std::ranges::find(kCodes, name, &CodeEntry::name);
    return found == std::end(kCodes) ? std::nullopt : std::optional(found->code);
}

}  // namespace tileplan
