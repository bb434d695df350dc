#include "planner_core/analysis/clobber.h"

#include <algorithm>
#include <utility>

#include "planner_core/analysis/branches.h"
#include "planner_core/hardware/chips.h"

namespace tileplan {

namespace {

using Kind = Access::Kind;
using TouchAt = std::vector<Touch>::const_iterator;

/// The most overwrites of one pair that are held against the conditions around them. A further one counts as possible.
constexpr int kMaxExcused = 64;

/// The bytes of the pool within which a part of the tenant lies; with no part, all of it.
ByteRange placeOf(const Tenant& tenant, std::optional<ByteRange> part = std::nullopt) {
    const ByteRange bytes = part.value_or(tenant.life.data);
    const bool spread = bytes == tenant.life.data && tenant.range.size() != roundUp(bytes.size(), kBlockBytes);
    return spread ? tenant.range : ByteRange{tenant.range.begin + bytes.begin, tenant.range.begin + bytes.end};
}

TouchAt firstFrom(const Life& life, int step) {
    return std::ranges::lower_bound(life.touches, step, {}, &Touch::step);
}

/// The bytes on which a write, an overwrite and a read are sure to agree. One of the three may touch a slice that is
/// known only at run time, if the other two cover every place where it can lie.
struct Agreement {
    ByteRange bytes;
    std::optional<ByteRange> slice;

    /// False if nothing sure is left.
    bool narrow(const Tenant& tenant, const std::optional<ByteRange>& part) {
        const ByteRange place = placeOf(tenant, part);
        if (!part && std::exchange(slice, place)) {
            return false;
        }
        bytes = bytes.intersection(place);
        return sure();
    }
    bool sure() const { return !bytes.empty() && slice.value_or(bytes) == bytes; }
};

/// Follows the program from one overwrite to a read of the victim that is sure to come.
class Pursuit {
public:
    Pursuit(const Trace& trace, const Tenant& victim, int overwrite)
        : trace_(trace), victim_(victim), overwrite_(overwrite), guard_(guardOf(overwrite)) {}

    std::optional<Clobber> run(Agreement lost) {
        auto next = firstFrom(victim_.life, overwrite_);
        if (!follow(next, overwrite_ + 1, lost, false)) {
            return std::nullopt;
        }
        for (int index = trace_.steps[overwrite_].scope;; index = trace_.scopes[index].parent) {
            const TraceScope& scope = trace_.scopes[index];
            if (!follow(next, scope.endStep, lost, true) || index == guard_) {
                return found_;
            }
            if (repeats(scope)) {
                auto again = firstFrom(victim_.life, scope.firstStep);
                Agreement stillLost = lost;
                follow(again, overwrite_ + 1, stillLost, true);
            }
            if (found_) {
                return found_;
            }
        }
    }

private:
    /// The innermost branch around a step, or the root.
    int guardOf(int step) const {
        int scope = trace_.steps[step].scope;
        while (scope > 0 && trace_.scopes[scope].kind != TraceScope::Kind::Branch) {
            scope = trace_.scopes[scope].parent;
        }
        return scope;
    }

    bool holds(int scope, int step) const {
        return trace_.scopes[scope].firstStep <= step && step < trace_.scopes[scope].endStep;
    }

    /// Seen from outside its loop, a sweep is a touch of the whole.
    std::optional<ByteRange> partOf(const Touch& touch) const {
        return touch.sweep >= 0 && !holds(touch.sweep, overwrite_) ? victim_.life.data : touch.bytes;
    }

    bool onSameCore(int step) const {
        const Core one = trace_.steps[step].core;
        const Core other = trace_.steps[overwrite_].core;
        return one == other || one == Core::Any || other == Core::Any;
    }

