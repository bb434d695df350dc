#include "planner_core/dialects/tilelang_ascend/passes/schedule.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Buffer;

/// What the compiler's planning sees of one statement of the loop.
class Summary {
public:
    Summary(const Draft& draft, const Statement& statement) : draft_(&draft) { add(statement); }

    std::vector<const Touch*> reads;
    std::vector<const Touch*> writes;
    /// It writes to UB or L1 after it has read global memory.
    bool loads = false;
    /// What the last condition in it loads.
    std::vector<const Buffer*> tested;

private:
    void add(const Statement& statement) {
        inner_.insert(statement.allocations.begin(), statement.allocations.end());
        const bool stores = statement.kind == Statement::Kind::Store;
        readsGlobal_ = readsGlobal_ && !stores;
        for (const Touch& touch : statement.touches) {
            const bool isSeen = touch.isPointer
                                    ? !inner_.contains(touch.buffer->allocation)
                                    : statement.kind != Statement::Kind::Call && statement.kind != Statement::Kind::If;
            const std::string_view pool = draft_->poolOf(*touch.buffer);
            if (isSeen) {
                (touch.isResult ? writes : reads).push_back(&touch);
                loads = loads || (touch.isResult && readsGlobal_ && (pool == "UB" || pool == "L1"));
                readsGlobal_ = readsGlobal_ || (!touch.isResult && touch.buffer->isGlobal());
            }
        }
        if (stores) {
            readsGlobal_ = false;
            addChoices(statement.operation->arguments.positional.front());
        }
        std::ranges::for_each(statement.body, [&](const Statement& one) { add(one); });
        if (statement.kind == Statement::Kind::If) {
            test(statement.value);
        }
        std::ranges::for_each(statement.otherwise, [&](const Statement& one) { add(one); });
    }

    void addChoices(py::Value value) {
        SeenTerms seen;
        forEachTerm(*draft_, value, seen, [&](py::Value term) {
            const auto* opaque = term.as<py::Opaque>();
            if (opaque != nullptr && opaque->word == "if_then_else" && !pykernel::argumentsOf(*opaque).empty()) {
                test(pykernel::argumentsOf(*opaque).front());
            }
        });
    }

    void test(py::Value condition) {
        tested.clear();
        for (const pykernel::Part* load : loadsIn(*draft_, condition)) {
            tested.push_back(draft_->touchOf(*load, true, false).buffer);
        }
    }

    const Draft* draft_;
    /// The allocations of the loops within it. As operands of calls, they are not seen.
    std::set<int> inner_;
    bool readsGlobal_ = false;
};

/// Of two touches of one buffer. Only elements with different constant indices are told apart.
bool mayMeet(const Touch& a, const Touch& b) {
    const auto mayBeEqual = [](const pykernel::Axis& one, const pykernel::Axis& other) {
        return !one.start.asInt() || !other.start.asInt() || one.start.asInt() == other.start.asInt();
    };
    return a.isPointer || b.isPointer || std::ranges::equal(a.part->axes, b.part->axes, mayBeEqual);
}

class Scheduler {
public:
    Scheduler(Draft& draft, const Body& statements) : draft_(draft), statements_(statements) {
        std::set<const Buffer*> tested;
        for (const Statement& statement : statements) {
            const Summary& summary = summaries_.emplace_back(draft, statement);
            tested.insert(summary.tested.begin(), summary.tested.end());
        }
        for (const Summary& summary : summaries_) {
            isTested_.push_back(
                std::ranges::any_of(summary.writes, [&](const Touch* one) { return tested.contains(one->buffer); }));
        }
    }

    /// Sets the last statement that reads what each load writes. False if a later statement writes that too.
    bool findLastReads(const Statement& loop) {
        lastReads_.assign(statements_.size(), -1);
        std::multimap<const Buffer*, std::pair<const Touch*, int>> loaded;
        for (int index = 0; index < std::ssize(summaries_); ++index) {
            const Summary& summary = summaries_[index];
            for (const auto* touches : {&summary.reads, &summary.writes}) {
                for (const Touch* touch : *touches) {
                    for (auto [load, end] = loaded.equal_range(touch->buffer); load != end; ++load) {
                        if (!mayMeet(*load->second.first, *touch)) {
                            continue;
                        }
                        if (touch->isResult) {
                            refuseSecondWrite(loop, *touch->buffer, load->second.second, index);
                            return false;
                        }
                        lastReads_[load->second.second] = index;
                    }
                }
            }
            for (std::size_t i = 0; summary.loads && i < summary.writes.size(); ++i) {
                loaded.emplace(summary.writes[i]->buffer, std::pair(summary.writes[i], index));
            }
        }
        return true;
    }

