#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

constexpr std::int64_t kMaxSteps = 5'000'000;
constexpr int kMaxDepth = 1000;
/// A loop is followed pass by pass for this many steps, and then only until its variables settle.
constexpr std::int64_t kStepsOfLoop = 2'000;
constexpr std::int64_t kStepsOfAllocatingLoop = 300'000;

bool proceed() {
    return true;
}

/// Whether a change gives a cell that holds a tensor or an event id another one.
bool isRedirected(const Memory::Changes::value_type& change) {
    const Value& before = change.first->value;
    Window either = before.window;
    either.widen(change.second.window);
    return (!before.window.allocations.empty() && either != before.window) ||
           (before.event && before.event != change.second.event);
}

}  // namespace

Machine::Step::Step(Machine& machine) : machine_(machine) {
    if (machine.stop_.stop_requested()) {
        throw Cancelled();
    }
    if (++machine.steps_ > kMaxSteps || machine.depth_ == kMaxDepth) {
        throw Exhausted();
    }
    ++machine.depth_;
}

bool Machine::execute(const Node& node) {
    const Step step(*this);
    switch (node.kind) {
        case Kind::Nothing:
        case Kind::Label:
            return true;
        case Kind::Block:
            return std::ranges::all_of(node.children, [&](const Node& child) { return execute(child); });
        case Kind::Declare:
            declare(node.target);
            return true;
        case Kind::Field:
            initializeMember(*frames_.back().self, node);
            return true;
        case Kind::If:
            return executeIf(node);
        case Kind::Switch:
            return within(Kind::Break, [&] { return executeSwitch(node); });
        case Kind::Loop:
            return within(Kind::Break, [&] { return executeLoop(node); });
        case Kind::ForEach:
            return within(Kind::Break, [&] { return executeForEach(node); });
        case Kind::Return:
            if (frames_.back().function->returnsReference) {
                Cell& referent = locate(node.children[0]);
                memory_.set(*frames_.back().result, {.pointer = &referent});
            } else {
                initialize(*frames_.back().result, node.children[0]);
                // It may be one of several results, between which something unknown decides.
                if (!conditions_.empty() || !repeats_.empty()) {
                    observe(node, "return", frames_.back().result->value);
                }
            }
            return jump(node);
        case Kind::Break:
        case Kind::Continue:
            return jump(node);
        default:
            evaluate(node);
            return true;
    }
}

bool Machine::executeIf(const Node& node) {
    const Value condition = evaluate(node.children[0]);
    observe(node.children[0], "if", condition);
    if (condition.number) {
        return execute(node.children[*condition.number != 0 ? 1 : 2]);
    }
    return branch(node, condition.names,
                  {[&] { return execute(node.children[1]); }, [&] { return execute(node.children[2]); }});
}

bool Machine::executeSwitch(const Node& node) {
    const Value subject = evaluate(node.children[0]);
    observe(node, "switch", subject);
    std::vector<Arm> arms;
    Arm otherwise = proceed;
    for (auto label = node.children.begin(); label != node.children.end(); ++label) {
        const Arm arm = [this, &node, label] {
            return std::all_of(label, node.children.end(), [&](const Node& child) { return execute(child); });
        };
        if (label->kind == Kind::Label && !label->number) {
            otherwise = arm;
        } else if (label->kind == Kind::Label && (!subject.number || subject.number == label->number)) {
            arms.push_back(arm);
        }
    }
    arms.push_back(otherwise);
    return subject.number ? arms.front()() : branch(node, subject.names, arms);
}

bool Machine::executeLoop(const Node& node) {
    const auto test = [&] {
        Value condition = node.children[0].kind == Kind::Nothing ? numberValue(1) : evaluate(node.children[0]);
        observe(node.children[0], "while", condition);
        return condition;
    };
    const Arm pass = [&] {
        return within(Kind::Continue, [&] { return execute(node.children[1]); }) && execute(node.children[2]);
    };
    const bool takesMemory = allocates(node);
    const std::int64_t limit = progress() + (takesMemory        ? kStepsOfAllocatingLoop
                                             : repeats_.empty() ? kStepsOfLoop
                                                                : 0);
    // A `for` has no span of its own.
    const Span& span = node.children[node.children[0].kind == Kind::Nothing ? 1 : 0].span;
    if (node.number && !followPass(span, pass)) {
        return false;
    }
    for (;;) {
        const Value condition = test();
        if (condition.number == 0) {
            return true;
        }
        if (!condition.number || progress() > limit || !targets_.back().outcomes.empty()) {
            const Words names = condition.number ? targets_.back().condition : condition.names;
            return repeat(span, [&] { return test().number == 0 || pass(); }, names, takesMemory);
        }
        if (!followPass(span, pass)) {
            return false;
        }
    }
}

bool Machine::executeForEach(const Node& node) {
    const Variable& declared = unit_.variables[node.children[0].target];
    const std::vector<std::int64_t>& extents = typeOf(node.children[1]).extents;
    Cell& range = locate(node.children[1]);
    const auto pass = [&](Cell& item) {
        Cell& bound = declared.isReference ? item : memory_.make(declared.name);
        memory_.copy(bound, item, item.value);
        frames_.back().variables[node.children[0].target] = &bound;
        return within(Kind::Continue, [&] { return execute(node.children[2]); });
    };
    if (extents.empty() || (extents[0] > kStepsOfLoop / 10 && !allocates(node))) {
        Cell& any = memory_.make({}, unnamedValue());
        any.anyElementOf = declared.isReference ? &range : nullptr;
        return repeat(node.span, [&] { return pass(any); }, {}, allocates(node));
    }
    for (std::int64_t i = 0; i < extents[0]; ++i) {
        if (!followPass(node.span, [&] { return pass(memory_.member(range, fmt::format("[{}]", i))); })) {
            return false;
        }
    }
    return true;
}

