#include "planner_core/frontend/python_kernel/entry_evaluation.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/effect_log.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// Leaves the file's top level once the kernel has been read.
struct Finished : std::exception {};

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

EntryEvaluation::EntryEvaluation(const Outline& outline, const EntryIndex& index, const EntryPoint& entry,
                                 const CallSites& callSites, const FoundCall& call, const ReadRequest& request,
                                 py::Options options)
    : CallFollower(outline, index, std::move(options)),
      entries_(index),
      entry_(entry),
      callSites_(callSites),
      call_(call),
      request_(request) {}

void EntryEvaluation::run(std::function<void()> use) {
    use_ = std::move(use);
    try {
        py::Module& module = in().run(outline().tree);
        if (py::Function* function = functionOf(entry_); function != nullptr && !needsItsCall(*function)) {
            evaluate(restoredCall(*function));
        }
        runCallers(module);
        if (py::Function* function = functionOf(entry_); function != nullptr && call_.occurrence == 0) {
            evaluate({{.builder = function}});
        }
    } catch (const Finished&) {
        return;
    }
    const Node& definition = *entry_.definitions.back();
    for (const py::PythonError& error : in().tolerated()) {
        const Node* statement = error.node != nullptr ? error.node->statement() : nullptr;
        if (statement != nullptr && statement->contains(definition)) {
            throw InputError(error.message(), error.where());
        }
    }
    throw InputError(Message("the definition of {} is never reached", entry_.name), definition.position());
}

bool EntryEvaluation::runSlice(std::function<void()> use) {
    use_ = std::move(use);
    sliced_ = true;
    const std::vector<const Node*> slice = entries_.sliceFor(entry_);
    try {
        try {
            in().run(outline().tree, py::Errors::Tolerate, slice);
        } catch (const py::LimitError&) {
            return false;
        }
        py::Function* function = functionOf(entry_);
        if (stateOf(entry_) == call_.state && (call_.occurrence > 0 || !needsItsCall(*function))) {
            evaluate(restoredCall(*function));
        }
    } catch (const Finished&) {
        return true;
    }
    return false;
}

bool EntryEvaluation::needsItsCall(const py::Function& function) const {
    const auto isLost = [&](const FoundArgument& argument) {
        const bool hasDefault =
            argument.index && *argument.index < function.defaults.size() && function.defaults[*argument.index];
        return argument.value && argument.value->kind == Argument::Kind::Other && !hasDefault &&
               !request_.defines.contains(argument.name);
    };
    if (call_.occurrence > 0 &&
        (!request_.defaultsFirst || !call_.isDirect || std::ranges::any_of(call_.arguments, isLost))) {
        return true;
    }
    // The kernel may read what only the `__main__` block assigns.
    return std::ranges::any_of(entry_.globals, [&](std::string_view name) {
        return callSites_.globals.contains(name) && !function.closure->lookUp(name);
    });
}

EntryEvaluation::Chain EntryEvaluation::restoredCall(py::Function& function) {
    Step step{.builder = &function, .passed = Passed(function.node->items.size()), .line = call_.line};
    for (const FoundArgument& argument : call_.arguments) {
        if (argument.index && *argument.index < step.passed.size()) {
            step.passed[*argument.index] =
                argument.value ? argument.value->restore(in()) : in().unknown(Message::verbatim(argument.name));
        }
    }
    return {step};
}

void EntryEvaluation::reached(const EntryPoint& entry, std::size_t occurrence, const Chain& chain) {
    if (&entry == &entry_ &&
        (sliced_ ? chain.back().line == 0 && chain.back().state == call_.state : occurrence == call_.occurrence)) {
        evaluate(chain);
    }
}

PrimFunc* EntryEvaluation::primFunc(py::Function& function) {
    return active_ ? walkPrimFunc(function) : CallFollower::primFunc(function);
}

