#pragma once

#include <QObject>
#include <functional>
#include <memory>

// All QtTest classes are in two programs, since linking one program for each takes longer than running them.
namespace tileplan::test {

/// Lists a class under the name of its file, less ".cpp".
bool addSuite(const char* file, std::function<std::unique_ptr<QObject>()> make);
/// Runs the suite that the first argument names. The other arguments are QtTest's.
int runSuite(int argc, char** argv);

}  // namespace tileplan::test

/// Takes the place of QTEST_MAIN.
#define TILEPLAN_SUITE(Class) \
    const bool kListed = tileplan::test::addSuite(__FILE__, [] { return std::make_unique<Class>(); });
