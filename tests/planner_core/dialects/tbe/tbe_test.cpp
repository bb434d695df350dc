#include <QTest>

#include "planner_core/dialects/registry.h"
#include "tests/support/suite.h"

using namespace tileplan;

class TbeTest : public QObject {
    Q_OBJECT
private slots:
    void reads_data();
    void reads();
    void followsAnOperatorToItsIr();
    void exportsInAnotherDialect();
    void findsTheOutputs_data();
    void findsTheOutputs();
    void givesOneOutputForOneType();
    void listsAnOperatorThatUsesAHelper();
    void takesTheChipAndItsCores();
    void saysWhatIsNotReached();
};

namespace {

std::shared_ptr<const Program> open(const std::string& text) {
    return openProgram(decodeSource("op.py",
                                    "from te import tvm, platform as cce\n"
                                    "from te.lang.cce.te_compute import irbuilder_api as api\n"
                                    "import vendor\n"
                                    "def take(ib, n, dtype='float16', scope=cce.scope_ubuf):\n"
                                    " data = ib.allocate(dtype, (n,), name='tmp', scope=scope)\n"
                                    " return tvm.decl_buffer((n,), data.dtype, name='tmp', scope=scope, data=data)\n" +
                                        text),
                       {});
}

std::shared_ptr<const Kernel> readBody(const std::string& body) {
    return readKernel(*open("def ir():\n ib = tvm.ir_builder.create()\n" + body + "\n return ib.get()"), {}, {});
}

/// "a:UB@0+32", for each buffer, then the verdict and the problems' codes.
QString summary(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::string text;
    for (const Block& block : outcome.blocks) {
        const Storage& storage = kernel.storages[block.storage];
        text += storage.name + ":" + kernel.pools[storage.pool].name;
        text += block.range() ? "@" + std::to_string(*block.offset) + "+" + std::to_string(*block.bytes) + " " : "? ";
    }
    text += verdictName(outcome.verdict);
    for (const Diagnostic& problem : outcome.diagnostics) {
        text += " " + std::string(entryOf(problem.code).name);
    }
    return QString::fromStdString(text);
}

}  // namespace

