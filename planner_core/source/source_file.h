#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tileplan {

/// The largest source file that is read, in bytes.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{4} << 20;

/// Replaces [begin, end) of SourceFile::text.
struct TextEdit {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// UTF-8. Each "\n" is written with the file's own line end.
    std::string replacement;
};

/// A user's file as it was saved, and the same as plain text.
struct SourceFile {
    /// As the user gave it; a symlink is not resolved.
    std::filesystem::path path;
    /// Exactly what is on disk.
    std::string bytes;
    /// With "\n" line ends and no BOM. Parsers and the editor see only this. Python is UTF-8. C++ and CMake keep their
    /// bytes, so what shows them must escape or replace those that are not UTF-8.
    std::string text;
    /// The encoding of `bytes`: "utf-8", or the one that a Python file declares.
    std::string encoding = "utf-8";
};

/// Throws InputError if the file is missing, too large or not text.
SourceFile loadSource(const std::filesystem::path& path);
/// As loadSource, for bytes that are already in memory.
SourceFile decodeSource(std::filesystem::path path, std::string bytes);
/// The file with `edits`, which must not overlap, applied. Every byte outside them stays as it is.
SourceFile applyTextEdits(const SourceFile& file, std::vector<TextEdit> edits);

/// A unified diff of the two files' bytes, which `patch` takes. Empty if they are the same.
std::string unifiedDiff(const SourceFile& before, const SourceFile& after);
/// The same diff of their texts, for showing.
std::string unifiedTextDiff(const SourceFile& before, const SourceFile& after);

/// Replaces the file in one step, keeping its permissions and any symlink to it. Throws InputError, and leaves the
/// file whole, if it is read-only, the disk is full, or it no longer holds `before.bytes`.
void replaceSource(const SourceFile& before, const SourceFile& after);
/// Creates or replaces any file in one step. Throws InputError and leaves the old file whole if that fails.
void writeFileAtomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tileplan
