#include "planner_core/rewrite/cpp/comment_edits.h"

#include <algorithm>
#include <map>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/rewrite/cpp/insertions.h"

namespace tileplan::ascend_c {
namespace {

/// What is left of a comment: each two names that stay tied, and the author's remark.
std::vector<std::string> linesLeft(const Kernel& kernel, const Plan& plan, const TieComment& comment) {
    std::vector<std::string> lines;
    for (auto one = comment.names.begin(); one != comment.names.end(); ++one) {
        for (auto other = one + 1; other != comment.names.end(); ++other) {
            const TieComment two{comment.kind, {*one, *other}, lines.empty() ? comment.rest : ""};
            if (std::ranges::includes(plan.ties, tiesOf(kernel, two))) {
                lines.push_back("// " + spellTieComment(two));
            }
        }
    }
    if (const std::string_view remark = trimmed(comment.rest); lines.empty() && !remark.empty()) {
        lines.push_back((remark.starts_with("//") ? "" : "// ") + std::string(remark));
    }
    return lines;
}

TextEdit commentReplaced(const Text& text, std::size_t begin, std::size_t end, const std::vector<std::string>& lines) {
    const std::string indentation = indentationAt(text, begin);
    if (!lines.empty()) {
        return {begin, end, join(lines, "\n" + indentation)};
    }
    return isFirstOnLine(text, begin)
               ? TextEdit{begin - indentation.size(), std::min(end + 1, text.content().size()), ""}
               : TextEdit{text.content().find_last_not_of(" \t", begin - 1) + 1, end, ""};
}

}  // namespace

void editComments(const AddressMap& map, const Kernel& kernel, const Plan& plan, Rewrite& rewrite) {
    const Text& text = *map.text;
    for (const auto& [begin, end] : map.comments) {
        const auto comment = parseTieComment(std::string_view(text.content()).substr(begin + 2, end - begin - 2));
        if (comment && !std::ranges::includes(plan.ties, tiesOf(kernel, *comment))) {
            rewrite.edits.push_back(commentReplaced(text, begin, end, linesLeft(kernel, plan, *comment)));
        }
    }
    std::map<TokenId, std::vector<std::string>> added;
    for (const auto& [kind, first, second] : plan.ties) {
        if (kind == Tie::Kind::Wait || kernel.sourcePlan.hasTie(kind, first, second)) {
            continue;
        }
        const std::string line =
            "// " + spellTieComment({kind, {kernel.storages[first].name, kernel.storages[second].name}});
        TokenId anchor = kNoToken;
        for (const SourcePos* where : {&kernel.storages[second].where, &kernel.storages[first].where, &kernel.where}) {
            anchor = anchor < 0 ? tokenAtPosition(text, *where) : anchor;
        }
        if (anchor < 0) {
            rewrite.obstacles.push_back(translated("There is no place for `{}`: the kernel is in another file.", line));
        } else {
            added[statementAround(text, anchor).tokens.first].push_back(line);
        }
    }
    for (const auto& [token, lines] : added) {
        rewrite.edits.push_back(linesBefore(text, token, lines));
    }
}

}  // namespace tileplan::ascend_c
