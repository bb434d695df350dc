#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "planner_core/dialects/tilelang_ascend/passes/schedule.h"

namespace tileplan::tilelang_ascend {

namespace {

/// Indices of the statements that use a buffer.
struct Users {
    std::vector<std::size_t> readers;
    std::vector<std::size_t> writers;
};

std::map<const pykernel::Buffer*, Users> usersIn(const Body& statements) {
    std::map<const pykernel::Buffer*, Users> all;
    for (std::size_t index = 0; index < statements.size(); ++index) {
        const auto add = [&](const Statement& statement) {
            for (const Touch& touch : statement.touches) {
                Users& users = all[touch.buffer];
                if (touch.reads) {
                    users.readers.push_back(index);
                }
                if (touch.writes) {
                    users.writers.push_back(index);
                }
            }
        };
        add(statements[index]);
        forEachStatement(statements[index].body, add);
        forEachStatement(statements[index].otherwise, add);
    }
    return all;
}

class Pipeline {
public:
    Pipeline(Draft& draft, Statement& loop)
        : draft_(draft), loop_(loop), stages_(loop.scope->arguments.get(2, "num_stages").value_or(py::Value())) {}

    void run() {
        if (!takeStatements()) {
            return;
        }
        auto slots =
            schedule(draft_, loop_, statements_, std::min<std::int64_t>(stages_.asInt().value_or(2), kMaxVersions));
        if (!slots) {
            return;
        }
        slots_ = std::move(*slots);
        const auto users = usersIn(statements_);
        if (!checkOrder(users)) {
            return;
        }
        for (const int allocation : loop_.allocations) {
            const auto found = users.find(draft_.launch.allocations[allocation].buffer);
            if (found == users.end()) {
                draft_.stop(*loop_.node, "the compiler cannot pipeline this loop on both the Cube and the vector cores",
                            "It does that only if the loop's own statements are of both cores, and one copies to "
                            "global memory.");
            } else if (const std::int64_t versions = versionsFor(found->second); versions > 1) {
                draft_.facts[allocation].stages = stages_.isUnknown() ? stages_ : py::Value::integer(versions);
                draft_.facts[allocation].pipeline = loop_.node;
            }
        }
        emit();
    }

private:
    /// The most passes before and after the loop that are followed singly.
    static constexpr std::int64_t kMostPasses = 16;

    /// A name makes one statement of all that follows it.
    bool takeStatements() {
        const Statement* only = loop_.body.size() == 1 ? &loop_.body.front() : nullptr;
        if (only != nullptr && only->kind == Statement::Kind::If && only->otherwise.empty() &&
            !loop_.allocations.empty()) {
            guard_ = {.kind = only->kind, .node = only->node, .touches = only->touches, .value = only->value};
        }
        const Body& all = guard_ ? only->body : loop_.body;
        const auto let = std::ranges::find(all, Statement::Kind::Let, &Statement::kind);
        statements_.assign(all.begin(), let);
        if (let != all.end()) {
            statements_.push_back({.kind = Statement::Kind::Group, .node = let->node, .body = Body(let, all.end())});
        }
        if (statements_.size() == 1) {
            draft_.stop(*loop_.node, "the body of T.Pipelined is one statement to the compiler",
                        let != all.end()
                            ? Message("It needs two or more. The name on line {} makes one statement of all "
                                      "that follows it. Use its value in its place, or use T.serial.",
                                      let->node->line)
                            : Message("It needs two or more. Use T.serial."));
        }
        return statements_.size() > 1;
    }

    bool runsBefore(std::size_t a, std::size_t b) const {
        return std::pair(slots_[a].stage, slots_[a].order) < std::pair(slots_[b].stage, slots_[b].order);
    }

    /// No statement may run before an earlier one that writes what it reads.
    bool checkOrder(const std::map<const pykernel::Buffer*, Users>& all) {
        std::optional<std::pair<std::size_t, std::size_t>> first;
        const pykernel::Buffer* culprit = nullptr;
        for (const auto& [buffer, users] : all) {
            auto writer = users.writers.begin();
            std::optional<std::size_t> latest;
            for (const std::size_t reader : users.readers) {
                for (; writer != users.writers.end() && *writer < reader; ++writer) {
                    latest = !latest || runsBefore(*latest, *writer) ? *writer : *latest;
                }
                if (latest && !runsBefore(*latest, reader) && (!first || std::pair(reader, *latest) < *first)) {
                    first = {reader, *latest};
                    culprit = buffer;
                }
            }
        }
        if (first) {
            const auto nodeOf = [&](std::size_t index) {
                return statements_[index].node != nullptr ? statements_[index].node : loop_.node;
            };
            draft_.stop(
                *nodeOf(first->first), Message("T.Pipelined would read {} before it is written", culprit->phrase()),
                Message("The loop on line {} runs this statement ahead of line {}, which writes it. Use T.serial.",
                        loop_.node->line, nodeOf(first->second)->line));
        }
        return !first;
    }

