#include <QTest>
#include <set>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

// Every kernel of tests/cases against its expected.json, through the real program. Errors must match exactly; of
// everything else, only what the case names is compared.

using namespace tileplan::test;
using nlohmann::json;

namespace {

std::set<std::string> codesOf(const json& report, const char* severity) {
    std::set<std::string> codes;
    for (const json& diagnostic : report.at("diagnostics")) {
        if (diagnostic.at("severity") == severity) {
            codes.insert(diagnostic.at("code").get<std::string>());
        }
    }
    return codes;
}

long errorCount(const json& report) {
    return std::ranges::count_if(report.at("diagnostics"), [](const json& it) { return it.at("severity") == "error"; });
}

/// The report's pools by name, and its buffers by "name" and by "name@space".
json byName(const json& list) {
    json named = json::object();
    for (const json& entry : list) {
        const std::string name = entry.at("name");
        named[name] = entry;
        named[name + "@" + entry.value("space", "")] = entry;
    }
    return named;
}

std::vector<std::string> commandOf(const std::string& folder, const json& testCase, const json& more = json::array()) {
    std::vector<std::string> words{"check", folder + "/" + testCase.at("file").get<std::string>(), "--json"};
    for (const json& list : {testCase.value("args", json::array()), more}) {
        for (const json& word : list) {
            words.push_back(word);
        }
    }
    return words;
}

}  // namespace

class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheExpectedReport_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QByteArray>("text");
        for (const auto& group : std::filesystem::directory_iterator(repositoryPath("tests/cases"))) {
            if (!exists(group.path() / "expected.json")) {
                continue;
            }
            for (const json& testCase : json::parse(readBytes(group.path() / "expected.json"))) {
                const std::string name =
                    testCase.at("file").get<std::string>() + " " + testCase.value("args", json::array()).dump();
                QTest::newRow(name.c_str())
                    << QString::fromStdString(group.path().string()) << QByteArray::fromStdString(testCase.dump());
            }
        }
    }

    void matchesTheExpectedReport() {
        QFETCH(QString, folder);
        QFETCH(QByteArray, text);
        const json expected = json::parse(text.toStdString());
        const ScratchFolder scratch;
        const Finished run = runTileplan(commandOf(folder.toStdString(), expected), scratch.path());
        if (run.exitCode == 2 && contains(run.err, "libclang") && !builtWithClang()) {
            QSKIP("built without Clang");
        }
        QVERIFY2(json::accept(run.out), run.err.c_str());
        QVERIFY2(is_empty(scratch.path()), "checking wrote into the working folder");

        const json report = json::parse(run.out);
        QCOMPARE(report.at("verdict").dump(), expected.at("verdict").dump());
        QCOMPARE(run.exitCode, expected.at("verdict") == "accepted" ? 0 : expected.at("verdict") == "rejected" ? 1 : 3);
        QCOMPARE(json(codesOf(report, "error")).dump(), expected.at("errors").dump());
        for (const json& code : expected.value("warnings", json::array())) {
            QVERIFY2(codesOf(report, "warning").contains(code), code.dump().c_str());
        }
        const json totals = expected.value("totals", json::object());
        for (const auto& [pool, total] : totals.items()) {
            QCOMPARE(byName(report.at("pools"))[pool]["total"].dump(), total.dump());
        }
        const json buffers = expected.value("buffers", json::object());
        json found = byName(report.at("buffers"));
        for (const auto& [name, fields] : buffers.items()) {
            for (const auto& [field, value] : fields.items()) {
                QVERIFY2(found[name].contains(field) && found[name][field] == value,
                         (name + "." + field + " in " + found[name].dump()).c_str());
            }
        }

        for (const json& diagnostic : report.at("diagnostics")) {
            QVERIFY2(diagnostic.at("line").is_number(), diagnostic.dump().c_str());
            for (const json& fix : diagnostic.at("severity") == "error" ? diagnostic.at("fixes") : json::array()) {
                const Finished fixed = runTileplan(commandOf(folder.toStdString(), expected, fix.at("args")));
                QVERIFY2(errorCount(json::parse(fixed.out)) < errorCount(report), fix.dump().c_str());
            }
        }
    }
};

TILEPLAN_SUITE(CasesTest)
#include "cases_test.moc"
