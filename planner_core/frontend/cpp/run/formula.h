#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "planner_core/kernel/terms.h"

namespace tileplan::ascend_c {

/// What the trace knows of an integer, which the layout may take as unknown: a Term that carries its operands. It is
/// null if nothing is known, and so is all that is computed from it. Integers are taken not to wrap.
class Formula {
public:
    using Op = Term::Op;
    using Operands = std::array<Formula, 3>;

    Formula() = default;
    static Formula of(std::int64_t constant);
    static Formula pass(int depth);
    /// `number` is above 0. It has one value for each value of `within`, which may be null.
    static Formula unknown(std::int64_t number, const Formula& within);
    /// What the trace has last assigned to the variable of that number.
    static Formula variable(std::int64_t number);
    static Formula binary(Op op, const Formula& a, const Formula& b);
    /// For an operator as C++ spells it.
    static Formula spelled(std::string_view sign, const Formula& a, const Formula& b);
    static Formula select(const Formula& condition, const Formula& yes, const Formula& no);
    /// `entries[index]`
    static Formula lookUp(const Formula& index, const std::vector<Formula>& entries);
    /// What `variable` holds after `variable = next` has run so many times. Null unless `next` is made of `variable`
    /// and constants alone.
    static Formula iterated(const Formula& variable, const Formula& next, const Formula& start, const Formula& times);

    explicit operator bool() const { return constant_ || parts_; }
    bool operator==(const Formula& other) const;
    std::optional<std::int64_t> constant() const { return constant_; }
    /// Null unless it is `op`.
    const Operands* operandsOf(Op op) const;
    /// 1 where it is not 0.
    Formula truth() const;
    bool contains(const Formula& part) const;
    bool hasVariable() const;
    /// `replacement` gives a null one for a part that stays.
    Formula replaced(const std::function<Formula(const Formula&)>& replacement) const;
    Formula replaced(const Formula& part, const Formula& with) const;
    /// How much it grows with `part`; null if it does not grow in proportion.
    Formula slopeIn(const Formula& part) const;
    /// kNoTerm if it is null.
    TermId addTo(Terms& terms) const;

private:
    struct Parts;

    static Formula make(Op op, std::int64_t value, Operands operands);
    static Formula rebuilt(Op op, std::int64_t value, Operands operands);
    bool isIterated() const;
    /// For an iterated one: its values as a table, if they come round.
    Formula tabulated() const;

    std::optional<std::int64_t> constant_;
    std::shared_ptr<const Parts> parts_;
};

Formula operator+(const Formula& a, const Formula& b);
Formula operator-(const Formula& a, const Formula& b);
Formula operator*(const Formula& a, const Formula& b);
Formula operator/(const Formula& a, const Formula& b);
Formula operator%(const Formula& a, const Formula& b);

}  // namespace tileplan::ascend_c
