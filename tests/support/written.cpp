#include "tests/support/written.h"

#include "planner_core/dialects/registry.h"
#include "planner_core/placement/change.h"

namespace tileplan::test {

OpenKernel::OpenKernel(const std::filesystem::path& path, ReadRequest asked)
    : OpenKernel(loadSource(path), std::move(asked)) {}

OpenKernel::OpenKernel(SourceFile file, ReadRequest asked)
    : request(std::move(asked)), program(openProgram(std::move(file))), kernel(readKernel(*program, request)) {}

PreparedWrite OpenKernel::prepare(const Plan& plan, const WriteOptions& options) const {
    return prepareWrite(*program, request, *kernel, plan, options);
}

Plan OpenKernel::pinning(std::string_view name, Bytes offset) const {
    return applyChanges(*kernel, kernel->sourcePlan, {{Change::Kind::Pin, kernel->findStorage(name), offset}});
}

}  // namespace tileplan::test
