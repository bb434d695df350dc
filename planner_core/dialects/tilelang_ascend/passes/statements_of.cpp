#include <algorithm>
#include <utility>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;
using pykernel::Scope;

/// Whether the compiler marks the scratch that it adds to a call as written. Otherwise it marks it as read.
bool writesItsScratch(const Draft& draft, std::string_view name) {
    return name == "tile.sigmoid" || name == "tile.pow" || name == "tile.bitwise_xor" || name == "tile.merge_sort" ||
           (draft.isPto && (name == "tile.sort" || name == "tile.topk"));
}

std::vector<Touch> pointersOf(const Draft& draft, const Operation& call) {
    std::vector<Touch> touches;
    std::string_view role;
    for (const Operand& operand : call.operands) {
        // For a scalar, the call takes the whole buffer and an index.
        const bool isScalar = operand.role == "src1" && operand.part.isElement();
        const pykernel::Part& part = isScalar ? draft.keep(pykernel::wholeOf(*operand.part.buffer)) : operand.part;
        Touch touch = draft.touchOf(part, operand.kind != Access::Kind::Write, true);
        touch.writes = operand.kind != Access::Kind::Read;
        touch.isResult = operand.kind == Access::Kind::Write && operand.role != "tmp";
        if (draft.isHidden(*touch.buffer)) {
            touch.writes = writesItsScratch(draft, call.name);
            touch.reads = !touch.writes;
        } else if (operand.role == "tmp") {
            touch.reads = true;
        } else if (call.name == "tile.select") {
            touch.reads = true;
            touch.writes = false;
        }
        if (!role.empty() && role == operand.role && touches.back().buffer == touch.buffer) {
            touch.reads = isGemm(call) || call.name == "tile.mul_add_dst";
            touches.pop_back();
        }
        role = operand.role;
        touches.insert(role == "out" ? touches.begin() : touches.end(), touch);
    }
    return touches;
}

Statement::LoopKind loopKindOf(const Scope& scope) {
    using Kind = Statement::LoopKind;
    if (scope.label == "T.Parallel" || scope.label == "T.parallel") {
        return Kind::Parallel;
    }
    if (scope.label == "T.unroll" || scope.label == "T.vectorized") {
        return Kind::Unrolled;
    }
    return hasStages(scope) ? Kind::Pipelined : Kind::Serial;
}

class TreeBuilder {
public:
    explicit TreeBuilder(const Draft& draft) : draft_(draft), launch_(draft.launch), points_(launch_.scopes.size()) {
        for (const pykernel::Binding& binding : launch_.bindings) {
            const auto let = draft.lets.find(binding.value.object());
            if (let != draft.lets.end() && let->second == &binding) {
                points_[binding.scope].push_back({binding.nextOperation, &binding});
            }
        }
        for (const auto& [wait, event] : launch_.waits) {
            points_[wait.point.scope].push_back({wait.point.nextStep});
        }
        for (std::vector<Point>& points : points_) {
            std::ranges::stable_sort(points, {}, &Point::nextOperation);
        }
    }

    /// Adds what is in the next scope.
    void addContents(Body& body) {
        const int index = nextScope_++;
        const Scope& scope = launch_.scopes[index];
        auto point = points_[index].begin();
        while (true) {
            const Scope* inner = nextScope_ < std::ssize(launch_.scopes) ? &launch_.scopes[nextScope_] : nullptr;
            if (point != points_[index].end() && point->nextOperation <= nextOperation_) {
                addPoint(*point++, body);
            } else if (inner != nullptr && inner->parent == index && inner->firstOperation <= nextOperation_) {
                addScope(*inner, body);
            } else if (nextOperation_ < scope.endOperation) {
                addOperation(launch_.operations[nextOperation_++], body);
            } else {
                return;
            }
        }
    }

private:
    /// A name, or else a wait.
    struct Point {
        int nextOperation = 0;
        const pykernel::Binding* binding = nullptr;
    };

