#include "planner_core/frontend/python/interpreter.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

bool isLiteral(const Node& expression) {
    static constexpr NodeKind kAllowed[] = {NodeKind::Module,  NodeKind::Expr,  NodeKind::Constant,
                                            NodeKind::UnaryOp, NodeKind::BinOp, NodeKind::Tuple,
                                            NodeKind::List,    NodeKind::Set,   NodeKind::Dict};
    return std::ranges::all_of(expression.tree->nodes, [](const Node& node) {
        return std::ranges::find(kAllowed, node.kind) != std::end(kAllowed);
    });
}

}  // namespace

const Node& parseExpression(In in, std::string_view text) {
    constexpr int kCostOfParsing = 1000;
    spend(in, kCostOfParsing + static_cast<std::int64_t>(text.size()) * 10);
    const std::size_t first = std::min(text.size(), text.find_first_not_of(" \t\n"));
    auto tree = parse(std::string(text.substr(first)));
    const Nodes body = tree->root->body;
    if (body.size() != 1 || body.front()->kind != NodeKind::Expr) {
        throw InputError(Message("{} is not an expression", stringRepr(abridged(text))));
    }
    in.state().trees.push_back(std::move(tree));
    return *body.front()->value;
}

Interpreter::Interpreter(Host& host, Options options) : state_(std::make_unique<State>(host, std::move(options))) {
    if (!state_->options.modules) {
        state_->options.modules = std::make_shared<ModuleCache>();
    }
    state_->frames.push_back(&state_->base);
    state_->base.scope = &module("")->scope;
}

Interpreter::~Interpreter() = default;

void Interpreter::setPace(Pace pace) {
    state_->pace = pace;
}

Value Interpreter::evaluate(const Node& expression) {
    const Setting restored(state_->node, &expression);
    return eval(*this, expression);
}

Value Interpreter::evaluate(const Node& expression, Scope& scope) {
    const Setting inside(state_->frame().scope, &scope);
    return evaluate(expression);
}

Value Interpreter::evaluate(std::string_view expression, Scope& scope) {
    return evaluate(parseExpression(*this, expression), scope);
}

std::optional<Value> Interpreter::annotation(const Function& function, std::size_t index) {
    const Node* node = function.node->items[index]->other;
    if (node == nullptr) {
        return std::nullopt;
    }
    if (node->kind != NodeKind::Constant || !node->constant.is(Type::Str)) {
        return evaluate(*node, *function.closure);
    }
    try {
        node = &parseExpression(*this, *node->constant.asString());
    } catch (const LimitError&) {
        throw;
    } catch (const InputError&) {
        return node->constant;
    }
    return evaluate(*node, *function.closure);
}

Value Interpreter::literal(std::string_view text) {
    constexpr std::size_t kDigitsThatFit = 18;
    if (!text.empty() && text.size() <= kDigitsThatFit &&
        text.find_first_not_of("0123456789") == std::string_view::npos) {
        return Value::integer(std::stoll(std::string(text)));
    }
    try {
        const Node& expression = parseExpression(*this, text);
        if (isLiteral(expression)) {
            return evaluate(expression);
        }
    } catch (const LimitError&) {
        throw;
    } catch (const InputError&) {
        return string(std::string(text));
    }
    return string(std::string(text));
}

std::span<Frame* const> Interpreter::frames() const {
    return std::span(state_->frames).subspan(1);
}
const Frame& Interpreter::frame() const {
    return state_->frame();
}

const Node* Interpreter::currentCall() const {
    return state_->frame().call;
}
const Node* Interpreter::currentNode() const {
    return state_->node;
}

std::vector<Guard> Interpreter::guards() const {
    std::vector<Guard> guards;
    guards.reserve(state_->forks.size());
    for (const Fork& fork : state_->forks) {
        guards.push_back(fork.guard);
    }
    state_->steps += static_cast<std::int64_t>(guards.size() / 4);
    return guards;
}

std::optional<Value> Interpreter::variable(const Name& name) const {
    return state_->scope().lookUp(name);
}
void Interpreter::setVariable(const Name& name, Value value) {
    bindName(*this, keep(name.text), value);
}

