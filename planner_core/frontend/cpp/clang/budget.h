#pragma once

#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "planner_core/base/message.h"
#include "planner_core/frontend/cpp/tree.h"

namespace clang {
class CompilerInstance;
class QualType;
class SourceLocation;
class TagDecl;
class TemplateArgument;
class Token;
}  // namespace clang

namespace tileplan::ascend_c {

/// The processor's time so far. Each compilation has a thread of its own.
std::chrono::nanoseconds timeOfThread();

/// Watches a compilation, and ends it where a few lines would take all time or memory. Clang has no way to be
/// cancelled, so it is left as after a crash: Unit::crashed is set, and the unit's one error says why.
class Budget {
public:
    explicit Budget(Unit& unit) : unit_(unit), brackets_(1) {}

    /// Once the compiler has its preprocessor; and once it has its Sema.
    void watchTokens(clang::CompilerInstance& compiler);
    void watchTemplates();
    void checkClass(const clang::TagDecl& declaration);
    /// The types that have been made since the last call, and the memory.
    void checkTypes();
    /// The lowered code, which is walked by recursion on stacks of the usual size.
    void checkDepth(const Node& node, int depth);
    [[noreturn]] void refuse(Phrase cause, Span where);
    /// Where the compiler has come to in the user's code.
    const Span& position() const { return position_; }

private:
    class MacroWatcher;
    class TemplateWatcher;
    struct Bracket {
        /// Those that lead to the current token, in this bracket and around it.
        int operators = 0;
        int commas = 0;
        /// Its commas part initialisers, and are no operators.
        bool isList = false;
    };

    void moveTo(clang::SourceLocation location);
    void spend(std::size_t tokens);
    void countOperators(const clang::Token& token);
    std::int64_t weightOf(const clang::TemplateArgument& argument) const;
    std::int64_t weightOf(clang::QualType type) const;

    Unit& unit_;
    clang::CompilerInstance* compiler_ = nullptr;
    Span position_;
    std::size_t tokens_ = 0;
    unsigned parsedTokens_ = 0;
    std::size_t instances_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::uintptr_t stackTop_ = 0;
    /// Those that are open, after one for the file.
    std::vector<Bracket> brackets_;
    bool mayStartBlock_ = false;
    std::size_t checkedTypes_ = 0;
    /// For a type, the names in its spelling; for a class's declaration, the members in an object.
    std::unordered_map<const void*, std::int64_t> weights_;
};

}  // namespace tileplan::ascend_c
