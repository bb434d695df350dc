#include <algorithm>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::int64_t kLongestLookUp = 16;

bool isBytes(const Type& type) {
    return type.name == "void" || type.name == "char" || type.name == "unsigned char";
}

/// Gives `value` the formulas of an array's element, as for `ids[i % 2]`.
void lookUpFacets(Value& value, const Cell& array, const Formula& index) {
    if (array.extent > kLongestLookUp || indexOf(array)) {
        return;
    }
    std::array<std::vector<Formula>, std::tuple_size_v<Facets>> entries;
    for (std::int64_t i = 0; i < array.extent; ++i) {
        const auto cell = array.members.find("[" + std::to_string(i) + "]");
        const Facets facets = cell == array.members.end() ? Facets() : facetsOf(cell->second->value);
        for (std::size_t facet = 0; facet < facets.size(); ++facet) {
            entries[facet].push_back(facets[facet]);
        }
    }
    Facets facets;
    std::ranges::transform(entries, facets.begin(), [&](const auto& all) { return Formula::lookUp(index, all); });
    setFacets(value, facets);
}

}  // namespace

Value Machine::recast(const Node& node) {
    const Node& child = node.children[0];
    Cell& holder = inspect(child);
    Value value = read(holder);
    const int wanted = typeOf(node).element;
    if (value.number == 0 || (value.text && isBytes(unit_.types[wanted]))) {
        return value;
    }
    if (!value.pointer || (value.pointer->vagueAt && !value.pointer->castFrom)) {
        Value result = unnamedValue();
        absorb(result, node, child, holder);
        return result;
    }
    Cell& cell = *value.pointer;
    return {.pointer = cell.castFrom ? &uncast(cell, wanted) : &castCell(node, cell, typeOf(child).element)};
}

Cell& Machine::uncast(Cell& cast, int type) {
    if (&cast == tilingBytes_) {
        return unit_.types[type].kind == Type::Kind::Record || unit_.types[type].kind == Type::Kind::Unknown
                   ? tilingAs(type)
                   : cast;
    }
    cast.type = cast.type < 0 && !isBytes(unit_.types[type]) ? type : cast.type;
    return cast.type == type ? *cast.castFrom : cast;
}

Cell& Machine::castCell(const Node& at, Cell& from, int type) {
    Cell& cell = memory_.makeVague(at, {&arrayAround(from)}, {.gap = &at});
    cell.castFrom = &from;
    cell.type = type;
    return cell;
}

Cell& Machine::referent(const Node& at, const Value& pointer) {
    if (pointer.text) {
        return memory_.make({}, numberValue(static_cast<unsigned char>(*pointer.text->c_str())));
    }
    return pointer.pointer ? *pointer.pointer
                           : memory_.makeVague(at, {}, pointer.isUnknown() ? pointer : unnamedValue());
}

Cell& Machine::element(const Node& node) {
    const bool isUnknownType = typeOf(node.children[0]).kind == Type::Kind::Unknown;
    const Value base =
        isUnknownType ? Value{.pointer = &memory_.element(locate(node.children[0]), 0)} : evaluate(node.children[0]);
    const Value index = evaluate(node.children[1]);
    observe(node, "index", index);
    memory_.release(index);
    if (base.text) {
        return referent(node, restOf(*base.text, index));
    }
    Cell& found = advanced(node, referent(node, base), index);
    if (found.vagueAt && !found.standsFor.empty() && typeOf(node).kind == Type::Kind::Record) {
        found.value.window = windowWithin(*found.standsFor[0], 1);
    }
    if (found.vagueAt && index.formula && base.pointer && indexOf(*base.pointer) == 0 && !base.pointer->vagueAt) {
        lookUpFacets(found.value, *base.pointer->parent, index.formula);
    }
    return found;
}

Cell& Machine::advanced(const Node& at, Cell& from, const Value& offset) {
    if (from.vagueAt && !from.parent && !(from.castFrom && offset.number == 0)) {
        // The name of what it points to is kept, for -D.
        return offset.number ? memory_.element(from, *offset.number) : memory_.makeVague(at, from.standsFor, offset);
    }
    if (offset.number == 0) {
        return from;
    }
    const std::optional<std::int64_t> index = indexOf(from);
    if (const auto moved = index && offset.number ? checkedAdd(*index, *offset.number) : std::nullopt) {
        // Past the end of a row is the next row.
        if (!indexOf(*from.parent) || (*moved >= 0 && *moved < from.parent->extent)) {
            return memory_.element(*from.parent, *moved);
        }
    }
    // Past the end of a member is the next member.
    Cell& whole = index || !from.parent ? arrayAround(from) : *from.parent;
    return memory_.makeVague(at, {&whole}, offset.number ? unnamedValue() : offset);
}

Value Machine::restOf(const std::string& text, const Value& offset) {
    const bool isInside = offset.number >= 0 && offset.number <= std::ssize(text);
    return isInside ? Value{.text = memory_.text(text.substr(*offset.number))} : unnamedValue();
}

Value Machine::combinePointers(const Node& at, std::string_view sign, const Value& a, const Value& b) {
    const auto isObject = [](const Value& value) {
        return value.text || value.code ||
               (value.pointer && (!value.pointer->vagueAt || !value.pointer->standsFor.empty()));
    };
    if ((sign == "==" || sign == "!=") && ((isObject(a) && b.number == 0) || (isObject(b) && a.number == 0))) {
        return numberValue(sign == "!=");
    }
    if (a.number == 0 && b.number == 0) {
        return a;
    }
    if (a.text && sign == "+" && typeOf(at).kind == Type::Kind::Pointer) {
        return restOf(*a.text, b);
    }
    if (typeOf(at).kind == Type::Kind::Pointer && ((sign == "+" && b.pointer) || a.pointer)) {
        const Value& offset = a.pointer ? b : a;
        observe(at, "index", offset);
        return {.pointer = &advanced(at, *(a.pointer ? a : b).pointer, calculate(sign, numberValue(0), offset, {}))};
    }
    if (a.pointer && b.pointer && !a.pointer->vagueAt && !b.pointer->vagueAt) {
        const auto left = indexOf(*a.pointer);
        const auto right = indexOf(*b.pointer);
        if (a.pointer == b.pointer || (left && right && a.pointer->parent == b.pointer->parent)) {
            return calculate(sign, numberValue(left.value_or(0)), numberValue(right.value_or(0)), {});
        }
    }
    // The result of an unknown type's operator may hold them.
    if (typeOf(at).kind == Type::Kind::Unknown) {
        memory_.release(a);
        memory_.release(b);
    }
    return unnamedValue();
}

}  // namespace tileplan::ascend_c
