#include "ui/window/pages.h"

#include "ui/base/strings.h"
#include "ui/panels/folder_page.h"
#include "ui/window/file_actions.h"
#include "ui/window/welcome.h"

namespace tileplan::ui {

Pages::Pages(const Session& session, QWidget& workspace, FileActions& files)
    : session_(session), workspace_(workspace), files_(files) {
    addWidget(new QWidget);
    addWidget(&workspace);
    connect(&session.document, &Document::opened, this, [this] { showPage(&workspace_); });
    connect(&session.document, &Document::openFailed, this, [this] {
        if (currentIndex() == 0) {
            showPage(widget(addWidget(makeWelcome(files_))));
        }
    });
    connect(&files, &FileActions::folderWanted, this, [this](const QString& path) { openFolder(toPath(path)); });
}

void Pages::showPage(QWidget* page) {
    setCurrentWidget(page);
    page->setFocus();
}

void Pages::openFolder(const std::filesystem::path& folder, const ReadRequest& request) {
    if (folder_ == nullptr) {
        folder_ = new FolderPage(session_);
        addWidget(folder_);
        connect(folder_, &FolderPage::kernelChosen, this, &Pages::openFromFolder);
        connect(folder_, &FolderPage::left, this, [this] { showPage(&workspace_); });
    }
    folder_->survey().open(folder, request);
    session_.preferences.addRecentFile(pathText(folder));
    showFolder();
    emit folderOpened();
}

std::filesystem::path Pages::folder() const {
    return folder_ != nullptr ? folder_->survey().folder() : std::filesystem::path();
}

void Pages::showFolder() {
    showPage(folder_);
}

bool Pages::showsFolder() const {
    return folder_ != nullptr && currentWidget() == folder_;
}

void Pages::openFromFolder(const std::filesystem::path& file, const std::string& kernel) {
    const Document& document = session_.document;
    if (document.isOpen() && document.sourcePath() == file && document.reading()->request.kernel == kernel) {
        showPage(&workspace_);
        return;
    }
    ReadRequest request = folder_->survey().request();
    request.kernel = kernel;
    request.ignoreUnusedDefines = true;
    files_.open(file, request);
}

}  // namespace tileplan::ui
