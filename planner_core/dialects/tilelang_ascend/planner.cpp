#include "planner_core/dialects/tilelang_ascend/planner.h"

#include <limits>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang_ascend {

namespace {

constexpr Phrase kPlannersLives =
    "For the planner, a buffer is live from its first use to its last, and longer if the last is in a deeper loop.";

void relateLife(Diagnostic& problem, const Storage& storage) {
    if (storage.life) {
        problem.related.push_back({Message("{} is first used", storage.name), storage.life->firstWhere});
        problem.related.push_back({Message("{} is last used", storage.name), storage.life->lastWhere});
    }
}

class PlannerRun {
public:
    PlannerRun(const Kernel& kernel, PoolId pool, Outcome& outcome)
        : kernel_(kernel), id_(pool), pool_(kernel.pools[pool]), limit_(plannersLimit(pool_)), outcome_(outcome) {}

    Alternatives run(const Plan& plan, std::span<Block* const> blocks) && {
        const Lifetimes* lifetimes = lifetimesOf(kernel_);
        const auto lifeOf = [&](const Block* block) -> auto& { return kernel_.storages[block->storage].life; };
        // Of buffers that start together, the compiler most often takes the last allocated first. That order is drawn.
        blocks_.assign(blocks.rbegin(), blocks.rend());
        std::ranges::stable_sort(blocks_, {}, [&](const Block* one) { return lifeOf(one) ? lifeOf(one)->first : 0; });
        const bool sized = std::ranges::all_of(blocks_, [](const Block* block) { return block->range().has_value(); });
        const bool timed = std::ranges::all_of(blocks_, [&](const Block* block) { return lifeOf(block).has_value(); });
        for (const Block* block : blocks_) {
            const Bytes bytes = block->bytes.value_or(0);
            requests_.push_back(timed ? requestFor(kernel_, lifetimes, block->storage, bytes)
                                      : Request{block->storage, bytes});
            requests_.back().pin = block->pinned ? plan.choices[block->storage].offset : std::nullopt;
        }
        const std::optional<Scan> scanned = sized && timed ? scan(requests_, limit_) : std::nullopt;
        const bool known = scanned && knowsThePlannersInput(kernel_);
        if (scanned) {
            draw(*scanned, known);
        }
        outcome_.pools[id_].placed = known;
        if (known && !scanned->cutAt) {
            if (scanned->stop) {
                reportStop(*scanned->stop, scanned->compiles);
            }
        } else {
            judgeEveryOrder(
                known ? Message("Its buffers can come in more than {} orders, too many to follow.", kMaxOrders)
                : sized && timed && !scanned ? "It has too many buffers to follow the planner."
                                             : "The order in which the planner takes them is not known.",
                sized);
        }
        return std::move(alternatives_);
    }

private:
    const Storage& storageOf(int request) const { return kernel_.storages[requests_[request].storage]; }

    void draw(const Scan& scanned, bool known) {
        const int sure = !known ? 0 : scanned.cutAt.value_or(std::numeric_limits<int>::max());
        // With no layout, only what comes before the first stop is the compiler's doing.
        const int before = scanned.compiles ? sure : std::min(sure, scanned.stop->request);
        for (int index = 0; index < std::ssize(blocks_); ++index) {
            Block& block = *blocks_[index];
            const Starts& starts = scanned.starts[index];
            if (!block.pinned) {
                block.offset = scanned.offsets[index];
                block.exact = index < before && starts.lowest == starts.highest;
                if (!block.exact && index < before) {
                    alternatives_.starts[block.storage] = starts;
                }
            }
        }
        for (const auto& [index, offset] : scanned.places) {
            if (const Block& block = *blocks_[index]; index < before) {
                alternatives_.places.push_back({block.storage, block.space, {offset, offset + *block.bytes}});
            }
        }
        for (const Meeting& meeting : scanned.meetings) {
            std::pair pair(*blocks_[meeting.earlier], *blocks_[meeting.later]);
            if (meeting.later < before && !(pair.first.exact && pair.second.exact)) {
                pair.first.offset = meeting.earlierOffset;
                pair.second.offset = meeting.laterOffset;
                alternatives_.overlaps.push_back(pair);
            }
        }
    }

