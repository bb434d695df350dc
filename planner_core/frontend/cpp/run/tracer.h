#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/kernel/trace.h"

namespace tileplan::ascend_c {

/// The most steps, waits and gaps of one kernel. One more gap stands for the rest.
inline constexpr std::size_t kMaxTraced = 20'000;

/// Appends one core's run to a Trace, and keeps its scopes. A scope in which nothing is recorded is left out.
class Tracer {
public:
    /// How far the run has come.
    struct Mark {
        std::size_t depth = 0;
        std::size_t jumps = 0;
        std::size_t scopes = 0;
        std::size_t steps = 0;
        std::size_t waits = 0;
        std::size_t gaps = 0;
    };

    /// With a null `trace` it records nothing.
    Tracer(const Sources& sources, Trace* trace, Core core);

    /// Whether it still records.
    bool isOn() const { return trace_ != nullptr && size() <= kMaxTraced; }
    void addStep(const Place& place, std::string operation, std::vector<Access> accesses);
    void addWait(const Place& place, Wait wait, std::optional<std::int64_t> event = {});
    void addGap(const Place& place, Message cause, std::vector<int> allocations = {});

    Mark mark() const;
    /// A loop that makes one pass, or an unknown number.
    void openLoop(const Span& span, bool isOnePass);
    /// The arms of one choice are opened in turn, from 0.
    void openArm(const Span& span, std::size_t arm, std::size_t arms);
    /// Closes the scopes that were opened since.
    void close(const Mark& mark);
    /// As close(). If a jump may have left meanwhile, what follows is put in a branch.
    void leave(const Mark& mark);
    /// Takes back all that was recorded since. No scope that was open then may have been closed.
    void undo(const Mark& mark);
    /// A `return`, `break` or `continue` that is not certain; and the end of the code that such jumps skip.
    void jump(const Span& span);
    void land(std::size_t jumps) { jumps_ -= jumps; }

private:
    struct OpenScope {
        TraceScope::Kind kind = TraceScope::Kind::Block;
        Span span;
        std::string_view label;
        bool isOnePass = false;
        /// For a choice between two: the same number for both arms.
        int condition = -1;
        bool negated = false;
        /// An index into Trace::scopes, once it holds something.
        int index = -1;
    };

    std::size_t size() const { return trace_->steps.size() + trace_->waits.size() + trace_->gaps.size(); }
    /// Where the next record goes; nothing if there is to be none.
    std::optional<TracePoint> admit(const Place& place);

    const Sources& sources_;
    Trace* trace_;
    Core core_;
    /// Outermost first, so those with an index come before those without.
    std::vector<OpenScope> open_;
    /// The conditions of the open choices and of the last that was closed, by depth.
    std::vector<int> conditions_;
    int nextCondition_ = 0;
    std::size_t jumps_ = 0;
    Span lastJump_;
};

}  // namespace tileplan::ascend_c
