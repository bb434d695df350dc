#pragma once

#include <filesystem>

namespace tileplan::benchmark {

/// Writes each of a folder's problems as a kernel, and times `tileplan fit` on it. They are MiniMalloc's CSV files for
/// 1 MiB, with the columns id, lower, upper and size. Times `minimalloc` too and keeps the kernels in `kept`, if those
/// are not empty. False if some kernel is not fitted.
bool racePacking(const std::filesystem::path& folder, const std::filesystem::path& minimalloc,
                 const std::filesystem::path& kept);

}  // namespace tileplan::benchmark
