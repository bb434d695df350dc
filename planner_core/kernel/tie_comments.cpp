#include "planner_core/kernel/tie_comments.h"

#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"

namespace tileplan {

namespace {

constexpr std::string_view kTieMark = "tileplan";

/// What follows "tileplan", if the text is meant for us: it goes on with a colon, or with a word and a bracket,
/// perhaps after a wrong mark.
std::optional<std::string_view> afterTieMark(std::string_view text) {
    text = trimmed(text);
    if (lowered(std::string(text.substr(0, kTieMark.size()))) != kTieMark) {
        return std::nullopt;
    }
    text = trimmed(text.substr(kTieMark.size()));
    const std::string_view word = text.substr(std::min(text.find_first_not_of(" ;,.=-"), text.size()));
    const auto startsIt = [&](Tie::Kind kind) { return word.starts_with(std::string(tieName(kind)) + '('); };
    return text.starts_with(':') || std::ranges::any_of(kTieKinds, startsIt) ? std::optional(text) : std::nullopt;
}

/// The end of the text if there is none.
std::size_t findOutsideBrackets(std::string_view text, char wanted, std::size_t at) {
    for (int depth = 0; at < text.size() && (depth != 0 || text[at] != wanted); ++at) {
        depth += text[at] == '(' || text[at] == '[' ? 1 : text[at] == ')' || text[at] == ']' ? -1 : 0;
    }
    return at;
}

/// What follows so many closing brackets, of either width.
std::string_view afterBrackets(std::string_view text, std::ptrdiff_t count) {
    constexpr std::string_view kWide = "\uFF09";
    for (; count > 0; --count) {
        const std::size_t at = std::min(text.find(')'), text.find(kWide));
        text.remove_prefix(at + (text[at] == ')' ? 1 : kWide.size()));
    }
    return text;
}

StorageId bufferNamed(const Kernel& kernel, const std::string& name) {
    const StorageId id = kernel.findStorage(name);
    return id != kNoStorage && kernel.storages[id].pool != kNoPool && !kernel.storages[id].hidden ? id : kNoStorage;
}

}  // namespace

std::string_view tieName(Tie::Kind kind) {
    constexpr std::array<std::string_view, kTieKinds.size()> kNames{"alias", "share", "apart", "wait"};
    return kNames[static_cast<std::size_t>(kind)];
}

std::vector<std::string> splitNames(std::string_view list) {
    std::vector<std::string> names;
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = findOutsideBrackets(list, ',', start);
        if (const std::string_view name = trimmed(list.substr(start, end - start)); !name.empty()) {
            names.emplace_back(name);
        }
        start = end + 1;
    }
    return names;
}

bool isTieComment(std::string_view text) {
    return afterTieMark(narrowed(text)).has_value();
}

std::optional<TieComment> parseTieComment(std::string_view text) {
    const std::string plain = narrowed(text);
    const std::string_view said = afterTieMark(plain).value_or("");
    const std::size_t open = said.find('(');
    if (!said.starts_with(':') || open == std::string_view::npos) {
        return std::nullopt;
    }
    const auto* kind = std::ranges::find(kTieKinds, trimmed(said.substr(1, open - 1)), tieName);
    if (kind == kTieKinds.end() || *kind == Tie::Kind::Wait) {
        return std::nullopt;
    }
    const std::size_t close = findOutsideBrackets(said, ')', open + 1);
    if (close == said.size()) {
        return std::nullopt;
    }
    const std::string_view rest = said.substr(close + 1);
    TieComment comment{*kind, splitNames(said.substr(open + 1, close - open - 1)),
                       std::string(afterBrackets(trimmed(text), std::ranges::count(said.substr(0, close + 1), ')')))};
    // A second tie on the line would be passed over as a remark.
    const auto follows = [&](Tie::Kind other) {
        return rest.find(std::string(tieName(other)) + '(') != std::string::npos;
    };
    if (comment.names.size() < 2 || comment.names.size() > kMaxTiedNames || std::ranges::any_of(kTieKinds, follows)) {
        return std::nullopt;
    }
    return comment;
}

std::string spellTieComment(const TieComment& comment) {
    return fmt::format("{}: {}({}){}", kTieMark, tieName(comment.kind), join(comment.names, ", "), comment.rest);
}

std::vector<Tie> tiesOf(const Kernel& kernel, const TieComment& comment) {
    std::vector<StorageId> ids;
    for (const std::string& name : comment.names) {
        if (const StorageId id = bufferNamed(kernel, name); id != kNoStorage && std::ranges::count(ids, id) == 0) {
            ids.push_back(id);
        }
    }
    std::ranges::sort(ids);
    std::vector<Tie> ties;
    for (auto one = ids.begin(); one != ids.end(); ++one) {
        for (auto other = one + 1; other != ids.end(); ++other) {
            if (kernel.storages[*one].pool == kernel.storages[*other].pool) {
                ties.push_back({comment.kind, *one, *other});
            }
        }
    }
    return ties;
}

void readTieComment(std::string_view text, const SourcePos& where, Kernel& kernel) {
    if (!isTieComment(text)) {
        return;
    }
    const auto warn = [&](Message message, Message cause) {
        kernel.findings.push_back(
            {{.code = Code::InvalidComment, .where = where, .message = std::move(message), .cause = std::move(cause)}});
    };
    const std::optional<TieComment> comment = parseTieComment(text);
    if (!comment) {
        warn(
            "this tileplan comment cannot be read",
            Message("Write one of `tileplan: alias(a, b)`, `tileplan: share(a, b)` and `tileplan: apart(a, b)`, with 2 "
                    "to {} buffers.",
                    kMaxTiedNames));
        return;
    }
    const Storage* first = nullptr;
    for (const std::string& name : comment->names) {
        const StorageId id = bufferNamed(kernel, name);
        if (id == kNoStorage) {
            warn(Message("the {} comment names {}, which is no buffer of this kernel", tieName(comment->kind), name),
                 "The comment holds only for its other names.");
        } else if (first == nullptr) {
            first = &kernel.storages[id];
        } else if (comment->kind == Tie::Kind::Alias && kernel.storages[id].pool != first->pool) {
            warn(Message("the alias comment names {} and {}, which are in different pools", first->name, name),
                 "Only buffers of one pool can lie on the same bytes.");
        }
    }
    std::vector<Tie> all;
    std::ranges::set_union(kernel.sourcePlan.ties, tiesOf(kernel, *comment), std::back_inserter(all));
    kernel.sourcePlan.ties = std::move(all);
}

}  // namespace tileplan
