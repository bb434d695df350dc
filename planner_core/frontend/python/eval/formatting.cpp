#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "planner_core/frontend/python/eval/eval.h"

// format(), f-strings, str.format and the % operator.
namespace tileplan::py {
namespace {

struct Spec {
    std::string fill = " ";
    char align = 0;
    char sign = 0;
    bool alternate = false;
    std::size_t width = 0;
    char grouping = 0;
    int precision = -1;
    char type = 0;
};

/// Takes the first character if it is one of `options`; else 0.
char take(std::string_view& text, std::string_view options) {
    if (text.empty() || options.find(text.front()) == std::string_view::npos) {
        return 0;
    }
    const char taken = text.front();
    text.remove_prefix(1);
    return taken;
}

std::size_t takeNumber(In in, std::string_view& text) {
    std::size_t number = 0;
    while (const char digit = take(text, "0123456789")) {
        number = number * 10 + (digit - '0');
        checkSize(in, number);
    }
    return number;
}

Spec parseSpec(In in, std::string_view text, bool numeric) {
    Spec spec;
    const std::string_view first = text.empty() ? text : characterAt(text, 0);
    std::string_view afterFill = text.substr(first.size());
    const char alignAfterFill = take(afterFill, "<>=^");
    if (alignAfterFill != 0) {
        spec.fill = first;
        text = afterFill;
    }
    spec.align = alignAfterFill != 0 ? alignAfterFill : take(text, "<>=^");
    spec.sign = take(text, "+- ");
    spec.alternate = take(text, "#") != 0;
    if (take(text, "0") != 0 && alignAfterFill == 0) {
        spec.fill = "0";
        spec.align = spec.align == 0 && numeric ? '=' : spec.align;
    }
    spec.width = takeNumber(in, text);
    spec.grouping = take(text, ",_");
    if (take(text, ".") != 0) {
        spec.precision = static_cast<int>(takeNumber(in, text));
    }
    spec.type = take(text, "sdnbxXoeEfFgG%");
    if (!text.empty()) {
        unsupported(in, "a format that is not evaluated");
    }
    return spec;
}

std::string padded(const Spec& spec, char defaultAlign, const std::string& prefix, const std::string& body) {
    const std::size_t length = prefix.size() + std::ranges::count_if(body, startsCharacter);
    const std::size_t missing = spec.width - std::min(spec.width, length);
    const auto filler = [&](std::size_t count) {
        std::string text;
        for (; count > 0; --count) {
            text += spec.fill;
        }
        return text;
    };
    const char align = spec.align != 0 ? spec.align : defaultAlign;
    if (align == '=') {
        return prefix + filler(missing) + body;
    }
    const std::size_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    return filler(before) + prefix + body + filler(missing - before);
}

std::string floatDigits(In in, const Spec& spec, double size) {
    constexpr int kMostDigits = 500;
    if (spec.precision > kMostDigits || spec.alternate || (spec.type == 0 && spec.precision >= 0)) {
        unsupported(in, "a format that is not evaluated");
    }
    const int precision = spec.precision < 0 ? 6 : spec.precision;
    switch (std::tolower(spec.type)) {
        case 0:
            return floatText(size);
        case 'f':
            return fmt::format("{:.{}f}", size, precision);
        case 'e':
            return fmt::format("{:.{}e}", size, precision);
        case 'g':
        case 'n':
            return fmt::format("{:.{}g}", size, std::max(precision, 1));
        case '%':
            return fmt::format("{:.{}f}%", size * 100, precision);
        default:
            in.raise("ValueError", fmt::format("unknown format code '{}' for a float", spec.type));
    }
}

std::string formatNumber(In in, const Spec& spec, Value value) {
    const bool negative = std::signbit(value.toDouble()) && !std::isnan(value.toDouble());
    std::string prefix = negative ? "-" : spec.sign == '+' ? "+" : spec.sign == ' ' ? " " : "";
    std::string body;
    int base = 10;
    if (value.isIntegral() &&
        (spec.type == 0 || std::string_view("dnbxXo").find(spec.type) != std::string_view::npos)) {
        const int letter = std::tolower(spec.type);
        base = letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'x' ? 16 : 10;
        body = digitsOf(value.wide(), base);
        if (spec.alternate && base != 10) {
            prefix += {'0', spec.type};
        }
    } else {
        body = floatDigits(in, spec, std::abs(value.toDouble()));
    }
    if (spec.grouping != 0) {
        if (spec.fill == "0" && spec.align == '=') {
            unsupported(in, "a format that is not evaluated");
        }
        const std::size_t group = base == 10 ? 3 : 4;
        for (std::size_t at = std::min(body.size(), base == 10 ? body.find_first_not_of("0123456789") : body.size());
             at > group;) {
            body.insert(at -= group, 1, spec.grouping);
        }
    }
    if (std::isupper(spec.type) != 0) {
        std::ranges::transform(body, body.begin(), [](char letter) { return std::toupper(letter); });
    }
    return padded(spec, '>', prefix, body);
}

std::string formatText(In in, const Spec& spec, std::string text) {
    if (spec.type != 0 && spec.type != 's') {
        in.raise("ValueError", fmt::format("unknown format code '{}' for a string", spec.type));
    }
    std::size_t end = 0;
    for (int count = 0; count < spec.precision && end < text.size(); ++count) {
        end += characterAt(text, end).size();
    }
    text.resize(spec.precision >= 0 ? end : text.size());
    return padded(spec, '<', "", text);
}

/// One `%...` of a pattern, after its key.
std::string formatDirective(In in, std::string_view& pattern, Value value) {
    Spec spec{.align = '>'};
    while (const char flag = take(pattern, "-+ #0")) {
        spec.align = flag == '-' || spec.align == '<' ? '<' : flag == '0' ? '=' : spec.align;
        spec.sign = flag == '+' || (flag == ' ' && spec.sign == 0) ? flag : spec.sign;
        spec.alternate = spec.alternate || flag == '#';
    }
    spec.width = takeNumber(in, pattern);
    spec.precision = take(pattern, ".") != 0 ? static_cast<int>(takeNumber(in, pattern)) : -1;
    const char type = take(pattern, "srdiuxXoeEfFgG");
    if (type == 's' || type == 'r') {
        spec.align = spec.align == '=' ? '>' : spec.align;
        return formatText(in, spec, type == 's' ? strOf(in, value) : reprOf(in, value));
    }
    spec.fill = spec.align == '=' ? "0" : " ";
    spec.type = type == 'i' || type == 'u' ? 'd' : type;
    const bool integer = std::string_view("dxXo").find(spec.type) != std::string_view::npos;
    if (type == 0 || (integer && spec.precision >= 0)) {
        unsupported(in, "a format that is not evaluated");
    }
    if (!integer) {
        return formatNumber(in, spec, Value::real(needFloat(in, value)));
    }
    const bool truncate = value.is(Type::Float) && spec.type == 'd';
    return formatNumber(in, spec,
                        truncate ? integerFromFloat(in, value.toDouble()) : Value::integer(needInteger(in, value)));
}

class BraceFormatter {
public:
    BraceFormatter(In in, Args args) : in_(in), args_(args) {}

