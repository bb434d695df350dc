#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/frontend/cpp/tiling_keys.h"
#include "planner_core/kernel/trace.h"

// What the vendor's build puts around a kernel's source.
namespace tileplan::ascend_c {

struct Compilation;

/// The structs that the build writes for a kernel, from the host's BEGIN_TILING_DATA_DEF.
struct TilingStructs {
    /// Each with its definition, after those that it holds.
    std::vector<std::pair<std::string, std::string>> all;
    /// The names of the types that these spell as tileplan_Named<N>.
    std::vector<std::string> unknownTypes;
};

/// One of the binaries that the build makes of an operator's kernel.
struct Variant {
    BuildSettings build;
    /// DTYPE_X, ORIG_DTYPE_X and FORMAT_X, for each input and output.
    Defines macros;
    /// The numbers of their types, in the order of the definition.
    std::vector<int> inputTypes;
    std::vector<int> outputTypes;
    std::optional<TilingKey> key;
    TilingStructs structs;
    /// The one that GET_TILING_DATA gives; may be empty.
    std::string tilingStruct;
    /// Optional: another variant of the same files for the same chip, which saves most runs of Clang.
    const Compilation* earlier = nullptr;
};

/// The parts of a Variant that a kernel's source asks for. Others that agree in those compile to the same.
struct VariantUse {
    Words macros;
    bool key = false;
    bool types = false;
    bool tilingStruct = false;
    /// The variant has the types of its inputs.
    bool hasTypes = false;

    bool isSameFor(const Variant& a, const Variant& b) const;
};

/// Gives the sources their prelude, and returns the macros that the compiler and the build define for them.
Defines prepareForDevice(Sources& sources, const std::string& target, const Variant* variant, VariantUse& asked);

/// `__DAV_C220_VEC__` and its like. Empty if the sources do not ask for them, or if one is given or in `ofBuild`.
Defines coreMacros(const Sources& sources, const Defines& ofBuild, const std::string& target, Core core);

/// The arguments of the template, from the numbers in a key. Empty for a type that is not known.
std::vector<std::string> spelledArguments(const Definition& kernel, const std::vector<std::uint64_t>& numbers,
                                          const Variant* variant);

}  // namespace tileplan::ascend_c
