#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "planner_core/base/message.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::ascend_c {

/// Something in a build that was not read, and that may define a macro.
struct BuildGap {
    SourcePos where;
    /// A sentence without its full stop.
    Message cause;
    /// Empty if it may be any.
    std::string macro;
    /// It can change the layout of any file, whichever macros that asks for.
    bool alwaysMatters = false;
};

struct IncludeFolder {
    /// By its flag, in the order of the search.
    enum class Kind { Quote, Plain, System, After };

    std::filesystem::path path;
    Kind kind = Kind::Plain;
    /// The build gives it only under a condition that is not known.
    bool isUnsure = false;
};

/// A header that `-include` puts ahead of the file.
struct FirstHeader {
    std::filesystem::path path;
    SourcePos where;
};

/// How a source file is compiled.
struct BuildSettings {
    /// The CMake files and `@` files that were read for it.
    std::vector<std::filesystem::path> files;
    /// The compile_commands.json that lists it; empty if there is none.
    std::filesystem::path database;
    Defines macros;
    /// Those that come from the database.
    Words recordedMacros;
    /// Those that it defines from a variable that it gives no value.
    Words openMacros;
    std::vector<IncludeFolder> includeFolders;
    std::vector<FirstHeader> firstHeaders;
    std::vector<BuildGap> gaps;
    /// "dav-2201"; empty if it names none.
    std::string target;
    /// False with `--cce-auto-sync=off`.
    bool insertsWaits = true;
    /// The given variables that it reads.
    Words usedDefines;
    /// The variables whose values a FATAL_ERROR lists.
    Words scenarios;
    /// How many times it comes to a FATAL_ERROR that offers no value to go on with.
    int stops = 0;

    /// Takes in a compiler's arguments, which are given at `where`. Paths are relative to `folder`.
    void addFlags(std::vector<std::string> words, const std::filesystem::path& folder, const SourcePos& where);
    /// Notes the macros in which a second build of the same file differs.
    void compareWith(const BuildSettings& other, const SourcePos& where);
};

}  // namespace tileplan::ascend_c
