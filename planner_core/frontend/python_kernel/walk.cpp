#include "planner_core/frontend/python_kernel/walk.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"
#include "planner_core/frontend/python_kernel/pending.h"
#include "planner_core/frontend/python_kernel/script.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

constexpr std::size_t kMaxLaunches = 1000;
constexpr std::size_t kMaxRank = 32;

void setShape(Walk& walk, Buffer& buffer, Value shape) {
    py::Interpreter& in = walk.in();
    const auto items = shape.asItems();
    const auto* sequence = shape.as<py::Sequence>();
    if (sequence != nullptr && sequence->doubt != nullptr) {
        buffer.shape = {sequence->doubt};
        buffer.rankUnknown = true;
        return;
    }
    buffer.rankUnknown = !items && shape.isUnknown();
    if (items && items->size() > kMaxRank) {
        in.raise("ValueError", Message("a shape has at most {} axes", kMaxRank));
    }
    for (const Value given : items.value_or(std::span(&shape, 1))) {
        const Value extent = walk.number(given).plain();
        if (extent.isIntegral() || extent.isOpaque()) {
            buffer.shape.push_back(extent.isOpaque() ? extent : Value::integer(extent.wide()));
        } else if (buffer.isGlobal()) {
            buffer.shape.push_back(in.unknown("an extent that is left open"));
        } else {
            in.raise("TypeError", Message("a shape must hold integers, not {}", in.repr(given)));
        }
    }
}

}  // namespace

Walk::Walk(py::Interpreter& in, Script& script) : in_(in), script_(script) {}

Walk::~Walk() = default;

void Walk::beginLaunch(std::string_view word, const py::Node* call, const py::Arguments& args) {
    if (current_ != nullptr) {
        in_.raise("RuntimeError", "one launch cannot stand inside another");
    }
    if (launches_.size() >= kMaxLaunches) {
        throw py::LimitError(Message("the kernel has more than {} launches", kMaxLaunches), call->position());
    }
    ++recorded_;
    pending_ = std::make_unique<Pending>(in_);
    current_ = &launches_.emplace_back();
    current_->tree = script_.outline().tree.get();
    current_->word = word;
    current_->guards = in_.guards();
    current_->scopes.push_back({.node = call, .label = fmt::format("T.{}", word), .arguments = args});
    current_->recorder = std::make_shared<annotations::Recorder>(script_.outline().tree, call, [this](Value value) {
        const Buffer* buffer = value.is(py::Type::Native) ? value.as<Buffer>() : nullptr;
        return buffer == nullptr || isStale(*buffer) ? -1 : buffer->allocation;
    });
    if (const py::Function* function = in_.frame().function) {
        script_.markDeviceCode(*function);
    }
    for (const py::Frame* frame : in_.frames()) {
        const py::Node* decorator = frame->function != nullptr ? frame->function->unreadDecorator : nullptr;
        std::vector<std::string> open;
        for (const py::Node* parameter : decorator != nullptr ? frame->function->node->items : py::Nodes()) {
            if (!script_.isGiven(parameter->name.text)) {
                open.emplace_back(parameter->name.text);
            }
        }
        if (!open.empty()) {
            addGap({decorator, askingFor({"the decorator of {} cannot be read, and might change its arguments",
                                          frame->function->node->name.text},
                                         open)});
        }
    }
}

void Walk::endLaunch() {
    if (current_ == nullptr) {
        return;
    }
    while (pending_->scope != 0) {
        closeScope();
    }
    pending_->namer.finish();
    current_->scopes.front().endOperation = static_cast<int>(current_->operations.size());
    current_->scopes.front().endWait = static_cast<int>(current_->waits.size());
    current_ = nullptr;
    pending_.reset();
}

Value Walk::vectorCore(std::int64_t count) {
    if (current_ == nullptr) {
        return runTime({}, kPerVectorCore);
    }
    if (current_->vectorCore.isNone()) {
        current_->vectorCore = runTime({}, kPerVectorCore);
        current_->domains[current_->vectorCore.object()] = {0, count};
    }
    return current_->vectorCore;
}

void Walk::openScope(Scope scope) {
    if (current_ == nullptr) {
        return;
    }
    scope.parent = pending_->scope;
    scope.firstOperation = static_cast<int>(current_->operations.size());
    scope.firstWait = static_cast<int>(current_->waits.size());
    scope.core = scope.core == Core::Any ? current_->scopes[scope.parent].core : scope.core;
    if (scope.kind == TraceScope::Kind::Loop) {
        pending_->variables = {};
    }
    pending_->scope = static_cast<int>(current_->scopes.size());
    current_->scopes.push_back(std::move(scope));
    in_.spend(kRecordCost);
}

void Walk::closeScope() {
    if (current_ == nullptr || pending_->scope == 0) {
        return;
    }
    Scope& scope = current_->scopes[pending_->scope];
    scope.endOperation = static_cast<int>(current_->operations.size());
    scope.endWait = static_cast<int>(current_->waits.size());
    pending_->scope = scope.parent;
}

void Walk::noteBreak(const py::Node* statement) {
    int loop = current_ != nullptr ? pending_->scope : -1;
    while (loop >= 0 && current_->scopes[loop].kind != TraceScope::Kind::Loop) {
        loop = current_->scopes[loop].parent;
    }
    while (statement != nullptr && statement->kind != py::NodeKind::For && statement->kind != py::NodeKind::While) {
        statement = statement->parent;
    }
    if (loop >= 0 && (statement == nullptr || statement == current_->scopes[loop].node)) {
        current_->scopes[loop].breaks = true;
        current_->scopes[pending_->scope].leaves = loop;
    }
}

