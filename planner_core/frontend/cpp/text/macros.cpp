#include "planner_core/frontend/cpp/text/macros.h"

#include <algorithm>
#include <cstdlib>

namespace tileplan::ascend_c {
namespace {

/// Whether two or more pieces make the name. Any number counts as a piece, since a build may give it.
bool isMadeOf(std::string_view name, const std::set<std::string_view>& pieces) {
    std::vector<bool> isReached(name.size() + 1);
    isReached[0] = true;
    for (std::size_t begin = 0; begin < name.size(); ++begin) {
        for (std::size_t end = begin + 1; isReached[begin] && end <= name.size(); ++end) {
            const std::string_view piece = name.substr(begin, end - begin);
            const bool isNumber = piece.find_first_not_of("0123456789") == std::string_view::npos;
            isReached[end] = isReached[end] || (piece != name && (isNumber || pieces.contains(piece)));
        }
    }
    return isReached.back();
}

}  // namespace

bool isDefinedHere(const Text& text, TokenId id) {
    return id >= 2 && text.token(id).directive == id - 2 && text.at(id - 1) == "define";
}

bool isAskedIfDefined(const Text& text, TokenId id) {
    const TokenId before = text.previous(id);
    return text.isWord(id) && text.token(id).directive != kNoToken &&
           text.isAny(text.at(before) == "(" ? text.previous(before) : before, {"defined", "ifdef", "ifndef"});
}

std::optional<std::int64_t> wholeNumber(std::string_view spelling) {
    if (spelling == "true" || spelling == "false") {
        return spelling == "true" ? 1 : 0;
    }
    const std::string digits(spelling.substr(0, spelling.find_last_not_of("uUlL") + 1));
    char* end = nullptr;
    const std::int64_t number = std::strtoll(digits.c_str(), &end, 0);
    return digits.empty() || *end != '\0' ? std::nullopt : std::optional(number);
}

Macros::Macros(const Sources& sources, const Defines& outside) : sources_(sources), outside_(outside) {
    bool pastes = false;
    for (int file = kMainFile; file < std::ssize(sources.files); ++file) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            pastes = pastes || text.at(id) == "##";
            if (isDefinedHere(text, id)) {
                bodies_.emplace(text.at(id), Place{file, {id + 1, text.directive(id).last}});
            }
        }
    }
    for (int file = kMainFile; pastes && file < std::ssize(sources.files); ++file) {
        const Text& text = sources.files[file];
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.token(id).directive != kNoToken || !bodies_.contains(text.at(id))) {
                continue;
            }
            Place use{file, {id, id}};
            while (text.at(text.next(use.tokens.last)) == "(" && text.partner(text.next(use.tokens.last)) >= 0) {
                use.tokens.last = text.partner(text.next(use.tokens.last));
            }
            if (Pieces pieces = piecesOf(use); pieces.contains("##")) {
                pastingUses_.emplace(use, std::move(pieces));
            }
        }
    }
}

Macros::Pieces Macros::piecesOf(const Place& use) const {
    Pieces pieces;
    for (std::vector<Place> pending = {use}; !pending.empty();) {
        const Place place = pending.back();
        pending.pop_back();
        for (TokenId id = place.tokens.first; id <= place.tokens.last; ++id) {
            const std::string_view piece = sources_.files[place.file].at(id);
            if (!pieces.insert(piece).second) {
                continue;
            }
            for (auto [body, end] = bodies_.equal_range(piece); body != end; ++body) {
                pending.push_back(body->second);
            }
            if (const auto given = outside_.find(std::string(piece)); given != outside_.end()) {
                pieces.insert(given->second);
            }
        }
    }
    return pieces;
}

std::vector<Place> Macros::pastings(std::string_view name) const {
    std::vector<Place> uses;
    for (const auto& [use, pieces] : pastingUses_) {
        if (isMadeOf(name, pieces)) {
            uses.push_back(use);
        }
    }
    return uses;
}

bool Macros::isArgument(int file, TokenId id) const {
    const Text& text = sources_.files[file];
    const TokenId start = bodies_.empty() ? id : statementAround(text, id).tokens.first;
    for (TokenId open = start; open >= 0 && open < id; open = text.next(open)) {
        if (text.at(open) == "(" && bodies_.contains(text.at(text.previous(open))) && text.partner(open) > id) {
            return true;
        }
    }
    return false;
}

}  // namespace tileplan::ascend_c
