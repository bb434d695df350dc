#include "planner_core/kernel/layout.h"

#include <fmt/format.h>

#include "planner_core/base/text.h"

namespace tileplan {

namespace {

constexpr std::int64_t kFractalRows = 16;
constexpr std::int64_t kBlockBits = 256;
constexpr std::int64_t kMaxSlotBits = kMaxBytes / kMaxVersions * 8;

/// What the last two axes are rounded up to.
struct Steps {
    std::int64_t rows = 1;
    std::int64_t columns = 1;
};

std::int64_t elementsPerBlock(int bits) {
    return std::max<std::int64_t>(1, kBlockBits / bits);
}

Steps stepsOf(Layout layout, int bits) {
    switch (layout) {
        case Layout::MajorK:
        case Layout::Nz:
            return {kFractalRows, elementsPerBlock(bits)};
        case Layout::MajorMn:
            return {elementsPerBlock(bits), kFractalRows};
        case Layout::L0c:
        case Layout::UbNz:
            return {kFractalRows, kFractalRows};
        case Layout::ScaleFactor:
            return {kFractalRows, 1};
        case Layout::None:
        case Layout::CompactNz:
            break;
    }
    return {};
}

Message refusalOf(const LaidOut& buffer, const std::vector<std::int64_t>& axes) {
    const Layout layout = buffer.layout;
    if (layout == Layout::None) {
        return {};
    }
    if (axes.size() < 2) {
        return Message("the {} layout needs two or more axes", layoutName(layout));
    }
    const auto unlessMultiple = [&](std::int64_t length, const Message& axis, std::int64_t step) {
        return step <= 1 || length % step == 0
                   ? Message()
                   : Message("the {} layout needs a multiple of {} {}, not {}", layoutName(layout), step, axis, length);
    };
    switch (layout) {
        case Layout::MajorK:
        case Layout::Nz:
            return unlessMultiple(axes.back(), "columns", buffer.kAlign);
        case Layout::MajorMn:
            return unlessMultiple(axes[axes.size() - 2], "rows", buffer.kAlign);
        case Layout::ScaleFactor:
            return unlessMultiple(axes.back(), "columns", 16 / buffer.elementBits);
        case Layout::CompactNz:
            return unlessMultiple(axes.back(), "columns", elementsPerBlock(buffer.elementBits));
        default:
            return {};
    }
}

std::int64_t bitsOf(const std::vector<std::int64_t>& axes, int elementBits) {
    std::int64_t bits = elementBits;
    for (const std::int64_t axis : axes) {
        const auto product = checkedMultiply(bits, axis);
        if (!product || *product > kMaxSlotBits) {
            throw InputError(Message("a buffer of more than {} GiB is past tileplan's limit", kMaxSlotBits >> 33));
        }
        bits = *product;
    }
    return bits;
}

Certainty certaintyOf(const LaidOut& buffer) {
    Certainty certainty = buffer.elementBits > 0 ? Certainty::Known : Certainty::Unknown;
    for (const Extent& extent : buffer.shape) {
        if (extent.certainty == Certainty::RunTime || (extent.certainty == Certainty::Known && extent.value < 1)) {
            return Certainty::RunTime;
        }
        if (extent.certainty == Certainty::Unknown) {
            certainty = Certainty::Unknown;
        }
    }
    return certainty;
}

}  // namespace

std::string_view layoutName(Layout layout) {
    constexpr std::string_view kNames[] = {"none", "major_k", "major_mn", "nz", "l0c", "ub_nz", "sf", "compact_nz"};
    return kNames[static_cast<int>(layout)];
}

const std::vector<Layout>& allLayouts() {
    static const std::vector<Layout> kAll = {Layout::None, Layout::MajorK, Layout::MajorMn,     Layout::Nz,
                                             Layout::L0c,  Layout::UbNz,   Layout::ScaleFactor, Layout::CompactNz};
    return kAll;
}

std::optional<Layout> findLayout(std::string_view name) {
    const auto found = std::ranges::find(allLayouts(), name, layoutName);
    return found == allLayouts().end() ? std::nullopt : std::optional(*found);
}

Measured measure(const LaidOut& buffer) {
    Measured measured;
    Footprint& footprint = measured.footprint;
    footprint.certainty = certaintyOf(buffer);
    footprint.versionAlignment = buffer.inUb ? kBlockBits / 8 : 1;
    footprint.layout = buffer.layout == Layout::None ? "" : layoutName(buffer.layout);
    if (footprint.certainty != Certainty::Known) {
        return measured;
    }

    std::vector<std::int64_t> axes(buffer.shape.size());
    std::ranges::transform(buffer.shape, axes.begin(), &Extent::value);
    footprint.dataBits = bitsOf(axes, buffer.elementBits);
    measured.refusal = refusalOf(buffer, axes);

    std::vector<Message> padding;
    using Id = Pattern<std::string, std::string>;
    const auto pad = [&](std::int64_t& axis, std::int64_t step, Id one, Id other) {
        if (axis % step != 0 && (!buffer.inUb || axis > step)) {
            padding.emplace_back(axis == 1 ? one : other, formatGrouped(axis), roundUp(axis, step));
            axis = roundUp(axis, step);
        }
    };
    if (buffer.layout != Layout::None && measured.refusal.empty()) {
        const Steps steps = stepsOf(buffer.layout, buffer.elementBits);
        pad(axes[axes.size() - 2], steps.rows, "{} row pads to {}", "{} rows pad to {}");
        pad(axes.back(), steps.columns, "{} column pads to {}", "{} columns pad to {}");
    }
    footprint.slotBits = bitsOf(axes, buffer.elementBits);

    if (buffer.inUb && buffer.manualVersions >= 2 && !axes.empty() && buffer.manualVersions == axes.front()) {
        const std::int64_t slice = footprint.slotBits / axes.front();
        if (slice % kBlockBits != 0) {
            const Message slices("each of its {} slices pads from {} to {}", axes.front(), formatSize((slice + 7) / 8),
                                 formatSize(roundUp(slice, kBlockBits) / 8));
            padding.push_back(slices);
            footprint.slotBits = bitsOf({axes.front(), roundUp(slice, kBlockBits)}, 1);
        }
    }
    footprint.padding = listOf(padding);
    return measured;
}

}  // namespace tileplan
