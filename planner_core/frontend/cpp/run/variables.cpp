#include <algorithm>
#include <cstdlib>

#include "planner_core/base/offset_expression.h"
#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMaxViews = 8;
/// A number remembers so many of the constants that it comes from, so that a long chain of them takes linear time.
constexpr std::size_t kMostOrigins = 128;
/// Past this depth, a global's own globals are worked out one by one, and not by recursion.
constexpr int kDeepestGlobal = 200;

/// The constants that its initialiser leads to and that are not `known`, in the order of the text.
std::vector<int> variablesBehind(const Unit& unit, int variable, const std::map<int, Cell*>& known) {
    std::set<int> found;
    for (std::vector<const Node*> pending = {&unit.variables[variable].initializer}; !pending.empty();) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.kind == Node::Kind::Variable && node.number && !known.contains(node.target) &&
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
    const Defines& values = launch_->given.contains(name) ? launch_->given : sources_.given;
    const auto found = values.find(name);
    if (found == values.end()) {
        return std::nullopt;
    }
    const std::string text = found->second == "true" ? "1" : found->second == "false" ? "0" : found->second;
    char* end = nullptr;
    // A tiling key may need all 64 bits. A minus sign is read too.
    auto number = static_cast<std::int64_t>(std::strtoull(text.c_str(), &end, 0));
    try {
        number = text.empty() || *end != '\0' ? parseOffset(text) : number;
    } catch (const InputError&) {
        return std::nullopt;
    }
    recording_.usedDefines.insert(name);
    return Value{.number = number, .names = {name}};
}

Value Machine::read(Cell& cell) {
    // It is the same unknown until it is written.
    if (cell.value.isUnknown() && !cell.value.formula && !cell.name.empty() && !cell.vagueAt && !cell.isEscaped) {
        cell.value.formula = tracer_.unknown(cell.loops);
    }
    Value value = cell.value;
    if (astray_ && !cell.isConst && (inUserCode() || !cell.name.empty())) {
        value = value.number || value.real || value.text ? Value{.wantsName = true, .gap = astray_} : value;
        value.formula = {};
    }
    if (!value.isUnknown() || cell.name.empty()) {
        return value;
    }
    for (const Cell* outer = cell.parent; outer && !value.gap && cell.value.isBlank(); outer = outer->parent) {
        value.gap = outer->value.gap;
    }
    const bool takesName = value.wantsName || value.names.empty();
    if (isTiling_) {
        value.wantsName = takesName;
        return value;
    }
    if (!takesName && sources_.given.empty()) {
        return value;
    }
    const std::string path = nameOfUnknown(cell);
    for (const std::string& name : {path, nameOf(cell), cell.name}) {
        if (auto replacement = given(name)) {
            return *replacement;
        }
    }
    return takesName ? Value{.names = {path}, .gap = value.gap, .window = value.window, .formula = value.formula}
                     : value;
}

Cell& Machine::variable(int index) {
    const Variable& declared = unit_.variables[index];
    if (!declared.isStatic) {
        // It is missing if a jump has passed its declaration, or if it is a constant that a lambda need not capture.
        const auto found = frames_.back().variables.find(index);
        return found != frames_.back().variables.end() ? *found->second : create(index);
    }
    if (depth_ > kDeepestGlobal && !globals_.contains(index)) {
        for (const int earlier : variablesBehind(unit_, index, globals_)) {
            const Step step(*this);
            variable(earlier);
        }
    }
    if (!globals_.contains(index)) {
        // A global has its value whichever branch first asks for it.
        const std::size_t mark = memory_.mark();
        frames_.push_back({});
        aside([&] { create(index); });
        frames_.pop_back();
        if (areGlobalsEscaped_ && !declared.isConst) {
            memory_.escape(*globals_[index]);
            memory_.forget(*globals_[index], thrower_);
        }
        memory_.keep(mark);
    }
    return *globals_[index];
}

void Machine::startUp() {
    const auto isMutable = [](const Variable& one) {
        return one.isStatic && !one.isConst && one.span.file > kPreludeFile;
    };
    if (!isTiling_ && std::ranges::none_of(unit_.variables, isMutable)) {
        return;
    }
    for (const int index : unit_.startup) {
        // A tensor or an allocator is made when the kernel first uses it.
        if (isTiling_ || !allocates(unit_.variables[index].initializer)) {
            const Processor own = std::exchange(processor_, Processor::Host);
            variable(index);
            processor_ = own;
        }
    }
}

