#include <algorithm>

#include "planner_core/frontend/python/eval/eval.h"

// What a call of code that is not evaluated gives, and what it may change.
namespace tileplan::py {
namespace {

constexpr std::string_view kReporting[] = {"print", "log",   "info",  "debug", "warn",   "error", "dump",
                                           "save",  "write", "check", "valid", "assert", "test",  "run"};
constexpr std::string_view kChanging[] = {"append", "extend", "insert",  "pop", "popitem", "remove",    "discard",
                                          "clear",  "sort",   "reverse", "add", "update",  "setdefault"};

/// Makes unknown those of the `assigned` variables that a `global` or a `nonlocal` names.
void doubtDeclared(In in, const Function& function, const Node& declaration, Nodes assigned, Value cause) {
    for (const Node* variable : declaration.items) {
        if (std::ranges::count(assigned, variable->name, &Node::name) == 0) {
            continue;
        }

        Scope* home = declaration.kind == NodeKind::Global ? &function.closure->module->scope : function.closure;
        while (home->parent != nullptr && !home->variables.find(variable->name)) {
            home = home->parent;
        }
        store(in, home->variables, home->serial, variable->name,
              nameValue(in, variable->name.text, blend(in, {cause}), false));
    }
}

/// Unknown code may call a function that it is handed, so what that function's text changes outside it is unknown.
void doubtWhatItChanges(In in, const Function& function, Value cause) {
    std::vector<const Node*> locals(function.node->items.begin(), function.node->items.end());
    for (const Node* statement : function.node->body) {
        std::ranges::copy(boundNames(*statement), std::back_inserter(locals));
    }
    function.node->any([&](const Node& node) {
        spend(in, 1);
        if ((node.kind == NodeKind::Global || node.kind == NodeKind::Nonlocal) &&
            node.enclosing(NodeKind::FunctionDef) == function.node) {
            doubtDeclared(in, function, node, locals, cause);
        }
        const bool isAttribute = node.kind == NodeKind::Attribute;
        const bool stores = (isAttribute || node.kind == NodeKind::Subscript) && node.isTarget();
        const bool changes = stores || (isAttribute && std::ranges::count(kChanging, node.name.text) > 0);
        if (!changes || node.value->kind != NodeKind::Name ||
            std::ranges::count(locals, node.value->name, &Node::name) > 0) {
            return false;
        }
        const Value object = function.closure->lookUp(node.value->name).value_or(Value());
        if (auto* instance = object.as<Instance>(); instance != nullptr && stores && isAttribute) {
            store(in, instance->attributes, instance->serial, node.name, blend(in, {cause}));
        } else {
            doubt(in, object, cause);
        }
        return false;
    });
}

}  // namespace

void Interpreter::doubtArguments(const Arguments& args, Value result) {
    const Node* call = currentCall();
    if (call == nullptr || call->parent->kind != NodeKind::Expr || state_->pace == Pace::Skim) {
        return;
    }
    // `vendor.fill(sizes)`, whose result is dropped, is there to change something, unless its name says that it
    // reports.
    const std::string_view name = call->calleeName();
    if (std::ranges::none_of(kReporting,
                             [&](std::string_view word) { return name.find(word) != std::string_view::npos; })) {
        for (const Value argument : args.values()) {
            doubt(*this, argument, result);
        }
    }
}

Value callOpaque(In in, Opaque& callee, Args args) {
    if (callee.type == Type::RunTime) {
        return reach(in, callee, "()", args.values());
    }
    const std::optional<Value> hosted = in.state().host.callUnknown(in, callee, args);
    const Value result = hosted ? *hosted : reach(in, callee, "()", args.values());
    if (!result.isUnknown() || in.state().pace == Pace::Skim) {
        return result;
    }
    if (!hosted) {
        notePossibleError(in, result, nullptr);
        in.doubtArguments(args, result);
    }
    for (const Value argument : args.values()) {
        const auto* function = argument.as<Function>();
        const bool isDecorated = function != nullptr && std::ranges::count(function->node->extra, in.currentCall()) > 0;
        if (function != nullptr && !isDecorated) {
            doubtWhatItChanges(in, *function, result);
        }
    }
    return result;
}

}  // namespace tileplan::py
