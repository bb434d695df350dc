#include "planner_core/frontend/python_kernel/entry_evaluation.h"

#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python_kernel/effect_log.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// Leaves the file's top level once the kernel has been read.
struct Finished : std::exception {};

/// Of one test. Most differ in values that the kernel is not given.
constexpr std::size_t kMostReplayedCases = 4096;

/// An unknown condition that holds for one launch and not for the other.
std::optional<Value> partingCondition(const Launch& first, const Launch& second) {
    for (const py::Guard& one : first.guards) {
        for (const py::Guard& other : second.guards) {
            const py::Relation wanted = one.holds == other.holds ? py::Relation::Opposite : py::Relation::Same;
            if ((taintOf(one.condition) & kOnDevice) == 0 && py::relate(one.condition, other.condition) == wanted) {
                return one.condition;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

EntryEvaluation::EntryEvaluation(const Outline& outline, const EntryPoint& entry, const CallSites& callSites,
                                 const Defines& defines, py::Options options)
    : Script(outline, std::move(options)), entry_(entry), callSites_(callSites), defines_(defines) {}

void EntryEvaluation::run(std::function<void()> use) {
    use_ = std::move(use);
    try {
        if (defines_.contains(kReplayedCall)) {
            runAllCalls();
            throw InputError(fmt::format("this call of {} is never reached", entry_.name));
        }
        py::Module& module = in().run(outline().tree);
        py::Function* function = entryFunction();
        if (function == nullptr || needsItsCall(*function)) {
            runCallers(module, [&](const EntryPoint& entry) { return &entry == &entry_; });
            function = entryFunction();
        }
        if (function != nullptr) {
            evaluate(*function, {});
        }
    } catch (const Finished&) {
        return;
    }
    const Node& definition = *entry_.definitions.back();
    for (const py::PythonError& error : in().tolerated()) {
        const Node* statement = error.node != nullptr ? error.node->statement() : nullptr;
        if (statement != nullptr && statement->contains(definition)) {
            throw InputError(error.cause(), error.where());
        }
    }
    throw InputError(fmt::format("the definition of {} is never reached", entry_.name), definition.position());
}

OwnCalls EntryEvaluation::listCalls() {
    const auto finish = [&] { return OwnCalls{callLog_->calls(), hasUnseenCases()}; };
    try {
        runAllCalls();
    } catch (const InputError&) {
        // What was found before a limit was reached still holds.
        return finish();
    }
    return finish();
}

void EntryEvaluation::runAllCalls() {
    callLog_.emplace(in());
    py::Module& module = in().run(outline().tree);
    if (py::Function* function = entryFunction()) {
        callLog_->noteUsual(*function);
    }
    loaded_ = true;
    std::optional<bool> isCalled;
    const auto isWanted = [&](const EntryPoint& entry) {
        isCalled = isCalled.value_or(found() > 0);
        return &entry == &entry_ && !*isCalled;
    };
    runCallers(module, isWanted, kMostReplayedCases);
}

void EntryEvaluation::reached(py::Function& function, const Passed& passed) {
    if (!callLog_) {
        if (isEntry(function.node)) {
            evaluate(function, passed);
        }
        return;
    }
    // The file may itself call a function that the entry point has returned.
    const auto isWithin = [&](const py::Function* one) {
        return one != nullptr && isEntry(outermostFunction(*one->node));
    };
    if (!isWithin(&function) || std::ranges::any_of(in().frames(), isWithin, &py::Frame::function)) {
        return;
    }
    if (!loaded_) {
        callLog_->noteUsual(function);
    }
    const std::size_t number = callLog_->note(function, passed);
    if (const auto wanted = defines_.find(kReplayedCall);
        wanted != defines_.end() && wanted->second == std::to_string(number)) {
        replayed_ = function.node;
        evaluate(function, passed);
    }
}

PrimFunc* EntryEvaluation::primFunc(py::Function& function) {
    if (!active_) {
        reached(function, {});
    }
    return active_ ? walkPrimFunc(function) : Script::primFunc(function);
}

std::optional<Value> EntryEvaluation::intercept(py::Interpreter& in, py::Function& function,
                                                const py::Arguments& args) {
    if (!outline().builders.contains(function.node)) {
        return std::nullopt;
    }
    const Passed passed = in.match(function, args);
    if (!active_) {
        reached(function, passed);
    }
    if (active_ && isEntry(outermostFunction(*function.node))) {
        return build(function, resolve(function, passed, true));
    }
    if (!active_ && isEager(*function.node)) {
        return in.unknown("a kernel's result");
    }
    std::vector<Value> parameters;
    for (std::size_t i = 0; i < passed.size(); ++i) {
        const auto value = passed[i] ? passed[i] : function.defaults[i];
        parameters.push_back(value ? *value : missingArgument(*function.node->items[i]));
    }
    return build(function, parameters);
}

void EntryEvaluation::annotate(py::Interpreter& in, const Node& statement) {
    const py::Function* function = in.frame().function;
    if (!active_ || statement.value != nullptr || statement.target->kind != NodeKind::Name || function == nullptr ||
        !hasDecorator(*function->node, "jit lazy_jit") ||
        in.variable(statement.target->name).value_or(Value()).isNone()) {
        return;
    }
    const Value declared = in.evaluate(*statement.other);
    if (declared.as<Buffer>() != nullptr) {
        in.setVariable(statement.target->name, declared);
    } else if (declared.as<DtypeValue>() != nullptr) {
        in.setVariable(statement.target->name, walk().runTime());
    }
}

void EntryEvaluation::defined(py::Interpreter& in, py::Function& function, Value decorated) {
    Script::defined(in, function, decorated);
    // What follows a kernel at the top level is mostly its test, whose loops need not be followed to their ends.
    if (!active_ && isEntry(function.node)) {
        in.setPace(callLog_ ? py::Pace::Skim : py::Pace::Quick);
    }
}

void EntryEvaluation::configured(const Node& function, const PassConfigs& configs) {
    if (active_ || isEntry(&function)) {
        passConfigs_.insert(configs.begin(), configs.end());
    }
}

bool EntryEvaluation::isDeliberate(const py::PythonError& error) {
    const Node* statement = error.node != nullptr ? error.node->statement() : nullptr;
    return statement != nullptr && (statement->kind == NodeKind::Assert || statement->kind == NodeKind::Raise);
}

bool EntryEvaluation::isEntry(const Node* function) const {
    return std::ranges::count(entry_.definitions, function) > 0;
}

py::Function* EntryEvaluation::entryFunction() const {
    py::Function* latest = nullptr;
    for (const Node* definition : entry_.definitions) {
        latest = functionOf(definition) != nullptr ? functionOf(definition) : latest;
    }
    return latest;
}

void EntryEvaluation::evaluate(py::Function& function, const Passed& passed) {
    for (const py::PythonError& error : in().tolerated()) {
        // The file's own check of its constants.
        if (error.node != nullptr && error.node->kind == NodeKind::Assert &&
            error.node->parent == outline().tree->root) {
            throw InputError(error.cause(), error.where());
        }
    }
    active_ = true;
    in().setPace(py::Pace::Exact);
    Value result;
    try {
        result = outline().builders.contains(function.node) ? descend(function, passed) : walkPrimFunc(function);
    } catch (const py::PythonError& error) {
        // Code that goes on to run the kernel may fail on what is unknown here, and need not concern us.
        if (completed_ == 0 || completed_ < walk().launches().size() || isDeliberate(error)) {
            throw InputError(error.cause(), error.where());
        }
    }
    walk().endLaunch();
    chooseLaunches(result);
    if (launches_.empty()) {
        throw InputError(
            fmt::format(
                "{} reaches no launch with these values: its `{}` is skipped, or lies in code that cannot be read",
                entry_.name, outline().dialect->launchText()),
            function.node->position());
    }
    if (const auto found = callSites_.passConfigs.find(outermostFunction(*function.node));
        found != callSites_.passConfigs.end()) {
        passConfigs_.insert(found->second.begin(), found->second.end());
    }
    for (Launch* launch : launches_) {
        launch->passConfigs = passConfigs_;
    }
    if (effectLog() != nullptr) {
        effectLog()->returned(*function.node, result);
    }
    use_();
    throw Finished();
}

Value EntryEvaluation::descend(py::Function& function, const Passed& passed) {
    const std::uint32_t before = in().dict()->serial;
    const Value result = build(function, resolve(function, passed, false));
    // A factory may only define, or return, the function that builds the kernel.
    std::vector<py::Function*> inner;
    for (const Node* builder : outline().builders) {
        py::Function* made = functionOf(builder);
        if (made != nullptr && made->serial > before && builder->enclosing(NodeKind::FunctionDef) == function.node) {
            inner.push_back(made);
        }
    }
    if (!walk().launches().empty() || inner.empty()) {
        return result;
    }
    if (std::ranges::count(inner, result.as<py::Function>()) > 0) {
        return descend(*result.as<py::Function>(), {});
    }
    std::ranges::sort(inner, {}, &py::Function::serial);
    for (py::Function* one : inner) {
        descend(*one, {});
    }
    return {};
}

PrimFunc* EntryEvaluation::walkPrimFunc(py::Function& function) {
    PrimFunc* kernel = Script::primFunc(function);
    std::vector<Value> parameters;
    for (std::size_t i = 0; i < function.node->items.size(); ++i) {
        const Value declared = in().annotation(function, i).value_or(function.defaults[i].value_or(Value::ellipsis()));
        if (auto* tensor = declared.as<Buffer>()) {
            tensor->name = function.node->items[i]->name.text;
            parameters.push_back(declared);
        } else if (declared.as<DtypeValue>() != nullptr) {
            parameters.push_back(walk().runTime());
        } else if (declared.isNone() || declared.isNumber()) {
            parameters.push_back(declared);
        } else {
            parameters.emplace_back(anyTensor(*function.node->items[i]));
        }
    }
    kernel->firstLaunch = walk().launches().size();
    in().invoke(function, parameters);
    kernel->endLaunch = completed_ = walk().launches().size();
    return kernel;
}

/// Of several prim_funcs, a factory means the one that it returns.
void EntryEvaluation::chooseLaunches(Value result) {
    std::deque<Launch>& all = walk().launches();
    const auto* returned = result.as<PrimFunc>();
    const bool narrowed = returned != nullptr && returned->endLaunch > returned->firstLaunch;
    for (std::size_t i = narrowed ? returned->firstLaunch : 0; i < (narrowed ? returned->endLaunch : all.size()); ++i) {
        launches_.push_back(&all[i]);
    }
    // Launches on the two sides of an unknown condition are one kernel. The last is shown, since special cases tend to
    // come first, and it is in doubt.
    std::vector<Value> choices;
    const Launch* last = launches_.empty() ? nullptr : launches_.back();
    std::erase_if(launches_, [&](const Launch* launch) {
        const auto parting = partingCondition(*launch, *last);
        choices.insert(choices.end(), parting ? 1 : 0, parting.value_or(Value()));
        return parting.has_value();
    });
    for (Launch* launch : choices.empty() ? std::span<Launch*>() : launches_) {
        launch->gaps.push_back({launch->scopes.front().node,
                                Message("it is not known whether {} builds this kernel or another", entry_.name),
                                *in().derive(choices)});
    }
}

}  // namespace tileplan::pykernel
