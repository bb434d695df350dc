#include "planner_core/frontend/python_kernel/term_maker.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

namespace tileplan::pykernel {
namespace {

/// A formula that nests deeper is an unknown from there on.
constexpr int kDeepestTerm = 64;

/// The operators that mean the same in both.
std::optional<Term::Op> termOperatorOf(py::Op op) {
    constexpr std::pair<py::Op, Term::Op> kSame[] = {
        {py::Op::Add, Term::Op::Add},         {py::Op::Sub, Term::Op::Subtract},  {py::Op::Mult, Term::Op::Multiply},
        {py::Op::FloorDiv, Term::Op::Divide}, {py::Op::Mod, Term::Op::Modulo},    {py::Op::BitAnd, Term::Op::BitAnd},
        {py::Op::BitOr, Term::Op::BitOr},     {py::Op::BitXor, Term::Op::BitXor}, {py::Op::Lt, Term::Op::Less},
        {py::Op::Eq, Term::Op::Equal}};
    const auto* found = std::ranges::find(kSame, op, &std::pair<py::Op, Term::Op>::first);
    return found == std::end(kSame) ? std::nullopt : std::optional(found->second);
}

}  // namespace

TermMaker::TermMaker(const Launch& launch, Terms& terms) : launch_(launch), terms_(terms) {
    for (int loop = 0; loop < std::ssize(launch.scopes); ++loop) {
        for (std::size_t axis = 0; axis < launch.scopes[loop].indices.size(); ++axis) {
            indices_[launch.scopes[loop].indices[axis].object()] = {loop, axis};
        }
    }
    for (const Operation& operation : launch.operations) {
        for (const Operand& operand : operation.operands) {
            if (operand.kind != Access::Kind::Read && operand.part.buffer->isGlobal()) {
                written_.insert(operand.part.buffer);
            }
        }
    }
}

TermId TermMaker::of(py::Value value, int scope) {
    if (const auto constant = value.asInt()) {
        return terms_.constant(*constant);
    }
    const auto* opaque = value.as<py::Opaque>();
    if (opaque == nullptr) {
        // Below the serials of all objects, so that it equals no other unknown.
        const TermId passes = passesAround(std::numeric_limits<std::uint32_t>::max(), scope);
        return terms_.add({Term::Op::Unknown, -terms_.size() - 1, {passes, kNoTerm, kNoTerm}});
    }
    if (const auto known = made_.find(opaque); known != made_.end()) {
        return known->second;
    }
    TermId term = kNoTerm;
    if (const auto index = indices_.find(opaque); index != indices_.end()) {
        term = ofLoopIndex(index->second.first, index->second.second);
    } else if (const auto domain = launch_.domains.find(opaque); domain != launch_.domains.end()) {
        term = terms_.add({Term::Op::Index, opaque->serial, {terms_.constant(domain->second.end), kNoTerm, kNoTerm}});
    } else if (depth_ < kDeepestTerm) {
        ++depth_;
        term = opaque->op == py::Op::None ? ofCall(*opaque, scope) : ofOperator(*opaque, scope);
        --depth_;
    }
    return made_[opaque] = term != kNoTerm ? term : unknown(opaque->serial, scope);
}

TermId TermMaker::passesOf(int loop) {
    const Scope& scope = launch_.scopes[loop];
    TermId passes = scope.passes ? terms_.constant(*scope.passes) : kNoTerm;
    if (!scope.passes && scope.counts.size() == 1 && !scope.counts.front().isNone()) {
        passes = of(scope.counts.front(), scope.parent);
    }
    return passes;
}

TermId TermMaker::ofOperator(const py::Opaque& value, int scope) {
    const TermId left = of(value.left, scope);
    switch (value.op) {
        case py::Op::Not:
            return isZero(left);
        case py::Op::UAdd:
            return left;
        case py::Op::USub:
            return terms_.binary(Term::Op::Subtract, terms_.constant(0), left);
        default:
            break;
    }
    const TermId right = of(value.right, scope);
    const std::int64_t shift = terms_.valueOf(right).value_or(-1);
    switch (value.op) {
        case py::Op::And:
            return terms_.add({Term::Op::Select, 0, {left, right, terms_.constant(0)}});
        case py::Op::Or:
            return terms_.add({Term::Op::Select, 0, {left, terms_.constant(1), right}});
        case py::Op::NotEq:
            return isZero(terms_.binary(Term::Op::Equal, left, right));
        case py::Op::Gt:
            return terms_.binary(Term::Op::Less, right, left);
        case py::Op::GtE:
            return isZero(terms_.binary(Term::Op::Less, left, right));
        case py::Op::LtE:
            return isZero(terms_.binary(Term::Op::Less, right, left));
        case py::Op::LShift:
        case py::Op::RShift:
            return shift < 0 || shift >= std::numeric_limits<std::int32_t>::digits
                       ? kNoTerm
                       : terms_.binary(value.op == py::Op::LShift ? Term::Op::Multiply : Term::Op::Divide, left,
                                       terms_.constant(std::int64_t{1} << shift));
        default:
            break;
    }
    const std::optional<Term::Op> op = termOperatorOf(value.op);
    return op ? terms_.binary(*op, left, right) : kNoTerm;
}

TermId TermMaker::ofCall(const py::Opaque& value, int scope) {
    const std::span<const py::Value> arguments = argumentsOf(value);
    const bool isLeast = value.word == "min" || value.word == "Min";
    if ((isLeast || value.word == "max" || value.word == "Max") && arguments.size() == 2) {
        return terms_.binary(isLeast ? Term::Op::Min : Term::Op::Max, of(arguments[0], scope), of(arguments[1], scope));
    }
    if ((value.word == "if_then_else" || value.word == "Select") && arguments.size() == 3) {
        return terms_.add(
            {Term::Op::Select, 0, {of(arguments[0], scope), of(arguments[1], scope), of(arguments[2], scope)}});
    }
    if (value.word == "cast" && arguments.size() == 2) {
        const auto type = dataTypeOf(arguments[1]);
        const bool keepsIt = type && type->name.find("int") != std::string::npos && type->bits >= 32;
        return keepsIt ? of(arguments[0], scope) : kNoTerm;
    }
    return value.word == "load" ? ofLoad(value, scope) : kNoTerm;
}

/// An element is the same each time that it is read, until something writes its buffer.
TermId TermMaker::ofLoad(const py::Opaque& value, int scope) {
    const Part element = *partOf(argumentsOf(value).front());
    const Buffer& buffer = *element.buffer;
    if (buffer.isVariable()) {
        return terms_.add({Term::Op::Variable, value.serial});
    }
    if (buffer.isGlobal() && written_.contains(&buffer)) {
        return kNoTerm;
    }
    TermId loaded = kNoTerm;
    if (!buffer.isGlobal()) {
        // Any pass of a loop around the load may write it.
        const auto writes = static_cast<std::uint32_t>(argumentsOf(value).back().asInt().value_or(0));
        loaded = terms_.add(
            {Term::Op::Unknown, buffer.serial, {terms_.constant(writes), passesAround(value.serial, scope), kNoTerm}});
    }
    for (const Axis& axis : element.axes) {
        loaded = terms_.add({Term::Op::Unknown, buffer.serial, {of(axis.start, scope), loaded, kNoTerm}});
    }
    return loaded;
}

std::vector<Assignment> TermMaker::assignments() {
    const std::vector<VariableUse>& uses = launch_.variableUses;
    const auto variableOf = [&](const VariableUse& use) {
        return terms_.add({Term::Op::Variable, launch_.allocations[use.allocation].buffer->serial});
    };
    // By the serial of what they assign to: a load to its result, and a store to the variable.
    std::unordered_multimap<std::int64_t, std::size_t> waiting;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        waiting.emplace(
            uses[i].stores ? launch_.allocations[uses[i].allocation].buffer->serial : uses[i].value.object()->serial,
            i);
    }
    std::map<std::size_t, Assignment> made;
    // The terms grow meanwhile.
    for (TermId id = 0; id < terms_.size() && !uses.empty(); ++id) {
        if (terms_[id].op != Term::Op::Variable) {
            continue;
        }
        for (auto [entry, end] = waiting.equal_range(terms_[id].value); entry != end; ++entry) {
            const VariableUse& use = uses[entry->second];
            made[entry->second] = {use.scope, use.nextScope, id,
                                   use.stores ? of(use.value, use.scope) : variableOf(use)};
        }
    }
    std::vector<Assignment> ordered;
    std::ranges::transform(made, std::back_inserter(ordered), [](const auto& entry) { return entry.second; });
    return ordered;
}

