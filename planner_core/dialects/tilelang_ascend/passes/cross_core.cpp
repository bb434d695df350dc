#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

namespace tileplan::tilelang_ascend {

namespace {

/// Finds the pipelined loops whose own calls run on both cores.
class CrossingFinder {
public:
    explicit CrossingFinder(const Draft& draft) : draft_(draft) {}

    void visit(Body& statements, std::set<Core>* cores) {
        for (Statement& statement : statements) {
            if (statement.isLoop(Statement::LoopKind::Pipelined)) {
                std::set<Core> own;
                loops_.push_back(nullptr);
                visit(statement.body, &own);
                // As in the compiler, a loop takes the place of the last one within it.
                loops_.back() = own.contains(Core::Cube) && own.contains(Core::Vector) ? &statement : nullptr;
            } else if (statement.kind == Statement::Kind::Call && cores != nullptr) {
                cores->insert(draft_.coreOf(statement));
            } else {
                visit(statement.body, cores);
                visit(statement.otherwise, cores);
            }
        }
    }

    std::vector<Statement*> found() {
        std::erase(loops_, nullptr);
        return loops_;
    }

private:
    const Draft& draft_;
    std::vector<Statement*> loops_;
};

/// Cuts a loop's body wherever the core changes.
class Cutter {
public:
    struct Piece {
        const Statement* statement = nullptr;
        Core core = Core::Any;
    };

    explicit Cutter(const Draft& draft) : draft_(draft) {}

    void cut(const Body& statements, std::vector<Piece>& pieces) {
        for (const Statement& statement : statements) {
            add(statement, pieces);
        }
    }

    /// The compiler leaves a loop alone that does not.
    bool storesToGlobal() const { return storesToGlobal_; }

private:
    void add(const Statement& statement, std::vector<Piece>& pieces) {
        if (statement.kind == Statement::Kind::Call || statement.kind == Statement::Kind::Store) {
            const bool isWait = statement.kind == Statement::Kind::Call && statement.touches.empty();
            core_ = isWait ? core_ : draft_.coreOf(statement);
            const auto isStore = [](const Touch& one) { return one.isPointer && one.writes && one.buffer->isGlobal(); };
            if (core_ != Core::Any) {
                storesToGlobal_ = storesToGlobal_ || std::ranges::any_of(statement.touches, isStore);
                pieces.push_back({&statement, core_});
            }
        } else if (statement.kind == Statement::Kind::Loop) {
            std::vector<Piece> inner;
            cut(statement.body, inner);
            if (!inner.empty()) {
                pieces.push_back({&statement, core_});
            }
        } else {
            // The compiler takes the statements of an `if` singly, and then the whole of it as well.
            cut(statement.body, pieces);
            cut(statement.otherwise, pieces);
            const Core first = firstCoreIn(statement.body);
            const Core second = firstCoreIn(statement.otherwise);
            if (statement.kind == Statement::Kind::If &&
                (first == second || first == Core::Any || second == Core::Any) &&
                std::max(first, second) != Core::Any) {
                pieces.push_back({&statement, std::max(first, second)});
            }
        }
    }

    Core firstCoreIn(const Body& body) const {
        Core core = Core::Any;
        forEachStatement(body, [&](const Statement& one) { core = core == Core::Any ? draft_.coreOf(one) : core; });
        return core;
    }

    const Draft& draft_;
    Core core_ = Core::Any;
    bool storesToGlobal_ = false;
};

/// The elements of a touch, counted through its buffer, if they are constant. An element has only its first index.
std::optional<ByteRange> spanOf(const Draft& draft, const Touch& touch) {
    const pykernel::Part& part = *touch.part;
    std::optional<std::int64_t> start = 0;
    for (std::size_t i = 0; i < std::min(touch.isPointer ? part.axes.size() : 1, part.buffer->shape.size()); ++i) {
        const auto index = part.axes[i].start.asInt();
        start = start && index ? checkedMultiply(*start, part.buffer->shape[i].asInt().value_or(0)) : std::nullopt;
        start = start ? checkedAdd(*start, *index) : std::nullopt;
    }
    const bool isHalved = !part.buffer->isGlobal() && draft.facts[part.buffer->allocation].halved && part.isWhole();
    const auto end =
        start && part.elements() ? checkedAdd(*start, *part.elements() / (isHalved ? 2 : 1)) : std::nullopt;
    return end ? std::optional(ByteRange{*start, *end}) : std::nullopt;
}

/// The reads and writes of one stage, by allocation.
class StageUses {
public:
    StageUses(const Draft& draft, const Body& stage) : draft_(draft) { add(stage); }

    std::vector<int> allocations() const {
        std::vector<int> all;
        all.reserve(uses_.size());
        for (const auto& entry : uses_) {
            all.push_back(entry.first);
        }
        return all;
    }

    /// Whether it reads a part that it has not surely written before, in one piece.
    bool readsOldData(int allocation) const {
        const std::vector<Use>& uses = uses_.at(allocation);
        std::set<std::pair<Bytes, Bytes>> tried;
        return std::ranges::any_of(uses, [&](const Use& read) {
            return read.reads &&
                   (!read.span || (tried.emplace(read.span->begin, read.span->end).second && isOld(uses, *read.span)));
        });
    }

private:
    struct Use {
        std::optional<ByteRange> span;
        bool reads = false;
        int time = 0;
        /// A write counts up to the end of its arm: an index into armEnds_.
        std::size_t arm = 0;
    };

