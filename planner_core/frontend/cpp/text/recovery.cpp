#include "planner_core/frontend/cpp/text/recovery.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"

namespace tileplan::ascend_c {
namespace {

bool mentions(const CompileError& error, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return error.message.find(phrase) != std::string::npos; });
}

bool isUnknownName(const CompileError& error) {
    return mentions(error, {"use of undeclared identifier", "unknown type name", "no template named", "no type named",
                            "no member named", "explicit qualification required", "expected class name",
                            "does not refer to a template", "does not name a template",
                            "is not a class, namespace, or enumeration", "specialization of undeclared template"});
}

bool isKindMismatch(const CompileError& error) {
    return error.isSyntax || mentions(error, {"must be a type", "must be an expression", "invalid explicitly-specified",
                                              "unknown type name 'tileplan_unknown'"});
}

bool isMacroLike(std::string_view word) {
    return std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// A word, with the arguments that follow it if there are any.
Tokens macroUse(const Text& text, TokenId word) {
    return {word, text.at(text.next(word)) == "(" ? std::max(word, text.partner(text.next(word))) : word};
}

/// Fixes a keyword that fails only because a type near it is unknown.
bool repairKeyword(const CompileError& error, Text& text, TokenId word) {
    const bool isCast = text.isAny(word, {"reinterpret_cast", "const_cast"}) && mentions(error, {"'tileplan_"});
    if (text.replacement(word) || !(isCast || text.at(word) == "override")) {
        return false;
    }
    text.replace({word, word}, isCast ? "static_cast" : "");
    return true;
}

}  // namespace

Recovery::Recovery(Sources& sources, Side side) : sources_(sources), names_(sources) {
    // On the host, the prelude's macros declare names that no text has.
    if (side == Side::Device) {
        names_.replaceUndeclared();
    }
}

bool Recovery::repair(const std::vector<CompileError>& errors) {
    // Unknown names come first, since most other errors follow from them.
    if (repairNames(errors)) {
        return true;
    }
    bool changed = false;
    std::vector<Place> handled;
    for (const CompileError& error : errors) {
        const Place at = sources_.placeOf(error.used);
        if (at.tokens.first < 0) {
            continue;
        }
        const Text& text = sources_.files[at.file];
        if (text.token(at.tokens.first).directive != kNoToken) {
            changed = repairDirective(error, at) || changed;
            continue;
        }
        const Statement statement = statementAround(text, at.tokens.first);
        const auto holdsIt = [&](const Place& other) {
            return other.file == at.file && other.tokens.holds(at.tokens.first);
        };
        if (std::ranges::none_of(handled, holdsIt)) {
            handled.push_back({at.file, statement.tokens});
            const bool isNotConstant = mentions(error, {"constant expression", "constexpr"});
            changed = (isNotConstant && demote(at, statement)) || cut(error, at, statement) || changed;
        }
    }
    return changed;
}

void Recovery::repeat(const Sources& earlier) {
    for (int file = kMainFile; file < std::ssize(sources_.files); ++file) {
        sources_.files[file].markSkippedAs(&earlier.files[file]);
    }
    for (const auto& [file, word, isSecondGuess] : earlier.nameRepairs) {
        isSecondGuess ? reconsider(file, word) : replaceName(file, word);
    }
    for (Text& text : sources_.files) {
        text.markSkippedAs(nullptr);
    }
}

bool Recovery::reconsider(int file, TokenId word) {
    const bool hasChanged = names_.reconsider(file, word);
    if (hasChanged) {
        sources_.nameRepairs.push_back({file, word, true});
    }
    return hasChanged;
}

bool Recovery::repairNames(const std::vector<CompileError>& errors) {
    // A missing header may well have had the `using`.
    const auto lacksUsing = [](const CompileError& error) {
        return isUnknownName(error) && mentions(error, {"'LocalTensor'", "'TPipe'", "'TQue'", "'TBuf'", "'TPosition'",
                                                        "'LocalMemAllocator'", "'GlobalTensor'"});
    };
    if (std::ranges::any_of(errors, lacksUsing) && !std::exchange(usesVendorNamespace_, true)) {
        sources_.files[kPreludeFile].append("using namespace AscendC;\n");
        return true;
    }
    const auto forEach = [&](const auto& repairOne) {
        return std::ranges::count_if(errors, [&](const CompileError& error) {
                   const Place at = sources_.placeOf(error.spelled);
                   return at.tokens.first >= 0 && repairOne(error, at.file, at.tokens.first);
               }) > 0;
    };
    return forEach([&](const CompileError& error, int file, TokenId word) {
               return isUnknownName(error) ? !names_.looksDeclared(file, word) && replaceName(file, word)
                                           : repairKeyword(error, sources_.files[file], word);
           }) ||
           forEach([&](const CompileError& error, int file, TokenId word) {
               return isKindMismatch(error) && reconsider(file, word);
           }) ||
           forEach([&](const CompileError& error, int file, TokenId word) {
               return isUnknownName(error) && replaceName(file, word);
           });
}

