#include "planner_core/frontend/cpp/text/cmake_run.h"

#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <utility>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/cmake_targets.h"
#include "planner_core/frontend/cpp/text/cmake_variables.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"
#include "planner_core/source/source_file.h"

namespace tileplan::ascend_c::cmake {
namespace {

namespace fs = std::filesystem;

/// Each ten arguments count as one more, and so do each 100 bytes of a long one.
constexpr std::size_t kMostCommands = 100'000;
constexpr int kDeepestScript = 100;

/// The commands that give a compiler nothing, and set no variable.
const NamePatterns kHarmlessCommands(
    // CMake's own settings.
    "cmake_minimum_required cmake_policy enable_language mark_as_advanced define_property target_compile_features "
    // Linking, installing, testing and steps that come later.
    "add_link_options link_directories target_link_directories target_link_options install export enable_testing "
    "add_test set_tests_properties gtest_* add_dependencies add_custom_command add_custom_target externalproject_add* "
    "source_group cpack_* "
    // The header that it writes is not found, and that is reported.
    "configure_file "
    // These only name what may be fetched, or are the vendor's for host libraries and packages.
    "fetchcontent_declare npu_op_package npu_op_package_add npu_op_library npu_op_code_gen "
    "npu_op_device_tiling_library npu_op_kernel_library npu_op_kernel_sources");

/// The modules and packages that only define commands, variables and targets of their own.
const NamePatterns kHarmlessModules(
    // CMake's.
    "Check*Compiler* CheckInclude* Check*Source* Check*Exists CMakePackageConfigHelpers CMakeParseArguments "
    "CMakePrintHelpers CMakeDependentOption CPack CTest ExternalProject FetchContent FindPackageHandleStandardArgs "
    "GNUInstallDirs GoogleTest ProcessorCount "
    // The vendor's.
    "ASC AICPU tikicpulib */ascendc.cmake "
    // Those of host code.
    "Python Python3 Torch pybind11 Threads OpenMP GTest PkgConfig Git");

class Interpreter {
public:
    explicit Interpreter(const Request& request)
        : request_(request), variables_(request, project_.settings), targets_(request.source) {}

    Project run() {
        try {
            enter(request_.root);
        } catch (const TooLong&) {
            project_.leadsToFile = true;
            project_.settings.gaps.push_back({where_, "the CMake project is too long or too deep to follow", "", true});
        }
        project_.leadsToFile = project_.leadsToFile || targets_.leadsToFile();
        if (project_.leadsToFile) {
            targets_.describe(project_.settings);
        } else if (const SourcePos& where = targets_.unknownSource(); where.line > 0) {
            return {.skippedTheWay = project_.skippedTheWay,
                    .settings = {.gaps = {{where, "it is not known whether this builds the file"}}}};
        }
        return std::move(project_);
    }

private:
    enum class Flow { Next, Break, Continue, Return };
    struct TooLong : std::exception {};
    struct Script {
        fs::path path;
        std::vector<Command> commands;
    };
    struct Routine {
        const Script* script = nullptr;
        std::size_t start = 0;
        Strings parameters;
    };

    bool isOnTheWay(const fs::path& folder) const {
        const fs::path rest = request_.source.lexically_relative(folder);
        return !rest.empty() && *rest.begin() != "..";
    }

    fs::path resolve(const std::string& path) const { return (folder_ / path / "").lexically_normal().parent_path(); }
    bool isUnsure() const { return isInDoubt_ || mayHaveLeft_; }

    void spend(std::size_t commands) {
        if (commands_ += commands; commands_ > kMostCommands) {
            throw TooLong();
        }
    }

    std::vector<Argument> argumentsOf(const Command& command) {
        std::vector<Argument> arguments = expand(command.arguments, lookup_);
        spend(arguments.size() / 10);
        return arguments;
    }

    Strings wordsOf(const Command& command) {
        Strings words;
        for (Argument& argument : argumentsOf(command)) {
            spend(argument.text.size() / 100);
            words.push_back(std::move(argument.text));
        }
        return words;
    }

