#include "planner_core/dialects/tilelang_ascend/scan.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "planner_core/hardware/chips.h"

namespace tileplan::tilelang_ascend {

namespace {

/// A buffer that has its place.
struct Resident {
    int request = 0;
    Bytes offset = 0;
    /// The planner has freed it. It stays for as long as it may hold data.
    bool freed = false;

    auto operator<=>(const Resident&) const = default;
};

/// The planner after some orders that have all left it alike.
struct ScanState {
    /// Fresh space starts here.
    Bytes top = 0;
    /// Rising, and apart. A pin does not take its bytes out of them.
    std::vector<ByteRange> freed;
    /// By request.
    std::vector<Resident> residents;
    /// Those of the present statement that have no place yet.
    std::vector<int> waiting;
    /// No resident ends before this.
    int soonestEnd = std::numeric_limits<int>::max();
    /// The last placement of one of those orders.
    int history = -1;

    auto key() const { return std::tie(top, waiting, freed, residents); }
};

void mergeBlocks(std::vector<ByteRange>& blocks) {
    std::ranges::sort(blocks);
    std::size_t kept = 0;
    for (const ByteRange block : blocks) {
        if (kept > 0 && blocks[kept - 1].end >= block.begin) {
            blocks[kept - 1].end = std::max(blocks[kept - 1].end, block.end);
        } else {
            blocks[kept++] = block;
        }
    }
    blocks.resize(kept);
}

/// Equal for equal states, and seldom for others.
std::uint64_t fingerprintOf(const ScanState& state) {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    auto sum = static_cast<std::uint64_t>(state.top);
    for (const ByteRange block : state.freed) {
        sum = sum * kOdd + static_cast<std::uint64_t>(block.begin + 3 * block.end);
    }
    for (const Resident& resident : state.residents) {
        sum = sum * kOdd + static_cast<std::uint64_t>(resident.offset + resident.request);
    }
    return sum;
}

/// Keeps the first of each kind.
void dropEqualStates(std::vector<ScanState>& states) {
    std::vector<std::uint64_t> kept;
    kept.reserve(states.size());
    for (ScanState& state : states) {
        const std::uint64_t fingerprint = fingerprintOf(state);
        auto equal = std::ranges::find(kept, fingerprint);
        while (equal != kept.end() && states[equal - kept.begin()].key() != state.key()) {
            equal = std::find(equal + 1, kept.end(), fingerprint);
        }
        if (equal == kept.end()) {
            if (&state != &states[kept.size()]) {
                states[kept.size()] = std::move(state);
            }
            kept.push_back(fingerprint);
        }
    }
    states.resize(kept.size());
}

class Scanner {
public:
    Scanner(std::span<const Request> requests, Bytes limit)
        : requests_(requests), limit_(limit), neededFrom_(requests.size() + 1, std::numeric_limits<int>::max()) {
        for (int index = static_cast<int>(requests.size()) - 1; index >= 0; --index) {
            const Request& request = requests[index];
            neededFrom_[index] = std::min(neededFrom_[index + 1], request.needed.first);
            if (request.pin) {
                pins_.push_back(index);
                pinsEnd_ = std::max(pinsEnd_, roundUp(*request.pin, kBlockBytes) + request.bytes);
            }
        }
        allPinned_ = pins_.size() == requests.size();
        scan_.starts.resize(requests.size());
    }

    std::optional<Scan> run() && {
        std::vector<ScanState> states(1);
        const int count = static_cast<int>(requests_.size());
        for (int first = 0, end = 0; first < count; first = end) {
            while (end < count && requests_[end].first == requests_[first].first) {
                ++end;
            }
            forgetPins(requests_[first].first);
            for (ScanState& state : states) {
                expire(state, first);
                state.waiting.resize(end - first);
                std::iota(state.waiting.begin(), state.waiting.end(), first);
            }
            for (int placed = first; placed < end; ++placed) {
                advance(states, first);
                if (scan_.steps > kMaxScanSteps) {
                    return std::nullopt;
                }
            }
        }
        scan_.compiles = !stranded_;
        scan_.offsets.resize(requests_.size());
        for (int at = states.front().history; at >= 0; at = placements_[at].previous) {
            scan_.offsets[placements_[at].request] = placements_[at].offset;
        }
        for (const Placement& placement : placements_) {
            const Starts& starts = scan_.starts[placement.request];
            if (starts.lowest < starts.highest && placement.offset <= starts.highest) {
                scan_.places.emplace_back(placement.request, placement.offset);
            }
        }
        std::ranges::sort(scan_.places);
        scan_.places.erase(std::ranges::unique(scan_.places).begin(), scan_.places.end());
        std::ranges::sort(scan_.meetings);
        scan_.meetings.erase(std::ranges::unique(scan_.meetings).begin(), scan_.meetings.end());
        return std::move(scan_);
    }

private:
    struct Placement {
        int previous = -1;
        int request = 0;
        Bytes offset = 0;
    };

