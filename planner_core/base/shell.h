#pragma once

#include <string>
#include <vector>

namespace tileplan {

/// The words as a POSIX shell takes them, each quoted if it must be.
std::string shellWords(const std::vector<std::string>& words);

}  // namespace tileplan
