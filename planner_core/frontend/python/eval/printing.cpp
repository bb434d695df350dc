#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

class Printer {
public:
    /// With `lenient`, an opaque is shown by a placeholder; else it gets stuck.
    Printer(In in, bool lenient) : in_(in), lenient_(lenient) {}

    std::string repr(Value value) {
        spend(in_, 1);
        value = settle(value);
        if (std::ranges::find(open_, value.object()) != open_.end()) {
            return value.is(Type::List) ? "[...]" : value.is(Type::Dict) ? "{...}" : "...";
        }
        if (value.object() == nullptr) {
            return scalar(value);
        }
        open_.push_back(value.object());
        spend(in_, static_cast<std::int64_t>(open_.size() / 16));
        std::string text = descend(in_, [&] { return object(value); });
        open_.pop_back();
        return text;
    }

    std::string str(Value value) {
        if (const auto own = callSpecial(in_, value, "__str__")) {
            return text(*own);
        }
        if (const auto* instance = value.as<Instance>(); instance != nullptr && isException(*instance)) {
            const Value args = instance->attributes.find("args").value_or(in_.tuple({}));
            const auto items = args.asItems().value_or(std::span<const Value>());
            if (items.size() == 1 && instance->cls->name != "KeyError") {
                return descend(in_, [&] { return str(items.front()); });
            }
            return items.empty() ? "" : repr(items.size() == 1 ? items.front() : args);
        }
        const auto own = value.asString();
        return own ? std::string(*own) : repr(value);
    }

private:
    static std::string scalar(Value value) {
        switch (value.type()) {
            case Type::Bool:
                return value.wide() != 0 ? "True" : "False";
            case Type::Int:
                return integerText(value.wide());
            case Type::Float:
                return floatText(value.toDouble());
            default:
                return value.isNone() ? "None" : "Ellipsis";
        }
    }

    bool isException(const Instance& instance) { return instance.cls->derivesFrom(builtinClass(in_, "BaseException")); }
    std::string text(Value result) { return result.isOpaque() ? repr(result) : needString(in_, result); }

    std::string joined(const std::vector<Value>& items, const Dict* values = nullptr) {
        std::string result;
        for (std::size_t index = 0; index < items.size(); ++index) {
            result += (index > 0 ? ", " : "") + repr(items[index]);
            if (values != nullptr && index < values->entries.size()) {
                result += ": " + repr(values->entries[index].value);
            }
            checkSize(in_, result.size());
        }
        spend(in_, static_cast<std::int64_t>(result.size() / 16));
        return result;
    }

    std::string instance(Value value) {
        const Instance& object = *value.as<Instance>();
        if (const auto own = callSpecial(in_, value, "__repr__")) {
            return text(*own);
        }
        if (const auto args = isException(object) ? object.attributes.find("args") : std::nullopt) {
            return fmt::format("{}({})", object.cls->name, joined(collect(in_, *args)));
        }
        return object.payload ? repr(*object.payload) : fmt::format("<{} object>", object.cls->name);
    }

    std::string set(const Dict& elements) {
        const std::string inner = elements.entries.empty() ? "" : "{" + joined(keysOf(elements)) + "}";
        return elements.frozen ? "frozenset(" + inner + ")" : inner.empty() ? "set()" : inner;
    }

    std::string object(Value value) {
        switch (value.type()) {
            case Type::Str:
                return stringRepr(needString(in_, value));
            case Type::List:
                return "[" + joined(collect(in_, value)) + "]";
            case Type::Tuple:
                return "(" + joined(collect(in_, value)) + (value.asItems()->size() == 1 ? ",)" : ")");
            case Type::Dict:
                return "{" + joined(keysOf(*value.as<Dict>()), value.as<Dict>()) + "}";
            case Type::Set:
                return set(*value.as<Dict>());
            case Type::Range:
            case Type::Slice: {
                const Bounds& bounds = *value.as<Bounds>();
                std::vector parts{bounds.start, bounds.stop, bounds.step};
                parts.resize(value.is(Type::Range) && bounds.step.asInt() == 1 ? 2 : 3);
                return typeName(in_, value) + "(" + joined(parts) + ")";
            }
            case Type::Function:
                return fmt::format("<function {}>", value.as<Function>()->node->name.text);
            case Type::Builtin:
                return fmt::format("<function {}>", value.as<Builtin>()->name);
            case Type::Class:
                return fmt::format("<class '{}'>", value.as<Class>()->name);
            case Type::Module:
                return fmt::format("<module '{}'>", value.as<Module>()->name);
            case Type::Instance:
                return instance(value);
            case Type::Native:
                return value.as<Native>()->describe();
            case Type::RunTime:
            case Type::Unknown:
                if (!lenient_) {
                    stuck(in_, value);
                }
                return value.isUnknown() ? "<unknown>" : "<run-time>";
            default:
                return fmt::format("<{}>", typeName(in_, value));
        }
    }

    In in_;
    bool lenient_;
    /// The containers being printed, to stop at a cycle.
    std::vector<const Object*> open_;
};

std::string jsonString(std::string_view text) {
    std::string result = "\"";
    for (const char byte : text) {
        if (byte == '"' || byte == '\\' || static_cast<unsigned char>(byte) < 0x20) {
            result += fmt::format("\\u{:04x}", static_cast<int>(byte));
        } else {
            result += byte;
        }
    }
    return result + "\"";
}

std::string toJson(In in, Value value, int depth) {
    constexpr int kDeepest = 32;
    spend(in, 1);
    value = settle(value.plain());
    if (value.isNone() || value.isOpaque() || depth > kDeepest) {
        return "null";
    }
    if (value.is(Type::Bool)) {
        return value.wide() != 0 ? "true" : "false";
    }
    if (value.isNumber() && std::isfinite(value.toDouble())) {
        return in.repr(value);
    }
    std::string inner;
    const auto add = [&](const std::string& part) {
        inner += (inner.empty() ? "" : ", ") + part;
        checkSize(in, inner.size());
    };
    if (value.is(Type::Dict)) {
        for (const Dict::Entry& entry : std::vector(value.as<Dict>()->entries)) {
            add(jsonString(in.str(entry.key)) + ": " + toJson(in, entry.value, depth + 1));
        }
        return "{" + inner + "}";
    }
    if (value.asItems()) {
        for (const Value item : collect(in, value)) {
            add(toJson(in, item, depth + 1));
        }
        return "[" + inner + "]";
    }
    return jsonString(value.is(Type::Str) ? value.as<Str>()->text : in.repr(value));
}

template <class F>
std::string orPlaceholder(const F& print) {
    try {
        return print();
    } catch (const Stuck&) {
        return "<unknown>";
    }
}

}  // namespace

std::string reprOf(In in, Value value) {
    return Printer(in, false).repr(value);
}
std::string strOf(In in, Value value) {
    return Printer(in, false).str(value);
}

std::string typeName(In in, Value value) {
    return value.is(Type::Native) ? value.as<Native>()->describe() : std::string(classOf(in, value)->name);
}

std::string Interpreter::repr(Value value) {
    return orPlaceholder([&] { return Printer(*this, true).repr(value); });
}

std::string Interpreter::str(Value value) {
    return orPlaceholder([&] { return Printer(*this, true).str(value); });
}

std::string Interpreter::json(Value value) {
    return toJson(*this, value, 0);
}

}  // namespace tileplan::py
