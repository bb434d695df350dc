#include "planner_core/base/progress.h"

#include <utility>

namespace tileplan {
namespace {

thread_local std::function<void(const Message&)> listener;

}  // namespace

void noteProgress(const Message& step) {
    if (listener) {
        listener(step);
    }
}

ProgressListener::ProgressListener(std::function<void(const Message&)> hear)
    : outer_(std::exchange(listener, std::move(hear))) {}

ProgressListener::~ProgressListener() {
    listener = std::move(outer_);
}

}  // namespace tileplan
