#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "planner_core/analysis/pipe_order.h"
#include "planner_core/placement/outcome.h"

// Accesses that no wait orders. This is the validator: it knows a trace and a layout, and nothing of the search.
namespace tileplan {

/// Two accesses that may run in either order, of which at least one writes.
struct Hazard {
    struct End {
        int step = 0;
        StorageId storage = kNoStorage;
        Pipe pipe = Pipe::Unknown;
        bool writes = false;
        Reach reach;

        auto operator<=>(const End&) const = default;
    };

    /// In program order. If `later` has no higher step, it is in a later pass of a loop.
    End earlier;
    End later;

    auto operator<=>(const Hazard&) const = default;
};

class Hazards {
public:
    /// Prefer hazardsOf(), which does it once. Both keep pointers to the trace and the runs.
    explicit Hazards(const Kernel& kernel);
    Hazards(const Trace& trace, const Runs& runs, std::size_t storages);

    /// Those on the bytes that two blocks share. For a block and itself, those among its own accesses. Safe on any
    /// thread.
    std::vector<Hazard> between(const Block& a, const Block& b) const;
    /// The same; but if the compiler may put one of the two elsewhere, those of all the bytes that they may share.
    std::vector<Hazard> inAnyPlace(const Block& a, const Block& b) const;
    /// Whether two storages have none, however they are lined up.
    bool alwaysOrdered(StorageId a, StorageId b) const;
    /// The waits, as indices into Trace::waits, that hold back an access of one storage until the other's last is done.
    std::vector<int> waitsBetween(StorageId a, StorageId b) const;
    /// False if the kernel is too long to follow to its end.
    bool areAll() const { return runs_.areWhole; }

private:
    struct OrderedRun {
        const Run* run = nullptr;
        PipeOrdering order;
        /// For each storage, indices into Run::visits.
        std::vector<std::vector<int>> visits;
    };

    /// Those from an access of `earlier` to one of `later`, wherever the two lie. Stops once it has `enough`.
    std::vector<Hazard> find(StorageId earlier, StorageId later, std::size_t enough) const;
    const std::vector<Hazard>& kept(StorageId earlier, StorageId later) const;

    const Trace& trace_;
    const Runs& runs_;
    std::vector<OrderedRun> ordered_;
    mutable std::mutex guard_;
    mutable std::map<std::pair<StorageId, StorageId>, std::vector<Hazard>> kept_;
};

/// Null where there are none to find: the kernel has no trace, or its compiler inserts all waits.
const Hazards* hazardsOf(const Kernel& kernel);

}  // namespace tileplan
