#include <algorithm>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/packages.h"

namespace tileplan::py {
namespace {

/// What the opaques within some values have in common.
class Ancestry {
public:
    void add(Value value, int depth = 0) {
        constexpr int kDeepest = 6;
        constexpr int kMostVisits = 20'000;
        // An input that is opaque itself always counts, however large those before it were.
        if (depth > kDeepest || (++visits_ > kMostVisits && depth > 0)) {
            return;
        }
        value = settle(value.plain());
        if (const auto* opaque = value.as<Opaque>()) {
            take(*opaque);
        } else if (const auto* sequence = value.as<Sequence>()) {
            for (std::size_t index = 0; index < sequence->items.size() && visits_ < kMostVisits; ++index) {
                add(sequence->items[index], depth + 1);
            }
        } else if (const auto* dict = value.as<Dict>()) {
            for (std::size_t index = 0; index < dict->entries.size() && visits_ < kMostVisits; ++index) {
                add(dict->entries[index].key, depth + 1);
                add(dict->entries[index].value, depth + 1);
            }
        } else if (const auto* bounds = value.as<Bounds>()) {
            for (const Value bound : {bounds->start, bounds->stop, bounds->step}) {
                add(bound, depth + 1);
            }
        } else if (const auto* iterator = value.as<Iterator>(); iterator != nullptr && iterator->doubt != nullptr) {
            take(*iterator->doubt);
        }
    }

    /// Null if there was no opaque.
    Opaque* result(In in) {
        spend(in, visits_);
        if (!found_) {
            return nullptr;
        }
        auto* opaque = in.make<Opaque>(origins_.empty() ? Type::RunTime : Type::Unknown);
        opaque->taint = taint_;
        opaque->origins = std::move(origins_);
        opaque->inert = inert_;
        if (!captured_.empty()) {
            opaque->captured = (captured_.size() == 1 ? captured_.front() : in.tuple(std::move(captured_))).object();
        }
        return opaque;
    }

private:
    void take(const Opaque& opaque) {
        constexpr std::size_t kMostOrigins = 8;
        found_ = true;
        taint_ |= opaque.taint;
        inert_ = inert_ && opaque.inert;
        if (opaque.captured != nullptr && (captured_.empty() || captured_.back().object() != opaque.captured)) {
            captured_.emplace_back(opaque.captured);
        }
        for (const Origin* origin : opaque.origins) {
            if (origins_.size() < kMostOrigins && std::ranges::find(origins_, origin) == origins_.end()) {
                origins_.push_back(origin);
            }
        }
    }

