#pragma once

#include <QWidget>

#include "ui/document/folder_survey.h"
#include "ui/document/session.h"

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QTableView;

namespace tileplan::ui {

class FolderModel;
class FolderOrder;

/// The kernels of a folder, as a table that fills while they are read and follows their files.
class FolderPage : public QWidget {
    Q_OBJECT
public:
    explicit FolderPage(const Session& session);

    FolderSurvey& survey() const { return *survey_; }

signals:
    /// A click on a row, or Enter. `kernel` is empty for a file that could not be read.
    void kernelChosen(const std::filesystem::path& file, const std::string& kernel);
    /// Back to the kernel that is open.
    void left();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setUpTable();
    void showStatus();
    void choose(const QModelIndex& index);

    Session session_;
    FolderSurvey* survey_;
    FolderModel* model_;
    FolderOrder* order_;
    QLabel* title_;
    QLabel* status_;
    QLabel* empty_;
    QProgressBar* progress_;
    QPushButton* cancel_;
    QPushButton* back_;
    QLineEdit* filter_;
    QTableView* table_;
};

}  // namespace tileplan::ui
