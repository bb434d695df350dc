#include "planner_core/source/encoding.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include <fmt/core.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "planner_core/source/platform.h"

namespace tileplan {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUtf8 = "utf-8";

std::size_t validUtf8Prefix(std::string_view bytes) {
    std::size_t at = 0;
    while (at < bytes.size()) {
        const std::size_t length = (bytes[at] & 0x80) == 0 ? 1 : firstCharacter(bytes.substr(at)).length;
        if (length == 0) {
            break;
        }
        at += length;
    }
    return at;
}

SourcePos positionOf(const fs::path& path, std::string_view bytes, std::size_t offset) {
    const std::string_view before = bytes.substr(0, offset);
    const auto breaks = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    return {.line = static_cast<int>(breaks) + 1, .file = path.string()};
}

/// C++ and CMake have no way to name a file's encoding.
bool cannotDeclareEncoding(const fs::path& path) {
    constexpr std::array kExtensions{".asc", ".c",  ".cc",  ".cce", ".cpp", ".cxx", ".c++",
                                     ".h",   ".hh", ".hpp", ".hxx", ".inc", ".inl"};
    return path.filename() == "CMakeLists.txt" ||
           std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

/// The name after `coding:` or `coding=` in a comment.
std::string codingIn(std::string_view comment) {
    constexpr std::string_view kWord = "coding";
    for (auto at = comment.find(kWord); at != std::string_view::npos; at = comment.find(kWord, at + 1)) {
        std::string_view rest = comment.substr(at + kWord.size());
        if (!rest.starts_with(':') && !rest.starts_with('=')) {
            continue;
        }
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t", 1), rest.size()));
        const std::string name(rest.begin(), std::ranges::find_if_not(rest, [](unsigned char letter) {
                                   return std::isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
                               }));
        if (!name.empty()) {
            return lowered(name);
        }
    }
    return {};
}

/// PEP 263: a comment on line 1, or on line 2 if line 1 holds no code.
std::string declaredEncoding(std::string_view bytes) {
    for (int line = 0; line < 2; ++line) {
        const std::size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
        const std::size_t first = bytes.find_first_not_of(" \t\f");
        if (first < end && bytes[first] != '#') {
            break;
        }
        if (std::string name = codingIn(bytes.substr(0, end)); !name.empty()) {
            std::ranges::replace(name, '_', '-');
            const bool utf8 = name == "utf8" || name == "u8" || name == "utf" || name.starts_with(kUtf8);
            return utf8 ? std::string(kUtf8) : name;
        }
        bytes.remove_prefix(std::min(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1), bytes.size()));
    }
    return {};
}

/// Python and iconv know some encodings by different names.
std::string systemName(const std::string& encoding) {
    if (encoding.starts_with("latin-1") || encoding == "latin" || encoding.starts_with("iso-latin-1")) {
        return "iso-8859-1";
    }
    if (encoding == "936" || encoding == "chinese" || encoding == "gb2312") {
        return "gbk";
    }
    return encoding == "gb18030-2000" ? "gb18030" : encoding;
}

std::optional<platform::Converted> toUtf8(std::string_view bytes, const std::string& encoding) {
    return platform::convertEncoding(bytes, systemName(encoding), std::string(kUtf8));
}

void requireText(const fs::path& path, std::string_view bytes) {
    const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
                        bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4));
    const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
    const bool alternates = bytes.size() >= 4 && zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1);
    if (marked || alternates) {
        throw InputError("the file is UTF-16 or UTF-32, which the compiler cannot read either; save it as UTF-8",
                         {.file = path.string()});
    }
    if (const std::size_t at = bytes.find('\0'); at != std::string_view::npos) {
        throw InputError("this is a binary file, not source text: it holds a zero byte", positionOf(path, bytes, at));
    }
}

DecodedText decodeDeclared(const fs::path& path, std::string_view bytes, const std::string& encoding) {
    // An edit is spliced in as bytes, which needs an encoding that has no shift states and spells ASCII as ASCII.
    constexpr std::string_view kProbe = "#az{+[\r\n\x1b(B";
    const auto probe = toUtf8(kProbe, encoding);
    auto converted = toUtf8(bytes, encoding);
    if (!probe || probe->text != kProbe) {
        throw InputError(
            fmt::format("the file declares the encoding '{}', which is unknown or not supported", encoding),
            positionOf(path, bytes, bytes.find("coding")));
    }
    if (converted->consumed < bytes.size()) {
        throw InputError(fmt::format("this line is not valid {}, the encoding that the file declares", encoding),
                         positionOf(path, bytes, converted->consumed));
    }
    return {std::move(converted->text), encoding};
}

}  // namespace

DecodedText decodeText(const fs::path& path, std::string_view bytes) {
    requireText(path, bytes);
    const bool marked = bytes.starts_with(kByteOrderMark);
    bytes.remove_prefix(marked ? kByteOrderMark.size() : 0);
    const bool guessed = cannotDeclareEncoding(path);
    if (const std::string declared = guessed ? "" : declaredEncoding(bytes); !declared.empty() && declared != kUtf8) {
        if (marked) {
            throw InputError(fmt::format("the file starts with a UTF-8 byte order mark but declares '{}'", declared),
                             {.line = 1, .file = path.string()});
        }
        return decodeDeclared(path, bytes, declared);
    }
    const std::size_t valid = validUtf8Prefix(bytes);
    if (valid == bytes.size()) {
        return {std::string(bytes), std::string(kUtf8)};
    }
    if (!guessed) {
        throw InputError(
            "this line is not valid UTF-8; save the file as UTF-8, or name its encoding on line 1, as in "
            "`# coding: gbk`",
            positionOf(path, bytes, valid));
    }
    if (auto chinese = toUtf8(bytes, "gb18030"); chinese && chinese->consumed == bytes.size()) {
        return {std::move(chinese->text), "gb18030"};
    }
    return decodeDeclared(path, bytes, "latin-1");
}

std::string encodeText(const fs::path& path, std::string_view text, const std::string& encoding) {
    if (encoding == kUtf8) {
        return std::string(text);
    }
    auto converted = platform::convertEncoding(text, std::string(kUtf8), systemName(encoding));
    if (!converted || converted->consumed < text.size()) {
        throw InputError(fmt::format("the new text has a character that the file's encoding, {}, lacks", encoding),
                         {.file = path.string()});
    }
    return std::move(converted->text);
}

}  // namespace tileplan
