#pragma once

#include <string>

#include "planner_core/placement/outcome.h"
#include "planner_core/placement/overlaps.h"

// The problems that every dialect has, so that they read the same in all.
namespace tileplan {

/// A diagnostic about one storage, at its allocation.
Diagnostic problemOf(const Kernel& kernel, StorageId id, Code code, Message message, Message cause = {});
/// The line that pins the storage; its allocation if the source does not.
const SourcePos& pinPosition(const Storage& storage);
/// "probs [0xC000, 0x14000)", or the name alone where the block has no range.
std::string describeBlock(const Kernel& kernel, const Block& block);
/// "`T.SimtVF` on line 40 took the top 32 KiB"; empty if nothing in the source lowered the pool's capacity.
Message describeLostCapacity(const Pool& pool);

Diagnostic misalignedProblem(const Kernel& kernel, const Block& block);
Diagnostic overCapacityProblem(const Kernel& kernel, const Block& block);
/// "b [0x800, 0x4800) overlaps a [0x0, 0x1000) by 2 KiB", at the pin of `high`, which starts no lower than `low`.
Diagnostic overlapProblem(const Kernel& kernel, const Span& low, const Span& high, Code code, Message cause);
/// `unknown-value` for what of the storage is not known: "size", "owner loop".
Diagnostic unknownValueProblem(const Kernel& kernel, StorageId id, const Message& what);

}  // namespace tileplan