    bool found_ = false;
    bool inert_ = true;
    std::vector<Value> captured_;
    int visits_ = 0;
    Taint taint_ = 0;
    std::vector<const Origin*> origins_;
};

const Origin* addOrigin(In in, Origin origin) {
    reserve(in, sizeof(Origin) + origin.name.size() + origin.what.text().size());
    return &in.state().origins.emplace_back(std::move(origin));
}

Opaque* newUnknown(In in, Origin origin) {
    constexpr int kCost = 10;
    spend(in, kCost);
    ++in.state().foreignWork;
    auto* unknown = in.make<Opaque>(Type::Unknown);
    unknown->origins.push_back(addOrigin(in, std::move(origin)));
    return unknown;
}

Overridable& record(In in, std::string_view name, const Node* where) {
    State& state = in.state();
    const auto [entry, added] = state.overridableIndex.try_emplace(std::string(name), state.overridables.size());
    if (added) {
        state.overridables.push_back({.name = entry->first, .where = where});
    }
    return state.overridables[entry->second];
}

std::optional<Value> overrideOf(In in, std::string_view name, const Node* where) {
    const auto& overrides = in.state().options.overrides;
    const auto found = overrides.find(name);
    if (found == overrides.end()) {
        return std::nullopt;
    }
    const Value value = in.literal(found->second);
    Overridable& entry = record(in, name, where);
    entry.value = value;

    entry.overridden = true;
    return value;
}

bool isConstant(Value value, int depth = 0) {
    if (const auto* sequence = value.as<Sequence>()) {
        constexpr std::size_t kLongest = 16;
        return depth < 2 && sequence->items.size() <= kLongest &&
               std::ranges::all_of(sequence->items, [&](Value item) { return isConstant(item, depth + 1); });
    }
    return value.isNumber() || value.is(Type::Str);
}

bool sameOperand(Value first, Value second) {
    return first.identical(second) || (first.is(Type::Str) && first.asString() == second.asString());
}

/// A condition as one of a few forms, and whether it is that form's negation.
std::pair<Operation, bool> normalForm(Value condition) {
    bool negated = false;
    const Opaque* opaque = condition.as<Opaque>();
    while (opaque != nullptr && opaque->op == Op::Not) {
        negated = !negated;
        condition = opaque->left;
        opaque = condition.as<Opaque>();
    }
    const Op op = opaque != nullptr ? opaque->op : Op::None;
    if (op < Op::Eq) {
        return {{Op::Eq, condition, Value::integer(0)}, !negated};
    }
    const Value left = opaque->left;
    const Value right = opaque->right;
    switch (op) {
        case Op::Eq:
        case Op::NotEq:
            return {left.isOpaque() ? Operation{Op::Eq, left, right} : Operation{Op::Eq, right, left},
                    negated != (op == Op::NotEq)};
        case Op::Lt:
        case Op::GtE:
            return {{Op::Lt, left, right}, negated != (op == Op::GtE)};
        case Op::Gt:
        case Op::LtE:
            return {{Op::Lt, right, left}, negated != (op == Op::LtE)};
        case Op::Is:
        case Op::IsNot:
            return {{Op::Is, left, right}, negated != (op == Op::IsNot)};
        default:
            return {{Op::In, left, right}, negated != (op == Op::NotIn)};
    }
}

}  // namespace

bool Operation::operator==(const Operation& other) const {
    return op == other.op && sameOperand(left, other.left) && sameOperand(right, other.right);
}

std::size_t Operation::Hash::operator()(const Operation& operation) const {
    auto hash = static_cast<std::size_t>(operation.op);
    for (const Value operand : {operation.left, operation.right}) {
        const std::size_t part = operand.is(Type::Str) ? std::hash<std::string_view>()(*operand.asString())
                                 : operand.isIntegral()
                                     ? static_cast<std::size_t>(operand.wide() ^ (operand.wide() >> 64))
                                 : operand.isNumber() ? std::hash<double>()(operand.toDouble())
                                                      : std::hash<Object*>()(operand.object());
        hash = hash * 1000003 + part;
    }
    return hash;
}

Relation relate(Value first, Value second) {
    const auto [firstForm, firstNegated] = normalForm(first);
    const auto [secondForm, secondNegated] = normalForm(second);
    if (firstForm != secondForm) {
        return Relation::Unrelated;
    }
    return firstNegated == secondNegated ? Relation::Same : Relation::Opposite;
}

void stuck(In in, Value cause) {
    constexpr int kCostOfThrowing = 100;
    spend(in, kCostOfThrowing);
    throw Stuck{cause};
}

void unsupported(In in, Message what) {
    stuck(in, in.unknown(std::move(what)));
}

std::optional<Value> Interpreter::derive(std::span<const Value> inputs) {
    Ancestry ancestry;
    for (const Value input : inputs) {
        ancestry.add(input);
    }
    Opaque* result = ancestry.result(*this);
    return result != nullptr ? std::optional<Value>(result) : std::nullopt;
}

Value Interpreter::runTime(Taint taint) {
    auto* value = make<Opaque>(Type::RunTime);
    value->taint = taint;
    return value;
}

Value Interpreter::unknown(Message what, std::string name) {
    const Origin origin{std::move(name), std::move(what), currentNode()};
    const Value value = newUnknown(*this, origin);
    return overrideOf(*this, origin.name, currentNode()).value_or(value);
}

Opaque* blend(In in, std::initializer_list<Value> inputs) {
    return in.derive(inputs)->as<Opaque>();
}

Value opaqueOperation(In in, Op op, Value left, Value right) {
    constexpr std::size_t kHashedPerStep = 64;
    spend(in, static_cast<std::int64_t>((left.asString().value_or("").size() + right.asString().value_or("").size()) /
                                        kHashedPerStep));
    auto& operations = in.state().operations;
    if (const auto found = operations.find({op, left, right}); found != operations.end()) {
        return found->second;
    }
    Opaque* result = blend(in, {left, right});
    if (op >= Op::Eq || op == Op::Not) {
        result->captured = nullptr;
    }
    for (const Value operand : {left, right}) {
        // Arithmetic makes a new container of the same elements.
        if (op < Op::Eq && !operand.isOpaque() && (op >= Op::And || !isFlat(in, operand))) {
            capture(in, *result, {&operand, 1});
        }
    }
    result->op = op;
    result->left = left;
    result->right = right;
    reserve(in, 2 * sizeof(Operation));
    operations.emplace(Operation{op, left, right}, result);
    return result;
}

Value reach(In in, Opaque& from, std::string_view suffix, std::span<const Value> inputs) {
    std::vector<Value> all(inputs.begin(), inputs.end());
    all.emplace_back(&from);
    const Node* node = in.currentNode();
    if (from.type == Type::RunTime || from.op != Op::None || !from.candidates.isNone() || node == nullptr) {
        return *in.derive(all);
    }
    // What an unknown holds or returns cannot be given through the unknown itself, so it is a new one.
    const std::string path = from.path.empty() ? "" : abridged(from.path + std::string(suffix));
    const std::string text = abridged(node->source());
    std::string name = from.origins.front()->name;
    if (node->kind == NodeKind::Attribute || node->kind == NodeKind::Call) {
        name = text.find('=') == std::string::npos && !text.ends_with("...") ? text : "";
    }
    Opaque* result = newUnknown(in, {name, Message::verbatim(text), node, true});
    for (const Origin* origin : from.origins) {
        if (origin->isGap) {
            result->origins.push_back(addOrigin(in, {name, origin->what, origin->where, true, true}));
            break;
        }
    }
    result->path = path;
    result->inert = path.empty() || path.ends_with("...") ? from.inert : isInert(path);
    result->captured = from.captured;
    result->taint = inputs.empty() ? from.taint : in.derive(all)->as<Opaque>()->taint;
    return name == text ? overrideOf(in, name, node).value_or(result) : result;
}

Value importedUnknown(In in, std::string path, Message what) {
    Opaque* result = newUnknown(in, {"", std::move(what), in.currentNode()});
    result->inert = isInert(path);
    result->path = std::move(path);
    return result;
}

Value asGap(In in, Value cause) {
    Opaque* gap = blend(in, {cause});
    for (const Origin*& origin : gap->origins) {
        origin = origin->isGap ? origin
                               : addOrigin(in, {origin->name, origin->what, origin->where, origin->provisional, true});
    }
    return gap;
}

Value inertUnknown(In in, Message what) {
    Opaque* result = newUnknown(in, {"", std::move(what), in.currentNode()});
    result->inert = true;
    return result;
}

Value settle(Value value) {
    Opaque* cause = nullptr;
    if (Sequence::holds(value.type())) {
        cause = value.as<Sequence>()->doubt;
    } else if (Dict::holds(value.type())) {
        cause = value.as<Dict>()->doubt;
    }
    return cause != nullptr ? cause : value;
}

void doubt(In in, Value container, Value cause) {
    container = container.plain();
    if (!container.is(Type::List) && !Dict::holds(container.type())) {
        return;
    }
    Opaque*& slot = container.is(Type::List) ? container.as<Sequence>()->doubt : container.as<Dict>()->doubt;
    if (slot == nullptr) {
        noteLoss(in, container.object()->serial);
    }
    const bool isNew = slot == nullptr;
    slot = blend(in, {isNew ? Value() : Value(slot), cause});
    slot->candidates = container;
    slot->inert = false;
    if (isNew) {
        capture(in, *slot, {&container, 1});
    }
    if (const Dict* dict = container.as<Dict>(); isNew && dict != nullptr && dict->owner != nullptr) {
        const Value owner = dict->owner;
        expose(in, {&owner, 1}, Reach::Changes, Until::Now, cause);
    }
}

Value nameValue(In in, std::string_view name, Value value, bool provisional) {
    if (!value.isUnknown()) {
        return value;
    }
    if (const auto given = overrideOf(in, name, in.currentNode())) {
        return *given;
    }
    const auto needsName = [&](const Origin* origin) {
        return origin->name.empty() || (origin->provisional && !provisional);
    };
    const Opaque& old = *value.as<Opaque>();
    if (std::ranges::none_of(old.origins, needsName)) {
        return value;
    }
    Opaque* named = blend(in, {value});
    named->op = old.op;
    named->left = old.left;
    named->right = old.right;
    named->path = old.path;
    named->candidates = old.candidates;
    for (const Origin*& origin : named->origins) {
        if (needsName(origin)) {
            origin = addOrigin(in, {std::string(name), origin->what, origin->where, provisional, origin->isGap});
        }
    }
    return named;
}

Value nameConstant(In in, const Node& target, Value value) {
    const Name name = boundName(target);
    if (value.is(Type::Function) || value.is(Type::Class) || value.is(Type::Module)) {
        return value;
    }
    if (const auto given = overrideOf(in, name.text, &target)) {
        return *given;
    }
    if (isConstant(value) && target.statement()->kind != NodeKind::For) {
        record(in, name.text, &target).value = value;
    }
    return value;
}

}  // namespace tileplan::py
