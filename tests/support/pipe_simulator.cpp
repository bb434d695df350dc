#include "tests/support/pipe_simulator.h"

#include <QRegularExpression>
#include <QStringList>
#include <algorithm>
#include <array>
#include <deque>

#include <fmt/format.h>

namespace tileplan::test {
namespace {

class ProgramWriter {
public:
    explicit ProgramWriter(std::mt19937& random) : random_(random) {}

    std::string text;

    void writeBlock(const std::string& indent, int depth, bool inLoop) {
        for (int count = 1 + draw(depth == 0 ? 3 : 2); count > 0; --count) {
            const int kind = depth < 2 ? draw(6) : 5;
            if (kind < 2 && !inLoop) {
                kind == 0 ? writeLoop(indent, depth) : writeDoubleBuffer(indent);
            } else if (kind == 2) {
                const std::array conditions{"I[1] > 0",     "I[2] > 0",     "i > 0", "i % 2 == 0",
                                            "i + 1 < I[0]", "I[i + 3] > 0", "i == 5"};
                text += fmt::format("{}if {}:\n", indent, conditions.at(draw(inLoop ? 7 : 2)));
                writeBlock(indent + "    ", depth + 1, inLoop);
                if (draw(3) == 0) {
                    text += indent + "else:\n";
                    writeBlock(indent + "    ", depth + 1, inLoop);
                }
            } else {
                writeChain(indent, inLoop);
            }
        }
    }

private:
    int draw(int count) { return static_cast<int>(random_() % count); }
    const char* passes() { return std::array{"2", "3", "9", "I[0]"}.at(draw(4)); }

    std::string slot(bool inLoop) {
        const char name = "abc"[draw(3)];
        return fmt::format("{}[{}, :, :]", name, std::array{"0", "1", "i % 2", "(i + 1) % 2"}.at(draw(inLoop ? 4 : 2)));
    }

    /// Now and then it is left out, or is for another pipe.
    void writeWait(const std::string& indent, const char* from, const char* to) {
        const int kind = draw(16);
        if (kind < 4) {
            text += indent + "T.barrier_all()\n";
        } else if (kind < 15) {
            to = kind < 14 ? to : std::string_view(from) == "v" || std::string_view(to) == "v" ? "s" : "v";
            text += fmt::format("{0}T.set_flag('{1}', '{2}', {3})\n{0}T.wait_flag('{1}', '{2}', {3})\n", indent, from,
                                to, 2 + draw(2));
        }
    }

    void writeChain(const std::string& indent, bool inLoop) {
        std::string data = slot(inLoop);
        text += fmt::format("{}T.copy(G[0, 0], {})\n", indent, data);
        const bool computes = draw(2) == 0;
        if (computes) {
            writeWait(indent, "mte2", "v");
            const std::string result = slot(inLoop);
            text += fmt::format("{}T.tile.exp({}, {})\n", indent, result, data);
            data = result;
        }
        writeWait(indent, computes ? "v" : "mte2", "mte3");
        text += fmt::format("{}T.copy({}, G[2048, 0])\n", indent, data);
        writeWait(indent, "mte3", "mte2");
    }

    void writeLoop(const std::string& indent, int depth) {
        text += fmt::format("{}for i in T.serial({}):\n", indent, passes());
        writeBlock(indent + "    ", depth + 1, true);
    }

    /// Now and then both passes use one slot.
    void writeDoubleBuffer(const std::string& indent) {
        const char name = "abc"[draw(3)];
        const char* side = draw(6) == 0 ? "0" : "i % 2";
        text += fmt::format(
            "{0}T.set_flag('mte3', 'mte2', 0)\n{0}T.set_flag('mte3', 'mte2', 1)\n{0}for i in T.serial({3}):\n"
            "{0}    T.wait_flag('mte3', 'mte2', i % 2)\n{0}    T.copy(G[0, 0], {1}[{2}, :, :])\n"
            "{0}    T.set_flag('mte2', 'mte3', i % 2)\n{0}    T.wait_flag('mte2', 'mte3', i % 2)\n"
            "{0}    T.copy({1}[{2}, :, :], G[2048, 0])\n{0}    T.set_flag('mte3', 'mte2', i % 2)\n"
            "{0}T.wait_flag('mte3', 'mte2', 0)\n{0}T.wait_flag('mte3', 'mte2', 1)\n",
            indent, name, side, passes());
    }

