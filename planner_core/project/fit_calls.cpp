#include "planner_core/project/fit_calls.h"

#include <set>
#include <span>
#include <string_view>
#include <unordered_map>

#include <fmt/format.h>

namespace tileplan {
namespace {

/// The kernel with each buffer as large as any call has it.
Kernel withLargestSizes(Kernel kernel, const ReadCalls& calls) {
    std::unordered_map<std::string_view, Footprint*> sizes;
    for (Storage& storage : kernel.storages) {
        sizes[storage.name] = &storage.footprint;
    }
    for (const ReadCall& call : calls.all) {
        for (const Storage& storage : call.kernel ? std::span(call.kernel->storages) : std::span<const Storage>()) {
            const auto own = sizes.find(storage.name);
            if (own != sizes.end() && storage.footprint.certainty == Certainty::Known &&
                storage.footprint.slotBits > own->second->slotBits) {
                *own->second = storage.footprint;
            }
        }
    }
    return kernel;
}

/// The same layout, with a pin for each buffer of a pool that the fit has changed.
FitResult withAllPinned(const Kernel& kernel, const Plan& plan, FitResult result) {
    const Plan fitted = applyChanges(kernel, plan, result.changes);
    std::set<PoolId> pools;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        if (fitted.choices[id] != plan.choices[id]) {
            pools.insert(kernel.storages[id].pool);
        }
    }
    for (const Block& block : solve(kernel, fitted).blocks) {
        const Change pin{Change::Kind::Pin, block.storage, block.offset.value_or(0)};
        if (pools.contains(kernel.storages[block.storage].pool) && block.offset && !block.pinned && !block.dropped &&
            refusalOf(kernel, pin).empty()) {
            result.changes.push_back(pin);
            ++result.newPins;
        }
    }
    result.status = FitResult::hasPlan(result.status) ? FitResult::Status::Unproven : result.status;
    result.summary = translated("The kernel fits with a pin for each buffer.");
    return result;
}

}  // namespace

FitResult fitAllCalls(const std::shared_ptr<const Kernel>& kernel, const Plan& plan, const Edits& edits,
                      const std::shared_ptr<const ReadCalls>& calls, const FitOptions& options,
                      const std::stop_token& stop) {
    FitResult own = fit(*kernel, plan, options, stop);
    if (!calls || calls->areAside || calls->all.size() < 2 || !FitResult::hasPlan(own.status)) {
        return own;
    }
    const auto verdictWith = [&](const FitResult& result) {
        const Plan changed = applyChanges(*kernel, plan, result.changes);
        return check({.kernel = kernel, .calls = calls, .edits = edits, .plan = changed, .steps = {.calls = true}},
                     stop)
            .outcome.verdict;
    };
    const Verdict first = verdictWith(own);
    if (first == Verdict::Accepted) {
        return own;
    }
    const Kernel largest = withLargestSizes(*kernel, *calls);
    FitResult shared = fit(largest, plan, options, stop);
    // The other calls may have pins of their own for the buffers that this one leaves free.
    for (const FitResult& result : {shared, withAllPinned(largest, plan, shared)}) {
        if (FitResult::hasPlan(result.status) && graver(verdictWith(result), first) != verdictWith(result)) {
            shared = result;
            shared.reasons.push_back(translated("It leaves each buffer the room that its largest call needs."));
            return shared;
        }
    }
    if (first == Verdict::Rejected && options.pool == kNoPool) {
        own.reasons.push_back(translated("This is for call {}. No one plan was found that suits all the file's calls.",
                                         kernel->call.number));
    }
    return own;
}

}  // namespace tileplan
