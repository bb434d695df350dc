#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/kernel/kernel.h"

namespace tileplan {

/// What the user has changed for one buffer, over the source's own annotations.
struct Edit {
    /// Whether `offset` replaces the source's entry. An empty `offset` then frees the buffer.
    bool setsOffset = false;
    std::optional<Bytes> offset;
    bool setsVersions = false;
    std::optional<int> versions;
    bool locked = false;
    /// It lifts the budget of the buffer's pool.
    bool unlimits = false;
    /// By kind and by the other buffer: whether the tie is added or removed. Of two buffers, the one whose name sorts
    /// first holds it. It is ignored while the other is gone.
    std::map<std::pair<Tie::Kind, std::string>, bool> ties;

    bool operator==(const Edit&) const = default;
};

/// Kept by buffer name, so that they outlive a reload or a changed parameter, while untouched entries of the source
/// are evaluated afresh.
using Edits = std::map<std::string, Edit>;

/// The source's plan with the edits on top. Edits that do not apply to this kernel are ignored.
Plan planWith(const Kernel& kernel, const Edits& edits);
/// The names of the edits that planWith ignores.
std::vector<std::string> staleEdits(const Kernel& kernel, const Edits& edits);
/// `edits`, brought up to date so that planWith gives `plan`. Stale edits stay; one that restores the source goes.
Edits editsFor(const Kernel& kernel, Edits edits, const Plan& plan);
/// `edits` once `plan` is written to the source: each that applies says what was written, and none is added or dropped.
Edits editsFollowing(const Kernel& kernel, Edits edits, const Plan& plan);
/// `edits` without the offsets, counts and ties that are the same in `written`. Locks stay.
Edits editsBeyond(Edits edits, const Edits& written);

}  // namespace tileplan
