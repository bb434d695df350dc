#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "planner_core/base/bytes.h"

namespace tileplan {

/// The characters [begin, end) of an OutputText.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = std::string_view::npos;
};

/// One occurrence of a pattern.
struct OutputPhrase {
    TextSpan span;
    /// Each placeholder's key and its text, in order.
    std::vector<std::pair<std::string_view, std::string_view>> fields;

    /// Of the first placeholder with that key; empty if there is none.
    std::string_view operator[](std::string_view key) const;
};

/// A kernel in generated C++, with the helper functions before it.
struct KernelCode {
    TextSpan span;
    /// Of its `__global__`.
    int line = 0;
    /// Its head or its closing brace is missing.
    bool isCutOff = false;
};

/// What a compiler printed, to be searched for its phrases. No search depends on where a line starts or ends, so a
/// log's prefixes, a traceback and wrapped lines do not matter.
class OutputText {
public:
    /// `text` has "\n" line ends. A terminal's escape sequences are taken out.
    explicit OutputText(std::string_view text);

    std::string_view operator[](TextSpan span) const {
        return std::string_view(text_).substr(span.begin, span.end - span.begin);
    }
    int lineAt(std::size_t offset) const;

    /// A pattern starts with plain text, which is found only at the start of a word. A blank stands for any blanks and
    /// line ends, or none. A placeholder takes:
    /// - `{name}`, `{type}`, `{word}`: an identifier;
    /// - `{scope}`: an identifier with dots, or nothing;
    /// - `{KEY...}`: all up to the pattern's next word or sign, within the line;
    /// - any other `{KEY}`: a decimal integer.
    std::vector<OutputPhrase> findAll(std::string_view pattern, TextSpan within = {}) const;
    /// All of the text, cut after each `__global__` function. What follows the last is one more, which is cut off.
    std::vector<KernelCode> kernels() const;

private:
    std::string text_;
    std::vector<std::size_t> lineEnds_;
};

bool isWordCharacter(char c);
/// "4096" or "T.int64(4096)". Nothing for other text, and for a number that is further from 0 than kMaxBytes.
std::optional<Bytes> printedNumber(std::string_view text);
/// The bytes that one element of a type takes in generated C++; 0 if the type is not known.
Bytes bytesOfCppType(std::string_view type);

}  // namespace tileplan
