#include "ui/ruler/input/ruler_keys.h"

#include <QKeyEvent>
#include <algorithm>

#include "ui/base/strings.h"
#include "ui/ruler/ruler_help.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr double kKeyZoom = 1.5;
constexpr double kKeyPan = 0.15;
/// In alignments.
constexpr int kLongNudge = 16;

StorageId currentOf(const RulerView& view) {
    const std::vector<StorageId>& selection = view.state().selection;
    const bool drawn = !selection.empty() && view.state().kernel->storages[selection.back()].pool != kNoPool;
    return drawn ? selection.back() : kNoStorage;
}

PoolId poolOf(const RulerView& view, StorageId storage) {
    return view.state().kernel->storages[storage].pool;
}

void goTo(RulerView& view, StorageId storage, bool extend = false) {
    std::vector<StorageId> selection = extend ? view.state().selection : std::vector<StorageId>();
    // Going back the way that the selection grew shrinks it.
    if (selection.size() > 1 && selection[selection.size() - 2] == storage) {
        selection.pop_back();
    }
    std::erase(selection, storage);
    selection.push_back(storage);
    emit view.selectionRequested(selection);
    view.reveal(storage);
}

/// `by` is 1 or -1; more goes to an end.
void step(RulerView& view, int by, bool extend = false) {
    const std::vector<StorageId> order = readingOrder(view.scene().shown().outcome);
    if (!order.empty()) {
        const auto current = std::ranges::find(order, currentOf(view));
        const auto from = current != order.end() ? current - order.begin() : by > 0 ? -1 : std::ssize(order);
        goTo(view, order[std::clamp<std::ptrdiff_t>(from + by, 0, std::ssize(order) - 1)], extend);
    }
}

void stepPool(RulerView& view, int by) {
    std::vector<StorageId> firsts = readingOrder(view.scene().shown().outcome);
    const auto pool = [&](StorageId id) { return poolOf(view, id); };
    firsts.erase(std::ranges::unique(firsts, {}, pool).begin(), firsts.end());
    if (currentOf(view) == kNoStorage) {
        step(view, 1);
        return;
    }
    const auto from = std::ranges::find(firsts, pool(currentOf(view)), pool) - firsts.begin();
    goTo(view, firsts[std::clamp<std::ptrdiff_t>(from + by, 0, std::ssize(firsts) - 1)]);
}

void selectPool(RulerView& view) {
    std::vector<StorageId> all = readingOrder(view.state().outcome);
    if (const StorageId current = currentOf(view); current != kNoStorage) {
        std::erase_if(all, [&](StorageId id) { return id == current || poolOf(view, id) != poolOf(view, current); });
        all.push_back(current);
    }
    emit view.selectionRequested(all);
}

/// `steps` alignments; with `toFreePlace`, only its sign counts.
void nudge(RulerView& view, int steps, bool toFreePlace = false) {
    const StorageId current = currentOf(view);
    if (current == kNoStorage) {
        step(view, 1);
        return;
    }
    const RulerState& state = view.state();
    const Situation now{*state.kernel, state.plan, state.outcome};
    if (const QString refusal = whyImmovable(now, current); !refusal.isEmpty()) {
        emit view.refused(refusal);
        return;
    }
    const std::optional<Bytes> from = now.outcome.blockOf(current)->offset;
    const Bytes alignment = now.kernel.pools[poolOf(view, current)].alignment;
    std::optional<Bytes> to;
    if (toFreePlace || !from) {
        to = nextFreePlace(now, current, steps > 0 ? Direction::Up : Direction::Down);
        // A block with no room can still be put on the ruler, and be moved from there.
        to = to || from ? to : 0;
    } else {
        const Bytes aligned = steps > 0 ? roundDown(*from, alignment) : roundUp(*from, alignment);
        to = std::clamp<Bytes>(aligned + steps * alignment, 0, kMaxBytes);
    }
    if (!to || to == from) {
        emit view.refused(
            (steps > 0 ? Ui::tr("There is no higher place for %1.") : Ui::tr("There is no lower place for %1."))
                .arg(nameOf(now.kernel, current)));
        return;
    }
    std::vector<StorageId> moving = from ? state.selection : std::vector{current};
    std::erase_if(moving, [&](StorageId id) { return poolOf(view, id) != poolOf(view, current); });
    emit view.changesRequested(
        from ? moveBy(now, moving, *to - *from) : std::vector<Change>{{Change::Kind::Pin, current, *to}},
        Ui::tr("Move %1").arg(subjectOf(now.kernel, moving)));
    view.reveal(current);
}

void editOffset(RulerView& view) {
    if (const StorageId current = currentOf(view); current != kNoStorage) {
        emit view.offsetEditRequested(current);
    }
}

struct Binding {
    std::vector<QKeyCombination> keys;
    /// Given the index of the key.
    void (*action)(RulerView& view, int which);
    /// For Ui::tr().
    const char* effect;
};

/// Of a pair of keys, the first goes down and the second up.
int signOf(int which) {
    return which % 2 == 0 ? -1 : 1;
}

