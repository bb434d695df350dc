#pragma once

#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/name_patterns.h"
#include "planner_core/frontend/cpp/text/sources.h"

// The changes to the text that come before any error: launches made plain calls, and the user's -D put in.
namespace tileplan::ascend_c {

/// A value as -D takes it, in C++: `True` is `true`, `'float16'` is `half`. Throws InputError for more than a value.
std::string valueInCpp(const std::string& name, const std::string& value);

/// Makes `kernel<<<blocks, …>>>(…)` a call, followed by tileplan_blocks(blocks).
void rewriteLaunches(Sources& sources);
/// Takes out the `[host, aicore]` before a function, which only the vendor's compiler knows.
void dropProcessorLists(Sources& sources);

/// Takes out the user's definitions of those macros, so that the prelude's hold.
void keepPreludeMacros(Sources& sources, const NamePatterns& names);

/// Puts each given value in place of the constant, alias or macro of that name. Returns the macros to compile with:
/// those of the build, and the given ones that the preprocessor asks for.
Defines applyDefines(Sources& sources, Defines buildMacros);

/// Puts given values in place of the template arguments in a kernel's launches. False if it has none, or none is given.
bool overrideLaunches(Sources& sources, const Definition& kernel);

/// `<a, b>`, from the given values, then `chosen`, then the defaults; nothing for no template. What has neither is
/// added to `missing`.
std::string givenArguments(Sources& sources, const Definition& definition, std::vector<std::string>& missing,
                           const std::vector<std::string>& chosen = {});

}  // namespace tileplan::ascend_c
