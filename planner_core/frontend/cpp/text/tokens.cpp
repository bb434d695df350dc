#include "planner_core/frontend/cpp/text/tokens.h"

#include <algorithm>
#include <string>

namespace tileplan::ascend_c {
namespace {

constexpr std::string_view kLongSigns[] = {"<<<", "<<=", "...", "::", "->", "++", "--", "<<", "<=", ">=", "==", "!=",
                                           "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordPart(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

/// The end of the first `mark` from `at` on, or of the text.
std::size_t past(std::string_view text, std::string_view mark, std::size_t at) {
    const std::size_t found = text.find(mark, at);
    return found == std::string_view::npos ? text.size() : found + mark.size();
}

/// The first `stop` or line end that no backslash escapes.
std::size_t findUnescaped(std::string_view text, std::size_t at, char stop) {
    while (at < text.size() && text[at] != stop && text[at] != '\n') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at, text.size());
}

Token readToken(std::string_view text, std::size_t begin) {
    const char first = text[begin];
    std::size_t end = begin + 1;
    if (first == '"' || first == '\'') {
        end = findUnescaped(text, end, first);
        return {Token::Kind::Literal, begin, end < text.size() && text[end] == first ? end + 1 : end};
    }
    if (!isWordPart(first)) {
        for (const std::string_view sign : kLongSigns) {
            if (sign[0] == first && text.substr(begin).starts_with(sign)) {
                return {Token::Kind::Sign, begin, begin + sign.size()};
            }
        }
        return {Token::Kind::Sign, begin, end};
    }
    const bool isNumber = isDigit(first);
    while (end < text.size() && (isWordPart(text[end]) || (isNumber && (text[end] == '.' || text[end] == '\'')))) {
        ++end;
    }
    if (end - begin <= 3 && text.substr(end - 1).starts_with("R\"")) {
        const std::size_t body = past(text, "(", end);
        const std::string closing = ")" + std::string(text.substr(end + 1, body - end - 2)) + "\"";
        return {Token::Kind::Literal, begin, past(text, closing, body)};
    }
    return {isNumber ? Token::Kind::Number : Token::Kind::Word, begin, end};
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    TokenId directive = kNoToken;
    bool startsLine = true;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (rest[0] == '\n') {
            directive = kNoToken;
            startsLine = true;
            ++at;
        } else if (static_cast<unsigned char>(rest[0]) <= ' ') {
            ++at;
        } else if (rest.starts_with("\\\n")) {
            at += 2;
        } else if (rest.starts_with("//")) {
            at = findUnescaped(text, at, '\n');
        } else if (rest.starts_with("/*")) {
            at = past(text, "*/", at + 2);
        } else {
            if (startsLine && rest[0] == '#') {
                directive = static_cast<TokenId>(tokens.size());
            }
            tokens.push_back(readToken(text, at));
            tokens.back().directive = directive;
            at = tokens.back().end;
            startsLine = false;
        }
    }
    return tokens;
}

}  // namespace tileplan::ascend_c
