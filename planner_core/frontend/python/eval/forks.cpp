#include <algorithm>
#include <map>

#include "planner_core/frontend/python/eval/eval.h"

// An opaque condition is walked both ways. Each assignment on the way is logged, so that one side can be undone before
// the other begins; the two are then merged. If only one side jumps away, its fork stays open over the code that the
// other side goes on to, until the jump lands.
namespace tileplan::py {
namespace {

/// A jump that was taken only under `condition`.
struct Escape {
    Flow until = Flow::Normal;
    Value condition;
    std::optional<Value> result;
};

struct Side {
    Flow flow = Flow::Normal;
    Value result;
    std::optional<PythonError> error;
    std::vector<Change> changes;
    Escape escape;
};

using Slot = std::pair<const Namespace*, std::string_view>;

Fork& openFork(In in, Guard guard) {
    State& state = in.state();
    return state.forks.emplace_back(Fork{guard, state.trail.size(), ++state.serial});
}

/// Ends the innermost fork and undoes its assignments. Returns the last value of each.
std::vector<Change> rewind(In in) {
    State& state = in.state();
    const std::size_t mark = state.forks.back().mark;
    std::vector<Change> changes;
    std::map<Slot, bool> seen;
    for (std::size_t index = mark; index < state.trail.size(); ++index) {
        const Change& old = state.trail[index];
        if (seen.try_emplace({old.space, old.name.text}).second) {
            changes.push_back({old.space, old.serial, old.name, old.space->find(old.name)});
        }
    }
    for (; state.trail.size() > mark; state.trail.pop_back()) {
        state.trail.back().space->set(state.trail.back().name, state.trail.back().value);
    }
    state.forks.pop_back();
    state.steps += 4 * static_cast<std::int64_t>(changes.size());
    return changes;
}

void replay(In in, const std::vector<Change>& changes) {
    for (const Change& change : changes) {
        store(in, *change.space, change.serial, change.name, change.value);
    }
}

/// A variable that only one side binds keeps that side's value: code that reads it works only if that side ran. An
/// attribute does not, since the class may have one of that name.
void mergeChanges(In in, Value condition, const std::vector<Change>& whenTrue, const std::vector<Change>& whenFalse) {
    std::vector<std::pair<Change, std::optional<Value>>> pairs;
    std::map<Slot, std::size_t> index;
    for (const Change& change : whenTrue) {
        index[{change.space, change.name.text}] = pairs.size();
        pairs.emplace_back(change, change.space->find(change.name));
    }
    for (const Change& change : whenFalse) {
        if (const auto found = index.find({change.space, change.name.text}); found != index.end()) {
            pairs[found->second].second = change.value;
        } else {
            pairs.emplace_back(change, change.value).first.value = change.space->find(change.name);
        }
    }
    for (const auto& [change, other] : pairs) {
        std::optional<Value> merged = change.value ? change.value : other;
        if (change.value && other) {
            merged = nameValue(in, change.name.text, mergeValues(in, condition, *change.value, *other), false);
        } else if (merged && !change.space->ofVariables && condition.isUnknown() && isForgettable(*merged)) {
            merged = nameValue(in, change.name.text, standingFor(in, condition, {*merged}), false);
            noteLoss(in, change.space->find(change.name) ? in.state().serial : change.serial);
        }
        if (const auto before = change.space->find(change.name);
            before && merged && isForgettable(*before) && !before->isOpaque() && !before->identical(*merged)) {
            noteLoss(in, change.serial);
        }
        const bool oneSided = merged && !(change.value && other) && condition.isUnknown();
        const auto boundIf = oneSided ? condition : change.space->conditionOf(change.name);
        store(in, *change.space, change.serial, change.name, merged);
        change.space->setCondition(change.name, boundIf);
    }
}

Value mergeUnder(In in, const Guard& guard, Value mine, Value other) {
    return guard.holds ? mergeValues(in, guard.condition, mine, other) : mergeValues(in, guard.condition, other, mine);
}

void addEscape(In in, Escape& escape, const Escape& more) {
    if (more.until == Flow::Normal) {
        return;
    }
    if (escape.until == Flow::Normal) {
        escape = more;
        return;
    }
    escape.until = std::max(escape.until, more.until);
    escape.condition = blend(in, {escape.condition, more.condition});
    if (more.result) {
        escape.result = escape.result ? mergeValues(in, escape.condition, *more.result, *escape.result) : more.result;
    }
}

/// Ends the forks above `depth`, after code that ended by `flow`. Returns the jumps that go beyond `landing`.
Escape closeForks(In in, std::size_t depth, Flow landing, Flow flow) {
    State& state = in.state();
    Escape escape;
    while (state.forks.size() > depth) {
        Fork fork = std::move(state.forks.back());
        std::vector<Change> mine = rewind(in);
        if (fork.until == Flow::Return) {
            // The other side's local variables ended with it.
            const Namespace* locals = &state.scope().variables;
            const auto isLocal = [&](const Change& change) { return change.space == locals; };
            std::erase_if(fork.otherChanges, isLocal);
            const auto rest = std::ranges::stable_partition(mine, isLocal);
            replay(in, {mine.begin(), rest.begin()});
            mine.erase(mine.begin(), rest.begin());
        }
        const bool holds = fork.guard.holds;
        mergeChanges(in, fork.guard.condition, holds ? mine : fork.otherChanges, holds ? fork.otherChanges : mine);
        if (fork.otherResult && flow == Flow::Return) {
            const Value result = mergeUnder(in, fork.guard, state.frame().result, *fork.otherResult);
            state.frame().result = result;
        } else if (fork.until > landing) {
            addEscape(in, escape, {fork.until, fork.guard.condition, fork.otherResult});
        }
    }
    return escape;
}

void reopen(In in, const Node* node, const Escape& escape) {
    if (escape.until != Flow::Normal) {
        Fork& fork = openFork(in, {blend(in, {escape.condition}), true, node, ++in.state().serial});
        fork.until = escape.until;
        fork.otherResult = escape.result;
    }
}

Side walk(In in, const Guard& guard, const Block& body) {
    Side side;
    if (!body) {
        return side;
    }
    State& state = in.state();
    const std::size_t depth = state.forks.size();
    openFork(in, guard);
    const AtExit abandon([&] { state.forks.resize(depth); });
    state.host.enterBranch(in, guard);
    try {
        side.flow = shielded(in, depth + 1, [&] { return descend(in, body); });
    } catch (const PythonError& error) {
        side.error = error;
    } catch (const Stuck&) {
        state.host.leaveBranch(in, guard);
        throw;
    }
    side.escape = closeForks(in, depth + 1, Flow::Normal, side.flow);
    side.result = state.frame().result;
    state.host.leaveBranch(in, guard);
    side.changes = rewind(in);
    return side;
}

/// One side of an unknown condition raised, after these changes. A handler further out would see them.
void noteRaisingSide(In in, Value condition, const PythonError& error, const std::vector<Change>& changes) {
    notePossibleError(in, condition, error.exception.isOpaque() ? nullptr : classOf(in, error.exception));
    for (const Change& change : changes) {
        noteAfterError(in, change.serial, change);
    }
}

/// Goes on with `stay`, under a fork that lasts until the jump of `gone` lands.
void linger(In in, const Guard& guard, Side& stay, Side& gone) {
    Fork& fork = openFork(in, guard);
    fork.until = gone.flow;
    fork.otherChanges = std::move(gone.changes);
    if (gone.flow == Flow::Return) {
        fork.otherResult = gone.result;
    }
    replay(in, stay.changes);
}

}  // namespace

void overwrite(In in, Namespace& space, std::uint32_t ownerSerial, const Name& name, std::optional<Value> value) {
    State& state = in.state();
    if (!state.forks.empty() && ownerSerial < state.forks.back().serial) {
        reserve(in, sizeof(Change));
        state.trail.push_back({&space, ownerSerial, name, space.find(name)});
    }
    if (!state.possibleErrors.empty()) {
        noteAfterError(in, ownerSerial, {&space, ownerSerial, name, space.find(name)});
    } else if (state.forks.empty()) {
        space.setCondition(name, std::nullopt);
    }
    space.set(name, value);
    if (space.mirror != nullptr) {
        reflect(in, space, name);
    }
}

std::optional<Value> unknownGuardOver(In in, const Object& object) {
    const auto& forks = in.state().forks;
    for (auto fork = forks.rbegin(); fork != forks.rend() && fork->serial > object.serial; ++fork) {
        ++in.state().steps;
        if (fork->guard.condition.isUnknown()) {
            return fork->guard.condition;
        }
    }
    return std::nullopt;
}

void touch(In in, Value container) {
    const Object* object = container.plain().object();
    if (const auto condition = object != nullptr ? unknownGuardOver(in, *object) : std::nullopt) {
        doubt(in, container, *condition);
    } else if (object != nullptr) {
        noteAfterError(in, object->serial, {.value = container});
    }
}

bool losesValues(In in, const std::function<void()>& round) {
    State& state = in.state();
    const std::uint32_t newest = state.serial;
    const AtExit keep([&in, before = std::exchange(state.oldestLoss, newest + 1)] { noteLoss(in, before); });
    round();
    return state.oldestLoss <= newest;
}

Value mergeValues(In in, Value condition, Value whenTrue, Value whenFalse) {
    if (whenTrue.identical(whenFalse) || (whenTrue.is(Type::Str) && whenTrue.asString() == whenFalse.asString())) {
        return whenTrue;
    }

    if (whenTrue.is(Type::Tuple) && whenFalse.is(Type::Tuple) &&
        whenTrue.asItems()->size() == whenFalse.asItems()->size()) {
        std::vector<Value> items = whenTrue.as<Sequence>()->items;
        spend(in, static_cast<std::int64_t>(items.size()));
        for (std::size_t index = 0; index < items.size(); ++index) {
            items[index] =
                descend(in, [&] { return mergeValues(in, condition, items[index], (*whenFalse.asItems())[index]); });
        }
        return in.tuple(std::move(items));
    }
    Opaque* merged = blend(in, {condition, whenTrue, whenFalse});
    merged->candidates = in.tuple({whenTrue, whenFalse});
    capture(in, *merged, *merged->candidates.asItems());
    // One of two functions of the library may be setattr().
    merged->inert = merged->inert && !whenTrue.is(Type::Builtin) && !whenFalse.is(Type::Builtin);
    return merged;
}

void notePossibleError(In in, Value condition, Class* cls) {
    State& state = in.state();
    if (state.tryDepth == 0) {
        return;
    }
    reserve(in, sizeof(PossibleError));
    state.possibleErrors.push_back({condition, cls, state.sinceError.size(), ++state.serial});
    // The log will point into their variables.
    for (const Frame* frame : state.frames) {
        in.retain(*frame->scope);
    }
}

void noteAfterError(In in, std::uint32_t serial, const Change& old) {
    State& state = in.state();
    if (!state.possibleErrors.empty() && serial < state.possibleErrors.back().serial) {
        reserve(in, sizeof(Change));
        state.sinceError.push_back(old);
    }
}

void undoPerhaps(In in, Value condition, std::span<const Change> overwritten) {
    condition = asGap(in, condition);
    for (const Change& old : overwritten) {
        spend(in, 1);
        if (old.space == nullptr && old.value->is(Type::Iterator)) {
            old.value->as<Iterator>()->doubt = standingFor(in, condition, {*old.value});
        } else if (old.space == nullptr) {
            doubt(in, *old.value, condition);
        } else {
            mergeChanges(in, condition, {old}, {});
        }
    }
}

Flow branch(In in, const Node& node, Value condition, const Block& whenTrue, const Block& whenFalse) {
    constexpr int kCost = 10;
    spend(in, kCost);
    State& state = in.state();
    const std::uint32_t id = ++state.serial;
    Side yes = walk(in, {condition, true, &node, id}, whenTrue);
    Side no = walk(in, {condition, false, &node, id}, whenFalse);
    if (yes.error || no.error) {
        const PythonError& error = yes.error ? *yes.error : *no.error;
        // A kernel is built by running both sides of a run-time condition. Of an unknown one, we follow the side
        // with which the program works.
        if ((yes.error && no.error) || condition.isRunTime()) {
            throw PythonError(error);
        }
        noteRaisingSide(in, condition, error, yes.error ? yes.changes : no.changes);
        const Side& alive = yes.error ? no : yes;
        replay(in, alive.changes);
        state.frame().result = alive.result;
        reopen(in, &node, alive.escape);
        return alive.flow;
    }
    Escape escape = yes.escape;
    addEscape(in, escape, no.escape);
    if (escape.until != Flow::Normal) {
        escape.condition = blend(in, {condition, escape.condition});
        reopen(in, &node, escape);
    }
    if (yes.flow == no.flow) {
        mergeChanges(in, condition, yes.changes, no.changes);
        if (yes.flow == Flow::Return) {
            const Value result = mergeValues(in, condition, yes.result, no.result);
            state.frame().result = result;
        }
        return yes.flow;
    }
    const bool holds = yes.flow < no.flow;
    linger(in, {condition, holds, &node, id}, holds ? yes : no, holds ? no : yes);
    return std::min(yes.flow, no.flow);
}

std::pair<std::optional<Value>, std::optional<Value>> branchValues(In in, const Node& node, Value condition,
                                                                   const Lazy& whenTrue, const Lazy& whenFalse) {
    std::pair<std::optional<Value>, std::optional<Value>> values;
    const auto into = [](std::optional<Value>& slot, const Lazy& side) {
        return !side ? Block() : [&slot, &side] {
            slot = side();
            return Flow::Normal;
        };
    };
    branch(in, node, condition, into(values.first, whenTrue), into(values.second, whenFalse));
    return values;
}

void landForks(In in, std::size_t depth, Flow landing, Flow flow) {
    const auto& forks = in.state().forks;
    if (forks.size() <= depth) {
        return;
    }
    const auto lands = [&](const Fork& fork) { return fork.until <= landing; };
    const auto first = std::find_if(forks.begin() + static_cast<std::ptrdiff_t>(depth), forks.end(), lands);
    if (first != forks.end()) {
        const Node* node = forks.back().guard.node;
        reopen(in, node, closeForks(in, first - forks.begin(), landing, flow));
    }
}

std::optional<Flow> takeOtherSide(In in, std::size_t depth, const PythonError& error) {
    constexpr int kCostOfUnwinding = 100;
    spend(in, kCostOfUnwinding);
    State& state = in.state();
    if (state.forks.size() <= depth || !state.forks.back().guard.condition.isUnknown()) {
        return std::nullopt;
    }
    const Fork fork = std::move(state.forks.back());
    noteRaisingSide(in, fork.guard.condition, error, rewind(in));
    replay(in, fork.otherChanges);
    state.frame().result = fork.otherResult.value_or(Value());
    return fork.until;
}

}  // namespace tileplan::py
