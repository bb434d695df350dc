
#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

Flow execIf(In in, const Node& node) {
    std::size_t side = 0;
    if (const auto resume = takeResume(in)) {
        side = resume->index;
    } else {
        const Value condition = in.truth(eval(in, *node.test));
        if (condition.isOpaque()) {
            const Block otherwise = [&] { return execBlock(in, node.orElse); };
            return branch(
                in, node, condition, [&] { return execBlock(in, node.body); },
                node.orElse.empty() ? Block() : otherwise);
        }
        side = condition.wide() != 0 ? 0 : 1;
    }
    return suspendAt(in, execBlock(in, side == 0 ? node.body : node.orElse), {side});
}

/// Ends as Normal when the generator is resumed and has nothing more to give here.
Flow execYield(In in, const Node& node) {
    State& state = in.state();
    const auto resume = takeResume(in);
    if (state.forks.size() > state.frame().forkDepth) {
        stuck(in, state.forks.back().guard.condition);
    }
    if (const auto thrown = resume ? std::exchange(state.thrown, std::nullopt) : std::nullopt) {
        throwException(in, *thrown);
    }
    std::optional<Value> next;
    Value source;
    if (node.kind == NodeKind::YieldFrom) {
        source = resume ? resume->value : iterate(in, eval(in, *node.value));
        next = advance(in, *source.as<Iterator>());
    } else if (!resume) {
        next = node.value != nullptr ? eval(in, *node.value) : Value();
    }
    state.frame().result = next.value_or(Value());
    return next ? suspendAt(in, Flow::Yield, {0, source}) : Flow::Normal;
}

Flow execAssign(In in, const Node& node) {
    Value value;
    if (node.value->kind == NodeKind::Yield || node.value->kind == NodeKind::YieldFrom) {
        if (execYield(in, *node.value) == Flow::Yield) {
            return Flow::Yield;
        }
        if (node.value->kind == NodeKind::YieldFrom) {
            value = in.unknown("what a generator returns");
        }
    } else {
        value = eval(in, *node.value);
    }
    in.state().node = &node;

    for (const Node* target : node.items) {
        assign(in, *target, value);
    }
    return Flow::Normal;
}

void execAugmented(In in, const Node& node) {
    const Node& target = *node.target;
    const auto updated = [&](Value old) {
        const Value operand = eval(in, *node.value);
        in.state().node = &node;
        return orOpaque(in, [&] { return inPlace(in, node.op, old, operand); });
    };
    if (target.kind == NodeKind::Name) {
        assign(in, target, updated(loadName(in, target)));
        return;
    }
    const Value object = eval(in, *target.value);
    const Value index = target.other != nullptr ? eval(in, *target.other) : Value();
    in.state().node = &target;
    const Value old = target.kind == NodeKind::Attribute ? in.attribute(object, privateName(in, target, target.name))
                                                         : in.item(object, index);
    assignPart(in, target, object, index, updated(old));
}

void execAnnotated(In in, const Node& node) {
    State& state = in.state();
    const Node* owner = state.scope().node;
    if (owner == nullptr || owner->kind != NodeKind::ClassDef) {
        state.host.annotate(in, node);
    }
    if (node.value != nullptr) {
        assign(in, *node.target, eval(in, *node.value));
    }
}

void execDelete(In in, const Node& target) {
    if (target.kind == NodeKind::Name) {
        bindName(in, target.name, std::nullopt);
    } else if (target.kind == NodeKind::Attribute) {
        setAttribute(in, eval(in, *target.value), privateName(in, target, target.name), std::nullopt);
    } else if (target.kind == NodeKind::Subscript) {
        const Value object = eval(in, *target.value);
        putItem(in, object, eval(in, *target.other), std::nullopt);
    }
    for (const Node* part : target.items) {
        execDelete(in, *part);
    }
}

void execDefinition(In in, const Node& node) {
    Value made;
    const Value decorated = decorate(in, node, [&] {
        made = node.kind == NodeKind::FunctionDef ? makeFunction(in, node) : evalClass(in, node);
        return made;
    });
    bindName(in, node.name, decorated);
    if (auto* function = made.as<Function>()) {
        in.state().host.defined(in, *function, decorated);
    }
}

