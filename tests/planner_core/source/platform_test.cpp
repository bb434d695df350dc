#include <QTest>
#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "planner_core/base/error.h"
#include "planner_core/source/file_version.h"
#include "planner_core/source/source_file.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace std::string_literals;
namespace fs = std::filesystem;

class PlatformTest : public QObject {
    Q_OBJECT

private slots:
    void keepsPermissionsAndOwner();
    void keepsTheAccessListWhateverTheFolderSays();
    void writersTakeTurns();
    void keepsSymlinks();
    void keepsHardLinks();
    void refusesAReadOnlyFile();
    void survivesAFullDisk();
    void refusesAFileThatChanged();
    void leavesAnUnchangedFileAlone();
    void createsAFile();
    void aKilledWriteLeavesTheOldFileOrTheNew();
};

namespace {

/// The error, or nothing.
std::string replace(const SourceFile& before, const std::string& bytes) {
    try {
        replaceSource(before, decodeSource(before.path, bytes));
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

std::ptrdiff_t filesIn(const test::ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

struct stat statusOf(const fs::path& path) {
    struct stat status{};
    ::stat(path.c_str(), &status);
    return status;
}

constexpr const char* kAccessList = "system.posix_acl_access";

/// A list as Linux stores it, which also lets that user read and write.
std::string listFor(std::uint32_t user) {
    constexpr std::uint32_t kNobody = 0xFFFFFFFF;
    // The version; then the tag, permissions and id of the owner, the user, the group, the mask and the others.
    const std::array<std::uint32_t, 11> words{2,       0x60001, kNobody, 0x60002, user,   0x40004,
                                              kNobody, 0x60010, kNobody, 0x00020, kNobody};
    return {reinterpret_cast<const char*>(words.data()), sizeof words};
}

bool setList(const fs::path& path, const char* name, const std::string& list) {
    return ::setxattr(path.c_str(), name, list.data(), list.size(), 0) == 0;
}

std::string accessListOf(const fs::path& path) {
    std::string list(256, '\0');
    list.resize(std::max<ssize_t>(0, ::getxattr(path.c_str(), kAccessList, list.data(), list.size())));
    return list;
}

}  // namespace

void PlatformTest::keepsPermissionsAndOwner() {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("内核 1.py", "old\n");
    fs::permissions(path, static_cast<fs::perms>(0751));
    // Only root can give a file away.
    QVERIFY(::geteuid() != 0 || ::chown(path.c_str(), 1234, 4321) == 0);
    const struct stat before = statusOf(path);
    QCOMPARE(replace(loadSource(path), "new\n"), ""s);
    QCOMPARE(test::readBytes(path), "new\n"s);
    QCOMPARE(statusOf(path).st_mode, before.st_mode);
    QCOMPARE(statusOf(path).st_uid, before.st_uid);
    QCOMPARE(statusOf(path).st_gid, before.st_gid);
    QCOMPARE(filesIn(folder), 1);
}

void PlatformTest::keepsTheAccessListWhateverTheFolderSays() {
    const test::ScratchFolder folder;
    const fs::path plain = folder.write("plain.py", "old\n");
    const fs::path listed = folder.write("listed.py", "old\n");
    if (!setList(listed, kAccessList, listFor(1234)) ||
        !setList(folder.path(), "system.posix_acl_default", listFor(4321))) {
        QSKIP("this file system has no access control lists");
    }
    for (const fs::path& path : {plain, listed}) {
        const mode_t mode = statusOf(path).st_mode;
        QCOMPARE(replace(loadSource(path), "new\n"), ""s);
        QCOMPARE(statusOf(path).st_mode, mode);
        QCOMPARE(accessListOf(path), path == plain ? ""s : listFor(1234));
    }
}

void PlatformTest::writersTakeTurns() {
    const test::ScratchFolder folder;
    const fs::path path = folder.path() / "tally";
    constexpr int kWrites = 125;
    // The first round is a race to create the file.
    const auto add = [&](char mark) {
        for (int done = 0; done < kWrites;) {
            try {
                const FileVersion seen = readVersion(path);
                replaceVersion(seen, seen.bytes.value_or("") + mark, [] { std::this_thread::yield(); });
                ++done;
            } catch (const FileChanged&) {
                continue;
            }
        }
    };
    {
        const std::jthread other(add, 'a');
        add('b');
    }
    const std::string tally = test::readBytes(path);
    QCOMPARE(std::ranges::count(tally, 'a'), kWrites);
    QCOMPARE(std::ranges::count(tally, 'b'), kWrites);
    QCOMPARE(filesIn(folder), 1);
}

void PlatformTest::keepsSymlinks() {
    const test::ScratchFolder folder;
    const fs::path real = folder.write("deep/real.py", "old\n");
    fs::create_symlink("real.py", folder.path() / "deep/near.py");
    fs::create_symlink("deep/near.py", folder.path() / "far.py");
    QCOMPARE(replace(loadSource(folder.path() / "far.py"), "new\n"), ""s);
    QCOMPARE(fs::read_symlink(folder.path() / "far.py"), fs::path("deep/near.py"));
    QVERIFY(fs::is_symlink(folder.path() / "deep/near.py"));
    QCOMPARE(test::readBytes(real), "new\n"s);
}

void PlatformTest::keepsHardLinks() {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("a.py", "the old text\n");
    fs::create_hard_link(path, folder.path() / "b.py");
    QCOMPARE(replace(loadSource(path), "new\n"), ""s);
    QCOMPARE(test::readBytes(folder.path() / "b.py"), "new\n"s);
    QVERIFY(fs::equivalent(path, folder.path() / "b.py"));
    QCOMPARE(filesIn(folder), 2);
}

void PlatformTest::refusesAReadOnlyFile() {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("k.py", "old\n");
    fs::permissions(path, static_cast<fs::perms>(0444));
    QVERIFY(test::contains(replace(loadSource(path), "new\n"), "k.py: error: the file is read-only"));
    QCOMPARE(test::readBytes(path), "old\n"s);
}

void PlatformTest::survivesAFullDisk() {
    const test::ScratchFolder folder;
    const SourceFile single = loadSource(folder.write("single.py", "old\n"));
    const SourceFile linked = loadSource(folder.write("linked.py", "old\n"));
    fs::create_hard_link(linked.path, folder.path() / "link.py");
    rlimit usual{};
    QCOMPARE(::getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit tight{100, usual.rlim_max};
    QCOMPARE(::setrlimit(RLIMIT_FSIZE, &tight), 0);
    const std::vector errors{replace(single, std::string(200, '#')), replace(linked, std::string(200, '#'))};
    QCOMPARE(::setrlimit(RLIMIT_FSIZE, &usual), 0);
    for (const std::string& error : errors) {
        QVERIFY2(test::contains(error, "no room for it; nothing was written"), error.c_str());
    }
    QCOMPARE(test::readBytes(single.path) + test::readBytes(linked.path), "old\nold\n"s);
    QCOMPARE(filesIn(folder), 3);
}

void PlatformTest::refusesAFileThatChanged() {
    const test::ScratchFolder folder;
    const SourceFile before = loadSource(folder.write("k.py", "old\n"));
    folder.write("k.py", "odd\n");
    QVERIFY(test::contains(replace(before, "new\n"), "the file has changed on disk"));
    QCOMPARE(test::readBytes(before.path), "odd\n"s);
    fs::remove(before.path);
    QVERIFY(test::contains(replace(before, "new\n"), "no such file"));
    QCOMPARE(filesIn(folder), 0);
}

void PlatformTest::leavesAnUnchangedFileAlone() {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("k.py", "old\n");
    const fs::file_time_type earlier = fs::last_write_time(path) - std::chrono::hours(1);
    fs::last_write_time(path, earlier);
    QCOMPARE(replace(loadSource(path), "old\n"), ""s);
    QVERIFY(fs::last_write_time(path) == earlier);
}

void PlatformTest::createsAFile() {
    const test::ScratchFolder folder;
    writeFileAtomically(folder.path() / "new.tileplan", "{}");
    QCOMPARE(test::readBytes(folder.path() / "new.tileplan"), "{}"s);
    QCOMPARE(statusOf(folder.path() / "new.tileplan").st_mode, statusOf(folder.write("usual", "")).st_mode);
    QVERIFY_THROWS_EXCEPTION(InputError, writeFileAtomically(folder.path() / "no folder/new.tileplan", "{}"));
    QVERIFY_THROWS_EXCEPTION(InputError, writeFileAtomically(folder.path(), "{}"));
}

void PlatformTest::aKilledWriteLeavesTheOldFileOrTheNew() {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("k.py", std::string(200'000, 'a'));
    const std::array versions{loadSource(path), decodeSource(path, std::string(300'000, 'b'))};
    std::mt19937 random(8);
    std::size_t current = 0;
    int changes = 0;
    // It goes on until the kills are known to have met writes, however slow the machine is.
    for (int round = 0; round < 60 || (changes < 10 && round < 3000); ++round) {
        const pid_t child = ::fork();
        QVERIFY(child >= 0);
        if (child == 0) {
            for (;; current = 1 - current) {
                replaceSource(versions.at(current), versions.at(1 - current));
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
        int status = 0;
        QCOMPARE(::kill(child, SIGKILL), 0);
        QCOMPARE(::waitpid(child, &status, 0), child);
        QCOMPARE(WTERMSIG(status), SIGKILL);
        if (const std::string bytes = test::readBytes(path); bytes != versions.at(current).bytes) {
            current = 1 - current;
            ++changes;
            QVERIFY(bytes == versions.at(current).bytes);
        }
    }
    QVERIFY(changes >= 10);
}

TILEPLAN_SUITE(PlatformTest)
#include "platform_test.moc"
