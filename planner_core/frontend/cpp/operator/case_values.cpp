#include "planner_core/frontend/cpp/operator/case_values.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "planner_core/base/offset_expression.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"

namespace tileplan::ascend_c {
namespace {

constexpr const char* kCores = "chip.cores";
constexpr std::size_t kMostAxes = 25;
constexpr std::size_t kMostDescribed = 3;
/// Of the tensors of one input, so many are listed.
constexpr std::ptrdiff_t kMostListed = 4;

template <class Tensor>
struct Named {
    std::string name;
    Tensor* tensor = nullptr;
    /// Null if there is no definition.
    const Port* port = nullptr;
    bool isListed = true;
};

template <class Tensors, class Tensor>
void addNamed(Tensors& tensors, const std::vector<Port>& ports, std::string_view kind,
              std::vector<Named<Tensor>>& all) {
    for (auto tensor = tensors.begin(); tensor != tensors.end(); ++tensor) {
        const Port* port = tensor->port < ports.size() ? &ports[tensor->port] : nullptr;
        const auto earlier = std::ranges::count(tensors.begin(), tensor, tensor->port, &CaseTensor::port);
        const std::string name = port ? port->name : fmt::format("{}{}", kind, tensor->port);
        all.push_back(
            {earlier > 0 ? fmt::format("{}[{}]", name, earlier) : name, &*tensor, port, earlier < kMostListed});
    }
}

/// The inputs, and then the outputs.
template <class Case>
auto tensorsOf(Case& call, const ChipConfig& config) {
    std::vector<Named<std::remove_reference_t<decltype(call.inputs[0])>>> all;
    addNamed(call.inputs, config.inputs, "input", all);
    addNamed(call.outputs, config.outputs, "output", all);
    return all;
}

std::int64_t integerIn(const std::string& name, std::string_view text) {
    const bool isNegative = text.starts_with('-');
    try {
        return parseOffset(text.substr(isNegative ? 1 : 0)) * (isNegative ? -1 : 1);
    } catch (const InputError&) {
        throw InputError(Message("-D {} takes whole numbers of a usual size, and '{}' is none", name, printable(text)));
    }
}

/// "8,64", "(8, 64)", "[8, 64]" or "8x64"
Shape shapeIn(const std::string& name, std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("()[],x'\"").find(c) != std::string_view::npos; }, ' ');
    Shape shape;
    for (const std::string& part : splitAt(text, ' ')) {
        shape.push_back(integerIn(name, part));
    }
    return shape;
}

/// The first tensor and axis that this axis goes with: one in a tensor of the same shape, or else of the same extent.
template <class Tensors>
std::pair<std::size_t, std::size_t> leaderOf(const Tensors& all, std::size_t index, std::size_t axis) {
    const Shape& own = all[index].tensor->shape;
    for (std::size_t other = 0; other < index; ++other) {
        if (all[other].tensor->shape == own) {
            return leaderOf(all, other, axis);
        }
    }
    // The two axes of a square are apart: the second goes only with a second.
    const auto place = std::count(own.begin(), own.begin() + static_cast<std::ptrdiff_t>(axis), own[axis]);
    for (std::size_t other = 0; other < index && own[axis] > 1; ++other) {
        const Shape& shape = all[other].tensor->shape;
        for (std::size_t at = 0, seen = 0; at < shape.size(); ++at) {
            if (shape[at] == own[axis] && std::cmp_equal(seen++, place)) {
                return leaderOf(all, other, at);
            }
        }
    }
    return {index, axis};
}

std::string nameOfAxis(const std::string& tensor, std::size_t axis) {
    return fmt::format("{}.dim{}", tensor, axis);
}

std::string dtypeOf(int number) {
    const DataType* type = dataTypeNumbered(number);
    return type == nullptr ? std::to_string(number) : std::string(type->dtype.empty() ? type->name : type->dtype);
}

std::optional<std::string> spell(const Datum& attribute) {
    if (attribute["isList"].number == 1) {
        std::vector<std::string> parts;
        for (const Datum& item : attribute[attribute["isOfReals"].number == 1 ? "reals" : "numbers"].items().value_or(
                 std::vector<Datum>())) {
            parts.push_back(item.number ? std::to_string(*item.number)
                                        : fmt::format("{}", static_cast<float>(item.real.value_or(0))));
        }
        return "[" + join(parts, ", ") + "]";
    }
    return attribute["number"].number ? std::optional(std::to_string(*attribute["number"].number))
           : attribute["real"].real   ? std::optional(fmt::format("{:#}", static_cast<float>(*attribute["real"].real)))
           : attribute["text"].text   ? std::optional("'" + *attribute["text"].text + "'")
                                      : std::nullopt;
}

