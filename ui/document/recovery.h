#pragma once

#include <QDateTime>
#include <QObject>
#include <memory>
#include <optional>

#include "planner_core/source/file_version.h"

class QLockFile;

namespace tileplan::ui {

class Document;
class Job;

/// Keeps a document's unsaved work in a plan file of its own, and finds such files that a dead editor left. A lock
/// file beside each tells a running editor's from a dead one's.
class Recovery : public QObject {
public:
    struct Orphan {
        /// Its files' path, less the suffix.
        QString stem;
        /// The source or the plan file that it was work on; empty for a design that was never saved.
        QString subject;
        /// As in Project.
        FileVersion planFile;
        std::filesystem::path sourceCopy;
        QDateTime time;
    };

    /// `failed` is told when the work cannot be kept.
    Recovery(Document& document, std::function<void(const QString&)> failed, QObject* parent);
    ~Recovery() override;

    /// The latest first.
    static std::vector<Orphan> orphans();
    static void discard(const Orphan& orphan);
    /// Opens it in the document. Its files go only once this editor has its own copy.
    void restore(const Orphan& orphan);
    /// The user has closed the window, and saved the work or let it go.
    void finish();

private:
    void update();

    Document& document_;
    std::function<void(const QString&)> failed_;
    QString stem_;
    std::unique_ptr<QLockFile> lock_;
    std::unique_ptr<Job> job_;
    std::optional<Orphan> restoring_;
    std::optional<Orphan> restored_;
};

}  // namespace tileplan::ui
