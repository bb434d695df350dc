#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/build_settings.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/frontend/cpp/tree.h"
#include "planner_core/kernel/kernel.h"
#include "planner_core/source/source_file.h"

namespace tileplan::ascend_c {

/// Some tokens of one of Sources::files.
struct Place {
    int file = -1;
    Tokens tokens;

    auto operator<=>(const Place&) const = default;
};

/// Code that Clang could not compile, and that was taken out.
struct Loss {
    Place place;
    /// Clang's message.
    std::string reason;
    bool isSyntax = false;
};

/// A name that Clang did not know, and that was replaced; or whose replacement was of the wrong kind.
struct NameRepair {
    int file = -1;
    TokenId word = kNoToken;
    bool isSecondGuess = false;
};

struct MissingHeader {
    /// As it is written, which may be a macro.
    std::string name;
    /// In the prelude if the build asks for it.
    Place place;
    SourcePos where;
};

/// A file with the headers that it includes, and all that was changed to make it compile.
struct Sources {
    /// Numbered as in a CompileRequest.
    std::vector<Text> files;
    /// But for those of library_headers.h. Some may be in code that is not compiled.
    std::vector<MissingHeader> missingHeaders;
    /// The macros that turn on parts of the prelude's helpers, whose headers are missing.
    Words helpers;
    /// For each `#include` that was found, its file.
    std::map<Place, int> included;
    /// Those among them that were found in a folder of the build's.
    std::vector<Place> foundByBuild;
    /// Those that the compiler comes to; empty until findCompiledFiles().
    std::set<int> compiledFiles;
    /// By the N of tileplan_Named<N>.
    std::vector<std::string> unknownTypes;
    std::vector<NameRepair> nameRepairs;
    /// By the N of tileplan_lost(N).
    std::vector<Loss> losses;
    /// Those that are declared nowhere, and those that depend on one and so are no longer `constexpr`.
    Words unknownConstants;
    /// The user's, with their values in C++; and those of them that have had an effect.
    Defines given;
    Words usedDefines;

    /// Its tokens are kNoToken if it lies in no file of the user's.
    Place placeOf(const Span& span) const;
    /// As a Kernel holds it: with no name for the main file.
    SourcePos position(const Place& place) const;
    std::string_view at(const Place& place) const;
    /// It is empty until then.
    void setPrelude(std::string text);
    /// Those of the user's files.
    std::set<std::string_view> words() const;
    /// Once it is known what `#if` leaves out.
    void findCompiledFiles();
    bool isCompiled(const Place& place) const;
    /// Whether code that is compiled includes one of `missingHeaders`.
    bool lacksHeader() const;
};

/// Host code has more libraries than a kernel.
enum class Side { Device, Host };

/// Reads the headers that can be found beside the file, in `includeFolders` or in the build's, and blanks the other
/// includes. Those of an installed library are never read.
Sources loadSources(const SourceFile& file, const std::vector<std::filesystem::path>& includeFolders,
                    const BuildSettings& build, Side side = Side::Device);

/// Whether it is a header, or a file beside it includes it.
bool mayBeIncluded(const std::filesystem::path& path);

/// By its extension.
bool isAscendCFile(const std::filesystem::path& path);

}  // namespace tileplan::ascend_c
