#include "planner_core/frontend/cpp/run/memory.h"

#include <algorithm>

namespace tileplan::ascend_c {
namespace {

/// Reading it would be a fault, so whatever a branch stores in it can be taken as its value.
bool isUninitialized(Cell& cell, const Memory::Changes& changes) {
    if (!cell.value.isBlank() || !cell.parent) {
        return cell.value.isBlank();
    }
    const auto whole = changes.find(cell.parent);
    return (whole == changes.end() || whole->second.isBlank()) && isUninitialized(*cell.parent, changes);
}

bool isForgotten(const Value& value) {
    return value.isUnknown() && value.wantsName && value.names.empty();
}

const Value& valueIn(const Memory::Changes& changes, Cell& cell) {
    const auto found = changes.find(&cell);
    return found == changes.end() ? cell.value : found->second;
}

/// Fills in the formulas on which two values do not agree.
void selectFacets(Value& joined, const Formula& condition, const Value& yes, const Value& no) {
    Facets facets = facetsOf(joined);
    const Facets first = facetsOf(yes);
    const Facets second = facetsOf(no);
    for (std::size_t i = 0; i < facets.size(); ++i) {
        facets[i] = facets[i] ? facets[i] : Formula::select(condition, first[i], second[i]);
    }
    setFacets(joined, facets);
}

/// An allocator's own cells are named with `#`.
bool canChange(const Cell& cell) {
    return !cell.isConst && !cell.name.starts_with('#') && (!cell.parent || canChange(*cell.parent));
}

}  // namespace

std::string joinPath(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.starts_with('[') ? outer + inner : outer + "." + inner;
}

std::optional<std::int64_t> indexOf(const Cell& cell) {
    return cell.parent && cell.name.starts_with('[') ? std::optional(std::stoll(cell.name.substr(1))) : std::nullopt;
}

Cell& arrayAround(Cell& cell) {
    return indexOf(cell) ? arrayAround(*cell.parent) : cell;
}

Cell& Memory::make(std::string name, Value value) {
    return cells_.emplace_back(
        Cell{.name = std::move(name), .value = std::move(value), .age = age(), .number = age(), .loops = loops_});
}

Cell& Memory::makeVague(const Node& at, std::vector<Cell*> standsFor, Value value) {
    // A pointer that is read from it will not be known.
    for (const Cell* candidate : standsFor) {
        releaseAll(*candidate);
    }
    Cell& cell = make({}, std::move(value));
    cell.value.wantsName = cell.value.wantsName || cell.value.names.empty();
    cell.value.formula = {};
    cell.vagueAt = &at;
    cell.standsFor = std::move(standsFor);
    return cell;
}

Cell& Memory::member(Cell& object, const std::string& name) {
    if (name.empty()) {
        return object;
    }
    Cell*& found = object.members[name];
    if (!found) {
        found = &cells_.emplace_back(Cell{.name = name,
                                          .parent = &object,
                                          .age = object.age,
                                          .number = age(),
                                          .loops = object.loops,
                                          .isEscaped = object.isEscaped,
                                          .vagueAt = object.vagueAt,
                                          .standsFor = object.standsFor});
    }
    return *found;
}

Cell& Memory::element(Cell& array, std::int64_t index) {
    return member(array, "[" + std::to_string(index) + "]");
}

void Memory::set(Cell& cell, Value value) {
    if (cell.vagueAt) {
        release(value);
        for (Cell* candidate : cell.standsFor) {
            forget(*candidate, cell.vagueAt);
        }
        if (cell.standsFor.empty()) {
            spoil(cell.vagueAt);
        }
        cell.value = {.wantsName = true, .window = std::move(value.window)};
        return;
    }
    ++stores_;
    journal_.emplace_back(&cell, std::exchange(cell.value, std::move(value)));
    noteWrite(cell);
}

void Memory::noteWrite(Cell& cell) {
    cell.loops = loops_;
    if (log_) {
        log_->emplace_back(&cell, cell.value.pointer);
    }
    if (cell.isEscaped && (!isForgotten(cell.value) || cell.value.formula)) {
        release(cell.value);
        unspoiled_.push_back(&cell);
    }
}

void Memory::copy(Cell& target, const Cell& source, Value value) {
    if (&target != &source) {
        for (const auto& [name, cell] : target.members) {
            if (!source.members.contains(name)) {
                copy(*cell, Cell{}, {});
            }
        }
        target.type = target.type < 0 && !target.vagueAt ? source.type : target.type;
        for (const auto& [name, cell] : std::map(source.members)) {
            if (cell != &target) {
                copy(member(target, name), *cell, cell->value);
            }
        }
    }
    set(target, std::move(value));
}

void Memory::blur(Cell& cell, const Node* gap) {
    release(cell.value);
    if (cell.vagueAt || (!isForgotten(cell.value) && canChange(cell))) {
        set(cell, {.wantsName = true, .gap = gap, .window = cell.value.window});
    } else if (cell.value.formula && canChange(cell)) {
        set(cell, {.wantsName = true, .gap = cell.value.gap, .window = cell.value.window});
    }
}

void Memory::forget(Cell& cell, const Node* gap) {
    blur(cell, gap);
    for (const auto& entry : cell.members) {
        forget(*entry.second, gap);
    }
}

void Memory::escape(Cell& cell) {
    // No recursion, since a list can be long.
    for (std::vector<Cell*> pending = {&cell}; !pending.empty();) {
        Cell& next = *pending.back();
        pending.pop_back();
        pending.insert(pending.end(), next.standsFor.begin(), next.standsFor.end());
        if (next.vagueAt || std::exchange(next.isEscaped, true)) {
            continue;
        }
        escaped_.push_back(&next);
        unspoiled_.push_back(&next);
        if (next.value.pointer) {
            pending.push_back(&arrayAround(*next.value.pointer));
        } else if (next.value.code) {
            releasedCode_.push_back(next.value.code);
        }
        for (const auto& entry : next.members) {
            pending.push_back(entry.second);
        }
    }
}

void Memory::release(const Value& value) {
    if (value.pointer) {
        escape(arrayAround(*value.pointer));
    } else if (value.code) {
        releasedCode_.push_back(value.code);
    }
}

void Memory::releaseAll(const Cell& cell) {
    release(cell.value);
    for (const auto& entry : cell.members) {
        releaseAll(*entry.second);
    }
}

void Memory::spoil(const Node* gap) {
    while (!unspoiled_.empty()) {
        Cell& cell = *unspoiled_.back();
        unspoiled_.pop_back();
        blur(cell, gap);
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
        noteWrite(*journal_.back().first);
    }
}

bool Memory::join(std::size_t mark, const std::vector<Changes>& outcomes, const Words& condition, std::size_t age,
                  const Formula& isFirst) {
    undo(mark);
    const auto merged = [&](const Value& a, const Value& b) {
        if (a.isBlank() && b.isBlank()) {
            Value blank = a;
            blank.window.widen(b.window);
            blank.formula = a.formula == b.formula ? a.formula : Formula();
            return blank;
        }
        Value both = either(a, b, condition);
        if (both.isUnknown()) {
            release(a);
            release(b);
        }
        return both;
    };
    Changes joined;
    std::map<Cell*, std::size_t> writers;
    for (const Changes& outcome : outcomes) {
        for (const auto& [cell, value] : outcome) {
            const auto [entry, isNew] = joined.try_emplace(cell, value);
            if (!isNew) {
                entry->second = merged(entry->second, value);
            }
            ++writers[cell];
        }
    }
    bool changed = false;
    for (auto& [cell, value] : joined) {
        const Value& before = cell->value;
        if (writers[cell] < outcomes.size() && !isUninitialized(*cell, joined)) {
            value = merged(before, value);
        } else if (writers[cell] < outcomes.size()) {
            value.window.widen(before.window);
        }
        if (isFirst && outcomes.size() == 2 && (value.isUnknown() || !value.window.allocations.empty())) {
            selectFacets(value, isFirst, valueIn(outcomes[0], *cell), valueIn(outcomes[1], *cell));
        }
        changed = changed || (cell->age < age && !value.isCursor &&
                              (before.isUnknown() != value.isUnknown() || (before.isBlank() && !value.isBlank())));
    }
    for (auto& [cell, value] : joined) {
        set(*cell, std::move(value));
    }
    return changed;
}

}  // namespace tileplan::ascend_c
