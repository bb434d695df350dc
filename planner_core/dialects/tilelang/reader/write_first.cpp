#include "planner_core/dialects/tilelang/reader/write_first.h"

#include <algorithm>
#include <set>

#include "planner_core/dialects/tilelang/reader/conditions.h"
#include "planner_core/dialects/tilelang/reader/intrinsics.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using Kind = ScopeRole::Kind;

/// Past this many conditional writes, the earliest is forgotten.
constexpr std::size_t kMostWrites = 64;

/// What a stretch of code does first to a storage.
struct First {
    enum class Order { MayWrite, Writes, Reads };

    Order order = Order::MayWrite;
    /// The first read if it Reads; else the first write.
    const Operation* operation = nullptr;
    /// If it Reads: an earlier write whose condition does not cover that read, or null.
    const Operation* skippedWrite = nullptr;
};

/// One operation, loop or task, with the conditions and the stage that it has in the enclosing loop.
struct Piece {
    std::int64_t stage = 0;
    Guard guard;
    First first;
};

class Classifier {
public:
    Classifier(const Launch& launch, std::span<const ScopeRole> roles) : launch_(launch), roles_(roles) {}

    /// Within a task the compiler compares no conditions. Of a loop it takes it that it runs, and that some pass of
    /// it makes a conditional write.
    First classify(std::span<const Touch> touches, std::size_t depth, bool inTask, bool isLoop) const {
        std::vector<Piece> pieces;
        while (!touches.empty()) {
            pieces.push_back(takePiece(touches, depth, inTask));
        }
        std::ranges::stable_sort(pieces, {}, &Piece::stage);

        std::vector<Guard> written;
        const Operation* firstWrite = nullptr;
        for (const Piece& piece : pieces) {
            if (piece.first.order == First::Order::Reads) {
                if (!isCovered(launch_, piece.guard, written, inTask)) {
                    return {First::Order::Reads, piece.first.operation,
                            firstWrite != nullptr ? firstWrite : piece.first.skippedWrite};
                }
                continue;
            }
            firstWrite = firstWrite != nullptr ? firstWrite : piece.first.operation;
            if (piece.first.order == First::Order::Writes) {
                if (piece.guard.empty()) {
                    return {First::Order::Writes, firstWrite};
                }
                written.erase(written.begin(), written.begin() + (written.size() < kMostWrites ? 0 : 1));
                written.push_back(piece.guard);
            }
        }
        return {isLoop || isCovered(launch_, {}, written, inTask) ? First::Order::Writes : First::Order::MayWrite,
                firstWrite};
    }

private:
    Piece takePiece(std::span<const Touch>& touches, std::size_t depth, bool inTask) const {
        const Touch& touch = touches.front();
        Piece piece;
        for (; depth < touch.path.size(); ++depth) {
            const int scope = touch.path[depth];
            const ScopeRole& role = roles_[scope];
            if (role.kind == Kind::Condition) {
                piece.guard.push_back(&launch_.scopes[scope]);
            } else if (role.kind == Kind::Stage) {
                piece.stage = role.stages.asInt().value_or(0);
            } else if (role.kind != Kind::Plain && role.kind != Kind::Doubt) {
                const std::size_t count = countWithin(touches, depth);
                piece.first = classify(touches.first(count), depth + 1, inTask || role.kind == Kind::Task,
                                       launch_.scopes[scope].kind == TraceScope::Kind::Loop);
                touches = touches.subspan(count);
                return piece;
            }
        }
        piece.first = {touch.reads ? First::Order::Reads : First::Order::Writes, touch.operation};
        touches = touches.subspan(1);
        return piece;
    }

    const Launch& launch_;
    std::span<const ScopeRole> roles_;
};

class Unroller {
public:
    Unroller(const Launch& launch, std::span<const ScopeRole> roles) : launch_(launch), roles_(roles) {}

    /// Adds `touches`, whose loops before `depth` of their paths are bound already.
    void add(std::span<const Touch> touches, std::size_t depth) {
        while (!touches.empty()) {
            const std::vector<int>& path = touches.front().path;
            const auto loop = std::find_if(path.begin() + std::min(depth, path.size()), path.end(),
                                           [&](int scope) { return isGone(scope); });
            const std::size_t at = loop - path.begin();
            const std::size_t count = loop == path.end() ? 1 : countWithin(touches, at);
            if (loop == path.end()) {
                addOne(touches.front());
            } else {
                addPasses(launch_.scopes[*loop], touches.first(count), at + 1);
            }
            touches = touches.subspan(count);
        }
    }

