#pragma once

#include <optional>
#include <vector>

#include "planner_core/placement/change.h"

// The editor's arranging commands, as changes. Each ignores the storages that it cannot apply to; those that
// move or free also ignore locked ones.
namespace tileplan {

/// A plan with its outcome.
struct Situation {
    const Kernel& kernel;
    const Plan& plan;
    const Outcome& outcome;
};

/// Adds a pin to a batch. It declares the count outright, since an earlier pin of the batch may change what the
/// storage is drawn with.
void addPin(const Situation& now, const Block& block, Bytes offset, std::vector<Change>& changes);

/// Pins each where it is drawn, with the count that it is drawn with.
std::vector<Change> pinInPlace(const Situation& now, const std::vector<StorageId>& storages);
std::vector<Change> freeAll(const Situation& now, const std::vector<StorageId>& storages);
/// Pins each `distance` bytes from where it is drawn; less, so that none starts below 0.
std::vector<Change> moveBy(const Situation& now, const std::vector<StorageId>& storages, Bytes distance);

enum class Direction { Down, Up };

/// Keeping their order, pins each as far toward one end of its pool as the other pins allow.
std::vector<Change> pack(const Situation& now, const std::vector<StorageId>& storages, Direction direction);
/// Exchanges two storages of one pool. Neighbours stay within the bytes that they took together.
std::vector<Change> swapPlaces(const Situation& now, StorageId a, StorageId b);

/// The stretches of the pool within which `storage` may lie: aligned, long enough, and clear of every pin that it may
/// not share with. Storages in `moving` are not in the way.
std::vector<ByteRange> landingZones(const Situation& now, StorageId storage, const std::vector<StorageId>& moving = {});
/// The next start in `direction` at which `storage` touches an end of a landing zone or of a hole.
std::optional<Bytes> nextFreePlace(const Situation& now, StorageId storage, Direction direction);

}  // namespace tileplan
