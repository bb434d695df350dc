#include "ui/panels/headroom.h"

#include <algorithm>
#include <utility>

#include "ui/document/document.h"

namespace tileplan::ui {

void Headroom::follow(const Document& document) {
    constexpr std::chrono::milliseconds kRest(500);
    constexpr std::chrono::milliseconds kTimeLimit(5000);
    Plan unpinned = document.plan();
    for (Choice& choice : unpinned.choices) {
        choice.offset = choice.locked ? choice.offset : std::nullopt;
    }
    const std::shared_ptr<const Reading>& reading = document.reading();
    if (kernel_.lock() == reading->kernel && unpinned == unpinned_) {
        return;
    }
    kernel_ = reading->kernel;
    unpinned_ = std::move(unpinned);
    limits_.clear();
    job_.cancel();
    if (reading->opened.missing != Missing::Nothing || !reading->kernel->neededValues().empty() ||
        std::ranges::none_of(reading->kernel->parameters, &Parameter::isKnob)) {
        return;
    }
    job_.start(
        [this, reading, kTimeLimit, edits = document.edits(),
         pinnedFor = document.pinnedForReader()](const std::stop_token& stop) -> Job::Callback {
            const std::vector<KnobLimit> limits = grow({.program = reading->opened.program.get(),
                                                        .read = reading->request,
                                                        .edits = edits,
                                                        .steps = {.calls = true}},
                                                       {{pinnedFor(stop)}, kTimeLimit}, stop);
            return [this, limits] {
                for (const KnobLimit& limit : limits) {
                    limits_[limit.name] = limit;
                }
                emit changed();
            };
        },
        // The kernel has been read with these values, and what fails at others is a limit.
        [](const QString& /*message*/) {}, kRest);
}

const KnobLimit* Headroom::of(const std::string& knob) const {
    const auto found = limits_.find(knob);
    return found == limits_.end() ? nullptr : &found->second;
}

}  // namespace tileplan::ui
