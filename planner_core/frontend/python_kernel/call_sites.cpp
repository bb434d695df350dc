#include "planner_core/frontend/python_kernel/call_sites.h"

#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

constexpr std::size_t kMostCalls = 1024;
constexpr std::int64_t kCallerSteps = 2'000'000;

const Node* findAnnotation(py::Nodes statements, const py::Name& name) {
    for (const Node* statement : statements) {
        if (statement->kind == NodeKind::AnnAssign && statement->target->name == name) {
            return statement->other;
        }
        for (const py::Nodes block : {statement->body, statement->orElse}) {
            if (const Node* found = statement->kind == NodeKind::If ? findAnnotation(block, name) : nullptr) {
                return found;
            }
        }
    }
    return nullptr;
}

/// The extents in `T.Tensor[(m, n), dtype]` or `T.Tensor((m, n), dtype)`.
py::Nodes annotatedShape(const Node& annotation) {
    const Node* first = annotation.kind == NodeKind::Subscript ? annotation.other : nullptr;
    first = first != nullptr && first->kind == NodeKind::Tuple && !first->items.empty() ? first->items.front() : first;
    first = annotation.kind == NodeKind::Call && !annotation.items.empty() ? annotation.items.front() : first;
    return first != nullptr && (first->kind == NodeKind::Tuple || first->kind == NodeKind::List) ? first->items
                                                                                                 : py::Nodes();
}

/// The same for calls with the same arguments.
std::string keyOf(const FoundCall& call) {
    std::string key = call.isComplete ? "" : "?";
    for (const auto& [name, argument] : call.arguments) {
        key += fmt::format("\n{}={}{}", name, argument.text, argument.expression);
    }
    return key;
}

class CallSiteFinder final : public Script {
public:
    using Script::Script;

    CallSites run() {
        try {
            in().setPace(py::Pace::Skim);
            py::Module& module = in().run(outline().tree);
            runCallers(module, [&](const EntryPoint& entry) { return wantsCalls(entry); });
            for (const auto& variable : module.scope.variables.entries()) {
                callSites_.globals.emplace_back(variable.name.text);
            }
            noteUncalledAutotuning();
        } catch (const InputError&) {
            // What was found before a limit was reached still holds. Reading the kernel reports what concerns it.
            return finish();
        }
        return finish();
    }

    std::optional<Value> intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) override {
        if (!outline().builders.contains(function.node)) {
            return std::nullopt;
        }
        std::vector<std::optional<Value>> given = in.match(function, args);
        const std::vector<Value> configs = configsOf(function, args);
        note(function, given, configs);
        if (isEager(*function.node)) {
            configureFromCallers(function);
            return in.unknown("a kernel's result");
        }
        std::vector<Value> parameters;
        for (std::size_t i = 0; i < given.size(); ++i) {
            const Node& parameter = *function.node->items[i];
            const auto tuned = configs.empty() ? std::nullopt : lookUp(configs.front(), parameter.name.text);
            const auto value = given[i] ? given[i] : tuned ? tuned : function.defaults[i];
            parameters.push_back(value ? *value : missingArgument(parameter));
        }
        return build(function, parameters);
    }

    std::size_t found() const override { return distinct_.size(); }

