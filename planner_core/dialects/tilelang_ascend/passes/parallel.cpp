#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/passes/formula.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang_ascend {

namespace {

using py::Value;
using pykernel::Part;

/// The loops around a run of stores: `columns`, and perhaps `rows` around that.
struct Nest {
    const Statement* rows = nullptr;
    const Statement* columns = nullptr;

    /// None for a loop of one pass, whose variable the compiler has made 0.
    static Value variableOf(const Statement* loop) {
        return loop != nullptr && loop->loop == Statement::LoopKind::Parallel && loop->passes.asInt() != 1 ? loop->value
                                                                                                           : Value();
    }
    Value rowCount() const { return rows != nullptr ? rows->passes : Value::integer(1); }
};

/// Makes vector calls of the stores in a Nest.
class Vectoriser {
public:
    Vectoriser(Draft& draft, Nest nest, int& temporaries)
        : draft_(draft),
          nest_(nest),
          row_(Nest::variableOf(nest.rows)),
          column_(Nest::variableOf(nest.columns)),
          temporaries_(temporaries) {}

    /// Nothing if the loops stay loops over elements.
    std::optional<Body> run() {
        const Body& stores = nest_.columns->body;
        const auto isPlainStore = [&](const Statement& store) {
            return store.kind == Statement::Kind::Store && goesAlongColumns(*store.touches.back().part) &&
                   (isFlat(store) == isFlat(stores.front()) || nest_.rowCount().asInt() == 1);
        };
        if (stores.empty() || nest_.columns->passes.isRunTime() || nest_.rowCount().isRunTime() ||
            nest_.columns->passes.asInt().value_or(1) < 1 || !std::ranges::all_of(stores, isPlainStore)) {
            return std::nullopt;
        }
        const std::vector<pykernel::Axis>& axes = stores.front().touches.back().part->axes;
        isWholeTile_ = axes.size() > 1 && has(axes.rbegin()[1].start, row_) &&
                       std::ranges::all_of(stores, [&](const Statement& store) { return readsTiles(store); });
        const std::size_t allocations = draft_.facts.size();
        if (!std::ranges::all_of(stores, [&](const Statement& store) { return lower(store); })) {
            draft_.facts.resize(allocations);
            draft_.launch.allocations.resize(allocations);
            return std::nullopt;
        }
        if (crash_ != nullptr) {
            draft_.stop(*crash_, "T.min or T.max with a scalar or a spread vector crashes the compiler in T.Parallel",
                        "Only `T.max(x, 0)` works there. Use T.tile.min or T.tile.max.");
        }
        if (isWholeTile_) {
            draft_.wholeTiles.insert(stores.front().operation->scope);
        }
        for (Statement& call : calls_) {
            draft_.vectorCalls.emplace(call.operation, call.touches);
            std::ranges::for_each(call.touches, [&](Touch& touch) { widen(touch); });
        }
        // The compiler marks a vector that it spreads as written, and the scratch for that as read.
        for (const std::size_t call : spreadings_) {
            for (Touch& touch : std::span(calls_[call].touches).subspan(1, 2)) {
                std::swap(touch.reads, touch.writes);
            }
        }
        const bool isParallel = nest_.rows != nullptr && nest_.rows->loop == Statement::LoopKind::Parallel;
        if (isWholeTile_ || !isParallel || isFlat(stores.front()) || nest_.rowCount().asInt() == 1) {
            return std::move(calls_);
        }
        Body rowByRow(1, {.kind = Statement::Kind::Loop, .node = nest_.rows->node, .passes = nest_.rows->passes});
        rowByRow.front().body = std::move(calls_);
        return rowByRow;
    }

private:
    static bool isFlat(const Statement& store) { return store.touches.back().part->axes.size() == 1; }
    static Value valueOf(const Statement& store) { return store.operation->arguments.positional.front(); }

    bool has(Value index, Value variable) const { return !variable.isNone() && mentions(draft_, index, variable); }
    bool has(const Part& element, Value variable) const {
        return std::ranges::any_of(element.axes, [&](const pykernel::Axis& axis) { return has(axis.start, variable); });
    }

    bool goesAlongColumns(const Part& target) const {
        const std::size_t rank = target.axes.size();
        return rank >= 1 && rank <= 3 &&
               (has(target.axes.back().start, column_) || (rank == 2 && draft_.poolOf(*target.buffer) == "L1"));
    }

    /// A vector that one of the two variables indexes can be spread over a tile.
    bool canSpread(const Part& element) const {
        const Value index = element.axes.size() == 1 ? element.axes.front().start : Value();
        return !index.isNone() && (index.identical(row_) || index.identical(column_));
    }

