#pragma once

#include <array>

#include "planner_core/project/sweep.h"
#include "ui/panels/panel.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QTableView;

namespace tileplan::ui {

class Chart;
class Job;
class SweepGrid;
struct SweepPoint;

/// Whether the kernel fits at other values of one or two parameters. A click on a point opens it, with its plan.
class SweepPanel : public Panel {
public:
    explicit SweepPanel(const Session& session);

private:
    struct AxisFields {
        QComboBox* name;
        QLineEdit* values;
    };
    /// All that a sweep's results depend on, besides its axes.
    struct Basis {
        std::shared_ptr<const Program> program;
        ReadRequest request;
        Edits edits;

        bool operator==(const Basis&) const = default;
    };

    QLayout* makeControls();
    void setUpResults();
    void refresh() override;
    void listParameters();
    void suggestValues(const AxisFields& fields);
    Basis basisFor(const std::vector<SweepAxis>& axes) const;
    std::vector<SweepAxis> typedAxes() const;
    /// Whether the plan is the one that was swept, or that of the point which was opened last.
    bool isCurrent() const;
    void run();
    void stop();
    void showResults(std::vector<SweepAxis> axes, std::vector<SweepPoint> points);
    void showStatus(const QString& text, bool error = false);
    void drawColumn();
    int rowAt(QPointF value) const;
    void openPoint(int row, int column);

    Job* job_;
    std::array<AxisFields, 2> fields_{};
    QStringList names_;
    QPushButton* run_ = nullptr;
    QProgressBar* progress_;
    QLabel* status_;
    SweepGrid* grid_;
    QTableView* table_;
    Chart* chart_;
    int column_ = 0;
    Basis basis_;
    std::optional<Edits> openedEdits_;
};

}  // namespace tileplan::ui
