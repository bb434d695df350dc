#include "ui/dialogs/buffer_dialog.h"

#include <QComboBox>
#include <QRegularExpression>

#include "planner_core/base/text.h"
#include "planner_core/hardware/dtype.h"
#include "ui/base/strings.h"
#include "ui/document/buffer_edits.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

/// Splits at the commas and "×" that are in no brackets. Brackets round the whole, as in a tuple, are taken off.
std::vector<std::string> splitShape(const QString& typed) {
    const QString text = typed.trimmed();
    std::vector<std::string> axes;
    QString axis;
    int depth = 0;
    bool enclosed = text.startsWith('(') || text.startsWith('[');
    for (qsizetype at = 0; at < text.size(); ++at) {
        depth += QString("([").contains(text[at]) ? 1 : QString(")]").contains(text[at]) ? -1 : 0;
        enclosed = enclosed && (depth > 0) == (at + 1 < text.size());
        if (depth == 0 && (text[at] == ',' || text[at] == u'×')) {
            axes.push_back(std::exchange(axis, {}).trimmed().toStdString());
        } else {
            axis += text[at];
        }
    }
    if (enclosed) {
        return splitShape(text.mid(1, text.size() - 2));
    }
    if (!axis.trimmed().isEmpty()) {
        axes.push_back(axis.trimmed().toStdString());
    }
    return axes;
}

/// Python's word for a missing name does not say what to do here.
QString inDesignTerms(const QString& refusal) {
    static const QRegularExpression missing(
        qs(translated("name '{}' is not defined", std::string(R"((\w+))"))).replace("'", "'?"));
    const QRegularExpressionMatch match = missing.match(refusal);
    return match.hasMatch() ? Ui::tr("%1 is no parameter yet. Add it under Parameters first.").arg(match.captured(1))
                            : refusal;
}

}  // namespace

BufferDialog::BufferDialog(const Session& session, int index, QWidget* parent)
    : FormDialog(index < 0 ? Ui::tr("Add a buffer") : Ui::tr("Edit a buffer"),
                 index < 0 ? Ui::tr("Add") : Ui::tr("Apply"), parent),
      session_(session) {
    const DesignBuffer buffer = initial(index);
    QStringList pools;
    for (const Pool& pool : session.document.kernel().pools) {
        pools.append(qs(pool.name));
    }
    QStringList layouts;
    for (const Layout layout : allLayouts()) {
        layouts.append(qs(layoutName(layout)));
    }
    // In the order of Residence.
    const QStringList residences{Ui::tr("common to both"), Ui::tr("AIV 0 alone"), Ui::tr("AIV 1 alone"),
                                 Ui::tr("a copy on each")};

    name_ = addField(Ui::tr("&Name"), "name", qs(buffer.name), {});
    name_->selectAll();
    pool_ = addChoice(Ui::tr("&Pool"), "pool", pools, qs(buffer.pool));
    shape_ = addField(Ui::tr("&Shape"), "shape", qs(join(buffer.shape, ", ")), "block_m, 64");
    dtype_ = addChoice(Ui::tr("&Dtype"), "dtype", toStringList(commonDataTypes()), qs(buffer.dtype));
    dtype_->setEditable(true);
    dtype_->setInsertPolicy(QComboBox::NoInsert);
    dtype_->setEditText(qs(buffer.dtype));
    layout_ = addChoice(Ui::tr("&Layout"), "layout", layouts, qs(layoutName(buffer.layout)));
    versions_ = addField(Ui::tr("&Versions"), "versions", qs(buffer.versions), Ui::tr("none declared"));
    residence_ = addChoice(Ui::tr("&AIV"), "residence", residences, residences[static_cast<int>(buffer.residence)]);

    for (QLineEdit* field : {name_, shape_, versions_}) {
        connect(field, &QLineEdit::textEdited, this, &BufferDialog::explain);
    }
    for (QComboBox* choice : {pool_, dtype_, layout_, residence_}) {
        connect(choice, &QComboBox::currentTextChanged, this, &BufferDialog::explain);
    }
    onSubmit([this, index] {
        return inDesignTerms(index < 0 ? addBuffer(session_, typed()) : replaceBuffer(session_, index, typed()));
    });
    explain();
}

DesignBuffer BufferDialog::initial(int index) const {
    const Design& design = *session_.document.reading()->design;
    if (index < 0) {
        return {.name = unusedName(design, "buffer"),
                .pool = session_.pool(std::max(0, session_.selection.pool())).name,
                .shape = {"64", "64"},
                .versions = "1"};
    }
    return asEdited(design.buffers[static_cast<std::size_t>(index)], session_.document.edits());
}

QComboBox* BufferDialog::addChoice(const QString& label, const char* name, const QStringList& entries,
                                   const QString& current) {
    QComboBox* choice = makeCombo(name, {}, 12);
    choice->addItems(entries);
    choice->setCurrentText(current);
    addRow(label, choice);
    return choice;
}

DesignBuffer BufferDialog::typed() const {
    return {.name = name_->text().trimmed().toStdString(),
            .pool = pool_->currentText().toStdString(),
            .shape = splitShape(shape_->text()),
            .dtype = dtype_->currentText().trimmed().toStdString(),
            .layout = allLayouts()[static_cast<std::size_t>(layout_->currentIndex())],
            .versions = versions_->text().trimmed().toStdString(),
            .residence = static_cast<Residence>(residence_->currentIndex())};
}

void BufferDialog::explain() {
    const Reading& reading = *session_.document.reading();
    Design alone = *reading.design;
    alone.buffers = {typed()};
    try {
        const std::shared_ptr<const Kernel> kernel = designProgram(alone)->read(reading.request, {});
        const bool refused = !kernel->findings.empty();
        const Message note =
            refused ? kernel->findings.front().diagnostic.message
                    : explainSize(kernel->storages.front(), kernel->sourcePlan.choices.front().versions.value_or(1));
        setNote(qs(note), refused);
    } catch (const InputError& error) {
        setNote(inDesignTerms(qs(error.message())), true);
    }
}

}  // namespace tileplan::ui