std::optional<Value> EntryEvaluation::intercept(py::Interpreter& in, py::Function& function,
                                                const py::Arguments& args) {
    if (!active_ || !outline().builders.contains(function.node) || !isEntry(outermostFunction(*function.node))) {
        return CallFollower::intercept(in, function, args);
    }
    return build(function, resolve({&function, in.match(function, args), args, in.currentNode()->line}, true));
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

void EntryEvaluation::configured(const Node& function, const PassConfigs& configs) {
    if (active_) {
        passConfigs_.insert(configs.begin(), configs.end());
    } else {
        CallFollower::configured(function, configs);
    }
}

bool EntryEvaluation::isDeliberate(const py::PythonError& error) {
    const Node* statement = error.node != nullptr ? error.node->statement() : nullptr;
    return statement != nullptr && (statement->kind == NodeKind::Assert || statement->kind == NodeKind::Raise);
}

bool EntryEvaluation::isEntry(const Node* function) const {
    return std::ranges::count(entry_.definitions, function) > 0;
}

void EntryEvaluation::evaluate(Chain chain) {
    for (const py::PythonError& error : in().tolerated()) {
        // The file's own check of its constants.
        if (error.node != nullptr && error.node->kind == NodeKind::Assert &&
            error.node->parent == outline().tree->root) {
            throw InputError(error.message(), error.where());
        }
    }
    stopFollowing();
    chain_ = std::move(chain);
    const auto first = std::ranges::find_if(chain_, [&](const Step& step) { return isEntry(step.builder->node); });
    py::Function* start = first != chain_.end() ? first->builder : functionOf(entry_);
    if (start == nullptr) {
        throw InputError(Message("the definition of {} is never reached", entry_.name),
                         entry_.definitions.back()->position());
    }
    // A factory runs once more, so that -D can reach it; but not if what it reads has changed since its own call.
    if (first != chain_.end() && &*first != &chain_.back() && stateOf(start) != first->state) {
        start = chain_.back().builder;
    }
    py::Function& function = *start;
    active_ = true;
    passConfigs_ = call_.passConfigs;
    in().setPace(py::Pace::Exact);
    Value result;
    try {
        result = outline().builders.contains(function.node) ? descend(function) : walkPrimFunc(function);
    } catch (const py::PythonError& error) {
        if (isDeliberate(error) && call_.mayFail) {
            throw NotBuilt(error.message(), error.where());
        }
        // Code that goes on to run the kernel may fail on what is unknown here, and need not concern us.
        if (completed_ == 0 || completed_ < walk().launches().size() || isDeliberate(error)) {
            throw InputError(error.message(), error.where());
        }
    }
    walk().endLaunch();
    chooseLaunches(result);
    if (launches_.empty()) {
        throw InputError(
            Message("{} reaches no launch with these values: its `{}` is skipped, or lies in code that cannot be read",
                    entry_.name, outline().dialect->launchText()),
            function.node->position());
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

Value EntryEvaluation::descend(py::Function& function) {
    const std::uint32_t before = in().dict()->serial;
    const Value result = build(function, resolve(stepOf(function), false));
    // A factory may only define, or return, the function that builds the kernel.
    std::vector<py::Function*> inner;
    function.node->any([&](const Node& node) {
        py::Function* made = outline().builders.contains(&node) ? functionOf(&node) : nullptr;
        if (made != nullptr && made->serial > before && node.enclosing(NodeKind::FunctionDef) == function.node) {
            inner.push_back(made);
        }
        return false;
    });
    for (py::Function* one : inner) {
        if (std::ranges::any_of(chain_, [&](const Step& step) { return step.builder->node == one->node; })) {
            return descend(*one);
        }
    }
    if (!walk().launches().empty() || inner.empty()) {
        return result;
    }
    if (std::ranges::count(inner, result.as<py::Function>()) > 0) {
        return descend(*result.as<py::Function>());
    }
    std::ranges::sort(inner, {}, &py::Function::serial);
    for (py::Function* one : inner) {
        descend(*one);
    }
    return {};
}

PrimFunc* EntryEvaluation::walkPrimFunc(py::Function& function) {
    PrimFunc* kernel = CallFollower::primFunc(function);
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
