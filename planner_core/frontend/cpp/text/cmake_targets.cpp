#include "planner_core/frontend/cpp/text/cmake_targets.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"

namespace tileplan::ascend_c::cmake {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLibraries = 500;
const std::string kDefinitions = "COMPILE_DEFINITIONS";
const std::string kLibraries = "LINK_LIBRARIES";
/// Those that reach the compiler.
const NamePatterns kFlagProperties(
    "COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS INCLUDE_DIRECTORIES PRECOMPILE_HEADERS LINK_LIBRARIES");

/// What one item of a property is on the command line.
Strings flagsOf(const std::string& property, const std::string& item, bool isSystem) {
    if (property == kDefinitions) {
        return {surely(item).starts_with("-D") ? item : "-D" + item};
    }
    if (property == "PRECOMPILE_HEADERS" && item.starts_with('<') && item.ends_with('>')) {
        return {"-include", item.substr(1, item.size() - 2)};
    }
    if (property == "INCLUDE_DIRECTORIES" || property == "PRECOMPILE_HEADERS") {
        return {property == "PRECOMPILE_HEADERS" ? "-include" : isSystem ? "-isystem" : "-I", item};
    }
    const bool isShell = surely(item).starts_with("SHELL:");
    return property == "COMPILE_FLAGS" || isShell ? splitCommand(replaced(item, "SHELL:", "")) : Strings{item};
}

}  // namespace

void Targets::openFolder(const fs::path& path) {
    Folder folder = open_.empty() ? Folder() : folders_[open_.back()];
    folder.path = path;
    open_.push_back(folders_.size());
    folders_.push_back(std::move(folder));
}

void Targets::closeFolder(const Lookup& lookup, const SourcePos& where) {
    where_ = where;
    const std::string type = uppered(lookup("CMAKE_BUILD_TYPE").value_or(""));
    const std::string target = lookup(kTargetVariable).value_or("");
    Entries& flags = folders_[open_.back()].flags;
    for (const std::string language : {"CXX", "ASC", "CCE"}) {
        // Whether the vendor's scripts pass these on to their own compiler is not known.
        isUnsure_ = language == "CXX" && source_.extension() == ".asc";
        for (const std::string& suffix : {std::string(), "_" + type}) {
            if (const auto value = lookup("CMAKE_" + language + "_FLAGS" + suffix)) {
                flags.push_back(entryOf("COMPILE_FLAGS", {*value}));
            }
        }
    }
    isUnsure_ = false;
    flags.push_back(entryOf("COMPILE_OPTIONS", {"--npu-arch=" + target}));
    open_.pop_back();
}

Targets::Entry Targets::entryOf(const std::string& property, Strings words) const {
    const bool isFirst = std::erase(words, "BEFORE") > 0;
    const bool isSystem = std::erase(words, "SYSTEM") > 0;
    std::erase(words, "AFTER");
    const std::string list = generated(join(words, ";"), source_.extension() != ".asc");
    words = splitAt(isUnsure_ ? perhaps(list) : list, ';');
    std::erase(words, std::string{kMaybe});
    return {property, std::move(words), folders_[open_.back()].path, {where_}, isFirst, isSystem};
}

Targets::Target& Targets::targetNamed(const std::string& name) {
    return targets_.try_emplace(name, Target{open_.back(), {}, folders_[open_.back()].forLater}).first->second;
}

bool Targets::isSource(const std::string& word) {
    const fs::path path = (folders_[open_.back()].path / surely(word)).lexically_normal();
    leadsToFile_ = leadsToFile_ || (path.parent_path() == source_.parent_path() && path.has_extension() &&
                                    word.find('*') == std::string::npos);
    return path == source_;
}

bool Targets::isAboveFile(std::size_t folder) const {
    return source_.string().starts_with((folders_[folder].path / "").string());
}

