#include "tests/support/git_folder.h"

#include <stdexcept>

#include "tests/support/command.h"

namespace tileplan::test {

void git(const std::filesystem::path& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"-u", "GIT_DIR", "-u", "GIT_INDEX_FILE", "-u", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL=/dev/null",
                      "GIT_CONFIG_NOSYSTEM=1", "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"});
    if (const Finished run = runProgram("env", arguments, folder); run.exitCode != 0) {
        throw std::runtime_error("git failed: " + run.err);
    }
}

void commitAll(const std::filesystem::path& folder) {
    git(folder, {"init", "--quiet"});
    git(folder, {"add", "--all"});
    git(folder, {"commit", "--quiet", "--allow-empty", "--message", "a change"});
}

}  // namespace tileplan::test
