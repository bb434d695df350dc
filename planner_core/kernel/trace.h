#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/hardware/pipes.h"
#include "planner_core/kernel/diagnostic.h"
#include "planner_core/kernel/terms.h"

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
    /// The waits [firstWait, endWait).
    int firstWait = 0;
    int endWait = 0;
    /// Loop: how many passes it makes. Branch: its condition, as `negated` takes it. kNoTerm if nothing is known.
    TermId control = kNoTerm;
    /// Loop: how many passes it makes, if that is known.
    std::optional<std::int64_t> passes;
    /// Loop: the compiler moves its statements, so a wait among them may not stay between the same two.
    bool isReordered = false;
    /// The loop that is left where this scope ends, which may be this one; -1 for none.
    int leaves = -1;
    /// Loop: a scope within it leaves it, so it may make fewer passes.
    bool mayBeLeft = false;
    /// Branch: equal for branches on the same condition; `negated` on the arm that runs when it is false.
    int condition = -1;
    bool negated = false;
    /// Loop: the storages that it writes afresh, piece by piece or in its first pass, so that nothing reads what they
    /// held when it began.
    std::vector<StorageId> renewed;
    /// Loop: the storages of which each pass touches one slice and nothing else, so that the passes cover it all.
    std::vector<StorageId> swept;
};

/// The bytes that an access really touches, from the start of its storage and with padding: `count` runs of `length`
/// bytes, `stride` apart. They may leave the storage.
struct Bursts {
    TermId start = kNoTerm;
    TermId length = kNoTerm;
    /// kNoTerm for one run.
    TermId count = kNoTerm;
    Bytes stride = 0;
    /// If not, it touches only some of these bytes, and it is not known which.
    bool isExact = true;
    /// The hardware needs the start to be a multiple of this.
    Bytes alignment = 1;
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
    /// Nothing if it may touch any bytes of the storage.
    std::optional<Bursts> bursts;
};

enum class Core { Any, Cube, Vector };

/// A wait of the second pipe for the first. Pipe::All for both is a barrier of all pipes.
using PipeOrder = std::pair<Pipe, Pipe>;

/// One operation. Its reads come before its writes.
struct Step {
    /// "T.copy", "T.tile.add", "store"
    std::string operation;
    SourcePos where;
    /// The innermost scope.
    int scope = 0;
    Core core = Core::Any;
    std::vector<Access> accesses;
    /// The waits that a library call holds, before and after its accesses.
    std::vector<PipeOrder> ordersBefore;
    std::vector<PipeOrder> ordersAfter;
    /// False if it reads an input again after it has begun to write, so that the two may share no byte.
    bool worksInPlace = true;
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
        /// The calls of a queue, on the slot `event`. DeQue holds back `to` for what `from` did before that slot's
        /// EnQue.
        /// Alloc holds back `from` for what `to` did before that slot's last Free.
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
    /// The id of the flag or the mutex; kNoTerm if nothing is known of it.
    TermId event = kNoTerm;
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

/// Gives a Term::Op::Variable a value. It may be taken to come before the steps and waits since the last scope.
struct Assignment {
    /// The innermost scope, and the first scope that begins after it.
    int scope = 0;
    int nextScope = 0;
    TermId variable = kNoTerm;
    TermId value = kNoTerm;
};

/// The waits that the compiler inserts.
enum class AutoWaits {
    None,
    /// Those of the vector pipe with itself, and of the scalar pipe with any other.
    VectorAndScalar,
    /// All that the layout needs. Also for a compiler whose waits are not checked.
    All,
};

struct Trace {
    /// The first is the root.
    std::vector<TraceScope> scopes;
    std::vector<Step> steps;
    std::vector<Wait> waits;
    std::vector<TraceGap> gaps;
    std::vector<Assignment> assignments;
    Terms terms;
    /// The compiler divides the code between the cores, and gives a wait to the core of the call before it.
    bool waitsFollowCalls = false;
    AutoWaits autoWaits = AutoWaits::All;
    /// The id of an added flag is not known until it is written.
    bool writeChoosesIds = false;
};

}  // namespace tileplan
