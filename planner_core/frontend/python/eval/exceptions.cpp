#include <algorithm>
#include <array>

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

/// How a block ended that something may catch the exceptions of.
struct Attempt {
    Flow flow = Flow::Normal;
    Value result;
    std::optional<PythonError> error;
    /// The exceptions that it may have raised before that, and the log that their marks point into.
    std::vector<PossibleError> possible;
    std::vector<Change> overwritten;

    std::span<const Change> since(const PossibleError& raised) const {
        return std::span(overwritten).subspan(raised.mark);
    }
};

/// With `catches`, errors are not tolerated in this frame, but raised.
Attempt attempt(In in, bool catches, const Block& body) {
    State& state = in.state();
    const std::size_t errors = state.possibleErrors.size();
    const std::size_t changes = state.sinceError.size();
    const AtExit done([&] {
        if (state.tryDepth == 0) {
            state.possibleErrors.clear();
            state.sinceError.clear();
        }
    });
    Attempt made;
    try {
        const Setting everywhere(state.tryDepth, state.tryDepth + 1);
        const Setting here(state.frame().tryDepth, state.frame().tryDepth + (catches ? 1 : 0));
        made.flow = body();
    } catch (const PythonError& error) {
        made.error = error;
        if (error.exception.isUnknown()) {
            state.possibleErrors.push_back({error.exception, nullptr, state.sinceError.size(), ++state.serial});
        }
    }
    made.result = state.frame().result;
    made.possible.assign(state.possibleErrors.begin() + static_cast<std::ptrdiff_t>(errors),
                         state.possibleErrors.end());
    made.overwritten.assign(state.sinceError.begin() + static_cast<std::ptrdiff_t>(changes), state.sinceError.end());
    spend(in, static_cast<std::int64_t>((made.possible.size() + made.overwritten.size()) / 4));
    for (PossibleError& error : made.possible) {
        error.mark -= changes;
    }
    return made;
}

/// Goes on from the end of a `try` block as if it had raised none of the exceptions that are only possible.
Flow finishAttempt(In in, const Node& node, const Attempt& made, std::size_t first = 0) {
    in.state().frame().result = made.result;
    if (!made.error) {
        return made.flow == Flow::Normal ? runElse(in, node) : made.flow;
    }
    const Value exception = made.error->exception;
    for (std::size_t index = first; index < node.items.size() && !exception.isUnknown(); ++index) {
        const Node& handler = *node.items[index];
        const Block handle = [&] { return runHandler(in, node, index, *made.error); };
        if (catches(in, handler, classOf(in, exception))) {
            return handle();
        }
        // An unknown may be another name for its class.
        if (const auto unknown = in.derive(std::array{eval(in, *handler.value)})) {
            return branch(in, handler, *unknown, handle, [&] { return finishAttempt(in, node, made, index + 1); });
        }
    }
    throw PythonError(*made.error);
}

/// Walks the handlers that those exceptions would run, from `first` on, and then the way with none.
Flow runPossibleHandlers(In in, const Node& node, std::size_t first, Attempt& made) {
    for (std::size_t index = first; index < node.items.size(); ++index) {
        const Node& handler = *node.items[index];
        const auto found = std::ranges::find_if(
            made.possible, [&](const PossibleError& error) { return catches(in, handler, error.cls); });
        if (found == made.possible.end()) {
            continue;
        }
        const PossibleError caught = *found;
        const Value condition = blend(in, {caught.condition});
        std::erase_if(made.possible, [&](const PossibleError& error) {
            return error.cls != nullptr && catches(in, handler, error.cls);
        });
        return branch(
            in, handler, condition,
            [&] {
                undoPerhaps(in, condition, made.since(caught));
                return runHandler(in, node, index, PythonError("an exception", &node, condition));
            },
            [&] { return runPossibleHandlers(in, node, index + 1, made); });
    }
    return finishAttempt(in, node, made);
}

Flow runGuardedBody(In in, const Node& node) {
    if (node.items.empty()) {
        return suspendAt(in, execBlock(in, node.body), {InBody});
    }
    Attempt made = attempt(in, true, [&] { return execBlock(in, node.body); });
    if (made.flow != Flow::Yield) {
        return runPossibleHandlers(in, node, 0, made);
    }
    if (!made.possible.empty()) {
        stuck(in, made.possible.front().condition);
    }
    return suspendAt(in, made.flow, {InBody});
}

/// Whether the `__exit__` of a manager may end an exception.
bool maySwallow(Value manager) {
    if (const auto* unknown = manager.as<Opaque>()) {
        return manager.isUnknown() && (!unknown->inert || unknown->captured != nullptr);
    }
    const Instance& instance = *manager.as<Instance>();
    if (const auto* generator = instance.attributes.find("__wrapped__").value_or(Value()).as<Function>()) {
        return generator->node->any(
            [](const Node& node) { return node.kind == NodeKind::ExceptHandler || node.kind == NodeKind::With; });
    }
    const auto* exit = instance.cls->lookUp("__exit__").value_or(Value()).as<Function>();
    return exit == nullptr || exit->node->any([](const Node& node) {
        return node.kind == NodeKind::Lambda ||
               (node.kind == NodeKind::Return && node.value != nullptr &&
                (node.value->kind != NodeKind::Constant || node.value->constant.asInt().value_or(0) != 0));
    });
}