const std::vector<Binding>& bindings() {
    using enum Qt::Key;
    static const std::vector<Binding> all{
        {{Key_Up, Key_Down},
         [](RulerView& view, int i) { step(view, signOf(i)); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Select the previous or next buffer")},
        {{Qt::SHIFT | Key_Up, Qt::SHIFT | Key_Down},
         [](RulerView& view, int i) { step(view, signOf(i), true); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Add the previous or next buffer to the selection")},
        {{Key_PageUp, Key_PageDown},
         [](RulerView& view, int i) { stepPool(view, signOf(i)); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Go to the previous or next pool")},
        {{Key_Home, Key_End},
         [](RulerView& view, int i) { step(view, signOf(i) * kMaxStorages); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Select the first or last buffer")},
        {{Qt::CTRL | Key_A},
         [](RulerView& view, int) { selectPool(view); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Select all of the pool")},
        {{Key_Left, Key_Right},
         [](RulerView& view, int i) { nudge(view, signOf(i)); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Move by the alignment")},
        {{Qt::SHIFT | Key_Left, Qt::SHIFT | Key_Right},
         [](RulerView& view, int i) { nudge(view, signOf(i) * kLongNudge); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Move by 16 times the alignment")},
        {{Qt::CTRL | Key_Left, Qt::CTRL | Key_Right},
         [](RulerView& view, int i) { nudge(view, signOf(i), true); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Move to the next free place")},
        {{Key_Return, Key_Enter},
         [](RulerView& view, int) { editOffset(view); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Type an offset")},
        {{Key_W, Key_S, Key_Plus, Key_Minus, Key_Equal},
         [](RulerView& view, int i) { view.zoomBy(signOf(i) < 0 ? kKeyZoom : 1 / kKeyZoom); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Zoom in or out")},
        {{Key_A, Key_D},
         [](RulerView& view, int i) { view.panBy(signOf(i) * kKeyPan); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Pan")},
        {{Key_F},
         [](RulerView& view, int) { view.zoomToSelection(); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Zoom to the selection")},
        {{Key_0},
         [](RulerView& view, int) { view.resetZoom(); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Show whole pools")},
        {{Key_T},
         [](RulerView& view, int) { view.setUnfolded(view.currentPool(), !view.isUnfolded(view.currentPool())); },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Unfold the pool into program order, or fold it")},
        {{Key_C},
         [](RulerView& view, int) {
             view.setCollapsed(view.currentPool(), !view.scene().isCollapsed(view.currentPool()));
         },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Collapse the pool, or show it")},
        {{Key_Z},
         [](RulerView& view, int) {
             view.setWholePool(view.scene().wholePool() == kNoPool ? view.currentPool() : kNoPool);
         },
         QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Give the pool the whole window, or end that")},
    };
    return all;
}

/// The binding, and the index of the key in it.
std::pair<const Binding*, int> lookUp(const QKeyEvent& event) {
    // Some layouts need Shift for a sign or a digit.
    const bool symbol = event.key() < Qt::Key_A;
    const Qt::KeyboardModifiers skippedError = symbol ? Qt::KeypadModifier | Qt::ShiftModifier : Qt::KeypadModifier;
    const QKeyCombination pressed(event.modifiers() & ~skippedError, static_cast<Qt::Key>(event.key()));
    for (const Binding& binding : bindings()) {
        if (const auto key = std::ranges::find(binding.keys, pressed); key != binding.keys.end()) {
            return {&binding, static_cast<int>(key - binding.keys.begin())};
        }
    }
    return {nullptr, 0};
}

}  // namespace

bool isRulerKey(const QKeyEvent& event) {
    return lookUp(event).first != nullptr;
}

bool pressRulerKey(RulerView& view, const QKeyEvent& event) {
    const auto [binding, which] = lookUp(event);
    // In a drag, letters zoom and pan, and nothing else may touch the plan or the selection.
    const bool navigates = event.key() < Qt::Key_Escape && !event.modifiers().testFlag(Qt::ControlModifier);
    if (binding == nullptr || !view.state().kernel || (view.isDragging() && !navigates)) {
        return false;
    }
    binding->action(view, which);
    return true;
}

std::vector<RulerGesture> rulerGestures() {
    std::vector<RulerGesture> gestures;
    for (const Binding& binding : bindings()) {
        QStringList keys;
        for (const QKeyCombination key : binding.keys) {
            keys << QKeySequence(key).toString(QKeySequence::NativeText);
        }
        gestures.push_back({keys.join(QLatin1String(", ")), Ui::tr(binding.effect)});
    }
    gestures.insert(gestures.end(),
                    {
                        {"Esc", Ui::tr("Abort a drag, or select nothing")},
                        {Ui::tr("Drag a buffer"), Ui::tr("Pin it there; hold Ctrl or Alt to invert snapping")},
                        {Ui::tr("Drag a buffer's right edge"),
                         Ui::tr("Change the parameter of its first axis; with Shift, of its last")},
                        {Ui::tr("Ctrl+click, drag a band"), Ui::tr("Select several buffers")},
                        {Ui::tr("Wheel, pinch"), Ui::tr("Zoom at the pointer")},
                        {Ui::tr("Shift+wheel, drag the scale"), Ui::tr("Pan")},
                    });
    return gestures;
}

}  // namespace tileplan::ui
