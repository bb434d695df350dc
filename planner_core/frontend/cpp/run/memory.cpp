#include "planner_core/frontend/cpp/run/memory.h"

namespace tileplan::ascend_c {
namespace {

/// Reading it would be a fault, so whatever a branch stores in it can be taken as its value.
bool isUninitialized(const Cell& cell) {
    return cell.value.isBlank() && (!cell.parent || isUninitialized(*cell.parent));
}

}  // namespace

std::string joinPath(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.starts_with('[') ? outer + inner : outer + "." + inner;
}

Cell& Memory::make(std::string name, Value value) {
    return cells_.emplace_back(Cell{.name = std::move(name), .value = std::move(value)});
}

Cell& Memory::member(Cell& object, const std::string& name) {
    if (name.empty()) {
        return object;
    }
    Cell*& found = object.members[name];
    if (!found) {
        found = &make(name);
        found->parent = &object;
    }
    return *found;
}

void Memory::set(Cell& cell, Value value) {
    if (cell.anyElementOf) {
        forget(*cell.anyElementOf);
    }
    journal_.emplace_back(&cell, std::exchange(cell.value, std::move(value)));
}

void Memory::copy(Cell& target, const Cell& source, Value value) {
    if (&target != &source) {
        for (const auto& [name, cell] : target.members) {
            if (cell->parent == &target && !source.members.contains(name)) {
                copy(*cell, Cell{}, {});
            }
        }
        target.isArray = source.isArray;
        for (const auto& [name, cell] : std::map(source.members)) {
            if (cell->parent == &source && cell != &target) {
                copy(member(target, name), *cell, cell->value);
            } else {
                target.members[name] = cell;
            }
        }
    }
    set(target, std::move(value));
}

void Memory::forget(Cell& cell) {
    if (!cell.value.isCursor && !cell.value.pointer && cell.value.allocation < 0) {
        set(cell, {.wantsName = true, .window = cell.value.window});
    }
    for (const auto& [name, inner] : cell.members) {
        if (inner->parent == &cell) {
            forget(*inner);
        }
    }
}

Memory::Changes Memory::changesSince(std::size_t mark) const {
    Changes changes;
    for (std::size_t i = mark; i < journal_.size(); ++i) {
        changes.try_emplace(journal_[i].first, journal_[i].first->value);
    }
    return changes;
}

void Memory::undo(std::size_t mark) {
    for (; journal_.size() > mark; journal_.pop_back()) {
        journal_.back().first->value = std::move(journal_.back().second);
    }
}

bool Memory::join(std::size_t mark, const std::vector<Changes>& outcomes, const Words& condition) {
    undo(mark);
    Changes joined;
    std::map<Cell*, std::size_t> writers;
    for (const Changes& outcome : outcomes) {
        for (const auto& [cell, value] : outcome) {
            const auto [entry, isFirst] = joined.try_emplace(cell, value);
            if (!isFirst) {
                entry->second = either(entry->second, value, condition);
            }
            ++writers[cell];
        }
    }
    bool lost = false;
    for (auto& [cell, value] : joined) {
        if (writers[cell] < outcomes.size() && !isUninitialized(*cell)) {
            value = either(cell->value, value, condition);
        } else if (writers[cell] < outcomes.size()) {
            value.window.widen(cell->value.window);
        }
        lost = lost || (cell->value.number && !value.number && (!cell->name.empty() || cell->parent));
    }
    for (auto& [cell, value] : joined) {
        set(*cell, std::move(value));
    }
    return lost;
}

}  // namespace tileplan::ascend_c
