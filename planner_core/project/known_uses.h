#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "planner_core/dialects/dialect.h"

namespace tileplan {

/// The most uses of one source that a write is checked against.
inline constexpr std::size_t kMaxKnownUses = 500;

/// One kernel of a source, with values that it is used with.
struct KnownUse {
    ReadRequest request;
    /// How a sentence about it starts: "For line 80: M=2048".
    std::string subject;
    std::shared_ptr<const Kernel> kernel;
    std::vector<Effect> effects;
    /// Nothing in the source gives these values: a switch is turned the other way.
    bool guessed = false;
};

struct KnownUses {
    std::vector<KnownUse> uses;
    /// There are more than kMaxKnownUses, or more cases of a test than are run.
    bool cutShort = false;
};

/// Those that can be read: `request` first, then its kernel with the file's own values, with each preset, as each own
/// call makes it and with each switch turned, then the file's other kernels with their own values and presets, then the
/// kernels that exist only under one of those presets. Throws Cancelled.
KnownUses findKnownUses(const Program& program, const ReadRequest& request, const std::stop_token& stop);

}  // namespace tileplan
