#include <functional>
#include <numeric>

#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/run/vendor_operations.h"

// How objects begin and end.
namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

/// The elements of a longer array are unknown until they are written.
constexpr std::int64_t kMostZeroed = 256;

bool isLong(const Type& array) {
    const auto times = [](std::int64_t a, std::int64_t b) {
        return std::min(a * std::min(b, kMostZeroed + 1), kMostZeroed + 1);
    };
    return std::accumulate(array.extents.begin(), array.extents.end(), std::int64_t{1}, times) > kMostZeroed;
}

}  // namespace

void Machine::initialize(Cell& target, const Node& source) {
    const Step step(*this);
    const Type& type = typeOf(source);
    const bool isObject =
        type.kind == Type::Kind::Record || type.kind == Type::Kind::Unknown || type.kind == Type::Kind::Array;
    switch (source.kind) {
        case Kind::Nothing:
            if (type.kind != Type::Kind::Record && type.hasUnknownPart && type.members.empty()) {
                memory_.set(target, unnamedValue());
                fillParameters(memory_, target, spellingOf(type, sources_), {});
            }
            return;
        case Kind::Construct:
            destructibles_ += type.destructor >= 0 ? 1 : 0;
            call(source, &target);
            return;
        case Kind::UnknownConstruct:
            constructUnknown(target, source);
            return;
        case Kind::List:
            destructibles_ += type.destructor >= 0 ? 1 : 0;
            for (const Node& field : source.children) {
                field.kind == Kind::Fill ? fill(target, field) : initializeMember(target, field);
            }
            return;
        case Kind::Lambda:
            for (const Node& capture : source.children) {
                initialize(memory_.member(target, capture.text), capture.children[0]);
            }
            memory_.set(target, {.code = &source});
            return;
        case Kind::Fill:
            fill(target, source);
            return;
        case Kind::Zero:
            zero(target, type);
            for (const Node& rest : source.children) {
                initialize(target, rest);
            }
            return;
        default:
            break;
    }
    if (source.kind == Kind::Copy && !(isObject && source.children[0].isLvalue)) {
        initialize(target, source.children[0]);
    } else if (source.kind == Kind::If && type.hasIdentity && !source.isLvalue) {
        const Value condition = evaluate(source.children[0]);
        const auto arm = [&](std::size_t index) {
            return [this, &target, &source, index] {
                initialize(target, source.children[index]);
                return true;
            };
        };
        expose(condition);
        condition.number ? arm (*condition.number != 0 ? 1 : 2)()
                         : branch(source, condition.names, {arm(1), arm(2)}, condition.formula);
    } else if (isObject) {
        const bool isMadeHere = type.hasIdentity && !source.isLvalue;
        Cell& object = source.kind == Kind::Copy                 ? inspect(source.children[0])
                       : source.kind == Kind::Call && isMadeHere ? call(source, &target)
                                                                 : inspect(source);
        if (&object != &target) {
            copyObject(target, object, type);
        }
    } else {
        memory_.set(target, evaluate(source));
    }
}

void Machine::initializeMember(Cell& object, const Node& field) {
    const Node& source = field.children[0];
    if (field.text.empty() && typeOf(source).kind == Type::Kind::Unknown) {
        // An unknown base has no cells.
        initialize(memory_.make(), source);
        return;
    }
    Cell& member = memory_.member(object, field.text);
    Cell* const self = frames_.back().self;
    frames_.back().self = field.number ? &object : self;
    initialize(member, source);
    frames_.back().self = self;
    // A bit-field is narrower than its initialiser.
    if (Value value = converted(member.value, typeOf(field)); value.number != member.value.number) {
        memory_.set(member, std::move(value));
    }
    if (inUserCode() && !field.text.empty() && source.kind != Kind::Nothing && source.kind != Kind::Zero) {
        bound(member, source, false);
    }
}

void Machine::fill(Cell& array, const Node& node) {
    const Type& type = typeOf(node);
    const Node& each = node.children[0];
    const std::function<bool(const Node&)> runsCode = [&](const Node& part) {
        return part.kind == Kind::Construct || part.kind == Kind::Call || part.kind == Kind::Gap ||
               part.kind == Kind::Assign || part.kind == Kind::Unary || part.kind == Kind::UnknownCall ||
               std::ranges::any_of(part.children, runsCode);
    };
    if (type.extents.empty() || (isLong(type) && !runsCode(each))) {
        memory_.set(array, unnamedValue());
        return;
    }
    for (std::int64_t i = node.number.value_or(0); i < type.extents[0]; ++i) {
        initialize(memory_.element(array, i), each);
    }
}

void Machine::zero(Cell& target, const Type& type) {
    const Step step(*this);
    if (type.kind == Type::Kind::Record && (!type.isVendors || isTiling_)) {
        for (const auto& [name, member] : type.members) {
            zero(memory_.member(target, name), unit_.types[member]);
        }
    } else if (type.kind == Type::Kind::Array && !isLong(type)) {
        for (std::int64_t i = 0; i < type.extents[0]; ++i) {
            zero(memory_.element(target, i), unit_.types[type.element]);
        }
    } else if (type.kind != Type::Kind::Record) {
        const bool isFollowed =
            type.kind != Type::Kind::Other && type.kind != Type::Kind::Unknown && type.kind != Type::Kind::Array;
        memory_.set(target, isFollowed ? converted(numberValue(0), type) : unnamedValue());
    }
}

void Machine::copyObject(Cell& target, Cell& source, const Type& type) {
    if (!type.isBase || type.kind == Type::Kind::Array) {
        memory_.copy(target, source, read(source));
        return;
    }
    // Either may be part of a larger object, whose other members are not copied.
    for (const auto& [name, index] : type.members) {
        copyObject(memory_.member(target, name), memory_.member(source, name), unit_.types[index]);
    }
}

void Machine::destroy(const Node& at, Cell& object, const Type& type) {
    if (type.kind == Type::Kind::Unknown) {
        // It may write through the pointers that it has kept.
        memory_.spoil(&at);
    } else if (type.destructor >= 0 && type.kind == Type::Kind::Array) {
        for (std::int64_t i = type.extents[0]; i-- > 0;) {
            destroy(at, memory_.element(object, i), unit_.types[type.element]);
        }
    } else if (type.destructor >= 0) {
        const Step step(*this);
        // Its class is restored, since another branch may go on with the object.
        const int before = std::exchange(object.type, unit_.functions[type.destructor].ownerType);
        invoke(at, type.destructor, &object, {}, nullptr);
        object.type = before;
    }
}

void Machine::destroyWithin(int scopes) {
    for (std::size_t i = living_.size(); i > 0 && living_[i - 1].scopes > scopes; --i) {
        const Living one = living_[i - 1];
        destroy(*one.declaration, *one.cell, unit_.types[unit_.variables[one.declaration->target].type]);
    }
}

}  // namespace tileplan::ascend_c
