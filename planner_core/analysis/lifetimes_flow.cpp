#include "planner_core/analysis/lifetimes_flow.h"

#include <algorithm>

namespace tileplan {

namespace {

/// A storage that constant slices cut into more pieces than this is followed as one piece.
constexpr std::size_t kMaxPieces = 64;
/// In place of a step: there is none, or the value was there before the first.
constexpr int kNone = -2;
constexpr int kFromOutside = -1;

/// The steps from one event of a storage (a touch, or an end of a scope that holds one) to the next.
struct Stretch {
    int firstStep = 0;
    /// What lies between the stretch before and this one, if anything does.
    const Touch* touch = nullptr;
    bool renews = false;
    /// Whether control arrives from the stretch before, and from which other one.
    bool follows = true;
    int jumpFrom = -1;
};

class FlowBuilder {
public:
    FlowBuilder(const Trace& trace, StorageId storage) : trace_(trace), storage_(storage) {}

    std::vector<Stretch> build(const std::vector<Touch>& touches) && {
        for (const Touch& touch : touches) {
            moveTo(trace_.steps[touch.step].scope);
            stretches_.push_back({.firstStep = touch.step, .touch = &touch});
        }
        moveTo(0);
        return std::move(stretches_);
    }

private:
    struct Open {
        int scope = 0;
        /// Its first stretch.
        int entry = 0;
        /// For an `else`: the last stretch of its `if`.
        int otherArm = -1;
    };

    int last() const { return static_cast<int>(stretches_.size()) - 1; }

    bool isElseOf(int scope, int before) const {
        const TraceScope& first = trace_.scopes[before];
        const TraceScope& second = trace_.scopes[scope];
        return first.kind == TraceScope::Kind::Branch && second.kind == TraceScope::Kind::Branch &&
               first.condition >= 0 && first.condition == second.condition && first.negated != second.negated &&
               first.endStep == second.firstStep;
    }

    void moveTo(int scope) {
        std::vector<int> path;
        for (; scope > 0; scope = trace_.scopes[scope].parent) {
            path.push_back(scope);
        }
        std::ranges::reverse(path);
        std::size_t depth = 0;
        while (depth < open_.size() && depth < path.size() && open_[depth].scope == path[depth]) {
            ++depth;
        }
        int otherArm = -1;
        while (open_.size() > depth) {
            const bool elseFollows = open_.size() == depth + 1 && depth < path.size() && open_.back().otherArm < 0 &&
                                     isElseOf(path[depth], open_.back().scope);
            otherArm = elseFollows ? last() : -1;
            leave(elseFollows);
        }
        for (; depth < path.size(); ++depth) {
            const TraceScope& entered = trace_.scopes[path[depth]];
            stretches_.push_back({.firstStep = entered.firstStep,
                                  .renews = std::ranges::find(entered.renewed, storage_) != entered.renewed.end()});
            open_.push_back({path[depth], last(), otherArm});
            otherArm = -1;
        }
    }

    void leave(bool elseFollows) {
        const Open left = open_.back();
        open_.pop_back();
        const TraceScope& scope = trace_.scopes[left.scope];
        if (repeats(scope)) {
            stretches_[left.entry].jumpFrom = last();
        }
        const bool skippable =
            scope.kind == TraceScope::Kind::Branch || (scope.kind == TraceScope::Kind::Loop && !scope.passes);
        const int skip = skippable ? left.entry - 1 : -1;
        stretches_.push_back({.firstStep = scope.endStep,
                              .follows = !elseFollows,
                              .jumpFrom = left.otherArm >= 0 ? left.otherArm : skip});
        if (scope.mayBeLeft) {
            addExits(left);
        }
    }

    /// After the end of a loop: a way there from each stretch in which a scope leaves it.
    void addExits(const Open& loop) {
        const int end = last();
        for (const TraceScope& scope : trace_.scopes) {
            for (int from = loop.entry; scope.leaves == loop.scope && from < end; ++from) {
                const Stretch& stretch = stretches_[from];
                const bool hasBegun = stretch.firstStep + (stretch.touch != nullptr ? 1 : 0) <= scope.endStep;
                if (hasBegun && scope.endStep <= stretches_[from + 1].firstStep) {
                    stretches_.push_back({.firstStep = trace_.scopes[loop.scope].endStep, .jumpFrom = from});
                }
            }
        }
    }

