#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "planner_core/analysis/lifetimes.h"

// The compiler's memory planner: a linear scan over one pool. It takes buffers by the start of their lives, and those
// that start together in no fixed order, so every such order is followed.
namespace tileplan::tilelang_ascend {

/// The most partial layouts that are followed side by side.
inline constexpr std::size_t kMaxOrders = 128;
/// The most looks at a buffer or a free block in one scan.
inline constexpr std::int64_t kMaxScanSteps = 20'000'000;

/// A buffer as the planner meets it.
struct Request {
    StorageId storage = kNoStorage;
    Bytes bytes = 0;
    /// CompilerLife's.
    int first = 0;
    int last = 0;
    /// As the source gives it. The planner rounds it up.
    std::optional<Bytes> pin;
    /// The steps outside which it holds no data, which the planner knows nothing of.
    StepRange needed;
};

/// Where the planner gives up. All its numbers but bytes are indices of requests.
struct Stop {
    /// The buffer with no pin that finds no place, or that lies where a pin comes.
    int request = 0;
    /// Where that was tried, or lies.
    Bytes offset = 0;
    /// The pin in its way; -1 if it only lacks room.
    int pin = -1;
    /// The buffer was placed, and the planner stops at the pin.
    bool atPin = false;
    Bytes largestFreed = 0;
};

/// Two requests that some order puts on the same bytes while both may be needed. At most one is a pin.
struct Meeting {
    int earlier = 0;
    int later = 0;
    Bytes earlierOffset = 0;
    Bytes laterOffset = 0;

    auto operator<=>(const Meeting&) const = default;
};

/// Where a buffer may start.
struct Starts {
    Bytes lowest = kMaxBytes;
    Bytes highest = 0;
    /// The bits that any of them has.
    Bytes bits = 0;

    void add(Bytes offset);
};

struct Scan {
    /// By request: one layout that the compiler can make. If it can make none, a buffer that finds no place lies above
    /// all others.
    std::vector<Bytes> offsets;
    /// By request, in any order that was followed.
    std::vector<Starts> starts;
    /// The requests that have several starts, with each of those. Rising.
    std::vector<std::pair<int, Bytes>> places;
    /// The first at which any order ends.
    std::optional<Stop> stop;
    /// Some order comes to its end.
    bool compiles = false;
    /// The requests from this one on were placed in one order only, since there were too many.
    std::optional<int> cutAt;
    std::vector<Meeting> meetings;
    std::int64_t steps = 0;
};

/// `requests` are sorted by `first`, and none is placed afresh past `limit`. Pins are not held against each other.
/// Nothing if it takes more than kMaxScanSteps.
std::optional<Scan> scan(std::span<const Request> requests, Bytes limit);

}  // namespace tileplan::tilelang_ascend
