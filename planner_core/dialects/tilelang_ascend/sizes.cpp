#include "planner_core/dialects/tilelang_ascend/sizes.h"

#include "planner_core/base/text.h"
#include "planner_core/kernel/layout.h"

namespace tileplan::tilelang_ascend {

Footprint footprintOf(const std::vector<Extent>& shape, int elementBits, bool inUb) {
    Footprint footprint = measure({shape, elementBits}).footprint;
    if (footprint.certainty != Certainty::Known) {
        return footprint;
    }
    const std::int64_t elements = footprint.dataBits / elementBits;
    const std::int64_t last = shape.empty() ? 1 : shape.back().value;
    const std::int64_t columns = inUb && last > 1 ? last : elements;
    const std::int64_t rows = elements / columns;
    const std::int64_t padded = inUb ? roundUp(columns * elementBits, kBlockBytes * 8) / elementBits : columns;
    // The planner counts a whole byte for an element of 4 bits.
    const Bytes elementBytes = (elementBits + 7) / 8;
    const Bytes bytes = roundUp(rows * padded * elementBytes, kBlockBytes);
    footprint.slotBits = bytes * 8;

    if (elementBits % 8 != 0) {
        footprint.padding = Message("each element counts as {}", formatSize(elementBytes));
    } else if (rows > 1 && padded != columns) {
        footprint.padding = Message("each row pads from {} to {}", formatSize(columns * elementBytes),
                                    formatSize(padded * elementBytes));
    } else if (footprint.slotBits != footprint.dataBits) {
        footprint.padding =
            Message("{} rounds up to a multiple of {}", formatSize(footprint.dataBits / 8), formatSize(kBlockBytes));
    }
    return footprint;
}

}  // namespace tileplan::tilelang_ascend
