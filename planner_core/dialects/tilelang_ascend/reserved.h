#pragma once

#include <span>
#include <string_view>

#include "planner_core/placement/outcome.h"

// The bytes of a pool that generated code or its library uses, and that the compiler's address map leaves out.
namespace tileplan::tilelang_ascend {

// The values of Region::name.
/// What the vendor's library may use of UB.
inline constexpr Phrase kLibraryRegion = "library scratch";
/// The last bytes of UB and of L1, which the generated code does not set up.
inline constexpr Phrase kTopRegion = "top of the pool";

/// What `T.gemm_v0` takes of L0A or L0B.
inline bool isStaging(const Storage& storage) {
    return storage.hidden && storage.address.fixedOffset;
}
/// The tile that PTO's code generator adds above the highest buffer.
inline bool isPtoScratch(const Storage& storage) {
    return storage.hidden && !storage.address.fixedOffset && !storage.address.immovable.empty();
}

/// Adds `reserved-region`, `hidden-l0-use` and a gemm's `live-overlap` for `blocks`, which are of the pool.
void checkReserved(const Kernel& kernel, PoolId pool, std::span<const Block> blocks, Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
