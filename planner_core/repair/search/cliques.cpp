#include "planner_core/repair/search/cliques.h"

#include <algorithm>
#include <set>

namespace tileplan::search {
namespace {

/// Maximum cardinality search: next comes the load with the most rivals before it. Returns the rank of each.
std::vector<int> ranksOf(const std::vector<Load>& loads, Effort& effort) {
    std::vector<int> ranks(loads.size());
    std::vector<int> before(loads.size());
    for (int rank = 0; rank < std::ssize(loads); ++rank) {
        effort.spend(loads.size());
        const auto next = std::ranges::max_element(before) - before.begin();
        ranks[next] = rank;
        before[next] = -1;
        for (const int rival : loads[next].rivals) {
            before[rival] += before[rival] < 0 ? 0 : 1;
        }
    }
    return ranks;
}

}  // namespace

std::vector<std::vector<int>> cliquesOf(const std::vector<Load>& loads, Effort& effort) {
    const std::vector<int> ranks = ranksOf(loads, effort);
    std::set<std::vector<int>> cliques;
    for (int seed = 0; seed < std::ssize(loads); ++seed) {
        std::vector members{seed};
        std::vector<int> candidates = loads[seed].rivals;
        std::vector<int> left;
        while (!candidates.empty()) {
            members.push_back(std::ranges::min(candidates, {}, [&](int load) { return ranks[load]; }));
            const std::vector<int>& rivals = loads[members.back()].rivals;
            effort.spend(candidates.size() + rivals.size());
            left.clear();
            std::ranges::set_intersection(candidates, rivals, std::back_inserter(left));
            candidates.swap(left);
        }
        std::ranges::sort(members);
        cliques.insert(std::move(members));
    }
    return {cliques.begin(), cliques.end()};
}

}  // namespace tileplan::search
