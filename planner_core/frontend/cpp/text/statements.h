#pragma once

#include <set>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/text.h"

// Where statements and definitions begin and end, told from brackets and semicolons alone. That is enough to cut out
// what Clang cannot compile.
namespace tileplan::ascend_c {

using Words = std::set<std::string, std::less<>>;

struct Statement {
    enum class Scope { Namespace, Class, Function };

    /// With its `;` or its block. For an `if`, `for`, `while` or `switch`, only as far as its closing bracket.
    Tokens tokens;
    Scope scope = Scope::Namespace;
    bool isControl = false;
};

/// The innermost statement or declaration that holds a token of code.
Statement statementAround(const Text& text, TokenId token);
/// The first token in `range`, outside any brackets, with that spelling.
TokenId findOutermost(const Text& text, Tokens range, std::string_view spelling);
/// From the token after `=` to the one before the `,`, `;` or bracket that ends it.
Tokens initializerAfter(const Text& text, TokenId equals);

/// Whether the token starts something that takes on-chip memory.
bool isAllocation(const Text& text, TokenId token);

/// The names of the functions, classes and macros that some files define.
struct DefinedNames {
    Words all;
    /// Those that allocate, themselves or through one another.
    Words allocating;
    /// The TPipes' variables, and the definitions that may hand one to other code, themselves or through one another.
    Words usingPipe;
    /// Those that may be of methods.
    Words methods;
};

DefinedNames definedNames(const std::vector<Text>& files);

}  // namespace tileplan::ascend_c