    /// For a pool in which the planner was not followed. One with an unknown size or pin has a problem that says so.
    void judgeEveryOrder(const Message& why, bool sized) {
        Bytes pinsEnd = 0;
        Bytes unpinned = 0;
        Bytes bits = 0;
        for (const Block* block : blocks_) {
            const ByteRange range = block->range().value_or(ByteRange{});
            pinsEnd = block->pinned ? std::max(pinsEnd, range.end) : pinsEnd;
            unpinned += block->pinned ? 0 : range.size();
            bits |= block->pinned ? range.end : range.size();
        }
        const bool fits = fitsInAnyOrder(requests_, limit_);
        Diagnostic problem{.code = pinsEnd + unpinned > limit_ ? Code::MayNotFit : Code::PinInTheWay, .pool = id_};
        bool tooLarge = false;
        for (int index = 0; index < std::ssize(blocks_); ++index) {
            const Block& block = *blocks_[index];
            if (block.pinned || block.exact || !block.bytes) {
                continue;
            }
            problem.storages.push_back(block.storage);
            if (*block.bytes > std::max(limit_, pinsEnd)) {
                outcome_.diagnostics.push_back(tooLargeProblem(index));
                tooLarge = true;
            } else if (fits) {
                alternatives_.starts[block.storage] = {0, pinsEnd + unpinned - *block.bytes, bits};
            }
        }
        if (fits || tooLarge || !sized || problem.storages.empty()) {
            return;
        }
        problem.where = kernel_.storages[problem.storages.front()].where;
        if (problem.code == Code::MayNotFit) {
            problem.range = ByteRange{limit_, pinsEnd + unpinned};
            problem.message = Message("{} fits only if the compiler reuses space: end to end it takes {}, {} too much",
                                      pool_.name, formatSize(pinsEnd + unpinned), formatSize(problem.range->size()));
        } else {
            problem.storages.resize(1);
            problem.severity = Severity::Doubt;
            problem.message = Message("the memory planner may try {} where a pin is, and find no other room",
                                      kernel_.storages[problem.storages.front()].name);
        }
        problem.cause =
            Message("The compiler places unpinned buffers by lifetime, and stops if it finds no room.") + why;
        outcome_.diagnostics.push_back(std::move(problem));
    }

    Diagnostic tooLargeProblem(int request) const {
        const Block& block = *blocks_[request];
        Diagnostic problem =
            problemOf(kernel_, block.storage, Code::OverCapacity,
                      Message("{} is {} larger than the {} of {} that the memory planner uses", storageOf(request).name,
                              formatSize(*block.bytes - limit_), formatSize(limit_), pool_.name),
                      explainSize(storageOf(request), block.versions));
        problem.range = ByteRange{std::max(limit_, *block.offset), block.range()->end};
        return problem;
    }

