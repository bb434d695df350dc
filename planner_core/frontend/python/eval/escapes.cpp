// Code that is not evaluated makes unknown all that it can reach. This file follows objects, and effects.cpp follows
// the text of the functions among them.

#include <algorithm>
#include <set>
#include <tuple>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/text.h"

namespace tileplan::py {
namespace {

bool isFixedWithin(Value value, int& budget) {
    if (--budget < 0) {
        return false;
    }
    switch (value.type()) {
        case Type::Tuple:
            return std::ranges::all_of(value.as<Sequence>()->items,
                                       [&](Value item) { return isFixedWithin(item, budget); });
        case Type::List:
        case Type::Dict:
        case Type::Set:
        case Type::Function:
        case Type::Method:
        case Type::Iterator:
            return false;
        case Type::Class:
            return value.as<Class>()->node == nullptr;
        case Type::Instance:
            return value.as<Instance>()->cls->members != nullptr &&
                   isFixedWithin(value.as<Instance>()->attributes.find("_value_").value_or(Value()), budget);
        case Type::Module:
            return value.as<Module>()->tree == nullptr;
        default:
            return value.object() == nullptr || value.object()->captured == nullptr;
    }
}

/// A package, or a function or a class of one.
bool isImported(Value value) {
    if (const auto* native = value.as<Native>()) {
        return !native->payload && value.as<Tensor>() == nullptr && value.as<TorchDtype>() == nullptr &&
               native->captured == nullptr;
    }
    return value.is(Type::Module) || (value.isUnknown() && !value.as<Opaque>()->path.empty()) ||
           ((value.is(Type::Builtin) || value.is(Type::Class)) && isFixed(value));
}

/// Unknown code is taken not to replace the functions and classes of a module or a class.
bool isDefinition(Value value) {
    return isImported(value) || (value.type() >= Type::Function && value.type() <= Type::Class) ||
           value.as<Descriptor>() != nullptr;
}

bool isSpecial(const Name& name) {
    return name.text.starts_with("__") && name.text.ends_with("__");
}

Value unknownInPlaceOf(In in, const Namespace& space, const Name& name, Value old, Value cause) {
    return nameValue(in, name.text, standingFor(in, cause, {old}), !space.ofVariables);
}

void forget(In in, const Change& slot, Value cause) {
    const std::optional<Value> old = slot.space->find(slot.name);
    if (!old || !old->isOpaque()) {
        noteLoss(in, slot.serial);
    }
    overwrite(in, *slot.space, slot.serial, slot.name,
              unknownInPlaceOf(in, *slot.space, slot.name, old.value_or(Value()), cause));
}

class Exposure {
public:
    Exposure(In in, Until until, std::optional<Value> cause)
        : in_(in), lasts_(until == Until::Forever), cause_(cause) {}

    void add(Value value, Reach reach) {
        spend(in_, 1);
        usesHost_ = usesHost_ || (value.is(Type::Native) && isImported(value));
        if (!isFixed(value) && !value.object()->escaped && seen_.emplace(value.object(), reach).second) {
            pending_.emplace_back(value, reach);
        }
    }

    /// `function` is the one that has these effects, if it may run later too.
    void add(const Effects& effects, Function* function) {
        reachesCode_ = true;
        usesHost_ = usesHost_ || effects.usesHost;
        addAll(effects.changed, Reach::Changes);
        addAll(effects.called, Reach::Calls);
        std::ranges::for_each(effects.lent, [&](const Loan& loan) { lend(loan); });
        for (const Change& slot : effects.assigned) {
            forget(in_, slot, cause());
            if (lasts_) {
                watch(slot).assigns = true;
            }
        }
        for (const Change& slot : lasts_&& function != nullptr ? effects.read : std::vector<Change>()) {
            if (auto& readers = watch(slot).readers; std::ranges::count(readers, function) == 0) {
                readers.push_back(function);
            }
        }
    }

    /// The arguments of one call: a function among them may be given the others, or their elements.
    void addArguments(std::span<const Value> values, Reach reach) {
        addAll(values, reach);
        for (const Value callee : reach == Reach::Calls ? values : std::span<const Value>()) {
            const bool isCallable = callee.type() >= Type::Function && callee.type() <= Type::Method;
            for (const Value other : isCallable ? values : std::span<const Value>()) {
                if (!other.identical(callee)) {
                    const bool isContainer = other.asItems() || other.as<Dict>() != nullptr;
                    hand(callee, isContainer ? contentsOf(other) : std::vector{other});
                }
            }
        }
    }

