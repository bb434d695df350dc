#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "planner_core/base/error.h"

// What platform.cpp and platform_replace.cpp share.
namespace tileplan::platform {

using Status = struct stat;

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int get() const { return number_; }

private:
    int number_;
};

/// Throws the error of a system call that returned `result`, if it failed.
template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

InputError errorIn(const std::filesystem::path& path, Message cause);
/// "the disk is full"
Message reasonFor(const std::system_error& error);
/// Throws InputError for a folder, a pipe, a socket or a device.
void requireRegular(const std::filesystem::path& path, const Status& status);
/// Reads from the start to the end, or until there is more than `limit`.
std::string readAll(int file, std::size_t limit);

}  // namespace tileplan::platform
