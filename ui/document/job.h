#pragma once

#include <QObject>
#include <QString>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace tileplan::ui {

/// One kind of background work, of which only the latest request matters. Each request gets a rising id, and what an
/// earlier one still reports is dropped.
class Job : public QObject {
    Q_OBJECT

public:
    /// Runs on the job's own thread, the window's.
    using Callback = std::function<void()>;
    /// Runs on the worker, and returns what is to be done with its result.
    using Work = std::function<Callback(const std::stop_token&)>;
    using Failure = std::function<void(const QString& message)>;

    /// Work that goes on beside a drag is Low, so that it takes no core from the window.
    enum class Priority { Normal, Low };

    explicit Job(QObject* parent, Priority priority = Priority::Normal);
    ~Job() override;

    /// Stops the work under way. `work` begins after `delay`, unless it is replaced first.
    void start(Work work, Failure failure, std::chrono::milliseconds delay = {});
    void cancel();
    bool running() const { return running_; }
    /// For Work to call, to show progress.
    void report(Callback callback);

    /// Whether any job below `root` runs.
    static bool anyRunning(const QObject& root);

signals:
    /// The work has come to another slow step.
    void progressed(const QString& step);

private:
    struct Request {
        std::uint64_t id = 0;
        Work work;
        Failure failure;
        std::chrono::steady_clock::time_point due;
        std::stop_token stop;
    };

    struct Delivery {
        std::uint64_t id = 0;
        Callback callback;
        bool last = false;
    };

    void serve(const std::stop_token& shutdown);
    void deliver(std::uint64_t id, Callback callback, bool last);
    Q_INVOKABLE void takeDelivery();

    Priority priority_;
    std::uint64_t latestId_ = 0;
    bool running_ = false;
    std::stop_source stop_;

    /// The worker's alone.
    std::uint64_t servedId_ = 0;

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Request waiting_;
    /// These pass under our lock and not in Qt's events, whose locks ThreadSanitizer cannot see.
    std::deque<Delivery> delivered_;
    /// Last, so that it is joined before the rest goes.
    std::jthread worker_;
};

}  // namespace tileplan::ui
