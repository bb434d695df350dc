#include "planner_core/dialects/ascend_c/trace_findings.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/analysis/bounds.h"
#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/runs.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/placement/problems.h"

namespace tileplan::ascend_c {
namespace {

bool isUnderCondition(const Trace& trace, int scope) {
    while (scope > 0 && trace.scopes[scope].kind != TraceScope::Kind::Branch) {
        scope = trace.scopes[scope].parent;
    }
    return scope > 0;
}

void addBadAccesses(Kernel& kernel) {
    std::vector<std::optional<Bytes>> rooms;
    rooms.reserve(kernel.storages.size());
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        rooms.push_back(bytesFor(kernel.storages[id], kernel.sourcePlan.choices[id].versions.value_or(1)));
    }
    for (BadAccess& bad : findBadAccesses(kernel, rooms)) {
        if (!bad.isSureToRun && isUnderCondition(*kernel.trace, kernel.trace->steps[bad.step].scope)) {
            bad.problem.severity = Severity::Doubt;
            bad.problem.cause += "It runs only under a condition that is not known.";
        }
        kernel.findings.push_back({std::move(bad.problem)});
    }
}

/// The pipes of the flag that a queue's call sets or waits for.
PipeOrder flagOf(const Wait& wait) {
    return wait.kind == Wait::Kind::EnQue || wait.kind == Wait::Kind::DeQue ? PipeOrder(wait.from, wait.to)
                                                                            : PipeOrder(wait.to, wait.from);
}

bool takesAnId(const Wait& wait) {
    return wait.kind == Wait::Kind::EnQue || wait.kind == Wait::Kind::Free;
}

/// A slot holds an id from its EnQue to its DeQue, and from its FreeTensor to its next AllocTensor.
class EventIdCheck {
public:
    explicit EventIdCheck(const Kernel& kernel) : kernel_(kernel), trace_(*kernel.trace) {}

    std::optional<Diagnostic> run() const {
        std::map<PipeOrder, std::set<StorageId>> queues;
        for (const Wait& wait : trace_.waits) {
            if (wait.queue != kNoStorage && wait.from != Pipe::Unknown && takesAnId(wait)) {
                queues[flagOf(wait)].insert(wait.queue);
            }
        }
        std::optional<Diagnostic> worst;
        for (const auto& [flag, users] : queues) {
            int slots = 0;
            for (const StorageId queue : users) {
                slots += kernel_.sourcePlan.choices[queue].versions.value_or(1);
            }
            if (slots <= queueIdsFor(flag, kernel_.target)) {
                continue;
            }
            for (const Run& run : keptFor<Runs>(kernel_).all) {
                std::optional<Diagnostic> problem = follow(run, flag);
                if (problem &&
                    (!worst || (worst->severity != Severity::Error && problem->severity == Severity::Error))) {
                    worst = std::move(problem);
                }
            }
        }
        return worst;
    }

private:
    std::optional<Diagnostic> follow(const Run& run, PipeOrder flag) const {
        const int ids = queueIdsFor(flag, kernel_.target);
        std::map<Core, std::set<std::pair<StorageId, std::int64_t>>> holders;
        bool isCertain = true;
        for (const RunEvent& event : run.events) {
            const Wait* wait = event.wait >= 0 ? &trace_.waits[event.wait] : nullptr;
            if (wait == nullptr || wait->queue == kNoStorage || flagOf(*wait) != flag) {
                continue;
            }
            isCertain = isCertain && event.isCertain && event.id;
            auto& held = holders[wait->core];
            if (!takesAnId(*wait)) {
                held.erase({wait->queue, event.id.value_or(0)});
                continue;
            }
            // Where the slot is not known, each has its turn.
            const int slots = kernel_.sourcePlan.choices[wait->queue].versions.value_or(1);
            for (std::int64_t slot = event.id.value_or(0); slot < (event.id ? *event.id + 1 : slots); ++slot) {
                held.emplace(wait->queue, slot);
            }
            if (std::ssize(held) > ids) {
                return describe(*wait, ids, isCertain);
            }
        }
        return std::nullopt;
    }

    Diagnostic describe(const Wait& wait, int ids, bool isCertain) const {
        const auto [from, to] = flagOf(wait);
        Diagnostic problem = problemOf(
            kernel_, wait.queue, Code::TooManySlots,
            Message("a slot of {} needs an event id from {} to {}, and other slots hold all {}",
                    kernel_.storages[wait.queue].name, pipeName(from), pipeName(to), ids),
            wait.kind == Wait::Kind::Free
                ? Message(
                      "A freed slot keeps its id until it is allocated again. Use fewer slots, or call FreeAllEvent "
                      "on a queue that is done.")
                : Message("A slot keeps its id from EnQue to DeQue."));
        problem.where = wait.point.where;
        if (!isCertain) {
            problem.severity = Severity::Doubt;
            problem.cause += "Whether the kernel comes so far depends on a value that is not known.";
        }
        return problem;
    }

    const Kernel& kernel_;
    const Trace& trace_;
};

}  // namespace

void addTraceFindings(Kernel& kernel) {
    addBadAccesses(kernel);
    if (std::optional<Diagnostic> problem = EventIdCheck(kernel).run()) {
        kernel.findings.push_back({std::move(*problem)});
    }
}

}  // namespace tileplan::ascend_c
