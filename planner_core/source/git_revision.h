#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/base/message.h"
#include "planner_core/source/platform.h"

namespace tileplan {

/// The files of a git revision, laid out in a temporary folder so that imports and includes find that revision's own.
/// The repository is only read, and none of its hooks or filters is run.
class GitRevision {
public:
    struct Wanted {
        /// Tells by its name whether a file may be needed.
        std::function<bool(const std::filesystem::path&)> mayNeed;
        /// The files that today's kernel reads. A submodule is laid out only if it holds one. One that git ignores,
        /// such as a generated header, is in no revision, so it is taken as it is today.
        std::vector<std::string> dependencies;
    };

    /// The revision `name` of the repository that holds `file`. Throws InputError or Cancelled.
    GitRevision(const std::filesystem::path& file, std::string name, const Wanted& wanted, std::stop_token stop = {});

    /// Where a file or folder of the work tree is in the revision. Any other path stays as it is.
    std::filesystem::path placeOf(const std::filesystem::path& path) const;
    /// The text with the revision's paths as git spells them: "HEAD:ops/add.py".
    std::string shown(std::string text) const;
    Message shown(const Message& message) const;
    /// Throws InputError if one of these, which reading the revision led to, is a file of the work tree that the
    /// revision has otherwise. That comes of an absolute path.
    void requireOwnFiles(const std::vector<std::string>& files) const;

private:
    /// Runs git in `folder`, and returns its exit code. What it prints is in output().
    int git(const std::filesystem::path& folder, std::vector<std::string> words, const std::string& input = {}) const;
    /// The same, but a failure is an InputError with git's own words.
    void requireGit(const std::filesystem::path& folder, std::vector<std::string> words,
                    const std::string& input = {}) const;
    std::filesystem::path output() const { return scratch_.path() / "output"; }
    std::string firstLine() const;
    /// `repository` is the root, or a submodule's.
    void layOut(const std::filesystem::path& repository, const std::string& tree, const Wanted& wanted);
    void copyIgnored(const std::vector<std::string>& files) const;

    platform::TemporaryFolder scratch_;
    std::string name_;
    std::stop_token stop_;
    std::filesystem::path root_;
    /// Stands for root_.
    std::filesystem::path copy_;
    /// Each link's place and target. They are made last, so that nothing is written through one.
    std::vector<std::pair<std::filesystem::path, std::string>> links_;
};

}  // namespace tileplan
