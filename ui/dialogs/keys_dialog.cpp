#include "ui/dialogs/keys_dialog.h"

#include <QGridLayout>
#include <QMenu>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>

#include "ui/base/strings.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/ruler/ruler_help.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

struct Section {
    QString title;
    std::vector<RulerGesture> keys;
};

void collect(const QMenu& menu, std::vector<RulerGesture>& keys) {
    for (const QAction* action : menu.actions()) {
        if (const QMenu* inner = QMenu::menuInAction(action)) {
            collect(*inner, keys);
        } else if (!action->shortcut().isEmpty()) {
            keys.push_back({action->shortcut().toString(QKeySequence::NativeText), action->whatsThis()});
        }
    }
}

void addSection(QGridLayout& grid, const Section& section) {
    QLabel* title = makeLabel(section.title, Emphasis::Heading);
    title->setContentsMargins(0, 8, 0, 2);
    grid.addWidget(title, grid.rowCount(), 0, 1, 2);
    for (const RulerGesture& key : section.keys) {
        const int row = grid.rowCount();
        QLabel* input = makeLabel(key.input, Emphasis::Muted);

        grid.addWidget(input, row, 0, Qt::AlignTop);
        grid.addWidget(makeParagraph(key.effect), row, 1);
    }
}

}  // namespace

void showKeys(const QMenuBar& menus, QWidget* parent) {
    constexpr std::size_t kRowsInColumn = 34;
    std::vector<Section> sections{{Ui::tr("On the rulers"), rulerGestures()}};
    for (const QAction* entry : menus.actions()) {
        collect(*QMenu::menuInAction(entry), sections.emplace_back(Section{withoutMnemonic(entry->text()), {}}).keys);
    }
    auto* content = new QWidget;
    QBoxLayout* columns = makeRow(content, 18, 24);
    QGridLayout* grid = nullptr;
    std::size_t rows = 0;
    for (const Section& section : sections) {
        // The rulers' long lines have a column to themselves.
        if (grid == nullptr || &section == &sections[1] || rows + section.keys.size() > kRowsInColumn) {
            QBoxLayout* column = makeColumn(nullptr, 0, 0);
            columns->addLayout(column, grid == nullptr ? 3 : 2);
            grid = new QGridLayout;
            grid->setHorizontalSpacing(12);
            grid->setVerticalSpacing(2);
            grid->setColumnStretch(1, 1);
            column->addLayout(grid);
            column->addStretch();
            rows = 0;
        }
        addSection(*grid, section);
        rows += section.keys.size() + 1;
    }
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("keys");
    dialog->setWindowTitle(Ui::tr("Keys"));
    QScrollArea* scroller = makeScroller(content);
    scroller->setFocusPolicy(Qt::StrongFocus);
    makeColumn(dialog, 0, 0)->addWidget(scroller);
    dialog->resize(QSize(1240, 620).boundedTo(parent->screen()->availableSize() - QSize(40, 60)));
    present(dialog);
}

}  // namespace tileplan::ui
