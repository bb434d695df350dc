#include <cctype>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

// format(), f-strings, str.format and the % operator.
namespace tileplan::py {
namespace {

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

/// Every number in a format may be a width or a precision.
Value checkedFormat(In in, std::string format) {
    for (std::string_view rest = format; !rest.empty(); rest.remove_prefix(rest.empty() ? 0 : 1)) {
        spend(in, static_cast<std::int64_t>(takeNumber(in, rest) / 4));
    }
    if (format.ends_with('n')) {
        unsupported(in, "a format that depends on the locale");
    }
    return in.string(std::move(format));
}

Value converted(In in, Value value, int conversion) {
    if (conversion == 'a') {
        return compute(in, "ascii", {{value}});
    }
    return conversion == 's' ? in.string(strOf(in, value)) : conversion == 'r' ? in.string(reprOf(in, value)) : value;
}

/// One `%...` of a pattern, after its key.
std::string formatDirective(In in, std::string_view& pattern, Value value) {
    const std::string_view flags = pattern.substr(0, pattern.find_first_not_of("-+ #.0123456789"));
    pattern.remove_prefix(flags.size());
    const char type = take(pattern, "sracdiuxXoeEfFgG");
    if (type == 0) {
        unsupported(in, "a format that is not evaluated");
    }
    const Value format = checkedFormat(in, fmt::format("%{}{}", flags, type == 'r' || type == 'a' ? 's' : type));
    return needString(in, compute(in, "str.__mod__", {{format, in.tuple({converted(in, value, type)})}}));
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
    value = converted(in, value, conversion);
    if (value.is(Type::Instance)) {
        if (const auto own = callSpecial(in, value, "__format__", {in.string(std::string(spec))})) {
            return needString(in, *own);
        }
    }
    if (spec.empty()) {
        return strOf(in, value);
    }
    const Value shown = needKnown(in, value).isNumber() ? value : converted(in, value, 's');
    return needString(in, compute(in, "format", {{shown, checkedFormat(in, std::string(spec))}}));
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
