// What the compiler refuses, or gets wrong, whatever the pins are.

#include <map>
#include <set>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/scratch_needs.h"
#include "planner_core/dialects/tilelang_ascend/storages.h"

namespace tileplan::tilelang_ascend {

namespace {

void reportNames(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel) {
    std::map<std::string_view, int> firsts;
    std::set<std::string_view> reported;
    for (const int index : draft.order) {
        const pykernel::Allocation& allocation = draft.launch.allocations[index];
        const std::string& name = allocation.buffer->name;
        if (ids[index] == kNoStorage || name.empty() || !allocation.doubts.empty()) {
            continue;
        }
        const auto [first, isNew] = firsts.try_emplace(name, index);
        if (isNew || !reported.insert(name).second) {
            continue;
        }
        // The compiler's own buffers come after the kernel's.
        const StorageId own = ids[std::min(index, first->second)];
        const StorageId other = ids[std::max(index, first->second)];
        const Storage& second = kernel.storages[other];
        const SourcePos where = kernel.storages[second.hidden ? own : other].where;
        pykernel::addFinding(
            kernel,
            {.code = Code::DuplicateName,
             .storages = {own, other},
             .where = where,
             .message = second.hidden
                            ? Message("{} is also the name of the compiler's scratch for {}", name, second.hiddenReason)
                            : Message("two buffers are named {}", name),
             .cause = "The compiler tells buffers apart by name, and stops at two of the same. A macro that allocates "
                      "gives its buffer the same name each time it is called."});
    }
}

void reportSmallScratch(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel) {
    std::set<const py::Node*> reported;
    for (const pykernel::Operation& operation : draft.launch.operations) {
        const pykernel::Operand* scratch = operation.operand("tmp");
        if (scratch == nullptr || draft.poolOf(*scratch).empty() || draft.isHidden(*scratch->part.buffer)) {
            continue;
        }
        const int index = scratch->part.buffer->allocation;
        const Storage& storage = kernel.storages[ids[index]];
        const std::optional<Bytes> room = bytesFor(storage, 1);
        const Bytes needed = handedScratchBytes(draft, operation) / (draft.facts[index].halved ? 2 : 1);
        if (room && *room < needed && reported.insert(operation.node).second) {
            pykernel::addFinding(
                kernel, {.code = Code::SmallScratch,
                         .storages = {ids[index]},
                         .where = operation.node->position(),
                         .message = Message("T.{} needs {} of scratch, and {} has {}", operation.name,
                                            formatSize(needed), storage.name, formatSize(*room)),
                         .cause = Message("The compiler does not check this, and the {} after {} are overwritten.",
                                          formatSize(needed - *room), storage.name)});
        }
    }
}

void reportShortCompares(const Draft& draft, Kernel& kernel) {
    constexpr Bytes kCompareBytes = 256;
    std::set<const py::Node*> reported;
    for (const pykernel::Operation& operation : draft.launch.operations) {
        const pykernel::Operand* input = operation.name == "tile.compare" ? operation.operand("src0") : nullptr;
        const auto type = input != nullptr ? pykernel::dataTypeOf(input->part.buffer->dtype) : std::nullopt;
        const std::int64_t elements = type && !draft.isPto ? input->part.elements().value_or(0) : 0;
        const Bytes bytes = elements > 0 && elements < kMaxBytes ? elements * ((type->bits + 7) / 8) : 0;
        if (bytes % kCompareBytes != 0 && reported.insert(operation.node).second) {
            const bool isSure = !draft.isUnsure && draft.launch.doubtsAround(operation.scope).empty();
            pykernel::addFinding(
                kernel, {.code = Code::CompilerStops,
                         .severity = isSure ? Severity::Error : Severity::Doubt,
                         .where = operation.node->position(),
                         .message = Message("T.tile.compare reads {} of {}, which is no multiple of 256 B",
                                            formatSize(bytes), input->part.buffer->name),
                         .cause = "The vector unit compares 256 B at a time, and the compiler takes no other length."});
        }
    }
}

}  // namespace

void reportRefusals(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel) {
    for (Diagnostic problem : draft.problems) {
        problem.severity = draft.isUnsure ? Severity::Doubt : problem.severity;
        pykernel::addFinding(kernel, std::move(problem));
    }
    reportNames(draft, ids, kernel);
    reportSmallScratch(draft, ids, kernel);
    reportShortCompares(draft, kernel);
}

}  // namespace tileplan::tilelang_ascend
