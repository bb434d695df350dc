#include "planner_core/dialects/tilelang_ascend/slice_terms.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace tileplan::tilelang_ascend {

namespace {

bool restsOnUnknown(const Terms& terms, TermId id, std::set<TermId>& seen) {
    return id != kNoTerm && seen.insert(id).second &&
           (terms[id].op == Term::Op::Unknown || terms[id].op == Term::Op::Variable ||
            std::ranges::any_of(terms[id].operands,
                                [&](TermId operand) { return restsOnUnknown(terms, operand, seen); }));
}

/// From 0 to `most`, if it rests on an unknown.
Amount keptWithin(Amount amount, std::int64_t most) {
    std::set<TermId> seen;
    return !amount.value() && restsOnUnknown(*amount.terms, amount.id, seen)
               ? amount.with(Term::Op::Min, most).with(Term::Op::Max, 0)
               : amount;
}

}  // namespace

std::optional<SliceTerms> SliceTerms::of(const pykernel::Part& part, int scope, pykernel::TermMaker& maker) {
    const std::vector<py::Value>& shape = part.buffer->shape;
    const auto type = pykernel::dataTypeOf(part.buffer->dtype);
    if (!type || part.axes.size() != shape.size()) {
        return std::nullopt;
    }
    Terms& terms = maker.terms();
    SliceTerms slice{.bits = type->bits};
    slice.axes.resize(2 - std::min<std::size_t>(shape.size(), 2),
                      {1, {&terms, terms.constant(0)}, {&terms, terms.constant(1)}});
    std::int64_t all = type->bits;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::int64_t size = shape[i].asInt().value_or(0);
        all = checkedMultiply(all, size).value_or(0);
        if (all < 1 || all > kMaxBytes) {
            return std::nullopt;
        }
        const Amount start{&terms, maker.of(part.axes[i].start, scope)};
        const Amount extent = keptWithin({&terms, maker.of(part.axes[i].extent, scope)}, size);
        const std::int64_t least = std::clamp<std::int64_t>(extent.value().value_or(1), 1, size);
        slice.axes.push_back({size, i == 0 ? start : keptWithin(start, size - least), extent});
    }
    return slice;
}

Amount SliceTerms::constant(std::int64_t value) const {
    Terms* terms = columns().start.terms;
    return {terms, terms->constant(value)};
}

Amount SliceTerms::bytesOf(Amount elements) const {
    return bits % 8 == 0 ? elements * (bits / 8) : elements * bits / 8;
}

Amount SliceTerms::elements() const {
    Amount count = constant(1);
    for (const Axis& axis : axes) {
        count = count * axis.extent;
    }
    return count;
}

Amount SliceTerms::matrix() const {
    Amount index = constant(0);
    for (std::size_t i = 0; i + 2 < axes.size(); ++i) {
        index = index * axes[i].size + axes[i].start;
    }
    return index;
}

Amount SliceTerms::firstElement() const {
    return (matrix() * rows().size + rows().start) * columns().size + columns().start;
}

std::optional<bool> SliceTerms::hasGaps() const {
    std::optional<bool> gaps = false;
    bool repeats = false;
    for (const Axis& axis : axes) {
        const std::optional<std::int64_t> extent = axis.extent.value();
        if (repeats && extent && *extent < axis.size) {
            return true;
        }
        gaps = repeats && !extent ? std::nullopt : gaps;
        repeats = repeats || extent.value_or(axis.size) > 1;
    }
    return gaps;
}

Bursts SliceTerms::flat(Amount count) const {
    return {bytesOf(firstElement()).id, bytesOf(count).id};
}

Bursts SliceTerms::asIndexed() const {
    Bursts bursts;
    Amount length = constant(1);
    std::optional<Amount> count;
    std::int64_t pitch = 0;
    std::int64_t stride = 1;
    for (const Axis& axis : std::views::reverse(axes)) {
        if (axis.extent.value() == 1) {
            // It adds no bytes.
        } else if (!count && length.value() == stride) {
            length = axis.extent * stride;
        } else {
            if (count) {
                length = length + (*count - 1) * pitch;
                bursts.isExact = false;
            }
            count = axis.extent;
            pitch = stride;
        }
        stride *= axis.size;
    }
    bursts.start = bytesOf(firstElement()).id;
    bursts.length = bytesOf(length).id;
    bursts.count = count ? count->id : kNoTerm;
    bursts.stride = pitch * bits / 8;
    return bursts;
}

Bursts SliceTerms::inFractals(Amount first, Amount rowCount, Amount columnCount) const {
    const std::int64_t strip = stripWidth(bits);
    const Amount strips = (columnCount + (strip - 1)) / strip;
    const Bytes stride = roundUp(rows().size, kFractalLength) * kBlockBytes;
    const Amount length = rowCount * kBlockBytes;
    return length.value() == stride ? Bursts{bytesOf(first).id, (strips * stride).id}
                                    : Bursts{bytesOf(first).id, length.id, strips.id, stride};
}

std::int64_t SliceTerms::matrixStride(Fractals fractals) const {
    return spanOfMatrix(rows().size, columns().size, bits, fractals);
}

Amount SliceTerms::firstInFractals() const {
    const std::int64_t strip = stripWidth(bits);
    const Amount row = columns().start / strip * roundUp(rows().size, kFractalLength) + rows().start;
    return matrix() * matrixStride(Fractals::Zn) + row * strip + columns().start % strip;
}

}  // namespace tileplan::tilelang_ascend
