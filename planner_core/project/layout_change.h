#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/placement/pool_use.h"
#include "planner_core/placement/standing.h"

// What a change did to one kernel's layout.
namespace tileplan {

/// A buffer in one layout.
struct BufferPlace {
    std::string name;
    std::string pool;
    /// As Block has them.
    std::optional<Bytes> offset;
    std::optional<Bytes> bytes;
    int versions = 1;
    bool exact = true;
    bool dropped = false;
    /// For a buffer with a copy on each vector core: that of the second.
    std::optional<Bytes> secondOffset;
    /// "64 × 128 float16"
    std::string shape;
};

struct RecordedProblem {
    /// Its code, severity and buffers: what stays the same when lines and addresses move.
    std::string key;
    Message message;
};

/// All that is compared. It holds no kernel, so it is cheap to keep.
struct LayoutRecord {
    std::string kernel;
    OwnCall call;
    Standing standing = Standing::Clean;
    std::vector<PoolUse> pools;
    std::vector<BufferPlace> buffers;
    /// What of the layout is not known, as a sentence without its full stop; empty if all is.
    Message gap;
    std::string target;
    /// The gravest first, and no hints.
    std::vector<RecordedProblem> problems;
};

LayoutRecord recordOf(const Kernel& kernel, const Outcome& outcome);

struct BufferChange {
    /// Another count of versions is another size. One that has both another size and another place is Resized.
    enum class Kind { Added, Removed, Resized, Moved };

    Kind kind = Kind::Added;
    std::optional<BufferPlace> before;
    std::optional<BufferPlace> after;

    /// As it is now, or as it last was.
    const BufferPlace& latest() const { return after ? *after : *before; }
};

struct PoolChange {
    std::string name;
    /// Nothing where it has no buffer.
    std::optional<PoolUse> before;
    std::optional<PoolUse> after;

    /// Of the used bytes; nothing if a size is not known.
    std::optional<Bytes> growth() const;
    bool differs() const;
};

struct LayoutChange {
    std::string kernel;
    /// The title of each call that has this change; empty if there is only one, and it has the same values.
    std::vector<Message> calls;
    /// Nothing where the kernel, or its call, is not there.
    std::optional<Standing> before;
    std::optional<Standing> after;
    /// Each that has a buffer on either side.
    std::vector<PoolChange> pools;
    /// Only those that differ, by pool and address.
    std::vector<BufferChange> buffers;
    /// As LayoutRecord has it, of either side. A difference may hide there.
    Message gap;
    /// The old and the new one, if they are not the same.
    std::optional<std::pair<std::string, std::string>> targets;
    /// The messages of the problems that only the new side has, and the number of those that only the old one has.
    std::vector<Message> newProblems;
    int goneProblems = 0;

    bool differs() const;
};

/// Buffers are matched by name. One of the two may be null.
LayoutChange changeBetween(const LayoutRecord* before, const LayoutRecord* after);

/// "added", "removed", "resized", "moved"
Phrase changeName(BufferChange::Kind kind);
/// "1 added and 3 moved"; empty if no buffer has changed.
std::string summariseChanges(const LayoutChange& change);

}  // namespace tileplan
