#include "planner_core/rewrite/symbolic/sizes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan::symbolic {
namespace {

/// The rows of a fractal.
constexpr std::int64_t kTileRows = 16;
/// Products of up to three are tried among so many.
constexpr std::size_t kMostKnobs = 12;

bool isSame(const Values& values) {
    return std::ranges::count(values, values.front()) == std::ssize(values);
}

Values across(const std::vector<Sample>& samples, const auto& valueIn) {
    Values values(samples.size());
    std::ranges::transform(samples, values.begin(), valueIn);
    return values;
}

}  // namespace

SizeFormulas::SizeFormulas(const std::vector<Sample>& samples, Wording wording)
    : samples_(samples),
      kernel_(*samples.front().kernel),
      wording_(wording),
      arithmetic_(kernel_.sourceMap->arithmetic()),
      texts_(textsOf(kernel_)) {
    for (const auto* list : {&kernel_.parameters, &kernel_.derived}) {
        for (const Parameter& parameter : *list) {
            const Values values =
                across(samples, [&](const Sample& one) { return numberOf(*one.kernel, parameter.name).value_or(0); });
            if (std::ranges::min(values) > 0 && !isSame(values) && isUsable(parameter.name)) {
                (parameter.isKnob && knobs_.size() < kMostKnobs ? knobs_ : derived_)
                    .push_back(Sum::of(parameter.name, values));
            }
        }
    }
}

bool SizeFormulas::isUsable(const std::string& text) const {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter >= 0x80 ||
               std::string_view("_ +-*/%()<").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    return !text.empty() && std::ranges::all_of(text, isPlain) &&
           std::ranges::all_of(namesIn(text),
                               [&](const std::string& name) { return kernel_.sourceMap->offsetMayName(name); });
}

Values SizeFormulas::bytesOf(StorageId storage) const {
    const Bytes alignment = kernel_.pools[kernel_.storages[storage].pool].alignment;
    return across(samples_, [&](const Sample& one) {
        const Block& block = *one.outcome.blockOf(storage);
        return block.dropped ? 0 : roundUp(block.bytes.value_or(0), alignment);
    });
}

std::optional<Sum> SizeFormulas::scaledTo(const Sum& product, const Values& values) const {
    if (values.front() <= 0) {
        return std::nullopt;
    }
    const std::int64_t common = std::gcd(values.front(), product.values().front());
    const std::int64_t divisor = product.values().front() / common;
    // A larger one is a coincidence.
    if (divisor > kBlockBytes * 8) {
        return std::nullopt;
    }
    const Sum scaled = product.over(divisor, arithmetic_).times(values.front() / common);
    return scaled.values() == values ? std::optional(scaled) : std::nullopt;
}

std::optional<Sum> SizeFormulas::fromParameters(const Values& values) const {
    std::vector<Sum> products = knobs_;
    for (auto a = knobs_.begin(); a != knobs_.end(); ++a) {
        for (auto b = a; b != knobs_.end(); ++b) {
            products.push_back(*a * *b);
            std::transform(b, knobs_.end(), std::back_inserter(products), [&](const Sum& c) { return *a * *b * c; });
        }
    }
    // Last, since a derived value is less often in scope.
    products.insert(products.end(), derived_.begin(), derived_.end());
    for (const Sum& product : products) {
        if (std::optional<Sum> scaled = scaledTo(product, values)) {
            return scaled;
        }
    }
    return std::nullopt;
}

std::optional<Sum> SizeFormulas::termFor(const std::string& text, const Values& values) const {
    if (wording_ == Wording::Shapes && isUsable(text) && (!namesIn(text).empty() || isSame(values))) {
        return namesIn(text).empty() ? Sum::constant(values.front(), values.size()) : Sum::of(text, values);
    }
    return isSame(values) ? Sum::constant(values.front(), values.size()) : fromParameters(values);
}

std::optional<Sum> SizeFormulas::fromShape(StorageId storage, const std::function<bool(const Values&)>& isRight) const {
    const Storage& own = kernel_.storages[storage];
    std::vector<Sum> axes;
    for (std::size_t axis = 0; axis < own.shape.size(); ++axis) {
        const std::optional<Sum> extent = termFor(own.shape[axis].expression, across(samples_, [&](const Sample& one) {
                                                      const std::vector<Extent>& shape =
                                                          one.kernel->storages[storage].shape;
                                                      return axis < shape.size() ? shape[axis].value : 0;
                                                  }));
        if (!extent) {
            return std::nullopt;
        }
        axes.push_back(*extent);
    }
    const std::optional<Sum> count =
        termFor(texts_[storage].count,
                across(samples_, [&](const Sample& one) { return one.outcome.blockOf(storage)->versions; }));
    if (!count || own.elementBits <= 0) {
        return std::nullopt;
    }
    const Bytes alignment = kernel_.pools[own.pool].alignment;
    const std::int64_t block = std::max<std::int64_t>(kBlockBytes * 8 / own.elementBits, 1);
    // What the last axis and the one before it may be padded to.
    for (const auto& steps : std::initializer_list<std::array<std::int64_t, 2>>{
             {1, 1}, {block, 1}, {block, kTileRows}, {kTileRows, kTileRows}, {kTileRows, block}}) {
        Sum bits = Sum::constant(own.elementBits, samples_.size());
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const std::size_t fromEnd = axes.size() - 1 - axis;
            bits = bits * axes[axis].roundedUp(fromEnd < steps.size() ? steps[fromEnd] : 1, arithmetic_);
        }
        // Each of two vector cores may take half.
        for (const std::int64_t perByte : {8, 16}) {
            const Sum slot = bits.roundedUp(perByte, arithmetic_).over(perByte, arithmetic_);
            for (const Sum& all :
                 {slot * *count, slot.roundedUp(own.footprint.versionAlignment, arithmetic_) * *count}) {
                if (Sum size = all.roundedUp(alignment, arithmetic_); isRight(size.values())) {
                    return size;
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<Sum> SizeFormulas::of(StorageId storage) const {
    const Values bytes = bytesOf(storage);
    std::optional<Sum> size = fromShape(storage, [&](const Values& values) { return values == bytes; });
    size = size ? size : termFor("", bytes);
    // The last rows of a short L1 tile take no padding.
    const auto covers = [&](const Values& values) {
        return values.front() == bytes.front() && std::ranges::equal(values, bytes, std::greater_equal());
    };
    return size ? size : fromShape(storage, covers);
}

}  // namespace tileplan::symbolic
