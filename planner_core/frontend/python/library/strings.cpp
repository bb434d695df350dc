#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

// The methods of strings.
namespace tileplan::py {
namespace {

Value join(In in, Args args) {
    const std::string_view separator = needString(in, args.positional[0]);
    std::string result;
    bool first = true;
    for (const Value part : collect(in, needArgument(in, args, 1))) {
        result += std::exchange(first, false) ? "" : separator;
        result += needString(in, part);
        checkSize(in, result.size());
    }
    return in.string(std::move(result));
}

Value notEvaluated(In in, Args /*args*/) {
    unsupported(in, "a string method that is not evaluated");
}

constexpr TableEntry kOwnMethods[] = {
    {"format", formatBraces},     {"join", join},
    {"encode", notEvaluated},     {"expandtabs", notEvaluated},
    {"format_map", notEvaluated}, {"maketrans", notEvaluated},
    {"translate", notEvaluated},
};

constexpr std::string_view kPadding[] = {"center", "ljust", "rjust", "zfill"};
constexpr std::string_view kOthers[] = {
    "capitalize", "casefold",  "count",      "endswith",     "find",      "index",        "isalnum",      "isalpha",
    "isascii",    "isdecimal", "isdigit",    "isidentifier", "islower",   "isnumeric",    "isprintable",  "isspace",
    "istitle",    "isupper",   "lower",      "lstrip",       "partition", "removeprefix", "removesuffix", "replace",
    "rfind",      "rindex",    "rpartition", "rsplit",       "rstrip",    "split",        "splitlines",   "startswith",
    "strip",      "swapcase",  "title",      "upper"};

/// A search takes at worst the product of two lengths, and replace() can make a string of that length.
void boundSearch(In in, Args args) {
    constexpr std::size_t kComparisonsPerStep = 64;
    const std::size_t length = needString(in, needArgument(in, args, 0)).size();
    for (const Value other : argumentsFrom(args, 1).values()) {
        const std::size_t steps = length * other.asString().value_or("").size() / kComparisonsPerStep;
        checkSize(in, steps);
        spend(in, static_cast<std::int64_t>(steps));
    }
}

void boundWidth(In in, Args args) {
    checkSize(in, needInteger(in, needArgument(in, args, 1)));
}

}  // namespace

std::optional<Value> stringMethod(In in, std::string_view name) {
    const auto own = methodFromTable(in, kOwnMethods, name);
    const auto padding = own ? own : fromCpython(in, "str", kPadding, name, boundWidth);
    return padding ? padding : fromCpython(in, "str", kOthers, name, boundSearch);
}

}  // namespace tileplan::py
