#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/base/bytes.h"
#include "planner_core/base/error.h"
#include "planner_core/base/message.h"
#include "planner_core/kernel/problem_codes.h"

namespace tileplan {

/// An index into Kernel::storages.
using StorageId = int;
/// An index into Kernel::pools.
using PoolId = int;
inline constexpr StorageId kNoStorage = -1;
inline constexpr PoolId kNoPool = -1;

/// Another line that a problem involves.
struct RelatedLine {
    /// "q_l1 is written"
    Message label;
    SourcePos where;

    bool operator==(const RelatedLine&) const = default;
};

/// One problem of a plan.
struct Diagnostic {
    Code code = Code::UnknownValue;
    /// The table's, but in the cases that CodeEntry::exceptions names.
    Severity severity = entryOf(code).severity;
    PoolId pool = kNoPool;
    std::vector<StorageId> storages;
    SourcePos where;
    /// One line that names the buffers and their bytes.
    Message message;
    /// How it comes about, in the author's terms and with the arithmetic. May be empty.
    Message cause;
    /// The bytes at fault, where there are any: the shared ones, or those past the capacity.
    std::optional<ByteRange> range;
    std::vector<RelatedLine> related;
    /// The OwnCall::number of another call that it is about; 0 for none.
    int call = 0;
    /// For two accesses that no wait orders: their steps in the kernel's trace, first the one that is meant to come
    /// first.
    std::optional<std::pair<int, int>> steps;

    bool operator==(const Diagnostic&) const = default;
};

/// "-D" and "NAME=VALUE" for each name.
std::vector<std::string> flagsToGive(const std::vector<std::string>& names);
/// `what`, and then ": give -D N=VALUE" for the names, if there are any.
Message askingFor(const Message& what, const std::vector<std::string>& names);

}  // namespace tileplan