    std::vector<Touch> result;

private:
    bool isGone(int scope) const { return roles_[scope].kind == Kind::Unrolled && launch_.scopes[scope].passes > 0; }

    void addPasses(const Scope& loop, std::span<const Touch> touches, std::size_t depth) {
        for (std::int64_t pass = 0; pass < *loop.passes && (pass == 0 || budget_ > 0); ++pass) {
            budget_ -= std::ssize(touches);
            bindings_.emplace_back(loop.indices.front(), pass);
            add(touches, depth);
            bindings_.pop_back();
        }
    }

    void addOne(Touch touch) {
        bool isLeft = true;
        std::erase_if(touch.path, [&](int scope) {
            const bool isTested = roles_[scope].kind == Kind::Condition && !bindings_.empty();
            const auto entered = isTested ? isEntered(launch_, launch_.scopes[scope], bindings_) : std::nullopt;
            isLeft = isLeft && entered != false;
            return entered.has_value() || isGone(scope);
        });
        if (isLeft) {
            result.push_back(std::move(touch));
        }
    }

    const Launch& launch_;
    std::span<const ScopeRole> roles_;
    Bindings bindings_;
    /// How many more touches may be repeated; later passes are then left out.
    std::int64_t budget_ = 1024;
};

}  // namespace

bool isFill(const Touch& touch) {
    return touch.operation->name == "fill" || touch.operation->name == "clear";
}

std::vector<Touch> inWritingTasks(std::span<const ScopeRole> roles, std::span<const Touch> touches) {
    // Outside a block that is one task, each statement is one.
    const auto taskOf = [&](const Touch& touch) {
        const auto block = std::ranges::find(touch.path, Kind::Task, [&](int scope) { return roles[scope].kind; });
        return block != touch.path.end() ? std::pair<int, const py::Node*>(*block, nullptr)
                                         : std::pair(touch.operation->scope, touch.operation->node->statement());
    };
    std::set<std::pair<int, const py::Node*>> writing;
    for (const Touch& touch : touches) {
        if (!touch.reads) {
            writing.insert(taskOf(touch));
        }
    }
    std::vector<Touch> kept;
    std::ranges::copy_if(touches, std::back_inserter(kept),
                         [&](const Touch& touch) { return writing.contains(taskOf(touch)); });
    return kept;
}

std::size_t countWithin(std::span<const Touch> touches, std::size_t depth) {
    const int scope = touches.front().path[depth];
    const auto isOutside = [&](const Touch& touch) { return touch.path.size() <= depth || touch.path[depth] != scope; };
    return std::ranges::find_if(touches, isOutside) - touches.begin();
}

std::vector<Touch> unroll(const Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches) {
    Unroller unroller(launch, roles);
    unroller.add(touches, 0);
    return std::move(unroller.result);
}

Message whyReadFirst(const Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches,
                     std::size_t depth) {
    // A tile and its handle must each be written first.
    for (const bool toHandle : {false, true}) {
        std::vector<Touch> own;
        std::ranges::copy_if(touches, std::back_inserter(own),
                             [&](const Touch& touch) { return touch.toHandle == toHandle; });
        const First first = Classifier(launch, roles).classify(own, depth, false, true);
        if (first.order != First::Order::Reads) {
            continue;
        }
        const int line = first.operation->node->line;
        const Message subject = toHandle ? "its scale-factor handle" : "it";
        if (first.skippedWrite != nullptr) {
            return Message(
                "line {} writes {} only under a run-time condition, and line {} reads it where that may not hold",
                first.skippedWrite->node->line, subject, line);
        }
        const Operand* accumulator = isGemm(*first.operation) ? first.operation->operand("C") : nullptr;
        const auto isWritten = [&](const Touch& touch) { return touch.operation == first.operation && !touch.reads; };
        if (accumulator != nullptr && std::ranges::any_of(own, isWritten)) {
            return Message("the gemm on line {} reads it first, since its clear_accum is not the constant True", line);
        }
        return Message("line {} reads {} before the loop has written it", line, subject);
    }
    return {};
}

}  // namespace tileplan::tilelang
