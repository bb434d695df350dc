#include "planner_core/dialects/tilelang/output_places.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"

namespace tileplan::tilelang {
namespace {

/// Far more than the compiler prints for one index.
constexpr std::size_t kLongestIndex = 4096;
constexpr int kDeepestSum = 32;

/// Up to the first of `stops` that is in no brackets, or the bracket that closes one before `text`.
std::string_view upToOuter(std::string_view text, std::string_view stops) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
        if (depth < 0 || (depth == 0 && stops.find(c) != std::string_view::npos)) {
            return text.substr(0, at);
        }
    }
    return text;
}

/// The sum of the terms that are plain numbers: 128 for "(((i * 64) + (int64_t)128) + j)".
Bytes constantTermOf(std::string_view sum, int depth = 0) {
    Bytes total = 0;
    for (Bytes sign = 1; depth < kDeepestSum;) {
        const std::string_view whole = upToOuter(sum, "+-");
        std::string_view term = trimmed(whole);
        for (const std::string_view cast : {"(int64_t)", "(int32_t)"}) {
            term.remove_prefix(term.starts_with(cast) ? cast.size() : 0);
        }
        const bool isBracketed = term.starts_with('(') && upToOuter(term.substr(1), "").size() + 2 == term.size();
        total += sign * (isBracketed ? constantTermOf(term.substr(1, term.size() - 2), depth + 1)
                                     : printedNumber(term).value_or(0));
        if (whole.size() == sum.size()) {
            break;
        }
        sign = sum[whole.size()] == '-' ? -1 : 1;
        sum.remove_prefix(whole.size() + 1);
    }
    return total;
}

/// What is added to the pointer, from the text before and after "(TYPE*)ARENA".
std::string_view indexBetween(std::string_view before, std::string_view after) {
    // In "(uint8_t*)((half*)ARENA) + 64" the sum is one of bytes, within the buffer.
    if (after.starts_with(')') && !before.ends_with(")(")) {
        after.remove_prefix(1);
    }
    after = trimmed(after);
    return after.starts_with('[') || after.starts_with('+') ? upToOuter(after.substr(1), ",;\n") : std::string_view();
}

}  // namespace

std::vector<Bytes> placesIn(const OutputText& text, TextSpan code, std::string_view qualifier, std::string_view arena) {
    const std::string pattern = fmt::format("({} {{type}} * ) {{name}}", qualifier);
    std::set<Bytes> places;
    for (const OutputPhrase& use : text.findAll(pattern, code)) {
        if (use["name"] != arena) {
            continue;
        }
        const Bytes width = bytesOfCppType(use["type"]);
        if (width == 0) {
            throw InputError(Message("the size of the type {} is not known, so this address cannot be compared. "
                                     "Give the compiler's allocator log",
                                     use["type"]),
                             {.line = text.lineAt(use.span.begin)});
        }
        const Bytes index =
            constantTermOf(indexBetween(text[{0, use.span.begin}], text[{use.span.end, use.span.end + kLongestIndex}]));
        if (index >= 0 && index <= kMaxBytes / width) {
            places.insert(index * width);
        }
    }
    return {places.begin(), places.end()};
}

}  // namespace tileplan::tilelang
