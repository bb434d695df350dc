#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "planner_core/analysis/aliases.h"
#include "planner_core/placement/arrange.h"
#include "planner_core/placement/policy.h"
#include "planner_core/repair/search/effort.h"

// One pool as the search sees it. Every start is aligned, so sizes and addresses count in units of the alignment.
namespace tileplan::search {

using Units = std::int64_t;
/// A half-open range of units.
using Stretch = ByteRange;

/// One buffer that takes room.
struct Item {
    /// One, or the names of one buffer, which move together: see aliasGroups(). The first starts lowest.
    std::vector<StorageId> storages;
    /// For each of them, the bytes from the start of the first to its own.
    std::vector<Bytes> shifts{0};
    /// With the count that it is drawn with.
    Units size = 0;
    /// The other sizes that the scheduler may give it while it has no pin.
    std::vector<Units> smallerSizes;
    /// It ends between two aligned addresses, so that nothing may be laid end to end after it.
    bool ragged = false;
    /// The space that it takes when pinned, and those of its copies when not.
    Space space = Space::Common;
    std::vector<Space> copies;

    /// The author gave it a pin, legal or not, or the source fixes its address, or it must have a pin.
    bool pinned = false;
    /// That pin in bytes, and in units if it may stay.
    std::optional<Bytes> origin;
    std::optional<Units> home;
    /// Pinned, and it must stay so, where it is.
    bool locked = false;
    /// Locked with no pin: where each copy must end up.
    std::vector<Units> anchors;
    bool canPin = true;
    bool canFree = true;

    int weight() const { return static_cast<int>(storages.size()); }
};

/// Items no two of which may share a byte.
struct Lane {
    Space space = Space::Common;
    /// By item.
    std::vector<char> holds;
};

/// A pin, or none, for each item.
using Pins = std::vector<std::optional<Units>>;
/// By item: whether it is without the author's pin, because it never had one or has given it up.
using Loose = std::vector<char>;

struct PoolProblem {
    /// For a rule that needs more of the storages than the items say.
    const Kernel* kernel = nullptr;
    Bytes alignment = 1;
    Units capacity = 0;
    const UnpinnedRule* rule = nullptr;
    /// In allocation order.
    std::vector<Item> items;
    /// Every item is in at least one.
    std::vector<Lane> lanes;
    /// By item and item, whether lifetimes, waits and ties let them share; empty if nothing may share.
    std::vector<bool> sharing;
    /// Waits or ties keep some items apart that lifetimes would not.
    bool partsMore = false;
    /// The items that are live at the step at which most bytes are, the largest first; empty if that is not known.
    std::vector<int> peak;
    int peakStep = 0;
    /// Pins, the lower index first, that overlap and may both stay.
    std::set<std::pair<int, int>> tolerated;
    /// False if something was left out, so that a search that finds nothing proves nothing.
    bool complete = true;

    int size() const { return static_cast<int>(items.size()); }
    bool mayShare(int a, int b) const { return !sharing.empty() && sharing[a * items.size() + b]; }
    /// Whether two items may not both be pinned at these addresses.
    bool clash(int a, Units atA, int b, Units atB) const;
    /// Whether every item keeps clear of every other: the pool is a row of holes.
    bool isOneLane() const { return lanes.size() == 1; }
    Units volume(const Lane& lane) const;
};

/// The doubts that a plan may leave, and the waits that it may add.
struct Leeway {
    /// It needs no room for the storages that Policy::mayOverflow().
    bool overflow = false;
    /// The pins with a `possible-overlap` or an `unsynchronised-reuse` that may both stay.
    std::set<StoragePair> overlaps;
    /// The pairs that may share bytes though they need a wait for it.
    std::set<StoragePair> waits;
    /// All may, so that no pair has to be asked about.
    bool ignoresWaits = false;

    bool allowsWait(StoragePair pair) const { return ignoresWaits || waits.contains(pair); }
};

/// The pairs of the pool that nothing but the lack of a wait keeps from sharing bytes.
std::set<StoragePair> pairsThatLackWaits(const Situation& now, PoolId pool, Effort& effort);

/// `now` is `original` after settleEntries().
PoolProblem modelOf(const Situation& now, const Situation& original, PoolId pool, const Leeway& leeway, Effort& effort);

/// The plan with these pins in the pool, each new one with the count that it is drawn with.
Plan planFor(const Situation& now, const PoolProblem& model, const Pins& pins);

/// The author's pins that are not loose.
Pins keptPins(const PoolProblem& model, const Loose& loose);
/// What `taken` leaves of [0, ceiling), by rising address.
std::vector<Stretch> holesBetween(std::vector<Stretch> taken, Units ceiling);

}  // namespace tileplan::search
