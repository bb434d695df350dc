#include <algorithm>
#include <cstdlib>

#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

constexpr std::size_t kMaxViews = 8;
/// A number remembers so many of the constants that it comes from, so that a long chain of them takes linear time.
constexpr std::size_t kMostOrigins = 128;
/// Past this depth, a global's own globals are worked out one by one, and not by recursion.
constexpr int kDeepestGlobal = 200;

/// The variables that its initialiser leads to and that are not `known`, in the order of the text.
std::vector<int> variablesBehind(const Unit& unit, int variable, const std::map<int, Cell*>& known) {
    std::set<int> found;
    for (std::vector<const Node*> pending = {&unit.variables[variable].initializer}; !pending.empty();) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.kind == Kind::Variable && node.number && !known.contains(node.target) &&
            found.insert(node.target).second) {
            pending.push_back(&unit.variables[node.target].initializer);
        }
        for (const Node& child : node.children) {
            pending.push_back(&child);
        }
    }
    std::vector<int> sorted(found.begin(), found.end());
    std::ranges::sort(sorted, {}, [&](int index) {
        return std::pair(-unit.variables[index].span.file, unit.variables[index].span.first);
    });
    return sorted;
}

}  // namespace

bool Machine::inUserCode() const {
    return !frames_.back().function || frames_.back().function->span.file > kPreludeFile;
}

std::string Machine::nameOf(const Cell& cell) const {
    const auto isSelf = [&](const Frame& frame) {
        return frame.self == cell.parent && frame.function && frame.function->span.file > kPreludeFile;
    };
    if (!cell.parent || std::ranges::any_of(frames_, isSelf)) {
        return cell.name;
    }
    return joinPath(nameOf(*cell.parent), cell.name);
}

std::string Machine::nameOfUnknown(const Cell& cell) const {
    // A member of a copy goes by the name of the original.
    std::string path = cell.name;
    for (const Cell* outer = cell.parent; outer; outer = outer->parent) {
        if (outer->value.names.size() == 1 && !outer->value.wantsName) {
            return joinPath(*outer->value.names.begin(), path);
        }
        path = joinPath(outer->name, path);
    }
    return nameOf(cell);
}

std::optional<Value> Machine::given(const std::string& name) {
    const auto found = sources_.given.find(name);
    if (found == sources_.given.end()) {
        return std::nullopt;
    }
    const std::string text = found->second == "true" ? "1" : found->second == "false" ? "0" : found->second;
    char* end = nullptr;
    const std::int64_t number = std::strtoll(text.c_str(), &end, 0);
    if (text.empty() || *end != '\0') {
        return std::nullopt;
    }
    recording_.usedDefines.insert(name);
    return Value{.number = number, .names = {name}};
}

Value Machine::read(Cell& cell) {
    if (!cell.value.isUnknown() || cell.name.empty()) {
        return cell.value;
    }
    const bool takesName = cell.value.wantsName || cell.value.names.empty();
    if (!takesName && sources_.given.empty()) {
        return cell.value;
    }
    const std::string path = nameOfUnknown(cell);
    for (const std::string& name : {path, nameOf(cell), cell.name}) {
        if (auto value = given(name)) {
            return *value;
        }
    }
    return takesName ? Value{.names = {path}, .window = cell.value.window} : cell.value;
}

Cell& Machine::variable(const Node& node) {
    // A lambda finds what it has captured in an outer frame.
    const auto frame = std::ranges::find_if(frames_.rbegin(), frames_.rend(),
                                            [&](const Frame& one) { return one.variables.contains(node.target); });
    if (frame != frames_.rend()) {
        return *frame->variables[node.target];
    }
    if (depth_ > kDeepestGlobal && !globals_.contains(node.target)) {
        for (const int index : variablesBehind(unit_, node.target, globals_)) {
            const Step step(*this);
            variable({.kind = Kind::Variable, .target = index});
        }
    }
    if (!globals_.contains(node.target)) {
        // A global has its value whichever branch first asks for it.
        const std::size_t mark = memory_.mark();
        globals_[node.target] = &memory_.make();
        frames_.push_back({});
        aside([&] { declare(node.target); });
        globals_[node.target] = frames_.back().variables[node.target];
        frames_.pop_back();
        memory_.keep(mark);
    }
    return *globals_[node.target];
}

void Machine::declare(int index) {
    const Variable& declared = unit_.variables[index];
    const Type& type = unit_.types[declared.type];
    if (declared.isReference) {
        Cell& referent = locate(declared.initializer);
        frames_.back().variables[index] = &referent;
        if (referent.name.empty() && inUserCode()) {
            referent.name = declared.name;
            nameTensors(referent);
        }
        return;
    }
    Cell& cell = memory_.make(declared.span.file > kPreludeFile ? declared.name : "");
    frames_.back().variables[index] = &cell;
    if (type.kind == Type::Kind::Unknown) {
        cell.value = unnamedValue();
        if (type.unknownName >= 0 && compilation_.names.allocating.contains(sources_.unknownTypes[type.unknownName])) {
            doubt(sources_.placeOf(declared.span), {"the type of {} allocates, and could not be read", declared.name});
        }
    }
    initialize(cell, declared.initializer);
    if (declared.span.file > kPreludeFile) {
        if (type.kind == Type::Kind::Array) {
            declareArray(declared);
            for (const std::int64_t extent : type.extents) {
                observe({.span = declared.span}, "extent", numberValue(extent));
            }
        }
        bound(cell, declared.initializer, false);
    }
}

