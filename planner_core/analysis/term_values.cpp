#include "planner_core/analysis/term_values.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace tileplan {
namespace {

using TermOp = Term::Op;

std::uint64_t mixed(std::uint64_t print, std::uint64_t more) {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    return std::rotl((print + 1) * kOdd, 29) * kOdd ^ std::rotl((more + 2) * kOdd, 41);
}

/// For ends of ranges, where kEndless stays endless.
std::int64_t applyToEnds(TermOp op, std::int64_t a, std::int64_t b) {
    const auto isEndless = [](std::int64_t end) { return std::abs(end) == kEndless; };
    const std::int64_t endless = (a < 0) == (b < 0) ? kEndless : -kEndless;
    if (op == TermOp::Add && (isEndless(a) || isEndless(b))) {
        return isEndless(a) ? a : b;
    }
    if (op == TermOp::Divide && isEndless(a)) {
        return a;
    }
    return std::clamp(applyOperator(op, a, b).value_or(endless), -kEndless, kEndless);
}

TermValue cornersOf(TermOp op, const TermValue& a, const TermValue& b) {
    const auto [low, high] = std::minmax({applyToEnds(op, a.low, b.low), applyToEnds(op, a.low, b.high),
                                          applyToEnds(op, a.high, b.low), applyToEnds(op, a.high, b.high)});
    return {low, high};
}

/// For operands of which at least one is not exact.
TermValue rangeOf(TermOp op, const TermValue& a, const TermValue& b) {
    switch (op) {
        case TermOp::Add:
            return {applyToEnds(op, a.low, b.low), applyToEnds(op, a.high, b.high)};
        case TermOp::Subtract:
            return a.print == b.print ? TermValue{0, 0} : rangeOf(TermOp::Add, a, {-b.high, -b.low});
        case TermOp::Multiply:
        case TermOp::Min:
        case TermOp::Max:
            return cornersOf(op, a, b);
        case TermOp::Divide:
            return b.low > 0 ? cornersOf(op, a, b) : TermValue();
        case TermOp::Modulo:
            if (b.isExact() && b.low > 0 && a.low >= 0 && a.low / b.low == a.high / b.low) {
                return {a.low % b.low, a.high % b.low};
            }
            return b.low > 0 ? TermValue{0, b.high - 1} : TermValue();
        case TermOp::BitAnd:
            return a.low >= 0 || b.low >= 0
                       ? TermValue{0, std::min(a.low >= 0 ? a.high : kEndless, b.low >= 0 ? b.high : kEndless)}
                       : TermValue();
        case TermOp::BitOr:
        case TermOp::BitXor: {
            const auto bits = std::bit_width(static_cast<std::uint64_t>(std::max(a.high, b.high)));
            const std::int64_t least = op == TermOp::BitOr ? std::max(a.low, b.low) : 0;
            return a.low >= 0 && b.low >= 0 ? TermValue{least, std::min((std::int64_t{1} << bits) - 1, kEndless)}
                                            : TermValue();
        }
        case TermOp::Less:
            return {a.high < b.low ? 1 : 0, a.low < b.high ? 1 : 0};
        case TermOp::Equal:
            return {0, a.low <= b.high && b.low <= a.high ? 1 : 0};
        default:
            return {};
    }
}

}  // namespace

TermValue TermValue::between(std::int64_t low, std::int64_t high) {
    return {low, high, mixed(low, high)};
}

std::optional<bool> TermValue::truth() const {
    return low > 0 || high < 0 ? std::optional(true) : isExact() ? std::optional(false) : std::nullopt;
}

TermValues::TermValues(const Terms& terms) : terms_(terms), kept_(terms.size()) {
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        int& level = kept_[id].level;
        level = term.op == TermOp::Variable ? kVariableLevel : term.op == TermOp::Pass ? levelOfPass(term.value) : 0;
        for (const TermId operand : term.operands) {
            level = operand == kNoTerm ? level : std::max(level, kept_[operand].level);
        }
    }
}

int TermValues::levelOfPass(std::int64_t depth) {
    return static_cast<int>(std::min<std::int64_t>(depth + 1, kVariableLevel - 1));
}

void TermValues::forget(int level) {
    const std::int64_t age = changed_.back() + 1;
    std::fill(changed_.begin() + level, changed_.end(), age);
}

void TermValues::setPass(int depth, TermValue pass) {
    passes_.resize(depth, TermValue::between(0, kEndless));
    passes_.push_back(pass);
    forget(levelOfPass(depth));
}

void TermValues::setIndex(TermId index, std::int64_t value) {
    indices_[terms_[index].value] = value;
    forget(0);
}

void TermValues::assign(TermId variable, TermId value) {
    const TermValue assigned = of(value);
    variables_[terms_[variable].value] = assigned;
    forget(kVariableLevel);
}

