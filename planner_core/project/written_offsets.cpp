#include "planner_core/project/written_offsets.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/size_samples.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/rewrite/symbolic/offsets.h"

namespace tileplan {
namespace {

using symbolic::Offsets;
using symbolic::Wording;
using Knobs = std::set<std::string>;

/// Each round keeps apart some buffers that the one before let overlap.
constexpr int kMostOffsetRounds = 4;
constexpr std::size_t kNamedInNote = 6;
/// The offsets follow fewer knobs before one of them gets longer than this.
constexpr std::size_t kShortText = 80;

bool areShort(const Offsets& offsets) {
    return offsets.unsolved.empty() &&
           std::ranges::all_of(offsets.changed, [](const auto& one) { return one.second.text.size() <= kShortText; });
}

std::set<StoragePair> badPairsOf(const Outcome& outcome) {
    std::set<StoragePair> pairs;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (isGrave(problem) && isBadSharing(problem) && problem.storages.size() == 2) {
            pairs.insert(std::minmax(problem.storages[0], problem.storages[1]));
        }
    }
    return pairs;
}

/// The offsets of one pool, and what they were found from.
struct SpelledPool {
    Offsets offsets;
    /// The samples that `offsets` has values for.
    std::vector<std::size_t> sizes;
    /// The knobs that its sizes depend on, and that count as numbers.
    Knobs unfollowed;
};

class OffsetSpeller {
public:
    OffsetSpeller(const Program& program, const ReadRequest& request, const PinnedFor& pinnedFor,
                  const std::stop_token& stop)
        : program_(program), stop_(stop), samples_(sampleSizes(program, request, pinnedFor.kernel.get(), stop)) {
        if (!samples_.empty()) {
            changed_ = changedKnobs(kernel(), pinnedFor.kernel.get());
            noteSharing(pinnedFor);
        }
    }

    SymbolicOffsets run() {
        if (samples_.size() < 2) {
            return {.notes = {translated(
                        "The offsets stay numbers: no other value of a parameter gives these pins other sizes.")}};
        }
        for (const Wording wording : {Wording::Shapes, Wording::Parameters}) {
            for (int round = 0; round < kMostOffsetRounds; ++round) {
                pools_.clear();
                for (PoolId pool = 0; pool < std::ssize(kernel().pools); ++pool) {
                    pools_.push_back(spellShortly(pool, wording));
                }
                const std::size_t wereFree = free_.size();
                if (!readsBack()) {
                    break;
                }
                if (free_.size() == wereFree || round + 1 == kMostOffsetRounds) {
                    return {edits(), notes()};
                }
            }
        }
        return {.notes = {
                    translated("The offsets stay numbers: no expression of the sizes can be read where they stand.")}};
    }

private:
    const Kernel& kernel() const { return *samples_.front().kernel; }

    /// Those of the pool's pinned buffers.
    Knobs knobsIn(PoolId pool) const {
        Knobs knobs;
        for (StorageId id = 0; id < std::ssize(kernel().storages); ++id) {
            if (kernel().storages[id].pool == pool && kernel().sourcePlan.choices[id].offset) {
                std::ranges::move(knobsOf(kernel(), id), std::inserter(knobs, knobs.end()));
            }
        }
        return knobs;
    }

    SpelledPool spell(PoolId pool, Wording wording, const Knobs& unfollowed) const {
        SpelledPool spelled{.unfollowed = unfollowed};
        std::vector<symbolic::Sample> kept;
        for (std::size_t size = 0; size < samples_.size(); ++size) {
            if (!unfollowed.contains(samples_[size].knob)) {
                spelled.sizes.push_back(size);
                kept.push_back({samples_[size].kernel, samples_[size].outcome});
            }
        }
        spelled.offsets = symbolic::findOffsets(kept, pool, wording, free_, program_.source()->text);
        return spelled;
    }