    void finish() {
        while (!pending_.empty() || !loans_.empty()) {
            if (pending_.empty()) {
                const Loan loan = loans_.back();
                loans_.pop_back();
                add(effectsOn(in_, loan), nullptr);
                continue;
            }
            const auto [value, reach] = pending_.back();
            pending_.pop_back();
            value.object()->escaped = lasts_ && reach == Reach::Changes;
            visit(value, reach);
        }
        if (reachesCode_ && usesHost_ && in_.currentNode() != nullptr) {
            in_.state().host.skipped(in_, *in_.currentNode(), cause());
        }
    }

private:
    Value cause() {
        if (!gap_) {
            const Node* node = in_.currentNode();
            gap_ = asGap(
                in_, cause_ ? *cause_
                            : in_.unknown(node != nullptr ? Message::verbatim(abridged(node->source())) : "a call"));
        }
        return *gap_;
    }

    void addAll(std::span<const Value> values, Reach reach) {
        for (const Value value : values) {
            add(value, reach);
        }
    }

    void lend(const Loan& loan) {
        if (!isFixed(loan.value) && lent_.emplace(loan.function, loan.parameter, loan.value.object()).second) {
            loans_.push_back(loan);
        }
    }

    void hand(Value callee, std::span<const Value> values) {
        auto* function = callee.as<Function>();
        if (function == nullptr) {
            addAll(values, Reach::Changes);
            return;
        }
        for (const Node* parameter : function->node->items) {
            spend(in_, std::ssize(values));
            std::ranges::for_each(values, [&](Value value) { lend({function, parameter, value}); });
        }
    }

    Watch& watch(const Change& slot) {
        reserve(in_, sizeof(Watch));
        slot.space->watched = true;
        return in_.state().watches.try_emplace({slot.space, slot.name.text}, Watch{cause()}).first->second;
    }

    void visit(Value value, Reach reach) {
        if (auto* sequence = value.as<Sequence>()) {
            addAll(sequence->items, reach);
            visitContainer(value, sequence->doubt, reach);
        } else if (auto* dict = value.as<Dict>()) {
            addAll(contentsOf(value), reach);
            add(dict->factory, Reach::Calls);
            add(dict->owner != nullptr ? Value(dict->owner) : Value(), reach);
            visitContainer(value, dict->doubt, reach);
        } else if (auto* function = value.as<Function>()) {
            visitFunction(*function, reach);
        } else if (const auto* method = value.as<Method>()) {
            visitMethod(*method);
        } else if (auto* instance = value.as<Instance>()) {
            visitInstance(*instance, reach);
        } else if (auto* cls = value.as<Class>()) {
            visitClass(*cls, reach);
        } else if (auto* iterator = value.as<Iterator>()) {
            visitIterator(*iterator, reach);
        } else if (value.is(Type::Module)) {
            visitAttributes(value, reach);
        } else {
            // A built-in such as a partial() hands what it holds to the function that it holds.
            add(value.object()->captured, value.is(Type::Builtin) ? Reach::Changes : reach);
        }
    }

    void visitContainer(Value container, Opaque* doubted, Reach reach) {
        if (doubted != nullptr) {
            add(doubted, reach);
        } else if (reach == Reach::Changes && !container.is(Type::Tuple) &&
                   !(container.is(Type::Set) && container.as<Dict>()->frozen)) {
            doubt(in_, container, cause());
        }
    }

    void visitFunction(Function& function, Reach reach) {
        // What it reads and assigns is watched from then on, so its text need not be gone through again.
        auto& watched = in_.state().watchedFunctions;
        if (!watched.contains(&function)) {
            if (lasts_) {
                watched.insert(&function);
            }
            add(effectsOf(in_, *function.node, *function.closure), &function);
        } else {
            reachesCode_ = usesHost_ = true;
        }
        for (std::size_t index = 0; index < function.defaults.size(); ++index) {
            lend({&function, function.node->items[index], function.defaults[index].value_or(Value())});
        }
        visitAttributes(&function, reach);
    }

    void visitMethod(const Method& method) {
        add(method.function, Reach::Calls);
        auto* function = method.function.as<Function>();
        if (function != nullptr && !function->node->items.empty() && !function->node->items.front()->collects()) {
            lend({function, function->node->items.front(), method.self});
        } else {
            add(method.self, Reach::Changes);
        }
    }

    void visitInstance(Instance& instance, Reach reach) {
        if (reach == Reach::Calls) {
            const bool runs = instance.cls->lookUp("__call__") || instance.cls->lookUp("__next__");
            add(runs && !instance.cls->inert ? Value(&instance) : Value(), Reach::Changes);
            return;
        }
        add(instance.cls, reach);
        add(instance.payload.value_or(Value()), reach);
        if (instance.cls->frozen || instance.cls->members != nullptr) {
            addAll(contentsOf(&instance), reach);
        } else {
            visitAttributes(&instance, reach);
        }
    }

    void visitClass(Class& cls, Reach reach) {
        if (reach == Reach::Calls) {
            add(cls.lookUp("__init__").value_or(Value()), reach);
            return;
        }
        for (Class* base : cls.mro) {
            add(base, reach);
        }
        for (const RecordField& field : cls.fields) {
            add(field.factory.value_or(Value()), Reach::Calls);
        }
        visitAttributes(&cls, cls.members != nullptr ? Reach::Calls : reach);
    }

