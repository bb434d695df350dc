#include "planner_core/analysis/bounds.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/pass_patterns.h"
#include "planner_core/analysis/runs.h"
#include "planner_core/base/text.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/problems.h"

namespace tileplan {
namespace {

/// What is left of a term when it is divided by `step`, where that is the same for all of its values.
class Remainders {
public:
    explicit Remainders(const Terms& terms) : terms_(terms) {}

    std::optional<Bytes> of(TermId id, Bytes step) {
        if (const auto found = known_.find({id, step}); found != known_.end()) {
            return found->second;
        }
        const Term& term = terms_[id];
        std::optional<Bytes> value = step == 1 ? 0 : terms_.valueOf(id);
        if (term.op == Term::Op::Add || term.op == Term::Op::Subtract || term.op == Term::Op::Multiply) {
            const auto a = of(term.operands[0], step);
            const auto b = of(term.operands[1], step);
            const bool isMultiple = term.op == Term::Op::Multiply && (a == 0 || b == 0);
            value = isMultiple ? 0 : a && b ? applyOperator(term.op, *a, *b) : ofProduct(term, step);
        } else if (term.op == Term::Op::Modulo && terms_.valueOf(term.operands[1]) > 0) {
            value = of(term.operands[0], *terms_.valueOf(term.operands[1]));
        }
        return known_[{id, step}] = value ? applyOperator(Term::Op::Modulo, *value, step) : std::nullopt;
    }

private:
    /// For `x * 4` and a step of 32, it is enough to know what 8 leaves of x.
    std::optional<Bytes> ofProduct(const Term& term, Bytes step) {
        const auto factor = term.op == Term::Op::Multiply ? terms_.valueOf(term.operands[1]) : std::nullopt;
        const auto rest = factor > 1 && step % *factor == 0 ? of(term.operands[0], step / *factor) : std::nullopt;
        return rest ? std::optional(*rest * *factor) : std::nullopt;
    }

    const Terms& terms_;
    std::map<std::pair<TermId, Bytes>, std::optional<Bytes>> known_;
};

class BoundsCheck {
public:
    BoundsCheck(const Kernel& kernel, std::span<const std::optional<Bytes>> rooms)
        : kernel_(kernel), trace_(*kernel.trace), rooms_(rooms), values_(trace_.terms), remainders_(trace_.terms) {
        for (TermId id = 0; id < trace_.terms.size(); ++id) {
            const Term& term = trace_.terms[id];
            Sources own{term.op == Term::Op::Unknown, term.op == Term::Op::Index};
            for (const TermId operand : term.operands) {
                own = own | sourcesOf(operand);
            }
            sources_.push_back(own);
        }
    }

    std::vector<BadAccess> run() && {
        std::vector<bool> suspects;
        for (const Step& step : trace_.steps) {
            enter(step.scope);
            suspects.push_back(std::ranges::any_of(step.accesses, [&](const Access& access) {
                return mayLeave(access) || mayBeMisaligned(access) || mayOverwriteInput(step, access);
            }));
        }
        if (std::ranges::count(suspects, true) == 0) {
            return {};
        }
        const PassPatterns patterns(trace_.terms);
        for (const bool sure : {true, false}) {
            for (const Run& run : keptFor<Runs>(kernel_).all) {
                for (const Visit& visit : run.visits) {
                    const RunEvent& event = run.events[visit.event];
                    if (suspects[event.step] && event.isCertain == sure) {
                        check(run, visit, patterns);
                    }
                }
            }
        }
        return std::move(found_);
    }

private:
    /// What a term is made of.
    struct Sources {
        bool hasUnknown = false;
        bool hasIndex = false;

        Sources operator|(Sources other) const { return {hasUnknown || other.hasUnknown, hasIndex || other.hasIndex}; }
    };

    Sources sourcesOf(TermId term) const { return term == kNoTerm ? Sources() : sources_[term]; }
    Sources sourcesOf(const Bursts& bursts) const {
        return sourcesOf(bursts.start) | sourcesOf(bursts.length) | sourcesOf(bursts.count);
    }