void TbeTest::reads_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const char* body, const char* expected) {
        QTest::newRow(name) << body << expected;
    };
    row("aligned", " a = take(ib, 10)\n b = take(ib, 8, 'int32')", "a:UB@0+20 b:UB@32+32 accepted");
    row("scopes",
        " a = take(ib, 16, scope='local.L1')\n r = take(ib, 1, scope=cce.scope_reg)\n c = take(ib, 16, "
        "scope=cce.scope_cc)",
        "a:L1@0+32 c:L0C@0+32 accepted");
    row("blocks",
        " with ib.for_range(0, 4) as i:\n  with ib.if_scope(i < 2):\n   a = take(ib, 16)\n   a[i] = a[0]\n"
        "   ib.emit(tvm.call_extern('float16', 'vadd', a.access_ptr('w', offset=i)))",
        "a:UB@0+32 accepted");
    row("held by an object", " class P:\n  def fill(self):\n   self.x = take(ib, 16)\n p = P()\n p.fill()",
        "p.x:UB@0+32 accepted");
    row("library helper",
        " a = api.ib_new_alloc(ib, 'int8', [4, 16], 'a', scope=cce.scope_ubuf)\n api.kernel_cp_fuc(ib, a)",
        "a:UB@0+64 accepted");
    row("whole pool",
        " a = take(ib, cce.cce_conf.get_soc_spec(cce.cce_conf.UB_SIZE) * 8 // cce.cce_intrin.get_bit_len('float16'))",
        "a:UB@0+196608 accepted");
    row("constant", " n = tvm.const(8, 'int32')\n a = take(ib, n * n.value, n.dtype)\n n.astype('int8')",
        "a:UB@0+256 accepted");
    row("needs reuse", " a = take(ib, 65536)\n b = take(ib, 65536)",
        "a:UB@0+131072 b:UB@131072+131072 undecided may-not-fit");
    row("too large", " a = take(ib, 100000)", "a:UB@0+200000 rejected over-capacity");
    row("cores", " a = take(ib, cce.get_soc_spec('CORE_NUM'))", "a:UB@0+96 undecided unknown-value");
    row("cores that decide nothing", " cce.get_soc_spec('CORE_NUM')\n a = take(ib, 16)", "a:UB@0+32 accepted");
    const auto helper = [&](const char* use, int count) {
        QTest::newRow(use) << QString(" from topi.cce import util\n a = take(ib, util.%1, 'int8')").arg(use)
                           << (count == 0 ? "a:UB? undecided unknown-value" : QString("a:UB@0+%1 accepted").arg(count));
    };
    helper("scalar2tensor_one(())[0]", 1);
    helper("scalar2tensor_one((7, 2))[0]", 7);
    helper("is_scalar([1]) + 2 * util.is_scalar((2,)) + 4", 5);
    helper("shape_refine([1, 5, 1])[0]", 5);
    helper("shape_refine([1, 5, 1], [1])[0]", 0);
    helper("check_tensor_shape_size((3, 4))", 12);
    helper("check_shape_size((3, vendor.n), 99)", 0);
    helper("axis_check(4, -1)", 3);
    helper("produce_shapes([3], [5, 1])[2][0]", 5);
    row("unknown condition", " if vendor.flag():\n  a = take(ib, 16)", "a:UB? undecided unknown-value");
    row("unknown scope", " a = take(ib, 16, scope=vendor.scope)", "undecided unknown-value");
    row("handed the builder", " a = take(ib, 16)\n b = vendor.more({'ib': ib})", "a:UB@0+32 undecided unknown-value");
    row("a list that unknown code fills", " n = [16]\n vendor.fill(n)\n a = take(ib, n[0])",
        "a:UB? undecided unknown-value unknown-value");
    row("a list that a visitor fills",
        " n = []\n tvm.ir_pass.IRTransform(None, lambda s: n.append(s))\n a = take(ib, n[1])",
        "a:UB? undecided unknown-value unknown-value");
    row("a scope that is not listed", " a = take(ib, 16, scope='local.ub')", "undecided unknown-value");
    row("doubled", " a = take(ib, 16)\n ib.scope_attr(a, 'double_buffer_scope', 1)",
        "a:UB@0+32 undecided unknown-value");
    row("handed a closure", " vendor.each(lambda: take(ib, 16))", "undecided unknown-value");
    row("handed the method", " vendor.each([[[ib.allocate]]])", "undecided unknown-value");
    row("handed a buffer", " a = take(ib, 16)\n vendor.use(a)", "a:UB@0+32 accepted");
}

void TbeTest::reads() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    QCOMPARE(summary(*readBody(body.toStdString())), expected);
}

void TbeTest::followsAnOperatorToItsIr() {
    const auto program = open(
        "def _ir(dst, src):\n"
        " ib = tvm.ir_builder.create()\n"
        " row = take(ib, src.shape[-1].value, src.dtype)\n"
        " out = take(ib, dst.shape[0], dst.dtype)\n"
        " return ib.get()\n"
        "@vendor.check_input_type(dict)\n"
        "def total(x):\n"
        " data = tvm.placeholder(x.get('shape'), dtype=x['dtype'].lower())\n"
        " return tvm.extern([x['shape'][:1]], [data], lambda ins, outs: _ir(outs[0], ins[0]), dtype='float32')\n");
    QCOMPARE(program->kernels({}, {}).size(), 2U);
    QCOMPARE(summary(*readKernel(*program, {"total", {{"x", "{'shape': (8, 64), 'dtype': 'INT8'}"}}}, {})),
             "row:UB@0+64 out:UB@64+32 accepted");
    QCOMPARE(summary(*readKernel(*program, {"_ir"}, {})), "row:UB? out:UB? undecided unknown-value unknown-value");
}

