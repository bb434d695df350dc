#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

/// Where a suspended loop stood.
enum LoopStage : std::uint8_t { InRound, InDeviceRound, InLoopElse };

class Loop {
public:
    Loop(In in, const Node& node)
        : in_(in),
          state_(in.state()),
          node_(node),
          depth_(state_.forks.size()),
          stepsBefore_(state_.steps),
          foreignBefore_(state_.foreignWork),
          found_(state_.host.found()) {}

    /// Runs all of the statement, and lands the breaks in it.
    template <class F>
    Flow run(const F& whole) {
        const Flow flow = shielded(in_, depth_, whole);
        landForks(in_, depth_, Flow::Break, flow);
        return flow == Flow::Break && !inElse_ ? Flow::Normal : flow;
    }

    Flow runFor() {
        const auto resume = takeResume(in_);
        if (resume && resume->index != InRound) {
            return resume->index == InLoopElse ? runElse() : finishDeviceLoop();
        }
        const Value iterable = resume ? resume->value : eval(in_, *node_.value);
        state_.node = &node_;
        if (const auto variable = resume ? std::nullopt : state_.host.enterLoop(in_, node_, iterable)) {
            return finishDeviceLoop(variable);
        }
        Iterator* iterator = resume ? iterable.as<Iterator>() : nullptr;
        for (bool resuming = resume.has_value();; resuming = false) {
            if (!resuming) {
                const auto next = nextElement(iterable, iterator);
                if (cause_) {
                    const Value rest = iterator != nullptr ? Value(iterator) : iterable;
                    expose(in_, {&rest, 1}, Reach::Calls, Until::Now, cause_);
                    return runUndecided(
                        iterator != nullptr && !iterable.is(Type::Range) ? standingFor(in_, *cause_, {rest}) : *cause_);
                }

                if (!next) {
                    return runElse();
                }
                assign(in_, *node_.target, *next);
            }
            if (const Flow flow = runBody(); flow != Flow::Normal) {
                return suspendAt(in_, flow, {InRound, iterator});
            }
        }
    }

    Flow runWhile() {
        const auto resume = takeResume(in_);
        if (resume && resume->index == InLoopElse) {
            return runElse();
        }
        for (bool resuming = resume.has_value();; resuming = false) {
            if (!resuming) {
                const Value condition = in_.truth(eval(in_, *node_.test));
                if (condition.isOpaque()) {
                    return runUndecided(condition);
                }
                if (condition.wide() == 0) {
                    return runElse();
                }
                if (const auto cause = reasonToStop(0)) {
                    // The body of a device loop that ends by a run-time `break` has been walked by now.
                    return cause->isRunTime() ? Flow::Normal : runUndecided(*cause);
                }
            }
            if (const Flow flow = runBody(); flow != Flow::Normal) {
                return suspendAt(in_, flow, {InRound});
            }
        }
    }

private:
    /// Sets cause_ if it is not known.
    std::optional<Value> nextElement(Value iterable, Iterator*& iterator) {
        constexpr std::size_t kMostExits = 256;
        if (iterable.isOpaque()) {
            cause_ = iterable;
            return std::nullopt;
        }
        try {
            // After a `break` under an unknown condition, an iterator of the program's own is taken over.
            iterator = iterator == nullptr             ? iterate(in_, iterable)
                       : iterable.object() == iterator ? iterate(in_, iterator)
                                                       : iterator;
            const auto next = advance(in_, *iterator);
            cause_ = next ? reasonToStop(kMostExits) : std::nullopt;
            return next;
        } catch (const Stuck& stop) {
            cause_ = blend(in_, {stop.cause, iterable.is(Type::Range) ? iterable : Value()});
            return std::nullopt;
        }
    }

    /// Why the loop is not followed further: it may have been left already, or it only computes a script's data.
    std::optional<Value> reasonToStop(std::size_t mostExits) {
        constexpr std::int64_t kSkimmedSteps = 5000;
        constexpr std::int64_t kScriptWork = 1000;
        if (state_.forks.size() > depth_ + mostExits) {
            return state_.forks.back().guard.condition;
        }
        if (const std::size_t found = state_.host.found(); found != found_) {
            found_ = found;
            stepsBefore_ = state_.steps;
            foreignBefore_ = state_.foreignWork;
        }
        const bool scriptData = state_.modulesRunning > 0 && state_.foreignWork - foreignBefore_ > kScriptWork;
        // A package may import much that the kernel has no use for.
        const bool usesUpSteps =
            state_.isImporting && state_.steps - stepsBefore_ > (state_.options.limits.steps - stepsBefore_) / 2;
        if (scriptData || usesUpSteps || (state_.pace != Pace::Exact && state_.steps - stepsBefore_ > kSkimmedSteps)) {
            state_.node = &node_;
            return asGap(in_, in_.unknown("a long loop that was not followed to its end"));
        }
        return std::nullopt;
    }

