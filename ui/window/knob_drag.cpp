#include "ui/window/knob_drag.h"

#include <utility>

#include "planner_core/kernel/knobs.h"
#include "planner_core/project/resize.h"
#include "ui/document/buffer_edits.h"
#include "ui/document/job.h"
#include "ui/ruler/ruler_view.h"

namespace tileplan::ui {
namespace {

class KnobDrag : public QObject {
public:
    KnobDrag(RulerView& rulers, Document& document)
        : QObject(&rulers), rulers_(rulers), document_(document), job_(new Job(this)) {}

    void begin(StorageId storage, const std::string& knob) {
        job_->cancel();
        const Reading& reading = *document_.reading();
        finder_ = std::make_shared<SizeFinder>(reading.opened.program, reading.request, *reading.kernel, storage, knob);
        knob_ = knob;
        shown_ = start_ = numberOf(*reading.kernel, knob).value_or(0);
        isStartGiven_ = document_.isDesign() || reading.request.defines.contains(knob);
        waiting_.reset();
        ++gesture_;
    }

    /// A search under way is not cut short, or a pointer that keeps moving would see nothing.
    void move(Bytes bytes) {
        if (job_->running()) {
            waiting_ = bytes;
            return;
        }
        job_->start(
            [this, finder = finder_, bytes](const std::stop_token& stop) -> Job::Callback {
                return [this, value = finder->valueFor(bytes, stop)] {
                    show(value);
                    if (const std::optional<Bytes> next = std::exchange(waiting_, std::nullopt)) {
                        move(*next);
                    }
                };
            },
            [this](const QString& message) { emit rulers_.refused(message); });
    }

    void end(bool isKept) {
        if (!isKept) {
            job_->cancel();
            show(start_);
        }
    }

    /// The knob is another file's.
    void forget() {
        job_->cancel();
        shown_ = start_;
        rulers_.abortDrag();
    }

private:
    void show(std::int64_t value) {
        if (std::exchange(shown_, value) != value) {
            setParameter(document_, knob_, value == start_ && !isStartGiven_ ? "" : std::to_string(value), gesture_);
        }
    }

    RulerView& rulers_;
    Document& document_;
    Job* job_;
    std::shared_ptr<SizeFinder> finder_;
    std::string knob_;
    std::int64_t start_ = 0;
    std::int64_t shown_ = 0;
    bool isStartGiven_ = false;
    std::optional<Bytes> waiting_;
    int gesture_ = 0;
};

}  // namespace

void bindKnobDrag(RulerView& rulers, Document& document) {
    auto* drag = new KnobDrag(rulers, document);
    QObject::connect(&rulers, &RulerView::resizeBegan, drag, &KnobDrag::begin);
    QObject::connect(&rulers, &RulerView::resizeMoved, drag, &KnobDrag::move);
    QObject::connect(&rulers, &RulerView::resizeEnded, drag, &KnobDrag::end);
    QObject::connect(&document, &Document::opened, drag, &KnobDrag::forget);
}

}  // namespace tileplan::ui
