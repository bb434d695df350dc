#pragma once

#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/run/recording.h"
#include "planner_core/frontend/cpp/run/tracer.h"

// What the vendor's functions read, write and wait for.
namespace tileplan::ascend_c {

struct CallOperand {
    const Type& type;
    const Cell& cell;
    /// As it was before the call, which may make the cell forget it.
    std::optional<std::int64_t> number;
};

/// A call whose body is not run, or one of a queue's methods.
struct VendorCall {
    std::string_view name;
    Place place;
    /// Null unless it is a method.
    const Value* object = nullptr;
    std::vector<CallOperand> operands;
    /// It may be the user's own code.
    bool mayBeUsers = false;
};

/// Adds its step or its wait; or a gap, if it is not known and may matter.
void traceCall(const VendorCall& call, const Sources& sources, const Recording& recording, Tracer& tracer);

/// All that the tensors in a cell refer to, those in its members and behind its pointers included.
Window windowWithin(const Cell& cell, int levels = 3);
/// `window`, further on by so many units.
Window shifted(Window window, std::optional<std::int64_t> units, int unitBits);
/// The N of "EVENT_IDN".
std::optional<int> eventNamed(std::string_view name);

}  // namespace tileplan::ascend_c
