#include "planner_core/source/platform.h"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"

namespace tileplan::platform {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

constexpr int kMaxLinkDepth = 40;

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

InputError errorIn(const fs::path& path, std::string cause) {
    return InputError(std::move(cause), {.file = path.string()});
}

std::string reasonFor(const std::system_error& error) {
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
            return error.code().message();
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

/// Reads to the end, or until there is more than `limit`.
std::string readAll(int file, std::size_t limit) {
    std::string bytes;
    std::array<char, 1 << 16> chunk;
    while (bytes.size() <= limit) {
        const ssize_t count = ::read(file, chunk.data(), chunk.size());
        if (count == 0) {
            break;
        }
        if (count > 0 || errno != EINTR) {
            bytes.append(chunk.data(), checked(count));
        }
    }
    return bytes;
}

/// Makes `bytes` the whole of the file, on the disk.
void store(int file, std::string_view bytes) {
    // Passing this limit raises a signal, which would end the program.
    rlimit limit{};
    if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && bytes.size() > limit.rlim_cur) {
        throw std::system_error(EFBIG, std::generic_category());
    }
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = ::pwrite(file, bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
        if (count >= 0 || errno != EINTR) {
            done += checked(count);
        }
    }
    checked(::ftruncate(file, static_cast<off_t>(bytes.size())));
    if (::fsync(file) < 0 && errno != EINVAL) {
        checked(-1);
    }
}

/// A new hidden file beside `target`, removed at the end of the scope unless it is kept.
class SideFile {
public:
    SideFile(const fs::path& target, mode_t mode)
        : path_(target.parent_path() / fmt::format(".tileplan-{:08x}.tmp", std::random_device()())),
          file_(checked(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode))) {}
    ~SideFile() {
        if (!kept_) {
            ::unlink(path_.c_str());
        }
    }
    SideFile(const SideFile&) = delete;
    SideFile& operator=(const SideFile&) = delete;

    int get() const { return file_.get(); }
    const fs::path& keep() {
        kept_ = true;
        return path_;
    }
    void become(const fs::path& target) {
        checked(::rename(path_.c_str(), target.c_str()));
        kept_ = true;
        const Descriptor folder(::open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        ::fsync(folder.get());
    }

private:
    fs::path path_;
    Descriptor file_;
    bool kept_ = false;
};

/// Follows symlinks, even to a file that does not exist yet.
fs::path finalTarget(const fs::path& path) {
    fs::path target = fs::absolute(path);
    for (int depth = 0; fs::is_symlink(target); ++depth) {
        if (depth == kMaxLinkDepth) {
            throw std::system_error(ELOOP, std::generic_category());
        }
        target = target.parent_path() / fs::read_symlink(target);
    }
    return target;
}

/// Access control lists are among them. One that the user may not set is passed over.
void copyExtendedAttributes([[maybe_unused]] int from, [[maybe_unused]] int to) {
#ifdef __linux__
    constexpr std::size_t kLargest = 1 << 16;
    std::string names(kLargest, '\0');
    std::string value(kLargest, '\0');
    const ssize_t length = ::flistxattr(from, names.data(), names.size());
    for (ssize_t at = 0; at < length; at = static_cast<ssize_t>(names.find('\0', at)) + 1) {
        const ssize_t size = ::fgetxattr(from, &names[at], value.data(), value.size());
        if (size >= 0) {
            ::fsetxattr(to, &names[at], value.data(), size, 0);
        }
    }
#endif
}

/// False if the new file cannot be given the old one's owner and group.
bool inherit(int file, int old, const Status& status) {
    Status own{};
    checked(::fstat(file, &own));
    if ((own.st_uid != status.st_uid || own.st_gid != status.st_gid) &&
        ::fchown(file, status.st_uid, status.st_gid) < 0) {
        return false;
    }
    if (own.st_mode != status.st_mode) {
        checked(::fchmod(file, status.st_mode & 07777));
    }
    copyExtendedAttributes(old, file);
    return true;
}

void overwrite(const fs::path& path, int file, std::string_view bytes, SideFile& backup) {
    const std::string old = readAll(file, SIZE_MAX);
    store(backup.get(), old);
    try {
        store(file, bytes);
    } catch (const std::system_error& error) {
        try {
            store(file, old);
        } catch (const std::system_error&) {
            throw errorIn(path, fmt::format("cannot write the file: {}; its old contents are in {}", reasonFor(error),
                                            backup.keep().string()));
        }
        throw;
    }
}

void replace(const fs::path& path, std::string_view bytes, const std::function<void()>& lastCheck) {
    const fs::path target = finalTarget(path);
    Status status{};
    if (::stat(target.c_str(), &status) < 0) {
        SideFile fresh(target, 0666);
        store(fresh.get(), bytes);
        lastCheck();
        fresh.become(target);
        return;
    }
    requireRegular(path, status);
    // The system lets root write any file, and anyone rename over one.
    const bool marked = (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
    if (marked || (::access(target.c_str(), W_OK) < 0 && errno == EACCES)) {
        throw errorIn(path, "the file is read-only; nothing was written");
    }
    const Descriptor old(checked(::open(target.c_str(), O_RDWR | O_CLOEXEC)));
    if (::access(target.parent_path().c_str(), W_OK) < 0 && errno == EACCES) {
        throw errorIn(path, "its folder is read-only, so the file cannot be replaced safely; nothing was written");
    }
    SideFile side(target, 0600);
    // This also proves that there is room, before a file that must be overwritten is touched.
    store(side.get(), bytes);
    const bool canStandIn = status.st_nlink == 1 && inherit(side.get(), old.get(), status);
    lastCheck();
    if (canStandIn) {
        try {
            side.become(target);
            return;
        } catch (const std::system_error& error) {
            // A file that is mounted on its own, as into a container, cannot be renamed over.
            if (error.code().value() != EBUSY) {
                throw;
            }
        }
    }
    overwrite(path, old.get(), bytes, side);
}

}  // namespace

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
        throw errorIn(path, fmt::format("the file is too large: the limit is {} MiB", limit >> 20));
    } catch (const std::system_error& error) {
        throw errorIn(path, "cannot read the file: " + reasonFor(error));
    }
}

void replaceFile(const fs::path& path, std::string_view bytes, const std::function<void()>& lastCheck) {
    try {
        replace(path, bytes, lastCheck ? lastCheck : [] {});
    } catch (const std::system_error& error) {
        throw errorIn(path, fmt::format("cannot write the file: {}; nothing was written", reasonFor(error)));
    }
}

std::optional<Converted> convertEncoding(std::string_view bytes, const std::string& from, const std::string& to) {
    iconv_t converter = ::iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    Converted result;
    char* input = const_cast<char*>(bytes.data());
    std::size_t left = bytes.size();
    std::array<char, 1 << 14> chunk;
    const auto convert = [&](char** source) {
        char* output = chunk.data();
        std::size_t room = chunk.size();
        const bool more = ::iconv(converter, source, &left, &output, &room) == SIZE_MAX && errno == E2BIG;
        result.text.append(chunk.data(), output);
        return more;
    };
    while (convert(&input)) {
    }
    result.consumed = bytes.size() - left;
    convert(nullptr);
    ::iconv_close(converter);
    return result;
}

std::vector<fs::path> pathsIn(const char* variable) {
    const char* value = std::getenv(variable);
    const std::vector<std::string> paths = splitAt(value == nullptr ? "" : value, ':');
    return {paths.begin(), paths.end()};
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
