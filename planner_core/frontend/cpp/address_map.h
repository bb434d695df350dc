#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/frontend/cpp/text/text.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::ascend_c {

/// A value that some expression has at a handle.
struct Fact {
    /// `TILE`, `sizeof(T)`
    std::string expression;
    /// As C++ spells it; empty if it is not known.
    std::string value;
};

struct MacroFact {
    std::string name;
    /// Empty if it is no number.
    std::string value;
    /// Every build has it, so code may name it outside `#if`.
    bool isAlwaysDefined = false;
};

/// An expression in the kernel's own file that is edited to move addresses.
struct Handle {
    /// Offsets in SourceFile::text.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// For the user, before it is edited; may be empty.
    std::string note;
    /// What a condition here could ask about. An expression is listed with each value that it has.
    std::vector<Fact> facts;
};

/// One declaration of a tensor with its address.
struct AddressUse {
    StorageId storage = kNoStorage;
    /// Indices into AddressMap::handles, or -1. The tensor's own argument; that of the helper's call which gives it, or
    /// else the same; and the constant behind them if it may be edited, or else the same again.
    int argument = -1;
    int local = -1;
    int preferred = -1;
    /// How far the address moves for each byte that is added to a handle.
    std::map<int, std::int64_t> slopes;
};

struct AddressMap : SourceMap {
    std::vector<StorageText> texts(std::size_t /*storages*/) const override { return storageTexts; }
    Arithmetic arithmetic() const override { return {"/", "({0} > {1} ? {0} : {1})"}; }

    std::vector<StorageText> storageTexts;
    /// By StorageText::countParameter, the arguments in the kernel's own file that give those counts.
    std::multimap<std::string, Tokens> slotArguments;
    /// None depends on a later one.
    std::vector<Handle> handles;
    std::vector<AddressUse> uses;
    /// The macros that are defined, the build's first; and the constants that are plain numbers.
    std::vector<MacroFact> macros;
    Defines constants;
    /// The kernel's own file, and the offsets at which each of the kernel's `// tileplan:` comments begins and ends.
    std::shared_ptr<const Text> text;
    std::vector<std::pair<std::size_t, std::size_t>> comments;
};

}  // namespace tileplan::ascend_c
