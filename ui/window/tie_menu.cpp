#include <QMenu>
#include <array>

#include "planner_core/placement/ties.h"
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
    std::array<const char*, 2> captions;
    std::array<const char*, 2> titles;
    const char* help;
};

constexpr std::array<TieCommand, 4> kTieCommands{{
    {Tie::Kind::Alias,
     "alias",
     "Shift+A",
     {"Declare an &alias", "Remove the &alias"},
     {"Declare an alias of %1", "Remove the alias of %1"},
     "The selected buffers are names for the same data: they lie on the same bytes, and move as one"},
    {Tie::Kind::Share,
     "share",
     "Shift+S",
     {"Declare s&haring safe", "Stop declaring s&haring safe"},
     {"Declare sharing safe for %1", "Stop declaring sharing safe for %1"},
     "You know that the selected buffers can share bytes, so tileplan stops asking"},
    {Tie::Kind::Apart,
     "apart",
     "Shift+K",
     {"&Keep apart", "Stop &keeping apart"},
     {"Keep %1 apart", "Stop keeping %1 apart"},
     "The selected buffers may share no byte"},
    {Tie::Kind::Wait,
     "waits",
     "Shift+W",
     {"Add the missing &waits", "Remove the added &waits"},
     {"Add the waits for %1", "Remove the added waits for %1"},
     "Writing the plan inserts the waits that the accesses of the selected buffers need"},
}};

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
    const QString title = QString(command.titles.at(made.removes ? 1 : 0)).arg(namesOf(kernel, selected));
    std::vector<StorageId> moved;
    if (command.kind == Tie::Kind::Alias && !made.removes) {
        const Plan tied = applyChanges(kernel, document.plan(), made.changes);
        for (const Change& pin : joinAliases(kernel, tied, document.outcome())) {
            made.changes.push_back(pin);
            moved.push_back(pin.storage);
        }
    }
    if (document.apply(made.changes, title)) {
        parts.say(moved.empty() ? title
                                : title + ". To put them on the same bytes, this pins " + namesOf(kernel, moved) + '.');
    }
}

}  // namespace

void addTieCommands(QMenu* menu, const WindowParts& parts) {
    const Session& session = parts.session;
    for (const TieCommand& command : kTieCommands) {
        parts.commands.add(
            menu, {.id = command.id,
                   .text = command.captions.front(),
                   .keys = {{command.key}},
                   .run = [&parts, &command] { runTieCommand(parts, command); },
                   .enabled = [&session, &command] { return !switchFor(session, command).changes.empty(); },
                   .caption = [&session,
                               &command] { return command.captions.at(switchFor(session, command).removes ? 1 : 0); },
                   .help = command.help});
    }
}

}  // namespace tileplan::ui
