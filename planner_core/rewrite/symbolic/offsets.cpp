#include "planner_core/rewrite/symbolic/offsets.h"

#include <algorithm>
#include <span>

#include "planner_core/kernel/knobs.h"

namespace tileplan::symbolic {
namespace {

/// A longer one would help no reader.
constexpr std::size_t kLongestText = 300;

/// An address at each size, and its expression if that is known.
struct Bound {
    Values values;
    std::optional<Sum> sum;

    static Bound of(const Sum& sum) { return {sum.values(), sum}; }

    Bound operator+(const Bound& other) const {
        Bound total{values, sum && other.sum ? std::optional(*sum + *other.sum) : std::nullopt};
        std::ranges::transform(values, other.values, total.values.begin(), std::plus());
        return total;
    }
};

/// The highest of these.
using Bounds = std::vector<Bound>;

Values highestOf(const Bounds& bounds) {
    Values highest = bounds.front().values;
    for (const Bound& bound : bounds) {
        std::ranges::transform(highest, bound.values, highest.begin(), std::ranges::max);
    }
    return highest;
}

struct Stacked {
    StorageId storage = kNoStorage;
    ByteRange range;
    Bound size;
    Bounds start;
};

class PoolOffsets {
public:
    PoolOffsets(const std::vector<Sample>& samples, const SizeFormulas& sizes, PoolId pool,
                const std::set<StoragePair>& free, std::string_view source)
        : samples_(samples),
          kernel_(*samples.front().kernel),
          sizes_(sizes),
          pool_(kernel_.pools[pool]),
          free_(free),
          source_(source),
          texts_(textsOf(kernel_)),
          counts_(samples.size(), true) {
        const Outcome& outcome = samples.front().outcome;
        for (const int index : outcome.pools[pool].blocks) {
            const Block& block = outcome.blocks[index];
            const bool isStated = block.pinned || kernel_.storages[block.storage].address.fixedOffset;
            if (isStated && block.range() && !block.dropped && outcome.blockOf(block.storage) == &block) {
                stack_.push_back({block.storage, *block.range()});
            }
        }
        std::ranges::stable_sort(stack_, {}, [](const Stacked& one) { return one.range.begin; });
    }

    Offsets run() {
        Offsets all;
        if (stack_.size() > kMostPins) {
            std::ranges::transform(stack_, std::inserter(all.unsolved, all.unsolved.end()), &Stacked::storage);
            stack_.clear();
        }
        for (Stacked& one : stack_) {
            const std::optional<Sum> size = sizes_.of(one.storage);
            one.size = size ? Bound::of(*size) : Bound{sizes_.bytesOf(one.storage)};
        }
        // The first pass shows at which sizes the pool overflows whatever is written.
        Offsets ignored;
        stackUp(ignored);
        for (const Stacked& one : stack_) {
            const Values ends = highestOf(endsOf(one));
            for (std::size_t size = 1; size < ends.size(); ++size) {
                counts_[size] = counts_[size] && ends[size] <= pool_.capacity;
            }
        }
        stackUp(all);
        all.haveRoom = counts_;
        return all;
    }

private:
    Bound constant(Bytes number) const { return Bound::of(Sum::constant(number, samples_.size())); }

    static Bounds endsOf(const Stacked& one) {
        Bounds ends = one.start;
        std::ranges::for_each(ends, [&](Bound& bound) { bound = bound + one.size; });
        return ends;
    }

    bool holdsWhereItCounts(const auto& holds) const {
        for (std::size_t size = 0; size < counts_.size(); ++size) {
            if (counts_[size] && !holds(size)) {
                return false;
            }
        }
        return true;
    }

    /// Few of them that give the highest at each size that counts.
    Bounds fewest(const Bounds& bounds) const {
        const Values highest = highestOf(bounds);
        std::vector<bool> open = counts_;
        Bounds kept;
        while (std::ranges::count(open, true) > 0) {
            const auto worth = [&](const Bound& bound) {
                int covered = 0;
                for (std::size_t size = 0; size < open.size(); ++size) {
                    covered += open[size] && bound.values[size] == highest[size] ? 1 : 0;
                }
                return std::pair(covered, bound.sum.has_value());
            };
            const Bound& best = kept.emplace_back(*std::ranges::max_element(bounds, {}, worth));
            for (std::size_t size = 0; size < open.size(); ++size) {
                open[size] = open[size] && best.values[size] != highest[size];
            }
        }
        return kept;
    }

    /// The end of a share of `host`, for what starts within it.
    Bounds within(const Stacked& host, Bytes offset) const {
        const std::optional<Sum> part = host.size.sum && host.size.values.front() > 0
                                            ? host.size.sum->share(offset - host.range.begin, host.size.values.front())
                                            : std::nullopt;
        const auto isAligned = [&](Bytes value) { return value % pool_.alignment == 0; };
        return part && std::ranges::all_of(part->values(), isAligned)
                   ? endsOf({.size = Bound::of(*part), .start = host.start})
                   : Bounds();
    }

