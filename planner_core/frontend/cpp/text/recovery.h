#pragma once

#include <set>

#include "planner_core/frontend/cpp/text/unknown_names.h"

namespace tileplan::ascend_c {

/// Changes sources until they compile. After an error Clang drops whole functions and classes, often without a word,
/// so only a tree without errors can be trusted. Whatever has to go is kept as a Loss.
class Recovery {
public:
    Recovery(Sources& sources, Side side);

    /// Fixes what one compilation complained of. False if there was nothing that it could change.
    bool repair(const std::vector<CompileError>& errors);
    /// Takes for unknown, with no need to ask Clang, the names that were so in another compilation of the same files.
    void repeat(const Sources& earlier);

private:
    bool repairNames(const std::vector<CompileError>& errors);
    bool replaceName(int file, TokenId word);
    bool reconsider(int file, TokenId word);
    bool repairDirective(const CompileError& error, const Place& at);
    bool demote(const Place& at, const Statement& statement);
    bool cut(const CompileError& error, const Place& at, const Statement& statement);
    /// Puts `before`, the loss's marker and `after` in its place. False if that has been done before.
    bool lose(const CompileError& error, const Place& place, std::string_view before, std::string_view after);
    bool drop(const CompileError& error, const Place& place);

    Sources& sources_;
    UnknownNames names_;
    std::set<Place> cut_;
    bool usesVendorNamespace_ = false;
};

}  // namespace tileplan::ascend_c
