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
    Message subject;
    std::shared_ptr<const Kernel> kernel;
    std::vector<Effect> effects;
    /// Nothing in the source gives these values: a switch is turned the other way.
    bool guessed = false;
    /// One of the file's own calls, whose values -D cannot give.
    bool needsItsCall = false;
};

struct KnownUses {
    std::vector<KnownUse> uses;
    /// There are more than kMaxKnownUses, or more calls than are followed.
    bool cutShort = false;
};

/// Those that can be read: `request` first, then its kernel with its defaults, at each own call, with each preset and
/// with each switch turned, then the file's other kernels likewise, then the kernels that exist only under one of those
/// presets. Throws Cancelled.
KnownUses findKnownUses(const Program& program, const ReadRequest& request, const std::stop_token& stop);

}  // namespace tileplan
