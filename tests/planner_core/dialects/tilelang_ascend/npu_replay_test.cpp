// Random kernels are printed as source for tileplan, and run here byte by byte, with no code in common.

#include <QTest>
#include <random>
#include <set>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/repair/fit.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

constexpr int kRowBytes = 32;
constexpr int kConditions = 2;
/// The highest value of the symbol n, which some loops run to.
constexpr int kMostPasses = 2;

/// Rows of a buffer. They start at `first`, or at the variable of the loop at depth `loop`.
struct Rows {
    int buffer = -1;
    int first = 0;
    int count = 0;
    int loop = -1;
};

struct Statement {
    enum class Kind { Move, Loop, If };

    Kind kind = Kind::Move;
    int line = 0;
    /// A buffer of -1 is global memory.
    Rows source;
    Rows target;
    /// Loop: its passes, or 0 for n. If: bit `number` of cid; past those, the first pass of the innermost loop.
    int number = 0;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
};

class RandomKernel {
public:
    explicit RandomKernel(unsigned seed) : random_(seed) {
        std::string pins;
        for (int buffer = 0, count = 2 + below(4); buffer < count; ++buffer) {
            rows.push_back(1 + below(4));
            addLine(fmt::format("b{} = ub({}, 8)", buffer, rows.back()));
            pins += below(5) > 0 ? fmt::format("b{}: {}, ", buffer, below(5) * kRowBytes) : "";
        }
        addLine(pins.empty() ? "pass" : "T.annotate_address({" + pins + "})");
        body = block(3 + below(6));
    }

    std::vector<int> rows;
    std::vector<Statement> body;
    std::string text;

private:
    int below(int bound) { return static_cast<int>(random_() % bound); }

    int addLine(const std::string& line) {
        text += std::string(depth_, ' ') + line + "\n";
        return ++line_;
    }

    Rows someRows() {
        const int buffer = below(static_cast<int>(rows.size()));
        const int choice = below(4);
        if (choice == 0) {
            const int first = below(rows[buffer]);
            return {buffer, first, 1 + below(rows[buffer] - first)};
        }
        const int loop = loops_.empty() ? -1 : below(static_cast<int>(loops_.size()));
        if (choice == 1 && loop >= 0 && loops_[loop] <= rows[buffer]) {
            return {buffer, 0, 1, loop};
        }
        return {buffer, 0, rows[buffer]};
    }

    static std::string spell(const Rows& part) {
        if (part.buffer < 0) {
            return "G[0, 0]";
        }
        return part.loop >= 0 ? fmt::format("b{}[i{}, :]", part.buffer, part.loop)
                              : fmt::format("b{}[{}:{}, :]", part.buffer, part.first, part.first + part.count);
    }

    std::vector<Statement> block(int length) {
        std::vector<Statement> statements(length);
        std::ranges::generate(statements, [&] { return statement(); });
        return statements;
    }

    std::vector<Statement> innerBlock() {
        ++depth_;
        std::vector<Statement> statements = block(1 + below(3));
        --depth_;
        return statements;
    }

    /// A loop that reads, writes or updates each row of one buffer.
    Statement rowByRow() {
        const Rows row{below(static_cast<int>(rows.size())), 0, 1, static_cast<int>(loops_.size())};
        addLine(fmt::format("for i{} in T.serial({}):", row.loop, rows[row.buffer]));
        const int choice = below(3);
        Statement move{.source = choice != 0 ? row : Rows{}, .target = choice != 1 ? row : Rows{}};
        move.line = addLine(fmt::format(" T.copy({}, {})", spell(move.source), spell(move.target)));
        return {.kind = Statement::Kind::Loop, .number = rows[row.buffer], .body = {move}};
    }

    Statement statement() {
        Statement made;
        const int choice = below(depth_ < 3 ? 11 : 7);
        if (choice == 10) {
            return rowByRow();
        }
        if (choice < 7) {
            made.source = choice >= 3 ? someRows() : Rows{};
            made.target = choice <= 3 ? someRows() : Rows{};
            made.line = addLine(choice == 3 ? fmt::format("T.tile.exp({}, {})", spell(made.target), spell(made.source))
                                            : fmt::format("T.copy({}, {})", spell(made.source), spell(made.target)));
        } else if (choice < 9) {
            made = {.kind = Statement::Kind::Loop, .number = below(5)};
            addLine(fmt::format("for i{} in T.serial({}):", loops_.size(),
                                made.number == 0 ? "n" : std::to_string(made.number)));
            loops_.push_back(made.number == 0 ? kMostPasses : made.number);
            made.body = innerBlock();
            loops_.pop_back();
        } else {
            made = {.kind = Statement::Kind::If, .number = below(kConditions + (loops_.empty() ? 0 : 1))};
            addLine(made.number < kConditions ? fmt::format("if cid // {} % 2 == 1:", 1 << made.number)
                                              : fmt::format("if i{} == 0:", loops_.size() - 1));
            made.body = innerBlock();
            // Only the other side of a test on cid is sure to be reached by some input.
            if (made.number < kConditions && below(2) == 0) {
                addLine("else:");
                made.otherwise = innerBlock();
            }
        }
        return made;
    }

    std::mt19937 random_;
    /// The most passes of each open loop.
    std::vector<int> loops_;
    int depth_ = 0;
    int line_ = 10;
};

/// What the runs of a kernel, over all its inputs, came to.
struct Findings {
    /// The victim, the buffer that was written over it, the line of that write, and the line of the read.
    std::set<std::tuple<int, int, int, int>> clobbers;
    std::set<int> linesRun;
};

