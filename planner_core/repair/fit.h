#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/repair/fixes.h"

namespace tileplan {

/// The same kernel at the sizes that its pins were chosen for. It shows which buffers are meant to share bytes.
struct PinnedFor {
    /// Null if that is not known. The present sizes then stand in.
    std::shared_ptr<const Kernel> kernel;
    Plan plan;
};

struct FitOptions {
    /// kNoPool for all.
    PoolId pool = kNoPool;
    std::chrono::milliseconds timeLimit{10'000};
    /// Called now and then on the searching thread, with a line such as "L1: trying 3 moved pins".
    std::function<void(const std::string&)> progress;
    /// No search: the pins keep their order, their sharing and their aliases, and each follows those below it.
    bool keepsOrder = false;
    PinnedFor pinnedFor;
    /// Whether to look for FitResult::reductions.
    bool reduces = true;
};

/// Two storages that a fit puts on the same bytes, and that shared none before.
struct NewSharing {
    /// `first` is the lower id.
    StorageId first = kNoStorage;
    StorageId second = kNoStorage;
    /// The addresses that they have in common.
    ByteRange bytes;
    /// The kernel's own waits do not order them, so the changes tie them with Tie::Kind::Wait.
    bool needsWait = false;

    bool operator==(const NewSharing&) const = default;
};

struct FitResult {
    enum class Status {
        /// `changes` give the nearest plan that fits. They are empty if it fitted already.
        Least,
        /// Out of time: `changes` fit, but are not proven least.
        Unproven,
        /// Proven: no placement fits.
        Impossible,
        /// Out of time with no plan, or the answer depends on something unknown.
        Undecided,
    };

    Status status = Status::Undecided;
    /// With Impossible or Undecided, those for the pools that could be fixed.
    std::vector<Change> changes;
    /// Existing pins that are moved or freed, and new pins.
    int movedPins = 0;
    int newPins = 0;
    /// What `changes` bring. Those that need a wait come first.
    std::vector<NewSharing> sharings;
    /// One sentence on the result; then, where no plan was found, the reasons.
    std::string summary;
    std::vector<std::string> reasons;
    /// The pools that have no room for their buffers.
    std::vector<PoolId> crowded;
    /// Where no plan exists: the smallest reductions of version counts that would fit, each with its placement.
    std::vector<Fix> reductions;

    /// Whether a search that ends so has found a plan.
    static constexpr bool hasPlan(Status end) { return end == Status::Least || end == Status::Unproven; }
};

/// "Make it fit": the accepted plan nearest to `plan`. Locked storages never move. Throws Cancelled.
FitResult fit(const Kernel& kernel, const Plan& plan, const FitOptions& options = {}, const std::stop_token& stop = {});

}  // namespace tileplan
