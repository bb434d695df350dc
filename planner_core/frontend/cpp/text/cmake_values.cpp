#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "planner_core/frontend/cpp/text/cmake_script.h"

namespace tileplan::ascend_c::cmake {
namespace {

/// Of a longer range, only the ends are taken.
constexpr int kLongestRange = 16;

/// Those that are no part of a word, as in "dav-3510".
std::set<int> numbersIn(std::string_view text) {
    const auto isLetter = [&](std::size_t at) {
        return at < text.size() && (std::isalpha(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    std::set<int> numbers;
    int last = 0;
    std::size_t lastEnd = std::string_view::npos;
    for (std::size_t at = text.find_first_of("0123456789"); at != std::string_view::npos;) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
        const bool followsDash = at > 0 && text[at - 1] == '-';
        int number = 0;
        if (!isLetter(at - (followsDash ? 2 : 1)) && !isLetter(end) &&
            std::from_chars(&text[at], &text[end - 1] + 1, number).ec == std::errc()) {
            while (followsDash && lastEnd == at - 1 && last < number && number - last <= kLongestRange) {
                numbers.insert(++last);
            }
            numbers.insert(last = number);
            lastEnd = end;
        }
        at = text.find_first_of("0123456789", end);
    }
    return numbers;
}

}  // namespace

std::vector<std::string> valuesOffered(const std::vector<Command>& script, const std::string& variable,
                                       const std::string& usual) {
    if (usual == "ON" || usual == "OFF") {
        return {usual, usual == "ON" ? "OFF" : "ON"};
    }
    std::vector<std::string> values = {usual};
    const std::set<int> own = numbersIn(usual);
    if (own.size() != 1 || std::to_string(*own.begin()) != usual) {
        return values;
    }
    std::set<int> offered;
    for (const Command& command : script) {
        const std::vector<Argument>& arguments = command.arguments;
        std::string text;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            // The default itself does not make a list of the numbers in its description.
            text += command.name == "set" && i == 1 ? "" : arguments[i].text + " ";
            if (i >= 2 && arguments[i - 1].text.ends_with("EQUAL") &&
                (arguments[i - 2].text == variable || arguments[i - 2].text == "${" + variable + "}")) {
                offered.merge(numbersIn(arguments[i].text));
            }
        }
        if (std::set<int> listed = text.find(variable) == std::string::npos ? std::set<int>() : numbersIn(text);
            listed.contains(*own.begin())) {
            offered.merge(listed);
        }
    }
    offered.erase(*own.begin());
    for (const int number : offered) {
        values.push_back(std::to_string(number));
    }
    return values;
}

}  // namespace tileplan::ascend_c::cmake