    /// Normal if the loop goes on.
    Flow runBody() {
        const std::size_t depth = state_.forks.size();
        const Flow flow = shielded(in_, depth, [&] { return execBlock(in_, node_.body); });
        landForks(in_, depth, Flow::Continue, flow);
        return flow == Flow::Continue ? Flow::Normal : flow;
    }

    Flow runElse() {
        const Flow flow = execBlock(in_, node_.orElse);
        inElse_ = true;
        return suspendAt(in_, flow, {InLoopElse});
    }

    Flow finishDeviceLoop(std::optional<Value> variable = std::nullopt) {
        Flow flow = Flow::Normal;
        try {
            if (variable) {
                assign(in_, *node_.target, *variable);
            }
            flow = runBody();
        } catch (const PythonError&) {
            state_.host.leaveLoop(in_, node_);
            throw;
        } catch (const Stuck&) {
            state_.host.leaveLoop(in_, node_);
            throw;
        }
        if (flow != Flow::Yield) {
            landForks(in_, depth_, Flow::Break, flow);
            state_.host.leaveLoop(in_, node_);
        }
        return suspendAt(in_, flow, {InDeviceRound});
    }

    /// Walks the body for any number of rounds.
    Flow runUndecided(Value condition) {
        if (condition.isUnknown()) {
            notePossibleError(in_, condition, nullptr);
            forgetCarriedValues(condition);
        }
        const Block round = [&] {
            const std::size_t depth = state_.forks.size();
            if (node_.target != nullptr) {
                assign(in_, *node_.target, blend(in_, {condition}));
            }
            const Flow flow = runBody();
            if (node_.test != nullptr && flow == Flow::Normal && condition.isUnknown()) {
                eval(in_, *node_.test);  // It may change something too.
            }
            landForks(in_, depth, Flow::Break, flow);
            return flow == Flow::Break ? Flow::Normal : flow;
        };
        walkUntilSettled(condition, round);
        if (node_.orElse.empty()) {
            return Flow::Normal;
        }
        inElse_ = true;
        return branch(in_, node_, blend(in_, {condition}), [&] { return execBlock(in_, node_.orElse); }, {});
    }

    /// A round that makes an attribute, an element or a global unknown saw its first value, so another must follow.
    void walkUntilSettled(Value condition, const Block& round) {
        constexpr int kMostWalks = 4;
        const std::size_t recorded = state_.host.recorded();
        for (int walks = 1;
             losesValues(in_, [&] { branch(in_, node_, condition, round, {}); }) && condition.isUnknown(); ++walks) {
            if (walks == kMostWalks || state_.host.recorded() != recorded) {
                skipCode(in_, node_, state_.scope(), condition);
                forgetCarriedValues(condition);
                break;
            }
        }
    }

    /// What one round leaves for the next is not known, not even in the first.
    void forgetCarriedValues(Value condition) {
        spend(in_, (node_.end - node_.begin) / 4);
        for (const Node* binder : boundNames(node_)) {
            const Name name = boundName(*binder);
            const auto old = state_.scope().variables.find(name);
            if (old && isForgettable(*old)) {
                bindName(in_, name,
                         nameValue(in_, name.text, standingFor(in_, blend(in_, {condition, *old}), {*old}), false));
            }
        }
    }

    In in_;
    State& state_;
    const Node& node_;
    std::size_t depth_;
    std::int64_t stepsBefore_;
    std::int64_t foreignBefore_;
    std::size_t found_;
    std::optional<Value> cause_;
    /// A `break` in the `else` block belongs to an outer loop.
    bool inElse_ = false;
};

}  // namespace

Flow execFor(In in, const Node& node) {
    Loop loop(in, node);
    return loop.run([&] { return loop.runFor(); });
}

Flow execWhile(In in, const Node& node) {
    Loop loop(in, node);
    return loop.run([&] { return loop.runWhile(); });
}

}  // namespace tileplan::py
