// Reads T.annotate_buffer_versions.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang/reader/draft.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

constexpr std::array<std::string_view, 4> kModes{"auto", "iteration", "counter", "write_counter"};

/// The parts of an entry's value.
struct Request {
    std::optional<Value> count;
    std::optional<Value> mode;
};

Request requestOf(Value value) {
    const auto pair = value.plain().is(py::Type::Tuple) ? value.asItems() : std::nullopt;
    if (pair && pair->size() == 2) {
        return {pair->front().plain(), pair->back()};
    }
    return value.asString() ? Request{{}, value} : Request{value.plain(), {}};
}

bool isUnknown(const std::optional<Value>& part) {
    return part && part->isUnknown() && (taintOf(*part) & kOnDevice) == 0;
}

/// What the compiler has against a request, for the storage of that name; empty if nothing.
Message faultOf(py::Interpreter& in, const std::string& name, const Request& request) {
    const auto show = [&](Value value) {
        return value.isOpaque() ? "a run-time value" : Message::verbatim(in.repr(value));
    };
    if (request.count && (!request.count->isIntegral() || request.count->wide() < 1)) {
        return Message("{} has the version count {}; it must be a constant integer of 1 or more", name,
                       show(*request.count));
    }
    if (request.count && request.count->immediate() != py::Immediate::No) {
        return {"the version count of {} is an IntImm, and only a Python int is taken: put int(…) around it", name};
    }
    if (request.mode && !isUnknown(request.mode) &&
        std::ranges::count(kModes, request.mode->asString().value_or("")) == 0) {
        return Message("{} has the version mode {}; the modes are auto, iteration, counter and write_counter", name,
                       show(*request.mode));
    }
    if (!request.count && request.mode->asString() == "write_counter") {
        return {"{} has the mode write_counter, which needs a count, as in (2, \"write_counter\")", name};
    }
    return {};
}

void readEntry(Draft& draft, const Annotation& annotation, const Entry& entry) {
    const int tile = draft.facts[entry.key->allocation].tile;
    const StorageId id = draft.ids[tile >= 0 ? tile : entry.key->allocation];
    Storage& storage = draft.kernel.storages[id];
    Choice& choice = draft.kernel.sourcePlan.choices[id];
    const SourcePos where = entry.where->position();
    storage.entries.versionsWhere = storage.entries.versionsWhere.line == 0 ? where : storage.entries.versionsWhere;
    const auto report = [&](EntryState state, Code code, const Message& message) {
        choice.versionsState = choice.versionsState == EntryState::Invalid ? EntryState::Invalid : state;
        addFinding(draft.kernel, {.code = code, .storages = {id}, .where = where, .message = message},
                   Finding::Holds::WhileVersionsUnsound);
    };

    const Request request = requestOf(entry.value);
    std::vector<Value> unknowns = annotation.doubts;
    if (isUnknown(request.count)) {
        unknowns.push_back(*request.count);
    }
    if (!unknowns.empty()) {
        report(EntryState::Unknown, Code::UnknownValue,
               Message("the version count of {} is not known: {}", storage.name, explainUnknown(unknowns)));
        return;
    }
    if (const Message fault = faultOf(draft.in, storage.name, request); !fault.empty()) {
        report(EntryState::Invalid, Code::InvalidVersion, fault);
        return;
    }
    if (request.count && request.count->wide() > kMaxVersions) {
        throw InputError(
            Message("{} has more than {} versions, which is past tileplan's limit", storage.name, kMaxVersions), where);
    }
    const std::optional<int> count = request.count ? request.count->asInt() : std::nullopt;
    const std::string mode(request.mode.value_or(Value()).asString().value_or(""));
    if (count && choice.versions && count != choice.versions) {
        report(EntryState::Invalid, Code::ConflictingAnnotation,
               Message("{} is given the version count {} on line {}, and then {}", storage.name, *choice.versions,
                       storage.entries.versionsWhere.line, *count));
    } else if (!mode.empty() && !storage.entries.versionMode.empty() && mode != storage.entries.versionMode) {
        report(EntryState::Invalid, Code::ConflictingAnnotation,
               Message("{} is given the version mode {} on line {}, and then {}", storage.name,
                       storage.entries.versionMode, storage.entries.versionsWhere.line, mode));
    }
    choice.versions = choice.versions ? choice.versions : count;
    storage.entries.versionMode = storage.entries.versionMode.empty() ? mode : storage.entries.versionMode;
}

/// A map that is not known may give a count to any storage that has none.
void doubtEveryCount(Draft& draft, const Annotation& annotation) {
    reportUnknownMap(draft.kernel, annotation, "the map of T.annotate_buffer_versions is not known");
    for (StorageId id = 0; id < std::ssize(draft.kernel.storages); ++id) {
        Choice& choice = draft.kernel.sourcePlan.choices[id];
        if (!choice.versions && choice.versionsState == EntryState::Sound && !draft.kernel.storages[id].hidden) {
            choice.versionsState = EntryState::Unknown;
        }
    }
}

}  // namespace

void readVersions(Draft& draft) {
    std::vector<const Annotation*> unknownMaps;
    for (const Annotation& annotation : draft.launch.annotations) {
        if (annotation.word != "annotate_buffer_versions") {
            continue;
        }
        if (annotation.rest) {
            unknownMaps.push_back(&annotation);
        }
        for (const Entry& entry : annotation.entries) {
            if (!entry.key->isGlobal()) {
                readEntry(draft, annotation, entry);
            }
        }
    }
    for (const Annotation* annotation : unknownMaps) {
        doubtEveryCount(draft, *annotation);
    }
}

}  // namespace tileplan::tilelang
