#pragma once

#include <array>
#include <memory>

#include "planner_core/placement/edits.h"

namespace tileplan::ui {

/// Edits as the undo stack keeps them: in parts, of which a step copies only those that it changes. A thousand steps
/// over thousands of pins would otherwise take hundreds of megabytes.
class SharedEdits {
public:
    SharedEdits() = default;
    /// Takes from `like` the parts that are the same there.
    SharedEdits(const Edits& edits, const SharedEdits& like);

    Edits whole() const;
    bool operator==(const SharedEdits& other) const;

private:
    static constexpr std::size_t kParts = 64;

    /// By the hash of a buffer's name. An empty part is null.
    std::array<std::shared_ptr<const Edits>, kParts> parts_;
};

}  // namespace tileplan::ui
