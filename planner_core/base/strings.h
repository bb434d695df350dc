#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Taking text apart. Case is that of ASCII alone.
namespace tileplan {

std::string lowered(std::string text);
std::string uppered(std::string text);
/// With ASCII for the full-width forms that a Chinese input method types, such as "１２８，": a character for each.
std::string narrowed(std::string_view text);
/// A parameter's value as it was typed: narrowed(), unless it holds a quoted string.
std::string typedValue(std::string_view text);
/// Without blanks and tabs at its ends.
std::string_view trimmed(std::string_view text);
/// Without the pair of quotes around it, if it has one.
std::string unquoted(const std::string& text);
/// Whether one of the words is in the text, also as a part of a longer word.
bool containsAny(std::string_view text, std::initializer_list<std::string_view> words);
/// The parts that are not empty.
std::vector<std::string> splitAt(std::string_view text, char separator);

struct Utf8Character {
    char32_t code = 0;
    /// In bytes; 0 if they are not valid UTF-8.
    std::size_t length = 0;
};

/// For text that is not empty.
Utf8Character firstCharacter(std::string_view text);
/// Whether a terminal or an editor obeys it instead of showing it: the C0 and C1 controls, the line and paragraph
/// separators, and the marks that reorder text.
bool isControlCharacter(char32_t code);
/// A Han character, or punctuation that goes with those.
bool isChinese(char32_t code);
/// In the cells of a terminal.
std::size_t widthOf(std::string_view text);

}  // namespace tileplan
