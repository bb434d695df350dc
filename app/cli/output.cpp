#include "app/cli/output.h"

#include <cstdio>

#include <fmt/format.h>

#include "app/options/options.h"
#include "planner_core/base/text.h"

namespace tileplan::app {

int exitCodeOf(Verdict verdict) {
    return verdict == Verdict::Accepted ? kExitAccepted : verdict == Verdict::Rejected ? kExitRejected : kExitUndecided;
}

void printOut(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw InputError("the output could not be written", {.file = "tileplan"});
    }
}

void printErr(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void printNote(const std::filesystem::path& file, const Message& message) {
    printErr(printable(fmt::format("{}: {}", file.string(), message.shown())) + "\n");
}

void printWarning(const std::filesystem::path& file, const Message& message) {
    printNote(file, Message::verbatim("warning: " + message.shown()));
}

std::string errorText(const std::exception& error, const std::filesystem::path& file) {
    return printable(asInputError(error, file.string()).printed()) + "\n";
}

void printError(const std::exception& error, const std::filesystem::path& file) {
    printErr(errorText(error, file));
}

}  // namespace tileplan::app
