#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "planner_core/base/error.h"

// The rule for every file that holds a user's work: only the version that was read is ever replaced.
namespace tileplan {

/// What a file held when it was read.
struct FileVersion {
    std::filesystem::path path;
    /// Nothing if there was no such file.
    std::optional<std::string> bytes;

    bool operator==(const FileVersion&) const = default;
};

/// A write was not made, because the file is not the version that was read.
class FileChanged : public InputError {
public:
    using InputError::InputError;
};

/// Throws InputError if the file is there but cannot be read.
FileVersion readVersion(const std::filesystem::path& path);

/// Makes the file hold `bytes`. `first` runs once when that is as good as certain, so that two files change together or
/// not at all. Throws FileChanged, or InputError as platform::replaceFile() does.
void replaceVersion(const FileVersion& seen, std::string_view bytes, std::function<void()> first = {});

}  // namespace tileplan
