#pragma once

#include <string>

namespace tileplan::test {

/// `text` with the first `from` replaced. Throws if there is none.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// A factory of that name, with a parameter `rows`. UB holds a at 0 and b at 32 KiB, each of `rows` times 4 KiB.
std::string pairedKernel(const std::string& name, int rows = 8);

}  // namespace tileplan::test
