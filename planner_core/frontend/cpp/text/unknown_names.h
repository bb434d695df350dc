#pragma once

#include <map>
#include <utility>

#include "planner_core/frontend/cpp/text/sources.h"

namespace tileplan::ascend_c {

/// Replaces names from missing headers with the prelude's unknown type or value, or with what -D gives for them.
class UnknownNames {
public:
    explicit UnknownNames(Sources& sources);

    /// Replaces each name that only ever follows `::`, `.` or `->`, and so is declared nowhere. That is most of them,
    /// and saves asking Clang.
    void replaceUndeclared();
    /// Whether the user's code seems to declare the word, so that it may be unknown only for its type's sake.
    bool looksDeclared(int file, TokenId token) const;
    /// Replaces the name or member of which the token is a part. False if there is none, or it is already replaced.
    bool replace(int file, TokenId token);
    /// If the token is or follows a replaced name, takes that for a type instead of a value, or the reverse. Once.
    bool reconsider(int file, TokenId token);

private:
    struct Guess {
        Tokens tokens;
        std::string name;
        bool isType = false;
        bool isFinal = false;
    };

    void write(int file, const Guess& guess);

    Sources& sources_;
    std::set<std::string_view> declarators_;
    /// By file and first token.
    std::map<std::pair<int, TokenId>, Guess> guesses_;
};

}  // namespace tileplan::ascend_c
