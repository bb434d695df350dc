#include <QMenu>
#include <QMenuBar>

#include "planner_core/analysis/lifetimes.h"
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
    commands.add(
        menu, {"zoomIn", "Zoom &in", {{"Ctrl++"}, {"Ctrl+="}}, [&rulers] { rulers.zoomBy(kStep); }, commands.isOpen()});
    commands.add(menu,
                 {"zoomOut", "Zoom &out", {{"Ctrl+-"}}, [&rulers] { rulers.zoomBy(1 / kStep); }, commands.isOpen()});
    commands.add(menu, {"zoomSelection",
                        "&Fit the selection",
                        {{"Ctrl+Shift+F"}},
                        [&rulers] { rulers.zoomToSelection(); },
                        commands.hasSelection()});
    commands.add(
        menu, {"zoomReset", "Show &whole pools", {{"Ctrl+0"}}, [&rulers] { rulers.resetZoom(); }, commands.isOpen()});
    const auto unfolded = [&rulers, &session] { return rulers.isUnfolded(session.currentPool()); };
    commands.add(
        menu,
        {.id = "unfold",
         .text = "&Unfold into program order",
         .keys = {{"Ctrl+U"}},
         .run = [&rulers, &session, unfolded] { rulers.setUnfolded(session.currentPool(), !unfolded()); },
         .enabled = [&session] { return session.currentPool() != kNoPool && hasLifetimes(session.document.kernel()); },
         .checked = unfolded,
         .help = "Show when each buffer of the pool is live"});
    const auto hasPool = [&session] { return session.currentPool() != kNoPool; };
    const auto collapsed = [&rulers, &session] { return rulers.scene().isCollapsed(session.currentPool()); };
    const auto whole = [&rulers] { return rulers.scene().wholePool() != kNoPool; };
    commands.add(menu,
                 {.id = "collapse",
                  .text = "&Collapse the pool",
                  .run = [&rulers, &session, collapsed] { rulers.setCollapsed(session.currentPool(), !collapsed()); },
                  .enabled = hasPool,
                  .checked = collapsed});
    commands.add(menu,
                 {.id = "wholeWindow",
                  .text = "Give the pool the whol&e window",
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
        command.help = "Lay the old layout as ghosts under the new one";
        return command;
    };
    parts.commands.add(menu, toggle({.id = "ghostsOfHead",
                                     .text = "Compare with git's HE&AD",
                                     .keys = {{"G"}},
                                     .enabled = [&parts] { return parts.session.document.hasSource(); }},
                                    When::Head));
    parts.commands.add(menu, toggle({.id = "ghostsOfOpened",
                                     .text = "Compare with the file as opene&d",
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
        menu, {choice("hex", "&Hex", NumberFormat::Hex), choice("decimal", "&Decimal", NumberFormat::Decimal),
               choice("kib", "&KiB", NumberFormat::KiB)});
    menu->addSeparator();
    parts.commands.add(menu, {"nextFormat", "&Next number format", {{"N"}}, [&preferences, use] {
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
    add("sortAllocation", "Order of &allocation", -1, Qt::AscendingOrder);
    add("sortName", "&Name", BufferModel::Name, Qt::AscendingOrder);
    add("sortSize", "&Size", BufferModel::Size, Qt::DescendingOrder);
    add("sortPadding", "&Padding waste", BufferModel::Padding, Qt::DescendingOrder);
    add("sortOffset", "&Offset", BufferModel::Offset, Qt::AscendingOrder);
}

void addThemes(QMenu* menu, const WindowParts& parts) {
    Preferences& preferences = parts.session.preferences;
    const auto choice = [&preferences](const char* id, const QString& text, ThemeChoice theme) {
        return Command{.id = id,
                       .text = text,
                       .run = [&preferences, theme] { preferences.setTheme(theme); },
                       .checked = [&preferences, theme] { return preferences.theme() == theme; }};
    };
    parts.commands.addChoices(
        menu, {choice("themeSystem", "As the &system", ThemeChoice::System),
               choice("themeLight", "&Light", ThemeChoice::Light), choice("themeDark", "&Dark", ThemeChoice::Dark)});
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
    add("goRulers", "&Rulers", Place::Rulers);
    add("goBuffers", "&Buffers", Place::Buffers);
    add("goProblems", "&Problems", Place::Problems);
    add("goOccupancy", "&Occupancy", Place::Occupancy);
    add("goSweep", "S&weep", Place::Sweep);
    add("goSource", "&Source", Place::Source);
    add("goChanges", "C&hanges", Place::Changes);
    add("goCode", "&Code", Place::Code);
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
    add("leftSide", "&Left panels", "F9", Side::Left);
    add("bottomSide", "Botto&m panels", "Ctrl+F9", Side::Bottom);
    add("rightSide", "&Right panels", "Shift+F9", Side::Right);
    QAction* wide = parts.commands.add(menu, {.id = "wideSource",
                                              .text = "W&ide source",
                                              .keys = {{"Ctrl+Shift+F9"}},
                                              .run = [&workspace] { workspace.setWide(!workspace.isWide()); },
                                              .enabled = parts.commands.isOpen(),
                                              .checked = [&workspace] { return workspace.isWide(); }});
    wide->setIconText("Wide");
    QObject::connect(wide, &QAction::toggled, wide,
                     [wide](bool isWide) { wide->setIconText(isWide ? "Narrow" : "Wide"); });
    parts.commands.add(menu, {"resetLayout", "Reset the la&yout", {}, [&workspace] { workspace.resetLayout(); }});
}

}  // namespace

void addViewMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu("&View");
    Preferences& preferences = parts.session.preferences;
    addZooming(menu, parts);
    menu->addSeparator();
    addGhosts(menu, parts);
    menu->addSeparator();
    parts.commands.add(menu, viewSwitch(preferences, {"banks", "&Banks", {{"B"}}}, &RulerOptions::banks));
    parts.commands.add(menu, viewSwitch(preferences, {"hints", "&Hints on speed", {{"H"}}}, &RulerOptions::hints));
    parts.commands.add(menu, viewSwitch(preferences, {"snap", "Sna&p to neighbours"}, &RulerOptions::snap));
    addNumberFormats(menu->addMenu("&Numbers"), parts);
    addSorting(menu->addMenu("&Sort buffers by"), parts);
    addThemes(menu->addMenu("&Theme"), parts);
    menu->addSeparator();
    addPlaces(menu->addMenu("&Go to"), parts);
    addSides(menu, parts);
}

}  // namespace tileplan::ui
