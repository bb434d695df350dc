#pragma once

#include "planner_core/frontend/cpp/entries.h"

namespace tileplan::ascend_c {

/// Throws InputError or Cancelled.
Kernel readEntry(const Compilation& compilation, const Entry& entry, const ReadRequest& request,
                 const std::stop_token& stop);

}  // namespace tileplan::ascend_c
