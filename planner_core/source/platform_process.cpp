#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <tuple>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include "planner_core/source/platform.h"
#include "planner_core/source/posix.h"

namespace tileplan::platform {
namespace {

std::vector<std::string> environmentWith(const std::vector<std::string>& changes) {
    const auto nameOf = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (std::ranges::count(changes, nameOf(*entry), nameOf) == 0) {
            entries.emplace_back(*entry);
        }
    }
    std::ranges::copy_if(changes, std::back_inserter(entries),
                         [&](const std::string& change) { return change != nameOf(change); });
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

}  // namespace

int runToEnd(const ProgramCall& call, const std::stop_token& stop) {
    std::vector<std::string> words = call.words;
    std::vector<std::string> environment = environmentWith(call.environment);
    constexpr int kWriting = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t streams;
    ::posix_spawn_file_actions_init(&streams);
    ::posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, call.input.c_str(), O_RDONLY, 0);
    ::posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, call.output.c_str(), kWriting, S_IRUSR | S_IWUSR);
    ::posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, call.errors.c_str(), kWriting, S_IRUSR | S_IWUSR);
    pid_t child = 0;
    const int failure = ::posix_spawnp(&child, words.front().c_str(), &streams, nullptr, pointersTo(words).data(),
                                       pointersTo(environment).data());
    ::posix_spawn_file_actions_destroy(&streams);
    if (failure != 0) {
        throw InputError(Message(
            "cannot start {}: {}", words.front(),
            failure == ENOENT ? "it is not installed, or not in PATH" : reasonFor({failure, std::generic_category()})));
    }
    siginfo_t ending{};
    {
        // The child is not reaped while it may be killed, so its number cannot pass to another process.
        const std::stop_callback kill(stop, [child] { ::kill(child, SIGKILL); });
        while (::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
        }
    }
    ::waitpid(child, nullptr, 0);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    return ending.si_code == CLD_EXITED ? ending.si_status : -1;
}

void giveWayToOtherThreads() {
    // On Linux a nice value belongs to a thread. If it cannot be set, the thread is only less polite.
    constexpr int kNicer = 15;
    std::ignore = ::nice(kNicer);
}

TemporaryFolder::TemporaryFolder() {
    try {
        std::string name =
            (std::filesystem::canonical(std::filesystem::temp_directory_path()) / "tileplan-XXXXXX").string();
        checked(::mkdtemp(name.data()) == nullptr ? -1 : 0);
        path_ = name;
    } catch (const std::system_error& error) {
        throw InputError(Message("cannot make a temporary folder: {}", reasonFor(error)));
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace tileplan::platform
