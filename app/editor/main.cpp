#include <QApplication>
#include <QBuffer>
#include <QFileInfo>
#include <QLoggingCategory>
#include <QTimer>
#include <cstdio>

#include <fmt/format.h>

#include "app/options/options.h"
#include "planner_core/base/language.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/against.h"
#include "ui/base/bundle.h"
#include "ui/base/strings.h"
#include "ui/base/translation.h"
#include "ui/document/data_folder.h"
#include "ui/ruler/ruler_export.h"
#include "ui/theme/fonts.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"
#include "ui/window/ruler_binding.h"

namespace tileplan::app {
namespace {

void complain(const std::string& message) {
    fmt::print(stderr, "{}\n", printable(message));
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

ui::Document::Opening openingFor(const EditorCommand& command) {
    const Options& options = command.options;
    const auto project = [file = command.file, options] {
        Project opened = withOptions(
            openProject(file.empty() ? ui::copyOfExample(ui::examples().front()) : file, options.request.target),
            options);
        if (std::ranges::count(options.flags, Change::Kind::Versions, &BufferFlag::kind) > 0) {
            addSlotCounts(opened, *openProjectProgram(opened).program, options.flags);
        }
        return opened;
    };
    const auto edit = [options](const Kernel& kernel, const Edits& edits) {
        requireValuesTaken(options, {&kernel});
        return editsFor(kernel, edits,
                        applyChanges(kernel, planWith(kernel, edits), changesFor(kernel, options.flags)));
    };
    return {.project = project,
            .edit = edit,
            .file = command.file,
            .unsaved = !options.flags.empty() || options.request != ReadRequest{} || !options.source.empty()};
}

/// Runs the event loop until `busy` no longer holds.
void waitWhile(const std::function<bool()>& busy) {
    QTimer pulse;
    pulse.start(5);
    while (busy()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void saveScreenshot(ui::MainWindow& window, const std::filesystem::path& path) {
    // grab() paints it, and once is enough.
    window.setAttribute(Qt::WA_DontShowOnScreen);
    window.show();
    waitWhile([&] { return window.isBusy(); });
    ui::settleLayouts();
    QBuffer bytes;
    const QByteArray format = QFileInfo(ui::pathText(path)).suffix().toLatin1();
    if (!window.grab().save(&bytes, format.isEmpty() ? "png" : format.constData())) {
        throw InputError("a screenshot cannot be saved in this format: use .png", {.file = path.string()});
    }
    writeFileAtomically(path, bytes.data().toStdString());
}

int takePictures(const ui::Session& session, const EditorCommand& command) {
    for (const auto failed : {&ui::Document::openFailed, &ui::Document::compareFailed}) {
        QObject::connect(&session.document, failed, [](const QString& message) { complain(message.toStdString()); });
    }
    std::optional<ui::MainWindow> window;
    if (!command.screenshot.empty()) {
        window.emplace(session);
    }
    waitWhile([&] { return session.document.isBusy(); });
    if (command.isFolder) {
        window->pages().openFolder(command.file, command.options.request);
    } else if (!session.document.isOpen() || (command.options.against && !session.document.isComparing())) {
        return kExitUnreadable;
    } else if (const std::string& skippedError = session.document.reading()->skippedError; !skippedError.empty()) {
        complain("warning: " + ui::Ui::tr("showing %1, because of %2")
                                   .arg(ui::qs(session.document.reading()->request.kernel), ui::qs(skippedError))
                                   .toStdString());
    }
    try {
        if (!command.exportImage.empty()) {
            ui::exportRulers(ui::rulerStateOf(session), ui::themeOf(QApplication::palette()),
                             ui::pathText(command.exportImage));
        }
        if (window) {
            saveScreenshot(*window, command.screenshot);
        }
    } catch (const InputError& error) {
        complain(error.printed());
        return kExitUnreadable;
    }
    return 0;
}

void complainOfNoDisplay(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const ui::Translation translation;
    complain("error: " +
             ui::Ui::tr("there is no display to open a window on. --screenshot and --export-image need none.")
                 .toStdString());
}

int run(const EditorCommand& command, char** argv) {
    // The arguments are ours alone.
    int argc = 1;
    ui::useFilesOfBundle();
    const bool pictures = !command.screenshot.empty() || !command.exportImage.empty();
    if (pictures) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // It warns of every window feature that it lacks.
        QLoggingCategory::setFilterRules("*.warning=false");
    } else if (!hasDisplay()) {
        complainOfNoDisplay(argc, argv);
        return kExitUnreadable;
    }
    std::jthread fonts = ui::preloadFonts();
    // Qt 6.5 warns at length where the locale is not installed, and then takes UTF-8 as it should.
    QLoggingCategory::defaultCategory()->setEnabled(QtWarningMsg, false);
    const QApplication application(argc, argv);
    QLoggingCategory::defaultCategory()->setEnabled(QtWarningMsg, !pictures);
    QApplication::setApplicationName("tileplan");
    QApplication::setApplicationVersion(TILEPLAN_VERSION);
    QApplication::setDesktopFileName("tileplan");

    ui::Preferences preferences(pictures ? ui::Preferences::Keeping::Transient : ui::Preferences::Keeping::Stored);
    setLanguage(preferences.language().value_or(languageOfEnvironment(Medium::Window)));
    const ui::Translation translation;

    // The file is read while the window is built.
    ui::Document document;
    if (!command.isFolder) {
        document.open(openingFor(command));
    }
    if (const std::optional<std::filesystem::path>& output = command.options.against) {
        QObject::connect(
            &document, &ui::Document::opened, &document,
            [&] { document.compareWith([path = *output] { return loadCompilerOutput(path); }); },
            Qt::SingleShotConnection);
    }
    ui::Selection selection(document, nullptr);
    fonts.join();
    ui::Appearance appearance(preferences.theme());
    QObject::connect(&preferences, &ui::Preferences::themeChanged, &appearance, &ui::Appearance::setChoice);
    const ui::Session session{document, selection, preferences};
    if (pictures) {
        return takePictures(session, command);
    }
    ui::MainWindow window(session);
    if (command.isFolder) {
        window.pages().openFolder(command.file, command.options.request);
    }
    window.showRulersFirst();
    return QApplication::exec();
}

}  // namespace
}  // namespace tileplan::app

int main(int argc, char** argv) {
    tileplan::setLanguage(tileplan::languageOfEnvironment(tileplan::Medium::Terminal));
    const auto parsed = tileplan::app::parseEditorCommand(argc, argv);
    const int* exitCode = std::get_if<int>(&parsed);
    return exitCode != nullptr ? *exitCode : tileplan::app::run(std::get<tileplan::app::EditorCommand>(parsed), argv);
}