private:
    bool ignoresUnknownDecorators() const override { return true; }

    void configured(const Node& function, const PassConfigs& configs) override {
        if (builds_[&function] <= 1) {
            callSites_.passConfigs[&function].insert(configs.begin(), configs.end());
        }
    }

    /// Once it is asked, functions are being called with unknown arguments, only to see what they pass on.
    bool wantsCalls(const EntryPoint& entry) {
        if (!reallyCalled_) {
            reallyCalled_.emplace();
            for (const auto& called : callSites_.calls) {
                reallyCalled_->insert(called.first);
            }
        }
        return std::ranges::none_of(entry.definitions, [&](const Node* node) {
            return reallyCalled_->contains(node) || !outline().builders.contains(node);
        });
    }

    static std::optional<Value> lookUp(Value config, std::string_view name) {
        for (const py::Dict::Entry& entry : config.as<py::Dict>()->entries) {
            if (entry.key.asString() == name) {
                return entry.value;
            }
        }
        return std::nullopt;
    }

    /// A function that makes configs takes nothing, the kernel's arguments, or those packed as `args` and `kwargs`.
    py::Arguments argumentsFor(const Node& maker, const py::Arguments& args) {
        if (maker.items.empty()) {
            return {};
        }
        const Node& first = *maker.items.front();
        if (first.passing == py::Passing::Star || !first.name.text.ends_with("args")) {
            return args;
        }
        py::Dict* keywords = in().dict();
        for (const auto& [name, value] : args.keywords) {
            in().setItem(keywords, in().string(std::string(name)), value);
        }
        return {.positional = {in().tuple(args.positional), keywords}};
    }

    std::vector<Value> configsOf(const py::Function& function, const py::Arguments& args) {
        Value configs = decorations(function).configs;
        try {
            if (const auto* maker = configs.as<py::Function>()) {
                configs = in().call(configs, argumentsFor(*maker->node, args));
            }
        } catch (const py::PythonError&) {
            return {};
        }
        std::vector<Value> dicts;
        std::ranges::copy_if(configs.asItems().value_or(std::span<const Value>()), std::back_inserter(dicts),
                             [](Value config) { return config.is(py::Type::Dict); });
        dicts.resize(std::min(dicts.size(), kMostCalls));
        return dicts;
    }

    void note(const py::Function& function, std::span<const std::optional<Value>> given,
              std::span<const Value> configs) {
        ++builds_[function.node];
        std::vector<FoundCall>& calls = callSites_.calls[function.node];
        if (calls.size() >= kMostCalls) {
            return;
        }
        const Node* site = in().frames().empty() ? nullptr : in().currentCall();
        FoundCall call{.line = site != nullptr ? site->line : function.node->line};
        const std::string origin = fmt::format("the {} on line {}", site != nullptr ? "call" : "test", call.line);
        for (std::size_t i = 0; i < given.size(); ++i) {
            if (auto argument = given[i] ? Argument::of(in(), *given[i], origin) : std::nullopt) {
                argument->expression = expressionFor(in(), *given[i], *function.closure);
                call.arguments.emplace(function.node->items[i]->name.text, std::move(*argument));
            } else if (given[i]) {
                call.isComplete = false;
            }
        }
        for (const auto& [name, extent] : extentsFromTensors(*function.node, given)) {
            call.arguments.emplace(name, Argument{.text = std::to_string(extent), .origin = origin});
        }
        if (!distinct_.emplace(function.node, keyOf(call)).second && configs.empty()) {
            return;
        }
        for (std::size_t i = 0; i < configs.size(); ++i) {
            FoundCall& tuned = calls.emplace_back(call);
            for (const py::Dict::Entry& entry : configs[i].as<py::Dict>()->entries) {
                if (auto argument = Argument::of(in(), entry.value, fmt::format("autotune config {}", i + 1))) {
                    tuned.arguments.emplace(entry.key.asString().value_or(""), std::move(*argument));
                }
            }
        }
        if (configs.empty()) {
            calls.push_back(std::move(call));
        }
    }

    void noteUncalledAutotuning() {
        for (const Node* builder : outline().builders) {
            const py::Function* function = functionOf(builder);
            if (function != nullptr && !callSites_.calls.contains(builder) &&
                !decorations(*function).configs.isNone()) {
                note(*function, {}, configsOf(*function, {}));
            }
        }
    }

    CallSites finish() {
        for (auto& [builder, calls] : callSites_.calls) {
            if (reallyCalled_ && !reallyCalled_->contains(builder)) {
                std::ranges::stable_partition(calls, &FoundCall::isComplete);
            }
        }
        for (const py::Overridable& name : in().overridables()) {
            if (name.overridden) {
                callSites_.overridden.insert(name.name);
            }
        }
        return std::move(callSites_);
    }

    CallSites callSites_;
    /// Each builder with each keyOf() that it was called with.
    std::set<std::pair<const Node*, std::string>> distinct_;
    /// How often each builder has been called.
    std::map<const Node*, int> builds_;
    /// The builders that the top level, the `__main__` block or a test calls.
    std::optional<std::set<const Node*>> reallyCalled_;
};

}  // namespace

CallSites findCallSites(const Outline& outline, py::Options options) {
    options.limits.steps = kCallerSteps;
    return CallSiteFinder(outline, std::move(options)).run();
}

const Node* tensorAnnotation(const Node& function, const Node& parameter) {
    for (const Node* annotation : {findAnnotation(function.body, parameter.name), parameter.other}) {
        const std::string_view text = annotation != nullptr ? annotation->source() : "";
        if (text.find("Tensor") != std::string_view::npos || text.find("Buffer") != std::string_view::npos) {
            return annotation;
        }
    }
    return nullptr;
}

std::map<std::string, std::int64_t> extentsFromTensors(const Node& function,
                                                       std::span<const std::optional<Value>> arguments) {
    std::map<std::string, std::int64_t> extents;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto* tensor = arguments[i].value_or(Value()).as<py::Tensor>();
        const Node* annotation = tensor != nullptr ? tensorAnnotation(function, *function.items[i]) : nullptr;
        const py::Nodes shape = annotation != nullptr ? annotatedShape(*annotation) : py::Nodes();
        for (std::size_t axis = 0; axis < shape.size() && shape.size() == tensor->shape.size(); ++axis) {
            if (const auto extent = tensor->shape[axis].asInt(); extent && shape[axis]->kind == NodeKind::Name) {
                extents.emplace(shape[axis]->name.text, *extent);
            }
        }
    }
    return extents;
}

}  // namespace tileplan::pykernel
