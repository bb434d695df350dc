#include "planner_core/frontend/cpp/text/overrides.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

/// The last `>` of the `>>>` that closes a launch.
TokenId endOfLaunch(const Text& text, TokenId open) {
    for (TokenId id = text.next(open); id >= 0 && text.at(id) != ";"; id = text.next(std::max(id, text.partner(id)))) {
        if (id >= 2 && text.at(Tokens{id - 2, id}) == ">>>" && text.at(text.next(id)) == "(") {
            return id;
        }
    }
    return kNoToken;
}

/// Whether the word before an `=` is a constant or an alias that is being declared.
bool declaresConstant(const Text& text, TokenId name) {
    const TokenId before = text.previous(name);
    if (text.at(before) == "using") {
        return true;
    }
    if (!text.isWord(before) && !text.isAny(before, {",", ">"})) {
        return false;
    }
    const Statement statement = statementAround(text, name);
    const Tokens head{statement.tokens.first, name};
    return findOutermost(text, head, text.at(name)) == name && text.at(head.first) != "template" &&
           (findOutermost(text, head, "constexpr") >= 0 || findOutermost(text, head, "const") >= 0);
}

}  // namespace

std::string valueInCpp(const std::string& name, const std::string& value) {
    std::string plain = unquoted(value);
    if (plain.find_first_of("\n\r;{}#\\\"'") != std::string::npos) {
        throw InputError(Message("-D {}={} is not a C++ value or type", printable(name), printable(value)));
    }
    if (plain == "True" || plain == "False") {
        return plain == "True" ? "true" : "false";
    }
    const ElementType* element = findElementByDtype(plain);
    return element ? std::string(element->spelling) : plain;
}

void rewriteLaunches(Sources& sources) {
    for (Text& text : sources.files) {
        for (TokenId open = 0; open < text.size(); ++open) {
            const TokenId close = text.at(open) == "<<<" ? endOfLaunch(text, open) : kNoToken;
            if (close < 0) {
                continue;
            }
            const std::vector<Tokens> settings = text.arguments(open, close - 2);
            const TokenId end = text.partner(text.next(close));
            text.replace({open, close}, "");
            if (!settings.empty() && text.at(settings[0]).find('\n') == std::string_view::npos) {
                text.replace({end, end}, fmt::format("), tileplan_blocks({})", text.at(settings[0])));
            }
        }
    }
}

void dropProcessorLists(Sources& sources) {
    for (Text& text : sources.files) {
        for (TokenId open = 2; open < text.size(); ++open) {
            if (text.at(open) == "[" && text.isAny(open + 1, {"host", "aicore"}) && text.partner(open) > open &&
                (text.at(open - 1).ends_with("__") || text.at(open - 1) == "inline" || text.at(open - 2) == "define")) {
                text.replace({open, text.partner(open)}, " ");
            }
        }
    }
}

void keepPreludeMacros(Sources& sources, const NamePatterns& names) {
    for (std::size_t file = kMainFile; file < sources.files.size(); ++file) {
        Text& text = sources.files[file];
        for (TokenId id = 2; id < text.size(); ++id) {
            if (text.token(id).directive == id - 2 && text.isAny(id - 1, {"define", "undef"}) &&
                names.has(text.at(id))) {
                text.replace(text.directive(id), "");
            }
        }
    }
}

Defines applyDefines(Sources& sources, Defines buildMacros) {
    for (std::size_t file = kMainFile; file < sources.files.size() && !sources.given.empty(); ++file) {
        Text& text = sources.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            const auto given = text.isWord(id) ? sources.given.find(std::string(text.at(id))) : sources.given.end();
            if (given == sources.given.end()) {
                continue;
            }
            const TokenId line = text.token(id).directive;
            if (line == kNoToken && text.at(text.next(id)) == "=" && declaresConstant(text, id)) {
                text.replace(initializerAfter(text, text.next(id)), given->second);
                sources.usedDefines.insert(given->first);
            } else if (line != kNoToken && id == line + 2 && text.at(line + 1) == "define") {
                text.replace(text.directive(id), "");
                buildMacros[given->first];
            } else if (line != kNoToken && text.isAny(line + 1, {"if", "ifdef", "ifndef", "elif"})) {
                buildMacros[given->first];
            }
        }
    }
    for (auto& [name, value] : buildMacros) {
        if (const auto given = sources.given.find(name); given != sources.given.end()) {
            sources.usedDefines.insert(name);
            value = given->second;
        }
    }
    return buildMacros;
}

bool overrideLaunches(Sources& sources, const Definition& kernel) {
    bool changed = false;
    for (Text& text : sources.files) {
        for (TokenId id = 0; id < text.size(); ++id) {
            const TokenId close = text.at(id) == kernel.name ? text.anglePartner(text.next(id)) : kNoToken;
            if (text.at(text.next(close)) != "<<<") {
                continue;
            }
            const std::vector<Tokens> written = text.arguments(text.next(id), close);
            std::string added;
            std::string defaults;
            for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
                const auto given = sources.given.find(kernel.parameters[i].name);
                const std::string comma = i == 0 ? "" : ", ";
                if (given == sources.given.end()) {
                    defaults += i < written.size() ? "" : comma + kernel.parameters[i].text;
                    continue;
                }
                if (i < written.size()) {
                    text.replace(written[i], given->second);
                } else {
                    added += std::exchange(defaults, "") + comma + given->second;
                    text.replace({close, close}, added + ">");
                }
                sources.usedDefines.insert(given->first);
                changed = true;
            }
        }
    }
    return changed;
}

std::string givenArguments(Sources& sources, const Definition& definition, std::vector<std::string>& missing,
                           const std::vector<std::string>& chosen) {
    std::vector<std::string> arguments;
    std::size_t stated = 0;
    for (const TemplateArgument& parameter : definition.parameters) {
        const auto given = sources.given.find(parameter.name);
        arguments.push_back(given == sources.given.end() ? parameter.text : given->second);
        if (given != sources.given.end()) {
            sources.usedDefines.insert(parameter.name);
            stated = arguments.size();
        } else if (arguments.size() <= chosen.size() && !chosen[arguments.size() - 1].empty()) {
            arguments.back() = chosen[arguments.size() - 1];
            stated = arguments.size();
        } else if (parameter.text.empty()) {
            missing.push_back(parameter.name);
        }
    }
    arguments.resize(stated);
    return definition.parameters.empty() ? "" : "<" + join(arguments, ", ") + ">";
}

}  // namespace tileplan::ascend_c
