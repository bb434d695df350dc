#include "planner_core/frontend/cpp/operator/folder.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/text/installed_layout.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/source/source_file.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestFile = 4;
constexpr std::size_t kMostDefiners = 3;

bool definesFunction(const std::string& source, const std::string& name) {
    const Text text("", source.find(name) == std::string::npos ? "" : source);
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.at(id) == name && text.at(text.next(id)) == "(" &&
            text.isAny(text.next(text.partner(text.next(id))), {"{", "const", ":", "noexcept"})) {
            return true;
        }
    }
    return false;
}

bool isFolder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// Those of a folder come before those of the folders in it.
std::vector<fs::path> sourcesBelow(const fs::path& folder, int depth = 0) {
    std::vector<fs::path> files;
    std::vector<fs::path> deeper;
    for (const fs::path& entry : entriesOf(folder)) {
        if (entry.extension() == ".cpp" || entry.extension() == ".cc" || entry.extension() == ".asc") {
            files.push_back(entry);
        } else if (depth < kDeepestFile && entry.filename() != "op_api" && isFolder(entry)) {
            std::ranges::move(sourcesBelow(entry, depth + 1), std::back_inserter(deeper));
        }
    }
    std::ranges::move(deeper, std::back_inserter(files));
    return files;
}

void addFolders(const fs::path& base, std::string_view names, std::vector<IncludeFolder>& folders) {
    for (const std::string& name : splitAt(names, ' ')) {
        if (const fs::path path = (base / name).lexically_normal(); isFolder(path)) {
            folders.push_back({path});
        }
    }
}

void addIncludeFolders(OperatorFolder& folder) {
    std::vector<fs::path> above = foldersAbove(folder.root);
    addFolders(folder.root, "op_host op_kernel .", folder.hostIncludes);
    addFolders(folder.root, "op_kernel", folder.kernelIncludes);
    for (const fs::path& one : above) {
        addFolders(
            one, ". common common/inc common/include common/inc/op_host common/op_host common/include/common utils/inc",
            folder.hostIncludes);
        addFolders(one, "common/include/kernel common/inc/kernel utils/inc/kernel common/include common/inc .",
                   folder.kernelIncludes);
    }
    // The libraries that the repositories fetch, where their builds put them, or beside the repository.
    for (int level = 0; level < 2 && !above.empty(); ++level) {
        above.push_back(above.back().parent_path());
    }
    std::vector<IncludeFolder> libraries;
    for (const fs::path& one : above) {
        for (const char* place : {"third_party", "3rdparty", "."}) {
            addFolders(
                one / place,
                "opbase/pkg_inc/op_common opbase/pkg_inc ops-base/pkg_inc/op_common ops-base/pkg_inc catlass/include",
                libraries);
        }
    }
    if (const char* toolkit = std::getenv("ASCEND_HOME_PATH")) {  // NOLINT(concurrency-mt-unsafe): nothing sets it
        addFolders(toolkit, "pkg_inc/op_common pkg_inc", libraries);
    }
    std::ranges::copy(libraries, std::back_inserter(folder.hostIncludes));
    std::ranges::copy(libraries, std::back_inserter(folder.kernelIncludes));
}

/// In a folder with several operators, a file belongs to the one with the longest name that its own starts with.
std::string ownerOf(const fs::path& file, const std::vector<std::string>& names) {
    std::string owner;
    for (const std::string& name : names) {
        owner = file.stem().string().starts_with(name) && name.size() > owner.size() ? name : owner;
    }
    return owner;
}

std::string nameOfDefinition(const fs::path& file) {
    const std::string stem = file.stem().string();
    return stem.ends_with("_def") ? stem.substr(0, stem.size() - 4) : stem;
}

}  // namespace

std::string textOf(const fs::path& file) {
    try {
        return loadSource(file).text;
    } catch (const InputError&) {
        return {};
    }
}

std::optional<OperatorFolder> operatorOf(const fs::path& kernelFile) {
    OperatorFolder folder{.root = packageOf(kernelFile)};
    if (folder.root.empty()) {
        return std::nullopt;
    }
    std::vector<fs::path> definitions;
    std::vector<std::string> names;
    bool registers = false;
    for (const fs::path& file : sourcesBelow(folder.root / "op_host")) {
        const std::string text = textOf(file);
        const bool tiles = containsAny(text, {"IMPL_OP_OPTILING", "SetTiling(", "REGISTER_"}) ||
                           (containsAny(file.filename().string(), {"tiling"}) && !containsAny(text, {"OP_ADD("}));
        registers = registers || containsAny(text, {"IMPL_OP_OPTILING"});
        if (containsAny(text, {"OP_ADD("})) {
            definitions.push_back(file);
            names.push_back(nameOfDefinition(file));
        }
        if (tiles) {
            folder.hostFiles.push_back(file);
        }
    }
    const std::string own = definitions.size() == 1 ? names[0] : ownerOf(kernelFile, names);
    if (!own.empty()) {
        folder.definition = definitions[std::ranges::find(names, own) - names.begin()];
    } else if (!registers || !definitions.empty()) {
        return std::nullopt;
    }
    for (const fs::path& file : sourcesBelow(folder.root / "tests" / "ut")) {
        const std::string text = textOf(file);
        if (containsAny(text, {"TilingContextPara", "TilingContextFaker"}) && containsAny(text, {"TEST"}) &&
            !containsAny(text, {"ICPU_RUN_KF"})) {
            folder.tilingTests.push_back(file);
        } else if (containsAny(text, {"ICPU_RUN_KF"})) {
            folder.kernelTests.push_back(file);
        }
    }
    std::erase_if(folder.hostFiles,
                  [&](const fs::path& file) { return names.size() > 1 && ownerOf(file, names) != own; });
    addIncludeFolders(folder);
    return folder;
}

