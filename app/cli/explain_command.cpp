#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "planner_core/formats/explain.h"

namespace tileplan::app {

int runExplain(const Command& command) {
    // It may be copied from a report with its brackets.
    std::string name = command.code;
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    const std::optional<Code> code = codeNamed(name);
    if (!code && !command.code.empty()) {
        throw InputError(Message("there is no code '{}'; `tileplan explain` lists them all", command.code));
    }
    printOut(code ? explanationOf(*code) : listOfCodes());
    return kExitAccepted;
}

}  // namespace tileplan::app
