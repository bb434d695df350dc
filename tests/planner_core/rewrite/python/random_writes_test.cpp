#include <QTest>
#include <map>
#include <random>
#include <regex>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/project/attempt.h"
#include "planner_core/source/encoding.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;

class RandomWritesTest : public QObject {
    Q_OBJECT

private slots:
    void readBackAsThePlanAndTouchNothingElse();
    void leaveOtherValuesAndOtherCodeAsTheyWere();
};

namespace {

/// A kernel in a random style, with a record of what no write may change.
class RandomKernel {
public:
    explicit RandomKernel(unsigned seed) : random_(seed) {
        encoding_ = oneOf({"utf-8", "utf-8", "gbk", "gb18030"});
        fixed(0, encoding_ == "utf-8" ? "# 内核" : "# -*- coding: " + encoding_ + " -*-");
        fixed(0, "import tilelang.ascend.language as " + alias_);
        fixed(0, "TILE = 512");
        // No switch, so that no pin is put under a condition for the sake of its other position.
        fixed(0, "def factory(flag=1):");
        fixed(1, "@" + alias_ + ".prim_func");
        fixed(1, fmt::format("def main(X: {}.Tensor((64,), 'int32')):", alias_));
        fixed(2, fmt::format("with {}.Kernel(1) as bx:", alias_));
        for (int group = below(3); group >= 0; --group) {
            addGroup();
        }
        if (below(2) == 0) {
            fixed(1, "return main");
        }
    }

    std::string bytes() {
        const std::string mark = encoding_ == "utf-8" && below(3) == 0 ? std::string(kByteOrderMark) : "";
        return mark + encodeText("", join(lines_, lineEnd) + (below(3) == 0 ? "" : lineEnd), encoding_);
    }

    int below(int limit) { return static_cast<int>(random_() % limit); }

private:
    std::mt19937 random_;

public:
    const std::string lineEnd = oneOf({"\n", "\r\n", "\r"});
    /// The lines that hold no annotation, the comments on those that do, and each entry by buffer and subject.
    std::vector<std::string> fixedLines;
    std::vector<std::string> comments;
    std::map<std::pair<std::string, bool>, std::string> entries;

private:
    std::string oneOf(const std::vector<std::string>& options) { return options[below(std::ssize(options))]; }

    std::string indent(int depth) const { return join(std::vector<std::string>(depth, step_), ""); }

    void fixed(int depth, const std::string& text) {
        lines_.push_back(indent(depth) + text);
        fixedLines.push_back(lines_.back());
    }

    std::string comment() {
        if (below(3) > 0) {
            return "";
        }
        comments.push_back(fmt::format("# 注释 {}, \"{{b0: 1}}", comments.size()));
        return "  " + comments.back();
    }

    void addGroup() {
        const std::string opening = oneOf({"", "", "if flag:", "with " + alias_ + ".Vector():"});
        const int depth = opening.empty() ? 3 : 4;
        if (!opening.empty()) {
            fixed(3, opening);
        }
        std::vector<std::string> names;
        const std::string allocation = alias_ + oneOf({".alloc_shared", ".alloc_l1"}) + "((8,), 'int32')";
        for (int count = below(4); count >= 0; --count) {
            const std::string name = fmt::format("{}{}", oneOf({"b", "缓冲"}), serial_++);
            if (below(4) == 0) {
                fixed(depth, fmt::format("{} = [{} for _ in (0, 1)]", name, allocation));
                names.insert(names.end(), {name + "[0]", name + "[1]"});
            } else {
                fixed(depth, fmt::format("{} = {}", name, allocation));
                names.push_back(name);
            }
        }
        addCall(depth, names, false);
        addCall(depth, names, true);
        if (below(2) == 0) {
            fixed(depth, fmt::format("for i in {}.Pipelined(4, num_stages=2):", alias_));
        }
        const int useDepth = lines_.back().ends_with("2):") ? depth + 1 : depth;
        for (const std::string& name : names) {
            fixed(useDepth, fmt::format("{}.copy(X[0], {})", alias_, name));
        }
    }

