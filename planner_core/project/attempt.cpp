#include "planner_core/project/attempt.h"

#include "planner_core/dialects/registry.h"

namespace tileplan {

Attempt tryRead(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    try {
        return {readKernel(program, request, stop)};
    } catch (const InputError& error) {
        return {nullptr, error.cause(), error.where()};
    }
}

std::vector<Effect> tryEffects(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    try {
        return program.effects(request, stop);
    } catch (const InputError&) {
        return {};
    }
}

std::optional<Diagnostic> rejectionOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    return outcome.verdict == Verdict::Rejected ? std::optional(outcome.diagnostics.front()) : std::nullopt;
}

}  // namespace tileplan
