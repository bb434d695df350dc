#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "planner_core/frontend/cpp/run/formula.h"
#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/kernel/trace.h"

namespace tileplan::ascend_c {

struct Recording;

/// The most steps, waits and gaps of one kernel. One more gap stands for the rest.
inline constexpr std::size_t kMaxTraced = 20'000;

/// The label of a loop whose first passes were followed singly, and stand before it.
inline constexpr std::string_view kLaterPasses = "later passes";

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
        std::size_t formulas = 0;
        std::size_t assignments = 0;
    };

    /// With a null `recording` it records nothing.
    Tracer(const Sources& sources, Recording* recording, Core core);

    /// Whether it still records.
    bool isOn() const { return trace_ != nullptr && size() <= kMaxTraced; }
    void addStep(const Place& place, Step step);
    void addWait(const Place& place, Wait wait, const Formula& event = {});
    void addGap(const Place& place, Message cause, std::vector<int> allocations = {});

    /// What stands for a formula in the recording's trace.
    TermId keep(const Formula& formula);
    /// Changes the formulas that were kept since.
    void rework(const Mark& mark, const std::function<Formula(const Formula&)>& change);
    /// A new unknown, which may differ in each pass of so many of the repeats that are open, from the outermost on.
    Formula unknown(std::size_t repeats = SIZE_MAX);
    /// The same one for the same name, all through the run.
    Formula steadyUnknown(std::string_view name);

    /// A repeat is a loop whose body stands for many passes. Its scope is opened anew for each try at that body.
    void enterRepeat();
    void leaveRepeat() { repeats_.pop_back(); }
    /// Counts the passes of a loop that would be opened here.
    Formula pass() const;
    /// For the loop that was opened at the mark, and is still open.
    void setPasses(const Mark& mark, const Formula& passes);
    /// Likewise: makes a variable that holds `start` in its first pass, and `next` of the pass before in the others.
    /// Gives that variable, and one that holds the last `next` after the loop. Both are null if the loop is empty.
    std::pair<Formula, Formula> addCarried(const Mark& mark, const Formula& start, const Formula& next);

    Mark mark() const;
    /// `label` is "pass" for a loop that makes one.
    void openLoop(const Span& span, std::string_view label);
    /// The arms of one choice are opened in turn, from 0. Of two, the first runs if `condition` holds.
    void openArm(const Span& span, std::size_t arm, std::size_t arms, const Formula& condition);
    /// A branch that the source does not spell.
    void openChoice(const Formula& condition);
    /// Closes the scopes that were opened since.
    void close(const Mark& mark);
    /// As close(). If a jump may have left meanwhile, what follows is put in a branch, which runs if `stays` holds.
    void leave(const Mark& mark, const Formula& stays = {});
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
        Formula control;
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
    Recording* recording_;
    Trace* trace_;
    Core core_;
    /// Outermost first, so those with an index come before those without.
    std::vector<OpenScope> open_;
    /// The conditions of the open choices and of the last that was closed, by depth.
    std::vector<int> conditions_;
    int nextCondition_ = 0;
    std::size_t jumps_ = 0;
    Span lastJump_;
    /// For each open repeat: what differs in each pass of it and of those around it.
    std::vector<Formula> repeats_;
    std::map<std::string, Formula, std::less<>> steady_;
};

}  // namespace tileplan::ascend_c
