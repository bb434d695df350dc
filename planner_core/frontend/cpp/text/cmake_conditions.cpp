// The conditions of `if` and of generator expressions. Each is true, false or not known.
#include <algorithm>
#include <cstdlib>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"

namespace tileplan::ascend_c::cmake {
namespace {

using Truth = std::optional<bool>;

constexpr int kDeepestCondition = 100;

Truth combine(bool isAnd, Truth a, Truth b) {
    if (a == !isAnd || b == !isAnd) {
        return !isAnd;
    }
    return a && b ? Truth(isAnd) : std::nullopt;
}

Truth opposite(Truth truth) {
    return truth ? Truth(!*truth) : std::nullopt;
}

/// What a variable's value counts as.
Truth truthOf(const std::string& value) {
    const std::string word = lowered(value);
    const bool isFalse = word.empty() || word == "0" || word == "off" || word == "no" || word == "false" ||
                         word == "n" || word == "ignore" || word.ends_with("notfound");
    return isUnknown(value) ? std::nullopt : Truth(!isFalse);
}

std::optional<double> numberOf(const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    return end == text.c_str() ? std::nullopt : std::optional(number);
}

Truth compare(const std::string& left, std::string_view test, const std::string& right) {
    if (isUnknown(left + right)) {
        return std::nullopt;
    }
    if (test == "STREQUAL") {
        return left == right;
    }
    if (test == "IN_LIST") {
        return std::ranges::count(splitAt(right, ';'), left) > 0;
    }
    if (test == "MATCHES") {
        const auto match = firstMatch(right, left);
        return match && isUnknown(*match) ? std::nullopt : Truth(match.has_value());
    }
    if (test != "EQUAL" && !test.starts_with("LESS") && !test.starts_with("GREATER")) {
        return std::nullopt;
    }
    const auto a = numberOf(left);
    const auto b = numberOf(right);
    return a && b && (a == b ? test.ends_with("EQUAL") : test.starts_with(a < b ? "LESS" : "GREATER"));
}

class Condition {
public:
    Condition(const std::vector<Argument>& words, const Lookup& lookup, const Oracle& oracle)
        : words_(words), lookup_(lookup), oracle_(oracle) {}

    Truth whole() {
        const Truth result = chain(0);
        return at_ == words_.size() ? result : std::nullopt;
    }

private:
    bool isAt(std::string_view keyword) const {
        return at_ < words_.size() && !words_[at_].isQuoted && words_[at_].text == keyword;
    }

    bool accept(std::string_view keyword) {
        const bool found = isAt(keyword);
        at_ += found ? 1 : 0;
        return found;
    }

    Argument word() { return at_ < words_.size() ? words_[at_++] : Argument{}; }

    std::string value(const Argument& argument) const {
        return argument.isQuoted ? argument.text : lookup_(argument.text).value_or(argument.text);
    }

    /// CMake gives AND and OR one rank.
    Truth chain(int depth) {
        Truth result = term(depth);
        for (bool isAnd = accept("AND"); isAnd || accept("OR"); isAnd = accept("AND")) {
            result = combine(isAnd, result, term(depth));
        }
        return result;
    }

    Truth term(int depth) {
        if (depth > kDeepestCondition) {
            return std::nullopt;
        }
        if (accept("NOT")) {
            return opposite(term(depth + 1));
        }
        if (accept("(")) {
            const Truth result = chain(depth + 1);
            return accept(")") ? result : std::nullopt;
        }
        if (accept("DEFINED")) {
            const auto found = lookup_(word().text);
            return found && isUnknown(*found) ? std::nullopt : Truth(found.has_value());
        }
        for (const std::string_view question : {"EXISTS", "IS_DIRECTORY", "TARGET", "COMMAND", "POLICY"}) {
            if (accept(question)) {
                const std::string name = word().text;
                return isUnknown(name) ? std::nullopt : oracle_(question, name);
            }
        }
        const Argument first = word();
        if (at_ < words_.size() && !isAt("AND") && !isAt("OR") && !isAt(")")) {
            const std::string test = word().text;
            return compare(value(first), test, test == "MATCHES" ? word().text : value(word()));
        }
        // A constant goes before a variable of that name.
        const std::string constant = lowered(first.text);
        if (isUnknown(constant) || truthOf(constant) == false) {
            return truthOf(constant);
        }
        if (constant == "on" || constant == "yes" || constant == "true" || constant == "y" || numberOf(constant)) {
            return numberOf(constant) != 0;
        }
        return truthOf(first.isQuoted ? "" : lookup_(first.text).value_or(""));
    }

    const std::vector<Argument>& words_;
    const Lookup& lookup_;
    const Oracle& oracle_;
    std::size_t at_ = 0;
};

std::string spelled(Truth truth) {
    return !truth ? std::string{kUnknown} : *truth ? "1" : "0";
}

/// `$<name:arguments>`, in which the inner ones have been worked out.
std::string generate(const std::string& name, const Strings& arguments, bool mayBeCxx) {
    const std::string all = join(arguments, ",");
    if (name == "1" || name == "BUILD_INTERFACE" || isUnknown(name)) {
        return isUnknown(name) ? perhaps(all) : all;
    }
    if (name == "0" || name == "INSTALL_INTERFACE" || name == "TARGET_OBJECTS") {
        return "";
    }
    if (name == "BOOL" || name == "NOT") {
        return spelled(name == "BOOL" ? truthOf(all) : opposite(truthOf(all)));
    }
    if (name == "AND" || name == "OR") {
        Truth result = name == "AND";
        for (const std::string& argument : arguments) {
            result = combine(name == "AND", result, truthOf(argument));
        }
        return spelled(result);
    }
    if (name == "IF" && arguments.size() == 3) {
        const Truth truth = truthOf(arguments[0]);
        return truth ? arguments[*truth ? 1 : 2] : perhaps(arguments[1] + ";" + arguments[2]);
    }
    if (name == "COMPILE_LANGUAGE" && !isUnknown(all)) {
        const auto has = [&](const char* language) { return std::ranges::count(arguments, language) > 0; };
        return spelled(combine(false, has("ASC") || has("CCE"), mayBeCxx && has("CXX") ? std::nullopt : Truth(false)));
    }
    return spelled(arguments.size() == 2 ? compare(arguments[0], name, arguments[1]) : std::nullopt);
}

}  // namespace

std::optional<bool> holds(const std::vector<Argument>& condition, const Lookup& lookup, const Oracle& oracle) {
    return Condition(condition, lookup, oracle).whole();
}

std::string generated(std::string_view text, bool mayBeCxx) {
    // The text so far, and then the name and the arguments of each expression that is open.
    std::vector<Strings> open = {{""}};
    for (std::size_t at = 0; at < text.size() && open.size() < kDeepestCondition; ++at) {
        if (text.substr(at).starts_with("$<")) {
            open.push_back({""});
            ++at;
        } else if (open.size() > 1 && text[at] == '>') {
            const Strings parts = std::move(open.back());
            open.pop_back();
            open.back().back() += generate(parts[0], {parts.begin() + 1, parts.end()}, mayBeCxx);
        } else if (open.size() > 1 && text[at] == (open.back().size() == 1 ? ':' : ',')) {
            open.back().emplace_back();
        } else {
            open.back().back() += text[at];
        }
    }
    return open.size() == 1 ? open[0][0] : std::string{kUnknown};
}

}  // namespace tileplan::ascend_c::cmake