    /// Where the unit has to start, at the least. `gap` is set to what the plan leaves above that.
    Bounds floorOf(std::span<const Stacked> lower, std::span<const Stacked> unit, Bytes& gap) const {
        const Bytes offset = unit.front().range.begin;
        Bounds bounds{constant(0)};
        for (const Stacked& other : lower) {
            const auto isFree = [&](const Stacked& own) {
                return free_.contains(std::minmax(own.storage, other.storage));
            };
            if (other.range.begin + other.size.values.front() <= offset && !std::ranges::all_of(unit, isFree)) {
                std::ranges::move(endsOf(other), std::back_inserter(bounds));
            }
        }
        gap = offset - highestOf(bounds).front();
        for (auto host = lower.rbegin(); gap > 0 && host != lower.rend(); ++host) {
            const bool reaches = offset <= host->range.begin + host->size.values.front();
            for (const Bound& bound : reaches ? within(*host, offset) : Bounds()) {
                bounds.push_back(bound);
                gap = 0;
            }
        }
        return fewest(bounds);
    }

    /// What the source gives at each size; nothing if it gives none at some.
    std::optional<Values> statedOf(StorageId storage) const {
        Values values;
        for (const Sample& sample : samples_) {
            const Block& block = *sample.outcome.blockOf(storage);
            if (!block.offset || block.pinned != samples_.front().outcome.blockOf(storage)->pinned) {
                return std::nullopt;
            }
            values.push_back(*block.offset);
        }
        return values;
    }

    /// The start of a pin that is left as the source has it.
    Bounds asStated(StorageId storage, const Values& values, const Bounds& ours) const {
        const Values same = highestOf(ours);
        if (holdsWhereItCounts([&](std::size_t size) { return values[size] == same[size]; })) {
            return ours;
        }
        const StorageText& own = texts_[storage];
        const std::string text(source_.substr(own.pinBegin, own.pinEnd - own.pinBegin));
        if (std::ranges::count(values, values.front()) == std::ssize(values)) {
            return {constant(values.front())};
        }
        return {sizes_.isUsable(text) ? Bound::of(Sum::of(text, values)) : Bound{values}};
    }

    /// Empty if it has none.
    std::string textOf(const Bounds& bounds) const {
        std::vector<Sum> sums;
        for (const Bound& bound : bounds) {
            if (!bound.sum) {
                return {};
            }
            sums.push_back(*bound.sum);
        }
        const std::string text = Sum::textOfLargest(sums, kernel_.sourceMap->arithmetic());
        return text.size() <= kLongestText ? text : "";
    }

    /// The start of the unit: as one of its computed pins has it, if that is right at every size.
    Bounds startOf(std::span<const Stacked> lower, std::span<const Stacked> unit) const {
        Bytes gap = 0;
        Bounds bounds = floorOf(lower, unit, gap);
        const Values floor = highestOf(bounds);
        std::ranges::for_each(bounds, [&](Bound& bound) { bound = bound + constant(gap); });
        for (const Stacked& own : unit) {
            const std::optional<Values> stated =
                texts_[own.storage].isPinComputed ? statedOf(own.storage) : std::nullopt;
            if (stated && holdsWhereItCounts([&](std::size_t size) {
                    return (*stated)[size] >= floor[size] && (*stated)[size] % pool_.alignment == 0;
                })) {
                return asStated(own.storage, *stated, bounds);
            }
        }
        return bounds;
    }

    void settle(Stacked& own, const Bounds& start, Offsets& all) const {
        const Values values = highestOf(start);
        const StorageText& text = texts_[own.storage];
        const std::optional<Values> stated = statedOf(own.storage);
        const bool isRight =
            stated && holdsWhereItCounts([&](std::size_t size) { return (*stated)[size] == values[size]; });
        const bool isNumber = start.size() == 1 && start.front().sum && start.front().sum->isConstant();
        const std::string spelled = text.pinEnd > text.pinBegin ? textOf(start) : "";
        own.start = start;
        if (isRight && (text.isPinComputed || isNumber || spelled.empty())) {
            return;
        }
        if (!spelled.empty()) {
            all.changed[own.storage] = {spelled, values};
            return;
        }
        own.start = stated ? asStated(own.storage, *stated, start) : Bounds{constant(own.range.begin)};
        if (!kernel_.storages[own.storage].address.fixedOffset) {
            all.unsolved.insert(own.storage);
        }
    }

    void stackUp(Offsets& all) {
        for (auto first = stack_.begin(); first != stack_.end();) {
            const auto end = std::find_if(first, stack_.end(),
                                          [&](const Stacked& one) { return one.range.begin != first->range.begin; });
            const Bounds start = startOf({stack_.begin(), first}, {first, end});
            for (; first != end; ++first) {
                settle(*first, start, all);
            }
        }
    }

    const std::vector<Sample>& samples_;
    const Kernel& kernel_;
    const SizeFormulas& sizes_;
    const Pool& pool_;
    const std::set<StoragePair>& free_;
    std::string_view source_;
    std::vector<StorageText> texts_;
    /// By start.
    std::vector<Stacked> stack_;
    /// As Offsets::haveRoom.
    std::vector<bool> counts_;
};

}  // namespace

Offsets findOffsets(const std::vector<Sample>& samples, PoolId pool, Wording wording, const std::set<StoragePair>& free,
                    std::string_view source) {
    const SizeFormulas sizes(samples, wording);
    return PoolOffsets(samples, sizes, pool, free, source).run();
}

}  // namespace tileplan::symbolic
