#include <algorithm>
#include <cctype>

#include "planner_core/frontend/python/library/library.h"

// The methods of strings. Those that depend on a letter's case or class are evaluated for ASCII text only.
namespace tileplan::py {
namespace {

constexpr std::string_view kSpaces = " \t\n\r\f\v";
constexpr std::size_t kNone = std::string_view::npos;

std::string_view textOf(In in, Args args) {
    return needString(in, args.positional[0]);
}

/// An argument that is searched for in the string.
std::string_view needle(In in, Args args) {
    const std::string_view text = needString(in, needArgument(in, args, 1, "sep"));
    spend(in, static_cast<std::int64_t>(text.size() * textOf(in, args).size() / 1024));
    return text;
}

std::string_view ascii(In in, Value value) {
    const std::string_view text = needString(in, value);
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
        unsupported(in, "a string method on text that is not ASCII");
    }
    return text;
}

Value text(In in, std::string_view part) {
    return in.string(std::string(part));
}

template <int (*kConvert)(int)>
Value converted(In in, Args args) {
    std::string result(ascii(in, args.positional[0]));
    std::ranges::transform(result, result.begin(), kConvert);
    return in.string(std::move(result));
}

template <int (*kTest)(int)>
Value allAre(In in, Args args) {
    const std::string_view whole = ascii(in, args.positional[0]);
    return Value::boolean(!whole.empty() && std::ranges::all_of(whole, kTest));
}

Value titled(In in, Args args, bool everyWord) {
    std::string result(ascii(in, args.positional[0]));
    bool upper = true;
    for (char& letter : result) {
        letter = static_cast<char>(upper ? std::toupper(letter) : std::tolower(letter));
        upper = everyWord && std::isalpha(letter) == 0;
    }
    return in.string(std::move(result));
}

Value hasCase(In in, Args args, bool upper) {
    const std::string_view whole = ascii(in, args.positional[0]);
    return Value::boolean(std::ranges::any_of(whole, upper ? isupper : islower) &&
                          std::ranges::none_of(whole, upper ? islower : isupper));
}

template <bool kLeft, bool kRight>
Value strip(In in, Args args) {
    std::string_view rest = textOf(in, args);
    const std::string_view letters = givenArgument(args, 1) ? ascii(in, *args.get(1)) : kSpaces;
    spend(in, static_cast<std::int64_t>(rest.size() * letters.size() / 256));
    rest.remove_prefix(kLeft ? std::min(rest.size(), rest.find_first_not_of(letters)) : 0);
    return text(in, kRight ? rest.substr(0, rest.find_last_not_of(letters) + 1) : rest);
}

Value split(In in, Args args, bool fromRight) {
    const bool bySpaces = !givenArgument(args, 1, "sep");
    std::string whole(textOf(in, args));
    std::string separator(bySpaces ? " " : needle(in, args));
    if (separator.empty()) {
        in.raise("ValueError", "empty separator");
    }
    if (fromRight) {
        std::ranges::reverse(whole);
        std::ranges::reverse(separator);
    }
    Integer splits = needInteger(in, args.get(2, "maxsplit").value_or(Value::integer(-1)));
    std::vector<Value> parts;
    for (std::string_view rest = whole;; splits -= splits > 0 ? 1 : 0) {
        rest.remove_prefix(bySpaces ? std::min(rest.size(), rest.find_first_not_of(kSpaces)) : 0);
        if (bySpaces && rest.empty()) {
            break;
        }
        const std::size_t end = splits == 0 ? kNone : bySpaces ? rest.find_first_of(kSpaces) : rest.find(separator);
        const std::string_view part = rest.substr(0, end);
        parts.push_back(fromRight ? in.string({part.rbegin(), part.rend()}) : text(in, part));
        if (end == kNone) {
            break;
        }
        rest.remove_prefix(end + separator.size());
    }
    if (fromRight) {
        std::ranges::reverse(parts);
    }
    return in.list(std::move(parts));
}

Value join(In in, Args args) {
    const std::string_view separator = textOf(in, args);
    std::string result;
    bool first = true;
    for (const Value part : collect(in, needArgument(in, args, 1))) {
        result += std::exchange(first, false) ? "" : separator;
        result += needString(in, part);
        checkSize(in, result.size());
    }
    return in.string(std::move(result));
}

Value replace(In in, Args args) {
    if (needle(in, args).empty()) {
        unsupported(in, "replace() of an empty string");
    }
    const Value parts =
        split(in, {{args.positional[0], needArgument(in, args, 1), args.get(3).value_or(Value::integer(-1))}}, false);
    return join(in, {{needArgument(in, args, 2), parts}});
}

/// The part that the optional start and end arguments select, and the number of characters before it.
std::pair<std::string_view, Integer> window(In in, Args args) {
    auto* slice = in.make<Bounds>(Type::Slice, args.get(2).value_or(Value()), args.get(3).value_or(Value()), Value());
    const Value whole = needKnown(in, args.positional[0]);
    return {needString(in, getItem(in, whole, slice)), sliceStride(in, *slice, lengthOf(in, whole)).start};
}

template <bool kLast, bool kRequired>
Value find(In in, Args args) {
    const auto [part, before] = window(in, args);
    const std::size_t at = kLast ? part.rfind(needle(in, args)) : part.find(needle(in, args));
    if (at == kNone && kRequired) {
        in.raise("ValueError", "substring not found");
    }
    return Value::integer(at == kNone ? -1 : before + std::ranges::count_if(part.substr(0, at), startsCharacter));
}

template <bool kEnd>
Value hasAffix(In in, Args args) {
    const std::string_view part = window(in, args).first;
    const Value wanted = needArgument(in, args, 1);
    return Value::boolean(
        std::ranges::any_of(wanted.is(Type::Tuple) ? collect(in, wanted) : std::vector{wanted}, [&](Value affix) {
            return kEnd ? part.ends_with(needString(in, affix)) : part.starts_with(needString(in, affix));
        }));
}

template <bool kLast>
Value partition(In in, Args args) {
    const std::string_view whole = textOf(in, args);
    const std::string_view separator = needle(in, args);
    const std::size_t at = kLast ? whole.rfind(separator) : whole.find(separator);
    if (at == kNone) {
        return in.tuple({text(in, kLast ? "" : whole), text(in, ""), text(in, kLast ? whole : "")});
    }
    return in.tuple(
        {text(in, whole.substr(0, at)), text(in, separator), text(in, whole.substr(at + separator.size()))});
}

Value justify(In in, Args args, char align) {
    const Integer width = std::max<Integer>(1, needInteger(in, needArgument(in, args, 1)));
    const Integer missing = std::max<Integer>(0, width - lengthOf(in, args.positional[0]));
    const Integer before = align == '<' ? 0 : align == '^' ? missing / 2 + (missing & width & 1) : missing;
    const Value fill = args.get(2).value_or(text(in, align == '0' ? "0" : " "));
    const auto filler = [&](Integer count) { return needString(in, in.binary(Op::Mult, fill, Value::integer(count))); };
    const std::string_view whole = textOf(in, args);
    if (needInteger(in, needArgument(in, args, 1)) <= 0) {
        return text(in, whole);
    }
    const std::size_t sign = align == '0' && (whole.starts_with('-') || whole.starts_with('+')) ? 1 : 0;
    return in.string(std::string(whole.substr(0, sign)) + filler(before) + std::string(whole.substr(sign)) +
                     filler(missing - before));
}

Value notEvaluated(In in, Args /*args*/) {
    unsupported(in, "a string method that is not evaluated");
}

constexpr TableEntry kStringMethods[] = {
    {"format", formatBraces},
    {"lower", converted<tolower>},
    {"casefold", converted<tolower>},
    {"upper", converted<toupper>},
    {"title", [](In in, Args args) { return titled(in, args, true); }},
    {"capitalize", [](In in, Args args) { return titled(in, args, false); }},
    {"isdigit", allAre<isdigit>},
    {"isdecimal", allAre<isdigit>},
    {"isnumeric", allAre<isdigit>},
    {"isalpha", allAre<isalpha>},
    {"isalnum", allAre<isalnum>},
    {"isspace", allAre<isspace>},
    {"isupper", [](In in, Args args) { return hasCase(in, args, true); }},
    {"islower", [](In in, Args args) { return hasCase(in, args, false); }},
    {"strip", strip<true, true>},
    {"lstrip", strip<true, false>},
    {"rstrip", strip<false, true>},
    {"split", [](In in, Args args) { return split(in, args, false); }},
    {"rsplit", [](In in, Args args) { return split(in, args, true); }},
    {"splitlines",
     [](In in, Args args) {
         if (args.get(1, "keepends") || textOf(in, args).find('\r') != kNone) {
             return notEvaluated(in, args);
         }
         const Value lines = split(in, {{args.positional[0], text(in, "\n")}}, false);
         if (textOf(in, args).empty() || textOf(in, args).ends_with('\n')) {
             lines.as<Sequence>()->items.pop_back();
         }
         return lines;
     }},
    {"join", join},
    {"replace", replace},
    {"find", find<false, false>},
    {"rfind", find<true, false>},
    {"index", find<false, true>},
    {"rindex", find<true, true>},
    {"count",
     [](In in, Args args) {
         const Value part = text(in, window(in, args).first);
         return Value::integer(needle(in, args).empty()
                                   ? lengthOf(in, part) + 1
                                   : lengthOf(in, split(in, {{part, needArgument(in, args, 1)}}, false)) - 1);
     }},
    {"startswith", hasAffix<false>},
    {"endswith", hasAffix<true>},
    {"removeprefix",
     [](In in, Args args) {
         const std::string_view whole = textOf(in, args);
         return text(in, whole.substr(whole.starts_with(needle(in, args)) ? needle(in, args).size() : 0));
     }},
    {"removesuffix",
     [](In in, Args args) {
         const std::string_view whole = textOf(in, args);
         return text(in,
                     whole.substr(0, whole.size() - (whole.ends_with(needle(in, args)) ? needle(in, args).size() : 0)));
     }},
    {"partition", partition<false>},
    {"rpartition", partition<true>},
    {"ljust", [](In in, Args args) { return justify(in, args, '<'); }},
    {"rjust", [](In in, Args args) { return justify(in, args, '>'); }},
    {"center", [](In in, Args args) { return justify(in, args, '^'); }},
    {"zfill", [](In in, Args args) { return justify(in, args, '0'); }},
    {"encode", notEvaluated},
    {"expandtabs", notEvaluated},
    {"format_map", notEvaluated},
    {"isascii", notEvaluated},
    {"isidentifier", notEvaluated},
    {"swapcase", notEvaluated},
    {"translate", notEvaluated},
};

}  // namespace

std::optional<Value> stringMethod(In in, std::string_view name) {
    return methodFromTable(in, kStringMethods, name);
}

}  // namespace tileplan::py
