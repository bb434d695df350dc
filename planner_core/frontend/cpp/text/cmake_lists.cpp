#include "planner_core/frontend/cpp/text/cmake_lists.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"
#include "planner_core/frontend/cpp/text/compile_commands.h"
#include "planner_core/hardware/pool.h"
#include "planner_core/source/source_file.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

constexpr const char* kTargetVariable = "CMAKE_ASC_ARCHITECTURES";

/// What a generator expression such as $<$<COMPILE_LANGUAGE:ASC>:x> gives the kernel's compiler.
std::string withoutGenerator(std::string text) {
    constexpr std::string_view kForKernels = "$<$<COMPILE_LANGUAGE:ASC>:";
    if (text.starts_with(kForKernels)) {
        text.erase(0, kForKernels.size());
    }
    if (text.ends_with('>')) {
        text.pop_back();
    }
    return text.find("$<") == std::string::npos ? text : "";
}

class Script {
public:
    Script(const fs::path& source, const Defines& given, const std::string& target)
        : source_(source), given_(given), variables_(given) {
        if (!target.empty()) {
            variables_[kTargetVariable] = target;
        }
        for (const char* name : {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR", "PROJECT_SOURCE_DIR"}) {
            variables_[name] = ".";
        }
    }

    BuildSettings run(std::string_view script) {
        const cmake::Lookup lookup = [this](const std::string& name) { return find(name); };
        for (const cmake::Command& command : cmake::parse(script)) {
            const std::vector<cmake::Argument> arguments = cmake::expand(command.arguments, lookup);
            for (std::size_t i = 1; i < arguments.size(); ++i) {
                if (arguments[i].text == "CACHE" || command.name == "option") {
                    open_.insert(arguments[0].text);
                } else if (arguments[i - 1].text == "DEFINED" || arguments[i - 1].text == "NOT") {
                    open_.insert(arguments[i].text);
                }
            }
            if (!followBranch(command.name, [&] { return cmake::holds(arguments, lookup); }) && !arguments.empty() &&
                std::ranges::count(blocks_, Block::Running) == std::ssize(blocks_)) {
                Strings words;
                for (const cmake::Argument& argument : arguments) {
                    words.push_back(argument.text);
                }
                obey(command.name, words[0], {words.begin() + 1, words.end()});
            }
        }
        settings_.target = find(kTargetVariable).value_or("");
        for (const auto& [target, option] : options_) {
            if (target.empty() || ownTarget_.empty() || target == ownTarget_) {
                takeOption(option);
            }
        }
        return settings_;
    }

    /// After run(): the variables that yield to the user, with their values.
    Defines openVariables() const {
        Defines open = variables_;
        std::erase_if(open, [&](const auto& variable) { return !open_.contains(variable.first); });
        return open;
    }

private:
    enum class Block { Running, Waiting, Done };

    std::optional<std::string> find(const std::string& name) {
        if (given_.contains(name)) {
            settings_.usedDefines.insert(name);
        }
        const auto found = variables_.find(name);
        return found == variables_.end() ? std::nullopt : std::optional(found->second);
    }

    /// False if the command is none that opens, parts or closes a block. Loops and functions are ignored.
    bool followBranch(const std::string& name, const std::function<bool()>& holds) {
        const auto isLoop = [](std::string_view word) {
            return word == "foreach" || word == "while" || word == "function" || word == "macro";
        };
        if (name == "if" || isLoop(name)) {
            blocks_.push_back(name != "if" ? Block::Done : holds() ? Block::Running : Block::Waiting);
        } else if (!blocks_.empty() && (name == "elseif" || name == "else")) {
            Block& block = blocks_.back();
            block = block != Block::Waiting ? Block::Done : name == "else" || holds() ? Block::Running : block;
        } else if (!blocks_.empty() && name.starts_with("end") && (name == "endif" || isLoop(name.substr(3)))) {
            blocks_.pop_back();
        } else {
            return false;
        }
        return true;
    }

    void obey(const std::string& name, const std::string& first, Strings rest) {
        if (name == "set") {
            const auto cache = std::ranges::find(rest, "CACHE");
            const bool yields = given_.contains(first) || (cache != rest.end() && rest.back() != "FORCE");
            if (!yields || !find(first)) {
                variables_[first] = join({rest.begin(), cache}, ";");
            }
        } else if (name == "option" && !find(first)) {
            variables_[first] = rest.size() > 1 ? rest[1] : "OFF";
        } else if (name == "list" && first == "APPEND" && !rest.empty()) {
            variables_[rest[0]] += ";" + join({rest.begin() + 1, rest.end()}, ";");
        } else if (name == "message" && first == "FATAL_ERROR") {
            takeAdvice(join(rest, ""));
        } else if (name == "string") {
            obeyString(first, rest);
        } else if (name == "add_executable" || name == "add_library") {
            const auto isSource = [&](const fs::path& path) { return path.filename() == source_.filename(); };
            if (ownTarget_.empty() && std::ranges::any_of(rest, isSource)) {
                ownTarget_ = first;
            }
        } else if (name.starts_with("target_")) {
            addOptions(name, first, rest);
        } else {
            rest.insert(rest.begin(), first);
            addOptions(name, "", rest);
        }
    }

    /// A script that stops with "please give -DNAME=1, 2 or 3" is read with the first value that it offers.
    void takeAdvice(const std::string& message) {
        const std::size_t flag = std::min(message.find("-D"), message.size());
        const auto advice = cmake::firstMatch(R"(^-D\w+=[<\[(]?\d+)", message.substr(flag, 100));
        const std::size_t equals = advice ? advice->find('=') : 0;
        if (advice && !variables_.contains(advice->substr(2, equals - 2))) {
            const std::string& name = *open_.insert(advice->substr(2, equals - 2)).first;
            settings_.scenarios.insert(name);
            variables_[name] = advice->substr(advice->find_first_of("0123456789", equals));
        } else {
            ++settings_.stops;
        }
    }

    void obeyString(const std::string& mode, const Strings& rest) {
        if (mode == "REGEX" && rest.size() == 4 && rest[0] == "MATCH") {
            variables_[rest[2]] = cmake::firstMatch(rest[1], rest[3]).value_or("");
        } else if (mode == "REGEX" && rest.size() == 5 && rest[0] == "REPLACE") {
            variables_[rest[3]] = cmake::replaceMatches(rest[1], rest[2], rest[4]);
        } else if (mode == "REPLACE" && rest.size() == 4 && !rest[0].empty()) {
            std::string text = rest[3];
            for (auto at = text.find(rest[0]); at != std::string::npos; at = text.find(rest[0], at + rest[1].size())) {
                text.replace(at, rest[0].size(), rest[1]);
            }
            variables_[rest[2]] = text;
        }
    }

    void addOptions(const std::string& command, const std::string& target, const Strings& words) {
        const bool isDefinition = command.ends_with("compile_definitions");
        const bool isFolder = command.ends_with("include_directories");
        if (!isDefinition && !isFolder && !command.ends_with("compile_options") && command != "add_definitions") {
            return;
        }
        for (const std::string& word : words) {
            const std::string option = withoutGenerator(word);
            if (!option.empty() && option != "PRIVATE" && option != "PUBLIC" && option != "INTERFACE") {
                const char* flag = isFolder ? "-I" : isDefinition && !option.starts_with("-D") ? "-D" : "";
                options_.emplace_back(target, flag + option);
            }
        }
    }

    void takeOption(const std::string& option) {
        const std::size_t equals = option.find('=');
        // One without a value is a variable that the user is to give.
        if (option.starts_with("-D") && option.ends_with('=')) {
            settings_.openMacros.insert(option.substr(2, equals - 2));
        } else if (option.starts_with("-D") && equals > 2 && option.size() > 2) {
            settings_.macros[option.substr(2, equals - 2)] =
                equals == std::string::npos ? "1" : option.substr(equals + 1);
        } else if (option.starts_with("-I")) {
            settings_.includeFolders.push_back((source_.parent_path() / option.substr(2)).lexically_normal());
        } else if (option.starts_with("--npu-arch=") && equals + 1 < option.size()) {
            settings_.target = option.substr(equals + 1);
        }
    }

    const fs::path& source_;
    const Defines& given_;
    Defines variables_;
    Words open_;
    std::vector<Block> blocks_;
    /// Each with its CMake target; with none if it is for all.
    std::vector<std::pair<std::string, std::string>> options_;
    std::string ownTarget_;
    BuildSettings settings_;
};

bool mentionsMacro(std::string_view script, const std::string& name) {
    const auto isWordPart = [&](std::size_t at) {
        return at < script.size() && (std::isalnum(static_cast<unsigned char>(script[at])) != 0 || script[at] == '_');
    };
    for (auto at = script.find(name); at != std::string_view::npos; at = script.find(name, at + 1)) {
        if ((!isWordPart(at - 1) || script.substr(0, at).ends_with("-D")) && !isWordPart(at + name.size())) {
            return true;
        }
    }
    return false;
}

/// Adds what the script cannot have decided, such as the definitions and folders of a CMakeLists.txt further up.
BuildSettings withRecorded(BuildSettings settings, std::string_view script, const BuildSettings& recorded) {
    settings.database = recorded.database;
    for (const auto& [name, value] : recorded.macros) {
        if (!mentionsMacro(script, name) && settings.macros.emplace(name, value).second) {
            settings.recordedMacros.insert(name);
        }
    }
    settings.includeFolders.insert(settings.includeFolders.end(), recorded.includeFolders.begin(),
                                   recorded.includeFolders.end());
    return settings;
}

}  // namespace

