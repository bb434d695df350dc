#include "planner_core/dialects/tilelang_ascend/writer_waits.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/rewrite/python/device_code.h"
#include "planner_core/rewrite/python/source_editor.h"
#include "planner_core/rewrite/python/style.h"

namespace tileplan::tilelang_ascend {

namespace {

/// Spells waits as the file does.
class WaitSpeller {
public:
    explicit WaitSpeller(const annotations::AnnotationMap& map)
        : prefix_(annotations::modulePrefix(map)), quote_(annotations::quoteOf(*map.tree)) {
        for (const py::Node& node : map.tree->nodes) {
            const std::string_view callee = node.calleeName();
            if ((callee == "set_flag" || callee == "pipe_barrier") && !node.items.empty()) {
                const std::string pipe(node.items.front()->constant.asString().value_or(""));
                capitals_ += pipe.empty() ? 0 : pipe == uppered(pipe) ? 1 : -1;
            }
        }
    }

    std::vector<std::string> callsFor(const AddedWait& wait) {
        if (wait.from == wait.to) {
            return {wait.from == Pipe::All ? call("barrier_all", "") : call("pipe_barrier", literal(wait.from))};
        }
        const std::string arguments = fmt::format("{}, {}, {}", literal(wait.from), literal(wait.to), wait.event);
        return {call("set_flag", arguments), call("wait_flag", arguments)};
    }

    /// The functions that it has called with no module before them.
    const std::set<std::string>& bareNames() const { return bareNames_; }

private:
    std::string call(const std::string& function, const std::string& arguments) {
        if (prefix_.empty()) {
            bareNames_.insert(function);
        }
        return fmt::format("{}{}({})", prefix_, function, arguments);
    }

    std::string literal(Pipe pipe) const {
        const std::string name(pipeName(pipe));
        return quote_ + (capitals_ > 0 ? name : lowered(name)) + quote_;
    }

    std::string prefix_;
    char quote_;
    /// By how many the pipes in capitals outnumber the others.
    int capitals_ = 0;
    std::set<std::string> bareNames_;
};

class WaitWriter {
public:
    WaitWriter(const Kernel& kernel, const annotations::AnnotationMap& map) : trace_(*kernel.trace), map_(map) {}

    void add(const AddedWait& wait) {
        const py::Node* node = annotations::nodeAt(*map_.tree, wait.before);
        const auto statements =
            node != nullptr ? annotations::deviceStatementsFor(map_, *node) : std::vector<const py::Node*>();
        const std::vector<TracePoint> points = pointsAt(wait.before);
        if (statements.empty() || points.empty()) {
            refuse(wait, node);
            return;
        }
        const Core core = trace_.steps[points.front().nextStep].core;
        const bool isOnOneCore = std::ranges::all_of(
            points, [&](const TracePoint& point) { return trace_.steps[point.nextStep].core == core; });
        for (const py::Node* statement : statements) {
            // There a pipe may not exist, and an id may be in use.
            const bool isShared = !isOnOneCore || annotations::servesOtherLaunch(map_, *statement);
            if (isShared && !std::exchange(hasShared_, true)) {
                result_.notes.push_back(translated(
                    "A wait goes into code that another kernel or the other core runs too, so it is a barrier of all "
                    "pipes."));
            }
            const AddedWait bare = isShared ? AddedWait() : AddedWait{{}, wait.from, wait.to, wait.event};
            if (std::ranges::count(waits_[statement], bare) == 0) {
                waits_[statement].push_back(bare);
            }
        }
    }

    Rewrite finish() && {
        annotations::Usage usage(*map_.tree);
        annotations::SourceEditor editor(*map_.tree, usage);
        WaitSpeller speller(map_);
        for (auto& [statement, waits] : waits_) {
            if (std::ranges::count(waits, Pipe::All, &AddedWait::from) > 0) {
                waits = {AddedWait()};
            }
            std::vector<std::string> calls;
            for (const AddedWait& wait : waits) {
                std::ranges::move(speller.callsFor(wait), std::back_inserter(calls));
            }
            editor.addBefore(*statement, calls);
        }
        for (const std::string& function : speller.bareNames()) {
            if (const py::Node* last = annotations::importLacking(*map_.tree, function)) {
                editor.insert(last->end, ", " + function);
            }
        }
        result_.edits = editor.finish();
        return std::move(result_);
    }

private:
    /// Each time that the trace comes to an operation or a loop.
    std::vector<TracePoint> pointsAt(const SourcePos& where) const {
        std::vector<TracePoint> points;
        for (int index = 0; index < std::ssize(trace_.steps); ++index) {
            if (trace_.steps[index].where == where) {
                points.push_back({where, trace_.steps[index].scope, index});
            }
        }
        for (const TraceScope& loop : trace_.scopes) {
            if (loop.kind == TraceScope::Kind::Loop && loop.where == where && loop.firstStep < loop.endStep) {
                points.push_back({where, loop.parent, loop.firstStep});
            }
        }
        return points;
    }

    /// With no line, since the text may not be the one that the user has.
    void refuse(const AddedWait& wait, const py::Node* node) {
        const std::string_view source = node != nullptr ? node->source() : "";
        result_.obstacles.push_back(translated(
            "There is no safe place for {} before `{}`: it is not clear which statement of the kernel makes that call.",
            describeWait(wait.from, wait.to), source.substr(0, source.find('\n'))));
    }

    const Trace& trace_;
    const annotations::AnnotationMap& map_;
    std::map<const py::Node*, std::vector<AddedWait>> waits_;
    bool hasShared_ = false;
    Rewrite result_;
};

}  // namespace

Rewrite insertWaits(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    const std::vector<AddedWait> waits = waitsToAdd(kernel, plan, outcome);
    if (waits.empty()) {
        return {};
    }
    WaitWriter writer(kernel, *annotations::annotationMapOf(kernel));
    std::ranges::for_each(waits, [&](const AddedWait& wait) { writer.add(wait); });
    return std::move(writer).finish();
}

std::string waitsCode(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    const annotations::AnnotationMap* map = annotations::annotationMapOf(kernel);
    if (!kernel.trace && std::ranges::count(plan.ties, Tie::Kind::Wait, &Tie::kind) > 0) {
        return "# This plan also needs waits. Only the kernel's source shows which.\n";
    }
    std::string lines;
    for (const AddedWait& wait : waitsToAdd(kernel, plan, outcome)) {
        const std::string calls =
            map != nullptr ? join(WaitSpeller(*map).callsFor(wait), "; ") : describeWait(wait.from, wait.to).text();
        lines += fmt::format("# Add before line {}: {}\n", wait.before.line, calls);
    }
    return lines;
}

}  // namespace tileplan::tilelang_ascend
