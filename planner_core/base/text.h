#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/bytes.h"

// Numbers and lists as messages spell them.
namespace tileplan {

/// "16,640"
std::string formatGrouped(std::int64_t value);
/// "0xC000"
std::string formatHex(Bytes value);
/// Always exact: "48 KiB", "39.75 KiB", "256 B", "16,672 B".
std::string formatSize(Bytes bytes);
/// "[0xC000, 0x14000)"
std::string formatRange(ByteRange range);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// `text` with control characters and bytes that are not UTF-8 spelled out ("\x1b", "\u202e"), so that a terminal shows
/// them and does not obey them.
std::string printable(std::string_view text);

}  // namespace tileplan
