// Replacing a file, so that a crash, a full disk or another writer loses nothing.

#include <chrono>
#include <cstdint>
#include <map>
#include <random>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/resource.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "planner_core/source/platform.h"
#include "planner_core/source/posix.h"

namespace tileplan::platform {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinkDepth = 40;
constexpr std::chrono::seconds kLockPatience{5};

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
        flushFolder();
    }
    /// As become(), but false if there is a file of that name by now.
    bool becomeNew(const fs::path& target) {
        if (::link(path_.c_str(), target.c_str()) == 0) {
            ::unlink(keep().c_str());
            flushFolder();
        } else if (errno == EEXIST) {
            return false;
        } else {
            // The file system has no hard links.
            become(target);
        }
        return true;
    }

private:
    void flushFolder() const {
        const Descriptor folder(::open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        ::fsync(folder.get());
    }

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

#ifdef __linux__
std::map<std::string, std::string> attributesOf(int file) {
    constexpr std::size_t kLargest = 1 << 16;
    std::string names(kLargest, '\0');
    std::string value(kLargest, '\0');
    std::map<std::string, std::string> attributes;
    const ssize_t length = ::flistxattr(file, names.data(), names.size());
    for (ssize_t at = 0; at < length; at = static_cast<ssize_t>(names.find('\0', at)) + 1) {
        if (const ssize_t size = ::fgetxattr(file, &names[at], value.data(), value.size()); size >= 0) {
            attributes[&names[at]] = value.substr(0, size);
        }
    }
    return attributes;
}
#endif

/// Gives `file` the extended attributes of `old` and no others: a new file may have got an access control list from its
/// folder. False if the two lists cannot be made the same. Any other attribute that the user may not set is left out.
bool matchAttributes([[maybe_unused]] int file, [[maybe_unused]] int old) {
    bool samePermissions = true;
#ifdef __linux__
    const auto note = [&](const std::string& name, int result) {
        samePermissions = samePermissions && (result == 0 || !name.starts_with("system."));
    };
    const auto wanted = attributesOf(old);
    for (const auto& [name, value] : attributesOf(file)) {
        if (!wanted.contains(name)) {
            note(name, ::fremovexattr(file, name.c_str()));
        }
    }
    for (const auto& [name, value] : wanted) {
        note(name, ::fsetxattr(file, name.c_str(), value.data(), value.size(), 0));
    }
#endif
    return samePermissions;
}

/// False if the new file cannot be given the old one's owner, group and permissions.
bool inherit(int file, int old, const Status& status) {
    Status own{};
    checked(::fstat(file, &own));
    if ((own.st_uid != status.st_uid || own.st_gid != status.st_gid) &&
        ::fchown(file, status.st_uid, status.st_gid) < 0) {
        return false;
    }
    if (!matchAttributes(file, old)) {
        return false;
    }
    checked(::fstat(file, &own));
    if (own.st_mode != status.st_mode) {
        checked(::fchmod(file, status.st_mode & 07777));
    }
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
            throw errorIn(path, Message("cannot write the file: {}; its old contents are in {}", reasonFor(error),
                                        backup.keep().string()));
        }
        throw;
    }
}

void requireWritable(const fs::path& path, const fs::path& target, const Status& status) {
    requireRegular(path, status);
    // The system lets root write any file, and anyone rename over one.
    const bool marked = (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
    if (marked || (::access(target.c_str(), W_OK) < 0 && errno == EACCES)) {
        throw errorIn(path, "the file is read-only; nothing was written");
    }
    if (::access(target.parent_path().c_str(), W_OK) < 0 && errno == EACCES) {
        throw errorIn(path, "its folder is read-only, so the file cannot be replaced safely; nothing was written");
    }
}

bool isAt(int file, const fs::path& target) {
    Status opened{};
    Status named{};
    return ::fstat(file, &opened) == 0 && ::stat(target.c_str(), &named) == 0 && named.st_ino == opened.st_ino &&
           named.st_dev == opened.st_dev;
}

/// Takes the lock that all writers of the file share, which lasts until it is closed. False if another has it, or has
/// replaced the file since it was opened. A file system without locks is written all the same.
bool lock(int file, const fs::path& target) {
    return (::flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && isAt(file, target);
}

/// False if another writer was in the way, and nothing has changed.
bool tryReplace(const fs::path& path, std::string_view bytes, const LastCheck& lastCheck) {
    const fs::path target = finalTarget(path);
    Status status{};
    if (::stat(target.c_str(), &status) < 0) {
        SideFile fresh(target, 0666);
        store(fresh.get(), bytes);
        if (lastCheck) {
            lastCheck(std::nullopt);
        }
        return fresh.becomeNew(target);
    }
    requireWritable(path, target, status);
    const Descriptor old(checked(::open(target.c_str(), O_RDWR | O_CLOEXEC)));
    if (!lock(old.get(), target)) {
        return false;
    }
    checked(::fstat(old.get(), &status));
    SideFile side(target, 0600);
    // This also proves that there is room, before a file that must be overwritten is touched.
    store(side.get(), bytes);
    const bool canStandIn = status.st_nlink == 1 && inherit(side.get(), old.get(), status);
    if (lastCheck) {
        // Through the lock's own descriptor, since on SMB a lock keeps all others out.
        lastCheck(readAll(old.get(), kMaxFileBytes));
    }
    // A program that takes no lock may have put another file there.
    if (!isAt(old.get(), target)) {
        return false;
    }
    if (canStandIn) {
        try {
            side.become(target);
            return true;
        } catch (const std::system_error& error) {
            // A file that is mounted on its own, as into a container, cannot be renamed over.
            if (error.code().value() != EBUSY) {
                throw;
            }
        }
    }
    overwrite(path, old.get(), bytes, side);
    return true;
}

}  // namespace

void replaceFile(const fs::path& path, std::string_view bytes, const LastCheck& lastCheck) {
    const auto deadline = std::chrono::steady_clock::now() + kLockPatience;
    try {
        while (!tryReplace(path, bytes, lastCheck)) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw errorIn(path, "another program keeps the file locked; nothing was written");
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    } catch (const std::system_error& error) {
        throw errorIn(path, Message("cannot write the file: {}; nothing was written", reasonFor(error)));
    }
}

}  // namespace tileplan::platform
