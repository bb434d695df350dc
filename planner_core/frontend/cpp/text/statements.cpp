#include "planner_core/frontend/cpp/text/statements.h"

#include <algorithm>
#include <map>

#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {
namespace {

/// Whether a token is a `{` that holds statements or declarations, and not initialisers.
bool opensBlock(const Text& text, TokenId open) {
    if (text.at(open) != "{") {
        return false;
    }
    if (text.isAny(text.previous(open), {")", "else", "do", "const", ";"})) {
        return true;
    }
    int depth = 1;
    for (TokenId id = text.next(open); id >= 0 && depth > 0; id = text.next(id)) {
        if (text.at(id) == ";") {
            return true;
        }
        depth += static_cast<int>(text.at(id) == "{") - static_cast<int>(text.at(id) == "}");
    }
    return false;
}

bool isControlWord(const Text& text, TokenId id) {
    return text.isAny(id, {"if", "for", "while", "switch"});
}

bool endsLabel(const Text& text, TokenId colon) {
    TokenId id = text.previous(colon);
    while (id >= 0 && !text.isAny(id, {";", "{", "}", ":", "?", ")", "case"})) {
        id = text.previous(id);
    }
    return text.at(id) == "case" || text.isAny(text.previous(colon), {"public", "private", "protected", "default"});
}

/// Whether a statement starts after this token.
bool isBoundary(const Text& text, TokenId id) {
    if (text.at(id) == ")") {
        const TokenId before = text.previous(text.partner(id));
        return isControlWord(text, text.at(before) == "constexpr" ? text.previous(before) : before);
    }
    if (text.at(id) == "}") {
        return opensBlock(text, text.partner(id));
    }
    return text.isAny(id, {";", "{", "else", "do"}) || (text.at(id) == ":" && endsLabel(text, id)) ||
           (text.at(id).find("_IS_") != std::string_view::npos && text.at(text.previous(id)) == "if");
}

TokenId startOf(const Text& text, TokenId id) {
    for (TokenId before = text.previous(id); before >= 0 && !isBoundary(text, before); before = text.previous(id)) {
        id = text.isAny(before, {")", "]", "}"}) && text.partner(before) >= 0 ? text.partner(before) : before;
    }
    return id;
}

TokenId endOf(const Text& text, TokenId id) {
    while (text.at(id) != ";") {
        const bool isBlock = opensBlock(text, id);
        id = std::max(id, text.partner(id));
        const TokenId after = text.next(id);
        if (after < 0 || text.at(after) == "}" || (isBlock && text.at(after) != ";")) {
            break;
        }
        id = after;
    }
    return id;
}

struct Heading {
    Statement::Scope scope = Statement::Scope::Function;
    std::string_view name;
};

/// What the block that `open` starts belongs to.
Heading headingOf(const Text& text, TokenId open) {
    Heading heading;
    for (TokenId id = startOf(text, open); id >= 0 && id < open; id = text.next(id)) {
        if (text.at(id) == "namespace" || (text.at(id) == "extern" && text.next(text.next(id)) == open)) {
            return {Statement::Scope::Namespace};
        }
        if (text.isAny(id, {"class", "struct", "union"})) {
            heading = {Statement::Scope::Class, text.at(text.next(id))};
        }
        const std::string_view before = text.at(text.previous(id));
        if (text.at(id) == "(" && !before.starts_with("__") && before != "alignas") {
            return {Statement::Scope::Function, before};
        }
        id = std::max(id, text.partner(id));
    }
    return heading;
}

/// For each word, the definitions that mention it.
using Mentions = std::multimap<std::string_view, std::string_view>;

Words withTheirUsers(std::vector<std::string_view> pending, const Mentions& mentionedBy) {
    Words all;
    while (!pending.empty()) {
        const std::string_view name = pending.back();
        pending.pop_back();
        if (all.emplace(name).second) {
            for (auto [user, end] = mentionedBy.equal_range(name); user != end; ++user) {
                pending.push_back(user->second);
            }
        }
    }
    return all;
}

/// The variables and functions that are declared as a TPipe, or as a pointer or a reference to one.
Words pipesIn(const std::vector<Text>& files) {
    Words pipes;
    for (const Text& text : files) {
        for (TokenId id = 0; id < text.size(); ++id) {
            TokenId name = text.at(id) == "TPipe" ? text.next(id) : kNoToken;
            while (text.isAny(name, {"*", "&", "const", "__restrict"})) {
                name = text.next(name);
            }
            if (text.isWord(name)) {
                pipes.emplace(text.at(name));
            }
        }
    }
    return pipes;
}

/// For the function whose body starts at `open`.
bool mayBeMethod(const Text& text, TokenId open, std::string_view name) {
    if (text.enclosing(open) >= 0 && headingOf(text, text.enclosing(open)).scope != Statement::Scope::Namespace) {
        return true;
    }
    TokenId id = text.previous(open);
    while (id >= 0 && text.at(id).data() != name.data() && !text.isAny(id, {";", "}"})) {
        id = text.previous(id);
    }
    return text.at(id) != name || text.at(text.previous(id)) == "::";
}

}  // namespace

