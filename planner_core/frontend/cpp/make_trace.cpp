#include "planner_core/frontend/cpp/make_trace.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "planner_core/frontend/cpp/run/tracer.h"

namespace tileplan::ascend_c {
namespace {

/// Nothing unless they are constant and have no gaps.
std::optional<ByteRange> rangeOfBursts(const Bursts& bursts, const Terms& terms) {
    const auto start = terms.valueOf(bursts.start);
    const auto length = terms.valueOf(bursts.length);
    const auto count = bursts.count == kNoTerm ? 1 : terms.valueOf(bursts.count);
    const auto fits = [](std::optional<std::int64_t> bytes) { return bytes >= 0 && bytes <= kMaxBytes; };
    if (!bursts.isExact || !fits(start) || !fits(length) || count < 1 || (count > 1 && bursts.stride > *length)) {
        return std::nullopt;
    }
    const auto last = checkedMultiply(*count - 1, bursts.stride);
    return fits(last) ? std::optional(ByteRange{*start, *start + *last + *length}) : std::nullopt;
}

/// Keeps the assignments to the variables that the trace's terms use.
void settleAssignments(Trace& trace, const std::vector<Formula>& formulas) {
    std::multimap<std::int64_t, Assignment> byVariable;
    for (const Assignment& assignment : std::exchange(trace.assignments, {})) {
        byVariable.emplace(assignment.variable, assignment);
    }
    // Their values add more terms.
    for (TermId id = 0; id < trace.terms.size() && !byVariable.empty(); ++id) {
        const Term term = trace.terms[id];
        for (auto [entry, end] = byVariable.equal_range(term.op == Term::Op::Variable ? term.value : 0); entry != end;
             ++entry) {
            const Assignment& made = entry->second;
            trace.assignments.push_back({made.scope, made.nextScope, id, formulas[made.value].addTo(trace.terms)});
        }
    }
    std::ranges::stable_sort(trace.assignments, {}, &Assignment::nextScope);
}

}  // namespace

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
    trace.autoWaits = compilation.build.insertsWaits ? AutoWaits::VectorAndScalar : AutoWaits::None;
    trace.writeChoosesIds = true;
    // False if the formula has grown too large to keep.
    const auto settleTerm = [&](TermId& term) {
        return term == kNoTerm || (term = recording.formulas[term].addTo(trace.terms)) != kNoTerm;
    };
    for (TraceScope& scope : trace.scopes) {
        settleTerm(scope.control);
        if (scope.kind == TraceScope::Kind::Loop && scope.control != kNoTerm) {
            scope.passes = trace.terms.valueOf(scope.control);
            // That keeps an added wait from being put before it, where the source has no place for one.
            scope.control = scope.label == kLaterPasses ? kNoTerm : scope.control;
        }
    }
    for (Step& step : trace.steps) {
        settleCore(step.core);
        for (Access& access : step.accesses) {
            access.storage = ids.at(access.storage);
            std::optional<Bursts>& bursts = access.bursts;
            if (bursts && !(settleTerm(bursts->start) && settleTerm(bursts->length) && settleTerm(bursts->count))) {
                bursts.reset();
            }
            // A write to one slot leaves the others as they are.
            if (bursts && recording.allocations[access.storage].slots.number == 1) {
                access.bytes = rangeOfBursts(*bursts, trace.terms);
            }
            const Footprint& footprint = storages[access.storage].footprint;
            access.whole =
                footprint.certainty == Certainty::Known && access.bytes == ByteRange{0, (footprint.dataBits + 7) / 8};
            access.bytes = access.whole ? std::nullopt : access.bytes;
        }
    }
    for (Wait& wait : trace.waits) {
        settleCore(wait.core);
        settleTerm(wait.event);
        wait.queue = ids.at(wait.queue);
    }
    settleAssignments(trace, recording.formulas);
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
