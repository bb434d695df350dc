#include "planner_core/frontend/cpp/operator/kernel_binaries.h"

#include <algorithm>
#include <functional>

#include "planner_core/base/progress.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostKept = 80;

}  // namespace

std::shared_ptr<const CompiledKernel> KernelBinaries::find(const Variant& variant, const ReadRequest& request) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(kept_, [&](const Kept& one) {
        return one.defines == request.defines && one.includeFolders == request.includeFolders &&
               one.compiled->compilation.asked.isSameFor(one.variant, variant);
    });
    if (found == kept_.end()) {
        return nullptr;
    }
    std::rotate(found, found + 1, kept_.end());
    return kept_.back().compiled;
}

std::shared_ptr<const CompiledKernel> KernelBinaries::get(const Variant& variant, const ReadRequest& request,
                                                          const std::stop_token& stop) const {
    if (auto known = find(variant, request)) {
        return known;
    }
    std::shared_ptr<const CompiledKernel> earlier;
    {
        const std::scoped_lock lock(mutex_);
        for (const Kept& one : kept_) {
            const bool isAlike = one.variant.build.target == variant.build.target && one.defines == request.defines &&
                                 one.includeFolders == request.includeFolders;
            if (isAlike && (!earlier || earlier->compilation.sources.nameRepairs.size() <=
                                            one.compiled->compilation.sources.nameRepairs.size())) {
                earlier = one.compiled;
            }
        }
    }
    noteProgress(variant.key ? Message("Reading key {} for {}", *variant.key, variant.build.target)
                             : Message("Reading the kernel for {}", variant.build.target));
    const ReadRequest own{
        .defines = request.defines, .target = variant.build.target, .includeFolders = request.includeFolders};
    Variant helped = variant;
    helped.earlier = earlier ? &earlier->compilation : nullptr;
    const auto made = std::make_shared<CompiledKernel>(CompiledKernel{compile(file_, own, stop, &helped)});
    made->entries = findEntries(made->compilation, stop);
    // The build takes the function of the operator's name. Any other serves another operator.
    const auto isOwn = [stem = file_.path.stem().string()](const Entry& entry) {
        return stem == entry.name || stem == entry.name + "_apt";
    };
    if (std::ranges::any_of(made->entries, isOwn)) {
        std::erase_if(made->entries, std::not_fn(isOwn));
    }
    const std::scoped_lock lock(mutex_);
    if (kept_.size() == kMostKept) {
        kept_.pop_front();
    }
    return kept_.emplace_back(Kept{variant, request.defines, request.includeFolders, made}).compiled;
}

}  // namespace tileplan::ascend_c
