#pragma once

#include <stop_token>
#include <vector>

#include "planner_core/kernel/program.h"

namespace tileplan {

/// Among a request's defines: the number, from 1, of the file's own call at which to read the kernel, with the
/// arguments and the variables that the file has there. No source can have this name.
inline constexpr const char* kReplayedCall = "#call";

struct OwnCalls {
    /// One for each distinct call: its values if -D can give them all, else its kReplayedCall.
    std::vector<Preset> calls;
    /// Some cases of a test were not run.
    bool cutShort = false;
};

/// A Program that can read a kernel as one of the file's own calls makes it.
class Replayable {
public:
    virtual ~Replayable() = default;

    /// The calls of request.kernel. It looks further than Kernel::presets does. Throws only Cancelled.
    virtual OwnCalls ownCalls(const ReadRequest& request, const std::stop_token& stop) const = 0;
};

}  // namespace tileplan
