#pragma once

#include <cstdint>
#include <vector>

#include "planner_core/repair/search/effort.h"

// What a packing search has learnt from its dead ends.
namespace tileplan::search {

/// A load starts at `least` or higher.
struct Bound {
    int load = 0;
    std::int64_t least = 0;
};

/// Loads that cannot be packed within these bounds, even with no other load in the way.
using Nogood = std::vector<Bound>;

/// Each nogood watches one of its bounds that does not hold, and is looked at only when that one comes to hold.
class Nogoods {
public:
    /// By load: its lowest start so far, and whether it has been placed there. Both must outlive this.
    Nogoods(const std::vector<std::int64_t>& floors, const std::vector<char>& placed)
        : floors_(floors), placed_(placed), watches_(floors.size()) {}

    /// `watched` is one of its bounds that does not hold. When there are too many, all earlier ones are forgotten.
    void add(const Nogood& nogood, Bound watched);
    /// After the load's floor has risen: one whose bounds all hold, and whose loads are all still to be placed; or
    /// null.
    const Nogood* findBroken(int load, Effort& effort);

private:
    struct Watch {
        std::int64_t least = 0;
        std::size_t nogood = 0;
    };

    const std::vector<std::int64_t>& floors_;
    const std::vector<char>& placed_;
    /// By load.
    std::vector<std::vector<Watch>> watches_;
    std::vector<Nogood> all_;
    std::size_t bounds_ = 0;
};

}  // namespace tileplan::search
