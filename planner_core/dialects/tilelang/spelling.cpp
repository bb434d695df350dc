#include "planner_core/dialects/tilelang/spelling.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/annotations/style.h"
#include "planner_core/source/platform.h"

namespace tileplan::tilelang {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Empty if it cannot be read.
std::string textOf(const fs::path& path) {
    std::error_code error;
    try {
        return fs::is_regular_file(path, error) ? platform::readFile(path, kMaxSourceBytes) : "";
    } catch (const InputError&) {
        return {};
    }
}

/// What a folder holds with `part` in its name, in order.
Paths entriesWith(const fs::path& folder, std::string_view part) {
    Paths paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error)) {
        if (entry->path().filename().string().find(part) != std::string::npos) {
            paths.push_back(entry->path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

/// The spelling of the package `tilelang` in `folder`.
std::optional<Spelling> spellingBelow(const fs::path& folder) {
    std::error_code error;
    if (!fs::is_directory(folder / "tilelang", error)) {
        return std::nullopt;
    }
    for (const char* language : {"tilelang/ascend/language", "tilelang/language"}) {
        for (const char* file : {"annotations.py", "__init__.py"}) {
            const std::string text = "\n" + textOf(folder / language / file);
            for (const Spelling spelling : {Spelling::Addresses, Spelling::Offsets}) {
                if (text.find(fmt::format("\ndef {}(", pinningFunction(spelling))) != std::string::npos) {
                    return spelling;
                }
            }
        }
    }
    return std::nullopt;
}

/// Adds the folders from which the Python installed at `prefix` imports, those of editable installs included.
void addPackageFolders(const fs::path& prefix, Paths& folders) {
    for (const fs::path& python : entriesWith(prefix / "lib", "python3")) {
        for (const fs::path& packages : {python / "site-packages", python / "dist-packages"}) {
            folders.push_back(packages);
            for (const fs::path& link : entriesWith(packages, "tilelang")) {
                for (const std::string& line : splitAt(link.extension() == ".pth" ? textOf(link) : "", '\n')) {
                    folders.push_back(packages / line);
                }
            }
        }
    }
}

Paths foldersBeside(const fs::path& file) {
    Paths folders;
    std::error_code error;
    for (fs::path folder = fs::weakly_canonical(fs::absolute(file, error), error); folder.has_relative_path();) {
        folder = folder.parent_path();
        folders.push_back(folder);
    }
    return folders;
}

Paths environmentFolders(const Paths& beside) {
    Paths prefixes = platform::pathsIn("VIRTUAL_ENV");
    std::ranges::copy(platform::pathsIn("CONDA_PREFIX"), std::back_inserter(prefixes));
    // An editor that is started from the desktop has no active environment; the project's own is the best guess.
    for (const fs::path& folder : beside) {
        prefixes.insert(prefixes.end(), {folder / ".venv", folder / "venv"});
    }
    for (const fs::path& home : platform::pathsIn("HOME")) {
        prefixes.push_back(home / ".local");
    }
    for (const fs::path& programs : platform::pathsIn("PATH")) {
        if (std::error_code error; fs::exists(programs / "python3", error)) {
            prefixes.insert(prefixes.end(), {programs / "..", programs / "../local"});
            break;
        }
    }
    Paths folders = platform::pathsIn("PYTHONPATH");
    for (const fs::path& prefix : prefixes) {
        addPackageFolders(prefix, folders);
    }
    return folders;
}

std::optional<Spelling> firstSpelling(const Paths& folders) {
    for (const fs::path& folder : folders) {
        if (const auto spelling = spellingBelow(folder)) {
            return spelling;
        }
    }
    return std::nullopt;
}

}  // namespace

std::string_view pinningFunction(Spelling spelling) {
    return spelling == Spelling::Offsets ? "annotate_buffer_offsets" : "annotate_buffer_addresses";
}

std::optional<Spelling> spellingInSource(const Kernel& kernel) {
    const annotations::AnnotationMap* map = annotations::annotationMapOf(kernel);
    if (map == nullptr) {
        return std::nullopt;
    }
    const std::vector names{pinningFunction(Spelling::Offsets), pinningFunction(Spelling::Addresses)};
    const auto call = std::ranges::find_first_of(map->calls, names, std::equal_to(), &annotations::MapCall::function);
    const std::string_view name = call == map->calls.end() ? annotations::calledIn(*map->tree, names) : call->function;
    if (name.empty()) {
        return std::nullopt;
    }
    return name == names[0] ? Spelling::Offsets : Spelling::Addresses;
}

std::optional<Spelling> installedSpelling(const Kernel& kernel) {
    const annotations::AnnotationMap* map = annotations::annotationMapOf(kernel);
    const Paths beside = map ? foldersBeside(map->tree->path) : Paths();
    const auto spelling = firstSpelling(beside);
    return spelling ? spelling : firstSpelling(environmentFolders(beside));
}

}  // namespace tileplan::tilelang
