#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Between the bytes of a source file and UTF-8. Line ends are not touched here.
namespace tileplan {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct DecodedText {
    /// Without a byte order mark.
    std::string text;
    std::string encoding;
};

/// Python is UTF-8 unless it declares an encoding. C++ and CMake cannot declare one: they are UTF-8, or else GB18030
/// (which holds GBK), or else Latin-1. Throws InputError for what is not text, or not in its encoding.
DecodedText decodeText(const std::filesystem::path& path, std::string_view bytes);
/// Throws InputError if the encoding lacks one of the characters.
std::string encodeText(const std::filesystem::path& path, std::string_view text, const std::string& encoding);

}  // namespace tileplan