std::vector<fs::path> kernelFilesOf(const fs::path& path) {
    fs::path root = path.has_filename() ? path : path.parent_path();
    for (int depth = 0; !isFolder(root / "op_kernel") || !isFolder(root / "op_host"); ++depth) {
        if (depth > kDeepestFile + 1) {
            return {};
        }
        root = (root / "..").lexically_normal();
    }
    // The tests have folders of both names too.
    if (std::error_code ignored; fs::weakly_canonical(root, ignored).parent_path().filename() == "tests") {
        root = (root / ".." / "..").lexically_normal();
    }
    std::vector<fs::path> files = sourcesBelow(root / "op_kernel");
    std::erase_if(files, [](const fs::path& file) { return !containsAny(textOf(file), {"__global__", "KERNEL_API"}); });
    return files;
}

std::vector<fs::path> kernelFilesMeantBy(const fs::path& path, std::string_view target) {
    std::error_code ignored;
    std::vector<fs::path> files = fs::exists(path, ignored) ? kernelFilesOf(path) : std::vector<fs::path>();
    const fs::path root = files.empty() ? fs::path() : packageOf(files[0]);
    const bool isTest = fs::absolute(path).lexically_normal().lexically_relative(root).string().starts_with("tests/");
    if (files.empty() || (!isTest && !isFolder(path) && containsAny(textOf(path), {"__global__", "KERNEL_API"}))) {
        return {};
    }
    std::erase_if(files, [](const fs::path& file) { return !operatorOf(file); });
    const auto keepIfAny = [&](const auto& isMeant) {
        if (std::ranges::any_of(files, isMeant)) {
            std::erase_if(files, std::not_fn(isMeant));
        }
    };
    const bool hasTarget = std::ranges::count(allChips(), target) > 0;
    const Generation meant = hasTarget ? generationOfChip(target) : generationOf(path, root);
    if (meant != Generation::Any) {
        keepIfAny([&](const fs::path& file) { return generationOf(file, root) == meant; });
        keepIfAny([&](const fs::path& file) { return generationOf(file, root) == Generation::Any; });
    }
    // In a folder with several operators.
    keepIfAny([&](const fs::path& file) {
        const std::optional<OperatorFolder> folder = operatorOf(file);
        return path.stem().string().find(nameOfDefinition(folder->definition)) != std::string::npos;
    });
    return files;
}

Generation generationOf(const fs::path& file, const fs::path& root) {
    const std::string inside = fs::absolute(file).lexically_normal().lexically_relative(root).generic_string();
    return containsAny(inside, {"arch35", "arch38", "_apt."})   ? Generation::Newer
           : containsAny(inside, {"arch2", "arch31", "arch32"}) ? Generation::Older
                                                                : Generation::Any;
}

Generation generationOfChip(std::string_view target) {
    return hasMutexes(target) ? Generation::Newer : Generation::Older;
}

std::vector<fs::path> sourcesThatDefine(const std::string& function, const fs::path& header) {
    std::vector<fs::path> folders = {header.parent_path()};
    for (fs::path folder = header.parent_path(); folder.has_relative_path() && folders.size() == 1;
         folder = folder.parent_path()) {
        if (folder.filename() == "inc" || folder.filename() == "include" || folder.filename() == "pkg_inc") {
            folders.push_back(folder.parent_path() / "src");
        }
    }
    std::vector<fs::path> files;
    for (const fs::path& folder : folders) {
        std::ranges::move(sourcesBelow(folder), std::back_inserter(files));
    }
    // The likeliest is the one of the header's own name.
    std::ranges::stable_partition(files, [&](const fs::path& file) { return file.stem() == header.stem(); });
    std::erase_if(files, [&](const fs::path& file) { return !definesFunction(textOf(file), function); });
    files.resize(!files.empty() && files[0].stem() == header.stem() ? 1 : std::min(files.size(), kMostDefiners));
    return files;
}

std::vector<fs::path> filesThatRegister(const OperatorFolder& folder, const std::string& type) {
    std::vector<fs::path> files;
    for (const fs::path& other : entriesOf(folder.root.parent_path())) {
        std::ranges::copy_if(sourcesBelow(other / "op_host"), std::back_inserter(files), [&](const fs::path& file) {
            return containsAny(file.filename().string(), {"tiling"}) &&
                   containsAny(textOf(file), {"IMPL_OP_OPTILING(" + type + ")"});
        });
    }
    return files;
}

fs::path tilingHeaderFor(const OperatorFolder& folder, const fs::path& test, const std::vector<std::string>& types) {
    const auto isData = [](const std::string& type) { return type.find("TilingData") != std::string::npos; };
    if (std::ranges::none_of(types, isData)) {
        return {};
    }
    fs::path own = test.parent_path() / (folder.root.filename().string() + "_tiling.h");
    if (std::error_code ignored; fs::exists(own, ignored)) {
        return own;
    }
    std::vector<fs::path> roots = entriesOf(folder.root.parent_path());
    roots.insert(roots.begin(), folder.root);
    for (const fs::path& root : roots) {
        for (const fs::path& header : entriesOf(root / "op_host")) {
            const std::string text = header.extension() == ".h" ? textOf(header) : "";
            if (std::ranges::any_of(types, [&](const std::string& type) {
                    return isData(type) && containsAny(text, {"BEGIN_TILING_DATA_DEF(" + type + ")"});
                })) {
                return header;
            }
        }
    }
    return {};
}

}  // namespace tileplan::ascend_c
