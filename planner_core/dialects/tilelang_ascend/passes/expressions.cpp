#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"

#include <algorithm>
#include <array>

namespace tileplan::tilelang_ascend {

namespace {

using py::Op;
using py::Value;

/// Whether a term keeps the value that holds it from being put in the place of its name.
bool needsName(Value term) {
    constexpr std::array<std::string_view, 9> kPure{"",       "min",      "Min",    "max", "Max", "if_then_else",
                                                    "Select", "symbolic", "dynamic"};
    const auto* opaque = term.as<py::Opaque>();
    return opaque == nullptr ? term.as<pykernel::PartValue>() != nullptr || term.is(py::Type::Float)
                             : std::ranges::find(kPure, opaque->word) == kPure.end();
}

}  // namespace

void findLets(Draft& draft) {
    for (const pykernel::Binding& binding : draft.launch.bindings) {
        const auto* value = binding.value.as<py::Opaque>();
        bool isKept = value->op >= Op::Eq || value->op == Op::And || value->op == Op::Or || value->op == Op::Not;
        SeenTerms seen;
        if (!isConstant(binding.value)) {
            forEachTerm(draft, binding.value, seen, [&](Value term) {
                isKept = isKept || (!draft.lets.contains(term.object()) && needsName(term));
            });
        }
        if (isKept) {
            draft.lets.try_emplace(value, &binding);
        }
    }
}

bool isConstant(Value value) {
    const auto* opaque = value.as<py::Opaque>();
    for (; opaque != nullptr && (opaque->op == Op::USub || opaque->word == "cast"); opaque = value.as<py::Opaque>()) {
        value = opaque->op == Op::USub ? opaque->left : pykernel::argumentsOf(*opaque).front();
    }
    return value.isNumber() || value.isUnknown() ||
           (opaque != nullptr && (opaque->word == "infinity" || opaque->word.ends_with("_value")));
}

const pykernel::Part* loadOf(const Draft& draft, Value value) {
    if (const auto* opaque = value.as<py::Opaque>()) {
        value =
            opaque->word == "load" && !draft.lets.contains(opaque) ? pykernel::argumentsOf(*opaque).front() : Value();
    }
    const auto* element = value.is(py::Type::Native) ? value.as<pykernel::PartValue>() : nullptr;
    return element != nullptr ? &element->part : nullptr;
}

void forEachTerm(const Draft& draft, Value value, SeenTerms& seen, const std::function<void(Value)>& visit) {
    std::vector<Value> open{value};
    while (!open.empty()) {
        const Value term = open.back();
        open.pop_back();
        if (term.object() != nullptr && !seen.insert(term.object()).second) {
            continue;
        }
        visit(term);
        const auto* opaque = term.as<py::Opaque>();
        if (const pykernel::Part* element = loadOf(draft, term)) {
            for (const pykernel::Axis& axis : element->axes) {
                open.push_back(axis.start);
            }
        } else if (opaque != nullptr && opaque->op != Op::None && !draft.lets.contains(opaque)) {
            open.insert(open.end(), {opaque->right, opaque->left});
        } else if (opaque != nullptr && !draft.lets.contains(opaque)) {
            const std::span<const Value> arguments = pykernel::argumentsOf(*opaque);
            open.insert(open.end(), arguments.rbegin(), arguments.rend());
        }
    }
}

std::vector<const pykernel::Part*> loadsIn(const Draft& draft, Value value) {
    std::vector<const pykernel::Part*> loads;
    SeenTerms seen;
    forEachTerm(draft, value, seen, [&](Value term) {
        if (const pykernel::Part* element = loadOf(draft, term)) {
            loads.push_back(element);
        }
    });
    return loads;
}

bool isSameElement(const pykernel::Part& a, const pykernel::Part& b) {
    const auto same = [](py::Value one, py::Value other) { return one.identical(other); };
    const auto skipFirst = [](const pykernel::Part& part) {
        return std::span(part.buffer->shape).subspan(part.buffer->shape.empty() ? 0 : 1);
    };
    return std::ranges::equal(a.axes, b.axes, same, &pykernel::Axis::start, &pykernel::Axis::start) &&
           std::ranges::equal(skipFirst(a), skipFirst(b), same);
}

void forEachTerm(const Draft& draft, const Statement& statement, const std::function<void(Value)>& visit) {
    SeenTerms seen;
    const auto add = [&](Value value) { forEachTerm(draft, value, seen, visit); };
    if (const auto* let = statement.kind == Statement::Kind::Let ? statement.value.as<py::Opaque>() : nullptr) {
        std::ranges::for_each(pykernel::argumentsOf(*let), add);
        std::ranges::for_each(std::array{let->left, let->right}, add);
    } else {
        add(statement.value);
    }
    if (statement.operation != nullptr || statement.scope != nullptr) {
        const py::Arguments& given =
            statement.operation != nullptr ? statement.operation->arguments : statement.scope->arguments;
        std::ranges::for_each(given.values(), add);
    }
    for (const Touch& touch : statement.touches) {
        for (const pykernel::Axis& axis : touch.part->axes) {
            add(axis.start);
            add(axis.extent);
        }
    }
}

bool mentions(const Draft& draft, Value value, Value variable) {
    SeenTerms seen;
    forEachTerm(draft, value, seen, [](Value) {});
    return seen.contains(variable.object());
}

}  // namespace tileplan::tilelang_ascend
