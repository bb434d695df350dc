#include "planner_core/placement/standing.h"

#include "planner_core/base/text.h"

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

Phrase standingName(Standing standing) {
    constexpr Phrase kNames[] = {"rejected", "unreadable", "undecided", "accepted, with warnings",
                                 "accepted", "not checked"};
    return kNames[static_cast<int>(standing)];
}

Message countWith(std::int64_t count, Standing standing) {
    constexpr Pattern<std::string> kCounts[] = {
        "{} rejected", "{} unreadable", "{} undecided", "{} accepted with warnings", "{} accepted", "{} not checked"};
    return {kCounts[static_cast<int>(standing)], formatGrouped(count)};
}

}  // namespace tileplan
