#include "planner_core/frontend/cpp/text/sources.h"

#include <algorithm>
#include <fstream>
#include <map>

#include <fmt/core.h>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/clang_module.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFiles = 500;

/// How the names of the toolkit's headers start.
constexpr std::string_view kVendorHeaders[] = {"kernel_operator",
                                               "kernel_tiling/",
                                               "kernel_tpipe.h",
                                               "kernel_tensor.h",
                                               "kernel_basic_intf.h",
                                               "cpu_debug_launch.h",
                                               "tikicpulib.h",
                                               "acl/",
                                               "aclrtlaunch_",
                                               "aclnn",
                                               "adv_api/",
                                               "ascendc/",
                                               "basic_api/",
                                               "c_api/",
                                               "graph/",
                                               "lib/matmul",
                                               "register/",
                                               "simt_api/",
                                               "tensor_api/",
                                               "tiling/platform/",
                                               "tiling/tiling_api.h",
                                               "torch",
                                               "utils/debug/",
                                               "securec.h"};

bool isVendorHeader(std::string_view name) {
    return std::ranges::any_of(kVendorHeaders, [&](std::string_view start) { return name.starts_with(start); });
}

bool includes(const fs::path& file, const std::string& name) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        const std::size_t at = line.find(name);
        if (at != std::string::npos && line.find("include") < at && line.find('#') < at &&
            std::string_view("\"</").find(line[at - 1]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

class Loader {
public:
    Loader(const SourceFile& file, const std::vector<fs::path>& folders) : folders_(folders) {
        requireClang(file.path.string());
        sources_.files.emplace_back("", std::string(preludeText()));
        add(file);
    }

    Sources run() {
        for (int file = kMainFile; file < static_cast<int>(sources_.files.size()); ++file) {
            for (TokenId id = 1; id < sources_.files[file].size(); ++id) {
                const Text& text = sources_.files[file];
                if (text.token(id).directive == id - 1 && text.isAny(id, {"include", "include_next", "import"})) {
                    include({file, text.directive(id)});
                }
            }
        }
        return std::move(sources_);
    }

private:
    static fs::path identity(const fs::path& path) {
        std::error_code ignored;
        return fs::weakly_canonical(path, ignored);
    }

    int add(const SourceFile& file) {
        sources_.files.emplace_back(file.path.string(), file.text);
        return numbers_[identity(file.path)] = static_cast<int>(sources_.files.size()) - 1;
    }

    int find(const std::string& name, std::vector<fs::path> folders) {
        folders.insert(folders.end(), folders_.begin(), folders_.end());
        for (const fs::path& folder : folders) {
            const fs::path path = folder / name;
            std::error_code ignored;
            if (!fs::is_regular_file(path, ignored)) {
                continue;
            }
            if (const auto known = numbers_.find(identity(path)); known != numbers_.end()) {
                return known->second;
            }
            if (sources_.files.size() > kMaxFiles) {
                throw InputError(fmt::format("it includes more than {} files", kMaxFiles),
                                 {.file = sources_.files[kMainFile].path()});
            }
            return add(loadSource(path));
        }
        return -1;
    }

    void include(const Place& line) {
        const std::string written(sources_.at({line.file, {line.tokens.first + 2, line.tokens.last}}));
        const bool isQuoted = written.starts_with('"');
        const std::string name = written.size() > 2 ? written.substr(1, written.size() - 2) : "";
        int found = -1;
        if (!name.empty() && !isVendorHeader(name)) {
            const fs::path beside = fs::path(sources_.files[line.file].path()).parent_path();
            found = find(name, isQuoted ? std::vector{beside} : std::vector<fs::path>());
            if (found < 0 && isQuoted) {
                sources_.missingHeaders.push_back({name, line});
            }
        }
        sources_.files[line.file].replace(line.tokens, found < 0 ? "" : fmt::format("#include \"/{}\"", found));
    }

    const std::vector<fs::path>& folders_;
    Sources sources_;
    std::map<fs::path, int> numbers_;
};

}  // namespace

Place Sources::placeOf(const Span& span) const {
    if (span.file <= kPreludeFile) {
        return {};
    }
    return {span.file, {files[span.file].tokenAt(span.first), files[span.file].tokenAt(span.last)}};
}

SourcePos Sources::position(const Place& place) const {
    if (place.file <= kPreludeFile) {
        return {};
    }
    SourcePos where = files[place.file].position(place.tokens.first);
    where.file = place.file == kMainFile ? "" : files[place.file].path();
    return where;
}

std::string_view Sources::at(const Place& place) const {
    return place.file < 0 ? std::string_view() : files[place.file].at(place.tokens);
}

Sources loadSources(const SourceFile& file, const std::vector<fs::path>& includeFolders) {
    return Loader(file, includeFolders).run();
}

bool mayBeIncluded(const fs::path& path) {
    if (path.extension() == ".h" || path.extension() == ".hpp") {
        return true;
    }
    std::error_code error;
    std::size_t searched = 0;
    for (fs::directory_iterator entry(fs::absolute(path, error).parent_path(), error);
         !error && entry != fs::directory_iterator() && searched < kMaxFiles; entry.increment(error)) {
        std::error_code ignored;
        if (!isAscendCFile(entry->path()) || !entry->is_regular_file(ignored)) {
            continue;
        }
        ++searched;
        if (includes(entry->path(), path.filename().string())) {
            return true;
        }
    }
    return false;
}

bool isAscendCFile(const std::filesystem::path& path) {
    constexpr std::string_view kExtensions[] = {".asc", ".cce", ".cpp", ".cc", ".cxx", ".h", ".hpp"};
    return std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

}  // namespace tileplan::ascend_c
