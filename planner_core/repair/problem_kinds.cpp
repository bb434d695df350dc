#include "planner_core/repair/problem_kinds.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace tileplan {
namespace {

bool isOneOf(const Diagnostic& problem, std::initializer_list<Code> codes) {
    return std::ranges::find(codes, problem.code) != codes.end();
}

}  // namespace

bool namesBlocks(const Outcome& outcome, const Diagnostic& problem) {
    return problem.pool != kNoPool && !problem.storages.empty() &&
           std::ranges::all_of(problem.storages, [&](StorageId id) { return outcome.blockOf(id) != nullptr; });
}

bool isMisplacement(const Diagnostic& problem) {
    return isOwnFault(problem) || isInTheWay(problem) ||
           (isGrave(problem) && (isBadSharing(problem) || isOneOf(problem, {Code::NoRoom, Code::OpenVersionCount,
                                                                            Code::MayNotFit, Code::PinInTheWay})));
}

bool isBadSharing(const Diagnostic& problem) {
    return isOverlap(problem.code) || problem.code == Code::UnsynchronisedReuse;
}

bool isInTheWay(const Diagnostic& problem) {
    return isGrave(problem) && isOneOf(problem, {Code::ReservedRegion, Code::HiddenL0Use});
}

const Diagnostic* firstMisplacement(const Outcome& outcome, PoolId pool) {
    const auto found = std::ranges::find_if(outcome.diagnostics, [&](const Diagnostic& problem) {
        return problem.pool == pool && isMisplacement(problem);
    });
    return found == outcome.diagnostics.end() ? nullptr : &*found;
}

bool isOwnFault(const Diagnostic& problem) {
    return isGrave(problem) && !problem.storages.empty() &&
           (isOneOf(problem, {Code::Misaligned, Code::OverCapacity}) || isMissingPin(problem));
}

bool isMissingPin(const Diagnostic& problem) {
    return problem.code == Code::MissingOffset;
}

bool isMissingCount(const Diagnostic& problem) {
    return !problem.storages.empty() && isOneOf(problem, {Code::MissingVersionCount, Code::ModeOnlyVersion});
}

bool isForbiddenPin(const Diagnostic& problem) {
    return !problem.storages.empty() && isOneOf(problem, {Code::UnsupportedScope, Code::UnhonoredVersionCount});
}

}  // namespace tileplan
