#include "ui/document/recovery.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QUuid>
#include <utility>

#include "planner_core/base/language.h"
#include "planner_core/formats/plan_file.h"
#include "ui/base/strings.h"
#include "ui/document/data_folder.h"
#include "ui/document/document.h"
#include "ui/document/job.h"

namespace tileplan::ui {
namespace {

constexpr std::chrono::milliseconds kDelay{200};

void removeFiles(const QString& stem) {
    QFile::remove(stem + ".tileplan");
    QFile::remove(stem + ".json");
}

QString absoluteText(const std::filesystem::path& path) {
    return path.empty() ? QString() : QFileInfo(pathText(path)).absoluteFilePath();
}

/// What a plan file does not hold. With the version of the user's own plan file, a later change to that is noticed.
std::string noteOn(const Project& project) {
    QJsonObject about{{"source", absoluteText(project.source)},
                      {"sourceCopy", absoluteText(project.sourceCopy)},
                      {"plan", absoluteText(project.planFile.path)}};
    if (const auto& bytes = project.planFile.bytes) {
        about["planBytes"] = QString::fromLatin1(QByteArray::fromStdString(*bytes).toBase64());
    }
    return QJsonDocument(about).toJson().toStdString();
}

std::unique_ptr<QLockFile> tryLock(const QString& stem) {
    auto lock = std::make_unique<QLockFile>(stem + ".lock");
    // Age alone does not make a lock stale: its process must be gone.
    lock->setStaleLockTime(0);
    return lock->tryLock() ? std::move(lock) : nullptr;
}

}  // namespace

Recovery::Recovery(Document& document, std::function<void(const QString&)> failed, QObject* parent)
    : QObject(parent), document_(document), failed_(std::move(failed)), job_(std::make_unique<Job>(this)) {
    connect(&document, &Document::statusChanged, this, &Recovery::update);
    connect(&document, &Document::openFailed, this, [this] { restoring_.reset(); });
    connect(&document, &Document::opened, this, [this] {
        restored_ = std::exchange(restoring_, std::nullopt);
        update();
    });
}

Recovery::~Recovery() = default;

std::vector<Recovery::Orphan> Recovery::orphans() {
    std::vector<Orphan> found;
    for (const QFileInfo& file : QDir(dataFolder("recovery")).entryInfoList(QDir::Files, QDir::Time)) {
        const QString stem = file.path() + '/' + file.completeBaseName();
        if (!isPlanFile(toPath(file.fileName())) || !tryLock(stem)) {
            continue;
        }
        QFile note(stem + ".json");
        const QJsonObject about =
            note.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(note.readAll()).object() : QJsonObject();
        const QString planFile = about["plan"].toString();
        Orphan& orphan = found.emplace_back(Orphan{stem,
                                                   planFile.isEmpty() ? about["source"].toString() : planFile,
                                                   {toPath(planFile)},
                                                   toPath(about["sourceCopy"].toString()),
                                                   file.lastModified()});
        if (about.contains("planBytes")) {
            orphan.planFile.bytes = QByteArray::fromBase64(about["planBytes"].toString().toLatin1()).toStdString();
        }
    }
    return found;
}

void Recovery::discard(const Orphan& orphan) {
    removeFiles(orphan.stem);
}

void Recovery::restore(const Orphan& orphan) {
    restoring_ = orphan;
    const auto project = [orphan] {
        Project kept = openProject(toPath(orphan.stem + ".tileplan"));
        kept.planFile = orphan.planFile;
        kept.sourceCopy = orphan.sourceCopy;
        return kept;
    };
    document_.open({.project = project, .unsaved = true});
}

void Recovery::finish() {
    disconnect(&document_, nullptr, this, nullptr);
    // Waits for a write that is under way.
    job_.reset();
    if (restored_) {
        discard(*restored_);
    }
    if (lock_) {
        removeFiles(stem_);
    }
}

void Recovery::update() {
    const bool unsaved = document_.hasUnsavedWork();
    if (unsaved && !lock_) {
        stem_ = dataFolder("recovery") + '/' + QUuid::createUuid().toString(QUuid::WithoutBraces);
        lock_ = tryLock(stem_);
    }
    if (stem_.isEmpty() && !restored_) {
        return;
    }
    const std::optional<Project> project = unsaved ? std::optional(document_.project()) : std::nullopt;
    job_->start(
        [stem = stem_, project, restored = restored_](const std::stop_token&) -> Job::Callback {
            if (project) {
                const InEnglish english;
                writeFileAtomically(toPath(stem + ".json"), noteOn(*project));
                writeFileAtomically(toPath(stem + ".tileplan"), formatPlanFile(*project, {}));
            } else if (!stem.isEmpty()) {
                removeFiles(stem);
            }
            if (restored) {
                discard(*restored);
            }
            return nullptr;
        },
        failed_, kDelay);
}

}  // namespace tileplan::ui
