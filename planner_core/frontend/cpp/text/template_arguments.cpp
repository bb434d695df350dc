#include "planner_core/frontend/cpp/text/template_arguments.h"

#include <algorithm>

#include "planner_core/frontend/cpp/text/statements.h"

namespace tileplan::ascend_c {
namespace {

/// Calls `visit` with the file, its text and the word, for each word that `<` follows.
void forEachAngleList(const Sources& sources, const auto& visit) {
    for (const int file : sources.compiledFiles) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; file >= kMainFile && id < text.size(); ++id) {
            if (text.isCode(id) && text.isWord(id) && text.at(text.next(id)) == "<") {
                visit(file, text, id);
            }
        }
    }
}

/// The name of what is declared after the parameters of a template, which end at `close`.
std::string_view templateNameAfter(const Text& text, TokenId close) {
    TokenId id = text.next(close);
    while (id != kNoToken && !text.isAny(text.next(id), {"(", "{", ":", ";", "="})) {
        id = text.next(id);
    }
    return text.at(id);
}

}  // namespace

std::multimap<std::string, Place> templateArgumentsIn(const Sources& sources) {
    std::map<std::string_view, std::vector<std::string_view>> parameters;
    forEachAngleList(sources, [&](int /*file*/, const Text& text, TokenId word) {
        const TokenId close = text.at(word) == "template" ? text.anglePartner(text.next(word)) : kNoToken;
        if (close == kNoToken) {
            return;
        }
        std::vector<std::string_view> names;
        for (const Tokens parameter : text.arguments(text.next(word), close)) {
            const TokenId equals = findOutermost(text, parameter, "=");
            names.push_back(text.at(equals == kNoToken ? parameter.last : text.previous(equals)));
        }
        parameters.emplace(templateNameAfter(text, close), std::move(names));
    });
    std::multimap<std::string, Place> given;
    forEachAngleList(sources, [&](int file, const Text& text, TokenId word) {
        const auto names = parameters.find(text.at(word));
        const TokenId close = names != parameters.end() ? text.anglePartner(text.next(word)) : kNoToken;
        const std::vector<Tokens> arguments =
            close == kNoToken ? std::vector<Tokens>() : text.arguments(text.next(word), close);
        for (std::size_t index = 0; index < arguments.size() && index < names->second.size(); ++index) {
            given.emplace(names->second[index], Place{file, arguments[index]});
        }
    });
    return given;
}

}  // namespace tileplan::ascend_c