/// `old` is the value that it replaces.
Datum attributeOf(const std::string& name, const std::string& text, const Datum& old) {
    const bool isList = text.starts_with('[') || text.starts_with('(');
    Datum made{
        .members = {{"isList", {.number = isList}}, {"isOfReals", {.number = 0}}, {"text", {.text = unquoted(text)}}}};
    double real = 0;
    if (isList) {
        std::vector<Datum> items;
        std::ranges::transform(shapeIn(name, text), std::back_inserter(items),
                               [](std::int64_t number) { return Datum{.number = number}; });
        made.members["numbers"] = Datum::ofItems(std::move(items));
    } else if (lowered(text) == "true" || lowered(text) == "false") {
        made.members["number"].number = lowered(text) == "true";
    } else if (std::from_chars(text.data(), text.data() + text.size(), real).ptr == text.data() + text.size()) {
        made.members["real"].real = static_cast<float>(real);
        made.members["number"].number =
            containsAny(text, {".", "e", "E", "n"}) ? std::nullopt : std::optional(integerIn(name, text));
    } else if (old["number"].number || old["real"].real) {
        throw InputError(Message("-D {} takes a number, true or false, and '{}' is none", name, printable(text)));
    }
    return made;
}

}  // namespace

bool isCaseValue(std::string_view name) {
    static const NamePatterns kNames("*.shape *.dtype attr.* chip.cores");
    const std::size_t axis = name.rfind(".dim");
    return kNames.has(name) || (axis != std::string_view::npos && axis + 4 < name.size() &&
                                name.find_first_not_of("0123456789", axis + 4) == std::string_view::npos);
}

TilingCase CaseValues::blank(std::size_t combination, const Defines& given) const {
    TilingCase call{.type = definition_.type, .ports = config_.inputs.size(), .hasShapes = false};
    for (std::size_t port = 0; port < config_.inputs.size(); ++port) {
        if (!config_.inputs[port].isOptional || given.contains(config_.inputs[port].name + ".shape")) {
            call.inputs.push_back({.port = port});
        }
    }
    for (std::size_t port = 0; port < config_.outputs.size(); ++port) {
        call.outputs.push_back({.port = port});
    }
    for (const auto& attribute : definition_.attributes) {
        call.attributes.push_back(attribute.second);
    }
    takeTypes(call, combination);
    return call;
}

void CaseValues::addGivenInputs(const Defines& given, TilingCase& call) const {
    const std::size_t combination = combinationOf(call).value_or(std::pair(0, false)).first;
    for (std::size_t index = 0; index < config_.inputs.size(); ++index) {
        const Port& port = config_.inputs[index];
        const auto shape = given.find(port.name + ".shape");
        const auto place = std::ranges::lower_bound(call.inputs, index, {}, &CaseTensor::port);
        if (shape != given.end() && (place == call.inputs.end() || place->port != index) &&
            combination < port.types.size()) {
            CaseTensor& tensor = *call.inputs.insert(place, {.port = index});
            tensor.shape = tensor.originShape = shapeIn(shape->first, shape->second);
            tensor.type = port.types[combination];
            tensor.format = tensor.originFormat = port.formats[combination];
            call.ports = std::max(call.ports, index + 1);
        }
    }
}

std::optional<std::pair<std::size_t, bool>> CaseValues::combinationOf(const TilingCase& call) const {
    const auto all = tensorsOf(call, config_);
    std::optional<std::pair<std::size_t, bool>> nearest;
    std::ptrdiff_t fewest = 0;
    for (std::size_t i = 0; i < config_.combinations(); ++i) {
        // A type counts for more than all formats.
        std::ptrdiff_t distance = 0;
        for (const auto& one : all) {
            if (one.port && i < one.port->types.size()) {
                distance += (one.port->types[i] != one.tensor->type ? std::ssize(all) + 1 : 0) +
                            (one.port->formats[i] != one.tensor->format ? 1 : 0);
            }
        }
        if (!nearest || distance < fewest) {
            nearest = {i, distance <= std::ssize(all)};
            fewest = distance;
        }
    }
    return nearest;
}

void CaseValues::takeTypes(TilingCase& call, std::size_t combination) const {
    for (const auto& one : tensorsOf(call, config_)) {
        if (one.port && combination < one.port->types.size()) {
            one.tensor->type = one.port->types[combination];
            if (!call.hasShapes) {
                one.tensor->format = one.tensor->originFormat = one.port->formats[combination];
            }
        }
    }
}

