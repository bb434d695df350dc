#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The CMake language: its syntax, its variable references and its conditions.
namespace tileplan::ascend_c::cmake {

struct Argument {
    std::string text;
    bool isQuoted = false;
};

struct Command {
    /// In lower case.
    std::string name;
    std::vector<Argument> arguments;
};

using Lookup = std::function<std::optional<std::string>(const std::string& name)>;

std::vector<Command> parse(std::string_view script);
/// With ${…} filled in, and unquoted lists split.
std::vector<Argument> expand(const std::vector<Argument>& arguments, const Lookup& lookup);
/// What `if` makes of expanded arguments. Questions about the machine, such as EXISTS, are false.
bool holds(const std::vector<Argument>& condition, const Lookup& lookup);
/// The values that a script names for a variable, `usual` first: ON and OFF; or the numbers that it is compared with,
/// and those of any list or range, such as "1, 2 or 3" and "1-3", that holds the usual one.
std::vector<std::string> valuesOffered(const std::vector<Command>& script, const std::string& variable,
                                       const std::string& usual);
/// The first match of a regular expression in `text`.
std::optional<std::string> firstMatch(const std::string& pattern, const std::string& text);
std::string replaceMatches(const std::string& pattern, const std::string& with, const std::string& text);

}  // namespace tileplan::ascend_c::cmake
