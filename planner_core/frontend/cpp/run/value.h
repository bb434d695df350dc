#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/run/formula.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {

struct Cell;

/// An index into Recording::knobs.
using KnobId = int;

/// What a tensor or a queue refers to. Only the trace asks, so it changes nothing else that a run finds.
struct Window {
    /// Indices into Recording::allocations, rising; several if something unknown decides.
    std::vector<int> allocations;
    /// Of several, the one that it is.
    Formula which;
    /// A queue's slot, and the bytes from the start of that to its own start.
    Formula slot;
    Formula offset;
    /// 0 if that is not known.
    int elementBits = 0;

    /// Makes it either what it was or `other`. One with no allocations adds nothing.
    void widen(const Window& other);
    bool operator==(const Window&) const = default;
};

/// What is known of a number, a pointer or an object.
struct Value {
    /// A null pointer is 0.
    std::optional<std::int64_t> number;
    /// For a `float` or a `double`.
    std::optional<double> real;
    Cell* pointer = nullptr;
    /// For a pointer to characters that do not change: those, from Memory::text().
    const std::string* text = nullptr;
    /// For a function or a closure: its Function or Lambda.
    const Node* code = nullptr;
    /// For a tensor or a queue: an index into Recording::allocations.
    int allocation = -1;
    /// For a number, the constants that it comes from. For an unknown, what to give with -D.
    Words names;
    /// An unknown that is better named after the next variable that holds it.
    bool wantsName = false;
    /// For an unknown: the code that was not followed, and but for which it may have been known.
    const Node* gap = nullptr;
    /// For a number in a tiling function: the expression that has computed it.
    const Node* madeAt = nullptr;

    /// How far the number moves when each knob is turned by one; nothing where it does not move in proportion.
    std::map<KnobId, std::optional<std::int64_t>> slopes;
    /// The knobs that it has passed through unchanged, the earliest first.
    std::vector<KnobId> holders;
    /// It comes from a tensor's GetPhyAddr(), and so is meant to move with the tensor.
    bool isPhysical = false;

    /// An allocator's next address. Where it cannot be told, it stays a number: that of the fullest
    /// branch, with each unknown size taken as 0.
    bool isCursor = false;
    bool isEstimate = false;

    /// Unlike `allocation`, a slice has it too.
    Window window;
    /// For an unknown: what the trace knows of it all the same.
    Formula formula;

    bool isUnknown() const { return !number && !real && !pointer && !text && !code && allocation < 0; }
    /// Nothing has been stored.
    bool isBlank() const { return isUnknown() && names.empty() && !wantsName; }
};

inline Value numberValue(std::int64_t number) {
    return {.number = number};
}

/// An unknown with nothing, or only the name of a call, to go by.
inline Value unnamedValue(Words names = {}) {
    return {.names = std::move(names), .wantsName = true};
}

inline Formula formulaOf(const Value& value) {
    return value.number ? Formula::of(*value.number) : value.formula;
}

/// All formulas of a value: its number, and then its window's allocation, slot and offset.
using Facets = std::array<Formula, 4>;
Facets facetsOf(const Value& value);
void setFacets(Value& value, const Facets& facets);

/// As C++ converts it. A type that is no number leaves it as it is.
Value converted(Value value, const Type& type);
/// `a sign b` for operands of type `operands`, before it is converted to the result's type.
Value calculate(std::string_view sign, const Value& a, const Value& b, const Type& operands);
/// What is known of a value that is `a` or `b`, as something that depends on `condition` decides.
Value either(const Value& a, const Value& b, const Words& condition);

}  // namespace tileplan::ascend_c
