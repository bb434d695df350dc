#include "planner_core/project/written_offsets.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/project/attempt.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/rewrite/symbolic/offsets.h"

namespace tileplan {
namespace {

using symbolic::Offsets;
using symbolic::Sample;

constexpr std::size_t kMostSamples = 64;
constexpr std::size_t kMostSampledCalls = 16;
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

class OffsetSpeller {
public:
    OffsetSpeller(const Program& program, const ReadRequest& request, const PinnedFor& pinnedFor,
                  const std::stop_token& stop)
        : program_(program), stop_(stop) {
        addSample(request);
        if (!samples_.empty()) {
            addSamples(request, pinnedFor.kernel.get());
            noteSharing(pinnedFor);
        }
    }

    SymbolicOffsets run() {
        if (samples_.size() < 2) {
            return {.notes = {"The offsets stay numbers: no other value of a parameter gives other sizes."}};
        }
        std::vector wordings{symbolic::Wording::Shapes, symbolic::Wording::Parameters};
        if (!areShort(symbolic::findOffsets(samples_, wordings.front(), free_, program_.source()->text))) {
            followFewerKnobs();
        }
        // A shape would name knobs that the offset does not follow.
        wordings.erase(wordings.begin(), wordings.begin() + (unfollowed_.empty() ? 0 : 1));
        for (const symbolic::Wording wording : wordings) {
            for (int round = 0; round < kMostOffsetRounds; ++round) {
                const Offsets offsets = symbolic::findOffsets(samples_, wording, free_, program_.source()->text);
                const std::size_t wereFree = free_.size();
                if (!readsBack(offsets)) {
                    break;
                }
                if (free_.size() == wereFree || round + 1 == kMostOffsetRounds) {
                    return {editsOf(offsets), notesOn(offsets)};
                }
            }
        }
        return {.notes = {"The offsets stay numbers: no expression of the sizes can be read where they stand."}};
    }

private:
    const Kernel& kernel() const { return *samples_.front().kernel; }

    /// Those of `all`, which has one for each sample, that vary none of these knobs.
    template <typename Item>
    std::vector<Item> without(const std::vector<std::string>& knobs, const std::vector<Item>& all) const {
        std::vector<Item> kept;
        for (std::size_t size = 0; size < all.size(); ++size) {
            if (std::ranges::count(knobs, varied_[size]) == 0) {
                kept.push_back(all[size]);
            }
        }
        return kept;
    }

    /// Keeps the samples of the knobs that have a new value, and of each other knob that leaves the offsets short.
    void followFewerKnobs() {
        std::vector<std::string> left;
        std::ranges::unique_copy(varied_, std::back_inserter(left));
        std::erase_if(left, [&](const std::string& knob) { return knob.empty() || changed_.contains(knob); });
        for (const std::string& knob : std::vector(left)) {
            std::vector<std::string> others = left;
            std::erase(others, knob);
            if (areShort(symbolic::findOffsets(without(others, samples_), symbolic::Wording::Parameters, free_,
                                               program_.source()->text))) {
                left = std::move(others);
            }
        }
        if (std::vector<Sample> kept = without(left, samples_); kept.size() > 1) {
            samples_ = std::move(kept);
            requests_ = without(left, requests_);
            varied_ = without(left, varied_);
            unfollowed_ = std::move(left);
        }
    }

    /// Unless it has other buffers than the first, or the same sizes as one that is there.
    void addSample(const ReadRequest& request, const std::string& knob = {}) {
        const auto read = samples_.size() < kMostSamples ? tryRead(program_, request, stop_).kernel : nullptr;
        if (!read) {
            return;
        }
        Sample sample{read, solve(*read, read->sourcePlan)};
        const auto placeOf = [](const Storage& storage) {
            return std::tuple(storage.name, storage.pool, storage.dtype, storage.footprint.certainty);
        };
        const auto isTwin = [&](const Sample& other) {
            return std::ranges::equal(sample.outcome.blocks, other.outcome.blocks, {}, &Block::bytes, &Block::bytes);
        };
        if (samples_.empty() || (std::ranges::equal(read->storages, kernel().storages, {}, placeOf, placeOf) &&
                                 std::ranges::none_of(samples_, isTwin))) {
            samples_.push_back(std::move(sample));
            requests_.push_back(requestFor(*read, request));
            varied_.push_back(knob);
        }
    }

