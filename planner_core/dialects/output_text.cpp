#include "planner_core/dialects/output_text.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "planner_core/base/strings.h"
#include "planner_core/hardware/dtype.h"

namespace tileplan {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
/// The most that a `{KEY...}` takes.
constexpr std::size_t kLongestField = 400;
/// What a web page or a chat makes of a blank.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

std::size_t lengthOfRun(std::string_view text, auto belongs) {
    return std::ranges::find_if_not(text, belongs) - text.begin();
}

/// `text` starts with ESC.
std::size_t lengthOfEscape(std::string_view text) {
    const bool isControl = text.substr(1).starts_with('[');
    const std::size_t start = isControl ? 2 : 1;
    const char last = isControl ? '?' : '/';
    const std::size_t end = start + lengthOfRun(text.substr(start), [&](char c) { return c >= ' ' && c <= last; });
    return end < text.size() && text[end] != '\n' ? end + 1 : end;
}

std::string_view leadingWordOf(std::string_view pattern) {
    return pattern.substr(0, pattern.find_first_of(" {"));
}

/// How much of `text` a placeholder takes; kNowhere if it cannot be there.
std::size_t lengthOfField(std::string_view key, std::string_view text, std::string_view patternAfter) {
    if (key == "scope") {
        return lengthOfRun(text, [](char c) { return isWordCharacter(c) || c == '.'; });
    }
    if (key.ends_with("...")) {
        text = text.substr(0, kLongestField);
        text = text.substr(0, text.find('\n'));
        const std::string_view next = leadingWordOf(trimmed(patternAfter));
        return next.empty() ? text.size() : text.find(next);
    }
    const bool isWord = key == "name" || key == "type" || key == "word";
    const std::size_t sign = !isWord && text.starts_with('-') ? 1 : 0;
    const std::size_t length = lengthOfRun(text.substr(sign), isWord ? isWordCharacter : isDigit);
    return length == 0 ? kNowhere : sign + length;
}

std::optional<OutputPhrase> phraseAt(std::string_view text, std::size_t at, std::string_view pattern) {
    OutputPhrase phrase{{at, at}};
    while (!pattern.empty()) {
        const std::string_view rest = text.substr(phrase.span.end);
        const std::string_view token = pattern.substr(0, pattern[0] == '{' ? pattern.find('}') + 1 : 1);
        pattern.remove_prefix(token.size());
        std::size_t length = rest.starts_with(token) ? 1 : kNowhere;
        if (token == " ") {
            length = lengthOfRun(rest, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
        } else if (token.size() > 1) {
            const std::string_view key = token.substr(1, token.size() - 2);
            length = lengthOfField(key, rest, pattern);
            phrase.fields.emplace_back(key.substr(0, key.find('.')), rest.substr(0, length));
        }
        if (length == kNowhere) {
            return std::nullopt;
        }
        phrase.span.end += length;
    }
    return phrase;
}

/// Just after the brace that closes the one at `open`; kNowhere if there is none.
std::size_t endOfBraces(std::string_view text, std::size_t open) {
    int depth = 0;
    bool inString = false;
    for (std::size_t at = open; at < text.size(); ++at) {
        const char c = text[at];
        inString = c == '"' ? !inString : inString && c != '\n';
        depth += inString ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
        if (depth == 0) {
            return at + 1;
        }
    }
    return kNowhere;
}

}  // namespace

std::string_view OutputPhrase::operator[](std::string_view key) const {
    const auto field = std::ranges::find(fields, key, &decltype(fields)::value_type::first);
    return field == fields.end() ? std::string_view() : field->second;
}

OutputText::OutputText(std::string_view text) {
    text_.reserve(text.size());
    for (std::size_t at = 0; at < text.size();) {
        if (text[at] == '\x1b') {
            at += lengthOfEscape(text.substr(at));
            continue;
        }
        if (text[at] == kNoBreakSpace[0] && text.substr(at).starts_with(kNoBreakSpace)) {
            text_ += ' ';
            at += kNoBreakSpace.size();
            continue;
        }
        if (text[at] == '\n') {
            lineEnds_.push_back(text_.size());
        }
        text_ += text[at++];
    }
}

int OutputText::lineAt(std::size_t offset) const {
    return static_cast<int>(std::ranges::lower_bound(lineEnds_, offset) - lineEnds_.begin()) + 1;
}

std::vector<OutputPhrase> OutputText::findAll(std::string_view pattern, TextSpan within) const {
    const std::string_view text = (*this)[{0, within.end}];
    const std::string_view lead = leadingWordOf(pattern);
    std::vector<OutputPhrase> found;
    for (std::size_t at = text.find(lead, within.begin); at != kNowhere; at = text.find(lead, at + 1)) {
        if (at > 0 && isWordCharacter(text[at - 1]) && isWordCharacter(text[at])) {
            continue;
        }
        if (std::optional<OutputPhrase> phrase = phraseAt(text, at, pattern)) {
            found.push_back(std::move(*phrase));
        }
    }
    return found;
}

std::vector<KernelCode> OutputText::kernels() const {
    const std::vector<OutputPhrase> heads = findAll("__global__");
    std::vector<KernelCode> kernels;
    std::size_t done = 0;
    for (std::size_t index = 0; index < heads.size(); ++index) {
        const std::size_t next = index + 1 < heads.size() ? heads[index + 1].span.begin : text_.size();
        const std::string_view text = (*this)[{0, next}];
        const std::size_t open = text.find_first_of("{;", heads[index].span.end);
        if (open != kNowhere && text[open] == '{') {
            const std::size_t end = endOfBraces(text, open);
            kernels.push_back({{done, std::min(end, next)}, lineAt(heads[index].span.begin), end == kNowhere});
            done = kernels.back().span.end;
        }
    }
    kernels.push_back({{done}, lineAt(done), true});
    return kernels;
}

bool isWordCharacter(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

std::optional<Bytes> printedNumber(std::string_view text) {
    text = trimmed(text);
    if (const std::size_t open = text.find('('); text.starts_with("T.int") && open != kNowhere && text.ends_with(')')) {
        text = text.substr(open + 1, text.size() - open - 2);
    }
    Bytes number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && stop == text.data() + text.size() && number >= -kMaxBytes && number <= kMaxBytes
               ? std::optional(number)
               : std::nullopt;
}

Bytes bytesOfCppType(std::string_view type) {
    type = trimmed(type);
    type = type.substr(type.rfind(':') + 1);
    type = type.substr(0, type.size() - (type.ends_with("_t") ? 2 : 0));
    // A vector of four is "fp8_e4_4_t".
    if (type.starts_with("fp8_")) {
        return std::clamp<Bytes>(printedNumber(type.substr(type.rfind('_') + 1)).value_or(1), 1, 64);
    }
    for (const char* narrow : {"fp4", "float8", "float4_", "int4b", "char", "uchar"}) {
        if (type.starts_with(narrow)) {
            return 1;
        }
    }
    return (findDataType(type).value_or(DataType{}).bits + 7) / 8;
}

}  // namespace tileplan
