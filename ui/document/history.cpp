#include "ui/document/history.h"

namespace tileplan::ui {
namespace {

struct UndoStep : QUndoCommand {
    void undo() override { restore(before); }
    void redo() override { restore(after); }
    int id() const override { return gesture == 0 ? -1 : gesture; }
    bool mergeWith(const QUndoCommand* next) override {
        after = static_cast<const UndoStep*>(next)->after;
        setText(next->text());
        setObsolete(*before->subject == *after->subject);
        return true;
    }

    int gesture = 0;
    History::Restore restore;
    std::shared_ptr<Revision> before;
    std::shared_ptr<Revision> after;
};

/// Those parts of the source's `entries` that `written` replaces.
Edits reversalOf(const Edits& entries, const Edits& written) {
    Edits reversal;
    for (const auto& [name, edit] : written) {
        if (const auto own = entries.find(name); own != entries.end()) {
            reversal[name] = {edit.setsOffset, own->second.offset, edit.setsVersions, own->second.versions};
            for (const auto& [tie, isSet] : edit.ties) {
                reversal[name].ties[tie] = own->second.ties.contains(tie);
            }
        }
    }
    return reversal;
}

void addBeneath(Edits& edits, const Edits& beneath) {
    for (const auto& [name, lower] : beneath) {
        if (lower.setsOffset && !edits[name].setsOffset) {
            edits[name].setsOffset = true;
            edits[name].offset = lower.offset;
        }
        if (lower.setsVersions && !edits[name].setsVersions) {
            edits[name].setsVersions = true;
            edits[name].versions = lower.versions;
        }
        for (const auto& tie : lower.ties) {
            if (tie.first.first != Tie::Kind::Wait) {
                edits[name].ties.insert(tie);
            }
        }
    }
}

}  // namespace

Edits entriesOf(const Kernel& kernel) {
    Edits entries;
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        const Choice& own = kernel.sourcePlan.choices[id];
        entries[kernel.storages[id].name] = {true, own.offset, true, own.versions};
    }
    for (const auto& [kind, first, second] : kernel.sourcePlan.ties) {
        const auto [name, other] = std::minmax(kernel.storages[first].name, kernel.storages[second].name);
        entries[name].ties[{kind, other}] = true;
    }
    return entries;
}

Edits withSameChange(Edits edits, Edits before, Edits after) {
    for (const auto& entry : before) {
        after.try_emplace(entry.first);
    }
    for (const auto& [name, now] : after) {
        const Edit& was = before[name];
        Edit& edit = edits[name];
        if (was.setsOffset != now.setsOffset || was.offset != now.offset) {
            edit.setsOffset = now.setsOffset;
            edit.offset = now.offset;
        }
        if (was.setsVersions != now.setsVersions || was.versions != now.versions) {
            edit.setsVersions = now.setsVersions;
            edit.versions = now.versions;
        }
        edit.locked = was.locked == now.locked ? edit.locked : now.locked;
        edit.unlimits = was.unlimits == now.unlimits ? edit.unlimits : now.unlimits;
        std::erase_if(edit.ties, [&, &ties = now.ties](const auto& tie) {
            return was.ties.contains(tie.first) && !ties.contains(tie.first);
        });
        for (const auto& [tie, isSet] : now.ties) {
            if (!was.ties.contains(tie) || was.ties.at(tie) != isSet) {
                edit.ties[tie] = isSet;
            }
        }
        if (edit == Edit{}) {
            edits.erase(name);
        }
    }
    return edits;
}

History::History(Restore restore) : restore_(std::move(restore)) {
    stack_.setUndoLimit(kMaxSteps);
}

void History::push(std::shared_ptr<Revision> before, std::shared_ptr<Revision> after, const QString& title,
                   int gesture) {
    auto* step = new UndoStep;
    step->gesture = gesture;
    step->setText(title);
    step->restore = restore_;
    step->before = std::move(before);
    step->after = std::move(after);
    stack_.push(step);
}

void History::rebase(const Subject& subject, const Edits& entries, const Edits& written, const Defines& replaced) {
    const Edits reversal = reversalOf(entries, written);
    SharedEdits previous;
    const auto revise = [&](Revision& revision) {
        if (revision.subject->request.kernel == subject.request.kernel) {
            Edits edits = revision.edits.whole();
            // A computed entry had another value under other parameters.
            addBeneath(edits,
                       *revision.subject == subject ? reversal : reversalOf(revision.sourceEntries.whole(), written));
            previous = revision.edits = SharedEdits(edits, previous);
            Subject earlier = *revision.subject;
            earlier.request.defines.insert(replaced.begin(), replaced.end());
            revision.subject =
                earlier == *revision.subject ? revision.subject : std::make_shared<const Subject>(earlier);
        }
    };
    const Revision* last = nullptr;
    for (int index = 0; index < stack_.count(); ++index) {
        const auto* step = static_cast<const UndoStep*>(stack_.command(index));
        // A step mostly starts from the revision that the one before it made.
        if (step->before.get() != last) {
            revise(*step->before);
        }
        revise(*step->after);
        last = step->after.get();
    }
}

}  // namespace tileplan::ui
