#include <mutex>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/source/source_file.h"

namespace tileplan::py {

struct ModuleCache::Contents {
    std::mutex mutex;
    /// Null for a file that could not be read.
    std::map<std::filesystem::path, std::shared_ptr<const Tree>> trees;
};

ModuleCache::ModuleCache() : contents_(std::make_unique<Contents>()) {}
ModuleCache::~ModuleCache() = default;

std::shared_ptr<const Tree> ModuleCache::load(const std::filesystem::path& path) {
    const std::scoped_lock lock(contents_->mutex);
    std::shared_ptr<const Tree>& tree = contents_->trees[path];
    if (!tree) {
        tree = parse(loadSource(path).text, path);
    }
    return tree;
}

std::vector<std::filesystem::path> ModuleCache::files() const {
    const std::scoped_lock lock(contents_->mutex);
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : contents_->trees) {
        paths.push_back(entry.first);
    }
    return paths;
}

}  // namespace tileplan::py