    std::mt19937& random_;
};

struct Instruction {
    enum class Kind { Move, Set, Wait, Barrier };

    Kind kind = Kind::Move;
    /// "all" for a barrier of all pipes.
    QString pipe;
    QString flag;
    ByteRange read;
    ByteRange written;
};

/// Unrolls the text.
class ProgramReader {
public:
    ProgramReader(const std::string& source, const PipeWorld& world)
        : lines_(QString::fromStdString(source).replace('"', '\'').split('\n')), world_(world) {
        readBlock(0, static_cast<int>(lines_.size()));
    }

    std::vector<Instruction> program;

private:
    int valueOf(const QString& text) const {
        const int i = pass_;
        const std::vector<int>& in = world_.inputs;
        const std::map<QString, int> values{{"i % 2", i % 2},
                                            {"(i + 1) % 2", (i + 1) % 2},
                                            {"I[0]", in.at(0)},
                                            {"I[1] > 0", in.at(1)},
                                            {"I[2] > 0", in.at(2)},
                                            {"i > 0", i},
                                            {"i % 2 == 0", 1 - i % 2},
                                            {"i + 1 < I[0]", i + 1 < in.at(0) ? 1 : 0},
                                            {"I[i + 3] > 0", in.at(i + 3)},
                                            {"i == 5", i == 5 ? 1 : 0}};
        return values.contains(text) ? values.at(text) : std::stoi(text.toStdString());
    }

    void readBlock(int first, int end) {
        const auto indentOf = [&](int line) { return lines_[line].size() - lines_[line].trimmed().size(); };
        bool held = false;
        for (int line = first; line < end; ++line) {
            const QString text = lines_[line].trimmed();
            const bool loops = text.startsWith("for i in T.serial(");
            if (!loops && !text.startsWith("if ") && text != "else:") {
                readStatement(text);
                continue;
            }
            int after = line + 1;
            while (after < end && indentOf(after) > indentOf(line)) {
                ++after;
            }
            held = text == "else:" ? !held : loops || valueOf(text.mid(3).chopped(1)) != 0;
            for (int pass = 0; held && pass < (loops ? valueOf(text.section('(', 1).chopped(2)) : 1); ++pass) {
                pass_ = loops ? pass : pass_;
                readBlock(line + 1, after);
            }
            line = after - 1;
        }
    }

    void readStatement(const QString& text) {
        static const QRegularExpression kFlag(R"(^T\.(set|wait)_flag\('(\w+)', '(\w+)', (.+)\))");
        static const QRegularExpression kSlot(R"(([abc])\[([^,]+), :, :\])");
        std::vector<ByteRange> slices;
        for (const QRegularExpressionMatch& found : kSlot.globalMatch(text)) {
            const Bytes start =
                world_.offsets.at(found.captured(1).toStdString()) + valueOf(found.captured(2)) * world_.slotBytes;
            slices.push_back({start, start + world_.slotBytes});
        }
        if (const QRegularExpressionMatch flag = kFlag.match(text.toLower().replace("t.", "T.")); flag.hasMatch()) {
            const bool sets = flag.captured(1) == "set";
            program.push_back({sets ? Instruction::Kind::Set : Instruction::Kind::Wait, flag.captured(sets ? 2 : 3),
                               flag.captured(2) + flag.captured(3) + QString::number(valueOf(flag.captured(4)))});
        } else if (text.startsWith("T.barrier_all") || text.startsWith("T.pipe_barrier")) {
            program.push_back(
                {Instruction::Kind::Barrier, text.contains('\'') ? text.section('\'', 1, 1).toLower() : "all"});
        } else if (text.startsWith("T.copy(G")) {
            program.push_back({.pipe = "mte2", .written = slices.at(0)});
        } else if (text.startsWith("T.copy(")) {
            program.push_back({.pipe = "mte3", .read = slices.at(0)});
        } else if (text.startsWith("T.tile.exp(")) {
            program.push_back({.pipe = "v", .read = slices.at(1), .written = slices.at(0)});
        }
    }