    /// One for each stage from the first write to the last read, less one if the reads come first in the new body.
    std::int64_t versionsFor(const Users& users) const {
        if (users.writers.empty() || users.readers.empty()) {
            return 1;
        }
        const auto stageOf = [&](std::size_t index) { return slots_[index].stage; };
        std::map<std::int64_t, std::int64_t> firstWrites;
        for (const std::size_t writer : users.writers) {
            std::int64_t& order = firstWrites.try_emplace(stageOf(writer), slots_[writer].order).first->second;
            order = std::min(order, slots_[writer].order);
        }
        const bool isOvertaken = std::ranges::any_of(users.readers, [&](std::size_t reader) {
            return std::ranges::any_of(firstWrites, [&](const auto& write) {
                return write.first < stageOf(reader) && write.second < slots_[reader].order;
            });
        });
        return stageOf(std::ranges::max(users.readers, {}, stageOf)) - firstWrites.begin()->first +
               (isOvertaken ? 1 : 0);
    }

    /// The passes that fill the pipeline, the loop, and the passes that drain it.
    void emit() {
        order_.resize(slots_.size());
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, {}, [&](std::size_t index) { return slots_[index].order; });
        const std::int64_t lead = std::ranges::max(slots_, {}, &Slot::stage).stage;
        const std::optional<std::int64_t> passes = loop_.passes.asInt();
        draft_.isUnsure = draft_.isUnsure || lead > kMostPasses || stages_.isUnknown();

        Statement filling{.kind = Statement::Kind::Loop,
                          .loop = Statement::LoopKind::Unrolled,
                          .passes = py::Value::integer(1),
                          .isKept = lead > 1};
        Statement draining = filling;
        Statement running{
            .kind = Statement::Kind::Loop, .node = loop_.node, .touches = loop_.touches, .scope = loop_.scope};
        running.passes = passes ? py::Value::integer(*passes - lead) : loop_.passes;
        const double end = passes ? static_cast<double>(*passes) : std::numeric_limits<double>::infinity();
        Body before = statements_;
        Body after = statements_;
        numberOriginals(draft_, before);
        numberOriginals(draft_, after);
        for (std::int64_t pass = 0; pass < std::min(lead, kMostPasses); ++pass) {
            addPass(filling.body, before, valuesFrom(pass, pass + 1),
                    [&](std::int64_t stage) { return stage <= pass && pass - stage < passes.value_or(lead); });
            const double at = end + static_cast<double>(pass);
            addPass(draining.body, after, passes ? pykernel::Interval{at, at} : pykernel::Interval{},
                    [&](std::int64_t stage) { return stage > pass && passes.value_or(lead) + pass >= stage; });
        }
        addPass(running.body, statements_, {static_cast<double>(lead), end - 1}, [](std::int64_t) { return true; });

        Statement all{.kind = Statement::Kind::Group, .allocations = std::move(loop_.allocations)};
        for (Statement* part : {&filling, &running, &draining}) {
            all.body.push_back(std::move(*part));
        }
        loop_ = std::move(all);
    }

    /// `values` are those of the loop's variable in the first stage.
    void addPass(Body& body, const Body& statements, pykernel::Interval values,
                 const std::function<bool(std::int64_t)>& runs) const {
        for (const std::size_t index : order_) {
            if (runs(slots_[index].stage)) {
                const auto behind = static_cast<double>(slots_[index].stage);
                body.push_back({.kind = Statement::Kind::Group,
                                .node = loop_.node,
                                .value = loop_.value,
                                .values = {values.low - behind, values.high - behind}});
                Body& inner = guard_ ? body.back().body.emplace_back(*guard_).body : body.back().body;
                inner.push_back(statements[index]);
            }
        }
    }

    Draft& draft_;
    Statement& loop_;
    py::Value stages_;
    /// An `if` around the whole body, without its statements.
    std::optional<Statement> guard_;
    Body statements_;
    std::vector<Slot> slots_;
    std::vector<std::size_t> order_;
};

/// The compiler does not look for a pipelined loop within another.
void pipelineLoopsIn(Draft& draft, Body& statements) {
    for (Statement& statement : statements) {
        if (statement.isLoop(Statement::LoopKind::Pipelined)) {
            Pipeline(draft, statement).run();
        } else {
            pipelineLoopsIn(draft, statement.body);
            pipelineLoopsIn(draft, statement.otherwise);
        }
    }
}

}  // namespace

void pipelineLoops(Draft& draft, Statement& root) {
    pipelineLoopsIn(draft, root.body);
}

}  // namespace tileplan::tilelang_ascend
