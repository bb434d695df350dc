#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The CMake language: its syntax, its variable references and its conditions.
namespace tileplan::ascend_c::cmake {

using Strings = std::vector<std::string>;

inline constexpr const char* kTargetVariable = "CMAKE_ASC_ARCHITECTURES";

// Doubt travels inside the strings, so that it outlasts all that a script does with them.
/// Stands for any text.
inline constexpr char kUnknown = '\1';
/// Marks a word that may or may not be there.
inline constexpr char kMaybe = '\2';

/// Whether it has either mark.
bool isUnknown(std::string_view text);
/// With kMaybe on each word.
std::string perhaps(std::string_view text);
/// Without kMaybe.
std::string surely(std::string text);
/// Unknown if it is too long: a list that is appended to itself doubles each time.
std::string bounded(std::string text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

struct Argument {
    std::string text;
    bool isQuoted = false;
};

struct Command {
    /// In lower case.
    std::string name;
    std::vector<Argument> arguments;
    int line = 0;
    /// If it starts a block: how many commands later the `elseif`, `else` or `end…` of that block comes.
    std::size_t length = 0;
};

using Lookup = std::function<std::optional<std::string>(const std::string& name)>;
/// Answers EXISTS, TARGET and their like; with nothing if that is not known.
using Oracle = std::function<std::optional<bool>(std::string_view question, const std::string& name)>;

/// Throws InputError if its brackets or its blocks do not pair up.
std::vector<Command> parse(std::string_view script);
/// With ${…} filled in, and unquoted lists split.
std::vector<Argument> expand(const std::vector<Argument>& arguments, const Lookup& lookup);
/// What `if` makes of expanded arguments; nothing if that is not known.
std::optional<bool> holds(const std::vector<Argument>& condition, const Lookup& lookup, const Oracle& oracle);
/// What the generator expressions in the text give the compiler of a kernel. `mayBeCxx`: its language may be CXX.
std::string generated(std::string_view text, bool mayBeCxx);
/// The values that a script names for a variable, `usual` first: ON and OFF; or the numbers that it is compared with,
/// and those of any list or range, such as "1, 2 or 3" and "1-3", that holds the usual one.
Strings valuesOffered(const std::vector<Command>& script, const std::string& variable, const std::string& usual);
/// The first match of a regular expression in `text`. Both give kUnknown for one that could take long.
std::optional<std::string> firstMatch(const std::string& pattern, const std::string& text);
std::string replaceMatches(const std::string& pattern, const std::string& with, const std::string& text);

}  // namespace tileplan::ascend_c::cmake
