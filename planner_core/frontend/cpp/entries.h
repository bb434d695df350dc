#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {

/// More than the uses that a write is checked against, so that it can tell when there are too many.
inline constexpr std::size_t kMostRepeats = 512;

/// What a file offers as a kernel: a launch, a `__global__` function, or in a file with none a class or a function.
struct Entry {
    std::string name;
    Place place;
    /// To be run in this order; none for a template that lacks arguments.
    std::vector<int> functions;
    /// The same in Compilation::ofCube.
    std::vector<int> cubeFunctions;
    /// Its place has no file if there is none.
    Launch launch;
    /// The template parameters that have no value.
    std::vector<std::string> missing;
    /// The same launch with other values, on later passes of a loop.
    std::vector<Launch> repeats;
    /// Why the host code may launch it with yet other values.
    std::vector<Diagnostic> doubts;
};

/// In file order.
std::vector<Entry> findEntries(const Compilation& compilation, const std::stop_token& stop);

/// Runs the entry, on both kinds of core if it tells them apart. If sizes differ from core to core, it is run on
/// the core that needs most.
Recording runEntry(const Compilation& compilation, const Entry& entry, const std::stop_token& stop);
/// How many of its buffers have a size, an address or a condition that is not known.
std::ptrdiff_t unknownsIn(const Recording& recording);
/// As Program::effects(): what does not compile, the launch, and then what the entry does.
std::vector<Effect> effectsOf(const Compilation& compilation, const Entry& entry, const std::stop_token& stop);

}  // namespace tileplan::ascend_c
