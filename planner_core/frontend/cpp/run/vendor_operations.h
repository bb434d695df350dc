#pragma once

#include "planner_core/frontend/cpp/run/vendor_calls.h"

// The bytes that the vendor's copies, vector operations and matrix operations touch.
namespace tileplan::ascend_c {

/// Adds the call's step. False if it is none of these. With `hasOtherModes`, its masks and parameters tell nothing.
bool traceOperation(const VendorCall& call, bool hasOtherModes, const Sources& sources, const Recording& recording,
                    Tracer& tracer);

/// If `type` is one of the vendor's records of parameters, gives its members what a constructor's arguments say.
void fillParameters(Memory& memory, Cell& record, std::string_view type, const std::vector<CallOperand>& arguments);

}  // namespace tileplan::ascend_c
