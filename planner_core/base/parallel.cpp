#include "planner_core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <list>
#include <thread>

#include "planner_core/base/error.h"

namespace tileplan {
namespace {

/// At most `threadsPerCore` run at once, and only one for each core is not held up.
void shareIndices(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threadsPerCore,
                  const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    struct Worker {
        std::atomic<Clock::time_point> since = Clock::now();
        /// Another has taken its place, so it ends with the call that it is in.
        std::atomic<bool> isRelieved = false;
        std::future<void> done;
    };
    std::atomic<std::size_t> next = 0;
    const auto serve = [&](Worker* worker) {
        for (std::size_t index = 0; !worker->isRelieved && !stop.stop_requested() && (index = next++) < count;) {
            worker->since = Clock::now();
            work(index);
        }
    };
    std::list<Worker> workers;
    const auto hire = [&] {
        Worker& worker = workers.emplace_back();
        worker.done = std::async(std::launch::async, serve, &worker);
    };
    const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    while (workers.size() < std::min(cores, count)) {
        hire();
    }
    while (!workers.empty()) {
        workers.front().done.wait_for(100ms);
        workers.remove_if([](Worker& worker) {
            return worker.done.wait_for(0s) == std::future_status::ready && (worker.done.get(), true);
        });
        for (Worker& worker : workers) {
            if (next < count && threadsPerCore > 1 && workers.size() < cores * threadsPerCore &&
                Clock::now() - worker.since.load() > 1s && !worker.isRelieved.exchange(true)) {
                hire();
            }
        }
    }
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

}  // namespace

void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop) {
    shareIndices(count, work, 1, stop);
}

void forEachUnevenIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop) {
    shareIndices(count, work, 4, stop);
}

}  // namespace tileplan
