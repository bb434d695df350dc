#include "ui/document/folder_survey.h"

#include <algorithm>
#include <set>

#include "planner_core/base/parallel.h"
#include "planner_core/project/folder.h"
#include "ui/document/job.h"

namespace tileplan::ui {
namespace {

constexpr std::chrono::milliseconds kNewsInterval(100);
/// A folder may be on a server, which tells of no change. So it is searched again: this often, but for no more than
/// one part in so many of the time.
constexpr std::chrono::milliseconds kLookInterval(1500);
constexpr int kRestForEachLook = 20;

}  // namespace

FolderSurvey::FolderSurvey(QObject* parent) : QObject(parent), job_(new Job(this)) {
    teller_.setSingleShot(true);
    poller_.setSingleShot(true);
    teller_.callOnTimeout(this, &FolderSurvey::tell);
    poller_.callOnTimeout(this, &FolderSurvey::look);
}

void FolderSurvey::open(std::filesystem::path folder, ReadRequest request) {
    job_->cancel();
    folder_ = std::move(folder);
    request_ = std::move(request);
    seen_.clear();
    news_.clear();
    error_.clear();
    done_ = total_ = 0;
    isReading_ = true;
    emit reopened();
    look();
}

void FolderSurvey::setFollowing(bool following) {
    isFollowing_ = following;
    poller_.stop();
    if (following && !isCancelled_ && !folder_.empty()) {
        look();
    }
}

void FolderSurvey::cancel() {
    job_->cancel();
    poller_.stop();
    isCancelled_ = true;
    isReading_ = false;
    tell();
}

void FolderSurvey::look() {
    if (job_->running()) {
        return;
    }
    isReading_ = std::exchange(isCancelled_, false) || isReading_;
    job_->start(
        [this, folder = folder_, request = request_, seen = seen_](const std::stop_token& stop) -> Job::Callback {
            const auto start = std::chrono::steady_clock::now();
            const std::vector<std::filesystem::path> files = findWork(folder, seen, stop);
            const auto time = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
            forEachUnevenIndex(files.size(), [&](std::size_t index) { readFile(files[index], request, stop); }, stop);
            return [this, time] { finish(time); };
        },
        [this](const QString& message) {
            error_ = message;
            cancel();
        });
    emit statusChanged();
}

std::vector<std::filesystem::path> FolderSurvey::findWork(const std::filesystem::path& folder, const SeenFiles& seen,
                                                          const std::stop_token& stop) {
    const FolderFiles found = findSources(folder, stop);
    std::map<std::filesystem::path, platform::Stamp> stamps;
    const auto hasChanged = [&](const auto& was) {
        const auto [stamp, isNew] = stamps.try_emplace(was.first);
        stamp->second = isNew ? platform::stampOf(was.first) : stamp->second;
        return stamp->second != was.second;
    };
    const auto isNew = [&](const std::filesystem::path& file) { return !seen.contains(file); };
    const bool hasNewFiles = std::ranges::any_of(found.files, isNew);
    std::vector<std::filesystem::path> work;
    std::ranges::copy_if(found.files, std::back_inserter(work), [&](const std::filesystem::path& file) {
        return isNew(file) || (hasNewFiles && seen.at(file)->mayLackFile) ||
               std::ranges::any_of(seen.at(file)->stamps, hasChanged);
    });
    std::set<std::filesystem::path> present(found.files.begin(), found.files.end());
    News news;
    for (const InputError& failure : found.failures) {
        if (const std::filesystem::path path = *present.insert(failure.where().file).first; isNew(path)) {
            news[path] = {summaryOf(path, {}, failure)};
        }
    }
    for (const auto& [file, was] : seen) {
        if (!present.contains(file)) {
            news[file] = {};
        }
    }
    job_->report([this, news, total = static_cast<int>(found.files.size()), left = static_cast<int>(work.size())] {
        for (const auto& [file, kernels] : news) {
            seen_[file] = std::make_shared<const Seen>();
            if (kernels.empty()) {
                seen_.erase(file);
            }
            take(file, kernels);
        }
        error_.clear();
        isReading_ = isReading_ || left > 0;
        done_ = total - left;
        total_ = total;
        emit statusChanged();
    });
    return work;
}

void FolderSurvey::readFile(const std::filesystem::path& file, const ReadRequest& request,
                            const std::stop_token& stop) {
    const auto seen = std::make_shared<Seen>(Seen{{{file, platform::stampOf(file)}}});
    const auto start = std::filesystem::file_time_type::clock::now();
    FileSurvey survey = surveyFile(file, request, stop);
    for (const std::string& other : survey.dependencies) {
        // One that was saved meanwhile gets no stamp, and so counts as changed.
        std::error_code missing;
        const auto saved = std::filesystem::last_write_time(other, missing);
        const bool isStale = saved >= start && saved <= std::filesystem::file_time_type::clock::now();
        seen->stamps.emplace_back(other, isStale ? platform::Stamp() : platform::stampOf(other));
    }
    seen->mayLackFile = std::ranges::any_of(survey.kernels, [](const KernelSummary& one) {
        return one.standing == Standing::Unreadable || one.standing == Standing::Undecided;
    });
    job_->report([this, file, seen, kernels = std::move(survey.kernels)] {
        seen_[file] = seen;
        ++done_;
        take(file, kernels);
    });
}

void FolderSurvey::take(const std::filesystem::path& file, std::vector<KernelSummary> kernels) {
    news_[file] = std::move(kernels);
    if (!teller_.isActive()) {
        teller_.start(kNewsInterval);
    }
}

void FolderSurvey::finish(std::chrono::milliseconds searchTime) {
    isReading_ = false;
    tell();
    if (isFollowing_) {
        poller_.start(std::max(kLookInterval, kRestForEachLook * searchTime));
    }
}

void FolderSurvey::tell() {
    teller_.stop();
    if (!news_.empty()) {
        emit found(std::exchange(news_, {}));
    }
    emit statusChanged();
}

}  // namespace tileplan::ui
