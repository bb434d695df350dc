#include "planner_core/formats/explain.h"

#include <fmt/format.h>

#include "planner_core/base/strings.h"

namespace tileplan {
namespace {

const char* effectOf(Severity severity) {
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
    return fmt::format(fmt::runtime(entry.message), "a buffer");
}

std::string paragraphsOf(const CodeEntry& entry, std::size_t width) {
    std::string text;
    for (const std::string& paragraph :
         {std::string(entry.meaning), fmt::format("{} {}", effectOf(entry.severity), entry.exceptions),
          fmt::format("What to do: {}", entry.remedy)}) {
        std::size_t column = width;
        for (const std::string& word : splitAt(paragraph, ' ')) {
            const bool fits = column + 1 + word.size() <= width;
            text += (fits ? ' ' : '\n') + word;
            column = (fits ? column + 1 : 0) + word.size();
        }
        text += '\n';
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
