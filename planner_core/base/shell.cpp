#include "planner_core/base/shell.h"

#include <algorithm>
#include <cctype>

#include "planner_core/base/text.h"

namespace tileplan {

std::string shellWords(const std::vector<std::string>& words) {
    const auto isPlain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("_-=./+,:").find(c) != std::string_view::npos;
    };
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        std::string inner;
        for (const char c : word) {
            inner += c == '\'' ? "'\\''" : std::string(1, c);
        }
        quoted.push_back(!word.empty() && std::ranges::all_of(word, isPlain) ? word : "'" + inner + "'");
    }
    return join(quoted, " ");
}

}  // namespace tileplan
