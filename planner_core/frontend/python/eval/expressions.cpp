#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

/// `left and right` or `left or right`, where the truth of `left` is the opaque `condition`.
Value undecidedBoolOp(In in, const Node& node, Value left, Value condition, const Lazy& rest) {
    const bool isAnd = node.op == Op::And;
    const auto [ifTrue, ifFalse] = branchValues(in, node, condition, isAnd ? rest : Lazy(), isAnd ? Lazy() : rest);
    const std::optional<Value> right = isAnd ? ifTrue : ifFalse;
    if (!right) {
        return left;
    }
    if (right->is(Type::Bool) && (right->wide() != 0) != isAnd) {
        return *right;
    }
    const Value result = opaqueOperation(in, node.op, condition, operandOf(in, *right));
    return left.isOpaque() || isFixed(left) ? result : standingFor(in, result, {left});
}

Value evalBoolOp(In in, const Node& node, std::size_t first) {
    for (std::size_t index = first; index + 1 < node.items.size(); ++index) {
        const Value left = eval(in, *node.items[index]);
        const Value condition = in.truth(left);
        if (condition.isOpaque()) {
            return undecidedBoolOp(in, node, left, condition, [&] { return evalBoolOp(in, node, index + 1); });
        }
        if ((condition.wide() != 0) != (node.op == Op::And)) {
            return left;
        }
    }
    return eval(in, *node.items.back());
}

Value evalConditional(In in, const Node& node) {
    const Value condition = in.truth(eval(in, *node.test));
    if (!condition.isOpaque()) {
        return eval(in, condition.wide() != 0 ? *node.value : *node.other);
    }
    const auto [ifTrue, ifFalse] =
        branchValues(in, node, condition, [&] { return eval(in, *node.value); }, [&] { return eval(in, *node.other); });
    if (ifTrue && ifFalse) {
        return mergeValues(in, condition, *ifTrue, *ifFalse);
    }
    return ifTrue ? *ifTrue : *ifFalse;
}

Value evalCompare(In in, const Node& node) {
    Value left = eval(in, *node.value);
    std::optional<Value> undecided;
    Value result;
    for (std::size_t index = 0; index < node.items.size(); ++index) {
        const Value right = eval(in, *node.items[index]);
        in.state().node = &node;
        result = in.binary(node.extra[index]->op, left, right);
        if (node.items.size() == 1) {
            break;
        }
        const Value holds = in.truth(result);
        if (holds.isOpaque()) {
            undecided = undecided ? opaqueOperation(in, Op::And, *undecided, holds) : holds;
        } else if (holds.wide() == 0) {
            return result;
        }
        left = right;
    }
    return undecided.value_or(result);
}

/// Every field is evaluated, though an earlier one be opaque.
Value evalFormatted(In in, const Node& node) {
    std::string text;
    std::vector<Value> opaques;
    for (const Node* part : node.items) {
        const Value value = eval(in, *part);
        if (value.isOpaque()) {
            opaques.push_back(value);
        } else {
            text += needString(in, value);
            checkSize(in, text.size());
        }
    }
    return opaques.empty() ? in.string(std::move(text)) : *in.derive(opaques);
}

Value evalField(In in, const Node& node) {
    const Value value = eval(in, *node.value);
    const std::string spec = node.other != nullptr ? needString(in, eval(in, *node.other)) : "";
    if (value.isOpaque()) {
        return value;
    }
    return in.string(formatValue(in, value, spec, static_cast<int>(node.constant.wide())));
}

Value evalOrNone(In in, const Node* node) {
    return node != nullptr ? eval(in, *node) : Value();
}

/// A node whose parts are all evaluated first.
Value evalOperation(In in, const Node& node) {
    const Value first = evalOrNone(in, node.target);
    const Value value = evalOrNone(in, node.value);
    const Value other = evalOrNone(in, node.other);
    in.state().node = &node;
    switch (node.kind) {
        case NodeKind::BinOp:
            return in.binary(node.op, value, other);
        case NodeKind::UnaryOp:
            return in.unary(node.op, value);
        case NodeKind::Attribute:
            return in.attribute(value, privateName(in, node, node.name));
        case NodeKind::Subscript:
            return in.item(value, other);
        default:
            return in.make<Bounds>(Type::Slice, first, value, other);
    }
}

Value evalCompound(In in, const Node& node) {
    switch (node.kind) {
        case NodeKind::BinOp:
        case NodeKind::UnaryOp:
        case NodeKind::Attribute:
        case NodeKind::Subscript:
        case NodeKind::Slice:
            return evalOperation(in, node);
        case NodeKind::Call:
            return evalCall(in, node);
        case NodeKind::Compare:
            return evalCompare(in, node);
        case NodeKind::BoolOp:
            return evalBoolOp(in, node, 0);
        case NodeKind::IfExp:
            return evalConditional(in, node);
        case NodeKind::Lambda:
            return makeFunction(in, node);
        case NodeKind::Tuple:
        case NodeKind::List:
        case NodeKind::Set:
        case NodeKind::Dict:
            return evalDisplay(in, node);
        case NodeKind::ListComp:
        case NodeKind::SetComp:
        case NodeKind::DictComp:
        case NodeKind::GeneratorExp:
            return evalComprehension(in, node);
        case NodeKind::JoinedStr:
            return evalFormatted(in, node);
        case NodeKind::FormattedValue:
            return evalField(in, node);
        case NodeKind::NamedExpr:
            assign(in, *node.target, eval(in, *node.value));
            return loadName(in, *node.target);
        case NodeKind::Yield:
        case NodeKind::YieldFrom:
            // Only a `yield` that is a whole statement, or all that is assigned, suspends a generator.
            in.state().node = &node;
            return in.state().frame().missedYield = in.unknown("a `yield` inside an expression").as<Opaque>();
        default:
            in.state().node = &node;
            return in.unknown(Message::verbatim(abridged(node.source())));
    }
}

}  // namespace

Value eval(In in, const Node& node) {
    spend(in, 1);
    if (node.kind == NodeKind::Constant) {
        return node.constant;
    }
    if (node.kind == NodeKind::Name) {
        const Value value = loadName(in, node);
        const Value seen = settle(value);
        return seen.identical(value) ? value : nameValue(in, node.name.text, seen, true);
    }
    const Value value = settle(descend(in, [&] { return orOpaque(in, [&] { return evalCompound(in, node); }); }));
    // Any operation on an unknown may raise.
    if (value.isUnknown() &&
        (node.kind == NodeKind::Call || node.kind == NodeKind::Subscript || node.kind == NodeKind::Attribute ||
         node.kind == NodeKind::BinOp || node.kind == NodeKind::Compare)) {
        notePossibleError(in, value, nullptr);
    }
    return value;
}

}  // namespace tileplan::py