    ByteRange rangeOf(int request, Bytes offset) const { return {offset, offset + requests_[request].bytes}; }

    /// Those that end by `now` are in no later buffer's way.
    void forgetPins(int now) {
        if (!allPinned_) {
            const auto begun = std::ranges::partition_point(pins_, [&](int pin) { return requests_[pin].first > now; });
            scan_.steps += pins_.end() - begun;
            pins_.erase(std::remove_if(begun, pins_.end(), [&](int pin) { return requests_[pin].last <= now; }),
                        pins_.end());
        }
    }

    /// Frees what ends before the request `next` starts.
    void expire(ScanState& state, int next) {
        const int now = requests_[next].first;
        if (state.soonestEnd >= now) {
            return;
        }
        scan_.steps += std::ssize(state.residents) + std::ssize(state.freed);
        state.soonestEnd = std::numeric_limits<int>::max();
        for (Resident& resident : state.residents) {
            if (const int last = requests_[resident.request].last; last >= now) {
                state.soonestEnd = std::min(state.soonestEnd, last);
            } else if (!std::exchange(resident.freed, true)) {
                state.freed.push_back(rangeOf(resident.request, resident.offset));
            }
        }
        std::erase_if(state.residents, [&](const Resident& resident) {
            return resident.freed && requests_[resident.request].needed.end <= neededFrom_[next];
        });
        mergeBlocks(state.freed);
    }

    /// Each state places one more buffer of the statement that begins with the request `first`, in every way.
    void advance(std::vector<ScanState>& states, int first) {
        if (states.size() > 1) {
            dropEqualStates(states);
        }
        std::size_t choices = stranded_ || scan_.cutAt ? 1 : states.front().waiting.size();
        if (states.size() * choices > kMaxOrders) {
            scan_.cutAt = first;
            states.resize(1);
            choices = 1;
        }
        std::vector<ScanState>& next = spare_;
        next.clear();
        std::optional<ScanState> stopped;
        for (ScanState& state : states) {
            for (std::size_t choice = 0; choice < choices; ++choice) {
                scan_.steps += states.size() * choices > 1 ? std::ssize(state.residents) : 0;
                // The last choice takes the state itself.
                std::optional<ScanState> copy;
                ScanState& branch = choice + 1 < choices ? copy.emplace(state) : state;
                const int request = branch.waiting[choice];
                branch.waiting.erase(branch.waiting.begin() + static_cast<std::ptrdiff_t>(choice));
                if (place(branch, request)) {
                    next.push_back(std::move(branch));
                } else if (!stopped) {
                    stopped = std::move(branch);
                }
            }
        }
        // The rest is placed all the same, to be drawn.
        if (next.empty()) {
            stranded_ = true;
            next.push_back(std::move(*stopped));
        }
        states.swap(next);
    }