TermValue TermValues::renewed(TermId id) {
    const Term& term = terms_[id];
    kept_[id].value = combine(term, {of(term.operands[0]), of(term.operands[1]), of(term.operands[2])});
    kept_[id].age = changed_.back();
    return kept_[id].value;
}

TermValue TermValues::combine(const Term& term, const Operands& operands) const {
    const auto& [a, b, c] = operands;
    TermValue result;
    if (term.op == TermOp::Constant) {
        const std::int64_t value = std::clamp(term.value, 1 - kEndless, kEndless - 1);
        return TermValue::between(value, value);
    }
    if (term.op == TermOp::Pass) {
        return term.value < std::ssize(passes_) ? passes_[term.value] : TermValue::between(0, kEndless);
    }
    if (const auto held = term.op == TermOp::Variable ? variables_.find(term.value) : variables_.end();
        held != variables_.end()) {
        return settled(held->second);
    }
    if (term.op == TermOp::Index) {
        const auto given = indices_.find(term.value);
        result = given != indices_.end() ? TermValue{given->second, given->second} : TermValue{0, a.high - 1};
    } else if (term.op == TermOp::Select) {
        if (const std::optional<bool> truth = a.truth()) {
            result = *truth ? b : c;
            result.isGuess = result.isGuess || a.isGuess;
            return result;
        }
        result = {std::min(b.low, c.low), std::max(b.high, c.high)};
    } else if (!a.isExact() || !b.isExact()) {
        result = rangeOf(term.op, a, b);
    } else if (const auto value = applyOperator(term.op, a.low, b.low); value > -kEndless && value < kEndless) {
        result = {*value, *value};
    }
    result.isGuess = a.isGuess || b.isGuess || c.isGuess;
    result.print =
        result.isExact()
            ? mixed(result.low, result.high)
            : mixed(mixed(mixed(mixed(static_cast<std::uint64_t>(term.op), term.value), a.print), b.print), c.print);
    return settled(result);
}

TermValue TermValues::settled(const TermValue& value) const {
    const auto chosen = value.isExact() || chosen_.empty() ? chosen_.end() : chosen_.find(value.print);
    return chosen == chosen_.end()
               ? value
               : TermValue{chosen->second, chosen->second, mixed(chosen->second, chosen->second), true};
}

std::int64_t TermValues::choose(TermId id, std::int64_t wanted, std::int64_t margin) {
    TermValue value = of(id);
    if (!value.isExact() && margin > 0) {
        chooseOperands(terms_[id], std::clamp(wanted, value.low, value.high), margin);
        value = of(id);
    }
    if (value.isExact()) {
        return value.low;
    }
    forget(0);
    return chosen_[value.print] = std::clamp(wanted, value.low, value.high);
}

void TermValues::chooseOperands(const Term& term, std::int64_t wanted, std::int64_t margin) {
    const auto [first, second, third] = term.operands;
    if (term.op == TermOp::Index || term.op == TermOp::Unknown || term.op == TermOp::Variable) {
        return;
    }
    if (term.op == TermOp::Select) {
        const auto allows = [&](TermId arm) { return of(arm).low <= wanted && wanted <= of(arm).high; };
        const bool takesSecond = allows(second) && (!allows(third) || margin % 2 == 1);
        choose(choose(first, takesSecond ? 1 : 0, margin) != 0 ? second : third, wanted, margin);
        return;
    }
    // One operand is settled, and then the other follows.
    const bool firstFollows = !of(first).isExact();
    const bool adds = term.op == TermOp::Add || term.op == TermOp::Subtract;
    const std::int64_t usual = adds ? 0 : term.op == TermOp::BitOr ? 0 : term.op == TermOp::BitAnd ? 1 : margin;
    const std::int64_t other = choose(firstFollows ? second : first, usual, margin);
    std::optional<std::int64_t> needed = wanted;
    if (term.op == TermOp::Add) {
        needed = wanted - other;
    } else if (term.op == TermOp::Subtract) {
        needed = firstFollows ? wanted + other : other - wanted;
    } else if (term.op == TermOp::Multiply) {
        needed = other != 0 ? wanted / other : 0;
    } else if (term.op == TermOp::Divide || term.op == TermOp::Modulo) {
        needed = !firstFollows               ? margin
                 : term.op == TermOp::Divide ? applyOperator(TermOp::Multiply, wanted, other)
                                             : wanted;
    } else if (term.op == TermOp::Less) {
        needed = wanted == 0 ? other : firstFollows ? other - margin : other + margin;
    } else if (term.op == TermOp::Equal) {
        needed = wanted != 0 ? other : other + (of(firstFollows ? first : second).high > other ? margin : -margin);
    }
    choose(firstFollows ? first : second, std::clamp(needed.value_or(0), 1 - kEndless, kEndless - 1), margin);
}

}  // namespace tileplan
