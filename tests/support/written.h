#pragma once

#include <filesystem>
#include <memory>

#include "planner_core/project/write_back.h"

namespace tileplan::test {

/// A kernel read from source, ready to be written to.
struct OpenKernel {
    explicit OpenKernel(const std::filesystem::path& path, ReadRequest asked = {});
    explicit OpenKernel(SourceFile file, ReadRequest asked = {});

    PreparedWrite prepare(const Plan& plan, const WriteOptions& options = {}) const;
    /// The source's plan after a drop of the named buffer.
    Plan pinning(std::string_view name, Bytes offset) const;

    ReadRequest request;
    std::shared_ptr<const Program> program;
    std::shared_ptr<const Kernel> kernel;
};

}  // namespace tileplan::test
