#pragma once

#include <QWidget>

#include "ui/document/recovery.h"
#include "ui/document/session.h"

class QPushButton;

namespace tileplan::ui {

class Banner;
class EarlierLayout;
class FileActions;
class FileNotices;

/// The banners under the top bar: what went wrong, what is out of date, and work that a dead editor left.
class Notices : public QWidget {
public:
    Notices(const Session& session, FileActions& files, EarlierLayout& earlier);

    void showFailure(const QString& message);
    /// Puts away a failure that has been read.
    void dismiss();
    /// Whether those about the open kernel are shown.
    void setDocumentShown(bool shown);
    void offerRecovery(Recovery& recovery);

private:
    void refresh();
    void offerNext();
    void forgetStaleEdits();
    void forgetStaleValues();

    Session session_;
    FileActions& files_;
    Banner* failure_;
    QPushButton* readAs_ = nullptr;
    Document::Opening foreign_;
    /// Holds those about the open kernel.
    QWidget* ofDocument_;
    Banner* broken_;
    /// Made when it is first needed, so that the start does not pay for it.
    FileNotices* fileNotices_ = nullptr;
    Banner* stale_;
    Banner* staleValues_;
    Banner* needed_;
    Banner* recovered_;
    std::vector<Recovery::Orphan> orphans_;
};

}  // namespace tileplan::ui
