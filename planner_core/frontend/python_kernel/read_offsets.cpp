#include <algorithm>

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
        addFinding(kernel, {.code = Code::UnknownValue,
                            .storages = {id},
                            .where = where,
                            .message = Message("it is not known whether {} is pinned: {}", storage.name,
                                               explainUnknown(annotation.doubts))});
        return;
    }
    const bool isFirst = storage.entries.offsetWhere.line == 0;
    storage.entries.offsetWhere = isFirst ? where : storage.entries.offsetWhere;
    const auto report = [&](EntryState state, Code code, Message message) {
        choice.offsetState = choice.offsetState == EntryState::Invalid ? EntryState::Invalid : state;
        addFinding(kernel, {.code = code, .storages = {id}, .where = where, .message = std::move(message)},
                   Finding::Holds::WhileOffsetUnsound);
    };

    const Value value = entry.value.plain();
    if (value.isUnknown() && (taintOf(value) & kOnDevice) == 0) {
        report(EntryState::Unknown, Code::UnknownValue,
               Message("the pin of {} is not known: {}", storage.name, explainUnknown({&value, 1})));
    } else if (!value.is(py::Type::Int) || value.wide() < 0) {
        report(
            EntryState::Invalid, Code::InvalidOffset,
            Message("the offset of {} is {}; it must be a constant integer of 0 or more", storage.name,
                    value.isOpaque() || partOf(value) ? "known only at run time" : Message::verbatim(in.repr(value))));
    } else if (value.immediate() != py::Immediate::No && annotation.word.starts_with("annotate_buffer_")) {
        report(EntryState::Invalid, Code::InvalidOffset,
               Message("the offset of {} is an IntImm, and T.{} takes only a Python int: put int(…) around it",
                       storage.name, annotation.word));
    } else if (value.wide() > kMaxBytes) {
        report(EntryState::Invalid, Code::OverCapacity,
               Message("the offset of {} is {}, far past the end of any pool", storage.name, in.repr(value)));
    } else if (choice.offset && choice.offset != value.asInt()) {
        report(
            EntryState::Invalid, Code::ConflictingAnnotation,
            entry.key->isView
                ? Message("{} is pinned at {} on line {}, and, as {}, at {}", storage.name, formatHex(*choice.offset),
                          storage.entries.offsetWhere.line, entry.key->phrase(), formatHex(*value.asInt()))
                : Message("{} is pinned at {} on line {}, and again at {}", storage.name, formatHex(*choice.offset),
                          storage.entries.offsetWhere.line, formatHex(*value.asInt())));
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
            addFinding(kernel, {.code = Code::UnknownValue,
                                .where = annotation.call->position(),
                                .message = Message("the map of T.{} is not known: {}", annotation.word,
                                                   explainUnknown({&*annotation.rest, 1}))});
        }
        for (const Entry& entry : annotation.entries) {
            const StorageId id = entry.key->isGlobal() ? kNoStorage : ids[entry.key->allocation];
            if (id != kNoStorage) {
                setOffset(annotation, entry, id, in, kernel);
            } else {
                addFinding(kernel, {.code = Code::UnsupportedScope,
                                    .where = entry.where->position(),
                                    .message = Message("{} is in no on-chip pool, so it cannot be pinned",
                                                       entry.key->phrase())});
            }
        }
    }
}

}  // namespace tileplan::pykernel
