#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <chrono>
#include <functional>
#include <map>
#include <vector>

#include "planner_core/source/file_version.h"
#include "planner_core/source/platform.h"

namespace tileplan::ui {

class Job;

/// Tells when any of a set of files is written, replaced, removed or put back. The system reports a change on this
/// machine at once. It reports none that is made on a file server, so a thread also looks at the files every second.
class FileWatcher : public QObject {
public:
    /// Is given the files as they now are.
    using Changed = std::function<void(const std::vector<FileVersion>&)>;

    explicit FileWatcher(Changed changed);

    /// Where a new file comes with the bytes that were read, a change since then is reported too.
    void watch(const std::vector<FileVersion>& files);
    /// Compares the files' bytes without waiting for the next second.
    void lookNow();

private:
    /// Some file systems keep times in whole seconds, or in pairs of them.
    static constexpr int kComparisonsAfterChange = 3;

    struct Seen {
        platform::Stamp stamp;
        /// Of the bytes; nothing until they are first read.
        std::optional<std::size_t> hash;
        /// How many more looks also compare the bytes.
        int comparisons = kComparisonsAfterChange;
    };
    using Files = std::map<std::filesystem::path, Seen>;

    /// Brings `files` up to date, and returns those that have changed.
    static std::vector<FileVersion> look(Files& files);
    void poll(std::chrono::milliseconds delay);
    void arm();

    Changed changed_;
    Files files_;
    QFileSystemWatcher watcher_;
    /// A save is several events; this waits for the last.
    QTimer quiet_;
    Job* job_;
};

}  // namespace tileplan::ui
