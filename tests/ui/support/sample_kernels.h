#pragma once

#include <string>

#include "tests/support/paired_kernel.h"

// Sources for the window's tests.
namespace tileplan::test {

/// UB holds a (32 KiB), b (16 KiB), c (8 KiB), and L1 holds w (64 KiB); nothing is pinned. `rows` scales a and b.
extern const char* const kPlainKernel;
/// An overlap in UB and no room in L1.
inline constexpr const char* kTwoProblems = "tests/cases/rules/two_problems.py";

/// `count` buffers of 32 bytes in UB, all pinned at 0.
std::string piledKernel(int count);

}  // namespace tileplan::test
