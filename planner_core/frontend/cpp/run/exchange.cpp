#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/run/machine.h"

// How plain data goes into a run, and comes out of it.
namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

constexpr int kMostPointers = 3;

std::string onOneLine(std::string_view code) {
    std::string text(code);
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    return join(splitAt(text, ' '), " ");
}

}  // namespace

Cell* Machine::exchangeIntrinsic(const Function& function, const Node& node) {
    const auto what = [&] {
        const std::string* text = inspect(node.children[0]).value.text;
        return text ? *text : std::string();
    };
    if (function.name == "tileplan_tell") {
        const SourcePos where = sources_.position(siteOf(node).place);
        told_.push_back({what(), dump(inspect(node.children[1]), 0), where});
    } else if (function.name == "tileplan_ask" || function.name == "tileplan_askAgain") {
        Cell& object = locate(node.children[1]);
        if (function.name == "tileplan_ask") {
            memory_.copy(object, Cell{}, isTiling_ ? Value() : unnamedValue());
        }
        if (launch_->supply) {
            restore(object, launch_->supply(what(), unit_, node.children[1].type), node);
        }
    } else if (function.name == "tileplan_fresh") {
        return &memory_.make({}, unnamedValue());
    } else if (function.name == "tileplan_raw") {
        return &memory_.make({}, {.pointer = &castCell(node, memory_.element(memory_.make(), 0), -1)});
    } else if (function.name == "tileplan_tilingBytes") {
        tilingBytes_ = tilingBytes_ ? tilingBytes_ : &castCell(node, memory_.make(), -1);
        return &memory_.make({}, {.pointer = tilingBytes_});
    } else if (function.name == "tileplan_keepTilingIn") {
        tilings_.emplace_back(node.children[0].type, &locate(node.children[0]));
    } else if (function.name == "tileplan_tellTiling") {
        for (const auto& [type, object] : tilings_) {
            told_.push_back({"tiling", dump(*object, 0)});
            told_.back().datum.type = type;
        }
    } else {
        return nullptr;
    }
    return &memory_.make();
}

Datum Machine::dump(Cell& cell, int pointers) {
    const Step step(*this);
    const Value value = astray_ && !cell.isConst && !cell.value.pointer ? Value{.gap = astray_} : cell.value;
    Datum datum{.number = value.number, .real = value.real};
    datum.text = value.text ? std::optional(*value.text) : std::nullopt;
    if (const Node* origin = datum.isKnown() ? value.madeAt : value.gap) {
        const Place place = sources_.placeOf(origin->span);
        datum.where = place.tokens.first < 0 ? SourcePos() : sources_.position(place);
        datum.formula = place.tokens.first < 0 ? "" : onOneLine(sources_.at(place));
    }
    for (const auto& [name, member] : cell.members) {
        if (!member->value.isBlank() || !member->members.empty()) {
            datum.members[name] = dump(*member, pointers);
        }
    }
    if (value.pointer && pointers < kMostPointers && (!value.pointer->vagueAt || value.pointer->castFrom)) {
        Cell& first = value.pointer->castFrom ? *value.pointer->castFrom : *value.pointer;
        Datum& pointee = datum.members[Datum::kPointee];
        if (indexOf(first) == 0) {
            pointee = dump(*first.parent, pointers + 1);
        } else {
            pointee.element(0) = dump(first, pointers + 1);
        }
        pointee.type = value.pointer->type;
    }
    return datum;
}

void Machine::restore(Cell& cell, const Datum& datum, const Node& at) {
    for (const auto& [name, member] : datum.members) {
        if (name == Datum::kPointee) {
            Cell& array = memory_.make();
            restore(array, member, at);
            memory_.set(cell, {.pointer = &castCell(at, memory_.element(array, 0), -1)});
        } else {
            restore(memory_.member(cell, name), member, at);
        }
    }
    if (isTiling_ && datum.isKnown()) {
        memory_.set(
            cell,
            {.number = datum.number, .real = datum.real, .text = datum.text ? memory_.text(*datum.text) : nullptr});
    } else if (datum.isKnown()) {
        const std::string name = nameOf(cell);
        // What is given is found when the cell is read.
        if (!sources_.given.contains(name) && !sources_.given.contains(cell.name)) {
            memory_.set(cell, {.number = datum.number, .real = datum.real, .names = {name}});
            if (datum.number) {
                recording_.leaves.emplace(
                    name, Leaf{*datum.number, {}, datum.where, datum.formula.empty() ? cell.name : datum.formula});
            }
        }
    }
}

Cell& Machine::tilingAs(int type) {
    const auto known = std::ranges::find(tilings_, type, &std::pair<int, Cell*>::first);
    if (known != tilings_.end()) {
        std::rotate(known, known + 1, tilings_.end());
        return *tilings_.back().second;
    }
    Cell& object = memory_.make(tilingBytes_->castFrom->name, isTiling_ ? Value() : unnamedValue());
    object.age = 0;
    tilings_.emplace_back(type, &object);
    if (isTiling_) {
        tilingBytes_->standsFor.push_back(&object);
        return object;
    }
    // It is the same whichever branch first asks for it.
    const std::size_t mark = memory_.mark();
    restore(object, launch_->supply("tiling", unit_, type), *tilingBytes_->vagueAt);
    object.isConst = true;
    memory_.keep(mark);
    return object;
}

void Machine::noteOrigin(Cell& target, const Node& source) const {
    const Node* plain = &source;
    while (plain->kind == Kind::Cast || plain->kind == Kind::Copy) {
        plain = plain->children.data();
    }
    const bool isPassedOn = target.value.number == kGraphFailed || plain->kind == Kind::Variable ||
                            plain->kind == Kind::Member || plain->kind == Kind::Index ||
                            (plain->kind == Kind::Unary && plain->text == "*") ||
                            (plain->kind == Kind::Call && unit_.functions[plain->target].name.starts_with("get_"));
    if (target.value.number && source.span.file > kPreludeFile && !(isPassedOn && target.value.madeAt)) {
        target.value.madeAt = &source;
    }
}

}  // namespace tileplan::ascend_c
