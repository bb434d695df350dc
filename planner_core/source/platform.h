#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// Every call that needs POSIX. A port to another system replaces platform*.cpp and posix.h alone.
namespace tileplan::platform {

/// The largest file of any kind that is read, in bytes.
inline constexpr std::size_t kMaxFileBytes = std::size_t{32} << 20;

/// Throws InputError if it is missing, unreadable, no regular file, or larger than `limit`, which is told from its
/// size before anything is read.
std::string readFile(const std::filesystem::path& path, std::size_t limit);

/// Is given what the file holds, or nothing if there is no file. It throws to call a write off.
using LastCheck = std::function<void(const std::optional<std::string>& found)>;

/// Makes `path`, or the file that it links to, hold `bytes`, keeping its permissions, owner and extended attributes.
/// `lastCheck` runs when all is ready and nothing has changed yet. No other caller of this function, in any process,
/// can write between that and this write.
///
/// The file is replaced in one step. Where that would part it from its other hard links or from its owner, it is
/// overwritten instead, and a copy of the old bytes lies beside it until that is done.
/// Throws InputError, and leaves the old file whole.
void replaceFile(const std::filesystem::path& path, std::string_view bytes, const LastCheck& lastCheck = {});

/// Changes when the file does, but for two changes within one tick of its file system's clock. All 0 if it is missing.
using Stamp = std::array<std::int64_t, 4>;
Stamp stampOf(const std::filesystem::path& path);

/// The file that the standard output is redirected to; empty for a pipe or a terminal.
std::filesystem::path standardOutputFile();

struct ProgramCall {
    /// The first is looked for in PATH. No shell sees them.
    std::vector<std::string> words;
    /// The files of its three standard streams.
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path errors;
    /// Changes to the environment: "NAME=value" sets a variable, and "NAME" removes it.
    std::vector<std::string> environment;
};

/// Returns its exit code, or -1 if a signal ended it. Throws InputError if it cannot be started, or Cancelled.
int runToEnd(const ProgramCall& call, const std::stop_token& stop);

/// From now on the calling thread gets less time than others while the cores are busy.
void giveWayToOtherThreads();

/// A new folder that only this user can enter. It is removed with all that it holds.
class TemporaryFolder {
public:
    /// Throws InputError.
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    /// With no link in it.
    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// The top folder of the bundle that the running program is a part of; empty if it is in none.
std::filesystem::path bundleFolder();

/// Where one of the project's modules lies, whether the running program is installed or in its build folder; empty if
/// it is in neither place.
std::filesystem::path findModule(std::string_view name);

/// Loads a shared library for good, and finds a symbol in it. Null, with the system's reason in `error`, if it cannot.
void* loadSymbol(const std::filesystem::path& library, const char* symbol, std::string& error);

}  // namespace tileplan::platform
