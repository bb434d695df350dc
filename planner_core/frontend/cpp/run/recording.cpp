#include "planner_core/frontend/cpp/run/recording.h"

#include <algorithm>

namespace tileplan::ascend_c {

void Recording::report(Diagnostic problem) {
    if (std::ranges::find(problems, problem) == problems.end()) {
        problems.push_back(std::move(problem));
    }
}

std::string askFor(const Words& names) {
    std::string text = names.empty() ? "" : ": give";
    for (const std::string& name : names) {
        text += " -D " + name + "=VALUE";
    }
    return text;
}

}  // namespace tileplan::ascend_c
