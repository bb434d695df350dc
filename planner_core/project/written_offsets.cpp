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
        for (const symbolic::Wording wording : {symbolic::Wording::Shapes, symbolic::Wording::Parameters}) {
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

    /// Unless it has other buffers than the first, or the same sizes as one that is there.
    void addSample(const ReadRequest& request) {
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
        }
    }

    void addSamples(const ReadRequest& request, const Kernel* earlier) {
        const std::vector<OwnCall> calls = program_.calls(request, stop_).calls;
        for (std::size_t index = 0; index < std::min(calls.size(), kMostSampledCalls); ++index) {
            ReadRequest other = request;
            other.call = calls[index].number;
            addSample(other);
        }
        for (const Parameter& knob : std::vector(kernel().parameters)) {
            const std::int64_t value = knob.isKnob ? numberOf(knob).value_or(0) : 0;
            const std::int64_t before = earlier != nullptr ? numberOf(*earlier, knob.name).value_or(value) : value;
            for (const std::int64_t tried : {before, value % 2 == 0 ? value / 2 : value,
                                             value + std::min(value, kMaxBytes), value + stepAround(value)}) {
                if (value > 0 && tried != value) {
                    ReadRequest other = request;
                    other.defines[knob.name] = std::to_string(tried);
                    addSample(other);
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
        return trouble_.empty() ? std::vector<std::string>() : std::vector{trouble_};
    }

    const Program& program_;
    const std::stop_token& stop_;
    std::vector<Sample> samples_;
    /// What gives each.
    std::vector<ReadRequest> requests_;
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
