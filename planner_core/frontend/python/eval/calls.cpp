#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

std::string_view nameOf(const Function& function) {
    return function.node->kind == NodeKind::Lambda ? "<lambda>" : function.node->name.text;
}

/// A recursion that an unknown condition ends would never end here. Gives that condition.
std::optional<Value> endlessRecursion(In in, const Function& function) {
    constexpr int kRoundsFollowed = 4;
    const State& state = in.state();
    if (state.forks.empty() || !state.forks.back().guard.condition.isUnknown()) {
        return std::nullopt;
    }
    const auto rounds = std::ranges::count_if(state.frames, [&](const Frame* frame) {
        return frame->function != nullptr && frame->function->node == function.node &&
               static_cast<const Activation*>(frame)->forkDepth < state.forks.size();
    });
    spend(in, static_cast<std::int64_t>(state.frames.size() / 8));
    return rounds >= kRoundsFollowed ? std::optional(state.forks.back().guard.condition) : std::nullopt;
}

/// Runs a function's body until it returns or yields.
Flow runBody(In in, Activation& frame) {
    const FrameEntry entry(in, frame);
    const Node& node = *frame.function->node;
    Flow flow = Flow::Normal;
    try {
        flow = shielded(in, frame.forkDepth, [&] {
            if (node.kind == NodeKind::Lambda) {
                frame.result = eval(in, *node.value);
                return Flow::Return;
            }
            return execBlock(in, node.body);
        });
    } catch (const Stuck& stop) {
        landForks(in, frame.forkDepth, Flow::Return, Flow::Return);
        skipCode(in, node, in.retain(*frame.scope), stop.cause);
        throw;
    }
    if (flow < Flow::Return) {
        frame.result = {};
        flow = Flow::Return;
    }
    landForks(in, frame.forkDepth, Flow::Return, flow);
    return flow;
}

Value makeGenerator(In in, Activation frame) {
    const Value rest = codeUnderWay(in, *frame.scope);
    Iterator* generator = makeIterator(in, [&in, frame = std::move(frame)]() mutable -> std::optional<Value> {
        return runBody(in, frame) == Flow::Yield ? std::optional(frame.result) : std::nullopt;
    });
    capture(in, *generator, {&rest, 1});
    return generator;
}

Value callBuiltin(In in, Builtin& builtin, Args args) {
    const std::uint32_t before = in.state().serial;
    try {
        const Setting calling(in.state().builtin, builtin.name);
        const Value result = builtin.call(in, args);
        if ((result.is(Type::Iterator) || result.is(Type::Builtin)) && result.object()->serial > before) {
            capture(in, *result.object(), withSelf(&builtin, args).values());
        }
        return result;
    } catch (const Stuck& stop) {
        return unfinishedCall(in, args, stop.cause);
    }
}

Value dispatchCall(In in, Value callee, Args args) {
    switch (callee.type()) {
        case Type::Function: {
            Function& function = *callee.as<Function>();
            const auto replaced = in.state().host.intercept(in, function, args);
            return replaced                              ? *replaced
                   : function.unreadDecorator != nullptr ? callDecorated(in, function, args)
                                                         : in.invoke(function, args);
        }
        case Type::Builtin:
            return callBuiltin(in, *callee.as<Builtin>(), args);
        case Type::Method:
            return in.call(callee.as<Method>()->function, withSelf(callee.as<Method>()->self, args));
        case Type::Class:
            return instantiate(in, *callee.as<Class>(), args);
        case Type::Native:
            if (const auto result = callee.as<Native>()->call(in, args)) {
                return *result;
            }
            return callOpaque(in, *in.unknown(callee.as<Native>()->phrase()).as<Opaque>(), args);
        case Type::Module:
            if (const Module& module = *callee.as<Module>(); module.tree == nullptr) {
                return callOpaque(in, *importedUnknown(in, module.name).as<Opaque>(), args);
            }
            break;
        case Type::RunTime:
        case Type::Unknown:
            return callOpaque(in, *callee.as<Opaque>(), args);
        case Type::Instance:
            if (const auto method = in.findAttribute(callee, "__call__")) {
                return in.call(*method, args);
            }
            break;
        default:
            break;
    }
    in.raise("TypeError", Message("'{}' object is not callable", typeName(in, callee)));
}

