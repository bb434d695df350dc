#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/operator/definition.h"
#include "planner_core/frontend/cpp/operator/tiling_case.h"

// An operator's call as parameters: `x.dim0`, `x.shape`, `x.dtype`, `attr.axis` and `chip.cores`.
namespace tileplan::ascend_c {

/// Whether a name has the form of one of those.
bool isCaseValue(std::string_view name);

class CaseValues {
public:
    /// Both must outlive it.
    CaseValues(const OperatorDefinition& definition, const ChipConfig& config)
        : definition_(definition), config_(config) {}

    /// A call with those types of the definition, and with no shapes. It has each input that is required or given.
    TilingCase blank(std::size_t combination, const Defines& given) const;
    /// Adds the optional inputs that the call leaves out, and that are given a shape.
    void addGivenInputs(const Defines& given, TilingCase& call) const;
    /// The combination that is nearest to the call's types, and whether it is the same. Nothing if there is none.
    std::optional<std::pair<std::size_t, bool>> combinationOf(const TilingCase& call) const;
    void takeTypes(TilingCase& call, std::size_t combination) const;

    /// Changes the call. What had the same extent or shape as a given one follows it. Adds the names that it had a use
    /// for to `used`. False if the chip has no such type. Throws InputError for a value of the wrong form.
    bool apply(const Defines& given, TilingCase& call, Words& used) const;
    /// `before` is the call as it was before apply(). A tensor of a blank() call with no shape asks for one.
    std::vector<Parameter> list(const TilingCase& before, const TilingCase& call, const Defines& given) const;
    /// "x=float16[8, 64]", for the first few inputs.
    std::vector<std::string> describe(const TilingCase& call) const;
    /// "x.shape=[8,64]", for every tensor.
    std::vector<std::string> describeAll(const TilingCase& call) const;
    /// Sets what the build tells the kernel of the call's types.
    void addMacros(const TilingCase& call, Variant& variant) const;

private:
    bool applyTypes(const Defines& given, TilingCase& call, Words& used) const;

    const OperatorDefinition& definition_;
    const ChipConfig& config_;
};

}  // namespace tileplan::ascend_c
