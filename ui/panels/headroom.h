#pragma once

#include <QObject>
#include <map>
#include <memory>

#include "planner_core/project/grow.h"
#include "ui/document/job.h"

namespace tileplan::ui {

class Document;

/// How far each knob can go. It is worked out in the background, once the kernel has stayed the same for a moment.
class Headroom : public QObject {
    Q_OBJECT

public:
    explicit Headroom(QObject* parent) : QObject(parent) {}

    /// Starts again unless only pins have changed, which any fit may move.
    void follow(const Document& document);
    /// Null until it is known.
    const KnobLimit* of(const std::string& knob) const;

signals:
    void changed();

private:
    /// It has no parent, so that nothing waits for it.
    Job job_{nullptr, Job::Priority::Low};
    std::weak_ptr<const Kernel> kernel_;
    Plan unpinned_;
    std::map<std::string, KnobLimit> limits_;
};

}  // namespace tileplan::ui
