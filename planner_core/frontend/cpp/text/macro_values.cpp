#include "planner_core/frontend/cpp/text/macro_values.h"

#include <algorithm>
#include <set>

#include "planner_core/base/bytes.h"
#include "planner_core/frontend/cpp/text/macros.h"

namespace tileplan::ascend_c {
namespace {

bool isInIfDirective(const Text& text, TokenId id) {
    const TokenId line = text.token(id).directive;
    return line != kNoToken && id > line + 1 && text.isAny(line + 1, {"if", "elif", "ifdef", "ifndef"});
}

/// The keyword whose brackets hold the token: `if` also for `if constexpr` and `#if`.
std::string_view keywordAround(const Text& text, TokenId id) {
    if (isInIfDirective(text, id)) {
        return "if";
    }
    return text.token(id).directive == kNoToken ? text.at(statementAround(text, id).tokens.first) : "";
}

/// Whether the token is no operator that takes a number.
bool partsOperands(const Text& text, TokenId id) {
    return id < 0 || text.isWord(id) || text.isAny(id, {"(", ")", "&&", "||", "!", "?", ":", "=", ",", ";"});
}

bool isArithmetic(const Text& text, TokenId id) {
    return text.isAny(id, {"+", "-", "*", "/", "%", "<<", "&", "|", "^", "~"});
}

class Comparisons {
public:
    Comparisons(const Sources& sources, const Defines& ofBuild) {
        for (const auto& [name, value] : ofBuild) {
            if (wholeNumber(value)) {
                defaults_[name] = value;
            }
        }
        const auto forEachWord = [&](const auto& visit) {
            for (int file = kMainFile; file < std::ssize(sources.files); ++file) {
                for (TokenId id = 0; id < sources.files[file].size(); ++id) {
                    if (sources.files[file].isWord(id)) {
                        visit(sources.files[file], id, file == kMainFile);
                    }
                }
            }
        };
        forEachWord([&](const Text& text, TokenId id, bool) { noteDefinition(text, id); });
        forEachWord([&](const Text& text, TokenId id, bool isMain) {
            const std::string name(text.at(id));
            // The toolkit sets its own macros.
            if (isMain && isInIfDirective(text, id) && name != "defined" && !name.starts_with('_') &&
                !name.starts_with("ASCEND") && !name.starts_with("ASC_") && !wholeNumber(name) &&
                !defined_.contains(name) && !ofBuild.contains(name)) {
                defaults_.emplace(name, "");
            }
        });
        forEachWord([&](const Text& text, TokenId id, bool) { noteUse(text, id); });
    }

    std::map<std::string, std::vector<std::string>> values() const {
        std::map<std::string, std::vector<std::string>> result;
        for (const auto& [name, numbers] : compared_) {
            const std::string& usual = defaults_.at(name);
            std::vector<std::string>& values = result[name] = {usual};
            for (const std::int64_t number : numbers) {
                if (number != wholeNumber(usual) && number >= 0) {
                    values.push_back(std::to_string(number));
                }
            }
        }
        return result;
    }

private:
    void noteDefinition(const Text& text, TokenId id) {
        const std::string name(text.at(id));
        std::string_view value;
        if (isDefinedHere(text, id)) {
            defined_.insert(name);
            value = text.at(Tokens{id + 1, text.directive(id).last});
            if (text.at(id - 3) == name && text.at(id - 4) == "ifndef" && wholeNumber(value)) {
                defaults_.emplace(name, value);
                return;
            }
        } else if (text.at(id + 1 < text.size() ? id + 1 : kNoToken) == "=" && id + 3 < text.size() &&
                   text.isAny(id + 3, {";", ",", "}"})) {
            value = text.at(id + 2);
        }
        if (!value.empty()) {
            aliases_.emplace(name, value);
        }
    }

    /// What a word stands for in the end: a macro of the build, a number, or itself.
    std::string resolve(std::string_view word) const {
        constexpr int kLongestChain = 8;
        std::string name(word);
        for (int step = 0; step < kLongestChain && !defaults_.contains(name) && aliases_.contains(name); ++step) {
            name = aliases_.at(name);
        }
        return name;
    }

    void noteUse(const Text& text, TokenId id) {
        const std::string macro = resolve(text.at(id));
        if (!defaults_.contains(macro) || isDefinedHere(text, id)) {
            return;
        }
        const TokenId before = text.previous(id);
        const TokenId after = text.next(id);
        const std::string_view keyword = keywordAround(text, id);
        if (isAskedIfDefined(text, id)) {
            if (defaults_.at(macro).empty()) {
                compared_[macro].insert(1);
            }
        } else if (partsOperands(text, before) && partsOperands(text, after)) {
            if (keyword == "switch") {
                noteLabels(text, text.next(statementAround(text, id).tokens.last), macro);
            } else if (text.at(after) == "?" || (keyword == "if" && isTruthValue(text, id))) {
                compared_[macro].insert(wholeNumber(defaults_.at(macro)).value_or(0) == 0 ? 1 : 0);
            }
        } else {
            if (!isArithmetic(text, before) && !isArithmetic(text, text.next(text.next(after)))) {
                noteComparison(macro, text.at(after), text.at(text.next(after)), keyword == "if", false);
            }
            if (!isArithmetic(text, after) && !isArithmetic(text, text.previous(text.previous(before)))) {
                noteComparison(macro, text.at(before), text.at(text.previous(before)), keyword == "if", true);
            }
        }
    }

    static bool isTruthValue(const Text& text, TokenId id) {
        const TokenId before = text.previous(id);
        return text.isAny(before, {"if", "elif", "!", "&&", "||"}) ||
               (text.at(before) == "(" && text.isAny(text.previous(before), {"if", "elif", "constexpr"}));
    }

    void noteLabels(const Text& text, TokenId block, const std::string& macro) {
        const TokenId end = text.partner(block);
        for (TokenId id = text.next(block); id >= 0 && id < end; id = text.next(std::max(id, text.partner(id)))) {
            if (text.at(id) == "case") {
                noteComparison(macro, "==", text.at(text.next(id)), true, false);
            }
        }
    }

    void noteComparison(const std::string& macro, std::string_view sign, std::string_view operand, bool isBranch,
                        bool isMirrored) {
        const auto number = wholeNumber(resolve(operand));
        if (!number || *number < 0 || *number > kMaxBytes) {
            return;
        }
        if (sign == "==" || sign == "!=") {
            compared_[macro].insert(*number);
        } else if (isBranch && (sign == "<" || sign == ">=" || sign == ">" || sign == "<=")) {
            const bool partsBelow = (sign == "<" || sign == ">=") != isMirrored;
            const std::int64_t firstAbove = partsBelow ? *number : *number + 1;
            const bool isAbove = wholeNumber(defaults_.at(macro)).value_or(0) >= firstAbove;
            compared_[macro].insert(isAbove ? firstAbove - 1 : firstAbove);
        }
    }

    Defines defaults_;
    Words defined_;
    /// What constants and macros are, where that is one token.
    Defines aliases_;
    std::map<std::string, std::set<std::int64_t>> compared_;
};

}  // namespace

std::map<std::string, std::vector<std::string>> comparedValues(const Sources& sources, const Defines& ofBuild) {
    return Comparisons(sources, ofBuild).values();
}

}  // namespace tileplan::ascend_c
