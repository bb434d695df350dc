#include "planner_core/base/message.h"

#include <QTest>

#include "tests/support/suite.h"

using namespace tileplan;
using namespace std::string_literals;

class MessageTest : public QObject {
    Q_OBJECT

private slots:
    void argumentsStayText() {
        const Message inner("{1} before {0}", "t['{}']"s, 4096);
        QCOMPARE(Message("{}: {}", inner, "ours").text(), "4096 before t['{}']: ours");
        QCOMPARE(Message::verbatim("{0}").text(), "{0}");
    }

    void aStoredMessageEqualsItsOriginal() {
        QVERIFY(Message("{} fits", "a"s) == Message("{} fits", "a"s));
        QVERIFY(Message("{} fits", "a"s) != Message("{} fits", "b"s));
        QVERIFY(Message("{} fits", "a"s) == Message::verbatim("a fits"));
    }

    void aRequestIsKnownWithoutReadingTheText() {
        const Message outer("{}: {}", "a is open", Message::asking("it depends on n", "give n", {"n"}));
        QCOMPARE(outer.text(), "a is open: it depends on n: give n");
        QCOMPARE(outer.asked(), std::vector{"n"s});
        QCOMPARE(outer.withoutRequest().text(), "a is open: it depends on n");
        QVERIFY(Message("{} fits", "b: give -D n=VALUE"s).asked().empty());
    }

    void sentencesJoin() {
        QVERIFY((Message() + Message()).empty());
        QCOMPARE((Message() + "One." + Message() + "Two.").text(), "One. Two.");
    }

    void listsAndCounts() {
        std::vector<std::string> names;
        for (const char* expected : {"", "a", "a and b", "a, b and c", "a, b, c and d", "a, b, c, d and e"}) {
            QCOMPARE(listOf(names).text(), expected);
            names.emplace_back(1, static_cast<char>('a' + names.size()));
        }
        QCOMPARE(listOfSome(names, 3).text(), "a, b and 4 more");
        QCOMPARE(countOf(1, "{} pin", "{} pins").text(), "1 pin");
        QCOMPARE(countOf(2000, "{} pin", "{} pins").text(), "2,000 pins");
    }
};

TILEPLAN_SUITE(MessageTest)
#include "message_test.moc"
