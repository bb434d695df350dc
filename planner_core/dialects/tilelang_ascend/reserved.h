#pragma once

#include <string_view>

#include "planner_core/placement/outcome.h"

// The bytes of a pool that the compiler or its library uses without a buffer.
namespace tileplan::tilelang_ascend {

// The values of Region::name.
/// What the vendor's library may use of UB.
inline constexpr std::string_view kLibraryRegion = "library scratch";
/// The last bytes of UB and of L1, which the generated code does not set up.
inline constexpr std::string_view kTopRegion = "top of the pool";
/// What `T.gemm_v0` takes of L0A and L0B.
inline constexpr std::string_view kGemmRegion = "T.gemm_v0";
/// The most that the compiler's temporaries need. They follow the buffers, so this much must be left at the top of UB.
inline constexpr std::string_view kTemporariesRegion = "temporaries";

/// Null if the kernel needs none in this pool.
const Region* temporariesOf(const Pool& pool);
/// The memory planner places nothing above this.
Bytes plannersLimit(const Pool& pool);

/// Adds `reserved-region` and `hidden-l0-use` for the pool's blocks.
void checkReserved(const Kernel& kernel, PoolId pool, Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
