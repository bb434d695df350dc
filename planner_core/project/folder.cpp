#include "planner_core/project/folder.h"

#include <algorithm>
#include <deque>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/source/platform.h"

namespace tileplan {
namespace {

class FolderWalk {
public:
    FolderWalk(std::filesystem::path root, std::stop_token stop) : root_(std::move(root)), stop_(std::move(stop)) {}

    /// Links come last, so that a file is known by its own name if it has one here.
    FolderFiles run() {
        folders_.push_back(root_);
        while (!folders_.empty() || !links_.empty()) {
            std::deque<std::filesystem::path>& queue = folders_.empty() ? links_ : folders_;
            const std::filesystem::path path = std::move(queue.front());
            queue.pop_front();
            visit(path);
        }
        std::ranges::sort(found_.files);
        return std::move(found_);
    }

private:
    static bool isMadeByTools(const std::filesystem::path& folder) {
        std::error_code ignored;
        const auto has = [&](const char* name) { return std::filesystem::exists(folder / name, ignored); };
        const std::filesystem::path name = folder.filename();
        // A build within the source's own folder has both of CMake's files.
        return name == "__pycache__" || name == "node_modules" || name == "CMakeFiles" || has("pyvenv.cfg") ||
               has("conda-meta") || (has("CMakeCache.txt") && !has("CMakeLists.txt"));
    }

    void visit(const std::filesystem::path& path) {
        std::error_code error;
        const std::filesystem::path real = std::filesystem::canonical(path, error);
        if (std::filesystem::is_regular_file(real, error)) {
            addFile(path, real);
        } else if (real.empty() && path != root_) {
            // A link that leads nowhere may stand for a kernel, so it gets a row.
            addFile(path, path);
        } else if (path == root_ || (std::filesystem::is_directory(real, error) && !isMadeByTools(path))) {
            // A link to a folder above the root would bring in all that lies beside it.
            const bool leadsUp = !realRoot_.empty() && std::ranges::mismatch(real, realRoot_).in1 == real.end();
            realRoot_ = realRoot_.empty() ? real : realRoot_;
            if (!leadsUp && seen_.insert(real.native()).second) {
                list(path, real);
            }
        }
    }

    void addFile(const std::filesystem::path& path, const std::filesystem::path& real) {
        if (isSourceName(path) && seen_.insert(real.native()).second) {
            found_.files.push_back(path);
        }
    }

    void list(const std::filesystem::path& folder, const std::filesystem::path& real) {
        std::error_code error;
        std::vector<std::filesystem::directory_entry> entries;
        for (std::filesystem::directory_iterator at(folder, error); !error && at != end(at); at.increment(error)) {
            count();
            entries.push_back(*at);
        }
        if (error) {
            found_.failures.emplace_back(Message("cannot read the folder: {}", error.message()),
                                         SourcePos{.file = folder.string()});
        }
        std::ranges::sort(entries);
        for (const std::filesystem::directory_entry& entry : entries) {
            const std::filesystem::path name = entry.path().filename();
            if (name.native().starts_with('.')) {
                continue;
            }
            if (entry.is_symlink(error)) {
                links_.push_back(entry.path());
            } else if (entry.is_directory(error)) {
                folders_.push_back(entry.path());
            } else if (entry.is_regular_file(error)) {
                addFile(entry.path(), real / name);
            }
        }
    }

    void count() {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        if (++entries_ > kMaxFolderEntries) {
            throw InputError(
                Message("this folder holds more than {} files: choose a smaller one", formatGrouped(kMaxFolderEntries)),
                {.file = root_.string()});
        }
    }

    std::filesystem::path root_;
    std::filesystem::path realRoot_;
    std::stop_token stop_;
    std::deque<std::filesystem::path> folders_;
    std::deque<std::filesystem::path> links_;
    std::set<std::string> seen_;
    std::size_t entries_ = 0;
    FolderFiles found_;
};

}  // namespace

FolderFiles findSources(const std::filesystem::path& folder, const std::stop_token& stop) {
    return FolderWalk(folder, stop).run();
}

void readIfWorthIt(const std::filesystem::path& file, const std::function<void()>& read) {
    if (std::error_code ignored;
        !std::filesystem::exists(file, ignored) && std::filesystem::is_symlink(file, ignored)) {
        throw ForeignFile("this link leads to no file", {.file = file.string()});
    }
    std::string text = platform::readFile(file, platform::kMaxFileBytes);
    // So that a kernel in UTF-16 is noticed, and gets its error.
    std::erase(text, '\0');
    if (mayHoldKernel(file, text)) {
        read();
    } else if (isPythonName(file)) {
        try {
            read();
        } catch (const ForeignFile&) {
            throw;
        } catch (const InputError& error) {
            throw ForeignFile(Message("it has no sign of a kernel, and cannot be read: {}", error.message()),
                              error.where());
        }
    }
}

}  // namespace tileplan