class Replay {
public:
    Replay(const std::vector<Bytes>& offsets, int cid, int n, Findings& findings)
        : offsets_(offsets), cid_(cid), n_(n), findings_(findings) {}

    void run(const std::vector<Statement>& statements) {
        for (const Statement& statement : statements) {
            if (statement.kind == Statement::Kind::Move) {
                move(statement);
            } else if (statement.kind == Statement::Kind::If) {
                const bool holds =
                    statement.number < kConditions ? ((cid_ >> statement.number) & 1) == 1 : indices_.back() == 0;
                run(holds ? statement.body : statement.otherwise);
            } else {
                for (indices_.push_back(0); indices_.back() < (statement.number == 0 ? n_ : statement.number);
                     ++indices_.back()) {
                    run(statement.body);
                }
                indices_.pop_back();
            }
        }
    }

private:
    /// By the buffers that have written a byte: the buffers and lines that have written over it since.
    using Cell = std::map<int, std::set<std::pair<int, int>>>;

    std::span<Cell> cellsOf(const Rows& part) {
        if (part.buffer < 0) {
            return {};
        }
        const Bytes begin = offsets_[part.buffer] + kRowBytes * (part.loop < 0 ? part.first : indices_[part.loop]);
        memory_.resize(std::max<std::size_t>(memory_.size(), begin + kRowBytes * part.count));
        return std::span(memory_).subspan(begin, kRowBytes * part.count);
    }

    void move(const Statement& statement) {
        findings_.linesRun.insert(statement.line);
        for (const Cell& cell : cellsOf(statement.source)) {
            if (const auto own = cell.find(statement.source.buffer); own != cell.end()) {
                for (const auto& [writer, line] : own->second) {
                    findings_.clobbers.emplace(own->first, writer, line, statement.line);
                }
            }
        }
        for (Cell& cell : cellsOf(statement.target)) {
            for (auto& [buffer, since] : cell) {
                since.emplace(statement.target.buffer, statement.line);
            }
            cell[statement.target.buffer].clear();
        }
    }

    const std::vector<Bytes>& offsets_;
    int cid_;
    int n_;
    Findings& findings_;
    std::vector<int> indices_;
    std::vector<Cell> memory_;
};

int bufferOf(const Kernel& kernel, StorageId id) {
    return std::stoi(kernel.storages[id].name.substr(1));
}

Findings replay(const RandomKernel& program, const Kernel& kernel, const Outcome& outcome) {
    std::vector<Bytes> offsets(program.rows.size());
    for (const Block& block : outcome.blocks) {
        offsets[bufferOf(kernel, block.storage)] = block.offset.value_or(0);
    }
    Findings findings;
    for (int cid = 0; cid < 1 << kConditions; ++cid) {
        for (const int n : {0, 1, kMostPasses}) {
            Replay(offsets, cid, n, findings).run(program.body);
        }
    }
    return findings;
}

bool names(const Kernel& kernel, const Diagnostic& problem, int one, int other) {
    return problem.storages.size() == 2 && std::set{bufferOf(kernel, problem.storages[0]),
                                                    bufferOf(kernel, problem.storages[1])} == std::set{one, other};
}

}  // namespace

class NpuReplayTest : public QObject {
    Q_OBJECT

private slots:
    void everyErrorIsRealAndEveryClobberIsReported() {
        int errors = 0;
        for (unsigned seed = 1; seed <= 400; ++seed) {
            const RandomKernel program(seed);
            const auto kernel = test::readNpu(program.text);
            const Outcome outcome = solve(*kernel, kernel->sourcePlan);
            const Findings found = replay(program, *kernel, outcome);
            for (const Diagnostic& problem : outcome.diagnostics) {
                const auto isIt = [&](const auto& clobber) {
                    const auto [victim, writer, overwrite, read] = clobber;
                    return names(*kernel, problem, victim, writer) && overwrite == problem.related[1].where.line &&
                           read == problem.related[2].where.line;
                };
                // Contradictory conditions make code that never runs.
                if (problem.code == Code::LiveOverlap && found.linesRun.contains(problem.related[1].where.line)) {
                    ++errors;
                    QVERIFY2(std::ranges::any_of(found.clobbers, isIt),
                             (problem.message.text() + "\n" + program.text).c_str());
                }
            }
            for (const auto& clobber : found.clobbers) {
                const auto tells = [&](const Diagnostic& problem) {
                    return names(*kernel, problem, std::get<0>(clobber), std::get<1>(clobber));
                };
                QVERIFY2(std::ranges::any_of(outcome.diagnostics, tells), program.text.c_str());
            }
        }
        QVERIFY2(errors > 50, std::to_string(errors).c_str());
    }

    void noReadIsClobberedInAPlanFromFit() {
        int shared = 0;
        for (unsigned seed = 1001; seed <= 1300; ++seed) {
            const RandomKernel program(seed);
            Kernel kernel = *test::readNpu(program.text);
            // With no pins and a row too little room, only sharing can make it fit.
            const Plan free{std::vector<Choice>(kernel.storages.size())};
            const PoolId ub = kernel.findPool("UB");
            kernel.pools[ub].capacity = solve(kernel, free).pools[ub].total - kRowBytes;
            const FitResult result = fit(kernel, free);
            if (result.status == FitResult::Status::Least) {
                ++shared;
                const Outcome outcome = solve(kernel, applyChanges(kernel, free, result.changes));
                QCOMPARE(outcome.verdict, Verdict::Accepted);
                QVERIFY2(replay(program, kernel, outcome).clobbers.empty(), program.text.c_str());
            }
        }
        QVERIFY2(shared > 50, std::to_string(shared).c_str());
    }
};

TILEPLAN_SUITE(NpuReplayTest)
#include "npu_replay_test.moc"
