#pragma once

#include <string>
#include <string_view>

#include "planner_core/base/bytes.h"

namespace tileplan::ascend_c {

/// The expression with `distance` added, changed as little as can be: `0x100` to `0x120`, `32 * 1024` to `33 * 1024`,
/// `A + 64` to `A + 96` or to `A`, `A << 1` to `(A << 1) + 32`.
std::string shiftedExpression(std::string_view expression, Bytes distance);
/// The same where `condition` holds: `A` to `A + (N == 1 ? 32 : 0)`, and that to `A + (N == 1 ? 64 : 0)` or to `A`.
std::string shiftedWhere(std::string_view condition, std::string_view expression, Bytes distance);
/// `expression + term` or `expression - term`, with the brackets that the expression then needs.
std::string withTerm(std::string_view expression, bool isAdded, std::string_view term);
/// In hexadecimal if the expression has that.
std::string spelledLike(std::string_view expression, Bytes number);

}  // namespace tileplan::ascend_c
