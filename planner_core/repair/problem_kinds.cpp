#include "planner_core/repair/problem_kinds.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace tileplan {
namespace {

bool isOneOf(const Diagnostic& problem, std::initializer_list<std::string_view> codes) {
    return std::ranges::find(codes, problem.code) != codes.end();
}

}  // namespace

bool namesBlocks(const Outcome& outcome, const Diagnostic& problem) {
    return problem.pool != kNoPool && !problem.storages.empty() &&
           std::ranges::all_of(problem.storages, [&](StorageId id) { return outcome.blockOf(id) != nullptr; });
}

bool isOverlap(const Diagnostic& problem) {
    return isOneOf(problem, {"overlap", "live-overlap", "possible-overlap"});
}

bool isMisplacement(const Diagnostic& problem) {
    return isOwnFault(problem) ||
           (isGrave(problem) &&
            (isOverlap(problem) || isOneOf(problem, {"no-room", "open-version-count", "may-not-fit"})));
}

const Diagnostic* firstMisplacement(const Outcome& outcome, PoolId pool) {
    const auto found = std::ranges::find_if(outcome.diagnostics, [&](const Diagnostic& problem) {
        return problem.pool == pool && isMisplacement(problem);
    });
    return found == outcome.diagnostics.end() ? nullptr : &*found;
}

bool isOwnFault(const Diagnostic& problem) {
    return isGrave(problem) && !problem.storages.empty() &&
           (isOneOf(problem, {"misaligned", "over-capacity"}) || isMissingPin(problem));
}

bool isMissingPin(const Diagnostic& problem) {
    return problem.code == "missing-offset";
}

bool isMissingCount(const Diagnostic& problem) {
    return !problem.storages.empty() && isOneOf(problem, {"missing-version-count", "mode-only-version"});
}

bool isForbiddenPin(const Diagnostic& problem) {
    return !problem.storages.empty() &&
           isOneOf(problem, {"unknown-allocation", "unsupported-scope", "unhonored-version-count"});
}

}  // namespace tileplan
