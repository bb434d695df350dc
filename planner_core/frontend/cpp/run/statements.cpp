#include <algorithm>

#include "planner_core/frontend/cpp/run/carried_values.h"
#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

constexpr std::int64_t kMaxSteps = 5'000'000;
constexpr int kMaxDepth = 1000;
/// A loop is followed pass by pass for this many steps, and then only until its variables settle.
constexpr std::int64_t kStepsOfLoop = 2'000;
constexpr std::int64_t kStepsOfAllocatingLoop = 300'000;
/// In a tiling function, whose result may depend on any loop.
constexpr std::int64_t kStepsOfTilingLoop = 1'000'000;
/// One that takes queues from an array gets so many passes more, since a queue is followed only if it is known.
constexpr int kPassesOfPickingLoop = 16;
constexpr std::int64_t kStepsOfPickingLoop = 20'000;

/// Whether the code ends in `return ge::GRAPH_FAILED`.
bool givesUp(const Node& node) {
    if (node.kind == Kind::Return) {
        return node.children[0].kind == Kind::Variable && node.children[0].number == kGraphFailed;
    }
    return (node.kind == Kind::Scope || node.kind == Kind::Block) && !node.children.empty() &&
           givesUp(node.children.back());
}

bool proceed() {
    return true;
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
    // The waits and braces that a write inserts must not change how far a loop is followed.
    const bool isInserted = isInsertableCall(node);
    stepsAside_ += isInserted || node.kind == Kind::Scope ? 1 : 0;
    if (isInserted) {
        aside([&] { evaluate(node); });
        return true;
    }
    switch (node.kind) {
        case Kind::Nothing:
        case Kind::Label:
            return true;
        case Kind::Block:
            return std::ranges::all_of(node.children, [&](const Node& child) { return execute(child); });
        case Kind::Scope:
            return executeScope(node.children);
        case Kind::Landing:
            return within(
                Kind::Goto,
                [&] { return std::ranges::all_of(node.children, [&](const Node& child) { return execute(child); }); },
                node.text);
        case Kind::Declare:
            declare(node);
            return true;
        case Kind::Become:
            frames_.back().self->type = frames_.back().self->vagueAt ? -1 : node.type;
            return true;
        case Kind::Destroy: {
            Cell& object = locate(node.children[0]);
            const bool isVirtual = node.text == "virtual" && !typeOf(node).overriders.empty();
            if (isVirtual && object.type < 0) {
                callUnseen(node, {.name = "delete", .mayBeUsers = true, .object = &object}, {});
            } else {
                destroy(node, object, isVirtual ? unit_.types[object.type] : typeOf(node));
            }
            return true;
        }
        case Kind::Try:
            return executeTry(node);
        case Kind::Throw:
            memory_.releaseAll(inspect(node.children[0]));
            thrower_ = &node;
            return false;
        case Kind::UnknownChoice: {
            const Words names = {sources_.unknownTypes[unit_.types[node.target].unknownName]};
            recording_.needs.insert(*names.begin());
            doubt(sources_.placeOf(node.span), askFor("this condition asks about a type that is not known", names));
            return true;
        }
        case Kind::Gap:
            goAstray(node);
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
        case Kind::Return:
            if (frames_.back().function->returnsReference) {
                Cell& referent = locate(node.children[0]);
                memory_.set(*frames_.back().result, {.pointer = &referent});
            } else {
                initialize(*frames_.back().result, node.children[0]);
                if (isTiling_ && frames_.back().result->value.number == kGraphFailed) {
                    Value& result = frames_.back().result->value;
                    result.madeAt = refusal_ ? refusal_ : result.madeAt;
                    noteOrigin(*frames_.back().result, node.children[0]);
                    refusal_ = result.madeAt;
                }
                // It may be one of several results, between which something unknown decides.
                if (!conditions_.empty() || !repeats_.empty()) {
                    observe(node, "return", frames_.back().result->value);
                }
            }
            return jump(node, node.kind);
        case Kind::Break:
        case Kind::Continue:
        case Kind::Goto:
            if (!targetOf(node.kind, node.text)) {
                goAstray(node);
                return true;
            }
            return jump(node, node.kind);
        default:
            evaluate(node);
            return true;
    }
}

bool Machine::executeScope(std::span<const Node> steps) {
    const std::size_t living = living_.size();
    ++scopes_;
    const bool ends = std::ranges::all_of(steps, [&](const Node& step) { return execute(step); });
    if (ends) {
        destroyWithin(scopes_ - 1);
    }
    --scopes_;
    living_.resize(living);
    return ends;
}

