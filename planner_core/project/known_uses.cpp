#include "planner_core/project/known_uses.h"

#include <algorithm>
#include <list>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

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
        const Kernel* kernel = add(request_, "With these values");
        if (kernel == nullptr) {
            return {};
        }
        addCalls(request_.kernel, kernel, "With the file's own values");
        for (const Parameter& parameter : kernel->parameters) {
            if (const std::string value = turned(parameter); !value.empty()) {
                ReadRequest request = request_;
                request.defines[parameter.name] = value;
                add(request, Message("With {}={}", parameter.name, value), true);
            }
        }
        // They may share a macro or a constant with this one. Reading one can bring more to light.
        for (const auto& [name, defines] : kernels_) {
            if (name != request_.kernel) {
                const Message subject("In the kernel {}", name);
                addCalls(name, add(requestWith(name, defines), subject), subject);
            }
        }
        return std::move(found_);
    }

private:
    using Key = std::tuple<std::string, Defines, int, int, bool>;

    static Key keyOf(const ReadRequest& request) {
        return {request.kernel, request.defines, request.call, request.config, request.defaultsFirst};
    }

    ReadRequest requestWith(const std::string& name, Defines defines, int call = 0) const {
        ReadRequest request = request_;
        request.kernel = name;
        request.defines = std::move(defines);
        request.call = call;
        request.config = 0;
        request.defaultsFirst = false;
        return request;
    }

    /// Null if it cannot be read.
    const Kernel* add(const ReadRequest& asked, Message subject, bool guessed = false) {
        const auto [tried, isNew] = tried_.try_emplace(keyOf(asked));
        found_.cutShort = found_.cutShort || (isNew && found_.uses.size() >= kMaxKnownUses);
        if (!isNew || found_.cutShort) {
            return tried->second;
        }
        // One that cannot be read is ignored: tests call a factory with values that it refuses, on purpose.
        if (auto kernel = tryRead(program_, asked, stop_).kernel) {
            const ReadRequest request = requestFor(*kernel, asked);
            const Kernel*& known = tried_[keyOf(request)];
            if (known == nullptr) {
                known = kernel.get();
                found_.uses.push_back(
                    {request, std::move(subject), std::move(kernel), tryEffects(program_, request, stop_), guessed});
            }
            tried->second = known;
        }
        if (!guessed && listed_.insert(asked.defines).second) {
            noteKernels(asked);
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
    void addCalls(const std::string& name, const Kernel* given, const Message& subject) {
        const auto subjectFor = [&](const Message& title) {
            return name == request_.kernel ? Message("For {}", title) : Message("{}, for {}", subject, title);
        };
        const Kernel* own = add(requestWith(name, {}), subject);
        // What the file itself leaves open can only be taken from the user.
        Defines needed;
        for (const std::string& missing : own ? own->neededValues() : std::vector<std::string>()) {
            if (request_.defines.contains(missing)) {
                needed[missing] = request_.defines.at(missing);
            }
        }
        const ReadRequest base = requestWith(name, needed);
        const auto addPresets = [&](const Kernel* kernel) {
            for (const Preset& preset : kernel ? kernel->presets : std::vector<Preset>()) {
                ReadRequest request = base;
                if (preset.config != 0) {
                    request.call = kernel->call.number;
                    request.config = preset.config;
                } else {
                    request.defines = preset.defines;
                    request.defines.insert(needed.begin(), needed.end());
                }
                add(request, subjectFor(preset.title));
            }
        };
        add(base, subject);
        addPresets(own);
        addPresets(given);
        const OwnCalls all = callsOf(base);
        found_.cutShort = found_.cutShort || all.isTooMany;
        if (all.arePresets) {
            return;
        }
        for (const OwnCall& call : all.calls) {
            const Kernel* kernel = add(requestWith(name, needed, call.number), subjectFor(call.title()));
            addPresets(kernel);
            for (KnownUse& use : found_.uses) {
                if (use.kernel.get() == kernel && call.line > 0 && &use != found_.uses.data()) {
                    use.subject = subjectFor(call.title());
                    use.needsItsCall = !call.isPlain;
                }
            }
        }
        // Other files may call it too, and leave its defaults as they are.
        ReadRequest usual = base;
        usual.defaultsFirst = true;
        const Kernel* first = add(base, subject);
        if (const auto kernel = tryRead(program_, usual, stop_).kernel;
            kernel && (first == nullptr || kernel->parameters != first->parameters)) {
            add(usual, name == request_.kernel ? "With its defaults" : Message("{}, with its defaults", subject));
        }
    }

    OwnCalls callsOf(const ReadRequest& request) const {
        try {
            return program_.calls(request, stop_);
        } catch (const InputError&) {
            return {};
        }
    }

    const Program& program_;
    const ReadRequest& request_;
    const std::stop_token& stop_;
    std::map<Key, const Kernel*> tried_;
    /// The values at which the kernels have been listed.
    std::set<Defines> listed_;
    /// Each with the first values at which it exists. A list, since it grows while it is walked.
    std::list<std::pair<std::string, Defines>> kernels_;
    KnownUses found_;
};

}  // namespace

KnownUses findKnownUses(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    return UseFinder(program, request, stop).run();
}

}  // namespace tileplan
