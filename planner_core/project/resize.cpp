#include "planner_core/project/resize.h"

#include <algorithm>
#include <cmath>

#include "planner_core/kernel/knobs.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/grow.h"

namespace tileplan {
namespace {

/// How many steps on either side of a value that is refused are tried in its place.
constexpr int kNearbySteps = 16;

}  // namespace

SizeFinder::SizeFinder(std::shared_ptr<const Program> program, const ReadRequest& request, const Kernel& kernel,
                       StorageId storage, std::string knob)
    : program_(std::move(program)),
      request_(requestFor(kernel, request)),
      storage_(kernel.storages[storage].name),
      knob_(std::move(knob)),
      start_(std::max<std::int64_t>(numberOf(kernel, knob_).value_or(1), 1)),
      sizes_{{start_, bytesFor(kernel.storages[storage], 1)}} {}

std::optional<Bytes> SizeFinder::sizeAt(std::int64_t value, const std::stop_token& stop) {
    if (value < 1 || value > kLargestGrown) {
        return std::nullopt;
    }
    if (!sizes_.contains(value)) {
        request_.defines[knob_] = std::to_string(value);
        const auto kernel = tryRead(*program_, request_, stop).kernel;
        const StorageId id = kernel ? kernel->findStorage(storage_) : kNoStorage;
        sizes_[value] = id == kNoStorage ? std::nullopt : bytesFor(kernel->storages[id], 1);
    }
    return sizes_[value];
}

std::int64_t SizeFinder::valueFor(Bytes bytes, const std::stop_token& stop) {
    const std::int64_t step = stepAround(start_);
    const auto ratioOf = [](std::int64_t a, std::int64_t b) {
        return static_cast<double>(std::max<std::int64_t>(a, 1)) / static_cast<double>(std::max<std::int64_t>(b, 1));
    };
    const Bytes own = sizes_[start_].value_or(1);
    // The size is taken to be a power of the value: 2 for a square tile, -1 for a number of pieces.
    double power = 1;
    for (int guesses = 0; guesses < 2; ++guesses) {
        const double guess =
            std::min(static_cast<double>(start_) * std::pow(ratioOf(bytes, own), 1 / power), double{kLargestGrown});
        const std::int64_t nearest = std::max<std::int64_t>(std::llround(guess / static_cast<double>(step)), 1) * step;
        std::int64_t value = nearest;
        for (int away = 1; away <= 2 * kNearbySteps && !sizeAt(value, stop); ++away) {
            value = nearest + (away % 2 == 1 ? -(away + 1) / 2 : away / 2) * step;
        }
        const std::optional<Bytes> size = sizeAt(value, stop);
        if (!size || *size == own) {
            break;
        }
        power = std::log(ratioOf(*size, own)) / std::log(ratioOf(value, start_));
    }
    const auto distanceOf = [&](const auto& entry) {
        return std::pair(entry.second ? std::abs(*entry.second - bytes) : kMaxBytes, std::abs(entry.first - start_));
    };
    return std::ranges::min_element(sizes_, {}, distanceOf)->first;
}

}  // namespace tileplan