    bool isOld(const std::vector<Use>& uses, ByteRange wanted) const {
        int writtenUntil = -1;
        for (const Use& use : uses) {
            if (use.reads && use.time > writtenUntil && (!use.span || use.span->overlaps(wanted))) {
                return true;
            }
            if (!use.reads && use.span && use.span->begin <= wanted.begin && use.span->end >= wanted.end) {
                writtenUntil = std::max(writtenUntil, armEnds_[use.arm]);
            }
        }
        return false;
    }

    void add(const Body& statements) {
        for (const Statement& statement : statements) {
            ++time_;
            if (statement.kind == Statement::Kind::If) {
                addBranches(statement);
                continue;
            }
            for (const bool reads : {true, false}) {
                for (const Touch& touch : statement.touches) {
                    const bool counts = touch.isPointer || statement.kind == Statement::Kind::Store;
                    if (counts && (reads ? touch.reads : touch.writes)) {
                        addUse(touch.buffer->allocation, spanOf(draft_, touch), reads);
                    }
                }
            }
            add(statement.body);
        }
    }

    void addUse(int allocation, std::optional<ByteRange> span, bool reads) {
        uses_[allocation].push_back({span, reads, time_, arm_});
        if (!reads && span) {
            written_.emplace(allocation, *span);
        }
    }

    /// What both arms write counts after them too.
    void addBranches(const Statement& branch) {
        const auto first = addArm(branch.body);
        const auto second = addArm(branch.otherwise);
        for (const auto& [allocation, one] : first) {
            for (auto [other, end] = second.equal_range(allocation); other != end; ++other) {
                addUse(allocation,
                       ByteRange{std::max(one.begin, other->second.begin), std::min(one.end, other->second.end)},
                       false);
            }
        }
    }

    std::multimap<int, ByteRange> addArm(const Body& statements) {
        const std::size_t own = armEnds_.size();
        const std::size_t outer = std::exchange(arm_, own);
        auto outside = std::exchange(written_, {});
        armEnds_.push_back(0);
        add(statements);
        armEnds_[own] = time_;
        arm_ = outer;
        return std::exchange(written_, std::move(outside));
    }

    const Draft& draft_;
    std::map<int, std::vector<Use>> uses_;
    std::vector<int> armEnds_{std::numeric_limits<int>::max()};
    std::size_t arm_ = 0;
    /// In the arm under way.
    std::multimap<int, ByteRange> written_;
    int time_ = 0;
};

/// Gives versions to those of a loop's own buffers that carry data from one stage to another.
void addVersions(Draft& draft, const Statement& loop, const Body& stages, py::Value count) {
    std::map<int, int> users;
    std::set<int> carried;
    for (const Statement& stage : stages) {
        const StageUses uses(draft, stage.body);
        for (const int allocation : uses.allocations()) {
            ++users[allocation];
            if (allocation >= 0 && uses.readsOldData(allocation)) {
                carried.insert(allocation);
            }
        }
    }
    for (const int allocation : loop.allocations) {
        const std::string& name = draft.launch.allocations[allocation].buffer->name;
        if ((users[allocation] > 1 && carried.contains(allocation)) || name.find("workspace") != std::string::npos) {
            draft.facts[allocation].stages = count;
            draft.facts[allocation].pipeline = loop.node;
        }
    }
}

}  // namespace

void stageAcrossCores(Draft& draft, Statement& root) {
    CrossingFinder finder(draft);
    finder.visit(root.body, nullptr);
    const std::vector<Statement*> loops = finder.found();
    if (loops.size() > 1) {
        draft.stop(*loops[1]->node, "a second T.Pipelined loop runs on both the Cube and the vector cores",
                   Message("The compiler takes only one such loop. The first is on line {}.", loops[0]->node->line));
    }
    if (loops.empty()) {
        return;
    }
    Statement& loop = *loops.front();
    Cutter cutter(draft);
    std::vector<Cutter::Piece> pieces;
    cutter.cut(loop.body, pieces);
    if (!cutter.storesToGlobal()) {
        return;
    }
    if (const auto let = std::ranges::find(loop.body, Statement::Kind::Let, &Statement::kind); let != loop.body.end()) {
        draft.stop(
            *let->node, Message("the compiler loses the name {} when it pipelines this loop", let->node->name.text),
            Message("The T.Pipelined loop on line {} runs on both cores. Write the value in the place of the name.",
                    loop.node->line));
    }
    const py::Value count = loop.scope->arguments.get(2, "num_stages").value_or(py::Value::integer(1));
    Body stages;
    for (const Cutter::Piece* last = nullptr; const Cutter::Piece& piece : pieces) {
        if (last == nullptr || last->core != piece.core) {
            stages.push_back({.kind = Statement::Kind::Loop, .passes = count, .isKept = true});
        }
        stages.back().body.push_back(*piece.statement);
        last = &piece;
    }
    addVersions(draft, loop, stages, count);
    loop.loop = Statement::LoopKind::Serial;
    loop.body = std::move(stages);
    if (loop.passes.asInt() && count.asInt() > 0) {
        loop.passes = py::Value::integer(*loop.passes.asInt() / *count.asInt());
    }
    Statement around{.kind = Statement::Kind::Group, .allocations = std::exchange(loop.allocations, {})};
    around.body.push_back(std::move(loop));
    loop = std::move(around);
}

}  // namespace tileplan::tilelang_ascend