    static bool hasMatrix(const std::vector<const Part*>& loads) {
        return std::ranges::any_of(loads, [](const Part* load) { return load->axes.size() == 2; });
    }

    bool readsTiles(const Statement& store) const {
        const std::vector<const Part*> loads = loadsIn(draft_, valueOf(store));
        const bool spreads = !hasMatrix(loads);
        return std::ranges::all_of(loads, [&](const Part* load) {
            return (has(*load, row_) && has(*load, column_)) || (spreads && canSpread(*load));
        });
    }

    /// From an element to all that one call covers.
    void widen(Touch& touch) const {
        Part part = *touch.part;
        pykernel::Ranges atStart(draft_.launch);
        for (const Statement* loop : {nest_.columns, isWholeTile_ ? nest_.rows : nullptr}) {
            for (pykernel::Axis& axis : part.axes) {
                if (touch.isPointer && has(axis.start, Nest::variableOf(loop))) {
                    atStart.bind(loop->value, {0, 0});
                    const pykernel::Interval start = atStart.of(axis.start);
                    axis = {start.low == start.high ? Value::integer(static_cast<std::int64_t>(start.low)) : axis.start,
                            loop->passes};
                }
            }
        }
        touch.part = &draft_.keep(std::move(part));
    }

    bool lower(const Statement& store) {
        store_ = &store;
        const Part& target = *store.touches.back().part;
        std::optional<Formula> formula = formulaOf(draft_, valueOf(store), *target.buffer);
        if (!formula) {
            return false;
        }
        // The loads of a value that comes to a number are gone before the later passes look for them.
        const auto isOther = [&](const Part* load) { return load->buffer != target.buffer; };
        const bool losesLoads =
            formula->kind == Formula::Kind::Constant && std::ranges::any_of(loadsIn(draft_, valueOf(store)), isOther);
        draft_.isUnsure = draft_.isUnsure || losesLoads || mayBeRearranged(*formula);
        const Value all = draft_.in.binary(py::Op::Mult, nest_.rowCount(), nest_.columns->passes);
        const std::vector<Value> tile =
            isFlat(store) ? std::vector{all} : std::vector{nest_.rowCount(), nest_.columns->passes};
        shape_ = isWholeTile_ || isFlat(store) ? tile : std::vector{Value::integer(1), nest_.columns->passes};

        const bool fromL0c = formula->kind == Formula::Kind::Cast && draft_.poolOf(*formula->element->buffer) == "L0C";
        const bool isStaged = target.buffer->isGlobal() && !fromL0c;
        const Part& result = isStaged ? temporaryLike(target, tile) : target;
        if (isWholeTile_ && !hasMatrix(loadsIn(draft_, valueOf(store)))) {
            spreadVectors(*formula, tile, all);
        }
        if (!compute(*formula, result)) {
            return false;
        }
        if (isStaged) {
            addCopy(result, target);
        }
        return true;
    }

    void spreadVectors(Formula& formula, const std::vector<Value>& tile, Value elements) {
        for (Formula& operand : formula.operands) {
            spreadVectors(operand, tile, elements);
        }
        if (formula.element == nullptr || !canSpread(*formula.element)) {
            return;
        }
        const pykernel::Buffer& vector = *formula.element->buffer;
        const Part& spread = temporary(vector.name + "_broadcast", tile, vector.dtype);
        const Part& scratch =
            temporary("broadcast_workspace", {draft_.in.binary(py::Op::Mult, elements, Value::integer(2))},
                      draft_.in.string("uint8"));
        spreadings_.push_back(calls_.size());
        addCall(spread, {formula.element, &scratch});
        std::swap(calls_.back().touches[2].reads, calls_.back().touches[2].writes);
        formula.element = &spread;
    }

    /// Each operand that is neither a load nor a number gets a temporary.
    bool compute(const Formula& formula, const Part& result) {
        using Kind = Formula::Kind;
        if (formula.kind == Kind::Load || formula.kind == Kind::Cast) {
            const pykernel::Buffer& from = *formula.element->buffer;
            const pykernel::Buffer& to = *result.buffer;
            const bool narrows = formula.kind == Kind::Load && draft_.poolOf(from) == "UB" &&
                                 draft_.poolOf(to) == "UB" && from.shape.size() > 1 && to.shape.size() > 1 &&
                                 !from.shape.back().identical(to.shape.back());
            addCopy(*formula.element, result);
            return !narrows;
        }
        if (formula.kind == Kind::Unary) {
            addCall(result, {formula.element});
            return true;
        }
        const auto isScalar = [](const Formula& side) {
            return side.kind == Kind::Constant || side.kind == Kind::Variable;
        };
        if (isScalar(formula) || isScalar(formula.operands.front())) {
            return false;
        }
        std::vector<const Part*> inputs;
        for (const Formula& side : formula.operands) {
            if (!isScalar(side)) {
                inputs.push_back(side.kind == Kind::Load ? side.element : &temporaryLike(result, shape_));
            }
        }
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (formula.operands[i].kind != Kind::Load && !compute(formula.operands[i], *inputs[i])) {
                return false;
            }
        }
        const bool withElement = formula.operands[1].kind == Kind::Load && !has(*inputs[1], column_);
        if (formula.op == py::Op::None && (inputs.size() < 2 || (withElement && !draft_.isPto))) {
            crash_ = store_->node;
        }
        addCall(result, inputs);
        return true;
    }

