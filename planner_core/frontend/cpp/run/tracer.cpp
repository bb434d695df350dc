#include "planner_core/frontend/cpp/run/tracer.h"

#include <algorithm>
#include <span>

namespace tileplan::ascend_c {

Tracer::Tracer(const Sources& sources, Trace* trace, Core core) : sources_(sources), trace_(trace), core_(core) {
    if (trace_ == nullptr) {
        return;
    }
    if (trace_->scopes.empty()) {
        trace_->scopes.emplace_back();
    }
    // The other core's conditions are none of this one's.
    nextCondition_ = std::ranges::max_element(trace_->scopes, {}, &TraceScope::condition)->condition + 1;
}

std::optional<TracePoint> Tracer::admit(const Place& place) {
    if (!isOn()) {
        return std::nullopt;
    }
    TracePoint point{sources_.position(place), 0, static_cast<int>(trace_->steps.size())};
    if (size() == kMaxTraced) {
        trace_->gaps.push_back({point, "the kernel is too long to record to its end"});
        return std::nullopt;
    }
    const auto fresh = std::ranges::partition_point(open_, [](const OpenScope& scope) { return scope.index >= 0; });
    point.scope = fresh == open_.begin() ? 0 : std::prev(fresh)->index;
    for (OpenScope& scope : std::span(fresh, open_.end())) {
        scope.index = static_cast<int>(trace_->scopes.size());
        trace_->scopes.push_back({.kind = scope.kind,
                                  .parent = point.scope,
                                  .where = sources_.position(sources_.placeOf(scope.span)),
                                  .label = std::string(scope.label),
                                  .firstStep = point.nextStep,
                                  .firstWait = static_cast<int>(trace_->waits.size()),
                                  .passes = scope.isOnePass ? std::optional<std::int64_t>(1) : std::nullopt,
                                  .condition = scope.condition,
                                  .negated = scope.negated});
        point.scope = scope.index;
    }
    return point;
}

void Tracer::addStep(const Place& place, std::string operation, std::vector<Access> accesses) {
    if (const auto point = accesses.empty() ? std::nullopt : admit(place)) {
        std::ranges::stable_partition(accesses, [](const Access& one) { return one.kind != Access::Kind::Write; });
        trace_->steps.push_back({std::move(operation), point->where, point->scope, core_, std::move(accesses)});
    }
}

void Tracer::addWait(const Place& place, Wait wait, std::optional<std::int64_t> event) {
    if (const auto point = admit(place)) {
        wait.point = *point;
        wait.core = core_;
        wait.event = event ? trace_->terms.constant(*event) : kNoTerm;
        trace_->waits.push_back(std::move(wait));
    }
}

void Tracer::addGap(const Place& place, Message cause, std::vector<int> allocations) {
    if (const auto point = admit(place)) {
        trace_->gaps.push_back({*point, std::move(cause), std::move(allocations)});
    }
}

Tracer::Mark Tracer::mark() const {
    if (trace_ == nullptr) {
        return {open_.size(), jumps_};
    }
    return {open_.size(),       jumps_, trace_->scopes.size(), trace_->steps.size(), trace_->waits.size(),
            trace_->gaps.size()};
}

void Tracer::openLoop(const Span& span, bool isOnePass) {
    open_.push_back({TraceScope::Kind::Loop, span, isOnePass ? "pass" : "loop", isOnePass});
}

void Tracer::openArm(const Span& span, std::size_t arm, std::size_t arms) {
    if (arms != 2) {
        open_.push_back({TraceScope::Kind::Branch, span, "case"});
        return;
    }
    if (arm == 0) {
        conditions_.resize(open_.size());
        conditions_.push_back(nextCondition_++);
    }
    open_.push_back(
        {TraceScope::Kind::Branch, span, arm == 0 ? "if" : "else", false, conditions_[open_.size()], arm != 0});
}

void Tracer::close(const Mark& mark) {
    for (; open_.size() > mark.depth; open_.pop_back()) {
        if (open_.back().index >= 0) {
            trace_->scopes[open_.back().index].endStep = static_cast<int>(trace_->steps.size());
            trace_->scopes[open_.back().index].endWait = static_cast<int>(trace_->waits.size());
        }
    }
}

void Tracer::leave(const Mark& mark) {
    close(mark);
    if (jumps_ > mark.jumps) {
        open_.push_back({TraceScope::Kind::Branch, lastJump_, "unless left"});
    }
}

void Tracer::undo(const Mark& mark) {
    open_.resize(mark.depth);
    if (trace_ == nullptr) {
        return;
    }
    const auto isKept = [&](const OpenScope& scope) {
        return scope.index >= 0 && scope.index < static_cast<int>(mark.scopes);
    };
    for (auto scope = std::ranges::partition_point(open_, isKept); scope != open_.end() && scope->index >= 0; ++scope) {
        scope->index = -1;
    }
    trace_->scopes.resize(mark.scopes);
    trace_->steps.resize(mark.steps);
    trace_->waits.resize(mark.waits);
    trace_->gaps.resize(mark.gaps);
}

void Tracer::jump(const Span& span) {
    ++jumps_;
    lastJump_ = span;
}

}  // namespace tileplan::ascend_c
