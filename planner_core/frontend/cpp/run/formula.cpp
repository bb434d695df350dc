#include "planner_core/frontend/cpp/run/formula.h"

#include <algorithm>
#include <utility>

namespace tileplan::ascend_c {
namespace {

/// A formula of more parts is null.
constexpr int kMostFormulaParts = 400;
/// The most values that an iterated formula may take before they come round.
constexpr std::size_t kLongestOrbit = 12;
/// As the number of an Unknown: its operands are a function, a start, and how often the function is applied.
constexpr std::int64_t kIterated = -1;
/// Likewise: the argument of that function.
constexpr std::int64_t kIteratedArgument = -2;

}  // namespace

struct Formula::Parts {
    Op op = Op::Unknown;
    std::int64_t value = 0;
    Operands operands;
    int size = 1;
};

Formula Formula::of(std::int64_t constant) {
    Formula made;
    made.constant_ = constant;
    return made;
}

Formula Formula::make(Op op, std::int64_t value, Operands operands) {
    int size = 1;
    for (const Formula& operand : operands) {
        size += operand.parts_ ? operand.parts_->size : 0;
    }
    Formula made;
    if (size <= kMostFormulaParts) {
        made.parts_ = std::make_shared<const Parts>(Parts{op, value, std::move(operands), size});
    }
    return made;
}

Formula Formula::pass(int depth) {
    return make(Op::Pass, depth, {});
}

Formula Formula::unknown(std::int64_t number, const Formula& within) {
    return make(Op::Unknown, number, {within});
}

Formula Formula::variable(std::int64_t number) {
    return make(Op::Variable, number, {});
}

Formula Formula::binary(Op op, const Formula& a, const Formula& b) {
    if (!a || !b) {
        return {};
    }
    if (a.constant_ && b.constant_) {
        const auto result = applyOperator(op, *a.constant_, *b.constant_);
        return result ? of(*result) : Formula();
    }
    if (a.constant_ && (op == Op::Add || op == Op::Multiply)) {
        return binary(op, b, a);
    }
    if (b.constant_ && op == Op::Subtract) {
        return a + (of(0) - b);
    }
    if (const Operands* sum = a.operandsOf(Op::Add); sum && op == Op::Add && b.constant_ && (*sum)[1].constant_) {
        return (*sum)[0] + ((*sum)[1] + b);
    }
    if ((op == Op::Add && b.constant_ == 0) || ((op == Op::Multiply || op == Op::Divide) && b.constant_ == 1)) {
        return a;
    }
    const bool isZero = (op == Op::Multiply && b.constant_ == 0) || (op == Op::Modulo && b.constant_ == 1);
    return isZero ? of(0) : make(op, 0, {a, b});
}

Formula Formula::spelled(std::string_view sign, const Formula& a, const Formula& b) {
    constexpr std::pair<std::string_view, Op> kPlain[] = {
        {"+", Op::Add},    {"-", Op::Subtract}, {"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Modulo},
        {"&", Op::BitAnd}, {"|", Op::BitOr},    {"^", Op::BitXor},   {"<", Op::Less},   {"==", Op::Equal}};
    if (!a || !b) {
        return {};
    }
    for (const auto& [spelling, op] : kPlain) {
        if (spelling == sign) {
            return binary(op, a, b);
        }
    }
    if (sign == ">" || sign == ">=") {
        return binary(Op::Less, b, a + of(sign == ">" ? 0 : 1));
    }
    if (sign == "<=") {
        return binary(Op::Less, a, b + of(1));
    }
    if (sign == "!=") {
        return binary(Op::Equal, binary(Op::Equal, a, b), of(0));
    }
    if (sign == "&&" || sign == "||") {
        return binary(sign == "&&" ? Op::BitAnd : Op::BitOr, a.truth(), b.truth());
    }
    const std::int64_t bits = b.constant_.value_or(-1);
    return (sign == "<<" || sign == ">>") && bits >= 0 && bits < 62
               ? binary(sign == "<<" ? Op::Multiply : Op::Divide, a, of(std::int64_t{1} << bits))
               : Formula();
}

Formula Formula::select(const Formula& condition, const Formula& yes, const Formula& no) {
    if (condition.constant_ || yes == no) {
        return condition.constant_ == 0 ? no : yes;
    }
    return condition && yes && no ? make(Op::Select, 0, {condition, yes, no}) : Formula();
}

Formula Formula::lookUp(const Formula& index, const std::vector<Formula>& entries) {
    Formula found = entries.empty() ? Formula() : entries.back();
    for (std::int64_t i = std::ssize(entries) - 2; i >= 0; --i) {
        found = select(binary(Op::Equal, index, of(i)), entries[i], found);
    }
    return found;
}

bool Formula::isIterated() const {
    return operandsOf(Op::Unknown) != nullptr && parts_->value == kIterated;
}

Formula Formula::iterated(const Formula& variable, const Formula& next, const Formula& start, const Formula& times) {
    // An inner loop has applied the function several times, and as often in each pass of this one.
    if (next.isIterated() && next.parts_->operands[1] == variable) {
        const Formula& each = next.parts_->operands[2];
        return each.contains(times) ? Formula()
                                    : rebuilt(Op::Unknown, kIterated, {next.parts_->operands[0], start, each * times});
    }
    return next.replaced(variable, of(1)).constant_
               ? rebuilt(Op::Unknown, kIterated,
                         {next.replaced(variable, unknown(kIteratedArgument, {})), start, times})
               : Formula();
}

Formula Formula::rebuilt(Op op, std::int64_t value, Operands operands) {
    const auto& [a, b, c] = operands;
    if (op == Op::Select) {
        return select(a, b, c);
    }
    if (op != Op::Unknown && op != Op::Pass) {
        return binary(op, a, b);
    }
    if (op == Op::Unknown && value == kIterated && b.isIterated() && b.parts_->operands[0] == a) {
        return rebuilt(op, value, {a, b.parts_->operands[1], b.parts_->operands[2] + c});
    }
    return value != kIterated || (a && b && c) ? make(op, value, std::move(operands)) : Formula();
}

Formula Formula::tabulated() const {
    const auto& [function, start, times] = parts_->operands;
    std::vector<Formula> orbit;
    for (Formula value = start; value.constant_ && orbit.size() <= kLongestOrbit;
         value = function.replaced(unknown(kIteratedArgument, {}), value)) {
        if (const auto again = std::ranges::find(orbit, value); again != orbit.end()) {
            const Formula lead = of(again - orbit.begin());
            const Formula round = lead + (times - lead) % of(orbit.end() - again);
            return lookUp(again == orbit.begin() ? round : select(binary(Op::Less, times, lead), times, round), orbit);
        }
        orbit.push_back(value);
    }
    return {};
}

bool Formula::operator==(const Formula& other) const {
    if (parts_ == other.parts_ || !parts_ || !other.parts_) {
        return parts_ == other.parts_ && constant_ == other.constant_;
    }
    return parts_->size == other.parts_->size && parts_->op == other.parts_->op &&
           parts_->value == other.parts_->value && parts_->operands == other.parts_->operands;
}

const Formula::Operands* Formula::operandsOf(Op op) const {
    return parts_ && parts_->op == op ? &parts_->operands : nullptr;
}

Formula Formula::truth() const {
    return operandsOf(Op::Less) || operandsOf(Op::Equal) ? *this : spelled("!=", *this, of(0));
}

bool Formula::contains(const Formula& part) const {
    return *this == part || (parts_ && std::ranges::any_of(parts_->operands, [&](const Formula& operand) {
                                 return operand.contains(part);
                             }));
}

bool Formula::hasVariable() const {
    return parts_ && (parts_->op == Op::Variable || std::ranges::any_of(parts_->operands, &Formula::hasVariable));
}

Formula Formula::replaced(const std::function<Formula(const Formula&)>& replacement) const {
    if (!parts_) {
        return *this;
    }
    if (Formula other = replacement(*this)) {
        return other;
    }
    Operands operands = parts_->operands;
    bool isChanged = false;
    // An iterated function has an argument of its own.
    for (std::size_t i = isIterated() ? 1 : 0; i < operands.size(); ++i) {
        operands[i] = operands[i].replaced(replacement);
        if (parts_->operands[i] && !operands[i]) {
            return {};
        }
        isChanged = isChanged || operands[i].parts_ != parts_->operands[i].parts_;
    }
    return isChanged ? rebuilt(parts_->op, parts_->value, std::move(operands)) : *this;
}

Formula Formula::replaced(const Formula& part, const Formula& with) const {
    return with             ? replaced([&](const Formula& one) { return one == part ? with : Formula(); })
           : contains(part) ? Formula()
                            : *this;
}

Formula Formula::slopeIn(const Formula& part) const {
    if (!*this || *this == part || !contains(part)) {
        return *this ? of(*this == part ? 1 : 0) : Formula();
    }
    const Formula& a = parts_->operands[0];
    const Formula& b = parts_->operands[1];
    if (parts_->op == Op::Add || parts_->op == Op::Subtract) {
        return binary(parts_->op, a.slopeIn(part), b.slopeIn(part));
    }
    if (parts_->op != Op::Multiply || (a.contains(part) && b.contains(part))) {
        return {};
    }
    return a.contains(part) ? a.slopeIn(part) * b : a * b.slopeIn(part);
}

TermId Formula::addTo(Terms& terms) const {
    if (!parts_) {
        return constant_ ? terms.constant(*constant_) : kNoTerm;
    }
    if (const Formula table = isIterated() ? tabulated() : Formula()) {
        return table.addTo(terms);
    }
    Term term{parts_->op, parts_->value};
    std::ranges::transform(parts_->operands, term.operands.begin(),
                           [&](const Formula& operand) { return operand.addTo(terms); });
    return terms.add(term);
}

Formula operator+(const Formula& a, const Formula& b) {
    return Formula::binary(Term::Op::Add, a, b);
}

Formula operator-(const Formula& a, const Formula& b) {
    return Formula::binary(Term::Op::Subtract, a, b);
}

Formula operator*(const Formula& a, const Formula& b) {
    return Formula::binary(Term::Op::Multiply, a, b);
}

Formula operator/(const Formula& a, const Formula& b) {
    return Formula::binary(Term::Op::Divide, a, b);
}

Formula operator%(const Formula& a, const Formula& b) {
    return Formula::binary(Term::Op::Modulo, a, b);
}

}  // namespace tileplan::ascend_c
