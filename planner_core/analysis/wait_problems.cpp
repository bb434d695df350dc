#include "planner_core/analysis/wait_problems.h"

#include <algorithm>
#include <set>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/lifetimes.h"
#include "planner_core/analysis/sharing_problems.h"
#include "planner_core/placement/problems.h"

namespace tileplan {
namespace {

class WaitCheck {
public:
    WaitCheck(const Kernel& kernel, const Plan& plan, const Hazards& hazards, Outcome& outcome)
        : kernel_(kernel), trace_(*kernel.trace), plan_(plan), hazards_(hazards), outcome_(outcome) {
        for (const Diagnostic& problem : outcome.diagnostics) {
            if (isOverlap(problem.code) && problem.storages.size() == 2) {
                reported_.insert(std::minmax(problem.storages[0], problem.storages[1]));
            }
        }
        const auto isUnclear = [](const Wait& wait) {
            const bool isFlag = wait.kind == Wait::Kind::SetFlag || wait.kind == Wait::Kind::WaitFlag;
            return isFlag && (wait.event == kNoTerm || wait.from == Pipe::Unknown || wait.to == Pipe::Unknown);
        };
        seesAllWaits_ = trace_.gaps.empty() && std::ranges::none_of(trace_.waits, isUnclear);
    }

    bool isFull() const { return doubts_ >= kListedOverlaps; }

    void checkShared(const Block& a, const Block& b) {
        if (reported_.contains(std::minmax(a.storage, b.storage)) ||
            plan_.hasTie(Tie::Kind::Share, a.storage, b.storage)) {
            return;
        }
        if (isOneBuffer(a, b)) {
            checkOwn(a, b);
        } else if (!hazards_.areAll()) {
            addUnchecked(a, b, "The kernel is too long to follow its waits to the end.");
        } else if (const std::vector<Hazard> open = openBetween(a, b); !open.empty()) {
            const Hazard& hazard = *std::ranges::min_element(open, {}, [](const Hazard& one) {
                return std::pair(one.earlier.pipe == one.later.pipe, distanceOf(one));
            });
            addDoubt(a, b, Message(": {}", describe(hazard)),
                     explain(hazard) + (a.exact && b.exact ? Message() : kInSomeOrders));
            pointAt(hazard);
        }
    }

    /// One warning for each two pipes.
    void checkOwn(const Block& a, const Block& b) {
        std::vector<Hazard> open =
            seesAllWaits_ && warnings_ < kListedOverlaps ? openBetween(a, b) : std::vector<Hazard>();
        std::ranges::stable_sort(open, {}, distanceOf);
        // A flag before an access mostly orders its pipe with itself too.
        std::ranges::stable_partition(open, [](const Hazard& one) { return one.earlier.pipe != one.later.pipe; });
        std::set<PipeOrder> pipes;
        std::set<int> held;
        for (const Hazard& hazard : open) {
            const PipeOrder order{hazard.earlier.pipe, hazard.later.pipe};
            if (order.first == Pipe::Unknown || order.second == Pipe::Unknown) {
                continue;
            }
            if ((held.insert(hazard.later.step).second || order.first != order.second) && pipes.insert(order).second) {
                ++warnings_;
                Diagnostic& problem = outcome_.diagnostics.emplace_back(
                    problemOf(kernel_, a.storage, Code::MissingWait, describe(hazard), explain(hazard)));
                if (a.storage != b.storage) {
                    problem.storages.push_back(b.storage);
                }
                problem.where = trace_.steps[hazard.later.step].where;
                pointAt(hazard);
            }
        }
    }

    void addUnchecked(const Block& a, const Block& b, Message cause) {
        addDoubt(a, b, "; the waits of this pair and of any further ones are not checked", std::move(cause));
        doubts_ = kListedOverlaps;
    }

private:
    /// Those within one pass come first, and then those whose steps lie nearest.
    static std::pair<bool, int> distanceOf(const Hazard& hazard) {
        return {hazard.later.step <= hazard.earlier.step, std::abs(hazard.later.step - hazard.earlier.step)};
    }

    bool isOneBuffer(const Block& a, const Block& b) const {
        const Lifetimes* lifetimes = lifetimesOf(kernel_);
        const auto isView = [&](const Block& block) {
            return lifetimes != nullptr && !lifetimes->of(block.storage).written;
        };
        return plan_.hasTie(Tie::Kind::Alias, a.storage, b.storage) ||
               (a.pinned && b.pinned && (isView(a) || isView(b)));
    }

    /// Less those for which writing the plan inserts a wait.
    std::vector<Hazard> openBetween(const Block& a, const Block& b) const {
        std::vector<Hazard> open = hazards_.between(a, b);
        if (plan_.hasTie(Tie::Kind::Wait, a.storage, b.storage)) {
            std::erase_if(open, [&](const Hazard& hazard) { return canAddWait(trace_, hazard); });
        }
        return open;
    }

