#include "planner_core/repair/reasons.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/placement/problems.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/search/packing.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan {
namespace {

using search::Item;
using search::Lane;
using search::PoolProblem;
using search::Units;

/// The most names, sizes or problems in one list.
constexpr std::size_t kListed = 6;
constexpr std::size_t kListedAtPeak = 40;

bool isFixed(const Item& item) {
    return item.locked || !item.anchors.empty();
}

/// What the lane's items take together; of pins that may stay on top of each other, only the largest is sure to count.
Units demandOf(const PoolProblem& model, const Lane& lane) {
    Units demand = model.volume(lane);
    std::vector<char> discounted(model.items.size());
    for (const auto& [a, b] : model.tolerated) {
        const int smaller = model.items[a].size < model.items[b].size ? a : b;
        if (lane.holds[a] && lane.holds[b] && !discounted[smaller]) {
            discounted[smaller] = 1;
            demand -= model.items[smaller].size;
        }
    }
    return demand;
}

const Lane& fullestLane(const PoolProblem& model) {
    return *std::ranges::max_element(model.lanes, {}, [&](const Lane& lane) { return demandOf(model, lane); });
}

class Explainer {
public:
    Explainer(const Situation& now, PoolId pool, const PoolProblem& model)
        : now_(now), id_(pool), pool_(now.kernel.pools[pool]), model_(model) {}

    std::vector<std::string> explainExcess() const {
        const Lane& lane = fullestLane(model_);
        std::vector<std::string> members;
        Units scratch = 0;
        for (const int index : bySize(lane)) {
            members.push_back(nameOf(index));
            scratch += storageOf(index).hidden ? model_.items[index].size : 0;
        }
        const std::string size = sizeOf(demandOf(model_, lane));
        const Message bytes =
            scratch > 0 ? Message("{} ({} of it scratch that the source does not show)", size, sizeOf(scratch))
                        : Message::verbatim(size);
        const Message need = model_.sharing.empty() ? Message("its buffers need {}", bytes)
                             : members.size() == 1  ? Message("{} alone would need {}", members.front(), bytes)
                                                    : Message("{}, which can share no bytes, need {}",
                                                              listOfSome(members, kListed), bytes);
        std::vector reasons{translated("{} is over by {}: {}, and it has {}.", placeOf(lane),
                                       formatSize(excessOf(model_)), need, formatSize(pool_.capacity))};
        if (const Message lost = describeLostCapacity(pool_); !lost.empty()) {
            reasons.push_back(translated("{}.", lost));
        }
        if (const auto chance = model_.rule->chanceToFit(now_, id_)) {
            reasons.push_back(*chance);
        }
        return reasons;
    }

    /// Errors among buffers none of which may move.
    std::vector<std::string> explainFixed() const {
        std::vector<char> fixed(now_.kernel.storages.size());
        for (const Item& item : model_.items) {
            for (const StorageId storage : item.storages) {
                fixed[storage] = isFixed(item) ? 1 : 0;
            }
        }
        std::vector<std::string> reasons;
        for (const Diagnostic& problem : now_.outcome.diagnostics) {
            if (problem.pool == id_ && problem.severity == Severity::Error && isMisplacement(problem) &&
                reasons.size() < kListed && std::ranges::all_of(problem.storages, [&](int id) { return fixed[id]; })) {
                std::vector<std::string> names;
                names.reserve(problem.storages.size());
                for (const StorageId storage : problem.storages) {
                    names.push_back(now_.kernel.storages[storage].name);
                }
                reasons.push_back(translated("{} may not move, yet {}.", listOfSome(names, kListed), problem.message));
            }
        }
        return reasons;
    }

    /// The first lane whose fixed buffers leave holes that cannot hold the rest.
    std::vector<std::string> explainCuts() const {
        search::Loose loose;
        for (const Item& item : model_.items) {
            loose.push_back(item.locked ? 0 : 1);
        }
        const std::vector<search::Piece> pieces = piecesOf(model_, loose, search::Copies::Apart);
        for (const Lane& lane : model_.lanes) {
            search::Effort effort;
            bool packs = true;
            effort.within(kExplaining,
                          [&] { packs = packLane(model_, lane, pieces, model_.capacity, effort).has_value(); });
            if (!packs) {
                return {describeCuts(lane, pieces)};
            }
        }
        const auto isHidden = [&](int index) { return storageOf(index).hidden; };
        if (model_.isOneLane() && std::ranges::none_of(bySize(model_.lanes.front()), isHidden) && model_.complete) {
            return {describeCuts(model_.lanes.front(), pieces)};
        }
        return {};
    }

    /// Nothing where lifetimes have no say in what fits.
    std::optional<std::string> describePeak() const {
        if (model_.peak.empty() ||
            (model_.sharing.empty() && !model_.partsMore && std::ssize(model_.peak) < model_.size())) {
            return std::nullopt;
        }
        std::vector<std::string> members;
        Units sum = 0;
        for (const int index : model_.peak) {
            members.push_back(translated("{} ({})", nameOf(index), sizeOf(model_.items[index].size)));
            sum += model_.items[index].size;
        }
        return translated("Live in {} at the peak, on line {}: {}. That is {} of {}.", pool_.name,
                          now_.kernel.trace->steps[model_.peakStep].where.line, listOfSome(members, kListedAtPeak),
                          sizeOf(sum), formatSize(pool_.capacity));
    }

