#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/address_map.h"

namespace tileplan::ascend_c {

/// It holds where both parts do. Either may be empty.
struct Condition {
    /// `SCENARIO_NUM == 1 && sizeof(T) == 2`
    std::string inCode;
    /// For `#if`, since it asks about a macro that some builds lack.
    std::string inDirective;
};

/// What holds at a handle of `map`, and does not hold there for those of `spared` that use the handle and can be told
/// apart.
Condition conditionAt(const AddressMap& map, const Handle& handle,
                      const std::vector<std::shared_ptr<const Kernel>>& spared);

}  // namespace tileplan::ascend_c