    /// Lets each loop around the scope be in any of its passes. Returns how many loops those are.
    int enter(int scope) {
        if (scope >= 0 && scope != entered_) {
            const TraceScope& own = trace_.scopes[scope];
            depth_ = enter(own.parent);
            if (own.kind == TraceScope::Kind::Loop) {
                const std::int64_t passes = own.passes.value_or(values_.of(own.control).high);
                values_.setPass(depth_++, TermValue::between(0, std::clamp<std::int64_t>(passes - 1, 0, kEndless)));
            }
            entered_ = scope;
        }
        return scope < 0 ? 0 : depth_;
    }

    bool mayLeave(const Access& access) {
        if (!access.bursts || !access.bursts->isExact || !rooms_[access.storage] ||
            sourcesOf(*access.bursts).hasUnknown) {
            return false;
        }
        const Bursts& bursts = *access.bursts;
        const std::int64_t count = bursts.count == kNoTerm ? 1 : values_.of(bursts.count).high;
        const Bytes last = std::min(checkedMultiply(count - 1, bursts.stride).value_or(kEndless), kEndless);
        const TermValue start = values_.of(bursts.start);
        return start.low < 0 || last > *rooms_[access.storage] - start.high - values_.of(bursts.length).high;
    }

    bool mayBeMisaligned(const Access& access) {
        if (!access.bursts || access.bursts->alignment <= 1) {
            return false;
        }
        const std::optional<Bytes> rest = remainders_.of(access.bursts->start, access.bursts->alignment);
        return rest ? *rest != 0 : access.bursts->isExact && !sourcesOf(*access.bursts).hasUnknown;
    }

    static bool mayOverwriteInput(const Step& step, const Access& output) {
        const auto mayBeShifted = [&](const Access& input) {
            return input.bursts && output.bursts &&
                   (input.bursts->start != output.bursts->start || input.bursts->length != output.bursts->length);
        };
        return output.kind == Access::Kind::Write && std::ranges::any_of(step.accesses, [&](const Access& input) {
                   return input.kind == Access::Kind::Read && input.storage == output.storage &&
                          (!step.worksInPlace || mayBeShifted(input));
               });
    }

    /// Whether the result reaches bytes of the input before those are read.
    static bool runsAhead(const Reach& output, const Reach& input) {
        return output.span.begin > input.span.begin ||
               (output.span.begin == input.span.begin && output.span.size() > input.span.size());
    }

    void check(const Run& run, const Visit& visit, const PassPatterns& patterns) {
        const RunEvent& event = run.events[visit.event];
        const Step& step = trace_.steps[event.step];
        const Access& access = step.accesses[visit.access];
        if (!access.bursts || visit.reach.span.empty()) {
            return;
        }
        const Bursts& bursts = *access.bursts;
        // A condition or a count that is not known may be just what keeps a rising index within its buffer.
        const bool counts =
            visit.isExact &&
            (event.isCertain ||
             (!sourcesOf(bursts).hasIndex &&
              (patterns.driftOf(bursts.start) | patterns.driftOf(bursts.length) | patterns.driftOf(bursts.count))
                  .none()));
        const ByteRange span = visit.reach.span;
        if (const auto room = rooms_[access.storage]; counts && room && (span.begin < 0 || span.end > *room)) {
            add(event, access, Code::SliceOutOfBounds, [&] { return leaving(step, access, visit.reach, *room); });
        }
        const Bytes alignment = std::max<Bytes>(bursts.alignment, 1);
        const auto rest =
            counts ? applyOperator(Term::Op::Modulo, span.begin, alignment) : remainders_.of(bursts.start, alignment);
        if (rest > 0) {
            add(event, access, Code::MisalignedSlice, [&] { return misaligned(step, access, *rest); });
        }
        if (visit.isExact && mayOverwriteInput(step, access)) {
            for (const Visit& input : std::span(&visit - visit.access, step.accesses.size())) {
                const Access& read = step.accesses[input.access];
                if (read.kind != Access::Kind::Read || read.storage != access.storage || !input.isExact ||
                    !input.reach.meets(visit.reach)) {
                    continue;
                }
                if (!step.worksInPlace) {
                    add(event, access, Code::LiveOverlap, [&] { return inPlace(step, access); });
                } else if (runsAhead(visit.reach, input.reach)) {
                    add(event, access, Code::PossibleOverlap, [&] { return shifted(step, access); });
                }
            }
        }
    }

