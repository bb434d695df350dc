#include "planner_core/kernel/terms.h"

#include <algorithm>

#include "planner_core/base/bytes.h"

namespace tileplan {

std::optional<std::int64_t> applyOperator(Term::Op op, std::int64_t a, std::int64_t b) {
    switch (op) {
        case Term::Op::Add:
            return checkedAdd(a, b);
        case Term::Op::Subtract: {
            const auto negative = checkedMultiply(b, -1);
            return negative ? checkedAdd(a, *negative) : std::nullopt;
        }
        case Term::Op::Multiply:
            return checkedMultiply(a, b);
        case Term::Op::Divide:
            return b > 0 ? std::optional(a / b - (a % b < 0 ? 1 : 0)) : std::nullopt;
        case Term::Op::Modulo:
            return b > 0 ? std::optional(a % b + (a % b < 0 ? b : 0)) : std::nullopt;
        case Term::Op::Min:
            return std::min(a, b);
        case Term::Op::Max:
            return std::max(a, b);
        case Term::Op::BitAnd:
            return a & b;
        case Term::Op::BitOr:
            return a | b;
        case Term::Op::BitXor:
            return a ^ b;
        case Term::Op::Less:
            return a < b ? 1 : 0;
        case Term::Op::Equal:
            return a == b ? 1 : 0;
        default:
            return std::nullopt;
    }
}

TermId Terms::add(const Term& term) {
    const auto [entry, isNew] = ids_.try_emplace(term, size());
    if (isNew) {
        terms_.push_back(term);
    }
    return entry->second;
}

TermId Terms::binary(Term::Op op, TermId a, TermId b) {
    const auto left = valueOf(a);
    const auto right = valueOf(b);
    if (const auto both = left && right ? applyOperator(op, *left, *right) : std::nullopt) {
        return constant(*both);
    }
    const bool adds = op == Term::Op::Add || op == Term::Op::Subtract;
    if ((adds && right == 0) || ((op == Term::Op::Multiply || op == Term::Op::Divide) && right == 1)) {
        return a;
    }
    if ((op == Term::Op::Add && left == 0) || (op == Term::Op::Multiply && left == 1)) {
        return b;
    }
    return add({op, 0, {a, b, kNoTerm}});
}

std::optional<std::int64_t> Terms::valueOf(TermId id) const {
    return id != kNoTerm && terms_[id].op == Term::Op::Constant ? std::optional(terms_[id].value) : std::nullopt;
}

}  // namespace tileplan