    void visitIterator(Iterator& iterator, Reach reach) {
        if (iterator.doubt == nullptr && !iterator.finished) {
            iterator.doubt = standingFor(in_, cause(), {&iterator});
            noteLoss(in_, iterator.serial);
        }
        // It gives out the elements of a container, and not the container.
        std::vector<Value> sources =
            iterator.captured != nullptr ? contentsOf(iterator.captured) : std::vector<Value>();
        std::erase_if(sources, [&](Value source) { return !source.is(Type::Instance) && isFlat(in_, source); });
        addArguments(sources, reach);
    }

    void visitAttributes(Value owner, Reach reach) {
        if (reach == Reach::Calls && !owner.is(Type::Class)) {
            return;
        }
        Namespace& space = *namespaceOf(owner);
        for (const auto& [name, value] : std::vector(space.entries())) {
            add(value.value_or(Value()), reach);
            if (reach == Reach::Changes && value && !isSpecial(name) &&
                (owner.is(Type::Instance) || !isDefinition(*value))) {
                forget(in_, {&space, owner.object()->serial, name}, cause());
            }
        }
        if (reach == Reach::Changes) {
            space.doubt = cause().as<Opaque>();
            space.held = space.held || lasts_;
            reflect(in_, space, {});
        }
    }

    In in_;
    bool lasts_;
    std::optional<Value> cause_;
    std::optional<Value> gap_;
    std::vector<std::pair<Value, Reach>> pending_;
    std::set<std::pair<const Object*, Reach>> seen_;
    std::vector<Loan> loans_;
    std::set<std::tuple<const Function*, const Node*, const Object*>> lent_;
    bool reachesCode_ = false;
    bool usesHost_ = false;
};

}  // namespace

bool isFixed(Value value) {
    int budget = 64;
    return isFixedWithin(value, budget);
}

bool isFlat(In in, Value value) {
    if (settle(value).isOpaque() || !(value.asItems() || Dict::holds(value.type()) || value.is(Type::Instance))) {
        return false;
    }
    const std::vector<Value> contents = contentsOf(value);
    spend(in, static_cast<std::int64_t>(contents.size() / 4));
    return std::ranges::all_of(contents, isFixed);
}

void capture(In in, Object& holder, std::span<const Value> values) {
    std::vector<Value> kept;
    std::ranges::remove_copy_if(values, std::back_inserter(kept), isFixed);
    if (!kept.empty()) {
        if (holder.captured != nullptr) {
            kept.emplace_back(holder.captured);
        }
        holder.captured = in.tuple(std::move(kept)).object();
    }
}

Opaque* standingFor(In in, Value cause, std::initializer_list<Value> values) {
    Opaque* result = blend(in, {cause});
    capture(in, *result, values);
    return result;
}

void expose(In in, std::span<const Value> values, Reach reach, Until until, std::optional<Value> cause) {
    if (std::ranges::all_of(values, isFixed)) {
        return;
    }
    Exposure exposure(in, until, cause && cause->isUnknown() ? cause : std::nullopt);
    exposure.addArguments(values, reach);
    exposure.finish();
}

void skipCode(In in, const Node& code, Scope& scope, Value cause) {
    Exposure exposure(in, Until::Now, cause);
    exposure.add(effectsOf(in, code, scope), nullptr);
    exposure.finish();
}

void forgetGlobals(In in, Module& module, Value cause) {
    Namespace& space = module.scope.variables;
    cause = asGap(in, cause);
    for (const auto& [name, value] : std::vector(space.entries())) {
        if (value && !isSpecial(name) && !isImported(*value)) {
            forget(in, {&space, module.scope.serial, name}, cause);
        }
    }
    space.doubt = cause.as<Opaque>();
    reflect(in, space, {});
}

void store(In in, Namespace& space, std::uint32_t ownerSerial, const Name& name, std::optional<Value> value) {
    overwrite(in, space, ownerSerial, name, value);
    if (!value || !(space.held || space.watched)) {
        return;
    }
    const auto found = in.state().watches.find({&space, name.text});
    const Watch watch = found != in.state().watches.end() ? found->second : Watch();
    const Value cause = watch.assigns || !space.held ? watch.cause : Value(space.doubt);
    if (space.held || watch.assigns) {
        expose(in, {&*value, 1}, Reach::Changes, Until::Forever, cause);
    } else if (!watch.readers.empty() && !isFixed(*value)) {
        Exposure exposure(in, Until::Forever, cause);
        for (Function* reader : watch.readers) {
            exposure.add(effectsOf(in, *reader->node, *reader->closure), reader);
        }
        exposure.finish();
    }
    if (watch.assigns || (space.held && !isSpecial(name) && !isDefinition(*value))) {
        forget(in, {&space, ownerSerial, name}, cause);
    }
}

}  // namespace tileplan::py
