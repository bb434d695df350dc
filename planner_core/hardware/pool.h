#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/bytes.h"
#include "planner_core/base/message.h"

namespace tileplan {

inline constexpr std::string_view kDav3510 = "dav-3510";
inline constexpr std::string_view kDav2201 = "dav-2201";

/// Bytes of a pool that the hardware or a library claims.
struct Region {
    /// A short label for the ruler: "SIMT context".
    Message name;
    ByteRange range;
    /// What in the source claims it, if anything does: "`T.SimtVF` on line 40".
    Message claimant;

    bool operator==(const Region&) const = default;
};

/// One physical memory, as a dialect's compiler sees it on one target.
struct Pool {
    /// UB, L1, L0A, L0B, L0C, SS, BT or FB.
    std::string name;
    /// No buffer may end past this.
    Bytes capacity = 0;
    /// Every buffer starts at a multiple of this.
    Bytes alignment = 1;
    /// A region above the capacity is forbidden; one below it only gives a warning.
    std::vector<Region> reserved;

    /// Where the ruler ends: the capacity, or the end of the last reserved region.
    Bytes extent() const;
    bool operator==(const Pool&) const = default;
};

}  // namespace tileplan
