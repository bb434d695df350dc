#include "planner_core/rewrite/python/places.h"

#include <algorithm>
#include <string>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/presence.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// One thing on which it hangs whether, and how often, a statement runs. Two `if`s with one test are alike.
struct Control {
    /// The first statement of a block that is no arm of an `if`.
    const Node* block = nullptr;
    std::string condition;

    bool operator==(const Control&) const = default;
};

/// From the statement outwards, up to and with its function's body.
std::vector<Control> controlsOf(const Node& statement) {
    std::vector<Control> controls;
    for (const Node* node = &statement; node->parent && node->kind != Kind::FunctionDef; node = node->parent) {
        if (!node->isStatement()) {
            continue;
        }
        const Node& parent = *node->parent;
        const py::Nodes block = blockOf(*node);
        if (parent.kind == Kind::If) {
            controls.push_back({nullptr, conditionText(*parent.test, block.data() == parent.body.data())});
        } else if (parent.kind != Kind::With) {
            controls.push_back({block.front(), ""});
        }
    }
    return controls;
}

bool isConditional(const Binding& binding) {
    return !binding.guard.empty() || std::ranges::count(controlsOf(*binding.statement), nullptr, &Control::block) > 0;
}

/// Whether `variable` is bound after the statement, whichever way its conditions go.
bool alwaysBinds(const Node& statement, std::string_view variable) {
    if (statement.kind != Kind::If) {
        return statement.kind == Kind::Assign && !assignmentsOf(statement, variable).empty();
    }
    const auto binds = [&](const Node* inner) { return alwaysBinds(*inner, variable); };
    return std::ranges::any_of(statement.body, binds) && std::ranges::any_of(statement.orElse, binds);
}

/// Whether it belongs with the allocations at the head of a kernel.
bool declares(const Node& statement) {
    const bool simple = statement.kind == Kind::Assign || statement.kind == Kind::Expr;
    const std::string_view callee = simple ? statement.value->calleeName() : "";
    return callee.starts_with("alloc_") || callee.starts_with("annotate_") || callee == "view" || callee == "reshape";
}

}  // namespace

bool isSteady(const Binding& binding) {
    return std::ssize(binding.storages) == binding.runs;
}

const Binding* bestBinding(const AnnotationMap& map, StorageId storage) {
    if (storage >= std::ssize(map.bindingsOf)) {
        return nullptr;
    }
    // The outermost name is the kernel's own, where a helper's may serve other kernels too. But only an entry under
    // the allocation's own condition is right for every value of the parameters.
    const Binding* best = nullptr;
    for (const int index : map.bindingsOf[storage]) {
        const Binding& binding = map.bindings[index];
        if (binding.runs == 1 && isConditional(binding)) {
            return &binding;
        }
        if (!best || binding.runs == 1 || (best->runs > 1 && isSteady(binding))) {
            best = &binding;
        }
    }
    return best;
}

Places::Places(const AnnotationMap& map, Usage& usage, bool oneCall) : map_(map), usage_(usage), oneCall_(oneCall) {
    for (const MapCall& call : map.calls) {
        if (call.node) {
            annotations_.emplace(call.node->statement(), call.subject);
        }
    }
    for (const Binding& binding : map.bindings) {
        allocations_.insert(binding.statement);
    }
}

bool Places::fits(const Binding& binding, const Node& statement) {
    if (statement.begin < binding.statement->end) {
        return false;
    }
    std::vector<Control> controls = controlsOf(*binding.statement);
    if (!binding.guard.empty()) {
        controls.insert(controls.begin(), {nullptr, binding.guard});
    }
    // TileLang lets no name outlive the `with` that it was bound in.
    const Node* scope = binding.statement->enclosing(Kind::With);
    const bool inScope =
        scope == statement.enclosing(Kind::With) || (oneCall_ && (!scope || scope->contains(statement)));
    const Node* rebound = rebinding(binding);
    return inScope && controls == controlsOf(statement) && (!rebound || rebound->begin >= statement.begin);
}