const Scope* Walk::scope() const {
    return current_ == nullptr ? nullptr : &current_->scopes[pending_->scope];
}

Buffer* Walk::allocate(const Call& call, Value shape, Value dtype, std::string scope) {
    if (!dtype.isOpaque() && !dataTypeOf(dtype) && !scope.starts_with("local")) {
        in_.raise("ValueError", Message("{} is not a dtype", in_.repr(dtype)));
    }
    auto* buffer = in_.make<Buffer>(*this);
    buffer->scope = std::move(scope);
    buffer->dtype = dtype;
    buffer->call = site();
    if (current_ != nullptr) {
        buffer->allocation = static_cast<int>(current_->allocations.size());
    }
    setShape(*this, *buffer, shape);
    if (current_ == nullptr) {
        return buffer;
    }
    if (buffer->allocation >= kMaxStorages) {
        throw py::LimitError(Message("the kernel allocates more than {} buffers", kMaxStorages),
                             buffer->call->position());
    }
    ++recorded_;
    current_->allocations.push_back(
        {.buffer = buffer, .word = call.word, .arguments = call.args, .scope = pending_->scope, .doubts = doubts()});
    pending_->namer.created(*buffer);
    current_->recorder->allocated(in_, buffer);
    return buffer;
}

Buffer* Walk::view(Buffer* base, Value shape, Value dtype) {
    auto* buffer = in_.make<Buffer>(*this);
    buffer->dtype = dtype;
    buffer->call = in_.currentCall();
    if (base != nullptr && owns(*base)) {
        buffer->allocation = base->allocation;
        buffer->scope = base->scope;
        buffer->isView = true;
        current_->allocations[base->allocation].views.push_back(buffer);
        pending_->namer.created(*buffer);
    }
    setShape(*this, *buffer, shape);
    return buffer;
}

bool Walk::isStale(const Buffer& buffer) const {
    if (current_ == nullptr || buffer.isGlobal()) {
        return current_ != nullptr && buffer.scope.starts_with("shared");
    }
    return current_->allocations.empty() || buffer.serial < current_->allocations.front().buffer->serial;
}

bool Walk::owns(const Buffer& buffer) const {
    if (isStale(buffer)) {
        in_.raise("RuntimeError", Message("{} was allocated outside this launch", buffer.phrase()));
    }
    return current_ != nullptr && !buffer.isGlobal();
}

void Walk::annotate(const Call& call, Value map) {
    if (current_ == nullptr) {
        return;
    }
    Annotation annotation{.word = call.word, .call = site(), .doubts = doubts(), .scope = pending_->scope};
    const auto* dict = map.plain().as<py::Dict>();
    if (map.isOpaque()) {
        annotation.rest = map;
    } else if (dict == nullptr || dict->type != py::Type::Dict) {
        in_.raise("TypeError", Message("T.{} takes a dict, not {}", call.word, in_.repr(map)));
    } else if (dict->doubt != nullptr) {
        annotation.rest = dict->doubt;
    } else {
        in_.spend(static_cast<std::int64_t>(dict->entries.size()));
        for (const py::Dict::Entry& entry : dict->entries) {
            Buffer* key = bufferOf(entry.key);
            if (key == nullptr) {
                in_.raise("TypeError",
                          Message("the keys of T.{} must be buffers, not {}", call.word, in_.repr(entry.key)));
            }
            if (owns(*key) || key->isGlobal()) {
                const py::Node* where = entry.source.key != nullptr ? entry.source.key : annotation.call;
                annotation.entries.push_back({key, entry.value, where});
            }
        }
    }
    in_.spend(kRecordCost);
    ++recorded_;
    current_->annotations.push_back(std::move(annotation));
    if (const auto subject = annotations::subjectOf(call.word)) {
        current_->recorder->annotated(in_, *subject, call.word, map);
    }
}

void Walk::addGap(Gap gap) {
    if (current_ != nullptr) {
        gap.scope = pending_->scope;
        gap.nextOperation = static_cast<int>(current_->operations.size());
        current_->gaps.push_back(std::move(gap));
        in_.spend(kRecordCost);
    }
}

void Walk::skipped(const py::Node& where, Value cause) {
    if (cause.isUnknown()) {
        addGap({&where, "code that runs here was not read to its end, and might allocate or use buffers", cause});
    }
}

void Walk::addWait(Wait wait, Value event) {
    if (current_ != nullptr) {
        wait.point = {current_->positionOf(*site()), pending_->scope, static_cast<int>(current_->operations.size())};
        wait.core = scope()->core;
        current_->waits.push_back({std::move(wait), event});
        in_.spend(kRecordCost);
    }
}

Value Walk::bind(const py::Node& target, Value value) {
    if (current_ != nullptr && value.isRunTime()) {
        current_->bindings.push_back({&target, value, pending_->scope, static_cast<int>(current_->operations.size())});
    }
    return value;
}

Value Walk::runTime(std::span<const Value> inputs, py::Taint taint) {
    for (const Value input : inputs) {
        taint |= taintOf(input);
    }
    return in_.runTime(taint | kOnDevice);
}

void Walk::noteAssignment(const py::Node& target, Value value) {
    if (current_ != nullptr) {
        pending_->namer.assigned(target, value);
    }
}

std::vector<Value> Walk::doubts() const {
    std::vector<Value> doubts;
    const std::vector<py::Guard> guards = in_.guards();
    for (std::size_t i = current_->guards.size(); i < guards.size(); ++i) {
        if ((taintOf(guards[i].condition) & kOnDevice) == 0) {
            doubts.push_back(guards[i].condition);
        }
    }
    return doubts;
}

}  // namespace tileplan::pykernel