Statement statementAround(const Text& text, TokenId token) {
    TokenId outer = text.isAny(token, {")", "]", "}"}) && text.partner(token) >= 0 ? text.partner(token) : token;
    TokenId block = text.enclosing(outer);
    while (block >= 0 && !opensBlock(text, block)) {
        outer = block;
        block = text.enclosing(block);
    }
    Statement statement{.tokens = {startOf(text, outer), kNoToken},
                        .scope = block < 0 ? Statement::Scope::Namespace : headingOf(text, block).scope};
    TokenId open = text.next(statement.tokens.first);
    open = text.at(open) == "constexpr" ? text.next(open) : open;
    statement.isControl = isControlWord(text, statement.tokens.first) && text.partner(open) >= open;
    statement.tokens.last = statement.isControl ? text.partner(open) : endOf(text, outer);
    return statement;
}

TokenId findOutermost(const Text& text, Tokens range, std::string_view spelling) {
    for (TokenId id = range.first; id >= 0 && id <= range.last; id = text.next(std::max(id, text.partner(id)))) {
        if (text.at(id) == spelling) {
            return id;
        }
    }
    return kNoToken;
}

Tokens initializerAfter(const Text& text, TokenId equals) {
    Tokens range{text.next(equals), kNoToken};
    for (TokenId id = range.first; id >= 0 && !text.isAny(id, {",", ";", ")", "]", "}"}); id = text.next(id)) {
        id = std::max({id, text.partner(id), text.anglePartner(id)});
        range.last = id;
    }
    return range;
}

bool isAllocation(const Text& text, TokenId token) {
    if (text.at(token) == "__ubuf__") {
        TokenId after = text.next(token);
        while (text.isWord(after)) {
            after = text.next(after);
        }
        return text.at(after) == "[" && text.at(text.next(after)) != "]";
    }
    if (text.at(token) != "LocalTensor") {
        return text.isAny(token, {"InitBuffer", "InitBufPool", "InitBufHandle", "Alloc"});
    }
    TokenId open = text.next(text.anglePartner(text.next(token)));
    open = text.isWord(open) ? text.next(open) : open;
    return text.isAny(open, {"(", "{"}) && !text.isAny(text.next(open), {")", "}"});
}

DefinedNames definedNames(const std::vector<Text>& files) {
    DefinedNames names;
    const Words pipes = pipesIn(files);
    Mentions mentionedBy;
    std::vector<std::string_view> allocating;
    std::vector<std::string_view> usingPipe;
    const auto define = [&](const Text& text, std::string_view name, Tokens body) {
        names.all.emplace(name);
        for (TokenId id = body.first; id >= 0 && id <= body.last; id = text.next(id)) {
            if (isAllocation(text, id)) {
                allocating.push_back(name);
            } else if (text.isWord(id)) {
                mentionedBy.emplace(text.at(id), name);
            }
            const TokenId after = text.next(text.at(text.next(id)) == "(" ? text.partner(text.next(id)) : id);
            if (pipes.contains(text.at(id)) && !text.isAny(after, {".", "->"})) {
                usingPipe.push_back(name);
            }
        }
    };
    for (std::size_t file = kMainFile; file < files.size(); ++file) {
        const Text& text = files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.token(id).directive == id - 1 && text.at(id) == "define" && !text.isSkipped(id)) {
                define(text, text.at(text.next(id)), text.directive(id));
            } else if (text.isCode(id) && opensBlock(text, id)) {
                const Heading heading = headingOf(text, id);
                if (heading.scope != Statement::Scope::Namespace) {
                    define(text, heading.name, {id, text.partner(id)});
                }
                if (heading.scope == Statement::Scope::Function && mayBeMethod(text, id, heading.name)) {
                    names.methods.emplace(heading.name);
                }
                id = heading.scope == Statement::Scope::Function ? std::max(id, text.partner(id)) : id;
            }
        }
    }
    names.allocating = withTheirUsers(std::move(allocating), mentionedBy);
    names.usingPipe = withTheirUsers(std::move(usingPipe), mentionedBy);
    names.usingPipe.insert(pipes.begin(), pipes.end());
    return names;
}

}  // namespace tileplan::ascend_c
