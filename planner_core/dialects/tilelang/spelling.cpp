#include "planner_core/dialects/tilelang/spelling.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include "planner_core/rewrite/python/style.h"
#include "planner_core/source/platform.h"

namespace tileplan::tilelang {
namespace {

namespace fs = std::filesystem;

/// Empty if it cannot be read.
std::string textOf(const fs::path& path) {
    std::error_code error;
    try {
        return fs::is_regular_file(path, error) ? platform::readFile(path, kMaxSourceBytes) : "";
    } catch (const InputError&) {
        return {};
    }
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

std::optional<Spelling> spellingInCheckout(const Kernel& kernel) {
    const annotations::AnnotationMap* map = annotations::annotationMapOf(kernel);
    std::error_code error;
    fs::path folder = map ? fs::weakly_canonical(fs::absolute(map->tree->path, error), error) : fs::path();
    while (folder.has_relative_path()) {
        folder = folder.parent_path();
        if (const auto spelling = spellingBelow(folder)) {
            return spelling;
        }
    }
    return std::nullopt;
}

Spelling spellingOfFirstCall(const Kernel& kernel, const WriteOptions& options) {
    const std::optional<Spelling> chosen = options.spelling ? options.spelling : options.fallbackSpelling;
    return chosen ? *chosen : spellingInCheckout(kernel).value_or(Spelling::Addresses);
}

}  // namespace tileplan::tilelang
