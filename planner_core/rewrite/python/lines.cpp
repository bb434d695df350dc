#include "planner_core/rewrite/python/lines.h"

#include <algorithm>

#include "planner_core/frontend/python_kernel/annotations/comments.h"

namespace tileplan::annotations {
namespace {

constexpr std::string_view kBlanks = " \t\f";

std::size_t skipBlanks(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(kBlanks, at), text.size());
}

}  // namespace

std::size_t lineStart(std::string_view text, std::size_t at) {
    return text.substr(0, at).rfind('\n') + 1;
}

std::size_t lineEnd(std::string_view text, std::size_t at) {
    return std::min(text.find('\n', at), text.size());
}

std::string_view indentAt(std::string_view text, std::size_t at) {
    const std::size_t start = lineStart(text, at);
    return text.substr(start, skipBlanks(text, start) - start);
}

bool startsLine(std::string_view text, std::size_t at) {
    const std::size_t before = text.substr(0, at).find_last_not_of(kBlanks);
    return before == std::string_view::npos || text[before] == '\n';
}

bool endsLine(std::string_view text, std::size_t at) {
    at = skipBlanks(text, at);
    return at == text.size() || text[at] == '\n' || text[at] == '#';
}

std::size_t nextToken(std::string_view text, std::size_t at) {
    while (true) {
        at = std::min(text.find_first_not_of(" \t\f\n\\", at), text.size());
        if (at == text.size() || text[at] != '#') {
            return at;
        }
        at = lineEnd(text, at);
    }
}

std::string indentStep(const py::Node& statement) {
    const std::string_view text = statement.tree->text;
    for (const py::Node* node = &statement; node->parent && node->parent->parent; node = node->parent) {
        const std::string_view inner = indentAt(text, node->begin);
        const std::string_view outer = indentAt(text, node->parent->begin);
        if (node->isStatement() && inner.size() > outer.size()) {
            return std::string(inner.substr(outer.size()));
        }
    }
    return "    ";
}

std::string indented(std::string_view text, std::string_view indent) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        result += text[at];
        if (text[at] == '\n' && !text.substr(at + 1).starts_with('\n')) {
            result += indent;
        }
    }
    return result;
}

std::string commentLines(std::string_view text, std::size_t begin, std::size_t end, std::string_view indent) {
    std::string lines;
    for (const std::string_view comment : commentsIn(text, begin, end)) {
        lines.append(indent).append(comment).append("\n");
    }
    return lines;
}

TextEdit replaceLines(std::string_view text, std::size_t begin, std::size_t end, std::string_view code) {
    const std::string_view indent = indentAt(text, begin);
    const std::size_t stop = lineEnd(text, end);
    TextEdit edit{lineStart(text, begin), stop + 1, commentLines(text, begin, stop, indent)};
    if (!code.empty()) {
        edit.replacement.append(indent).append(code).append("\n");
    }
    if (stop == text.size()) {
        // The file has no last line end, and keeps none.
        edit.end = stop;
        if (!edit.replacement.empty()) {
            edit.replacement.pop_back();
        }
    }
    return edit;
}

}  // namespace tileplan::annotations
