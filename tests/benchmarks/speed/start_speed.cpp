#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFile>
#include <QProcess>
#include <QThread>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "ui/base/strings.h"

namespace tileplan::bench {

namespace {

constexpr QSize kScreenSize{1600, 1000};

struct Times {
    double area = 0;
    double whole = 0;
};

/// With no window manager, this is also where they are on the screen.
QRect rulersInWindow() {
    test::Editor editor;
    editor.open(usualKernel());
    // Less a margin, since another screen's fonts may move the edges.
    return QRect(editor.rulers().mapTo(&editor.window, QPoint()), editor.rulers().size()) - QMargins(8, 8, 8, 8);
}

/// An X server of our own, whose pixels are a file.
class Screen {
public:
    Screen() : file_(ui::pathText(folder_.path() / "Xvfb_screen0")) {
        server_.start("Xvfb", {"-displayfd", "1", "-screen", "0",
                               QString("%1x%2x24").arg(kScreenSize.width()).arg(kScreenSize.height()), "-fbdir",
                               ui::pathText(folder_.path()), "-noreset", "-nocursor", "-nolisten", "tcp"});
        if (!server_.waitForReadyRead() || !file_.open(QIODevice::ReadOnly)) {
            throw std::runtime_error("Xvfb did not start");
        }
        environment_.insert("DISPLAY", ':' + server_.readAll().trimmed());
        environment_.insert("QT_QPA_PLATFORM", "xcb");
        // Neither program is to use the desktop's bus, or start one.
        environment_.insert("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        pixels_ = {reinterpret_cast<const char*>(file_.map(0, file_.size())), static_cast<std::size_t>(file_.size())};
        blank_ = pixels_;
    }

    ~Screen() {
        server_.terminate();
        server_.waitForFinished();
    }

    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// What a program shows once it has long since come to rest.
    std::string pictureOf(const QStringList& command) {
        std::string picture;
        run(command, [&](const QElapsedTimer&) {
            waitFor([&] { return pixels_ != blank_; });
            QThread::sleep(2);
            picture = pixels_;
        });
        return picture;
    }

    /// From launch until every pixel in `area`, and then every pixel of the screen, is that of `picture`.
    Times timesTo(const std::string& picture, const QRect& area, const QStringList& command) {
        Times times;
        run(command, [&](const QElapsedTimer& sinceLaunch) {
            waitFor([&] { return shows(picture, area); });
            times.area = static_cast<double>(sinceLaunch.nsecsElapsed()) / 1e6;
            waitFor([&] { return pixels_ == picture; });
            times.whole = static_cast<double>(sinceLaunch.nsecsElapsed()) / 1e6;
        });
        return times;
    }

private:
    static void waitFor(const std::function<bool()>& holds) {
        for (const QDeadlineTimer deadline(20'000); !holds(); QThread::usleep(500)) {
            if (deadline.hasExpired()) {
                throw std::runtime_error("the screen did not come to show what it should");
            }
        }
    }

    bool shows(std::string_view picture, const QRect& area) const {
        constexpr std::size_t kPixel = 4;
        constexpr std::size_t kRow = kPixel * kScreenSize.width();
        // The file's header comes first.
        const std::size_t first = picture.size() - kRow * kScreenSize.height() + kPixel * area.left();
        for (int row = area.top(); row <= area.bottom(); ++row) {
            const std::size_t at = first + kRow * row;
            if (pixels_.substr(at, kPixel * area.width()) != picture.substr(at, kPixel * area.width())) {
                return false;
            }
        }
        return true;
    }

    void run(const QStringList& command, const std::function<void(const QElapsedTimer&)>& meanwhile) {
        QProcess program;
        program.setProcessEnvironment(environment_);
        QElapsedTimer sinceLaunch;
        sinceLaunch.start();
        program.start(command.front(), command.mid(1));
        meanwhile(sinceLaunch);
        program.kill();
        program.waitForFinished();
        waitFor([&] { return pixels_ == blank_; });
    }

    test::ScratchFolder folder_;
    test::PrivateSettings settings_;
    QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();
    QProcess server_;
    QFile file_;
    std::string_view pixels_;
    std::string blank_;
};

/// Starts the two in turn `rounds` times, and gives each one's medians.
std::array<Times, 2> startInTurn(int rounds, const std::array<QStringList, 2>& commands) {
    Screen screen;
    const std::array pictures{screen.pictureOf(commands[0]), screen.pictureOf(commands[1])};
    const QRect rulers = rulersInWindow();
    std::array<std::vector<double>, 2> areas;
    std::array<std::vector<double>, 2> wholes;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t one = 0; one < commands.size(); ++one) {
            const Times times = screen.timesTo(pictures[one], rulers, commands[one]);
            areas[one].push_back(times.area);
            wholes[one].push_back(times.whole);
        }
    }
    const auto medians = [&](std::size_t one) {
        return Times{percentile(areas[one], 0.5), percentile(wholes[one], 0.5)};
    };
    return {medians(0), medians(1)};
}

QStringList editorAt(const std::filesystem::path& program) {
    return {ui::pathText(program), ui::qs(usualKernel())};
}

}  // namespace

void measureStartOfBundle(const std::string& folder) {
    const auto [native, bundled] =
        startInTurn(15, {editorAt(test::programPath("tileplan-editor")), editorAt(folder + "/bin/tileplan-editor")});
    report("start of the bundle", fmt::format("{:.0f} ms; this build {:.0f} ms", bundled.area, native.area),
           bundled.area / native.area, "at most 1.5", bundled.area <= 1.5 * native.area);
}

void measureStart() {
    const auto [editor, empty] =
        startInTurn(41, {editorAt(test::programPath("tileplan-editor")), QStringList{TILEPLAN_EMPTY_WINDOW}});
    report("start to the first picture",
           fmt::format("{:.0f} ms (panels {:.0f}); an empty window {:.0f} ms", editor.area, editor.whole, empty.area),
           editor.area / empty.area, "at most 2", editor.area <= 2 * empty.area);
}

}  // namespace tileplan::bench
