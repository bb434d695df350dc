#include "planner_core/frontend/cpp/text/unknown_names.h"

#include <algorithm>

#include <fmt/format.h>

namespace tileplan::ascend_c {
namespace {

/// The token before a name, past any `template`.
TokenId leadOf(const Text& text, TokenId name) {
    const TokenId before = text.previous(name);
    return text.at(before) == "template" ? text.previous(before) : before;
}

bool isKeyword(const Text& text, TokenId id) {
    return text.isAny(id,
                      {"return", "else", "case", "const", "constexpr", "static", "inline", "typename", "using", "do"});
}

/// The whole of `typename A::B<C>::D<E>`, from any of its words; `last` is set to that of `D`.
Tokens qualifiedName(const Text& text, TokenId word, TokenId& last) {
    Tokens name{word, word};
    while (text.at(leadOf(text, name.first)) == "::") {
        name.first = leadOf(text, name.first);
        TokenId outer = text.previous(name.first);
        outer = text.at(outer) == ">" ? text.previous(text.anglePartner(outer)) : outer;
        if (!text.isWord(outer) || isKeyword(text, outer)) {
            break;
        }
        name.first = outer;
    }
    if (text.isAny(text.previous(name.first), {"typename", "struct", "class", "enum"})) {
        name.first = text.previous(name.first);
    }
    for (last = word;;) {
        name.last = std::max(last, text.at(text.next(last)) == "<" ? text.anglePartner(text.next(last)) : last);
        TokenId inner = text.next(text.next(name.last));
        inner = text.at(inner) == "template" ? text.next(inner) : inner;
        if (text.at(text.next(name.last)) != "::" || !text.isWord(inner)) {
            return name;
        }
        last = inner;
    }
}

bool isSpelledAsType(std::string_view name) {
    const bool hasLowerCase = std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool isCapitalized = name[0] >= 'A' && name[0] <= 'Z';
    return name.ends_with("_t") || name.starts_with("DTYPE") || (isCapitalized && hasLowerCase);
}

bool isParameter(const Text& text, Tokens name) {
    return text.isCode(name.first) && statementAround(text, name.first).scope != Statement::Scope::Function &&
           text.at(text.next(text.partner(text.enclosing(name.first)))) != ";";
}

/// Whether it is one of the prelude's macros whose first argument is a type.
bool takesType(std::string_view macro) {
    return macro.starts_with("TILING_DATA_FIELD_DEF") || macro.starts_with("GET_TILING_DATA_") ||
           macro == "REGISTER_TILING_DEFAULT" || macro == "offsetof";
}

/// A guess from the tokens on either side.
bool looksLikeType(const Text& text, Tokens name, std::string_view last) {
    const TokenId before = text.previous(name.first);
    const TokenId after = text.next(name.last);
    if (text.isAny(name.first, {"typename", "struct", "class", "enum"}) || text.isWord(after) ||
        text.at(after) == "{" || text.isAny(before, {"new", "const", "typedef", "__gm__", "__ubuf__"}) ||
        text.at(text.previous(before)).ends_with("_cast") ||
        (text.at(before) == "(" && takesType(text.at(text.previous(before))))) {
        return true;
    }
    if (text.at(name.last) == ">" && !last.ends_with("_v")) {
        const bool isTested = text.isAny(before, {"!", "&&", "||", "return"}) ||
                              text.isAny(text.previous(before), {"if", "constexpr", "while", "static_assert"});
        return text.at(after) != "(" && !isTested;
    }
    if (text.at(before) == "=") {
        return text.at(text.previous(text.previous(before))) == "using";
    }
    if (text.isAny(after, {"*", "&", "&&"})) {
        return text.isAny(text.next(after), {")", ">", ",", "*"}) || text.isAny(before, {";", "{", "}", ":"}) ||
               (text.isAny(before, {"(", ","}) && (isSpelledAsType(last) || isParameter(text, name)));
    }
    if (text.at(before) == "(" && text.at(after) == ")") {
        const TokenId operand = text.next(after);
        const bool followsName = text.isWord(text.previous(before)) && !isKeyword(text, text.previous(before));
        return text.at(text.previous(before)) == "sizeof" || (!followsName && text.isWord(operand));
    }
    const bool isTemplateArgument = (text.at(before) == "<" && text.anglePartner(before) >= 0) || text.at(after) == ">";
    return isTemplateArgument && text.isAny(after, {",", ">"}) && isSpelledAsType(last);
}

/// Until Clang has run, nobody knows which arm of an `#if` belongs to the name.
bool spansDirective(const Text& text, TokenId word) {
    TokenId last = word;
    const Tokens name = qualifiedName(text, word, last);
    return text.at(name).find('#') != std::string_view::npos;
}

bool followsQualifier(const Text& text, TokenId word) {
    return text.isAny(leadOf(text, word), {"::", ".", "->"});
}

}  // namespace

UnknownNames::UnknownNames(Sources& sources) : sources_(sources) {
    for (std::size_t file = kMainFile; file < sources.files.size(); ++file) {
        const Text& text = sources.files[file];
        for (TokenId id = 1; id + 1 < text.size(); ++id) {
            const bool followsType =
                (text.isWord(id - 1) && !isKeyword(text, id - 1)) || text.isAny(id - 1, {">", "*", "&"});
            if (followsType && text.isWord(id) && text.isCode(id - 1) &&
                text.isAny(id + 1, {";", "=", "(", "{", "[", ",", ")"})) {
                declarators_.insert(text.at(id));
            }
        }
    }
}

void UnknownNames::replaceUndeclared() {
    std::set<std::string_view> declared;
    for (std::size_t file = 0; file < sources_.files.size(); ++file) {
        const Text& text = sources_.files[file];
        bool inNamespaceName = false;
        for (TokenId id = 0; id < text.size(); ++id) {
            if (file != kPreludeFile && text.at(id) == "##" && text.isWord(id - 1)) {
                return;  // A macro may declare any name.
            }
            inNamespaceName = text.at(id) == "namespace" || (inNamespaceName && !text.isAny(id, {"{", ";"}));
            if (text.isWord(id) && (inNamespaceName || !followsQualifier(text, id))) {
                declared.insert(text.at(id));
            }
        }
    }
    for (int file = kMainFile; file < static_cast<int>(sources_.files.size()); ++file) {
        const Text& text = sources_.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.isWord(id) && text.isCode(id) && !declared.contains(text.at(id)) && !spansDirective(text, id)) {
                replace(file, id);
            }
        }
    }
}

