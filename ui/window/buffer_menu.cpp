#include <QMenu>
#include <QMenuBar>
#include <algorithm>

#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/dialogs/buffer_dialog.h"
#include "ui/document/buffer_edits.h"
#include "ui/panels/order_bar.h"
#include "ui/panels/problems_panel.h"
#include "ui/ruler/wording.h"
#include "ui/window/menus.h"
#include "ui/window/workspace.h"

// The menus that change the plan: Buffer, Plan and Design.
namespace tileplan::ui {
namespace {

using Storages = std::vector<StorageId>;
using Arrangement = std::vector<Change> (*)(const Situation&, const Storages&);

/// Why a command that would make changes of this kind to these storages made none.
QString whyUnchanged(const Session& session, const Storages& storages, Change::Kind kind) {
    for (const StorageId id : storages) {
        if (session.choice(id).locked) {
            return qs(session.storage(id).name + " is locked.");
        }
        if (const std::string refusal = refusalOf(session.document.kernel(), {kind, id, 0}); !refusal.empty()) {
            return qs(refusal);
        }
    }
    return "That changes nothing.";
}

/// `title` has %1 for the buffers.
void arrange(const WindowParts& parts, const Storages& storages, Arrangement how, const QString& title) {
    Document& document = parts.session.document;
    const Plan before = document.plan();
    const QString step = title.arg(subjectOf(document.kernel(), storages));
    if (document.apply(how(document.situation(), storages), step)) {
        const Change::Kind kind = how == freeAll ? Change::Kind::Free : Change::Kind::Pin;
        parts.say(document.plan() == before ? whyUnchanged(parts.session, storages, kind) : step);
    }
}

std::vector<Change> packLeft(const Situation& now, const Storages& storages) {
    return pack(now, storages, Direction::Down);
}

std::vector<Change> packRight(const Situation& now, const Storages& storages) {
    return pack(now, storages, Direction::Up);
}

std::vector<Change> swapTwo(const Situation& now, const Storages& storages) {
    return swapPlaces(now, storages.front(), storages.back());
}

bool allLocked(const Situation& now, const Storages& storages) {
    return std::ranges::all_of(storages,
                               [&](StorageId id) { return now.plan.choices[static_cast<std::size_t>(id)].locked; });
}

std::vector<Change> toggleLocks(const Situation& now, const Storages& storages) {
    const bool unlock = allLocked(now, storages);
    // A free buffer goes where the compiler puts it, so only a pin can hold it still.
    std::vector<Change> changes = unlock ? std::vector<Change>() : pinInPlace(now, storages);
    for (const StorageId id : storages) {
        if (const Change lock{Change::Kind::Lock, id, unlock ? 0 : 1}; refusalOf(now.kernel, lock).empty()) {
            changes.push_back(lock);
        }
    }
    return changes;
}

Abilities abilitiesOf(const Session& session) {
    return session.document.kernel().policy->abilities();
}

void addPoolCommand(QMenu* menu, const WindowParts& parts, Commands::Command command,
                    const std::function<void(PoolId)>& run) {
    const Session& session = parts.session;
    command.run = [&session, run] { run(session.currentPool()); };
    command.enabled = [&session] { return session.currentPool() != kNoPool; };
    command.caption = [&session, text = command.text] {
        return QString(text).replace("the pool", plainCaption(qs(session.pool(session.currentPool()).name)));
    };
    parts.commands.add(menu, std::move(command));
}

}  // namespace

void addBufferMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu("&Buffer");
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    const Storages& selected = session.selection.storages();
    const auto onSelected = [&parts, &selected](Arrangement how, const QString& title) {
        return [&parts, &selected, how, title] { arrange(parts, Storages(selected), how, title); };
    };
    const auto can = [&session, &selected](bool Abilities::* ability) {
        return [&session, &selected, ability] { return !selected.empty() && abilitiesOf(session).*ability; };
    };
    const auto canChange = [&session, &selected, can](bool Abilities::* ability, bool pinned) {
        return [&session, &selected, able = can(ability), pinned] {
            return able() && std::ranges::any_of(selected, [&](StorageId id) {
                       const Choice& choice = session.choice(id);
                       return choice.offset.has_value() == pinned || choice.offsetState != EntryState::Sound;
                   });
        };
    };
    commands
        .add(menu,
             {"pin", "&Pin in place", {{"P"}}, onSelected(pinInPlace, "Pin %1"), canChange(&Abilities::pin, false)})
        ->setIconText("Pin");
    commands.add(
        menu,
        {"free", "&Free", {{"U"}, {"Backspace"}}, onSelected(freeAll, "Free %1"), canChange(&Abilities::free, true)});
    commands.add(
        menu, {"offset", "Type an &offset", {{"O"}}, [&parts] { parts.workspace.editOffset(); }, can(&Abilities::pin)});
    commands.add(menu, {"versions",
                        "Set the &version count",
                        {{"V"}},
                        [&parts] { parts.workspace.editVersions(); },
                        [&session, &selected] {
                            return !selected.empty() &&
                                   (abilitiesOf(session).versions ||
                                    takesCount(session.document.kernel(), session.selection.current()));
                        }});
    const auto locked = [&session, &selected] { return allLocked(session.document.situation(), selected); };
    commands.add(menu, {.id = "lock",
                        .text = "&Lock",
                        .keys = {{"L"}},
                        .run = [onSelected, locked] { onSelected(toggleLocks, locked() ? "Unlock %1" : "Lock %1")(); },
                        .enabled = can(&Abilities::pin),
                        .caption = [locked] { return locked() ? "Un&lock" : "&Lock"; },
                        .help = "No drag, fix or search moves a locked buffer"});
    menu->addSeparator();
    commands.add(menu, {"packLeft", "Pack l&eft", {{"["}}, onSelected(packLeft, "Pack %1 left"), can(&Abilities::pin)});
    commands.add(menu,
                 {"packRight", "Pack &right", {{"]"}}, onSelected(packRight, "Pack %1 right"), can(&Abilities::pin)});
    commands
        .add(menu, {"swap",
                    "&Swap the two",
                    {{"X"}},
                    onSelected(swapTwo, "Swap %1"),
                    [&session, &selected] {
                        return selected.size() == 2 &&
                               session.storage(selected.front()).pool == session.storage(selected.back()).pool;
                    }})
        ->setIconText("Swap");
    menu->addSeparator();
    addTieCommands(menu, parts);
}

void addPlanMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu("&Plan");
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    Workspace& workspace = parts.workspace;
    commands.add(
        menu,
        {"nextProblem", "&Next problem", {{"F8"}}, [&workspace] { workspace.problems().step(1); }, commands.isOpen()});
    commands.add(menu, {"previousProblem",
                        "P&revious problem",
                        {{"Shift+F8"}},
                        [&workspace] { workspace.problems().step(-1); },
                        commands.isOpen()});
    commands.add(menu, {"bestFix",
                        "&Apply the first fix",
                        {{"Ctrl+."}},
                        [&workspace] { workspace.problems().applyBestFix(); },
                        commands.isOpen()});
    menu->addSeparator();
    commands.add(menu, {.id = "fit",
                        .text = "&Make it fit",
                        .keys = {{"M"}},
                        .run = [&workspace] { workspace.makeItFit(kNoPool); },
                        .enabled = commands.isOpen(),
                        .help = "Search for the accepted plan that moves the fewest pins, and preview it"});
    addPoolCommand(menu, parts, {"fitPool", "Make the pool f&it", {{"Shift+M"}}},
                   [&workspace](PoolId pool) { workspace.makeItFit(pool); });
    commands.add(menu, {.id = "keepOrder",
                        .text = "Let the pins foll&ow the sizes",
                        .keys = {{"Ctrl+M"}},
                        .run = [&workspace] { workspace.orderBar().keepOrder(); },
                        .enabled = commands.isOpen(),
                        .help = "Move each pin to the end of those below it, and keep their order and their sharing"});
    menu->addSeparator();
    addPoolCommand(menu, parts, {"selectPool", "&Select all of the pool"},
                   [&session](PoolId pool) { session.selection.select(session.storagesIn(pool)); });
    addPoolCommand(menu, parts, {"pinPool", "&Pin all of the pool", {{"Shift+P"}}},
                   [&parts](PoolId pool) { arrange(parts, parts.session.storagesIn(pool), pinInPlace, "Pin %1"); });
    addPoolCommand(menu, parts, {"freePool", "&Free all of the pool", {{"Shift+U"}}},
                   [&parts](PoolId pool) { arrange(parts, parts.session.storagesIn(pool), freeAll, "Free %1"); });
}

void addDesignMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu("&Design");
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    const auto isDesign = [&session] { return session.document.isDesign(); };
    const auto current = [&session] { return designIndexOf(session.document, session.selection.current()); };
    const auto hasCurrent = [current] { return current() >= 0; };
    const auto edit = [&parts](int index) { present(new BufferDialog(parts.session, index, &parts.window)); };
    commands.add(menu, {"addBuffer", "&Add a buffer…", {{"Ins"}, {"Ctrl+Shift+N"}}, [edit] { edit(-1); }, isDesign});
    commands.add(menu, {"editBuffer", "&Edit the buffer…", {{"F2"}}, [edit, current] { edit(current()); }, hasCurrent})
        ->setIconText("Edit…");
    commands.add(menu, {"duplicate",
                        "&Duplicate",
                        {{"Ctrl+D"}},
                        [&parts] { parts.say(duplicateSelected(parts.session)); },
                        hasCurrent});
    commands.add(menu,
                 {"remove", "&Remove", {{"Del"}}, [&parts] { parts.say(removeSelected(parts.session)); }, hasCurrent});
    commands.add(menu, {"earlier",
                        "Allocate ear&lier",
                        {{"Alt+Up"}},
                        [&parts] { parts.say(reorderCurrent(parts.session, -1)); },
                        hasCurrent});
    commands.add(menu, {"later",
                        "Allocate la&ter",
                        {{"Alt+Down"}},
                        [&parts] { parts.say(reorderCurrent(parts.session, 1)); },
                        hasCurrent});
    menu->addSeparator();
    commands.add(menu, {"palette",
                        "Go to the &palette",
                        {{"Ctrl+9"}},
                        [&parts] { parts.workspace.goTo(Workspace::Place::Palette); },
                        isDesign});
    commands.add(menu, {.id = "simt",
                        .text = "Has &SIMT code",
                        .run =
                            [&parts] {
                                Project project = parts.session.document.project();
                                project.design->simt = !project.design->simt;
                                parts.say(parts.session.document.reviseDesign(project, "Switch SIMT code"));
                            },
                        .enabled = isDesign,
                        .checked = [&session] { return session.document.reading()->design->simt; },
                        .help = "SIMT code reserves part of UB"});
}

void showContextMenu(const WindowParts& parts, const QPoint& globalPosition, bool onBuffer) {
    using Group = std::vector<const char*>;
    std::vector<Group> groups{{"addBuffer"}, {"selectPool", "pinPool", "freePool", "fitPool"}, {"unfold", "zoomReset"}};
    if (onBuffer) {
        groups = {{"editBuffer", "duplicate", "remove", "earlier", "later"},
                  {"pin", "free", "offset", "versions", "lock"},
                  {"packLeft", "packRight", "swap"},
                  {"alias", "share", "apart", "waits"},
                  {"pinPool", "freePool", "fitPool"},
                  {"zoomSelection", "unfold"}};
    }
    auto* menu = new QMenu(&parts.window);
    menu->setObjectName("contextMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    parts.commands.update();
    for (const Group& group : groups) {
        for (const char* id : group) {
            if (QAction* action = parts.commands[id]; action->isEnabled()) {
                menu->addAction(action);
            }
        }
        menu->addSeparator();
    }
    menu->popup(globalPosition);
}

}  // namespace tileplan::ui
