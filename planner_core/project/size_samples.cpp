#include "planner_core/project/size_samples.h"

#include <algorithm>
#include <tuple>

#include "planner_core/kernel/knobs.h"
#include "planner_core/project/attempt.h"

namespace tileplan {
namespace {

constexpr std::size_t kMostSampledCalls = 16;

bool hasSameBuffers(const Kernel& a, const Kernel& b) {
    const auto placeOf = [](const Storage& storage) {
        return std::tuple(storage.name, storage.pool, storage.dtype, storage.footprint.certainty);
    };
    const auto isPinned = [](const Choice& choice) { return choice.offset.has_value(); };
    return std::ranges::equal(a.storages, b.storages, {}, placeOf, placeOf) &&
           std::ranges::equal(a.sourcePlan.choices, b.sourcePlan.choices, {}, isPinned, isPinned);
}

/// Unless it tells nothing new about its knob.
void addSample(SizeSample sample, std::vector<SizeSample>& samples) {
    const auto isTwin = [&](const SizeSample& other) {
        return (&other == &samples.front() || other.knob == sample.knob) &&
               std::ranges::equal(sample.outcome.blocks, other.outcome.blocks, {}, &Block::bytes, &Block::bytes);
    };
    if (samples.empty() ||
        (hasSameBuffers(*sample.kernel, *samples.front().kernel) && std::ranges::none_of(samples, isTwin))) {
        samples.push_back(std::move(sample));
    }
}

}  // namespace

std::vector<std::string> changedKnobs(const Kernel& kernel, const Kernel* earlier) {
    std::vector<std::string> names;
    for (const Parameter& knob : kernel.parameters) {
        const std::optional<std::int64_t> before = earlier != nullptr ? numberOf(*earlier, knob.name) : std::nullopt;
        if (knob.isKnob && before && before != numberOf(knob)) {
            names.push_back(knob.name);
        }
    }
    return names;
}

std::vector<SizeSample> sampleSizes(const Program& program, const ReadRequest& request, const Kernel* earlier,
                                    const std::stop_token& stop) {
    std::vector<SizeSample> samples;
    const auto read = [&](const ReadRequest& asked, const std::string& knob) {
        if (const auto kernel = samples.size() < kMostSamples ? tryRead(program, asked, stop).kernel : nullptr) {
            addSample({{kernel, solve(*kernel, kernel->sourcePlan)}, requestFor(*kernel, asked), knob}, samples);
        }
    };
    read(request, {});
    if (samples.empty()) {
        return samples;
    }
    const std::vector<OwnCall> calls = program.calls(request, stop).calls;
    for (std::size_t index = 0; index < std::min(calls.size(), kMostSampledCalls); ++index) {
        ReadRequest other = request;
        other.call = calls[index].number;
        read(other, {});
    }
    std::vector<Parameter> knobs = samples.front().kernel->parameters;
    std::erase_if(knobs, [](const Parameter& one) { return !one.isKnob || numberOf(one) < 1; });
    // There may not be room for the samples of all.
    const std::vector<std::string> changed = changedKnobs(*samples.front().kernel, earlier);
    std::ranges::stable_partition(knobs,
                                  [&](const Parameter& one) { return std::ranges::count(changed, one.name) > 0; });
    for (const Parameter& knob : knobs) {
        const std::int64_t value = *numberOf(knob);
        const std::int64_t before = earlier != nullptr ? numberOf(*earlier, knob.name).value_or(value) : value;
        for (const std::int64_t tried : {before, value % 2 == 0 ? value / 2 : value, value + std::min(value, kMaxBytes),
                                         value + stepAround(value)}) {
            if (tried != value) {
                ReadRequest other = request;
                other.defines[knob.name] = std::to_string(tried);
                read(other, knob.name);
            }
        }
    }
    return samples;
}

}  // namespace tileplan