Value enterContext(In in, Value manager) {
    if (auto* native = manager.as<Native>()) {
        return native->enter(in);
    }
    return in.call(in.attribute(manager, "__enter__"));
}

/// Whether the manager swallows the exception. Where that is not known, the program works only if it does.
bool exitContext(In in, Value manager, std::optional<Value> exception) {
    if (auto* native = manager.as<Native>()) {
        native->exit(in);
        return false;
    }
    const Value type = !exception || exception->isOpaque() ? exception.value_or(Value()) : classOf(in, *exception);
    const Value swallowed =
        manager.isOpaque()
            ? (maySwallow(manager) ? manager : Value())
            : callSpecial(in, manager, "__exit__", {type, exception.value_or(Value()), {}}).value_or(Value());
    const Value truth = exception ? in.truth(swallowed) : Value::boolean(false);
    if (truth.isUnknown()) {
        notePossibleError(in, truth, nullptr);
    }
    return truth.asInt() != 0;
}

/// The block may have been left early, by an exception that the manager swallowed.
Flow leavePerhaps(In in, const Node& item, Value manager, const Attempt& made) {
    const Value condition = blend(in, {made.possible.front().condition});
    return branch(
        in, item, condition,
        [&] {
            undoPerhaps(in, condition, made.overwritten);
            expose(in, {&manager, 1}, Reach::Changes, Until::Now, condition);
            return Flow::Normal;
        },
        [&] {
            if (made.error && !exitContext(in, manager, made.error->exception)) {
                throw PythonError(*made.error);
            }
            if (!made.error) {
                exitContext(in, manager, std::nullopt);
            }
            in.state().frame().result = made.result;
            return made.flow;
        });
}

Flow runWith(In in, const Node& node, std::size_t index) {
    if (index == node.items.size()) {
        return execBlock(in, node.body);
    }
    const Node& item = *node.items[index];
    const auto resume = takeResume(in);
    const Value manager = resume ? resume->value : eval(in, *item.value);
    in.state().node = item.value;
    if (manager.isUnknown() && maySwallow(manager)) {
        expose(in, {&manager, 1}, Reach::Changes, Until::Forever);
    }
    const Value entered = resume ? Value() : manager.isOpaque() ? manager : enterContext(in, manager);
    const auto body = [&] {
        if (!resume && item.target != nullptr) {
            assign(in, *item.target, entered);
        }
        return descend(in, [&] { return runWith(in, node, index + 1); });
    };
    const bool swallows = (manager.isOpaque() || manager.is(Type::Instance)) && maySwallow(manager);
    Attempt made;
    try {
        // A manager written in Python may be waiting for an exception.
        made = swallows || manager.is(Type::Instance) ? attempt(in, swallows && !manager.isOpaque(), body)
                                                      : Attempt{body()};
    } catch (const PythonError& error) {
        made.error = error;
    } catch (const Stuck&) {
        exitContext(in, manager, std::nullopt);
        throw;
    }
    in.state().node = item.value;
    if (swallows && !made.possible.empty()) {
        if (made.flow == Flow::Yield) {
            stuck(in, made.possible.front().condition);
        }
        return leavePerhaps(in, item, manager, made);
    }
    // Its `__exit__` may see an exception that is caught further out.
    if (!made.possible.empty() && in.state().tryDepth > 0 && !manager.as<Instance>()->attributes.find("gen")) {
        expose(in, std::array{in.attribute(manager, "__exit__")}, Reach::Calls, Until::Now);
    }
    if (made.error && !exitContext(in, manager, made.error->exception)) {
        throw PythonError(*made.error);
    }
    if (!made.error && made.flow != Flow::Yield) {
        exitContext(in, manager, std::nullopt);
    }
    return suspendAt(in, made.flow, {0, manager});
}

}  // namespace

PythonError::PythonError(Message cause, const Node* raisedAt, Value raised)
    : InputError(std::move(cause), raisedAt != nullptr ? raisedAt->position() : SourcePos{}),
      exception(raised),
      node(raisedAt) {}

void throwException(In in, Value exception, const Message& ours) {
    constexpr int kCostOfThrowing = 200;
    const Node* node = in.currentNode();
    spend(in, kCostOfThrowing + (node != nullptr ? (node->begin - node->tree->lineStarts[node->line - 1]) / 64 : 0));
    if (exception.isOpaque()) {
        throw PythonError({"an exception from {}", in.repr(exception)}, node, exception);
    }
    constexpr std::size_t kLongestMessage = 2000;
    const std::string message = in.str(exception);
    const Message shown = message.size() > kLongestMessage ? Message::verbatim(abridged(message))
                          : message == ours.text()         ? ours
                                                           : Message::verbatim(message);
    const std::string type = typeName(in, exception);
    throw PythonError(shown.empty() ? Message::verbatim(type) : Message("{}: {}", type, shown), node, exception);
}

void Interpreter::raise(std::string_view type, const Message& message) {
    Class* cls = builtinClass(*this, type);
    auto* exception = make<Instance>(cls != nullptr ? cls : builtinClass(*this, "Exception"));
    exception->attributes.set("args", message.empty() ? tuple({}) : tuple({string(message.text())}));
    throwException(*this, exception, message);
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
            flow = runHandler(in, node, stage - InHandler,
                              PythonError(Message::verbatim(in.repr(resume->value)), &node, resume->value));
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
