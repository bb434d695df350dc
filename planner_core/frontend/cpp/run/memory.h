#pragma once

#include <deque>
#include <map>
#include <set>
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
    /// How many cells there were when its outermost object was made.
    std::size_t age = 0;
    /// How many there were when it was itself made.
    std::size_t number = 0;
    /// As Memory::setLoops() had it when it was last written.
    std::size_t loops = 0;
    /// For an object whose constructor has run: an index into Unit::types.
    int type = -1;
    /// For an array, once a pointer into it has been taken.
    std::int64_t extent = 0;
    bool isConst = false;
    /// A pointer that is not known, or code that is not seen, may reach it.
    bool isEscaped = false;

    /// Set if nobody knows which cell this is: the code that named it. It holds nothing, and a write to it makes
    /// unknown all that it may be.
    const Node* vagueAt = nullptr;
    /// It is one of these, or a part of one. If there are none, it is any cell that has escaped.
    std::vector<Cell*> standsFor;
    /// For what a pointer points to after a cast: the cell that it was cast from. `type` is that one's, or -1 for
    /// memory that has none yet.
    Cell* castFrom = nullptr;
};

/// "tiling.baseM", "sizes[2]"
std::string joinPath(const std::string& outer, const std::string& inner);
/// The N of an element named "[N]".
std::optional<std::int64_t> indexOf(const Cell& cell);
/// All that a pointer to the cell can be moved over: its outermost array, or else itself.
Cell& arrayAround(Cell& cell);

/// All cells of a run, with a journal of the writes, so that a branch can be tried and taken back.
///
/// Whenever a pointer is lost, what it points to escapes. So an unknown pointer can only point to an escaped cell.
class Memory {
public:
    /// The cells that were written since some mark, with their values.
    using Changes = std::map<Cell*, Value>;

    Cell& make(std::string name = {}, Value value = {});
    Cell& makeVague(const Node& at, std::vector<Cell*> standsFor, Value value);
    Cell& member(Cell& object, const std::string& name);
    Cell& element(Cell& array, std::int64_t index);
    /// The same pointer for the same text.
    const std::string* text(std::string content) { return &*texts_.insert(std::move(content)).first; }
    /// The age of the next cell.
    std::size_t age() const { return cells_.size(); }
    void set(Cell& cell, Value value);
    /// Gives `target` the value `value` and the members of `source`.
    void copy(Cell& target, const Cell& source, Value value);
    /// Makes it and its members unknown, because of `gap`.
    void forget(Cell& cell, const Node* gap);

    /// Lets the cell escape, with all that can be reached from it. That is never undone.
    void escape(Cell& cell);
    /// The same for what a value, or the values in a cell, point to.
    void release(const Value& value);
    void releaseAll(const Cell& cell);
    /// Forgets all escaped cells.
    void spoil(const Node* gap);
    /// In the order in which they escaped.
    const std::vector<Cell*>& escaped() const { return escaped_; }
    /// The functions and closures that were released since the last call.
    std::vector<const Node*> takeReleasedCode() { return std::exchange(releasedCode_, {}); }

    std::size_t mark() const { return journal_.size(); }
    Changes changesSince(std::size_t mark) const;
    /// How many values have been stored so far, which is what a run's time goes by.
    std::size_t stores() const { return stores_; }
    void undo(std::size_t mark);
    /// Makes the writes since `mark` final, whatever is undone later.
    void keep(std::size_t mark) { journal_.resize(mark); }
    /// Returns to `mark`, and keeps what all the outcomes agree on. True if that changes a cell older than `age`.
    /// Of two outcomes, `isFirst` may tell which one it is.
    bool join(std::size_t mark, const std::vector<Changes>& outcomes, const Words& condition, std::size_t age = 0,
              const Formula& isFirst = {});
    /// How many loops are open whose passes are not followed one by one.
    void setLoops(std::size_t loops) { loops_ = loops; }

    /// A cell, and the pointer that was stored in it, if any.
    using Write = std::pair<Cell*, Cell*>;
    /// Lists all writes in `log`, those that are undone too, or in none if it is null. Returns the log before it.
    std::vector<Write>* logTo(std::vector<Write>* log) { return std::exchange(log_, log); }

private:
    /// As forget(), without its members.
    void blur(Cell& cell, const Node* gap);
    void noteWrite(Cell& cell);

    std::deque<Cell> cells_;
    std::set<std::string> texts_;
    std::vector<std::pair<Cell*, Value>> journal_;
    std::size_t stores_ = 0;
    std::vector<Cell*> escaped_;
    /// The escaped cells that may hold something.
    std::vector<Cell*> unspoiled_;
    std::vector<const Node*> releasedCode_;
    std::vector<Write>* log_ = nullptr;
    std::size_t loops_ = 0;
};

}  // namespace tileplan::ascend_c