void Targets::addSources(const Strings& words) {
    Target& target = targetNamed(words[0]);
    for (const std::string& word : entryOf("", {words.begin() + 1, words.end()}).words) {
        if (word.ends_with(kUnknown) && isAboveFile(open_.back())) {
            unknownSource_ = where_;
        }
        if (isSource(word) && target.builds.line == 0) {
            target.builds = where_;
            builders_.push_back(words[0]);
            if (std::ranges::count(words, "PUBLIC") + std::ranges::count(words, "INTERFACE") > 0) {
                ofSource_.push_back({.origin = {where_, "each target that links this one builds the file too"}});
            }
        }
    }
    if (words.size() == 3 && words[1] == "ALIAS") {
        target.passedOn.push_back(entryOf(kLibraries, {words[2]}));
    }
}

void Targets::addToTarget(const std::string& property, const Strings& words) {
    const auto isScope = [](const std::string& word) {
        return word == "PRIVATE" || word == "PUBLIC" || word == "INTERFACE";
    };
    std::string scope = "PUBLIC";
    // BEFORE and SYSTEM stand ahead of the first scope, and hold for all.
    const auto start = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
        return word != "BEFORE" && word != "AFTER" && word != "SYSTEM";
    });
    for (auto first = start; first != words.end();) {
        if (isScope(*first)) {
            scope = *first++;
            continue;
        }
        const auto last = std::find_if(first, words.end(), isScope);
        Strings items(words.begin() + 1, start);
        items.insert(items.end(), std::exchange(first, last), last);
        const Entry entry = entryOf(property, std::move(items));
        if (Words linked; isUnknown(words[0])) {
            collect({entry}, true, linked, ofSource_);
        } else if (scope != "INTERFACE") {
            targetNamed(words[0]).entries.push_back(entry);
        }
        if (scope != "PRIVATE") {
            targetNamed(words[0]).passedOn.push_back(entry);
        }
    }
}

void Targets::setProperties(const std::string& kind, const Strings& words, bool isOne) {
    const auto list = std::ranges::find(words, isOne ? "PROPERTY" : "PROPERTIES");
    const bool appends = isUnsure_ || std::any_of(words.begin(), list,
                                                  [](const std::string& word) { return word.starts_with("APPEND"); });
    for (auto name = list + (list == words.end() ? 0 : 1); words.end() - name >= (isOne ? 1 : 2);) {
        const bool isPassedOn = name->starts_with("INTERFACE_");
        const auto last = isOne ? words.end() : name + 2;
        const Entry entry = entryOf(name->substr(isPassedOn ? name->find('_') + 1 : 0), {name + 1, last});
        name = last;
        const auto store = [&](Entries& entries) {
            std::erase_if(entries, [&](const Entry& old) { return !appends && old.property == entry.property; });
            entries.push_back(entry);
        };
        if (!kFlagProperties.has(entry.property)) {
            continue;
        }
        if (kind == "DIRECTORY") {
            store(folders_[open_.back()].entries);
        }
        for (const std::string& owner : std::ranges::subrange(words.begin(), list)) {
            if (isUnknown(owner)) {
                ofSource_.push_back({.origin = {where_, "it is not known what is given this property"}});
            } else if (kind == "SOURCE" && isSource(owner)) {
                store(ofSource_);
            } else if (kind == "TARGET" && has(owner)) {
                store(isPassedOn ? targetNamed(owner).passedOn : targetNamed(owner).entries);
            }
        }
    }
}

bool Targets::obey(const std::string& name, const Strings& words, const SourcePos& where, bool isUnsure) {
    if (words.empty()) {
        return false;
    }
    where_ = where;
    isUnsure_ = isUnsure;
    Folder& folder = folders_[open_.back()];
    const std::string property = uppered(name.substr(name.find('_') + 1));
    if (name == "add_executable" || name == "add_library" || name == "target_sources" || name == "ascendc_library" ||
        name == "ascendc_fatbin_library" || name == "pybind11_add_module") {
        addSources(words);
    } else if ((name.starts_with("target_") || name.starts_with("ascendc_")) && kFlagProperties.has(property)) {
        addToTarget(property, words);
    } else if (name == "add_compile_definitions" || name == "include_directories") {
        folder.entries.push_back(entryOf(name == "include_directories" ? uppered(name) : property, words));
    } else if (name == "add_definitions" || name == "remove_definitions") {
        Entry& entry = folder.entries.emplace_back(entryOf("COMPILE_FLAGS", words));
        for (std::string& word : entry.words) {
            // A removal that does not match the definition to the letter removes nothing.
            word = name == "add_definitions" ? word : perhaps(word);
        }
    } else if (name == "add_compile_options" || name == "link_libraries") {
        folder.forLater.push_back(entryOf(name == "link_libraries" ? kLibraries : property, words));
    } else if (name == "set_property" && words[0] != "CACHE") {
        setProperties(words[0], {words.begin() + 1, words.end()}, true);
    } else if (name == "set_target_properties" || name == "set_source_files_properties" ||
               name == "set_directory_properties") {
        setProperties(property.substr(0, property.find('_')), words, false);
    } else {
        return name == "set_property" && std::ranges::count(words, "VALUE") == 0;
    }
    return true;
}

