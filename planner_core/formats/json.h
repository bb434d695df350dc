#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace tileplan {

using Json = nlohmann::ordered_json;

template <typename T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

/// JSON that reads and diffs well: the outer `depth` levels have one member to a line, and deeper values, like lists
/// of plain values, stay on one. Ends with a newline. Bytes that are not UTF-8 become U+FFFD, and control
/// characters are escaped.
std::string formatJson(const Json& value, int depth);

}  // namespace tileplan
