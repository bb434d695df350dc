#include "ui/ruler/ruler_accessible.h"

#include <QAccessibleWidget>
#include <QScrollBar>
#include <map>

#include "ui/base/strings.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// The index of the current storage's block, or -1.
int currentBlock(const RulerState& state) {
    const Block* block = state.selection.empty() ? nullptr : state.outcome.blockOf(state.selection.back());
    return block == nullptr ? -1 : static_cast<int>(block - state.outcome.blocks.data());
}

/// One of Outcome::blocks, in whichever kernel the view shows.
class AccessibleBlock : public QAccessibleInterface {
public:
    AccessibleBlock(RulerView& view, int index) : view_(view), index_(index) {}

    int index() const { return index_; }
    bool isValid() const override { return index_ < std::ssize(view_.state().outcome.blocks); }
    QObject* object() const override { return nullptr; }
    QWindow* window() const override { return parent()->window(); }
    QAccessibleInterface* parent() const override { return QAccessible::queryAccessibleInterface(&view_); }
    QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
    QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}

    QString text(QAccessible::Text kind) const override {
        if (!isValid() || (kind != QAccessible::Name && kind != QAccessible::Description)) {
            return {};
        }
        const Situation shown = view_.scene().shown();
        const Block& block = shown.outcome.blocks[index_];
        const QStringList facts = describe(shown, block, view_.state().options.format);
        const QString pool = oneLine(shown.kernel.pools[shown.kernel.storages[block.storage].pool].name);
        return kind == QAccessible::Name ? Ui::tr("%1, in %2, %3").arg(facts[0], pool, facts[1])
                                         : facts.mid(2).join(u' ');
    }

    QRect rect() const override {
        const QRect local = isValid() ? view_.blockRect(storage()) : QRect();
        return local.isNull() ? local : local.translated(view_.viewport()->mapToGlobal(QPoint()));
    }

    QAccessible::State state() const override {
        QAccessible::State state;
        state.invalid = !isValid();
        state.selectable = true;
        state.focusable = true;
        state.selected = isValid() && view_.scene().isSelected(storage());
        state.focused = view_.hasFocus() && currentBlock(view_.state()) == index_;
        return state;
    }

private:
    StorageId storage() const { return view_.state().outcome.blocks[index_].storage; }

    RulerView& view_;
    int index_;
};

class AccessibleRulers : public QAccessibleWidget {
public:
    explicit AccessibleRulers(RulerView* view) : QAccessibleWidget(view, QAccessible::List) {}
    ~AccessibleRulers() override {
        for (const auto& [index, id] : children_) {
            QAccessible::deleteAccessibleInterface(id);
        }
    }

    int childCount() const override { return static_cast<int>(view().state().outcome.blocks.size()); }

    QAccessibleInterface* child(int index) const override {
        if (index < 0 || index >= childCount()) {
            return nullptr;
        }
        if (!children_.contains(index)) {
            children_[index] = QAccessible::registerAccessibleInterface(new AccessibleBlock(view(), index));
        }
        return QAccessible::accessibleInterface(children_[index]);
    }

    int indexOfChild(const QAccessibleInterface* child) const override {
        const auto* block = dynamic_cast<const AccessibleBlock*>(child);
        return block == nullptr ? -1 : block->index();
    }

    QAccessibleInterface* childAt(int x, int y) const override {
        const QPoint point = view().viewport()->mapFromGlobal(QPoint(x, y));
        const Hit hit = view().scene().hitAt(point + QPoint(0, view().verticalScrollBar()->value()));
        return hit.kind == Hit::Kind::Block ? child(hit.index) : nullptr;
    }

    QAccessibleInterface* focusChild() const override {
        return view().hasFocus() ? child(currentBlock(view().state())) : nullptr;
    }

private:
    RulerView& view() const { return *qobject_cast<RulerView*>(object()); }

    mutable std::map<int, QAccessible::Id> children_;
};

QAccessibleInterface* makeAccessible(const QString& /*className*/, QObject* object) {
    auto* view = qobject_cast<RulerView*>(object);
    return view == nullptr ? nullptr : new AccessibleRulers(view);
}

}  // namespace

void installRulerAccessibility() {
    QAccessible::installFactory(makeAccessible);
}

void announceCurrentBuffer(RulerView& view) {
    if (const int block = currentBlock(view.state()); QAccessible::isActive() && view.hasFocus() && block >= 0) {
        for (const QAccessible::Event kind : {QAccessible::NameChanged, QAccessible::Focus}) {
            QAccessibleEvent event(&view, kind);
            event.setChild(block);
            QAccessible::updateAccessibility(&event);
        }
    }
}

}  // namespace tileplan::ui