/// The last axis runs fastest.
TermId TermMaker::ofLoopIndex(int loop, std::size_t axis) {
    const Scope& scope = launch_.scopes[loop];
    const auto isKnown = [](py::Value count) { return count.asInt() > 0; };
    if (scope.counts.size() == 1 && !scope.counts.front().isNone()) {
        return passOf(loop);
    }
    if (!scope.passes || !std::ranges::all_of(scope.counts, isKnown)) {
        return unknown(scope.indices[axis].object()->serial, loop);
    }
    TermId index = passOf(loop);
    for (std::size_t inner = axis + 1; inner < scope.counts.size(); ++inner) {
        index = terms_.binary(Term::Op::Divide, index, of(scope.counts[inner], scope.parent));
    }
    return axis == 0 ? index : terms_.binary(Term::Op::Modulo, index, of(scope.counts[axis], scope.parent));
}

TermId TermMaker::unknown(std::uint32_t serial, int scope) {
    return terms_.add({Term::Op::Unknown, serial, {passesAround(serial, scope), kNoTerm, kNoTerm}});
}

TermId TermMaker::passesAround(std::uint32_t serial, int scope) {
    TermId passes = kNoTerm;
    for (; scope >= 0; scope = launch_.scopes[scope].parent) {
        const Scope& around = launch_.scopes[scope];
        const py::Object* start = (around.indices.empty() ? around.condition : around.indices.front()).object();
        if (around.kind == TraceScope::Kind::Loop && (start == nullptr || start->serial <= serial)) {
            passes = terms_.add({Term::Op::Unknown, scope, {passOf(scope), passes, terms_.constant(0)}});
        }
    }
    return passes;
}

TermId TermMaker::isZero(TermId term) {
    return terms_.binary(Term::Op::Equal, term, terms_.constant(0));
}

/// Of the innermost loop that is, or holds, the scope; kNoTerm if there is none.
TermId TermMaker::passOf(int loop) {
    int depth = -1;
    for (; loop >= 0; loop = launch_.scopes[loop].parent) {
        depth += launch_.scopes[loop].kind == TraceScope::Kind::Loop ? 1 : 0;
    }
    return depth < 0 ? kNoTerm : terms_.add({Term::Op::Pass, depth});
}

}  // namespace tileplan::pykernel
