#pragma once

#include <QStackedWidget>

#include "ui/document/session.h"

namespace tileplan::ui {

class FileActions;
class FolderPage;

/// What fills the window: nothing until the first file has been read, and then the welcome, a kernel or a folder.
class Pages : public QStackedWidget {
    Q_OBJECT
public:
    Pages(const Session& session, QWidget& workspace, FileActions& files);

    /// `request` has the values that its kernels are read with.
    void openFolder(const std::filesystem::path& folder, const ReadRequest& request = {});
    /// Empty if none has been opened.
    std::filesystem::path folder() const;
    /// The last that was opened.
    void showFolder();
    bool showsFolder() const;

signals:
    void folderOpened();

private:
    void showPage(QWidget* page);
    void openFromFolder(const std::filesystem::path& file, const std::string& kernel);

    Session session_;
    QWidget& workspace_;
    FileActions& files_;
    FolderPage* folder_ = nullptr;
};

}  // namespace tileplan::ui
