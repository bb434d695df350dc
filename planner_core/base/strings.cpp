#include "planner_core/base/strings.h"

#include <algorithm>

#include <utf8.h>

#include "planner_core/base/text.h"

namespace tileplan {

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

std::string listedSome(std::vector<std::string> parts, std::size_t most) {
    if (parts.size() > most) {
        parts[most - 1] = std::to_string(parts.size() - most + 1) + " more";
        parts.resize(most);
    }
    return listed(parts);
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

bool isControlCharacter(char32_t code) {
    const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
    return code < 0x20 || within(0x7F, 0x9F) || code == 0x61C || within(0x200E, 0x200F) || within(0x2028, 0x202E) ||
           within(0x2066, 0x2069);
}

}  // namespace tileplan