    void enter(const fs::path& folder) {
        const fs::path outer = std::exchange(folder_, folder);
        // The file is built, so the way to it is certain.
        const bool wasInDoubt = std::exchange(isInDoubt_, isUnsure() && !isOnTheWay(folder));
        const bool mayHaveLeft = std::exchange(mayHaveLeft_, false);
        variables_.open();
        variables_.set("CMAKE_CURRENT_SOURCE_DIR", folder.string());
        targets_.openFolder(folder);
        project_.leadsToFile = project_.leadsToFile || folder == request_.home;
        include(folder / kListsFile);
        targets_.closeFolder(lookup_, {.file = (folder / kListsFile).string()});
        if (isOnTheWay(folder)) {
            project_.openVariables.merge(variables_.yielding());
        }
        variables_.close();
        folder_ = outer;
        isInDoubt_ = wasInDoubt;
        mayHaveLeft_ = mayHaveLeft;
    }

    /// False if there is no such file.
    bool include(const fs::path& path) {
        if (std::error_code ignored; isUnknown(path.string()) || !fs::is_regular_file(path, ignored)) {
            return false;
        }
        const auto [entry, isNew] = scripts_.try_emplace(path, Script{path});
        Script& script = entry->second;
        if (isNew) {
            try {
                script.commands = parse(loadSource(path).text);
            } catch (const InputError& error) {
                targets_.addGap({{.file = path.string()}, {"this script could not be read: {}", error.message()}}, {});
            }
            project_.settings.files.push_back(path);
            if (isOnTheWay(folder_)) {
                std::ranges::copy(script.commands, std::back_inserter(project_.commands));
            }
        }
        const std::string outer = variables_.find("CMAKE_CURRENT_LIST_DIR").value_or("");
        const std::string outerFile = variables_.find("CMAKE_CURRENT_LIST_FILE").value_or("");
        const bool mayHaveLeft = mayHaveLeft_;
        variables_.set("CMAKE_CURRENT_LIST_DIR", path.parent_path().string());
        variables_.set("CMAKE_CURRENT_LIST_FILE", path.string());
        execute(script, 0, script.commands.size());
        variables_.set("CMAKE_CURRENT_LIST_FILE", outerFile);
        variables_.set("CMAKE_CURRENT_LIST_DIR", outer);
        mayHaveLeft_ = mayHaveLeft;
        return true;
    }

    Flow execute(const Script& script, std::size_t at, std::size_t end) {
        spend(++depth_ > kDeepestScript ? kMostCommands : 1);
        Flow flow = Flow::Next;
        for (; at < end && flow == Flow::Next; ++at) {
            const Command& command = script.commands[at];
            where_ = {.line = command.line, .file = script.path.string()};
            spend(1);
            if (command.name == "if") {
                flow = branch(script, at);
            } else if (command.name == "foreach" || command.name == "while") {
                const Strings words = command.name == "foreach" ? wordsOf(command) : Strings();
                const auto before = words.empty() ? std::nullopt : variables_.find(words[0]);
                flow = loop(script, at, words);
                if (!words.empty()) {
                    variables_.set(words[0], before);
                }
            } else if (command.name == "function" || command.name == "macro") {
                define(script, at);
            } else if (command.name == "block") {
                addGap("the command block is not read");
            } else if (command.name == "include_guard") {
                flow = guarded_.insert(&script).second ? Flow::Next : Flow::Return;
            } else {
                flow = obey(command);
            }
            while (script.commands[at].length > 0) {
                at += script.commands[at].length;
            }
        }
        --depth_;
        return flow;
    }

    std::optional<bool> test(const Command& command) {
        const std::vector<Argument> arguments = argumentsOf(command);
        for (std::size_t i = 1; i < arguments.size() && isOnTheWay(folder_); ++i) {
            if (arguments[i - 1].text == "DEFINED" || arguments[i - 1].text == "NOT") {
                variables_.letYield(arguments[i].text);
            }
        }
        return holds(arguments, lookup_, [this](std::string_view question, const std::string& name) {
            std::error_code ignored;
            if (question == "TARGET" || question == "COMMAND") {
                // A package may bring more, and CMake has commands of its own.
                const bool has = question == "TARGET" ? targets_.has(name) : routines_.contains(lowered(name));
                return has || (question == "TARGET" && name.find("::") == std::string::npos) ? std::optional(has)
                                                                                             : std::nullopt;
            }
            // Outside the project, the machine that builds it may differ from this one.
            const bool exists = question == "EXISTS" ? fs::exists(name, ignored) : fs::is_directory(name, ignored);
            return name.starts_with(request_.root.string()) ? std::optional(exists) : std::nullopt;
        });
    }

