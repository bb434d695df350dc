#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/text/sources.h"

namespace tileplan::ascend_c {

/// The user's macros, in every arm of every `#if`. It goes by the text, so as to cover code that is not compiled.
class Macros {
public:
    using Pieces = std::set<std::string_view>;

    /// `outside` are those of the command line. Both must outlive it.
    Macros(const Sources& sources, const Defines& outside);

    /// The tokens of a use, and those of all the macros that it leads to.
    Pieces piecesOf(const Place& use) const;
    /// The uses of macros that may paste that name together with `##`.
    std::vector<Place> pastings(std::string_view name) const;
    /// Whether the token is among a macro's arguments, which the macro may use in several ways.
    bool isArgument(int file, TokenId id) const;

private:
    const Sources& sources_;
    const Defines& outside_;
    std::multimap<std::string_view, Place> bodies_;
    std::map<Place, Pieces> pastingUses_;
};

/// Whether the token is the name after `#define`.
bool isDefinedHere(const Text& text, TokenId id);
/// Whether the token is the name after `defined`, `#ifdef` or `#ifndef`.
bool isAskedIfDefined(const Text& text, TokenId id);
/// The value of a whole number as C++ spells it, or of `true` or `false`.
std::optional<std::int64_t> wholeNumber(std::string_view spelling);

}  // namespace tileplan::ascend_c