bool UnknownNames::looksDeclared(int file, TokenId token) const {
    const Text& text = sources_.files[file];
    return text.at(leadOf(text, token)) != "::" && declarators_.contains(text.at(token));
}

bool UnknownNames::replace(int file, TokenId token) {
    Text& text = sources_.files[file];
    if (!text.isWord(token) || text.replacement(token)) {
        return false;
    }
    const TokenId lead = leadOf(text, token);
    if (text.isAny(lead, {".", "->"})) {
        if (text.isAny(text.previous(lead), {"{", ","})) {
            return false;
        }
        const TokenId angle = text.at(text.next(token)) == "<" ? text.anglePartner(text.next(token)) : kNoToken;
        text.replace({text.next(lead), text.at(text.next(angle)) == "(" ? angle : token},
                     fmt::format("tileplan_member(\"{}\")", text.at(token)));
        return true;
    }
    TokenId last = token;
    const Tokens name = qualifiedName(text, token, last);
    if (text.at(text.previous(name.first)) == "using" && text.at(text.next(name.last)) == ";") {
        // Each use of the name is then unknown in its turn.
        text.replace({text.previous(name.first), name.last}, "");
        return true;
    }
    const Guess guess{name, std::string(text.at(last)), looksLikeType(text, name, text.at(last))};
    write(file, guesses_[{file, name.first}] = guess);
    return true;
}

bool UnknownNames::reconsider(int file, TokenId token) {
    auto found = guesses_.upper_bound({file, token});
    if (found == guesses_.begin()) {
        return false;
    }
    --found;
    if (found->first.first != file || found->second.tokens.last < sources_.files[file].previous(token) ||
        std::exchange(found->second.isFinal, true)) {
        return false;
    }
    const std::string* current = sources_.files[file].replacement(found->second.tokens.first);
    if (!current->starts_with("tileplan_unknown") && !current->starts_with("tileplan_Named")) {
        return false;
    }
    found->second.isType = !found->second.isType;
    write(file, found->second);
    return true;
}

void UnknownNames::write(int file, const Guess& guess) {
    Text& text = sources_.files[file];
    const auto given = sources_.given.find(guess.name);
    if (given != sources_.given.end() && text.at(text.next(guess.tokens.last)) != "(") {
        sources_.usedDefines.insert(guess.name);
        text.replace(guess.tokens, given->second);
    } else if (guess.isType) {
        std::vector<std::string>& types = sources_.unknownTypes;
        const auto number = std::ranges::find(types, guess.name) - types.begin();
        if (number == std::ssize(types)) {
            types.push_back(guess.name);
        }
        text.replace(guess.tokens, fmt::format("tileplan_Named<{}>", number));
    } else {
        if (text.at(text.next(guess.tokens.last)) != "(" && !declarators_.contains(guess.name)) {
            sources_.unknownConstants.insert(guess.name);
        }
        text.replace(guess.tokens, fmt::format("tileplan_unknown(\"{}\")", guess.name));
    }
}

}  // namespace tileplan::ascend_c