bool Machine::followPass(const Span& loop, const Arm& pass) {
    const Tracer::Mark traced = tracer_.mark();
    tracer_.openLoop(loop, true);
    const bool ends = pass();
    tracer_.leave(traced);
    return ends;
}

bool Machine::repeat(const Span& loop, const Arm& pass, const Words& condition, bool allocates) {
    repeats_.push_back(condition);
    const Tracer::Mark traced = tracer_.mark();
    // The last pass assumes the least, so the trace keeps it alone.
    const auto tracedPass = [&] {
        tracer_.undo(traced);
        tracer_.openLoop(loop, false);
        return pass();
    };
    // Two passes with values intact find both halves of a ping-pong pair.
    for (int passes = allocates ? 2 : 1;; passes = 1) {
        const std::size_t mark = memory_.mark();
        std::vector<Memory::Changes> outcomes(1);
        for (int i = 0; i < passes && tracedPass(); ++i) {
            outcomes.push_back(memory_.changesSince(mark));
        }
        memory_.undo(mark);
        const bool alternates = std::ranges::any_of(outcomes.back(), isRedirected);
        if (!memory_.join(mark, outcomes, condition)) {
            if (alternates) {
                tracer_.addGap(sources_.placeOf(loop), "later passes of this loop use other tensors or event ids");
            }
            break;
        }
    }
    tracer_.leave(traced);
    repeats_.pop_back();
    return true;
}

bool Machine::branch(const Node& at, const Words& condition, const std::vector<Arm>& arms) {
    const std::size_t mark = memory_.mark();
    const std::size_t allocations = recording_.allocations.size();
    int phase = allocators_.phase();
    std::vector<Memory::Changes> outcomes;
    conditions_.push_back(condition);
    const Tracer::Mark traced = tracer_.mark();
    for (const Arm& arm : arms) {
        tracer_.openArm(at.span, &arm - arms.data(), arms.size());
        // Alternatives each get a lane of their own.
        if (recording_.allocations.size() > allocations) {
            allocators_.setPhase(allocators_.addPhase("other branch", siteOf(at).place));
        }
        const std::size_t before = recording_.allocations.size();
        const int entered = allocators_.phase();
        if (arm()) {
            outcomes.push_back(memory_.changesSince(mark));
            phase = allocators_.phase() == entered ? phase : allocators_.phase();
        } else if (recording_.allocations.size() > before) {
            phase = allocators_.addPhase("after the branch", siteOf(at).place);
        }
        memory_.undo(mark);
        tracer_.close(traced);
    }
    tracer_.leave(traced);
    conditions_.pop_back();
    allocators_.setPhase(phase);
    memory_.join(mark, outcomes, condition);
    return !outcomes.empty();
}

bool Machine::within(Kind kind, const Arm& body) {
    targets_.push_back({.kind = kind, .mark = memory_.mark(), .openArms = conditions_.size() + repeats_.size()});
    const Tracer::Mark traced = tracer_.mark();
    const bool ends = body();
    Target target = std::move(targets_.back());
    targets_.pop_back();
    tracer_.land(target.outcomes.size());
    tracer_.leave(traced);
    if (target.outcomes.empty()) {
        return ends || target.isTaken;
    }
    if (ends) {
        target.outcomes.push_back(memory_.changesSince(target.mark));
    }
    memory_.join(target.mark, target.outcomes, target.condition);
    return true;
}

bool Machine::jump(const Node& node) {
    const auto target = std::ranges::find(targets_.rbegin(), targets_.rend(), node.kind, &Target::kind);
    if (target == targets_.rend()) {
        return false;
    }
    target->isTaken = std::all_of(targets_.rbegin(), target + 1, [&](const Target& passed) {
        return passed.outcomes.empty() && passed.openArms == conditions_.size() + repeats_.size();
    });
    if (!target->isTaken) {
        tracer_.jump(node.span);
        steps_ += static_cast<std::int64_t>(memory_.mark() - target->mark) / 8;
        target->outcomes.push_back(memory_.changesSince(target->mark));
        const std::vector<Words>& innermost = conditions_.empty() ? repeats_ : conditions_;
        if (!innermost.empty()) {
            target->condition.insert(innermost.back().begin(), innermost.back().end());
        }
    }
    return false;
}

bool Machine::allocates(const Node& node) {
    const Step step(*this);
    // Looking at code is no progress through a loop.
    ++stepsAside_;
    const auto [entry, isNew] = allocating_.emplace(&node, false);
    if (!isNew) {
        return entry->second;
    }
    if (node.kind == Kind::Declare) {
        entry->second = allocates(unit_.variables[node.target].initializer);
    } else if (node.kind == Kind::Call || node.kind == Kind::Construct) {
        const Function& callee = unit_.functions[node.target];
        entry->second = callee.name == "tileplan_tensor" || callee.name == "tileplan_allocate" ||
                        callee.name == "tileplan_queue" || callee.name == "tileplan_slot" || allocates(callee.body);
    }
    entry->second =
        entry->second || std::ranges::any_of(node.children, [&](const Node& child) { return allocates(child); });
    return entry->second;
}

}  // namespace tileplan::ascend_c
