#include "planner_core/project/known_uses.h"

#include <algorithm>
#include <list>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "planner_core/kernel/replay.h"
#include "planner_core/project/attempt.h"

namespace tileplan {
namespace {

/// The other position of a parameter that looks like a switch; empty for any other.
std::string turned(const Parameter& parameter) {
    static const std::map<std::string, std::string> kOther{
        {"True", "False"}, {"False", "True"}, {"true", "false"}, {"false", "true"}, {"None", "1"}};
    const auto found = kOther.find(parameter.value.value_or(""));
    return found == kOther.end() ? "" : found->second;
}

class UseFinder {
public:
    UseFinder(const Program& program, const ReadRequest& request, const std::stop_token& stop)
        : program_(program), request_(request), stop_(stop) {}

    KnownUses run() && {
        const Kernel* kernel = add(request_.kernel, request_.defines, "With these values");
        if (kernel == nullptr) {
            return {};
        }
        addCalls(request_.kernel, kernel, "With the file's own values", "For ");
        for (const Parameter& parameter : kernel->parameters) {
            if (const std::string value = turned(parameter); !value.empty()) {
                Defines defines = request_.defines;
                defines[parameter.name] = value;
                add(request_.kernel, defines, fmt::format("With {}={}", parameter.name, value), true);
            }
        }
        // They may share a macro or a constant with this one. Reading one can bring more to light.
        for (const auto& [name, defines] : kernels_) {
            if (name != request_.kernel) {
                const std::string subject = "In the kernel " + name;
                addCalls(name, add(name, defines, subject), subject, subject + ", for ");
            }
        }
        return std::move(found_);
    }

private:
    /// Null if it cannot be read.
    const Kernel* add(const std::string& name, const Defines& defines, std::string subject, bool guessed = false) {
        const auto [tried, isNew] = tried_.try_emplace({name, defines});
        found_.cutShort = found_.cutShort || tried_.size() > kMaxKnownUses;
        if (isNew && !found_.cutShort) {
            ReadRequest request = request_;
            request.kernel = name;
            request.defines = defines;
            // One that cannot be read is ignored: tests call a factory with values that it refuses, on purpose.
            if (auto kernel = tryRead(program_, request, stop_).kernel) {
                tried->second = kernel.get();
                found_.uses.push_back(
                    {request, std::move(subject), std::move(kernel), tryEffects(program_, request, stop_), guessed});
            }
            if (!guessed) {
                noteKernels(request);
            }
        }
        return tried->second;
    }

    /// Other values can make other kernels exist, as under an `#if`.
    void noteKernels(const ReadRequest& request) {
        try {
            for (const KernelEntry& entry : program_.kernels(request, stop_)) {
                if (std::ranges::count(kernels_ | std::views::keys, entry.name) == 0) {
                    kernels_.emplace_back(entry.name, request.defines);
                }
            }
        } catch (const InputError&) {
            // The file does not build with these values.
            return;
        }
    }

    /// `given` is the kernel with the user's values, or null.
    void addCalls(const std::string& name, const Kernel* given, const std::string& subject, const std::string& lead) {
        const Kernel* own = add(name, {}, subject);
        // What the file itself leaves open can only be taken from the user.
        Defines needed;
        for (const Parameter& parameter : own ? own->parameters : std::vector<Parameter>()) {
            if (parameter.needed && request_.defines.contains(parameter.name)) {
                needed[parameter.name] = request_.defines.at(parameter.name);
            }
        }
        add(name, needed, subject);
        const auto addEach = [&](std::vector<Preset> presets) {
            for (Preset& preset : presets) {
                preset.defines.insert(needed.begin(), needed.end());
                add(name, preset.defines, lead + preset.title);
            }
        };
        for (const Kernel* kernel : {own, given}) {
            addEach(kernel ? kernel->presets : std::vector<Preset>());
        }
        if (const auto* replayable = dynamic_cast<const Replayable*>(&program_); replayable && !found_.cutShort) {
            OwnCalls all = replayable->ownCalls({.kernel = name, .defines = needed}, stop_);
            found_.cutShort = all.cutShort;
            addEach(std::move(all.calls));
        }
    }

    const Program& program_;
    const ReadRequest& request_;
    const std::stop_token& stop_;
    std::map<std::pair<std::string, Defines>, const Kernel*> tried_;
    /// Each with the first values at which it exists. A list, since it grows while it is walked.
    std::list<std::pair<std::string, Defines>> kernels_;
    KnownUses found_;
};

}  // namespace

KnownUses findKnownUses(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    return UseFinder(program, request, stop).run();
}

}  // namespace tileplan
