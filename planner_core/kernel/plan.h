#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <vector>

#include "planner_core/base/bytes.h"

namespace tileplan {

/// What is wrong with an entry that the source gives. Replacing or removing the entry makes it Sound.
enum class EntryState {
    Sound,
    /// The compiler refuses it; a Finding says why. It has a value only if it is the first of two that conflict.
    Invalid,
    /// It is there, but its value could not be evaluated; a Finding says what is missing.
    Unknown,
};

/// What the author has decided for one storage.
struct Choice {
    /// The pin, from 0 to kMaxBytes.
    std::optional<Bytes> offset;
    /// The declared count, from 1 to kMaxVersions. A count on a scale-factor handle is held by its tile.
    std::optional<int> versions;
    EntryState offsetState = EntryState::Sound;
    EntryState versionsState = EntryState::Sound;
    /// No fix or search moves it. Never written to source.
    bool locked = false;

    bool operator==(const Choice&) const = default;
};

/// What the author has decided for two storages.
struct Tie {
    enum class Kind {
        /// As the comments of these names say.
        Alias,
        Share,
        Apart,
        /// Writing the plan inserts the waits that their accesses need. Both may be one storage.
        Wait,
    };

    Kind kind = Kind::Alias;
    /// Indices into Kernel::storages; `first` is no higher than `second`.
    int first = 0;
    int second = 0;

    auto operator<=>(const Tie&) const = default;
};

/// Pins and counts: a small value.
struct Plan {
    /// One for each of Kernel::storages.
    std::vector<Choice> choices;
    /// An offsets map of the source is wrong as a whole: it is empty, or it stands where the compiler drops it. Any pin
    /// or free clears this, and writing then leaves no such map.
    bool mapUnsound = false;
    /// Indices into Kernel::pools, rising: those whose budget is lifted, as by `T.annotate_unlimit_memory`.
    std::vector<int> unlimited;
    /// Rising.
    std::vector<Tie> ties;

    bool hasTie(Tie::Kind kind, int a, int b) const {
        return std::ranges::binary_search(ties, Tie{kind, std::min(a, b), std::max(a, b)});
    }
    void setTie(Tie::Kind kind, int a, int b, bool isSet = true) {
        const Tie tie{kind, std::min(a, b), std::max(a, b)};
        std::erase(ties, tie);
        if (isSet) {
            ties.insert(std::ranges::upper_bound(ties, tie), tie);
        }
    }
    bool isUnlimited(int pool) const { return std::ranges::count(unlimited, pool) > 0; }
    void unlimit(int pool) {
        if (!isUnlimited(pool)) {
            unlimited.insert(std::ranges::upper_bound(unlimited, pool), pool);
        }
    }
    bool operator==(const Plan&) const = default;
};

}  // namespace tileplan
