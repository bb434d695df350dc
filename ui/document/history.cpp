#include "ui/document/history.h"

namespace tileplan::ui {
namespace {

struct UndoStep : QUndoCommand {
    void undo() override { restore(before); }
    void redo() override { restore(after); }

    History::Restore restore;
    std::shared_ptr<Revision> before;
    std::shared_ptr<Revision> after;
};

/// Edits that bring back the kernel's own entries wherever `written` replaces them.
Edits reversalOf(const Kernel& kernel, const Edits& written) {
    Edits reversal;
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        if (const auto edit = written.find(kernel.storages[id].name); edit != written.end()) {
            const Choice& own = kernel.sourcePlan.choices[id];
            reversal[edit->first] = {.setsOffset = edit->second.setsOffset,
                                     .offset = own.offset,
                                     .setsVersions = edit->second.setsVersions,
                                     .versions = own.versions};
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
    }
}

}  // namespace

History::History(Restore restore) : restore_(std::move(restore)) {
    stack_.setUndoLimit(kMaxSteps);
}

void History::push(std::shared_ptr<Revision> before, std::shared_ptr<Revision> after, const QString& title) {
    auto* step = new UndoStep;
    step->setText(title);
    step->restore = restore_;
    step->before = std::move(before);
    step->after = std::move(after);
    stack_.push(step);
}

void History::rebase(const Reading& reading, const Edits& written) {
    const Edits reversal = reversalOf(*reading.kernel, written);
    SharedEdits previous;
    const auto revise = [&](Revision& revision) {
        if (revision.subject->request.kernel == reading.request.kernel) {
            Edits edits = revision.edits.whole();
            addBeneath(edits, reversal);
            previous = revision.edits = SharedEdits(edits, previous);
        }
    };
    for (int index = 0; index < stack_.count(); ++index) {
        const auto* step = static_cast<const UndoStep*>(stack_.command(index));
        // Each later step starts from the revision that the one before it made.
        if (index == 0) {
            revise(*step->before);
        }
        revise(*step->after);
    }
}

}  // namespace tileplan::ui
