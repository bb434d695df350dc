#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "planner_core/frontend/python/value.h"

namespace tileplan::py {

/// False for the later bytes of a UTF-8 character.
inline bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

/// The bytes of the character that starts at `offset`.
std::string_view characterAt(std::string_view text, std::size_t offset);

std::string integerText(Integer number);
/// As repr() of a float.
std::string floatText(double number);
/// As repr() of a string.
std::string stringRepr(std::string_view text);
/// On one line, and cut short with "..." if it is long.
std::string abridged(std::string_view text);

}  // namespace tileplan::py
