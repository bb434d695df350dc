#include "planner_core/formats/json.h"

#include <fmt/format.h>

#include "planner_core/base/strings.h"

namespace tileplan {

namespace {

std::string scalar(const Json& value) {
    std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    // JSON itself asks this only for the controls below U+0020.
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (static_cast<unsigned char>(text[at]) >= 0x7F) {
            const auto [code, length] = firstCharacter(std::string_view(text).substr(at));
            if (length > 0 && isControlCharacter(code)) {
                text.replace(at, length, fmt::format("\\u{:04x}", static_cast<unsigned>(code)));
            }
        }
    }
    return text;
}

void append(std::string& text, const Json& value, int depth, std::size_t indent) {
    if (!value.is_structured() || value.empty()) {
        text += scalar(value);
        return;
    }
    const bool spread = depth > 0 && (value.is_object() || value.front().is_structured());
    text += value.is_object() ? '{' : '[';
    for (auto member = value.begin(); member != value.end(); ++member) {
        text += member == value.begin() ? "" : spread ? "," : ", ";
        if (spread) {
            text.append("\n").append(indent + 2, ' ');
        }
        if (value.is_object()) {
            text.append(scalar(member.key())).append(": ");
        }
        append(text, *member, depth - 1, indent + 2);
    }
    if (spread) {
        text.append("\n").append(indent, ' ');
    }
    text += value.is_object() ? '}' : ']';
}

}  // namespace

std::string formatJson(const Json& value, int depth) {
    std::string text;
    append(text, value, depth, 0);
    return text + "\n";
}

}  // namespace tileplan
