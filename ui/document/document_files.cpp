#include <algorithm>

#include "planner_core/formats/plan_file.h"
#include "planner_core/project/write_back.h"
#include "ui/document/document.h"
#include "ui/document/history.h"
#include "ui/document/job.h"
#include "ui/document/source_watcher.h"
#include "ui/document/strings.h"

// The half of Document that deals with the disk.
namespace tileplan::ui {
namespace {

/// Without the edits that say no more than the source does.
Edits withoutEchoes(const Kernel& kernel, const Edits& edits) {
    Edits stale;
    for (const std::string& name : staleEdits(kernel, edits)) {
        stale[name] = edits.at(name);
    }
    return editsFor(kernel, std::move(stale), planWith(kernel, edits));
}

}  // namespace

void Document::open(const std::filesystem::path& path) {
    open({.project = [path] { return openProject(path); }, .planFile = isPlanFile(path) ? path : "", .file = path});
}

void Document::open(const Opening& opening) {
    opener_->start(
        [this, opening](const std::stop_token& stop) -> Job::Callback {
            Project project = opening.project();
            Reading read = readProject(project, openProjectProgram(project, stop), KernelChoice::Named, stop);
            if (opening.edit) {
                project.edits = opening.edit(*read.kernel, project.edits);
            }
            return [this, opening, project, read] { adopt(opening, project, read); };
        },
        [this, opening](const QString& message) {
            if (!isOpen() && !opening.file.empty()) {
                failed_ = opening;
                watcher_->watch({pathText(opening.file)});
            }
            emit openFailed(message);
            emit statusChanged();
        });
    emit statusChanged();
}

void Document::newDesign() {
    open({.project = [] { return Project{.design = Design{}}; }});
}

void Document::adopt(const Opening& opening, const Project& project, Reading reading) {
    reader_->cancel();
    reloader_->cancel();
    reloadError_.clear();
    source_ = project.source;
    planFile_ = opening.planFile;
    reading.generation = ++generation_;
    const auto read = std::make_shared<const Reading>(std::move(reading));
    auto revision = std::make_shared<Revision>(Revision{std::make_shared<const Subject>(*read), {project.edits, {}}});
    saved_ = opening.unsaved || (planFile_.empty() && !read->design) ? nullptr : revision;
    undoStack().clear();
    show(std::move(revision), read);
    emit opened();
}

void Document::reload() {
    if (!canReload()) {
        return;
    }
    if (!isOpen()) {
        open(*failed_);
        return;
    }
    reloader_->start(
        [this, project = project(), generation = ++generation_](const std::stop_token& stop) -> Job::Callback {
            Reading read = readProject(project, openProjectProgram(project, stop), KernelChoice::NamedOrAny, stop);
            read.generation = generation;
            return [this, read] { finishReload(read); };
        },
        [this](const QString& message) {
            reloadError_ = message;
            emit statusChanged();
        });
    emit statusChanged();
}

void Document::finishReload(Reading reading) {
    reloadError_.clear();
    if (planFile_.empty()) {
        saved_.reset();
    }
    revision_->edits = {withoutEchoes(*reading.kernel, edits()), revision_->edits};
    if (reading.request.kernel != revision_->subject->request.kernel) {
        revision_->subject = std::make_shared<const Subject>(reading);
    }
    show(revision_, std::make_shared<const Reading>(std::move(reading)));
}

void Document::savePlan(const std::filesystem::path& path) {
    writeFileAtomically(path, formatPlanFile(project(), path));
    planFile_ = path;
    saved_ = revision_;
    emit statusChanged();
}

void Document::writeSource(const PreparedWrite& write) {
    replaceSource(write.before, write.after);
    history_->rebase(*reading_, edits());
    if (planFile_.empty()) {
        saved_ = revision_;
    }
    reload();
}

QStringList Document::sourceFiles() const {
    QStringList files = toStringList(kernel().dependencies);
    if (!source_.empty()) {
        files.append(pathText(source_));
    }
    return files;
}

bool Document::isSource(const QString& path) const {
    return isOpen() && std::ranges::any_of(sourceFiles(), [&](const QString& file) {
               std::error_code missing;
               return std::filesystem::equivalent(toPath(file), toPath(path), missing);
           });
}

bool Document::isReading() const {
    return Job::anyRunning(*this);
}

bool Document::isDesign() const {
    return isOpen() && reading()->design.has_value();
}

bool Document::hasSource() const {
    return isOpen() && reading()->opened.program->source() != nullptr;
}

bool Document::differsFromSource() const {
    const auto same = [](Choice ours, const Choice& theirs) {
        ours.locked = theirs.locked;
        return ours == theirs;
    };
    return isOpen() && (plan_.emptyMap != kernel().sourcePlan.emptyMap ||
                        !std::ranges::equal(plan_.choices, kernel().sourcePlan.choices, same));
}

bool Document::hasUnsavedWork() const {
    if (!isOpen() || revision_ == saved_) {
        return false;
    }
    if (planFile_.empty() && !isDesign()) {
        return differsFromSource() || !staleEdits(kernel(), edits()).empty();
    }
    return !saved_ || saved_->edits != revision_->edits || *saved_->subject != *reading_;
}

}  // namespace tileplan::ui
