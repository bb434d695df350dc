#include "planner_core/analysis/runs.h"

#include <algorithm>
#include <map>
#include <random>
#include <tuple>
#include <utility>

#include "planner_core/analysis/pass_patterns.h"

namespace tileplan {
namespace {

constexpr int kMostRuns = 96;
constexpr int kLeastRuns = 4;
/// What a loop of unknown length is taken to make, where it is to be long.
constexpr std::int64_t kManyPasses = 1000;

/// The most passes of a shortened loop that may differ from each other.
constexpr std::size_t kMostPasses = 16'384;
/// How deep a condition is taken apart.
constexpr int kPremiseLevels = 4;
/// A loop that assigns to variables is not shortened unless it is longer than this.
constexpr std::int64_t kPassesWithVariables = 64;

/// What all runs of a trace have in common.
struct RunOutline {
    struct Contents {
        std::vector<int> children;
        std::vector<const Assignment*> assignments;
        /// In it or in a scope within it: any wait, a wait for another core, an assignment, and any of these or a step.
        bool waits = false;
        bool crosses = false;
        bool assigns = false;
        bool matters = false;
        /// It leaves a loop around it, or a scope within it does.
        bool exits = false;
    };

    explicit RunOutline(const Trace& read) : trace(read), patterns(read.terms), scopes(read.scopes.size()) {
        for (const Step& step : trace.steps) {
            mark(&Contents::matters, step.scope);
            mark(&Contents::waits, step.ordersBefore.empty() && step.ordersAfter.empty() ? -1 : step.scope);
        }
        for (const Wait& wait : trace.waits) {
            const bool isCross = wait.kind == Wait::Kind::SetCrossFlag || wait.kind == Wait::Kind::WaitCrossFlag;
            mark(&Contents::matters, wait.point.scope);
            mark(&Contents::waits, wait.point.scope);
            mark(&Contents::crosses, isCross ? wait.point.scope : -1);
        }
        for (const Assignment& assignment : trace.assignments) {
            mark(&Contents::matters, assignment.scope);
            mark(&Contents::assigns, assignment.scope);
            scopes[assignment.scope].assignments.push_back(&assignment);
        }
        for (int scope = 1; scope < std::ssize(scopes); ++scope) {
            const int loop = trace.scopes[scope].leaves;
            for (int inner = scope; loop >= 0 && inner > loop; inner = trace.scopes[inner].parent) {
                scopes[inner].exits = true;
            }
            mark(&Contents::matters, loop >= 0 ? scope : -1);
        }
        for (TermId id = 0; id < trace.terms.size(); ++id) {
            if (trace.terms[id].op == Term::Op::Index) {
                indices.emplace_back(
                    id, std::max<std::int64_t>(trace.terms.valueOf(trace.terms[id].operands[0]).value_or(1), 1));
            }
        }
        for (int scope = 1; scope < std::ssize(scopes); ++scope) {
            if (scopes[scope].matters) {
                scopes[trace.scopes[scope].parent].children.push_back(scope);
            }
        }
    }

    void mark(bool Contents::* what, int scope) {
        for (; scope >= 0 && !(scopes[scope].*what); scope = trace.scopes[scope].parent) {
            scopes[scope].*what = true;
        }
    }

    const Trace& trace;
    PassPatterns patterns;
    std::vector<Contents> scopes;
    /// Each Term::Op::Index, and how many values it has.
    std::vector<std::pair<TermId, std::int64_t>> indices;
};

struct Manner {
    /// Run 0 takes the first block, long loops and every `if`. Run 1 takes the last block and short loops. The rest are
    /// random.
    int number = 0;
    /// Each condition is chosen on its own, which reaches code that no one value of an unknown does.
    bool isLoose = false;
    /// The loops that wait for another core are not shortened.
    bool keepsStep = false;
    /// A run that is about as long, if there is one.
    const Run* like = nullptr;

