#pragma once

#include <map>
#include <span>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/kernel/storage.h"

namespace tileplan::tilelang {

/// One access to a storage.
struct Use {
    const pykernel::Operation* operation = nullptr;
    Access::Kind kind = Access::Kind::Read;
    /// It is to the storage's scale-factor handle.
    bool toHandle = false;
};

/// What the search for a storage's owner loops finds.
struct Owners {
    Ownership ownership;
    /// The unknowns that `ownership.owned` depends on; or, if that is true, `ownership.stages`.
    std::vector<py::Value> unknowns;
    /// The unknown conditions on which it hangs whether the storage is used at all.
    std::vector<py::Value> usedIf;
    /// The owners, as indices into Launch::scopes; empty unless no unknown changes them.
    std::vector<int> loops;
};

/// What else decides a storage's owners, besides its uses.
struct OwnerQuery {
    /// The storage's own and its handle's, by which a loop may name it.
    std::vector<int> allocations;
    /// Its version mode; empty for none.
    std::string_view mode;
    bool inL1 = false;
};

/// What a scope is to the scheduler.
struct ScopeRole {
    enum class Kind {
        /// It only groups what it holds.
        Plain,
        Condition,
        /// A compile-time condition that could not be evaluated.
        Doubt,
        Stage,
        /// A loop that can own.
        Loop,
        /// A loop that is unrolled before scheduling.
        Unrolled,
        /// A block or a loop that is scheduled as one piece.
        Task,
    };

    Kind kind = Kind::Plain;
    /// Loop: the most versions that the scheduler gives. Stage: its number. An int or an opaque.
    py::Value stages;
};

/// Finds the loops that own a storage: the deepest that together hold every access, and write it before they read it.
class OwnerFinder {
public:
    explicit OwnerFinder(const pykernel::Launch& launch);

    /// `uses` is in program order, an operation's reads before its writes.
    Owners find(std::span<const Use> uses, const OwnerQuery& query) const;
    /// For each of Launch::scopes.
    std::span<const ScopeRole> roles() const { return roles_; }

private:
    void readClaims(int loop);
    /// With each Unknown access taken as a read, or each as a write. `named` are the loops that name the storage.
    Owners search(std::span<const Use> uses, bool unknownReads, const OwnerQuery& query,
                  std::span<const int> named) const;

    const pykernel::Launch& launch_;
    std::vector<ScopeRole> roles_;
    /// The loops that name an allocation in `multi_buffer_eligible`.
    std::multimap<int, int> claims_;
    /// Loop annotations that could not be evaluated, and so may claim anything.
    std::vector<py::Value> unknownClaims_;
};

}  // namespace tileplan::tilelang
