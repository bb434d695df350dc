#include "planner_core/placement/free_space.h"

namespace tileplan {

namespace {

/// A fixed hash in place of random numbers keeps solve() pure.
std::uint32_t scramble(std::uint64_t index) {
    index = (index + 1) * 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(((index ^ (index >> 31)) * 0xBF58476D1CE4E5B9) >> 32);
}

}  // namespace

FreeSpace::FreeSpace(Bytes capacity, Bytes alignment)
    : nodes_{Node{.hole = {0, capacity}, .longest = capacity, .priority = scramble(0)}}, alignment_(alignment) {}

std::optional<Bytes> FreeSpace::lowestFit(Bytes size) const {
    size = std::max<Bytes>(size, 1);
    if (longest() < size) {
        return std::nullopt;
    }
    for (int at = root_;;) {
        const Node& node = nodes_[at];
        if (longestBelow(node.left) >= size) {
            at = node.left;
        } else if (node.hole.size() >= size) {
            return node.hole.begin;
        } else {
            at = node.right;
        }
    }
}

void FreeSpace::take(ByteRange range) {
    if (range.empty()) {
        return;
    }
    range.end = roundUp(range.end, alignment_);
    ByteRange tail;
    carve(root_, range, tail);
    if (!tail.empty()) {
        nodes_.push_back({.hole = tail, .longest = tail.size(), .priority = scramble(nodes_.size())});
        root_ = insert(root_, static_cast<int>(nodes_.size()) - 1);
    }
}

std::vector<ByteRange> FreeSpace::holes() const {
    std::vector<ByteRange> found;
    collect(root_, found);
    return found;
}

void FreeSpace::refresh(int node) {
    Node& it = nodes_[node];
    it.longest = std::max({it.hole.size(), longestBelow(it.left), longestBelow(it.right)});
}

void FreeSpace::carve(int node, ByteRange range, ByteRange& tail) {
    if (longestBelow(node) == 0) {
        return;
    }
    ByteRange& hole = nodes_[node].hole;
    if (range.begin < hole.begin) {
        carve(nodes_[node].left, range, tail);
    }
    if (range.end > hole.end) {
        carve(nodes_[node].right, range, tail);
    }
    if (hole.overlaps(range)) {
        if (range.begin > hole.begin) {
            tail = {range.end, hole.end};
            hole.end = range.begin;
        } else {
            hole.begin = std::min(range.end, hole.end);
        }
    }
    refresh(node);
}

int FreeSpace::insert(int node, int added) {
    if (node == kNone) {
        return added;
    }
    const bool toLeft = nodes_[added].hole.begin < nodes_[node].hole.begin;
    const auto near = toLeft ? &Node::left : &Node::right;
    const auto far = toLeft ? &Node::right : &Node::left;
    const int child = insert(nodes_[node].*near, added);
    if (nodes_[child].priority <= nodes_[node].priority) {
        nodes_[node].*near = child;
        refresh(node);
        return node;
    }
    nodes_[node].*near = nodes_[child].*far;
    nodes_[child].*far = node;
    refresh(node);
    refresh(child);
    return child;
}

void FreeSpace::collect(int node, std::vector<ByteRange>& holes) const {
    if (longestBelow(node) == 0) {
        return;
    }
    collect(nodes_[node].left, holes);
    if (!nodes_[node].hole.empty()) {
        holes.push_back(nodes_[node].hole);
    }
    collect(nodes_[node].right, holes);
}

std::vector<ByteRange> gapsBetween(const std::vector<ByteRange>& taken, Bytes ceiling) {
    std::vector<ByteRange> gaps;
    gaps.reserve(taken.size() + 1);
    Bytes reach = 0;
    for (const ByteRange range : taken) {
        if (const ByteRange gap{reach, std::min(range.begin, ceiling)}; !gap.empty()) {
            gaps.push_back(gap);
        }
        reach = std::max(reach, range.end);
    }
    if (reach < ceiling) {
        gaps.push_back({reach, ceiling});
    }
    return gaps;
}

}  // namespace tileplan
