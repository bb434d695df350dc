#include "planner_core/frontend/cpp/text/cmake_script.h"

#include <algorithm>
#include <regex>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"

namespace tileplan::ascend_c::cmake {
namespace {

/// std::regex recurses once for each character, and backtracks at each repeat.
constexpr std::size_t kLongestMatched = 200;
constexpr int kMostRepeats = 4;
constexpr std::size_t kLongestValue = 100'000;

/// Reads `[[text]]` or `[=[text]=]` from the front of `rest`, if that is there.
std::optional<std::string> takeBracket(std::string_view& rest) {
    const std::size_t second = rest.starts_with('[') ? rest.find_first_not_of('=', 1) : std::string_view::npos;
    if (second == std::string_view::npos || rest[second] != '[') {
        return std::nullopt;
    }
    const std::size_t end = std::min(rest.find("]" + std::string(second - 1, '=') + "]", second), rest.size());
    std::string text(rest.substr(second + 1, end - second - 1));
    rest.remove_prefix(std::min(rest.size(), end + second + 1));
    return text;
}

/// Reads one word, quoted string or bracket from the front of `rest`.
Argument take(std::string_view& rest) {
    if (const auto text = takeBracket(rest)) {
        return {replaced(*text, "${", {&kUnknown, 1}), true};
    }
    Argument argument{.isQuoted = rest[0] == '"'};
    std::size_t at = argument.isQuoted ? 1 : 0;
    const std::string_view stops = argument.isQuoted ? "\"" : " \t\r\n()#";
    for (; at < rest.size() && stops.find(rest[at]) == std::string_view::npos; ++at) {
        const bool isEscaped = rest[at] == '\\' && at + 1 < rest.size();
        at += isEscaped ? 1 : 0;
        if (!isEscaped || rest[at] != '\n') {
            argument.text += isEscaped && rest[at] == '$' ? kUnknown : rest[at];
        }
    }
    if (at == 0) {
        argument.text = rest[at++];
    }
    rest.remove_prefix(std::min(rest.size(), argument.isQuoted ? at + 1 : at));
    return argument;
}

/// False if they do not pair up.
bool measureBlocks(std::vector<Command>& commands) {
    std::vector<std::pair<std::string, std::size_t>> open;
    for (std::size_t at = 0; at < commands.size(); ++at) {
        const std::string& name = commands[at].name;
        const bool parts = name == "else" || name == "elseif";
        if (parts || name.starts_with("end")) {
            if (open.empty() || open.back().first != (parts ? "if" : name.substr(3))) {
                return false;
            }
            commands[open.back().second].length = at - open.back().second;
            open.pop_back();
        }
        if (parts || name == "if" || name == "foreach" || name == "while" || name == "function" || name == "macro" ||
            name == "block") {
            open.emplace_back(parts ? "if" : name, at);
        }
    }
    return open.empty();
}

std::optional<std::regex> compiled(const std::string& pattern, const std::string& text) {
    const auto has = [&](const char* part) { return pattern.find(part) != std::string::npos; };
    if (pattern.size() + text.size() > kLongestMatched || isUnknown(pattern + text) || has(")*") || has(")+") ||
        has("{") || has("**") || has("++") || has("*+") || has("+*") ||
        std::ranges::count_if(pattern, [](char c) { return c == '*' || c == '+' || c == '?'; }) > kMostRepeats ||
        std::ranges::count(pattern, '(') > kMostRepeats) {
        return std::nullopt;
    }
    try {
        return std::regex(pattern);
    } catch (const std::regex_error&) {
        return std::nullopt;
    }
}

}  // namespace

bool isUnknown(std::string_view text) {
    return text.find(kUnknown) != std::string_view::npos || text.find(kMaybe) != std::string_view::npos;
}

std::string perhaps(std::string_view text) {
    std::string marked{kMaybe};
    for (const char character : surely(std::string(text))) {
        marked += character;
        marked.append(character == ';' || character == ' ' ? 1 : 0, kMaybe);
    }
    return bounded(marked);
}

std::string surely(std::string text) {
    std::erase(text, kMaybe);
    return text;
}

std::string bounded(std::string text) {
    return text.size() > kLongestValue ? std::string{kUnknown} : std::move(text);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos && result.size() <= kLongestValue;
         at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return bounded(result.append(text));
}

std::vector<Command> parse(std::string_view script) {
    std::vector<Command> commands;
    std::string name;
    int depth = 0;
    int line = 1;
    for (std::string_view uncounted = script; !script.empty() && depth >= 0;) {
        if (script[0] == '#' || static_cast<unsigned char>(script[0]) <= ' ') {
            const bool isComment = script[0] == '#';
            script.remove_prefix(1);
            if (isComment && !takeBracket(script)) {
                script.remove_prefix(std::min(script.find('\n'), script.size()));
            }
            continue;
        }
        const int change = static_cast<int>(script[0] == '(') - static_cast<int>(script[0] == ')');
        Argument argument = take(script);
        if (depth == 0 && change > 0) {
            line += static_cast<int>(std::ranges::count(uncounted.substr(0, uncounted.size() - script.size()), '\n'));
            uncounted = script;
            commands.push_back({.name = lowered(name), .line = line});
        } else if (depth == 0) {
            name = argument.text;
        } else if (depth + change > 0) {
            commands.back().arguments.push_back(std::move(argument));
        }
        depth += change;
    }
    if (depth != 0 || !measureBlocks(commands)) {
        throw InputError("its brackets or its blocks do not pair up");
    }
    return commands;
}

std::vector<Argument> expand(const std::vector<Argument>& arguments, const Lookup& lookup) {
    std::vector<Argument> expanded;
    std::size_t bytes = 0;
    for (const Argument& argument : arguments) {
        std::string text = replaced(replaced(argument.text, "$ENV{", "${ENV{"), "$CACHE{", "${CACHE{");
        // From the right, so that ${A_${B}} has its inner name filled in first.
        for (std::size_t at = text.rfind("${"); at != std::string::npos && text.size() <= kLongestValue;) {
            const std::size_t end = std::min(text.find('}', at), text.size());
            text.replace(at, end - at + 1, lookup(text.substr(at + 2, end - at - 2)).value_or(""));
            at = at == 0 ? std::string::npos : text.rfind("${", at - 1);
        }
        if (bytes += text.size(); bytes > kLongestValue) {
            expanded.push_back({{kUnknown}});
            break;
        }
        for (std::string& item : argument.isQuoted ? std::vector{text} : splitAt(text, ';')) {
            expanded.push_back({std::move(item), argument.isQuoted});
        }
    }
    return expanded;
}

std::optional<std::string> firstMatch(const std::string& pattern, const std::string& text) {
    const auto expression = compiled(pattern, text);
    if (!expression) {
        return std::string{kUnknown};
    }
    std::smatch match;
    return std::regex_search(text, match, *expression) ? std::optional(match.str()) : std::nullopt;
}

std::string replaceMatches(const std::string& pattern, const std::string& with, const std::string& text) {
    const auto expression = compiled(pattern, text);
    return expression ? bounded(std::regex_replace(text, *expression, with, std::regex_constants::format_sed))
                      : std::string{kUnknown};
}

}  // namespace tileplan::ascend_c::cmake