/// It is not followed where an exception is thrown, nor which handler takes it. Each handler starts from before the
/// body, less all that the body may have written.
bool Machine::executeTry(const Node& node) {
    const std::size_t age = memory_.age();
    const std::size_t destructibles = destructibles_;
    const Node* const earlier = std::exchange(thrower_, nullptr);
    const Node* thrower = nullptr;
    std::vector<Memory::Write> writes;
    std::vector<Arm> arms = {[&] {
        std::vector<Memory::Write>* outer = memory_.logTo(&writes);
        const bool ends = execute(node.children[0]);
        memory_.logTo(outer);
        if (outer) {
            outer->insert(outer->end(), writes.begin(), writes.end());
        }
        thrower = thrower_;
        return ends;
    }};
    for (const Node& handler : std::span(node.children).subspan(1)) {
        arms.emplace_back([&] {
            if (!thrower) {
                return false;
            }
            for (const auto& [cell, pointer] : writes) {
                if (cell->age < age) {
                    memory_.release({.pointer = pointer});
                    memory_.forget(*cell, thrower);
                }
            }
            // The destructors that ran on the way may have written anything.
            if (destructibles_ > destructibles) {
                std::ranges::for_each(frames_, [&](const Frame& frame) { escapeFrame(frame); });
                escapeGlobals();
            }
            memory_.spoil(thrower);
            return execute(handler);
        });
    }
    const bool ends = branch(node, {}, arms);
    thrower_ = thrower_ ? thrower_ : earlier;
    return ends;
}

bool Machine::executeIf(const Node& node) {
    const Value condition = evaluate(node.children[0]);
    observe(node.children[0], "if", condition);
    if (condition.number) {
        return execute(node.children[*condition.number != 0 ? 1 : 2]);
    }
    if (launch_->fails && givesUp(node.children[1])) {
        if (const std::optional<bool> fails = launch_->fails(node)) {
            return execute(node.children[*fails ? 1 : 2]);
        }
    }
    return branch(node, condition.names,
                  {[&] { return execute(node.children[1]); }, [&] { return execute(node.children[2]); }},
                  condition.formula);
}

