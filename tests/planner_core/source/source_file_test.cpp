#include "planner_core/source/source_file.h"

#include <QTest>
#include <future>
#include <random>

#include "planner_core/base/error.h"
#include "planner_core/base/strings.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace std::string_literals;

class SourceFileTest : public QObject {
    Q_OBJECT

private slots:
    void decodesOnSeveralThreads();
    void editsKeepTheWayOfSaving_data();
    void editsKeepTheWayOfSaving();
    void refusesWhatIsNoText_data();
    void refusesWhatIsNoText();
    void refusesWhatIsNoFile();
    void refusesACharacterThatTheEncodingLacks();
    void refusesOverlappingEdits();
    void diffShowsChangesWithContext();
    void diffOfALargeFileShowsOnlyTheChange();
    void diffKeepsLinesThatRepeat();
    void patchTakesEveryDiff();
};

namespace {

template <class Action>
std::string errorOf(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace

// It comes first, so that the threads race to start the interpreter.
void SourceFileTest::decodesOnSeveralThreads() {
    std::vector<std::future<std::string>> texts(8);
    for (auto& text : texts) {
        text = std::async(std::launch::async, [] { return decodeSource("k.py", "#coding:gbk\n\xD6\xD0").text; });
    }
    for (auto& text : texts) {
        QCOMPARE(text.get(), "#coding:gbk\n中"s);
    }
}

void SourceFileTest::editsKeepTheWayOfSaving_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QByteArray>("edited");
    const auto row = [](const char* title, const char* name, const char* bytes, const char* text, const char* edited) {
        QTest::newRow(title) << name << QByteArray(bytes) << QByteArray(text) << QByteArray(edited);
    };
    row("LF", "k.py", "a\nX\nb\n", "a\nX\nb\n", "a\n1\n2\nb\n");
    row("CRLF", "k.py", "a\r\nX\r\nb\r\n", "a\nX\nb\n", "a\r\n1\r\n2\r\nb\r\n");
    row("CR", "k.py", "a\rX\rb\r", "a\nX\nb\n", "a\r1\r2\rb\r");
    row("mixed", "k.py", "a\n\rX\r\nb\n", "a\n\nX\nb\n", "a\n\r1\r\n2\r\nb\n");
    row("no last line end", "k.py", "a\r\nX", "a\nX", "a\r\n1\r\n2");
    row("BOM", "k.py", "\xEF\xBB\xBFX\n", "X\n",
        "\xEF\xBB\xBF"
        "1\n2\n");
    row("UTF-8", "k.py", "# coding: utf_8\n中 X\n", "# coding: utf_8\n中 X\n", "# coding: utf_8\n中 1\n2\n");
    row("GBK", "k.py", "# -*- coding: GBK -*-\r\n\xD6\xD0 X \x81\x5C\r\n", "# -*- coding: GBK -*-\n中 X 乗\n",
        "# -*- coding: GBK -*-\r\n\xD6\xD0 1\r\n2 \x81\x5C\r\n");
    row("GB18030 on line 2", "k.py", "#!/bin/python\n#coding=gb18030\n\x95\x32\x82\x36X",
        "#!/bin/python\n#coding=gb18030\n𠀀X",
        "#!/bin/python\n#coding=gb18030\n\x95\x32\x82\x36"
        "1\n2");
    row("latin-1", "k.py", "# coding: latin_1\n\xE9X\n", "# coding: latin_1\néX\n",
        "# coding: latin_1\n\xE9"
        "1\n2\n");
    row("GBK before its cookie", "k.py", "# \xD6\xD0\r# coding: cp936\rX", "# 中\n# coding: cp936\nX",
        "# \xD6\xD0\r# coding: cp936\r1\r2");
    row("GBK that is valid UTF-8 too", "k.py", "# coding: gbk, not coding: utf-8\n\xC2\xA1X",
        "# coding: gbk, not coding: utf-8\n隆X",
        "# coding: gbk, not coding: utf-8\n\xC2\xA1"
        "1\n2");
    row("BOM and a cookie", "k.py", "\xEF\xBB\xBF#coding:utf_8\nX", "#coding:utf_8\nX",
        "\xEF\xBB\xBF#coding:utf_8\n1\n2");
    row("a cookie after code", "k.py", "a\n# coding: gbk\n中X", "a\n# coding: gbk\n中X", "a\n# coding: gbk\n中1\n2");
    row("C++ in GBK", "k.cpp", "/* \xD6\xD0 */ X\n", "/* \xD6\xD0 */ X\n", "/* \xD6\xD0 */ 1\n2\n");
    row("C++ in Latin-1", "k.asc", "/* \xE9 */ X\n", "/* \xE9 */ X\n", "/* \xE9 */ 1\n2\n");
}

void SourceFileTest::editsKeepTheWayOfSaving() {
    QFETCH(QString, name);
    QFETCH(QByteArray, bytes);
    QFETCH(QByteArray, text);
    QFETCH(QByteArray, edited);
    const SourceFile file = decodeSource(name.toStdString(), bytes.toStdString());
    QCOMPARE(file.text, text.toStdString());
    const std::size_t at = file.text.find('X');
    const SourceFile after = applyTextEdits(file, {{at, at + 1, "\n2"}, {at, at, "1"}});
    QCOMPARE(after.bytes, edited.toStdString());
    QCOMPARE(after.text, decodeSource(file.path, after.bytes).text);
}

void SourceFileTest::refusesWhatIsNoText_data() {
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* title, const std::string& bytes, const char* message) {
        QTest::newRow(title) << QByteArray::fromStdString(bytes) << message;
    };
    row("UTF-16", "\xFF\xFEx\0"s, "k.py: error: the file is UTF-16");
    row("UTF-16 with no mark", "i\0m\0p\0"s, "k.py: error: the file is UTF-16");
    row("binary",
        "\x7F"
        "ELF\n\0\1"s,
        "k.py:2: error: this is a binary file");
    row("undeclared GBK", "a\nb\n# \xD6\xD0\n", "k.py:3: error: this line is not valid UTF-8");
    row("a surrogate", "# \xED\xA0\x80\n", "k.py:1: error: this line is not valid UTF-8");
    row("broken GBK", "# coding: gbk\n\xD6\n", "k.py:2: error: this line is not valid gbk");
    row("unknown encoding", "# coding: runes\n", "k.py:1: error: the file declares the encoding 'runes'");
    row("a wide encoding", "# coding: utf-16\n", "k.py:1: error: the file declares the encoding 'utf-16'");
    row("shift states", "\n# coding: iso2022_jp\n", "k.py:2: error: the file declares the encoding 'iso2022_jp'");
    row("no text encoding", "# coding: hex\n", "k.py:1: error: the file declares the encoding 'hex'");
    row("BOM against cookie", "\xEF\xBB\xBF# coding: gbk\n", "k.py:1: error: the file starts with a UTF-8 byte order");
}

