#include "ui/window/welcome.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QSvgRenderer>

#include "ui/base/strings.h"
#include "ui/document/data_folder.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/window/file_actions.h"

namespace tileplan::ui {

QIcon applicationIcon() {
    // Drawn here, since the plugin that lets QIcon read SVG is a package of its own on some systems.
    QSvgRenderer picture(QString(":/icons/tileplan.svg"));
    QIcon icon;
    for (const int size : {32, 128}) {
        QPixmap pixmap(size, size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        picture.render(&painter);
        painter.end();
        icon.addPixmap(pixmap);
    }
    return icon;
}

QWidget* makeWelcome(FileActions& files) {
    auto* page = new QWidget;
    page->setObjectName("welcome");
    QLabel* logo = makeLabel();
    logo->setPixmap(applicationIcon().pixmap(64));
    QLabel* title = makeLabel(Ui::tr("Open a kernel to see its on-chip memory"));
    title->setFont(scaledFont(title->font(), 1.4, QFont::DemiBold));
    QPushButton* open = makeButton(Ui::tr("Open…"), "welcomeOpen", page, [&files] { files.chooseFile(); });
    setEmphasis(open, Emphasis::Primary);
    page->setFocusProxy(open);

    QBoxLayout* buttons = makeRow(nullptr, 8, 8);
    buttons->addStretch();
    buttons->addWidget(open);
    buttons->addWidget(makeButton(Ui::tr("Open a folder…"), "welcomeFolder", page, [&files] { files.chooseFolder(); }));
    buttons->addWidget(makeButton(Ui::tr("New design"), "welcomeNew", page, [&files] { files.newDesign(); }));
    buttons->addStretch();
    QBoxLayout* column = makeColumn(page, 24, 10);
    column->addStretch(2);
    column->addWidget(logo, 0, Qt::AlignHCenter);
    column->addWidget(title, 0, Qt::AlignHCenter);
    column->addWidget(makeLabel(Ui::tr("Or drop a file or a folder here. It is read, and never run."), Emphasis::Muted),
                      0, Qt::AlignHCenter);
    column->addLayout(buttons);
    for (const Example& example : examples()) {
        auto* link = new Link;
        link->setText(Ui::tr("Example: %1").arg(Ui::tr(example.title)));
        QObject::connect(link, &Link::clicked, page, [&files, &example] { files.openExample(example); });
        column->addWidget(link, 0, Qt::AlignHCenter);
    }
    column->addStretch(3);
    return page;
}

}  // namespace tileplan::ui
