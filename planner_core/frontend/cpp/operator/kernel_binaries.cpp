#include "planner_core/frontend/cpp/operator/kernel_binaries.h"

#include <algorithm>
#include <functional>

#include "planner_core/base/progress.h"
#include "planner_core/frontend/cpp/text/macro_values.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostKept = 80;

std::vector<TilingKey> keysOf(const Compilation& compilation) {
    std::vector<TilingKey> keys = compilation.legalKeys;
    const auto add = [&](TilingKey key) {
        if (std::ranges::count(keys, key) == 0) {
            keys.push_back(key);
        }
    };
    std::ranges::for_each(testedKeys(compilation.unit), add);
    if (compilation.asked.key) {
        auto compared = comparedValues(compilation.sources, {{"TILING_KEY_VAR", "-1"}});
        for (const std::string& value : compared["TILING_KEY_VAR"]) {
            if (value != "-1") {
                add(std::strtoull(value.c_str(), nullptr, 0));
            }
        }
    }
    return keys;
}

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
    const Sources& sources = made->compilation.sources;
    const auto lost = std::ranges::find_if(sources.losses, [&](const Loss& loss) {
        return sources.at(loss.place).find("__global__") != std::string_view::npos;
    });
    // Its declaration may need a macro of that header. It is then shown, undecided, with the header's name.
    if (made->entries.empty() && sources.lacksHeader() && lost != sources.losses.end()) {
        made->entries.push_back({.name = file_.path.stem().string(), .place = lost->place});
    }
    made->keys = keysOf(made->compilation);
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
