#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

// Integers that only the device knows, as formulas: an offset such as `i % 2 * 4096`, an event id, a condition.
namespace tileplan {

/// An index into Terms.
using TermId = int;
inline constexpr TermId kNoTerm = -1;

struct Term {
    enum class Op {
        Constant,
        /// Counts from 0 the passes of the loop around it that itself lies within `value` loops.
        Pass,
        /// The index of a block or a core. It takes every value below its operand. `value` tells it from others.
        Index,
        /// Not known, but the same wherever `value` and the operands are the same.
        Unknown,
        /// What was last assigned to it. `value` tells it from others.
        Variable,
        Add,
        Subtract,
        Multiply,
        /// Both round down.
        Divide,
        Modulo,
        Min,
        Max,
        BitAnd,
        BitOr,
        BitXor,
        /// Both give 0 or 1.
        Less,
        Equal,
        /// The second operand unless the first is 0, and else the third.
        Select,
    };

    Op op = Op::Constant;
    std::int64_t value = 0;
    /// Each is below the term's own id.
    std::array<TermId, 3> operands{kNoTerm, kNoTerm, kNoTerm};

    auto operator<=>(const Term&) const = default;
};

/// What an operator of two operands gives; nothing if that overflows, or divides by a number below 1.
std::optional<std::int64_t> applyOperator(Term::Op op, std::int64_t a, std::int64_t b);

/// Equal terms have one id.
class Terms {
public:
    TermId add(const Term& term);
    TermId constant(std::int64_t value) { return add({Term::Op::Constant, value}); }
    /// For an operator of two operands. Works out what it can.
    TermId binary(Term::Op op, TermId a, TermId b);

    const Term& operator[](TermId id) const { return terms_[id]; }
    int size() const { return static_cast<int>(terms_.size()); }
    /// Nothing unless it is a constant. `id` may be kNoTerm.
    std::optional<std::int64_t> valueOf(TermId id) const;

private:
    std::vector<Term> terms_;
    std::map<Term, TermId> ids_;
};

}  // namespace tileplan