    /// A message and its cause.
    using Wording = std::pair<Message, Message>;

    const std::string& nameOf(const Access& access) const { return kernel_.storages[access.storage].name; }

    Wording leaving(const Step& step, const Access& access, const Reach& reach, Bytes room) const {
        const Message action = access.kind == Access::Kind::Write ? Message("{} writes", step.operation)
                                                                  : Message("{} reads", step.operation);
        const Message harm = access.kind == Access::Kind::Write ? Message("It overwrites whatever lies there.")
                                                                : Message("It reads whatever lies there.");
        if (reach.span.begin < 0) {
            return {Message("{} from {} before the start of {}", action, formatSize(-reach.span.begin), nameOf(access)),
                    harm};
        }
        const Bytes stride = access.bursts->count == kNoTerm ? 0 : access.bursts->stride;
        const Message rows = stride > 0 && stride < reach.span.size()
                                 ? Message("It takes {} pieces, each {} after the one before.",
                                           (reach.span.size() + stride - 1) / stride, formatSize(stride))
                                 : Message();
        return {Message("{} {} of {}, which ends {} past its {}", action, formatRange(reach.span), nameOf(access),
                        formatSize(reach.span.end - room), formatSize(room)),
                rows + Message("Nothing stops it at the buffer's end.") + harm};
    }

    Wording misaligned(const Step& step, const Access& access, Bytes rest) const {
        const std::string alignment = formatSize(access.bursts->alignment);
        return {Message("{} starts in {} at {} past a multiple of {}", step.operation, nameOf(access), formatSize(rest),
                        alignment),
                Message("The hardware needs this operand to start at a multiple of {}.", alignment)};
    }

    Wording inPlace(const Step& step, const Access& access) const {
        return {
            Message("{} writes its result over its input in {}", step.operation, nameOf(access)),
            Message("It cannot work in place, because it reads its input after it has begun to write. Give the result "
                    "a buffer of its own.")};
    }

    Wording shifted(const Step& step, const Access& access) const {
        return {
            Message("{} may write over its input in {} before it has read it", step.operation, nameOf(access)),
            Message(
                "The result and the input overlap, and do not line up element for element. Give the result bytes of "
                "its own.")};
    }

    void add(const RunEvent& event, const Access& access, Code code, const auto& word) {
        const SourcePos& where = trace_.steps[event.step].where;
        if (found_.size() < kListedOverlaps && reported_.emplace(where.line, access.storage, code).second) {
            auto [message, cause] = word();
            Diagnostic problem = problemOf(kernel_, access.storage, code, std::move(message), std::move(cause));
            problem.where = where;
            found_.push_back({event.step, event.isCertain, std::move(problem)});
        }
    }

    const Kernel& kernel_;
    const Trace& trace_;
    std::span<const std::optional<Bytes>> rooms_;
    TermValues values_;
    Remainders remainders_;
    /// By term.
    std::vector<Sources> sources_;
    /// The scope whose loops `values_` has, and how many those are.
    int entered_ = -1;
    int depth_ = 0;
    std::set<std::tuple<int, StorageId, Code>> reported_;
    std::vector<BadAccess> found_;
};

}  // namespace

std::vector<BadAccess> findBadAccesses(const Kernel& kernel, std::span<const std::optional<Bytes>> rooms) {
    return BoundsCheck(kernel, rooms).run();
}

}  // namespace tileplan