void Machine::declareArray(const Variable& declared) {
    const Place place = sources_.placeOf(declared.span);
    const Type& type = unit_.types[declared.type];
    const Text& text = sources_.files[place.file];
    if (processor_ == Processor::Host || place.tokens.first < 0 || type.name.ends_with('*')) {
        return;
    }
    for (TokenId id = place.tokens.first; id >= 0 && !text.isAny(id, {";", "{", "}", "("}); id = text.previous(id)) {
        if (const std::string_view pool = poolOfKeyword(text.at(id)); !pool.empty()) {
            std::int64_t count = 1;
            for (const std::int64_t extent : type.extents) {
                count = std::min<std::int64_t>(checkedMultiply(count, extent).value_or(UINT32_MAX), UINT32_MAX);
            }
            Allocation array = wanted({place}, pool, elementOf(type), memory_.make({}, numberValue(count)));
            // An element of an array takes whole bytes, whatever a tensor packs into them.
            array.element.bits = array.element.bits == 0 ? 0 : std::max(array.element.bits, 8);
            array.extents = type.extents;
            array.name = declared.name;
            array.isNamed = true;
            const int index = allocators_.array(std::move(array));
            tracer_.addGap(place, {"what is done with the array {} is not followed", declared.name}, {index});
        }
    }
}

void Machine::initialize(Cell& target, const Node& source) {
    const Step step(*this);
    if (source.kind == Kind::Construct) {
        call(source, &target);
    } else if (source.kind == Kind::List) {
        for (const Node& field : source.children) {
            initializeMember(target, field);
        }
    } else if (typeOf(source).kind == Type::Kind::Record || typeOf(source).kind == Type::Kind::Unknown) {
        Cell& object = locate(source);
        memory_.copy(target, object, read(object));
    } else if (source.kind != Kind::Nothing) {
        memory_.set(target, evaluate(source));
    }
}

void Machine::initializeMember(Cell& object, const Node& field) {
    const Node& source = field.children[0];
    if (field.number) {
        object.members[field.text] = &locate(source);
        return;
    }
    Cell& member = memory_.member(object, field.text);
    initialize(member, source);
    if (inUserCode() && !field.text.empty() && source.kind != Kind::Nothing) {
        bound(member, source, false);
    }
}

void Machine::bound(Cell& target, const Node& source, bool isParameter) {
    if (!isParameter) {
        nameTensors(target);
    }
    if (!target.value.number) {
        return;
    }
    Value value = target.value;
    const std::string name = nameOf(target);
    const bool isLeaf = value.names.empty();
    if ((isLeaf || !isParameter) && !entryParameters_.contains(target.name) && !value.names.contains(name)) {
        if (const auto replacement = given(sources_.given.contains(name) ? name : target.name)) {
            memory_.set(target, *replacement);
            return;
        }
    }
    if (isLeaf && !name.empty() && !name.starts_with('[')) {
        value.names = {name};
        recording_.leaves.emplace(name, Leaf{*value.number, sources_.placeOf(source.span)});
    }
    const Cell* named = &target;
    while (named->parent && named->name.starts_with('[')) {
        named = named->parent;
    }
    if (!named->name.empty()) {
        addKnob(value, source, named->name, isParameter);
    }
    memory_.set(target, std::move(value));
}

void Machine::addKnob(Value& value, const Node& source, const std::string& name, bool isParameter) {
    const Place place = sources_.placeOf(source.span);
    if (processor_ == Processor::Host || !value.number || place.tokens.first < 0) {
        return;
    }
    const auto [entry, isNew] = recording_.knobIds.emplace(place, static_cast<KnobId>(recording_.knobs.size()));
    if (isNew) {
        recording_.knobs.push_back({place, name, isParameter, source.span.inMacro});
    }
    if (frames_.back().function) {
        recording_.knobs[entry->second].functions.insert(frames_.back().function);
    }
    if (auto& slope = value.slopes.emplace(entry->second, 0).first->second) {
        ++*slope;
    }
    std::erase(value.holders, entry->second);
    value.holders.push_back(entry->second);
    // A knob that is forgotten can no longer be turned.
    while (value.slopes.size() > kMostOrigins) {
        recording_.exposed.insert(value.slopes.begin()->first);
        std::erase(value.holders, value.slopes.begin()->first);
        value.slopes.erase(value.slopes.begin());
    }
    while (value.names.size() > kMostOrigins) {
        value.names.erase(std::prev(value.names.end()));
    }
}

void Machine::nameTensors(Cell& cell) {
    const Cell* root = &cell;
    while (root->parent) {
        root = root->parent;
    }
    if (cell.value.allocation >= 0 && !nameOf(cell).starts_with('[') &&
        (!root->name.empty() || root == frames_.back().self)) {
        Allocation& allocation = recording_.allocations[cell.value.allocation];
        const std::string name = nameOf(cell);
        if (!std::exchange(allocation.isNamed, true)) {
            allocation.name = name;
        } else if (name != allocation.name && !name.ends_with("." + allocation.name) &&
                   allocation.views.size() < kMaxViews && std::ranges::count(allocation.views, name) == 0) {
            allocation.views.push_back(name);
        }
    }
    for (const auto& [name, member] : cell.members) {
        if (member->parent == &cell) {
            nameTensors(*member);
        }
    }
}

}  // namespace tileplan::ascend_c