    /// It goes round the code that holds nothing but waits, on whichever block does that.
    bool avoidsWaits() const { return number % kLeastRuns == 2; }
};

class Unroller {
public:
    Unroller(const RunOutline& outline, Manner manner)
        : outline_(outline), trace_(outline.trace), manner_(manner), values_(trace_.terms), random_(manner.number + 1) {
        for (const auto& [index, count] : outline.indices) {
            if (!manner.isLoose && !manner.avoidsWaits()) {
                values_.setIndex(index, manner.number == 0 ? 0 : manner.number == 1 ? count - 1 : draw(count));
            }
        }
        if (manner.like != nullptr) {
            run.events.reserve(manner.like->events.size());
            run.visits.reserve(manner.like->visits.size());
        }
        runBody(0);
    }

    Run run;

    bool isFull() const { return effort_ >= kMostRunEvents; }

private:
    struct OpenLoop {
        int scope = 0;
        /// 0 unless some of its passes may be left out.
        std::int64_t sweeps = 0;
    };

    std::int64_t draw(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

    bool isAvoided(int scope) const {
        return manner_.avoidsWaits() && trace_.scopes[scope].firstStep == trace_.scopes[scope].endStep;
    }

    std::int64_t drawPasses() {
        constexpr std::int64_t kCounts[] = {kManyPasses, 3, 1, 2, 0, kManyPasses + 1};
        return kCounts[manner_.number < 2 ? manner_.number : draw(std::ssize(kCounts))];
    }

    std::int64_t choose(TermId term, std::int64_t wanted) {
        run.isGuess = true;
        const std::int64_t margin = manner_.isLoose ? 0 : std::max<std::int64_t>(drawPasses(), 1);
        return term == kNoTerm ? wanted : values_.choose(term, wanted, margin);
    }

    void runBody(int scope) {
        int step = trace_.scopes[scope].firstStep;
        int wait = trace_.scopes[scope].firstWait;
        const RunOutline::Contents& contents = outline_.scopes[scope];
        auto assignment = contents.assignments.begin();
        const auto runUpTo = [&](int endScope, int endStep, int endWait) {
            for (; assignment != contents.assignments.end() && (*assignment)->nextScope <= endScope; ++assignment) {
                values_.assign((*assignment)->variable, (*assignment)->value);
                ++effort_;
            }
            while (step < endStep || wait < endWait) {
                if (wait < endWait && (step == endStep || trace_.waits[wait].point.nextStep <= step)) {
                    addWait(wait++);
                } else {
                    addStep(step++);
                }
            }
        };
        for (const int child : contents.children) {
            const TraceScope& inner = trace_.scopes[child];
            runUpTo(child, inner.firstStep, inner.firstWait);
            const bool wasCertain = isCertain_;
            if (inner.kind == TraceScope::Kind::Loop) {
                runLoop(child);
            } else if (inner.kind == TraceScope::Kind::Branch) {
                runBranch(child);
            } else {
                runBody(child);
            }
            if (isLeaving_) {
                return;
            }
            isCertain_ = wasCertain && !mayHaveLeft_;
            step = inner.endStep;
            wait = inner.endWait;
        }
        runUpTo(static_cast<int>(trace_.scopes.size()), trace_.scopes[scope].endStep, trace_.scopes[scope].endWait);
        isLeaving_ = trace_.scopes[scope].leaves >= 0;
    }

    void runLoop(int scope) {
        const TraceScope& loop = trace_.scopes[scope];
        const TermValue known = loop.passes && loop.control == kNoTerm ? TermValue::between(*loop.passes, *loop.passes)
                                                                       : values_.of(loop.control);
        const RunOutline::Contents& contents = outline_.scopes[scope];
        const std::int64_t passes = known.isExact() ? known.low
                                    : contents.waits || contents.assigns
                                        ? choose(loop.control, isAvoided(scope) ? 0 : drawPasses())
                                        : std::clamp(kManyPasses, known.low, known.high);
        const int depth = static_cast<int>(loops_.size());
        const bool isCounted = passes <= kPassesWithVariables &&
                               (contents.assigns || (contents.crosses && outline_.scopes.front().assigns));
        const bool isShortened =
            outline_.patterns.isLong(depth, passes) && !isCounted && !(manner_.keepsStep && contents.crosses);
        const std::size_t room = (kMostRunEvents - std::min(effort_, kMostRunEvents)) /
                                 (1 + loop.endStep - loop.firstStep + loop.endWait - loop.firstWait);
        const std::vector<std::int64_t> kept =
            isShortened ? outline_.patterns.passesToRun(depth, passes, std::min(room, kMostPasses) + 1, values_)
                        : std::vector<std::int64_t>();
        if (kept.size() > std::min(room, kMostPasses)) {
            effort_ = kMostRunEvents;
        }
        const bool wasCertain = isCertain_ && !known.isGuess;
        // One whose length was chosen may make more passes than that.
        loops_.push_back({scope, !known.isExact() ? std::max(known.high, passes)
                                 : known.isGuess  ? kEndless
                                 : isShortened    ? passes
                                                  : 0});
        const bool mayHaveLeftOuter = std::exchange(mayHaveLeft_, false);
        for (std::int64_t i = 0; i < (isShortened ? std::ssize(kept) : passes) && !isFull() && !isLeaving_; ++i) {
            const std::int64_t pass = isShortened ? kept[i] : i;
            values_.setPass(depth, TermValue::between(pass, pass));
            isCertain_ = wasCertain && pass < known.low && !mayHaveLeft_;
            ++effort_;
            runBody(scope);
        }
        loops_.pop_back();
        run.leavesByGuess = run.leavesByGuess || (isLeaving_ && mayHaveLeft_);
        isLeaving_ = false;
        mayHaveLeft_ = mayHaveLeftOuter;
    }

    /// Of a condition that has no term, which is the same for both arms within one pass.
    std::uint64_t printOf(int scope) {
        const int condition = trace_.scopes[scope].condition;
        if (condition < 0 || !trace_.scopes[scope].negated || !prints_.contains(condition)) {
            prints_[condition] = ++lastPrint_;
        }
        return prints_[condition];
    }

    /// With its parts, so that `a and b` excludes `not a`.
    void assume(TermId condition, std::uint64_t print, bool holds, int levels) {
        run.premises.push_back({print, holds, premise_});
        premise_ = static_cast<int>(run.premises.size()) - 1;
        if (condition == kNoTerm || levels == 0) {
            return;
        }
        const Terms& terms = trace_.terms;
        const Term& term = terms[condition];
        const auto [first, second, third] = term.operands;
        const auto assumePart = [&](TermId part, bool truth) {
            assume(part, values_.of(part).print, truth, levels - 1);
        };
        const bool isSelect = term.op == Term::Op::Select;
        if (term.op == Term::Op::Equal && terms.valueOf(second) == 0) {
            assumePart(first, !holds);
        } else if (holds ? term.op == Term::Op::BitAnd || (isSelect && terms.valueOf(third) == 0)
                         : term.op == Term::Op::BitOr || (isSelect && terms.valueOf(second) == 1)) {
            assumePart(first, holds);
            assumePart(isSelect && !holds ? third : second, holds);
        }
    }

    bool takesArm(int scope) {
        return !isAvoided(scope) && (manner_.number <= 2 || draw(manner_.number % 2 == 0 ? 2 : 4) > 0);
    }

    /// The first run stays in its loops, so that it comes to every step.
    bool takesExit() { return manner_.number == 1 || (manner_.number > 1 && draw(3) == 0); }

    void runBranch(int scope) {
        const TraceScope& arm = trace_.scopes[scope];
        const TermValue known = values_.of(arm.control);
        std::optional<bool> truth = known.truth();
        const std::uint64_t print = arm.control == kNoTerm ? printOf(scope) : known.print;
        isCertain_ = isCertain_ && truth && !known.isGuess;
        const RunOutline::Contents& contents = outline_.scopes[scope];
        mayHaveLeft_ = mayHaveLeft_ || (contents.exits && (!truth || known.isGuess));
        if (!truth && (contents.waits || contents.assigns || contents.exits)) {
            const bool enters = contents.exits ? takesExit() : takesArm(scope);
            const std::int64_t value = choose(arm.control, enters != arm.negated ? 1 : 0);
            truth = (arm.control == kNoTerm ? truths_.try_emplace(print, value).first->second : value) != 0;
        }
        const int outer = premise_;
        if (!truth) {
            assume(arm.control, print, !arm.negated, kPremiseLevels);
        }
        if (truth != arm.negated) {
            runBody(scope);
        }
        premise_ = outer;
    }

    void addWait(int index) {
        RunEvent event{.wait = index, .premise = premise_, .isCertain = isCertain_};
        if (const TermId term = trace_.waits[index].event; term != kNoTerm) {
            const TermValue known = values_.of(term);
            event.id = known.isExact() ? known.low : choose(term, std::max<std::int64_t>(known.low, 0) + draw(2));
        }
        run.events.push_back(event);
        ++effort_;
    }

    static Reach reachOf(const Bursts& bursts, const auto& valueOf) {
        const auto limited = [](std::int64_t bytes) { return std::clamp(bytes, -kMaxBytes, kMaxBytes); };
        const TermValue start = valueOf(bursts.start);
        const Bytes length = limited(valueOf(bursts.length).high);
        const std::int64_t count = bursts.count == kNoTerm ? 1 : limited(valueOf(bursts.count).high);
        const Bytes last = limited(checkedMultiply(count - 1, bursts.stride).value_or(kMaxBytes));
        const ByteRange span{limited(start.low),
                             count < 1 || length < 1 ? limited(start.low) : limited(start.high + last + length)};
        return count > 1 && start.isExact() && length < bursts.stride ? Reach{span, bursts.stride, length}
                                                                      : Reach{span};
    }

    Visit visitOf(const Bursts& bursts) {
        // An offset needs the index that no condition has settled so far.
        for (const auto& [index, count] : outline_.indices) {
            if (!values_.of(bursts.start).isExact() && !values_.of(index).isExact()) {
                choose(index, draw(count));
            }
        }
        Visit visit{.isExact = bursts.isExact};
        visit.reach = reachOf(bursts, [&](TermId term) {
            const TermValue value = values_.of(term);
            visit.isExact = visit.isExact && value.isExact() && !value.isGuess;
            return value;
        });
        visit.swept = visit.reach;
        const PassPatterns& patterns = outline_.patterns;
        const PassPatterns::Depths drift =
            patterns.driftOf(bursts.start) | patterns.driftOf(bursts.length) | patterns.driftOf(bursts.count);
        PassPatterns::Depths widening;
        for (std::size_t depth = drift.any() ? loops_.size() : 0; depth-- > 0;) {
            if (loops_[depth].sweeps > 0 && drift[PassPatterns::bitOf(static_cast<int>(depth))]) {
                widening.set(PassPatterns::bitOf(static_cast<int>(depth)));
                visit.sweptBy = loops_[depth].scope;
            }
        }
        const auto widened = [&](TermId id) -> std::optional<TermValue> {
            const Term& term = trace_.terms[id];
            if ((patterns.driftOf(id) & widening).none()) {
                return values_.of(id);
            }
            if (term.op == Term::Op::Variable) {
                return TermValue();
            }
            return term.op == Term::Op::Pass && term.value < std::ssize(loops_)
                       ? std::optional(TermValue::between(0, loops_[term.value].sweeps - 1))
                       : std::nullopt;
        };
        if (widening.any()) {
            visit.swept = reachOf(bursts, [&](TermId term) { return values_.of(term, widened); });
        }
        return visit;
    }

    void addStep(int index) {
        const std::vector<Access>& accesses = trace_.steps[index].accesses;
        for (int access = 0; access < std::ssize(accesses); ++access) {
            constexpr Reach kAnywhere{{0, kMaxBytes}};
            const std::optional<Bursts>& bursts = accesses[access].bursts;
            Visit& visit =
                run.visits.emplace_back(bursts ? visitOf(*bursts) : Visit{.reach = kAnywhere, .swept = kAnywhere});
            visit.event = static_cast<int>(run.events.size());
            visit.access = access;
        }
        run.events.push_back({.step = index, .premise = premise_, .isCertain = isCertain_});
        ++effort_;
    }

    const RunOutline& outline_;
    const Trace& trace_;
    Manner manner_;
    TermValues values_;
    std::mt19937 random_;
    std::vector<OpenLoop> loops_;
    int premise_ = -1;
    bool isCertain_ = true;
    /// Of the innermost loop: it is being left, and whether it has been left depends on something unknown.
    bool isLeaving_ = false;
    bool mayHaveLeft_ = false;
    std::size_t effort_ = 0;
    /// For conditions that have no term.
    std::map<int, std::uint64_t> prints_;
    std::map<std::uint64_t, std::int64_t> truths_;
    std::uint64_t lastPrint_ = 0;
};

/// Whether each flag between the cores is waited for as often as it is set.
bool coresKeepStep(const Trace& trace, const Run& run) {
    std::map<std::optional<std::int64_t>, int> open;
    for (const RunEvent& event : run.events) {
        const auto is = [&](Wait::Kind kind) { return event.wait >= 0 && trace.waits[event.wait].kind == kind; };
        if (is(Wait::Kind::SetCrossFlag) || is(Wait::Kind::WaitCrossFlag)) {
            open[event.id] += is(Wait::Kind::SetCrossFlag) ? 1 : -1;
        }
    }
    return std::ranges::all_of(open, [](const auto& flag) { return flag.second == 0; });
}

bool isSameRun(const Run& a, const Run& b) {
    const auto eventKey = [](const RunEvent& event) {
        return std::tuple(event.step, event.wait, event.id, event.isCertain);
    };
    const auto visitKey = [](const Visit& visit) { return std::pair(visit.reach, visit.swept); };
    return std::ranges::equal(a.events, b.events, {}, eventKey, eventKey) &&
           std::ranges::equal(a.visits, b.visits, {}, visitKey, visitKey);
}

}  // namespace

bool Reach::meets(const Reach& other, Bytes shift) const {
    const ByteRange theirs{other.span.begin + shift, other.span.end + shift};
    const Bytes pitch = std::max(stride, other.stride);
    if (!span.overlaps(theirs) || pitch == 0 || (stride != other.stride && stride > 0 && other.stride > 0)) {
        return span.overlaps(theirs);
    }
    // Where the other's runs start, between two of these.
    const Bytes phase = ((theirs.begin - span.begin) % pitch + pitch) % pitch;
    return phase < (stride > 0 ? length : span.size()) ||
           phase + (other.stride > 0 ? other.length : theirs.size()) > pitch;
}

bool Run::exclude(const RunEvent& a, const RunEvent& b) const {
    for (int one = a.premise; one >= 0; one = premises[one].outer) {
        for (int other = b.premise; other >= 0; other = premises[other].outer) {
            if (premises[one].condition == premises[other].condition && premises[one].holds != premises[other].holds) {
                return true;
            }
        }
    }
    return false;
}

Runs::Runs(const Trace& trace, std::size_t enough) {
    const RunOutline outline(trace);
    std::vector<bool> reached(trace.steps.size());
    std::size_t events = 0;
    bool keepsStep = false;
    for (int number = 0; number < kMostRuns && (number < kLeastRuns || events < enough); ++number) {
        const bool isLoose = number % kLeastRuns == kLeastRuns - 1 && std::ranges::count(reached, false) > 0;
        Unroller unrolled(outline, {number, isLoose, keepsStep, all.empty() ? nullptr : &all.front()});
        Run run = std::move(unrolled.run);
        if (number == 0 && !coresKeepStep(trace, run)) {
            Unroller inFull(outline, {number, isLoose, true});
            keepsStep = !inFull.isFull() && coresKeepStep(trace, inFull.run);
            if (keepsStep) {
                run = std::move(inFull.run);
            }
        }
        areWhole = areWhole && !unrolled.isFull();
        events += run.events.size() + trace.terms.size();
        bool isNew = !isLoose && std::ranges::none_of(all, [&](const Run& other) { return isSameRun(run, other); });
        for (const RunEvent& event : run.events) {
            if (event.step >= 0 && !reached[event.step]) {
                reached[event.step] = isNew = true;
            }
        }
        const bool isOnlyRun = number == 0 && !run.isGuess && outline.indices.empty();
        if (isNew) {
            all.push_back(std::move(run));
        }
        if (isOnlyRun || !areWhole) {
            return;
        }
    }
}

}  // namespace tileplan