    std::string valueOf(bool offsets) {
        const int number = below(40);
        return offsets ? oneOf({std::to_string(number * 512), fmt::format("{:#x}", number * 512),
                                fmt::format("{} * 1024", number), fmt::format("({} * TILE)", number)})
                       : oneOf({"1", "2", "TILE // 256", "'counter'", "(2, 'iteration')"});
    }

    void addCall(int depth, const std::vector<std::string>& names, bool offsets) {
        std::vector<std::string> items;
        for (const std::string& name : names) {
            if (below(2) == 0) {
                items.push_back(entries[{name, offsets}] = name + oneOf({": ", ":"}) + valueOf(offsets));
                items.back() = below(8) == 0 ? "**({" + items.back() + "} if flag else {})" : items.back();
            }
        }
        if (items.empty()) {
            return;
        }
        const std::string call = alias_ + (offsets ? pinning_ : ".annotate_buffer_versions");
        const std::string variable = below(5) == 0 ? fmt::format("map{}", serial_++) : "";
        // How often a line ends between two items, in quarters.
        const int breaks = std::stoi(oneOf({"0", "0", "2", "4", "4"}));
        lines_.push_back(indent(depth) + (variable.empty() ? call + "({" : variable + " = {"));
        const auto mayBreak = [&](int quarters, int level) {
            if (below(4) < quarters) {
                lines_.back() += comment();
                lines_.push_back(indent(level));
            }
        };
        for (const std::string& item : items) {
            mayBreak(breaks, depth + 1);
            lines_.back() += (lines_.back().ends_with(',') ? " " : "") + item;
            lines_.back() += &item != &items.back() || below(2) == 0 ? "," : "";
        }
        mayBreak(breaks * 3 / 4, depth);
        lines_.back() += (variable.empty() ? "})" : "}") + comment();
        if (!variable.empty()) {
            lines_.push_back(fmt::format("{}{}({})", indent(depth), call, variable));
        }
    }

