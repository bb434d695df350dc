#include "planner_core/formats/markdown.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/language.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/buffer_rows.h"
#include "planner_core/formats/report.h"
#include "planner_core/project/comparison_wording.h"

namespace tileplan {

namespace {

std::string comparisonSection(const Kernel& kernel, const Comparison& comparison) {
    std::string text =
        fmt::format("\n### Against the compiler\n\n{}\n", asMarkdown(summariseComparison(comparison).text()));
    for (bool isHeading = true; std::vector<std::string> row : differenceRows(kernel, comparison)) {
        std::ranges::transform(row, row.begin(), asMarkdown);
        const std::string line = "| " + join(row, " | ") + " |\n";
        text += std::exchange(isHeading, false) ? "\n" + line + "|---|---|---|--:|--:|---|\n" : line;
    }
    return text;
}

}  // namespace

std::string asMarkdown(std::string_view raw) {
    const std::string text = printable(raw);
    const auto isWordAt = [&](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const bool withinWord = at > 0 && isWordAt(at - 1) && isWordAt(at + 1);
        // A bare address would become a link.
        const bool inAddress =
            text.compare(at, 3, "://") == 0 || (c == '.' && at >= 3 && lowered(text.substr(at - 3, 3)) == "www");
        if (c == '<' || c == '>' || c == '&') {
            safe += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
        } else if (std::string_view("\\`*[]|~$@").find(c) != std::string_view::npos || (c == '_' && !withinWord) ||
                   inAddress) {
            safe.append("\\").push_back(c);
        } else {
            safe += c;
        }
    }
    return safe;
}

std::string formatMarkdown(const Kernel& kernel, const Outcome& outcome, const Comparison* comparison) {
    const InEnglish english;
    std::string text = fmt::format("## {} on {}\n\n**{}**\n", asMarkdown(kernel.name), asMarkdown(kernel.target),
                                   summariseVerdict(outcome.verdict, outcome));
    if (const std::string parameters = summariseParameters(kernel); !parameters.empty()) {
        text += fmt::format("\nWith {}.\n", asMarkdown(parameters));
    }
    if (kernel.call.line > 0 && kernel.call.file.empty()) {
        text += fmt::format("\nThis is the call on line {}.\n", kernel.call.line);
    }
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        if (outcome.pools[pool].blocks.empty()) {
            continue;
        }
        text += fmt::format("\n### {}\n\n{}\n\n", asMarkdown(kernel.pools[pool].name),
                            asMarkdown(summarisePool(kernel, outcome, pool)));
        text += "| buffer | shape | versions | size | range | notes |\n|---|---|--:|--:|---|---|\n";
        for (const BufferRow& row : bufferRows(kernel, outcome, pool)) {
            text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", asMarkdown(row.name), asMarkdown(row.shape),
                                row.versions, row.size, asMarkdown(row.range), asMarkdown(row.notes));
        }
    }
    if (comparison != nullptr) {
        text += comparisonSection(kernel, *comparison);
    }
    if (!outcome.diagnostics.empty()) {
        text += "\n### Problems\n\n";
    }
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        text +=
            fmt::format("- **{}** ({}{}): {}.{}\n", severityName(diagnostic.severity), entryOf(diagnostic.code).name,
                        diagnostic.where.line > 0 ? fmt::format(", line {}", diagnostic.where.line) : "",
                        asMarkdown(diagnostic.message.text()),
                        diagnostic.cause.empty() ? "" : " " + asMarkdown(diagnostic.cause.text()));
    }
    return text;
}

}  // namespace tileplan
