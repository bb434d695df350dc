#include "ui/document/tie_edits.h"

#include <algorithm>
#include <set>

#include "planner_core/placement/ties.h"

namespace tileplan::ui {
namespace {

class TieSwitcher {
public:
    TieSwitcher(const Situation& now, Tie::Kind kind, const std::vector<StorageId>& storages)
        : now_(now), kind_(kind), storages_(storages.begin(), storages.end()) {}

    TieSwitch run() const {
        const std::set<StoragePair> wanted = kind_ == Tie::Kind::Wait ? unorderedPairs() : allPairs();
        TieSwitch adding;
        for (const auto& [a, b] : wanted) {
            const Change change{Change::Kind::Tie, a, b, kind_};
            if (!now_.plan.hasTie(kind_, a, b) && refusalOf(now_.kernel, change).empty()) {
                adding.changes.push_back(change);
            }
        }
        TieSwitch removing{.removes = true};
        for (const Tie& tie : now_.plan.ties) {
            if (tie.kind == kind_ && concerns(tie.first, tie.second)) {
                removing.changes.push_back({Change::Kind::Untie, tie.first, tie.second, kind_});
            }
        }
        return adding.changes.empty() ? removing : adding;
    }

private:
    bool concerns(StorageId a, StorageId b) const {
        return storages_.size() == 1 ? storages_.contains(a) || storages_.contains(b)
                                     : storages_.contains(a) && storages_.contains(b);
    }

    std::set<StoragePair> allPairs() const {
        std::set<StoragePair> pairs;
        if (storages_.size() <= kMostTiedAtOnce) {
            for (auto first = storages_.begin(); first != storages_.end(); ++first) {
                std::for_each(std::next(first), storages_.end(), [&](StorageId id) { pairs.emplace(*first, id); });
            }
        }
        return pairs;
    }

    std::set<StoragePair> unorderedPairs() const {
        std::set<StoragePair> pairs;
        for (const Diagnostic& problem : now_.outcome.diagnostics) {
            if (problem.steps && !problem.storages.empty() &&
                concerns(problem.storages.front(), problem.storages.back())) {
                pairs.insert(std::minmax(problem.storages.front(), problem.storages.back()));
            }
        }
        return pairs;
    }

    const Situation& now_;
    Tie::Kind kind_;
    std::set<StorageId> storages_;
};

}  // namespace

TieSwitch switchTies(const Situation& now, Tie::Kind kind, const std::vector<StorageId>& storages) {
    return TieSwitcher(now, kind, storages).run();
}

}  // namespace tileplan::ui
