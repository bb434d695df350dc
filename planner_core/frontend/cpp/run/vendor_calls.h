#pragma once

#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/run/queue_calls.h"

// What the vendor's functions read, write and wait for.
namespace tileplan::ascend_c {

struct CallOperand {
    const Type& type;
    const Cell& cell;
    /// As it was before the call, which may make the cell forget it.
    Formula number;
};

/// A call whose body is not run, or one of a queue's methods.
struct VendorCall {
    std::string_view name;
    Place place;
    /// Null unless it is a method.
    const Value* object = nullptr;
    std::vector<CallOperand> operands;
    /// It may be the user's own code.
    bool mayBeUsers = false;
    /// If it is declared.
    const Function* function = nullptr;
};

/// Traces the calls of one core's run.
class VendorCalls {
public:
    VendorCalls(Memory& memory, const Sources& sources, const Recording& recording, Tracer& tracer)
        : sources_(sources), recording_(recording), tracer_(tracer), queues_(memory, sources, recording, tracer) {}

    /// Adds its step or its wait; or a gap, if it is not known and may matter. Gives what is known of its result.
    Formula trace(const VendorCall& call);
    QueueCalls& queues() { return queues_; }

private:
    void traceWait(const VendorCall& call, Wait::Kind kind);
    void traceUnknown(const VendorCall& call, bool mayReachAny);
    Formula resultOf(const VendorCall& call);

    const Sources& sources_;
    const Recording& recording_;
    Tracer& tracer_;
    QueueCalls queues_;
    /// A call has changed what the masks of vector operations, or the parameters of copies, mean.
    bool hasOtherModes_ = false;
    std::int64_t takenIds_ = 0;
};

/// Whether it is one of the calls that a write may insert.
bool isInsertable(std::string_view name);
/// Whether it is a tensor on the chip, known or not.
bool isTensor(const CallOperand& operand);
/// All that the tensors in a cell refer to, those in its members and behind its pointers included.
Window windowWithin(const Cell& cell, int levels = 3);
/// `window`, further on by so many units.
Window shifted(Window window, const Formula& units, int unitBits);
/// The N of "EVENT_IDN"; null for any other name.
Formula eventNamed(std::string_view name);
/// The words between the `<` and `>` of a call. Clang is not shown them, unless the prelude declares the function.
std::vector<std::string_view> templateWordsOf(const Sources& sources, const Place& call, std::string_view name);
/// As the text spells it, also for a type that nothing declares.
std::string_view spellingOf(const Type& type, const Sources& sources);

}  // namespace tileplan::ascend_c
