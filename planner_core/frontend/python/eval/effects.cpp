// What code may change, without evaluating it. Any use of a name may change what the name holds, but for the few forms
// that are known only to read.

#include <algorithm>
#include <set>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/library/library.h"
#include "planner_core/frontend/python/packages.h"

namespace tileplan::py {
namespace {

/// Built-ins that neither change nor return a container that they are given, and such methods of containers.
constexpr std::string_view kReadingFunctions[] = {"all",  "any",    "dict", "enumerate", "isinstance", "len",
                                                  "list", "max",    "min",  "print",     "repr",       "reversed",
                                                  "set",  "sorted", "str",  "sum",       "tuple",      "zip"};
constexpr std::string_view kReadingMethods[] = {"copy", "count", "get", "index", "items", "keys", "values"};
/// Built-ins that reach variables which the text does not name.
constexpr std::string_view kReflective[] = {"__import__", "eval", "exec", "globals"};

class EffectFinder {
public:
    EffectFinder(In in, const Node& code, Scope& scope) : in_(in), code_(code), scope_(scope) {
        if (isFunction() && scope.node != &code) {
            findLocals();
        }
    }

    Effects all() {
        visit([&](const Node& node) {
            if (node.kind == NodeKind::Global || node.kind == NodeKind::Nonlocal) {
                declaration(node);
            } else if (node.kind == NodeKind::Alias) {
                imported(node);
            } else if (node.kind == NodeKind::Name && !locals_.contains(node.name.text)) {
                freeName(node);
            }
        });
        return std::move(effects_);
    }

    Effects on(const Loan& loan) {
        visit([&](const Node& node) {
            if (node.kind == NodeKind::Name && node.name == loan.parameter->name) {
                use(node, loan.value);
            } else if (node.kind == NodeKind::Name && (node.name == "super" || node.name == "locals")) {
                effects_.changed.push_back(loan.value);
            }
        });
        return std::move(effects_);
    }

private:
    bool isFunction() const { return code_.kind == NodeKind::FunctionDef || code_.kind == NodeKind::Lambda; }

    template <class F>
    void visit(const F& each) {
        std::vector<const Node*> pending{&code_};
        if (isFunction()) {
            pending =
                code_.value != nullptr ? std::vector{code_.value} : std::vector(code_.body.begin(), code_.body.end());
        }
        while (!pending.empty()) {
            const Node& node = *pending.back();
            pending.pop_back();
            spend(in_, 1);
            each(node);
            std::ranges::copy(node.children(), std::back_inserter(pending));
        }
    }

    static std::set<std::string_view> namesBoundIn(const Node& function) {
        std::set<std::string_view> names;
        for (const Node* statement : function.body) {
            for (const Node* binder : boundNames(*statement)) {
                names.insert(boundName(*binder).text);
            }
        }
        return names;
    }

    void findLocals() {
        locals_ = namesBoundIn(code_);
        for (const Node* parameter : code_.items) {
            locals_.insert(parameter->name.text);
        }
        visit([&](const Node& node) {
            if (node.parent->kind == NodeKind::Global || node.parent->kind == NodeKind::Nonlocal) {
                locals_.erase(node.name.text);
            }
        });
    }

    /// The variable that a name stands for. One that is bound nowhere yet will be a global.
    Change slotOf(const Name& name, bool global = false) const {
        Scope* home = &scope_;
        while (home->parent != nullptr && (global || !home->variables.find(name))) {
            home = home->parent;
        }
        return {&home->variables, home->serial, name, home->variables.find(name)};
    }

    void declaration(const Node& node) {
        const Node* function = node.enclosing(NodeKind::FunctionDef);
        const auto bound = function != nullptr ? namesBoundIn(*function) : std::set<std::string_view>();
        for (const Node* variable : node.items) {
            const Change slot = slotOf(variable->name, node.kind == NodeKind::Global);
            if (bound.contains(variable->name.text) && (node.kind == NodeKind::Global || slot.value)) {
                effects_.assigned.push_back(slot);
            }
        }
    }

    /// What an import binds is not followed, so one of the user's modules may lead to any of them.
    void imported(const Node& alias) {
        const Node& statement = *alias.parent;
        const std::string_view path = statement.kind == NodeKind::Import ? alias.name.text : statement.name.text;
        effects_.usesHost = true;
        if (statement.constant.asInt() > 0 || !isListedPackage(path)) {
            std::ranges::copy(finishedModules(in_), std::back_inserter(effects_.changed));
        }
    }

