#include <QCoreApplication>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QUndoStack>

#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/keys_dialog.h"
#include "ui/dialogs/request_dialogs.h"
#include "ui/document/data_folder.h"
#include "ui/panels/source_panel.h"
#include "ui/widgets/find_bar.h"
#include "ui/window/file_actions.h"
#include "ui/window/menus.h"
#include "ui/window/own_editor.h"
#include "ui/window/pages.h"
#include "ui/window/top_bar.h"
#include "ui/window/workspace.h"

// The File, Edit and Help menus.
namespace tileplan::ui {
namespace {

void fillRecentFiles(QMenu* menu, const WindowParts& parts) {
    menu->clear();
    const QStringList files = parts.session.preferences.recentFiles();
    for (const QString& file : files) {
        menu->addAction(plainCaption(file).replace('\t', ' '), menu, [&parts, file] { parts.files.open(file); });
    }
    menu->addSeparator();
    menu->addAction(Ui::tr("&Clear the list"), menu, [&parts] { parts.session.preferences.clearRecentFiles(); })
        ->setEnabled(!files.isEmpty());
}

void addOpening(QMenu* menu, const WindowParts& parts) {
    FileActions& files = parts.files;
    Document& document = parts.session.document;
    parts.commands.add(menu, {.id = "new",
                              .text = Ui::tr("&New design"),
                              .keys = {{"Ctrl+N"}},
                              .run = [&files] { files.newDesign(); },
                              .help = Ui::tr("Lay buffers out before there is a kernel")});
    parts.commands.add(menu, {"open", Ui::tr("&Open…"), {{"Ctrl+O"}}, [&files] { files.chooseFile(); }});
    parts.commands.add(menu, {.id = "openFolder",
                              .text = Ui::tr("Open a &folder…"),
                              .keys = {{"Ctrl+Shift+O"}},
                              .run = [&files] { files.chooseFolder(); },
                              .help = Ui::tr("List all its kernels, with their verdicts")});
    parts.commands
        .add(menu, {"backToFolder",
                    Ui::tr("&Back to the folder"),
                    {{"Alt+Left"}},
                    [&parts] { parts.pages.showFolder(); },
                    [&parts] { return !parts.pages.folder().empty(); }})
        ->setIconText(Ui::tr("‹ Folder"));
    QMenu* recent = menu->addMenu(Ui::tr("Open &recent"));
    recent->setObjectName("recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &parts] { fillRecentFiles(recent, parts); });
    QMenu* samples = menu->addMenu(Ui::tr("Open an e&xample"));
    for (const Example& example : examples()) {
        samples->addAction(Ui::tr(example.title), samples, [&files, &example] { files.openExample(example); });
    }
    QMenu* dialects = menu->addMenu(Ui::tr("Read again in a &dialect"));
    dialects->setObjectName("readAs");
    files.offerDialects(dialects, [&document] {
        return Document::Opening{[path = document.sourcePath()] { return Project{.source = path}; }};
    });
    QObject::connect(menu, &QMenu::aboutToShow, dialects,
                     [dialects, &document] { dialects->setEnabled(document.isOpen() && !document.isDesign()); });
    parts.commands.add(menu, {"reload",
                              Ui::tr("Re&load"),
                              {{"F5"}},
                              [&document] { document.reload(); },
                              [&document] { return document.canReload(); }});
    parts.commands.add(menu, {"cancelReading",
                              Ui::tr("Cancel readin&g"),
                              {},
                              [&document] { document.cancelReading(); },
                              [&document] { return document.canCancelReading(); }});
}

void addExporting(QMenu* menu, const WindowParts& parts) {
    FileActions& files = parts.files;
    Commands& commands = parts.commands;
    commands.add(
        menu,
        {"exportCode", Ui::tr("Export the &code…"), {{"Ctrl+E"}}, [&files] { files.exportCode(); }, commands.isOpen()});
    commands.add(menu, {"exportImage",
                        Ui::tr("Export the rulers as an &image…"),
                        {{"Ctrl+Shift+E"}},
                        [&files] { files.exportImage(); },
                        commands.isOpen()});
    commands.add(menu, {"exportMarkdown",
                        Ui::tr("Export as &Markdown…"),
                        {},
                        [&files] { files.exportMarkdown(); },
                        commands.isOpen()});
}

void addComparing(QMenu* menu, const WindowParts& parts) {
    FileActions& files = parts.files;
    Commands& commands = parts.commands;
    Document& document = parts.session.document;
    const QString help = Ui::tr("Its generated source, its allocator log or its error message, as --against does");
    commands.add(menu, {.id = "pasteOutput",
                        .text = Ui::tr("Paste the compiler's &output"),
                        .keys = {{"Ctrl+V"}, {"Ctrl+Shift+V"}},
                        .run = [&files] { files.pasteOutput(); },
                        .enabled = commands.isOpen(),
                        .help = help});
    commands.add(menu, {.id = "chooseOutput",
                        .text = Ui::tr("Compare with its output in a fi&le…"),
                        .run = [&files] { files.chooseOutput(); },
                        .enabled = commands.isOpen(),
                        .help = help});
    commands.add(menu, {.id = "stopComparing",
                        .text = Ui::tr("Stop compari&ng"),
                        .run = [&document] { document.stopComparing(); },
                        .enabled = [&document] { return document.isComparing(); }});
}

void addSourceCommands(QMenu* menu, const WindowParts& parts) {
    Commands& commands = parts.commands;
    Workspace& workspace = parts.workspace;
    Preferences& preferences = parts.session.preferences;
    const auto hasSource = [&document = parts.session.document] { return document.hasSource(); };
    commands.add(menu, {"findInSource",
                        Ui::tr("Fin&d in the source"),
                        {{"/"}},
                        [&workspace] { workspace.source().findBar().start(); },
                        hasSource});
    commands.add(menu, {"findNext",
                        Ui::tr("Ne&xt match"),
                        {{"F3"}},
                        [&workspace] { workspace.source().findBar().step(1); },
                        hasSource});
    commands.add(menu, {"findPrevious",
                        Ui::tr("Pre&vious match"),
                        {{"Shift+F3"}},
                        [&workspace] { workspace.source().findBar().step(-1); },
                        hasSource});
    commands
        .add(menu, {.id = "openInEditor",
                    .text = Ui::tr("Open this line in my &editor"),
                    .keys = {{"F4"}},
                    .run =
                        [&parts] {
                            openInOwnEditor(parts.session.preferences, &parts.window,
                                            parts.workspace.source().currentLine(), parts.say);
                        },
                    .enabled = hasSource})
        ->setIconText(Ui::tr("Edit"));
    commands.add(menu, {"editorCommand", Ui::tr("Set m&y editor's command…"), {}, [&parts, &preferences] {
                            askForEditorCommand(preferences, &parts.window);
                        }});
}

void addSpellings(QMenu* menu, const WindowParts& parts) {
    Preferences& preferences = parts.session.preferences;
    const auto choice = [&preferences](const char* id, const QString& text, Spelling spelling) {
        return Commands::Command{
            .id = id,
            .text = text,
            .run = [&preferences, spelling] { preferences.setSpelling(spelling); },
            .checked =
                [&preferences, spelling] {
                    return preferences.writeOptions().fallbackSpelling.value_or(Spelling::Addresses) == spelling;
                },
            .help = Ui::tr("Used where the file has no pinning call yet")};
    };
    parts.commands.addChoices(menu, {choice("spellOffsets", "annotate_buffer_&offsets", Spelling::Offsets),
                                     choice("spellAddresses", "annotate_buffer_&addresses", Spelling::Addresses)});
}

void showAbout(QWidget& window) {
    auto* box = new QMessageBox(&window);
    box->setWindowTitle(Ui::tr("About tileplan"));
    box->setIconPixmap(window.windowIcon().pixmap(64));
    box->setText("tileplan " + QCoreApplication::applicationVersion());
    box->setInformativeText(
        Ui::tr("An editor for the on-chip memory of Ascend NPU kernels.") + "\n\n" +
        Ui::tr(
            "Its rules are read from the compilers' sources. It never runs your code. Built with Qt and Qt Charts.") +
        "\n\n" + Ui::tr("The Chinese translation is model-made."));
    present(box);
}

}  // namespace

void addFileMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&File"));
    FileActions& files = parts.files;
    Commands& commands = parts.commands;
    const Document& document = parts.session.document;
    addOpening(menu, parts);
    menu->addSeparator();
    commands.add(menu, {.id = "save",
                        .text = Ui::tr("&Save"),
                        .keys = {{"Ctrl+S"}},
                        .run = [&files] { files.save(); },
                        .enabled = commands.isOpen(),
                        .help = Ui::tr("To the plan file if there is one; otherwise as “Write to source”")});
    commands.add(menu, {.id = "write",
                        .text = Ui::tr("&Write to source…"),
                        .keys = {{"Ctrl+Shift+W"}},
                        .run = [&files] { files.writeToSource(); },
                        .enabled = [&document] { return document.hasSource(); },
                        .help = Ui::tr("Shows the changes first")});
    commands.add(menu, {"savePlanAs",
                        Ui::tr("Save the plan &as…"),
                        {{"Ctrl+Shift+S"}},
                        [&files] { files.savePlanAs(); },
                        commands.isOpen()});
    menu->addSeparator();
    addExporting(menu, parts);
    menu->addSeparator();
    commands.add(menu, {"quit", Ui::tr("&Quit"), {{"Ctrl+Q"}}, [&parts] { parts.window.close(); }});
}

void addEditMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&Edit"));
    Commands& commands = parts.commands;
    Document& document = parts.session.document;
    QUndoStack& stack = document.undoStack();
    commands.add(menu,
                 {.id = "undo",
                  .text = Ui::tr("&Undo"),
                  .keys = {{"Ctrl+Z"}},
                  .run =
                      [&parts, &stack] {
                          parts.say(Ui::tr("Undid: %1").arg(stack.undoText()));
                          stack.undo();
                      },
                  .enabled = [&stack] { return stack.canUndo(); },
                  .caption = [&stack] { return Ui::tr("&Undo: %1").arg(plainCaption(stack.undoText().left(60))); },
                  .buttonText = Ui::tr("Undo")});
    commands.add(menu,
                 {.id = "redo",
                  .text = Ui::tr("&Redo"),
                  .keys = {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}},
                  .run =
                      [&parts, &stack] {
                          parts.say(Ui::tr("Redid: %1").arg(stack.redoText()));
                          stack.redo();
                      },
                  .enabled = [&stack] { return stack.canRedo(); },
                  .caption = [&stack] { return Ui::tr("&Redo: %1").arg(plainCaption(stack.redoText().left(60))); },
                  .buttonText = Ui::tr("Redo")});
    menu->addSeparator();
    commands.add(menu, {"copyCode",
                        Ui::tr("&Copy the code"),
                        {{"Ctrl+Shift+C"}},
                        [&parts] { parts.files.copyCode(); },
                        commands.isOpen()});
    commands.add(
        menu,
        {"copyMarkdown", Ui::tr("Copy as &Markdown"), {}, [&parts] { parts.files.copyMarkdown(); }, commands.isOpen()});
    commands.add(
        menu,
        {"find", Ui::tr("&Find a buffer"), {{"Ctrl+F"}}, [&parts] { parts.workspace.find(); }, commands.isOpen()});
    addSourceCommands(menu, parts);
    menu->addSeparator();
    addComparing(menu, parts);
    menu->addSeparator();
    commands.add(menu, {"kernel",
                        Ui::tr("Choose the &kernel"),
                        {{"Ctrl+K"}},
                        [&parts] { parts.topBar.pickKernel(); },
                        commands.isOpen()});
    commands.add(menu, {"target",
                        Ui::tr("Choose the &target"),
                        {{"Ctrl+T"}},
                        [&parts] { parts.topBar.pickTarget(); },
                        commands.isOpen()});
    commands.add(menu, {"parameters",
                        Ui::tr("Edit the &parameters"),
                        {{"Ctrl+P"}},
                        [&parts] { parts.workspace.goTo(Workspace::Place::Parameters); },
                        commands.isOpen()});
    commands.add(menu, {.id = "addValue",
                        .text = Ui::tr("&Add a value by name…"),
                        .keys = {{"Ctrl+Shift+P"}},
                        .run = [&parts, &document] { askForValue(document, &parts.window); },
                        .enabled = commands.isOpen(),
                        .help = Ui::tr("Give a name a value, as -D does")});
    commands.add(menu, {"includeFolders",
                        Ui::tr("&Include folders…"),
                        {},
                        [&parts, &document] { askForIncludeFolders(document, &parts.window); },
                        [&document] { return document.hasSource(); }});
    addSpellings(menu->addMenu(Ui::tr("&Spelling of a first pin")), parts);
}

void addHelpMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&Help"));
    parts.commands.add(menu,
                       {"keys", Ui::tr("&Keys"), {{"?"}, {"F1"}}, [&bar, &parts] { showKeys(bar, &parts.window); }});
    parts.commands.add(menu, {"about", Ui::tr("&About tileplan"), {}, [&parts] { showAbout(parts.window); }});
}

}  // namespace tileplan::ui
