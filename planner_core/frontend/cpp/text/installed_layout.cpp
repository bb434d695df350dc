#include "planner_core/frontend/cpp/text/installed_layout.h"

#include <algorithm>

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

/// An operator lies at most so deep in its repository.
constexpr std::size_t kDeepestPackage = 5;

fs::path headerIn(const fs::path& package, const fs::path& rest) {
    std::error_code ignored;
    for (const fs::path& candidate : {package / "op_kernel" / rest, package / rest}) {
        if (fs::is_regular_file(candidate, ignored)) {
            return candidate;
        }
    }
    return {};
}

}  // namespace

fs::path packageOf(const fs::path& file) {
    std::error_code ignored;
    for (fs::path folder = fs::absolute(file, ignored).lexically_normal(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (folder.filename() == "op_kernel") {
            return folder.parent_path();
        }
    }
    return {};
}

std::vector<fs::path> foldersAbove(const fs::path& package) {
    std::vector<fs::path> folders;
    std::error_code ignored;
    for (fs::path folder = package; folders.size() < kDeepestPackage && folder.parent_path().has_relative_path() &&
                                    !fs::exists(folder / ".git", ignored);) {
        folder = folders.emplace_back(folder.parent_path());
    }
    return folders;
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    std::ranges::sort(entries);
    return entries;
}

fs::path findInstalledHeader(const fs::path& file, const std::string& name) {
    const fs::path package = packageOf(file);
    if (package.empty() || !name.starts_with("..")) {
        return {};
    }
    std::error_code ignored;
    const fs::path inside =
        fs::absolute(file, ignored).lexically_normal().parent_path().lexically_relative(package / "op_kernel");
    const fs::path installed = (package.filename() / inside / name).lexically_normal();
    const fs::path other = *installed.begin();
    const fs::path rest = installed.lexically_relative(other);
    if (other == "..") {
        return {};
    }
    const std::vector<fs::path> above = foldersAbove(package);
    for (const fs::path& folder : above) {
        // The repository's own helpers are installed as `inc`.
        for (const fs::path& candidate : {folder / other, folder / "common" / other}) {
            if (fs::path found = headerIn(candidate, rest); !found.empty()) {
                return found;
            }
        }
    }
    for (const fs::path& folder : above) {
        // Only a repository of operators is searched, and not whatever lies around a lone one.
        for (const fs::path& family :
             fs::exists(folder / "CMakeLists.txt", ignored) ? entriesOf(folder) : std::vector<fs::path>()) {
            if (fs::path found = headerIn(family / other, rest); !found.empty()) {
                return found;
            }
        }
    }
    return {};
}

}  // namespace tileplan::ascend_c
