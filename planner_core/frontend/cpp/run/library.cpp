#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "planner_core/frontend/cpp/run/machine.h"

// What the stand-in for the standard library cannot do in C++ of its own: texts, mathematics, and room with no end.
namespace tileplan::ascend_c {
namespace {

/// A longer text is not known.
constexpr std::size_t kLongestText = 100'000;
/// Nor are the elements of a longer array, once it is copied.
constexpr std::int64_t kMostCopied = 4096;

Value mathematics(std::string_view name, double x, double y) {
    using Unary = double (*)(double);
    static const std::map<std::string_view, Unary> kUnary = {
        {"ceil", std::ceil}, {"floor", std::floor}, {"round", std::round}, {"trunc", std::trunc},
        {"sqrt", std::sqrt}, {"cbrt", std::cbrt},   {"exp", std::exp},     {"exp2", std::exp2},
        {"log", std::log},   {"log2", std::log2},   {"log10", std::log10}, {"rint", std::nearbyint}};
    return {.real = name == "pow" ? std::pow(x, y) : name == "fmod" ? std::fmod(x, y) : kUnary.at(name)(x)};
}

/// `values` are all known, and the first is a text.
Value onText(Memory& memory, std::string_view name, const std::vector<Value>& values) {
    const std::string& text = *values[0].text;
    const auto place = [&](std::size_t i) { return static_cast<std::size_t>(values[i].number.value_or(0)); };
    if (name == "tileplan_length") {
        return numberValue(std::ssize(text));
    }
    if (name == "tileplan_number") {
        char* end = nullptr;
        const std::int64_t number = std::strtoll(text.c_str(), &end, 10);
        return end == text.c_str() ? unnamedValue() : numberValue(number);
    }
    if (name == "tileplan_part") {
        return place(1) <= text.size() ? Value{.text = memory.text(text.substr(place(1), place(2)))} : unnamedValue();
    }
    if (!values[1].text) {
        return unnamedValue();
    }
    const std::string& other = *values[1].text;
    if (name == "tileplan_join") {
        return text.size() + other.size() <= kLongestText ? Value{.text = memory.text(text + other)} : unnamedValue();
    }
    return numberValue(name == "tileplan_find" ? static_cast<std::int64_t>(text.find(other, place(2)))
                                               : std::clamp(text.compare(other), -1, 1));
}

}  // namespace

void Machine::copyBytes(const Node& at, const Value& to, const Value& from, const Value& bytes) {
    const auto typeBehind = [](const Value& value) {
        return value.pointer && value.pointer->castFrom ? value.pointer->type : -1;
    };
    const int index = from.number == 0 ? typeBehind(to) : typeBehind(from);
    const Type& type = unit_.types[std::max(index, 0)];
    Cell& target = index >= 0 && to.pointer && to.pointer->castFrom ? uncast(*to.pointer, index) : referent(at, to);
    // A struct with an unknown part has no size, and is copied whole or not at all.
    const std::int64_t count = type.hasUnknownPart && !bytes.number ? 1
                               : bytes.number && type.bits > 0 && *bytes.number * 8 % type.bits == 0
                                   ? *bytes.number * 8 / type.bits
                                   : -1;
    if (target.vagueAt || count < 0 || count > kMostCopied || (count > 1 && !indexOf(target))) {
        memory_.forget(target.vagueAt ? target : arrayAround(target), &at);
        return;
    }
    for (std::int64_t i = 0; i < count; ++i) {
        Cell& one = advanced(at, target, numberValue(i));
        from.number == 0 ? zero(one, type)
                         : copyObject(one, advanced(at, *from.pointer->castFrom, numberValue(i)), type);
    }
}

Cell* Machine::libraryIntrinsic(const Function& function, const Node& node) {
    const std::string& name = function.name;
    if (!name.starts_with("tileplan_")) {
        return nullptr;
    }
    if (name == "tileplan_items") {
        return &memory_.make({}, {.pointer = &memory_.element(locate(node.children[0]), 0)});
    }
    std::vector<Value> values;
    values.reserve(node.children.size());
    for (const Node& child : node.children) {
        values.push_back(evaluate(child));
    }
    Value result = unnamedValue();
    if (name == "tileplan_copy" || name == "tileplan_fill") {
        copyBytes(node, values[0], values[1], values[2]);
    } else if (const auto unknown = std::ranges::find_if(values, &Value::isUnknown); unknown != values.end()) {
        result.gap = unknown->gap;
    } else if (name == "tileplan_math" && values[1].real && values[2].real) {
        result = mathematics(*values[0].text, *values[1].real, *values[2].real);
    } else if (name == "tileplan_digits" && values[0].number) {
        result = {.text = memory_.text(std::to_string(*values[0].number))};
    } else if (name == "tileplan_letter" && values[0].number > 0) {
        result = {.text = memory_.text({static_cast<char>(*values[0].number)})};
    } else if (name != "tileplan_math" && !values.empty() && values[0].text) {
        result = onText(memory_, name, values);
    }
    return &memory_.make({}, std::move(result));
}

}  // namespace tileplan::ascend_c