    void addDoubt(const Block& a, const Block& b, const Message& ending, Message cause) {
        ++doubts_;
        reported_.insert(std::minmax(a.storage, b.storage));
        outcome_.diagnostics.push_back(pairProblem({kernel_, a, b}, Severity::Doubt, ending, std::move(cause)));
        outcome_.diagnostics.back().code = Code::UnsynchronisedReuse;
    }

    const std::string& nameOf(const Hazard::End& end) const { return kernel_.storages[end.storage].name; }
    int lineOf(const Hazard::End& end) const { return trace_.steps[end.step].where.line; }

    Message describe(const Hazard& hazard) const {
        const auto& [earlier, later] = hazard;
        const Message start = later.writes ? Message("line {} may write {}", lineOf(later), nameOf(later))
                                           : Message("line {} may read {}", lineOf(later), nameOf(later));
        const Message end = earlier.writes ? Message("line {} has written {}", lineOf(earlier), nameOf(earlier))
                                           : Message("line {} has read {}", lineOf(earlier), nameOf(earlier));
        return later.step <= earlier.step ? Message("{} before {} in an earlier pass", start, end)
                                          : Message("{} before {}", start, end);
    }

    Message explain(const Hazard& hazard) const {
        const auto& [earlier, later] = hazard;
        if (earlier.pipe == Pipe::Unknown || later.pipe == Pipe::Unknown) {
            const Hazard::End& unknown = earlier.pipe == Pipe::Unknown ? earlier : later;
            return Message(
                "It is not known on which pipe {} on line {} runs, so only a barrier of all pipes orders them.",
                trace_.steps[unknown.step].operation, lineOf(unknown));
        }
        const Message pipes =
            earlier.pipe == later.pipe
                ? Message("Both run on {}, which may start one before the other is done.", pipeName(later.pipe))
                : Message("Line {} runs on {} and line {} on {}, side by side.", lineOf(earlier),
                          pipeName(earlier.pipe), lineOf(later), pipeName(later.pipe));
        return pipes + Message("They need {} between them.", describeWait(earlier.pipe, later.pipe)) +
               (seesAllWaits_ ? "" : "It may be there, in code that was not read.");
    }

    /// For the problem that was added last.
    void pointAt(const Hazard& hazard) {
        Diagnostic& problem = outcome_.diagnostics.back();
        problem.steps = {hazard.earlier.step, hazard.later.step};
        for (const Hazard::End& end : {hazard.earlier, hazard.later}) {
            problem.related.push_back(
                {end.writes ? Message("{} is written", nameOf(end)) : Message("{} is read", nameOf(end)),
                 trace_.steps[end.step].where});
        }
    }

    const Kernel& kernel_;
    const Trace& trace_;
    const Plan& plan_;
    const Hazards& hazards_;
    Outcome& outcome_;
    /// If not, a wait that seems to be missing may be there.
    bool seesAllWaits_ = true;
    std::set<std::pair<StorageId, StorageId>> reported_;
    std::size_t doubts_ = 0;
    std::size_t warnings_ = 0;
};

Block blockAt(const Outcome& outcome, const Span& span) {
    Block block = *outcome.blockOf(span.storage);
    block.offset = span.range.begin;
    return block;
}

/// For the compiler's planner.
bool followEachOther(const Storage& a, const Storage& b) {
    return a.life && b.life && (a.life->last < b.life->first || b.life->last < a.life->first);
}

}  // namespace

void checkWaits(const Kernel& kernel, const Plan& plan, std::span<const Block* const> blocks,
                std::span<const Span> places, std::span<const std::pair<Block, Block>> possible, Outcome& outcome) {
    const Hazards* hazards = blocks.empty() ? nullptr : hazardsOf(kernel);
    if (hazards == nullptr) {
        return;
    }
    WaitCheck check(kernel, plan, *hazards, outcome);
    std::vector<Span> spans(places.begin(), places.end());
    for (const Block* block : blocks) {
        check.checkOwn(*block, *block);
        if (block->exact && block->range()) {
            spans.push_back({block->storage, block->space, *block->range()});
        }
    }
    const Overlaps overlaps = findOverlaps(std::move(spans), kOrderedPairs);
    for (auto pair = overlaps.pairs.begin(); pair != overlaps.pairs.end() && !check.isFull(); ++pair) {
        const Block a = blockAt(outcome, pair->first);
        const Block b = blockAt(outcome, pair->second);
        if (pair + 1 == overlaps.pairs.end() && overlaps.count > std::ssize(overlaps.pairs)) {
            check.addUnchecked(a, b, "Too many buffers of this pool overlap.");
        } else if ((a.exact && b.exact) || followEachOther(kernel.storages[a.storage], kernel.storages[b.storage])) {
            check.checkShared(a, b);
        }
    }
    for (auto pair = possible.begin(); pair != possible.end() && !check.isFull(); ++pair) {
        check.checkShared(pair->first, pair->second);
    }
}

Message describeWait(Pipe from, Pipe to) {
    return from == Pipe::All ? Message("a barrier of all pipes")
           : from == to      ? Message("a barrier of {}", pipeName(from))
                             : Message("a flag from {} to {}", pipeName(from), pipeName(to));
}

}  // namespace tileplan