bool Machine::executeSwitch(const Node& node) {
    const Value subject = evaluate(node.children[0]);
    observe(node, "switch", subject);
    std::vector<Arm> arms;
    Arm otherwise = proceed;
    for (auto label = node.children.begin(); label != node.children.end(); ++label) {
        const Arm arm = [this, &node, label] { return executeScope({label, node.children.end()}); };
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
    const std::int64_t limit = progress() + (isTiling_ && repeats_.empty() ? kStepsOfTilingLoop
                                             : allocates(node)             ? kStepsOfAllocatingLoop
                                             : repeats_.empty()            ? kStepsOfLoop
                                                                           : 0);
    const std::int64_t pickingLimit = progress() + kStepsOfPickingLoop;
    // A `for` has no span of its own. A wait before the loop comes before no single pass, so those get the body's.
    const Span& head = node.children[node.children[0].kind == Kind::Nothing ? 1 : 0].span;
    const Span& body = node.children[1].span.file < 0 ? head : node.children[1].span;
    if (node.number && !followPass(body, pass)) {
        return false;
    }
    for (int followed = node.number ? 1 : 0;; ++followed) {
        const Value condition = test();
        if (condition.number == 0) {
            return true;
        }
        const bool isSpent =
            progress() > limit && (followed >= kPassesOfPickingLoop || progress() > pickingLimit || !picksQueues(node));
        if (!condition.number || isSpent || !targets_.back().outcomes.empty()) {
            const Words names = condition.number ? targets_.back().condition : condition.names;
            Formula goesOn;
            const Arm passAndTest = [&] {
                if (!pass()) {
                    return false;
                }
                const std::size_t mark = memory_.mark();
                const std::size_t age = memory_.age();
                goesOn = test().formula;
                // A test such as `n-- > 0` is not the same at the start of a pass.
                for (const auto& change : memory_.changesSince(mark)) {
                    goesOn = change.first->age < age ? Formula() : goesOn;
                }
                return true;
            };
            return repeat(followed > 0 ? body : head, followed > 0 ? kLaterPasses : "loop", passAndTest, names, goesOn);
        }
        if (!followPass(body, pass)) {
            return false;
        }
    }
}

bool Machine::followPass(const Span& loop, const Arm& pass) {
    const Tracer::Mark traced = tracer_.mark();
    tracer_.openLoop(loop, "pass");
    const bool ends = pass();
    tracer_.leave(traced);
    return ends;
}

bool Machine::repeat(const Span& loop, std::string_view label, const Arm& pass, const Words& condition,
                     const Formula& test) {
    repeats_.push_back(condition);
    memory_.setLoops(repeats_.size());
    tracer_.enterRepeat();
    const Tracer::Mark traced = tracer_.mark();
    const bool isTraced = tracer_.isOn();
    // The last pass assumes the least, so the trace keeps it alone.
    const auto tracedPass = [&] {
        tracer_.undo(traced);
        tracer_.openLoop(loop, label);
        return pass();
    };
    // What a pass makes is gone by the next one.
    const std::size_t age = memory_.age();
    CarriedValues carried(memory_, tracer_, isTraced ? age : 0);
    for (bool isFirst = true;; isFirst = false) {
        const std::size_t mark = memory_.mark();
        const std::size_t escaped = memory_.escaped().size();
        const std::size_t allocations = allocationsMet_;
        const Node* const astray = astray_;
        std::vector<Memory::Changes> outcomes(1);
        // Two passes with values intact find both halves of a ping-pong pair, and what each pass allocates anew.
        for (int i = 0; (i == 0 || (i == 1 && isFirst && allocationsMet_ > allocations)) && tracedPass(); ++i) {
            outcomes.push_back(memory_.changesSince(mark));
        }
        memory_.undo(mark);
        carried.noteStarts(outcomes.back());
        const bool hasChanged = memory_.join(mark, outcomes, condition, age);
        const bool carriesMore = carried.standIn();
        const bool hasEscaped = std::ranges::any_of(std::span(memory_.escaped()).subspan(escaped),
                                                    [&](const Cell* cell) { return cell->age < age; });
        if (!hasChanged && !carriesMore && !hasEscaped && astray == astray_) {
            carried.solve(outcomes.back());
            break;
        }
    }
    tracer_.leaveRepeat();
    repeats_.pop_back();
    memory_.setLoops(repeats_.size());
    Formula passes;
    if (tracer_.mark().jumps == traced.jumps) {
        passes = carried.countPasses(test);
        passes = passes ? passes : tracer_.unknown();
    }
    tracer_.setPasses(traced, passes);
    carried.finish(traced, passes);
    tracer_.leave(traced);
    return true;
}

bool Machine::branch(const Node& at, const Words& condition, const std::vector<Arm>& arms, const Formula& isFirst) {
    const std::size_t mark = memory_.mark();
    if (isTiling_) {
        told_.push_back({"branch", {}, sources_.position(siteOf(at).place)});
    }
    const std::size_t allocations = recording_.allocations.size();
    int phase = allocators_.phase();
    std::vector<Memory::Changes> outcomes;
    conditions_.push_back(condition);
    const Tracer::Mark traced = tracer_.mark();
    Formula stays;
    for (const Arm& arm : arms) {
        const std::size_t jumps = tracer_.mark().jumps;
        tracer_.openArm(at.span, &arm - arms.data(), arms.size(), isFirst);
        // Alternatives each get a lane of their own.
        if (recording_.allocations.size() > allocations) {
            allocators_.setPhase(allocators_.addPhase("other branch", siteOf(at).place));
        }
        const std::size_t before = recording_.allocations.size();
        const int entered = allocators_.phase();
        if (arm()) {
            // What follows runs just when this arm does, if it never jumps and the other always does.
            const bool isOnlyWay = outcomes.empty() && tracer_.mark().jumps == jumps;
            stays =
                isOnlyWay ? Formula::spelled(&arm == arms.data() ? "!=" : "==", isFirst, Formula::of(0)) : Formula();
            outcomes.push_back(memory_.changesSince(mark));
            phase = allocators_.phase() == entered ? phase : allocators_.phase();
        } else if (recording_.allocations.size() > before) {
            phase = allocators_.addPhase("after the branch", siteOf(at).place);
        }
        memory_.undo(mark);
        tracer_.close(traced);
    }
    tracer_.leave(traced, stays);
    conditions_.pop_back();
    allocators_.setPhase(phase);
    memory_.join(mark, outcomes, condition, 0, isFirst);
    return !outcomes.empty();
}

bool Machine::within(Kind kind, const Arm& body, std::string_view label) {
    targets_.push_back({.kind = kind,
                        .label = label,
                        .scopes = scopes_,
                        .mark = memory_.mark(),
                        .openArms = conditions_.size() + repeats_.size(),
                        .openRepeats = repeats_.size()});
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

Machine::Target* Machine::targetOf(Kind kind, std::string_view label) {
    const auto isIt = [&](const Target& one) { return one.kind == kind && one.label == label; };
    const auto found = std::ranges::find_if(targets_.rbegin(), targets_.rend(),
                                            [&](const Target& one) { return isIt(one) || one.kind == Kind::Return; });
    return found != targets_.rend() && isIt(*found) ? &*found : nullptr;
}

bool Machine::jump(const Node& at, Kind kind) {
    const Target* const landing = targetOf(kind, kind == Kind::Goto ? std::string_view(at.text) : "");
    destroyWithin(landing->scopes);
    const auto target =
        std::ranges::find_if(targets_.rbegin(), targets_.rend(), [&](const Target& one) { return &one == landing; });
    target->isTaken = std::all_of(targets_.rbegin(), target + 1, [&](const Target& passed) {
        return passed.outcomes.empty() && passed.openArms == conditions_.size() + repeats_.size();
    });
    if (!target->isTaken) {
        tracer_.jump(at.span);
        steps_ += static_cast<std::int64_t>(memory_.mark() - target->mark) / 8;
        target->outcomes.push_back(memory_.changesSince(target->mark));
        if (repeats_.size() > target->openRepeats) {
            // Their formulas speak of the pass that is left.
            for (auto& change : target->outcomes.back()) {
                Facets facets = facetsOf(change.second);
                std::ranges::replace_if(facets, [](const Formula& one) { return !one.constant(); }, Formula());
                setFacets(change.second, facets);
            }
        }
        const std::vector<Words>& innermost = conditions_.empty() ? repeats_ : conditions_;
        if (!innermost.empty()) {
            target->condition.insert(innermost.back().begin(), innermost.back().end());
        }
    }
    return false;
}

bool Machine::picksQueues(const Node& node) {
    const auto [entry, isNew] = picking_.emplace(&node, false);
    if (isNew) {
        const std::string& type = typeOf(node).name;
        entry->second = (node.kind == Kind::Index && (type == "TQue" || type == "TQueBind")) ||
                        (node.kind == Kind::Declare && picksQueues(unit_.variables[node.target].initializer)) ||
                        std::ranges::any_of(node.children, [&](const Node& child) { return picksQueues(child); });
    }
    return entry->second;
}

bool Machine::isInsertableCall(const Node& node) const {
    const Node& call = node.kind == Kind::UnknownCall ? node.children[0] : node;
    if (call.kind != Kind::Call || unit_.functions[call.target].span.file != kPreludeFile) {
        return false;
    }
    const std::string& name = unit_.functions[call.target].name;
    return isInsertable(name == "tileplan_unknown" ? call.children[0].text : name);
}

bool Machine::allocates(const Node& node) {
    const Step step(*this);
    // Looking at code is no progress through a loop.
    ++stepsAside_;
    const auto [entry, isNew] = allocating_.emplace(&node, false);
    if (!isNew) {
        return entry->second;
    }
    const auto destroys = [&](const Type& type) { return type.destructor >= 0 && allocates(type.destructor); };
    if (node.kind == Kind::Declare) {
        const Variable& declared = unit_.variables[node.target];
        entry->second =
            allocates(declared.initializer) || destroys(unit_.types[declared.type]) || !poolOfArray(declared).empty();
    } else if (node.kind == Kind::Destroy) {
        entry->second = destroys(typeOf(node));
    } else if (node.kind == Kind::Call && node.text == "virtual") {
        entry->second = std::ranges::any_of(unit_.types, [&](const Type& type) {
            return type.overriders.contains(node.target) && allocates(type.overriders.at(node.target));
        });
    } else if (node.kind == Kind::Call || node.kind == Kind::Construct || node.kind == Kind::Function) {
        entry->second = allocates(node.target);
    } else if (node.kind == Kind::UnknownCall) {
        entry->second = typeOf(node.children[0]).kind == Type::Kind::Pointer;
    }
    entry->second =
        entry->second || std::ranges::any_of(node.children, [&](const Node& child) { return allocates(child); });
    return entry->second;
}

bool Machine::allocates(int function) {
    const Function& callee = unit_.functions[function];
    return callee.name == "tileplan_tensor" || callee.name == "tileplan_allocate" || callee.name == "tileplan_queue" ||
           callee.name == "tileplan_slot" || callee.name == "tileplan_openAllocator" ||
           callee.name == "tileplan_openPool" || allocates(callee.body) || allocates(callee.epilogue);
}

}  // namespace tileplan::ascend_c