    const Part& temporaryLike(const Part& model, const std::vector<Value>& shape) {
        return temporary(model.buffer->name + "_tmp", shape, model.buffer->dtype);
    }

    const Part& temporary(const std::string& stem, const std::vector<Value>& shape, Value dtype) {
        pykernel::Buffer& buffer =
            draft_.addHidden(*store_->operation, fmt::format("{}_{}_data", stem, temporaries_++), shape, dtype);
        draft_.facts.back().scratchFor = Message("`T.Parallel` on line {}", store_->node->line);
        return draft_.keep(pykernel::wholeOf(buffer));
    }

    void addCall(const Part& result, const std::vector<const Part*>& inputs) {
        Statement call{
            .node = store_->node, .touches = {draft_.touchOf(result, false, true)}, .operation = store_->operation};
        for (const Part* input : inputs) {
            call.touches.push_back(draft_.touchOf(*input, true, true));
        }
        for (std::size_t i = 0; i <= inputs.size(); ++i) {
            for (const pykernel::Axis& axis : call.touches[i].part->axes) {
                for (const Part* index : loadsIn(draft_, axis.start)) {
                    call.touches.push_back(draft_.touchOf(*index, true, false));
                }
            }
        }
        calls_.push_back(std::move(call));
    }

    void addCopy(const Part& source, const Part& target) {
        addCall(target, {&source});
        std::swap(calls_.back().touches[0], calls_.back().touches[1]);
        calls_.back().isCopy = true;
    }

    Draft& draft_;
    Nest nest_;
    Value row_;
    Value column_;
    /// How many the block has had. They are named by it.
    int& temporaries_;
    /// One call covers all rows.
    bool isWholeTile_ = false;
    const Statement* store_ = nullptr;
    /// Of the temporaries of `store_`.
    std::vector<Value> shape_;
    Body calls_;
    /// A store for which no code can be generated.
    const py::Node* crash_ = nullptr;
    /// Indices into calls_.
    std::vector<std::size_t> spreadings_;
};

Statement* onlyParallelIn(Statement& loop) {
    return loop.body.size() == 1 && loop.body.front().isLoop(Statement::LoopKind::Parallel) ? &loop.body.front()
                                                                                            : nullptr;
}

void lowerParallelIn(Draft& draft, Body& statements, int& temporaries) {
    rewriteBody(statements, [&](Statement& statement, Body& body) {
        const bool isParallel = statement.isLoop(Statement::LoopKind::Parallel);
        const bool isLoop = statement.kind == Statement::Kind::Loop && statement.loop != Statement::LoopKind::Unrolled;
        Statement* inner = isLoop ? onlyParallelIn(statement) : nullptr;
        const Statement* innermost = inner != nullptr ? inner : isParallel ? &statement : nullptr;
        if (isParallel && inner != nullptr && onlyParallelIn(*inner) != nullptr) {
            draft.stop(*statement.node, "T.Parallel has more than two axes",
                       "The compiler takes one or two. Make the outer ones T.serial.");
        }
        std::optional<Body> calls;
        if (innermost != nullptr) {
            draft.vectorised.push_back(static_cast<int>(innermost->scope - draft.launch.scopes.data()));
            calls = Vectoriser(draft, {inner != nullptr ? &statement : nullptr, innermost}, temporaries).run();
        }
        if (calls && isParallel) {
            append(body, std::move(*calls));
            return;
        }
        if (calls) {
            statement.body = std::move(*calls);
        } else {
            Statement& deepest = isParallel && inner != nullptr ? *inner : statement;
            int own = 0;
            lowerParallelIn(draft, deepest.body, statement.kind == Statement::Kind::Block ? own : temporaries);
            lowerParallelIn(draft, deepest.otherwise, temporaries);
        }
        body.push_back(std::move(statement));
    });
}

}  // namespace

void lowerParallel(Draft& draft, Statement& root) {
    int temporaries = 0;
    lowerParallelIn(draft, root.body, temporaries);
}

}  // namespace tileplan::tilelang_ascend