bool CaseValues::applyTypes(const Defines& given, TilingCase& call, Words& used) const {
    const auto all = tensorsOf(call, config_);
    std::map<int, int> changes;
    std::vector<std::pair<const Port*, int>> wanted;
    for (const auto& one : all) {
        if (const auto value = given.find(one.name + ".dtype"); value != given.end()) {
            const DataType* type = dataTypeNamed(unquoted(value->second));
            if (type == nullptr) {
                throw InputError(Message("-D {}: there is no type {}", value->first, printable(value->second)));
            }
            used.insert(value->first);
            changes.emplace(one.tensor->type, type->number);
            wanted.emplace_back(one.port, type->number);
        }
    }
    for (const auto& one : all) {
        one.tensor->type = changes.contains(one.tensor->type) ? changes[one.tensor->type] : one.tensor->type;
    }
    if (wanted.empty() || config_.combinations() == 0) {
        return true;
    }
    // Of the combinations that have the given types, the nearest.
    std::optional<std::pair<std::ptrdiff_t, std::size_t>> nearest;
    for (std::size_t i = 0; i < config_.combinations(); ++i) {
        const auto differs = [&](const Port* port, int type) {
            return port && i < port->types.size() && port->types[i] != type;
        };
        if (std::ranges::none_of(wanted, [&](const auto& one) { return differs(one.first, one.second); })) {
            const std::pair own(
                std::ranges::count_if(all, [&](const auto& one) { return differs(one.port, one.tensor->type); }), i);
            nearest = std::min(nearest.value_or(own), own);
        }
    }
    if (nearest) {
        takeTypes(call, nearest->second);
    }
    return nearest.has_value();
}

bool CaseValues::apply(const Defines& given, TilingCase& call, Words& used) const {
    const auto find = [&](const std::string& name) -> const std::string* {
        const auto value = given.find(name);
        return value == given.end() ? nullptr : (used.insert(name), &value->second);
    };
    const auto all = tensorsOf(call, config_);
    std::vector<Shape> shapes;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Shape& old = all[index].tensor->shape;
        const auto twin = std::ranges::find(all, old, [](const auto& one) { return one.tensor->shape; }) - all.begin();
        Shape& shape = shapes.emplace_back(std::cmp_less(twin, index) ? Shape(shapes[twin]) : old);
        if (const std::string* whole = find(all[index].name + ".shape")) {
            shape = shapeIn(all[index].name + ".shape", *whole);
        } else if (std::cmp_equal(twin, index)) {
            for (std::size_t axis = 0; axis < old.size(); ++axis) {
                const auto [leader, at] = leaderOf(all, index, axis);
                shape[axis] =
                    shapes[leader].size() == all[leader].tensor->shape.size() ? shapes[leader][at] : shape[axis];
            }
        }
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const std::string name = nameOfAxis(all[index].name, axis);
            const std::string* extent = find(name);
            shape[axis] = extent ? integerIn(name, *extent) : shape[axis];
        }
        if (shape.size() > kMostAxes ||
            (shape != old && std::ranges::any_of(shape, [](std::int64_t extent) { return extent < 0; }))) {
            throw InputError(
                Message("the shape of {} may have up to {} axes, and none below 0", all[index].name, kMostAxes));
        }
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        CaseTensor& tensor = *all[index].tensor;
        tensor.originShape = tensor.originShape == tensor.shape ? shapes[index] : tensor.originShape;
        tensor.shape = shapes[index];
    }
    call.hasShapes = call.hasShapes || (!all.empty() && given.contains(all[0].name + ".shape"));
    for (std::size_t i = 0; i < std::min(call.attributes.size(), definition_.attributes.size()); ++i) {
        const std::string name = "attr." + definition_.attributes[i].first;
        const std::string* value = find(name);
        call.attributes[i] = value ? attributeOf(name, *value, call.attributes[i]) : call.attributes[i];
    }
    if (const std::string* cores = find(kCores)) {
        call.cores = integerIn(kCores, *cores);
        if (call.cores < 1) {
            throw InputError(Message("-D {} must be at least 1", std::string(kCores)));
        }
    }
    return applyTypes(given, call, used);
}

