#pragma once

#include <chrono>
#include <stop_token>

#include "planner_core/frontend/cpp/text/recovery.h"

namespace tileplan::ascend_c {

/// Runs Clang on sources, and takes out what it refuses, until they compile.
class Settler {
public:
    Settler(Sources& sources, const Defines& macros, Side side, const std::stop_token& stop);

    /// Again after each change to the sources. Throws InputError or Cancelled.
    Unit settle();
    /// As Recovery::repeat().
    void repeat(const Sources& earlier) { recovery_.repeat(earlier); }
    /// Whether the time for repairs is used up. What Clang still refuses is then left in Unit::errors.
    bool isOutOfTime() const;
    void useUpTime();

private:
    void checkBrackets(const Unit& unit) const;

    Sources& sources_;
    const std::stop_token& stop_;
    Recovery recovery_;
    CompileRequest request_;
    /// Unit::parseTime of all passes.
    std::chrono::nanoseconds spent_{};
};

}  // namespace tileplan::ascend_c