    /// Follows the knobs that have a new value, and each other knob that leaves the offsets short.
    SpelledPool spellShortly(PoolId pool, Wording wording) const {
        SpelledPool all = spell(pool, wording, {});
        Knobs left = knobsIn(pool);
        const auto isSampled = [&](const std::string& knob) {
            return std::ranges::count(samples_, knob, &SizeSample::knob) > 0;
        };
        if (areShort(all.offsets)) {
            // Only a shape can name a knob that had one value in all samples.
            std::erase_if(left, [&](const std::string& knob) { return wording == Wording::Shapes || isSampled(knob); });
            all.unfollowed = std::move(left);
            return all;
        }
        std::erase_if(left, [&](const std::string& knob) { return std::ranges::count(changed_, knob) > 0; });
        SpelledPool best = spell(pool, Wording::Parameters, left);
        for (const std::string& knob : left) {
            Knobs others = best.unfollowed;
            others.erase(knob);
            if (SpelledPool more = spell(pool, Wording::Parameters, others);
                isSampled(knob) && areShort(more.offsets)) {
                best = std::move(more);
            }
        }
        return best.offsets.unsolved.size() < all.offsets.unsolved.size() || best.offsets.unsolved.empty() ? best : all;
    }

    /// Buffers that the author had on the same bytes need not stay apart, if only smaller sizes have parted them.
    void noteSharing(const PinnedFor& pinnedFor) {
        const Outcome outcome = pinnedFor.kernel ? solve(*pinnedFor.kernel, pinnedFor.plan) : Outcome();
        for (const PoolOutcome& pool :
             outcome.verdict == Verdict::Rejected ? std::vector<PoolOutcome>() : outcome.pools) {
            std::vector<Span> spans;
            for (const int index : pool.blocks) {
                const Block& block = outcome.blocks[index];
                const StorageId id = block.pinned && block.range()
                                         ? kernel().findStorage(pinnedFor.kernel->storages[block.storage].name)
                                         : kNoStorage;
                if (id != kNoStorage) {
                    spans.push_back({id, block.space, *block.range()});
                }
            }
            for (const auto& [a, b] : findOverlaps(spans, symbolic::kMostPins * symbolic::kMostPins).pairs) {
                free_.insert(std::minmax(a.storage, b.storage));
            }
        }
        for (const auto& [a, b] : badPairsOf(outcome)) {
            doubted_.insert(std::minmax(kernel().findStorage(pinnedFor.kernel->storages[a].name),
                                        kernel().findStorage(pinnedFor.kernel->storages[b].name)));
        }
        doubted_.merge(badPairsOf(samples_.front().outcome));
    }

    std::vector<TextEdit> edits() const {
        const std::vector<StorageText> texts = textsOf(kernel());
        std::vector<TextEdit> all;
        for (const SpelledPool& pool : pools_) {
            for (const auto& [id, offset] : pool.offsets.changed) {
                all.push_back({texts[id].pinBegin, texts[id].pinEnd, offset.text});
            }
        }
        return all;
    }

    /// The pins that share bytes which they should not, and did not in the first place.
    std::set<StoragePair> newBadPairs(const Kernel& read, const Outcome& outcome) const {
        std::set<StoragePair> pairs = badPairsOf(outcome);
        std::erase_if(pairs, [&](const StoragePair& pair) {
            return !read.sourcePlan.choices[pair.first].offset || !read.sourcePlan.choices[pair.second].offset ||
                   doubted_.contains(pair);
        });
        return pairs;
    }

    /// Whether the new text gives the offsets that are meant at each size. Pairs that must not overlap there leave
    /// `free_`.
    bool readsBack() {
        try {
            edited_ = openProgram(applyTextEdits(*program_.source(), edits()), stop_, samples_.front().request.dialect);
        } catch (const InputError&) {
            return false;
        }
        trouble_.clear();
        for (std::size_t size = 0; size < samples_.size(); ++size) {
            const auto read = tryRead(*edited_, samples_[size].request, stop_).kernel;
            if (!read || read->storages.size() != kernel().storages.size() ||
                (size == 0 && read->sourcePlan != kernel().sourcePlan) || !hasOffsetsOf(size, *read)) {
                return false;
            }
            for (const StoragePair& pair : newBadPairs(*read, outcomeOfSource(*read))) {
                const SpelledPool& pool = pools_[kernel().storages[pair.first].pool];
                if (columnOf(pool, size) && pool.offsets.unsolved.empty()) {
                    free_.erase(pair);
                    trouble_ = trouble_.empty() ? describeTrouble(*read, pair) : trouble_;
                }
            }
        }
        return true;
    }

    /// Where the pool's offsets have their value for that sample; nothing if it proves nothing about them.
    static std::optional<std::size_t> columnOf(const SpelledPool& pool, std::size_t size) {
        const auto column = static_cast<std::size_t>(std::ranges::find(pool.sizes, size) - pool.sizes.begin());
        return column < pool.sizes.size() && pool.offsets.haveRoom[column] ? std::optional(column) : std::nullopt;
    }

