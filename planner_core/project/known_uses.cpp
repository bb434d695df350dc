#include "planner_core/project/known_uses.h"

#include <map>
#include <utility>

#include <fmt/core.h>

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
        // They may share a macro or a constant with this one.
        for (const KernelEntry& entry : program_.kernels(request_, stop_)) {
            if (entry.name != request_.kernel) {
                const std::string subject = "In the kernel " + entry.name;
                addCalls(entry.name, add(entry.name, request_.defines, subject), subject, subject + ", for ");
            }
        }
        return std::move(found_);
    }

private:
    /// Null if it cannot be read.
    const Kernel* add(const std::string& name, const Defines& defines, std::string subject, bool guessed = false) {
        const auto [tried, isNew] = tried_.try_emplace({name, defines});
        found_.cutShort = tried_.size() > kMaxKnownUses;
        if (isNew && !found_.cutShort) {
            ReadRequest request = request_;
            request.kernel = name;
            request.defines = defines;
            // One that cannot be read is passed over: tests call a factory with values that it refuses, on purpose.
            if (auto kernel = tryRead(program_, request, stop_).kernel) {
                tried->second = kernel.get();
                found_.uses.push_back({std::move(request), std::move(subject), std::move(kernel), guessed});
            }
        }
        return tried->second;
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
        for (const Kernel* kernel : {own, given}) {
            for (Preset preset : kernel ? kernel->presets : std::vector<Preset>()) {
                preset.defines.insert(needed.begin(), needed.end());
                add(name, preset.defines, lead + preset.title);
            }
        }
    }

    const Program& program_;
    const ReadRequest& request_;
    const std::stop_token& stop_;
    std::map<std::pair<std::string, Defines>, const Kernel*> tried_;
    KnownUses found_;
};

}  // namespace

KnownUses findKnownUses(const Program& program, const ReadRequest& request, const std::stop_token& stop) {
    return UseFinder(program, request, stop).run();
}

}  // namespace tileplan
