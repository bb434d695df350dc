// The part of EntryEvaluation that finds the configs of `@tilelang.autotune`.

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/entry_evaluation.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

/// More than the uses that a write is checked against, so that it can tell when there are too many.
constexpr std::size_t kMostConfigs = 512;

Preset presetOf(py::Interpreter& in, const py::Dict& config, int number) {
    Preset preset{.config = number};
    std::vector<std::string> values;
    for (const py::Dict::Entry& entry : config.entries) {
        const auto argument = Argument::of(in, entry.value);
        const auto text = argument ? argument->asDefine() : std::nullopt;
        if (const auto name = entry.key.asString(); name && text) {
            preset.defines[std::string(*name)] = *text;
            values.push_back(fmt::format("{}={}", *name, *text));
        }
    }
    preset.title = Message("autotune config {}: {}", number, join(values, ", "));
    return preset;
}

}  // namespace

Value EntryEvaluation::configFor(const Step& step) {
    Value configs = decorations(*step.builder).configs;
    if (configs.isNone()) {
        return configs;
    }
    std::optional<std::vector<Value>> all;
    try {
        if (const auto* maker = configs.as<py::Function>()) {
            configs = in().call(configs, argumentsForMaker(*maker->node, step));
        }
        all = in().elements(configs);
    } catch (const py::PythonError&) {
        all.reset();
    }
    const auto isKnown = [](Value config) { return config.is(py::Type::Dict) && !config.as<py::Dict>()->doubt; };
    if (!all || !std::ranges::all_of(*all, isKnown)) {
        return in().unknown("the autotune configs");
    }
    for (std::size_t i = configs_.size(); i < std::min(all->size(), kMostConfigs); ++i) {
        configs_.push_back(presetOf(in(), *(*all)[i].as<py::Dict>(), static_cast<int>(i) + 1));
    }
    return all->empty() ? Value() : (*all)[std::clamp<std::size_t>(request_.config, 1, all->size()) - 1];
}

/// A function that makes configs takes nothing, the kernel's arguments, or those packed as `args` and `kwargs`.
py::Arguments EntryEvaluation::argumentsForMaker(const py::Node& maker, const Step& step) {
    if (maker.items.empty()) {
        return {};
    }
    py::Arguments args = step.args;
    const py::Nodes parameters = step.builder->node->items;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const std::string_view name = parameters[i]->name.text;
        const auto given = request_.defines.find(std::string(name));
        const bool isTaken = std::ranges::count(maker.items, parameters[i]->name, &py::Node::name) > 0;
        if (given == request_.defines.end() || (!step.passed[i] && !isTaken)) {
            continue;
        }
        const Value value = convertGiven(step, i, given->second);
        if (i < args.positional.size()) {
            args.positional[i] = value;
        } else {
            std::erase_if(args.keywords, [&](const auto& keyword) { return keyword.first == name; });
            args.keywords.emplace_back(name, value);
        }
    }
    const py::Node& first = *maker.items.front();
    if (first.passing == py::Passing::Star || !first.name.text.ends_with("args")) {
        return args;
    }
    py::Dict* keywords = in().dict();
    for (const auto& [name, value] : args.keywords) {
        in().setItem(keywords, in().string(std::string(name)), value);
    }
    return {.positional = {in().tuple(args.positional), keywords}};
}

}  // namespace tileplan::pykernel
