#include "planner_core/dialects/tilelang_ascend/dialect.h"

#include "planner_core/base/strings.h"
#include "planner_core/dialects/tilelang_ascend/output.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/reader.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/hardware/chips.h"

namespace tileplan {

namespace {

class TilelangAscendDialect final : public Dialect {
public:
    std::string_view name() const override { return "tilelang-ascend"; }

    std::vector<std::string> targets() const override { return {std::string(kDav2201), std::string(kDav3510)}; }

    std::string_view targetOf(const pykernel::Launch& launch) const override {
        return launch.passConfigs.contains(pykernel::kPlatformA5) ? kDav3510 : "";
    }

    std::vector<Pool> pools(std::string_view target, bool /*simt*/) const override {
        std::vector<Pool> pools = poolsOf(target, false);
        std::erase_if(pools, [](const Pool& pool) { return pool.name == "BT" || pool.name == "FB"; });
        // The generated code sets up the same L1 on every chip.
        std::ranges::find(pools, "L1", &Pool::name)->reserved = {
            {tilelang_ascend::kTopRegion, {512 * kKiB - 256, 512 * kKiB}}};
        return pools;
    }

    const Policy& policy() const override { return policy_; }

    const pykernel::PythonDialect* python() const override { return &tilelang_ascend::reader(); }
    bool showsSigns(const std::filesystem::path& /*file*/, std::string_view text) const override {
        return containsAny(text, {"tilelang", "prim_func", "is_npu"});
    }

    Measured measureIn(const Pool& pool, LaidOut buffer) const override {
        return {tilelang_ascend::footprintOf(buffer.shape, buffer.elementBits,
                                             tilelang_ascend::usualArrangement(pool.name))};
    }

    std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                     const CodeOptions& options) const override {
        return tilelang_ascend::code(kernel, plan, outcome, options);
    }

    std::vector<KernelOutput> readOutput(const OutputText& text) const override {
        return tilelang_ascend::readOutput(text);
    }

private:
    tilelang_ascend::Policy policy_;
};

}  // namespace

const Dialect& tilelangAscendDialect() {
    static const TilelangAscendDialect kDialect;
    return kDialect;
}

}  // namespace tileplan
