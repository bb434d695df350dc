#pragma once

#include <string>
#include <vector>

#include "tests/support/files.h"

namespace tileplan::test {

/// Runs git in the folder, with none of the user's settings. Throws if it fails.
void git(const std::filesystem::path& folder, std::vector<std::string> arguments);
/// Makes the folder a repository if it is none, and commits all that it holds.
void commitAll(const std::filesystem::path& folder);

}  // namespace tileplan::test
