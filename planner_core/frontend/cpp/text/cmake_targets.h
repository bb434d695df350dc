#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/build_settings.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"

namespace tileplan::ascend_c::cmake {

/// A project's folders and targets, as far as they give flags to the compiler of one file.
class Targets {
public:
    explicit Targets(std::filesystem::path source) : source_(std::move(source)) {}

    void openFolder(const std::filesystem::path& path);
    /// Takes the variables that hold flags, as they are at the folder's end.
    void closeFolder(const Lookup& lookup, const SourcePos& where);
    /// False if it is no command about targets or flags.
    bool obey(const std::string& name, const Strings& words, const SourcePos& where, bool isUnsure);
    /// For what is not read. It may reach the open folder, and each target or source among `words`.
    void addGap(const BuildGap& gap, const Strings& words);

    bool has(const std::string& name) const { return targets_.contains(name); }
    /// Whether it has named the file, or a source beside it.
    bool leadsToFile() const { return leadsToFile_; }
    /// Where a target is given a source that is not known, and may be the file; no line if none is.
    const SourcePos& unknownSource() const { return unknownSource_; }
    /// Adds the flags of the targets that build the file; if none does, of all in the nearest folder.
    void describe(BuildSettings& settings) const;

private:
    /// What one command adds to a property.
    struct Entry {
        /// COMPILE_DEFINITIONS, LINK_LIBRARIES and so on; empty for a gap.
        std::string property;
        Strings words;
        std::filesystem::path folder;
        BuildGap origin;
        /// For include folders: BEFORE and SYSTEM.
        bool isFirst = false;
        bool isSystem = false;
    };
    using Entries = std::vector<Entry>;

    struct Folder {
        std::filesystem::path path;
        /// For all its targets; and for those that are made from now on.
        Entries entries;
        Entries forLater;
        /// From variables, which a subfolder reads anew.
        Entries flags;
    };

    struct Target {
        std::size_t folder = 0;
        /// Where it is given the file; no line if it is not.
        SourcePos builds;
        Entries entries;
        /// For those that link it.
        Entries passedOn;
    };

    Target& targetNamed(const std::string& name);
    bool isSource(const std::string& word);
    bool isAboveFile(std::size_t folder) const;
    void addSources(const Strings& words);
    void addToTarget(const std::string& property, const Strings& words);
    void setProperties(const std::string& kind, const Strings& words, bool isOne);
    Entry entryOf(const std::string& property, Strings words) const;
    void collect(const Entries& entries, bool isUnsure, Words& linked, Entries& all) const;
    BuildSettings settingsOf(const Folder& folder, const Entries& entries) const;

    std::filesystem::path source_;
    std::vector<Folder> folders_;
    /// Indices into folders_, the innermost last.
    std::vector<std::size_t> open_;
    std::map<std::string, Target> targets_;
    /// The names of those that build the file, in order.
    Strings builders_;
    Entries ofSource_;
    bool leadsToFile_ = false;
    SourcePos unknownSource_;
    /// Those of the command that is being obeyed.
    SourcePos where_;
    bool isUnsure_ = false;
};

}  // namespace tileplan::ascend_c::cmake
