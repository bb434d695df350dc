#include "planner_core/frontend/cpp/run/queue_calls.h"

#include <algorithm>
#include <tuple>

#include "planner_core/frontend/cpp/run/vendor_calls.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

/// So that each has a bit.
constexpr std::int64_t kMostFollowedSlots = 62;

Formula bitOfSlot(const Formula& slot) {
    return Formula::spelled("<<", Formula::of(1), slot);
}

}  // namespace

Cell& QueueCalls::stateOf(int queue, const std::string& name) {
    Cell& cell = memory_.member(memory_.element(states_, queue), name);
    if (cell.value.isBlank()) {
        cell.value = numberValue(0);
    }
    return cell;
}

void QueueCalls::put(int queue, const std::string& name, const Formula& formula) {
    memory_.set(stateOf(queue, name), formula.constant() ? Value{.number = formula.constant()}
                                                         : Value{.wantsName = true, .formula = formula});
}

void QueueCalls::open(int queue, const Cell* pool) {
    if (queue >= 0 && tracer_.isOn()) {
        pools_[queue] = pool;
        for (const char* name : {"allocated", "busy", "queued"}) {
            put(queue, name, Formula::of(0));
        }
    }
}

bool QueueCalls::hasPlacedSlots(const Window& queue) const {
    return !queue.allocations.empty() && std::ranges::all_of(queue.allocations, [&](int index) {
        const Allocation& slot = recording_.allocations[index];
        return slot.origin == AddressOrigin::Slot && slot.name.ends_with("[0]") == (index == queue.allocations[0]);
    });
}

std::int64_t QueueCalls::slotsOf(const Window& queue) const {
    if (queue.allocations.empty() || hasPlacedSlots(queue)) {
        return std::ssize(queue.allocations);
    }
    // Of several queues it is not followed how far each has come, which does not matter if each has one slot.
    const auto slotsIn = [&](int index) { return recording_.allocations[index].slots.number.value_or(0); };
    const bool areSingle = std::ranges::all_of(queue.allocations, [&](int index) { return slotsIn(index) == 1; });
    const std::int64_t slots = areSingle || queue.allocations.size() == 1 ? slotsIn(queue.allocations[0]) : 0;
    return slots <= kMostFollowedSlots ? slots : 0;
}

Formula QueueCalls::nextFree(int queue, std::int64_t slots) {
    Formula turn = get(queue, "allocated");
    turn = turn ? turn : tracer_.unknown();
    const Formula busy = get(queue, "busy");
    const auto isBusy = [&] {
        return Formula::binary(Term::Op::BitAnd, busy, bitOfSlot(turn % Formula::of(slots))).constant() > 0;
    };
    for (std::int64_t tried = 0; tried < slots && isBusy(); ++tried) {
        turn = turn + Formula::of(1);
    }
    Formula slot = turn % Formula::of(slots);
    put(queue, "allocated", turn + Formula::of(1));
    put(queue, "busy", busy.constant() ? Formula::binary(Term::Op::BitOr, busy, bitOfSlot(slot)) : Formula());
    return slot;
}

Window QueueCalls::take(std::string_view method, const Place& place, Window queue) {
    const std::int64_t slots = tracer_.isOn() ? slotsOf(queue) : 0;
    const bool allocates = method == "AllocTensor";
    Formula slot = slots == 1 ? Formula::of(0) : Formula();
    if (slots > 1 && allocates) {
        slot = nextFree(queue.allocations[0], slots);
    } else if (slots > 1) {
        const Formula queued = get(queue.allocations[0], "queued");
        const Formula last = get(queue.allocations[0], "last");
        if (queued.constant().value_or(1) > 0) {
            slot = queued.constant() == 1 ? last : (last + (Formula::of(slots + 1) - queued)) % Formula::of(slots);
        }
        put(queue.allocations[0], "queued", queued - Formula::of(1));
    }
    addWait(allocates ? Wait::Kind::Alloc : Wait::Kind::DeQue, method, place, queue, slot);
    if (!hasPlacedSlots(queue)) {
        queue.slot = slot;
    } else if (slot.constant() >= 0 && slot.constant() < slots) {
        queue.allocations = {queue.allocations[*slot.constant()]};
    } else {
        std::vector<Formula> all;
        std::ranges::transform(queue.allocations, std::back_inserter(all), Formula::of);
        queue.which = Formula::lookUp(slot, all);
    }
    return queue;
}

