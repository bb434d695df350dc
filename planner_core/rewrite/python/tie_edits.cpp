#include "planner_core/rewrite/python/tie_edits.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/comments.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/places.h"
#include "planner_core/rewrite/python/source_editor.h"

namespace tileplan::annotations {
namespace {

/// What one comment says: each two of its members are tied.
struct TiedSet {
    Tie::Kind kind = Tie::Kind::Alias;
    std::vector<int> members;
};

/// Few sets that together say just what these rising ties say, less those of kind Wait.
std::vector<TiedSet> tiedSets(const std::vector<Tie>& ties) {
    std::vector<TiedSet> sets;
    std::set<Tie> said;
    for (auto tie = ties.begin(); tie != ties.end() && tie->kind != Tie::Kind::Wait; ++tie) {
        if (said.contains(*tie)) {
            continue;
        }
        std::vector<int> members{tie->first};
        for (auto next = tie; next != ties.end() && next->kind == tie->kind && next->first == tie->first; ++next) {
            const auto tieWith = [&](int member) { return Tie{tie->kind, member, next->second}; };
            const auto isTied = [&](int member) { return std::ranges::binary_search(ties, tieWith(member)); };
            if (members.size() < kMaxTiedNames && std::ranges::all_of(members, isTied)) {
                std::ranges::transform(members, std::inserter(said, said.end()), tieWith);
                members.push_back(next->second);
            }
        }
        sets.push_back({tie->kind, std::move(members)});
    }
    return sets;
}

std::string commentFor(const TiedSet& set, const auto& nameOf) {
    TieComment comment{.kind = set.kind};
    std::ranges::transform(set.members, std::back_inserter(comment.names), nameOf);
    return "# " + spellTieComment(comment);
}

/// The lines that say what a comment says and the plan keeps. It keeps the ties with a name that is no buffer here.
std::vector<std::string> linesKept(const Kernel& kernel, const Plan& plan, const TieComment& comment) {
    std::vector<Tie> kept;
    for (int one = 0; one < std::ssize(comment.names); ++one) {
        for (int other = one + 1; other < std::ssize(comment.names); ++other) {
            const std::vector<Tie> tie = tiesOf(kernel, {comment.kind, {comment.names[one], comment.names[other]}});
            if (std::ranges::includes(plan.ties, tie)) {
                kept.push_back({comment.kind, one, other});
            }
        }
    }
    std::vector<std::string> lines;
    for (const TiedSet& set : tiedSets(kept)) {
        lines.push_back(commentFor(set, [&](int member) { return comment.names[member]; }));
    }
    // The author's remark stays.
    if (const std::string_view remark = trimmed(comment.rest); !lines.empty()) {
        lines.front() += comment.rest;
    } else if (!remark.empty()) {
        lines.push_back((remark.starts_with('#') ? "" : "# ") + std::string(remark));
    }
    return lines;
}

TextEdit replaceComment(std::string_view text, std::string_view comment, const std::vector<std::string>& lines) {
    const std::size_t begin = comment.data() - text.data();
    const std::size_t end = begin + comment.size();
    if (!lines.empty()) {
        return {begin, end, indented(join(lines, "\n"), indentAt(text, begin))};
    }
    if (!startsLine(text, begin)) {
        return {text.find_last_not_of(" \t\f", begin - 1) + 1, end, ""};
    }
    return end < text.size() ? TextEdit{lineStart(text, begin), end + 1, ""}
                             : TextEdit{lineStart(text, begin) - 1, end, ""};
}

/// The statement to put a comment after, so that it counts where all these buffers exist; null if there is none.
const py::Node* commentAnchor(const AnnotationMap& map, const std::vector<int>& storages) {
    const auto rank = [&](const py::Node* statement) {
        return std::tuple(map.launch != nullptr && map.launch->contains(*statement),
                          indentAt(map.tree->text, statement->begin).size(), statement->begin);
    };
    const py::Node* anchor = map.launch != nullptr && !map.launch->body.empty() ? map.launch->body.front() : nullptr;
    for (const StorageId id : storages) {
        const Binding* binding = bestBinding(map, id);
        if (binding != nullptr && (anchor == nullptr || rank(binding->statement) > rank(anchor))) {
            anchor = binding->statement;
        }
    }
    while (anchor != nullptr && !startsLine(map.tree->text, blockOf(*anchor).front()->begin)) {
        anchor = anchor->parent->statement();
    }
    if (anchor != nullptr) {
        const py::Nodes block = blockOf(*anchor);
        const auto allocates = [&](const py::Node* next) {
            return next->body.empty() && std::ranges::count(map.bindings, next, &Binding::statement) > 0;
        };
        anchor = *(std::find_if_not(block.begin() + indexIn(block, *anchor) + 1, block.end(), allocates) - 1);
    }
    return anchor;
}

}  // namespace

std::vector<TextEdit> tieEdits(const Kernel& kernel, const Plan& plan) {
    const AnnotationMap* map = annotationMapOf(kernel);
    if (map == nullptr || plan.ties == kernel.sourcePlan.ties) {
        return {};
    }
    std::vector<Tie> added;
    std::ranges::set_difference(plan.ties, kernel.sourcePlan.ties, std::back_inserter(added));
    Usage usage(*map->tree);
    SourceEditor editor(*map->tree, usage);
    for (const TiedSet& set : tiedSets(added)) {
        if (const py::Node* anchor = commentAnchor(*map, set.members)) {
            editor.addStatement(*anchor, commentFor(set, [&](int id) { return kernel.storages[id].name; }), "");
        }
    }
    std::vector<TextEdit> edits = editor.finish();
    std::vector<Tie> removed;
    std::ranges::set_difference(kernel.sourcePlan.ties, plan.ties, std::back_inserter(removed));
    const auto isRemoved = [&](const Tie& tie) { return std::ranges::binary_search(removed, tie); };
    for (const std::string_view text : tieCommentsOf(*map)) {
        const std::optional<TieComment> comment = parseTieComment(text.substr(1));
        if (comment && std::ranges::any_of(tiesOf(kernel, *comment), isRemoved)) {
            addEditsIfApart(edits, {replaceComment(map->tree->text, text, linesKept(kernel, plan, *comment))});
        }
    }
    return edits;
}

std::string tiesCode(const Plan& plan, const std::vector<CodeBuffer>& buffers) {
    std::map<StorageId, std::string> names;
    std::ranges::for_each(buffers, [&](const CodeBuffer& buffer) { names[buffer.storage] = buffer.name; });
    std::vector<Tie> ties = plan.ties;
    std::erase_if(ties, [&](const Tie& tie) { return !names.contains(tie.first) || !names.contains(tie.second); });
    std::string lines;
    for (const TiedSet& set : tiedSets(ties)) {
        lines += commentFor(set, [&](StorageId id) { return names.at(id); }) + "\n";
    }
    return lines;
}

}  // namespace tileplan::annotations
