#include "planner_core/frontend/cpp/operator/definition.h"

#include <algorithm>

#include "planner_core/frontend/cpp/data_types.h"
#include "planner_core/frontend/cpp/operator/host_compilation.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {
namespace {

/// As the prelude's ops::OPTIONAL.
constexpr int kOptional = 1;
constexpr std::size_t kMostCombinations = 4096;

std::vector<Datum> itemsOf(const Datum& list) {
    return list.items().value_or(std::vector<Datum>());
}

std::vector<int> numbersOf(const Datum& list) {
    std::vector<int> numbers;
    for (const Datum& item : itemsOf(list)) {
        numbers.push_back(static_cast<int>(item.number.value_or(-1)));
    }
    return numbers;
}

/// Those of `described` replace the ports of the same names. `free` gets the ones whose types go with any others.
void addPorts(const Datum& described, std::vector<Port>& ports, std::vector<std::string>& free) {
    for (const Datum& one : itemsOf(described)) {
        const Port port{one["name"].string(), one["option"].number == kOptional, numbersOf(one["types"]),
                        numbersOf(one["formats"])};
        const auto same = std::ranges::find(ports, port.name, &Port::name);
        (same == ports.end() ? ports.emplace_back() : *same) = port;
        if (one["isList"].number == 1) {
            free.push_back(port.name);
        }
    }
}

/// Each type of a free port goes with each combination of the others.
void combine(ChipConfig& config, const std::vector<std::string>& free) {
    std::vector<Port*> ports;
    for (std::vector<Port>* side : {&config.inputs, &config.outputs}) {
        for (Port& port : *side) {
            ports.push_back(&port);
        }
    }
    const auto isFree = [&](const Port* port) { return std::ranges::count(free, port->name) > 0; };
    std::size_t fixed = 1;
    std::size_t choices = 1;
    for (const Port* port : ports) {
        fixed = isFree(port) ? fixed : std::max(fixed, port->types.size());
        choices = isFree(port) ? std::min(choices * std::max<std::size_t>(port->types.size(), 1), kMostCombinations)
                               : choices;
    }
    std::size_t stride = fixed;
    for (Port* port : ports) {
        const std::vector<int> types = std::exchange(port->types, {});
        const std::vector<int> formats = std::exchange(port->formats, {});
        for (std::size_t i = 0; !types.empty() && i < std::min(fixed * choices, kMostCombinations); ++i) {
            port->types.push_back(types[(isFree(port) ? i / stride : i % fixed) % types.size()]);
            port->formats.push_back(formats.empty() ? kFormatNd : formats[i % fixed % formats.size()]);
        }
        stride = isFree(port) ? std::min(stride * std::max<std::size_t>(types.size(), 1), kMostCombinations) : stride;
    }
}

ChipConfig configOf(const Datum& common, const Datum& own) {
    ChipConfig config{.file = own["file"].string()};
    std::vector<std::string> free;
    for (const Datum* described : {&common, &own}) {
        addPorts((*described)["inputs"], config.inputs, free);
        addPorts((*described)["outputs"], config.outputs, free);
    }
    combine(config, free);
    return config;
}

}  // namespace

std::size_t ChipConfig::combinations() const {
    std::size_t count = 0;
    for (const std::vector<Port>* side : {&inputs, &outputs}) {
        for (const Port& port : *side) {
            count = std::max(count, port.types.size());
        }
    }
    return count;
}

const ChipConfig& OperatorDefinition::configFor(std::string_view target) const {
    const auto found = std::ranges::find(chips, target, &ChipConfig::target);
    return found == chips.end() ? common : *found;
}

OperatorDefinition readDefinition(const Compilation& compilation, const std::stop_token& stop) {
    const std::vector<Function>& functions = compilation.unit.functions;
    const auto start = std::ranges::find(functions, kTilingStart, &Function::name);
    const std::vector<Told> told = start == functions.end()
                                       ? std::vector<Told>()
                                       : runOnHost(compilation, static_cast<int>(start - functions.begin()), {}, stop);
    const auto found = std::ranges::find(told, "definition", &Told::what);
    if (found == told.end()) {
        return {};
    }
    const Datum& described = found->datum;
    OperatorDefinition definition{described["core"]["type"].text.value_or(""), configOf(described, {})};
    for (const Datum& own : itemsOf(described["core"]["configs"])) {
        const Chip* chip = chipOfProduct(own["chip"].string());
        if (chip == nullptr) {
            definition.unknownChips.push_back(own["chip"].string());
        } else if (std::ranges::count(definition.chips, chip->target, &ChipConfig::target) == 0) {
            definition.chips.emplace_back(configOf(described, own)).target = chip->target;
        }
    }
    // In the order of --target, so that the usual chips come first.
    std::ranges::sort(definition.chips, {}, [](const ChipConfig& config) { return &chipOf(config.target); });
    for (const Datum& attribute : itemsOf(described["attributes"])) {
        definition.attributes.emplace_back(attribute["name"].string(), attribute["value"]);
    }
    return definition;
}

}  // namespace tileplan::ascend_c
