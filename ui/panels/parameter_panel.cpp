#include "ui/panels/parameter_panel.h"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTimer>
#include <algorithm>
#include <span>

#include "planner_core/base/strings.h"
#include "planner_core/kernel/knobs.h"
#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/panels/call_picker.h"
#include "ui/panels/headroom.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

/// Long enough that "128" is not read as 1, then 12.
constexpr int kTypingMilliseconds = 400;
constexpr std::size_t kMostDerived = 40;

bool isOnlyShown(const Kernel& kernel, const std::string& name) {
    return findParameter(kernel, name) == nullptr && std::ranges::count(kernel.derived, name, &Parameter::name) > 0;
}

void offer(QComboBox& chooser, const Parameter& parameter) {
    const QString value = qs(*parameter.value);
    QStringList choices = toStringList(parameter.choices);
    if (!choices.contains(value)) {
        choices.prepend(value);
    }
    // A list that is open stays as it is.
    if (chooser.property("choices") != choices) {
        chooser.setProperty("choices", choices);
        chooser.clear();
        chooser.addItems(choices);
        chooser.view()->setMinimumWidth(chooser.view()->sizeHintForColumn(0) + 24);
    }
    chooser.setCurrentText(value);
}

/// "≤ 112 UB"
QString headroomText(const KnobLimit& limit) {
    // The tooltip says which assertion.
    const QString pool = limit.stoppedBy == "assert" ? QString() : " " + qs(limit.stoppedBy);
    return limit.stoppedBy.empty() ? Ui::tr("any")
           : limit.largest         ? QString("%1 %2").arg(limit.isProven ? "≤" : "≈").arg(*limit.largest) + pool
                                   : Ui::tr("none fits");
}

QString describeHeadroom(const KnobLimit& limit) {
    const QString name = qs(limit.name);
    const QString bound = limit.stoppedBy.empty() ? Ui::tr("Nothing stops %1 from growing.").arg(name)
                          : limit.largest
                              ? Ui::tr("%1 can be made to fit up to %2.").arg(name, QString::number(*limit.largest))
                              : Ui::tr("No value of %1 can be made to fit.").arg(name);
    const QString text = sentences({bound, limit.isProven ? QString() : Ui::tr("Not every larger value was tried.")});
    return limit.reason.empty()
               ? text
               : text + '\n' + Ui::tr("At %1: %2").arg(QString::number(limit.tooLarge), qs(limit.reason));
}

}  // namespace

ParameterPanel::ParameterPanel(const Session& session, QAction* add)
    : Panel(session, "parameters"),
      calls_(new CallPicker(session.document)),
      headroom_(new Headroom(this)),
      empty_(makeParagraph({}, Emphasis::Muted)),
      error_(makeParagraph({}, Emphasis::Error)),
      grid_(new QGridLayout) {
    auto* link = new Link;
    link->setText(Ui::tr("Add…"));
    link->setObjectName("addParameter");
    link->setToolTip(add->statusTip());
    connect(link, &Link::clicked, add, &QAction::trigger);
    addButton_ = link;
    error_->setObjectName("parameterError");

    QBoxLayout* heading = makeRow(nullptr, 0, 8);
    heading->addWidget(makeLabel(Ui::tr("Parameters"), Emphasis::Heading), 1);
    heading->addWidget(link);
    QBoxLayout* top = makeColumn(nullptr, 0, 6);
    top->setContentsMargins(12, 10, 10, 4);
    top->addLayout(heading);
    top->addWidget(calls_);
    top->addWidget(empty_);

    auto* content = new QWidget;
    QBoxLayout* rows = makeColumn(content, 0, 0);
    rows->setContentsMargins(12, 2, 8, 8);
    rows->addLayout(grid_);
    rows->addStretch();
    grid_->setHorizontalSpacing(6);
    grid_->setVerticalSpacing(3);
    grid_->setColumnStretch(1, 4);
    grid_->setColumnStretch(3, 5);
    scroller_ = makeScroller(content);

    QBoxLayout* column = makeColumn(this, 0, 0);
    column->addLayout(top);
    column->addWidget(scroller_, 1);
    // Under the fields, so that they stay where they are while a value is typed.
    column->addWidget(error_);
    error_->setContentsMargins(12, 2, 10, 8);
    showError({});

    calls_->hide();
    connect(&document(), &Document::opened, this, [this] { calls_->setVisible(calls_->hasChoices()); });
    connect(headroom_, &Headroom::changed, this, &ParameterPanel::invalidate);
    connect(&document(), &Document::requestFailed, this, &ParameterPanel::showError);
    connect(&document(), &Document::planChanged, this, [this] { showError({}); });
    // By then the field has its old value back, and the user has moved on.
    connect(&selection(), &Selection::changed, this, [this] { showError({}); });
}

