#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/hardware/pipes.h"
#include "planner_core/kernel/diagnostic.h"

// What a kernel does, in program order: its reads and writes, its waits, and the places that were not read. Both arms
// of a device `if` are there. A loop's body is there once for all the passes that the frontend did not follow singly.
namespace tileplan {

/// A stretch of the program. Scopes nest, and each holds a run of consecutive steps.
struct TraceScope {
    enum class Kind { Root, Loop, Branch, Block };

    Kind kind = Kind::Root;
    /// An index into Trace::scopes; -1 for the root.
    int parent = -1;
    SourcePos where;
    /// "T.Pipelined", "if", "else", "T.SimtVF"
    std::string label;
    /// The steps [firstStep, endStep).
    int firstStep = 0;
    int endStep = 0;
    /// Loop: how many passes it makes, if that is known.
    std::optional<std::int64_t> passes;
    /// Branch: equal for branches on the same condition; `negated` on the arm that runs when it is false.
    int condition = -1;
    bool negated = false;
    /// Loop: the storages that it writes afresh, piece by piece or in its first pass, so that nothing reads what they
    /// held when it began.
    std::vector<StorageId> renewed;
    /// Loop: the storages of which each pass touches one slice and nothing else, so that the passes cover it all.
    std::vector<StorageId> swept;
};

struct Access {
    enum class Kind {
        Read,
        Write,
        /// Handed to an operation that is not known: it may be read, written, or both.
        Unknown,
    };

    StorageId storage = kNoStorage;
    Kind kind = Kind::Read;
    /// The whole storage, as opposed to a slice or an element.
    bool whole = true;
    /// For a part: the bytes of the unpadded storage that it covers, if they are constant and have no gaps.
    std::optional<ByteRange> bytes;
    Pipe pipe = Pipe::Unknown;
};

enum class Core { Any, Cube, Vector };

/// One operation. Its reads come before its writes.
struct Step {
    /// "T.copy", "T.tile.add", "store"
    std::string operation;
    SourcePos where;
    /// The innermost scope.
    int scope = 0;
    Core core = Core::Any;
    std::vector<Access> accesses;
};

/// Where something that is no step stands in the program.
struct TracePoint {
    SourcePos where;
    /// The innermost scope.
    int scope = 0;
    /// It comes after the steps below this one, and before the rest.
    int nextStep = 0;
};

/// A call that orders pipes or cores. Those that the compiler inserts, or that a library call holds, are not listed.
struct Wait {
    enum class Kind {
        /// Together they put what `from` did before the set ahead of what `to` does after the wait.
        SetFlag,
        WaitFlag,
        /// Orders `from` with itself; with Pipe::All, every pipe with every other.
        Barrier,
        /// Tells another core once `from` has done its earlier work.
        SetCrossFlag,
        /// Holds back `to` until another core has told it.
        WaitCrossFlag,
        /// Every core waits for all the others.
        AllCores,
        /// `from` takes or gives back the mutex `event`.
        Lock,
        Unlock,
        /// The calls of a queue that `from` fills and `to` drains.
        Alloc,
        EnQue,
        DeQue,
        Free,
    };

    Kind kind = Kind::Barrier;
    TracePoint point;
    Core core = Core::Any;
    Pipe from = Pipe::Unknown;
    Pipe to = Pipe::Unknown;
    /// The id of the flag or the mutex, if it is a constant.
    std::optional<std::int64_t> event;
    /// kNoStorage if it is no call of a queue, or the queue is not known.
    StorageId queue = kNoStorage;
};

/// Code that was not read, and that may hold accesses and waits.
struct TraceGap {
    TracePoint point;
    /// A sentence without its full stop.
    Message cause;
    /// Those that it is handed, rising. Empty if it may reach any.
    std::vector<StorageId> storages;
};

struct Trace {
    /// The first is the root.
    std::vector<TraceScope> scopes;
    std::vector<Step> steps;
    std::vector<Wait> waits;
    std::vector<TraceGap> gaps;
};

}  // namespace tileplan
