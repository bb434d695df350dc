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
            return Ui::tr("%1 is locked.").arg(qs(session.storage(id).name));
        }
        if (const Message refusal = refusalOf(session.document.kernel(), {kind, id, 0}); !refusal.empty()) {
            return qs(refusal);
        }
    }
    return Ui::tr("That changes nothing.");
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

/// `caption` has %1 for the pool.
void addPoolCommand(QMenu* menu, const WindowParts& parts, Commands::Command command, const QString& caption,
                    const std::function<void(PoolId)>& run) {
    const Session& session = parts.session;
    command.run = [&session, run] { run(session.currentPool()); };
    command.enabled = [&session] { return session.currentPool() != kNoPool; };
    command.caption = [&session, caption] {
        return caption.arg(plainCaption(qs(session.pool(session.currentPool()).name)));
    };
    parts.commands.add(menu, std::move(command));
}

}  // namespace

void addBufferMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&Buffer"));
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
        .add(menu, {"pin",
                    Ui::tr("&Pin in place"),
                    {{"P"}},
                    onSelected(pinInPlace, Ui::tr("Pin %1")),
                    canChange(&Abilities::pin, false)})
        ->setIconText(Ui::tr("Pin"));
    commands.add(menu, {"free",
                        Ui::tr("&Free"),
                        {{"U"}, {"Backspace"}},
                        onSelected(freeAll, Ui::tr("Free %1")),
                        canChange(&Abilities::free, true)});
    commands.add(menu, {"offset",
                        Ui::tr("Type an &offset"),
                        {{"O"}},
                        [&parts] { parts.workspace.editOffset(); },
                        can(&Abilities::pin)});
    commands.add(menu, {"versions",
                        Ui::tr("Set the &version count"),
                        {{"V"}},
                        [&parts] { parts.workspace.editVersions(); },
                        [&session, &selected] {
                            return !selected.empty() &&
                                   (abilitiesOf(session).versions ||
                                    takesCount(session.document.kernel(), session.selection.current()));
                        }});
    const auto locked = [&session, &selected] { return allLocked(session.document.situation(), selected); };
    commands.add(
        menu,
        {.id = "lock",
         .text = Ui::tr("&Lock"),
         .keys = {{"L"}},
         .run = [onSelected, locked] { onSelected(toggleLocks, locked() ? Ui::tr("Unlock %1") : Ui::tr("Lock %1"))(); },
         .enabled = can(&Abilities::pin),
         .caption = [locked] { return locked() ? Ui::tr("Un&lock") : Ui::tr("&Lock"); },
         .help = Ui::tr("No drag, fix or search moves a locked buffer")});
    menu->addSeparator();
    commands.add(menu, {"packLeft",
                        Ui::tr("Pa&ck left"),
                        {{"["}},
                        onSelected(packLeft, Ui::tr("Pack %1 left")),
                        can(&Abilities::pin)});
    commands.add(menu, {"packRight",
                        Ui::tr("Pack &right"),
                        {{"]"}},
                        onSelected(packRight, Ui::tr("Pack %1 right")),
                        can(&Abilities::pin)});
    commands
        .add(menu, {"swap",
                    Ui::tr("&Swap the two"),
                    {{"X"}},
                    onSelected(swapTwo, Ui::tr("Swap %1")),
                    [&session, &selected] {
                        return selected.size() == 2 &&
                               session.storage(selected.front()).pool == session.storage(selected.back()).pool;
                    }})
        ->setIconText(Ui::tr("Swap"));
    menu->addSeparator();
    addTieCommands(menu, parts);
}

void addPlanMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&Plan"));
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    Workspace& workspace = parts.workspace;
    commands.add(menu, {"nextProblem",
                        Ui::tr("Ne&xt problem"),
                        {{"F8"}},
                        [&workspace] { workspace.problems().step(1); },
                        commands.isOpen()});
    commands.add(menu, {"previousProblem",
                        Ui::tr("P&revious problem"),
                        {{"Shift+F8"}},
                        [&workspace] { workspace.problems().step(-1); },
                        commands.isOpen()});
    commands.add(menu, {"bestFix",
                        Ui::tr("&Apply the first fix"),
                        {{"Ctrl+."}},
                        [&workspace] { workspace.problems().applyBestFix(); },
                        commands.isOpen()});
    menu->addSeparator();
    commands.add(menu, {.id = "fit",
                        .text = Ui::tr("&Make it fit"),
                        .keys = {{"M"}},
                        .run = [&workspace] { workspace.makeItFit(kNoPool); },
                        .enabled = commands.isOpen(),
                        .help = Ui::tr("Search for the accepted plan that moves the fewest pins, and preview it")});
    addPoolCommand(menu, parts, {"fitPool", Ui::tr("Make the pool f&it"), {{"Shift+M"}}}, Ui::tr("Make %1 f&it"),
                   [&workspace](PoolId pool) { workspace.makeItFit(pool); });
    commands.add(
        menu, {.id = "keepOrder",
               .text = Ui::tr("Let the pins foll&ow the sizes"),
               .keys = {{"Ctrl+M"}},
               .run = [&workspace] { workspace.orderBar().keepOrder(); },
               .enabled = commands.isOpen(),
               .help = Ui::tr("Move each pin to the end of those below it, and keep their order and their sharing")});
    menu->addSeparator();
    addPoolCommand(menu, parts, {"selectPool", Ui::tr("&Select all of the pool")}, Ui::tr("&Select all of %1"),
                   [&session](PoolId pool) { session.selection.select(session.storagesIn(pool)); });
    addPoolCommand(
        menu, parts, {"pinPool", Ui::tr("Pi&n all of the pool"), {{"Shift+P"}}}, Ui::tr("Pi&n all of %1"),
        [&parts](PoolId pool) { arrange(parts, parts.session.storagesIn(pool), pinInPlace, Ui::tr("Pin %1")); });
    addPoolCommand(
        menu, parts, {"freePool", Ui::tr("Fr&ee all of the pool"), {{"Shift+U"}}}, Ui::tr("Fr&ee all of %1"),
        [&parts](PoolId pool) { arrange(parts, parts.session.storagesIn(pool), freeAll, Ui::tr("Free %1")); });
}

void addDesignMenu(QMenuBar& bar, const WindowParts& parts) {
    QMenu* menu = bar.addMenu(Ui::tr("&Design"));
    Commands& commands = parts.commands;
    const Session& session = parts.session;
    const auto isDesign = [&session] { return session.document.isDesign(); };
    const auto current = [&session] { return designIndexOf(session.document, session.selection.current()); };
    const auto hasCurrent = [current] { return current() >= 0; };
    const auto edit = [&parts](int index) { present(new BufferDialog(parts.session, index, &parts.window)); };
    commands.add(menu,
                 {"addBuffer", Ui::tr("&Add a buffer…"), {{"Ins"}, {"Ctrl+Shift+N"}}, [edit] { edit(-1); }, isDesign});
    commands
        .add(menu,
             {"editBuffer", Ui::tr("&Edit the buffer…"), {{"F2"}}, [edit, current] { edit(current()); }, hasCurrent})
        ->setIconText(Ui::tr("Edit…"));
    commands.add(menu, {"duplicate",
                        Ui::tr("&Duplicate"),
                        {{"Ctrl+D"}},
                        [&parts] { parts.say(duplicateSelected(parts.session)); },
                        hasCurrent});
    commands.add(
        menu,
        {"remove", Ui::tr("&Remove"), {{"Del"}}, [&parts] { parts.say(removeSelected(parts.session)); }, hasCurrent});
    commands.add(menu, {"earlier",
                        Ui::tr("Allocate ear&lier"),
                        {{"Alt+Up"}},
                        [&parts] { parts.say(reorderCurrent(parts.session, -1)); },
                        hasCurrent});
    commands.add(menu, {"later",
                        Ui::tr("Allocate la&ter"),
                        {{"Alt+Down"}},
                        [&parts] { parts.say(reorderCurrent(parts.session, 1)); },
                        hasCurrent});
    menu->addSeparator();
    commands.add(menu, {"palette",
                        Ui::tr("Go to the &palette"),
                        {{"Ctrl+9"}},
                        [&parts] { parts.workspace.goTo(Workspace::Place::Palette); },
                        isDesign});
    commands.add(menu, {.id = "simt",
                        .text = Ui::tr("Has &SIMT code"),
                        .run =
                            [&parts] {
                                Project project = parts.session.document.project();
                                project.design->simt = !project.design->simt;
                                parts.say(parts.session.document.reviseDesign(project, Ui::tr("Switch SIMT code")));
                            },
                        .enabled = isDesign,
                        .checked = [&session] { return session.document.reading()->design->simt; },
                        .help = Ui::tr("SIMT code reserves part of UB")});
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
