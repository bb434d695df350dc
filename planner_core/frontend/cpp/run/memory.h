#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "planner_core/frontend/cpp/run/value.h"

namespace tileplan::ascend_c {

/// A variable, a member, an element or a temporary. Members and elements come to be when they are first used.
struct Cell {
    /// "tiling", "baseM", "[2]"; empty for a temporary.
    std::string name;
    Cell* parent = nullptr;
    Value value;
    std::map<std::string, Cell*> members;
    /// It stands for an element of this array, and nobody knows which.
    Cell* anyElementOf = nullptr;
    bool isArray = false;
};

/// "tiling.baseM", "sizes[2]"
std::string joinPath(const std::string& outer, const std::string& inner);

/// All cells of a run, with a journal of the writes, so that a branch can be tried and taken back.
class Memory {
public:
    /// The cells that were written since some mark, with their values.
    using Changes = std::map<Cell*, Value>;

    Cell& make(std::string name = {}, Value value = {});
    Cell& member(Cell& object, const std::string& name);
    void set(Cell& cell, Value value);
    /// Gives `target` the value `value` and the members of `source`.
    void copy(Cell& target, const Cell& source, Value value);
    /// Makes its numbers unknown, and those of its members.
    void forget(Cell& cell);

    std::size_t mark() const { return journal_.size(); }
    Changes changesSince(std::size_t mark) const;
    void undo(std::size_t mark);
    /// Makes the writes since `mark` final, whatever is undone later.
    void keep(std::size_t mark) { journal_.resize(mark); }
    /// Returns to `mark`, and keeps what all the outcomes agree on. True if a variable thereby loses its number.
    bool join(std::size_t mark, const std::vector<Changes>& outcomes, const Words& condition);

private:
    std::deque<Cell> cells_;
    std::vector<std::pair<Cell*, Value>> journal_;
};

}  // namespace tileplan::ascend_c
