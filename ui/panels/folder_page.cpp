#include "ui/panels/folder_page.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDir>
#include <QHeaderView>
#include <QKeyEvent>
#include <QProgressBar>
#include <QPushButton>
#include <QTableView>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/panels/folder_model.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/plain_table.h"

namespace tileplan::ui {

FolderPage::FolderPage(const Session& session)
    : session_(session),
      survey_(new FolderSurvey(this)),
      model_(new FolderModel(*survey_, this)),
      order_(new FolderOrder(*model_)),
      title_(new ElidedLabel),
      status_(new ElidedLabel(Emphasis::Muted)),
      empty_(makeParagraph({}, Emphasis::Muted)),
      progress_(new QProgressBar),
      cancel_(makeButton({}, "cancelFolder", this,
                         [this] { survey_->isCancelled() ? survey_->look() : survey_->cancel(); })),
      back_(makeButton({}, "leaveFolder", this, [this] { emit left(); })),
      filter_(new QLineEdit),
      table_(makePlainTable("folderTable", Ui::tr("The folder's kernels"))) {
    setObjectName("folder");
    title_->setFont(scaledFont(font(), 1.2, QFont::DemiBold));
    status_->setObjectName("folderStatus");
    empty_->setAlignment(Qt::AlignCenter);
    progress_->setFixedSize(140, 8);
    progress_->setTextVisible(false);
    filter_->setObjectName("folderFilter");
    filter_->setAccessibleName(Ui::tr("Filter the kernels"));
    filter_->setPlaceholderText(Ui::tr("Filter: a name, a verdict, a pool"));
    filter_->setFixedWidth(260);
    filter_->installEventFilter(this);
    setFocusProxy(filter_);
    setUpTable();

    QBoxLayout* heading = makeRow(nullptr, 0, 10);
    heading->setContentsMargins(12, 10, 12, 0);
    heading->addWidget(title_, 1);
    heading->addWidget(back_);
    heading->addWidget(filter_);
    QBoxLayout* line = makeRow(nullptr, 0, 10);
    line->setContentsMargins(12, 0, 12, 0);
    line->addWidget(status_, 1);
    line->addWidget(progress_);
    line->addWidget(cancel_);
    // The table must not jump as the button comes and goes.
    line->addStrut(cancel_->sizeHint().height());
    QBoxLayout* column = makeColumn(this, 0, 4);
    column->addLayout(heading);
    column->addLayout(line);
    column->addWidget(table_, 1);
    column->addWidget(empty_, 1);

    connect(survey_, &FolderSurvey::statusChanged, this, &FolderPage::showStatus);
    connect(survey_, &FolderSurvey::reopened, filter_, &QLineEdit::clear);
    connect(&session.preferences, &Preferences::changed, this, &FolderPage::showStatus);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& words) {
        order_->setWords(words);
        showStatus();
    });
}

void FolderPage::setUpTable() {
    table_->setModel(order_);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setSortingEnabled(true);
    table_->sortByColumn(FolderModel::Verdict, Qt::AscendingOrder);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->viewport()->setCursor(Qt::PointingHandCursor);
    table_->installEventFilter(this);
    for (const auto& [column, widest] :
         {std::pair(FolderModel::Verdict, Ui::tr("!  accepted, with warnings", "the widest text of a column")),
          std::pair(FolderModel::Pool, "↑ " + Ui::tr("tightest pool")),
          std::pair(FolderModel::Left, Ui::tr("≈ 888.88 KiB over", "the widest text of a column"))}) {
        table_->setColumnWidth(column, fontMetrics().horizontalAdvance(widest) + 24);
    }
    connect(table_, &QTableView::clicked, this, &FolderPage::choose);
}

void FolderPage::showStatus() {
    const QString folder = QDir::cleanPath(QDir(pathText(survey_->folder())).absolutePath());
    title_->setText(folder);
    model_->setFormat(session_.format());
    const bool isReading = survey_->isReading();
    const QString count = plural(survey_->total(), Ui::tr("%2 of %1 file"), Ui::tr("%2 of %1 files"))
                              .arg(qs(formatGrouped(survey_->done())));
    const QString totals = qs(totalsOf(model_->kernels()));
    const QString shown = filter_->text().isEmpty() ? QString() : Ui::tr("%1 shown.").arg(order_->rowCount());
    status_->setText(!survey_->error().isEmpty() ? survey_->error()
                     : survey_->isCancelled()    ? sentences({Ui::tr("Stopped at %1.").arg(count), shown, totals})
                     : isReading && survey_->total() == 0 ? Ui::tr("Looking for kernels…")
                     : isReading                          ? sentences({Ui::tr("Read %1.").arg(count), shown, totals})
                                                          : sentences({shown, totals}));
    setEmphasis(status_, survey_->error().isEmpty() ? Emphasis::Muted : Emphasis::Error);
    progress_->setRange(0, std::max(1, survey_->total()));
    progress_->setValue(survey_->done());
    progress_->setVisible(isReading);
    cancel_->setText(isReading ? Ui::tr("Cancel") : Ui::tr("Go on"));
    cancel_->setVisible(isReading || survey_->isCancelled());
    const bool isEmpty = order_->rowCount() == 0 && !isReading && !survey_->isCancelled();
    table_->setVisible(!isEmpty);
    setOptionalText(empty_, !isEmpty ? ""
                            : model_->rowCount() > 0
                                ? Ui::tr("No kernel passes the filter.")
                                : Ui::tr("This folder has no kernel for Ascend, in Python or in C++."));
}

void FolderPage::choose(const QModelIndex& index) {
    if (index.isValid()) {
        const KernelSummary chosen = model_->kernels()[order_->mapToSource(index).row()];
        emit kernelChosen(chosen.file, chosen.kernel);
    }
}

void FolderPage::showEvent(QShowEvent* /*event*/) {
    const Document& document = session_.document;
    back_->setVisible(document.isOpen());
    back_->setText(document.isOpen() ? Ui::tr("Back to %1").arg(plainCaption(qs(document.kernel().name).left(40)))
                                     : QString());
    survey_->setFollowing(true);
}

void FolderPage::hideEvent(QHideEvent* /*event*/) {
    survey_->setFollowing(false);
}

void FolderPage::resizeEvent(QResizeEvent* /*event*/) {
    table_->setColumnWidth(FolderModel::Name, width() * 34 / 100);
}

bool FolderPage::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent&>(*event).key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        choose(table_->currentIndex().isValid() ? table_->currentIndex() : order_->index(0, 0));
        return true;
    }
    if (watched == filter_ &&
        (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)) {
        QCoreApplication::sendEvent(table_, event);
        return true;
    }
    if (watched == filter_ && key == Qt::Key_Escape) {
        filter_->clear();
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace tileplan::ui
