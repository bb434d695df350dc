#include <algorithm>
#include <map>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

namespace tileplan::tilelang_ascend {

namespace {

/// Lists the statements as the memory planner does: each call and store that touches a pool, and the start and the end
/// of each loop, `if` and scope. What a condition, a bound or a name loads counts at the end of the one around it.
class LifeFinder {
public:
    explicit LifeFinder(Draft& draft) : draft_(draft), uses_(draft.facts.size()) {}

    void visit(const Statement& statement) {
        using Kind = Statement::Kind;
        if (statement.kind == Kind::Let) {
            touch(statement);
        } else if (statement.kind == Kind::Block || statement.kind == Kind::Group) {
            visitContents(statement);
        } else {
            const bool isSingle = statement.kind == Kind::Call || statement.kind == Kind::Store;
            level_ += statement.kind == Kind::Loop ? 1 : 0;
            const Entry entry{static_cast<int>(entries_.size()), level_};
            if (!isSingle) {
                entries_.push_back(entry);
            }
            open_.emplace_back();
            touch(statement);
            visitContents(statement);
            if (!isSingle || !open_.back().empty()) {
                close({isSingle ? firstCopyOf(statement) : entry.start, level_});
            }
            open_.pop_back();
            level_ -= statement.kind == Kind::Loop ? 1 : 0;
        }
    }

    void setLives() const {
        const Events events = listEvents();
        for (std::size_t allocation = 0; allocation < uses_.size(); ++allocation) {
            const Uses& uses = uses_[allocation];
            draft_.facts[allocation].firstUse = uses.firstNode;
            if (uses.isBorn) {
                draft_.facts[allocation].life = {entries_[uses.first].start, endOf(uses, events),
                                                 draft_.launch.positionOf(*uses.firstNode),
                                                 draft_.launch.positionOf(*uses.lastNode)};
            }
        }
    }

private:
    struct Entry {
        /// The first entry of the same statement.
        int start = 0;
        /// How many loops it is in.
        int level = 0;
    };

    /// Indices into entries_.
    struct Uses {
        int first = -1;
        int last = -1;
        /// The entry `first` touches it. Otherwise the planner does not see it.
        bool isBorn = false;
        const py::Node* firstNode = nullptr;
        const py::Node* lastNode = nullptr;
    };

    /// The entries of the statements in which a life starts or ends: all, and by level.
    struct Events {
        std::vector<int> all;
        std::map<int, std::vector<int>> byLevel;
    };

    void visitContents(const Statement& statement) {
        for (const Body* body : {&statement.body, &statement.otherwise}) {
            for (const Statement& inner : *body) {
                visit(inner);
            }
        }
    }

    /// The planner takes all copies of a statement for the first.
    int firstCopyOf(const Statement& statement) {
        const int here = static_cast<int>(entries_.size());
        return statement.original == 0 ? here : firstCopies_.try_emplace(statement.original, here).first->second;
    }

    void touch(const Statement& statement) {
        for (const Touch& one : statement.touches) {
            if (!draft_.poolOf(*one.buffer).empty()) {
                open_.back().push_back(draft_.keeperOf(one.buffer->allocation));
                Uses& uses = uses_[open_.back().back()];
                uses.lastNode = statement.node != nullptr ? statement.node : draft_.launch.scopes.front().node;
                if (uses.first < 0) {
                    uses.first = static_cast<int>(entries_.size());
                    uses.firstNode = uses.lastNode;
                }
            }
        }
    }

    void close(const Entry& entry) {
        for (const int allocation : open_.back()) {
            Uses& uses = uses_[allocation];
            uses.last = static_cast<int>(entries_.size());
            uses.isBorn = uses.isBorn || uses.first == uses.last;
        }
        entries_.push_back(entry);
    }

    Events listEvents() const {
        std::vector<bool> hasEvent(entries_.size());
        for (const Uses& uses : uses_) {
            if (uses.last >= 0) {
                hasEvent[entries_[uses.last].start] = true;
            }
            if (uses.isBorn) {
                hasEvent[entries_[uses.first].start] = true;
            }
        }
        Events events;
        for (int index = 0; index < std::ssize(entries_); ++index) {
            if (hasEvent[entries_[index].start]) {
                events.all.push_back(index);
                events.byLevel[entries_[index].level].push_back(index);
            }
        }
        return events;
    }

    /// A life that ends in a deeper loop than it began in goes on, up to the next event one level outside its start.
    int endOf(const Uses& uses, const Events& events) const {
        const Entry& last = entries_[uses.last];
        const int level = entries_[uses.first].level;
        if (last.level <= level) {
            return last.start;
        }
        auto end = events.all.end();
        if (const auto outside = events.byLevel.find(level - 1); outside != events.byLevel.end()) {
            const auto next = std::ranges::upper_bound(outside->second, last.start);
            end = next == outside->second.end() ? end : std::ranges::lower_bound(events.all, *next);
        }
        return entries_[*std::prev(end)].start;
    }

    Draft& draft_;
    std::vector<Entry> entries_;
    std::vector<Uses> uses_;
    /// What each statement that is under way has touched.
    std::vector<std::vector<int>> open_;
    int level_ = 0;
    /// By Statement::original.
    std::map<int, int> firstCopies_;
};

}  // namespace

void findLives(Draft& draft, const Statement& root) {
    LifeFinder finder(draft);
    finder.visit(root);
    finder.setLives();
    // PTO's code generator finds an address of its own.
    if (draft.passConfig("TL_ASCEND_MEMORY_PLANNING") != true || draft.isPto) {
        return;
    }
    for (const int allocation : draft.order) {
        const Facts& facts = draft.facts[allocation];
        const pykernel::Buffer& buffer = *draft.launch.allocations[allocation].buffer;
        if (!facts.pool.empty() && !facts.life) {
            draft.stop(facts.firstUse != nullptr ? *facts.firstUse : *buffer.call,
                       Message("the memory planner gives {} no address", buffer.phrase()),
                       facts.firstUse != nullptr
                           ? Message("Its first use on this core is in a condition, a loop's bound or the value of a "
                                     "name. The planner does not count those.")
                           : Message("It is used only in code that has no effect, such as a loop with no pass. Put "
                                     "that code under an `if` on a constant."));
        }
    }
}

}  // namespace tileplan::tilelang_ascend