void spread(In in, const Node& node, Arguments& args) {
    const Value value = eval(in, *node.value);
    try {
        if (node.kind == NodeKind::Starred) {
            const std::vector<Value> items = collect(in, value);
            if (args.rest == nullptr) {
                checkSize(in, args.positional.size() + items.size());
                args.positional.insert(args.positional.end(), items.begin(), items.end());
            } else {
                args.rest = standingFor(in, args.rest, {value});
            }
            return;
        }
        const Dict& dict = needDict(in, value);
        spend(in, static_cast<std::int64_t>(dict.entries.size()));
        for (const Dict::Entry& entry : dict.entries) {
            args.keywords.emplace_back(needString(in, entry.key), entry.value);
        }
    } catch (const Stuck& stop) {
        const Value earlier = args.rest != nullptr ? Value(args.rest) : Value();
        args.rest = isFixed(value) && isFixed(earlier) ? stop.cause.as<Opaque>()
                                                       : standingFor(in, stop.cause, {value, earlier});
    }
}

}  // namespace

FrameEntry::FrameEntry(In in, Activation& frame) : state_(in.state()), node_(state_.node) {
    if (state_.frames.size() > static_cast<std::size_t>(state_.options.limits.callDepth)) {
        exceed(in, Message("calls are nested too deeply: the limit is {}; is there an endless recursion?",
                           state_.options.limits.callDepth));
    }
    frame.forkDepth = state_.forks.size();
    state_.frames.push_back(&frame);
}

FrameEntry::~FrameEntry() {
    state_.forks.resize(std::min(state_.forks.size(), state_.frame().forkDepth));
    state_.frames.pop_back();
    state_.node = node_;
}

Value makeFunction(In in, const Node& node) {
    Scope* closure = &in.state().scope();
    auto* function = in.make<Function>();
    function->node = &node;
    function->closure = &in.retain(enclosingScope(in));
    reserve(in, node.items.size() * sizeof(std::optional<Value>));
    for (const Node* parameter : node.items) {
        function->defaults.push_back(parameter->value != nullptr ? std::optional(eval(in, *parameter->value))
                                                                 : std::nullopt);
    }
    if (const auto owner = closure->variables.find("__class__")) {
        function->owner = owner->as<Class>();
    }
    return function;
}

Value codeUnderWay(In in, Scope& scope) {
    auto* function = in.make<Function>();
    function->node = scope.node;
    function->closure = &in.retain(scope);
    return function;
}

Value unfinishedCall(In in, Args args, Value cause) {
    std::vector<Value> inputs = args.values();
    expose(in, inputs, Reach::Calls, Until::Now, cause);
    inputs.insert(inputs.begin(), cause);
    const Value result = *in.derive(inputs);
    // It may be any argument but the first, as with `d.get(key, default)`, or an element of any.
    const bool skipsFirst = inputs.size() > 1 && isFlat(in, inputs[1]) && !inputs[1].is(Type::Instance);
    capture(in, *result.object(), std::span(inputs).subspan(skipsFirst ? 2 : 1));
    return result;
}

Value decorate(In in, const Node& definition, const Lazy& create) {
    std::vector<Value> decorators;
    for (const Node* decorator : definition.extra) {
        decorators.push_back(eval(in, *decorator));
    }
    Value result = create();
    auto* function = result.as<Function>();
    for (std::size_t index = decorators.size(); index-- > 0;) {
        const Setting applying(in.state().frame().call, definition.extra[index]);
        in.state().node = definition.extra[index];
        const Opaque* unknown = decorators[index].as<Opaque>();
        if (function != nullptr && unknown != nullptr && !unknown->inert) {
            function->unreadDecorator = definition.extra[index];
        }
        result = callWith(in, decorators[index], {result});
    }
    return result;
}

Value evalCall(In in, const Node& node) {
    const Value callee = eval(in, *node.value);
    Arguments args;
    args.positional.reserve(node.items.size());
    for (const Node* argument : node.items) {
        if (argument->kind == NodeKind::Starred) {
            spread(in, *argument, args);
        } else if (const Value value = eval(in, *argument); args.rest == nullptr) {
            args.positional.push_back(value);
        } else {
            args.rest = standingFor(in, args.rest, {value});
        }
    }
    for (const Node* keyword : node.keys) {
        if (keyword->name.text.empty()) {
            spread(in, *keyword, args);
        } else {
            args.keywords.emplace_back(keyword->name.text, eval(in, *keyword->value));
        }
    }
    const Setting calling(in.state().frame().call, &node);
    in.state().node = &node;
    return in.call(callee, args);
}

