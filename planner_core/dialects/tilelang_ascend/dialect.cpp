#include "planner_core/dialects/tilelang_ascend/dialect.h"

#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/reader.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"

namespace tileplan {

namespace {

class TilelangAscendDialect final : public Dialect {
public:
    std::string_view name() const override { return "tilelang-ascend"; }

    std::vector<std::string> targets() const override { return {std::string(kDav2201)}; }

    std::vector<Pool> pools(std::string_view /*target*/, bool /*simt*/) const override {
        const auto topOf = [](Bytes capacity) {
            return Region{std::string(tilelang_ascend::kTopRegion), {capacity - 256, capacity}};
        };
        const Region ubTop = topOf(192 * kKiB);
        return {{"UB",
                 192 * kKiB,
                 32,
                 {{std::string(tilelang_ascend::kLibraryRegion), {184 * kKiB, ubTop.range.begin}}, ubTop}},
                {"L1", 512 * kKiB, 32, {topOf(512 * kKiB)}},
                {"L0A", 64 * kKiB, 512},
                {"L0B", 64 * kKiB, 512},
                {"L0C", 128 * kKiB, 64}};
    }

    const Policy& policy() const override { return policy_; }

    const pykernel::PythonDialect* python() const override { return &tilelang_ascend::reader(); }

    Measured measureIn(const Pool& pool, LaidOut buffer) const override {
        return {tilelang_ascend::footprintOf(buffer.shape, buffer.elementBits,
                                             tilelang_ascend::usualArrangement(pool.name))};
    }

    std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                     const CodeOptions& options) const override {
        return tilelang_ascend::code(kernel, plan, outcome, options);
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
