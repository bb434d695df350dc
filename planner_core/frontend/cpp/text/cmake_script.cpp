#include "planner_core/frontend/cpp/text/cmake_script.h"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "planner_core/base/strings.h"

namespace tileplan::ascend_c::cmake {
namespace {

/// std::regex recurses once for each character.
constexpr std::size_t kLongestMatched = 200;
/// A list that is appended to itself doubles each time.
constexpr std::size_t kLongestValue = 100'000;
constexpr int kDeepestCondition = 100;

/// Reads one word, quoted string or bracket from the front of `rest`.
Argument take(std::string_view& rest) {
    Argument argument{.isQuoted = rest[0] == '"'};
    std::size_t at = argument.isQuoted ? 1 : 0;
    const std::string_view stops = argument.isQuoted ? "\"" : " \t\n()#";
    for (; at < rest.size() && stops.find(rest[at]) == std::string_view::npos; ++at) {
        at += rest[at] == '\\' && at + 1 < rest.size() ? 1 : 0;
        argument.text += rest[at];
    }
    if (at == 0) {
        argument.text = rest[at++];
    }
    rest.remove_prefix(std::min(rest.size(), argument.isQuoted ? at + 1 : at));
    return argument;
}

std::optional<std::regex> compiled(const std::string& pattern, const std::string& text) {
    try {
        return pattern.size() + text.size() > kLongestMatched ? std::nullopt : std::optional(std::regex(pattern));
    } catch (const std::regex_error&) {
        return std::nullopt;
    }
}

class Condition {
public:
    Condition(const std::vector<Argument>& words, const Lookup& lookup) : words_(words), lookup_(lookup) {}

    /// CMake gives AND and OR one rank.
    bool chain() {
        bool result = term();
        for (bool isAnd = accept("AND"); isAnd || accept("OR"); isAnd = accept("AND")) {
            const bool other = term();
            result = isAnd ? result && other : result || other;
        }
        return result;
    }

private:
    bool accept(std::string_view keyword) {
        const bool found = at_ < words_.size() && !words_[at_].isQuoted && words_[at_].text == keyword;
        at_ += found ? 1 : 0;
        return found;
    }

    Argument word() { return at_ < words_.size() ? words_[at_++] : Argument{}; }

    std::string value(const Argument& argument) const {
        return argument.isQuoted ? argument.text : lookup_(argument.text).value_or(argument.text);
    }

    bool term() {
        if (++terms_ > kDeepestCondition) {
            return false;
        }
        if (accept("NOT")) {
            return !term();
        }
        if (accept("(")) {
            const bool result = chain();
            return accept(")") && result;
        }
        if (accept("DEFINED")) {
            return lookup_(word().text).has_value();
        }
        if (accept("EXISTS") || accept("TARGET") || accept("COMMAND") || accept("IS_DIRECTORY")) {
            word();
            return false;
        }
        return comparison(word());
    }

    bool comparison(const Argument& first) {
        const std::string left = value(first);
        const auto number = [](const std::string& text) { return std::strtod(text.c_str(), nullptr); };
        if (accept("STREQUAL")) {
            return left == value(word());
        }
        if (accept("MATCHES")) {
            return firstMatch(word().text, left).has_value();
        }
        if (accept("IN_LIST")) {
            return std::ranges::count(splitAt(value(word()), ';'), left) > 0;
        }
        for (const std::string_view test : {"EQUAL", "LESS", "GREATER", "LESS_EQUAL", "GREATER_EQUAL"}) {
            if (accept(test)) {
                const double difference = number(left) - number(value(word()));
                return difference == 0 ? test.ends_with("EQUAL")
                                       : test.starts_with(difference < 0 ? "LESS" : "GREATER");
            }
        }
        const std::string truth = lowered(left);
        if (first.isQuoted || !lookup_(first.text)) {
            return truth == "on" || truth == "yes" || truth == "true" || truth == "y" || number(truth) != 0;
        }
        return !truth.empty() && truth != "0" && truth != "off" && truth != "no" && truth != "false" && truth != "n" &&
               !truth.ends_with("notfound");
    }

    const std::vector<Argument>& words_;
    const Lookup& lookup_;
    std::size_t at_ = 0;
    int terms_ = 0;
};

}  // namespace

std::vector<Command> parse(std::string_view script) {
    std::vector<Command> commands;
    std::string name;
    int depth = 0;
    while (!script.empty()) {
        if (script[0] == '#') {
            const std::string_view end = script.starts_with("#[[") ? "]]" : "\n";
            const std::size_t found = script.find(end);
            script.remove_prefix(found == std::string_view::npos ? script.size() : found + end.size());
            continue;
        }
        if (static_cast<unsigned char>(script[0]) <= ' ') {
            script.remove_prefix(1);
            continue;
        }
        const int change = static_cast<int>(script[0] == '(') - static_cast<int>(script[0] == ')');
        Argument argument = take(script);
        if (depth == 0 && change > 0) {
            commands.push_back({lowered(name)});
        } else if (depth == 0) {
            name = argument.text;
        } else if (depth + change > 0) {
            commands.back().arguments.push_back(std::move(argument));
        }
        depth = std::max(0, depth + change);
    }
    return commands;
}

std::vector<Argument> expand(const std::vector<Argument>& arguments, const Lookup& lookup) {
    std::vector<Argument> expanded;
    for (Argument argument : arguments) {
        std::string& text = argument.text;
        // From the right, so that ${A_${B}} has its inner name filled in first.
        for (std::size_t at = text.rfind("${"); at != std::string::npos && text.size() < kLongestValue;) {
            const std::size_t end = std::min(text.find('}', at), text.size());
            text.replace(at, end - at + 1, lookup(text.substr(at + 2, end - at - 2)).value_or(""));
            at = at == 0 ? std::string::npos : text.rfind("${", at - 1);
        }
        text.resize(std::min(text.size(), kLongestValue));
        for (std::string& item : argument.isQuoted ? std::vector{text} : splitAt(text, ';')) {
            expanded.push_back({std::move(item), argument.isQuoted});
        }
    }
    return expanded;
}

bool holds(const std::vector<Argument>& condition, const Lookup& lookup) {
    return Condition(condition, lookup).chain();
}

std::optional<std::string> firstMatch(const std::string& pattern, const std::string& text) {
    const auto expression = compiled(pattern, text);
    std::smatch match;
    return expression && std::regex_search(text, match, *expression) ? std::optional(match.str()) : std::nullopt;
}

std::string replaceMatches(const std::string& pattern, const std::string& with, const std::string& text) {
    const auto expression = compiled(pattern, text);
    return expression ? std::regex_replace(text, *expression, with, std::regex_constants::format_sed) : text;
}

}  // namespace tileplan::ascend_c::cmake
