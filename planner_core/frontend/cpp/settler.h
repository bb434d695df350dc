#pragma once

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

private:
    void checkBrackets(const Unit& unit) const;

    Sources& sources_;
    const std::stop_token& stop_;
    Recovery recovery_;
    CompileRequest request_;
};

}  // namespace tileplan::ascend_c
