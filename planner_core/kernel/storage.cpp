#include "planner_core/kernel/storage.h"

#include "planner_core/base/text.h"

namespace tileplan {

namespace {

std::int64_t strideBits(const Footprint& footprint, int versions) {
    const bool rounded = versions >= 2 && footprint.versionAlignment > 1;
    return rounded ? roundUp(footprint.slotBits, footprint.versionAlignment * 8) : footprint.slotBits;
}

}  // namespace

std::optional<Bytes> bytesFor(const Storage& storage, int versions) {
    if (storage.footprint.certainty != Certainty::Known) {
        return std::nullopt;
    }
    const auto bits = checkedMultiply(strideBits(storage.footprint, versions), versions);
    return bits && *bits / 8 < kMaxBytes ? (*bits + 7) / 8 : kMaxBytes;
}

Bytes strideFor(const Storage& storage, int versions) {
    return storage.footprint.certainty == Certainty::Known ? (strideBits(storage.footprint, versions) + 7) / 8 : 0;
}

std::string formatShape(const std::vector<Extent>& shape) {
    std::vector<std::string> axes;
    axes.reserve(shape.size());
    for (const Extent& extent : shape) {
        const bool known = extent.certainty == Certainty::Known;
        axes.push_back(known ? std::to_string(extent.value) : extent.expression.empty() ? "?" : extent.expression);
    }
    return axes.empty() ? "1" : join(axes, " × ");
}

Message explainSize(const Storage& storage, int versions) {
    const Footprint& footprint = storage.footprint;
    const std::string shape = formatShape(storage.shape);
    const Message what = storage.dtype.empty() ? Message("{} is {} of an unknown dtype", storage.name, shape)
                                               : Message("{} is {} {}", storage.name, shape, storage.dtype);
    const std::optional<Bytes> one = bytesFor(storage, 1);
    if (!one) {
        return footprint.certainty == Certainty::RunTime ? Message("{}, which has no size at compile time.", what)
                                                         : Message("{}, and its size is not known.", what);
    }
    const Message sized = footprint.padding.empty()
                              ? Message("{} = {}", what, formatSize(*one))
                              : Message("{}; {}, giving {}", what, footprint.padding, formatSize(*one));
    if (versions < 2) {
        return {"{}.", sized};
    }
    const Bytes stride = strideFor(storage, versions);
    const std::string all = formatSize(*bytesFor(storage, versions));
    return stride == *one ? Message("{}, and {} versions make that {}.", sized, versions, all)
                          : Message("{}, and {} versions, each rounded up to {}, make that {}.", sized, versions,
                                    formatSize(stride), all);
}

}  // namespace tileplan