    std::string explainRest() const {
        std::vector<std::string> fixed;
        std::vector<std::string> unpinnable;
        for (int index = 0; index < model_.size(); ++index) {
            if (isFixed(model_.items[index])) {
                fixed.push_back(nameOf(index));
            } else if (!model_.items[index].canPin) {
                unpinnable.push_back(nameOf(index));
            }
        }
        const Message lack = fixed.empty() ? Message("no arrangement has room for every buffer")
                                           : Message("no arrangement that leaves {} in place has room for every buffer",
                                                     listOfSome(fixed, kListed));
        return unpinnable.empty() ? translated("{} has bytes enough, but {}.", pool_.name, lack)
                                  : translated("{} has bytes enough, but {}, given that {} cannot be pinned.",
                                               pool_.name, lack, listOfSome(unpinnable, kListed));
    }

private:
    /// The steps that may go to finding the lane at fault.
    static constexpr std::int64_t kExplaining = 2'000'000;

    const Storage& storageOf(int index) const { return now_.kernel.storages[model_.items[index].storages.front()]; }
    const std::string& nameOf(int index) const { return storageOf(index).name; }
    std::string sizeOf(Units units) const { return formatSize(units * model_.alignment); }
    Message placeOf(const Lane& lane) const { return describeSpace(pool_, lane.space); }

    std::vector<int> bySize(const Lane& lane) const {
        std::vector<int> members;
        for (int index = 0; index < model_.size(); ++index) {
            if (lane.holds[index]) {
                members.push_back(index);
            }
        }
        std::ranges::stable_sort(members, std::greater{}, [&](int index) { return model_.items[index].size; });
        return members;
    }

    std::string describeCuts(const Lane& lane, const std::vector<search::Piece>& pieces) const {
        std::vector<search::Stretch> taken;
        std::vector<std::string> names;
        for (const search::Piece& piece : pieces) {
            if (piece.start && isIn(lane, piece)) {
                taken.push_back({*piece.start, *piece.start + model_.items[piece.item].size});
                names.push_back(nameOf(piece.item));
            }
        }
        std::vector<search::Stretch> holes = search::holesBetween(taken, model_.capacity);
        std::ranges::sort(holes, std::greater{}, &search::Stretch::size);
        std::vector<std::string> sizes;
        Units free = 0;
        for (const search::Stretch& hole : holes) {
            sizes.push_back(sizeOf(hole.size()));
            free += hole.size();
        }
        std::vector<int> others = bySize(lane);
        std::erase_if(others, [&](int index) { return isFixed(model_.items[index]); });
        Units demand = 0;
        for (const int index : others) {
            demand += model_.items[index].size;
        }
        if (others.empty()) {
            return translated("{} may not move, so the plan stays as it is.", listOfSome(names, kListed));
        }
        const bool tooLarge = holes.empty() || model_.items[others[0]].size > holes[0].size();
        const Message left = holes.size() == 1 ? Message("the {} left in {} into a hole of {}", sizeOf(free),
                                                         placeOf(lane), sizes.front())
                                               : Message("the {} left in {} into holes of {}", sizeOf(free),
                                                         placeOf(lane), listOfSome(sizes, kListed));
        const Message result =
            tooLarge ? Message("none can hold {} ({})", nameOf(others[0]), sizeOf(model_.items[others[0]].size))
                     : Message("the other {} ({} in all) cannot be shared out among them",
                               countOf(std::ssize(others), "{} buffer", "{} buffers"), sizeOf(demand));
        return names.size() == 1
                   ? translated("{} may not move, and cuts {}: {}.", names.front(), left, result)
                   : translated("{} may not move, and cut {}: {}.", listOfSome(names, kListed), left, result);
    }

    const Situation& now_;
    PoolId id_;
    const Pool& pool_;
    const PoolProblem& model_;
};

}  // namespace

Bytes excessOf(const PoolProblem& model) {
    return model.lanes.empty()
               ? 0
               : std::max<Units>(0, demandOf(model, fullestLane(model)) - model.capacity) * model.alignment;
}

std::vector<std::string> explainNoPlan(const Situation& now, PoolId pool, const PoolProblem& model, bool proven) {
    // Once it is proven that pins which may stay on each other do not help, the plain sum says more.
    if (proven && !model.tolerated.empty()) {
        PoolProblem plain = model;
        plain.tolerated.clear();
        if (excessOf(plain) > 0) {
            return explainNoPlan(now, pool, plain, proven);
        }
    }
    const Explainer explainer(now, pool, model);
    std::vector<std::string> reasons = excessOf(model) > 0 ? explainer.explainExcess() : explainer.explainFixed();
    if (reasons.empty() && proven) {
        reasons = explainer.explainCuts();
    }
    if (reasons.empty()) {
        reasons.push_back(proven ? explainer.explainRest()
                                 : translated("No plan for {} was found, but too little is known to rule one out.",
                                              now.kernel.pools[pool].name));
    }
    if (std::optional<std::string> peak = explainer.describePeak()) {
        reasons.push_back(std::move(*peak));
    }
    return reasons;
}

FitResult::Status explainLeftovers(const Outcome& outcome, PoolId pool, std::vector<std::string>& reasons) {
    FitResult::Status status = FitResult::Status::Undecided;
    std::size_t count = 0;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (problem.pool != pool || !isGrave(problem)) {
            continue;
        }
        status = problem.severity == Severity::Error ? FitResult::Status::Impossible : status;
        if (++count <= kListed) {
            reasons.push_back(problem.severity == Severity::Error
                                  ? translated("No placement fixes this: {}.", problem.message)
                                  : translated("No placement settles this: {}.", problem.message));
        }
    }
    return status;
}

}  // namespace tileplan