const Binding* Places::bindingFor(StorageId storage, const Node* call) {
    const Binding* binding = bestBinding(map_, storage);
    binding = binding ? &guarded(*binding, *map_.tree->root) : nullptr;
    if (!binding || !call || binding->runs != 1 || !binding->guard.empty()) {
        return binding;
    }
    const Node* statement = binding->statement;
    while (statement->parent->kind == Kind::If && statement->parent->end <= call->begin &&
           alwaysBinds(*statement->parent, binding->variable)) {
        statement = statement->parent;
    }
    if (statement == binding->statement) {
        return binding;
    }
    changed_.emplace_back(*binding).statement = statement;
    return &changed_.back();
}

const Binding& Places::guarded(const Binding& binding, const Node& site) {
    Binding& copy = changed_.emplace_back(binding);
    // A condition that has an effect cannot be tested a second time.
    if (!binding.guard.empty() && binding.statement->any([&](const Node& node) {
            return node.kind == Kind::IfExp && !usage_.isPure(*node.test);
        })) {
        copy.guard.clear();
    }
    const bool unfinished = isLoop(*binding.statement) && binding.statement->contains(site);
    copy.guard = both(copy.guard, presenceTest(copy, usage_, unfinished));
    return copy;
}

const Binding& Places::under(const std::string& condition, const Binding& binding) {
    changed_.emplace_back(binding).guard = both(condition, binding.guard);
    return changed_.back();
}

std::optional<std::string> Places::conditionFor(const Binding& binding, const Node& statement) {
    const Node& function = functionOf(*binding.statement);
    const Node* rebound = rebinding(binding);
    const bool inOrder = binding.statement->begin < statement.begin && (!rebound || rebound->begin >= statement.begin);
    if (&usage_.ownerOf(binding.variable, statement) != &usage_.ownerOf(binding.variable, *binding.statement) ||
        (&function == &functionOf(statement) ? !inOrder : rebound != nullptr)) {
        return std::nullopt;
    }
    const std::vector<Control> holding = controlsOf(statement);
    std::string condition;
    const auto require = [&](const std::string& test) {
        condition = std::ranges::count(holding, test, &Control::condition) > 0 ? condition : both(test, condition);
    };
    require(binding.guard);
    for (const Node* node = binding.statement; !node->parent->contains(statement); node = node->parent) {
        const Node& parent = *node->parent;
        if (parent.kind != Kind::If || !usage_.isPure(*parent.test)) {
            return std::nullopt;
        }
        require(conditionText(*parent.test, blockOf(*node).data() == parent.body.data()));
    }
    return condition;
}

const Node& Places::lastValid(const Binding& binding) {
    const py::Nodes block = blockOf(*binding.statement);
    const Node* rebound = rebinding(binding);
    return rebound ? **std::prev(std::ranges::upper_bound(block, rebound->begin, {}, &Node::end)) : *block.back();
}

const Node& Places::anchor(AnnotationKind subject, const Node& first, const Node& last) const {
    const py::Nodes block = blockOf(first);
    const std::size_t from = indexIn(block, first);
    const std::size_t to = indexIn(block, last);
    std::size_t declared = from;
    for (std::size_t index = from + 1; index <= to; ++index) {
        // Counts come right before offsets.
        if (const auto found = annotations_.find(block[index]);
            found != annotations_.end() && found->second != subject) {
            return *block[subject == AnnotationKind::Offsets ? index : index - 1];
        }
        const bool allocates = allocations_.contains(block[index]);
        if (index == declared + 1 ? allocates || declares(*block[index]) : allocates && oneCall_) {
            declared = index;
        }
    }
    return *block[declared];
}

const std::vector<const Node*>& Places::assignments(const Node& function, std::string_view variable) {
    const auto [slot, isNew] = assignments_.try_emplace(&function);
    auto& byName = slot->second;
    if (isNew) {
        visitAssigned(function,
                      [&](std::string_view name, const Node& statement) { byName[name].push_back(&statement); });
    }
    return byName[variable];
}

const Node* Places::rebinding(const Binding& binding) {
    const auto& statements = assignments(functionOf(*binding.statement), binding.variable);
    const auto next = std::ranges::lower_bound(statements, binding.statement->end, {}, &Node::begin);
    return next == statements.end() ? nullptr : *next;
}

}  // namespace tileplan::annotations
