#include "planner_core/dialects/ascend_c/storages.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/ascend_c/policy.h"
#include "planner_core/frontend/cpp/run/allocators.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/placement/problems.h"

namespace tileplan::ascend_c {
namespace {

void mergeRedeclared(std::vector<Allocation>& allocations) {
    std::vector<Allocation> merged;
    std::map<std::tuple<std::string, std::string, std::string, Bytes, Bytes, int>, std::size_t> seen;
    for (Allocation& one : allocations) {
        if (one.origin == AddressOrigin::Stated && one.addresses[0].number && one.count.number) {
            const auto [entry, isNew] = seen.emplace(std::tuple(one.name, one.pool, one.element.dtype,
                                                                *one.addresses[0].number, *one.count.number, one.phase),
                                                     merged.size());
            if (!isNew) {
                std::ranges::copy(one.addresses, std::back_inserter(merged[entry->second].addresses));
                std::ranges::copy(one.recordedAs, std::back_inserter(merged[entry->second].recordedAs));
                continue;
            }
        }
        merged.push_back(std::move(one));
    }
    allocations = std::move(merged);
}

/// The compiler puts arrays first. On dav-3510 UB's allocators start after them.
void placeArrays(std::vector<Allocation>& allocations, std::string_view target) {
    std::map<std::string, Bytes> ends;
    const auto put = [](Allocation& allocation, Bytes address) {
        allocation.addresses[0] = {.number = std::min(address, kMaxBytes), .isEstimate = true};
    };
    for (Allocation& one : allocations) {
        if (one.origin == AddressOrigin::Array) {
            put(one, ends[one.pool]);
            ends[one.pool] += roundUp(bytesOf(one).number.value_or(0), kBlockBytes);
        }
    }
    for (Allocation& one : allocations) {
        if (target == kDav3510 && one.pool == "UB" && ends["UB"] > 0 &&
            (one.origin == AddressOrigin::Allocator || one.origin == AddressOrigin::Pipe)) {
            put(one, *one.addresses[0].number + ends["UB"]);
        }
    }
}

Message whyImmovable(AddressOrigin origin) {
    switch (origin) {
        case AddressOrigin::Stated:
            return "";
        case AddressOrigin::Allocator:
            return "LocalMemAllocator places it in call order; export the layout as ascend-c to give addresses";
        case AddressOrigin::Slot:
            return "its address is a queue slot's, which is not edited here";
        case AddressOrigin::Array:
            return "the compiler places arrays";
        default:
            return "TPipe places it in call order; export the layout as ascend-c to give addresses";
    }
}

void describeSize(const Allocation& allocation, Storage& storage) {
    const std::int64_t bits = allocation.count.number.value_or(0) * allocation.element.bits;
    // A queue is sized in bytes, and shown as what it holds.
    const bool isRetyped = (allocation.isQueue() || allocation.origin == AddressOrigin::Slot) &&
                           allocation.usedAs.bits > 0 && bits % allocation.usedAs.bits == 0;
    const Element& element = isRetyped ? allocation.usedAs : allocation.element;
    storage.dtype = element.dtype;
    storage.elementBits = element.bits;
    for (const std::int64_t extent : allocation.extents) {
        storage.shape.push_back({.value = extent});
    }
    if (storage.shape.empty()) {
        storage.shape = {{.certainty = allocation.count.number ? Certainty::Known : Certainty::Unknown,
                          .value = isRetyped ? bits / element.bits : allocation.count.number.value_or(0),
                          .expression = isRetyped && element.bits != 8 ? "" : allocation.site.countText}};
    }

    Words needs;
    for (const Value* part : {&allocation.count, &allocation.slots}) {
        if (!part->number) {
            needs.insert(part->names.begin(), part->names.end());
        }
    }
    if (!allocation.element.needs.empty()) {
        needs.insert(allocation.element.needs);
    }
    storage.needs.assign(needs.begin(), needs.end());
    if (!bytesOf(allocation).number) {
        storage.footprint.certainty = Certainty::Unknown;
        return;
    }
    storage.footprint.dataBits = bits;
    storage.footprint.slotBits = allocation.isQueue() ? roundUp(bits, kBlockBytes * 8) : bits;
    if (storage.footprint.slotBits != bits) {
        storage.footprint.padding = Message("TPipe rounds {} up to a multiple of 32", formatSize(bits / 8));
    }
}

/// Why the vendor's checks refuse its size; empty if they do not.
Message faultOfSize(const Allocation& allocation, const Storage& storage) {
    if (storage.footprint.certainty != Certainty::Known || allocation.origin == AddressOrigin::Array) {
        return {};
    }
    const std::int64_t bits = storage.footprint.slotBits;
    if (bits == 0 || allocation.slots.number == 0) {
        return "is empty, and a buffer must hold something";
    }
    if (bits % 8 != 0) {
        return Message("has {} of {}, which do not fill whole bytes",
                       countOf(*allocation.count.number, "{} element", "{} elements"), storage.dtype);
    }
    return bits / 8 % kBlockBytes == 0 ? ""
                                       : Message("takes {}, which is not a multiple of 32 B", formatSize(bits / 8));
}

void addFindings(const Allocation& allocation, StorageId id, Kernel& kernel) {
    const Storage& storage = kernel.storages[id];
    const auto add = [&](Code code, const Message& predicate, Message cause = {}) {
        Diagnostic problem = problemOf(kernel, id, code, {"{} {}", storage.name, predicate}, std::move(cause));
        if (problem.severity == Severity::Error && allocation.site.condition) {
            problem.severity = Severity::Doubt;
        }
        kernel.findings.push_back({std::move(problem)});
    };
    for (const Diagnostic& problem : allocation.problems) {
        add(problem.code, problem.message);
    }
    if (const Message fault = faultOfSize(allocation, storage); !fault.empty()) {
        add(Code::InvalidSize, fault, explainSize(storage, 1) + "Only a CPU debug build checks this.");
    }
    if (const Value& address = allocation.addresses[0]; !address.number) {
        add(Code::UnknownValue, askFor("is at an address that is not known", address.names));
    }
}

}  // namespace

void addStorages(const Sources& sources, Recording& recording, Kernel& kernel) {
    mergeRedeclared(recording.allocations);
    placeArrays(recording.allocations, kernel.target);
    std::map<std::string, int> nameCounts;
    std::map<int, int> phases;
    for (const Allocation& allocation : recording.allocations) {
        phases[allocation.phase];
    }
    for (auto& [recorded, index] : phases) {
        index = static_cast<int>(kernel.phases.size());
        kernel.phases.push_back(recording.phases[recorded]);
    }
    kernel.phases.resize(phases.size() > 1 ? phases.size() : 0);

    bool isUnsure = false;
    for (const Allocation& allocation : recording.allocations) {
        const std::string name = allocation.name.empty() ? "tensor" : allocation.name;
        const int count = ++nameCounts[name];
        Storage storage{.name = count == 1 ? name : fmt::format("{}#{}", name, count),
                        .where = sources.position(allocation.site.place),
                        .pool = kernel.findPool(allocation.pool),
                        .views = allocation.views,
                        .address = {.immovable = whyImmovable(allocation.origin), .phase = phases[allocation.phase]}};
        describeSize(allocation, storage);

        const Value& address = allocation.addresses[0];
        storage.address.facts = {allocation.origin, address.isEstimate, allocation.site.condition.has_value()};
        isUnsure = isUnsure || address.isEstimate || allocation.site.condition;
        Choice choice;
        (allocation.origin == AddressOrigin::Stated ? choice.offset : storage.address.fixedOffset) = address.number;
        if (!address.number) {
            choice.offsetState = EntryState::Unknown;
            storage.address.immovable = "its address is not known";
            recording.needs.insert(address.names.begin(), address.names.end());
        }
        if (allocation.isQueue()) {
            choice.versions = std::max(1, static_cast<int>(allocation.slots.number.value_or(1)));
        }
        recording.needs.insert(storage.needs.begin(), storage.needs.end());
        kernel.storages.push_back(std::move(storage));
        kernel.sourcePlan.choices.push_back(choice);
        addFindings(allocation, static_cast<StorageId>(kernel.storages.size()) - 1, kernel);
    }
    if (isUnsure) {
        kernel.settings.emplace_back(kUnsurePlacements);
    }
    for (Storage& storage : kernel.storages) {
        std::erase_if(storage.views, [&](const std::string& view) { return nameCounts.contains(view); });
    }
}

}  // namespace tileplan::ascend_c
