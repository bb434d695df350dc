#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

/// Python's C3 order of the bases and their own orders.
std::vector<Class*> linearise(In in, const std::vector<Class*>& bases) {
    std::vector<std::span<Class* const>> lists;
    lists.reserve(bases.size() + 1);
    for (const Class* base : bases) {
        lists.emplace_back(base->mro);
    }
    lists.emplace_back(bases);
    std::vector<Class*> order;
    while (true) {
        std::erase_if(lists, [](auto list) { return list.empty(); });
        if (lists.empty()) {
            return order;
        }
        const auto free = std::ranges::find_if(lists, [&](auto candidate) {
            return std::ranges::none_of(lists, [&](auto list) {
                spend(in, static_cast<std::int64_t>(1 + list.size() / 16));
                return std::find(list.begin() + 1, list.end(), candidate.front()) != list.end();
            });
        });
        if (free == lists.end()) {
            in.raise("TypeError", "cannot create a consistent method resolution order");
        }
        order.push_back(free->front());
        for (auto& list : lists) {
            list = list.subspan(list.front() == order.back() ? 1 : 0);
        }
    }
}

class Super final : public Native {
public:
    Super(Class* after, Value self) : after_(after), self_(self) {}
    std::string describe() const override { return "<super>"; }

    std::optional<Value> attribute(In in, std::string_view name) override {
        const bool onClass = self_.is(Type::Class);
        Class& cls = onClass ? *self_.as<Class>() : *classOf(in, self_);
        const auto start = std::ranges::find(cls.mro, after_);
        for (auto base = start + (start != cls.mro.end() ? 1 : 0); base != cls.mro.end(); ++base) {
            if (cls.open && (*base)->mro.size() == 1) {
                break;
            }
            auto found = (*base)->attributes.find(name);
            if (!found) {
                found = builtinMethod(in, **base, name);
            }
            if (found) {
                return bindAttribute(in, *found, onClass ? std::nullopt : std::optional(self_), cls);
            }
        }
        return std::nullopt;
    }

private:
    Class* after_;
    Value self_;
};

void runClassBody(In in, Class& cls) {
    Activation frame;
    frame.scope = &in.retain(openScope(in, cls.node, &enclosingScope(in)));
    frame.scope->variables.set("__class__", &cls);
    {
        const FrameEntry entry(in, frame);
        execBlock(in, cls.node->body);
    }
    for (const auto& [name, value] : frame.scope->variables.entries()) {
        if (name != "__class__") {
            cls.attributes.set(privateName(in, *cls.node->body.front(), name), value);
        }
    }
    cls.unread = frame.scope->variables.doubt != nullptr ? frame.scope->variables.doubt : cls.unread;
    reserve(in, 3 * cls.attributes.entries().size() * sizeof(Namespace::Entry));
}

}  // namespace

bool Class::derivesFrom(const Class* base) const {
    return std::ranges::find(mro, base) != mro.end();
}

std::optional<Value> Class::lookUp(const Name& wanted) const {
    for (const Class* cls : mro) {
        if (auto value = cls->attributes.find(wanted)) {
            return value;
        }
    }
    return std::nullopt;
}

Class* makeClass(In in, std::string_view name, const std::vector<Class*>& bases) {
    constexpr std::size_t kMostAncestors = 100;
    auto* cls = in.make<Class>();
    cls->name = name;
    cls->mro = linearise(in, bases.empty() && name != "object" ? std::vector{builtinClass(in, "object")} : bases);
    if (cls->mro.size() > kMostAncestors) {
        exceed(in, Message("a class has more than {} ancestors", kMostAncestors));
    }
    cls->mro.insert(cls->mro.begin(), cls);
    for (const Class* base : bases) {
        cls->open = cls->open || base->open;
        cls->inert = cls->inert || base->inert;
        cls->unread = cls->unread != nullptr ? cls->unread : base->unread;
        cls->frozen = cls->frozen || base->frozen;
        cls->finishSubclass = cls->finishSubclass != nullptr ? cls->finishSubclass : base->finishSubclass;
        cls->fields.insert(cls->fields.begin(), base->fields.begin(), base->fields.end());
    }
    reserve(in, cls->mro.size() * sizeof(void*) + cls->fields.size() * sizeof(RecordField));
    return cls;
}

