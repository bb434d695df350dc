#pragma once

#include <QObject>
#include <QTimer>
#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "planner_core/project/survey.h"
#include "planner_core/source/platform.h"

namespace tileplan::ui {

class Job;

/// Reads all kernels of a folder in the background, and again those whose files change.
class FolderSurvey : public QObject {
    Q_OBJECT
public:
    /// What is new of one file: all its kernels, or none if it is gone.
    using News = std::map<std::filesystem::path, std::vector<KernelSummary>>;

    explicit FolderSurvey(QObject* parent);

    /// `request` has the values and the folders that every file is read with.
    void open(std::filesystem::path folder, ReadRequest request);
    const std::filesystem::path& folder() const { return folder_; }
    const ReadRequest& request() const { return request_; }

    /// Whether it looks for changes every few seconds. It looks at once when this is turned on.
    void setFollowing(bool following);
    /// Looks for changes now, and goes on after a cancel().
    void look();
    /// Keeps what has been read, and reads no more until look().
    void cancel();

    bool isCancelled() const { return isCancelled_; }
    /// Whether it is searching the folder for the first time, or has files to read.
    bool isReading() const { return isReading_; }
    /// Of the folder's source files; both 0 until it has found them.
    int done() const { return done_; }
    int total() const { return total_; }
    /// Why the folder cannot be searched; empty if it can.
    const QString& error() const { return error_; }

signals:
    void reopened();
    /// Some times a second at most.
    void found(const tileplan::ui::FolderSurvey::News& news);
    void statusChanged();

private:
    /// What a file was read from.
    struct Seen {
        std::vector<std::pair<std::filesystem::path, platform::Stamp>> stamps;
        /// It is unreadable or undecided, which a new file may end.
        bool mayLackFile = false;
    };
    using SeenFiles = std::map<std::filesystem::path, std::shared_ptr<const Seen>>;

    /// On the worker: the files to read, once those that are gone have been reported.
    std::vector<std::filesystem::path> findWork(const std::filesystem::path& folder, const SeenFiles& seen,
                                                const std::stop_token& stop);
    void readFile(const std::filesystem::path& file, const ReadRequest& request, const std::stop_token& stop);
    void take(const std::filesystem::path& file, std::vector<KernelSummary> kernels);
    void finish(std::chrono::milliseconds searchTime);
    void tell();

    std::filesystem::path folder_;
    ReadRequest request_;
    SeenFiles seen_;
    News news_;
    QString error_;
    bool isFollowing_ = false;
    bool isCancelled_ = false;
    bool isReading_ = false;
    int done_ = 0;
    int total_ = 0;
    QTimer teller_;
    QTimer poller_;
    Job* job_;
};

}  // namespace tileplan::ui
