#include "ui/document/job.h"

#include <algorithm>
#include <utility>

#include "planner_core/base/error.h"
#include "planner_core/base/progress.h"
#include "planner_core/source/platform.h"
#include "ui/base/strings.h"

namespace tileplan::ui {

Job::Job(QObject* parent, Priority priority) : QObject(parent), priority_(priority) {}

Job::~Job() {
    cancel();
}

void Job::start(Work work, Failure failure, std::chrono::milliseconds delay) {
    cancel();
    stop_ = {};
    running_ = true;
    {
        const std::scoped_lock lock(mutex_);
        waiting_ = {latestId_, std::move(work), std::move(failure), std::chrono::steady_clock::now() + delay,
                    stop_.get_token()};
    }
    wake_.notify_one();
    if (!worker_.joinable()) {
        worker_ = std::jthread([this](const std::stop_token& shutdown) { serve(shutdown); });
    }
}

void Job::cancel() {
    ++latestId_;
    running_ = false;
    stop_.request_stop();
    const std::scoped_lock lock(mutex_);
    waiting_ = {};
}

void Job::report(Callback callback) {
    deliver(servedId_, std::move(callback), false);
}

bool Job::anyRunning(const QObject& root) {
    return std::ranges::any_of(root.findChildren<Job*>(), &Job::running);
}

void Job::serve(const std::stop_token& shutdown) {
    if (priority_ == Priority::Low) {
        platform::giveWayToOtherThreads();
    }
    const ProgressListener listener(
        [this](const Message& step) { report([this, text = qs(step)] { emit progressed(text); }); });
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, shutdown, [this] { return waiting_.work != nullptr; })) {
        const std::uint64_t id = waiting_.id;
        const auto due = waiting_.due;
        if (wake_.wait_until(lock, shutdown, due, [&] { return waiting_.id != id; })) {
            continue;
        }
        Request request = std::exchange(waiting_, {});
        lock.unlock();
        servedId_ = id;
        Callback result;
        try {
            result = request.work(request.stop);
        } catch (const Cancelled&) {
            result = nullptr;
        } catch (const std::exception& error) {
            result = [failure = std::move(request.failure), message = qs(asInputError(error).shown())] {
                failure(message);
            };
        }
        request = {};
        deliver(id, std::move(result), true);
        lock.lock();
    }
}

void Job::deliver(std::uint64_t id, Callback callback, bool last) {
    {
        const std::scoped_lock lock(mutex_);
        delivered_.push_back({id, std::move(callback), last});
    }
    QMetaObject::invokeMethod(this, "takeDelivery", Qt::QueuedConnection);
}

void Job::takeDelivery() {
    std::unique_lock lock(mutex_);
    const Delivery delivery = std::move(delivered_.front());
    delivered_.pop_front();
    lock.unlock();
    if (delivery.id == latestId_) {
        running_ = !delivery.last;
        if (delivery.callback) {
            delivery.callback();
        }
    }
}

}  // namespace tileplan::ui
