#include "planner_core/repair/reductions.h"

#include <algorithm>
#include <utility>

#include "planner_core/repair/moves.h"
#include "planner_core/repair/search/pool_problem.h"
#include "planner_core/repair/titles.h"

namespace tileplan {
namespace {

/// The steps that one set of counts is searched with.
constexpr std::int64_t kStepsEach = 20'000'000;
/// Of the sets that give up equally many versions, this many are tried.
constexpr std::size_t kMaxTried = 2000;

/// A storage that has versions to give up.
struct Reducible {
    StorageId storage = kNoStorage;
    Space space = Space::Common;
    int versions = 1;
    /// The bytes saved by giving up 0, 1, ... versions.
    std::vector<Bytes> savings;
};

/// How many versions each Reducible gives up.
struct Cut {
    Bytes saved = 0;
    std::vector<int> versions;
};

class Reducer {
public:
    Reducer(const Situation& now, PoolId pool, search::Effort& effort) : now_(now), pool_(pool), effort_(effort) {}

    void run(std::size_t most, std::vector<Fix>& found) {
        listOptions();
        Cut all;
        int total = 0;
        for (const Reducible& it : reducibles_) {
            all.versions.push_back(it.versions - 1);
            total += it.versions - 1;
        }
        const std::optional<Fix> last = reducibles_.empty() ? std::nullopt : attempt(all);
        if (!last) {
            return;
        }
        // It stands in until a smaller one is found, in case the time runs out.
        found = {*last};
        bool smaller = false;
        for (int count = 1; !smaller && count < total; ++count) {
            for (const Cut& cut : cutsOf(count)) {
                if (std::optional<Fix> fix = attempt(cut)) {
                    found.resize(std::exchange(smaller, true) ? found.size() : 0);
                    found.push_back(std::move(*fix));
                }
                if (smaller && found.size() == most) {
                    return;
                }
            }
        }
    }

private:
    void listOptions() {
        const search::PoolProblem model = modelOf(now_, now_, pool_, {}, effort_);
        for (const search::Lane& lane : model.lanes) {
            excesses_.emplace_back(lane.space, (model.volume(lane) - model.capacity) * model.alignment);
        }
        for (const search::Item& item : model.items) {
            const StorageId id = item.storages.front();
            const int versions = now_.outcome.blockOf(id)->versions;
            if (versions == 1 || !refusalOf(now_.kernel, {Change::Kind::Versions, id, 1}).empty()) {
                continue;
            }
            Reducible& it = reducibles_.emplace_back(Reducible{id, item.space, versions});
            for (int left = versions; left >= 1; --left) {
                it.savings.push_back(item.size * model.alignment -
                                     roundUp(*bytesFor(now_.kernel.storages[id], left), model.alignment));
            }
        }
        std::ranges::stable_sort(reducibles_, std::greater{}, [](const Reducible& it) { return it.savings[1]; });
        largestStep_.resize(reducibles_.size() + 1);
        spare_.resize(reducibles_.size() + 1);
        for (std::size_t index = reducibles_.size(); index-- > 0;) {
            const std::vector<Bytes>& savings = reducibles_[index].savings;
            spare_[index] = spare_[index + 1] + reducibles_[index].versions - 1;
            largestStep_[index] = largestStep_[index + 1];
            for (std::size_t step = 1; step < savings.size(); ++step) {
                largestStep_[index] = std::max(largestStep_[index], savings[step] - savings[step - 1]);
            }
        }
    }

    /// The cuts of `count` versions that save bytes enough, the thriftiest first.
    std::vector<Cut> cutsOf(int count) {
        std::vector<Cut> cuts;
        Cut cut{.versions = std::vector<int>(reducibles_.size())};
        extend(cut, 0, count, cuts);
        std::ranges::stable_sort(cuts, {}, &Cut::saved);
        return cuts;
    }

    void extend(Cut& cut, std::size_t index, int left, std::vector<Cut>& cuts) {
        effort_.spend(reducibles_.size());
        for (const auto& [space, excess] : excesses_) {
            Bytes saved = left * largestStep_[index];
            for (std::size_t at = 0; at < index; ++at) {
                saved += spacesMeet(space, reducibles_[at].space) ? reducibles_[at].savings[cut.versions[at]] : 0;
            }
            if (saved < excess) {
                return;
            }
        }
        if (left == 0) {
            cuts.push_back(cut);
            return;
        }
        for (std::size_t next = index; left <= spare_[next] && cuts.size() < kMaxTried; ++next) {
            const Reducible& it = reducibles_[next];
            for (int given = std::min(left, it.versions - 1); given >= 1; --given) {
                cut.versions[next] = given;
                cut.saved += it.savings[given];
                extend(cut, next + 1, left - given, cuts);
                cut.saved -= it.savings[given];
            }
            cut.versions[next] = 0;
        }
    }

    std::optional<Fix> attempt(const Cut& cut) {
        Plan plan = now_.plan;
        for (std::size_t index = 0; index < reducibles_.size(); ++index) {
            if (cut.versions[index] > 0) {
                Choice& choice = plan.choices[reducibles_[index].storage];
                choice.versions = reducibles_[index].versions - cut.versions[index];
                choice.versionsState = EntryState::Sound;
            }
        }
        effort_.spend(1000 * plan.choices.size());
        const Outcome outcome = solve(now_.kernel, plan);
        const PoolFit fitted = fitPool({now_.kernel, plan, outcome}, pool_, effort_, {kStepsEach});
        if (!FitResult::hasPlan(fitted.status) || !keepsLocks(now_, solve(now_.kernel, fitted.plan))) {
            return std::nullopt;
        }
        std::vector<Change> changes = changesBetween(now_.kernel, now_.plan, fitted.plan);
        return Fix{describeChanges(now_, changes), std::move(changes)};
    }

    const Situation& now_;
    PoolId pool_;
    search::Effort& effort_;
    std::vector<Reducible> reducibles_;
    /// The most that one version saves among the reducibles from each index on.
    std::vector<Bytes> largestStep_;
    /// How many versions those can give up together.
    std::vector<int> spare_;
    /// By how many bytes each lane is over.
    std::vector<std::pair<Space, Bytes>> excesses_;
};

}  // namespace

std::vector<Fix> findReductions(const Situation& now, PoolId pool, std::size_t most, search::Effort& effort,
                                search::Allowance allowance) {
    std::vector<Fix> found;
    effort.within(allowance, [&] { Reducer(now, pool, effort).run(most, found); });
    return found;
}

}  // namespace tileplan
