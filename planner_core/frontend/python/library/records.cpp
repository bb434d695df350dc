#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

// Dataclasses, named tuples, SimpleNamespace and the rest of collections.
namespace tileplan::py {
namespace {

/// What dataclasses.field() makes, and fields() gives.
struct FieldObject final : Native {
    explicit FieldObject(RecordField described) : field(described) {}
    std::string describe() const override { return "<field>"; }
    std::optional<Value> attribute(In in, std::string_view name) override {
        return name == "name"      ? in.string(std::string(field.name.text))
               : name == "default" ? field.fallback
                                   : std::nullopt;
    }

    RecordField field;
};

Value makeField(In in, Args args) {
    return in.make<FieldObject>(RecordField{.fallback = args.keyword("default"),
                                            .factory = args.keyword("default_factory"),
                                            .inInit = flagArgument(in, args, "init", true),
                                            .keywordOnly = flagArgument(in, args, "kw_only"),
                                            .compared = flagArgument(in, args, "compare", true),
                                            .shown = flagArgument(in, args, "repr", true)});
}

/// Adds a field for each annotated name in the class's body.
void declareFields(Class& cls, bool keywordOnly) {
    for (const Node* statement : cls.node != nullptr ? cls.node->body : Nodes()) {
        if (statement->kind != NodeKind::AnnAssign || statement->target->kind != NodeKind::Name) {
            continue;
        }
        const auto annotatedAs = [&](std::string_view word) {
            return statement->other->source().find(word) != std::string_view::npos;
        };
        keywordOnly = keywordOnly || annotatedAs("KW_ONLY");
        if (annotatedAs("ClassVar") || annotatedAs("KW_ONLY")) {
            continue;
        }
        const Name& name = statement->target->name;
        RecordField field{.fallback = cls.lookUp(name)};
        if (const auto* described = field.fallback.value_or(Value()).as<FieldObject>()) {
            field = described->field;
            cls.attributes.set(name, field.fallback);
        }
        field.name = name;
        field.keywordOnly = field.keywordOnly || keywordOnly;
        field.transient = annotatedAs("InitVar");
        const auto old = std::ranges::find(cls.fields, name, &RecordField::name);
        (old != cls.fields.end() ? *old : cls.fields.emplace_back()) = field;
    }
}

/// Sets the fields from a constructor's arguments, and returns their values.
std::vector<Value> fillFields(In in, Instance& self, const Class& cls, Args args) {
    std::vector<Value> values;
    std::size_t position = 0;
    spend(in, static_cast<std::int64_t>(cls.fields.size() * (1 + args.keywords.size() / 4)));
    reserve(in, 2 * cls.fields.size() * sizeof(Namespace::Entry));
    for (const auto& keyword : args.keywords) {
        if (std::ranges::find(cls.fields, Name(keyword.first), &RecordField::name) == cls.fields.end()) {
            in.raise("TypeError", Message("{}() got an unexpected keyword argument '{}'", cls.name, keyword.first));
        }
    }
    for (const RecordField& field : cls.fields) {
        std::optional<Value> value;
        if (field.inInit) {
            value = field.keywordOnly ? args.keyword(field.name.text) : args.get(position++, field.name.text);
            value = !value && args.rest != nullptr ? blend(in, {args.rest}) : value;
        }
        value = value ? value : field.factory ? in.call(*field.factory) : field.fallback;
        if (!value && field.inInit) {
            in.raise("TypeError", Message("{}() missing required argument '{}'", cls.name, field.name.text));
        }
        values.push_back(nameValue(in, field.name.text, value.value_or(Value()), true));
        if (value && !field.transient) {
            cls.frozen ? store(in, self.attributes, self.serial, field.name, values.back())
                       : setAttribute(in, &self, field.name, values.back());
        }
    }
    if (position < args.positional.size()) {
        in.raise("TypeError", Message("{}() takes {} positional arguments", cls.name, position));
    }
    return values;
}

Value comparedFields(In in, Value self) {
    std::vector<Value> values;
    for (const RecordField& field : needInstance(in, self).cls->fields) {
        if (field.compared && !field.transient) {
            values.push_back(in.attribute(self, field.name));
        }
    }
    return in.tuple(std::move(values));
}

template <Op kOp>
Value compareRecords(In in, Args args) {
    const Value other = needArgument(in, args, 1);
    if (classOf(in, other) != classOf(in, args.positional[0])) {
        return *findBuiltin(in, "NotImplemented");
    }
    return in.binary(kOp, comparedFields(in, args.positional[0]), comparedFields(in, other));
}

Value recordRepr(In in, Args args) {
    const Class& cls = *needInstance(in, args.positional[0]).cls;
    std::string text;
    for (const RecordField& field : cls.fields) {
        if (field.shown && !field.transient) {
            text += fmt::format("{}{}={}", text.empty() ? "" : ", ", field.name.text,
                                reprOf(in, in.attribute(args.positional[0], field.name)));
            checkSize(in, text.size());
        }
    }
    return in.string(fmt::format("{}({})", cls.name, text));
}

Value fieldNames(In in, const Class& cls) {
    std::vector<Value> names;
    names.reserve(cls.fields.size());
    for (const RecordField& field : cls.fields) {
        names.push_back(in.string(std::string(field.name.text)));
    }
    return in.tuple(std::move(names));
}

Value initialiseDataclass(In in, const Class& cls, Args args) {
    Instance& self = needInstance(in, args.positional[0]);
    const std::vector<Value> values = fillFields(in, self, cls, argumentsFrom(args, 1));
    if (const auto finish = self.cls->lookUp("__post_init__")) {
        Arguments transient{{&self}};
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (cls.fields[index].transient) {
                transient.positional.push_back(values[index]);
            }
        }
        in.call(*finish, transient);
    }
    return {};
}

Value makeDataclass(In in, Value value, Args options) {
    auto* cls = value.as<Class>();
    if (cls == nullptr) {
        wrongType(in, "a class", needKnown(in, value));
    }
    spend(in,
          static_cast<std::int64_t>(cls->node != nullptr ? cls->node->body.size() * cls->node->body.size() / 8 : 0));
    declareFields(*cls, flagArgument(in, options, "kw_only"));
    cls->frozen = flagArgument(in, options, "frozen");
    cls->attributes.set("__match_args__", fieldNames(in, *cls));
    cls->attributes.set("__dataclass_fields__", fieldNames(in, *cls));
    const auto add = [&](const Name& name, bool wanted, NativeFunction body) {
        if (wanted && !cls->attributes.find(name)) {
            addMethod(in, *cls, name, std::move(body));
        }
    };
    const bool equality = flagArgument(in, options, "eq", true);
    const bool order = flagArgument(in, options, "order");
    add("__init__", flagArgument(in, options, "init", true),
        [cls](In inner, Args args) { return initialiseDataclass(inner, *cls, args); });
    add("__repr__", true, recordRepr);
    add("__eq__", equality, compareRecords<Op::Eq>);
    add("__lt__", order, compareRecords<Op::Lt>);
    add("__le__", order, compareRecords<Op::LtE>);
    add("__hash__", equality,
        [](In inner, Args args) { return Value::integer(hashOf(inner, comparedFields(inner, args.positional[0]))); });
    return cls;
}

Value replaceFields(In in, Args args) {
    const Value self = needArgument(in, args, 0);
    Arguments values{{}, args.keywords};
    Class& cls = *needInstance(in, self).cls;
    for (const RecordField& field : cls.fields) {
        if (field.inInit && !field.transient && !args.keyword(field.name.text)) {
            values.keywords.emplace_back(field.name.text, in.attribute(self, field.name));
        }
    }
    return in.call(&cls, values);
}

bool isDataclass(In in, Value value) {
    return (value.is(Type::Class) ? value.as<Class>() : classOf(in, value))->lookUp("__dataclass_fields__").has_value();
}

Value unfold(In in, Value self, bool asDict) {
    Dict* dict = in.dict();
    std::vector<Value> values;
    for (const RecordField& field : needInstance(in, self).cls->fields) {
        if (!field.transient) {
            const Value value = in.attribute(self, field.name);
            const bool nested = value.is(Type::Instance) && isDataclass(in, value);
            values.push_back(nested ? descend(in, [&] { return unfold(in, value, asDict); })
                                    : callWith(in, *copyAttribute(in, "deepcopy"), {value}));
            insert(in, *dict, in.string(std::string(field.name.text)), values.back());
        }
    }
    return asDict ? Value(dict) : in.tuple(std::move(values));
}

constexpr TableEntry kDataclasses[] = {
    {"dataclass",
     [](In in, Args args) {
         if (!args.positional.empty()) {
             return makeDataclass(in, args.positional[0], args);
         }
         return in.function("dataclass", [args](In inner, Args call) {
             return makeDataclass(inner, needArgument(inner, call, 0), args);
         });
     }},
    {"field", makeField},
    {"replace", replaceFields},
    {"asdict", [](In in, Args args) { return unfold(in, needArgument(in, args, 0), true); }},
    {"astuple", [](In in, Args args) { return unfold(in, needArgument(in, args, 0), false); }},
    {"is_dataclass",
     [](In in, Args args) { return Value::boolean(isDataclass(in, needKnown(in, needArgument(in, args, 0)))); }},
    {"fields",
     [](In in, Args args) {
         const Value of = needArgument(in, args, 0);
         std::vector<Value> fields;
         for (const RecordField& field : (of.is(Type::Class) ? of.as<Class>() : needInstance(in, of).cls)->fields) {
             fields.emplace_back(in.make<FieldObject>(field));
         }
         return in.tuple(std::move(fields));
     }},
};

Value newNamedTuple(In in, Args args) {
    auto* cls = args.positional[0].as<Class>();
    if (cls == nullptr || cls->fields.empty()) {
        unsupported(in, "a named tuple that is not a class statement");
    }
    auto* self = in.make<Instance>(cls);
    self->payload = in.tuple(fillFields(in, *self, *cls, argumentsFrom(args, 1)));
    return self;
}

constexpr TableEntry kNamedTuple[] = {
    {"__new__", newNamedTuple},
    {"__repr__", recordRepr},
    {"_replace", replaceFields},
    {"_asdict", [](In in, Args args) { return dictOf(in, needInstance(in, args.positional[0]).attributes); }},
};

void finishNamedTuple(In in, Class& cls) {
    if (cls.fields.empty()) {
        declareFields(cls, false);
    }
    cls.frozen = true;
    cls.attributes.set("_fields", fieldNames(in, cls));
    cls.attributes.set("__match_args__", fieldNames(in, cls));
    cls.attributes.set("_make", in.function("_make", [&cls](In inner, Args args) {
        return inner.call(&cls, {collect(inner, needArgument(inner, args, 0))});
    }));
}

Value makeNamedTuple(In in, Args args) {
    Class* cls = makeClass(in, needString(in, needArgument(in, args, 0, "typename")), {namedTupleBase(in)});
    Value names = needArgument(in, args, 1, "field_names");
    if (names.is(Type::Str)) {
        names = in.call(
            in.attribute(callWith(in, in.attribute(names, "replace"), {in.string(","), in.string(" ")}), "split"));
    }
    for (const Value name : collect(in, names)) {
        reserve(in, sizeof(RecordField));
        cls->fields.push_back({.name = std::string_view(needString(in, name))});
    }
    std::vector<Value> defaults = collect(in, givenArgument(args, 2, "defaults").value_or(in.tuple({})));
    for (auto field = cls->fields.rbegin(); field != cls->fields.rend() && !defaults.empty();
         ++field, defaults.pop_back()) {
        field->fallback = defaults.back();
    }
    finishNamedTuple(in, *cls);
    return cls;
}

constexpr TableEntry kCollections[] = {
    {"namedtuple", makeNamedTuple},
    {"defaultdict",
     [](In in, Args args) {
         const Value dict = makeDict(in, argumentsFrom(args, 1));
         dict.as<Dict>()->factory = args.get(0).value_or(Value());
         return dict;
     }},
};

constexpr TableEntry kNamespace[] = {
    {"__init__",
     [](In in, Args args) {
         if (args.rest != nullptr) {
             stuck(in, args.rest);
         }
         for (const auto& [name, value] : args.keywords) {
             setAttribute(in, args.positional[0], name, value);
         }
         return Value();
     }},
};

}  // namespace

Class* namedTupleBase(In in) {
    Class* base = libraryClass(in, "typing.NamedTuple", kNamedTuple, builtinClass(in, "tuple"));
    base->finishSubclass = finishNamedTuple;
    return base;
}

Class* namespaceClass(In in) {
    return libraryClass(in, "types.SimpleNamespace", kNamespace);
}

std::optional<Value> dataclassesAttribute(In in, std::string_view name) {
    return fromTable(in, kDataclasses, name);
}

std::optional<Value> collectionsAttribute(In in, std::string_view name) {
    return name == "OrderedDict" ? builtinClass(in, "dict") : fromTable(in, kCollections, name);
}

}  // namespace tileplan::py
