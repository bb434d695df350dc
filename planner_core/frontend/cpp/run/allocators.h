#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "planner_core/frontend/cpp/run/memory.h"
#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// As the prelude's tileplan_Rules.
struct QueueRules {
    bool isShared = false;
    Bytes bytes = 0;
    std::int64_t slots = 0;
    std::int64_t mutexesOfSlot = 0;
};

/// The rules of LocalTensor, LocalMemAllocator, TPipe and TBufPool. Their cursors are cells, so that they follow
/// branches as any variable does; their names start with `#`, as no member's can.
class Allocators {
public:
    /// `vectorCores` is how many share one cube core's L1.
    Allocators(Memory& memory, Recording& recording, const Sources& sources, std::string target, int vectorCores);

    /// Each of these gives its buffer an index into Recording::allocations, or -1 where it is none.
    /// `wanted` has all but the origin, the address and the phase.
    int state(Allocation wanted, Value address);
    int allocate(Allocation wanted, Cell& allocator);
    int queue(Allocation wanted, Cell& from, bool fromTop, const QueueRules& rules);
    int slot(Allocation wanted, Cell& from, const Value& address);
    int array(Allocation wanted);

    void openAllocator(const Site& site, Cell& allocator, std::string_view pool);
    void openPool(const Site& site, Cell& pool, const std::string& name, Cell& from, std::string_view in,
                  const Value& bytes, const Value& slots);
    void sharePool(const Site& site, Cell& pool, const std::string& name, Cell& other, const Value& slots,
                   const Value& bytes);
    void resetPool(const Site& site, Cell& pool, bool keepsStart);
    void resetPipe(const Site& site);
    /// Whether it is a TPipe that has given nothing yet, while another has. It is then the one in use.
    bool startsOtherPipe(Cell& from);
    /// Code that cannot be seen has been given the pipe.
    void lendPipe(const Site& site, const std::string& borrower);
    /// A tensor of `bytes` is cut from a buffer, at `offset`.
    void carve(const Site& site, int allocation, const Value& bytes, const Value& offset);
    /// PopStackBuffer takes what the TPipe has left of UB.
    void takeStack(const Site& site);
    void setVectorCores(int count) { vectorCores_ = count; }
    Value cursor(Cell& from);
    void seek(Cell& from, const Value& address);

    int phase() const { return phase_; }
    void setPhase(int phase) { phase_ = phase; }
    /// A new phase, named as in "Reset on line 12".
    int addPhase(const Message& what, const Place& place);

    /// Whether it is a TBufPool, and not the TPipe.
    static bool isPool(const Cell& from) { return from.members.contains("#start"); }

private:
    Cell& cursorOf(Cell& from, std::string_view pool);
    int phaseOf(Cell& from) const;
    /// Moves the cursor, and returns where it was.
    Value advance(Cell& cursor, const Value& bytes);
    void checkPool(Allocation& taken, Cell& from);
    void countSlots(Allocation& taken, Cell& from);
    /// Empty unless these bring a vector core past its last mutex id.
    Message takeMutexes(std::int64_t count);
    void checkRules(Allocation& taken, Cell& from, const QueueRules& rules);
    void checkBothEndsOfL1(Allocation& taken);
    /// For a problem that belongs to no one buffer.
    void complainAt(const Site& site, Code code, Message message, bool isSure = true);
    void complain(Allocation& about, Code code, Message message) const;
    int record(Allocation taken);

    Memory& memory_;
    Recording& recording_;
    const Sources& sources_;
    std::string target_;
    int vectorCores_;
    /// There is one TPipe at a time, whichever object it is called through.
    Cell& pipe_;
    int phase_ = 0;
    /// Those before it are another core's.
    std::size_t firstAllocation_;
    std::multimap<Place, int> bySite_;
    std::set<Words> doubted_;
    std::map<const Cell*, std::string> poolNames_;
};

/// The bytes of one slot, and of all; a queue's are rounded up.
Value bytesOfSlot(const Allocation& allocation);
Value bytesOf(const Allocation& allocation);

}  // namespace tileplan::ascend_c
