#pragma once

#include <cstddef>
#include <string>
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

/// The Clang module's lexer: C++ text as tokens, less comments. Each `>` stands alone, and `<<<` is one token.
using TokenizeFunction = void (*)(const std::string& text, std::vector<Token>& tokens);
inline constexpr const char* kTokenizeSymbol = "tileplanTokenize";

/// The same for a command line: its words, as a shell parts them.
using SplitFunction = void (*)(const std::string& command, std::vector<std::string>& words);
inline constexpr const char* kSplitSymbol = "tileplanSplitCommand";

}  // namespace tileplan::ascend_c
