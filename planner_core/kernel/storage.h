#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/kernel/diagnostic.h"

namespace tileplan {

/// The highest version count that a Kernel or a Plan holds.
inline constexpr int kMaxVersions = 4096;

/// How much of a value can be told from the source.
enum class Certainty {
    Known,
    /// Known only on the device.
    RunTime,
    /// Fixed at compile time, by something that could not be evaluated.
    Unknown,
};

/// One axis of a shape.
struct Extent {
    Certainty certainty = Certainty::Known;
    std::int64_t value = 0;
    /// As the source spells it ("block_m"); may be empty.
    std::string expression;

    bool operator==(const Extent&) const = default;
};

/// Which vector cores' UBs hold a storage.
enum class Residence {
    /// One range, taken in both. Also every storage outside UB.
    Common,
    V0,
    V1,
    /// A private copy on each. A pin holds for both; unpinned copies are placed apart.
    EachAiv,
};

/// What one version of a storage takes, and why.
struct Footprint {
    Certainty certainty = Certainty::Known;
    /// The declared elements alone.
    std::int64_t dataBits = 0;
    /// With padding. Of a size that is known only at run time: the most that it can be, or 0 if it has no limit.
    std::int64_t slotBits = 0;
    /// With two or more versions, each is rounded up to this.
    Bytes versionAlignment = 1;
    /// "major_k"; empty for none.
    std::string layout;
    /// "it is operand A of the gemm on line 40"
    Message layoutReason;
    /// "17 rows pad to 32"; empty if nothing is padded.
    Message padding;

    bool operator==(const Footprint&) const = default;
};

/// Whether the scheduler can give a storage more than one version.
struct Ownership {
    /// Nothing if that depends on something unknown.
    std::optional<bool> owned = false;
    /// The most versions that the scheduler may pick where no count is declared. 1 if not owned.
    int stages = 1;
    /// Owned: "the loop on line 30". Not owned: why, as in "line 31 reads it before it is written".
    Message reason;
    /// Why the compiler refuses these owners, unless the count is a bare 1; and why it refuses two or more versions.
    /// Each is a clause, or empty. If `owned` is not known, neither is whether they hold.
    Message fault;
    Message versionsFault;

    bool operator==(const Ownership&) const = default;
};

/// A storage whose address the source derives from another's: it moves `factor` bytes for each byte of that one.
struct Follower {
    StorageId storage = kNoStorage;
    std::int64_t factor = 1;

    bool operator==(const Follower&) const = default;
};

/// What decides a storage's address.
enum class AddressOrigin {
    /// The source, in LocalTensor's constructor.
    Stated,
    Allocator,
    /// TPipe or a TBufPool.
    Pipe,
    /// TPipe, from the top of L1 down.
    PipeTop,
    /// The source, for one slot of a queue.
    Slot,
    /// The compiler, for a `__ubuf__` array and its like.
    Array,
};

/// How a reader of Ascend C came by an address.
struct AddressFacts {
    AddressOrigin origin = AddressOrigin::Stated;
    /// Addressing::fixedOffset is only the lowest that it can be.
    bool isEstimate = false;
    /// It depends on something unknown whether the storage exists, so its faults reject nothing.
    bool isConditional = false;

    bool operator==(const AddressFacts&) const = default;
};

/// A storage's entries in the source's annotations, apart from their values, which are in a Plan.
struct MapEntries {
    /// The source's entries for its offset and its count, if it has them.
    SourcePos offsetWhere;
    SourcePos versionsWhere;
    /// The version mode that the source gives ("counter"); empty for none.
    std::string versionMode;
    /// While Plan::mapUnsound holds, the compiler does not see its offset.
    bool offsetIgnored = false;

    bool operator==(const MapEntries&) const = default;
};

/// Ties an L0 tile to its scale-factor handle, in mainline TileLang.
struct ScaleLink {
    /// Set on the tile.
    StorageId handle = kNoStorage;
    /// Set on the handle.
    StorageId tile = kNoStorage;

    bool operator==(const ScaleLink&) const = default;
};

/// What ties a storage's address where the source computes addresses, as Ascend C does.
struct Addressing {
    /// Where an allocator in the source puts it, whatever the plan says.
    std::optional<Bytes> fixedOffset;
    /// Why it cannot be dragged, as a clause ("TPipe places it in call order"); empty if it can.
    Message immovable;
    std::vector<Follower> followers;
    /// An index into Kernel::phases. Storages of different phases share bytes freely.
    int phase = 0;
    /// A plan file does not keep them.
    std::optional<AddressFacts> facts;

    bool operator==(const Addressing&) const = default;
};

/// When a compiler that places by lifetime counts a storage as live. The numbers are places in that compiler's own
/// list of statements, and both ends count.
struct CompilerLife {
    int first = 0;
    int last = 0;
    SourcePos firstWhere;
    /// The last use. `last` may lie later than that.
    SourcePos lastWhere;

    bool operator==(const CompilerLife&) const = default;
};

/// One allocation with all its views.
struct Storage {
    /// Unique in its kernel, as the source refers to it: "q_l1", "parts[0][1]", "tmp#2".
    std::string name;
    /// The allocation; for hidden storage, the operation that needs it.
    SourcePos where;
    /// kNoPool for a scale-factor handle, and for storage outside the pools that an annotation names.
    PoolId pool = kNoPool;

    std::vector<Extent> shape;
    /// The canonical name; empty if unknown.
    std::string dtype;
    int elementBits = 0;
    Footprint footprint;
    /// What to give with -D so that an Unknown size or ownership becomes known.
    std::vector<std::string> needs;
    std::vector<std::string> views;

    Residence residence = Residence::Common;
    Ownership ownership;
    /// Read or written at least once.
    bool used = true;
    /// Nothing if it is not used, or if that cannot be told.
    std::optional<CompilerLife> life;

    /// The compiler's own scratch. It cannot be pinned.
    bool hidden = false;
    /// For hidden storage, what needs it: "the copy on line 52".
    Message hiddenReason;

    MapEntries entries;
    ScaleLink scale;
    Addressing address;

    bool operator==(const Storage&) const = default;
};

/// The bytes of `versions` versions, padding included; nothing unless the size is known.
std::optional<Bytes> bytesFor(const Storage& storage, int versions);
/// The bytes from one version's start to the next one's; 0 unless the size is known.
Bytes strideFor(const Storage& storage, int versions);
/// "64 × 128", with the expression for an extent that is not known.
std::string formatShape(const std::vector<Extent>& shape);
/// "a is 17 × 16 bfloat16; 17 rows pad to 32, and 2 versions make that 2 KiB."
Message explainSize(const Storage& storage, int versions);

}  // namespace tileplan
