#include "planner_core/dialects/tilelang_ascend/storages.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang_ascend/sizes.h"

namespace tileplan::tilelang_ascend {

namespace {

Footprint footprintFor(const Storage& storage, const Facts& facts, Fractals fractals) {
    std::vector<Extent> shape = storage.shape;
    const bool halved = facts.halved && !shape.empty() && shape.front().value > 1;
    if (halved) {
        shape.front().value /= 2;
    }
    try {
        Footprint footprint =
            footprintOf(shape, storage.elementBits, {facts.pool == "UB", fractals, storage.ownership.stages});
        if (halved) {
            const Message halving = "with threads=2 each vector core holds half of the first axis";
            footprint.padding = footprint.padding.empty() ? halving : Message("{}, and {}", halving, footprint.padding);
        }
        return footprint;
    } catch (const InputError& error) {
        throw InputError(Message("{}: {}", storage.name, error.message()), storage.where);
    }
}

/// Whether an extent is 0 only because it is a parameter whose default, `=0`, stands for "the caller gives it".
bool isPlaceholder(const Extent& extent, const py::Node& allocation) {
    const auto names = [&](const py::Node* parameter) {
        return parameter->name.text == extent.expression && parameter->value != nullptr &&
               parameter->value->source() == "0";
    };
    const py::Node* function = extent.certainty == Certainty::Known && extent.value == 0 ? &allocation : nullptr;
    while (function != nullptr && (function == &allocation || std::ranges::none_of(function->items, names))) {
        function = function->enclosing(py::NodeKind::FunctionDef);
    }
    return function != nullptr;
}

void addNeed(Storage& storage, const std::string& name) {
    if (std::ranges::count(storage.needs, name) == 0) {
        storage.needs.push_back(name);
    }
}

Storage storageOf(const Draft& draft, int index, Fractals fractals, const Kernel& kernel) {
    const pykernel::Allocation& allocation = draft.launch.allocations[index];
    const Facts& facts = draft.facts[index];
    Storage storage = pykernel::describeStorage(allocation);
    storage.pool = kernel.findPool(facts.pool);
    storage.hidden = !facts.scratchFor.empty();
    storage.hiddenReason = facts.scratchFor;
    for (Extent& extent : storage.shape) {
        if (storage.hidden) {
            extent.expression.clear();
        } else if (isPlaceholder(extent, *allocation.buffer->call)) {
            extent.certainty = Certainty::Unknown;
            addNeed(storage, extent.expression);
        }
    }
    if (facts.pipeline != nullptr) {
        storage.ownership = {
            .owned = true,
            .stages = static_cast<int>(std::min<std::int64_t>(facts.stages.asInt().value_or(1), kMaxVersions)),
            .reason = Message("the loop on line {}", facts.pipeline->line)};
    }
    storage.footprint = footprintFor(storage, facts, fractals);
    storage.life = facts.life;
    for (const std::string& name : pykernel::needsOf(std::array{facts.stages, facts.halvedIf})) {
        addNeed(storage, name);
    }
    if (!allocation.doubts.empty() || facts.stages.isUnknown() || facts.halvedIf.isUnknown()) {
        storage.footprint.certainty = Certainty::Unknown;
    }
    return storage;
}

}  // namespace

/// A `T.Parallel` loop makes the compiler forget them all, with the other annotations of its block.
std::vector<Fractals> fractalsOf(const Draft& draft) {
    std::vector<Fractals> all(draft.facts.size(), Fractals::None);
    if (!draft.vectorised.empty()) {
        return all;
    }
    std::ranges::transform(draft.facts, all.begin(),
                           [](const Facts& one) { return usualArrangement(one.pool).fractals; });
    for (const pykernel::Annotation& annotation : draft.launch.annotations) {
        for (const pykernel::Entry& entry : annotation.entries) {
            // For `T.alloc_L1`, the usual layout replaces the kernel's.
            const auto layout = annotation.word == "annotate_layout" ? entry.value.asString() : std::nullopt;
            if (layout && !entry.key->isGlobal() && entry.key->scope != "shared.l1") {
                all[entry.key->allocation] = layout == "make_zn_layout"   ? Fractals::Zn
                                             : layout == "make_nz_layout" ? Fractals::Nz
                                                                          : Fractals::None;
            }
        }
    }
    return all;
}

/// Names go by the order in the source, and ids by the planner's.
pykernel::StorageIds addStorages(const Draft& draft, Kernel& kernel) {
    const bool plans = draft.passConfig("TL_ASCEND_MEMORY_PLANNING") == true;
    std::vector<int> order = draft.order;
    std::vector<bool> isUsed(draft.facts.size());
    for (const int index : order) {
        isUsed[index] = !plans || draft.facts[index].firstUse != nullptr;
    }
    const std::vector<Fractals> fractals = fractalsOf(draft);
    std::vector<std::size_t> places(draft.facts.size());
    std::vector<Storage> storages;
    pykernel::StorageIds ids(draft.facts.size(), kNoStorage);
    std::vector<bool> isWaiting(draft.facts.size());
    for (int index = 0; index < std::ssize(draft.facts); ++index) {
        const Facts& facts = draft.facts[index];
        if (!facts.pool.empty() && (isUsed[index] || facts.scratchFor.empty())) {
            places[index] = storages.size();
            isWaiting[index] = true;
            order.push_back(index);
            storages.push_back(storageOf(draft, index, fractals[index], kernel));
            storages.back().used = isUsed[index] || !draft.launch.gaps.empty();
        }
    }
    pykernel::makeNamesUnique(storages);
    for (const int index : order) {
        if (isWaiting[index]) {
            isWaiting[index] = false;
            ids[index] = static_cast<StorageId>(kernel.storages.size());
            kernel.storages.push_back(std::move(storages[places[index]]));
        }
    }
    kernel.sourcePlan.choices.resize(kernel.storages.size());
    return ids;
}

}  // namespace tileplan::tilelang_ascend