Value evalClass(In in, const Node& node) {
    std::vector<Class*> bases;
    std::vector<Value> others;
    for (const Node* base : node.items) {
        const Value value = eval(in, *base);
        if (!value.is(Type::Class)) {
            others.push_back(value);
        } else if (value.as<Class>() != builtinClass(in, "object")) {
            bases.push_back(value.as<Class>());
        }
    }
    Arguments options;
    for (const Node* keyword : node.keys) {
        const Value value = eval(in, *keyword->value);
        if (keyword->name != "metaclass" && !keyword->name.text.empty()) {
            options.keywords.emplace_back(keyword->name.text, value);
        } else if (!value.is(Type::Class) || !isFixed(value)) {
            others.push_back(value);
        }
    }
    Class* cls = makeClass(in, node.name.text, bases);
    cls->node = &node;
    runClassBody(in, *cls);
    in.state().node = &node;
    for (const Value other : others) {
        cls->open = true;
        if (other.isUnknown() && other.as<Opaque>()->inert) {
            cls->inert = true;
        } else if (!other.is(Type::Native)) {
            cls->unread = in.unknown(Message("the base or the metaclass of {}", cls->name)).as<Opaque>();
        }
    }
    const auto isOwn = [&](const char* name) { return cls->lookUp(name).value_or(Value()).is(Type::Function); };
    if (isOwn("__getattribute__") || isOwn("__del__") ||
        (cls->finishSubclass != nullptr && (isOwn("__new__") || cls->lookUp("_generate_next_value_")))) {
        cls->open = true;
        cls->unread = in.unknown(Message("a special method of {} that is not evaluated", cls->name)).as<Opaque>();
    }
    if (cls->finishSubclass != nullptr && cls->unread == nullptr) {
        cls->finishSubclass(in, *cls);
    }
    for (const auto& [name, value] : std::vector(cls->attributes.entries())) {
        if (value && value->is(Type::Instance)) {
            callSpecial(in, *value, "__set_name__", {cls, in.string(std::string(name.text))});
        }
    }
    for (const Class* base : std::span(cls->mro).subspan(1)) {
        if (const auto hook = base->attributes.find("__init_subclass__")) {
            in.call(*hook, withSelf(cls, options));
            break;
        }
    }
    if (cls->unread != nullptr) {
        others.emplace_back(cls);
        std::ranges::copy(options.values(), std::back_inserter(others));
        expose(in, others, Reach::Changes, Until::Forever, cls->unread);
    }
    return cls;
}

Value instantiate(In in, Class& cls, Args args) {
    if (cls.construct != nullptr) {
        try {
            if (args.rest != nullptr) {
                stuck(in, args.rest);
            }
            const Setting calling(in.state().builtin, cls.name);
            return cls.construct(in, args);
        } catch (const Stuck& stop) {
            return unfinishedCall(in, args, stop.cause);
        }
    }
    const auto initialiser = cls.lookUp("__init__");
    Value object;
    if (const auto create = cls.lookUp("__new__")) {
        object = in.call(*create, withSelf(&cls, args));
    } else {
        auto* instance = in.make<Instance>(&cls);
        object = instance;
        const auto builtin =
            std::ranges::find_if(cls.mro, [](const Class* base) { return base->construct != nullptr; });
        if (builtin != cls.mro.end()) {
            const bool filledLater = initialiser && ((*builtin)->name == "list" || (*builtin)->name == "dict");
            instance->payload = (*builtin)->construct(in, filledLater ? Arguments() : args);
        } else if (cls.derivesFrom(builtinClass(in, "BaseException"))) {
            instance->attributes.set("args", in.tuple(args.positional));
        }
    }
    if (cls.unread != nullptr) {
        expose(in, withSelf(object, args).values(), Reach::Changes, Until::Forever, cls.unread);
    }
    if (initialiser && cls.members == nullptr && classOf(in, object)->derivesFrom(&cls)) {
        // `__init__` gives None, unless it was cut short.
        if (const Value result = in.call(*initialiser, withSelf(object, args)); result.isUnknown()) {
            expose(in, withSelf(object, args).values(), Reach::Changes, Until::Now, result);
        }
    }
    return object;
}

Class* classOf(In in, Value value) {
    static constexpr std::string_view kNames[] = {
        "NoneType", "bool",  "int",      "float",    "ellipsis", "str",  "tuple",  "list",   "dict",     "set",
        "range",    "slice", "function", "function", "function", "type", "object", "module", "generator"};
    if (const auto* instance = value.as<Instance>()) {
        return instance->cls;
    }
    if (value.is(Type::Set) && value.as<Dict>()->frozen) {
        return builtinClass(in, "frozenset");
    }
    const auto index = static_cast<std::size_t>(value.plain().type());
    return builtinClass(in, index < std::size(kNames) ? kNames[index] : "object");
}

bool isInstance(In in, Value value, Value cls) {
    if (cls.is(Type::Tuple)) {
        // One option that is known to hold settles it, whatever the others are.
        std::optional<Value> undecided;
        for (const Value option : cls.as<Sequence>()->items) {
            spend(in, 1);
            const Value holds = descend(
                in, [&] { return orOpaque(in, [&] { return Value::boolean(isInstance(in, value, option)); }); });
            if (holds.isOpaque()) {
                undecided = holds;
            } else if (holds.wide() != 0) {
                return true;
            }
        }
        return undecided && isTrue(in, *undecided);
    }
    if (const auto answer = cls.is(Type::Native) ? cls.as<Native>()->hasInstance(value) : std::nullopt) {
        return *answer;
    }
    if (value.isUnknown()) {
        stuck(in, value);
    }
    if (cls.is(Type::Class)) {
        return classOf(in, value)->derivesFrom(cls.as<Class>());
    }
    // A number, a string or a container is no instance of a listed package's class, the abstract ones aside.
    const Opaque* unknown = cls.as<Opaque>();
    if (value.type() <= Type::Slice && (unknown == nullptr || (unknown->inert && !unknown->path.empty()))) {
        return false;
    }
    if (unknown != nullptr) {
        stuck(in, cls);
    }
    unsupported(in, {"isinstance() with {}", in.repr(cls)});
}

Value makeSuper(In in, Args args) {
    if (args.positional.size() == 2) {
        return in.make<Super>(args.positional[0].as<Class>(), args.positional[1]);
    }
    const Frame& frame = in.state().frame();
    if (frame.function == nullptr || frame.function->owner == nullptr || frame.function->node->items.empty()) {
        in.raise("RuntimeError", "super() outside a method");
    }
    return in.make<Super>(frame.function->owner,
                          frame.scope->lookUp(frame.function->node->items.front()->name).value_or(Value()));
}

}  // namespace tileplan::py