void QueueCalls::give(std::string_view method, const Place& place, const Window& queue, const Window& tensor) {
    const std::int64_t slots = slotsOf(queue);
    const bool isOwn = !tensor.allocations.empty() && std::ranges::includes(queue.allocations, tensor.allocations);
    Formula slot = slots == 1 ? Formula::of(0) : slots > 1 && isOwn ? tensor.slot : Formula();
    if (slots > 1 && isOwn && hasPlacedSlots(queue)) {
        for (std::int64_t i = 1; i < slots; ++i) {
            const Formula isIt =
                Formula::binary(Term::Op::Equal, facetsOf({.window = tensor})[1], Formula::of(queue.allocations[i]));
            slot = Formula::select(isIt, Formula::of(i), slot);
        }
    }
    const bool frees = method == "FreeTensor";
    if (slots > 1 && frees) {
        const Formula busy = get(queue.allocations[0], "busy");
        put(queue.allocations[0], "busy",
            busy.constant() ? Formula::binary(Term::Op::BitAnd, busy, Formula::of(-1) - bitOfSlot(slot)) : Formula());
    } else if (slots > 1) {
        put(queue.allocations[0], "last", slot);
        put(queue.allocations[0], "queued", get(queue.allocations[0], "queued") + Formula::of(1));
    }
    addWait(frees ? Wait::Kind::Free : Wait::Kind::EnQue, method, place, queue, slot);
}

void QueueCalls::addWait(Wait::Kind kind, std::string_view method, const Place& place, const Window& queue,
                         const Formula& slot) {
    if (!tracer_.isOn() || place.file <= kPreludeFile) {
        return;
    }
    // `EnQue<TPosition::VECOUT, TPosition::GM>` has pipes of its own.
    std::vector<std::int64_t> positions;
    const std::vector<std::string_view> words = templateWordsOf(sources_, place, method);
    for (const std::string_view word : words) {
        if (const auto position = positionNamed(word)) {
            positions.push_back(*position);
        }
    }
    const std::size_t queues = hasPlacedSlots(queue) ? 1 : queue.allocations.size();
    bool isKnown = slot && (queues == 1 || queue.which);
    for (std::size_t i = 0; i < queues; ++i) {
        Wait wait{.kind = kind, .queue = queue.allocations[i]};
        std::tie(wait.from, wait.to) =
            positions.empty() ? recording_.allocations[wait.queue].pipes
            : positions.size() == 2 && poolOfPosition(positions[0]) != poolOfPosition(positions[1])
                ? pipesOfQueue(positions[0], positions[1])
                : PipeOrder();
        isKnown = isKnown && wait.from != Pipe::Unknown;
        const Tracer::Mark mark = tracer_.mark();
        if (queues > 1) {
            tracer_.openChoice(Formula::binary(Term::Op::Equal, queue.which, Formula::of(wait.queue)));
        }
        tracer_.addWait(place, std::move(wait), slot);
        tracer_.close(mark);
    }
    if (!isKnown) {
        tracer_.addGap(place, Message("it is not known what {} waits for", method), queue.allocations);
    }
}

void QueueCalls::drain(const Place& place, int queue) {
    const Allocation& allocation = recording_.allocations[queue];
    const std::int64_t slots = std::min(allocation.slots.number.value_or(0), kMostFollowedSlots);
    for (std::int64_t slot = 0; slot < slots && allocation.pipes.first != Pipe::Unknown; ++slot) {
        tracer_.addWait(
            place,
            {.kind = Wait::Kind::Alloc, .from = allocation.pipes.first, .to = allocation.pipes.second, .queue = queue},
            Formula::of(slot));
    }
}

void QueueCalls::reset(const Place& place, const Cell* pool) {
    for (const auto& [queue, owner] : pools_) {
        if (owner == pool) {
            drain(place, queue);
        }
    }
}

}  // namespace tileplan::ascend_c
