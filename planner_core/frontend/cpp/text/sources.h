#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

struct MissingHeader {
    std::string name;
    Place place;
};

/// A file with the headers that it includes, and all that was changed to make it compile.
struct Sources {
    /// Numbered as in a CompileRequest.
    std::vector<Text> files;
    /// Those that look like the user's own, not the system's or the vendor's.
    std::vector<MissingHeader> missingHeaders;
    /// By the N of tileplan_Named<N>.
    std::vector<std::string> unknownTypes;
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
};

/// Reads the headers that can be found beside the file or in `includeFolders`, and blanks the other includes. The
/// vendor's own headers are never read.
Sources loadSources(const SourceFile& file, const std::vector<std::filesystem::path>& includeFolders);

/// Whether it is a header, or a file beside it includes it.
bool mayBeIncluded(const std::filesystem::path& path);

/// By its extension.
bool isAscendCFile(const std::filesystem::path& path);

}  // namespace tileplan::ascend_c
