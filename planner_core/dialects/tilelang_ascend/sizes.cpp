#include "planner_core/dialects/tilelang_ascend/sizes.h"

#include <algorithm>

#include "planner_core/base/text.h"
#include "planner_core/kernel/layout.h"

namespace tileplan::tilelang_ascend {

namespace {

/// How many elements a matrix spans, from its first to its last, when it is cut into strips one block wide whose
/// length is a multiple of 16.
std::int64_t spanInStrips(std::int64_t length, std::int64_t width, int elementBits) {
    const std::int64_t strip = stripWidth(elementBits);
    return ((width - 1) / strip * roundUp(length, kFractalLength) + length - 1) * strip + std::min(width, strip);
}

std::int64_t spannedElements(const std::vector<Extent>& shape, std::int64_t elements, int elementBits,
                             Fractals fractals) {
    if (fractals == Fractals::None || shape.size() < 2) {
        return elements;
    }
    const std::int64_t rows = shape.rbegin()[1].value;
    const std::int64_t columns = shape.back().value;
    return elements / (rows * columns) * spanOfMatrix(rows, columns, elementBits, fractals);
}

}  // namespace

std::int64_t stripWidth(int elementBits) {
    return std::max<std::int64_t>(kBlockBytes * 8 / elementBits, 1);
}

std::int64_t spanOfMatrix(std::int64_t rows, std::int64_t columns, int elementBits, Fractals fractals) {
    return fractals == Fractals::Zn   ? spanInStrips(rows, columns, elementBits)
           : fractals == Fractals::Nz ? spanInStrips(columns, rows, elementBits)
                                      : rows * columns;
}

Arrangement usualArrangement(std::string_view pool) {
    return {pool == "UB", pool == "L1" ? Fractals::Zn : Fractals::None};
}

Footprint footprintOf(const std::vector<Extent>& shape, int elementBits, const Arrangement& arrangement) {
    Footprint footprint = measure({shape, elementBits}).footprint;
    if (footprint.certainty != Certainty::Known) {
        return footprint;
    }
    const std::int64_t declared = footprint.dataBits / elementBits;
    const std::int64_t spanned = spannedElements(shape, declared, elementBits, arrangement.fractals);
    const std::int64_t elements = spanned * arrangement.versions;
    const std::int64_t last = shape.empty() ? 1 : shape.back().value;
    const std::int64_t columns = arrangement.inUb && last == 1 ? elements : last;
    const std::int64_t rows = elements / columns;
    const std::int64_t padded =
        arrangement.inUb ? roundUp(columns * elementBits, kBlockBytes * 8) / elementBits : columns;
    // The planner counts a whole byte for an element of 4 bits.
    const Bytes elementBytes = (elementBits + 7) / 8;
    footprint.slotBits = roundUp(rows * padded * elementBytes, kBlockBytes) * 8 / arrangement.versions;

    if (elementBits % 8 != 0) {
        footprint.padding = Message("each element counts as {}", formatSize(elementBytes));
    } else if (spanned != declared) {
        footprint.padding = "it does not fill its fractals of 16 × 32 bytes, and the gaps between them count";
    } else if (rows > arrangement.versions && padded != columns) {
        footprint.padding = Message("each row pads from {} to {}", formatSize(columns * elementBytes),
                                    formatSize(padded * elementBytes));
    } else if (footprint.slotBits != footprint.dataBits) {
        footprint.padding =
            Message("{} rounds up to a multiple of {}", formatSize(footprint.dataBits / 8), formatSize(kBlockBytes));
    }
    return footprint;
}

Bytes overhangOf(const Kernel& kernel, const Storage& storage) {
    const int versions = storage.ownership.stages;
    const int bits = storage.elementBits;
    if (storage.pool == kNoPool || storage.shape.size() < 2 || bits < 1 || kernel.pools[storage.pool].name != "L1" ||
        !bytesFor(storage, versions)) {
        return 0;
    }
    const std::int64_t rows = storage.shape.rbegin()[1].value;
    const std::int64_t columns = storage.shape.back().value;
    const std::int64_t strip = stripWidth(bits);
    if (rows < 1 || columns < 1 || (rows % kFractalLength == 0 && columns % strip == 0)) {
        return 0;
    }
    // A copy cuts a matrix into fractals even where the compiler has sized it without them.
    const bool isSizedInFractals =
        footprintOf(storage.shape, bits, {false, Fractals::Zn, versions}).slotBits == storage.footprint.slotBits;
    const std::int64_t before = (storage.footprint.dataBits / bits / (rows * columns) * versions - 1) *
                                spanOfMatrix(rows, columns, bits, isSizedInFractals ? Fractals::Zn : Fractals::None);
    const Bytes end = (before + spanInStrips(rows, roundUp(columns, strip), bits)) * bits / 8;
    return std::max<Bytes>(end - *bytesFor(storage, versions), 0);
}

}  // namespace tileplan::tilelang_ascend
