#include "planner_core/placement/standing.h"

namespace tileplan {

bool isClean(const Outcome& outcome) {
    return outcome.verdict == Verdict::Accepted && outcome.count(Severity::Warning) == 0;
}

Standing standingOf(Verdict verdict, bool isClean) {
    if (verdict != Verdict::Accepted) {
        return verdict == Verdict::Rejected ? Standing::Rejected : Standing::Undecided;
    }
    return isClean ? Standing::Clean : Standing::Warned;
}

Standing standingOf(const Outcome& outcome) {
    return standingOf(outcome.verdict, isClean(outcome));
}

std::string_view standingName(Standing standing) {
    constexpr std::string_view kNames[] = {"rejected", "unreadable", "undecided", "accepted, with warnings",
                                           "accepted", "not checked"};
    return kNames[static_cast<int>(standing)];
}

}  // namespace tileplan
