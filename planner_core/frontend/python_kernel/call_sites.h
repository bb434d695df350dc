#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python_kernel/argument.h"
#include "planner_core/frontend/python_kernel/call_state.h"
#include "planner_core/frontend/python_kernel/outline.h"
#include "planner_core/kernel/program.h"

namespace tileplan::pykernel {

/// The most distinct calls of one kernel that are judged.
inline constexpr std::size_t kMostCalls = 2000;

struct FoundArgument {
    std::string name;
    /// Its place among the parameters; none for a `T.const`, or a parameter of an outer builder.
    std::optional<std::size_t> index;
    /// Nothing if it is unknown.
    std::optional<Argument> value;
    std::size_t hash = 0;
};

/// One call of an entry point, kept apart from the Interpreter that found it.
struct FoundCall {
    /// How sure it is that the file makes this call for its result. Only the surest kind that there is is judged.
    enum class Kind {
        Real,
        /// With unknown arguments, in a function that the file does not call.
        Guessed,
        /// Under `pytest.raises`.
        MeantToFail,
    };

    Kind kind = Kind::Real;
    /// Which call of any builder of the file it is, from 1. With 0 it stands for no call: the file as it is imported.
    std::size_t occurrence = 0;
    /// How many statements ran before it.
    std::size_t cost = 0;
    /// 0 for no call, and for the definition of a prim_func.
    int line = 0;
    std::vector<FoundArgument> arguments;
    PassConfigs passConfigs;
    /// Of the function that is called, and of all else that is not in `arguments`.
    Fingerprint state;
    /// It calls a function of the top level that is not tuned.
    bool isDirect = false;
    /// Its `arguments`, given to the entry point in the file as it is imported, make the same call.
    bool isPlain = false;
    /// The file expects an exception here.
    bool mayFail = false;
};

/// Why some calls were not followed.
struct CallCut {
    SourcePos where;
    Message why;
    bool isTooMany = false;
};

struct EntryCalls {
    /// The distinct ones, in order. At least one.
    std::vector<FoundCall> calls;
    std::optional<CallCut> cut;
};

/// How a file uses its own kernels.
struct CallSites {
    std::unordered_map<const EntryPoint*, EntryCalls> entries;
    /// The module's variables, those of its `__main__` block included.
    std::set<std::string, std::less<>> globals;
    /// The names at which a -D took effect.
    std::set<std::string> overridden;
};

/// The same for calls that build the same kernel once `defines` replace their arguments.
std::string keyOf(const FoundCall& call, const Defines& defines = {});
/// calls[index] as the user sees it.
OwnCall describeCall(const EntryCalls& found, std::size_t index, const Defines& defines);
/// As Program::calls.
OwnCalls listCalls(const EntryCalls& found, const ReadRequest& request);

}  // namespace tileplan::pykernel
