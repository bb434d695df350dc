#include <algorithm>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

void setOffset(const Annotation& annotation, const Entry& entry, StorageId id, py::Interpreter& in, Kernel& kernel) {
    Storage& storage = kernel.storages[id];
    Choice& choice = kernel.sourcePlan.choices[id];
    const SourcePos where = entry.where->position();
    if (!annotation.doubts.empty()) {
        // It counts as no pin, since the rules that a pin must keep may not apply.
        addFinding(kernel, {"unknown-value",
                            Severity::Doubt,
                            kNoPool,
                            {id},
                            where,
                            fmt::format("it is not known whether {} is pinned: {}", storage.name,
                                        explainUnknown(annotation.doubts))});
        return;
    }
    const bool isFirst = storage.entries.offsetWhere.line == 0;
    storage.entries.offsetWhere = isFirst ? where : storage.entries.offsetWhere;
    const auto report = [&](EntryState state, std::string code, std::string message) {
        const bool invalid = state == EntryState::Invalid;
        choice.offsetState = choice.offsetState == EntryState::Invalid ? EntryState::Invalid : state;
        addFinding(
            kernel,
            {std::move(code), invalid ? Severity::Error : Severity::Doubt, kNoPool, {id}, where, std::move(message)},
            Finding::Holds::WhileOffsetUnsound);
    };

    const Value value = entry.value.plain();
    if (value.isUnknown() && (taintOf(value) & kOnDevice) == 0) {
        report(EntryState::Unknown, "unknown-value",
               fmt::format("the pin of {} is not known: {}", storage.name, explainUnknown({&value, 1})));
    } else if (!value.is(py::Type::Int) || value.wide() < 0) {
        report(EntryState::Invalid, "invalid-offset",
               fmt::format("the offset of {} is {}; it must be a constant integer of 0 or more", storage.name,
                           value.isOpaque() || partOf(value) ? "known only at run time" : in.repr(value)));
    } else if (value.wide() > kMaxBytes) {
        report(EntryState::Invalid, "over-capacity",
               fmt::format("the offset of {} is {}, far past the end of any pool", storage.name, in.repr(value)));
    } else if (choice.offset && choice.offset != value.asInt()) {
        report(EntryState::Invalid, "conflicting-annotation",
               fmt::format("{} is pinned at {} on line {}, and{} at {}", storage.name, formatHex(*choice.offset),
                           storage.entries.offsetWhere.line,
                           entry.key->isView ? ", as " + entry.key->describe() + "," : " again",
                           formatHex(*value.asInt())));
    } else {
        choice.offset = value.asInt();
    }
}

}  // namespace

void readOffsets(const Launch& launch, std::span<const std::string_view> words, const StorageIds& ids,
                 py::Interpreter& in, Kernel& kernel) {
    for (const Annotation& annotation : launch.annotations) {
        if (std::ranges::find(words, annotation.word) == words.end()) {
            continue;
        }
        if (annotation.rest) {
            addFinding(kernel, {"unknown-value",
                                Severity::Doubt,
                                kNoPool,
                                {},
                                annotation.call->position(),
                                fmt::format("the map of T.{} is not known: {}", annotation.word,
                                            explainUnknown({&*annotation.rest, 1}))});
        }
        for (const Entry& entry : annotation.entries) {
            const StorageId id = entry.key->isGlobal() ? kNoStorage : ids[entry.key->allocation];
            if (id != kNoStorage) {
                setOffset(annotation, entry, id, in, kernel);
            } else {
                addFinding(kernel,
                           {"unsupported-scope",
                            Severity::Error,
                            kNoPool,
                            {},
                            entry.where->position(),
                            fmt::format("{} is in no on-chip pool, so it cannot be pinned", entry.key->describe())});
            }
        }
    }
}

}  // namespace tileplan::pykernel
