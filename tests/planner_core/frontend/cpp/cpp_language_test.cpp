#include <QTest>
#include <set>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

/// What C++ is followed, and what happens where it is not.
class CppLanguageTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void judges_data();
    void judges();
};

namespace {

// In kernelWith(), what comes before the kernel is on line 3, its body starts on line 6, and what comes after a body of
// one line is on line 8.

void row(const char* name, const std::string& text, const char* expected) {
    QTest::newRow(name) << QString::fromStdString(text) << QString(expected);
}

/// The kernel runs `code` on line 6, and allocates `size` bytes on line 7.
void sized(const char* name, const std::string& code, const std::string& before, const char* expected) {
    row(name, kernelWith("TPipe p; TBuf<> a; uint32_t size = 32; " + code + "\np.InitBuffer(a, size);", before),
        expected);
}

/// The kernel allocates `n` bytes on line 6, and the host code is on line 8.
void launched(const char* name, const std::string& host, const char* expected) {
    row(name, kernelWith("TPipe p; TBuf<> a; p.InitBuffer(a, n);", "", host), expected);
}

void addFollowedRows() {
    const char* const right = "a UB 0+64: accepted";
    sized("capture by value", "uint32_t m = 64; auto f = [=] { return m; }; m = 96; size = f();", "", right);
    sized("capture by reference", "auto f = [&r = size] { r *= 2; }; f();", "", right);
    sized("destructor", "{ Guard g{size}; }", "struct Guard { uint32_t& r; ~Guard() { r *= 2; } };", right);
    sized("function pointer", "void (*f)(uint32_t&) = twice; f(size);", "void twice(uint32_t& x) { x *= 2; }", right);
    sized("shadowed member", "D d; size = d.get();",
          "struct B { uint32_t n = 64; uint32_t get() { return n; } }; struct D : B { uint32_t n = 96; };", right);
    sized("static local", "next(); size = next();", "uint32_t next() { static uint32_t c; return c += 32; }", right);
    sized("structured binding", "S s{1, 2}; auto& [x, y] = s; y = 64; size = s.b;", "struct S { uint32_t a, b; };",
          right);
    sized("swap", "uint32_t m = 64; std::swap(size, m);", "", right);
    sized("virtual call", "D d; size = d.get();",
          "struct B { virtual int s() { return 96; } int get() { return s(); } }; struct D : B { int s() override { "
          "return 64; } };",
          right);
    sized("a global's constructor", "size = g;", "uint32_t g = 32; struct R { R() { g *= 2; } } r;", right);
    sized("a jump forward", "size = 64; goto end; size = 96; end:;", "", right);
    sized("the largest of a list", "size = std::max({size, 64U, 1U});", "", right);
    sized("the vendor takes copies", "size = 64; LocalTensor<half> t; DataCopyParams q{1, size}; Add(t, t, t, size);",
          "", right);
    sized("a library leaves a constant", "const uint32_t m = 64; Other(m); size = m;", "", right);
    sized("a call cannot reach a local", "size = 64; Other(size + 1, gm);", "", right);
    sized("recursion on an unknown", "size = 64; down(n);", "int down(int x) { return x ? down(x - 1) : 0; }", right);
    row("a virtual method allocates",
        kernelWith("Big op; op.Init();",
                   "struct Op { TPipe p; TBuf<> a; virtual void More() {} void Init() { More(); } }; "
                   "struct Big : Op { void More() override { p.InitBuffer(a, 64); } };"),
        right);
    launched(
        "the runtime takes copies",
        "int main() { uint32_t m = 64; void* x; try { aclrtMalloc(&x, m, 0); std::vector<float> v(m); std::cout << m; "
        "if (aclInit(0)) goto end; k<<<1>>>(0, m); end:; } catch (...) {} }",
        right);
    row("no buffer and no gap", kernelWith("gm[GetBlockIdx()] = 1;"), ": accepted");
}

void addUnknownRows() {
    const char* const unknown = "a UB 0+?: undecided 6 7";
    sized("an unknown call", "Other(size);", "", unknown);
    sized("arguments in braces", "Other(1, {size, 2});", "", unknown);
    sized("a kept pointer", "Keep(&size); size = 64; Other();", "", unknown);
    sized("a pointer in a member", "Link l{&size}; Other(l);", "struct Link { uint32_t* to; };", unknown);
    sized("a global", "Other(); size = g;", "uint32_t g = 64;", unknown);
    sized("a callback", "std::function<void()> f = [&] { size = 64; }; size = 96; f();", "", unknown);
    sized("a vendor's result", "GatherMask(1, size);", "", unknown);
    sized("a union", "U u; u.a = 32; u.b = 64; size = u.a;", "union U { uint32_t a, b; };", unknown);
    sized("either pointer", "uint32_t m = 0; *(n ? &m : &size) = 64;", "", unknown);
    sized("a jump back", "again: size += 32; if (size < 96) goto again;", "", "a UB 0+?: undecided 6 7");
    sized("a temporary with a destructor", "Guard{size};", "struct Guard { uint32_t& r; ~Guard() { r *= 2; } };",
          unknown);
    sized("an exception", "try { size = 64; Other(); size = 96; } catch (...) {}", "", unknown);
    sized("a lost statement", "DOUBLE * \"a\";", "#define DOUBLE (size *= 2)", unknown);
    sized("a choice by an unknown type", "if constexpr (sizeof(DTYPE_X) == 2) size = 64;", "",
          "a UB 0+32: undecided 6");
    launched("input", "int main() { uint32_t m = 64; std::cin >> m; k<<<1>>>(0, m); }", "a UB 0+?: undecided 6 8");
    launched("host tiling", "struct T { uint32_t m; }; int main() { T t{64}; Tile(t); k<<<1>>>(0, t.m); }",
             "a UB 0+?: undecided 6 8");
    launched("a long host loop",
             "int main() { uint32_t m = 0; for (int i = 0; i < 100000; ++i) m += 32; k<<<1>>>(0, m); }",
             "a UB 0+?: undecided 6");
    launched("a launch in a callback",
             "int main() { uint32_t m = 64; m = 96; auto f = [&] { k<<<1>>>(0, m); }; Other(f); }",
             "a UB 0+?: undecided 6");
}

void addAllocationRows() {
    sized("a function with no body", "more();", "void more();", "a UB 0+32: undecided 6");
    sized("either function", "(n ? one : two)();", "void one() {} void two() {}", "a UB 0+32: undecided 6");
    sized("a callback that allocates", "Other(more);", "void more() { LocalTensor<half> b(TPosition::A1, 0, 16); }",
          "a UB 0+32: undecided 6");
    row("an allocator is given away", kernelWith("LocalMemAllocator<> m; Other(m);\nauto a = m.Alloc<half>(16);"),
        "a UB 0+32: undecided 6");
    row("no buffer and a gap", kernelWith("Other(gm);"), ": undecided 6");
    row("the fuller branch counts",
        kernelWith("TPipe p; TBuf<> a, b; [&] { if (n) return; p.InitBuffer(a, 64); }(); p.InitBuffer(b, 32);"),
        "a UB 0+64, b UB ~64+32: accepted");
    launched(
        "host code that is cut off",
        "void down(int x) { if (x) down(x - 1); } int main() { k<<<1>>>(0, 64); down(5000); k<<<1>>>(0, 300000); }",
        "a UB 0+64: undecided 8");
}

}  // namespace

void CppLanguageTest::initTestCase() {
    if (!builtWithClang()) {
        QSKIP("this build has no Clang, and does not read Ascend C");
    }
}

void CppLanguageTest::judges_data() {
    QTest::addColumn<QString>("text");
    // The layout, the verdict, and the lines that the problems name.
    QTest::addColumn<QString>("expected");
    addFollowedRows();
    addUnknownRows();
    addAllocationRows();
}

void CppLanguageTest::judges() {
    QFETCH(QString, text);
    QFETCH(QString, expected);
    ScratchKernel source(text.toStdString());
    const Kernel& kernel = source.read();
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::set<int> lines;
    for (const Diagnostic& problem : outcome.diagnostics) {
        lines.insert(problem.where.line);
    }
    std::string found = fmt::format("{}: {}", layoutOf(kernel), verdictName(outcome.verdict));
    for (const int line : lines) {
        found += fmt::format(" {}", line);
    }
    QCOMPARE(QString::fromStdString(found), expected);
}

TILEPLAN_SUITE(CppLanguageTest)
#include "cpp_language_test.moc"
