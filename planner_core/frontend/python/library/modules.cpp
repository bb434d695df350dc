#include <algorithm>

#include "planner_core/frontend/python/library/tensor.h"

namespace tileplan::py {
namespace {

/// A type hint, which may be subscripted and says nothing. As an abstract class it knows the built-in types that it
/// covers.
class Hint final : public Native {
public:
    explicit Hint(std::string_view name) : name_(name) {}
    std::string describe() const override { return name_; }
    std::optional<Value> item(In /*in*/, Value /*index*/) override { return this; }
    std::optional<Value> binary(In /*in*/, Op op, Value /*other*/, bool /*reflected*/) override {
        return op == Op::BitOr ? std::optional<Value>(this) : std::nullopt;
    }

    std::optional<bool> hasInstance(Value value) const override {
        const Type type = value.plain().type();
        if (type > Type::Function) {
            return std::nullopt;
        }
        const bool sequence = Sequence::holds(type) || type == Type::Str || type == Type::Range;
        const std::pair<std::string_view, bool> answers[] = {{"Sequence", sequence},
                                                             {"Iterable", sequence || Dict::holds(type)},
                                                             {"Mapping", type == Type::Dict},
                                                             {"Dict", type == Type::Dict},
                                                             {"List", type == Type::List},
                                                             {"Tuple", type == Type::Tuple},
                                                             {"Callable", type == Type::Function},
                                                             {"Integral", value.plain().isIntegral()},
                                                             {"Real", value.plain().isNumber()},
                                                             {"Number", value.plain().isNumber()}};
        const auto* answer = std::ranges::find(answers, name_, &std::pair<std::string_view, bool>::first);
        return answer != std::end(answers) ? std::optional(answer->second) : std::nullopt;
    }

private:
    std::string name_;
};

std::optional<Value> hint(In in, std::string_view name) {
    return in.make<Hint>(name);
}

constexpr TableEntry kTyping[] = {
    {"cast", [](In in, Args args) { return needArgument(in, args, 1, "val"); }},
    {"TypeVar", [](In in, Args) { return *hint(in, "TypeVar"); }},
    {"NewType", [](In in, Args) { return in.function("NewType", identity); }},
    {"overload", identity},
    {"final", identity},
    {"override", identity},
    {"runtime_checkable", identity},
};

std::optional<Value> typingAttribute(In in, std::string_view name) {
    if (name == "TYPE_CHECKING") {
        return Value::boolean(false);
    }
    if (name == "NamedTuple") {
        return namedTupleBase(in);
    }
    if (name == "Generic" || name == "Protocol" || name == "TypedDict") {
        return builtinClass(in, name == "TypedDict" ? "dict" : "object");
    }
    const auto function = fromTable(in, kTyping, name);
    return function ? function : hint(in, name);
}

std::optional<Value> abcAttribute(In in, std::string_view name) {
    return name == "ABC" || name == "ABCMeta" ? builtinClass(in, "object") : in.function(name, identity);
}

constexpr TableEntry kTypes[] = {{"MappingProxyType", identity}};

std::optional<Value> typesAttribute(In in, std::string_view name) {
    return name == "SimpleNamespace" ? namespaceClass(in) : fromTable(in, kTypes, name);
}

/// Of a module whose functions only report.
std::optional<Value> silent(In in, std::string_view name) {
    return name == "catch_warnings" || name == "pformat" ? std::nullopt : std::optional(in.function(name, nothing));
}

struct LibraryModule {
    std::string_view name;
    std::optional<Value> (*attribute)(In, std::string_view);
};

constexpr LibraryModule kModules[] = {
    {"__future__", hint},
    {"abc", abcAttribute},
    {"argparse", argparseAttribute},
    {"builtins", [](In in, std::string_view name) { return findBuiltin(in, name); }},
    {"collections", collectionsAttribute},
    {"collections.abc", hint},
    {"contextlib", contextlibAttribute},
    {"copy", copyAttribute},
    {"dataclasses", dataclassesAttribute},
    {"enum", enumAttribute},
    {"functools", functoolsAttribute},
    {"importlib", importlibAttribute},
    {"inspect", inspectAttribute},
    {"itertools", itertoolsAttribute},
    {"json", jsonAttribute},
    {"math", mathAttribute},
    {"numbers", hint},
    {"operator", operatorAttribute},
    {"os", osAttribute},
    {"os.path", osPathAttribute},
    {"pathlib", pathlibAttribute},
    {"pprint", silent},
    {"sys", sysAttribute},
    {"torch", torchAttribute},
    {"torch.autograd", torchAutogradAttribute},
    {"torch.nn", torchNnAttribute},
    {"torch.nn.functional", tensorFunction},
    {"torch.nn.init", tensorFunction},
    {"types", typesAttribute},
    {"typing", typingAttribute},
    {"typing_extensions", typingAttribute},
    {"warnings", silent},
};

}  // namespace

std::optional<Value> libraryModule(In in, std::string_view name) {
    const auto* entry = std::ranges::find(kModules, name, &LibraryModule::name);
    if (entry == std::end(kModules)) {
        return std::nullopt;
    }
    const auto [known, added] = in.state().modules.try_emplace(std::string(name));
    if (added) {
        Module* module = in.module(std::string(name));
        module->serial = module->scope.serial = 0;  // Older than any condition.
        module->provide = entry->attribute;
        known->second = module;
    }
    return known->second;
}

}  // namespace tileplan::py
