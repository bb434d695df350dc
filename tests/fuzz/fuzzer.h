#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "planner_core/base/error.h"

// Each harness returns whether the input reached its checks. It may refuse input with InputError; anything else that
// goes wrong aborts.
namespace tileplan::test {

bool fuzzAscendC(std::string_view input);
bool fuzzEvaluator(std::string_view input);
bool fuzzOffset(std::string_view input);
bool fuzzPlanFile(std::string_view input);
bool fuzzWriter(std::string_view input);

/// With a block of the donor's lines put in.
std::string crossed(std::string_view text, std::string_view donor, unsigned seed);
/// Changes one word or one block of lines. `seed` picks which.
std::string mutated(std::string_view text, unsigned seed);

using Harness = bool (*)(std::string_view);

inline void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "broken: %s\n", what);
        std::abort();
    }
}

inline bool getsThrough(Harness harness, std::string_view input) {
    try {
        return harness(input);
    } catch (const InputError& error) {
        require(!error.cause().empty(), "a refusal gives its cause");
        return false;
    }
}

}  // namespace tileplan::test
