#pragma once

#include <string_view>
#include <vector>

namespace tileplan {

using Lines = std::vector<std::string_view>;

/// A line of the old text and one of the new, counted from 0.
struct LineMatch {
    int before = 0;
    int after = 0;
};

/// Equal lines, in the order of both texts. They are many, but not always the most. It is ours because Debian and
/// conda-forge have no small library for diffs in common.
std::vector<LineMatch> matchLines(const Lines& before, const Lines& after);

}  // namespace tileplan
