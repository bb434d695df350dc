#include "planner_core/frontend/cpp/run/tracer.h"

#include <algorithm>
#include <span>

#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

Tracer::Tracer(const Sources& sources, Recording* recording, Core core)
    : sources_(sources), recording_(recording), trace_(recording ? &recording->trace : nullptr), core_(core) {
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
        trace_->scopes.push_back(
            {.kind = scope.kind,
             .parent = point.scope,
             .where = scope.span.file < 0 ? point.where : sources_.position(sources_.placeOf(scope.span)),
             .label = std::string(scope.label),
             .firstStep = point.nextStep,
             .firstWait = static_cast<int>(trace_->waits.size()),
             .control = keep(scope.control),
             .passes = scope.label == "pass" ? std::optional<std::int64_t>(1) : std::nullopt,
             .condition = scope.condition,
             .negated = scope.negated});
        point.scope = scope.index;
    }
    return point;
}

void Tracer::addStep(const Place& place, Step step) {
    if (const auto point = step.accesses.empty() ? std::nullopt : admit(place)) {
        std::ranges::stable_partition(step.accesses, [](const Access& one) { return one.kind != Access::Kind::Write; });
        step.where = point->where;
        step.scope = point->scope;
        step.core = core_;
        trace_->steps.push_back(std::move(step));
    }
}

void Tracer::addWait(const Place& place, Wait wait, const Formula& event) {
    if (const auto point = admit(place)) {
        wait.point = *point;
        wait.core = core_;
        wait.event = keep(event);
        trace_->waits.push_back(std::move(wait));
    }
}

void Tracer::addGap(const Place& place, Message cause, std::vector<int> allocations) {
    if (const auto point = admit(place)) {
        trace_->gaps.push_back({*point, std::move(cause), std::move(allocations)});
    }
}

TermId Tracer::keep(const Formula& formula) {
    if (!formula || trace_ == nullptr) {
        return kNoTerm;
    }
    recording_->formulas.push_back(formula);
    return static_cast<TermId>(recording_->formulas.size()) - 1;
}

void Tracer::rework(const Mark& mark, const std::function<Formula(const Formula&)>& change) {
    for (std::size_t i = mark.formulas; trace_ != nullptr && i < recording_->formulas.size(); ++i) {
        recording_->formulas[i] = change(recording_->formulas[i]);
    }
}

Formula Tracer::unknown(std::size_t repeats) {
    repeats = std::min(repeats, repeats_.size());
    return trace_ == nullptr || (repeats > 0 && !repeats_[repeats - 1])
               ? Formula()
               : Formula::unknown(++recording_->unknowns, repeats == 0 ? Formula() : repeats_[repeats - 1]);
}

Formula Tracer::steadyUnknown(std::string_view name) {
    return steady_.try_emplace(std::string(name), unknown(0)).first->second;
}

void Tracer::enterRepeat() {
    // Added to an unknown, so that no two combinations of passes give the same.
    repeats_.push_back(repeats_.empty() ? pass() : unknown() + pass());
}

Formula Tracer::pass() const {
    return Formula::pass(static_cast<int>(std::ranges::count(open_, TraceScope::Kind::Loop, &OpenScope::kind)));
}

void Tracer::setPasses(const Mark& mark, const Formula& passes) {
    if (const int index = open_[mark.depth].index; index >= 0) {
        trace_->scopes[index].control = keep(passes);
    }
}

std::pair<Formula, Formula> Tracer::addCarried(const Mark& mark, const Formula& start, const Formula& next) {
    const int loop = open_[mark.depth].index;
    if (loop < 0) {
        return {};
    }
    // Two, since an assignment may be taken to come before the steps at the end of the pass.
    const auto now = static_cast<TermId>(++recording_->unknowns);
    const auto coming = static_cast<TermId>(++recording_->unknowns);
    std::vector<Assignment>& all = trace_->assignments;
    all.push_back({trace_->scopes[loop].parent, loop, coming, keep(start)});
    all.push_back({loop, loop, now, keep(Formula::variable(coming))});
    all.push_back({loop, static_cast<int>(trace_->scopes.size()), coming, keep(next)});
    return {Formula::variable(now), Formula::variable(coming)};
}

Tracer::Mark Tracer::mark() const {
    if (trace_ == nullptr) {
        return {open_.size(), jumps_};
    }
    return {open_.size(),
            jumps_,
            trace_->scopes.size(),
            trace_->steps.size(),
            trace_->waits.size(),
            trace_->gaps.size(),
            recording_->formulas.size(),
            trace_->assignments.size()};
}

void Tracer::openLoop(const Span& span, std::string_view label) {
    open_.push_back({TraceScope::Kind::Loop, span, label});
}

void Tracer::openArm(const Span& span, std::size_t arm, std::size_t arms, const Formula& condition) {
    if (arms != 2) {
        open_.push_back({TraceScope::Kind::Branch, span, "case"});
        return;
    }
    if (arm == 0) {
        conditions_.resize(open_.size());
        conditions_.push_back(nextCondition_++);
    }
    open_.push_back(
        {TraceScope::Kind::Branch, span, arm == 0 ? "if" : "else", condition, conditions_[open_.size()], arm != 0});
}

void Tracer::openChoice(const Formula& condition) {
    open_.push_back({TraceScope::Kind::Branch, {}, "if", condition});
}

void Tracer::close(const Mark& mark) {
    for (; open_.size() > mark.depth; open_.pop_back()) {
        if (open_.back().index >= 0) {
            trace_->scopes[open_.back().index].endStep = static_cast<int>(trace_->steps.size());
            trace_->scopes[open_.back().index].endWait = static_cast<int>(trace_->waits.size());
        }
    }
}

void Tracer::leave(const Mark& mark, const Formula& stays) {
    close(mark);
    if (jumps_ > mark.jumps) {
        open_.push_back({TraceScope::Kind::Branch, lastJump_, "unless left", stays});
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
    trace_->assignments.resize(mark.assignments);
    recording_->formulas.resize(mark.formulas);
}

void Tracer::jump(const Span& span) {
    ++jumps_;
    lastJump_ = span;
}

}  // namespace tileplan::ascend_c