void TbeTest::exportsInAnotherDialect() {
    const auto kernel = readBody(" a = take(ib, 64)\n b = take(ib, 16)");
    const Outcome outcome = solve(*kernel, kernel->sourcePlan);
    const std::string code = dialectNamed("tilelang-ascend").code(*kernel, kernel->sourcePlan, outcome, {});
    QVERIFY2(code.find("b: 128") != std::string::npos || code.find("b: 0x80") != std::string::npos, code.c_str());
    QVERIFY_THROWS_EXCEPTION(InputError, dialectNamed("tbe").code(*kernel, kernel->sourcePlan, outcome, {}));
}

void TbeTest::findsTheOutputs_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const char* arguments, const char* expected) {
        QTest::newRow(name) << arguments << expected;
    };
    row("two shapes", "shape=[[4], [8]]", "b:UB@0+64 accepted");
    row("one of them unknown", "shape=[u, [8]], dtype=['int8', 'int32']", "b:UB@0+64 accepted");
    row("both unknown", "shape=[u, u]", "b:UB@0+64 accepted");
    row("the list unknown", "shape=u, dtype=['int8', 'int16']", "b:UB@0+32 accepted");
    row("declared buffers", "shape=[u, u], dtype='int8', out_buffers=[x, tvm.decl_buffer(u, 'int64')]",
        "b:UB@0+128 accepted");
}

void TbeTest::findsTheOutputs() {
    QFETCH(QString, arguments);
    QFETCH(QString, expected);
    const auto program = open(
        "def _ir(ins, outs):\n ib = tvm.ir_builder.create()\n b = take(ib, 16, outs[1].dtype)\n"
        "def op(u):\n x = tvm.placeholder((4,))\n tvm.extern(inputs=[x], fcompute=_ir, " +
        arguments.toStdString() + ")");
    QCOMPARE(summary(*readKernel(*program, {"op"}, {})), expected);
}

void TbeTest::givesOneOutputForOneType() {
    const auto program = open(
        "def _ir(ins, outs):\n ib = tvm.ir_builder.create()\n b = take(ib, outs[0].shape[0] * len(outs))\n"
        "def op():\n tvm.extern([[4], [8]], [], _ir, dtype='int8').op");
    QCOMPARE(summary(*readKernel(*program, {"op"}, {})), "b:UB@0+8 accepted");
}

void TbeTest::listsAnOperatorThatUsesAHelper() {
    const auto program = open(
        "def _ir(n):\n ib = tvm.ir_builder.create()\n b = take(ib, n)\n"
        "def _build(n):\n tvm.extern([4], [], lambda ins, outs: _ir(n), dtype='int8')\n"
        "def _twice(n):\n _build(2 * n)\n"
        "def op(n=8):\n _twice(n)\n"
        "def unrelated():\n pass");
    QCOMPARE(program->kernels({}, {}).size(), 3U);
    QCOMPARE(summary(*readKernel(*program, {"op"}, {})), "b:UB@0+32 accepted");
}

void TbeTest::takesTheChipAndItsCores() {
    const auto program = open(
        "def ir():\n ib = tvm.ir_builder.create()\n"
        " a = take(ib, cce.get_soc_spec('UB_SIZE') // cce.get_soc_spec(cce.CORE_NUM), 'int8')");
    QCOMPARE(summary(*readKernel(*program, {.target = "dav-1001"}, {})), "a:UB@0+8192 undecided unknown-value");
    QCOMPARE(summary(*readKernel(*program, {.defines = {{"CORE_NUM", "2"}}, .target = "dav-1001"}, {})),
             "a:UB@0+131072 accepted");
}

void TbeTest::saysWhatIsNotReached() {
    QString message;
    try {
        readKernel(*open("def op():\n tvm.extern([4], [], vendor.build, dtype='int8')\n tvm.ir_builder"), {}, {});
    } catch (const InputError& error) {
        message = error.what();
    }
    QVERIFY2(message.contains("its `tvm.ir_builder.create()` is skipped"), qPrintable(message));
}

TILEPLAN_SUITE(TbeTest)
#include "tbe_test.moc"
