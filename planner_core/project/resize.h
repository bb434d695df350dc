#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "planner_core/kernel/program.h"

namespace tileplan {

/// Finds the value of a knob that gives a buffer the size nearest to a wanted one. It remembers what it has read. One
/// thread at a time may use it.
class SizeFinder {
public:
    /// `kernel` is what `program` read for `request`. The buffer has a known size there, and the knob is a number.
    SizeFinder(std::shared_ptr<const Program> program, const ReadRequest& request, const Kernel& kernel,
               StorageId storage, std::string knob);

    /// `bytes` are those of one version. The value is one that the kernel's asserts allow. Throws Cancelled.
    std::int64_t valueFor(Bytes bytes, const std::stop_token& stop = {});

private:
    /// Nothing if the kernel refuses the value.
    std::optional<Bytes> sizeAt(std::int64_t value, const std::stop_token& stop);

    std::shared_ptr<const Program> program_;
    ReadRequest request_;
    std::string storage_;
    std::string knob_;
    std::int64_t start_;
    std::map<std::int64_t, std::optional<Bytes>> sizes_;
};

}  // namespace tileplan
