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

/// Python is decoded as CPython decodes it. C++ and CMake keep their bytes, valid UTF-8 or not, as they do for their
/// compiler. Throws InputError for what is not text, or not in its encoding.
DecodedText decodeText(const std::filesystem::path& path, std::string_view bytes);
/// Throws InputError if the encoding lacks one of the characters.
std::string encodeText(const std::filesystem::path& path, std::string_view text, const std::string& encoding);

}  // namespace tileplan
