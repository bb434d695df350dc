#include "planner_core/frontend/python/text.h"

#include <cmath>

#include <fmt/format.h>

#include "planner_core/base/text.h"

namespace tileplan::py {

std::string_view characterAt(std::string_view text, std::size_t offset) {
    std::size_t end = offset + 1;
    while (end < text.size() && !startsCharacter(text[end])) {
        ++end;
    }
    return text.substr(offset, end - offset);
}

std::string integerText(Integer number) {
    return fmt::format("{}", number);
}

std::string floatText(double number) {
    if (std::isnan(number)) {
        return "nan";
    }
    std::string text = fmt::format("{}", number);
    if (text.find_first_of(".ei") == std::string::npos) {
        text += ".0";
    }
    return text;
}

std::string stringRepr(std::string_view text) {
    const bool preferDouble = text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos;
    const char quote = preferDouble ? '"' : '\'';
    std::string result(1, quote);
    for (const char byte : text) {
        if (byte == quote || byte == '\\') {
            result += {'\\', byte};
        } else if (const std::size_t at = std::string_view("\n\r\t").find(byte); at != std::string_view::npos) {
            result += {'\\', "nrt"[at]};
        } else {
            result += byte;
        }
    }
    return printable(result) + quote;
}

std::string abridged(std::string_view text) {
    constexpr std::size_t kLongest = 80;
    std::string result;
    for (const char byte : text) {
        if (result.size() >= kLongest && startsCharacter(byte)) {
            return result + "...";
        }
        if (static_cast<unsigned char>(byte) > ' ') {
            result += byte;
        } else if (!result.ends_with(' ')) {
            result += ' ';
        }
    }
    return result;
}

}  // namespace tileplan::py