void Targets::addGap(const BuildGap& gap, const Strings& words) {
    const Entry entry{.origin = gap};
    folders_[open_.back()].entries.push_back(entry);
    for (const std::string& word : words) {
        if (isSource(word)) {
            ofSource_.push_back(entry);
        } else if (has(word)) {
            targetNamed(word).entries.push_back(entry);
            targetNamed(word).passedOn.push_back(entry);
        }
    }
}

void Targets::collect(const Entries& entries, bool isUnsure, Words& linked, Entries& all) const {
    for (Entry entry : entries) {
        for (std::string& word : entry.words) {
            word = isUnsure ? perhaps(word) : word;
            const auto library = entry.property == kLibraries ? targets_.find(surely(word)) : targets_.end();
            if (library != targets_.end() && linked.size() == kMostLibraries) {
                all.push_back({.origin = {entry.origin.where, "the target links too many libraries to follow"}});
            } else if (library != targets_.end() && linked.insert(library->first).second) {
                collect(library->second.passedOn, isUnknown(word), linked, all);
            }
        }
        if (entry.property != kLibraries) {
            all.push_back(std::move(entry));
        }
    }
}

BuildSettings Targets::settingsOf(const Folder& folder, const Entries& entries) const {
    Entries all;
    Words linked;
    for (const Entries* part : {&folder.flags, &folder.entries, &entries, &ofSource_}) {
        collect(*part, false, linked, all);
    }
    std::ranges::stable_partition(all, [](const Entry& entry) { return entry.property == kDefinitions; });
    BuildSettings settings;
    for (const Entry& entry : all) {
        Strings flags;
        for (const std::string& word : entry.words) {
            std::ranges::move(flagsOf(entry.property, word, entry.isSystem), std::back_inserter(flags));
        }
        auto& folders = settings.includeFolders;
        const auto earlier = entry.isFirst ? std::ssize(folders) : 0;
        settings.addFlags(std::move(flags), entry.folder, entry.origin.where);
        std::ranges::rotate(folders, folders.begin() + earlier);
        if (entry.property.empty()) {
            settings.gaps.push_back(entry.origin);
        }
    }
    return settings;
}

void Targets::describe(BuildSettings& settings) const {
    BuildSettings first;
    for (const std::string& name : builders_) {
        const Target& target = targets_.at(name);
        if (&name == builders_.data()) {
            first = settingsOf(folders_[target.folder], target.entries);
        } else {
            first.compareWith(settingsOf(folders_[target.folder], target.entries), target.builds);
        }
    }
    if (builders_.empty()) {
        std::size_t nearest = 0;
        for (std::size_t index = 0; index < folders_.size(); ++index) {
            nearest = isAboveFile(index) ? index : nearest;
        }
        Entries entries = folders_[nearest].forLater;
        for (const Target& target : targets_ | std::views::values) {
            if (target.folder == nearest) {
                std::ranges::copy(target.entries, std::back_inserter(entries));
            }
        }
        first = settingsOf(folders_[nearest], entries);
    }
    std::ranges::move(first.files, std::back_inserter(settings.files));
    std::ranges::move(first.gaps, std::back_inserter(settings.gaps));
    settings.macros = first.macros;
    settings.openMacros = first.openMacros;
    settings.includeFolders = first.includeFolders;
    settings.firstHeaders = first.firstHeaders;
    settings.target = first.target;
    settings.insertsWaits = first.insertsWaits;
}

}  // namespace tileplan::ascend_c::cmake
