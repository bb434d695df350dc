#include "planner_core/frontend/cpp/text/cmake_lists.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "planner_core/frontend/cpp/text/cmake_run.h"
#include "planner_core/frontend/cpp/text/compile_commands.h"
#include "planner_core/hardware/pool.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

/// Starts at the outermost CMakeLists.txt that leads to the file.
std::optional<cmake::Project> readProjectOf(const fs::path& source, const Defines& given, const std::string& target) {
    std::error_code ignored;
    const fs::path file = fs::absolute(source, ignored).lexically_normal();
    std::vector<fs::path> roots;
    for (fs::path folder = file; folder.has_relative_path() && !fs::exists(folder / ".git", ignored);) {
        folder = folder.parent_path();
        if (fs::is_regular_file(folder / cmake::kListsFile, ignored)) {
            roots.push_back(folder);
        }
    }
    std::optional<cmake::Project> possible;
    for (const fs::path& root : roots | std::views::reverse) {
        // Scripts seldom name a header.
        const bool isHeader = file.extension() == ".h" || file.extension() == ".hpp";
        cmake::Request request{file, root, isHeader ? roots.front() : file.parent_path(), given, target};
        cmake::Project project = cmake::readProject(request);
        if (!project.leadsToFile && project.skippedTheWay) {
            request.takesTheWay = true;
            project = cmake::readProject(request);
        }
        if (!project.leadsToFile && project.settings.gaps.empty()) {
            continue;
        }
        // Paths are shown as the user gave the file's.
        const fs::path base = source.is_relative() ? fs::current_path(ignored) : fs::path();
        for (fs::path& path : project.settings.files) {
            path = path.lexically_proximate(base);
        }
        for (IncludeFolder& folder : project.settings.includeFolders) {
            folder.path = folder.path.lexically_proximate(base);
        }
        for (BuildGap& gap : project.settings.gaps) {
            gap.where.file = fs::path(gap.where.file).lexically_proximate(base).string();
        }
        if (project.leadsToFile) {
            return project;
        }
        possible = std::move(project);
    }
    return possible;
}

bool mentionsMacro(std::string_view text, const std::string& name) {
    const auto isWordPart = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        if ((!isWordPart(at - 1) || text.substr(0, at).ends_with("-D")) && !isWordPart(at + name.size())) {
            return true;
        }
    }
    return false;
}

bool anyArgument(const cmake::Project& project, const std::function<bool(const std::string&)>& test) {
    return std::ranges::any_of(project.commands, [&](const cmake::Command& command) {
        return std::ranges::any_of(command.arguments, test, &cmake::Argument::text);
    });
}

/// Adds what the scripts cannot have decided, such as the definitions and folders of a toolchain file.
BuildSettings withRecorded(const cmake::Project& project, const BuildSettings& recorded) {
    BuildSettings settings = project.settings;
    settings.database = recorded.database;
    for (const auto& macro : recorded.macros) {
        const auto mentionsIt = [&](const std::string& text) { return mentionsMacro(text, macro.first); };
        if (!anyArgument(project, mentionsIt) && settings.macros.insert(macro).second) {
            settings.recordedMacros.insert(macro.first);
        }
    }
    std::ranges::copy(recorded.gaps, std::back_inserter(settings.gaps));
    std::ranges::copy(recorded.includeFolders, std::back_inserter(settings.includeFolders));
    settings.firstHeaders = settings.firstHeaders.empty() ? recorded.firstHeaders : settings.firstHeaders;
    settings.insertsWaits = settings.insertsWaits && recorded.insertsWaits;
    return settings;
}

}  // namespace

BuildSettings readBuildSettings(const fs::path& source, const Defines& given, const std::string& target) {
    BuildSettings recorded = readCompileCommand(source);
    const auto project = readProjectOf(source, given, target.empty() ? recorded.target : target);
    if (!project) {
        return recorded;
    }
    const bool isOtherTarget = !target.empty() && !recorded.target.empty() && target != recorded.target;
    if (recorded.database.empty() || isOtherTarget || !project->settings.usedDefines.empty()) {
        return withRecorded(*project, recorded);
    }
    std::ranges::copy(project->settings.files, std::back_inserter(recorded.files));
    recorded.target = recorded.target.empty() ? project->settings.target : recorded.target;
    return recorded;
}

BuildChoices readBuildChoices(const fs::path& source) {
    const BuildSettings recorded = readCompileCommand(source);
    const auto project = readProjectOf(source, {}, recorded.target);
    if (!project) {
        return {.usual = recorded};
    }
    BuildChoices choices{.usual = withRecorded(*project, recorded)};
    for (const auto& [name, value] : project->openVariables) {
        choices.variables[name] = cmake::valuesOffered(project->commands, name, value);
    }
    for (const std::string_view target : {kDav2201, kDav3510}) {
        if (anyArgument(*project, [&](const std::string& text) { return text.find(target) != std::string::npos; })) {
            choices.targets.emplace(target);
        }
    }
    return choices;
}

}  // namespace tileplan::ascend_c
