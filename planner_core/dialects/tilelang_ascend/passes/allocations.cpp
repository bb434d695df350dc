// Where each allocation stands in the program, and so in which order the planner meets them.

#include <algorithm>
#include <limits>
#include <tuple>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

namespace tileplan::tilelang_ascend {

namespace {

class HomeFinder {
public:
    explicit HomeFinder(std::size_t allocations) : firstUses_(allocations, kNever), homes_(allocations) {}

    void visit(Statement& statement) {
        const bool isHome =
            open_.empty() || statement.kind == Statement::Kind::Loop || statement.kind == Statement::Kind::Block;
        if (isHome) {
            open_.push_back({&statement, ++time_});
        }
        for (const Touch& touch : statement.touches) {
            if (const int allocation = touch.buffer->allocation; allocation >= 0) {
                firstUses_[allocation] = std::min(firstUses_[allocation], time_);
                homes_[allocation] =
                    std::prev(std::ranges::upper_bound(open_, firstUses_[allocation], {}, &Open::time))->home;
            }
        }
        for (Body* body : {&statement.body, &statement.otherwise}) {
            for (Statement& inner : *body) {
                visit(inner);
            }
        }
        if (isHome) {
            open_.pop_back();
        }
    }

    void moveIn() const {
        for (int allocation = 0; allocation < std::ssize(homes_); ++allocation) {
            if (homes_[allocation] != nullptr) {
                homes_[allocation]->allocations.push_back(allocation);
            }
        }
    }

private:
    static constexpr int kNever = std::numeric_limits<int>::max();

    struct Open {
        Statement* home = nullptr;
        /// When it was entered.
        int time = 0;
    };

    std::vector<Open> open_;
    int time_ = 0;
    std::vector<int> firstUses_;
    std::vector<Statement*> homes_;
};

/// A statement, with the allocations that it uses and that are made just outside it.
struct Outermost {
    const Statement* statement = nullptr;
    std::vector<int> used;
};

/// The compiler makes each allocation before the first statement of its home that uses it. So the buffers that outlive
/// a loop come before the loop's own.
class OutermostFinder {
public:
    explicit OutermostFinder(std::size_t allocations) : depths_(allocations) {}

    void visitContents(const Statement& statement) {
        for (const int allocation : statement.allocations) {
            depths_[allocation] = open_.size();
        }
        for (const Body* body : {&statement.body, &statement.otherwise}) {
            const std::size_t depth = open_.size();
            for (const Statement& inner : *body) {
                visit(inner);
            }
            open_.resize(depth);
        }
    }

    const std::vector<Outermost>& found() const { return found_; }

private:
    void visit(const Statement& statement) {
        using Kind = Statement::Kind;
        if (statement.kind == Kind::Region || statement.kind == Kind::Block || statement.kind == Kind::Group) {
            visitContents(statement);
            return;
        }
        open_.push_back(found_.size());
        found_.push_back({&statement});
        for (const Touch& touch : statement.touches) {
            if (const int allocation = touch.buffer->allocation; allocation >= 0) {
                found_[open_[std::min(depths_[allocation], open_.size() - 1)]].used.push_back(allocation);
            }
        }
        visitContents(statement);
        if (statement.kind != Kind::Let) {
            open_.pop_back();
        }
    }

    std::vector<Outermost> found_;
    /// Indices into found_.
    std::vector<std::size_t> open_;
    std::vector<std::size_t> depths_;
};

/// Whether a statement only stores to `target`, and loads an element of `source` only for the same one of `target`.
bool worksInPlace(const Draft& draft, const Statement& outermost, int target, int source) {
    bool works = outermost.kind != Statement::Kind::Call && outermost.kind != Statement::Kind::Let;
    const auto check = [&](const Statement& statement) {
        const Touch* stored = statement.kind == Statement::Kind::Store ? &statement.touches.back() : nullptr;
        for (const Touch& touch : statement.touches) {
            const int allocation = touch.buffer->allocation;
            const auto isLoaded = [&](const pykernel::Axis& axis) { return !loadsIn(draft, axis.start).empty(); };
            if (!works || touch.isPointer) {
                works = works && allocation != target && allocation != source;
            } else if (std::ranges::any_of(touch.part->axes, isLoaded) || (touch.reads && allocation == target)) {
                works = false;
            } else if (touch.reads && allocation == source) {
                works = stored != nullptr && stored->buffer->allocation == target &&
                        isSameElement(*stored->part, *touch.part);
            }
        }
    };
    check(outermost);
    forEachStatement(outermost.body, check);
    forEachStatement(outermost.otherwise, check);
    return works;
}

bool isSameSize(const Draft& draft, int a, int b) {
    const auto sizeOf = [&](int allocation) {
        pykernel::Buffer& buffer = *draft.launch.allocations[allocation].buffer;
        const Facts& facts = draft.facts[allocation];
        const auto type = pykernel::dataTypeOf(buffer.dtype);
        const std::int64_t elements = pykernel::wholeOf(buffer).elements().value_or(0);
        const bool halved = facts.halved && !buffer.shape.empty() && buffer.shape.front().asInt() > 1;
        return std::tuple(halved ? elements / 2 : elements, facts.stages.asInt(), facts.pool, type ? type->name : "");
    };
    return std::get<0>(sizeOf(a)) > 0 && sizeOf(a) == sizeOf(b);
}

}  // namespace

void findHomes(const Draft& draft, Statement& root) {
    HomeFinder finder(draft.facts.size());
    finder.visit(root);
    finder.moveIn();
}

void orderAllocations(Draft& draft, const Statement& root) {
    OutermostFinder finder(draft.facts.size());
    finder.visitContents(root);
    std::vector<const Outermost*> firstUses(draft.facts.size());
    std::vector<const Outermost*> lastUses(draft.facts.size());
    for (const Outermost& outermost : finder.found()) {
        for (const int allocation : outermost.used) {
            lastUses[allocation] = &outermost;
        }
    }
    for (const Outermost& outermost : finder.found()) {
        std::vector<int> born;
        std::vector<int> dying;
        for (const int allocation : outermost.used) {
            if (firstUses[allocation] == nullptr) {
                firstUses[allocation] = &outermost;
                born.push_back(allocation);
            } else if (lastUses[allocation] == &outermost && firstUses[allocation] != &outermost) {
                lastUses[allocation] = nullptr;
                dying.push_back(allocation);
            }
        }
        for (const int allocation : born) {
            const auto source = std::ranges::find_if(dying, [&](int old) {
                return born.size() <= 2 && isSameSize(draft, old, allocation) &&
                       worksInPlace(draft, *outermost.statement, allocation, old);
            });
            if (source == dying.end()) {
                draft.order.push_back(allocation);
            } else {
                draft.facts[allocation].joined = draft.keeperOf(*source);
                dying.erase(source);
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
