#include "planner_core/frontend/python_kernel/call_sites.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "planner_core/base/text.h"

namespace tileplan::pykernel {

std::string keyOf(const FoundCall& call, const Defines& defines) {
    std::string key = std::to_string(call.state.hash);
    for (const FoundArgument& argument : call.arguments) {
        key += defines.contains(argument.name) ? "" : fmt::format(" {}={}", argument.name, argument.hash);
    }
    for (const auto& [name, value] : call.passConfigs) {
        key += fmt::format(" {}:{}", name, value ? static_cast<int>(*value) : -1);
    }
    return key;
}

OwnCall describeCall(const EntryCalls& found, std::size_t index, const Defines& defines) {
    constexpr std::size_t kLongestShown = 60;
    const FoundCall& call = found.calls[index];
    OwnCall own{.number = static_cast<int>(index) + 1,
                .line = call.line,
                .isPlain = call.isPlain && call.state == found.calls.front().state};
    std::vector<std::string> values;
    for (const auto& [name, place, value, hash] : call.arguments) {
        const std::string text = value ? value->asDefine().value_or(value->expression) : "?";
        if (!text.empty() && !defines.contains(name)) {
            values.push_back(fmt::format("{}={}", name, text.size() > kLongestShown ? "..." : text));
            if (value) {
                own.defines[name] = text;
            }
        }
    }
    own.values = join(values, ", ");
    return own;
}

OwnCalls listCalls(const EntryCalls& found, const ReadRequest& request) {
    OwnCalls listed;
    // The call that is asked for stands for those that -D makes the same.
    const auto asked = static_cast<std::size_t>(request.call) - 1;
    std::unordered_set<std::string> keys;
    if (asked < found.calls.size()) {
        keys.insert(keyOf(found.calls[asked], request.defines));
    }
    for (std::size_t index = 0; index < found.calls.size(); ++index) {
        if (index == asked || keys.insert(keyOf(found.calls[index], request.defines)).second) {
            listed.calls.push_back(describeCall(found, index, request.defines));
        }
    }
    if (found.cut) {
        listed.cutAt = found.cut->where;
        listed.whyCut = found.cut->why;
        listed.isTooMany = found.cut->isTooMany;
    }
    return listed;
}

}  // namespace tileplan::pykernel