    const Trace& trace_;
    StorageId storage_;
    std::vector<Stretch> stretches_{1};
    std::vector<Open> open_;
};

/// The places at which constant slices cut the storage, its ends included.
std::vector<Bytes> cutsOf(const Life& life) {
    std::vector<Bytes> cuts{life.data.begin, life.data.end};
    for (const Touch& touch : life.touches) {
        if (touch.bytes) {
            cuts.insert(cuts.end(), {touch.bytes->begin, touch.bytes->end});
        }
    }
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    return cuts.size() > kMaxPieces + 1 ? std::vector{life.data.begin, life.data.end} : cuts;
}

bool mayTouch(const Stretch& stretch, ByteRange piece, Access::Kind unless) {
    const Touch* touch = stretch.touch;
    return touch != nullptr && touch->kind != unless && touch->bytes.value_or(piece).overlaps(piece);
}

/// Whether the piece's value ends on the way into a stretch.
bool replaces(const Stretch& stretch, ByteRange piece) {
    const Touch* touch = stretch.touch;
    return stretch.renews || (touch != nullptr && touch->kind == Access::Kind::Write && touch->bytes &&
                              touch->bytes->intersection(piece) == piece);
}

bool adopt(int& step, int found) {
    const bool changes = step == kNone && found != kNone;
    step = changes ? found : step;
    return changes;
}

/// For each stretch, a write whose value may reach it.
std::vector<int> reachingWrites(const std::vector<Stretch>& stretches, ByteRange piece, bool written) {
    std::vector<int> writes(stretches.size(), kNone);
    writes.front() = written ? kNone : kFromOutside;
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t i = 1; i < stretches.size(); ++i) {
            const Stretch& stretch = stretches[i];
            if (mayTouch(stretch, piece, Access::Kind::Read)) {
                changed |= adopt(writes[i], stretch.touch->step);
            } else if (stretch.follows && !stretch.renews) {
                changed |= adopt(writes[i], writes[i - 1]);
            }
            if (stretch.jumpFrom >= 0) {
                changed |= adopt(writes[i], writes[stretch.jumpFrom]);
            }
        }
    }
    return writes;
}

/// For each stretch, a read that may see what the piece holds there.
std::vector<int> comingReads(const std::vector<Stretch>& stretches, ByteRange piece) {
    std::vector<int> reads(stretches.size(), kNone);
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t i = stretches.size() - 1; i > 0; --i) {
            const Stretch& stretch = stretches[i];
            if (mayTouch(stretch, piece, Access::Kind::Write)) {
                changed |= adopt(reads[i - 1], stretch.touch->step);
            } else if (stretch.follows && !replaces(stretch, piece)) {
                changed |= adopt(reads[i - 1], reads[i]);
            }
            if (stretch.jumpFrom >= 0) {
                changed |= adopt(reads[stretch.jumpFrom], reads[i]);
            }
        }
    }
    return reads;
}

}  // namespace

std::vector<Held> findHeld(const Trace& trace, StorageId storage, const Life& life) {
    std::vector<Held> held;
    const std::vector<Stretch> stretches = FlowBuilder(trace, storage).build(life.touches);
    const std::vector<Bytes> cuts = cutsOf(life);
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        const ByteRange piece{cuts[cut - 1], cuts[cut]};
        const std::vector<int> writes = reachingWrites(stretches, piece, life.written);
        const std::vector<int> reads = comingReads(stretches, piece);
        for (std::size_t i = 0; i + 1 < stretches.size(); ++i) {
            const StepRange steps{stretches[i].firstStep, stretches[i + 1].firstStep};
            if (steps.first == steps.end || writes[i] == kNone || reads[i] == kNone) {
                continue;
            }
            if (!held.empty() && held.back().bytes == piece && held.back().steps.end == steps.first &&
                held.back().write == writes[i] && held.back().read == reads[i]) {
                held.back().steps.end = steps.end;
            } else {
                held.push_back({steps, piece, writes[i], reads[i]});
            }
        }
    }
    return held;
}

}  // namespace tileplan
