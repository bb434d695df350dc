#include "ui/panels/call_picker.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QRegularExpression>
#include <QStylePainter>
#include <algorithm>
#include <set>

#include "planner_core/base/text.h"
#include "planner_core/formats/buffer_rows.h"
#include "ui/base/strings.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

/// An item's data is a call's number; or for a preset, minus its place from 1; or 0 for the plan's own values.
constexpr int kOwnValues = 0;
/// An item's text without its values.
constexpr int kBriefRole = Qt::UserRole + 1;

/// Closed, it leaves out an item's values if they would be cut off. They are in the fields below.
class BriefCombo : public QComboBox {
protected:
    void paintEvent(QPaintEvent*) override {
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        const QString text = currentIndex() < 0 ? placeholderText() : currentText();
        const bool fits = fontMetrics().horizontalAdvance(text) < field.width() - 4;
        option.currentText = fits || currentIndex() < 0 ? text : currentData(kBriefRole).toString();
        QStylePainter painter(this);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

bool isInUse(const Preset& preset, const Kernel& kernel) {
    return std::ranges::all_of(kernel.parameters, [&](const Parameter& parameter) {
        const auto given = preset.defines.find(parameter.name);
        return given == preset.defines.end() || given->second == parameter.value;
    });
}

std::set<std::string> namesThatVary(const std::vector<CallVerdict>& calls) {
    std::set<std::string> names;
    for (const CallVerdict& one : calls) {
        std::vector<std::pair<std::string, std::string>> differing;
        std::ranges::set_symmetric_difference(one.call.defines, calls.front().call.defines,
                                              std::back_inserter(differing));
        for (const auto& define : differing) {
            names.insert(define.first);
        }
    }
    return names;
}

/// Only those that tell it from other calls, so that they are not elided.
QString valuesOf(const OwnCall& call, const std::set<std::string>& varying) {
    std::vector<std::string> values;
    for (const auto& [name, value] : call.defines) {
        values.insert(values.end(), varying.count(name), name + "=" + value);
    }
    return qs(values.empty() ? call.values : join(values, ", "));
}

QString titleOf(const OwnCall& call) {
    return (call.file.empty() ? Ui::tr("Call %1, line %2") : Ui::tr("Call %1, test on line %2"))
        .arg(call.number)
        .arg(call.line);
}

void setTitle(QComboBox& choices, int row, const QString& brief, const QString& values) {
    choices.setItemText(row, values.isEmpty() ? brief : labelled(brief, values));
    choices.setItemData(row, brief, kBriefRole);
}

}  // namespace

CallPicker::CallPicker(Document& document)
    : document_(document), choices_(new BriefCombo), summary_(new ElidedLabel(Emphasis::Muted)) {
    choices_->setObjectName("calls");
    choices_->setAccessibleName(Ui::tr("The call that is shown"));
    choices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choices_->setIconSize({0, 0});
    choices_->setPlaceholderText(Ui::tr("Other builds"));
    choices_->setMaxVisibleItems(16);
    summary_->setObjectName("callSummary");
    summary_->setFont(scaledFont(font(), 0.88));
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QBoxLayout* column = makeColumn(this, 0, 3);
    column->addWidget(choices_);
    column->addWidget(summary_);
    connect(choices_, &QComboBox::activated, this, &CallPicker::choose);
}

bool CallPicker::hasChoices() const {
    const Kernel& kernel = document_.kernel();
    const ReadCalls& calls = *document_.reading()->calls;
    const auto differs = [&](const ReadCall& call) {
        return !call.kernel || !std::ranges::equal(call.kernel->parameters, kernel.parameters, {}, &Parameter::value,
                                                   &Parameter::value);
    };
    return calls.all.size() > 1 || !kernel.call.file.empty() || std::ranges::any_of(calls.all, differs) ||
           std::ranges::any_of(kernel.presets, [&](const Preset& preset) { return !isInUse(preset, kernel); });
}

void CallPicker::listChoices() {
    listed_ = document_.reading();
    choices_->clear();
    if (document_.reading()->calls->areAside) {
        choices_->addItem({}, kOwnValues);
        setTitle(*choices_, 0, Ui::tr("The plan's values"), Ui::tr("defaults first"));
    }
    for (const auto& [call, verdict, isClean] : document_.callVerdicts()) {
        if (call.line > 0) {
            choices_->addItem({}, call.number);
        }
    }
    const std::vector<Preset>& presets = document_.kernel().presets;
    for (int place = 1; place <= std::ssize(presets); ++place) {
        static const QRegularExpression kColon(": |：");
        const QString title = qs(presets[static_cast<std::size_t>(place) - 1].title);
        choices_->addItem(title, -place);
        choices_->setItemData(choices_->count() - 1, title.section(kColon, 0, 0), kBriefRole);
    }
}

void CallPicker::refresh() {
    const bool isNew = listed_.lock() != document_.reading();
    if (isNew) {
        listChoices();
    }
    const bool areAside = document_.reading()->calls->areAside;
    const std::vector<CallVerdict>& verdicts = document_.callVerdicts();
    const std::set<std::string> varying = namesThatVary(verdicts);
    int row = areAside ? 1 : 0;
    for (const auto& [call, verdict, isClean] : verdicts) {
        if (call.line > 0) {
            setTitle(*choices_, row++, markOf(standingOf(verdict, isClean)) + "  " + titleOf(call),
                     valuesOf(call, varying));
        }
    }
    const Kernel& kernel = document_.kernel();
    const auto preset = std::ranges::find_if(kernel.presets, [&](const Preset& one) {
        return one.config != 0 ? isInUse(one, kernel) : one.defines == document_.reading()->request.defines;
    });
    const bool showsPreset = verdicts.size() < 2 && preset != kernel.presets.end();
    choices_->setCurrentIndex(choices_->findData(showsPreset ? static_cast<int>(kernel.presets.begin() - preset) - 1
                                                 : areAside  ? kOwnValues
                                                             : kernel.call.number));
    choices_->setToolTip(plainToolTip(choices_->currentText()));
    if (isNew) {
        choices_->view()->setMinimumWidth(std::min(700, choices_->view()->sizeHintForColumn(0) + 24));
    }
    const bool isCalled = !verdicts.empty() && verdicts.front().call.line > 0;
    summary_->setText(isCalled ? labelled(plural(std::ssize(verdicts), Ui::tr("%1 call"), Ui::tr("%1 calls")),
                                          qs(summariseVerdicts(verdicts)))
                               : Ui::tr("The file does not call it"));
}

void CallPicker::choose(int index) {
    const int number = choices_->itemData(index).toInt();
    if (listed_.lock() != document_.reading()) {
        return;
    }
    if (number > 0) {
        document_.showCall(number);
    } else if (number < 0) {
        const Preset& preset = document_.kernel().presets[static_cast<std::size_t>(-number) - 1];
        ReadRequest request = document_.request();
        Defines defines = preset.defines;
        if (preset.config != 0) {
            defines.merge(request.defines);
        }
        request.defines = std::move(defines);
        document_.setRequest(std::move(request), Ui::tr("Use the values of a preset"));
    }
}

}  // namespace tileplan::ui