Value callWith(In in, Value callee, std::initializer_list<Value> positional) {
    return in.call(callee, {positional});
}

Arguments withSelf(Value self, Args args) {
    Arguments all{{}, args.keywords, args.rest};
    all.positional.reserve(args.positional.size() + 1);
    all.positional.push_back(self);
    all.positional.insert(all.positional.end(), args.positional.begin(), args.positional.end());
    return all;
}

Value Interpreter::call(Value callee, const Arguments& args) {
    py::spend(*this, 2 + static_cast<std::int64_t>(args.positional.size() + args.keywords.size()));
    return descend(*this, [&] { return orOpaque(*this, [&] { return dispatchCall(*this, callee, args); }); });
}

std::vector<std::optional<Value>> Interpreter::match(const Function& function, const Arguments& args) {
    const Nodes parameters = function.node->items;
    py::spend(*this, static_cast<std::int64_t>(parameters.size() * (1 + args.keywords.size() / 8)));
    std::vector<std::optional<Value>> values(parameters.size());
    auto next = args.positional.begin();
    Dict* extra = nullptr;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Passing passing = parameters[index]->passing;
        if (passing <= Passing::Either && next != args.positional.end()) {
            values[index] = *next++;
        } else if (passing == Passing::Star) {
            values[index] = tuple({std::exchange(next, args.positional.end()), args.positional.end()});
        } else if (passing == Passing::DoubleStar) {
            values[index] = extra = dict();
        }
    }
    if (next != args.positional.end()) {
        raise("TypeError", Message("{}() takes {} positional arguments but {} were given", nameOf(function),
                                   next - args.positional.begin(), args.positional.size()));
    }
    for (const auto& [name, value] : args.keywords) {
        const auto found = std::ranges::find_if(parameters, [wanted = name](const Node* parameter) {
            return parameter->name.text == wanted &&
                   (parameter->passing == Passing::Either || parameter->passing == Passing::KeywordOnly);
        });
        if (found == parameters.end() && extra != nullptr) {
            insert(*this, *extra, string(std::string(name)), value);
        } else if (found == parameters.end()) {
            raise("TypeError", Message("{}() got an unexpected keyword argument '{}'", nameOf(function), name));
        } else if (std::exchange(values[found - parameters.begin()], value)) {
            raise("TypeError", Message("{}() got multiple values for argument '{}'", nameOf(function), name));
        }
    }
    for (std::size_t index = 0; args.rest != nullptr && index < parameters.size(); ++index) {
        if (const std::optional<Value> given = values[index]; !given || parameters[index]->collects()) {
            values[index] = args.rest->type == Type::Unknown ? unknown(args.rest->origins.front()->what)
                                                             : Value(blend(*this, {args.rest}));
            const Value own =
                parameters[index]->collects() ? given.value_or(Value()) : function.defaults[index].value_or(Value());
            capture(*this, *values[index]->object(), std::array{Value(args.rest), own});
        }
    }
    return values;
}

Value Interpreter::invoke(Function& function, const Arguments& args) {
    const std::vector<std::optional<Value>> given = match(function, args);
    std::vector<Value> values;
    values.reserve(given.size());
    for (std::size_t index = 0; index < given.size(); ++index) {
        if (!given[index] && !function.defaults[index]) {
            raise("TypeError", Message("{}() missing required argument '{}'", nameOf(function),
                                       function.node->items[index]->name.text));
        }
        values.push_back(given[index] ? *given[index] : *function.defaults[index]);
    }
    return invoke(function, values);
}

Value Interpreter::invoke(Function& function, std::span<const Value> parameters) {
    if (const auto condition = endlessRecursion(*this, function)) {
        std::vector<Value> reached(parameters.begin(), parameters.end());
        reached.emplace_back(&function);
        expose(*this, reached, Reach::Changes, Until::Now, condition);
        return blend(*this, {*condition});
    }
    Activation frame;
    frame.function = &function;
    frame.scope = &openScope(*this, function.node, function.closure);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Name& name = function.node->items[index]->name;
        frame.scope->variables.set(name, nameValue(*this, name.text, parameters[index], true));
    }
    if (function.node->isGenerator) {
        return makeGenerator(*this, std::move(frame));
    }
    return orOpaque(*this, [&] {
        runBody(*this, frame);
        closeScope(*this, *frame.scope);
        return frame.result;
    });
}

}  // namespace tileplan::py
