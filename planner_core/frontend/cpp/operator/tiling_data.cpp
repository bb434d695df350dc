#include "planner_core/frontend/cpp/operator/tiling_data.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/run/value.h"

namespace tileplan::ascend_c {
namespace {

/// The later elements of a longer array are not known to the kernel.
constexpr std::int64_t kMostElements = 4096;

std::int64_t bitsOf(const Type& type) {
    return std::accumulate(type.extents.begin(), type.extents.end(), type.bits, std::multiplies());
}

/// Calls `visit` with the name, the type and the offset of each member or element.
void forEachPart(const Unit& unit, const Type& type, const auto& visit) {
    for (std::size_t i = 0; type.kind == Type::Kind::Record && i < type.offsets.size(); ++i) {
        visit(type.members[i].first, unit.types[type.members[i].second], type.offsets[i]);
    }
    for (std::int64_t i = 0; type.kind == Type::Kind::Array && i < std::min(type.extents[0], kMostElements); ++i) {
        visit(fmt::format("[{}]", i), unit.types[type.element], i * bitsOf(unit.types[type.element]));
    }
}

bool isScalar(const Type& type) {
    return type.kind != Type::Kind::Record && type.kind != Type::Kind::Array;
}

}  // namespace

void TilingData::add(const Unit& unit, int type, const Datum& object) {
    structName_ = unit.types[type].name;
    addFields(unit, unit.types[type], 0, object);
    addDigest(object);
    const Datum* part = &object;
    for (const Type* own = &unit.types[type]; own->kind == Type::Kind::Record && !own->members.empty();
         own = &unit.types[own->members[0].second]) {
        named_[own->name] = *part;
        part = &(*part)[own->members[0].first];
    }
    named_[structName_] = object;
}

void TilingData::addFields(const Unit& unit, const Type& type, std::int64_t offset, const Datum& value) {
    // What this object leaves unset, an earlier one may have written.
    if (isScalar(type) && (value.isKnown() || value.where.line > 0 || !fields_.contains(offset))) {
        fields_[offset] = {type.bits, value};
    }
    forEachPart(unit, type, [&](const std::string& name, const Type& part, std::int64_t start) {
        addFields(unit, part, offset + start, value[name]);
    });
}

void TilingData::addDigest(const Datum& value) {
    digest_ += value.number ? std::to_string(*value.number) : value.real ? std::to_string(*value.real) : "";
    if (!value.isKnown() && firstGap_.line == 0) {
        firstGap_ = value.where;
    }
    for (const auto& [name, member] : value.members) {
        digest_ += " " + name + "=";
        addDigest(member);
    }
}

Datum TilingData::as(const Unit& unit, int type) const {
    const Type& wanted = unit.types[type];
    if (!wanted.offsets.empty() && !fields_.empty()) {
        return read(unit, wanted, 0);
    }
    const auto found = named_.find(wanted.kind == Type::Kind::Unknown ? structName_ : wanted.name);
    return found == named_.end() ? Datum() : found->second;
}

Datum TilingData::read(const Unit& unit, const Type& type, std::int64_t offset) const {
    Datum object;
    if (const auto field = fields_.find(offset);
        isScalar(type) && field != fields_.end() && field->second.bits == type.bits &&
        field->second.value.real.has_value() == (type.kind == Type::Kind::Real) && type.kind != Type::Kind::Other) {
        object = field->second.value;
        object.number = object.number ? converted(numberValue(*object.number), type).number : std::nullopt;
    }
    forEachPart(unit, type, [&](const std::string& name, const Type& part, std::int64_t start) {
        if (Datum member = read(unit, part, offset + start); member.isKnown() || !member.members.empty()) {
            object.members[name] = std::move(member);
        }
    });
    return object;
}

std::optional<std::int64_t> TilingData::wordAt(std::int64_t offset, int bytes) const {
    std::uint64_t word = 0;
    for (std::int64_t bit = (offset + bytes - 1) * 8; bit >= offset * 8; bit -= 8) {
        const auto after = fields_.upper_bound(bit);
        if (after == fields_.begin()) {
            return std::nullopt;
        }
        const auto& [start, field] = *std::prev(after);
        const auto& [number, real] = std::tie(field.value.number, field.value.real);
        if ((bit < start + field.bits || field.bits == 0) && !number && !real) {
            return std::nullopt;
        }
        const std::uint64_t whole = !real              ? number.value_or(0)
                                    : field.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(*real))
                                                       : std::bit_cast<std::uint64_t>(*real);
        word = word << 8U | (bit < start + field.bits ? whole >> (bit - start) & 0xFFU : 0);
    }
    return converted(numberValue(static_cast<std::int64_t>(word)),
                     {.kind = Type::Kind::Integer, .bits = std::int64_t{8} * bytes, .isSigned = true})
        .number;
}

TilingStructs tilingStructsOf(const Compilation& host) {
    const Unit& unit = host.unit;
    TilingStructs structs;
    const std::function<std::string(const Type&)> declare = [&](const Type& type) -> std::string {
        if (type.kind == Type::Kind::Array) {
            return declare(unit.types[type.element]);
        }
        if (type.kind == Type::Kind::Unknown) {
            const std::string name = type.unknownName < 0 ? "" : host.sources.unknownTypes[type.unknownName];
            const auto index = std::ranges::find(structs.unknownTypes, name) - structs.unknownTypes.begin();
            if (index == std::ssize(structs.unknownTypes)) {
                structs.unknownTypes.push_back(name);
            }
            return fmt::format("tileplan_Named<{}>", index);
        }
        if (type.kind == Type::Kind::Integer) {
            return fmt::format("{}int{}_t", type.isSigned ? "" : "u",
                               std::bit_ceil(static_cast<std::uint64_t>(std::max<std::int64_t>(type.bits, 8))));
        }
        if (type.kind != Type::Kind::Record) {
            return type.kind == Type::Kind::Boolean || type.kind == Type::Kind::Real ? type.name : "tileplan_Any";
        }
        if (std::ranges::count(structs.all, type.name, &std::pair<std::string, std::string>::first) == 0) {
            std::string members;
            for (const auto& [name, index] : type.members) {
                members += fmt::format("{} {}", declare(unit.types[index]), name);
                for (const std::int64_t extent : unit.types[index].extents) {
                    members += fmt::format("[{}]", extent);
                }
                members += "; ";
            }
            structs.all.emplace_back(
                type.name, fmt::format("struct alignas(8) {0} : tileplan_OpenAs<{0}> {{ {1}}};", type.name, members));
        }
        return type.name;
    };
    for (const Function& function : unit.functions) {
        if (function.name == "SetDataPtr" && function.span.inMacro && function.ownerType >= 0) {
            declare(unit.types[function.ownerType]);
        }
    }
    return structs;
}

std::string registeredStruct(const Unit& host, const std::string& type, std::optional<TilingKey> key) {
    for (const std::string& name : {fmt::format("{}_{}", type, key.value_or(0)), type}) {
        for (const Function& function : host.functions) {
            if (std::ranges::count(function.annotations, "tiling data of " + name) > 0 && (key || name == type)) {
                return host.types[host.variables[function.parameters[0]].type].name;
            }
        }
    }
    return {};
}

}  // namespace tileplan::ascend_c