    std::string step_ = oneOf({"    ", "  ", "\t"});
    std::string alias_ = oneOf({"T", "tl"});
    std::string pinning_ = oneOf({".annotate_buffer_offsets", ".annotate_buffer_addresses"});
    std::string encoding_;
    std::vector<std::string> lines_;
    int serial_ = 0;
};

Plan randomPlan(const Kernel& kernel, RandomKernel& random) {
    Plan plan = kernel.sourcePlan;
    const int rarity = 2 + random.below(6);
    for (Choice& choice : plan.choices) {
        if (random.below(rarity) == 0) {
            choice.offset = random.below(2) ? std::optional<Bytes>(random.below(300) * 512) : std::nullopt;
        }
        if (random.below(rarity) == 0) {
            choice.versions = random.below(3) ? std::optional(1 + random.below(3)) : std::nullopt;
        }
    }
    return plan;
}

/// What was harmed; empty if nothing was.
std::string harmIn(const SourceFile& file, const RandomKernel& source) {
    // Whatever is not one of the fixed lines may hold only annotations and their comments.
    const std::regex annotation(
        R"re(^\s*(#.*|.*annotate_buffer_.*|map\d+ = .*|[^=]*\d\]?:[^=]*|\*\*.*|[{})]+( +#.*)?)$)re");
    std::size_t next = 0;
    for (const QByteArray& bytes : QByteArray::fromStdString(file.text).split('\n')) {
        const std::string line = bytes.toStdString();
        if (next < source.fixedLines.size() && line == source.fixedLines[next]) {
            ++next;
        } else if (!line.empty() && !std::regex_match(line, annotation)) {
            return "a strange line: " + line;
        }
    }
    if (next < source.fixedLines.size()) {
        return "a lost line: " + source.fixedLines[next];
    }
    for (const std::string& comment : source.comments) {
        if (!test::contains(file.text, comment)) {
            return "a lost comment: " + comment;
        }
    }
    const std::string mark = file.bytes.starts_with(kByteOrderMark) ? std::string(kByteOrderMark) : "";
    const QByteArray saved = QByteArray::fromStdString(file.text).replace("\n", source.lineEnd.c_str());
    return file.bytes == mark + encodeText("", saved.toStdString(), file.encoding) ? "" : "another way of saving";
}

/// Forgets the entries that the plan changes, and names one of the others if its text is gone.
std::string lostEntry(const Kernel& kernel, const Plan& plan, const std::string& text, RandomKernel& source) {
    for (std::size_t id = 0; id < plan.choices.size(); ++id) {
        const Choice& old = kernel.sourcePlan.choices[id];
        if (old.offset != plan.choices[id].offset) {
            source.entries.erase({kernel.storages[id].name, true});
        }
        if (old.versions != plan.choices[id].versions) {
            source.entries.erase({kernel.storages[id].name, false});
        }
    }
    for (const auto& [buffer, entry] : source.entries) {
        if (!test::contains(text, entry)) {
            return "a lost entry: " + entry;
        }
    }
    return {};
}

/// A kernel whose maps are tied to other code. What that code sees becomes the size of an L1 buffer.
std::string entangledKernel(std::mt19937& random) {
    const auto oneOf = [&](const std::vector<std::string>& options) { return options[random() % options.size()]; };
    const std::string alloc = "T.alloc_shared((8 * n,), 'int32')";
    std::vector<std::string> body{
        fmt::format(fmt::runtime(oneOf({"p = [{} for _ in range(n)]", "p = [{0}, {0}] if n > 1 else [{0}]",
                                        "p = []\nfor _ in range(n):\n    p.append({})",
                                        "by = {{k * n: {} for k in (1, 2)}}\np = list(by.values())"})),
                    alloc),
        "a, b = [" + alloc + " for _ in (0, 1)]", "T.annotate_buffer_versions({x: 1 for x in [a, b] + p})"};
    const std::string next = oneOf({"take(32 * n)", "next(slots)", "stack.pop()", "(last := last + 32 * n)"});
    body.push_back(
        fmt::format(fmt::runtime(oneOf({"T.annotate_buffer_offsets({{a: {0}, b: {0}}})",
                                        "pins = {{a: {0}, b: {0}}}\nT.annotate_buffer_offsets(pins)",
                                        "for x in [a, b] + p:\n    T.annotate_buffer_offsets({{x: {0}}})",
                                        "for x in [a, b]:\n    pins[x] = {0}\nT.annotate_buffer_offsets(pins)",
                                        "pin(a, {0})\npin(b, {0})"})),
                    next));
    body.push_back(oneOf({"seen = 0", "seen = sum(pins.values()) if n == 5 else 0", "seen = pins.get(b, 0)"}));
    body.emplace_back(
        "witness = T.alloc_l1((1024 + 16 * (take(0) + next(slots) + len(stack) + last + seen),), 'int8')\n"
        "for x in [a, b, witness] + p:\n    T.copy(X[0], x)");
    return fmt::format(
        "import tilelang.ascend.language as T\n"
        "def pin(buffer, offset):\n    T.annotate_buffer_offsets({{buffer: offset}})\n"
        "def factory(n=3):\n"
        "    top = 0\n"
        "    def take(size):\n        nonlocal top\n        top += size\n        return top - size\n"
        "    slots = iter(range(0, 4096, 32 * n))\n"
        "    stack = list(range(0, 4096, 32 * n))\n"
        "    @T.prim_func\n"
        "    def main(X: T.Tensor((64,), 'int32')):\n"
        "        with T.Kernel(1):\n"
        "            pins, last = {{}}, 0\n"
        "            {}\n"
        "    return main\n"
        "factory(1)\nfactory(4)\n",
        std::regex_replace(join(body, "\n"), std::regex("\n"), "\n            "));
}

/// What differs at some value of `n`; empty if nothing does. The file itself calls only some of them.
std::string harmAtOtherValues(const test::OpenKernel& before, const test::OpenKernel& after) {
    for (const int n : {1, 2, 3, 4, 5}) {
        const ReadRequest request{.defines = {{"n", std::to_string(n)}}};
        const Attempt old = tryRead(*before.program, request, {});
        const Attempt fresh = tryRead(*after.program, request, {});
        if (!old.kernel || !fresh.kernel) {
            return fmt::format("n={} fails: {}{}", n, old.failure.text(), fresh.failure.text());
        }
        if (!std::ranges::equal(old.kernel->storages, fresh.kernel->storages, {}, &Storage::shape, &Storage::shape)) {
            return fmt::format("n={} has other buffers", n);
        }
        if ((n == 1 || n == 4) && outcomeOfSource(*old.kernel).verdict != Verdict::Rejected &&
            outcomeOfSource(*fresh.kernel).verdict == Verdict::Rejected) {
            return fmt::format("n={} is rejected", n);
        }
    }
    return {};
}

}  // namespace

