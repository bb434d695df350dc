#pragma once

#include <string_view>

// The installed packages that are not doubted in full, though they are not evaluated. `path` is like
// "numpy.random.default_rng().normal".
namespace tileplan::py {

/// Whether it is in the standard library or a well-known package. These import none of the user's modules, and make no
/// buffers unless they are handed code that does.
bool isListedPackage(std::string_view path);
/// Whether, besides, it changes none of its arguments and swallows no exception. It may call the functions among them.
bool isInert(std::string_view path);

}  // namespace tileplan::py