    /// A statement that takes the loads since the last one.
    Statement start(Statement::Kind kind, const py::Node* node) {
        return {.kind = kind, .node = node, .touches = std::exchange(loads_, {})};
    }

    void addPoint(const Point& point, Body& body) {
        if (point.binding == nullptr) {
            body.push_back(start(Statement::Kind::Call, nullptr));
        } else {
            body.push_back(start(Statement::Kind::Let, point.binding->target));
            body.back().value = point.binding->value;
        }
    }

    void addOperation(const Operation& operation, Body& body) {
        const pykernel::Part& first = operation.operands.front().part;
        if (operation.name == "load") {
            loads_.push_back(draft_.touchOf(first, true, false));
            return;
        }
        const bool stores = operation.name == "store";
        Statement& made =
            body.emplace_back(start(stores ? Statement::Kind::Store : Statement::Kind::Call, operation.node));
        made.operation = &operation;
        if (stores) {
            made.touches.push_back(draft_.touchOf(first, false, false));
        } else {
            const std::vector<Touch> pointers = pointersOf(draft_, operation);
            made.isCopy = operation.name == "copy" && pointers.size() == 2;
            made.touches.insert(made.touches.begin(), pointers.begin(), pointers.end());
        }
    }

    void addScope(const Scope& scope, Body& body) {
        const bool inExpression = scope.node->kind == py::NodeKind::IfExp || scope.node->kind == py::NodeKind::BoolOp;
        if (scope.label == "T.If" || inExpression) {
            addContents(body);
        } else if (scope.kind == TraceScope::Kind::Branch) {
            const Scope* last = body.empty() || body.back().kind != Statement::Kind::If ? nullptr : body.back().scope;
            if (last == nullptr || last->branch != scope.branch || scope.holds) {
                open(Statement::Kind::If, scope, body).value = scope.condition;
            }
            addContents(scope.holds ? body.back().body : body.back().otherwise);
        } else if (scope.kind == TraceScope::Kind::Block) {
            addContents(
                open(scope.label == "T.block" ? Statement::Kind::Block : Statement::Kind::Region, scope, body).body);
        } else if (scope.indices.empty()) {
            addContents(open(Statement::Kind::While, scope, body).body);
        } else {
            addLoop(scope, body);
        }
    }

    Statement& open(Statement::Kind kind, const Scope& scope, Body& body) {
        body.push_back(start(kind, scope.node));
        body.back().scope = &scope;
        return body.back();
    }

    void addLoop(const Scope& scope, Body& body) {
        const bool isOneLoop = scope.label == "T.Persistent";
        Body* inner = &body;
        for (std::size_t axis = 0; axis < (isOneLoop ? 1 : scope.indices.size()); ++axis) {
            Statement& loop = open(Statement::Kind::Loop, scope, *inner);
            loop.loop = loopKindOf(scope);
            loop.isKept = scope.label == "T.Pipelined";
            loop.value = scope.indices[axis];
            const auto domain = launch_.domains.find(loop.value.object());
            const py::Value given = scope.arguments.get(axis).value_or(py::Value());
            if (domain != launch_.domains.end() && !isOneLoop) {
                loop.passes = py::Value::integer(domain->second.end);
                loop.values = valuesFrom(0, domain->second.end);
            } else {
                loop.passes = given.isUnknown() ? given : loop.value;
                loop.values.low = 0;
            }
            inner = &loop.body;
        }
        addContents(*inner);
    }

    const Draft& draft_;
    const pykernel::Launch& launch_;
    /// By scope.
    std::vector<std::vector<Point>> points_;
    int nextScope_ = 0;
    int nextOperation_ = 0;
    std::vector<Touch> loads_;
};

}  // namespace

Statement statementsOf(const Draft& draft) {
    Statement root{.kind = Statement::Kind::Region};
    TreeBuilder(draft).addContents(root.body);
    return root;
}

}  // namespace tileplan::tilelang_ascend
