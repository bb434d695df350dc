#pragma once

#include <string>
#include <string_view>

#include "planner_core/placement/change.h"
#include "tests/support/written.h"

namespace tileplan::test {

/// The change that ties two buffers, by their names.
inline Change tying(const Kernel& kernel, Tie::Kind kind, std::string_view a, std::string_view b, bool isSet = true) {
    return {isSet ? Change::Kind::Tie : Change::Kind::Untie, kernel.findStorage(a), kernel.findStorage(b), kind};
}

/// `text` with `from`, which it must hold, replaced once.
inline std::string replacedOnce(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

/// The new text, or else the obstacles.
inline std::string textAfter(const OpenKernel& open, const std::vector<Change>& changes) {
    const PreparedWrite write = open.prepare(applyChanges(*open.kernel, open.kernel->sourcePlan, changes));
    std::string obstacles;
    for (const std::string& obstacle : write.obstacles) {
        obstacles += obstacle + "\n";
    }
    return obstacles.empty() ? write.after.bytes : obstacles;
}

}  // namespace tileplan::test
