#include "planner_core/frontend/cpp/run/vendor_calls.h"

#include <algorithm>
#include <map>

#include "planner_core/frontend/cpp/run/vendor_operations.h"

namespace tileplan::ascend_c {
namespace {

const std::map<std::string_view, Wait::Kind> kVendorWaits = {
    {"SetFlag", Wait::Kind::SetFlag},
    {"set_flag", Wait::Kind::SetFlag},
    {"asc_sync_notify", Wait::Kind::SetFlag},
    {"WaitFlag", Wait::Kind::WaitFlag},
    {"wait_flag", Wait::Kind::WaitFlag},
    {"asc_sync_wait", Wait::Kind::WaitFlag},
    {"PipeBarrier", Wait::Kind::Barrier},
    {"pipe_barrier", Wait::Kind::Barrier},
    {"asc_sync_pipe", Wait::Kind::Barrier},
    {"CrossCoreSetFlag", Wait::Kind::SetCrossFlag},
    {"CrossCoreWaitFlag", Wait::Kind::WaitCrossFlag},
    {"SyncAll", Wait::Kind::AllCores},
    {"Lock", Wait::Kind::Lock},
    {"Unlock", Wait::Kind::Unlock},
    {"asc_lock", Wait::Kind::Lock},
    {"asc_unlock", Wait::Kind::Unlock},
};

/// An id that the TPipe hands out is traced as a number that the hardware does not have, so that it pairs up with no
/// id that the source states. This one is FetchEventID's, and those above it are AllocEventID's.
constexpr std::int64_t kFetchedEvent = 100;

/// Those that its template arguments name, or else its text.
std::vector<Pipe> pipesOfWait(const VendorCall& call, const Sources& sources) {
    std::vector<Pipe> pipes;
    const auto add = [&](std::string_view word) {
        if (word.starts_with("PIPE_")) {
            pipes.push_back(pipeNamed(word));
        } else if (const auto [from, to] = pipesOfEvent(word); from != Pipe::Unknown && to != Pipe::Unknown) {
            pipes.insert(pipes.end(), {from, to});
        }
    };
    if (call.function != nullptr && !call.function->templateArguments.empty()) {
        const std::string_view argument = call.function->templateArguments[0].text;
        add(argument.substr(argument.rfind(':') + 1));
        return pipes;
    }
    const Text& text = sources.files[call.place.file];
    for (TokenId id = call.place.tokens.first; id >= 0 && id <= call.place.tokens.last; id = text.next(id)) {
        // An argument may be a call that names an event of its own.
        if (text.at(id) == "(" && !pipes.empty()) {
            break;
        }
        add(text.at(id));
    }
    return pipes;
}

}  // namespace

Formula VendorCalls::trace(const VendorCall& call) {
    if (!tracer_.isOn() || call.place.file <= kPreludeFile) {
        return {};
    }
    hasOtherModes_ = hasOtherModes_ || call.name == "SetMaskCount" || call.name == "SetLoopModePara";
    if (call.object != nullptr && (call.name == "EnQue" || call.name == "FreeTensor")) {
        queues_.give(call.name, call.place, call.object->window,
                     call.operands.empty() ? Window() : call.operands[0].cell.value.window);
    } else if (call.object != nullptr && call.name == "FreeAllEvent") {
        std::ranges::for_each(call.object->window.allocations, [&](int queue) { queues_.drain(call.place, queue); });
    } else if (!traceOperation(call, hasOtherModes_, sources_, recording_, tracer_)) {
        const auto wait = kVendorWaits.find(call.name);
        if (wait != kVendorWaits.end()) {
            traceWait(call, wait->second);
        }
        // The C interface has more waits than are listed.
        traceUnknown(call, (call.mayBeUsers || call.name.starts_with("asc_sync")) && wait == kVendorWaits.end());
    }
    return resultOf(call);
}

Formula VendorCalls::resultOf(const VendorCall& call) {
    if (call.name == "FetchEventID") {
        return Formula::of(kFetchedEvent);
    }
    if (call.name == "AllocEventID" || call.name == "AllocMutexID") {
        return Formula::of(kFetchedEvent + ++takenIds_);
    }
    if (call.name == "GetBlockIdx" || call.name == "GetSubBlockIdx" || call.name == "GetTaskRatio") {
        return tracer_.steadyUnknown(call.name);
    }
    if (call.operands.size() == 2 && !call.mayBeUsers && (call.name == "min" || call.name == "max")) {
        return Formula::binary(call.name == "min" ? Term::Op::Min : Term::Op::Max, call.operands[0].number,
                               call.operands[1].number);
    }
    return {};
}

void VendorCalls::traceWait(const VendorCall& call, Wait::Kind kind) {
    Wait wait{.kind = kind};
    const std::vector<Pipe> pipes = pipesOfWait(call, sources_);
    const bool isFlag = kind == Wait::Kind::SetFlag || kind == Wait::Kind::WaitFlag;
    if (kind == Wait::Kind::WaitCrossFlag) {
        wait.to = pipes.empty() ? Pipe::All : pipes[0];
    } else if (pipes.size() == (isFlag ? 2U : 1U)) {
        wait.from = pipes[0];
        wait.to = isFlag ? pipes[1] : Pipe::Unknown;
    }
    const bool hasId = !call.operands.empty() && kind != Wait::Kind::Barrier && kind != Wait::Kind::AllCores;
    const Formula id = hasId ? call.operands.back().number : Formula();
    if (!isFlag && kind != Wait::Kind::AllCores && ((hasId && !id) || wait.from == wait.to)) {
        tracer_.addGap(call.place, Message("it is not known what {} waits for", call.name));
    }
    tracer_.addWait(call.place, std::move(wait), id);
}

void VendorCalls::traceUnknown(const VendorCall& call, bool mayReachAny) {
    Window handed;
    for (const CallOperand& operand : call.operands) {
        const Window window = windowWithin(operand.cell);
        mayReachAny = mayReachAny || (window.allocations.empty() && isTensor(operand));
        handed.widen(window);
    }
    if (mayReachAny || !handed.allocations.empty()) {
        tracer_.addGap(
            call.place,
            call.name.empty() ? "it is not known what a call does" : Message("it is not known what {} does", call.name),
            mayReachAny ? std::vector<int>() : handed.allocations);
    }
    Step step{.operation = std::string(call.name)};
    for (const int allocation : handed.allocations) {
        step.accesses.push_back({.storage = allocation, .kind = Access::Kind::Unknown, .whole = false});
    }
    tracer_.addStep(call.place, std::move(step));
}

bool isInsertable(std::string_view name) {
    const auto wait = kVendorWaits.find(name);
    return name == "FetchEventID" || (wait != kVendorWaits.end() &&
                                      (wait->second == Wait::Kind::SetFlag || wait->second == Wait::Kind::WaitFlag ||
                                       wait->second == Wait::Kind::Barrier));
}

bool isTensor(const CallOperand& operand) {
    return operand.type.name == "LocalTensor" || !windowWithin(operand.cell).allocations.empty();
}

Window windowWithin(const Cell& cell, int levels) {
    Window window = cell.value.window;
    if (levels > 0 && window.allocations.empty()) {
        if (cell.value.pointer) {
            window = windowWithin(*cell.value.pointer, levels - 1);
        }
        for (const auto& entry : cell.members) {
            window.widen(windowWithin(*entry.second, levels - 1));
        }
    }
    return window;
}

Window shifted(Window window, const Formula& units, int unitBits) {
    const bool isKnown = unitBits > 0 && units.constant().value_or(0) >= 0 && units.constant() <= UINT32_MAX;
    const Formula bytes =
        unitBits % 8 == 0 ? units * Formula::of(unitBits / 8) : units * Formula::of(unitBits) / Formula::of(8);
    window.offset = isKnown ? window.offset + bytes : Formula();
    return window;
}

Formula eventNamed(std::string_view name) {
    const bool isEvent =
        !name.empty() && name.substr(0, name.size() - 1) == "EVENT_ID" && name.back() >= '0' && name.back() <= '7';
    return isEvent ? Formula::of(name.back() - '0') : Formula();
}

std::vector<std::string_view> templateWordsOf(const Sources& sources, const Place& call, std::string_view name) {
    const Text& text = sources.files[call.file];
    TokenId id = call.tokens.first;
    while (id >= 0 && id < call.tokens.last && text.at(id) != name) {
        id = text.next(id);
    }
    std::vector<std::string_view> words;
    const TokenId end = text.at(id) == name && text.at(text.next(id)) == "<" ? text.anglePartner(text.next(id)) : id;
    for (id = text.next(id); id >= 0 && id < end; id = text.next(id)) {
        if (text.isWord(id)) {
            words.push_back(text.at(id));
        }
    }
    return words;
}

std::string_view spellingOf(const Type& type, const Sources& sources) {
    return type.kind == Type::Kind::Unknown && type.unknownName >= 0 ? sources.unknownTypes[type.unknownName]
                                                                     : type.name;
}

}  // namespace tileplan::ascend_c
