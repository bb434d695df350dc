#include "planner_core/dialects/tilelang_ascend/reader.h"

#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/dialects/tilelang_ascend/pins.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/storages.h"
#include "planner_core/dialects/tilelang_ascend/trace.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::StorageIds;

void readSettings(const Draft& draft, Kernel& kernel) {
    if (draft.isUnsure) {
        kernel.settings.emplace_back(kOrderUnsure);
    }
    if (const std::optional<bool> planning = draft.passConfig("TL_ASCEND_MEMORY_PLANNING"); planning != false) {
        kernel.settings.emplace_back(kPlanning);
        if (!planning) {
            kernel.settings.emplace_back(kPlanningUnsure);
            pykernel::addFinding(kernel, {.code = Code::UnknownValue,
                                          .where = kernel.where,
                                          .message = "it is not known whether TL_ASCEND_MEMORY_PLANNING is on",
                                          .cause = "The kernel's pass_configs cannot be evaluated."});
        }
    }
}

class Reader final : public pykernel::PythonDialect {
public:
    int signs(const pykernel::Mentions& mentions) const override {
        return mentions.count(
            "is_npu alloc_ub alloc_L1 alloc_L0A alloc_L0B alloc_L0C annotate_address gemm_v0 barrier_all "
            "set_cross_flag "
            "wait_cross_flag TL_ASCEND_AUTO_SYNC TL_ASCEND_AUTO_CV_SYNC TL_ASCEND_AUTO_CV_COMBINE "
            "TL_ASCEND_MEMORY_PLANNING");
    }

    const pykernel::Vocabulary& vocabulary() const override { return vocabulary_; }

    void build(const pykernel::Launch& launch, py::Interpreter& in, Kernel& kernel) const override {
        Draft draft{in, launch, usesPto(launch)};
        draft.isUnsure = !launch.gaps.empty() || std::ranges::any_of(launch.scopes, &pykernel::Scope::isUnknownBranch);
        runPasses(draft);
        kernel.pools = tilelangAscendDialect().pools(kernel.target, false);
        const StorageIds ids = addStorages(draft, kernel);
        readPins(draft, ids, kernel);
        pykernel::reportGaps(launch, ids, kernel);
        reportRefusals(draft, ids, kernel);
        readSettings(draft, kernel);
        reserveUndeclared(draft, kernel);
        addTrace(draft, ids, kernel);
    }

    Rewrite rewrite(const SourceFile& /*file*/, const Kernel& kernel, const Plan& plan,
                    const WriteOptions& options) const override {
        return tilelang_ascend::rewrite(kernel, plan, options);
    }

private:
    pykernel::Vocabulary vocabulary_ = makeVocabulary();
};

}  // namespace

const pykernel::PythonDialect& reader() {
    static const Reader kReader;
    return kReader;
}

}  // namespace tileplan::tilelang_ascend
