#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/text/statements.h"

namespace tileplan::ascend_c {

/// Whether the text fits a pattern in which each `*` stands for any text.
bool fitsPattern(std::string_view text, std::string_view pattern);

/// A list of names and patterns.
class NamePatterns {
public:
    /// They are parted by spaces.
    explicit NamePatterns(std::string_view list);

    bool has(std::string_view name) const;

private:
    Words names_;
    std::vector<std::string> patterns_;
};

}  // namespace tileplan::ascend_c
