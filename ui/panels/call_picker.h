#pragma once

#include <QWidget>
#include <memory>

#include "ui/document/document.h"

class QComboBox;
class QLabel;

namespace tileplan::ui {

/// Says which of the file's own calls is shown and how the others fare, and leads to them and to the kernel's presets.
class CallPicker : public QWidget {
public:
    explicit CallPicker(Document& document);

    /// Whether there is anything to choose.
    bool hasChoices() const;
    void refresh();

private:
    void listChoices();
    void choose(int index);

    Document& document_;
    QComboBox* choices_;
    QLabel* summary_;
    /// What is listed.
    std::weak_ptr<const Reading> listed_;
};

}  // namespace tileplan::ui
