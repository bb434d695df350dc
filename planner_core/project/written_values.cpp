#include "planner_core/project/written_values.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/check.h"

namespace tileplan {
namespace {

using KernelRef = std::shared_ptr<const Kernel>;

std::optional<std::string> valueIn(const Kernel& kernel, const std::string& name) {
    const Parameter* parameter = findParameter(kernel, name);
    return parameter != nullptr ? parameter->value : std::nullopt;
}

/// The first parameter or buffer that `read` does not have as `wanted` has it; empty if there is none.
std::string firstOther(const Kernel& wanted, const Kernel& read) {
    for (const Parameter& parameter : read.parameters) {
        const Parameter* same = findParameter(wanted, parameter.name);
        if (same != nullptr && same->value != parameter.value) {
            return parameter.name;
        }
    }
    for (std::size_t id = 0; id < wanted.storages.size(); ++id) {
        const auto factsIn = [&](const Kernel& kernel) {
            const Storage& storage = kernel.storages[id];
            return std::tuple(storage.name, storage.dtype, storage.footprint.slotBits, kernel.sourcePlan.choices[id]);
        };
        if (read.storages.size() != wanted.storages.size() || factsIn(wanted) != factsIn(read)) {
            return wanted.storages[id].name;
        }
    }
    return {};
}

class ValueWriter {
public:
    ValueWriter(const Program& program, const ReadRequest& request, const Kernel& kernel, const std::stop_token& stop)
        : original_(program), wanted_(kernel), isOneCall_(request.call != 0 || request.defaultsFirst), stop_(stop) {
        result_.request = requestFor(kernel, request);
        result_.request.ignoreUnusedDefines = true;
    }

    ValuedSource run(const std::vector<std::string>& names) && {
        for (auto name = names.begin(); name != names.end() && result_.obstacles.empty(); ++name) {
            if (std::ranges::count(wanted_.unusedDefines, *name) == 0) {
                write(*name);
            }
        }
        result_.kernel = tryRead(program(), result_.request, stop_).kernel;
        if (result_.obstacles.empty() && (!result_.kernel || !firstOther(wanted_, *result_.kernel).empty())) {
            result_.obstacles.push_back(
                translated("With the values in it, the file would not read back as this kernel."));
        }
        return std::move(result_);
    }

private:
    const Program& program() const { return result_.program ? *result_.program : original_; }

    KernelRef readAt(const Program& text, ReadRequest request, int call) const {
        request.call = call;
        return tryRead(text, request, stop_).kernel;
    }

    std::vector<OwnCall> callsIn(const Program& text, const ReadRequest& request) const {
        try {
            return text.calls(request, stop_).calls;
        } catch (const InputError&) {
            return {};
        }
    }

    /// The number of the call that gives `wanted`. It is `call`, unless an edit has made two calls the same.
    std::optional<int> callThatGives(const Program& text, const ReadRequest& request, int call,
                                     const Kernel& wanted) const {
        std::vector<int> numbers{call};
        const std::vector<OwnCall> calls = callsIn(text, request);
        if (&text == &program() || calls.size() != callsIn(program(), request).size()) {
            std::ranges::transform(calls, std::back_inserter(numbers), &OwnCall::number);
        }
        const auto found = std::ranges::find_if(numbers, [&](int number) {
            const KernelRef read = readAt(text, request, number);
            return read && firstOther(wanted, *read).empty();
        });
        return found == numbers.end() ? std::nullopt : std::optional(*found);
    }

    /// Edits the text so that the call which now gives `own` gives `wanted`. Returns why it cannot, as a clause.
    Message replace(const std::string& name, const ReadRequest& without, const Kernel& own, const Kernel& wanted) {
        const SourceFile& source = *program().source();
        std::vector<TextEdit> edits =
            program().valueEdits(own, name, valueIn(wanted, name).value_or(result_.request.defines.at(name)));
        edits.resize(std::min(edits.size(), kMostValuePlaces));
        Message why;
        for (const TextEdit& edit : edits) {
            std::shared_ptr<const Program> edited;
            try {
                edited = openProgram(applyTextEdits(source, {edit}), stop_, without.dialect);
            } catch (const InputError&) {
                continue;
            }
            if (callThatGives(*edited, without, own.call.number, wanted)) {
                result_.program = edited;
                return {};
            }
            const KernelRef read = why.empty() ? readAt(*edited, without, own.call.number) : nullptr;
            if (read && valueIn(*read, name) != valueIn(own, name) && valueIn(*read, name) == valueIn(wanted, name)) {
                const auto line = std::ranges::count(std::string_view(source.text).substr(0, edit.begin), '\n') + 1;
                why = Message("its value on line {} also decides {}", line, firstOther(wanted, *read));
            }
        }
        const Parameter* parameter = findParameter(own, name);
        return !why.empty()           ? why
               : parameter == nullptr ? "no number in this file gives its value"
               : parameter->formula.empty()
                   ? Message("it comes from {}, and no number in this file gives it",
                             parameter->origin == "default" ? "its default" : parameter->origin)
                   : Message("it is computed, as `{}`", parameter->formula);
    }

