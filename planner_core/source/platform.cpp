#include "planner_core/source/platform.h"

#include <array>
#include <cstdint>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>

#include "planner_core/source/posix.h"

namespace tileplan::platform {

namespace fs = std::filesystem;

InputError errorIn(const fs::path& path, Message cause) {
    return InputError(std::move(cause), {.file = path.string()});
}

Message reasonFor(const std::system_error& error) {
    switch (error.code().value()) {
        case ENOENT:
            return "no such file or folder";
        case ENOSPC:
            return "the disk is full";
        case EDQUOT:
            return "the disk quota is used up";
        case EFBIG:
            return "the limit on file size leaves no room for it";
        case EROFS:
            return "the file system is read-only";
        case EACCES:
        case EPERM:
            return "permission denied";
        default:
            return Message::verbatim(error.code().message());
    }
}

void requireRegular(const fs::path& path, const Status& status) {
    if (S_ISDIR(status.st_mode)) {
        throw errorIn(path, "this is a folder, not a file");
    }
    if (!S_ISREG(status.st_mode)) {
        throw errorIn(path, "this is a pipe, a socket or a device, not a regular file");
    }
}

std::string readAll(int file, std::size_t limit) {
    std::string bytes;
    std::array<char, 1 << 16> chunk;
    while (bytes.size() <= limit) {
        const ssize_t count = ::pread(file, chunk.data(), chunk.size(), static_cast<off_t>(bytes.size()));
        if (count == 0) {
            break;
        }
        if (count > 0 || errno != EINTR) {
            bytes.append(chunk.data(), checked(count));
        }
    }
    return bytes;
}

std::string readFile(const fs::path& path, std::size_t limit) {
    try {
        Status status{};
        checked(::stat(path.c_str(), &status));
        requireRegular(path, status);
        if (std::cmp_less_equal(status.st_size, limit)) {
            const Descriptor file(checked(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)));
            std::string bytes = readAll(file.get(), limit);
            if (bytes.size() <= limit) {
                return bytes;
            }
        }
        throw errorIn(path, Message("the file is too large: the limit is {} MiB", limit >> 20));
    } catch (const std::system_error& error) {
        throw errorIn(path, {"cannot read the file: {}", reasonFor(error)});
    }
}

Stamp stampOf(const fs::path& path) {
    // A network file system answers stat() from a cache for up to a minute, but asks its server at each open().
    const auto open = [](const fs::path& name) { return ::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC); };
    const Descriptor file(open(path));
    Status status{};
    if (::fstat(file.get(), &status) < 0) {
        // That the name is missing is cached too, until its folder is seen to have changed.
        const Descriptor folder(open(path.parent_path() / "."));
        return {};
    }
    constexpr std::int64_t kSecond = 1'000'000'000;
    return {static_cast<std::int64_t>(status.st_ino), status.st_size,
            status.st_mtim.tv_sec * kSecond + status.st_mtim.tv_nsec,
            status.st_ctim.tv_sec * kSecond + status.st_ctim.tv_nsec};
}

fs::path standardOutputFile() {
    std::error_code none;
    const fs::path path = fs::read_symlink("/proc/self/fd/1", none);
    return fs::is_regular_file(path, none) && fs::equivalent(path, "/proc/self/fd/1", none) ? path : fs::path();
}

fs::path bundleFolder() {
    std::error_code ignored;
    const fs::path top = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    return fs::exists(top / "share/tileplan/bundle", ignored) ? top : fs::path();
}

fs::path findModule(std::string_view name) {
    std::error_code ignored;
    const fs::path programs = fs::read_symlink("/proc/self/exe", ignored).parent_path();
    for (const char* folder : {TILEPLAN_INSTALLED_MODULES, "../lib/tileplan"}) {
        if (fs::path path = programs / folder / name; fs::exists(path, ignored)) {
            return path;
        }
    }
    return {};
}

void* loadSymbol(const fs::path& library, const char* symbol, std::string& error) {
    void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* found = handle == nullptr ? nullptr : ::dlsym(handle, symbol);
    if (const char* reason = found == nullptr ? ::dlerror() : nullptr) {
        error = reason;
    }
    return found;
}

}  // namespace tileplan::platform