    void addSamples(const ReadRequest& request, const Kernel* earlier) {
        const std::vector<OwnCall> calls = program_.calls(request, stop_).calls;
        for (std::size_t index = 0; index < std::min(calls.size(), kMostSampledCalls); ++index) {
            ReadRequest other = request;
            other.call = calls[index].number;
            addSample(other);
        }
        std::vector<Parameter> knobs = kernel().parameters;
        std::erase_if(knobs, [](const Parameter& one) { return !one.isKnob || numberOf(one) < 1; });
        const auto earlierOf = [&](const Parameter& knob) {
            return numberOf(earlier != nullptr ? *earlier : kernel(), knob.name).value_or(*numberOf(knob));
        };
        // There may not be room for the samples of all.
        std::ranges::stable_partition(knobs, [&](const Parameter& one) { return earlierOf(one) != numberOf(one); });
        for (const Parameter& knob : knobs) {
            const std::int64_t value = *numberOf(knob);
            const std::int64_t before = earlierOf(knob);
            if (before != value) {
                changed_.insert(knob.name);
            }
            for (const std::int64_t tried : {before, value % 2 == 0 ? value / 2 : value,
                                             value + std::min(value, kMaxBytes), value + stepAround(value)}) {
                if (tried != value) {
                    ReadRequest other = request;
                    other.defines[knob.name] = std::to_string(tried);
                    addSample(other, knob.name);
                }
            }
        }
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

    std::vector<TextEdit> editsOf(const Offsets& offsets) const {
        const std::vector<StorageText> texts = textsOf(kernel());
        std::vector<TextEdit> edits;
        for (const auto& [id, offset] : offsets.changed) {
            edits.push_back({texts[id].pinBegin, texts[id].pinEnd, offset.text});
        }
        return edits;
    }

    /// Whether the new text gives the offsets that are meant at each size. Pairs that must not overlap there leave
    /// `free_`.
    bool readsBack(const Offsets& offsets) {
        std::shared_ptr<const Program> edited;
        try {
            edited =
                openProgram(applyTextEdits(*program_.source(), editsOf(offsets)), stop_, requests_.front().dialect);
        } catch (const InputError&) {
            return false;
        }
        trouble_.clear();
        for (std::size_t size = 0; size < samples_.size(); ++size) {
            const auto read = tryRead(*edited, requests_[size], stop_).kernel;
            if (!read || read->storages.size() != kernel().storages.size() ||
                (size == 0 && read->sourcePlan != kernel().sourcePlan)) {
                return false;
            }
            const auto hasRoom = [&](StorageId id) { return offsets.haveRoom[kernel().storages[id].pool][size]; };
            for (const auto& [id, offset] : offsets.changed) {
                if (hasRoom(id) && read->sourcePlan.choices[id].offset != offset.values[size]) {
                    return false;
                }
            }
            for (const StoragePair& pair : badPairsOf(solve(*read, read->sourcePlan))) {
                const bool arePins =
                    read->sourcePlan.choices[pair.first].offset && read->sourcePlan.choices[pair.second].offset;
                if (arePins && hasRoom(pair.first) && !doubted_.contains(pair) && offsets.unsolved.empty()) {
                    free_.erase(pair);
                    trouble_ = trouble_.empty() ? describeTrouble(*read, pair) : trouble_;
                }
            }
        }
        return true;
    }

    std::string describeTrouble(const Kernel& read, const StoragePair& pair) const {
        std::vector<std::string> values;
        for (const Parameter& parameter : read.parameters) {
            if (parameter.isKnob && numberOf(parameter) != numberOf(kernel(), parameter.name)) {
                values.push_back(fmt::format("{}={}", parameter.name, parameter.value.value_or("")));
            }
        }
        return fmt::format("With {}, {} and {} can no longer share their bytes. Check again when a size changes.",
                           listedSome(values, kNamedInNote), read.storages[pair.first].name,
                           read.storages[pair.second].name);
    }

    std::vector<std::string> notesOn(const Offsets& offsets) const {
        std::vector<std::string> names;
        std::ranges::transform(offsets.unsolved, std::back_inserter(names),
                               [&](StorageId id) { return kernel().storages[id].name; });
        if (!names.empty()) {
            return {
                fmt::format("No expression was found for the offset of {} that holds at other sizes, so what is "
                            "written is right for these sizes only.",
                            listedSome(names, kNamedInNote))};
        }
        std::vector<std::string> notes(trouble_.empty() ? 0 : 1, trouble_);
        if (!unfollowed_.empty()) {
            notes.push_back(fmt::format("To stay short, the offsets do not follow {}. Fit again when that changes.",
                                        listedSome(unfollowed_, kNamedInNote)));
        }
        return notes;
    }

    const Program& program_;
    const std::stop_token& stop_;
    std::vector<Sample> samples_;
    /// What gives each, and the knob that it varies, if any.
    std::vector<ReadRequest> requests_;
    std::vector<std::string> varied_;
    /// The knobs that have another value than the pins were chosen for.
    std::set<std::string> changed_;
    std::vector<std::string> unfollowed_;
    std::set<StoragePair> free_;
    /// The pairs whose sharing has a problem that no expression causes.
    std::set<StoragePair> doubted_;
    /// The first sharing that went wrong at another size, in the text that was read last.
    std::string trouble_;
};

}  // namespace

SymbolicOffsets spellOffsets(const Program& program, const ReadRequest& request, const PinnedFor& pinnedFor,
                             const std::stop_token& stop) {
    return OffsetSpeller(program, request, pinnedFor, stop).run();
}

}  // namespace tileplan
