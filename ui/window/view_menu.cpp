#include <QMenu>
#include <QMenuBar>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/base/language.h"
#include "ui/base/strings.h"
#include "ui/document/earlier_layout.h"
#include "ui/panels/buffer_model.h"
#include "ui/panels/buffer_table.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/window/menus.h"
#include "ui/window/workspace.h"

namespace tileplan::ui {
namespace {

using Command = Commands::Command;

void addZooming(QMenu* menu, const WindowParts& parts) {
    constexpr double kStep = 2;
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    RulerView& rulers = parts.workspace.rulers();
    commands.add(menu, {"zoomIn",
                        Ui::tr("Zoom &in"),
                        {{"Ctrl++"}, {"Ctrl+="}},
                        [&rulers] { rulers.zoomBy(kStep); },
                        commands.isOpen()});
    commands.add(
        menu,
        {"zoomOut", Ui::tr("Zoom &out"), {{"Ctrl+-"}}, [&rulers] { rulers.zoomBy(1 / kStep); }, commands.isOpen()});
    commands.add(menu, {"zoomSelection",
                        Ui::tr("&Zoom to the selection"),
                        {{"Ctrl+Shift+F"}},
                        [&rulers] { rulers.zoomToSelection(); },
                        commands.hasSelection()});
    commands.add(
        menu,
        {"zoomReset", Ui::tr("Show &whole pools"), {{"Ctrl+0"}}, [&rulers] { rulers.resetZoom(); }, commands.isOpen()});
    const auto unfolded = [&rulers, &session] { return rulers.isUnfolded(session.currentPool()); };
    commands.add(
        menu,
        {.id = "unfold",
         .text = Ui::tr("&Unfold into program order"),
         .keys = {{"Ctrl+U"}},
         .run = [&rulers, &session, unfolded] { rulers.setUnfolded(session.currentPool(), !unfolded()); },
         .enabled = [&session] { return session.currentPool() != kNoPool && hasLifetimes(session.document.kernel()); },
         .checked = unfolded,
         .help = Ui::tr("Show when each buffer of the pool is live")});
    const auto hasPool = [&session] { return session.currentPool() != kNoPool; };
    const auto collapsed = [&rulers, &session] { return rulers.scene().isCollapsed(session.currentPool()); };
    const auto whole = [&rulers] { return rulers.scene().wholePool() != kNoPool; };
    commands.add(menu,
                 {.id = "collapse",
                  .text = Ui::tr("&Collapse the pool"),
                  .run = [&rulers, &session, collapsed] { rulers.setCollapsed(session.currentPool(), !collapsed()); },
                  .enabled = hasPool,
                  .checked = collapsed});
    commands.add(menu,
                 {.id = "wholeWindow",
                  .text = Ui::tr("Give the pool the whol&e window"),
                  .keys = {{"F11"}},
                  .run = [&rulers, &session, whole] { rulers.setWholePool(whole() ? kNoPool : session.currentPool()); },
                  .enabled = hasPool,
                  .checked = whole});
    // The rulers also have their own keys for these.
    QObject::connect(menu, &QMenu::aboutToShow, &commands, &Commands::update);
}

void addGhosts(QMenu* menu, const WindowParts& parts) {
    using When = EarlierLayout::When;
    EarlierLayout& earlier = parts.earlier;
    const auto toggle = [&earlier](Command command, When when) {
        command.run = [&earlier, when] { earlier.compareWith(earlier.when() == when ? When::Never : when); };
        command.checked = [&earlier, when] { return earlier.when() == when; };
        command.help = Ui::tr("Lay the old layout as ghosts under the new one");
        return command;
    };
    parts.commands.add(menu, toggle({.id = "ghostsOfHead",
                                     .text = Ui::tr("Compare with git's HE&AD"),
                                     .keys = {{"G"}},
                                     .enabled = [&parts] { return parts.session.document.hasSource(); }},
                                    When::Head));
    parts.commands.add(menu, toggle({.id = "ghostsOfOpened",
                                     .text = Ui::tr("Compare with the file as opene&d"),
                                     .keys = {{"Shift+G"}},
                                     .enabled = parts.commands.isOpen()},
                                    When::Opened));
}

Command viewSwitch(Preferences& preferences, Command command, bool RulerOptions::* option) {
    command.run = [&preferences, option] {
        RulerOptions view = preferences.view();
        view.*option = !(view.*option);
        preferences.setView(view);
    };
    command.checked = [&preferences, option] { return preferences.view().*option; };
    return command;
}

void addNumberFormats(QMenu* menu, const WindowParts& parts) {
    Preferences& preferences = parts.session.preferences;
    const auto use = [&preferences](NumberFormat format) {
        RulerOptions view = preferences.view();
        view.format = format;
        preferences.setView(view);
    };
    const auto choice = [&preferences, use](const char* id, const QString& text, NumberFormat format) {
        return Command{.id = id,
                       .text = text,
                       .run = [use, format] { use(format); },
                       .checked = [&preferences, format] { return preferences.view().format == format; }};
    };
    parts.commands.addChoices(
        menu, {choice("hex", Ui::tr("&Hex"), NumberFormat::Hex),
               choice("decimal", Ui::tr("&Decimal"), NumberFormat::Decimal), choice("kib", "&KiB", NumberFormat::KiB)});
    menu->addSeparator();
    parts.commands.add(menu, {"nextFormat", Ui::tr("&Next number format"), {{"N"}}, [&preferences, use] {
                                  const NumberFormat now = preferences.view().format;
                                  use(now == NumberFormat::Hex       ? NumberFormat::Decimal
                                      : now == NumberFormat::Decimal ? NumberFormat::KiB
                                                                     : NumberFormat::Hex);
                              }});
}

void addSorting(QMenu* menu, const WindowParts& parts) {
    const auto add = [&](const char* id, const QString& text, int column, Qt::SortOrder order) {
        parts.commands.add(menu,
                           {id, text, {}, [&parts, column, order] { parts.workspace.table().sortBy(column, order); }});
    };
    add("sortAllocation", Ui::tr("Order of &allocation"), -1, Qt::AscendingOrder);
    add("sortName", Ui::tr("&Name"), BufferModel::Name, Qt::AscendingOrder);
    add("sortSize", Ui::tr("&Size"), BufferModel::Size, Qt::DescendingOrder);
    add("sortPadding", Ui::tr("&Padding waste"), BufferModel::Padding, Qt::DescendingOrder);
    add("sortOffset", Ui::tr("&Offset"), BufferModel::Offset, Qt::AscendingOrder);
}

void addThemes(QMenu* menu, const WindowParts& parts) {
    Preferences& preferences = parts.session.preferences;
    const auto choice = [&preferences](const char* id, const QString& text, ThemeChoice theme) {
        return Command{.id = id,
                       .text = text,
                       .run = [&preferences, theme] { preferences.setTheme(theme); },
                       .checked = [&preferences, theme] { return preferences.theme() == theme; }};
    };
    parts.commands.addChoices(menu, {choice("themeSystem", Ui::tr("As the &system"), ThemeChoice::System),
                                     choice("themeLight", Ui::tr("&Light"), ThemeChoice::Light),
                                     choice("themeDark", Ui::tr("&Dark"), ThemeChoice::Dark)});
}

/// Not from the catalog, which speaks only the present language.
QString restartNoticeIn(Language spoken) {
    return spoken == Language::Chinese ? "语言设置将在下次启动时生效。" : "The language changes at the next start.";
}

void chooseLanguage(const WindowParts& parts, std::optional<Language> chosen) {
    parts.session.preferences.setLanguage(chosen);
    const Language next = chosen.value_or(languageOfEnvironment(Medium::Window));
    parts.say(restartNoticeIn(language()) + (next == language() ? QString() : "  " + restartNoticeIn(next)));
}

void addLanguages(QMenu* menu, const WindowParts& parts) {
    const auto choice = [&parts](const char* id, const QString& text, std::optional<Language> chosen) {
        return Command{.id = id,
                       .text = text,
                       .run = [&parts, chosen] { chooseLanguage(parts, chosen); },
                       .checked = [&parts, chosen] { return parts.session.preferences.language() == chosen; }};
    };
    parts.commands.addChoices(menu, {choice("languageSystem", Ui::tr("&System"), std::nullopt),
                                     choice("languageEnglish", "English", Language::English),
                                     choice("languageChinese", "简体中文", Language::Chinese)});
}

void addPlaces(QMenu* menu, const WindowParts& parts) {
    using Place = Workspace::Place;
    int digit = 0;
    const auto add = [&](const char* id, const QString& text, Place place) {
        parts.commands.add(menu, {id,
                                  text,
                                  {{QString("Ctrl+%1").arg(++digit)}},
                                  [&parts, place] { parts.workspace.goTo(place); },
                                  parts.commands.isOpen()});
    };
    add("goRulers", Ui::tr("&Rulers"), Place::Rulers);
    add("goBuffers", Ui::tr("&Buffers"), Place::Buffers);
    add("goProblems", Ui::tr("&Problems"), Place::Problems);
    add("goOccupancy", Ui::tr("&Occupancy"), Place::Occupancy);
    add("goSweep", Ui::tr("S&weep"), Place::Sweep);
    add("goSource", Ui::tr("&Source"), Place::Source);
    add("goChanges", Ui::tr("C&hanges"), Place::Changes);
    add("goCode", Ui::tr("&Code"), Place::Code);
}

void addSides(QMenu* menu, const WindowParts& parts) {
    using Side = Workspace::Side;
    Workspace& workspace = parts.workspace;
    const auto add = [&](const char* id, const QString& text, const char* key, Side side) {
        parts.commands.add(menu, {.id = id,
                                  .text = text,
                                  .keys = {{key}},
                                  .run = [&workspace, side] { workspace.setShown(side, !workspace.isShown(side)); },
                                  .checked = [&workspace, side] { return workspace.isShown(side); }});
    };
    add("leftSide", Ui::tr("&Left panels"), "F9", Side::Left);
    add("bottomSide", Ui::tr("Botto&m panels"), "Ctrl+F9", Side::Bottom);
    add("rightSide", Ui::tr("&Right panels"), "Shift+F9", Side::Right);
    QAction* wide = parts.commands.add(menu, {.id = "wideSource",
                                              .text = Ui::tr("W&ide source"),
                                              .keys = {{"Ctrl+Shift+F9"}},
                                              .run = [&workspace] { workspace.setWide(!workspace.isWide()); },
                                              .enabled = parts.commands.isOpen(),
                                              .checked = [&workspace] { return workspace.isWide(); }});
    wide->setIconText(Ui::tr("Wide"));
    QObject::connect(wide, &QAction::toggled, wide,
                     [wide](bool isWide) { wide->setIconText(isWide ? Ui::tr("Narrow") : Ui::tr("Wide")); });
    parts.commands.add(menu,
                       {"resetLayout", Ui::tr("Reset the la&yout"), {}, [&workspace] { workspace.resetLayout(); }});
}

}  // namespace

void addViewMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&View"));
    Preferences& preferences = parts.session.preferences;
    addZooming(menu, parts);
    menu->addSeparator();
    addGhosts(menu, parts);
    menu->addSeparator();
    parts.commands.add(menu, viewSwitch(preferences, {"banks", Ui::tr("&Banks"), {{"B"}}}, &RulerOptions::banks));
    parts.commands.add(menu,
                       viewSwitch(preferences, {"hints", Ui::tr("&Hints on speed"), {{"H"}}}, &RulerOptions::hints));
    parts.commands.add(menu, viewSwitch(preferences, {"snap", Ui::tr("Sna&p to neighbours")}, &RulerOptions::snap));
    addNumberFormats(menu->addMenu(Ui::tr("&Numbers")), parts);
    addSorting(menu->addMenu(Ui::tr("&Sort buffers by")), parts);
    addThemes(menu->addMenu(Ui::tr("&Theme")), parts);
    addLanguages(menu->addMenu(Ui::tr("Language")), parts);
    menu->addSeparator();
    addPlaces(menu->addMenu(Ui::tr("&Go to")), parts);
    addSides(menu, parts);
}

}  // namespace tileplan::ui
