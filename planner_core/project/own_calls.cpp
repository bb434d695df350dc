#include "planner_core/project/own_calls.h"

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/project/attempt.h"

namespace tileplan {

namespace {

constexpr std::size_t kCallsTried = 8;

/// The preset's values that the kernel was not read with, as flags.
std::vector<std::string> differingValues(const Kernel& kernel, const Preset& preset) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : preset.defines) {
        const auto parameter = std::ranges::find(kernel.parameters, name, &Parameter::name);
        if (parameter == kernel.parameters.end() || parameter->value != value) {
            flags.push_back(fmt::format("-D {}={}", name, value));
        }
    }
    return flags;
}

}  // namespace

std::shared_ptr<const Kernel> withOwnCallsChecked(const Program& program, ReadRequest request,
                                                  std::shared_ptr<const Kernel> kernel, const std::stop_token& stop) {
    if (!request.defines.empty() || kernel->presets.empty() || program.source() == nullptr || rejectionOf(*kernel)) {
        return kernel;
    }
    request.kernel = kernel->name;
    request.ignoreUnusedDefines = true;
    for (std::size_t index = 0; index < std::min(kernel->presets.size(), kCallsTried); ++index) {
        const Preset& preset = kernel->presets[index];
        const std::vector<std::string> flags = differingValues(*kernel, preset);
        request.defines = preset.defines;
        // One that cannot be read is ignored: tests call a factory with values that it refuses, on purpose.
        const Attempt call = flags.empty() || preset.isBuild ? Attempt{} : tryRead(program, request, stop);
        if (const auto error = call.kernel ? rejectionOf(*call.kernel) : std::nullopt) {
            auto warned = std::make_shared<Kernel>(*kernel);
            warned->findings.push_back(
                {{.code = Code::RejectedCall,
                  .where = error->where,
                  .message = {"the source is rejected with the values of one of its own calls: {}", error->message},
                  .cause = Message("That call is at {}. To see it, choose it as the preset, or give {}.", preset.title,
                                   join(flags, " "))}});
            return warned;
        }
    }
    return kernel;
}

}  // namespace tileplan