Flow dispatch(In in, const Node& node) {
    switch (node.kind) {
        case NodeKind::Expr:
        case NodeKind::Assign:
            return execAssign(in, node);
        case NodeKind::If:
            return execIf(in, node);
        case NodeKind::For:
            return execFor(in, node);
        case NodeKind::While:
            return execWhile(in, node);
        case NodeKind::With:
            return execWith(in, node);
        case NodeKind::Try:
            return execTry(in, node);
        case NodeKind::Match:
            return execMatch(in, node);
        case NodeKind::Break:
            return Flow::Break;
        case NodeKind::Continue:
            return Flow::Continue;
        case NodeKind::Return: {
            const Value result = node.value != nullptr ? eval(in, *node.value) : Value();
            in.state().frame().result = result;
            return Flow::Return;
        }
        case NodeKind::AugAssign:
            execAugmented(in, node);
            break;
        case NodeKind::AnnAssign:
            execAnnotated(in, node);
            break;
        case NodeKind::FunctionDef:
        case NodeKind::ClassDef:
            execDefinition(in, node);
            break;
        case NodeKind::Raise:
        case NodeKind::Assert:
            execRaise(in, node);
            break;
        case NodeKind::Import:
        case NodeKind::ImportFrom:
            execImport(in, node);
            break;
        case NodeKind::Delete:
            execDelete(in, node);
            break;
        case NodeKind::Global:
        case NodeKind::Nonlocal:
            if (auto& declared = in.state().scope().declarations;
                declared.empty() || declared.back()->begin < node.begin) {
                declared.push_back(&node);
            }
            break;
        default:
            if (node.target != nullptr) {
                // An `async def` may reach any of its module.
                bindName(in, node.target->name,
                         standingFor(in, in.unknown(Message::verbatim(abridged(node.source()))),
                                     {in.state().scope().module}));
            }
    }
    return Flow::Normal;
}

bool tolerates(In in, const PythonError& error) {
    State& state = in.state();
    const Activation& frame = state.frame();
    if (frame.tryDepth > 0 || (frame.errors == Errors::Throw && state.pace == Pace::Exact)) {
        return false;
    }
    // A `raise` that something waits for is the program's own control flow.
    const bool deliberate = error.node != nullptr && error.node->kind == NodeKind::Raise;
    return !deliberate || (state.tryDepth == 0 && state.forks.size() == frame.forkDepth);
}

Flow tolerate(In in, const Node& node, const PythonError& error) {
    constexpr std::size_t kMostKept = 100;
    State& state = in.state();
    if (state.pace == Pace::Exact && state.tolerated.size() < kMostKept) {
        state.tolerated.push_back(error);
    }
    state.node = error.node != nullptr ? error.node : &node;
    const Value cause = in.unknown({"a statement that failed with {}", error.message().edited(abridged)});
    notePossibleError(in, cause, nullptr);
    if (node.kind != NodeKind::Assert && node.kind != NodeKind::Raise && node.kind != NodeKind::FunctionDef) {
        skipCode(in, node, state.scope(), cause);
    }
    for (const Node* binder : boundNames(node)) {
        const Name name = boundName(*binder);
        bindName(in, name, nameValue(in, name.text, cause, false));
    }
    const Block leave = [&] {
        state.frame().result = cause;
        return Flow::Return;
    };
    const auto returns = [&](const Node& part) {
        return part.kind == NodeKind::Return &&
               part.enclosing(NodeKind::FunctionDef) == node.enclosing(NodeKind::FunctionDef);
    };
    return node.kind == NodeKind::Return ? leave()
           : node.any(returns)           ? branch(in, node, cause, leave, {})
                                         : Flow::Normal;
}

Flow exec(In in, const Node& node) {
    State& state = in.state();
    const Setting current(state.frame().statement, &node);
    state.node = &node;
    spend(in, 1);
    try {
        const Flow flow = descend(in, [&] { return dispatch(in, node); });
        if (Opaque* cause = std::exchange(state.frame().missedYield, nullptr)) {
            stuck(in, cause);
        }
        state.host.executed(in, node);
        return flow;
    } catch (const PythonError& error) {
        if (!tolerates(in, error)) {
            throw;
        }
        state.host.failed(in, node, error);
        return tolerate(in, node, error);
    } catch (Stuck& stop) {
        if (!std::exchange(stop.reported, true)) {
            state.host.skipped(in, node, stop.cause);
        }
        throw;
    }
}

}  // namespace

std::optional<Resume> takeResume(In in) {
    std::vector<Resume>& points = in.state().frame().resume;
    if (points.empty()) {
        return std::nullopt;
    }
    const Resume point = points.back();
    points.pop_back();
    return point;
}

Flow suspendAt(In in, Flow flow, Resume point) {
    if (flow == Flow::Yield) {
        in.state().frame().resume.push_back(point);
    }
    return flow;
}

Flow execBlock(In in, Nodes block) {
    const auto resume = takeResume(in);
    for (std::size_t index = resume ? resume->index : 0; index < block.size(); ++index) {
        const Flow flow = exec(in, *block[index]);
        if (flow != Flow::Normal) {
            return suspendAt(in, flow, {index});
        }
    }
    return Flow::Normal;
}

}  // namespace tileplan::py