    /// Passes the victim's touches below `endStep`. False once a clobber is found, or the bytes may have been fixed.
    bool follow(TouchAt& touch, int endStep, Agreement& lost, bool readsCount) {
        for (; touch != victim_.life.touches.end() && touch->step < endStep; ++touch) {
            const ByteRange place = placeOf(victim_, touch->bytes);
            if (!place.overlaps(lost.bytes)) {
                continue;
            }
            if (touch->kind != Kind::Read) {
                const ByteRange below{lost.bytes.begin, place.begin};
                const ByteRange above{place.end, lost.bytes.end};
                lost.bytes = below.size() > above.size() ? below : above;
                if (!lost.sure()) {
                    return false;
                }
            } else if (Agreement read = lost; readsCount && guardOf(touch->step) == guard_ && onSameCore(touch->step) &&
                                              read.narrow(victim_, partOf(*touch)) && findWrite(read, touch->step)) {
                return false;
            }
        }
        return true;
    }

    /// Whether a later step has run before the overwrite, in an earlier pass.
    bool ranInEarlierPass(int step) const {
        for (int scope = trace_.steps[overwrite_].scope; scope != guard_; scope = trace_.scopes[scope].parent) {
            if (repeats(trace_.scopes[scope]) && holds(scope, step)) {
                return guardOf(step) == guard_;
            }
        }
        return false;
    }

    bool findWrite(const Agreement& read, int readStep) {
        const auto fits = [&](const Touch& touch) {
            const bool before =
                touch.step < overwrite_ ? holds(guardOf(touch.step), overwrite_) : ranInEarlierPass(touch.step);
            Agreement all = read;
            if (touch.kind == Kind::Write && before && onSameCore(touch.step) && all.narrow(victim_, partOf(touch))) {
                found_ = Clobber{touch.step, overwrite_, readStep, all.bytes};
            }
            return found_.has_value();
        };
        const std::vector<Touch>& touches = victim_.life.touches;
        const auto middle = std::make_reverse_iterator(firstFrom(victim_.life, overwrite_));
        return std::any_of(middle, touches.rend(), fits) || std::any_of(touches.rbegin(), middle, fits);
    }

    const Trace& trace_;
    const Tenant& victim_;
    int overwrite_;
    int guard_;
    std::optional<Clobber> found_;
};

bool isTouchedIn(const Life& life, const TraceScope& scope) {
    return firstFrom(life, scope.firstStep) != firstFrom(life, scope.endStep);
}

bool isLiveAt(const Life& life, int step) {
    const auto range = std::ranges::upper_bound(life.ranges, step, {}, &StepRange::end);
    return range != life.ranges.end() && range->first <= step;
}

}  // namespace

std::optional<Clobber> findSureClobber(const Trace& trace, const Tenant& victim, const Tenant& writer) {
    for (const Touch& touch : writer.life.touches) {
        const bool whole = touch.sweep >= 0 && !isTouchedIn(victim.life, trace.scopes[touch.sweep]);
        Agreement lost{placeOf(victim)};
        if (touch.kind == Kind::Write && isLiveAt(victim.life, touch.step) &&
            lost.narrow(writer, whole ? writer.life.data : touch.bytes)) {
            if (const auto clobber = Pursuit(trace, victim, touch.step).run(lost)) {
                return clobber;
            }
        }
    }
    return std::nullopt;
}

std::optional<Clobber> findPossibleClobber(const Trace& trace, const Tenant& victim, const Tenant& writer) {
    int excused = 0;
    for (const Held& held : victim.life.held) {
        for (auto touch = firstFrom(writer.life, held.steps.first);
             touch != writer.life.touches.end() && touch->step < held.steps.end; ++touch) {
            const auto lostOf = [&](const Held& one) {
                return placeOf(victim, one.bytes).intersection(placeOf(writer, touch->bytes));
            };
            if (touch->kind == Kind::Read || lostOf(held).empty()) {
                continue;
            }
            const bool stands = held.read < 0 || ++excused > kMaxExcused;
            for (const Held& left :
                 stands ? std::vector{held} : heldAcross(trace, victim.storage, victim.life, touch->step)) {
                if (!lostOf(left).empty()) {
                    return Clobber{left.write, touch->step, left.read, lostOf(left)};
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace tileplan