    void freeName(const Node& node) {
        const Change slot = slotOf(node.name);
        effects_.read.push_back(slot);
        if (slot.value) {
            use(node, *slot.value);
        } else if (std::ranges::count(kReflective, node.name.text) > 0 ||
                   (!isFunction() && (node.name == "locals" || node.name == "vars") && node.parent->items.empty())) {
            effects_.changed.emplace_back(scope_.module);
        } else {
            effects_.usesHost = effects_.usesHost || !findBuiltin(in_, node.name);
        }
    }

    /// An attribute, where finding it runs no code of the user's.
    std::optional<Value> peek(Value object, const Node& attribute) {
        const Name name = privateName(in_, attribute, attribute.name);
        if (auto* module = object.as<Module>(); module != nullptr && module->provide) {
            return moduleAttribute(in_, *module, name);
        }
        const Namespace* own = namespaceOf(object);
        if (const auto found = own != nullptr ? own->find(name) : std::nullopt; found && !object.is(Type::Class)) {
            return found;
        }
        Class* cls = object.is(Type::Instance) ? object.as<Instance>()->cls : object.as<Class>();
        const auto found = cls != nullptr ? cls->lookUp(name) : std::nullopt;
        if (!found || found->is(Type::Instance)) {
            return std::nullopt;
        }
        const auto* descriptor = found->as<Descriptor>();
        if (descriptor != nullptr && descriptor->kind <= Descriptor::Kind::CachedProperty) {
            effects_.called.emplace_back(in_.make<Method>(object, descriptor->getter));
            return Value();
        }
        return bindAttribute(in_, *found, object.is(Type::Instance) ? std::optional(object) : std::nullopt, *cls);
    }

    /// What a callee such as `helper` or `torch.zeros` is. The parts of a package stand for themselves by the package.
    std::optional<Value> resolve(const Node& callee) {
        if (callee.kind == NodeKind::Name) {
            return locals_.contains(callee.name.text) ? std::nullopt : slotOf(callee.name).value;
        }
        const auto object = callee.kind == NodeKind::Attribute ? resolve(*callee.value) : std::nullopt;
        return !object || isFixed(*object) ? object : peek(*object, callee);
    }

    bool onlyReads(const Node& callee, std::optional<Value> resolved) const {
        if (!resolved) {
            return callee.kind == NodeKind::Name && !locals_.contains(callee.name.text) &&
                   std::ranges::count(kReadingFunctions, callee.name.text) > 0;
        }
        const Module* module = resolved->as<Module>();
        const Opaque* unknown = resolved->as<Opaque>();
        const std::string package = module != nullptr ? module->name : unknown != nullptr ? unknown->path : "";
        return isFixed(*resolved) && (resolved->is(Type::Native) || resolved->is(Type::Str) ||
                                      isInert(package + "." + std::string(callee.lastName())));
    }

    /// Whether a call that is given `value` as `argument` is accounted for.
    bool passes(const Node& call, const Node& argument, Value value) {
        const std::optional<Value> callee = resolve(*call.value);
        const Method* method = callee.value_or(Value()).as<Method>();
        auto* function = (method != nullptr ? method->function : callee.value_or(Value())).as<Function>();
        if (function == nullptr) {
            // `max(a, b)` gives back one of its arguments.
            const bool chooses =
                call.items.size() + call.keys.size() > 1 && (call.calleeName() == "max" || call.calleeName() == "min");
            return !chooses && onlyReads(*call.value, callee) && isFlat(in_, value);
        }
        const Nodes parameters = function->node->items;
        auto parameter = std::ranges::find(parameters, argument.name, &Node::name);
        if (argument.kind != NodeKind::Keyword) {
            const auto position =
                std::ranges::find(call.items, &argument) - call.items.begin() + (method != nullptr ? 1 : 0);
            const bool plain = std::ranges::count(call.items, NodeKind::Starred, &Node::kind) == 0 &&
                               position < std::ssize(parameters) && parameters[position]->passing <= Passing::Either;
            parameter = plain ? parameters.begin() + position : parameters.end();
        }
        if (parameter == parameters.end() || (*parameter)->collects()) {
            return false;
        }
        effects_.lent.push_back({function, *parameter, value});
        return true;
    }