    void write(const std::string& name) {
        ReadRequest without = result_.request;
        without.defines.erase(name);
        const KernelRef own = tryRead(program(), without, stop_).kernel;
        if (!own || std::ranges::count(own->neededValues(), name) > 0 ||
            (findParameter(*own, name) != nullptr && !valueIn(*own, name))) {
            result_.notes.push_back(
                translated("The source has no value of {} that could be replaced, so it must still be given.", name));
            return;
        }
        const std::optional<std::string> old = valueIn(*own, name);
        Message why = firstOther(wanted_, *own).empty() ? "" : replace(name, without, *own, wanted_);
        if (why.empty() && old && old != valueIn(wanted_, name) && !isOneCall_) {
            why = replaceInOtherCalls(name, without, old);
        }
        if (!why.empty()) {
            result_.obstacles.push_back(
                translated("The value of {} cannot be written: {}. Change it by hand.", name, why));
            return;
        }
        noteLostPins(name, *own);
        result_.earlier[name] = old.value_or(result_.request.defines.at(name));
        result_.request = without;
        result_.request.call = callThatGives(program(), without, without.call, wanted_).value_or(without.call);
    }

    void noteLostPins(const std::string& name, const Kernel& own) {
        constexpr std::size_t kNamed = 4;
        std::vector<std::string> lost;
        for (StorageId id = 0; id < std::ssize(own.storages) && own.storages.size() == wanted_.storages.size(); ++id) {
            if (own.sourcePlan.choices[id].offset && !wanted_.sourcePlan.choices[id].offset) {
                lost.push_back(own.storages[id].name);
            }
        }
        if (!lost.empty()) {
            result_.notes.push_back(
                translated("With the new {}, the source's pins of {} no longer apply: a condition leaves them out.",
                           name, listOfSome(lost, kNamed)));
        }
    }

    Message replaceInOtherCalls(const std::string& name, const ReadRequest& without,
                                const std::optional<std::string>& old) {
        const std::vector<OwnCall> calls = callsIn(program(), without);
        std::size_t others = 0;
        std::size_t edited = 0;
        // From the last, so that the numbers of those to come stay as they are.
        for (auto call = calls.rbegin(); call != calls.rend() && calls.size() > 1; ++call) {
            const KernelRef own = readAt(program(), without, call->number);
            if (!own || valueIn(*own, name) == valueIn(wanted_, name)) {
                continue;
            }
            const KernelRef wanted =
                valueIn(*own, name) == old ? readAt(program(), result_.request, call->number) : nullptr;
            if (!wanted) {
                ++others;
            } else if (++edited > kMostValuePlaces) {
                return Message("it stands in more than {} calls", kMostValuePlaces);
            } else if (Message why = replace(name, without, *own, *wanted); !why.empty()) {
                return why;
            }
        }
        if (others > 0) {
            result_.notes.push_back(translated("{} stays as it is in {} with another value.", name,
                                               countOf(static_cast<std::int64_t>(others), "{} call", "{} calls")));
        }
        return {};
    }

    const Program& original_;
    const Kernel& wanted_;
    bool isOneCall_;
    const std::stop_token& stop_;
    ValuedSource result_;
};

/// The first problem of the worst call, if that is rejected or cannot be read.
Message failureOf(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    try {
        const Checked checked = check({.program = &program, .read = request, .steps = {.calls = true}}, stop);
        const auto unread = std::ranges::find(checked.calls->all, nullptr, &ReadCall::kernel);
        return checked.outcome.verdict == Verdict::Rejected ? checked.outcome.diagnostics.front().message
               : unread != checked.calls->all.end()         ? unread->error
                                                            : "";
    } catch (const InputError& error) {
        return error.message();
    }
}

}  // namespace

ValuedSource writeValues(const Program& program, const ReadRequest& request, const Kernel& kernel,
                         const std::vector<std::string>& names, const std::stop_token& stop) {
    return ValueWriter(program, request, kernel, stop).run(names);
}

std::string newRejection(const Program& before, const Program& after, ReadRequest request,
                         const std::stop_token& stop) {
    request.call = request.config = 0;
    request.defaultsFirst = false;
    for (const KernelEntry& entry : before.kernels(request, stop)) {
        request.kernel = entry.name;
        if (const Message failure = failureOf(after, request, stop);
            !failure.empty() && failureOf(before, request, stop).empty()) {
            return translated("With the new values, the kernel {} would break: {}.", entry.name, failure);
        }
    }
    return {};
}

}  // namespace tileplan
