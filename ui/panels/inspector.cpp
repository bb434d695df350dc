#include "ui/panels/inspector.h"

#include <QAction>
#include <QGridLayout>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>

#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/panels/buffer_facts.h"
#include "ui/panels/sharers_view.h"
#include "ui/ruler/wording.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/flow_layout.h"

namespace tileplan::ui {
namespace {

QWidget* makeButtons(const QList<QAction*>& actions) {
    auto* holder = new QWidget;
    auto* flow = new FlowLayout(5);
    holder->setLayout(flow);
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        setEmphasis(button, Emphasis::Outlined);
        flow->addWidget(button);
        button->setVisible(action->isEnabled());
        QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    }
    return holder;
}

}  // namespace

Inspector::Inspector(const Session& session, const QList<QAction*>& actions)
    : Panel(session, "inspector"),
      title_(new ElidedLabel),
      standing_(new ElidedLabel(Emphasis::Muted)),
      line_(new Link),
      hint_(makeParagraph({}, Emphasis::Muted)),
      offset_(new ValueField),
      versions_(new ValueField),
      versionsLabel_(makeLabel(Ui::tr("versions"), Emphasis::Muted)),
      fields_(makeFields()),
      error_(makeParagraph({}, Emphasis::Error)),
      buttons_(makeButtons(actions)),
      sharers_(new SharersView(session)),
      grid_(new QGridLayout) {
    waitForRest();
    title_->setFont(scaledFont(codeFont(), 1.1, QFont::Bold));
    error_->setObjectName("inspectorError");
    grid_->setHorizontalSpacing(14);
    grid_->setVerticalSpacing(5);
    grid_->setColumnStretch(1, 1);

    QBoxLayout* heading = makeRow(nullptr, 0, 10);
    heading->addWidget(title_);
    heading->addWidget(standing_, 1);
    heading->addWidget(line_);
    auto* content = new QWidget;
    QBoxLayout* column = makeColumn(content, 12, 8);
    column->addLayout(heading);
    column->addWidget(fields_);
    column->addWidget(error_);
    column->addWidget(buttons_);
    column->addWidget(sharers_);
    column->addLayout(grid_);
    column->addWidget(hint_);
    column->addStretch();
    makeColumn(this, 0, 0)->addWidget(makeScroller(content));
    error_->hide();

    connect(&selection(), &Selection::changed, this, &Inspector::invalidate);
    connect(line_, &Link::clicked, this, [this] {
        if (subject() != kNoStorage) {
            selection().showLine(this->session().storage(subject()).where);
        }
    });
}

QWidget* Inspector::makeFields() {
    offset_->setObjectName("offset");
    offset_->setAccessibleName(Ui::tr("Offset"));
    offset_->setToolTip(
        Ui::tr("An address or an expression, such as 0x8000 + 2*4K. Up and Down step by the alignment. "
               "Leave it empty to free the buffer."));
    versions_->setObjectName("versions");
    versions_->setAccessibleName(Ui::tr("Versions"));
    versions_->setToolTip(Ui::tr("The declared count. Leave it empty for the scheduler to choose."));
    versions_->setFixedWidth(56);
    connect(offset_, &QLineEdit::editingFinished, this, &Inspector::commitOffset);
    connect(versions_, &QLineEdit::editingFinished, this, &Inspector::commitVersions);
    connect(offset_, &ValueField::stepped, this, &Inspector::stepOffset);
    connect(versions_, &ValueField::stepped, this, &Inspector::stepVersions);
    for (ValueField* field : {offset_, versions_}) {
        connect(field, &ValueField::escaped, this, [this, field] { finishEdit(field, {}); });
        // Queued, so that editingFinished has had its say.
        connect(
            field, &QLineEdit::returnPressed, this,
            [this, field] {
                if (!field->isModified()) {
                    emit entered();
                }
            },
            Qt::QueuedConnection);
    }
    auto* fields = new QWidget;
    QBoxLayout* row = makeRow(fields, 0, 8);
    row->addWidget(makeLabel(Ui::tr("offset"), Emphasis::Muted));
    row->addWidget(offset_, 1);
    row->addWidget(versionsLabel_);
    row->addWidget(versions_);
    return fields;
}

void Inspector::editOffset() {
    edit(offset_);
}

void Inspector::editVersions() {
    edit(versions_);
}

void Inspector::edit(ValueField* field) {
    refreshIfStale();
    if (field->isVisible() && field->isEnabled()) {
        field->setFocus(Qt::ShortcutFocusReason);
        field->selectAll();
    } else if (selection().current() != kNoStorage) {
        const Change::Kind kind = field == offset_ ? Change::Kind::Pin : Change::Kind::Versions;
        emit statusMessage(qs(refusalOf(document().kernel(), {kind, selection().current(), 1})));
    }
}

