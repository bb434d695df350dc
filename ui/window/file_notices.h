#pragma once

#include <QWidget>

#include "ui/document/session.h"

class QComboBox;
class QPushButton;

namespace tileplan::ui {

class Banner;
class FileActions;

/// The banners that ask what to do when the files behind a document are no longer what it was read from.
class FileNotices : public QWidget {
public:
    FileNotices(const Session& session, FileActions& files);

    static bool hasAnyFor(const Document& document);
    void refresh();

private:
    void showMissing();
    void showChangedPlan();

    Document& document_;
    Banner* noSource_;
    Banner* noKernel_;
    Banner* changedPlan_;
    Banner* twoSources_;
    QComboBox* candidates_;
    QPushButton* move_;
    QPushButton* openCandidate_;
    QPushButton* reloadPlan_;
    QPushButton* overwrite_;
};

}  // namespace tileplan::ui
