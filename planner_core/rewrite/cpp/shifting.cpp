#include "planner_core/rewrite/cpp/shifting.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/text.h"

namespace tileplan::ascend_c {
namespace {

struct Literal {
    Bytes value = 0;
    bool isHex = false;
    bool isLowerCase = false;
    /// For hexadecimal, the digits that leading zeros fill it to.
    std::size_t width = 0;
    std::string prefix;
    std::string suffix;

    std::string spell(Bytes number) const {
        if (!isHex) {
            return std::to_string(number) + suffix;
        }
        return prefix + (isLowerCase ? fmt::format("{:0{}x}", number, width) : fmt::format("{:0{}X}", number, width)) +
               suffix;
    }
};

std::optional<Literal> literalAt(const Text& text, TokenId id) {
    if (id < 0 || text.token(id).kind != Token::Kind::Number) {
        return std::nullopt;
    }
    std::string digits(text.at(id));
    std::erase(digits, '\'');
    char* end = nullptr;
    Literal literal{.value = std::strtoll(digits.c_str(), &end, 0), .prefix = digits.substr(0, 2)};
    literal.suffix = end;
    literal.isHex = literal.prefix == "0x" || literal.prefix == "0X";
    literal.isLowerCase = digits.find_first_of("abcdef") != std::string::npos;
    literal.width = literal.isHex && digits[2] == '0' ? digits.size() - literal.suffix.size() - 2 : 1;
    const bool isWhole = literal.suffix.find_first_not_of("uUlL") == std::string::npos;
    return isWhole && literal.value <= kMaxBytes ? std::optional(literal) : std::nullopt;
}

/// Whether it has, outside brackets, an operator that binds less tightly than `+`.
bool needsBrackets(const Text& text) {
    for (TokenId id = 0; id >= 0 && id < text.size(); id = text.next(std::max(id, text.partner(id)))) {
        if (text.at(id) == "<" && text.isAny(text.next(text.anglePartner(id)), {"(", "::"})) {
            id = text.anglePartner(id);
        } else if (text.token(id).kind == Token::Kind::Sign &&
                   !text.isAny(id, {"+", "-", "*", "/", "%", "(", "[", "{", "::", ".", "->", "~"})) {
            return true;
        }
    }
    return false;
}

/// Adds to a last term that is `N` or `N * unit`; nothing if there is none, or it cannot take the distance.
std::optional<std::string> shiftLastTerm(const Text& text, Bytes distance) {
    const TokenId last = text.size() - 1;
    const auto unit = text.at(last - 1) == "*" ? literalAt(text, last) : std::nullopt;
    const TokenId first = unit ? last - 2 : last;
    const auto number = literalAt(text, first);
    const Bytes step = unit ? unit->value : 1;
    const bool isAlone = first == 0;
    const bool isTerm = isAlone || (first > 1 && text.isAny(first - 1, {"+", "-"}));
    if (!number || !isTerm || step == 0 || distance % step != 0) {
        return std::nullopt;
    }
    if (!isAlone && text.token(first - 2).kind == Token::Kind::Sign && !text.isAny(first - 2, {")", "]"})) {
        return std::nullopt;
    }
    const Bytes count = (text.at(first - 1) == "-" ? -number->value : number->value) + distance / step;
    std::string result = text.content();
    if (count == 0 && isAlone) {
        return number->spell(0);
    }
    if (count == 0 && text.at(Tokens{first - 2, last}).find('/') == std::string_view::npos) {
        return result.substr(0, text.token(first - 2).end);
    }
    result.replace(text.token(first).begin, text.at(first).size(), number->spell(std::abs(count)));
    if (!isAlone) {
        result[text.token(first - 1).begin] = count < 0 ? '-' : '+';
    }
    return isAlone && count < 0 ? "-" + result : result;
}

}  // namespace

std::string spelledLike(std::string_view expression, Bytes number) {
    return expression.find("0x") != std::string_view::npos ? formatHex(number) : std::to_string(number);
}

std::string withTerm(std::string_view expression, bool isAdded, std::string_view term) {
    const Text text("", std::string(expression));
    return fmt::format("{} {} {}", needsBrackets(text) ? "(" + text.content() + ")" : text.content(),
                       isAdded ? '+' : '-', term);
}

std::string shiftedExpression(std::string_view expression, Bytes distance) {
    const Text text("", std::string(expression));
    if (const auto shifted = needsBrackets(text) ? std::nullopt : shiftLastTerm(text, distance)) {
        return *shifted;
    }
    return withTerm(expression, distance > 0, spelledLike(expression, std::abs(distance)));
}

std::string shiftedWhere(std::string_view condition, std::string_view expression, Bytes distance) {
    const Text text("", std::string(expression));
    const TokenId last = text.size() - 1;
    const TokenId open = text.partner(last);
    const auto earlier = literalAt(text, last - 3);
    if (earlier && open >= 2 && text.isAny(open - 1, {"+", "-"}) && !needsBrackets(text) &&
        text.at(Tokens{open, last}) == fmt::format("({} ? {} : 0)", condition, text.at(last - 3))) {
        distance += text.at(open - 1) == "+" ? earlier->value : -earlier->value;
        expression = expression.substr(0, text.token(open - 2).end);
    }
    if (distance == 0) {
        return std::string(expression);
    }
    return withTerm(expression, distance > 0,
                    fmt::format("({} ? {} : 0)", condition, spelledLike(expression, std::abs(distance))));
}

}  // namespace tileplan::ascend_c
