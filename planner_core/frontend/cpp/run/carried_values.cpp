#include "planner_core/frontend/cpp/run/carried_values.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tileplan::ascend_c {
namespace {

/// A loop that carries more gets no formulas for them.
constexpr std::size_t kMostSolved = 256;
/// The most variables that hand their values round, and the longest chain of them that follow one another.
constexpr std::size_t kLongestChain = 4;

}  // namespace

void CarriedValues::noteStarts(const Memory::Changes& changes) {
    const auto known = std::ssize(cells_);
    for (const auto& entry : changes) {
        Cell* cell = entry.first;
        if (cell->age < age_ && !starts_.contains(cell)) {
            starts_[cell] = {facetsOf(cell->value), cell->value.window.allocations.size()};
            cells_.push_back(cell);
        }
    }
    std::ranges::sort(cells_.begin() + known, cells_.end(), {}, &Cell::number);
}

void CarriedValues::assign(const Variable& variable, const Formula& formula) {
    if (variable.facet == 0 && variable.cell->isEscaped) {
        return;
    }
    Value value = variable.cell->value;
    Facets facets = facetsOf(value);
    facets[variable.facet] = formula;
    setFacets(value, facets);
    memory_.set(*variable.cell, std::move(value));
}

bool CarriedValues::standIn() {
    bool grows = false;
    for (Cell* cell : cells_) {
        Start& start = starts_[cell];
        const std::size_t allocations = cell->value.window.allocations.size();
        grows = std::exchange(start.allocations, allocations) != allocations || grows;
        const Facets now = facetsOf(cell->value);
        for (std::size_t i = 0; i < now.size(); ++i) {
            const bool matters =
                i == 0 ? cell->value.isUnknown() && allocations == 0 && !cell->isEscaped : allocations > 0;
            if (matters && (!now[i] || now[i] != start.facets[i]) && !std::exchange(start.varies[i], true)) {
                variables_.push_back({cell, i, start.facets[i], tracer_.unknown()});
                grows = true;
            }
        }
    }
    for (const Variable& variable : variables_) {
        assign(variable, variable.standIn);
    }
    return grows;
}

const CarriedValues::Variable* CarriedValues::find(const Formula& standIn) const {
    const auto found = standIn.operandsOf(Term::Op::Unknown) != nullptr && variables_.size() <= kMostSolved
                           ? std::ranges::find(variables_, standIn, &Variable::standIn)
                           : variables_.end();
    return found == variables_.end() ? nullptr : &*found;
}

Formula CarriedValues::withSolved(const Formula& formula) const {
    return formula.replaced([&](const Formula& part) {
        const Variable* variable = find(part);
        return variable ? variable->solved : Formula();
    });
}

Formula CarriedValues::solveOne(const Variable& variable) const {
    // `swap(a, b)`
    std::vector<Formula> starts{variable.start};
    for (const Variable* other = find(variable.next); other && starts.size() <= kLongestChain;
         other = find(other->next)) {
        if (other == &variable) {
            return Formula::lookUp(pass_ % Formula::of(std::ssize(starts)), starts);
        }
        starts.push_back(other->start);
    }
    const Formula next = withSolved(variable.next);
    // `last = i`
    if (!next.contains(variable.standIn)) {
        const auto isOpen = [&](const Variable& other) { return next.contains(other.standIn); };
        return std::ranges::any_of(variables_, isOpen)
                   ? Formula()
                   : Formula::select(pass_.truth(), next.replaced(pass_, pass_ - Formula::of(1)), variable.start);
    }
    // `i += step`
    if (const Formula step = next.replaced(variable.standIn, Formula::of(0));
        next.slopeIn(variable.standIn).constant() == 1 && !step.contains(pass_)) {
        return variable.start + step * pass_;
    }
    // `ping = 1 - ping`
    return Formula::iterated(variable.standIn, next, variable.start, pass_);
}

void CarriedValues::solve(const Memory::Changes& changes) {
    for (Variable& variable : variables_) {
        const auto changed = changes.find(variable.cell);
        variable.next = changed == changes.end() ? variable.standIn : facetsOf(changed->second)[variable.facet];
    }
    for (std::size_t round = 0; round < kLongestChain && variables_.size() <= kMostSolved; ++round) {
        for (Variable& variable : variables_) {
            if (!variable.solved && variable.next && variable.start && !variable.next.hasVariable()) {
                variable.solved = solveOne(variable);
            }
        }
    }
}

Formula CarriedValues::countPasses(const Formula& test) const {
    using Op = Term::Op;
    // The same test, at the start of the pass.
    const Formula first = withSolved(test.replaced([&](const Formula& part) {
        const auto found = std::ranges::find(variables_, part, &Variable::next);
        return found != variables_.end() && part.contains(found->standIn) ? found->standIn : Formula();
    }));
    const Formula::Operands* sides = first.operandsOf(Op::Less);
    if (const Formula::Operands* negated = first.operandsOf(Op::Equal); negated && (*negated)[1].constant() == 0) {
        sides = (*negated)[0].operandsOf(Op::Equal);
    }
    if (sides == nullptr || first.hasVariable()) {
        return {};
    }
    const Formula distance = (*sides)[1] - (*sides)[0];
    const Formula step = Formula::of(0) - distance.slopeIn(pass_);
    // `i != n` is sure to end only if it counts up by one.
    const bool ends = first.operandsOf(Op::Less) ? step.constant().value_or(1) > 0 : step.constant() == 1;
    const Formula rounded = (distance.replaced(pass_, Formula::of(0)) + (step - Formula::of(1))) / step;
    return ends ? Formula::binary(Op::Max, Formula::of(0), rounded) : Formula();
}

void CarriedValues::finish(const Tracer::Mark& mark, const Formula& passes) {
    for (Variable& variable : variables_) {
        Formula last = variable.solved.replaced(pass_, passes);
        if (!variable.solved && variable.start && variable.next && variables_.size() <= kMostSolved) {
            std::tie(variable.solved, last) = tracer_.addCarried(mark, variable.start, variable.next);
        }
        assign(variable, passes ? last : Formula());
    }
    tracer_.rework(mark, [&](const Formula& formula) { return withSolved(formula); });
}

}  // namespace tileplan::ascend_c