bool Recovery::replaceName(int file, TokenId word) {
    // An unknown keyword of the vendor's, before a declaration.
    Text& text = sources_.files[file];
    if (text.at(word).starts_with("__") && text.at(word).ends_with("__") && !text.replacement(word) &&
        text.isWord(text.next(macroUse(text, word).last))) {
        text.replace(macroUse(text, word), "");
    } else if (!names_.replace(file, word)) {
        return false;
    }
    // A name that the user's code or the build declares may be missing only from this compilation.
    if (!names_.looksDeclared(file, word) && !containsAny(text.at(word), {"DTYPE_", "FORMAT_", "TILING_KEY"})) {
        sources_.nameRepairs.push_back({file, word});
    }
    return true;
}

bool Recovery::repairDirective(const CompileError& error, const Place& at) {
    Text& text = sources_.files[at.file];
    const Tokens line = text.directive(at.tokens.first);
    const std::string keyword(text.at(text.next(line.first)));
    if (keyword == "endif" || keyword == "else" || !drop(error, {at.file, line})) {
        return false;
    }
    if (keyword.starts_with("if") || keyword == "elif") {
        text.replace(line, keyword == "elif" ? "#elif 0" : "#if 0");
    }
    return true;
}

bool Recovery::demote(const Place& at, const Statement& statement) {
    Text& text = sources_.files[at.file];
    const TokenId keyword = findOutermost(text, statement.tokens, "constexpr");
    if (keyword < 0 || text.replacement(keyword)) {
        return false;
    }
    const TokenId equals = findOutermost(text, {keyword, statement.tokens.last}, "=");
    const bool isVariable = text.at(statement.tokens.last) == ";" && !statement.isControl;
    const bool isMember = statement.scope == Statement::Scope::Class;
    text.replace({keyword, keyword}, !isVariable ? "" : isMember ? "inline const" : "const");
    if (isVariable && equals >= 0) {
        sources_.unknownConstants.emplace(text.at(text.previous(equals)));
    }
    return true;
}

bool Recovery::cut(const CompileError& error, const Place& at, const Statement& statement) {
    Text& text = sources_.files[at.file];
    const Tokens whole = statement.tokens;
    if (const std::string* launch = text.replacement(at.tokens.first);
        launch && launch->find("tileplan_blocks") != std::string::npos) {
        text.restore(at.tokens.first);
        return true;
    }
    if (statement.isControl) {
        const std::string keyword(text.at(whole.first));
        const bool isFor = keyword == "for";
        return lose(error, {at.file, whole}, keyword + (isFor ? " (; (bool)" : " ((int)"), isFor ? ";)" : ")");
    }
    // The value alone goes first, so that a declaration keeps its name.
    const TokenId lead = text.at(whole.first) == "return" ? whole.first : findOutermost(text, whole, "=");
    const bool hasValue = lead >= 0 && text.at(whole.last) == ";" && text.next(lead) < whole.last &&
                          !text.isAny(whole.first, {"template", "using"}) && !error.isSyntax;
    if (hasValue && lose(error, {at.file, {text.next(lead), text.previous(whole.last)}}, "", "")) {
        return true;
    }
    if (statement.scope == Statement::Scope::Function) {
        return lose(error, {at.file, whole}, "", ";");
    }
    // An unknown macro need not end in `;`, so what follows it may be sound.
    const Tokens macro = macroUse(text, whole.first);
    const bool isMacro = text.isWord(whole.first) && isMacroLike(text.at(whole.first)) && macro.last > macro.first &&
                         text.at(text.next(macro.last)) != "{";
    return (isMacro && drop(error, {at.file, macro})) || drop(error, {at.file, whole});
}

bool Recovery::lose(const CompileError& error, const Place& place, std::string_view before, std::string_view after) {
    if (!drop(error, place)) {
        return false;
    }
    sources_.files[place.file].replace(place.tokens,
                                       fmt::format("{}tileplan_lost({}){}", before, sources_.losses.size() - 1, after));
    return true;
}

bool Recovery::drop(const CompileError& error, const Place& place) {
    if (!cut_.insert(place).second) {
        return false;
    }
    sources_.losses.push_back({place, error.message, error.isSyntax});
    sources_.files[place.file].replace(place.tokens, "");
    return true;
}

}  // namespace tileplan::ascend_c