void SourceFileTest::refusesWhatIsNoText() {
    QFETCH(QByteArray, bytes);
    QFETCH(QString, message);
    const std::string error = errorOf([&] { decodeSource("k.py", bytes.toStdString()); });
    QVERIFY2(error.starts_with(message.toStdString()), error.c_str());
}

void SourceFileTest::refusesWhatIsNoFile() {
    const test::ScratchFolder folder;
    const auto loading = [&](const char* name) { return errorOf([&] { loadSource(folder.path() / name); }); };
    std::filesystem::resize_file(folder.write("huge.py", ""), std::uintmax_t{200} << 20);
    QCOMPARE(test::runProgram("mkfifo", {"pipe.py"}, folder.path()).exitCode, 0);
    QVERIFY(test::contains(loading("huge.py"), "huge.py: error: the file is too large: the limit is 4 MiB"));
    QVERIFY(test::contains(loading("pipe.py"), "not a regular file"));
    QVERIFY(test::contains(loading("."), "this is a folder"));
    QVERIFY(test::contains(loading("gone.py"), "gone.py: error: cannot read the file: no such file"));
}

void SourceFileTest::refusesACharacterThatTheEncodingLacks() {
    const SourceFile file = decodeSource("k.py", "# coding: latin-1\n");
    QVERIFY(test::contains(errorOf([&] { applyTextEdits(file, {{18, 18, "中"}}); }), "iso-8859-1, lacks"));
}

