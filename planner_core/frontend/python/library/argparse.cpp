#include <algorithm>
#include <map>

#include "planner_core/frontend/python/library/library.h"

// A script is taken to be run with no arguments, so each option has its default.
namespace tileplan::py {
namespace {

class Parser final : public Native {
public:
    explicit Parser(In in) : defaults_(in.make<Instance>(namespaceClass(in))) {
        captured = in.tuple({defaults_}).object();
    }
    std::string describe() const override { return "<ArgumentParser>"; }

    std::optional<Value> attribute(In in, std::string_view name) override {
        if (name == "add_argument") {
            return in.function(name, [this](In inner, Args args) { return change(inner, args, &Parser::add); });
        }
        if (name == "parse_args" || name == "parse_known_args") {
            return in.function(name, [this, pair = name != "parse_args"](In inner, Args args) {
                const Value options = parse(inner, args);
                return pair ? inner.tuple({options, inner.list({})}) : options;
            });
        }
        if (name == "set_defaults") {
            return in.function(name, [this](In inner, Args args) { return change(inner, args, &Parser::setDefaults); });
        }
        if (name == "print_help" || name == "print_usage" || name == "error" || name == "exit") {
            return name.starts_with("print") ? in.function(name, nothing) : sysAttribute(in, "exit");
        }
        if (name == "add_argument_group" || name == "add_mutually_exclusive_group") {
            return in.function(name, [this](In, Args) { return this; });
        }
        if (name == "add_subparsers") {
            incomplete_ = true;
            return in.unknown("a subcommand");
        }
        return std::nullopt;
    }

    void inherit(const Parser& parent) {
        for (const auto& [name, value] : parent.defaults_->attributes.entries()) {
            defaults_->attributes.set(name, value);
        }
        defaults_->attributes.doubt = parent.defaults_->attributes.doubt;
        types_.insert(parent.types_.begin(), parent.types_.end());
    }

private:
    /// If it gets stuck, any default may have changed.
    Value change(In in, Args args, void (Parser::*apply)(In, Args)) {
        try {
            if (args.rest != nullptr) {
                stuck(in, args.rest);
            }
            (this->*apply)(in, args);
        } catch (const Stuck& stop) {
            const Value all = defaults_;
            expose(in, {&all, 1}, Reach::Changes, Until::Now, stop.cause);
        }
        return {};
    }

    void setDefaults(In in, Args args) {
        for (const auto& [option, value] : args.keywords) {
            py::setAttribute(in, defaults_, option, value);
        }
    }

    static std::string destination(In in, Args args) {
        if (const auto given = args.keyword("dest")) {
            return needString(in, *given);
        }
        const auto isLong = [&](Value flag) { return needString(in, flag).starts_with("--"); };
        const auto chosen = std::ranges::find_if(args.positional, isLong);
        std::string name = needString(in, chosen != args.positional.end() ? *chosen : needArgument(in, args, 0));
        name.erase(0, name.find_first_not_of('-'));
        std::ranges::replace(name, '-', '_');
        return name;
    }

    void add(In in, Args args) {
        const std::string_view name = in.keep(destination(in, args));
        // Of several options with one destination, the first gives the default.
        const bool isFirst = types_.try_emplace(name, args.keyword("type").value_or(Value())).second;
        const auto action = args.keyword("action").value_or(Value()).asString();
        const auto count = args.keyword("nargs").value_or(Value()).asString();
        const bool positional = !needString(in, needArgument(in, args, 0)).starts_with('-');
        std::optional<Value> value = args.keyword("default");
        if (flagArgument(in, args, "required") || (positional && count != "?" && count != "*")) {
            value = nameValue(in, name, in.unknown({"the command-line argument {}", std::string(name)}), true);
        } else if (!isFirst || (!value && defaults_->attributes.find(name))) {
            return;
        } else if (!value && (action == "store_true" || action == "store_false")) {
            value = Value::boolean(action == "store_false");
        } else if (!value && positional && count == "*") {
            value = in.list({});
        }
        py::setAttribute(in, defaults_, name, value.value_or(Value()));
    }

    Value parse(In in, Args args) const {
        const auto given = givenArgument(args, 0, "args");
        if (const auto into = givenArgument(args, 1, "namespace")) {
            expose(in, {&*into, 1}, Reach::Changes, Until::Now);
            unsupported(in, "options that are parsed into an object");
        }
        if (given ? isTrue(in, *given) : lengthOf(in, in.attribute(importModule(in, "sys"), "argv")) > 1) {
            unsupported(in, "a command line that the script makes itself");
        }
        Class* cls = incomplete_ ? makeClass(in, "Namespace", {namespaceClass(in)}) : namespaceClass(in);
        cls->open = incomplete_;
        auto* options = in.make<Instance>(cls);
        reserve(in, 2 * defaults_->attributes.entries().size() * sizeof(Namespace::Entry));
        options->attributes = defaults_->attributes;
        for (const auto& [name, type] : std::map(types_)) {
            if (const Value text = options->attributes.find(name).value_or(Value());
                text.is(Type::Str) && !type.isNone()) {
                options->attributes.set(name, callWith(in, type, {text}));
            }
        }
        return options;
    }

    /// An instance, so that its changes are followed as any other's.
    Instance* defaults_;
    /// By destination: what converts a default that is a string, or None.
    std::map<std::string_view, Value> types_;
    /// It has subcommands, whose options are not known.
    bool incomplete_ = false;
};

constexpr TableEntry kArgparse[] = {
    {"ArgumentParser",
     [](In in, Args args) -> Value {
         if (args.keyword("argument_default") || args.keyword("conflict_handler")) {
             unsupported(in, "a parser with its own rules for defaults");
         }
         auto* parser = in.make<Parser>(in);
         for (const Value parent : collect(in, args.keyword("parents").value_or(in.tuple({})))) {
             if (const auto* known = needKnown(in, parent).as<Parser>()) {
                 parser->inherit(*known);
             }
         }
         return parser;
     }},
};

}  // namespace

std::optional<Value> argparseAttribute(In in, std::string_view name) {
    return name == "Namespace" ? namespaceClass(in) : fromTable(in, kArgparse, name);
}

}  // namespace tileplan::py
