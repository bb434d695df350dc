#include "ui/panels/source_panel.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QUndoStack>
#include <algorithm>
#include <array>

#include "ui/base/strings.h"
#include "ui/theme/buffer_colours.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/find_bar.h"

namespace tileplan::ui {
namespace {

/// Each tinted line costs time at every repaint.
constexpr std::size_t kMostTints = 300;

/// Where the source names a storage for the plan's sake.
std::array<const SourcePos*, 3> placesOf(const Storage& storage) {
    return {&storage.where, &storage.entries.offsetWhere, &storage.entries.versionsWhere};
}

}  // namespace

SourcePanel::SourcePanel(const Session& session, const QList<QAction*>& actions)
    : Panel(session, "source"),
      caption_(makeParagraph({}, Emphasis::Muted)),
      view_(new CodeView("sourceView", Ui::tr("Source"))),
      findBar_(new FindBar(*view_, "findInSource", Ui::tr("Find in the source (/)"))) {
    for (QAction* action : actions) {
        findBar_->addWidget(makeLink(action));
    }
    caption_->setContentsMargins(12, 8, 12, 4);
    setFocusProxy(view_);
    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addWidget(findBar_);
    column->addWidget(caption_);
    column->addWidget(view_, 1);
    connect(view_, &CodeView::lineChosen, this, &SourcePanel::choose);
    connect(&selection(), &Selection::changed, this, &SourcePanel::followSelection);
    followSelection();
}

void SourcePanel::showLine(const SourcePos& where) {
    line_ = where;
    otherLine_ = 0;
    revealing_ = true;
    invalidate();
}

SourcePos SourcePanel::currentLine() {
    refreshIfStale();
    return {.line = view_->currentLine(), .file = file_.empty() ? document().sourcePath().string() : file_};
}

void SourcePanel::followSelection() {
    if (choosing_ || !document().isOpen()) {
        line_ = {.file = file_};
        invalidate();
        return;
    }
    const int problem = selection().problem();
    const std::vector<Diagnostic>& problems = document().outcome().diagnostics;
    if (problem >= 0 && problem < std::ssize(problems)) {
        const Diagnostic& shown = problems[static_cast<std::size_t>(problem)];
        // Of two accesses that no wait orders, the later is where the wait belongs.
        const bool isHazard = shown.steps && !shown.related.empty();
        showLine(isHazard ? shown.related.back().where : shown.where);
        otherLine_ = isHazard && shown.related.front().where.file == line_.file ? shown.related.front().where.line : 0;
    } else if (selection().current() != kNoStorage) {
        showLine(session().storage(selection().current()).where);
    } else {
        line_ = {};
        // A file that was just opened shows its first allocation.
        revealing_ = !document().undoStack().canUndo() && loadedFor_.lock() != document().reading();
        invalidate();
    }
}

void SourcePanel::refresh() {
    if (document().isDragging() && !revealing_) {
        return;
    }
    if (loadedFor_.lock() != document().reading() || line_.file != file_) {
        load(line_.file);
    }
    mark();
    if (std::exchange(revealing_, false)) {
        const std::vector<Storage>& storages = document().kernel().storages;
        const auto own = std::ranges::find_if(storages, [](const Storage& one) { return one.where.file.empty(); });
        view_->reveal(
            line_.line > 0 ? line_.line : (own != storages.end() ? own->where : document().kernel().where).line,
            std::exchange(otherLine_, 0));
    }
}

void SourcePanel::load(const std::string& file) {
    file_ = file;
    loadedFor_ = document().reading();
    const SourceFile* own = document().reading()->opened.program->source();
    QString caption = qs(file);
    QString text;
    if (own == nullptr) {
        caption = document().isDesign() ? Ui::tr("A design has no source yet. Its code is under “Code”.")
                  : document().reading()->opened.missing == Missing::Kernel ? Ui::tr("The kernel is not in the source.")
                                                                            : Ui::tr("The source is not there.");
    } else if (file.empty()) {
        text = qs(own->text);
    } else {
        try {
            text = qs(loadSource(file).text);
        } catch (const InputError& error) {
            caption = qs(error.shown());
        }
    }
    setOptionalText(caption_, caption);
    view_->setCode(text, !text.isEmpty());
    findBar_->findAgain();
}

void SourcePanel::mark() {
    const Kernel& kernel = document().kernel();
    const BufferColours colours(kernel);
    std::map<int, QColor> dots;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        if (const SourcePos& where = session().storage(id).where; where.file == file_) {
            dots.emplace(where.line, colours.of(id, themeOf(palette())));
        }
    }
    view_->setDots(std::move(dots));

    std::map<int, ToneRole> tints;
    for (const StorageId id : selection().storages()) {
        for (const SourcePos* where : placesOf(session().storage(id))) {
            if (where->file == file_ && tints.size() < kMostTints) {
                tints[where->line] = &Theme::accent;
            }
        }
    }
    tints[line_.line] = &Theme::accent;
    if (const int index = selection().problem(); index >= 0) {
        const Diagnostic& problem = document().outcome().diagnostics[static_cast<std::size_t>(index)];
        const auto tint = [&](const SourcePos& where) {
            if (where.file == file_) {
                tints[where.line] = problem.severity == Severity::Error ? &Theme::error : &Theme::warning;
            }
        };
        if (problem.steps) {
            std::ranges::for_each(problem.related, tint, &RelatedLine::where);
        } else {
            tint(problem.where);
        }
    }
    view_->setTints(std::move(tints));
}

void SourcePanel::choose(int line) {
    std::vector<StorageId> found;
    for (StorageId id = 0; id < std::ssize(document().kernel().storages); ++id) {
        if (std::ranges::any_of(placesOf(session().storage(id)),
                                [&](const SourcePos* where) { return where->line == line && where->file == file_; })) {
            found.push_back(id);
        }
    }
    if (!found.empty()) {
        const QScopedValueRollback guard(choosing_, true);
        selection().select(std::move(found));
    }
}

}  // namespace tileplan::ui
