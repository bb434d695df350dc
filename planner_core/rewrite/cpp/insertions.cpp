#include "planner_core/rewrite/cpp/insertions.h"

namespace tileplan::ascend_c {
namespace {

std::size_t startOfLine(const Text& text, std::size_t offset) {
    return offset == 0 ? 0 : text.content().rfind('\n', offset - 1) + 1;
}

}  // namespace

TokenId tokenAtPosition(const Text& text, const SourcePos& where) {
    TokenId low = 0;
    for (TokenId high = text.size(); low < high;) {
        const TokenId middle = low + (high - low) / 2;
        if (text.position(middle) < where) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < text.size() && text.position(low) == where ? low : kNoToken;
}

std::string indentationAt(const Text& text, std::size_t offset) {
    const std::size_t start = startOfLine(text, offset);
    return text.content().substr(start, text.content().find_first_not_of(" \t", start) - start);
}

bool isFirstOnLine(const Text& text, std::size_t offset) {
    return startOfLine(text, offset) + indentationAt(text, offset).size() == offset;
}

TextEdit linesBefore(const Text& text, TokenId token, const std::vector<std::string>& lines) {
    const std::size_t offset = text.token(token).begin;
    const std::string indentation = indentationAt(text, offset);
    const bool isFirst = isFirstOnLine(text, offset);
    const std::size_t at = isFirst ? startOfLine(text, offset) : offset;
    TextEdit edit{at, at, ""};
    for (const std::string& line : lines) {
        edit.replacement += isFirst ? indentation : "";
        edit.replacement += line;
        edit.replacement += isFirst ? "\n" : line.starts_with("//") ? "\n" + indentation : " ";
    }
    return edit;
}

}  // namespace tileplan::ascend_c
