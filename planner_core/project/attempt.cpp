#include "planner_core/project/attempt.h"

#include <utility>

#include "planner_core/project/check.h"

namespace tileplan {

Attempt tryRead(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    try {
        return {
            check(
                {.program = &program, .read = request, .isListed = !request.kernel.empty(), .steps = {.solve = false}},
                stop)
                .kernel};
    } catch (const InputError& error) {
        return {nullptr, error.message(), error.where()};
    }
}

ReadRequest requestFor(const Kernel& kernel, ReadRequest request) {
    request.kernel = kernel.name;
    request.call = kernel.call.number;
    request.config = kernel.config;
    return request;
}

PinnedFor readPinnedFor(const Program& program, ReadRequest request, const Defines& stored, const Edits& edits,
                        const std::stop_token& stop) {
    const Defines given = std::exchange(request.defines, stored);
    request.ignoreUnusedDefines = true;
    std::shared_ptr<const Kernel> kernel = tryRead(program, request, stop).kernel;
    for (const std::string& name : kernel ? kernel->neededValues() : std::vector<std::string>()) {
        if (given.contains(name)) {
            request.defines[name] = given.at(name);
        }
    }
    if (request.defines != stored) {
        kernel = tryRead(program, request, stop).kernel;
    }
    return {kernel, kernel ? planWith(*kernel, edits) : Plan()};
}

std::vector<Effect> tryEffects(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    try {
        return program.effects(request, stop);
    } catch (const InputError&) {
        return {};
    }
}

Outcome outcomeOfSource(const Kernel& kernel) {
    const std::shared_ptr<const Kernel> borrowed(std::shared_ptr<void>(), &kernel);
    return check({.kernel = borrowed}).outcome;
}

}  // namespace tileplan
