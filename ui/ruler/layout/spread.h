#pragma once

#include <vector>

namespace tileplan::ui {

struct LabelSpan {
    double left = 0;
    double width = 0;
};

/// Lays labels side by side in their given order, `gap` apart and each as near to where it is wanted as the others
/// allow, and returns their left edges. They stay within [left, right) if they fit there.
std::vector<double> spread(const std::vector<LabelSpan>& wanted, double left, double right, double gap);

}  // namespace tileplan::ui
