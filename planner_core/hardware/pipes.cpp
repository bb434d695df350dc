#include "planner_core/hardware/pipes.h"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace tileplan {

namespace {

constexpr std::pair<std::string_view, Pipe> kPipeNames[] = {
    {"S", Pipe::Scalar},  {"V", Pipe::Vector},  {"M", Pipe::Matrix}, {"MTE1", Pipe::Mte1},
    {"MTE2", Pipe::Mte2}, {"MTE3", Pipe::Mte3}, {"FIX", Pipe::Fix},  {"ALL", Pipe::All}};

}  // namespace

std::string_view pipeName(Pipe pipe) {
    const auto* found = std::ranges::find(kPipeNames, pipe, &std::pair<std::string_view, Pipe>::second);
    return found == std::end(kPipeNames) ? "" : found->first;
}

Pipe pipeNamed(std::string_view name) {
    constexpr std::string_view kPrefix = "PIPE_";
    name.remove_prefix(name.starts_with(kPrefix) ? kPrefix.size() : 0);
    for (const auto& [known, pipe] : kPipeNames) {
        if (std::ranges::equal(known, name, [](char a, unsigned char b) { return a == std::toupper(b); })) {
            return pipe;
        }
    }
    return Pipe::Unknown;
}

std::pair<Pipe, Pipe> pipesOfEvent(std::string_view name) {
    const std::size_t middle = name.find('_');
    if (middle == std::string_view::npos) {
        return {Pipe::Unknown, Pipe::Unknown};
    }
    return {pipeNamed(name.substr(0, middle)), pipeNamed(name.substr(middle + 1))};
}

Pipe pipeOfCopy(std::string_view from, std::string_view to) {
    if (from == kGlobalMemory) {
        return Pipe::Mte2;
    }
    if (from == "L0C" || to == "FB") {
        return Pipe::Fix;
    }
    if (to == kGlobalMemory || (from == "UB" && to == "L1")) {
        return Pipe::Mte3;
    }
    return from == "L1" ? Pipe::Mte1 : from == "UB" && to == "UB" ? Pipe::Vector : Pipe::Unknown;
}

}  // namespace tileplan
