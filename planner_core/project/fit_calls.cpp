#include "planner_core/project/fit_calls.h"

#include <span>
#include <string_view>
#include <unordered_map>

#include <fmt/core.h>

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
    FitResult shared = fit(withLargestSizes(*kernel, *calls), plan, options, stop);
    if (FitResult::hasPlan(shared.status) && graver(verdictWith(shared), first) != verdictWith(shared)) {
        shared.reasons.emplace_back("It leaves each buffer the room that its largest call needs.");
        return shared;
    }
    if (first == Verdict::Rejected && options.pool == kNoPool) {
        own.reasons.push_back(fmt::format("This is for call {}. No one plan was found that suits all the file's calls.",
                                          kernel->call.number));
    }
    return own;
}

}  // namespace tileplan