std::vector<Parameter> CaseValues::list(const TilingCase& before, const TilingCase& call, const Defines& given) const {
    const auto all = tensorsOf(call, config_);
    // Ties go by the test's own extents, so that the list stays while they are changed.
    auto old = tensorsOf(before, config_);
    for (std::size_t index = 0; index < all.size(); ++index) {
        old = old[index].tensor->shape.size() == all[index].tensor->shape.size() ? old : all;
    }
    std::vector<Parameter> parameters;
    const auto add = [&](const std::string& name, std::optional<std::string> value) -> Parameter& {
        const auto known = std::ranges::find(parameters, name, &Parameter::name);
        return known != parameters.end()
                   ? *known
                   : parameters.emplace_back(Parameter{name, std::move(value),
                                                       given.contains(name)   ? "given"
                                                       : before.title.empty() ? "the definition"
                                                                              : Message::verbatim(before.title)});
    };
    for (std::size_t index = 0; index < all.size(); ++index) {
        const auto& [name, tensor, port, isListed] = all[index];
        if (given.contains(name + ".shape") || (!before.hasShapes && index < call.inputs.size())) {
            Parameter& whole =
                add(name + ".shape",
                    call.hasShapes ? std::optional(fmt::format("[{}]", fmt::join(tensor->shape, ", "))) : std::nullopt);
            whole.origin = given.contains(whole.name) || !call.hasShapes ? whole.origin : Message("as {}", all[0].name);
        }
        for (std::size_t axis = 0; axis < tensor->shape.size(); ++axis) {
            if ((isListed && leaderOf(old, index, axis) == std::pair(index, axis)) ||
                given.contains(nameOfAxis(name, axis))) {
                add(nameOfAxis(name, axis), std::to_string(tensor->shape[axis])).isKnob = index < call.inputs.size();
            }
        }
        const auto isAlike = [&](const auto& other) {
            return port && other.port ? other.port->types == port->types : other.tensor->type == tensor->type;
        };
        std::vector<std::string> choices;
        for (const int type : port ? port->types : std::vector<int>()) {
            if (const std::string choice = "'" + dtypeOf(type) + "'"; std::ranges::count(choices, choice) == 0) {
                choices.push_back(choice);
            }
        }
        if ((choices.size() != 1 &&
             std::none_of(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(index), isAlike)) ||
            given.contains(name + ".dtype")) {
            add(name + ".dtype", "'" + dtypeOf(tensor->type) + "'").choices = choices;
        }
    }
    for (std::size_t i = 0; i < std::min(call.attributes.size(), definition_.attributes.size()); ++i) {
        add("attr." + definition_.attributes[i].first, spell(call.attributes[i]));
    }
    if (call.cores) {
        add(kCores, std::to_string(*call.cores));
    }
    return parameters;
}

std::vector<std::string> CaseValues::describe(const TilingCase& call) const {
    std::vector<std::string> parts;
    const auto all = tensorsOf(call, config_);
    for (std::size_t index = 0; index < call.inputs.size() && parts.size() < kMostDescribed; ++index) {
        const CaseTensor& tensor = *all[index].tensor;
        const auto isAlike = [&](const CaseTensor& other) {
            return other.shape == tensor.shape && other.type == tensor.type;
        };
        if (std::none_of(call.inputs.begin(), call.inputs.begin() + static_cast<std::ptrdiff_t>(index), isAlike)) {
            parts.push_back(all[index].name + "=" + dtypeOf(tensor.type) +
                            (call.hasShapes ? fmt::format("[{}]", fmt::join(tensor.shape, ",")) : ""));
        }
    }
    return parts;
}

std::vector<std::string> CaseValues::describeAll(const TilingCase& call) const {
    std::vector<std::string> parts;
    for (const auto& one : tensorsOf(call, config_)) {
        if (one.isListed) {
            parts.push_back(fmt::format("{}.shape=[{}]", one.name, fmt::join(one.tensor->shape, ",")));
        }
    }
    return parts;
}

void CaseValues::addMacros(const TilingCase& call, Variant& variant) const {
    const auto nearest = combinationOf(call);
    const auto add = [&](const std::vector<Port>& ports, const std::vector<CaseTensor>& tensors,
                         std::vector<int>& types) {
        for (std::size_t index = 0; index < ports.size(); ++index) {
            const Port& port = ports[index];
            const auto tensor = std::ranges::find(tensors, index, &CaseTensor::port);
            // A binary is built for a whole combination, also where a call leaves an input out.
            const bool isDefined = nearest && nearest->first < port.types.size();
            types.push_back(tensor != tensors.end() ? tensor->type : isDefined ? port.types[nearest->first] : -1);
            const DataType* type = dataTypeNumbered(types.back());
            const std::string name = uppered(port.name);
            if (type != nullptr && !spellingOf(*type).empty()) {
                variant.macros["DTYPE_" + name] = spellingOf(*type);
                variant.macros["ORIG_DTYPE_" + name] = std::to_string(type->number);
                variant.macros["FORMAT_" + name] =
                    std::to_string(tensor != tensors.end() ? tensor->format : port.formats[nearest->first]);
            }
        }
    };
    add(config_.inputs, call.inputs, variant.inputTypes);
    add(config_.outputs, call.outputs, variant.outputTypes);
}

}  // namespace tileplan::ascend_c
