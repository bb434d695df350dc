#include "planner_core/frontend/cpp/operator/kernel_build.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"
#include "planner_core/frontend/cpp/text/installed_layout.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

bool isProductOf(const std::string& word, const std::string& target) {
    const Chip* chip = chipOfProduct(word);
    return chip != nullptr && chip->target == target;
}

void addCommand(const cmake::Command& command, const fs::path& script, bool isSure, BuildSettings& build) {
    std::vector<std::string> words;
    for (const cmake::Argument& argument : command.arguments) {
        std::ranges::move(splitAt(argument.text, ' '), std::back_inserter(words));
    }
    const auto isProduct = [](const std::string& word) { return chipOfProduct(word) != nullptr; };
    if (std::ranges::any_of(words, isProduct) &&
        std::ranges::none_of(words, [&](const std::string& word) { return isProductOf(word, build.target); })) {
        return;
    }
    const SourcePos where{.line = command.line, .file = script.string()};
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--cce-auto-sync=off" ||
            (*word == "AUTO_SYNC" && word + 1 != words.end() && lowered(word[1]) == "false")) {
            build.insertsWaits = false;
        } else if (word->starts_with("-D") && isSure && !containsAny(*word, {"$"})) {
            build.addFlags({*word}, script.parent_path(), where);
        } else if (word->starts_with("-D")) {
            build.gaps.push_back(
                {where, "it is not known whether the build gives this option", word->substr(2, word->find('=') - 2)});
        }
    }
}

void addScript(const fs::path& script, BuildSettings& build) {
    std::vector<cmake::Command> commands;
    try {
        commands = cmake::parse(textOf(script));
    } catch (const InputError& error) {
        build.gaps.push_back({{.line = error.where().line, .file = script.string()}, error.message()});
    }
    // The usual conditions only ask whether kernels are built at all.
    std::vector<bool> areUsual;
    for (const cmake::Command& command : commands) {
        if (command.name == "if") {
            areUsual.push_back(std::ranges::all_of(
                command.arguments, [](const cmake::Argument& one) { return one.text.starts_with("BUILD_OP"); }));
        } else if (command.name == "endif" && !areUsual.empty()) {
            areUsual.pop_back();
        } else if (command.name == "add_ops_compile_options" || command.name == "add_kernel_sources") {
            addCommand(command, script, std::ranges::count(areUsual, false) == 0, build);
        }
    }
    if (!commands.empty()) {
        build.files.push_back(script);
    }
}

/// A setting is one value, or has one for each product.
nlohmann::json settingFor(const nlohmann::json& setting, const std::string& target) {
    if (!setting.is_object()) {
        return setting;
    }
    for (const auto& [product, value] : setting.items()) {
        if (isProductOf(product, target)) {
            return value;
        }
    }
    return {};
}

void addConfig(const fs::path& file, const std::string& type, BuildSettings& build) {
    const auto all = nlohmann::json::parse(textOf(file), nullptr, false);
    for (const nlohmann::json& one : all.is_array() ? all : nlohmann::json::array()) {
        if (!one.is_object() || one.value("name", nlohmann::json()) != type) {
            continue;
        }
        build.files.push_back(file);
        build.insertsWaits =
            build.insertsWaits && settingFor(one.value("auto_sync", nlohmann::json()), build.target) != false;
        for (const nlohmann::json& option : settingFor(one.value("compile_options", nlohmann::json()), build.target)) {
            if (option.is_string() && option.get<std::string>().starts_with("-D")) {
                build.addFlags({option.get<std::string>()}, file.parent_path(), {.file = file.string()});
            }
        }
    }
}

}  // namespace

BuildSettings kernelBuildOf(const OperatorFolder& folder, const std::string& type, const std::string& target) {
    BuildSettings build{.includeFolders = folder.kernelIncludes, .target = target};
    for (const char* part : {"", "op_host", "op_kernel"}) {
        addScript(folder.root / part / "CMakeLists.txt", build);
    }
    for (const fs::path& above : foldersAbove(folder.root)) {
        addConfig(above / "scripts/kernel/binary_config/ascendc_config.json", type, build);
    }
    return build;
}

}  // namespace tileplan::ascend_c
