#include "planner_core/analysis/sharers.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "planner_core/analysis/aliases.h"
#include "planner_core/analysis/hazards.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {
namespace {

bool isAboutSharing(const Diagnostic& problem) {
    return isOverlap(problem.code) || problem.code == Code::UnsynchronisedReuse;
}

class SharerFinder {
public:
    SharerFinder(const Kernel& kernel, const Plan& plan, const Outcome& outcome, StorageId own)
        : kernel_(kernel), plan_(plan), outcome_(outcome), own_(own) {
        for (const std::vector<StorageId>& group : aliasGroups(kernel, plan, outcome)) {
            for (const StorageId id : group) {
                data_[id] = group.front();
            }
        }
        std::size_t listed = 0;
        for (const Diagnostic& problem : outcome.diagnostics) {
            if (isAboutSharing(problem) && problem.pool == kernel.storages[own].pool) {
                ++listed;
                // A doubt that names no line may stand for pairs that were not looked at.
                areAllJudged_ = areAllJudged_ && (problem.severity == Severity::Error || !problem.related.empty());
            }
        }
        areAllJudged_ = areAllJudged_ && listed < kListedOverlaps;
    }

    Sharer describe(const Block& own, const Block& other) const {
        Sharer sharer{.storage = other.storage,
                      .bytes = own.range()->intersection(*other.range()),
                      .when = whenUsed(other.storage)};
        std::tie(sharer.safety, sharer.why) = judge(own, other);
        return sharer;
    }

private:
    StorageId dataOf(StorageId id) const { return data_.contains(id) ? data_.at(id) : id; }

    /// The gravest that names the two; else one that names two other names of theirs, which stands for it.
    const Diagnostic* problemWith(StorageId other) const {
        for (const bool byData : {false, true}) {
            for (const Diagnostic& problem : outcome_.diagnostics) {
                const auto names = [&](StorageId id) {
                    return std::ranges::any_of(problem.storages, [&](StorageId named) {
                        return byData ? dataOf(named) == dataOf(id) : named == id;
                    });
                };
                if (isAboutSharing(problem) && names(own_) && names(other) &&
                    (!byData || dataOf(own_) != dataOf(other))) {
                    return &problem;
                }
            }
        }
        return nullptr;
    }

    Message whenUsed(StorageId other) const {
        const StepRange mine = stepsOfUse(kernel_, own_);
        const StepRange theirs = stepsOfUse(kernel_, other);
        Message lines = linesOfUse(kernel_, other);
        if (mine.end == 0 || theirs.end == 0) {
            return lines;
        }
        if (!mine.meets(theirs)) {
            return theirs.first < mine.first ? Message("{}, before it", lines) : Message("{}, after it", lines);
        }
        return lifetimesOf(kernel_)->liveTogether(own_, other) ? Message("{}, at the same time", lines)
                                                               : Message("{}, in turns with it", lines);
    }

    std::pair<Sharer::Safety, Message> judge(const Block& own, const Block& other) const {
        using enum Sharer::Safety;
        if (const Diagnostic* problem = problemWith(other.storage)) {
            return {problem->severity == Severity::Error ? Unsafe : Doubtful, Message("{}.", problem->message)};
        }
        if (dataOf(own_) == dataOf(other.storage)) {
            return {Alias, Message("They are names for one piece of data.")};
        }
        if (plan_.hasTie(Tie::Kind::Share, own_, other.storage)) {
            return {Vouched, Message("A `tileplan: share` comment vouches for these bytes.")};
        }
        if (kernel_.storages[own_].address.phase != kernel_.storages[other.storage].address.phase) {
            return {Safe, Message("They belong to different phases of the kernel.")};
        }
        if (outcome_.verdict != Verdict::Accepted &&
            (!areAllJudged_ || (own.broken && other.broken && !hasLifetimes(kernel_)))) {
            return {Doubtful,
                    Message("This pair may not have been checked. Settle the other problems of this pool first.")};
        }
        if (outcome_.verdict != Verdict::Accepted && kernel_.trace && !kernel_.trace->gaps.empty()) {
            return {Doubtful, Message("No lost data was found, but a part of the kernel was not read.")};
        }
        if (!own.exact || !other.exact) {
            return {Safe, Message("The compiler chooses these bytes. This place is an estimate.")};
        }
        if (hazardsOf(kernel_) == nullptr) {
            return {Safe, Message("Neither overwrites data that the other still needs.")};
        }
        return {Safe,
                Message(plan_.hasTie(Tie::Kind::Wait, own_, other.storage)
                            ? "Neither overwrites data that the other still needs. Writing the plan adds their wait."
                            : "Neither overwrites data that the other still needs, and their accesses are ordered.")};
    }

    const Kernel& kernel_;
    const Plan& plan_;
    const Outcome& outcome_;
    StorageId own_;
    /// For each name of an alias, the first of them.
    std::map<StorageId, StorageId> data_;
    bool areAllJudged_ = true;
};

}  // namespace

std::vector<Sharer> sharersOf(const Kernel& kernel, const Plan& plan, const Outcome& outcome, StorageId storage) {
    std::vector<Sharer> sharers;
    const Block* own = outcome.blockOf(storage);
    std::optional<SharerFinder> finder;
    for (const Block& other : outcome.blocks) {
        if (own != nullptr && own->range() && other.range() && other.storage != storage &&
            kernel.storages[other.storage].pool == kernel.storages[storage].pool &&
            spacesMeet(own->space, other.space) && own->range()->overlaps(*other.range()) &&
            (sharers.empty() || sharers.back().storage != other.storage)) {
            sharers.push_back(
                (finder ? *finder : finder.emplace(kernel, plan, outcome, storage)).describe(*own, other));
        }
    }
    std::ranges::stable_sort(
        sharers, {}, [&](const Sharer& one) { return std::pair(one.safety, stepsOfUse(kernel, one.storage).first); });
    return sharers;
}

StepRange stepsOfUse(const Kernel& kernel, StorageId storage) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (lifetimes == nullptr || lifetimes->of(storage).touches.empty()) {
        return {};
    }
    const std::vector<Touch>& touches = lifetimes->of(storage).touches;
    return {touches.front().step, touches.back().step + 1};
}

Message linesOfUse(const Kernel& kernel, StorageId storage) {
    if (stepsOfUse(kernel, storage).end == 0) {
        return {};
    }
    // A function that is called later may stand earlier in the file.
    const auto [first, last] =
        std::ranges::minmax(lifetimesOf(kernel)->of(storage).touches | std::views::transform([&](const Touch& touch) {
                                return kernel.trace->steps[touch.step].where.line;
                            }));
    return first == last ? Message("line {}", first) : Message("lines {} to {}", first, last);
}

}  // namespace tileplan