void Inspector::refresh() {
    const std::vector<StorageId>& selected = selection().storages();
    const StorageId id = selection().current();
    const std::string name = id == kNoStorage ? "" : session().storage(id).name;
    if (name != shownName_) {
        shownName_ = name;
        finishEdit(offset_, {});
        finishEdit(versions_, {});
    }
    fields_->setVisible(id != kNoStorage && document().outcome().blockOf(id) != nullptr);
    buttons_->setVisible(id != kNoStorage);
    sharers_->showBuffer(id);
    line_->setVisible(id != kNoStorage && session().storage(id).where.line > 0);
    const auto isMovable = [](const Storage& storage) { return storage.address.immovable.empty(); };
    setOptionalText(hint_, id != kNoStorage || document().kernel().storages.empty() ? ""
                           : std::ranges::none_of(document().kernel().storages, isMovable)
                               ? Ui::tr("Select a buffer to see how its size comes about.")
                               : Ui::tr("Select a buffer to see how its size comes about. Drag one to pin it."));
    if (id == kNoStorage) {
        title_->setText(qs(document().kernel().name));
        standing_->setText(qs(document().kernel().dialect + " · " + document().kernel().target));
        showFacts(kernelFacts(session()));
        return;
    }
    showBuffer(id);
    std::vector<Fact> facts = bufferFacts(session(), id);
    if (selected.size() > 1) {
        facts.push_back({" ", " "});
        facts.push_back({Ui::tr("selected"), subjectOf(document().kernel(), selected)});
        std::ranges::move(groupFacts(session(), selected), std::back_inserter(facts));
    }
    showFacts(facts);
}

void Inspector::showBuffer(StorageId id) {
    const Kernel& kernel = document().kernel();
    const Storage& storage = session().storage(id);
    title_->setText(qs(storage.name));
    const Block* block = document().outcome().blockOf(id);
    standing_->setText(standingOf(session(), id) + (block != nullptr && block->bytes
                                                        ? " · " + sizeText(*block->bytes, session().format())
                                                        : QString()));
    line_->setText(Ui::tr("line %1").arg(storage.where.line));
    if (block == nullptr) {
        return;
    }
    const Choice& choice = session().choice(id);
    offset_->setValue(choice.offset ? addressText(*choice.offset, session().format()) : QString());
    offset_->setPlaceholderText(offsetText(storage, *block, session().format()));
    offset_->setEnabled(refusalOf(kernel, {Change::Kind::Pin, id, 0}).empty());
    versions_->setValue(choice.versions ? QString::number(*choice.versions) : QString());
    versions_->setPlaceholderText(countText(*block));
    versions_->setEnabled(takesCount(kernel, id));
    versions_->setVisible(kernel.policy->abilities().versions || versions_->isEnabled());
    versionsLabel_->setVisible(!versions_->isHidden());
}

void Inspector::showFacts(const std::vector<Fact>& facts) {
    while (facts_.size() < facts.size()) {
        const auto row = static_cast<int>(facts_.size());
        const auto& [label, value] = facts_.emplace_back(makeLabel({}, Emphasis::Muted), makeParagraph());
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid_->addWidget(label, row, 0, Qt::AlignTop);
        grid_->addWidget(value, row, 1);
    }
    for (std::size_t row = 0; row < facts_.size(); ++row) {
        setOptionalText(facts_[row].first, row < facts.size() ? facts[row].label : QString());
        setOptionalText(facts_[row].second, row < facts.size() ? facts[row].value : QString());
    }
}

StorageId Inspector::subject() const {
    const StorageId id = selection().current();
    return id != kNoStorage && session().storage(id).name == shownName_ ? id : kNoStorage;
}

void Inspector::commitOffset() {
    if (offset_->isModified() && subject() != kNoStorage) {
        finishEdit(offset_, typeOffset(session(), subject(), offset_->text()));
    }
}

void Inspector::commitVersions() {
    if (!versions_->isModified() || subject() == kNoStorage) {
        return;
    }
    const QString text = versions_->text().trimmed();
    const int count = text.toInt();
    finishEdit(versions_, text.isEmpty() || count > 0
                              ? declareVersions(session(), subject(), count)
                              : Ui::tr("\"%1\" is no count from 1 to %2.").arg(text, QString::number(kMaxVersions)));
}

void Inspector::stepOffset(int steps) {
    if (const StorageId id = subject(); id != kNoStorage) {
        const Bytes alignment = session().pool(session().storage(id).pool).alignment;
        const Bytes from = document().outcome().blockOf(id)->offset.value_or(0);
        const Bytes to = (steps > 0 ? roundDown(from, alignment) : roundUp(from, alignment)) + steps * alignment;
        finishEdit(offset_, typeOffset(session(), id, QString::number(std::max<Bytes>(0, to))));
    }
}

void Inspector::stepVersions(int steps) {
    if (const StorageId id = subject(); id != kNoStorage) {
        const int count = std::clamp(document().outcome().blockOf(id)->versions + steps, 1, kMaxVersions);
        finishEdit(versions_, declareVersions(session(), id, count));
    }
}

void Inspector::finishEdit(ValueField* field, const QString& refusal) {
    setOptionalText(error_, refusal);
    setEmphasis(field, refusal.isEmpty() ? Emphasis::Plain : Emphasis::Error);
    if (refusal.isEmpty() && field->isModified()) {
        field->setModified(false);
        invalidate();
    }
}

}  // namespace tileplan::ui
