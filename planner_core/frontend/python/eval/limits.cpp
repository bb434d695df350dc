#include <future>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {

void exceed(In in, const Message& what) {
    const State& state = in.state();
    const Node* node = state.node != nullptr ? state.node : state.frames.back()->statement;
    throw LimitError(Message("evaluation stopped: {}", what), node != nullptr ? node->position() : SourcePos{});
}

void checkLimits(In in) {
    constexpr std::int64_t kStepsBetweenChecks = 4096;
    State& state = in.state();
    if (state.options.stop.stop_requested()) {
        throw Cancelled();
    }
    const std::int64_t limit = state.options.limits.steps;
    if (state.steps > limit) {
        exceed(in, Message("it passed the limit of {} steps; is there an endless loop?", limit));
    }
    state.nextCheck = std::min(limit, state.steps + kStepsBetweenChecks);
}

void reserve(In in, std::size_t bytes) {
    State& state = in.state();
    state.heapBytes += bytes;
    if (state.heapBytes > state.options.limits.heapBytes) {
        exceed(in, Message("its values passed the limit of {} MiB", state.options.limits.heapBytes >> 20));
    }
}

void checkSize(In in, Integer size) {
    const std::size_t limit = in.state().options.limits.valueSize;
    if (size > static_cast<Integer>(limit)) {
        exceed(in, Message("a value is too large: the limit is {} elements", limit));
    }
}

void runOnNewStack(In in, const std::function<void()>& work) {
    constexpr int kCostOfAThread = 2000;
    spend(in, kCostOfAThread);
    std::async(std::launch::async, [&] {
        const Setting base(in.state().stackBase, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
        work();
    }).get();
}

}  // namespace tileplan::py