    bool hasOffsetsOf(std::size_t size, const Kernel& read) const {
        return std::ranges::all_of(pools_, [&](const SpelledPool& pool) {
            const std::optional<std::size_t> column = columnOf(pool, size);
            return !column || std::ranges::all_of(pool.offsets.changed, [&](const auto& one) {
                return read.sourcePlan.choices[one.first].offset == one.second.values[*column];
            });
        });
    }

    std::string describeTrouble(const Kernel& read, const StoragePair& pair) const {
        std::vector<std::string> values;
        for (const Parameter& parameter : read.parameters) {
            if (parameter.isKnob && numberOf(parameter) != numberOf(kernel(), parameter.name)) {
                values.push_back(fmt::format("{}={}", parameter.name, parameter.value.value_or("")));
            }
        }
        return translated("With {}, {} and {} can no longer share their bytes. Check again when a size changes.",
                          listOfSome(values, kNamedInNote), read.storages[pair.first].name,
                          read.storages[pair.second].name);
    }

    /// What the knob must be a multiple of, since the pins break at a value in between that the kernel takes; or 1.
    std::int64_t stepNeededBy(const Parameter& knob) const {
        const std::int64_t value = numberOf(knob).value_or(1);
        for (std::int64_t step = stepAround(value); step > 1; step /= 2) {
            ReadRequest request = samples_.front().request;
            request.defines[knob.name] = std::to_string(value - step / 2);
            const auto read = tryRead(*edited_, request, stop_).kernel;
            if (!read || read->storages.size() != kernel().storages.size()) {
                continue;
            }
            const Outcome outcome = outcomeOfSource(*read);
            if (!newBadPairs(*read, outcome).empty() ||
                std::ranges::count(outcome.diagnostics, Code::Misaligned, &Diagnostic::code) > 0) {
                return step;
            }
        }
        return 1;
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> unsolved;
        Knobs unfollowed;
        Knobs named;
        for (const SpelledPool& pool : pools_) {
            std::ranges::transform(pool.offsets.unsolved, std::back_inserter(unsolved),
                                   [&](StorageId id) { return kernel().storages[id].name; });
            unfollowed.insert(pool.unfollowed.begin(), pool.unfollowed.end());
            if (!pool.offsets.changed.empty()) {
                named.merge(knobsIn(kernel().storages[pool.offsets.changed.begin()->first].pool));
            }
        }
        std::vector<std::string> all(trouble_.empty() ? 0 : 1, trouble_);
        if (!unsolved.empty()) {
            all.push_back(
                translated("No expression was found for the offset of {} that holds at other sizes, so what is "
                           "written is right for these sizes only.",
                           listOfSome(unsolved, kNamedInNote)));
        }
        if (!unfollowed.empty()) {
            all.push_back(translated("To stay short, some offsets do not follow {}. Fit again when that changes.",
                                     listOf(std::vector(unfollowed.begin(), unfollowed.end()))));
        }
        std::vector<std::string> steps;
        for (const Parameter& knob : kernel().parameters) {
            const bool isFollowed = unsolved.empty() && named.contains(knob.name) && !unfollowed.contains(knob.name);
            if (const std::int64_t step = isFollowed ? stepNeededBy(knob) : 1; step > 1) {
                steps.push_back(translated("{} a multiple of {}", knob.name, step));
            }
        }
        if (!steps.empty()) {
            all.push_back(translated("The offsets leave no room for padding, so keep {}.", listOf(steps)));
        }
        return all;
    }

    const Program& program_;
    const std::stop_token& stop_;
    std::vector<SizeSample> samples_;
    /// The knobs that have another value than the pins were chosen for.
    std::vector<std::string> changed_;
    std::set<StoragePair> free_;
    /// The pairs whose sharing has a problem that no expression causes.
    std::set<StoragePair> doubted_;
    /// The last try, its text, and the first sharing that went wrong in it at another size.
    std::vector<SpelledPool> pools_;
    std::shared_ptr<const Program> edited_;
    std::string trouble_;
};

}  // namespace

SymbolicOffsets spellOffsets(const Program& program, const ReadRequest& request, const PinnedFor& pinnedFor,
                             const std::stop_token& stop) {
    return OffsetSpeller(program, request, pinnedFor, stop).run();
}

}  // namespace tileplan
