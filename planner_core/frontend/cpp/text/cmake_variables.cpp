#include "planner_core/frontend/cpp/text/cmake_variables.h"

#include <algorithm>
#include <ranges>

#include "planner_core/base/offset_expression.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"

namespace tileplan::ascend_c::cmake {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kLongestLoop = 10'000;

/// The commands that do nothing to a build but set variables that they are given the names of.
const NamePatterns kSetters(
    "list string math file execute_process separate_arguments get_* find_file find_library find_path find_program "
    "cmake_path cmake_host_system_information try_compile try_run site_name processorcount "
    "check_*_compiler_flag check_include_file* check_*_source_* check_*_exists cmake_dependent_option");

/// Of the variables that start with CMAKE_, these are empty unless a script or the user sets them.
const NamePatterns kUsersVariables("CMAKE_*_FLAGS* CMAKE_ASC_* CMAKE_BUILD_TYPE CMAKE_*_PATH CMAKE_*_STANDARD");

std::string partOfPath(const fs::path& path, std::string_view part, const fs::path& folder) {
    if (part == "ABSOLUTE" || part == "REALPATH") {
        return (folder / path / "").lexically_normal().parent_path().string();
    }
    const std::string name = path.filename().string();
    return part == "DIRECTORY" || part == "PATH" ? path.parent_path().string()
           : part == "NAME"                      ? name
           : part == "NAME_WE"                   ? name.substr(0, name.find('.'))
                                                 : std::string{kUnknown};
}

/// For `math`. Offsets are divided exactly, so a division is taken only at the end and only if nothing remains.
std::optional<Bytes> calculated(const std::string& expression) {
    const std::size_t slash = expression.find('/');
    if (slash != std::string::npos && !wholeNumber(trimmed(std::string_view(expression).substr(slash + 1)))) {
        return std::nullopt;
    }
    try {
        return parseOffset(expression);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

Variables::Variables(const Request& request, BuildSettings& settings)
    : request_(request),
      settings_(settings),
      cache_{{"CMAKE_SOURCE_DIR", request.root.string()},
             {"PROJECT_SOURCE_DIR", request.root.string()},
             {"PROJECT_BINARY_DIR", {kUnknown}},
             {"CMAKE_SYSTEM_NAME", "Linux"},
             {"LINUX", "1"},
             {"UNIX", "1"}} {
    if (!request.target.empty()) {
        cache_[kTargetVariable] = request.target;
    }
}

std::optional<std::string> Variables::find(const std::string& name) {
    if (const auto given = request_.given.find(name); given != request_.given.end()) {
        settings_.usedDefines.insert(name);
        return given->second;
    }
    for (const auto& scope : scopes_ | std::views::reverse) {
        const auto found = scope.find(name);
        if (found != scope.end() && found->second) {
            return found->second;
        }
        if (found != scope.end()) {
            break;
        }
    }
    if (const auto cached = cache_.find(name); cached != cache_.end()) {
        return cached->second;
    }
    const auto startsIt = [&](const std::string& prefix) { return uppered(name).starts_with(prefix); };
    const bool isMachines = name.starts_with("CMAKE_") && !kUsersVariables.has(name);
    return isMachines || isUnknown(name) || name.find('{') != std::string::npos ||
                   std::ranges::any_of(unknownPrefixes_, startsIt)
               ? std::optional(std::string{kUnknown})
               : std::nullopt;
}

void Variables::assign(const std::string& name, std::optional<std::string> value, std::size_t scopesUp) {
    if (isUnsure_) {
        const std::string old = find(name).value_or("");
        value = perhaps(old + (old.empty() ? "" : ";") + value.value_or(""));
    }
    if (scopesUp < scopes_.size()) {
        // The inner scope keeps the value that it started with.
        scopes_.back().try_emplace(name, find(name));
        scopes_[scopes_.size() - 1 - scopesUp][name] = std::move(value);
    }
}

void Variables::append(const std::string& name, const std::string& separator, const std::string& text) {
    const std::string old = find(name).value_or("");
    set(name, bounded(old + (old.empty() ? "" : separator) + (isUnsure_ ? perhaps(text) : text)));
}

bool Variables::obey(const std::string& name, const Strings& words, const Context& context) {
    if (words.empty()) {
        return false;
    }
    isUnsure_ = context.isUnsure;
    const bool isKnown = std::ranges::none_of(words, isUnknown);
    if (name == "unset" && words.back() == "CACHE" && !isUnsure_) {
        cache_.erase(words[0]);
        return true;
    }
    if (name == "set" || (name == "unset" && words.back() != "CACHE")) {
        obeySet(words[0], {words.begin() + 1, words.end()}, context);
        return !isUnknown(words[0]);
    }
    if (name == "option") {
        obeySet(words[0], {words.size() > 2 ? words[2] : "OFF", "CACHE"}, context);
    } else if (name == "project") {
        set("PROJECT_NAME", words[0]);
        set("PROJECT_SOURCE_DIR", context.folder.string());
        cache_[words[0] + "_SOURCE_DIR"] = context.folder.string();
        set("PROJECT_IS_TOP_LEVEL", context.folder == request_.root ? "ON" : "OFF");
        forgetAll("PROJECT");
    } else if (name == "cmake_parse_arguments") {
        parseArguments(words);
    } else if (name == "aux_source_directory" && words.size() == 2) {
        glob({"GLOB", words[1], words[0] + "/*"}, context.folder);
    } else if (name == "file" && words.size() > 2 && words[0].starts_with("GLOB")) {
        glob(words, context.folder);
    } else if (name == "get_filename_component" && words.size() == 3 && isKnown) {
        assign(words[0], partOfPath(words[1], words[2], context.folder));
    } else if (const auto number = name == "math" && words.size() == 3 ? calculated(words[2]) : std::nullopt) {
        assign(words[1], std::to_string(*number));
    } else if (!kSetters.has(name)) {
        return false;
    } else if (words.size() < 2 ||
               !(name == "list" ? obeyList(words)
                                : name == "string" && (isKnown || words[0] == "APPEND") && obeyString(words))) {
        forget(words);
    }
    return true;
}

void Variables::obeySet(const std::string& name, Strings values, const Context& context) {
    const auto cache = std::ranges::find(values, "CACHE");
    if (cache == values.end()) {
        const bool isParents = !values.empty() && values.back() == "PARENT_SCOPE";
        values.resize(values.size() - (isParents ? 1 : 0));
        assign(name, values.empty() ? std::nullopt : std::optional(bounded(join(values, ";"))), isParents ? 1 : 0);
        return;
    }
    if (context.isOnTheWay) {
        letYield(name);
    }
    const std::optional<std::string> old = find(name);
    const bool isOption = cache + 1 == values.end();
    if (!cache_.contains(name) || values.back() == "FORCE" || std::ranges::count(values, "INTERNAL") > 0) {
        const std::string value = bounded(join({values.begin(), cache}, ";"));
        cache_[name] = isUnsure_ ? perhaps(old ? *old + ";" + value : value) : value;
        // Whether a plain variable of that name still hides it depends on the version that the project asks for.
        if (const auto seen = find(name); seen && seen != cache_[name] && !isOption) {
            set(name, perhaps(*seen + ";" + value));
        }
    }
}

bool Variables::obeyList(const Strings& words) {
    if (words[0] == "APPEND") {
        append(words[1], ";", join({words.begin() + 2, words.end()}, ";"));
        return true;
    }
    const std::string list = find(words[1]).value_or("");
    Strings items = splitAt(list, ';');
    const auto index = words.size() == 4 ? wholeNumber(words[2]) : std::nullopt;
    if (isUnknown(list) || std::ranges::any_of(words, isUnknown)) {
        return false;
    }
    if (words[0] == "GET" && index && *index >= -std::ssize(items) && *index < std::ssize(items)) {
        assign(words[3], items[*index < 0 ? *index + std::ssize(items) : *index]);
    } else if (words[0] == "LENGTH") {
        assign(words.back(), std::to_string(items.size()));
    } else if (words[0] == "FILTER" && words.size() == 5) {
        std::erase_if(items, [&](const std::string& item) {
            const auto match = firstMatch(words[4], item);
            return !isUnknown(match.value_or("")) && match.has_value() == (words[2] == "EXCLUDE");
        });
        assign(words[1], isUnknown(firstMatch(words[4], "").value_or("")) ? perhaps(list) : join(items, ";"));
    } else if (words[0] == "REMOVE_DUPLICATES") {
        Words seen;
        std::erase_if(items, [&](const std::string& item) { return !seen.insert(item).second; });
        assign(words[1], join(items, ";"));
    } else if (words[0] == "REMOVE_ITEM") {
        std::erase_if(items, [&](const std::string& item) { return std::count(words.begin() + 2, words.end(), item); });
        assign(words[1], join(items, ";"));
    } else {
        return false;
    }
    return true;
}

bool Variables::obeyString(const Strings& words) {
    const std::string& mode = words[0];
    if (mode == "APPEND") {
        append(words[1], "", join({words.begin() + 2, words.end()}, ""));
    } else if ((mode == "TOUPPER" || mode == "TOLOWER") && words.size() == 3) {
        assign(words[2], mode == "TOUPPER" ? uppered(words[1]) : lowered(words[1]));
    } else if (mode == "REGEX" && words.size() == 5 && words[1] == "MATCH") {
        assign(words[3], firstMatch(words[2], words[4]).value_or(""));
    } else if (mode == "REGEX" && words.size() == 6 && words[1] == "REPLACE") {
        assign(words[4], replaceMatches(words[2], words[3], words[5]));
    } else if (mode == "REPLACE" && words.size() == 5 && !words[1].empty()) {
        assign(words[3], replaced(words[4], words[1], words[2]));
    } else {
        return false;
    }
    return true;
}

void Variables::parseArguments(Strings words) {
    const bool takesArgv = words[0] == "PARSE_ARGV" && words.size() == 6;
    if (takesArgv) {
        const Strings all = splitAt(find("ARGV").value_or(""), ';');
        const auto first = std::clamp<std::int64_t>(wholeNumber(words[1]).value_or(0), 0, std::ssize(all));
        words.erase(words.begin(), words.begin() + 2);
        words.insert(words.end(), all.begin() + first, all.end());
    }
    words.resize(std::max<std::size_t>(words.size(), 4));
    // For each keyword: 1 for an option, 2 if it takes one value, 3 if it takes many.
    std::map<std::string, int> kinds = {{"UNPARSED_ARGUMENTS", 3}};
    std::map<std::string, Strings> values;
    for (int kind = 1; kind <= 3; ++kind) {
        for (const std::string& keyword : splitAt(words[kind], ';')) {
            kinds[keyword] = kind;
        }
    }
    std::string open = "UNPARSED_ARGUMENTS";
    for (const std::string& word : words | std::views::drop(4)) {
        const bool isKeyword = kinds.contains(word);
        open = isKeyword ? word : open;
        if (!isKeyword || kinds[open] == 1) {
            values[open].push_back(word);
            open = kinds[open] == 3 ? open : "UNPARSED_ARGUMENTS";
        }
    }
    for (const auto& [keyword, kind] : kinds) {
        const Strings& found = values[keyword];
        assign(words[0] + "_" + keyword, kind == 1       ? std::optional<std::string>(found.empty() ? "FALSE" : "TRUE")
                                         : found.empty() ? std::nullopt
                                                         : std::optional(join(found, ";")));
    }
}

void Variables::glob(const Strings& words, const fs::path& folder) {
    // Only the file and the folders above it are looked for. The pattern stands for all other files.
    Strings found;
    for (const std::string& word : words | std::views::drop(2)) {
        if (word == "RELATIVE" || *(&word - 1) == "RELATIVE") {
            continue;
        }
        const fs::path pattern = (folder / word).lexically_normal();
        for (fs::path path = request_.source; path.has_relative_path(); path = path.parent_path()) {
            if (fitsPattern(path.string(), pattern.string()) &&
                (words[0] == "GLOB" ? std::ranges::distance(path) == std::ranges::distance(pattern)
                                    : path == request_.source)) {
                found.push_back(path.string());
            }
        }
        if (word.find('*') != std::string::npos) {
            found.push_back(pattern.string());
        }
    }
    assign(words[1], join(found, ";"));
}

void Variables::forget(const Strings& words) {
    for (const std::string& word : words) {
        if (!word.empty() && !wholeNumber(word) && word.find_first_of(" /.=") == std::string::npos) {
            set(word, std::string{kUnknown});
        }
    }
}

void Variables::forgetAll(const std::string& prefix) {
    unknownPrefixes_.insert(uppered(prefix) + "_");
}

Strings Variables::itemsOfLoop(const Strings& words) {
    if (words.size() < 2) {
        return {};
    }
    Strings items;
    if (words[1] == "RANGE") {
        const auto first = words.size() > 3 ? wholeNumber(words[2]) : 0;
        const auto last = wholeNumber(words.back());
        if (words.size() > 4 || !first || !last || *first < 0 || *last < *first || *last > kLongestLoop) {
            return {{kUnknown}};
        }
        for (std::int64_t number = *first; number <= *last; ++number) {
            items.push_back(std::to_string(number));
        }
    } else if (words[1] == "IN") {
        bool areLists = false;
        for (const std::string& word : words | std::views::drop(2)) {
            if (word == "LISTS" || word == "ITEMS") {
                areLists = word == "LISTS";
            } else {
                const std::string list = word == "ZIP_LISTS" ? std::string{kUnknown}
                                         : areLists          ? find(word).value_or("")
                                                             : word;
                std::ranges::move(splitAt(list, ';'), std::back_inserter(items));
            }
        }
    } else {
        items.assign(words.begin() + 1, words.end());
    }
    return items;
}

void Variables::takeAdvice(const std::string& message) {
    const std::size_t flag = std::min(message.find("-D"), message.size());
    const auto advice = firstMatch(R"(^-D\w+=[<\[(]?\d+)", message.substr(flag, 100));
    const std::size_t equals = advice ? advice->find('=') : 0;
    if (const std::string name = advice ? advice->substr(2, equals - 2) : ""; advice && !find(name)) {
        letYield(name);
        settings_.scenarios.insert(name);
        cache_[name] = advice->substr(advice->find_first_of("0123456789", equals));
    } else {
        ++settings_.stops;
    }
}

Defines Variables::yielding() {
    Defines values;
    for (const std::string& name : yielding_) {
        if (const auto value = request_.given.contains(name) ? std::nullopt : find(name); value && !isUnknown(*value)) {
            values[name] = *value;
        }
    }
    return values;
}

}  // namespace tileplan::ascend_c::cmake
