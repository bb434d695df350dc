#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/text/macros.h"

// What a run does with numbers besides making addresses of them.
namespace tileplan::ascend_c {
namespace {

/// How many members and pointers deep an argument is looked into.
constexpr int kDeepestExposed = 4;
constexpr std::size_t kMostMembersNoted = 16;

}  // namespace

std::string Machine::expose(const Value& value) {
    // Where a tensor lies is the layout, whoever asks the tensor for it.
    if (!value.number || value.isPhysical || value.isCursor) {
        return {};
    }
    for (const auto& entry : value.slopes) {
        recording_.exposed.insert(entry.first);
    }
    return recording_.effects ? std::to_string(*value.number) : "";
}

std::string Machine::expose(const Cell& cell, int depth) {
    if (processor_ == Processor::Host || depth > kDeepestExposed) {
        return {};
    }
    std::string text = cell.value.pointer ? expose(*cell.value.pointer, depth + 1) : expose(cell.value);
    for (const auto& [name, member] : cell.members) {
        if (const std::string inner = name.starts_with('#') ? "" : expose(*member, depth + 1); !inner.empty()) {
            text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, inner);
        }
    }
    return text;
}

void Machine::exposeArgument(const Node& node, const Cell& cell, std::string& arguments) {
    const std::string text = expose(cell, 0);
    if (recording_.effects) {
        const std::string plain = node.kind == Node::Kind::String ? '"' + node.text + '"' : cell.name;
        arguments += (arguments.empty() ? "" : ", ") + (!text.empty() ? text : plain.empty() ? "?" : plain);
    }
}

void Machine::observe(const Node& at, std::string_view what, const Value& value) {
    if (inUserCode()) {
        if (const std::string text = expose(value); !text.empty() && asides_ == 0) {
            addEffect(at, what, text);
        }
    }
}

Value Machine::narrowed(const Node& at, const Value& value, const Type& type) {
    Value result = converted(value, type);
    // A negative term of an unsigned sum loses nothing.
    if (type.kind == Type::Kind::Integer && result.number != value.number && value.number > 0 && !value.isPhysical &&
        !value.slopes.empty()) {
        addEffect(at, "truncation", type.name);
    }
    return result;
}

void Machine::addEffect(const Node& at, std::string_view what, std::string_view operands) {
    if (recording_.effects && inUserCode()) {
        const Place place = at.span.file > kPreludeFile ? sources_.placeOf(at.span) : frames_.back().site.place;
        recording_.effects->push_back({sources_.position(place), fmt::format("{}({})", what, operands)});
    }
}

void Machine::observeInstance(const Node& at, const Function& function) {
    if (!recording_.effects || asides_ > 0) {
        return;
    }
    for (const auto* arguments : {&function.ownerArguments, &function.templateArguments}) {
        for (const TemplateArgument& argument : *arguments) {
            if (argument.type < 0 && argument.text.find_first_of("-0123456789") == 0) {
                addEffect(at, function.name, argument.name + "=" + argument.text);
            }
        }
    }
}

void Machine::aside(const std::function<void()>& work) {
    const std::int64_t progressBefore = progress();
    ++asides_;
    work();
    --asides_;
    stepsAside_ = steps_ - progressBefore;
}

Cell& Machine::noteMember(Cell& member) {
    Frame& frame = frames_.back();
    if (member.value.number && member.parent == frame.self && frame.usedMembers.size() < kMostMembersNoted &&
        std::ranges::count(frame.usedMembers, &member) == 0) {
        frame.usedMembers.push_back(&member);
    }
    return member;
}

void Machine::noteVariables(KnobId id) {
    Knob& knob = recording_.knobs[id];
    const Frame& frame = frames_.back();
    if (!frame.function) {
        return;
    }
    const auto note = [&](const std::string& name, const Value& value) {
        const auto given = value.isUnknown() ? sources_.given.find(name) : sources_.given.end();
        const auto number = given == sources_.given.end() ? value.number : wholeNumber(given->second);
        knob.variables[name].insert(value.isPhysical ? std::nullopt : number);
    };
    for (const int parameter : frame.function->parameters) {
        const auto cell = frame.variables.find(parameter);
        if (cell != frame.variables.end() && !unit_.variables[parameter].name.empty()) {
            note(unit_.variables[parameter].name, cell->second->value);
        }
    }
    // Only the members that the function has used: the object may have others that it cannot name.
    for (const Cell* member : frame.usedMembers) {
        note("this->" + member->name, member->value);
    }
}

}  // namespace tileplan::ascend_c
