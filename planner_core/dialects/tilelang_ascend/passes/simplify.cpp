// The passes of TVM that remove or repeat statements.

#include <algorithm>
#include <ranges>

#include "planner_core/dialects/tilelang_ascend/passes/conditions.h"
#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/passes/formula.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

namespace tileplan::tilelang_ascend {

namespace {

using StatementKind = Statement::Kind;

bool storesWhatIsThere(const Draft& draft, const Statement& store) {
    const pykernel::Part& target = *store.touches.back().part;
    const auto value = formulaOf(draft, store.operation->arguments.positional.front(), *target.buffer);
    return value && value->kind == Formula::Kind::Load && value->element->buffer == target.buffer &&
           isSameElement(*value->element, target);
}

void simplifyBody(Draft& draft, Body& statements, const pykernel::Ranges& ranges) {
    rewriteBody(statements, [&](Statement& statement, Body& body) {
        if (statement.kind == StatementKind::Store && storesWhatIsThere(draft, statement)) {
            return;
        }
        if (statement.kind == StatementKind::If) {
            const std::optional<Decision> decision = decide(ranges, statement.value);
            draft.isUnsure = draft.isUnsure || (decision && !decision->isSeen);
            if (decision && decision->isSeen) {
                Body kept = std::move(decision->holds ? statement.body : statement.otherwise);
                simplifyBody(draft, kept, ranges);
                if (std::ranges::count(kept, StatementKind::Let, &Statement::kind) > 0) {
                    body.push_back({.kind = StatementKind::Group, .body = std::move(kept)});
                } else {
                    append(body, std::move(kept));
                }
                return;
            }
            simplifyBody(draft, statement.body, assuming(ranges, statement.value, true));
            simplifyBody(draft, statement.otherwise, assuming(ranges, statement.value, false));
        } else if (!statement.body.empty()) {
            pykernel::Ranges inner = ranges;
            if (statement.value.isRunTime() && statement.values.low <= statement.values.high) {
                inner.bind(statement.value, statement.values);
            }
            simplifyBody(draft, statement.body, inner);
        }
        body.push_back(std::move(statement));
    });
}

/// The compiler rebuilds each statement that computes anything, be it only the offset of a version or of a core.
bool computesNothing(const Draft& draft, const Statement& statement) {
    const pykernel::Ranges ranges(draft.launch);
    const auto isFixed = [&](py::Value value) {
        return !value.isRunTime() || isConstant(value) || ranges.truthOf(value).has_value() ||
               ranges.of(value).low == ranges.of(value).high;
    };
    const auto hasFixedOffset = [&](const Touch& touch) {
        const pykernel::Buffer& buffer = *touch.buffer;
        const bool isShifted = buffer.isGlobal() ? buffer.shape.empty()
                                                 : draft.facts[buffer.allocation].pipeline != nullptr ||
                                                       (draft.facts[buffer.allocation].halved && statement.isCopy);
        return !isShifted && std::ranges::all_of(touch.part->axes, isFixed, &pykernel::Axis::start);
    };
    return std::ranges::all_of(statement.touches, hasFixedOffset) &&
           (statement.operation == nullptr || statement.operation->name == "store" ||
            std::ranges::all_of(statement.operation->arguments.values(), isFixed));
}

class Unroller {
public:
    explicit Unroller(Draft& draft) : draft_(draft) {}

    void unrollIn(Body& statements) {
        for (Statement& statement : statements) {
            unrollIn(statement.body);
            unrollIn(statement.otherwise);
            if (statement.isLoop(Statement::LoopKind::Unrolled)) {
                unroll(statement);
            }
        }
    }

private:
    static constexpr std::int64_t kMostCopied = 200'000;

    void unroll(Statement& loop) {
        std::int64_t size = 1;
        bool branches = false;
        forEachStatement(loop.body, [&](const Statement& inner) {
            ++size;
            branches = branches || inner.kind == StatementKind::If;
        });
        // If the passes are all alike, only the first and the last one matter.
        std::int64_t passes = std::min(loop.passes.asInt().value_or(2), branches ? kMostCopied : 2);
        const bool isTooLong = passes > 1 && passes * size > kMostCopied - copied_;
        draft_.isUnsure = draft_.isUnsure || isTooLong;
        passes = isTooLong ? 1 : passes;
        copied_ += (passes - 1) * size;
        numberOriginals(draft_, loop.body);
        Statement copies{.kind = StatementKind::Group};
        for (std::int64_t pass = 0; pass < passes; ++pass) {
            copies.body.push_back({.kind = StatementKind::Group,
                                   .value = loop.value,
                                   .values = isTooLong ? loop.values : valuesFrom(pass, pass + 1),
                                   .body = loop.body});
        }
        loop = std::move(copies);
    }

    Draft& draft_;
    std::int64_t copied_ = 0;
};

/// Goes from the last statement to the first, so that it has seen all uses of a name when it comes to it.
class NoOpRemover {
public:
    explicit NoOpRemover(const Draft& draft) : draft_(draft) {}

    void removeIn(Body& statements) {
        Body kept;
        kept.reserve(statements.size());
        for (Statement& statement : std::views::reverse(statements)) {
            if (isNeeded(statement)) {
                noteUses(statement);
                kept.push_back(std::move(statement));
            }
        }
        std::ranges::reverse(kept);
        statements = std::move(kept);
    }

private:
    bool isNeeded(Statement& statement) {
        if (statement.kind == StatementKind::Let) {
            return used_.erase(statement.value.object()) > 0;
        }
        if (statement.kind == StatementKind::Loop && statement.passes.asInt().value_or(1) < 1) {
            return false;
        }
        removeIn(statement.otherwise);
        removeIn(statement.body);
        return statement.kind == StatementKind::Call || statement.kind == StatementKind::Store ||
               !statement.body.empty() || !statement.otherwise.empty();
    }

    void noteUses(const Statement& statement) {
        if (draft_.lets.empty()) {
            return;
        }
        forEachTerm(draft_, statement, [&](py::Value term) {
            if (draft_.lets.contains(term.object())) {
                used_.insert(term.object());
            }
        });
    }

    const Draft& draft_;
    SeenTerms used_;
};

void dropUnitLoopsIn(Body& statements) {
    for (Statement& statement : statements) {
        if (statement.kind == StatementKind::Loop && statement.passes.asInt() == 1 && !statement.isKept) {
            statement.kind = StatementKind::Group;
        }
        dropUnitLoopsIn(statement.body);
        dropUnitLoopsIn(statement.otherwise);
    }
}

}  // namespace

void simplify(Draft& draft, Statement& root) {
    simplifyBody(draft, root.body, pykernel::Ranges(draft.launch));
}

void dropUnitLoops(Statement& root) {
    dropUnitLoopsIn(root.body);
}

void numberOriginals(Draft& draft, Body& body) {
    for (Statement& statement : body) {
        const bool isSingle = statement.kind == StatementKind::Call || statement.kind == StatementKind::Store;
        if (isSingle && statement.original == 0 && computesNothing(draft, statement)) {
            statement.original = ++draft.numbered;
        }
        numberOriginals(draft, statement.body);
        numberOriginals(draft, statement.otherwise);
    }
}

void unrollLoops(Draft& draft, Statement& root) {
    Unroller(draft).unrollIn(root.body);
}

void removeNoOps(const Draft& draft, Statement& root) {
    NoOpRemover(draft).removeIn(root.body);
}

}  // namespace tileplan::tilelang_ascend
