#pragma once

#include <string>

namespace tileplan::test {

/// A tilelang-ascend kernel as tuned attention kernels are: three phases that each pin 15 buffers on the same bytes of
/// UB, four of them large and the rest tiny, with long names that begin alike. It has some 300 operations in loops, and
/// waits by hand. Its buffers are first_stage_tile_0 to 3, first_stage_row_0 to 10, second_stage_tile_0, and so on.
std::string phasedKernel();

}  // namespace tileplan::test
