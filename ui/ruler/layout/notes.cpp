#include <algorithm>
#include <cmath>

#include "ui/base/strings.h"
#include "ui/ruler/layout/labels.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// Past these, the heading's count and the list of problems tell the rest.
constexpr int kErrorRows = 4;
constexpr int kWarningRows = 2;
constexpr std::size_t kMostNotesTried = 12;
constexpr double kNoteGap = 6;

class NotePlacer {
public:
    NotePlacer(const RulerContext& context, const PoolModel& model, PoolLayout& layout)
        : context_(context),
          model_(model),
          layout_(layout),
          top_(layout.bottom + 6),
          height_(context.type.height(Face::Small) + 5) {}

    /// False if it would need more than `rows` rows.
    bool place(int index, int rows) {
        Label note = noteFor(index);
        if (!placeBesideParked(note) && !placeInRow(note, rows)) {
            return false;
        }
        // Across a legend or the lifetimes, a leader would only be in the way.
        if (note.anchor && note.anchor->y() <= layout_.bar.bottom() &&
            (layout_.timeline || std::ranges::count(layout_.labels, Label::Kind::Entry, &Label::kind) > 0)) {
            note.anchor.reset();
        }
        layout_.bottom = std::max(layout_.bottom, note.rect.bottom());
        layout_.labels.push_back(std::move(note));
        return true;
    }

private:
    const Parked* parkedFor(const Diagnostic& problem) const {
        const auto parked = std::ranges::find_if(model_.parked, [&](const Parked& candidate) {
            return problem.code == Code::NoRoom && context_.block(candidate.block).storage == problem.storages.front();
        });
        return parked == model_.parked.end() ? nullptr : &*parked;
    }

    QString textFor(const Diagnostic& problem) const {
        QString text = caption(context_.shown, problem, context_.format());
        if (const Parked* parked = parkedFor(problem)) {
            text = labelled(text, parked->hole.empty()
                                      ? Ui::tr("the pool is full")
                                      : Ui::tr("%1 longer than the largest hole")
                                            .arg(sizeText(parked->range.end - parked->hole.end, context_.format())));
        }
        return text;
    }

    const Block* firstBlock(const Diagnostic& problem) const {
        if (problem.storages.empty()) {
            return nullptr;
        }
        const StorageId tile = context_.shown.kernel.storages[problem.storages[0]].scale.tile;
        return context_.shown.outcome.blockOf(tile == kNoStorage ? problem.storages[0] : tile);
    }

    std::optional<Loupe> loupeFor(const Diagnostic& problem) const {
        const Block* block = firstBlock(problem);
        if (problem.code != Code::Misaligned || block == nullptr || !block->offset) {
            return std::nullopt;
        }
        const ByteRange legal = faultyBytes(context_.shown, problem, *block);
        Loupe loupe{addressText(legal.begin, context_.format()), addressText(legal.end, context_.format()),
                    static_cast<double>(*block->offset - legal.begin) / std::max<Bytes>(legal.size(), 1)};
        loupe.width = context_.type.width(Face::Small, loupe.below) + context_.type.width(Face::Small, loupe.above) +
                      kLoupeRuler + 6 * kLabelSpace;
        return loupe;
    }

    /// The bytes at fault, or else the start of the block.
    std::optional<QPointF> anchorFor(const Diagnostic& problem) const {
        const Block* block = firstBlock(problem);
        const QRectF rect = block == nullptr ? QRectF() : layout_.rectOf(context_.shown.outcome, block->storage);
        const bool seated = block == nullptr || block->range();
        if (problem.range && problem.code != Code::Misaligned && seated) {
            return layout_.axis.shows(*problem.range)
                       ? std::optional(
                             QPointF(layout_.span(*problem.range, layout_.bar).center().x(), layout_.bar.bottom()))
                       : std::nullopt;
        }
        if (rect.isNull()) {
            return std::nullopt;
        }
        const double inset = problem.code == Code::Misaligned ? 0 : std::min(kLabelLead / 2 + 1, rect.width() / 2);
        return QPointF(rect.left() + inset, rect.bottom());
    }

    Label noteFor(int index) const {
        const Diagnostic& problem = context_.problem(index);
        Label note{.kind = Label::Kind::Note, .anchor = anchorFor(problem), .problem = index};
        note.loupe = loupeFor(problem);
        const double frame = kLabelLead + 2 + kLabelTail + (note.loupe ? note.loupe->width : 0);
        note.text = context_.type.fitted(Face::SmallBold, textFor(problem), layout_.axis.width - frame);
        note.rect.setSize({std::ceil(frame + context_.type.width(Face::SmallBold, note.text)), height_});
        return note;
    }

    bool isClear(const QRectF& rect) const {
        const QRectF padded = rect.adjusted(1 - kNoteGap, 0, kNoteGap - 1, 0);
        return std::ranges::none_of(layout_.labels, [&](const Label& label) { return label.rect.intersects(padded); });
    }

    bool placeBesideParked(Label& note) const {
        const Diagnostic& problem = context_.problem(note.problem);
        if (parkedFor(problem) == nullptr || !note.anchor) {
            return false;
        }
        const QRectF block = layout_.rectOf(context_.shown.outcome, problem.storages[0]);
        for (const double left : {block.right() + kNoteGap, block.left() - kNoteGap - note.rect.width()}) {
            note.rect.moveTopLeft({left, block.center().y() - height_ / 2});
            if (left >= layout_.axis.left && note.rect.right() <= layout_.axis.right() && isClear(note.rect)) {
                note.anchor.reset();
                return true;
            }
        }
        return false;
    }

    bool placeInRow(Label& note, int rows) const {
        const Axis& axis = layout_.axis;
        const bool pastTheEnd = context_.problem(note.problem).range >= ByteRange{std::lround(axis.window.end()), 0};
        const double x = note.anchor ? note.anchor->x() : pastTheEnd ? axis.right() : axis.left;
        for (int row = 0; row < rows; ++row) {
            // It reads on from its anchor, or else leads up to it.
            for (const double wanted : {x - kLabelLead / 2 - 1, x + kLabelLead / 2 - note.rect.width()}) {
                note.rect.moveTopLeft({std::max(axis.left, std::min(wanted, axis.right() - note.rect.width())),
                                       top_ + row * (height_ + 3)});
                if (isClear(note.rect)) {
                    return true;
                }
            }
        }
        return false;
    }

    const RulerContext& context_;
    const PoolModel& model_;
    PoolLayout& layout_;
    double top_;
    double height_;
};

}  // namespace

void placeNotes(const RulerContext& context, const PoolModel& model, PoolLayout& layout) {
    NotePlacer placer(context, model, layout);
    bool highlightIsOwed = std::ranges::binary_search(model.problems, context.highlighted());
    for (std::size_t i = 0; i < std::min(model.problems.size(), kMostNotesTried); ++i) {
        const int index = model.problems[i];
        const bool isError = context.problem(index).severity == Severity::Error;
        if (placer.place(index, isError ? kErrorRows : kWarningRows) && index == context.highlighted()) {
            highlightIsOwed = false;
        }
    }
    // Last, so that highlighting a problem moves no other note.
    if (highlightIsOwed) {
        placer.place(context.highlighted(), kErrorRows + 1);
    }
}

}  // namespace tileplan::ui
