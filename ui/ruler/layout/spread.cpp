#include "ui/ruler/layout/spread.h"

#include <algorithm>

namespace tileplan::ui {

std::vector<double> spread(const std::vector<LabelSpan>& wanted, double left, double right, double gap) {
    /// Labels that touch, and so move as one to the mean of their wanted.
    struct Run {
        int count = 0;
        double width = 0;
        double wantedLefts = 0;
    };
    const auto leftOf = [&](const Run& run) {
        return std::max(left, std::min(run.wantedLefts / run.count, right + gap - run.width));
    };

    std::vector<Run> runs;
    for (const LabelSpan& label : wanted) {
        Run run{1, label.width + gap, label.left};
        while (!runs.empty() && leftOf(runs.back()) + runs.back().width > leftOf(run)) {
            const Run before = runs.back();
            runs.pop_back();
            run = {before.count + run.count, before.width + run.width,
                   before.wantedLefts + run.wantedLefts - run.count * before.width};
        }
        runs.push_back(run);
    }

    std::vector<double> lefts;
    for (const Run& run : runs) {
        double x = leftOf(run);
        for (int i = 0; i < run.count; ++i) {
            lefts.push_back(x);
            x += wanted[lefts.size() - 1].width + gap;
        }
    }
    return lefts;
}

}  // namespace tileplan::ui