void RandomWritesTest::leaveOtherValuesAndOtherCodeAsTheyWere() {
    const int seeds = std::max(qEnvironmentVariableIntValue("TILEPLAN_SEEDS"), 60);
    for (int seed = 0; seed < seeds; ++seed) {
        std::mt19937 random(seed);
        SourceFile file = decodeSource("kernel.py", entangledKernel(random));
        for (int round = 0; round < 3; ++round) {
            const test::OpenKernel opened(file);
            // The last is the witness. Two places side by side hold a buffer at n=3, and not at n=4.
            const auto id = static_cast<StorageId>(random() % (opened.kernel->storages.size() - 1));
            Plan plan = opened.kernel->sourcePlan;
            plan.choices[id].offset = random() % 3 > 0 ? std::optional<Bytes>(8192 + round * 96) : std::nullopt;
            const PreparedWrite write = opened.prepare(plan);
            const std::string story =
                fmt::format("seed {}:\n{}\n{}", seed, file.text, unifiedTextDiff(file, write.after));
            QVERIFY2(write.obstacles.empty(), (join(write.obstacles, "\n") + story).c_str());
            file = decodeSource(file.path, write.after.bytes);
            const test::OpenKernel written(file);
            QVERIFY2(written.kernel->sourcePlan == plan, story.c_str());
            const std::string harm = harmAtOtherValues(opened, written);
            QVERIFY2(harm.empty(), (harm + story).c_str());
        }
    }
}

void RandomWritesTest::readBackAsThePlanAndTouchNothingElse() {
    const int seeds = std::max(qEnvironmentVariableIntValue("TILEPLAN_SEEDS"), 120);
    for (int seed = 0; seed < seeds; ++seed) {
        RandomKernel source(seed);
        SourceFile file = decodeSource("kernel.py", source.bytes());
        for (int round = 0; round < 3; ++round) {
            const test::OpenKernel opened(file);
            QVERIFY(opened.prepare(opened.kernel->sourcePlan).after.bytes == file.bytes);
            const Plan plan = randomPlan(*opened.kernel, source);
            const PreparedWrite write = opened.prepare(plan);
            const std::string harm = join(write.obstacles, "\n") + harmIn(write.after, source) +
                                     lostEntry(*opened.kernel, plan, write.after.text, source);
            const std::string story = fmt::format("seed {}: {}\n{}", seed, harm, unifiedTextDiff(file, write.after));
            QVERIFY2(harm.empty(), story.c_str());
            QVERIFY2(write.after.text.ends_with('\n') == file.text.ends_with('\n'), story.c_str());
            QVERIFY2(write.after.bytes.starts_with(file.bytes.substr(0, 3)), story.c_str());
            file = decodeSource(file.path, write.after.bytes);
            QVERIFY2(test::OpenKernel(file).kernel->sourcePlan == plan, story.c_str());
        }
    }
}

TILEPLAN_SUITE(RandomWritesTest)
#include "random_writes_test.moc"
