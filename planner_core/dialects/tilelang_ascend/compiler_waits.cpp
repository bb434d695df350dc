#include "planner_core/dialects/tilelang_ascend/compiler_waits.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "planner_core/kernel/trace_edits.h"

namespace tileplan::tilelang_ascend {
namespace {

/// Above the ids that a kernel can use itself.
constexpr std::int64_t kFirstOwnFlag = 1000;

/// A copy to or from a tensor with "workspace" in its name.
struct Handover {
    int step = 0;
    bool stores = false;
    /// Those around it, outermost first.
    std::vector<int> loops;
};

/// By the tensor's name: those of the Cube core, and those of the Vector core.
using Handovers = std::map<std::string, std::pair<std::vector<Handover>, std::vector<Handover>>>;

Handovers findHandovers(const pykernel::Launch& launch, const Trace& trace) {
    const auto isWorkspace = [](const pykernel::Operand& operand) {
        return operand.part.buffer->isGlobal() && operand.part.buffer->name.find("workspace") != std::string::npos;
    };
    Handovers found;
    auto step = trace.steps.begin();
    for (const pykernel::Operation& operation : launch.operations) {
        const auto tensor = std::ranges::find_if(operation.operands | std::views::reverse, isWorkspace);
        if (tensor.base() == operation.operands.begin() ||
            (operation.name != "copy" && operation.name != "tile.atomic_add")) {
            continue;
        }
        const SourcePos where = launch.positionOf(*operation.node);
        step = std::find_if(step, trace.steps.end(), [&](const Step& one) {
            return one.scope == operation.scope && one.where == where && one.accesses.back().pipe != Pipe::Scalar;
        });
        if (step == trace.steps.end()) {
            break;
        }
        Handover handover{static_cast<int>(step - trace.steps.begin()), tensor->kind == Access::Kind::Write};
        for (int scope = step->scope; scope > 0; scope = trace.scopes[scope].parent) {
            if (trace.scopes[scope].kind == TraceScope::Kind::Loop) {
                handover.loops.insert(handover.loops.begin(), scope);
            }
        }
        auto& [cube, vector] = found[tensor->part.buffer->name];
        (step->core == Core::Cube ? cube : vector).push_back(std::move(handover));
        ++step;
    }
    return found;
}

/// How many loops of each stay around the flag: the most with which both cores come to it equally often.
std::pair<std::size_t, std::size_t> matchLoops(const Trace& trace, const Handover& a, const Handover& b) {
    const auto timesOf = [&](const Handover& own, std::size_t loops) {
        std::optional<std::int64_t> times = 1;
        for (const int loop : own.loops | std::views::take(loops)) {
            times = times ? checkedMultiply(*times, trace.scopes[loop].passes.value_or(1)) : std::nullopt;
        }
        return times;
    };
    for (std::size_t first = a.loops.size() + 1; first-- > 0;) {
        for (std::size_t second = b.loops.size() + 1; second-- > 0;) {
            if (timesOf(a, first) == timesOf(b, second)) {
                return {first, second};
            }
        }
    }
    return {0, 0};
}

void addFlag(Trace& trace, const Handover& handover, std::size_t loops, std::int64_t id) {
    const Step& step = trace.steps[handover.step];
    const Wait wait{.kind = handover.stores ? Wait::Kind::SetCrossFlag : Wait::Kind::WaitCrossFlag,
                    .core = step.core == Core::Cube ? Core::Cube : Core::Vector,
                    .from = handover.stores ? step.accesses.back().pipe : Pipe::Unknown,
                    .to = handover.stores ? Pipe::Unknown : Pipe::All,
                    .event = trace.terms.constant(id)};
    const bool isAtStep = loops == handover.loops.size();
    insertWait(trace, {isAtStep ? handover.step : -1, isAtStep ? -1 : handover.loops[loops], handover.stores}, wait);
}

}  // namespace

void addCompilerWaits(const Draft& draft, Trace& trace) {
    // The vendor's compiler, which is given the generated code, inserts some waits of its own.
    trace.autoWaits = draft.passConfig("TL_ASCEND_AUTO_SYNC") == true ? AutoWaits::All : AutoWaits::VectorAndScalar;
    trace.waitsFollowCalls = draft.passConfig("TL_ASCEND_AUTO_CV_COMBINE") != false;
    if (trace.autoWaits == AutoWaits::All || !trace.waitsFollowCalls ||
        draft.passConfig("TL_ASCEND_AUTO_CV_SYNC") != true) {
        return;
    }
    std::int64_t id = kFirstOwnFlag;
    for (const auto& [name, sides] : findHandovers(draft.launch, trace)) {
        const auto& [cube, vector] = sides;
        for (std::size_t i = 0; i < std::min(cube.size(), vector.size()) && cube[i].stores != vector[i].stores;
             ++i, ++id) {
            const auto [cubeLoops, vectorLoops] = matchLoops(trace, cube[i], vector[i]);
            addFlag(trace, cube[i], cubeLoops, id);
            addFlag(trace, vector[i], vectorLoops, id);
        }
    }
}

}  // namespace tileplan::tilelang_ascend