void Machine::declare(const Node& node) {
    const Variable& declared = unit_.variables[node.target];
    const Type& type = unit_.types[declared.type];
    if (declared.isStatic) {
        declareStatic(node);
        return;
    }
    Cell& cell = create(node.target);
    if (!declared.isReference && (type.destructor >= 0 || type.kind == Type::Kind::Unknown)) {
        living_.push_back({&cell, &node, scopes_});
    }
}

void Machine::declareStatic(const Node& node) {
    const Variable& declared = unit_.variables[node.target];
    if (!declared.isDynamic) {
        variable(node.target);
        return;
    }
    Cell*& guard = guards_[node.target];
    if (!guard) {
        guard = &memory_.make({}, numberValue(0));
        globals_[node.target] = &memory_.make(declared.name);
        guard->age = globals_[node.target]->age = 0;
    }
    Cell& kept = *globals_[node.target];
    const Arm start = [&] {
        memory_.set(*guard, numberValue(1));
        if (declared.isReference) {
            memory_.escape(locate(declared.initializer));
            kept.vagueAt = &node;
        } else {
            initialize(kept, declared.initializer);
            bound(kept, declared.initializer, false);
        }
        // Code that was not followed may have run the function before.
        if (areGlobalsEscaped_) {
            memory_.escape(kept);
            memory_.forget(kept, thrower_);
        }
        return true;
    };
    if (!guard->value.number) {
        branch(node, {}, {start, [] { return true; }});
    } else if (guard->value.number == 0) {
        start();
    }
}

Cell& Machine::create(int index) {
    const Variable& declared = unit_.variables[index];
    const Type& type = unit_.types[declared.type];
    Cell* cell = &memory_.make(declared.span.file > kPreludeFile ? declared.name : "");
    // A global is older than any loop.
    cell->age = declared.isStatic ? 0 : cell->age;
    Cell*& slot = declared.isStatic ? globals_[index] : frames_.back().variables[index];
    slot = cell;
    if (declared.isReference) {
        slot = &locate(declared.initializer);
        if (slot->name.empty() && inUserCode() && !slot->vagueAt) {
            slot->name = declared.name;
            nameTensors(*slot);
        }
        return *slot;
    }
    if (type.kind == Type::Kind::Unknown && type.unknownName >= 0) {
        const std::string& name = sources_.unknownTypes[type.unknownName];
        if (harmOfType(name) == Harm::Any) {
            noteGap(sources_.placeOf(declared.span), compilation_.names.all.contains(name));
        }
        if (namesAllocation({name})) {
            doubt(sources_.placeOf(declared.span), {"the type of {} allocates, and could not be read", declared.name});
        }
    }
    initialize(*cell, declared.initializer);
    if (declared.span.file > kPreludeFile) {
        if (type.kind == Type::Kind::Array) {
            declareArray(declared);
            for (const std::int64_t extent : type.extents) {
                observe({.span = declared.span}, "extent", numberValue(extent));
            }
        }
        bound(*cell, declared.initializer, false);
        if (const auto stated =
                isTiling_ && declared.isConst && cell->value.number ? given(declared.name) : std::nullopt) {
            cell->value = converted(numberValue(*stated->number), type);
        }
    }
    cell->isConst = declared.isConst;
    return *cell;
}

std::string_view Machine::poolOfArray(const Variable& declared) const {
    const Place place = sources_.placeOf(declared.span);
    const Type& type = unit_.types[declared.type];
    if (type.kind != Type::Kind::Array || place.tokens.first < 0 || type.name.ends_with('*')) {
        return {};
    }
    const Text& text = sources_.files[place.file];
    for (TokenId id = place.tokens.first; id >= 0 && !text.isAny(id, {";", "{", "}", "("}); id = text.previous(id)) {
        if (const std::string_view pool = poolOfKeyword(text.at(id)); !pool.empty()) {
            return pool;
        }
    }
    return {};
}

void Machine::declareArray(const Variable& declared) {
    const Place place = sources_.placeOf(declared.span);
    const Type& type = unit_.types[declared.type];
    const std::string_view pool = poolOfArray(declared);
    if (processor_ == Processor::Host || pool.empty()) {
        return;
    }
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

void Machine::bound(Cell& target, const Node& source, bool isParameter) {
    if (isTiling_) {
        noteOrigin(target, source);
        return;
    }
    if (!isParameter) {
        nameTensors(target);
    }
    if (!target.value.number || typeOf(source).kind == Type::Kind::Pointer) {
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
    } else if (!isParameter && !recording_.computed.contains(target.name)) {
        recording_.computed.emplace(target.name, Leaf{*value.number, sources_.placeOf(source.span)});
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
    for (const auto& entry : cell.members) {
        nameTensors(*entry.second);
    }
}

}  // namespace tileplan::ascend_c
