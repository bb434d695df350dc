#pragma once

#include <map>

#include "ui/panels/panel.h"

class QAbstractButton;
class QComboBox;
class QGridLayout;
class QLabel;
class QScrollArea;

namespace tileplan::ui {

class CallPicker;
class Headroom;
class ValueField;

/// The kernel's parameters, with where each value came from and how far it can go; then the values that are derived
/// from them. A value takes effect as it is typed.
class ParameterPanel : public Panel {
    Q_OBJECT
public:
    /// `add` asks for a value by name.
    ParameterPanel(const Session& session, QAction* add);

    /// The first whose value is needed, or else the first.
    void focusParameter();
    /// The height at which every parameter is in sight.
    int wantedHeight() const;

signals:
    /// Enter in a field.
    void entered();
    /// An error has come or gone, and needs so many pixels more.
    void needsRoom(int more);

private:
    struct Row {
        QLabel* name;
        ValueField* field;
        /// In place of the field, where the values are listed.
        QComboBox* chooser;
        QLabel* headroom;
        QLabel* origin;
        /// In place of the origin, where that is a line of another file.
        QAbstractButton* line;
        QAbstractButton* reset;
    };

    void refresh() override;
    std::vector<Parameter> parameters() const;
    void arrangeRows(const std::vector<Parameter>& parameters);
    Row createRow(const std::string& name);
    void fillRow(const Row& row, const Parameter& parameter);
    void step(const std::string& name, int steps);
    void commit(const std::string& name, bool finished);
    void showError(const QString& message);

    CallPicker* calls_;
    Headroom* headroom_;
    QLabel* empty_;
    QLabel* error_;
    int errorHeight_ = 0;
    QGridLayout* grid_;
    QScrollArea* scroller_;
    QWidget* addButton_;
    std::map<std::string, Row> rows_;
    std::vector<std::string> order_;
};

}  // namespace tileplan::ui
