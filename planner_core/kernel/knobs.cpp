#include "planner_core/kernel/knobs.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <set>

namespace tileplan {
namespace {

const Parameter* findValue(const Kernel& kernel, std::string_view name) {
    const Parameter* parameter = findParameter(kernel, name);
    const auto derived = std::ranges::find(kernel.derived, name, &Parameter::name);
    return parameter != nullptr || derived == kernel.derived.end() ? parameter : &*derived;
}

void addKnobs(const Kernel& kernel, const std::vector<std::string>& names, std::set<std::string>& seen,
              std::vector<std::string>& knobs) {
    for (const std::string& name : names) {
        if (!seen.insert(name).second) {
            continue;
        }
        // A parameter may be both, as after `if block is None: block = width`.
        for (const std::vector<Parameter>* values : {&kernel.parameters, &kernel.derived}) {
            const auto value = std::ranges::find(*values, name, &Parameter::name);
            if (value != values->end() && value->isKnob) {
                knobs.push_back(name);
            } else if (value != values->end()) {
                addKnobs(kernel, namesIn(value->formula), seen, knobs);
            }
        }
    }
}

}  // namespace

const Parameter* findParameter(const Kernel& kernel, std::string_view name) {
    const auto found = std::ranges::find(kernel.parameters, name, &Parameter::name);
    return found == kernel.parameters.end() ? nullptr : &*found;
}

std::optional<std::int64_t> numberOf(const Parameter& parameter) {
    const std::string text = parameter.value.value_or("");
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> numberOf(const Kernel& kernel, std::string_view name) {
    const Parameter* value = findValue(kernel, name);
    return value != nullptr ? numberOf(*value) : std::nullopt;
}

ReadRequest withValue(const Kernel& kernel, ReadRequest request, const std::string& name, const std::string& value) {
    const auto roleOf = [&](const std::string& one) {
        const Parameter* parameter = findParameter(kernel, one);
        return parameter != nullptr ? parameter->role : Parameter::Role::Any;
    };
    if (const Parameter::Role role = roleOf(name); role != Parameter::Role::Any) {
        request.call = role == Parameter::Role::InputOfCall ? kernel.call.number : 0;
        std::erase_if(request.defines, [&](const auto& define) {
            return roleOf(define.first) != Parameter::Role::Any && roleOf(define.first) != role;
        });
    }
    request.defines[name] = value;
    return request;
}

void sortParameters(std::vector<Parameter>& parameters) {
    std::ranges::stable_sort(parameters, {}, [](const Parameter& one) {
        return std::pair(!one.isKnob && !one.needed, !one.formula.empty());
    });
}

std::vector<std::string> namesIn(std::string_view expression) {
    const auto isLetter = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
    };
    std::vector<std::string> names;
    for (const auto* at = expression.begin(); at != expression.end();) {
        const auto* const begin = std::find_if(at, expression.end(), isLetter);
        at = std::find_if_not(begin, expression.end(), isLetter);
        if (begin != at && std::isdigit(static_cast<unsigned char>(*begin)) == 0) {
            names.emplace_back(begin, at);
        }
    }
    return names;
}

std::vector<std::string> knobsOf(const Kernel& kernel, StorageId storage) {
    std::vector<std::string> knobs;
    std::set<std::string> seen;
    const std::vector<std::string> stated = textsOf(kernel)[storage].sizeNames;
    for (const Extent& extent : kernel.storages[storage].shape) {
        std::vector<std::string> names = namesIn(extent.expression);
        // A shape that is passed around whole has no text for its axes.
        for (const Parameter& parameter : kernel.parameters) {
            if (extent.expression.empty() && stated.empty() && numberOf(parameter) == extent.value) {
                names.push_back(parameter.name);
            }
        }
        addKnobs(kernel, names, seen, knobs);
    }
    addKnobs(kernel, stated, seen, knobs);
    return knobs;
}

std::int64_t stepAround(std::int64_t value) {
    constexpr std::uint64_t kTileStep = 16;
    const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1));
    const std::uint64_t lowestBit = std::uint64_t{1} << std::countr_zero(size);
    return size < kTileStep
               ? 1
               : static_cast<std::int64_t>(std::min(lowestBit, std::max(kTileStep, std::bit_floor(size) / kTileStep)));
}

bool isSlotCount(const Kernel& kernel, std::string_view name) {
    return name.ends_with(kSlotsSuffix) && std::ranges::count(textsOf(kernel), name, &StorageText::countParameter) > 0;
}

std::vector<StorageText> textsOf(const Kernel& kernel) {
    return kernel.sourceMap ? kernel.sourceMap->texts(kernel.storages.size())
                            : std::vector<StorageText>(kernel.storages.size());
}

}  // namespace tileplan