    void assignTo(const Node& target, Value object) {
        Namespace* space = target.kind == NodeKind::Attribute ? namespaceOf(object) : nullptr;
        const Name name = privateName(in_, target, target.name);
        const Class* cls = object.is(Type::Instance) ? object.as<Instance>()->cls : nullptr;
        if (space == nullptr || (cls != nullptr && (cls->lookUp("__setattr__") || cls->lookUp(name)))) {
            effects_.changed.push_back(object);
            return;
        }
        effects_.assigned.push_back({space, object.object()->serial, name});
        if (target.parent->kind == NodeKind::AugAssign) {
            effects_.changed.push_back(space->find(name).value_or(Value()));
        }
    }

    /// As use(). If a part may change, so may whatever is put in its place later, and the caller gives that place up.
    bool changes(const Node& part, Value value) {
        const std::size_t before = effects_.changed.size() + effects_.assigned.size();
        use(part, value);
        return effects_.changed.size() + effects_.assigned.size() > before;
    }

    void usePart(const Node& part, Value object) {
        const Dict* dict = object.as<Dict>();
        const bool isContainer = Sequence::holds(object.type()) || (dict != nullptr && dict->factory.isNone());
        if (part.isTarget() || part.parent->kind == NodeKind::Delete) {
            assignTo(part, object);
        } else if (part.kind == NodeKind::Attribute) {
            if (const auto found = peek(object, part)) {
                const bool isData = found->type() < Type::Function || found->is(Type::Instance);
                if (changes(part, *found) && isData && namespaceOf(object) != nullptr) {
                    effects_.assigned.push_back(
                        {namespaceOf(object), object.object()->serial, privateName(in_, part, part.name)});
                }
            } else if (!isContainer || std::ranges::count(kReadingMethods, part.name.text) == 0 ||
                       !isFlat(in_, object)) {
                effects_.changed.push_back(object);
            }
        } else if (isContainer && !settle(object).isOpaque() && part.other->kind != NodeKind::Slice) {
            for (const Value element : contentsOf(object)) {
                if (changes(part, element)) {
                    effects_.changed.push_back(object);
                }
            }
        } else if (!isContainer || !isFlat(in_, object)) {
            effects_.changed.push_back(object);
        }
    }

    /// Whether the code around an expression only looks at the elements of its value.
    static bool isOnlyRead(const Node& expression) {
        const Node& around = *expression.parent;
        switch (around.kind) {
            case NodeKind::For:
            case NodeKind::Comprehension:
            case NodeKind::Compare:
            case NodeKind::BinOp:
            case NodeKind::UnaryOp:
            case NodeKind::FormattedValue:
            case NodeKind::Starred:
                return true;
            case NodeKind::Keyword:
                return around.name.text.empty();
            case NodeKind::Assign:
                return around.items.size() == 1 && around.items.front()->kind == NodeKind::Tuple;
            default:
                return around.test == &expression;
        }
    }

    /// `expression` has this value.
    void use(const Node& expression, Value value) {
        spend(in_, 1);
        const Node& around = *expression.parent;
        const bool isOwner =
            around.value == &expression && (around.kind == NodeKind::Attribute || around.kind == NodeKind::Subscript);
        const Module* module = value.as<Module>();
        effects_.usesHost =
            effects_.usesHost || value.isUnknown() || (value.is(Type::Native) && value.as<Tensor>() == nullptr);
        if (isOwner && (module != nullptr || !isFixed(value))) {
            descend(in_, [&] {
                usePart(around, value);
                return true;
            });
            return;
        }
        const bool isBound = (expression.isTarget() && around.kind != NodeKind::AugAssign) ||
                             around.kind == NodeKind::Global || around.kind == NodeKind::Nonlocal;
        if (isBound || isFixed(value)) {
            return;
        }
        const Node& argument = around.kind == NodeKind::Keyword && !around.name.text.empty() ? around : expression;
        if (around.kind == NodeKind::Call && around.value == &expression) {
            (value.is(Type::Function) ? effects_.called : effects_.changed).push_back(value);
        } else if (argument.parent->kind == NodeKind::Call
                       ? !passes(*argument.parent, argument, value)
                       : !isOnlyRead(expression) || value.is(Type::Instance) || !isFlat(in_, value)) {
            effects_.changed.push_back(value);
        }
    }

    In in_;
    const Node& code_;
    Scope& scope_;
    std::set<std::string_view> locals_;
    Effects effects_;
};

}  // namespace

Effects effectsOf(In in, const Node& code, Scope& scope) {
    return EffectFinder(in, code, scope).all();
}

Effects effectsOn(In in, const Loan& loan) {
    return EffectFinder(in, *loan.function->node, *loan.function->closure).on(loan);
}

}  // namespace tileplan::py