    std::string expand(std::string_view pattern, bool nested) {
        std::string result;
        while (!pattern.empty()) {
            if (pattern.starts_with("{{") || pattern.starts_with("}}") || pattern.front() != '{') {
                result += pattern.front();
                pattern.remove_prefix(pattern.starts_with("{{") || pattern.starts_with("}}") ? 2 : 1);
                continue;
            }
            std::size_t end = 1;
            for (int depth = 1; depth > 0; ++end) {
                if (end == pattern.size() || (nested && depth > 1)) {
                    in_.raise("ValueError", "unmatched '{' in a format string");
                }
                depth += pattern[end] == '{' ? 1 : pattern[end] == '}' ? -1 : 0;
            }
            result += field(pattern.substr(1, end - 2));
            checkSize(in_, result.size());
            pattern.remove_prefix(end);
        }
        return result;
    }

private:
    static std::string_view takeUntil(std::string_view& text, std::string_view ends) {
        const std::string_view taken = text.substr(0, text.find_first_of(ends));
        text.remove_prefix(taken.size());
        return taken;
    }

    static bool isNumber(std::string_view text) {
        return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
    }

    std::string field(std::string_view text) {
        spend(in_, 4);
        std::string_view name = takeUntil(text, ".[!:");
        std::optional<Value> value = name.empty()     ? args_.get(++next_)
                                     : isNumber(name) ? args_.get(takeNumber(in_, name) + 1)
                                                      : args_.keyword(name);
        if (!value) {
            in_.raise(name.empty() ? "IndexError" : "KeyError", "a format string names a missing argument");
        }
        while (const char access = take(text, ".[")) {
            name = takeUntil(text, access == '.' ? ".[!:" : "]");
            take(text, "]");
            value = access == '.' ? in_.attribute(*value, name)
                                  : getItem(in_, *value,
                                            isNumber(name) ? Value::integer(takeNumber(in_, name))
                                                           : in_.string(std::string(name)));
        }
        const char conversion = take(text, "!") != 0 ? take(text, "rsa") : '\0';
        take(text, ":");
        return formatValue(in_, *value, expand(text, true), conversion);
    }

