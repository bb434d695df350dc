#include "planner_core/dialects/ascend_c/dialect.h"

#include "planner_core/base/strings.h"
#include "planner_core/dialects/ascend_c/code.h"
#include "planner_core/dialects/ascend_c/policy.h"
#include "planner_core/dialects/ascend_c/program.h"
#include "planner_core/frontend/cpp/operator/folder.h"
#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan {
namespace {

class AscendCDialect final : public Dialect {
public:
    std::string_view name() const override { return "ascend-c"; }

    std::vector<std::string> targets() const override { return allChips(); }

    std::vector<Pool> pools(std::string_view target, bool simt) const override { return poolsOf(target, simt); }

    const Policy& policy() const override { return policy_; }

    std::shared_ptr<const Program> open(const SourceFile& file, bool named) const override {
        return named || opens(file.path) ? openAscendCProgram(file) : nullptr;
    }

    bool opens(const std::filesystem::path& file) const override { return ascend_c::isAscendCFile(file); }

    std::vector<std::filesystem::path> filesMeantBy(const std::filesystem::path& path,
                                                    std::string_view target) const override {
        return ascend_c::kernelFilesMeantBy(path, target);
    }

    /// A header with no entry of its own is read with the file that includes it.
    bool showsSigns(const std::filesystem::path& file, std::string_view text) const override {
        const std::string suffix = lowered(file.extension().string());
        const bool hasEntry = containsAny(text, {"__global__"});
        if (suffix == ".asc" || suffix == ".cce" || (suffix.starts_with(".h") && !hasEntry)) {
            return !suffix.starts_with(".h");
        }
        return (containsAny(text, {"__aicore__", "__vector__", "__cube__", "__mix__", "__gm__", "GM_ADDR", "<<<"}) ||
                (hasEntry && containsAny(text, {"AscendC", "kernel_operator"}))) &&
               filesMeantBy(file, {}).empty();
    }

    Measured measureIn(const Pool& pool, LaidOut buffer) const override {
        buffer.inUb = pool.name == "UB";
        Measured measured = measure(buffer);
        Footprint& footprint = measured.footprint;
        footprint.versionAlignment = pool.alignment;
        if (const std::int64_t padded = roundUp(footprint.slotBits, kBlockBytes * 8); padded != footprint.slotBits) {
            const Message rounding = "a tensor takes a multiple of 32 B";
            footprint.padding =
                footprint.padding.empty() ? rounding : Message("{}, and {}", footprint.padding, rounding);
            footprint.slotBits = padded;
        }
        return measured;
    }

    std::string code(const Kernel& kernel, const Plan& /*plan*/, const Outcome& outcome,
                     const CodeOptions& options) const override {
        return ascend_c::layoutCode(kernel, outcome, options);
    }

private:
    ascend_c::Policy policy_;
};

}  // namespace

const Dialect& ascendCDialect() {
    static const AscendCDialect kDialect;
    return kDialect;
}

}  // namespace tileplan