    void reportStop(const Stop& stop, bool mayCompile) {
        const Request& request = requests_[stop.request];
        if (request.bytes > limit_ && !stop.atPin && !mayCompile) {
            outcome_.diagnostics.push_back(tooLargeProblem(stop.request));
            return;
        }
        Diagnostic problem = stop.pin < 0 ? noRoomProblem(stop, mayCompile) : pinProblem(stop, mayCompile);
        problem.severity = mayCompile ? Severity::Doubt : Severity::Error;
        if (mayCompile) {
            problem.cause += describeOpenOrder(requests_[std::max(stop.request, stop.atPin ? stop.pin : 0)].first);
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    /// Names the last buffers, up to a place in the planner's list, that start in one statement.
    Message describeOpenOrder(int upTo) const {
        const auto past = std::ranges::upper_bound(requests_, upTo, {}, &Request::first);
        const auto tie =
            std::ranges::adjacent_find(std::make_reverse_iterator(past), requests_.rend(), {}, &Request::first);
        if (tie == requests_.rend()) {
            return {};
        }
        const Storage& storage = kernel_.storages[tie->storage];
        return Message(
            "This happens only in some runs of the compiler: it takes buffers that start in one statement in no fixed "
            "order, such as {} and {} on line {}.",
            kernel_.storages[std::next(tie)->storage].name, storage.name, storage.life->firstWhere.line);
    }

    static Message describeFreed(const Stop& stop) {
        return stop.largestFreed > 0
                   ? Message(
                         "It then tries the start of each block that it has freed or skipped, the largest of {}, "
                         "and stops if none will do.",
                         formatSize(stop.largestFreed))
                   : "It then looks only at blocks that it has freed or skipped. There is none, so it stops or "
                     "crashes.";
    }

    Diagnostic noRoomProblem(const Stop& stop, bool mayCompile) const {
        using Id = Pattern<std::string, std::string, std::string, std::string>;
        constexpr Id kFinds = "the memory planner finds no room in {} for {} ({}), which is first used on line {}";
        constexpr Id kMayFind = "the memory planner may find no room in {} for {} ({}), which is first used on line {}";
        constexpr std::size_t kNamed = 6;
        const Request& request = requests_[stop.request];
        const Storage& storage = storageOf(stop.request);
        Bytes live = 0;
        std::vector<std::string> names;
        for (const Request& other : requests_) {
            if (other.first <= request.first && request.first <= other.last) {
                live += other.bytes;
                names.push_back(kernel_.storages[other.storage].name);
            }
        }
        const int line = storage.life->firstWhere.line;
        Diagnostic problem = problemOf(
            kernel_, request.storage, mayCompile ? Code::MayNotFit : Code::NoRoom,
            Message(mayCompile ? kMayFind : kFinds, pool_.name, storage.name, formatSize(request.bytes), line));
        if (live > limit_) {
            problem.cause = Message("There it counts {} as live: {}, and it has {}.", listOfSome(names, kNamed),
                                    formatSize(live), formatSize(limit_)) +
                            kPlannersLives;
        } else {
            problem.cause = Message(
                                "Only {} of {} are live there, but the planner takes fresh space first, and has "
                                "used that up to {}.",
                                formatSize(live), formatSize(limit_), formatHex(stop.offset)) +
                            describeFreed(stop);
        }
        if (limit_ + kBlockBytes * 8 < pool_.capacity) {
            problem.cause +=
                Message("The chip has {}, but the planner keeps to the limits of A2.", formatSize(pool_.capacity));
        }
        problem.range = ByteRange{std::max(stop.offset, limit_), stop.offset + request.bytes};
        relateLife(problem, storage);
        return problem;
    }

    Diagnostic pinProblem(const Stop& stop, bool mayCompile) const {
        using Id = Pattern<std::string, std::string, std::string>;
        const Storage& storage = storageOf(stop.request);
        const ByteRange tried{stop.offset, stop.offset + requests_[stop.request].bytes};
        const Block& pin = *blocks_[stop.pin];
        const std::string pinned = describeBlock(kernel_, pin);
        Diagnostic problem = problemOf(kernel_, requests_[stop.request].storage, Code::PinInTheWay, {});
        if (stop.atPin) {
            problem.message =
                Message(mayCompile ? Id("the memory planner may put {} at {}, and then stops at the pin of {}")
                                   : Id("the memory planner puts {} at {}, and then stops at the pin of {}"),
                        storage.name, formatRange(tried), pinned);
            problem.cause = Message(
                "Both are live on line {}. The planner avoids a pin only if their lives share more than a first or "
                "last statement, but it stops at a pin over anything live.",
                storageOf(stop.pin).life->firstWhere.line);
        } else {
            problem.message = Message(
                mayCompile ? Id("the memory planner may try {} at {}, where {} is pinned, and finds no other room")
                           : Id("the memory planner tries {} at {}, where {} is pinned, and finds no other room"),
                storage.name, formatRange(tried), pinned);
            problem.cause =
                "The planner never steps over a pin that it has not met yet, however much room lies above." +
                describeFreed(stop);
        }
        problem.storages.push_back(pin.storage);
        problem.where = pinPosition(storageOf(stop.pin));
        problem.range = tried.overlaps(*pin.range()) ? tried.intersection(*pin.range()) : tried;
        relateLife(problem, storage);
        relateLife(problem, storageOf(stop.pin));
        return problem;
    }

    const Kernel& kernel_;
    PoolId id_;
    const Pool& pool_;
    Bytes limit_;
    Outcome& outcome_;
    /// Both in the planner's order.
    std::vector<Block*> blocks_;
    std::vector<Request> requests_;
    Alternatives alternatives_;
};

}  // namespace

PlannerRules::PlannerRules(const Kernel& kernel)
    : kernel_(kernel), planning_(kernel.hasSetting(kPlanning)), sure_(planning_ && knowsThePlannersInput(kernel)) {}

ByteRange PlannerRules::compilersSpan(StorageId storage) const {
    const std::optional<CompilerLife>& life = kernel_.storages[storage].life;
    return sure_ && life ? ByteRange{life->first, Bytes{life->last} + 1} : ByteRange{0, planning_ ? kMaxBytes : 0};
}

std::optional<Severity> PlannerRules::refusal(StorageId a, StorageId b) const {
    if (!compilersSpan(a).overlaps(compilersSpan(b))) {
        return std::nullopt;
    }
    return sure_ && kernel_.storages[a].life && kernel_.storages[b].life ? Severity::Error : Severity::Doubt;
}

Diagnostic PlannerRules::refusalProblem(const Pair& pair, Severity severity) const {
    Diagnostic problem = pairProblem(pair, severity,
                                     severity == Severity::Error ? ", and the memory planner counts both as live"
                                                                 : ", and the memory planner may count both as live",
                                     Message(kPlannersLives) + "It stops at pins that overlap meanwhile.");
    for (const StorageId id : problem.storages) {
        relateLife(problem, kernel_.storages[id]);
    }
    return problem;
}

Bytes PlannerRules::overhang(StorageId storage) const {
    return overhangOf(kernel_, kernel_.storages[storage]);
}

Message PlannerRules::explainUnpinned(StorageId storage) const {
    const Storage& buffer = kernel_.storages[storage];
    if (planning_) {
        return Message(
            "The memory planner put {} there. It does not see data that lasts into a loop's next pass, and it lets a "
            "buffer start or end on a pin's bytes.",
            buffer.name);
    }
    return Message(
        "{0} has no pin, and unpinned buffers in {1} start at 0 whatever is pinned there: pin all of {1} or none.",
        buffer.name, kernel_.pools[buffer.pool].name);
}

Bytes plannersLimit(const Pool& pool) {
    return pool.name == "UB"    ? 192 * kKiB - 256
           : pool.name == "L1"  ? 512 * kKiB - 256
           : pool.name == "L0C" ? 128 * kKiB
                                : 64 * kKiB;
}

bool knowsThePlannersInput(const Kernel& kernel) {
    return !kernel.hasSetting(kPlanningUnsure) && !kernel.hasSetting(kOrderUnsure);
}

Request requestFor(const Kernel& kernel, const Lifetimes* lifetimes, StorageId storage, Bytes bytes) {
    const CompilerLife& life = *kernel.storages[storage].life;
    Request request{storage, bytes, life.first, life.last};
    if (const auto* ranges = lifetimes != nullptr ? &lifetimes->of(storage).ranges : nullptr;
        ranges != nullptr && !ranges->empty()) {
        request.needed = {ranges->front().first, ranges->back().end};
    }
    return request;
}

bool fitsInAnyOrder(std::span<const Request> requests, Bytes limit) {
    std::vector<ByteRange> pins;
    Bytes unpinned = 0;
    for (const Request& request : requests) {
        if (request.pin) {
            pins.push_back({*request.pin, roundUp(*request.pin, kBlockBytes) + request.bytes});
        } else {
            unpinned += request.bytes;
        }
    }
    // Fresh space goes on from 0, or from the end of any pin.
    std::ranges::sort(pins);
    Bytes end = 0;
    for (const ByteRange pin : pins) {
        if (end + unpinned > pin.begin) {
            return unpinned == 0;
        }
        end = std::max(end, pin.end);
    }
    return unpinned == 0 || end + unpinned <= limit;
}

Alternatives runPlanner(const Kernel& kernel, const Plan& plan, PoolId pool, std::span<Block* const> blocks,
                        Outcome& outcome) {
    return PlannerRun(kernel, pool, outcome).run(plan, blocks);
}

}  // namespace tileplan::tilelang_ascend
