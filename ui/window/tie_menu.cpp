#include <QMenu>
#include <array>

#include "planner_core/placement/ties.h"
#include "ui/base/strings.h"
#include "ui/document/tie_edits.h"
#include "ui/ruler/wording.h"
#include "ui/window/menus.h"

// The commands that say how the selected buffers may share bytes.
namespace tileplan::ui {
namespace {

struct TieCommand {
    Tie::Kind kind;
    const char* id;
    const char* key;
    /// The menu's words; and the undo step's, with %1 for the buffers. Each to add it, and to remove it.
    std::array<QString, 2> captions;
    std::array<QString, 2> titles;
    QString help;
};

std::array<TieCommand, 4> tieCommands() {
    return {{
        {Tie::Kind::Alias,
         "alias",
         "Shift+A",
         {Ui::tr("Declare an &alias"), Ui::tr("Remove the &alias")},
         {Ui::tr("Declare an alias of %1"), Ui::tr("Remove the alias of %1")},
         Ui::tr("The selected buffers are names for the same data: they lie on the same bytes, and move as one")},
        {Tie::Kind::Share,
         "share",
         "Shift+S",
         {Ui::tr("Declare s&haring safe"), Ui::tr("Stop declaring s&haring safe")},
         {Ui::tr("Declare sharing safe for %1"), Ui::tr("Stop declaring sharing safe for %1")},
         Ui::tr("You know that the selected buffers can share bytes, so tileplan stops asking")},
        {Tie::Kind::Apart,
         "apart",
         "Shift+K",
         {Ui::tr("&Keep apart"), Ui::tr("Stop &keeping apart")},
         {Ui::tr("Keep %1 apart"), Ui::tr("Stop keeping %1 apart")},
         Ui::tr("The selected buffers may share no byte")},
        {Tie::Kind::Wait,
         "waits",
         "Shift+W",
         {Ui::tr("Add the missing &waits"), Ui::tr("Remove the added &waits")},
         {Ui::tr("Add the waits for %1"), Ui::tr("Remove the added waits for %1")},
         Ui::tr("Writing the plan inserts the waits that the accesses of the selected buffers need")},
    }};
}

TieSwitch switchFor(const Session& session, const TieCommand& command) {
    return session.selection.storages().empty()
               ? TieSwitch()
               : switchTies(session.document.situation(), command.kind, session.selection.storages());
}

void runTieCommand(const WindowParts& parts, const TieCommand& command) {
    Document& document = parts.session.document;
    const Kernel& kernel = document.kernel();
    const std::vector<StorageId>& selected = parts.session.selection.storages();
    TieSwitch made = switchFor(parts.session, command);
    const QString title = command.titles.at(made.removes ? 1 : 0).arg(namesOf(kernel, selected));
    std::vector<StorageId> moved;
    if (command.kind == Tie::Kind::Alias && !made.removes) {
        const Plan tied = applyChanges(kernel, document.plan(), made.changes);
        for (const Change& pin : joinAliases(kernel, tied, document.outcome())) {
            made.changes.push_back(pin);
            moved.push_back(pin.storage);
        }
    }
    if (document.apply(made.changes, title)) {
        parts.say(moved.empty()
                      ? title
                      : Ui::tr("%1. To put them on the same bytes, this pins %2.").arg(title, namesOf(kernel, moved)));
    }
}

}  // namespace

void addTieCommands(QMenu* menu, const WindowParts& parts) {
    const Session& session = parts.session;
    for (const TieCommand& command : tieCommands()) {
        parts.commands.add(
            menu, {.id = command.id,
                   .text = command.captions.front(),
                   .keys = {{command.key}},
                   .run = [&parts, command] { runTieCommand(parts, command); },
                   .enabled = [&session, command] { return !switchFor(session, command).changes.empty(); },
                   .caption = [&session,
                               command] { return command.captions.at(switchFor(session, command).removes ? 1 : 0); },
                   .help = command.help});
    }
}

}  // namespace tileplan::ui
