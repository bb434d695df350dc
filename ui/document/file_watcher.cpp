#include "ui/document/file_watcher.h"

#include <QFileInfo>
#include <QSet>
#include <algorithm>
#include <ranges>
#include <utility>

#include "ui/base/strings.h"
#include "ui/document/job.h"

namespace tileplan::ui {
namespace {

constexpr std::chrono::milliseconds kPollInterval{1000};

FileVersion versionIfReadable(const std::filesystem::path& path) {
    try {
        return readVersion(path);
    } catch (const InputError&) {
        return {path};
    }
}

}  // namespace

FileWatcher::FileWatcher(Changed changed) : changed_(std::move(changed)), job_(new Job(this)) {
    quiet_.setSingleShot(true);
    quiet_.setInterval(80);
    connect(&quiet_, &QTimer::timeout, this, [this] { poll({}); });
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        // A busy folder must not put the look off for ever.
        if (!quiet_.isActive()) {
            quiet_.start();
        }
    });
}

void FileWatcher::watch(const std::vector<FileVersion>& files) {
    Files wanted;
    for (const auto& [path, bytes] : files) {
        const auto known = files_.find(path);
        wanted[path] =
            known != files_.end()
                ? known->second
                : Seen{platform::stampOf(path), bytes ? std::optional(std::hash<std::string>()(*bytes)) : std::nullopt};
    }
    if (!std::ranges::equal(wanted | std::views::keys, files_ | std::views::keys)) {
        files_ = std::move(wanted);
        arm();
        poll(kPollInterval);
    }
}

void FileWatcher::lookNow() {
    for (Seen& seen : files_ | std::views::values) {
        seen.comparisons = std::max(seen.comparisons, 1);
    }
    poll({});
}

std::vector<FileVersion> FileWatcher::look(Files& files) {
    std::vector<FileVersion> changed;
    for (auto& [path, seen] : files) {
        const platform::Stamp stamp = platform::stampOf(path);
        if (stamp == seen.stamp && seen.comparisons == 0) {
            continue;
        }
        FileVersion version = versionIfReadable(path);
        const std::size_t hash = std::hash<std::string>()(version.bytes.value_or(""));
        const bool differs = stamp != seen.stamp || hash != seen.hash.value_or(hash);
        seen = {stamp, hash, differs ? kComparisonsAfterChange : seen.comparisons - 1};
        if (differs) {
            changed.push_back(std::move(version));
        }
    }
    return changed;
}

void FileWatcher::poll(std::chrono::milliseconds delay) {
    if (files_.empty()) {
        job_->cancel();
        return;
    }
    job_->start(
        [this, start = files_](const std::stop_token& stop) -> Job::Callback {
            Files files = start;
            std::mutex mutex;
            std::condition_variable_any never;
            // The window's thread is woken only for a change, or to keep a first hash.
            for (std::unique_lock lock(mutex); !stop.stop_requested();
                 never.wait_for(lock, stop, kPollInterval, [] { return false; })) {
                const bool first = std::ranges::any_of(files, [](const auto& file) { return !file.second.hash; });
                if (const auto changed = look(files); first || !changed.empty()) {
                    return [this, files, changed] {
                        files_ = files;
                        poll(kPollInterval);
                        if (!changed.empty()) {
                            arm();
                            changed_(changed);
                        }
                    };
                }
            }
            return nullptr;
        },
        [this](const QString&) { poll(kPollInterval); }, delay);
}

/// The folders are watched too, since a watch on a file ends when an editor saves by renaming another over it.
void FileWatcher::arm() {
    QSet<QString> wanted;
    for (const std::filesystem::path& file : files_ | std::views::keys) {
        const QFileInfo info(pathText(file));
        for (const QString& path : {info.canonicalFilePath(), info.canonicalPath(), info.absolutePath()}) {
            if (QFileInfo::exists(path)) {
                wanted.insert(path);
            }
        }
    }
    for (const QString& path : watcher_.files() + watcher_.directories()) {
        if (!wanted.remove(path)) {
            watcher_.removePath(path);
        }
    }
    for (const QString& path : std::as_const(wanted)) {
        watcher_.addPath(path);
    }
}

}  // namespace tileplan::ui
