#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/datum.h"

// What an operator's `*_def.cpp` says.
namespace tileplan::ascend_c {

/// An input or an output.
struct Port {
    std::string name;
    bool isOptional = false;
    /// By their numbers, one for each combination that is built.
    std::vector<int> types;
    std::vector<int> formats;
};

struct ChipConfig {
    std::string target;
    /// The stem of the kernel's file; empty if it has the usual one.
    std::string file;
    std::vector<Port> inputs;
    std::vector<Port> outputs;

    std::size_t combinations() const;
};

struct OperatorDefinition {
    /// "CoalesceSparse"; empty if the definition was not read.
    std::string type;
    /// For a chip that it does not list; its target is empty.
    ChipConfig common;
    /// One for each target.
    std::vector<ChipConfig> chips;
    /// Each with its default, as the prelude's tileplan_Attribute.
    std::vector<std::pair<std::string, Datum>> attributes;
    /// Those of its products that are no chip of ours.
    std::vector<std::string> unknownChips;

    const ChipConfig& configFor(std::string_view target) const;
};

OperatorDefinition readDefinition(const Compilation& compilation, const std::stop_token& stop);

}  // namespace tileplan::ascend_c
