#pragma once

#include <functional>

#include "planner_core/base/message.h"

namespace tileplan {

/// Tells the thread's listener, if it has one, of a slow step that begins.
void noteProgress(const Message& step);

/// Listens on its thread for as long as it lives.
class ProgressListener {
public:
    explicit ProgressListener(std::function<void(const Message&)> hear);
    ~ProgressListener();
    ProgressListener(const ProgressListener&) = delete;
    ProgressListener& operator=(const ProgressListener&) = delete;

private:
    std::function<void(const Message&)> outer_;
};

}  // namespace tileplan
