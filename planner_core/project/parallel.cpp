#include "planner_core/project/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "planner_core/base/error.h"

namespace tileplan {

void forEachIndex(std::size_t count, const std::function<void(std::size_t)>& work, const std::stop_token& stop) {
    std::atomic<std::size_t> next = 0;
    const auto serve = [&] {
        for (std::size_t index = next++; index < count && !stop.stop_requested(); index = next++) {
            work(index);
        }
    };
    std::vector<std::future<void>> workers;
    while (workers.size() < std::min<std::size_t>(std::max(1U, std::thread::hardware_concurrency()), count)) {
        workers.push_back(std::async(std::launch::async, serve));
    }
    for (std::future<void>& worker : workers) {
        worker.get();
    }
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

}  // namespace tileplan