    /// Runs a block. If it may not run at all, it leaves nothing for certain.
    Flow executeBlock(const Script& script, std::size_t at, bool isSure) {
        const bool wasInDoubt = std::exchange(isInDoubt_, isInDoubt_ || !isSure);
        const Flow flow = execute(script, at + 1, at + script.commands[at].length);
        isInDoubt_ = wasInDoubt;
        mayHaveLeft_ = mayHaveLeft_ || (!isSure && flow != Flow::Next);
        return isSure ? flow : Flow::Next;
    }

    Flow branch(const Script& script, std::size_t at) {
        const std::vector<Command>& commands = script.commands;
        const auto addsTheWay = [&](const Command& command) {
            const Strings words = command.name == "add_subdirectory" ? wordsOf(command) : Strings();
            return !words.empty() && isOnTheWay(resolve(words[0]));
        };
        for (bool isSure = true; commands[at].length > 0; at += commands[at].length) {
            std::optional<bool> truth = commands[at].name == "else" ? true : test(commands[at]);
            spend(commands[at].length / 100);
            if (truth != true &&
                std::ranges::any_of(std::span(commands).subspan(at, commands[at].length), addsTheWay)) {
                project_.skippedTheWay = true;
                truth = request_.takesTheWay ? true : truth;
            }
            isSure = isSure && truth.has_value();
            if (const Flow flow = truth == false ? Flow::Next : executeBlock(script, at, isSure); truth == true) {
                return flow;
            }
        }
        return Flow::Next;
    }

    /// `words` are those of a `foreach`.
    Flow loop(const Script& script, std::size_t at, const Strings& words) {
        const Command& command = script.commands[at];
        const Strings items = variables_.itemsOfLoop(words);
        // Where it is not known whether it goes on, a second pass shows what the first has made unsure.
        bool wasUnsure = false;
        for (std::size_t pass = 0;; ++pass) {
            const std::optional<bool> goesOn = words.empty() ? test(command) : pass < items.size();
            if (goesOn == false) {
                return Flow::Next;
            }
            if (!words.empty()) {
                variables_.set(words[0], items[pass]);
            }
            const Flow flow = executeBlock(script, at, goesOn && (words.empty() || !isUnknown(items[pass])));
            if (flow == Flow::Return || flow == Flow::Break || (!goesOn && std::exchange(wasUnsure, true))) {
                return flow == Flow::Return ? flow : Flow::Next;
            }
        }
    }

    void define(const Script& script, std::size_t at) {
        if (const Strings words = wordsOf(script.commands[at]); !words.empty()) {
            // Of two definitions, it may not be known which one holds.
            const auto [entry, isNew] =
                routines_.insert_or_assign(lowered(words[0]), Routine{&script, at, {words.begin() + 1, words.end()}});
            if (!isNew && isUnsure()) {
                routines_.erase(entry);
            }
        }
    }

    Flow call(const Routine& routine, const Strings& words) {
        const Command& head = routine.script->commands[routine.start];
        const std::size_t named = std::min(words.size(), routine.parameters.size());
        Defines arguments = {{"ARGC", std::to_string(words.size())},
                             {"ARGV", join(words, ";")},
                             {"ARGN", join({words.begin() + named, words.end()}, ";")}};
        for (std::size_t i = 0; i < words.size(); ++i) {
            arguments["ARGV" + std::to_string(i)] = words[i];
            arguments[i < named ? routine.parameters[i] : "ARGV0"] = words[i < named ? i : 0];
        }
        if (head.name == "macro") {
            Script& body = expansions_.emplace_back(Script{routine.script->path, {&head + 1, &head + head.length}});
            for (Command& command : body.commands) {
                for (Argument& argument : command.arguments) {
                    for (const auto& [name, value] : arguments) {
                        argument.text = replaced(argument.text, "${" + name + "}", value);
                    }
                    spend(1 + (arguments.size() + argument.text.size()) / 100);
                }
            }
            return execute(body, 0, body.commands.size());
        }
        const bool mayHaveLeft = mayHaveLeft_;
        variables_.open(arguments);
        execute(*routine.script, routine.start + 1, routine.start + head.length);
        variables_.close();
        mayHaveLeft_ = mayHaveLeft;
        return Flow::Next;
    }

