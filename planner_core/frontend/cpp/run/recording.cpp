#include "planner_core/frontend/cpp/run/recording.h"

#include <algorithm>

namespace tileplan::ascend_c {

void Recording::report(Diagnostic problem) {
    if (std::ranges::find(problems, problem) == problems.end()) {
        problems.push_back(std::move(problem));
    }
}

Message askFor(const Message& what, const Words& names) {
    return askingFor(what, {names.begin(), names.end()});
}

}  // namespace tileplan::ascend_c