    QStringList lines_;
    const PipeWorld& world_;
    int pass_ = 0;
};

/// The scalar pipe hands the instructions out in order. Moves of one copying pipe may overtake each other.
class Machine {
public:
    explicit Machine(std::vector<Instruction> program) : program_(std::move(program)), stored_(program_.size()) {
        for (const Instruction& one : program_) {
            cells_.insert({{one.read.begin, 0}, {one.read.end, 0}, {one.written.begin, 0}, {one.written.end, 0}});
        }
    }

    std::optional<std::vector<std::uint64_t>> run(std::mt19937* random) {
        // Some pipes are far slower than others.
        std::map<QString, unsigned> speeds;
        for (std::size_t next = 0; next < program_.size() || !pending_.empty();) {
            while (next < program_.size() &&
                   (pending_.empty() || (random != nullptr && !holdsAll(program_[pending_.back()])))) {
                pending_.push_back(next++);
            }
            std::vector<std::size_t> ready;
            std::vector<double> weights;
            for (std::size_t at = 0; at < pending_.size(); ++at) {
                if (isReady(at)) {
                    ready.push_back(at);
                    weights.push_back(
                        speeds
                            .try_emplace(program_[pending_[at]].pipe, random != nullptr ? 1U << (*random)() % 3 * 6 : 1)
                            .first->second);
                }
            }
            if (ready.empty()) {
                return std::nullopt;
            }
            const std::size_t at = ready[random != nullptr ? std::discrete_distribution<std::size_t>(
                                                                 weights.begin(), weights.end())(*random)
                                                           : 0];
            perform(pending_[at]);
            pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(at));
        }
        std::erase(stored_, 0);
        return stored_;
    }

private:
    static bool holdsAll(const Instruction& one) { return one.pipe == "all" || one.pipe == "s"; }

    bool isReady(std::size_t at) {
        const Instruction& own = program_[pending_[at]];
        const auto isInTheWay = [&](std::size_t index) {
            const Instruction& other = program_[index];
            // A set only reports that earlier work is done, and a wait only holds later work back.
            const bool passes =
                (other.kind == Instruction::Kind::Move && own.pipe != "v") || other.kind == Instruction::Kind::Set;
            const bool mayPass = own.kind == Instruction::Kind::Move || own.kind == Instruction::Kind::Wait;
            return own.pipe == "all" || (other.pipe == own.pipe && !(passes && mayPass));
        };
        return std::none_of(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(at), isInTheWay) &&
               (own.kind != Instruction::Kind::Wait || flags_[own.flag] > 0);
    }

    void perform(std::size_t index) {
        const Instruction& one = program_[index];
        flags_[one.flag] += one.kind == Instruction::Kind::Set ? 1 : -1;
        std::uint64_t value = index + 1;
        for (auto cell = cells_.find(one.read.begin); cell->first < one.read.end; ++cell) {
            value = value * 1'000'003 + cell->second;
        }
        for (auto cell = cells_.find(one.written.begin); cell->first < one.written.end; ++cell) {
            cell->second = value;
        }
        stored_[index] = one.kind == Instruction::Kind::Move && one.pipe == "mte3" ? value : 0;
    }

    std::vector<Instruction> program_;
    std::vector<std::uint64_t> stored_;
    /// By the address at which each begins.
    std::map<Bytes, std::uint64_t> cells_;
    std::deque<std::size_t> pending_;
    std::map<QString, int> flags_;
};

}  // namespace

std::string randomPipeProgram(std::mt19937& random, int rows) {
    ProgramWriter writer(random);
    writer.text = fmt::format("a = ub(2, {0}, 256)\nb = ub(2, {0}, 256)\nc = ub(2, {0}, 256)\n", rows);
    writer.writeBlock("", 0, false);
    return writer.text;
}

std::optional<std::vector<std::uint64_t>> simulatePipes(const std::string& source, const PipeWorld& world,
                                                        std::mt19937* random) {
    return Machine(ProgramReader(source, world).program).run(random);
}

}  // namespace tileplan::test