void ParameterPanel::focusParameter() {
    refreshIfStale();
    const std::vector<Parameter> all = parameters();
    if (all.empty()) {
        addButton_->setFocus(Qt::TabFocusReason);
        return;
    }
    const auto needed = std::ranges::find_if(all, &Parameter::needed);
    const Row& row = rows_.at((needed != all.end() ? needed : all.begin())->name);
    QWidget* field = row.field->isHidden() ? static_cast<QWidget*>(row.chooser) : row.field;
    scroller_->ensureWidgetVisible(field);
    field->setFocus(Qt::TabFocusReason);
}

int ParameterPanel::wantedHeight() const {
    // A design has room for the parameters that the palette brings.
    const auto rows = static_cast<int>(std::max<std::size_t>(parameters().size(), document().isDesign() ? 4 : 2));
    const int rowHeight = ValueField().sizeHint().height() + grid_->verticalSpacing();
    return 46 + errorHeight_ + rowHeight * rows + (calls_->hasChoices() ? calls_->sizeHint().height() + 6 : 0);
}

std::vector<Parameter> ParameterPanel::parameters() const {
    std::vector<Parameter> all = document().kernel().parameters;
    for (const auto& [name, value] : document().reading()->request.defines) {
        if (std::ranges::find(all, name, &Parameter::name) == all.end()) {
            all.push_back({name, value, "given"});
        }
    }
    const std::vector<Parameter>& derived = document().kernel().derived;
    for (const Parameter& value : std::span(derived).first(std::min(derived.size(), kMostDerived))) {
        if (std::ranges::count(all, value.name, &Parameter::name) == 0) {
            all.push_back(value);
        }
    }
    return all;
}

void ParameterPanel::refresh() {
    if (document().isDragging()) {
        return;
    }
    headroom_->follow(document());
    const std::vector<Parameter> all = parameters();
    if (!std::ranges::equal(all, order_, {}, &Parameter::name)) {
        arrangeRows(all);
    }
    for (const Parameter& parameter : all) {
        fillRow(rows_.at(parameter.name), parameter);
    }
    setOptionalText(empty_, !all.empty() ? ""
                            : document().isDesign()
                                ? Ui::tr("None yet. A parameter, such as block_m, can be used in shapes.")
                                : Ui::tr("This kernel has none."));
    calls_->refresh();
    // It neither comes nor goes while a value is typed, so that the fields do not move.
    if (!scroller_->isAncestorOf(window()->focusWidget())) {
        calls_->setVisible(calls_->hasChoices());
    }
}

