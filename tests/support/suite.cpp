#include "tests/support/suite.h"

#include <QTest>
#include <filesystem>
#include <map>
#include <ranges>

#include <fmt/ranges.h>

namespace tileplan::test {
namespace {

auto& suites() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

}  // namespace

bool addSuite(const char* file, std::function<std::unique_ptr<QObject>()> make) {
    return suites().emplace(std::filesystem::path(file).stem(), std::move(make)).second;
}

int runSuite(int argc, char** argv) {
    // The programs that a test starts are to speak English, whatever the developer's own language.
    qputenv("LC_ALL", "C.UTF-8");
    qunsetenv("LANGUAGE");
    const auto suite = suites().find(argc > 1 ? argv[1] : "");
    if (suite == suites().end()) {
        fmt::print(stderr, "usage: {} SUITE [FUNCTION...]\nThe suites are {}\n", argv[0],
                   fmt::join(suites() | std::views::keys, " "));
        return 2;
    }
    return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
}

}  // namespace tileplan::test