    /// Each load goes to the first stage, just after the last statement that reads it.
    std::vector<Slot> slots(std::int64_t stages) const {
        std::vector<Slot> slots(statements_.size(), {0, -1});
        std::multimap<int, int> loadsByLastRead;
        for (int index = 0; index < std::ssize(slots); ++index) {
            loadsByLastRead.emplace(lastReads_[index], index);
        }
        std::int64_t next = 0;
        for (int index = 0; index < std::ssize(slots); ++index) {
            if (lastReads_[index] < 0 && !isTested_[index]) {
                slots[index] = {stages, next++};
                for (auto [load, end] = loadsByLastRead.equal_range(index); load != end; ++load) {
                    slots[load->second].order = next++;
                }
            }
        }
        putTheRestFirst(slots);
        if (stages >= 2) {
            turnLoadsToFront(slots);
        }
        return slots;
    }

private:
    /// For each statement that is still without a place, the compiler pushes all from a later index on by one.
    static void putTheRestFirst(std::vector<Slot>& slots) {
        std::int64_t unplaced = -1;
        for (std::int64_t index = 0; index < std::ssize(slots); ++index) {
            const std::int64_t pushes = std::min(index, unplaced) + 1;
            if (slots[index].order + pushes == unplaced) {
                slots[index].stage = 0;
                ++unplaced;
            }
        }
        for (std::int64_t index = 0; index < std::ssize(slots); ++index) {
            slots[index].order += std::min(index, unplaced) + 1;
        }
    }

    /// Where the loads all come last, they come first instead, and one stage is saved.
    void turnLoadsToFront(std::vector<Slot>& slots) const {
        const auto isEarly = [&](std::size_t index) { return summaries_[index].loads || isTested_[index]; };
        std::int64_t early = 0;
        std::int64_t firstEarly = std::ssize(slots);
        std::int64_t lastOther = 0;
        for (std::size_t index = 0; index < slots.size(); ++index) {
            early += isEarly(index) ? 1 : 0;
            firstEarly = isEarly(index) ? std::min(firstEarly, slots[index].order) : firstEarly;
            lastOther = isEarly(index) ? lastOther : std::max(lastOther, slots[index].order);
        }
        for (std::size_t index = 0; early > 0 && firstEarly > lastOther && index < slots.size(); ++index) {
            slots[index].order = (slots[index].order + early) % std::ssize(slots);
            slots[index].stage -= isEarly(index) ? 0 : 1;
        }
    }

    void refuseSecondWrite(const Statement& loop, const Buffer& buffer, int load, int write) {
        const auto nodeOf = [&](int index) {
            return statements_[index].node != nullptr ? statements_[index].node : loop.node;
        };
        draft_.stop(*nodeOf(write),
                    Message("{} is written again in the T.Pipelined loop that loads it", buffer.phrase()),
                    Message("The loop on line {} runs the load on line {} ahead, so no later statement in it may write "
                            "that buffer. Write to another buffer, or use T.serial.",
                            loop.node->line, nodeOf(load)->line));
    }

    Draft& draft_;
    const Body& statements_;
    std::vector<Summary> summaries_;
    /// It writes what a condition in the loop loads.
    std::vector<bool> isTested_;
    std::vector<int> lastReads_;
};

}  // namespace

std::optional<std::vector<Slot>> schedule(Draft& draft, const Statement& loop, const Body& statements,
                                          std::int64_t stages) {
    const auto listOf = [&](std::size_t index, std::string_view name) {
        return loop.scope->arguments.get(index, name)
            .value_or(py::Value())
            .asItems()
            .value_or(std::span<const py::Value>());
    };
    const std::span<const py::Value> orders = listOf(3, "order");
    const std::span<const py::Value> givenStages = listOf(4, "stage");
    if (orders.empty() || givenStages.empty()) {
        Scheduler scheduler(draft, statements);
        return scheduler.findLastReads(loop) ? std::optional(scheduler.slots(stages)) : std::nullopt;
    }
    if (orders.size() != statements.size() || givenStages.size() != statements.size()) {
        draft.stop(*loop.node, "the `order` and `stage` of T.Pipelined do not match its body",
                   Message("They need one number for each statement. The compiler counts {}.", statements.size()));
        return std::nullopt;
    }
    std::vector<Slot> slots;
    for (std::size_t i = 0; i < orders.size(); ++i) {
        draft.isUnsure = draft.isUnsure || givenStages[i].asInt() < 0 || orders[i].asInt() < 0;
        slots.push_back({std::clamp<std::int64_t>(givenStages[i].asInt().value_or(0), 0, kMaxVersions),
                         orders[i].asInt().value_or(0)});
    }
    return slots;
}

}  // namespace tileplan::tilelang_ascend
