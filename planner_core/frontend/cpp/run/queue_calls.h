#pragma once

#include <map>
#include <string>
#include <string_view>

#include "planner_core/frontend/cpp/run/memory.h"
#include "planner_core/frontend/cpp/run/recording.h"
#include "planner_core/frontend/cpp/run/tracer.h"

namespace tileplan::ascend_c {

/// Follows which slot each call of a queue is about, and traces the waits that the call holds. A queue's state is in
/// cells, so that it follows branches and loops as any variable does.
class QueueCalls {
public:
    QueueCalls(Memory& memory, const Sources& sources, const Recording& recording, Tracer& tracer)
        : memory_(memory), sources_(sources), recording_(recording), tracer_(tracer), states_(memory.make()) {}

    /// `queue` is an index into Recording::allocations, or -1. `pool` is its TBufPool; null for the TPipe.
    void open(int queue, const Cell* pool);
    /// AllocTensor or DeQue. Gives the queue's window with the slot.
    Window take(std::string_view method, const Place& place, Window queue);
    /// EnQue or FreeTensor.
    void give(std::string_view method, const Place& place, const Window& queue, const Window& tensor);
    /// Waits until no freed slot of the queue is in use.
    void drain(const Place& place, int queue);
    /// The same for all queues of a TBufPool, or of the TPipe.
    void reset(const Place& place, const Cell* pool);
    bool isAnyOpen() const { return !pools_.empty(); }

private:
    Cell& stateOf(int queue, const std::string& name);
    Formula get(int queue, const std::string& name) { return formulaOf(stateOf(queue, name).value); }
    void put(int queue, const std::string& name, const Formula& formula);
    /// Whether it is one queue whose slots were each given an address.
    bool hasPlacedSlots(const Window& queue) const;
    /// 0 if that is not known.
    std::int64_t slotsOf(const Window& queue) const;
    Formula nextFree(int queue, std::int64_t slots);
    void addWait(Wait::Kind kind, std::string_view method, const Place& place, const Window& queue,
                 const Formula& slot);

    Memory& memory_;
    const Sources& sources_;
    const Recording& recording_;
    Tracer& tracer_;
    Cell& states_;
    /// By queue.
    std::map<int, const Cell*> pools_;
};

}  // namespace tileplan::ascend_c