void ParameterPanel::arrangeRows(const std::vector<Parameter>& parameters) {
    // Rows that stay keep their widgets, so that typing goes on undisturbed.
    std::map<std::string, Row> old = std::exchange(rows_, {});
    order_.clear();
    while (const QLayoutItem* item = grid_->takeAt(0)) {
        delete item;
    }
    QWidget* previous = addButton_;
    for (const Parameter& parameter : parameters) {
        const auto line = static_cast<int>(order_.size());
        order_.push_back(parameter.name);
        if (rows_.contains(parameter.name)) {
            continue;
        }
        const auto kept = old.extract(parameter.name);
        const Row row = rows_[parameter.name] = kept ? kept.mapped() : createRow(parameter.name);
        grid_->addWidget(row.name, line, 0);
        // A word, such as a dtype, needs more room than a number.
        const bool isWord = parameter.value && !numberOf(parameter) && !parameter.isKnob;
        const int fieldColumns = isWord || !parameter.choices.empty() ? 2 : 1;
        const int originColumn = parameter.isKnob || fieldColumns == 2 ? 3 : 2;
        grid_->addWidget(row.field, line, 1, 1, fieldColumns);
        grid_->addWidget(row.chooser, line, 1, 1, fieldColumns);
        grid_->addWidget(row.headroom, line, 2);
        grid_->addWidget(row.line, line, originColumn, 1, 4 - originColumn);
        grid_->addWidget(row.origin, line, originColumn, 1, 4 - originColumn);
        grid_->addWidget(row.reset, line, 3, Qt::AlignLeft);
        for (QWidget* next : std::initializer_list<QWidget*>{row.field, row.chooser, row.line}) {
            setTabOrder(std::exchange(previous, next), next);
        }
    }
    for (const auto& [name, row] : old) {
        for (QWidget* widget : std::initializer_list<QWidget*>{row.name, row.field, row.chooser, row.headroom,
                                                               row.origin, row.line, row.reset}) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

ParameterPanel::Row ParameterPanel::createRow(const std::string& name) {
    // In "weights.dim1" both ends tell something, and in "tilingData.rows" only the field.
    static const QRegularExpression kStruct(R"(^\w*tiling\w*\.)", QRegularExpression::CaseInsensitiveOption);
    const Qt::TextElideMode elision = name.find('.') == std::string::npos ? Qt::ElideRight : Qt::ElideMiddle;
    const Row row{new ElidedLabel(Emphasis::Plain, elision),
                  new ValueField,
                  makeCombo("", qs(name), 1),
                  makeLabel(),
                  new ElidedLabel(Emphasis::Muted),
                  new Link,
                  new Link};
    row.name->setText(qs(name).replace(kStruct, "."));
    row.name->setFont(codeFont());
    row.name->setMaximumWidth(130);
    row.name->setMinimumWidth(std::min(row.name->sizeHint().width(), 110));
    row.field->setObjectName("parameter:" + qs(name));
    row.field->setAccessibleName(qs(name));
    row.field->setMinimumWidth(64);
    row.field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.chooser->setObjectName("choices:" + qs(name));
    row.chooser->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.chooser->setFont(row.field->font());
    row.origin->setFont(scaledFont(font(), 0.88));
    row.line->setObjectName("line:" + qs(name));
    row.line->setFont(row.origin->font());
    row.line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.origin->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.headroom->setObjectName("headroom:" + qs(name));
    row.headroom->setFont(row.origin->font());
    // The fields keep their width as it comes and goes.
    row.headroom->setMinimumWidth(row.headroom->fontMetrics().horizontalAdvance("≤ 1024 L0C"));
    row.reset->setFont(row.origin->font());
    row.reset->setObjectName("reset:" + qs(name));
    // By key, an emptied field does the same.
    row.reset->setFocusPolicy(Qt::NoFocus);

    auto* typing = new QTimer(row.field);
    typing->setSingleShot(true);
    typing->setInterval(kTypingMilliseconds);
    connect(typing, &QTimer::timeout, this, [this, name] { commit(name, false); });
    connect(row.field, &QLineEdit::textEdited, typing, qOverload<>(&QTimer::start));
    connect(row.field, &QLineEdit::editingFinished, this, [this, name] { commit(name, true); });
    connect(row.field, &QLineEdit::textEdited, this, [this] { showError({}); });
    // Queued, so that editingFinished has had its say.
    connect(row.field, &QLineEdit::returnPressed, this, &ParameterPanel::entered, Qt::QueuedConnection);
    connect(row.field, &ValueField::stepped, this, [this, name](int steps) { step(name, steps); });
    connect(row.field, &ValueField::escaped, this, [this] { showError({}); });
    connect(row.chooser, &QComboBox::textActivated, this,
            [this, name](const QString& value) { showError(setParameter(document(), name, value.toStdString())); });
    connect(row.line, &Link::clicked, this, [this, name] {
        if (const Parameter* parameter = findParameter(document().kernel(), name)) {
            selection().showLine(parameter->where);
        }
    });
    connect(row.reset, &Link::clicked, this, [this, name, field = row.field] {
        field->revert();
        showError(setParameter(document(), name, {}));
    });
    return row;
}

void ParameterPanel::fillRow(const Row& row, const Parameter& parameter) {
    const bool design = document().isDesign();
    const bool given = document().reading()->request.defines.contains(parameter.name);
    row.field->setValue(qs(parameter.value.value_or("")));
    row.field->setPlaceholderText(parameter.needed ? Ui::tr("needed") : Ui::tr("unknown"));
    setEmphasis(row.field, parameter.needed ? Emphasis::Error : Emphasis::Plain);
    row.field->setEnabled(given || !isOnlyShown(document().kernel(), parameter.name));
    const QString origin = qs(parameter.origin).remove(QRegularExpression("^the |^/.*/"));
    row.origin->setText(parameter.needed                     ? Ui::tr("sizes need it")
                        : !parameter.formula.empty()         ? "= " + qs(parameter.formula)
                        : parameter.value                    ? origin
                        : parameter.name.ends_with(".shape") ? Ui::tr("gives the sizes")
                                                             : Ui::tr("not needed"));
    const KnobLimit* limit = headroom_->of(parameter.name);
    row.headroom->setVisible(parameter.isKnob);
    row.headroom->setText(limit != nullptr ? headroomText(*limit) : "");
    row.headroom->setToolTip(limit != nullptr ? plainToolTip(describeHeadroom(*limit)) : "");
    setEmphasis(row.headroom, limit != nullptr && !limit->stoppedBy.empty() && limit->largest < limit->value
                                  ? Emphasis::Error
                                  : Emphasis::Plain);
    const bool isListed = parameter.choices.size() > 1 && parameter.value;
    row.field->setVisible(!isListed);
    row.chooser->setVisible(isListed);
    if (isListed) {
        offer(*row.chooser, parameter);
    }
    const bool hasLine = parameter.where.line > 0 && parameter.choices.empty() && !given;
    row.line->setVisible(hasLine);
    row.line->setText(Ui::tr("line %1").arg(parameter.where.line));
    row.line->setToolTip(plainToolTip(QFileInfo(qs(parameter.where.file)).fileName() + ": " + qs(parameter.formula)));
    row.origin->setVisible(!design && !given && !hasLine);
    row.reset->setText(design ? Ui::tr("remove") : Ui::tr("reset"));
    row.reset->setVisible(design || given);
}

void ParameterPanel::step(const std::string& name, int steps) {
    ValueField* field = rows_.at(name).field;
    bool isNumber = false;
    const qlonglong value = field->text().toInt(&isNumber);
    const qlonglong next = value + steps * stepAround(value);
    if (isNumber && next > 0) {
        field->setText(QString::number(next));
        field->setModified(true);
        commit(name, false);
    }
}

void ParameterPanel::commit(const std::string& name, bool finished) {
    const auto row = rows_.find(name);
    if (row == rows_.end() || !row->second.field->isModified()) {
        return;
    }
    ValueField* field = row->second.field;
    const std::string value = typedValue(field->text().trimmed().toStdString());
    if (finished) {
        field->setModified(false);
    }
    if (value.empty() && (!finished || document().isDesign())) {
        invalidate();
        return;
    }
    static const QRegularExpression kWord(R"(^(?!None$|True$|False$)[\p{L}_][\p{L}\w]*$)");
    const Parameter* parameter = findParameter(document().kernel(), name);
    const bool lacksNumber = parameter != nullptr && parameter->isKnob && kWord.match(qs(value)).hasMatch();
    showError(lacksNumber ? Ui::tr("%1 takes a number.").arg(qs(name)) : setParameter(document(), name, value));
    if (!document().isReading()) {
        invalidate();
    }
}

void ParameterPanel::showError(const QString& message) {
    // The panel is narrow, and the status bar has the whole path.
    static const QRegularExpression kPlace(R"(^.*?([^/]*:\d+)(:\d+)?: \S+?(: |\x{FF1A}))");
    setOptionalText(error_, message.isEmpty()
                                ? message
                                : Ui::tr("Not applied. %1").arg(QString(message).replace(kPlace, "\\1: ").left(400)));
    const int height = message.isEmpty() ? 0 : error_->heightForWidth(width());
    if (height != errorHeight_) {
        emit needsRoom(height - errorHeight_);
        errorHeight_ = height;
    }
    if (!message.isEmpty()) {
        invalidate();
    }
}

}  // namespace tileplan::ui
