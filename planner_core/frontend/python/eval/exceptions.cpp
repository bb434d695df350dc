#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

// raise, assert, try and with.
namespace tileplan::py {
namespace {

/// Where a suspended `try` stood; the handlers follow.
enum TryStage : std::uint8_t { InBody, InElse, InFinally, InHandler };

bool catches(In in, const Node& handler, Class* raised) {
    if (handler.value == nullptr || raised == nullptr) {
        return true;
    }
    const Value wanted = eval(in, *handler.value);
    const auto matches = [&](Value cls) { return raised->derivesFrom(cls.as<Class>()); };
    return wanted.asItems() ? std::ranges::any_of(*wanted.asItems(), matches) : matches(wanted);
}

Flow runHandler(In in, const Node& node, std::size_t index, const PythonError& error) {
    State& state = in.state();
    const Node& handler = *node.items[index];
    if (handler.target != nullptr) {
        bindName(in, handler.target->name, error.exception);
    }
    state.handling.push_back(error);
    const AtExit done([&] { state.handling.pop_back(); });
    return suspendAt(in, execBlock(in, handler.body), {InHandler + index, error.exception});
}

Flow runElse(In in, const Node& node) {
    return suspendAt(in, execBlock(in, node.orElse), {InElse});
}

/// The body ended by `flow`, but may have raised: walks the handlers that would then run, from `first` on.
Flow runPossibleHandlers(In in, const Node& node, std::size_t first, std::vector<PossibleError>& possible, Flow flow) {
    for (std::size_t index = first; index < node.items.size(); ++index) {
        const auto caught = std::ranges::find_if(
            possible, [&](const PossibleError& error) { return catches(in, *node.items[index], error.cls); });
        if (caught == possible.end()) {
            continue;
        }
        const Value condition = blend(in, {caught->condition});
        std::erase_if(possible, [&](const PossibleError& error) {
            return error.cls != nullptr && catches(in, *node.items[index], error.cls);
        });
        const PythonError error("an exception", &node, condition);
        const Value result = in.state().frame().result;
        return branch(
            in, *node.items[index], condition, [&] { return runHandler(in, node, index, error); },
            [&] {
                in.state().frame().result = result;
                return runPossibleHandlers(in, node, index + 1, possible, flow);
            });
    }
    return flow == Flow::Normal ? runElse(in, node) : flow;
}

Flow runGuardedBody(In in, const Node& node) {
    State& state = in.state();
    const int handlers = node.items.empty() ? 0 : 1;
    const std::size_t mark = state.possibleErrors.size();
    Flow flow = Flow::Normal;
    try {
        const Setting everywhere(state.tryDepth, state.tryDepth + handlers);
        const Setting here(state.frame().tryDepth, state.frame().tryDepth + handlers);
        flow = execBlock(in, node.body);
    } catch (const PythonError& error) {
        state.possibleErrors.resize(state.tryDepth > 0 ? state.possibleErrors.size() : mark);
        for (std::size_t index = 0; index < node.items.size(); ++index) {
            if (catches(in, *node.items[index], error.exception.isOpaque() ? nullptr : classOf(in, error.exception))) {
                return runHandler(in, node, index, error);
            }
        }
        throw;
    }
    if (flow == Flow::Yield) {
        return suspendAt(in, flow, {InBody});
    }
    std::vector possible(state.possibleErrors.begin() + static_cast<std::ptrdiff_t>(mark), state.possibleErrors.end());
    state.possibleErrors.resize(mark);
    flow = runPossibleHandlers(in, node, 0, possible, flow);
    for (const PossibleError& error : possible) {
        notePossibleError(in, error.condition, error.cls);
    }
    return flow;
}

Value enterContext(In in, Value manager) {
    if (auto* native = manager.as<Native>()) {
        return native->enter(in);
    }
    return in.call(in.attribute(manager, "__enter__"));
}

/// Whether the manager swallows the exception.
bool exitContext(In in, Value manager, std::optional<Value> exception) {
    if (auto* native = manager.as<Native>()) {
        native->exit(in);
        return false;
    }
    const auto swallowed =
        callSpecial(in, manager, "__exit__",
                    {exception ? Value(classOf(in, *exception)) : Value(), exception.value_or(Value()), {}});
    return exception && swallowed && in.truth(*swallowed).identical(Value::boolean(true));
}

Flow runWith(In in, const Node& node, std::size_t index) {
    if (index == node.items.size()) {
        return execBlock(in, node.body);
    }
    const Node& item = *node.items[index];
    const auto resume = takeResume(in);
    const Value manager = resume ? resume->value : eval(in, *item.value);
    in.state().node = item.value;
    const Value entered = resume ? Value() : manager.isOpaque() ? manager : enterContext(in, manager);
    Flow flow = Flow::Normal;
    try {
        if (!resume && item.target != nullptr) {
            assign(in, *item.target, entered);
        }
        // A manager written in Python may be waiting for an exception.
        const Setting waiting(in.state().tryDepth, in.state().tryDepth + (manager.is(Type::Instance) ? 1 : 0));
        flow = descend(in, [&] { return runWith(in, node, index + 1); });
    } catch (const PythonError& error) {
        if (exitContext(in, manager, error.exception)) {
            return Flow::Normal;
        }
        throw;
    } catch (const Stuck&) {
        exitContext(in, manager, std::nullopt);
        throw;
    }
    if (flow != Flow::Yield) {
        in.state().node = item.value;
        exitContext(in, manager, std::nullopt);
    }
    return suspendAt(in, flow, {0, manager});
}

}  // namespace

PythonError::PythonError(std::string cause, const Node* raisedAt, Value raised)
    : InputError(std::move(cause), raisedAt != nullptr ? raisedAt->position() : SourcePos{}),
      exception(raised),
      node(raisedAt) {}

void throwException(In in, Value exception) {
    constexpr int kCostOfThrowing = 200;
    const Node* node = in.currentNode();
    spend(in, kCostOfThrowing + (node != nullptr ? (node->begin - node->tree->lineStarts[node->line - 1]) / 64 : 0));
    if (exception.isOpaque()) {
        throw PythonError("an exception from " + in.repr(exception), node, exception);
    }
    constexpr std::size_t kLongestMessage = 2000;
    const std::string message = in.str(exception);
    const std::string shown = message.size() > kLongestMessage ? abridged(message) : message;
    throw PythonError(typeName(in, exception) + (shown.empty() ? "" : ": " + shown), node, exception);
}

void Interpreter::raise(std::string_view type, std::string message) {
    Class* cls = builtinClass(*this, type);
    auto* exception = make<Instance>(cls != nullptr ? cls : builtinClass(*this, "Exception"));
    exception->attributes.set("args", message.empty() ? tuple({}) : tuple({string(std::move(message))}));
    throwException(*this, exception);
}

bool isError(In in, const PythonError& error, std::string_view className) {
    return classOf(in, error.exception)->derivesFrom(builtinClass(in, className));
}

void execRaise(In in, const Node& node) {
    State& state = in.state();
    Value exception;
    if (node.kind == NodeKind::Assert) {
        const Value holds = in.truth(eval(in, *node.test));
        if (holds.isUnknown()) {
            notePossibleError(in, holds, builtinClass(in, "AssertionError"));
        }
        if (holds.isOpaque() || holds.wide() != 0) {
            return;
        }
        const Value message = node.value != nullptr ? eval(in, *node.value) : Value();
        const bool usable = node.value != nullptr && !message.isOpaque();
        exception =
            callWith(in, builtinClass(in, "AssertionError"), {usable ? message : in.string(abridged(node.source()))});
    } else if (node.value != nullptr) {
        exception = eval(in, *node.value);
        if (exception.is(Type::Class)) {
            exception = in.call(exception);
        }
    } else if (!state.handling.empty()) {
        throw PythonError(state.handling.back());
    } else {
        in.raise("RuntimeError", "No active exception to reraise");
    }
    state.node = &node;
    throwException(in, exception);
}

Flow execTry(In in, const Node& node) {
    State& state = in.state();
    const auto resume = takeResume(in);
    const std::size_t stage = resume ? resume->index : std::size_t{InBody};
    Flow flow = Flow::Normal;
    std::optional<PythonError> pending;
    try {
        if (stage == InBody) {
            flow = runGuardedBody(in, node);
        } else if (stage == InElse) {
            flow = runElse(in, node);
        } else if (stage >= InHandler) {
            flow = runHandler(in, node, stage - InHandler, PythonError(in.repr(resume->value), &node, resume->value));
        }
    } catch (const PythonError& error) {
        pending = error;
    }
    if (flow == Flow::Yield) {
        return flow;
    }
    const Value result = state.frame().result;
    if (const Flow last = execBlock(in, node.extra); last != Flow::Normal) {
        return suspendAt(in, last, {InFinally});
    }
    if (pending) {
        throw PythonError(*pending);
    }
    state.frame().result = result;
    return flow;
}

Flow execWith(In in, const Node& node) {
    return runWith(in, node, 0);
}

}  // namespace tileplan::py
