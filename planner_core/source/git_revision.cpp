#include "planner_core/source/git_revision.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "planner_core/source/file_version.h"

namespace tileplan {
namespace {

/// One line of `git ls-tree`.
struct TreeEntry {
    std::string mode;
    std::string object;
    std::filesystem::path path;
};

bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::filesystem::path realPathOf(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::string withReplaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

void putFile(const std::filesystem::path& path, const std::string& bytes) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    std::ofstream file(path, std::ios::binary);
    if (!file.write(bytes.data(), std::ssize(bytes)).flush()) {
        throw InputError("cannot write this temporary file; the disk may be full", {.file = path.string()});
    }
}

/// Less those whose names would lead out of the tree.
std::vector<TreeEntry> readTree(const std::filesystem::path& listing) {
    std::vector<TreeEntry> entries;
    std::ifstream lines(listing, std::ios::binary);
    for (std::string head, name; std::getline(lines, head, '\t') && std::getline(lines, name, '\0');) {
        TreeEntry entry{.path = name};
        std::string type;
        std::istringstream(head) >> entry.mode >> type >> entry.object;
        if (entry.path.is_relative() && std::ranges::count(entry.path, std::filesystem::path("..")) == 0) {
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

}  // namespace

GitRevision::GitRevision(const std::filesystem::path& file, std::string name, const Wanted& wanted,
                         std::stop_token stop)
    : name_(std::move(name)), stop_(std::move(stop)) {
    requireGit(realPathOf(file).parent_path(), {"rev-parse", "--show-toplevel"});
    root_ = realPathOf(firstLine());
    // The root keeps its name, since it may be that of a Python package.
    copy_ = scratch_.path() / "tree" / (root_.has_filename() ? root_.filename() : "root");
    const auto resolves = [&](const std::string& spelling) {
        return git(root_, {"rev-parse", "--verify", "--quiet", spelling}) == 0;
    };
    if (name_.starts_with('-') || !resolves(name_) || !resolves(firstLine() + "^{commit}")) {
        throw InputError(Message("git has no revision '{}' in {}", name_, root_.string()));
    }
    layOut(root_, firstLine(), wanted);
    // Searches for a build's files end at the top of a repository.
    putFile(copy_ / ".git", "");
    copyIgnored(wanted.dependencies);
    for (const auto& [place, target] : links_) {
        std::error_code ignored;
        std::filesystem::create_directories(place.parent_path(), ignored);
    }
    for (const auto& [place, target] : links_) {
        std::error_code ignored;
        const std::filesystem::path own = root_ / place.lexically_relative(copy_);
        const std::filesystem::path end = (own.parent_path() / target).lexically_normal();
        std::filesystem::create_symlink(isWithin(end, root_) ? copy_ / end.lexically_relative(root_) : end, place,
                                        ignored);
    }
}

int GitRevision::git(const std::filesystem::path& folder, std::vector<std::string> words,
                     const std::string& input) const {
    // A partial clone would fetch what it lacks, which `protocol.allow` forbids.
    words.insert(words.begin(),
                 {"git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", folder.string()});
    putFile(scratch_.path() / "input", input);
    // A hook has these set for its own repository.
    return platform::runToEnd({.words = std::move(words),
                               .input = scratch_.path() / "input",
                               .output = output(),
                               .errors = scratch_.path() / "errors",
                               .environment = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OPTIONAL_LOCKS=0",
                                               "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"}},
                              stop_);
}

void GitRevision::requireGit(const std::filesystem::path& folder, std::vector<std::string> words,
                             const std::string& input) const {
    if (git(folder, std::move(words), input) != 0) {
        std::string complaint;
        std::ifstream errors(scratch_.path() / "errors");
        while (std::getline(errors, complaint) && !complaint.starts_with("fatal: ")) {
        }
        throw InputError(containsAny(complaint, {"not a git repository"})
                             ? "this file is not in a git repository"
                             : Message("git cannot give {}: {}", name_, withReplaced(complaint, "fatal: ", "")));
    }
}

std::string GitRevision::firstLine() const {
    std::string line;
    std::getline(std::ifstream(output()), line);
    return line;
}

void GitRevision::layOut(const std::filesystem::path& repository, const std::string& tree, const Wanted& wanted) {
    constexpr std::string_view kLink = "120000";
    constexpr std::string_view kSubmodule = "160000";
    requireGit(repository, {"ls-tree", "-r", "-z", "--full-tree", tree});
    std::vector<TreeEntry> files;
    std::vector<TreeEntry> submodules;
    std::string objects;
    for (TreeEntry& entry : readTree(output())) {
        entry.path = repository / entry.path;
        if (entry.mode == kSubmodule) {
            submodules.push_back(std::move(entry));
        } else if (entry.mode == kLink || wanted.mayNeed(entry.path)) {
            objects += entry.object + "\n";
            files.push_back(std::move(entry));
        }
    }
    requireGit(repository, {"cat-file", "--batch=%(objectsize)", "--buffer"}, objects);
    std::ifstream blobs(output(), std::ios::binary);
    for (const TreeEntry& entry : files) {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        const std::filesystem::path own = entry.path.lexically_relative(root_);
        std::size_t size = 0;
        if (!(blobs >> size) || blobs.get() != '\n') {
            throw InputError(Message("git does not have {}:{} here; the clone may be partial", name_, own.string()));
        }
        // One byte past the limit is enough for a reader to refuse it.
        std::string bytes(std::min(size, platform::kMaxFileBytes + 1), '\0');
        blobs.read(bytes.data(), std::ssize(bytes))
            .seekg(static_cast<std::streamoff>(size - bytes.size()), std::ios::cur);
        if (entry.mode == kLink) {
            links_.emplace_back(copy_ / own, std::move(bytes));
        } else {
            putFile(copy_ / own, bytes);
        }
    }
    for (const TreeEntry& entry : submodules) {
        const auto holds = [&](const std::string& file) { return isWithin(realPathOf(file), entry.path); };
        if (std::error_code ignored;
            std::filesystem::exists(entry.path / ".git", ignored) && std::ranges::any_of(wanted.dependencies, holds)) {
            layOut(entry.path, entry.object, wanted);
        }
    }
}

void GitRevision::copyIgnored(const std::vector<std::string>& files) const {
    for (const std::string& file : files) {
        const std::filesystem::path real = realPathOf(file);
        std::error_code ignored;
        if (isWithin(real, root_) && !std::filesystem::exists(placeOf(real), ignored) &&
            git(root_, {"check-ignore", "--quiet", "--", real.string()}) == 0) {
            // A compile_commands.json names the work tree.
            const std::string bytes = platform::readFile(real, std::filesystem::file_size(real, ignored));
            putFile(placeOf(real),
                    real.extension() == ".json" ? withReplaced(bytes, root_.string(), copy_.string()) : bytes);
        }
    }
}

std::filesystem::path GitRevision::placeOf(const std::filesystem::path& path) const {
    const std::filesystem::path real = realPathOf(path);
    return isWithin(real, root_) ? (copy_ / real.lexically_relative(root_)).lexically_normal() : path;
}

std::string GitRevision::shown(std::string text) const {
    return withReplaced(std::move(text), copy_.string() + "/", name_ + ":");
}

Message GitRevision::shown(const Message& message) const {
    return message.edited([copy = copy_.string() + "/", name = name_ + ":"](std::string text) {
        return withReplaced(std::move(text), copy, name);
    });
}

void GitRevision::requireOwnFiles(const std::vector<std::string>& files) const {
    for (const std::string& file : files) {
        const std::filesystem::path real = realPathOf(file);
        if (isWithin(real, root_) && !isWithin(real, copy_) &&
            readVersion(real).bytes != readVersion(placeOf(real)).bytes) {
            throw InputError(
                Message("{} reaches {} by an absolute path, and that file has changed since", name_, real.string()));
        }
    }
}

}  // namespace tileplan
