#include <algorithm>
#include <cctype>
#include <regex>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/python/parser/convert.h"
#include "planner_core/frontend/python/text.h"

namespace tileplan::py {
namespace {

/// An upper estimate, which bounds the parser's time and memory before it starts.
std::size_t countTokens(std::string_view text) {
    std::size_t count = 0;
    bool inWord = false;
    for (const unsigned char byte : text) {
        const bool word = std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
        count += (word ? !inWord : byte != ' ' && byte != '\t') ? 1 : 0;
        inWord = word;
    }
    return count;
}

/// The full-width mark at that column, or just after it, where it spoils a number. Empty if there is none.
std::string_view wideMarkAt(std::string_view line, int column) {
    for (int at = 1; at <= column + 1 && !line.empty(); ++at) {
        const std::string_view character = line.substr(0, std::max<std::size_t>(firstCharacter(line).length, 1));
        if (at >= column && narrowed(character) != character) {
            return character;
        }
        line.remove_prefix(character.size());
    }
    return {};
}

/// Names the newer Python that a line which failed to parse seems to be written in, if any.
Message newerSyntax(const std::string& line) {
    struct Feature {
        int minor;
        Phrase what;
        const char* pattern;
    };
    static constexpr Feature kFeatures[] = {
        {12, "a `type` statement", R"(^\s*type\s+\w+\s*(\[.*\])?\s*=)"},
        {12, "type parameters", R"(\b(def|class)\s+\w+\s*\[)"},
        {12, "an f-string with its own quotes, a backslash or a line break inside its braces",
         R"re(\b[rR]?[fF][rR]?("[^"]*\{[^}"]*["\\]|'[^']*\{[^}']*['\\]|["'].*\{[^}]*$))re"},
        {13, "a default for a type parameter", R"(\b(def|class|type)\s+\w+\s*\[[^\]]*=)"},
        {14, "a template string", R"(\b[tT][rR]?["'])"},
        {14, "`except` with several classes and no parentheses", R"(^\s*except\*?\s+[\w.]+\s*,)"},
        {15, "a lazy import", R"(^\s*lazy\s+(import|from)\b)"},
    };
    for (const Feature& feature : kFeatures) {
        if (feature.minor > PY_MINOR_VERSION && std::regex_search(line, std::regex(feature.pattern))) {
            return Message("{} needs Python 3.{}, which is newer than the embedded parser (Python 3.{})", feature.what,
                           feature.minor, PY_MINOR_VERSION);
        }
    }
    return {};
}

int numberField(PyObject* object, const char* name) {
    const Reference field = fieldOf(object, name);
    return field && PyLong_Check(field.get()) ? std::max(0, static_cast<int>(PyLong_AsLong(field.get()))) : 0;
}

[[noreturn]] void throwParseError(const Tree& tree) {
    const bool isSyntax = PyErr_ExceptionMatches(PyExc_SyntaxError) != 0;
    const bool tooDeep =
        PyErr_ExceptionMatches(PyExc_MemoryError) != 0 || PyErr_ExceptionMatches(PyExc_RecursionError) != 0;
    const Reference error = takeError();
    PyObject* value = error.get();

    SourcePos where{0, 0, tree.path.string()};
    if (tooDeep) {
        throw InputError("the code is nested too deeply", where);
    }
    const Reference message = isSyntax ? fieldOf(value, "msg") : Reference(PyObject_Str(value));
    const char* text = message ? PyUnicode_AsUTF8(message.get()) : nullptr;
    PyErr_Clear();
    const Message cause("syntax error: {}", text != nullptr ? Message::verbatim(text) : "cannot be parsed");
    where.line = std::min(numberField(value, "lineno"), static_cast<int>(tree.lineStarts.size()));
    where.column = numberField(value, "offset");
    if (where.line > 0) {
        constexpr std::size_t kExamined = 300;
        const std::string rest = tree.text.substr(tree.lineStarts[where.line - 1], kExamined);
        const std::string_view mark = wideMarkAt(rest, where.column);
        if (!mark.empty() && containsAny(cause.text(), {"invalid character", "invalid decimal literal"})) {
            const Message slip("`{}` is a full-width character; type `{}` in its place", mark, narrowed(mark));
            throw InputError(Message("syntax error: {}", slip), where);
        }
        if (const Message newer = newerSyntax(rest.substr(0, rest.find('\n'))); !newer.empty()) {
            throw InputError(Message("{}; {}", cause, newer), where);
        }
    }
    throw InputError(cause, where);
}

}  // namespace

std::shared_ptr<const Tree> parse(std::string text, std::filesystem::path path) {
    auto tree = std::make_shared<Tree>();
    tree->path = std::move(path);
    tree->text = std::move(text);
    if (countTokens(tree->text) > kMaxTokens) {
        throw InputError(Message("the file is too large: the limit is {} tokens", kMaxTokens),
                         {0, 0, tree->path.string()});
    }
    tree->lineStarts.push_back(0);
    for (std::size_t offset = 0; offset < tree->text.size(); ++offset) {
        if (tree->text[offset] == '\n') {
            tree->lineStarts.push_back(offset + 1);
        } else if (!startsCharacter(tree->text[offset])) {
            tree->laterBytes.push_back(offset);
        } else if (tree->text[offset] == '\0') {
            throw InputError("syntax error: the source holds a null byte",
                             {static_cast<int>(tree->lineStarts.size()), 0, tree->path.string()});
        }
    }

    // CPython reports a bad escape, as in "C:\Users", through its codecs.
    const auto holds = [&](const char* escape) { return tree->text.find(escape) != std::string::npos; };
    const Gil gil(holds("\\U") || holds("\\u") || holds("\\x") || holds("\\N") ? Gil::Needs::Codecs
                                                                               : Gil::Needs::Parser);
    PyCompilerFlags flags{PyCF_ONLY_AST | PyCF_IGNORE_COOKIE | PyCF_SOURCE_IS_UTF8, PY_MINOR_VERSION};
    // No file has this name, so the parser cannot open one to quote a line from.
    const Reference name(PyUnicode_FromString(""));
    const Reference module(Py_CompileStringObject(tree->text.c_str(), name.get(), Py_file_input, &flags, -1));
    if (!module) {
        throwParseError(*tree);
    }
    convertTree(module.get(), *tree);
    return tree;
}

}  // namespace tileplan::py
