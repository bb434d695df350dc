#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/error.h"
#include "planner_core/frontend/cpp/text/tokens.h"

namespace tileplan::ascend_c {

/// The tokens from `first` to `last`, both included.
struct Tokens {
    TokenId first = kNoToken;
    TokenId last = kNoToken;

    bool holds(TokenId token) const { return first <= token && token <= last; }
    auto operator<=>(const Tokens&) const = default;
};

/// A C++ file as tokens, some of which Clang is shown other text for. All questions are answered from the original.
/// Each function takes kNoToken, and gives that where there is no such token.
class Text {
public:
    Text(std::string path, std::string content);

    const std::string& path() const { return path_; }
    const std::string& content() const { return content_; }
    int size() const { return static_cast<int>(tokens_.size()); }
    const Token& token(TokenId id) const { return tokens_[id]; }
    std::string_view at(TokenId id) const;
    /// With what stands between them.
    std::string_view at(Tokens range) const;
    bool isAny(TokenId id, std::initializer_list<std::string_view> spellings) const;
    bool isWord(TokenId id) const { return id >= 0 && tokens_[id].kind == Token::Kind::Word; }
    /// Not on a preprocessor line, and not left out by `#if`.
    bool isCode(TokenId id) const { return tokens_[id].directive == kNoToken && !skipped_[id]; }
    bool isSkipped(TokenId id) const { return skipped_[id]; }
    /// Without a file.
    SourcePos position(TokenId id) const;

    /// The neighbours within the same preprocessor line, or else among code that `#if` treats alike.
    TokenId next(TokenId id) const { return step(id, 1); }
    TokenId previous(TokenId id) const { return step(id, -1); }
    /// The other of a pair of (), [] or {}; `id` itself if it is no bracket.
    TokenId partner(TokenId id) const;
    /// The other of a pair of <>, if `id` looks like one of those.
    TokenId anglePartner(TokenId id) const;
    /// The nearest opening bracket around it.
    TokenId enclosing(TokenId id) const;
    /// What the commas part between an opening bracket, `<` included, and `close`.
    std::vector<Tokens> arguments(TokenId open, TokenId close) const;
    /// The whole of the preprocessor line that holds it.
    Tokens directive(TokenId id) const;

    void replace(Tokens range, std::string with);
    void restore(TokenId id) { replacements_.erase(id); }
    /// Null if the token is as it was.
    const std::string* replacement(TokenId id) const;
    void append(std::string_view code) { appendix_ += code; }
    /// What Clang is shown.
    std::string render();
    /// The token at an offset of the last render().
    TokenId tokenAt(std::size_t offset) const;
    void markSkipped(const std::vector<Tokens>& ranges);
    /// As another with the same content has them; or none, if that is null.
    void markSkippedAs(const Text* other);

private:
    TokenId step(TokenId id, int direction) const;
    void pairBrackets();

    std::string path_;
    std::string content_;
    std::vector<Token> tokens_;
    std::vector<std::size_t> lineStarts_;
    std::vector<bool> skipped_;
    /// For each token, what partner() and enclosing() give.
    std::vector<TokenId> partners_;
    std::vector<TokenId> enclosers_;
    std::map<TokenId, std::string> replacements_;
    std::string appendix_;
    /// Where each token starts in the last render(), and then where the appendix does.
    std::vector<std::size_t> rendered_;
};

}  // namespace tileplan::ascend_c
