#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>

#include "planner_core/frontend/cpp/entries.h"

namespace tileplan::ascend_c {

struct CompiledKernel {
    Compilation compilation;
    std::vector<Entry> entries;
    /// The tiling keys that its source knows.
    std::vector<TilingKey> keys;

    bool lacksKey(std::optional<TilingKey> key) const {
        return key && !keys.empty() && std::ranges::count(keys, *key) == 0;
    }
};

/// An operator's kernel, compiled once for all the variants that its source cannot tell apart. Safe on several threads
/// at once.
class KernelBinaries {
public:
    /// It must outlive this.
    explicit KernelBinaries(const SourceFile& file) : file_(file) {}

    /// Of the request, only the defines and the include folders count. Throws InputError or Cancelled.
    std::shared_ptr<const CompiledKernel> get(const Variant& variant, const ReadRequest& request,
                                              const std::stop_token& stop) const;
    /// Null unless it is compiled already.
    std::shared_ptr<const CompiledKernel> find(const Variant& variant, const ReadRequest& request) const;

private:
    struct Kept {
        Variant variant;
        Defines defines;
        std::vector<std::filesystem::path> includeFolders;
        std::shared_ptr<const CompiledKernel> compiled;
    };

    const SourceFile& file_;
    mutable std::mutex mutex_;
    /// The latest used is last.
    mutable std::deque<Kept> kept_;
};

}  // namespace tileplan::ascend_c
