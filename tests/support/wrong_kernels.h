#pragma once

#include <string>

// Sources of any size in which every buffer has a problem. Each buffer has lines of its own.
namespace tileplan::test {

/// Mainline TileLang, for up to 3,900 buffers. Moving the pins fixes it.
std::string misalignedPins(int count);
/// Mainline TileLang: one pin, and buffers of four versions that take twice UB together. Fewer versions fix it.
std::string overFullPool(int count);
/// tilelang-ascend: all are written, and then all are read.
std::string liveOnOneAddress(int count);

}  // namespace tileplan::test
