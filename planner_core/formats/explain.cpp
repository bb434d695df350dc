#include "planner_core/formats/explain.h"

#include <fmt/format.h>

#include "planner_core/base/language.h"
#include "planner_core/base/strings.h"

namespace tileplan {
namespace {

Phrase effectOf(Severity severity) {
    switch (severity) {
        case Severity::Error:
            return "An error: the plan is rejected.";
        case Severity::Doubt:
            return "A warning: the verdict is undecided.";
        case Severity::Warning:
            return "A warning: the verdict does not change.";
        case Severity::Hint:
            break;
    }
    return "A hint about speed, reported as a warning: the verdict does not change.";
}

std::string headlineOf(const CodeEntry& entry) {
    return translated(entry.message, "a buffer");
}

/// The bytes up to the next place where a line may end: a space, or beside a Chinese character unless punctuation
/// would be parted from its word.
std::size_t lengthOfPiece(std::string_view text) {
    constexpr std::u32string_view kOpeners = U"（“《";
    constexpr std::u32string_view kClosers = U"，。、；：？！）”》";
    std::size_t length = 0;
    for (char32_t last = 0; length < text.size() && text[length] != ' ';) {
        const Utf8Character next = firstCharacter(text.substr(length));
        const bool isBound =
            kOpeners.find(last) != std::u32string_view::npos || kClosers.find(next.code) != std::u32string_view::npos;
        if (length > 0 && !isBound && (isChinese(last) || isChinese(next.code))) {
            break;
        }
        last = next.code;
        length += std::max<std::size_t>(next.length, 1);
    }
    return length;
}

/// Each line has a line break before it.
std::string wrapped(std::string_view paragraph, std::size_t width) {
    std::string text;
    for (std::size_t column = width; !paragraph.empty();) {
        const std::string space = paragraph.front() == ' ' ? " " : "";
        paragraph = trimmed(paragraph);
        const std::string_view piece = paragraph.substr(0, lengthOfPiece(paragraph));
        const bool fits = column + space.size() + widthOf(piece) <= width;
        text.append(fits ? space : "\n").append(piece);
        column = (fits ? column + space.size() : 0) + widthOf(piece);
        paragraph.remove_prefix(piece.size());
    }
    return text;
}

std::string paragraphsOf(const CodeEntry& entry, std::size_t width) {
    std::string text;
    for (const Message& paragraph : {Message(entry.meaning), Message(effectOf(entry.severity)) + entry.exceptions,
                                     Message("What to do: {}", entry.remedy)}) {
        text += wrapped(paragraph.shown(), width) + "\n";
    }
    return text;
}

}  // namespace

std::string listOfCodes() {
    std::string text;
    for (const CodeEntry& entry : allCodes()) {
        text += fmt::format("{:<25}{}\n", entry.name, headlineOf(entry));
    }
    return text;
}

std::string explanationOf(Code code) {
    const CodeEntry& entry = entryOf(code);
    return fmt::format("{}: {}\n{}", entry.name, headlineOf(entry), paragraphsOf(entry, 80));
}

std::string pageOfCodes() {
    const InEnglish english;
    std::string text =
        "# Problem codes\n\n"
        "Every problem has a code, which reports show in brackets. `tileplan explain CODE` prints its entry from this "
        "page.\n"
        "The [glossary](glossary.md) explains the words.\n\n"
        "| code | in short | verdict |\n|---|---|---|\n";
    for (const CodeEntry& entry : allCodes()) {
        text += fmt::format("| [`{0}`](#{0}) | {1} | {2} |\n", entry.name, headlineOf(entry),
                            entry.severity == Severity::Error   ? "rejected"
                            : entry.severity == Severity::Doubt ? "undecided"
                                                                : "no change");
    }
    text += "\n## The codes\n";
    for (const CodeEntry& entry : allCodes()) {
        text += fmt::format("\n### {}\n{}", entry.name, paragraphsOf(entry, 120));
    }
    return text;
}

}  // namespace tileplan
