#include "planner_core/frontend/cpp/make_trace.h"

#include <map>
#include <set>

namespace tileplan::ascend_c {

Trace makeTrace(const Compilation& compilation, Recording& recording, const std::vector<Storage>& storages) {
    std::map<int, StorageId> ids{{-1, kNoStorage}};
    for (StorageId id = 0; id < std::ssize(storages); ++id) {
        for (const int index : recording.allocations[id].recordedAs) {
            ids[index] = id;
        }
    }
    // Code that never asks for its core is run once, whichever it is meant for.
    const auto settleCore = [&](Core& core) { core = recording.asksForCore ? core : Core::Any; };

    Trace trace = std::move(recording.trace);
    trace.scopes.front().endStep = static_cast<int>(trace.steps.size());
    trace.scopes.front().endWait = static_cast<int>(trace.waits.size());
    for (Step& step : trace.steps) {
        settleCore(step.core);
        for (Access& access : step.accesses) {
            access.storage = ids.at(access.storage);
            const Footprint& footprint = storages[access.storage].footprint;
            access.whole =
                footprint.certainty == Certainty::Known && access.bytes == ByteRange{0, (footprint.dataBits + 7) / 8};
            access.bytes = access.whole ? std::nullopt : access.bytes;
        }
    }
    for (Wait& wait : trace.waits) {
        settleCore(wait.core);
        wait.queue = ids.at(wait.queue);
    }
    for (TraceGap& gap : trace.gaps) {
        std::set<StorageId> reached;
        for (const int index : gap.storages) {
            reached.insert(ids.at(index));
        }
        reached.erase(kNoStorage);
        gap.storages.assign(reached.begin(), reached.end());
    }
    for (const CompileError& error : compilation.unit.errors) {
        const SourcePos where = compilation.sources.position(compilation.sources.placeOf(error.used));
        trace.gaps.push_back({{where, 0, trace.scopes.front().endStep}, {"this does not compile: {}", error.message}});
    }
    return trace;
}

}  // namespace tileplan::ascend_c
