#include "ui/document/earlier_layout.h"

#include <algorithm>
#include <map>
#include <span>

#include "planner_core/dialects/registry.h"
#include "planner_core/project/attempt.h"
#include "planner_core/project/file_change.h"
#include "ui/document/document.h"
#include "ui/document/job.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

std::optional<LayoutRecord> recordUnder(const PinnedFor& earlier) {
    return earlier.kernel ? std::optional(recordOf(*earlier.kernel, solve(*earlier.kernel, earlier.plan)))
                          : std::nullopt;
}

/// The kernel has its own values there, but for those that it lacks. `now` has the values of the editor.
std::optional<LayoutRecord> recordAtHead(const std::filesystem::path& source, const Reading& now,
                                         const std::stop_token& stop) {
    const auto open = [&](const std::filesystem::path& place) {
        Project project{.source = place, .request = now.request};
        ReadRequest& request = project.request;
        request.defines.clear();
        request.call = 0;
        const auto own = now.request.defines.empty()
                             ? nullptr
                             : tryRead(*openProgram(loadSource(place), stop, request.dialect), request, stop).kernel;
        request.defines = now.request.defines;
        std::erase_if(request.defines, [&](const auto& define) {
            return own && std::ranges::count(own->neededValues(), define.first) == 0;
        });
        return project;
    };
    std::vector<LayoutRecord> all = readLayoutsAt(source, "HEAD", now.kernel->dependencies, open, stop).layouts;
    const OwnCall& call = now.kernel->call;
    const auto best = std::ranges::max_element(all, {}, [&](const LayoutRecord& one) {
        return std::pair(one.call.values == call.values, one.call.number == call.number);
    });
    return best == all.end() ? std::nullopt : std::optional(std::move(*best));
}

}  // namespace

EarlierLayout::EarlierLayout(Document& document, QObject* parent)
    : QObject(parent), document_(document), reader_(new Job(this)) {
    connect(&document, &Document::opened, this, [this] {
        const SourceFile* source = document_.reading()->opened.program->source();
        opened_ = std::make_shared<const Opened>(Opened{
            source != nullptr ? std::optional(*source) : std::nullopt, keyNow(), document_.reading()->request.defines,
            document_.edits(), recordOf(document_.kernel(), document_.outcome())});
        // Someone who reviews a folder goes on to the next kernel.
        compareWith(when_ == When::Head && !document_.isDesign() ? When::Head : When::Never);
    });
    connect(&document, &Document::kernelChanged, this, &EarlierLayout::follow);
}

void EarlierLayout::compareWith(When when) {
    when_ = when;
    isKnown_ = false;
    error_.clear();
    read();
    emit changed();
}

void EarlierLayout::lookAgain() {
    if (when_ == When::Head && !reader_->running()) {
        read();
    }
}

QString EarlierLayout::caption() const {
    return Baseline{when_ == When::Head}.caption();
}

ReadRequest EarlierLayout::keyNow() const {
    const Kernel& kernel = document_.kernel();
    ReadRequest request = requestFor(kernel, document_.reading()->request);
    request.target = kernel.target;
    request.defines.clear();
    request.config = 0;
    return request;
}

void EarlierLayout::follow() {
    if (when_ != When::Never && keyNow() != key_) {
        compareWith(when_);
    }
}

void EarlierLayout::read() {
    reader_->cancel();
    if (when_ == When::Never) {
        return;
    }
    key_ = keyNow();
    reader_->start(
        [this, when = when_, source = document_.sourcePath(), now = document_.reading(), opened = opened_,
         key = key_](const std::stop_token& stop) -> Job::Callback {
            std::optional<LayoutRecord> record;
            if (when == When::Head) {
                record = recordAtHead(source, *now, stop);
            } else if (key == opened->key || !opened->source) {
                record = opened->layout;
            } else {
                const bool isSame = key.kernel == opened->key.kernel;
                record = recordUnder(readPinnedFor(
                    *openProgram(*opened->source, stop, key.dialect), requestFor(*now->kernel, now->request),
                    isSame ? opened->values : Defines(), isSame ? opened->edits : Edits(), stop));
            }
            return [this, record] {
                record_ = record;
                isKnown_ = true;
                error_.clear();
                emit changed();
            };
        },
        [this](const QString& message) {
            isKnown_ = false;
            error_ = message;
            emit changed();
        });
}

LayoutChange EarlierLayout::change() const {
    const LayoutRecord now = recordOf(document_.kernel(), document_.outcome());
    return changeBetween(record_ ? &*record_ : nullptr, &now);
}

std::shared_ptr<const Baseline> EarlierLayout::baseline() const {
    const Kernel& kernel = document_.kernel();
    auto baseline = std::make_shared<Baseline>(Baseline{when_ == When::Head});
    std::map<std::string_view, StorageId> unmatched;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        unmatched[kernel.storages[id].name] = id;
    }
    for (const BufferPlace& place : record_ ? std::span(record_->buffers) : std::span<const BufferPlace>()) {
        const auto match = unmatched.extract(place.name);
        if (place.offset && place.bytes) {
            baseline->ghosts.push_back({oneLine(place.name),
                                        kernel.findPool(place.pool),
                                        {*place.offset, *place.offset + *place.bytes},
                                        match ? match.mapped() : kNoStorage});
        }
    }
    for (const auto& [name, id] : unmatched) {
        baseline->added.push_back(id);
    }
    std::ranges::sort(baseline->added);
    return baseline;
}

}  // namespace tileplan::ui
