#include "planner_core/frontend/cpp/tiling_keys.h"

#include <algorithm>

#include "planner_core/frontend/cpp/run/value.h"

namespace tileplan::ascend_c {
namespace {

/// As ASCENDC_TPL_UI_LIST.
constexpr std::uint64_t kList = 1;
constexpr std::size_t kMostValues = 65'536;
constexpr int kKeyBits = 64;

Value constantOf(const Node& node) {
    if (!node.number && node.kind == Node::Kind::Cast) {
        return constantOf(node.children[0]);
    }
    if (!node.number && node.kind == Node::Kind::Binary) {
        return calculate(node.text, constantOf(node.children[0]), constantOf(node.children[1]), {});
    }
    return {.number = node.number};
}

bool isCallOf(const Unit& unit, const Node& node, std::string_view name) {
    return node.kind == Node::Kind::Call && unit.functions[node.target].name == name;
}

void addElements(const Node& node, std::vector<std::uint64_t>& values) {
    if (node.kind == Node::Kind::Field && node.text.starts_with('[')) {
        if (const auto number = constantOf(node.children[0]).number) {
            values.push_back(*number);
        }
        return;
    }
    for (const Node& child : node.children) {
        addElements(child, values);
    }
}

/// The first number says how the rest are given: as a list, or as a count of ranges, the ranges, and then a list.
std::vector<std::uint64_t> spelledOut(const std::vector<std::uint64_t>& given) {
    if (given.size() < 2 || given[0] == kList) {
        return {given.begin() + (given.empty() ? 0 : 1), given.end()};
    }
    std::vector<std::uint64_t> values;
    std::size_t next = 2;
    for (std::uint64_t range = 0; range < given[1] && next + 1 < given.size(); ++range, next += 2) {
        for (std::uint64_t value = given[next]; value <= given[next + 1] && values.size() < kMostValues; ++value) {
            values.push_back(value);
        }
    }
    values.insert(values.end(), given.begin() + static_cast<std::ptrdiff_t>(next), given.end());
    return values;
}

void addTestedKeys(const Unit& unit, const Node& node, std::vector<TilingKey>& keys) {
    if (node.kind == Node::Kind::Declare) {
        addTestedKeys(unit, unit.variables[node.target].initializer, keys);
    }
    const bool isTest = isCallOf(unit, node, "tileplan_tilingKey") || isCallOf(unit, node, "tileplan_anyKey");
    for (const Node& child : node.children) {
        const auto key = isTest ? constantOf(child).number : std::nullopt;
        if (key && std::ranges::count(keys, *key) == 0) {
            keys.push_back(*key);
        }
        addTestedKeys(unit, child, keys);
    }
}

}  // namespace

TemplateKeys::TemplateKeys(const Unit& unit, std::size_t parameters) {
    for (const Function& function : unit.functions) {
        std::vector<Choice> choices;
        if (function.name == "tileplan_declared" || function.name == "tileplan_selected") {
            collect(unit, function.body, choices);
            std::erase_if(choices, [&](const Choice& choice) { return choice.size() != parameters; });
        }
        if (!choices.empty() && function.name == "tileplan_declared") {
            declared_ = choices[0];
        } else if (!choices.empty()) {
            selected_ = std::move(choices);
        }
    }
}

void TemplateKeys::collect(const Unit& unit, const Node& node, std::vector<Choice>& choices) {
    if (isCallOf(unit, node, "tileplan_choice")) {
        choices.emplace_back();
    } else if (isCallOf(unit, node, "tileplan_argument") && !choices.empty()) {
        Argument& argument = choices.back().emplace_back(Argument{
            node.children[0].text, constantOf(node.children[1]).number == 'n',
            static_cast<int>(std::clamp<std::int64_t>(constantOf(node.children[2]).number.value_or(0), 0, kKeyBits))});
        addElements(node.children[3], argument.values);
        argument.values = argument.isListed ? spelledOut(argument.values) : argument.values;
        return;
    }
    for (const Node& child : node.children) {
        collect(unit, child, choices);
    }
}

std::vector<TilingKey> TemplateKeys::legal(std::size_t most) const {
    std::vector<TilingKey> all;
    for (const Choice& choice : selected_) {
        std::vector<TilingKey> keys = {0};
        int shift = 0;
        for (const Argument& declared : declared_) {
            const auto own = std::ranges::find(choice, declared.name, &Argument::name);
            std::vector<TilingKey> longer;
            for (std::size_t i = 0;
                 own != choice.end() && shift < kKeyBits && i < keys.size() * own->values.size() && i < most; ++i) {
                const std::uint64_t value = own->values[i % own->values.size()];
                const auto place =
                    static_cast<std::uint64_t>(std::ranges::find(declared.values, value) - declared.values.begin());
                longer.push_back(keys[i / own->values.size()] | (declared.isListed ? place : value) << shift);
            }
            keys = std::move(longer);
            shift += declared.bits;
        }
        std::ranges::copy_if(keys, std::back_inserter(all),
                             [&](TilingKey key) { return all.size() < most && std::ranges::count(all, key) == 0; });
    }
    return all;
}

std::optional<std::vector<std::uint64_t>> TemplateKeys::argumentsOf(TilingKey key) const {
    std::vector<std::uint64_t> arguments;
    for (const Argument& declared : declared_) {
        const TilingKey rest = declared.bits < kKeyBits ? key >> declared.bits : 0;
        const std::uint64_t code = key - (rest == 0 ? 0 : rest << declared.bits);
        if (declared.isListed && code >= declared.values.size()) {
            return std::nullopt;
        }
        arguments.push_back(declared.isListed ? declared.values[code] : code);
        key = rest;
    }
    return key == 0 ? std::optional(arguments) : std::nullopt;
}

std::vector<TilingKey> testedKeys(const Unit& unit) {
    std::vector<TilingKey> keys;
    for (const Function& function : unit.functions) {
        addTestedKeys(unit, function.body, keys);
    }
    return keys;
}

}  // namespace tileplan::ascend_c
