#include <algorithm>
#include <cstddef>
#include <span>

#include <fmt/format.h>

#include "planner_core/source/line_matches.h"
#include "planner_core/source/source_file.h"

namespace tileplan {
namespace {

constexpr int kContext = 3;

/// Each with its "\n", which is the only line end that `patch` knows.
Lines splitLines(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// The lines [from, to) of the old text give way to those of the new.
struct Change {
    LineMatch from;
    LineMatch to;
};

std::vector<Change> findChanges(const Lines& before, const Lines& after) {
    std::vector<LineMatch> matches = matchLines(before, after);
    matches.push_back({static_cast<int>(before.size()), static_cast<int>(after.size())});
    std::vector<Change> changes;
    LineMatch next;
    for (const LineMatch& match : matches) {
        if (match.before > next.before || match.after > next.after) {
            changes.push_back({next, match});
        }
        next = {match.before + 1, match.after + 1};
    }
    return changes;
}

void appendLines(std::string& out, char mark, const Lines& lines, int from, int to) {
    for (int line = from; line < to; ++line) {
        out.append(1, mark).append(lines[line]);
        if (!lines[line].ends_with('\n')) {
            out += "\n\\ No newline at end of file\n";
        }
    }
}

std::string hunkRange(int from, int to) {
    return fmt::format("{},{}", to > from ? from + 1 : from, to - from);
}

void appendHunk(std::string& out, std::span<const Change> changes, const Lines& before, const Lines& after) {
    const LineMatch first = changes.front().from;
    const LineMatch last = changes.back().to;
    const int lead = std::min(kContext, first.before);
    const int trail = std::min(kContext, static_cast<int>(before.size()) - last.before);
    out += fmt::format("@@ -{} +{} @@\n", hunkRange(first.before - lead, last.before + trail),
                       hunkRange(first.after - lead, last.after + trail));
    int done = first.before - lead;
    for (const Change& change : changes) {
        appendLines(out, ' ', before, done, change.from.before);
        appendLines(out, '-', before, change.from.before, change.to.before);
        appendLines(out, '+', after, change.from.after, change.to.after);
        done = change.to.before;
    }
    appendLines(out, ' ', before, done, done + trail);
}

/// `patch` reads a name up to the first blank, unless a tab ends it or it is quoted as in C.
std::string headerName(const std::string& name) {
    const auto special = [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; };
    if (std::ranges::none_of(name, special) && !name.starts_with(' ') && !name.ends_with(' ')) {
        return name.find(' ') == std::string::npos ? name : name + '\t';
    }
    std::string quoted = "\"";
    for (const char letter : name) {
        quoted += special(letter) ? fmt::format("\\{:03o}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return quoted + '"';
}

std::string diff(const std::filesystem::path& path, std::string_view oldText, std::string_view newText) {
    if (oldText == newText) {
        return {};
    }
    const Lines before = splitLines(oldText);
    const Lines after = splitLines(newText);
    const std::vector<Change> changes = findChanges(before, after);
    std::string out = fmt::format("--- {0}\n+++ {0}\n", headerName(path.string()));
    std::size_t first = 0;
    for (std::size_t next = 1; next <= changes.size(); ++next) {
        if (next == changes.size() || changes[next].from.before - changes[next - 1].to.before > 2 * kContext) {
            appendHunk(out, std::span(changes).subspan(first, next - first), before, after);
            first = next;
        }
    }
    return out;
}

}  // namespace

std::string unifiedDiff(const SourceFile& before, const SourceFile& after) {
    return diff(before.path, before.bytes, after.bytes);
}

std::string unifiedTextDiff(const SourceFile& before, const SourceFile& after) {
    return diff(before.path, before.text, after.text);
}

}  // namespace tileplan
