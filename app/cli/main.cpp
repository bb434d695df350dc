#include <algorithm>
#include <exception>
#include <string_view>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "planner_core/base/language.h"

namespace {

using tileplan::app::Command;

int run(const Command& command) {
    switch (command.verb) {
        case Command::Verb::List:
            return runList(command);
        case Command::Verb::Export:
            return runExport(command);
        case Command::Verb::Fit:
            return runFit(command);
        case Command::Verb::Sweep:
            return runSweep(command);
        case Command::Verb::Grow:
            return runGrow(command);
        case Command::Verb::Diff:
            return runDiff(command);
        case Command::Verb::Explain:
            return runExplain(command);
        case Command::Verb::Check:
            break;
    }
    return command.all ? runCheckAll(command) : runCheck(command);
}

}  // namespace

int main(int argc, char** argv) {
    // JSON is for programs, and much of what goes into it is worded long before.
    if (std::count(argv, argv + argc, std::string_view("--json")) == 0) {
        tileplan::setLanguage(tileplan::languageOfEnvironment(tileplan::Medium::Terminal));
    }
    const std::variant<Command, int> parsed = tileplan::app::parseCommand(argc, argv);
    if (const int* exit = std::get_if<int>(&parsed)) {
        return *exit;
    }
    const auto& command = std::get<Command>(parsed);
    try {
        return run(command);
    } catch (const std::exception& error) {
        tileplan::app::printError(error, command.files.empty() ? "tileplan" : command.files.front());
    }
    return tileplan::app::kExitUnreadable;
}
