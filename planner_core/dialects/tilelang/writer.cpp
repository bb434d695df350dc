#include "planner_core/dialects/tilelang/writer.h"

#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/spelling.h"
#include "planner_core/rewrite/python/rewrite.h"

namespace tileplan {

Rewrite tilelangRewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) {
    bool open = false;
    const auto chooseFunction = [&] {
        std::optional<Spelling> spelling = tilelang::spellingInSource(kernel);
        if (!spelling) {
            const std::optional<Spelling> around = tilelang::spellingInCheckout(kernel);
            open = !around;
            spelling = options.spelling.value_or(around.value_or(options.fallbackSpelling));
        }
        return std::string(tilelang::pinningFunction(*spelling));
    };
    Rewrite rewrite = annotations::rewrite(kernel, plan,
                                           {.offsetsFunction = chooseFunction,
                                            .versionsFunction = std::string(tilelang::kVersionsFunction),
                                            .onePoolFunction = std::string(tilelang::kL1OffsetsSetting),
                                            .onePool = "L1"},
                                           options);
    rewrite.spellingIsOpen = open;
    return rewrite;
}

}  // namespace tileplan