    Flow obey(const Command& command) {
        const std::string& name = command.name;
        const Strings words = wordsOf(command);
        if (const auto routine = routines_.find(name); routine != routines_.end()) {
            return call(Routine(routine->second), words);
        }
        if (name == "break" || name == "continue" || (name == "return" && words.empty())) {
            return name == "break" ? Flow::Break : name == "continue" ? Flow::Continue : Flow::Return;
        }
        if (words.empty() && (name == "message" || name.starts_with("add_") || name.ends_with("_directories"))) {
            return Flow::Next;
        }
        if (!words.empty() && (name == "include" || name == "find_package")) {
            includeModule(words, name == "find_package");
        } else if (name == "add_subdirectory") {
            addFolder(words[0]);
        } else if (name == "message") {
            if (words[0] == "FATAL_ERROR" && !isUnsure() && isOnTheWay(folder_)) {
                variables_.takeAdvice(join({words.begin() + 1, words.end()}, ""));
            }
        } else if (!kHarmlessCommands.has(name) &&
                   !variables_.obey(name, words, {isUnsure(), isOnTheWay(folder_), folder_}) &&
                   !targets_.obey(name, words, where_, isUnsure())) {
            variables_.forget(words);
            addGap({"the command {} is not read", name}, words);
        }
        return Flow::Next;
    }

    void addFolder(const std::string& name) {
        std::error_code ignored;
        if (const fs::path folder = resolve(surely(name)); fs::is_regular_file(folder / kListsFile, ignored)) {
            enter(folder);
        } else if (!isUnknown(name) && name.find('*') == std::string::npos) {
            addGap({"the folder {} has no CMakeLists.txt", folder.filename().string()});
        } else if (isUnknown(name) && isOnTheWay(folder_) && folder_ != request_.source.parent_path()) {
            // It may be the next one on the way to the file.
            const fs::path next = folder_ / *request_.source.lexically_relative(folder_).begin();
            project_.skippedTheWay = true;
            if (request_.takesTheWay && fs::is_regular_file(next / kListsFile, ignored)) {
                enter(next);
            }
        }
    }

    void includeModule(const Strings& words, bool isPackage) {
        const std::string& name = words[0];
        for (const std::string& folder : splitAt(variables_.find("CMAKE_MODULE_PATH").value_or(""), ';')) {
            if (include(resolve(folder + (isPackage ? "/Find" : "/") + name + ".cmake"))) {
                return;
            }
        }
        if (!isPackage && include(resolve(name))) {
            return;
        }
        variables_.forgetAll(name);
        if (name == "CTest") {
            variables_.obey("option", {"BUILD_TESTING", "", "ON"}, {isUnsure()});
        }
        const bool isOptional = !isPackage && !isUnknown(name) && std::ranges::count(words, "OPTIONAL") > 0;
        if (!kHarmlessModules.has(name) && !isOptional) {
            const std::string file = fs::path(name).filename().string();
            addGap(isUnknown(file) ? "it is not known which script this reads"
                   : isPackage     ? Message("the package {} is not read", file)
                                   : Message("the script {} was not found", file));
        }
    }

    void addGap(Message cause, const Strings& words = {}) { targets_.addGap({where_, std::move(cause)}, words); }

    const Request& request_;
    Project project_;
    Variables variables_;
    Targets targets_;
    const Lookup lookup_ = [this](const std::string& name) { return variables_.find(name); };
    std::map<fs::path, Script> scripts_;
    /// The bodies of macros, with their arguments filled in.
    std::deque<Script> expansions_;
    std::set<const Script*> guarded_;
    std::map<std::string, Routine> routines_;
    fs::path folder_;
    SourcePos where_;
    /// Inside a block that may not run; after a `return` or `break` that may have run.
    bool isInDoubt_ = false;
    bool mayHaveLeft_ = false;
    std::size_t commands_ = 0;
    int depth_ = 0;
};

}  // namespace

Project readProject(const Request& request) {
    return Interpreter(request).run();
}

}  // namespace tileplan::ascend_c::cmake
