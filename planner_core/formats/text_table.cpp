#include "planner_core/formats/text_table.h"

#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

namespace {

/// Each cell made printable, and padded to the width of its column.
std::vector<std::vector<std::string>> alignedCells(std::vector<std::vector<std::string>> rows,
                                                   std::string_view alignment) {
    std::vector<std::size_t> widths;
    for (std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::max(widths[column], widthOf(row[column]));
        }
    }
    for (std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            std::string& cell = row[column];
            const bool isRight = column < alignment.size() && alignment[column] == 'r';
            cell.insert(isRight ? 0 : cell.size(), widths[column] - widthOf(cell), ' ');
        }
    }
    return rows;
}

}  // namespace

std::vector<std::string> headingsOf(std::initializer_list<Phrase> headings) {
    std::vector<std::string> row(headings.size());
    std::ranges::transform(headings, row.begin(), [](Phrase heading) { return translated(heading); });
    return row;
}

std::string formatTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                        std::string_view indent) {
    std::string text;
    for (const std::vector<std::string>& row : alignedCells(rows, alignment)) {
        const std::string line = std::string(indent) + join(row, "  ");
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string formatMarkdownTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
    std::string text;
    for (const std::vector<std::string>& row : alignedCells(rows, alignment)) {
        const bool isHeading = text.empty();
        text += "| " + join(row, " | ") + " |\n";
        for (std::size_t column = 0; isHeading && column < row.size(); ++column) {
            text += "|" + std::string(widthOf(row[column]) + 1, '-') + (alignment[column] == 'r' ? ":" : "-");
        }
        text += isHeading ? "|\n" : "";
    }
    return text;
}

}  // namespace tileplan
