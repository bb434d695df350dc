#pragma once

#include "app/options/options.h"

// Each prints its result and returns the exit code, or throws InputError.
namespace tileplan::app {

int runList(const Command& command);
int runCheck(const Command& command);
int runCheckAll(const Command& command);
int runSweep(const Command& command);
int runGrow(const Command& command);
int runExport(const Command& command);
int runFit(const Command& command);
int runDiff(const Command& command);
int runExplain(const Command& command);

}  // namespace tileplan::app