BuildSettings readBuildSettings(const fs::path& source, const Defines& given, const std::string& target) {
    BuildSettings recorded = readCompileCommand(source);
    const fs::path file = source.parent_path() / "CMakeLists.txt";
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
        return recorded;
    }
    const std::string text = loadSource(file).text;
    BuildSettings settings = Script(source, given, target.empty() ? recorded.target : target).run(text);
    settings.file = recorded.file = file;
    const bool isOtherTarget = !target.empty() && !recorded.target.empty() && target != recorded.target;
    if (recorded.database.empty() || isOtherTarget || !settings.usedDefines.empty()) {
        return withRecorded(std::move(settings), text, recorded);
    }
    recorded.target = recorded.target.empty() ? settings.target : recorded.target;
    return recorded;
}

BuildChoices readBuildChoices(const fs::path& source) {
    const fs::path file = source.parent_path() / "CMakeLists.txt";
    std::error_code ignored;
    const BuildSettings recorded = readCompileCommand(source);
    if (!fs::is_regular_file(file, ignored)) {
        return {.usual = recorded};
    }
    const std::string text = loadSource(file).text;
    const Defines nothing;
    Script script(source, nothing, recorded.target);
    BuildChoices choices{.usual = withRecorded(script.run(text), text, recorded)};
    const std::vector<cmake::Command> commands = cmake::parse(text);
    for (const auto& [name, value] : script.openVariables()) {
        choices.variables[name] = cmake::valuesOffered(commands, name, value);
    }
    for (const cmake::Command& command : commands) {
        for (const cmake::Argument& argument : command.arguments) {
            for (const std::string_view target : {kDav2201, kDav3510}) {
                if (argument.text.find(target) != std::string::npos) {
                    choices.targets.emplace(target);
                }
            }
        }
    }
    return choices;
}

}  // namespace tileplan::ascend_c