Scope& Interpreter::retain(Scope& scope) {
    for (Scope* each = &scope; each != nullptr && !each->retained; each = each->parent) {
        each->retained = true;
    }
    return scope;
}

Scope& Interpreter::newScope(Scope* parent) {
    return retain(openScope(*this, nullptr, parent != nullptr ? parent : &module("")->scope));
}

const std::vector<Overridable>& Interpreter::overridables() const {
    return state_->overridables;
}
bool Interpreter::isOverridden(std::string_view name) const {
    return state_->options.overrides.contains(name);
}

const std::vector<PythonError>& Interpreter::tolerated() const {
    return state_->tolerated;
}

void Interpreter::adopt(Object* object, std::size_t bytes) {
    constexpr std::size_t kOverhead = 48;
    state_->objects.push_back(std::unique_ptr<Object>(object));
    object->serial = ++state_->serial;
    state_->steps += 2;
    reserve(*this, bytes + kOverhead);
}

Value Interpreter::string(std::string text) {
    constexpr std::size_t kBytesPerStep = 16;
    checkSize(*this, text.size());
    reserve(*this, text.capacity());
    spend(static_cast<std::int64_t>(text.size() / kBytesPerStep));
    return make<Str>(std::move(text));
}

Value Interpreter::tuple(std::vector<Value> items) {
    const Value made = list(std::move(items));
    made.object()->type = Type::Tuple;
    return made.object();
}

Value Interpreter::list(std::vector<Value> items) {
    checkSize(*this, items.size());
    reserve(*this, items.capacity() * sizeof(Value));
    spend(static_cast<std::int64_t>(items.size() / 4));
    return make<Sequence>(Type::List, std::move(items));
}

Dict* Interpreter::dict() {
    return make<Dict>(Type::Dict);
}

Value Interpreter::function(std::string_view name, NativeFunction body) {
    auto* builtin = make<Builtin>();
    builtin->name = keep(name);
    builtin->call = std::move(body);
    return builtin;
}

Module* Interpreter::module(std::string name) {
    auto* made = make<Module>();
    made->scope.module = made;
    made->scope.retained = true;
    made->scope.variables.ofVariables = true;
    made->scope.serial = made->serial;
    made->scope.variables.set("__name__", string(name));
    made->name = std::move(name);
    return made;
}

std::string_view Interpreter::keep(std::string_view text) {
    return *string(std::string(text)).asString();
}

Value Interpreter::item(Value container, Value index) {
    try {
        return settle(getItem(*this, container, index));
    } catch (const Stuck& stop) {
        return standingFor(*this, stop.cause, {isFlat(*this, container) ? Value() : container});
    }
}

void Interpreter::setItem(Value container, Value index, Value value) {
    putItem(*this, container, index, value);
}

std::optional<std::vector<Value>> Interpreter::elements(Value iterable) {
    if (iterable.isOpaque()) {
        return std::nullopt;
    }
    try {
        return collect(*this, iterable);
    } catch (const Stuck&) {
        return std::nullopt;
    }
}

void Interpreter::spend(std::int64_t steps) {
    py::spend(*this, steps);
}

std::int64_t evaluateInteger(std::string_view expression, const std::map<std::string, std::string>& variables) {
    Host plain;
    Interpreter in(plain);
    Scope& scope = in.newScope();
    for (const auto& [name, text] : variables) {
        scope.variables.set(std::string_view(name), in.literal(text));
    }
    Message reason;
    try {
        const Value value = in.evaluate(expression, scope);
        if (const auto number = value.asInt()) {
            return *number;
        }
        reason = value.isOpaque() || value.isIntegral() ? "it is too large or not known" : "it is not an integer";
    } catch (const InputError& error) {
        reason = error.message();
    }
    throw InputError(Message("cannot evaluate {}: {}", stringRepr(abridged(expression)), reason));
}

std::string literalToJson(std::string_view text) {
    Host plain;
    Interpreter in(plain);
    return in.json(in.literal(text));
}

}  // namespace tileplan::py
