#include <string>
#include <vector>

#include <clang/Lex/Lexer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Triple.h>

#include "planner_core/frontend/cpp/text/tokens.h"

namespace tileplan::ascend_c {
namespace {

clang::LangOptions lexerOptions() {
    clang::LangOptions options;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(options, clang::Language::CXX, {}, includes,
                                        clang::LangStandard::lang_gnucxx20);
    // For the `<<<` of a launch.
    options.CUDA = 1;
    return options;
}

Token::Kind kindOf(const clang::Token& token) {
    if (token.is(clang::tok::raw_identifier)) {
        return Token::Kind::Word;
    }
    if (token.is(clang::tok::numeric_constant)) {
        return Token::Kind::Number;
    }
    return token.isLiteral() ? Token::Kind::Literal : Token::Kind::Sign;
}

void lex(const std::string& text, std::vector<Token>& tokens) {
    static const clang::LangOptions kOptions = lexerOptions();
    clang::Lexer lexer({}, kOptions, text.data(), text.data(), text.data() + text.size());
    TokenId directive = kNoToken;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
        std::size_t end = lexer.getCurrentBufferOffset();
        std::size_t begin = end - token.getLength();
        // Clang counts a line continuation to the token that follows it.
        while (token.needsCleaning() && text[begin] == '\\' && text.find('\n', begin) < end - 1) {
            begin = text.find('\n', begin) + 1;
        }
        if (token.isOneOf(clang::tok::greatergreater, clang::tok::greatergreatergreater,
                          clang::tok::greatergreaterequal)) {
            end = begin + 1;
            lexer.seek(end, false);
        }
        if (token.isAtStartOfLine()) {
            directive = token.is(clang::tok::hash) ? static_cast<TokenId>(tokens.size()) : kNoToken;
        }
        tokens.push_back({kindOf(token), begin, end, directive});
    }
}

}  // namespace
}  // namespace tileplan::ascend_c

extern "C" __attribute__((visibility("default"))) void tileplanTokenize(
    const std::string& text, std::vector<tileplan::ascend_c::Token>& tokens) {
    tileplan::ascend_c::lex(text, tokens);
}

extern "C" __attribute__((visibility("default"))) void tileplanSplitCommand(const std::string& command,
                                                                            std::vector<std::string>& words) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> found;
    llvm::cl::TokenizeGNUCommandLine(command, saver, found);
    words.assign(found.begin(), found.end());
}
