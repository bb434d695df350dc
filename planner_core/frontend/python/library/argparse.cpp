#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

// A script is taken to be run with no arguments, so each option has its default.
namespace tileplan::py {
namespace {

class Parser final : public Native {
public:
    std::string describe() const override { return "<ArgumentParser>"; }

    std::optional<Value> attribute(In in, std::string_view name) override {
        if (name == "add_argument") {
            return in.function(name, [this](In inner, Args args) { return add(inner, args); });
        }
        if (name == "parse_args" || name == "parse_known_args") {
            return in.function(name, [this, pair = name != "parse_args"](In inner, Args args) {
                const Value options = parse(inner, args);
                return pair ? inner.tuple({options, inner.list({})}) : options;
            });
        }
        if (name == "set_defaults") {
            return in.function(name, [this](In, Args args) {
                for (const auto& [option, value] : args.keywords) {
                    defaults_.set(option, value);
                }
                return Value();
            });
        }
        if (name == "add_argument_group" || name == "add_mutually_exclusive_group") {
            return in.function(name, [this](In, Args) { return this; });
        }
        incomplete_ = incomplete_ || name == "add_subparsers";
        return std::nullopt;
    }

    void inherit(const Parser& parent) {
        for (const auto& [name, value] : parent.defaults_.entries()) {
            defaults_.set(name, value);
        }
    }

private:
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

    Value add(In in, Args args) {
        const std::string_view name = in.keep(destination(in, args));
        const auto action = args.keyword("action").value_or(Value()).asString();
        const auto count = args.keyword("nargs").value_or(Value()).asString();
        const bool positional = !needString(in, needArgument(in, args, 0)).starts_with('-');
        std::optional<Value> value = args.keyword("default");
        if (flagArgument(in, args, "required") || (positional && count != "?" && count != "*")) {
            value = nameValue(in, name, in.unknown("the command-line argument " + std::string(name)), true);
        } else if (const auto type = args.keyword("type"); type && value && value->is(Type::Str)) {
            value = callWith(in, *type, {*value});
        } else if (!value && defaults_.find(name)) {
            return {};
        } else if (!value && (action == "store_true" || action == "store_false")) {
            value = Value::boolean(action == "store_false");
        } else if (!value && positional && count == "*") {
            value = in.list({});
        }
        defaults_.set(name, value.value_or(Value()));
        return {};
    }

    Value parse(In in, Args args) const {
        const auto given = givenArgument(args, 0, "args");
        if (given && isTrue(in, *given)) {
            unsupported(in, "a command line that the script makes itself");
        }
        Class* cls = incomplete_ ? makeClass(in, "Namespace", {namespaceClass(in)}) : namespaceClass(in);
        cls->open = incomplete_;
        auto* options = in.make<Instance>(cls);
        reserve(in, 2 * defaults_.entries().size() * sizeof(Namespace::Entry));
        options->attributes = defaults_;
        return options;
    }

    Namespace defaults_;
    /// It has subcommands, whose options are not known.
    bool incomplete_ = false;
};

constexpr TableEntry kArgparse[] = {
    {"ArgumentParser",
     [](In in, Args args) -> Value {
         auto* parser = in.make<Parser>();
         for (const Value parent : collect(in, args.keyword("parents").value_or(in.tuple({})))) {
             if (const auto* known = parent.as<Parser>()) {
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