void SourceFileTest::refusesOverlappingEdits() {
    QVERIFY_THROWS_EXCEPTION(std::invalid_argument,
                             applyTextEdits(decodeSource("k.py", "abc"), {{0, 2, ""}, {1, 3, ""}}));
}

void SourceFileTest::diffShowsChangesWithContext() {
    const SourceFile before = decodeSource("my kernel.py", "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9");
    const SourceFile after = decodeSource("my kernel.py", "0\r\n1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\nx");
    QCOMPARE(
        unifiedTextDiff(before, after),
        "--- my kernel.py\t\n+++ my kernel.py\t\n@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -6,4 +7,4 @@\n 6\n 7\n 8\n-9\n"
        "\\ No newline at end of file\n+x\n\\ No newline at end of file\n"s);
    QCOMPARE(unifiedDiff(before, before), ""s);
}

void SourceFileTest::diffOfALargeFileShowsOnlyTheChange() {
    std::string old;
    std::string fresh;
    for (int line = 0; old.size() < kMaxSourceBytes - 100'000; ++line) {
        const bool inMap = line >= 1000 && line < 6000;
        old += "    name: " + std::to_string(inMap ? line : line % 100) + ",\n";
        fresh += "    name: " + std::to_string(inMap ? -line : line % 100) + ",\n";
    }
    const std::string diff = unifiedDiff(decodeSource("k.py", old), decodeSource("k.py", fresh));
    QVERIFY(diff.starts_with("--- k.py\n+++ k.py\n@@ -998,5006 +998,5006 @@\n"));
    QCOMPARE(std::ranges::count(diff, '\n'), 3 + 2 * 5000 + 6);
}

void SourceFileTest::diffKeepsLinesThatRepeat() {
    const auto changed = [](const std::string& old, const std::string& fresh) {
        std::string lines;
        for (const std::string& line : splitAt(unifiedDiff(decodeSource("k", old), decodeSource("k", fresh)), '\n')) {
            lines += line.size() == 2 && line[0] != ' ' ? line : "";
        }
        return lines;
    };
    QCOMPARE(changed("a\nx\nx\nb\nx\nx\nc\n", "a\nx\nx\nx\nb\nx\nc\n"), "+x-x"s);
    QCOMPARE(changed("a\nb\nc\nd\n", "b\nc\nd\na\n"), "-a+a"s);
    QCOMPARE(changed("x\ny\nx\ny\nx\ny\n", "w\nx\ny\nx\ny\nx\ny\nw\n"), "+w+w"s);
    QCOMPARE(changed("x\nx\ny\ny\nz\nz\nw\nw\n", "w\nx\nx\ny\ny\nz\nz\nw\nw\nx\n"), "+w+x"s);
}

void SourceFileTest::patchTakesEveryDiff() {
    const test::ScratchFolder folder;
    std::mt19937 random(3);
    const std::vector<std::string> names{"k.py", "内核 2.py", "a\"b\\c.py", "sub folder/k.py"};
    for (int round = 0; round < 60; ++round) {
        const unsigned length = round == 59 ? 9000 : random() % 40;
        const char* end = round % 3 == 0 ? "\r\n" : "\n";
        std::string old;
        std::string fresh;
        for (unsigned line = 0; line <= length; ++line) {
            const std::string text = std::to_string(random() % 5) + (line < length || random() % 2 ? end : "");
            old += random() % 5 ? text : "";
            fresh += random() % 5 ? text : "";
        }
        const std::string& name = names[round % names.size()];
        const std::filesystem::path file = folder.write(name, old);
        folder.write("change.diff", unifiedDiff(decodeSource(name, old), decodeSource(name, fresh)));
        const test::Finished patch =
            test::runProgram("patch", {"-p0", "-F0", "-t", "-i", "change.diff"}, folder.path());
        QVERIFY2(patch.exitCode == 0, (patch.out + patch.err).c_str());
        QCOMPARE(test::readBytes(file), fresh);
    }
}

TILEPLAN_SUITE(SourceFileTest)
#include "source_file_test.moc"
