#include "planner_core/dialects/tilelang/dialect.h"

#include "planner_core/base/strings.h"
#include "planner_core/dialects/tilelang/code.h"
#include "planner_core/dialects/tilelang/output.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/reader/reader.h"

namespace tileplan {

namespace {

class TilelangDialect final : public Dialect {
public:
    std::string_view name() const override { return "tilelang"; }

    std::vector<std::string> targets() const override { return {std::string(kDav3510)}; }

    std::vector<Pool> pools(std::string_view /*target*/, bool simt) const override {
        Pool ub{"UB", 248 * kKiB, 32};
        if (simt) {
            const ByteRange context{ub.capacity - tilelang::kSimtContext, ub.capacity};
            ub.reserved.push_back({"SIMT context", context, "SIMT code"});
            ub.capacity = context.begin;
        }
        return {ub,
                {"L1", 512 * kKiB, 512},
                {"L0A", 64 * kKiB, 512},
                {"L0B", 64 * kKiB, 512},
                {"L0C", 256 * kKiB, 1024},
                {"SS", 3 * kKiB, 32}};
    }

    const Policy& policy() const override { return policy_; }

    const pykernel::PythonDialect* python() const override { return &tilelang::reader(); }
    bool showsSigns(const std::filesystem::path& /*file*/, std::string_view text) const override {
        return containsAny(text, {"tilelang", "prim_func", "T.Kernel"});
    }

    Measured measureIn(const Pool& pool, LaidOut buffer) const override {
        buffer.inUb = pool.name == "UB";
        return measure(buffer);
    }

    std::string code(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                     const CodeOptions& options) const override {
        return tilelangCode(kernel, plan, outcome, options);
    }

    std::vector<KernelOutput> readOutput(const OutputText& text) const override { return tilelang::readOutput(text); }

private:
    tilelang::Policy policy_;
};

}  // namespace

const Dialect& tilelangDialect() {
    static const TilelangDialect kDialect;
    return kDialect;
}

}  // namespace tileplan