    /// False if the compiler stops here.
    bool place(ScanState& state, int index) {
        const Request& request = requests_[index];
        const Bytes top = state.top;
        std::optional<Stop> stop;
        Bytes offset = top;
        if (request.pin) {
            offset = roundUp(*request.pin, kBlockBytes);
            if (offset > top) {
                state.freed.push_back({top, offset});
                mergeBlocks(state.freed);
            }
            state.top = std::max(top, offset + request.bytes);
        } else if (top + request.bytes <= limit_ && pinMet(index, top) < 0) {
            state.top += request.bytes;
        } else if (const std::optional<Bytes> reused = reuse(state, index)) {
            offset = *reused;
        } else {
            stop = Stop{index, top, top + request.bytes <= limit_ ? pinMet(index, top) : -1};
            for (const ByteRange block : state.freed) {
                stop->largestFreed = std::max(stop->largestFreed, std::min(block.end, top) - block.begin);
            }
            offset = std::min(std::max(top, pinsEnd_), kMaxBytes);
            state.top = offset + request.bytes;
        }
        // Nothing lies in fresh space, unless the top was cut back to the limit.
        if (offset < top || (top == limit_ && pinsEnd_ > limit_)) {
            const std::optional<Stop> covered = meet(state, index, offset);
            stop = stop ? stop : covered;
        }
        if (!stop) {
            scan_.starts[index].add(offset);
        } else if (!scan_.stop) {
            scan_.stop = stop;
        }
        state.residents.insert(std::ranges::upper_bound(state.residents, index, {}, &Resident::request),
                               {index, offset});
        state.soonestEnd = std::min(state.soonestEnd, request.last);
        placements_.push_back({std::exchange(state.history, static_cast<int>(placements_.size())), index, offset});
        return !stop;
    }

    /// The pin that keeps a request from this offset, or -1. Lives that share only a first or last statement do not
    /// count, and the pin is taken as it is written.
    int pinMet(int index, Bytes offset) {
        const Request& request = requests_[index];
        for (auto pin = pins_.rbegin(); offset < pinsEnd_ && pin != pins_.rend(); ++pin, ++scan_.steps) {
            const Request& other = requests_[*pin];
            if (other.first >= request.last) {
                break;
            }
            if (rangeOf(*pin, *other.pin).overlaps(rangeOf(index, offset))) {
                return *pin;
            }
        }
        return -1;
    }

    /// Only the start of each freed block is tried. Last, a block that ends at the top grows to the limit.
    std::optional<Bytes> reuse(ScanState& state, int index) {
        const Bytes bytes = requests_[index].bytes;
        scan_.steps += std::ssize(state.freed);
        auto block = std::ranges::find_if(
            state.freed, [&](ByteRange one) { return one.size() >= bytes && pinMet(index, one.begin) < 0; });
        if (block == state.freed.end()) {
            if (state.freed.empty() || state.freed.back().end != state.top) {
                return std::nullopt;
            }
            block = std::prev(state.freed.end());
            // The size of a block that starts past the limit wraps around, so it holds anything.
            if ((block->begin <= limit_ && block->begin + bytes > limit_) || pinMet(index, block->begin) >= 0) {
                return std::nullopt;
            }
            state.top = block->end = limit_;
        }
        const Bytes offset = block->begin;
        block->begin += bytes;
        if (block->empty()) {
            state.freed.erase(block);
        }
        return offset;
    }

    /// Notes on whose bytes a request comes to lie. A pin over a live buffer stops the planner.
    std::optional<Stop> meet(const ScanState& state, int index, Bytes offset) {
        const Request& request = requests_[index];
        if (allPinned_) {
            return std::nullopt;
        }
        scan_.steps += std::ssize(state.residents);
        for (const Resident& resident : state.residents) {
            const Request& other = requests_[resident.request];
            if ((request.pin && other.pin) ||
                !rangeOf(resident.request, resident.offset).overlaps(rangeOf(index, offset))) {
                continue;
            }
            if (request.pin && !resident.freed) {
                return Stop{resident.request, resident.offset, index, true};
            }
            if (!stranded_ && (!resident.freed || other.needed.meets(request.needed))) {
                scan_.steps += kStepsPerMeeting;
                scan_.meetings.push_back({resident.request, index, resident.offset, offset});
            }
        }
        return std::nullopt;
    }

    static constexpr int kStepsPerMeeting = 50;

    std::span<const Request> requests_;
    Bytes limit_;
    /// By request: the first step at which it, or any later one, is needed.
    std::vector<int> neededFrom_;
    /// The requests that are pins and have not ended, the last first.
    std::vector<int> pins_;
    bool allPinned_ = false;
    Bytes pinsEnd_ = 0;
    std::vector<Placement> placements_;
    /// Room for the next states.
    std::vector<ScanState> spare_;
    /// Every order has stopped.
    bool stranded_ = false;
    Scan scan_;
};

}  // namespace

void Starts::add(Bytes offset) {
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    bits |= offset;
}

std::optional<Scan> scan(std::span<const Request> requests, Bytes limit) {
    return Scanner(requests, limit).run();
}

}  // namespace tileplan::tilelang_ascend
