#include "planner_core/repair/search/nogoods.h"

#include <algorithm>

namespace tileplan::search {
namespace {

/// 16 MB of them.
constexpr std::size_t kMaxBounds = 1'000'000;

}  // namespace

void Nogoods::add(const Nogood& nogood, Bound watched) {
    if (bounds_ > kMaxBounds) {
        watches_.assign(watches_.size(), {});
        all_.clear();
        bounds_ = 0;
    }
    watches_[watched.load].push_back({watched.least, all_.size()});
    all_.push_back(nogood);
    bounds_ += nogood.size();
}

const Nogood* Nogoods::findBroken(int load, Effort& effort) {
    std::vector<Watch>& watches = watches_[load];
    effort.spend(watches.size());
    for (std::size_t at = watches.size(); at-- > 0;) {
        if (watches[at].least > floors_[load]) {
            continue;
        }
        const Nogood& nogood = all_[watches[at].nogood];
        const auto open = std::ranges::find_if(nogood, [&](Bound bound) { return floors_[bound.load] < bound.least; });
        effort.spend(open - nogood.begin());
        if (open != nogood.end()) {
            watches_[open->load].push_back({open->least, watches[at].nogood});
            watches[at] = watches.back();
            watches.pop_back();
        } else if (std::ranges::none_of(nogood, [&](Bound bound) { return placed_[bound.load] != 0; })) {
            return &nogood;
        }
    }
    return nullptr;
}

}  // namespace tileplan::search
