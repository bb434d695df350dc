#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/kernel/kernel.h"

// The comments in which an author ties buffers, in any language. Their text is what follows the `#` or `//`.
namespace tileplan {

/// The most names in one comment.
inline constexpr std::size_t kMaxTiedNames = 64;
inline constexpr std::array kTieKinds{Tie::Kind::Alias, Tie::Kind::Share, Tie::Kind::Apart, Tie::Kind::Wait};

/// "alias", "share", "apart", "wait"
std::string_view tieName(Tie::Kind kind);

struct TieComment {
    /// Never Wait.
    Tie::Kind kind = Tie::Kind::Alias;
    std::vector<std::string> names;
    /// What follows the closing bracket, such as a reason.
    std::string rest;
};

/// "a, b[0, 1]" gives "a" and "b[0, 1]".
std::vector<std::string> splitNames(std::string_view list);

/// Whether the text is meant for tileplan, however it is spelled.
bool isTieComment(std::string_view text);
/// Nothing unless the text is a well-spelled `tileplan:` comment.
std::optional<TieComment> parseTieComment(std::string_view text);
/// "tileplan: alias(a, b)"
std::string spellTieComment(const TieComment& comment);
/// One for each two of its names that are different buffers of one pool. Rising.
std::vector<Tie> tiesOf(const Kernel& kernel, const TieComment& comment);

/// Adds what one comment says to the kernel's sourcePlan, and an `invalid-comment` to its findings for what is wrong
/// with it. Any other comment changes nothing. The kernel must have its storages.
void readTieComment(std::string_view text, const SourcePos& where, Kernel& kernel);

}  // namespace tileplan
