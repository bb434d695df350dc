#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner_core/base/bytes.h"

namespace tileplan {

/// The holes of one address space, each starting at a multiple of the alignment. A treap ordered by address, in which
/// every node knows the longest hole below it, so that finding and taking cost O(log n) each, amortised.
class FreeSpace {
public:
    FreeSpace(Bytes capacity, Bytes alignment);

    /// The lowest start of a hole of at least `size` bytes, and at least one.
    std::optional<Bytes> lowestFit(Bytes size) const;
    /// The range may lie anywhere, and may be taken already.
    void take(ByteRange range);

    Bytes longest() const { return longestBelow(root_); }
    /// By rising address.
    std::vector<ByteRange> holes() const;

private:
    static constexpr int kNone = -1;

    /// A hole that is used up stays in the tree, empty.
    struct Node {
        ByteRange hole;
        Bytes longest = 0;
        std::uint32_t priority = 0;
        int left = kNone;
        int right = kNone;
    };

    Bytes longestBelow(int node) const { return node == kNone ? 0 : nodes_[node].longest; }
    void refresh(int node);
    /// Sets `tail` where the range cuts a hole in two.
    void carve(int node, ByteRange range, ByteRange& tail);
    int insert(int node, int added);
    void collect(int node, std::vector<ByteRange>& holes) const;

    std::vector<Node> nodes_;
    int root_ = 0;
    Bytes alignment_;
};

/// What `taken`, which is by rising start, leaves of [0, ceiling).
std::vector<ByteRange> gapsBetween(const std::vector<ByteRange>& taken, Bytes ceiling);

}  // namespace tileplan
