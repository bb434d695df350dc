#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tileplan::ascend_c {

/// An index into a file's tokens.
using TokenId = int;
inline constexpr TokenId kNoToken = -1;

struct Token {
    enum class Kind { Word, Number, Literal, Sign };

    Kind kind = Kind::Sign;
    /// Offsets in the text.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The `#` of the preprocessor line that holds it.
    TokenId directive = kNoToken;
};

/// C++ text as tokens, less comments. Each `>` stands alone, and `<<<` is one token.
std::vector<Token> tokenize(std::string_view text);

}  // namespace tileplan::ascend_c