    In in_;
    Args args_;
    std::size_t next_ = 0;
};

}  // namespace

std::string formatValue(In in, Value value, std::string_view spec, int conversion) {
    if (conversion == 'r' || conversion == 'a' || conversion == 's') {
        value = in.string(conversion == 's' ? strOf(in, value) : reprOf(in, value));
    }
    if (value.is(Type::Instance)) {
        if (const auto own = callSpecial(in, value, "__format__", {in.string(std::string(spec))})) {
            return needString(in, *own);
        }
    }
    if (spec.empty()) {
        return strOf(in, value);
    }
    const Value plain = needKnown(in, value);
    const Spec parsed = parseSpec(in, spec, plain.isNumber());
    spend(in, static_cast<std::int64_t>(parsed.width / 4));
    return plain.isNumber() ? formatNumber(in, parsed, plain) : formatText(in, parsed, strOf(in, value));
}

std::string formatPercent(In in, std::string_view pattern, Value values) {
    if (values.isOpaque()) {
        stuck(in, values);
    }
    const std::vector<Value> items = values.plain().is(Type::Tuple) ? collect(in, values) : std::vector{values};
    std::size_t used = 0;
    std::string result;
    while (!pattern.empty()) {
        const char letter = pattern.front();
        pattern.remove_prefix(1);
        if (letter != '%' || take(pattern, "%") != 0) {
            result += letter;
        } else if (const std::size_t close = pattern.starts_with('(') ? pattern.find(')') : std::string_view::npos;
                   close != std::string_view::npos) {
            const Value value = getItem(in, values, in.string(std::string(pattern.substr(1, close - 1))));
            pattern.remove_prefix(close + 1);
            result += formatDirective(in, pattern, value);
        } else if (used < items.size()) {
            result += formatDirective(in, pattern, items[used++]);
        } else {
            in.raise("TypeError", "not enough arguments for format string");
        }
        checkSize(in, result.size());
    }
    if (used < items.size() && !values.is(Type::Dict) && !values.is(Type::List)) {
        in.raise("TypeError", "not all arguments converted during string formatting");
    }
    return result;
}

Value formatBraces(In in, Args args) {
    if (args.rest != nullptr) {
        stuck(in, args.rest);
    }
    return in.string(BraceFormatter(in, args).expand(needString(in, needArgument(in, args, 0)), false));
}

}  // namespace tileplan::py
