#pragma once

#include <string>
#include <vector>

#include "planner_core/kernel/program.h"
#include "planner_core/rewrite/symbolic/sizes.h"

namespace tileplan {

inline constexpr std::size_t kMostSamples = 64;

struct SizeSample : symbolic::Sample {
    ReadRequest request;
    /// The knob that it varies; empty for the first sample, and for another call.
    std::string knob;
};

/// The knobs that have another value in `earlier`, which may be null.
std::vector<std::string> changedKnobs(const Kernel& kernel, const Kernel* earlier);

/// The kernel at `request`, and then at the file's other calls, at half and at twice each knob's value, a step above
/// it, and at its value in `earlier`. All have the same buffers and the same ones pinned. Throws Cancelled.
std::vector<SizeSample> sampleSizes(const Program& program, const ReadRequest& request, const Kernel* earlier,
                                    const std::stop_token& stop);

}  // namespace tileplan
