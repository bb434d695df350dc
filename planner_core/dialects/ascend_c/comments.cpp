#include "planner_core/dialects/ascend_c/comments.h"

#include <algorithm>

#include "planner_core/kernel/tie_comments.h"

namespace tileplan::ascend_c {
namespace {

/// The `{` of the outermost function around the place just before a token; kNoToken outside any.
TokenId functionBefore(const Text& text, TokenId token) {
    while (token < text.size() && !text.isCode(token)) {
        ++token;
    }
    if (token == text.size()) {
        return kNoToken;
    }
    TokenId found = kNoToken;
    for (TokenId open = text.at(token) == "}" ? text.partner(token) : text.enclosing(token); open >= 0;
         open = text.enclosing(open)) {
        const TokenId inner = text.next(open);
        const bool isBody = text.at(inner) == "}"
                                ? text.isAny(text.previous(open), {")", "const"})
                                : inner >= 0 && statementAround(text, inner).scope == Statement::Scope::Function;
        found = text.at(open) == "{" && isBody ? open : found;
    }
    return found;
}

bool isReachedAt(const Compilation& compilation, const ReachedCode& reached, TokenId token) {
    const Text& text = compilation.sources.files[kMainFile];
    if (token > 0 && token < text.size() && (text.isSkipped(token - 1) || text.isSkipped(token))) {
        return false;
    }
    const TokenId body = functionBefore(text, token);
    if (body < 0) {
        return true;
    }
    const Tokens whole{statementAround(text, body).tokens.first, body};
    return std::ranges::any_of(reached.functions, [&](int index) {
        const Place name = compilation.sources.placeOf(compilation.unit.functions[index].span);
        return name.file == kMainFile && whole.holds(name.tokens.first);
    });
}

}  // namespace

void readTieComments(const Compilation& compilation, const ReachedCode& reached, Kernel& kernel, AddressMap& map) {
    const Text& text = compilation.sources.files[kMainFile];
    const std::string_view content = text.content();
    // Only spaces and comments lie between two tokens.
    for (TokenId next = 0; next <= text.size(); ++next) {
        const std::string_view upTo = content.substr(0, next < text.size() ? text.token(next).begin : content.size());
        for (std::size_t at = upTo.find('/', next > 0 ? text.token(next - 1).end : 0); at < upTo.size();) {
            const bool isLine = upTo.substr(at).starts_with("//");
            const std::size_t end = std::min(upTo.find(isLine ? "\n" : "*/", at + 2), upTo.size());
            const std::string_view said = isLine ? upTo.substr(at + 2, end - at - 2) : "";
            if (isTieComment(said) && isReachedAt(compilation, reached, next)) {
                const auto line = static_cast<int>(std::ranges::count(upTo.substr(0, at), '\n')) + 1;
                const auto column = static_cast<int>(at - (upTo.rfind('\n', at) + 1)) + 1;
                readTieComment(said, {line, column}, kernel);
                map.comments.emplace_back(at, end);
            }
            at = upTo.find('/', end + (isLine ? 0 : 2));
        }
    }
}

}  // namespace tileplan::ascend_c
