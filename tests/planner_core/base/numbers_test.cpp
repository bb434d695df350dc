#include <QTest>

#include "planner_core/base/error.h"
#include "planner_core/base/offset_expression.h"
#include "planner_core/base/text.h"
#include "tests/support/suite.h"

using namespace tileplan;

class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void readsOffsets() {
        const std::pair<const char*, Bytes> cases[] = {{"4096", 4096},
                                                       {"0x1000", 4096},
                                                       {"0X1b", 27},
                                                       {"4K", 4096},
                                                       {"4KiB", 4096},
                                                       {" 4 kib ", 4096},
                                                       {"1.5K", 1536},
                                                       {"16,384", 16384},
                                                       {"16_384", 16384},
                                                       {"256 B", 256},
                                                       {"0x8000 + 2*4K", 40960},
                                                       {"(1 + 1)K - 32", 2016},
                                                       {"64K / 3 * 3", 65536},
                                                       {"1 << 4 + 1", 32},
                                                       {"-32 + 1M", 1048544},
                                                       {"010", 10}};
        for (const auto& [text, offset] : cases) {
            QCOMPARE(parseOffset(text), offset);
        }
    }

    void refusesWhatIsNoOffset() {
        const std::pair<std::string, const char*> cases[] = {{"", "missing"},
                                                             {"banana", "not a number"},
                                                             {"-32", "negative"},
                                                             {"1.3", "whole number"},
                                                             {"1,5", "not expected"},
                                                             {"4K4", "not expected"},
                                                             {"1/0", "zero"},
                                                             {"(1", "not closed"},
                                                             {"0x", "missing"},
                                                             {"99999999999999999999", "too large"},
                                                             {"1 << 47", "too large"},
                                                             {"1 << 99", "shift"},
                                                             {std::string(500, '(') + "1", "nested"}};
        for (const auto& [text, reason] : cases) {
            std::string cause;
            try {
                parseOffset(text);
            } catch (const InputError& error) {
                cause = error.cause();
            }
            QVERIFY2(cause.find(reason) != std::string::npos && cause.find("'" + text + "'") != std::string::npos,
                     text.c_str());
        }
    }

    void sizesAreExact() {
        QCOMPARE(formatSize(40704), "39.75 KiB");
        QCOMPARE(formatSize(16640), "16,640 B");
        QCOMPARE(formatSize(1536), "1.5 KiB");
        for (Bytes bytes = 0; bytes < 70'000; bytes += 8) {
            QCOMPARE(parseOffset(formatSize(bytes)), bytes);
        }
    }

    void controlCharactersAreSpelledOut() {
        QCOMPARE(printable("a\x1b[2J\n\xc2\x9b中"), "a\\x1b[2J\\x0a\\x9b中");
        QCOMPARE(printable("\xe2\x80\x8f \x9b \xe4\xb8"), "\\u200f \\x9b \\xe4\\xb8");
    }
};

TILEPLAN_SUITE(NumbersTest)
#include "numbers_test.moc"
