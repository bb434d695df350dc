#include "planner_core/frontend/python_kernel/storages.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

void collectOrigins(std::span<const Value> values, std::vector<const py::Origin*>& origins, int levels = 2) {
    for (const Value value : values) {
        if (const auto* opaque = value.as<py::Opaque>()) {
            origins.insert(origins.end(), opaque->origins.begin(), opaque->origins.end());
        } else if (const auto items = value.asItems(); items && levels > 0) {
            collectOrigins(*items, origins, levels - 1);
        }
    }
}

template <typename Text>
void addOnce(std::vector<Text>& list, Text text) {
    if (!text.empty() && std::ranges::find(list, text) == list.end()) {
        list.push_back(std::move(text));
    }
}

/// The expressions of a shape that is written out in the call that makes a buffer.
py::Nodes spelledShape(const Buffer& buffer) {
    if (buffer.call == nullptr || buffer.call->kind != py::NodeKind::Call) {
        return {};
    }
    py::Nodes given = buffer.call->items;
    for (const py::Node* keyword : buffer.call->keys) {
        given = keyword->name.text == "shape" ? py::Nodes(&keyword->value, 1) : given;
    }
    for (const py::Node* argument : given) {
        if (argument->kind == py::NodeKind::Tuple || argument->kind == py::NodeKind::List) {
            return argument->items;
        }
    }
    return buffer.isView || given.empty() ? py::Nodes() : given.first(1);
}

/// The launch's own gaps, and those in the code before it that a size, a count or a pin depends on.
std::vector<Gap> gapsOf(const Launch& launch, const StorageIds& ids, const Kernel& kernel) {
    std::vector<Gap> gaps = launch.gaps;
    std::unordered_map<const py::Node*, std::size_t> places;
    const auto blame = [&](std::span<const Value> values, int allocation) {
        const StorageId id = allocation >= 0 ? ids[allocation] : kNoStorage;
        std::vector<const py::Origin*> origins;
        if (id != kNoStorage && kernel.storages[id].pool != kNoPool && kernel.storages[id].used) {
            collectOrigins(values, origins);
        }
        for (const py::Origin* origin : origins) {
            if (origin->isGap) {
                const auto [place, isNew] = places.try_emplace(origin->where, gaps.size());
                if (isNew) {
                    gaps.push_back({origin->where,
                                    Message("tileplan cannot follow {}, and it may change the layout", origin->what)});
                }
                gaps[place->second].allocations.push_back(allocation);
            }
        }
    };
    for (const Allocation& allocation : launch.allocations) {
        blame(allocation.buffer->shape, allocation.buffer->allocation);
        blame({&allocation.buffer->dtype, 1}, allocation.buffer->allocation);
        blame(allocation.doubts, allocation.buffer->allocation);
    }
    for (const Annotation& annotation : launch.annotations) {
        for (const Entry& entry :
             annotation.word == "annotate_layout" ? std::span<const Entry>() : annotation.entries) {
            blame({&entry.value, 1}, entry.key->allocation);
        }
    }
    return gaps;
}

}  // namespace

std::vector<Extent> extentsOf(const Buffer& buffer) {
    const py::Nodes spelled = spelledShape(buffer);
    std::vector<Extent> extents;
    for (const Value value : buffer.shape) {
        Extent extent;
        if (value.isOpaque()) {
            extent.certainty = value.isUnknown() ? Certainty::Unknown : Certainty::RunTime;
        } else {
            extent.value = value.asInt().value_or(value.wide() < 0 ? -1 : kMaxBytes);
        }
        if (spelled.size() == buffer.shape.size()) {
            extent.expression = spelled[extents.size()]->source();
        }
        extents.push_back(std::move(extent));
    }
    return extents;
}

std::vector<std::string> needsOf(std::span<const Value> values) {
    std::vector<const py::Origin*> origins;
    collectOrigins(values, origins);
    std::vector<std::string> names;
    for (const py::Origin* origin : origins) {
        addOnce(names, origin->name);
    }
    return names;
}

Message explainUnknown(std::span<const Value> values) {
    constexpr std::size_t kMostNamed = 3;
    std::vector<const py::Origin*> origins;
    collectOrigins(values, origins);
    std::vector<Message> causes;
    for (const py::Origin* origin : origins) {
        if (causes.size() < kMostNamed) {
            addOnce(causes, origin->where == nullptr ? origin->what
                                                     : Message("{} on line {}", origin->what, origin->where->line));
        }
    }
    const std::vector<std::string> needs = needsOf(values);
    const Message why("it depends on {}", causes.empty() ? "code that cannot be evaluated" : listOf(causes));
    return askingFor(why, needs);
}

Storage describeStorage(const Allocation& allocation) {
    const Buffer& buffer = *allocation.buffer;
    Storage storage;
    storage.where = buffer.call->position();
    storage.shape = extentsOf(buffer);
    if (const auto type = dataTypeOf(buffer.dtype)) {
        storage.dtype = type->name;
        storage.elementBits = type->bits;
    }
    std::vector<Value> inputs = buffer.shape;
    inputs.push_back(buffer.dtype);
    inputs.insert(inputs.end(), allocation.doubts.begin(), allocation.doubts.end());
    storage.needs = needsOf(inputs);
    for (const Buffer* view : allocation.views) {
        if (view->name != buffer.name && storage.views.size() < 100) {
            addOnce(storage.views, view->name);
        }
    }
    storage.name = buffer.name;
    if (storage.name.empty()) {
        storage.name =
            storage.views.empty() ? fmt::format("{}@{}", allocation.word, storage.where.line) : storage.views[0];
    }
    return storage;
}

void makeNamesUnique(std::vector<Storage>& storages) {
    std::unordered_map<std::string, int> seen;
    for (Storage& storage : storages) {
        if (const int count = ++seen[storage.name]; count > 1) {
            storage.name += fmt::format("#{}", count);
        }
    }
}

void addFinding(Kernel& kernel, Diagnostic diagnostic, Finding::Holds holds) {
    if (diagnostic.pool == kNoPool && !diagnostic.storages.empty()) {
        diagnostic.pool = kernel.storages[diagnostic.storages.front()].pool;
    }
    kernel.findings.push_back({std::move(diagnostic), holds});
}

void reportGaps(const Launch& launch, const StorageIds& ids, Kernel& kernel) {
    std::unordered_map<const py::Node*, bool> reported;
    for (const Gap& gap : gapsOf(launch, ids, kernel)) {
        if (std::exchange(reported[gap.where], true)) {
            continue;
        }
        Diagnostic diagnostic{
            .code = Code::UnknownValue,
        };
        diagnostic.where = gap.where != nullptr ? gap.where->position() : kernel.where;
        std::vector<std::string> names;
        for (const int allocation : gap.allocations) {
            const StorageId id = ids[allocation];
            if (id != kNoStorage && names.size() < 10 && std::ranges::count(diagnostic.storages, id) == 0) {
                diagnostic.storages.push_back(id);
                names.push_back(kernel.storages[id].name);
            }
        }
        diagnostic.message = names.empty() ? gap.message : Message("{} ({})", gap.message, listOf(names));
        if (gap.cause.isUnknown()) {
            diagnostic.message = Message("{}: {}", diagnostic.message, explainUnknown({&gap.cause, 1}));
        }
        addFinding(kernel, std::move(diagnostic));
    }
}

}  // namespace tileplan::pykernel
