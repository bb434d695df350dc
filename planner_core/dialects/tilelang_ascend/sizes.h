#pragma once

#include <vector>

#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::tilelang_ascend {

/// How the last two axes are cut into fractals.
enum class Fractals { None, Zn, Nz };

/// The rows of a fractal.
inline constexpr std::int64_t kFractalLength = 16;

/// The columns of a fractal.
std::int64_t stripWidth(int elementBits);
/// How many elements a matrix spans, from its first to its last.
std::int64_t spanOfMatrix(std::int64_t rows, std::int64_t columns, int elementBits, Fractals fractals);

struct Arrangement {
    bool inUb = false;
    Fractals fractals = Fractals::None;
    /// The compiler sizes them as one buffer, so they may take less or more than that many single ones.
    int versions = 1;
};

/// As a pool has it unless the kernel says otherwise.
Arrangement usualArrangement(std::string_view pool);

/// `elementBits` is 0 if unknown. Throws InputError, with no position, for a size past tileplan's limit.
Footprint footprintOf(const std::vector<Extent>& shape, int elementBits, const Arrangement& arrangement);
/// How far the data of a tile in L1 passes the bytes that the compiler gives it. That cuts its size down to whole rows.
Bytes overhangOf(const Kernel& kernel, const Storage& storage);

}  // namespace tileplan::tilelang_ascend
