#include "planner_core/dialects/ascend_c/library_buffers.h"

#include <algorithm>

#include "planner_core/frontend/cpp/text/name_patterns.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {
namespace {

/// The calls of the vendor's that take on-chip memory, or make a tensor at an address.
const NamePatterns kTakers(
    // Matmul and the convolutions take queues from the current TPipe.
    "REGIST_MATMUL_OBJ* REGIST_CUBE_OBJ* Iterate IterateAll IterateBatch IterateNBatch GetTensorC Gemm Conv2D "
    "InitSpmBuffer "
    // These do what a LocalTensor's constructor does.
    "SetAddr MakeMemPtr Make*memPtr asc_get_phy_buf_addr");

/// Unless they are handed scratch, they take all of UB that lies after the TPipe's buffers.
const NamePatterns kStackUsers(
    "PopStackBuffer Acos Acosh AntiQuantize AscendAntiQuant AscendDequant AscendQuant Asin Asinh Atan Atanh BatchNorm "
    "BroadCast Broadcast Ceil ClampMax ClampMin ConfusionTranspose Cos Cosh CumSum DeepNorm Dequantize Digamma DropOut "
    "Erf Erfc FasterGelu* Floor Fma Fmod Frac GeGLU Gelu GroupNorm InitGlobalMemory IsInf IsNan LayerNorm* Lgamma Log2 "
    "Mean Normalize Pad PhiloxRandom Power ReGlu ReduceAll ReduceAny ReduceMean ReduceProd ReduceXorSum Rint RmsNorm "
    "Round Sigmoid Sign SimpleSoftMax Sin SinCos Sinh SoftMax Softmax* Sum SwiGLU Tan Tanh TopK TransData Trunc UnPad "
    "Welford* Xor");

bool usesStack(const Kernel& kernel, const tileplan::Step& step) {
    // Scratch is handed as a tensor of bytes.
    const auto isScratch = [&](const Access& access) { return kernel.storages[access.storage].dtype == "uint8"; };
    return kStackUsers.has(step.operation) && std::ranges::none_of(step.accesses, isScratch);
}

}  // namespace

void reportLibraryBuffers(const Sources& sources, const ReachedCode& reached, const Kernel& kernel,
                          Recording& recording) {
    const auto report = [&](const SourcePos& where, Message message, Message cause) {
        if (std::ranges::count(recording.problems, Code::LibraryBuffers, &Diagnostic::code) == 0) {
            recording.report({.code = Code::LibraryBuffers,
                              .where = where,
                              .message = std::move(message),
                              .cause = std::move(cause)});
        }
    };
    // The TPipe does not know of these.
    const auto own = std::ranges::find_if(kernel.storages, [&](const Storage& storage) {
        return kernel.pools[storage.pool].name == "UB" && storage.address.facts->origin != AddressOrigin::Pipe;
    });
    const auto reportStack = [&](const SourcePos& where, const std::string& name) {
        report(where, {"{} takes scratch that is not shown, and that may lie on {}", name, own->name},
               "It takes all of UB after the TPipe's buffers. Hand it a scratch tensor instead.");
    };
    for (const Node* name : reached.strings) {
        const SourcePos where = sources.position(sources.placeOf(name->span));
        if (kTakers.has(name->text)) {
            report(where, {"{} takes memory that is not shown", name->text}, "Its code was not read.");
        } else if (name->text == "PopStackBuffer" && own != kernel.storages.end()) {
            reportStack(where, name->text);
        }
    }
    for (const tileplan::Step& step : kernel.trace->steps) {
        if (own != kernel.storages.end() && usesStack(kernel, step)) {
            reportStack(step.where, step.operation);
        }
    }
    if (kernel.storages.empty() && !kernel.trace->gaps.empty() && !recording.mayLackBuffers() &&
        std::ranges::count(recording.problems, Severity::Doubt, &Diagnostic::severity) == 0) {
        const TraceGap& gap = kernel.trace->gaps.front();
        recording.report({.code = Code::UnknownValue,
                          .where = gap.point.where,
                          .message = {"the kernel shows no buffer, but {}", gap.cause}});
    }
}

const tileplan::Step* findUserOfReservedBytes(const Kernel& kernel) {
    if (!kernel.trace) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(kernel.trace->steps, [&](const tileplan::Step& step) {
        // One that is given a mask, and not a count.
        const bool isVectors = std::ranges::any_of(step.accesses, [](const Access& access) {
            return access.pipe == Pipe::Vector &&
                   (!access.bursts || !access.bursts->isExact || access.bursts->count != kNoTerm);
        });
        return (keepsMasksInUb(kernel.target) && isVectors) || step.operation == "Select" ||
               step.operation == "AddDeqRelu" || usesStack(kernel, step);
    });
    return found == kernel.trace->steps.end() ? nullptr : &*found;
}

}  // namespace tileplan::ascend_c
