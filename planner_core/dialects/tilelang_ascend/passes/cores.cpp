// The passes that divide the work between the Cube and the vector cores.

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang_ascend {

namespace {

/// A buffer keeps its size if it is copied to or from a place that an element of UB picks, as in a gather.
void keepGathered(Draft& draft, const Statement& copy) {
    const auto isPicked = [&](const pykernel::Axis& axis) {
        const pykernel::Part* index = loadOf(draft, axis.start);
        return index != nullptr && draft.poolOf(*index->buffer) == "UB";
    };
    for (const std::size_t side : {0U, 1U}) {
        const Touch& own = copy.touches[side];
        const Touch& other = copy.touches[1 - side];
        if (draft.poolOf(*own.buffer) == "UB" && draft.poolOf(*other.buffer) != "UB" &&
            std::ranges::any_of(other.part->axes, isPicked)) {
            draft.facts[own.buffer->allocation].halved = false;
            draft.facts[own.buffer->allocation].halvedIf = {};
        }
    }
}

/// Halves the loops whose variable picks a row of a buffer that is halved. Adds such variables to `rowPickers`.
void halveLoops(const Draft& draft, Body& statements, SeenTerms& rowPickers) {
    for (Statement& statement : statements) {
        for (const Touch& touch : statement.touches) {
            const pykernel::Part& part = *touch.part;
            const bool isRow =
                !touch.isPointer || statement.isCopy ||
                (!part.axes.empty() && part.axes.front().isIndex &&
                 checkedMultiply(part.elements().value_or(0), part.buffer->shape.front().asInt().value_or(0)) ==
                     pykernel::wholeOf(*part.buffer).elements());
            if (!touch.buffer->isGlobal() && draft.facts[touch.buffer->allocation].halved && !part.axes.empty() &&
                isRow) {
                rowPickers.insert(part.axes.front().start.object());
            }
        }
        halveLoops(draft, statement.body, rowPickers);
        halveLoops(draft, statement.otherwise, rowPickers);
        const auto passes = statement.passes.asInt();
        if (statement.kind == Statement::Kind::Loop && passes && rowPickers.contains(statement.value.object())) {
            statement.passes = py::Value::integer(std::max<std::int64_t>(*passes / 2, 1));
            statement.values = valuesFrom(0, *statement.passes.asInt());
        }
    }
}

bool crossesCores(const Draft& draft, const Statement& statement) {
    if (!statement.isCopy) {
        return false;
    }
    const std::string_view from = draft.poolOf(*statement.touches[0].buffer);
    const std::string_view to = draft.poolOf(*statement.touches[1].buffer);
    return (from == "UB" && to == "L1") || (from == "L0C" && to == "UB");
}

/// The source is stored where the copy stands. The target is loaded before the first call that reads it.
class Router {
public:
    Router(Draft& draft, const Body& body) : draft_(draft) {
        // The compiler remembers one target for each source.
        std::map<const pykernel::Buffer*, const pykernel::Buffer*> targets;
        forEachStatement(body, [&](const Statement& copy) {
            if (crossesCores(draft, copy)) {
                const Touch& target = copy.touches[1];
                auto* workspace = draft.in.make<pykernel::Buffer>(*target.buffer->walk);
                const pykernel::Part& whole = draft.keep(pykernel::wholeOf(*workspace));
                targets[copy.touches[0].buffer] = target.buffer;
                stores_[copy.touches[0].buffer] = draft.touchOf(whole, false, true);
                loads_[target.buffer] = {
                    .node = copy.node, .touches = {draft.touchOf(whole, true, true), target}, .isCopy = true};
            }
        });
        for (const auto& [source, target] : targets) {
            unloaded_.insert(target);
        }
    }

    void route(Body& statements) {
        if (stores_.empty()) {
            return;
        }
        rewriteBody(statements, [&](Statement& statement, Body& body) {
            if (crossesCores(draft_, statement)) {
                statement.touches[1] = stores_.at(statement.touches[0].buffer);
            } else {
                for (const Touch& touch : statement.touches) {
                    if (touch.isPointer && touch.reads && unloaded_.erase(touch.buffer) > 0) {
                        body.push_back(loads_.at(touch.buffer));
                    }
                }
            }
            route(statement.body);
            route(statement.otherwise);
            body.push_back(std::move(statement));
        });
    }

private:
    Draft& draft_;
    /// By source, and by target.
    std::map<const pykernel::Buffer*, Touch> stores_;
    std::map<const pykernel::Buffer*, Statement> loads_;
    std::set<const pykernel::Buffer*> unloaded_;
};

/// Takes out of a body what the other core does.
class CoreFilter {
public:
    CoreFilter(const Draft& draft, Core core) : draft_(draft), core_(core) {}

    /// Returns whether anything is left to do.
    bool filter(Body& statements) {
        bool any = false;
        rewriteBody(statements, [&](Statement& statement, Body& body) {
            const bool hasWork = worksHere(statement);
            any = any || hasWork;
            const bool isSingle = statement.kind == Statement::Kind::Call || statement.kind == Statement::Kind::Store;
            if (hasWork || (!isSingle && statement.kind != Statement::Kind::Loop)) {
                body.push_back(std::move(statement));
            }
        });
        return any;
    }

private:
    bool worksHere(Statement& statement) {
        if (statement.kind == Statement::Kind::Store) {
            return (draft_.poolOf(*statement.touches.back().buffer) == "UB") == (core_ == Core::Vector);
        }
        if (statement.kind == Statement::Kind::Call) {
            if (statement.operation != nullptr && statement.operation->name == "printf") {
                return true;
            }
            // A call with no buffer stays with the one before it.
            const Core own = draft_.coreOf(statement);
            isOn_ = own == Core::Any ? isOn_ : own == core_;
            return isOn_;
        }
        const bool first = filter(statement.body);
        const bool second = filter(statement.otherwise);
        return first || second || statement.kind == Statement::Kind::Let || statement.kind == Statement::Kind::While ||
               statement.kind == Statement::Kind::Region;
    }

    const Draft& draft_;
    Core core_;
    bool isOn_ = false;
};

}  // namespace

void halveForVectorCores(Draft& draft, Statement& root) {
    const py::Value threads = draft.launch.scopes.front().arguments.keyword("threads").value_or(py::Value());
    const auto items = threads.asItems();
    const py::Value count = items && !items->empty() ? items->front() : threads;
    if (count.asInt() != 2 && !count.isUnknown()) {
        return;
    }
    for (Facts& facts : draft.facts) {
        facts.halved = facts.pool == "UB" && !count.isUnknown();
        facts.halvedIf = facts.pool == "UB" && count.isUnknown() ? count : py::Value();
    }
    forEachStatement(root.body, [&](const Statement& statement) {
        if (statement.isCopy) {
            keepGathered(draft, statement);
        }
    });
    SeenTerms rowPickers;
    halveLoops(draft, root.body, rowPickers);
}

void routeThroughGlobal(Draft& draft, Statement& root) {
    Router(draft, root.body).route(root.body);
}

void splitCores(Draft& draft, Statement& root) {
    const std::optional<bool> splits = draft.passConfig("TL_ASCEND_AUTO_CV_COMBINE");
    draft.isUnsure = draft.isUnsure || !splits;
    if (splits == false) {
        return;
    }
    Body both(2, {.kind = Statement::Kind::Region});
    both[0].body = root.body;
    both[1].body = std::move(root.body);
    CoreFilter(draft, Core::Cube).filter(both[0].body);
    CoreFilter(draft, Core::Vector).filter(both[1].body);
    root.body = std::move(both);
}

}  // namespace tileplan::tilelang_ascend
