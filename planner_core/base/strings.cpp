#include "planner_core/base/strings.h"

#include <algorithm>
#include <span>

#include <utf8.h>

namespace tileplan {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

constexpr CodeRange kChineseCodes[] = {{0x3000, 0x303F}, {0x3400, 0x9FFF}, {0xFF01, 0xFF60}};
/// Combining marks, joiners, variation selectors and skin tones.
constexpr CodeRange kWidthless[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
                                    {0x200B, 0x200D}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
                                    {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0x1F3FB, 0x1F3FF}};
/// East Asian scripts, full-width forms and emoji.
constexpr CodeRange kWide[] = {{0x1100, 0x115F}, {0x2705, 0x2705}, {0x274C, 0x274C},   {0x2B50, 0x2B50},
                               {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
                               {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

bool isIn(std::span<const CodeRange> ranges, char32_t code) {
    return std::ranges::any_of(ranges, [code](CodeRange range) { return code >= range.first && code <= range.last; });
}

}  // namespace

std::string lowered(std::string text) {
    for (char& letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return text;
}

std::string uppered(std::string text) {
    for (char& letter : text) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return text;
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::string unquoted(const std::string& text) {
    const bool quoted =
        text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

std::vector<std::string> splitAt(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find(separator, at), text.size());
        if (end > at) {
            parts.emplace_back(text.substr(at, end - at));
        }
        at = end + 1;
    }
    return parts;
}

Utf8Character firstCharacter(std::string_view text) {
    const std::string_view head = text.substr(0, 4);
    const char* next = head.data();
    if (utf8::find_invalid(head.begin(), head.end()) == head.begin()) {
        return {};
    }
    const char32_t code = utf8::unchecked::next(next);
    return {code, static_cast<std::size_t>(next - head.data())};
}

std::string narrowed(std::string_view text) {
    constexpr char32_t kWideOffset = 0xFEE0;
    // Blank, list comma, full stop and quotes.
    constexpr std::u32string_view kWideMarks = U"\u3000\u3001\u3002\u2018\u2019\u201C\u201D";
    constexpr std::string_view kMarks = R"( ,.''"")";
    std::string plain;
    while (!text.empty()) {
        const auto [code, length] = firstCharacter(text);
        const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
        if (const std::size_t mark = kWideMarks.find(code); mark != std::u32string_view::npos) {
            plain += kMarks[mark];
        } else if (code > kWideOffset + ' ' && code <= kWideOffset + '~') {
            plain += static_cast<char>(code - kWideOffset);
        } else {
            plain += character;
        }
        text.remove_prefix(character.size());
    }
    return plain;
}

std::string typedValue(std::string_view text) {
    return containsAny(text, {"\"", "'"}) ? std::string(text) : narrowed(text);
}

bool isControlCharacter(char32_t code) {
    const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
    return code < 0x20 || within(0x7F, 0x9F) || code == 0x61C || within(0x200E, 0x200F) || within(0x2028, 0x202E) ||
           within(0x2066, 0x2069);
}

bool isChinese(char32_t code) {
    return isIn(kChineseCodes, code);
}

std::size_t widthOf(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const auto [code, length] = firstCharacter(text);
        width += code < 0x80 ? 1 : isIn(kWidthless, code) ? 0 : isIn(kWide, code) ? 2 : 1;
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return width;
}

}  // namespace tileplan
