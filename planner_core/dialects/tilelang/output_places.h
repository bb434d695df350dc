#pragma once

#include <string_view>
#include <vector>

#include "planner_core/dialects/output_text.h"

namespace tileplan::tilelang {

/// Generated source reaches all buffers of a pool through one pointer, as in `((__ubuf__ float*)ARENA)[i * 64 + 128]`.
/// Gives the constant part of each such address, in bytes: sorted, and each once. Throws InputError for an element
/// type of unknown size.
std::vector<Bytes> placesIn(const OutputText& text, TextSpan code, std::string_view qualifier, std::string_view arena);

}  // namespace tileplan::tilelang
