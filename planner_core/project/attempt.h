#pragma once

#include <memory>
#include <optional>
#include <string>

#include "planner_core/dialects/dialect.h"

// Trying a source with other values or in another text, where a failure is an answer and no error.
namespace tileplan {

struct Attempt {
    /// Null if it cannot be read; `failure` then says why.
    std::shared_ptr<const Kernel> kernel;
    std::string failure;
    SourcePos where;
};

/// At one call. Throws Cancelled.
Attempt tryRead(const Program& program, const ReadRequest& request, const std::stop_token& stop);
/// The request that reads the same call and autotune config again, also in a changed text.
ReadRequest requestFor(const Kernel& kernel, ReadRequest request);
/// Empty where they cannot be had; reading then fails too, and says why. Throws Cancelled.
std::vector<Effect> tryEffects(const Program& program, const ReadRequest& request, const std::stop_token& stop);
/// The first error under the source's own plan; nothing if that is not rejected.
std::optional<Diagnostic> rejectionOf(const Kernel& kernel);

}  // namespace tileplan
