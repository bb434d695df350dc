#include "planner_core/base/text.h"

#include <fmt/ranges.h>

#include "planner_core/base/strings.h"

namespace tileplan {

std::string formatGrouped(std::int64_t value) {
    std::string text = std::to_string(value);
    const int firstDigit = value < 0 ? 1 : 0;
    for (int at = static_cast<int>(text.size()) - 3; at > firstDigit; at -= 3) {
        text.insert(at, 1, ',');
    }
    return text;
}

std::string formatHex(Bytes value) {
    return value < 0 ? fmt::format("-0x{:X}", -value) : fmt::format("0x{:X}", value);
}

std::string formatSize(Bytes bytes) {
    constexpr Bytes kQuarter = kKiB / 4;
    constexpr const char* kFractions[] = {"", ".25", ".5", ".75"};
    const bool quarters = bytes % (bytes < 32 * kKiB ? 2 * kQuarter : kQuarter) == 0;
    if (bytes < kKiB || !quarters) {
        return formatGrouped(bytes) + " B";
    }
    return formatGrouped(bytes / kKiB) + kFractions[bytes % kKiB / kQuarter] + " KiB";
}

std::string formatRange(ByteRange range) {
    return fmt::format("[0x{:X}, 0x{:X})", range.begin, range.end);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string printable(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const auto [code, length] = firstCharacter(text);
        if (length > 0 && !isControlCharacter(code)) {
            shown += text.substr(0, length);
        } else {
            const unsigned number = length > 0 ? code : static_cast<unsigned char>(text.front());
            shown += number <= 0xFF ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return shown;
}

}  // namespace tileplan
