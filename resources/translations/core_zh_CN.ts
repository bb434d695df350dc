<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>core</name>
    <message>
        <source> (line {})</source>
        <translation>（第 {} 行）</translation>
    </message>
    <message>
        <source> ({})</source>
        <translation>（{}）</translation>
    </message>
    <message>
        <source>&apos;{}&apos; cannot name a {}: use letters, digits and _, and no keyword</source>
        <translation>&apos;{}&apos; 不能用作 {} 的名字：请使用字母、数字和 _，且不要用关键字</translation>
    </message>
    <message>
        <source>&apos;{}&apos; is not a command; there are list, check, export, fit, sweep, grow, diff and explain</source>
        <translation>&apos;{}&apos; 不是命令；可用的命令有 list、check、export、fit、sweep、grow、diff 和 explain</translation>
    </message>
    <message>
        <source>&apos;{}&apos; is not a number</source>
        <translation>&apos;{}&apos; 不是数字</translation>
    </message>
    <message>
        <source>&apos;{}&apos; is not expected</source>
        <translation>不应出现 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>&apos;{}&apos; not supported between instances of &apos;{}&apos; and &apos;{}&apos;</source>
        <translation>&apos;{1}&apos; 与 &apos;{2}&apos; 的实例之间不支持 &apos;{0}&apos;</translation>
    </message>
    <message>
        <source>&apos;{}&apos; object does not support item assignment</source>
        <translation>&apos;{}&apos; 对象不支持按下标赋值</translation>
    </message>
    <message>
        <source>&apos;{}&apos; object has no attribute &apos;{}&apos;</source>
        <translation>&apos;{}&apos; 对象没有属性 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>&apos;{}&apos; object is not callable</source>
        <translation>&apos;{}&apos; 对象不可调用</translation>
    </message>
    <message>
        <source>&apos;{}&apos; object is not subscriptable</source>
        <translation>&apos;{}&apos; 对象不支持下标访问</translation>
    </message>
    <message>
        <source>, and different cores use them</source>
        <translation>，且它们由不同的核使用</translation>
    </message>
    <message>
        <source>, and the memory planner counts both as live</source>
        <translation>，且内存规划器认为二者同时存活</translation>
    </message>
    <message>
        <source>, and the memory planner may count both as live</source>
        <translation>，且内存规划器可能认为二者同时存活</translation>
    </message>
    <message>
        <source>, and their lifetimes are not known</source>
        <translation>，且它们的生命周期未知</translation>
    </message>
    <message>
        <source>, and they are to stay apart</source>
        <translation>，而它们应当分开</translation>
    </message>
    <message>
        <source>--against is for one kernel, so it does not go with --all</source>
        <translation>--against 针对单个核函数，因此不能与 --all 同用</translation>
    </message>
    <message>
        <source>--call N is for one kernel, so it does not go with --all</source>
        <translation>--call N 针对单个核函数，因此不能与 --all 同用</translation>
    </message>
    <message>
        <source>--call takes a number from 1, or all, not &apos;{}&apos;</source>
        <translation>--call 的参数应为从 1 起的编号或 all，而不是 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>--dialect is for a kernel&apos;s source; `export --format` gives a design&apos;s code in another one</source>
        <translation>--dialect 只用于核函数的源文件；`export --format` 可按另一种方言给出设计稿的代码</translation>
    </message>
    <message>
        <source>--diff and --write keep to the file&apos;s own dialect, {}, so they do not go with --format {}</source>
        <translation>--diff 和 --write 沿用文件自身的方言 {}，因此不能与 --format {} 同用</translation>
    </message>
    <message>
        <source>--json and --diff would both print to the standard output; give one</source>
        <translation>--json 和 --diff 都会写到标准输出；请只给出其中一个</translation>
    </message>
    <message>
        <source>--kernel {}: no file here has a kernel of that name</source>
        <translation>--kernel {}：这些文件中都没有叫这个名字的核函数</translation>
    </message>
    <message>
        <source>--pin {}: {}</source>
        <translation>--pin {}：{}</translation>
    </message>
    <message>
        <source>--source is for a plan file that names a kernel&apos;s source</source>
        <translation>--source 只用于指明了核函数源文件的方案文件</translation>
    </message>
    <message>
        <source>--spelling takes offsets or addresses, not &apos;{}&apos;</source>
        <translation>--spelling 的参数应为 offsets 或 addresses，而不是 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>--time-limit takes a number of seconds</source>
        <translation>--time-limit 的参数应为秒数</translation>
    </message>
    <message>
        <source>-D {} takes a whole number</source>
        <translation>-D {} 只接受整数</translation>
    </message>
    <message>
        <source>-D {}: neither side has a parameter or a constant of that name</source>
        <translation>-D {}：两侧都没有叫这个名字的参数或常量</translation>
    </message>
    <message>
        <source>-D {}: no kernel here has a parameter or a constant of that name</source>
        <translation>-D {}：这里的核函数都没有叫这个名字的参数或常量</translation>
    </message>
    <message>
        <source>-D {}: nothing in this file has that name</source>
        <translation>-D {}：此文件中没有这个名字</translation>
    </message>
    <message>
        <source>-D {}: the operator has no such value</source>
        <translation>-D {}：该算子没有这个值</translation>
    </message>
    <message>
        <source>-D {}: there is no type {}</source>
        <translation>-D {}：没有类型 {}</translation>
    </message>
    <message>
        <source>-D {}={} has no effect on this kernel</source>
        <translation>-D {}={} 对此核函数没有影响</translation>
    </message>
    <message>
        <source>-D {}={} is not a C++ value or type</source>
        <translation>-D {}={} 不是 C++ 的值或类型</translation>
    </message>
    <message>
        <source>-S {0} takes the place of -D {0}</source>
        <translation>-S {0} 取代了 -D {0}</translation>
    </message>
    <message>
        <source>-o would replace the kernel&apos;s source. --write changes only its pins</source>
        <translation>-o 会覆盖核函数的源文件。--write 只修改其中的固定项</translation>
    </message>
    <message>
        <source>-o would replace the plan file with something that is no plan</source>
        <translation>-o 会用不是方案的内容覆盖方案文件</translation>
    </message>
    <message>
        <source>: line {} reads through {} what line {} writes to {}</source>
        <translation>：第 {0} 行通过 {1} 读到了第 {2} 行写入 {3} 的内容</translation>
    </message>
    <message>
        <source>: line {} writes {} while {} is in flight</source>
        <translation>：第 {0} 行在 {2} 尚在传输时写入 {1}</translation>
    </message>
    <message>
        <source>: {} is written on line {}, overwritten on line {} and read on line {}</source>
        <translation>：{} 在第 {} 行写入，在第 {} 行被覆盖，又在第 {} 行读取</translation>
    </message>
    <message>
        <source>: {} is written on line {}, perhaps overwritten on line {} and read on line {}</source>
        <translation>：{} 在第 {} 行写入，可能在第 {} 行被覆盖，又在第 {} 行读取</translation>
    </message>
    <message>
        <source>: {} on line {} reads one as it writes the other</source>
        <translation>：第 {1} 行的 {0} 一边读取其中一个，一边写入另一个</translation>
    </message>
    <message>
        <source>: {} on line {} uses both</source>
        <translation>：第 {1} 行的 {0} 同时使用二者</translation>
    </message>
    <message>
        <source>: {}</source>
        <translation>：{}</translation>
    </message>
    <message>
        <source>; the waits of this pair and of any further ones are not checked</source>
        <translation>；这一对及其后各对的同步均未检查</translation>
    </message>
    <message>
        <source>; this pair and any further ones are not checked</source>
        <translation>；这一对及其后的各对均未检查</translation>
    </message>
    <message>
        <source>= {}, on {}</source>
        <translation>= {}，位于 {}</translation>
    </message>
    <message>
        <source>= {}, {}</source>
        <translation>= {}，{}</translation>
    </message>
    <message>
        <source>A `TPipe` has more than 64 slots, or a `TBufPool` has more than its own limit. Or more than eight slots hold an event id between the same two pipes: a freed slot keeps one until it is allocated again. On dav-3510 and dav-5102, a `TPipe` has 63 slots, and a vector core has 28 mutex ids for them.</source>
        <translation>一个 `TPipe` 的内存块超过 64 个，或一个 `TBufPool` 的内存块超过它自己的上限。或者在同两条流水之间占用事件 ID 的内存块超过八个：已释放的内存块会一直占用事件 ID，直到再次被分配。在 dav-3510 和 dav-5102 上，一个 `TPipe` 有 63 个内存块，一个 Vector 核有 28 个互斥 ID 供它们使用。</translation>
    </message>
    <message>
        <source>A `static_assert` is false with these values, so the file does not compile.</source>
        <translation>在这些取值下某个 `static_assert` 为假，因此文件无法编译。</translation>
    </message>
    <message>
        <source>A `tileplan: apart` comment says that they may share no byte.</source>
        <translation>一条 `tileplan: apart` 注释声明它们不得共用任何字节。</translation>
    </message>
    <message>
        <source>A `tileplan: share` comment vouches for these bytes.</source>
        <translation>一条 `tileplan: share` 注释为这些字节作了担保。</translation>
    </message>
    <message>
        <source>A `tileplan:` comment names something that is no buffer, or is not spelled as `alias(a, b)`, `share(a, b)` or `apart(a, b)`. Or it has no effect in the file&apos;s dialect.</source>
        <translation>某条 `tileplan:` 注释提到的名字不是缓冲区，或者没有写成 `alias(a, b)`、`share(a, b)` 或 `apart(a, b)`。或者它在该文件的方言中不起作用。</translation>
    </message>
    <message>
        <source>A buffer ends past the end of its pool, or of its `TBufPool`. Or `T.gemm_v0` moves more into L0A or L0B than that pool holds. In Ascend C it is also a `TBufPool` or a part of a `TBuf` that does not fit, a TSCM queue that meets the other queues, and a `PopStackBuffer` with no room.</source>
        <translation>缓冲区超出了其内存池或其 `TBufPool` 的末尾。或者 `T.gemm_v0` 搬入 L0A 或 L0B 的数据超过了该内存池的容量。在 Ascend C 中，它还包括放不下的 `TBufPool` 或 `TBuf` 的一部分、与其他队列重叠的 TSCM 队列，以及没有空间的 `PopStackBuffer`。</translation>
    </message>
    <message>
        <source>A buffer has two or more versions, but no loop owns it, and it is pinned or has a scale-factor handle. Or its owner loops break a rule, such as that of its version mode.</source>
        <translation>某个缓冲区有两个或更多副本，却没有所属循环，而它已固定或带有缩放因子句柄。或者它的所属循环违反了某条规则，例如其副本模式的规则。</translation>
    </message>
    <message>
        <source>A buffer in a pool with no pins has no constant size. The compiler allows that, but the buffer may then pass the end of the pool.</source>
        <translation>没有固定项的内存池中，某个缓冲区的大小不是常量。编译器允许这样，但该缓冲区可能因此超出内存池的末尾。</translation>
    </message>
    <message>
        <source>A buffer lies on bytes that library calls may use as scratch, or in the last 256 bytes of UB or L1. Those bytes exist on the chip, so the kernel can run.</source>
        <translation>缓冲区位于库调用可能用作临时空间的字节上，或位于 UB 或 L1 的最后 256 字节中。这些字节在芯片上确实存在，因此核函数可以运行。</translation>
    </message>
    <message>
        <source>A buffer with no pin asks for two or more versions, but no loop owns it. It gets one.</source>
        <translation>某个未固定的缓冲区要求两个或更多副本，却没有所属循环。它只会得到一个。</translation>
    </message>
    <message>
        <source>A buffer with no pin fits in no hole of its pool, whatever counts the scheduler chooses. In mainline TileLang, the first pin in a pool turns off reuse in that pool. In tilelang-ascend, the memory planner finds no block for it.</source>
        <translation>无论调度器选择什么副本数，某个未固定的缓冲区都放不进其内存池的任何空隙。在主线 TileLang 中，内存池中的第一个固定项会关闭该内存池的复用。在 tilelang-ascend 中，则是内存规划器为它找不到空闲块。</translation>
    </message>
    <message>
        <source>A call is undecided, or cannot be read. Or the search for calls had to stop, so there may be more.</source>
        <translation>某次调用的结论未定，或无法读取。或者对调用的搜索不得不中止，因此可能还有更多调用。</translation>
    </message>
    <message>
        <source>A core&apos;s pipes run side by side. Two buffers share bytes, and no wait orders their accesses. For example, a load into one may start while the other is still being stored.</source>
        <translation>一个核的各条流水并行运行。两个缓冲区共用字节，却没有同步来保证它们的访问顺序。例如，一个还在搬出，向另一个的搬入就可能已经开始。</translation>
    </message>
    <message>
        <source>A count of 1 with no mode turns versions off, and then this rule does not apply.</source>
        <translation>副本数为 1 且不指定模式即可关闭多副本，这条规则也就不再适用。</translation>
    </message>
    <message>
        <source>A design has no source to write to. Export its code instead.</source>
        <translation>设计稿没有可写入的源文件。请改为导出它的代码。</translation>
    </message>
    <message>
        <source>A folder to look for C++ headers in</source>
        <translation>查找 C++ 头文件的文件夹</translation>
    </message>
    <message>
        <source>A freed slot keeps its id until it is allocated again. Use fewer slots, or call FreeAllEvent on a queue that is done.</source>
        <translation>已释放的内存块会一直占用其事件 ID，直到再次被分配。请减少内存块，或对用完的队列调用 FreeAllEvent。</translation>
    </message>
    <message>
        <source>A gemm moves its operands from L1 through L0A and L0B, from address 0. Whatever those bytes hold is then lost.</source>
        <translation>gemm 从地址 0 起，经 L0A 和 L0B 搬运 L1 中的操作数。这些字节中原有的内容会因此丢失。</translation>
    </message>
    <message>
        <source>A gemm moves its operands from L1 through L0A and L0B, from address 0.</source>
        <translation>gemm 从地址 0 起，经 L0A 和 L0B 搬运 L1 中的操作数。</translation>
    </message>
    <message>
        <source>A gemm moves its operands through L0A and L0B without declaring those bytes, and a buffer of the kernel may lie there.</source>
        <translation>gemm 经 L0A 和 L0B 搬运操作数，却不声明这些字节，而核函数的某个缓冲区可能正位于那里。</translation>
    </message>
    <message>
        <source>A hint about speed, reported as a warning: the verdict does not change.</source>
        <translation>这是关于速度的提示，以警告的形式报告：结论不变。</translation>
    </message>
    <message>
        <source>A kernel&apos;s source, a .tileplan or a folder; by default an example</source>
        <translation>核函数的源文件、.tileplan 文件或文件夹；默认打开一个示例</translation>
    </message>
    <message>
        <source>A kernel&apos;s source, or a .tileplan</source>
        <translation>核函数的源文件，或 .tileplan 文件</translation>
    </message>
    <message>
        <source>A mode leaves the count to the scheduler, and a pin needs it fixed, as in ({}, &quot;{}&quot;).</source>
        <translation>只给模式会把副本数交给调度器决定，而固定项需要确定的副本数，例如 ({}, &quot;{}&quot;)。</translation>
    </message>
    <message>
        <source>A parameter and its values; 64..256:32 is a range</source>
        <translation>一个参数及其取值；64..256:32 表示一个范围</translation>
    </message>
    <message>
        <source>A pin reserves its bytes before the scheduler has chosen a count, so it needs one in T.annotate_buffer_versions, even a count of 1.</source>
        <translation>固定项在调度器选定副本数之前就要预留字节，因此必须在 T.annotate_buffer_versions 中给出副本数，即使是 1。</translation>
    </message>
    <message>
        <source>A pin reserves its bytes before the scheduler runs, so the buffer needs an entry in `T.annotate_buffer_versions`.</source>
        <translation>固定项在调度器运行之前就要预留字节，因此该缓冲区需要在 `T.annotate_buffer_versions` 中有一个条目。</translation>
    </message>
    <message>
        <source>A size, an offset, a count or a condition could not be evaluated. Or code that may allocate could not be read.</source>
        <translation>某个大小、偏移、副本数或条件无法求值。或者可能分配内存的代码无法读取。</translation>
    </message>
    <message>
        <source>A slot keeps its id from EnQue to DeQue.</source>
        <translation>内存块从 EnQue 到 DeQue 一直占用其事件 ID。</translation>
    </message>
    <message>
        <source>A subcommand is required</source>
        <translation>必须给出子命令</translation>
    </message>
    <message>
        <source>A vector operation, or a copy to or from global memory, takes its operand as one flat span. It is given a window with gaps, such as `a[:, 64:]`, so it touches other elements than the slice names.</source>
        <translation>向量操作以及与全局内存之间的拷贝，都把操作数当作一段连续区间。传给它的却是带间隙的窗口，例如 `a[:, 64:]`，因此它访问的元素与切片所指的不同。</translation>
    </message>
    <message>
        <source>A wait goes into code that another kernel or the other core runs too, so it is a barrier of all pipes.</source>
        <translation>有一处同步要加在另一个核函数或另一个核也会运行的代码中，因此采用针对所有流水的屏障。</translation>
    </message>
    <message>
        <source>A warning: the verdict does not change.</source>
        <translation>这是警告：结论不变。</translation>
    </message>
    <message>
        <source>A warning: the verdict is undecided.</source>
        <translation>这是警告：结论为未定。</translation>
    </message>
    <message>
        <source>Add the wait that the message names, or move one of them.</source>
        <translation>添加消息中指出的同步，或移动其中一个。</translation>
    </message>
    <message>
        <source>Add the wait that the message names.</source>
        <translation>添加消息中指出的同步。</translation>
    </message>
    <message>
        <source>Add the waits that these buffers, or one, need</source>
        <translation>添加这些缓冲区（或单个缓冲区）所需的同步</translation>
    </message>
    <message>
        <source>Also, {}.</source>
        <translation>此外，{}。</translation>
    </message>
    <message>
        <source>An Ascend C buffer is empty, or a tensor&apos;s size is not a multiple of 32 bytes. Or a queue&apos;s `TQueConfig` states other slots than its `InitBuffer`.</source>
        <translation>某个 Ascend C 缓冲区为空，或某个张量的大小不是 32 字节的整数倍。或者队列的 `TQueConfig` 声明的内存块与其 `InitBuffer` 不一致。</translation>
    </message>
    <message>
        <source>An `alias` comment or `--alias` says that some buffers are one piece of data. But they share no bytes, or one has no pin, so a write under one name is not seen under the other.</source>
        <translation>`alias` 注释或 `--alias` 声明若干缓冲区是同一份数据。但它们没有共用字节，或其中一个没有固定，因此以一个名字写入的内容，用另一个名字看不到。</translation>
    </message>
    <message>
        <source>An editor for the on-chip memory of Ascend NPU kernels.</source>
        <translation>昇腾 NPU 核函数片上内存的编辑器。</translation>
    </message>
    <message>
        <source>An error: the plan is rejected.</source>
        <translation>这是错误：方案不通过。</translation>
    </message>
    <message>
        <source>An extent of the buffer is not a positive constant. tilelang-ascend never allows that, and mainline TileLang not in a pool with a pin.</source>
        <translation>该缓冲区某一维的长度不是正的常量。tilelang-ascend 从不允许这样，主线 TileLang 在有固定项的内存池中也不允许。</translation>
    </message>
    <message>
        <source>An included file was not found. It may hold a value or a function that the layout needs.</source>
        <translation>未找到某个被包含的文件。其中可能有布局所需的值或函数。</translation>
    </message>
    <message>
        <source>An instruction moves 256 B of each operand at a time. A conflict costs time, but never gives a wrong result.</source>
        <translation>一条指令每次处理各操作数的 256 B。冲突只影响性能，不会导致结果错误。</translation>
    </message>
    <message>
        <source>An operation is handed a buffer as its scratch, and needs more bytes than that buffer has. It may overwrite the bytes after it.</source>
        <translation>某个缓冲区被传给一个操作作为临时空间，而该操作所需的字节多于这个缓冲区的大小。它可能覆盖其后的字节。</translation>
    </message>
    <message>
        <source>An operation reads or writes bytes outside its buffer. For example, a slice ends past the buffer&apos;s end, or an operand is shorter than the result.</source>
        <translation>某个操作读写了其缓冲区之外的字节。例如，切片超出了缓冲区的末尾，或操作数比结果短。</translation>
    </message>
    <message>
        <source>An operation starts at an address where the hardware cannot. For example, a copy into UB must start at a multiple of 32 bytes.</source>
        <translation>某个操作从硬件不支持的地址开始。例如，向 UB 的拷贝必须从 32 字节的整数倍处开始。</translation>
    </message>
    <message>
        <source>Another copy takes the same window in the other direction. So that does no harm if all that lies between the two works element by element.</source>
        <translation>另有一次反方向的拷贝使用同一个窗口。因此只要两次拷贝之间的操作都是逐元素的，这就无害。</translation>
    </message>
    <message>
        <source>As a report shows it in brackets, such as no-room</source>
        <translation>报告中方括号里的代码，例如 no-room</translation>
    </message>
    <message>
        <source>Both are live on line {}. The planner avoids a pin only if their lives share more than a first or last statement, but it stops at a pin over anything live.</source>
        <translation>二者在第 {} 行都是存活的。只有生命周期的交集不止首条或末条语句时，内存规划器才会避开固定项；但只要固定项压在存活的缓冲区上，它就会停止。</translation>
    </message>
    <message>
        <source>Both run on {}, which may start one before the other is done.</source>
        <translation>二者都在 {} 上运行，而该流水可能在前一个完成之前就开始后一个。</translation>
    </message>
    <message>
        <source>Buffers are placed only in the scheduled pipeline.</source>
        <translation>只有经过调度的编译流程才会按指定位置放置缓冲区。</translation>
    </message>
    <message>
        <source>Buffers may share bytes if they are never live together. Only the kernel&apos;s source shows that.</source>
        <translation>缓冲区只要从不同时存活，就可以共用字节。这一点只能从核函数的源码看出。</translation>
    </message>
    <message>
        <source>C++ code does not compile, and the kernel may depend on it.</source>
        <translation>C++ 代码无法编译，而核函数可能依赖它。</translation>
    </message>
    <message>
        <source>CMakeLists.txt gives {} no value</source>
        <translation>CMakeLists.txt 没有给 {} 赋值</translation>
    </message>
    <message>
        <source>Change the shape. The message gives the rule.</source>
        <translation>修改形状。消息中给出了规则。</translation>
    </message>
    <message>
        <source>Change the statement. The cause says what the compiler cannot take.</source>
        <translation>修改该语句。原因中说明了编译器不能接受什么。</translation>
    </message>
    <message>
        <source>Check every kernel of every file and folder, and skip files that have none</source>
        <translation>检查所有文件和文件夹中的每个核函数，跳过没有核函数的文件</translation>
    </message>
    <message>
        <source>Check that the output is from this kernel, with the same values and pins. If it is, trust the compiler.</source>
        <translation>请确认该输出来自此核函数，且取值和固定项都相同。如果确实如此，请以编译器为准。</translation>
    </message>
    <message>
        <source>Check that the pool has room for what the library takes.</source>
        <translation>确认内存池容得下该库占用的空间。</translation>
    </message>
    <message>
        <source>Check the name. `-D` sets a macro, a constant, a template argument of the kernel, or an integer variable.</source>
        <translation>检查名字。`-D` 可以设置宏、常量、核函数的模板实参或整型变量。</translation>
    </message>
    <message>
        <source>Check the plan at every combination of some parameters&apos; values</source>
        <translation>在若干参数取值的每种组合下检查方案</translation>
    </message>
    <message>
        <source>Check the values, and the target.</source>
        <translation>检查各个取值和目标芯片。</translation>
    </message>
    <message>
        <source>Clang crashed near this line</source>
        <translation>Clang 在这一行附近崩溃</translation>
    </message>
    <message>
        <source>Clang says: {}.</source>
        <translation>Clang 报告：{}。</translation>
    </message>
    <message>
        <source>Code that was not read, such as Matmul&apos;s, takes memory that is not shown. If it is given the `TPipe`, the offsets after that are estimates.</source>
        <translation>未被读取的代码（例如 Matmul 的代码）占用了未显示的内存。如果 `TPipe` 被传给了它，此后的偏移都是估计值。</translation>
    </message>
    <message>
        <source>Compare the layouts of two files, or of a file and a git revision</source>
        <translation>比较两个文件的布局，或文件与其 git 修订版本的布局</translation>
    </message>
    <message>
        <source>Compare the one file with itself in this git revision</source>
        <translation>将该文件与它在此 git 修订版本中的内容比较</translation>
    </message>
    <message>
        <source>Compare with the compiler&apos;s generated source, allocator log or error message; - is the standard input</source>
        <translation>与编译器生成的源码、分配器日志或错误信息比较；- 表示标准输入</translation>
    </message>
    <message>
        <source>Correct the comment.</source>
        <translation>修正该注释。</translation>
    </message>
    <message>
        <source>Correct the entry.</source>
        <translation>修正该条目。</translation>
    </message>
    <message>
        <source>Correct the slice, or make the buffer larger.</source>
        <translation>修正切片，或增大缓冲区。</translation>
    </message>
    <message>
        <source>Could not convert: {} = {}</source>
        <translation>无法转换：{} = {}</translation>
    </message>
    <message>
        <source>Declare a count of 1 to decide it.</source>
        <translation>声明副本数为 1 即可确定。</translation>
    </message>
    <message>
        <source>Declare a count, even if it is 1.</source>
        <translation>声明副本数，即使它是 1。</translation>
    </message>
    <message>
        <source>Declare a version count; auto leaves it to the scheduler</source>
        <translation>声明副本数；auto 表示交给调度器决定</translation>
    </message>
    <message>
        <source>Declare the counts to decide it.</source>
        <translation>声明副本数即可确定。</translation>
    </message>
    <message>
        <source>Declare the counts, or lift the budget with `T.annotate_unlimit_memory`.</source>
        <translation>声明副本数，或用 `T.annotate_unlimit_memory` 解除预算限制。</translation>
    </message>
    <message>
        <source>Declare the counts.</source>
        <translation>声明副本数。</translation>
    </message>
    <message>
        <source>Display program version information and exit</source>
        <translation>显示程序版本信息并退出</translation>
    </message>
    <message>
        <source>Each 256 KiB half of L1 has banks of its own. With one buffer in each half, filling one may overlap draining the other.</source>
        <translation>L1 的两个 256 KiB 半区各有自己的 bank。每个半区各放一个缓冲区时，写入一个与读出另一个可以并行。</translation>
    </message>
    <message>
        <source>Every start in {} is a multiple of {}. {} lies {} past {}; the next legal start is {}.</source>
        <translation>{0} 中的每个起点都是 {1} 的整数倍。{2} 比 {4} 多出 {3}；下一个合法的起点是 {5}。</translation>
    </message>
    <message>
        <source>Exception: in Ascend C it leaves the verdict undecided if the buffer exists only under a condition that is not known.</source>
        <translation>例外：在 Ascend C 中，如果该缓冲区只在某个未知条件下才存在，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: it is only a warning if the size has a limit, and the pool has room for that.</source>
        <translation>例外：如果大小有上限，且内存池容得下该上限，则只是警告。</translation>
    </message>
    <message>
        <source>Exception: it leaves the verdict undecided if it may fail only because a type or a macro is not known.</source>
        <translation>例外：如果它可能只是因为某个类型或宏未知才失败，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: it leaves the verdict undecided if only some versions of TileLang count the UB that `compile_flags` free, or if it is not known whether the scheduler runs.</source>
        <translation>例外：如果只有部分版本的 TileLang 会计入 `compile_flags` 释放出的 UB，或者无法确定调度器是否运行，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: it leaves the verdict undecided if that happens only in some of the orders that the compiler may take.</source>
        <translation>例外：如果这只在编译器可能采用的部分顺序下发生，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: it leaves the verdict undecided if the code that the compiler will see is not certain, as under a condition that is not known.</source>
        <translation>例外：如果无法确定编译器将看到的代码，例如代码位于某个未知条件之下，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: it leaves the verdict undecided if the loop exists only under a condition that is not known.</source>
        <translation>例外：如果该循环只在某个未知条件下才存在，则结论为未定。</translation>
    </message>
    <message>
        <source>Exception: the verdict is undecided if the kernel makes such a call while the buffer is live. In Ascend C, any such call is enough.</source>
        <translation>例外：如果核函数在该缓冲区存活期间有这样的调用，则结论为未定。在 Ascend C 中，只要有这样的调用就是如此。</translation>
    </message>
    <message>
        <source>Exceptions: it is only a warning if no such gemm can destroy data that is read later. If one is sure to, the problem is `live-overlap`.</source>
        <translation>例外：如果这样的 gemm 都不可能破坏稍后要读取的数据，则只是警告。如果某个 gemm 一定会破坏，问题就是 `live-overlap`。</translation>
    </message>
    <message>
        <source>Exceptions: it leaves the verdict undecided if an offset or a size is not known.</source>
        <translation>例外：如果某个偏移或大小未知，则结论为未定。</translation>
    </message>
    <message>
        <source>Exceptions: it leaves the verdict undecided if it depends on the order in which tilelang-ascend places buffers. In Ascend C it leaves the verdict undecided if one of the vendor&apos;s allocators chose the offset, at a multiple of 32. The same holds if the buffer exists only under a condition that is not known.</source>
        <translation>例外：如果这取决于 tilelang-ascend 放置缓冲区的顺序，则结论为未定。在 Ascend C 中，如果偏移由厂商的分配器选定且是 32 的整数倍，则结论为未定。缓冲区只在某个未知条件下才存在时也是如此。</translation>
    </message>
    <message>
        <source>Exceptions: it leaves the verdict undecided if the buffer exists only under a condition that is not known. In an operator, an empty or uneven buffer is only a warning.</source>
        <translation>例外：如果该缓冲区只在某个未知条件下才存在，则结论为未定。在算子中，缓冲区为空或大小不规整只是警告。</translation>
    </message>
    <message>
        <source>Exceptions: it leaves the verdict undecided if the buffer, or the gemm, exists only under a condition that is not known. The same holds for the compiler&apos;s scratch, which an operation may not use to its end. In Ascend C it also holds if the pool&apos;s size is not known, or if the compiler places the buffer.</source>
        <translation>例外：如果该缓冲区或该 gemm 只在某个未知条件下才存在，则结论为未定。编译器的临时空间也是如此，因为操作未必会用到其末尾。在 Ascend C 中，内存池大小未知或缓冲区由编译器放置时也是如此。</translation>
    </message>
    <message>
        <source>Exceptions: it leaves the verdict undecided if the window&apos;s width is not constant, or if a load and a store take the same window.</source>
        <translation>例外：如果窗口的宽度不是常量，或者搬入和搬出使用同一个窗口，则结论为未定。</translation>
    </message>
    <message>
        <source>Excludes</source>
        <translation>不可同时使用</translation>
    </message>
    <message>
        <source>Exit codes: 0 accepted, 1 rejected, 2 unreadable input, 3 undecided.</source>
        <translation>退出码：0 通过，1 不通过，2 无法读取输入，3 未定。</translation>
    </message>
    <message>
        <source>Exit codes: 0 the same, 1 different, 2 trouble.</source>
        <translation>退出码：0 相同，1 不同，2 出错。</translation>
    </message>
    <message>
        <source>Export a rejected plan too</source>
        <translation>方案不通过时也导出</translation>
    </message>
    <message>
        <source>Find the accepted plan that is nearest to this one</source>
        <translation>寻找与当前方案最接近且能通过的方案</translation>
    </message>
    <message>
        <source>Find the largest value of each size parameter that can be made to fit</source>
        <translation>为每个大小参数找出能放得下的最大值</translation>
    </message>
    <message>
        <source>Fix this pool alone</source>
        <translation>只修复这个内存池</translation>
    </message>
    <message>
        <source>For a plan file: the kernel&apos;s source, in place of the one that it names</source>
        <translation>用于方案文件：核函数的源文件，取代方案中指明的那个</translation>
    </message>
    <message>
        <source>For the planner, a buffer is live from its first use to its last, and longer if the last is in a deeper loop.</source>
        <translation>在内存规划器看来，缓冲区从首次使用到末次使用都是存活的；若末次使用在更深的循环中，则存活更久。</translation>
    </message>
    <message>
        <source>For {}</source>
        <translation>对于 {}</translation>
    </message>
    <message>
        <source>For {}.</source>
        <translation>针对 {}。</translation>
    </message>
    <message>
        <source>Free every pin in {}</source>
        <translation>取消 {} 中的所有固定</translation>
    </message>
    <message>
        <source>Free every pin</source>
        <translation>取消所有固定</translation>
    </message>
    <message>
        <source>From here on, only the functions that may allocate were followed.</source>
        <translation>从这里起，只跟踪了可能分配内存的函数。</translation>
    </message>
    <message>
        <source>Give --target and a shape to judge it.</source>
        <translation>请给出 --target 和一个形状以便判定。</translation>
    </message>
    <message>
        <source>Give a constant integer of 0 or more.</source>
        <translation>给出一个不小于 0 的整数常量。</translation>
    </message>
    <message>
        <source>Give a shape for each input that differs from the first. Or give the fields themselves.</source>
        <translation>请为每个与第一个输入形状不同的输入给出形状，或者直接给出各字段的值。</translation>
    </message>
    <message>
        <source>Give both, as in `(2, &quot;counter&quot;)`.</source>
        <translation>两者都给出，例如 `(2, &quot;counter&quot;)`。</translation>
    </message>
    <message>
        <source>Give its folder with `-I`.</source>
        <translation>用 `-I` 给出它所在的文件夹。</translation>
    </message>
    <message>
        <source>Give the buffer a constant shape.</source>
        <translation>给该缓冲区一个常量形状。</translation>
    </message>
    <message>
        <source>Give the size a limit, as in `T.min(n, 64)`, or make it a constant.</source>
        <translation>给大小设一个上限，例如 `T.min(n, 64)`，或把它改为常量。</translation>
    </message>
    <message>
        <source>Give the value with `-D`, or in the parameters of the editor. The message names it.</source>
        <translation>用 `-D` 给出该值，或在编辑器的参数中给出。消息中指明了是哪个值。</translation>
    </message>
    <message>
        <source>Here {} needs {} of scratch that the source does not show.</source>
        <translation>此处 {} 需要 {} 的临时空间，源码中看不到它。</translation>
    </message>
    <message>
        <source>How long to search; 10 by default</source>
        <translation>搜索的时长；默认为 10</translation>
    </message>
    <message>
        <source>In GBK, some characters end in that byte. Add a full stop to the comment, or save the file as UTF-8.</source>
        <translation>在 GBK 中，有些字符以该字节结尾。请在注释末尾加一个句号，或将文件保存为 UTF-8。</translation>
    </message>
    <message>
        <source>In a pool with no pins, the compiler may put buffers on the same bytes if they are not live together. The source does not show whether it will.</source>
        <translation>在没有固定项的内存池中，编译器可能把不同时存活的缓冲区放在相同的字节上。从源码看不出它是否会这样做。</translation>
    </message>
    <message>
        <source>In mainline TileLang, the scheduler adds up the buffers that one loop touches, and counts no reuse. If one of them has no declared count, and the sum passes the capacity, compilation fails.</source>
        <translation>在主线 TileLang 中，调度器把一个循环访问的缓冲区全部加起来，不计复用。如果其中有一个没有声明副本数，且总和超过容量，编译就会失败。</translation>
    </message>
    <message>
        <source>In the kernel {}</source>
        <translation>在核函数 {} 中</translation>
    </message>
    <message>
        <source>It brings {}.</source>
        <translation>它还带来 {}。</translation>
    </message>
    <message>
        <source>It cannot work in place, because it reads its input after it has begun to write. Give the result a buffer of its own.</source>
        <translation>它不能原地计算，因为开始写入之后还会读取输入。请为结果单独分配一个缓冲区。</translation>
    </message>
    <message>
        <source>It cannot work in place, because it reads its input after it has begun to write.</source>
        <translation>它不能原地计算，因为开始写入之后还会读取输入。</translation>
    </message>
    <message>
        <source>It changes no verdict in a plan that has `defaults_first`, since such a plan is for its own values.</source>
        <translation>在带有 `defaults_first` 的方案中，它不改变结论，因为这种方案只针对它自己的取值。</translation>
    </message>
    <message>
        <source>It depends on {}, which the source does not give.</source>
        <translation>它取决于 {}，而源码没有给出。</translation>
    </message>
    <message>
        <source>It does that only if the loop&apos;s own statements are of both cores, and one copies to global memory.</source>
        <translation>只有当循环自身的语句涉及两种核，且其中一条向全局内存拷贝时，它才会这样做。</translation>
    </message>
    <message>
        <source>It gives no message. The buffers are drawn where it will put them.</source>
        <translation>它不会给出任何提示。图中的缓冲区画在它实际会放置的位置。</translation>
    </message>
    <message>
        <source>It has another value for {} of tileplan&apos;s estimates.</source>
        <translation>tileplan 有 {} 个估计值与它不同。</translation>
    </message>
    <message>
        <source>It has lost the names, so only addresses are compared.</source>
        <translation>它丢失了名字，因此只比较了地址。</translation>
    </message>
    <message>
        <source>It has other values for {} of tileplan&apos;s estimates.</source>
        <translation>tileplan 有 {} 个估计值与它不同。</translation>
    </message>
    <message>
        <source>It has that layout because {}.</source>
        <translation>它采用该布局，是因为 {}。</translation>
    </message>
    <message>
        <source>It has too many buffers to follow the planner.</source>
        <translation>其中的缓冲区太多，无法跟踪内存规划器。</translation>
    </message>
    <message>
        <source>It is not clear where {} belongs. Give it {} by hand.</source>
        <translation>不清楚 {} 应放在哪里。请手动把 {} 传给它。</translation>
    </message>
    <message>
        <source>It is not known on which pipe {} on line {} runs, so only a barrier of all pipes orders them.</source>
        <translation>无法确定第 {1} 行的 {0} 在哪条流水上运行，因此只有针对所有流水的屏障才能保证它们的顺序。</translation>
    </message>
    <message>
        <source>It is not known what {} on line {} does with {}.</source>
        <translation>无法确定第 {1} 行的 {0} 对 {2} 做了什么。</translation>
    </message>
    <message>
        <source>It is not known whether pass_configs turns the scheduler off.</source>
        <translation>无法确定 pass_configs 是否关闭了调度器。</translation>
    </message>
    <message>
        <source>It is not known whether the gemm runs: {}.</source>
        <translation>无法确定该 gemm 是否会运行：{}。</translation>
    </message>
    <message>
        <source>It is not known whether the kernel has a SIMT block, which takes the top 32 KiB.</source>
        <translation>无法确定核函数是否有 SIMT 块，这种块会占用顶部的 32 KiB。</translation>
    </message>
    <message>
        <source>It is not known whether the loop is there: {}.</source>
        <translation>无法确定该循环是否存在：{}。</translation>
    </message>
    <message>
        <source>It is not known whether this line runs: {}.</source>
        <translation>无法确定这一行是否会运行：{}。</translation>
    </message>
    <message>
        <source>It is only copied, and {} is a T.alloc_fragment. In most runs the compiler then puts it in UB, where the Cube cannot read it. Use T.alloc_L1.</source>
        <translation>它只被拷贝，而 {} 是 T.alloc_fragment。这时编译器多数情况下会把它放在 UB，而 Cube 核读不到那里。请使用 T.alloc_L1。</translation>
    </message>
    <message>
        <source>It is scratch for {}, which may touch only a part of it.</source>
        <translation>它是 {} 的临时空间，该操作可能只访问其中一部分。</translation>
    </message>
    <message>
        <source>It is scratch for {}, which the PTO back end puts above the highest buffer.</source>
        <translation>它是 {} 的临时空间，PTO 后端把它放在最高的缓冲区之上。</translation>
    </message>
    <message>
        <source>It is used only in code that has no effect, such as a loop with no pass. Put that code under an `if` on a constant.</source>
        <translation>它只在不起作用的代码中使用，例如一轮都不执行的循环。请把这段代码放在以常量为条件的 `if` 之下。</translation>
    </message>
    <message>
        <source>It keeps the map of only one block, which is that of line {}.</source>
        <translation>它只保留一个块的映射表，即第 {} 行的那个。</translation>
    </message>
    <message>
        <source>It leaves each buffer the room that its largest call needs.</source>
        <translation>它为每个缓冲区留出了各次调用中所需的最大空间。</translation>
    </message>
    <message>
        <source>It lies at the address of {0} / 16. Pin {0}, and the handle follows.</source>
        <translation>它位于 {0} 的地址 / 16 处。固定 {0}，句柄就会随之移动。</translation>
    </message>
    <message>
        <source>It makes a loop of the whole launch, which tileplan does not follow. Use T.Kernel with a T.Persistent loop.</source>
        <translation>它把整次启动变成一个循环，tileplan 不跟踪这种写法。请使用 T.Kernel 加 T.Persistent 循环。</translation>
    </message>
    <message>
        <source>It may be there, in code that was not read.</source>
        <translation>该同步可能存在于未被读取的代码中。</translation>
    </message>
    <message>
        <source>It may change what the tiling function computes.</source>
        <translation>它可能改变 Tiling 函数的计算结果。</translation>
    </message>
    <message>
        <source>It may define a macro, a template or a function that changes the layout.</source>
        <translation>它可能定义了会改变布局的宏、模板或函数。</translation>
    </message>
    <message>
        <source>It may have a new name, so the sizes may not be those that the plan was made for. Remove the value in the editor&apos;s parameters, or from &quot;params&quot; in the plan file.</source>
        <translation>它可能改了名字，因此各个大小可能已不是制定方案时的大小。请在编辑器的参数中，或从方案文件的 &quot;params&quot; 中删除该值。</translation>
    </message>
    <message>
        <source>It may hold with the values that are not known.</source>
        <translation>代入那些未知的值后，它也许成立。</translation>
    </message>
    <message>
        <source>It may need a header: give the folder with `-I`.</source>
        <translation>它可能需要某个头文件：请用 `-I` 给出所在的文件夹。</translation>
    </message>
    <message>
        <source>It needs two or more. The name on line {} makes one statement of all that follows it. Use its value in its place, or use T.serial.</source>
        <translation>它需要两条或更多。第 {} 行的名称会把其后的所有内容合成一条语句。请把它换成它的值，或使用 T.serial。</translation>
    </message>
    <message>
        <source>It needs two or more. Use T.serial.</source>
        <translation>它需要两条或更多。请使用 T.serial。</translation>
    </message>
    <message>
        <source>It overwrites whatever lies there.</source>
        <translation>那里原有的内容都会被覆盖。</translation>
    </message>
    <message>
        <source>It reads whatever lies there.</source>
        <translation>读到的是那里恰好存放的内容。</translation>
    </message>
    <message>
        <source>It rebuilds the block around the T.Parallel on line {}, without the block&apos;s address map.</source>
        <translation>它会重建第 {} 行 T.Parallel 外面的块，且不带该块的地址映射表。</translation>
    </message>
    <message>
        <source>It runs only under a condition that is not known.</source>
        <translation>它只在某个未知条件下才运行。</translation>
    </message>
    <message>
        <source>It sets a macro, a constant, a template argument of the kernel, or a variable to a whole number.</source>
        <translation>-D 只能设置宏、常量、核函数的模板实参，或把变量设为整数。</translation>
    </message>
    <message>
        <source>It stops at pins that overlap meanwhile.</source>
        <translation>若固定项在此期间重叠，它就会停止。</translation>
    </message>
    <message>
        <source>It takes &quot;shared&quot;, which is UB, &quot;shared.l1&quot;, &quot;shared.l0a&quot;, &quot;shared.l0b&quot; and &quot;shared.l0c&quot;.</source>
        <translation>它接受 &quot;shared&quot;（即 UB）、&quot;shared.l1&quot;、&quot;shared.l0a&quot;、&quot;shared.l0b&quot; 和 &quot;shared.l0c&quot;。</translation>
    </message>
    <message>
        <source>It takes all of UB after the TPipe&apos;s buffers. Hand it a scratch tensor instead.</source>
        <translation>它会占用 TPipe 的缓冲区之后的全部 UB。请改为传给它一个临时空间张量。</translation>
    </message>
    <message>
        <source>It takes at most {}, which the estimate leaves out.</source>
        <translation>它最多占用 {}，估计值未计入这部分。</translation>
    </message>
    <message>
        <source>It takes {} pieces, each {} after the one before.</source>
        <translation>它访问 {} 段，相邻两段相隔 {}。</translation>
    </message>
    <message>
        <source>It then looks only at blocks that it has freed or skipped. There is none, so it stops or crashes.</source>
        <translation>之后它只查看已释放或跳过的块。这样的块一个也没有，因此它会停止或崩溃。</translation>
    </message>
    <message>
        <source>It then tries the start of each block that it has freed or skipped, the largest of {}, and stops if none will do.</source>
        <translation>之后它会逐一尝试已释放或跳过的各块的起点（最大的一块为 {}），都不行就停止。</translation>
    </message>
    <message>
        <source>It would fit with {} and {} on the same bytes</source>
        <translation>把 {} 和 {} 放在相同的字节上就放得下</translation>
    </message>
    <message>
        <source>It writes one while it still needs the other. Scratch may share no byte with another operand.</source>
        <translation>它写入其中一个时仍然需要另一个。临时空间不得与其他操作数共用任何字节。</translation>
    </message>
    <message>
        <source>Its buffers can come in more than {} orders, too many to follow.</source>
        <translation>其中的缓冲区可能有超过 {} 种顺序，太多而无法逐一跟踪。</translation>
    </message>
    <message>
        <source>Its buffers may take {} of {}.</source>
        <translation>其中的缓冲区可能占用 {}，而容量为 {}。</translation>
    </message>
    <message>
        <source>Its code was not read. Buffers that the pipe places later are drawn at the lowest address that they can have.</source>
        <translation>它的代码未被读取。TPipe 之后放置的缓冲区按其可能的最低地址绘制。</translation>
    </message>
    <message>
        <source>Its code was not read.</source>
        <translation>它的代码未被读取。</translation>
    </message>
    <message>
        <source>Its first use on this core is in a condition, a loop&apos;s bound or the value of a name. The planner does not count those.</source>
        <translation>它在此核上的首次使用位于条件、循环边界或某个名称的值中。内存规划器不统计这些使用。</translation>
    </message>
    <message>
        <source>Its highest start is {}.</source>
        <translation>它的起点最高只能是 {}。</translation>
    </message>
    <message>
        <source>Its layout: {}.</source>
        <translation>它的布局：{}。</translation>
    </message>
    <message>
        <source>Keep one of them.</source>
        <translation>只保留其中一条。</translation>
    </message>
    <message>
        <source>Keep the order and the sharing of the pins, and let them follow the sizes</source>
        <translation>保持各固定项的顺序和共用关系，让它们随大小调整</translation>
    </message>
    <message>
        <source>Keep the pins: put their map in a block of its own</source>
        <translation>保留固定项：把它们的映射表放入单独的块中</translation>
    </message>
    <message>
        <source>Lays out the on-chip memory of Ascend NPU kernels. tileplan-editor does it in a window.</source>
        <translation>排布昇腾 NPU 核函数的片上内存。tileplan-editor 提供图形界面。</translation>
    </message>
    <message>
        <source>Leave out the hints on bank conflicts</source>
        <translation>不显示关于 bank 冲突的提示</translation>
    </message>
    <message>
        <source>Let -o replace a file that holds another plan or a kernel</source>
        <translation>允许 -o 覆盖已有其他方案或核函数的文件</translation>
    </message>
    <message>
        <source>Lift the budget of {} with T.annotate_unlimit_memory</source>
        <translation>用 T.annotate_unlimit_memory 解除 {} 的预算限制</translation>
    </message>
    <message>
        <source>Lift the budget that TileLang&apos;s scheduler has for each loop in a pool</source>
        <translation>解除 TileLang 调度器在某个内存池中对每个循环的预算限制</translation>
    </message>
    <message>
        <source>Line {} does not run with these values. Where it does, it gives {} a second {}.</source>
        <translation>在这些取值下第 {} 行不会运行。它运行时，会给 {} 第二个 {}。</translation>
    </message>
    <message>
        <source>Line {} runs on {} and line {} on {}, side by side.</source>
        <translation>第 {} 行在 {} 上运行，第 {} 行在 {} 上运行，二者并行。</translation>
    </message>
    <message>
        <source>Line {} runs {} times, so its name `{}` stands for {} alike, and one entry there cannot give each its own {}. Keep each buffer in a variable or a list of the kernel&apos;s.</source>
        <translation>第 {} 行会运行 {} 次，因此其中的名称 `{}` 同时代表 {}，那里的一个条目无法给它们各自的 {}。请把每个缓冲区保存在核函数的变量或列表中。</translation>
    </message>
    <message>
        <source>List a file&apos;s kernels and their parameters</source>
        <translation>列出文件中的核函数及其参数</translation>
    </message>
    <message>
        <source>Live in {} at the peak, on line {}: {}. That is {} of {}.</source>
        <translation>峰值时（第 {1} 行）{0} 中存活的有：{2}。共 {3}，容量为 {4}。</translation>
    </message>
    <message>
        <source>LocalMemAllocator places it in call order; export the layout as ascend-c to give addresses</source>
        <translation>LocalMemAllocator 按调用顺序放置它；要指定地址，请将布局导出为 ascend-c</translation>
    </message>
    <message>
        <source>LocalMemAllocator, in call order</source>
        <translation>LocalMemAllocator 按调用顺序</translation>
    </message>
    <message>
        <source>Lock a buffer, so that no fix or search moves it</source>
        <translation>锁定缓冲区，使任何修复或搜索都不移动它</translation>
    </message>
    <message>
        <source>Look at that call, in the editor or with `--call`. To judge one call alone, give `--call`.</source>
        <translation>在编辑器中或用 `--call` 查看那次调用。若只想判定一次调用，请给出 `--call`。</translation>
    </message>
    <message>
        <source>Look at that call, in the editor or with `--call`. `fit` looks for one plan that suits all calls.</source>
        <translation>在编辑器中或用 `--call` 查看那次调用。`fit` 会寻找适合所有调用的同一个方案。</translation>
    </message>
    <message>
        <source>Lower the count to 1, free the buffer, or change its loops. The cause says which rule is broken.</source>
        <translation>把副本数降为 1、取消固定该缓冲区，或修改它的循环。原因中说明了违反的是哪条规则。</translation>
    </message>
    <message>
        <source>Lower the count to 1, or change the loop. The cause says why no loop owns it.</source>
        <translation>把副本数降为 1，或修改循环。原因中说明了它为何没有所属循环。</translation>
    </message>
    <message>
        <source>M</source>
        <translation>M</translation>
    </message>
    <message>
        <source>M, N and K must be constants, and transpose_A must be known.</source>
        <translation>M、N 和 K 必须是常量，且 transpose_A 必须已知。</translation>
    </message>
    <message>
        <source>Make a buffer smaller, lower a version count, or place the buffers yourself.</source>
        <translation>改小某个缓冲区、减少某个副本数，或自行放置这些缓冲区。</translation>
    </message>
    <message>
        <source>Make the buffer larger. The message gives the size.</source>
        <translation>增大该缓冲区。消息中给出了所需的大小。</translation>
    </message>
    <message>
        <source>Make the change in the source</source>
        <translation>直接修改源码</translation>
    </message>
    <message>
        <source>Move it down, make it smaller, or give it fewer versions.</source>
        <translation>把它下移、改小，或减少它的副本数。</translation>
    </message>
    <message>
        <source>Move it to an aligned offset.</source>
        <translation>把它移到对齐的偏移。</translation>
    </message>
    <message>
        <source>Move one of them as the fix says, or hide these hints with `--no-hints`.</source>
        <translation>按修复建议移动其中一个，或用 `--no-hints` 隐藏这些提示。</translation>
    </message>
    <message>
        <source>Move one of them, or free it.</source>
        <translation>移动其中一个，或取消固定。</translation>
    </message>
    <message>
        <source>Move one of them. If they are meant as one buffer, say so with `tileplan: alias(a, b)` in a comment. If you know that no data is lost, use `tileplan: share(a, b)`.</source>
        <translation>移动其中一个。如果它们本意就是同一个缓冲区，请在注释中用 `tileplan: alias(a, b)` 声明。如果确知不会丢失数据，请使用 `tileplan: share(a, b)`。</translation>
    </message>
    <message>
        <source>Move one of them. The message gives the lines of the write, the overwrite and the read.</source>
        <translation>移动其中一个。消息中给出了写入、覆盖和读取所在的行。</translation>
    </message>
    <message>
        <source>Move the buffer above those bytes, or fill it after the gemm.</source>
        <translation>把缓冲区移到这些字节之上，或在 gemm 之后再写入它。</translation>
    </message>
    <message>
        <source>Move the buffer down, or check that the kernel makes no such call.</source>
        <translation>把缓冲区下移，或确认核函数没有这样的调用。</translation>
    </message>
    <message>
        <source>Move the pins closer together, lower a version count, or free all pins of the pool.</source>
        <translation>把固定项排得更紧凑、减少某个副本数，或取消该内存池的所有固定。</translation>
    </message>
    <message>
        <source>N</source>
        <translation>N</translation>
    </message>
    <message>
        <source>Needs</source>
        <translation>需要</translation>
    </message>
    <message>
        <source>Neither overwrites data that the other still needs, and their accesses are ordered.</source>
        <translation>二者都不会覆盖对方仍然需要的数据，且访问顺序有保证。</translation>
    </message>
    <message>
        <source>Neither overwrites data that the other still needs. Writing the plan adds their wait.</source>
        <translation>二者都不会覆盖对方仍然需要的数据。写入方案时会添加它们之间的同步。</translation>
    </message>
    <message>
        <source>Neither overwrites data that the other still needs.</source>
        <translation>二者都不会覆盖对方仍然需要的数据。</translation>
    </message>
    <message>
        <source>New with this change: {}.</source>
        <translation>此更改带来的新问题：{}。</translation>
    </message>
    <message>
        <source>No active exception to reraise</source>
        <translation>没有可以重新抛出的异常</translation>
    </message>
    <message>
        <source>No expression was found for the offset of {} that holds at other sizes, so what is written is right for these sizes only.</source>
        <translation>未能为 {} 的偏移找到在其他大小下也成立的表达式，因此写入的内容只对当前的大小正确。</translation>
    </message>
    <message>
        <source>No loop owns `{}`: it is used in no loop that can own it.</source>
        <translation>`{}` 没有所属循环：使用它的循环都不能作为其所属循环。</translation>
    </message>
    <message>
        <source>No loop owns `{}`: {}.</source>
        <translation>`{}` 没有所属循环：{}。</translation>
    </message>
    <message>
        <source>No lost data was found, but a part of the kernel was not read.</source>
        <translation>未发现数据丢失，但核函数有一部分未被读取。</translation>
    </message>
    <message>
        <source>No placement fixes this: {}.</source>
        <translation>任何排布都不能修复此问题：{}。</translation>
    </message>
    <message>
        <source>No placement makes {} fit.</source>
        <translation>任何排布都不能让 {} 放得下。</translation>
    </message>
    <message>
        <source>No placement settles this: {}.</source>
        <translation>任何排布都不能消除此疑问：{}。</translation>
    </message>
    <message>
        <source>No placement was found that is sure to fit in {}.</source>
        <translation>未找到确定能放进 {} 的排布。</translation>
    </message>
    <message>
        <source>No plan for {} was found, but too little is known to rule one out.</source>
        <translation>未找到 {} 的方案，但已知信息太少，无法排除其存在。</translation>
    </message>
    <message>
        <source>No size of this kernel depends on a number that can be set.</source>
        <translation>此核函数的各个大小都不依赖可设置的数值。</translation>
    </message>
    <message>
        <source>No value on line {} tells this use of {} from the others.</source>
        <translation>第 {} 行没有哪个值能把 {} 的这次使用与其他使用区分开。</translation>
    </message>
    <message>
        <source>No {} can be written for {}: this file has no name for what is allocated {}. Keep the buffer in a variable or a list of the kernel&apos;s.</source>
        <translation>无法为 {1} 写入 {0}：{2} 分配的缓冲区在此文件中没有名字。请把该缓冲区保存在核函数的变量或列表中。</translation>
    </message>
    <message>
        <source>Not all could be compared: {}.</source>
        <translation>未能全部比较：{}。</translation>
    </message>
    <message>
        <source>Not compared: {}.</source>
        <translation>未比较：{}。</translation>
    </message>
    <message>
        <source>Nothing stops it at the buffer&apos;s end.</source>
        <translation>到了缓冲区末尾也不会停下。</translation>
    </message>
    <message>
        <source>Nothing writes {} under its own name, so it looks like a view of {}.</source>
        <translation>没有任何操作以 {} 自己的名字写入它，因此它看起来是 {} 的视图。</translation>
    </message>
    <message>
        <source>OPTIONS</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>On line {}, {}.</source>
        <translation>在第 {} 行，{}。</translation>
    </message>
    <message>
        <source>On-chip memory: {}</source>
        <translation>片上内存：{}</translation>
    </message>
    <message>
        <source>One of the compiler&apos;s passes refuses this statement, so the kernel has no layout.</source>
        <translation>编译器的某个 pass 不接受此语句，因此核函数没有布局。</translation>
    </message>
    <message>
        <source>One of the file&apos;s own calls, as `tileplan list` numbers them; by default all</source>
        <translation>文件自身的某次调用，编号与 `tileplan list` 所列一致；默认为全部</translation>
    </message>
    <message>
        <source>One of them exists only under a condition that is not known.</source>
        <translation>其中一个只在某个未知条件下才存在。</translation>
    </message>
    <message>
        <source>One storage has two different offsets, counts or modes. A view has the storage of its buffer. tilelang-ascend also refuses the same offset in two calls.</source>
        <translation>同一个缓冲区有两个不同的偏移、副本数或模式。视图与其所属的缓冲区算作同一个。即使两次调用给出的偏移相同，tilelang-ascend 也不接受。</translation>
    </message>
    <message>
        <source>Only UB, L1, L0A, L0B, L0C and SS buffers take an offset.</source>
        <translation>只有 UB、L1、L0A、L0B、L0C 和 SS 中的缓冲区可以指定偏移。</translation>
    </message>
    <message>
        <source>Only `T.max(x, 0)` works there. Use T.tile.min or T.tile.max.</source>
        <translation>那里只有 `T.max(x, 0)` 可用。请使用 T.tile.min 或 T.tile.max。</translation>
    </message>
    <message>
        <source>Only a CPU debug build checks this.</source>
        <translation>只有 CPU 调试构建会检查这一点。</translation>
    </message>
    <message>
        <source>Only buffers of one pool can lie on the same bytes.</source>
        <translation>只有同一内存池中的缓冲区才能位于相同的字节上。</translation>
    </message>
    <message>
        <source>Only pins make sure of that.</source>
        <translation>只有固定它们才能确保这一点。</translation>
    </message>
    <message>
        <source>Only some versions of TileLang count the bytes that the compile flags free.</source>
        <translation>只有部分版本的 TileLang 会计入编译选项释放出的字节。</translation>
    </message>
    <message>
        <source>Only {} of {} are live there, but the planner takes fresh space first, and has used that up to {}.</source>
        <translation>此时 {1} 中只有 {0} 是存活的，但内存规划器优先使用新空间，并且已经用到了 {2}。</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Pin a buffer at 4096, 0x1000 or 4K, with a count if it has none</source>
        <translation>将缓冲区固定在 4096、0x1000 或 4K 这样的偏移处；若没有副本数则一并声明</translation>
    </message>
    <message>
        <source>Pin a buffer, or remove the call.</source>
        <translation>固定一个缓冲区，或删除该调用。</translation>
    </message>
    <message>
        <source>Pin it too.</source>
        <translation>把它也固定。</translation>
    </message>
    <message>
        <source>Pin that buffer too, or move the pin.</source>
        <translation>把该缓冲区也固定，或移动那个固定项。</translation>
    </message>
    <message>
        <source>Pin them on the same bytes, or remove the alias.</source>
        <translation>把它们固定在相同的字节上，或删除别名。</translation>
    </message>
    <message>
        <source>PopStackBuffer finds no room after the {} of the TPipe&apos;s buffers</source>
        <translation>PopStackBuffer 在 TPipe 的 {} 缓冲区之后找不到空间</translation>
    </message>
    <message>
        <source>Positionals</source>
        <translation>位置参数</translation>
    </message>
    <message>
        <source>Print JSON</source>
        <translation>输出 JSON</translation>
    </message>
    <message>
        <source>Print the annotations, or write them to the source</source>
        <translation>输出注解，或将其写入源码</translation>
    </message>
    <message>
        <source>Print the change to the source as a unified diff</source>
        <translation>以统一 diff 格式输出对源码的更改</translation>
    </message>
    <message>
        <source>Print this help message and exit</source>
        <translation>显示此帮助信息并退出</translation>
    </message>
    <message>
        <source>Put all maps in one `T.block` of their own. The fix and a write do this for you.</source>
        <translation>把所有映射表放进一个单独的 `T.block`。修复和写入操作会替你完成这一步。</translation>
    </message>
    <message>
        <source>Put the block, and the allocations that it pins, before the loop.</source>
        <translation>请把该块及它所固定的分配放到循环之前。</translation>
    </message>
    <message>
        <source>REQUIRED</source>
        <translation>必需</translation>
    </message>
    <message>
        <source>Read the file in this dialect, where its own cannot be told</source>
        <translation>无法判断文件的方言时，按此方言读取</translation>
    </message>
    <message>
        <source>Reading key {} for {}</source>
        <translation>正在读取 {1} 上的 TilingKey {0}</translation>
    </message>
    <message>
        <source>Reading the kernel for {}</source>
        <translation>正在读取 {} 上的核函数</translation>
    </message>
    <message>
        <source>Reading {} files of the host</source>
        <translation>正在读取 Host 侧的 {} 个文件</translation>
    </message>
    <message>
        <source>Reading {}</source>
        <translation>正在读取 {}</translation>
    </message>
    <message>
        <source>Remove a buffer&apos;s pin</source>
        <translation>取消固定某个缓冲区</translation>
    </message>
    <message>
        <source>Remove the empty map</source>
        <translation>删除空的映射表</translation>
    </message>
    <message>
        <source>Remove the pin. A handle follows its tile.</source>
        <translation>删除该固定项。句柄会跟随其分块。</translation>
    </message>
    <message>
        <source>Remove the value, and set the new parameter if there is one.</source>
        <translation>删除该值；如果有新的参数，请设置它。</translation>
    </message>
    <message>
        <source>Rename one of them.</source>
        <translation>给其中一个改名。</translation>
    </message>
    <message>
        <source>Repin each point that does not fit as it is pinned</source>
        <translation>对按现有固定偏移放不下的取值点重新固定</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>Reset</translation>
    </message>
    <message>
        <source>Reuse cannot help: make it smaller.</source>
        <translation>复用也无济于事：请把它改小。</translation>
    </message>
    <message>
        <source>Round the number of elements up, or correct the `TQueConfig`.</source>
        <translation>把元素个数向上取整，或修正 `TQueConfig`。</translation>
    </message>
    <message>
        <source>SIMT cache</source>
        <translation>SIMT 缓存</translation>
    </message>
    <message>
        <source>SIMT code</source>
        <translation>SIMT 代码</translation>
    </message>
    <message>
        <source>SIMT context</source>
        <translation>SIMT 上下文</translation>
    </message>
    <message>
        <source>SUBCOMMAND</source>
        <translation>子命令</translation>
    </message>
    <message>
        <source>Save a picture of the window, and exit</source>
        <translation>保存窗口截图并退出</translation>
    </message>
    <message>
        <source>Save the rulers as .png or .svg, and exit</source>
        <translation>将标尺保存为 .png 或 .svg 并退出</translation>
    </message>
    <message>
        <source>Save what would be printed</source>
        <translation>将原本要输出的内容保存到文件</translation>
    </message>
    <message>
        <source>Say what a problem&apos;s code means, or list all codes</source>
        <translation>解释某个问题代码的含义，或列出全部代码</translation>
    </message>
    <message>
        <source>Say where it is now, with `--source` or in the editor.</source>
        <translation>用 `--source` 或在编辑器中指明它现在的位置。</translation>
    </message>
    <message>
        <source>Say which kernel it is for, with `--kernel` or in the editor.</source>
        <translation>用 `--kernel` 或在编辑器中指明它针对哪个核函数。</translation>
    </message>
    <message>
        <source>See {} --help.</source>
        <translation>参见 {} --help。</translation>
    </message>
    <message>
        <source>Show the layout, the verdict, and every problem with its fixes</source>
        <translation>显示布局、结论，以及每个问题和它的修复</translation>
    </message>
    <message>
        <source>Side by side the buffers need {}, {} more than {} has, and the first pin ({}) ended reuse in {}.</source>
        <translation>这些缓冲区并排放置需要 {0}，比 {2} 的容量多 {1}，而第一个固定项（{3}）使 {4} 不再复用空间。</translation>
    </message>
    <message>
        <source>Side by side, the buffers need more than the pool has. The compiler may put some on the same bytes, but the source does not show whether it will. Or tilelang-ascend&apos;s memory planner finds room only in some of the orders that it may take.</source>
        <translation>这些缓冲区并排放置所需的空间超过了内存池的容量。编译器可能把其中一些放在相同的字节上，但从源码看不出它是否会这样做。或者 tilelang-ascend 的内存规划器只在它可能采用的部分顺序下才找得到空间。</translation>
    </message>
    <message>
        <source>So in the loop&apos;s next pass {}.</source>
        <translation>因此在循环的下一次迭代中，{}。</translation>
    </message>
    <message>
        <source>So {}.</source>
        <translation>因此 {}。</translation>
    </message>
    <message>
        <source>Some buffers have no declared version count. The pool fits with some counts that the scheduler may choose, and not with others.</source>
        <translation>有些缓冲区没有声明副本数。在调度器可能选择的副本数中，有些能让内存池放得下，有些则不能。</translation>
    </message>
    <message>
        <source>Some choices fit. With the highest counts there is no room for {} ({}): the largest hole left is {}.</source>
        <translation>有些选择放得下。按最大的副本数则放不下 {}（{}）：剩下的最大空隙为 {}。</translation>
    </message>
    <message>
        <source>Start the slice at an aligned element.</source>
        <translation>让切片从对齐的元素开始。</translation>
    </message>
    <message>
        <source>Starting at {}, it ends at {}.</source>
        <translation>它从 {} 开始，到 {} 结束。</translation>
    </message>
    <message>
        <source>Subcommands</source>
        <translation>子命令</translation>
    </message>
    <message>
        <source>T.</source>
        <translation>T.</translation>
    </message>
    <message>
        <source>T.Parallel has more than two axes</source>
        <translation>T.Parallel 的轴超过两个</translation>
    </message>
    <message>
        <source>T.Pipelined would read {} before it is written</source>
        <translation>T.Pipelined 会在 {} 写入之前就读取它</translation>
    </message>
    <message>
        <source>T.alloc_ss takes uint32 or uint64, not {}</source>
        <translation>T.alloc_ss 只接受 uint32 或 uint64，不接受 {}</translation>
    </message>
    <message>
        <source>T.annotate_l1_offsets takes every L1 buffer or none.</source>
        <translation>T.annotate_l1_offsets 要么列出全部 L1 缓冲区，要么一个都不列。</translation>
    </message>
    <message>
        <source>T.const(&quot;{}&quot;)</source>
        <translation>T.const(&quot;{}&quot;)</translation>
    </message>
    <message>
        <source>T.gemm_v0 always works from address 0</source>
        <translation>T.gemm_v0 总是从地址 0 开始使用</translation>
    </message>
    <message>
        <source>T.gemm_v0 uses {} {}, which ends {} past its top</source>
        <translation>T.gemm_v0 使用 {} {}，超出其顶部 {}</translation>
    </message>
    <message>
        <source>T.min or T.max with a scalar or a spread vector crashes the compiler in T.Parallel</source>
        <translation>在 T.Parallel 中对标量或广播的向量使用 T.min 或 T.max 会使编译器崩溃</translation>
    </message>
    <message>
        <source>T.tile.compare reads {} of {}, which is no multiple of 256 B</source>
        <translation>T.tile.compare 读取 {1} 的 {0}，这不是 256 B 的整数倍</translation>
    </message>
    <message>
        <source>T.tile.sum_experiment needs {} of scratch, and {} are left for it at the top of UB</source>
        <translation>T.tile.sum_experiment 需要 {} 的临时空间，而 UB 顶部给它留下了 {}</translation>
    </message>
    <message>
        <source>T.{} does not take the scope {}</source>
        <translation>T.{} 不接受作用域 {}</translation>
    </message>
    <message>
        <source>T.{} is given an empty map</source>
        <translation>传给 T.{} 的映射表是空的</translation>
    </message>
    <message>
        <source>T.{} is not known to tileplan, and might allocate a buffer</source>
        <translation>tileplan 不认识 T.{}，它可能分配缓冲区</translation>
    </message>
    <message>
        <source>T.{} is not known to tileplan, and might annotate a buffer</source>
        <translation>tileplan 不认识 T.{}，它可能给缓冲区加注解</translation>
    </message>
    <message>
        <source>T.{} needs {} of scratch, and {} has {}</source>
        <translation>T.{} 需要 {} 的临时空间，而 {} 只有 {}</translation>
    </message>
    <message>
        <source>T.{} of one element cannot be compiled</source>
        <translation>对单个元素的 T.{} 无法编译</translation>
    </message>
    <message>
        <source>T.{} takes a dict, not {}</source>
        <translation>T.{} 接受字典，而不是 {}</translation>
    </message>
    <message>
        <source>T.{} takes a tile that this launch has in {}</source>
        <translation>T.{} 需要本次启动中位于 {} 的分块</translation>
    </message>
    <message>
        <source>T.{} takes a whole buffer, not {}</source>
        <translation>T.{} 接受整个缓冲区，而不是 {}</translation>
    </message>
    <message>
        <source>T.{} takes a window of {} as one flat span</source>
        <translation>T.{} 把 {} 的一个窗口当作一段连续区间</translation>
    </message>
    <message>
        <source>T.{} takes counts of 1 or more</source>
        <translation>T.{} 要求副本数不小于 1</translation>
    </message>
    <message>
        <source>T.{}()</source>
        <translation>T.{}()</translation>
    </message>
    <message>
        <source>TBE has no way to pin a buffer</source>
        <translation>TBE 无法固定缓冲区</translation>
    </message>
    <message>
        <source>TBE has no way to pin a buffer; export the layout in another dialect</source>
        <translation>TBE 无法固定缓冲区；请用其他方言导出布局</translation>
    </message>
    <message>
        <source>TBE has no way to state a layout; choose another format, such as ascend-c</source>
        <translation>TBE 无法表达布局；请选择其他格式，例如 ascend-c</translation>
    </message>
    <message>
        <source>TBE may put buffers that are not live together on the same bytes.</source>
        <translation>TBE 可能把不同时存活的缓冲区放在相同的字节上。</translation>
    </message>
    <message>
        <source>TL_ASCEND_AUTO_CV_COMBINE would give it to the other core, wherever it stands</source>
        <translation>无论放在哪里，TL_ASCEND_AUTO_CV_COMBINE 都会把它分给另一个核</translation>
    </message>
    <message>
        <source>TPipe places it in call order; export the layout as ascend-c to give addresses</source>
        <translation>TPipe 按调用顺序放置它；要指定地址，请将布局导出为 ascend-c</translation>
    </message>
    <message>
        <source>TPipe rounds {} up to a multiple of 32</source>
        <translation>TPipe 将 {} 向上取整到 32 的倍数</translation>
    </message>
    <message>
        <source>TPipe</source>
        <translation>TPipe</translation>
    </message>
    <message>
        <source>TPipe, from the top down</source>
        <translation>TPipe 自顶向下</translation>
    </message>
    <message>
        <source>TPipe, in call order</source>
        <translation>TPipe 按调用顺序</translation>
    </message>
    <message>
        <source>Take that back</source>
        <translation>取消上面同名选项的声明</translation>
    </message>
    <message>
        <source>That does no harm only while the window is as wide as the buffer.</source>
        <translation>只有窗口与缓冲区等宽时，这才无害。</translation>
    </message>
    <message>
        <source>That is more than all {} of {}.</source>
        <translation>这比整个 {1} 的 {0} 还大。</translation>
    </message>
    <message>
        <source>That is safe only while nothing that the kernel calls uses those bytes.</source>
        <translation>只有核函数调用的代码都不使用这些字节时，这才是安全的。</translation>
    </message>
    <message>
        <source>The Cube and Vector scopes run side by side, so the order of their lines does not keep the two apart.</source>
        <translation>Cube 作用域与 Vector 作用域并行运行，因此代码行的先后顺序不能把二者隔开。</translation>
    </message>
    <message>
        <source>The T.Pipelined loop on line {} runs on both cores. Write the value in the place of the name.</source>
        <translation>第 {} 行的 T.Pipelined 循环在两种核上都运行。请把名称直接换成它的值。</translation>
    </message>
    <message>
        <source>The address map goes into a block of its own, where the compiler keeps it.</source>
        <translation>地址映射表将放入单独的块中，编译器会保留那里的映射表。</translation>
    </message>
    <message>
        <source>The address map goes into a block of its own. The compiler drops a map beside a T.Parallel, and keeps the map of only one block.</source>
        <translation>地址映射表将放入单独的块中。编译器会丢弃与 T.Parallel 同处一块的映射表，且只保留一个块的映射表。</translation>
    </message>
    <message>
        <source>The buffer&apos;s layout does not allow its shape or its dtype.</source>
        <translation>该缓冲区的布局不允许它的形状或数据类型。</translation>
    </message>
    <message>
        <source>The buffers of one operation, or of one VF block or task, never share bytes.</source>
        <translation>同一个操作、同一个 VF 块或同一个任务的缓冲区从不共用字节。</translation>
    </message>
    <message>
        <source>The build may add folders of headers there. Give the right folder with -I.</source>
        <translation>构建过程可能在那里添加头文件的文件夹。请用 -I 给出正确的文件夹。</translation>
    </message>
    <message>
        <source>The build may define macros there. A compile_commands.json would show them.</source>
        <translation>构建过程可能在那里定义宏。有 compile_commands.json 就能看到这些宏。</translation>
    </message>
    <message>
        <source>The call gets only the window&apos;s first element and its size. So it touches the elements that follow that one, also those between the window&apos;s rows, and it misses the last rows.</source>
        <translation>该调用只得到窗口的首元素和窗口的大小。因此它会访问首元素之后的连续元素，包括窗口各行之间的元素，却漏掉最后几行。</translation>
    </message>
    <message>
        <source>The call on line {} has {}s at other parameter values, so it stays, under `if {}:`.</source>
        <translation>第 {} 行的调用在其他参数取值下仍有 {}，因此予以保留，并放在 `if {}:` 之下。</translation>
    </message>
    <message>
        <source>The call on line {} needs a line of its own before it can be changed.</source>
        <translation>第 {} 行的调用需要独占一行才能修改。</translation>
    </message>
    <message>
        <source>The call that is shown passes, but the same plan is rejected with the values of another call.</source>
        <translation>当前显示的调用通过了，但同一方案在另一次调用的取值下不通过。</translation>
    </message>
    <message>
        <source>The chip has {}, but the planner keeps to the limits of A2.</source>
        <translation>芯片有 {}，但内存规划器沿用 A2 的上限。</translation>
    </message>
    <message>
        <source>The chip; by default the dialect&apos;s own</source>
        <translation>芯片；默认为该方言的默认芯片</translation>
    </message>
    <message>
        <source>The comment holds only for its other names.</source>
        <translation>该注释只对其中的其他名字有效。</translation>
    </message>
    <message>
        <source>The compile flags free them. But in a pool with a pin, TileLang checks the capacity, and may not count them.</source>
        <translation>编译选项释放了这些字节。但在有固定项的内存池中，TileLang 会检查容量，且可能不计入它们。</translation>
    </message>
    <message>
        <source>The compiler chooses these bytes. This place is an estimate.</source>
        <translation>这些字节由编译器选定。此位置是估计值。</translation>
    </message>
    <message>
        <source>The compiler crashes at an offset that is no constant. Assign it outside the prim_func, or write the expression into the map.</source>
        <translation>偏移不是常量时编译器会崩溃。请在 prim_func 之外给它赋值，或把表达式直接写进映射表。</translation>
    </message>
    <message>
        <source>The compiler cuts each L1 buffer into fractals, which need two.</source>
        <translation>编译器把每个 L1 缓冲区切分为分形，而分形需要两个轴。</translation>
    </message>
    <message>
        <source>The compiler does not check this, and the {} after {} are overwritten.</source>
        <translation>编译器不检查这一点，{1} 之后的 {0} 会被覆盖。</translation>
    </message>
    <message>
        <source>The compiler does not check this; the kernel faults when it runs.</source>
        <translation>编译器不检查这一点；核函数运行时会出错。</translation>
    </message>
    <message>
        <source>The compiler does not keep these bytes free. A call that uses them overwrites them, with no message.</source>
        <translation>编译器不会空出这些字节。用到它们的调用会将其覆盖，且没有任何提示。</translation>
    </message>
    <message>
        <source>The compiler gives every buffer a constant address, and stops at one whose size is symbolic.</source>
        <translation>编译器给每个缓冲区分配常量地址，遇到大小为符号值的缓冲区就会停止。</translation>
    </message>
    <message>
        <source>The compiler has it only as a vector call. That needs T.Parallel, a plain load as the argument, and no choice or conversion in the loop. A Python float is a float32, so it converts a float16.</source>
        <translation>编译器只支持它的向量调用形式。这要求使用 T.Parallel，实参是单纯的取数，且循环中没有条件选择或类型转换。Python 浮点数是 float32，因此会引起 float16 的转换。</translation>
    </message>
    <message>
        <source>The compiler leaves a T.alloc_shared in L1 unless a copy or a T.tile call takes it, and there it needs two. Use T.alloc_ub.</source>
        <translation>除非有拷贝或 T.tile 调用用到它，否则编译器会把 T.alloc_shared 留在 L1，而在那里需要两个轴。请使用 T.alloc_ub。</translation>
    </message>
    <message>
        <source>The compiler needs at least one pin in it. Pin a buffer, or remove the call.</source>
        <translation>编译器要求其中至少有一个固定项。请固定一个缓冲区，或删除该调用。</translation>
    </message>
    <message>
        <source>The compiler needs at least one pin in the map of a pinning call.</source>
        <translation>编译器要求固定调用的映射表中至少有一个固定项。</translation>
    </message>
    <message>
        <source>The compiler never reuses bytes of SS.</source>
        <translation>编译器从不复用 SS 的字节。</translation>
    </message>
    <message>
        <source>The compiler places the array, and does not know of the other buffer.</source>
        <translation>该数组由编译器放置，而编译器并不知道另一个缓冲区。</translation>
    </message>
    <message>
        <source>The compiler places unpinned buffers by lifetime, and stops if it finds no room.</source>
        <translation>编译器按生命周期放置未固定的缓冲区，找不到空间就会停止。</translation>
    </message>
    <message>
        <source>The compiler refuses a buffer that is in two calls, even with the same offset.</source>
        <translation>编译器不接受出现在两次调用中的缓冲区，即使偏移相同。</translation>
    </message>
    <message>
        <source>The compiler stopped: &quot;{}&quot;. {}</source>
        <translation>编译器已停止：“{}”。{}</translation>
    </message>
    <message>
        <source>The compiler takes one or two. Make the outer ones T.serial.</source>
        <translation>编译器只接受一个或两个轴。请把外层的轴改为 T.serial。</translation>
    </message>
    <message>
        <source>The compiler takes only one such loop. The first is on line {}.</source>
        <translation>编译器只接受一个这样的循环。第一个在第 {} 行。</translation>
    </message>
    <message>
        <source>The compiler tells buffers apart by name, and stops at two of the same. A macro that allocates gives its buffer the same name each time it is called.</source>
        <translation>编译器按名字区分缓冲区，遇到两个同名的就会停止。会分配内存的宏每次被调用时，都给它的缓冲区起同一个名字。</translation>
    </message>
    <message>
        <source>The compiler would drop pins unless all maps stand in one block of their own. They cannot be moved there (line {}): {}.</source>
        <translation>除非所有映射表都位于一个单独的块中，否则编译器会丢弃固定项。无法把它们移到那里（第 {} 行）：{}。</translation>
    </message>
    <message>
        <source>The compiler&apos;s planner may still fit it, if it finds shorter lifetimes than the source shows.</source>
        <translation>如果编译器的内存规划器算出的生命周期比源码显示的短，它仍可能放得下。</translation>
    </message>
    <message>
        <source>The compiler&apos;s {} agrees on {}.</source>
        <translation>编译器的 {} 在 {} 上与此一致。</translation>
    </message>
    <message>
        <source>The compiler&apos;s {} contradicts nothing.</source>
        <translation>编译器的 {} 与此没有矛盾。</translation>
    </message>
    <message>
        <source>The compiler&apos;s {} has {}.</source>
        <translation>编译器的 {} 中有 {}。</translation>
    </message>
    <message>
        <source>The computed {}s on line {} would have to be spelled out, but one of them is unknown or invalid.</source>
        <translation>第 {1} 行计算得出的 {0} 需要逐一写明，但其中有一个未知或无效。</translation>
    </message>
    <message>
        <source>The count is not an integer of 1 or more, the mode is unknown, or `write_counter` has no count.</source>
        <translation>副本数不是不小于 1 的整数，或模式未知，或 `write_counter` 没有副本数。</translation>
    </message>
    <message>
        <source>The counts that are drawn fit, but the budget of their loop allows others, which may not.</source>
        <translation>按图中的副本数放得下，但所在循环的预算还允许其他副本数，那些可能放不下。</translation>
    </message>
    <message>
        <source>The data of {} ends {} past the room that the compiler gives it, because the tile does not fill its fractals. Make its rows a multiple of 16 and each row a multiple of 32 bytes, or pin the next buffer higher.</source>
        <translation>{} 的数据超出编译器给它的空间 {}，因为该分块没有填满其分形。请让行数为 16 的倍数、每行为 32 字节的倍数，或把下一个缓冲区固定在更高的地址。</translation>
    </message>
    <message>
        <source>The edited file would not read back as this plan: {}.</source>
        <translation>修改后的文件重新读取时将不是此方案：{}。</translation>
    </message>
    <message>
        <source>The edited file would not read back: {}.</source>
        <translation>修改后的文件将无法重新读取：{}。</translation>
    </message>
    <message>
        <source>The file has {}. Say which the plan is for, in the editor or with --kernel.</source>
        <translation>文件中有 {}。请在编辑器中或用 --kernel 指明方案针对哪一个。</translation>
    </message>
    <message>
        <source>The file uses or tests its kernels in more than {} ways, which is too many to check.</source>
        <translation>此文件使用或测试其核函数的方式超过 {} 种，太多而无法检查。</translation>
    </message>
    <message>
        <source>The file&apos;s SIMT code uses those bytes.</source>
        <translation>此文件的 SIMT 代码会使用这些字节。</translation>
    </message>
    <message>
        <source>The following argument was not expected: {}</source>
        <translation>不应出现以下参数：{}</translation>
    </message>
    <message>
        <source>The following arguments were not expected: {}</source>
        <translation>不应出现以下参数：{}</translation>
    </message>
    <message>
        <source>The generated code takes the rest of UB, even where no buffer lies. Sum shorter rows, or use T.reduce_sum.</source>
        <translation>生成的代码会占用 UB 的剩余部分，即使那里没有缓冲区。请对更短的行求和，或使用 T.reduce_sum。</translation>
    </message>
    <message>
        <source>The hardware needs this operand to start at a multiple of {}.</source>
        <translation>硬件要求此操作数的起点是 {} 的整数倍。</translation>
    </message>
    <message>
        <source>The highest counts fit, but with a lower one a buffer takes a hole that a later one needs.</source>
        <translation>按最大的副本数放得下，但副本数较小时，某个缓冲区会占用后面的缓冲区所需的空隙。</translation>
    </message>
    <message>
        <source>The kernel fits with a pin for each buffer.</source>
        <translation>固定每个缓冲区后，核函数放得下。</translation>
    </message>
    <message>
        <source>The kernel has pins, but its `pass_configs` turn `TL_ENABLE_AUTO_SCHEDULE` off.</source>
        <translation>核函数有固定项，但其 `pass_configs` 关闭了 `TL_ENABLE_AUTO_SCHEDULE`。</translation>
    </message>
    <message>
        <source>The kernel is too long to follow its waits to the end.</source>
        <translation>核函数太长，无法将其同步跟踪到底。</translation>
    </message>
    <message>
        <source>The kernel may have changed since. Say where it is now, in the editor or with --source.</source>
        <translation>核函数此后可能已有改动。请在编辑器中或用 --source 指明它现在的位置。</translation>
    </message>
    <message>
        <source>The kernel {} shares the edited lines, so its plan changes too.</source>
        <translation>核函数 {} 也用到被修改的行，因此它的方案也会改变。</translation>
    </message>
    <message>
        <source>The kernel</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>The kernel&apos;s pass_configs cannot be evaluated.</source>
        <translation>无法对核函数的 pass_configs 求值。</translation>
    </message>
    <message>
        <source>The kernel, as `tileplan list` names it</source>
        <translation>核函数，名称与 `tileplan list` 所列一致</translation>
    </message>
    <message>
        <source>The loop on line {} runs the load on line {} ahead, so no later statement in it may write that buffer. Write to another buffer, or use T.serial.</source>
        <translation>第 {} 行的循环会提前运行第 {} 行的加载，因此循环中其后的语句都不得写入该缓冲区。请写入另一个缓冲区，或使用 T.serial。</translation>
    </message>
    <message>
        <source>The loop on line {} runs this statement ahead of line {}, which writes it. Use T.serial.</source>
        <translation>第 {} 行的循环会让此语句先于写入它的第 {} 行运行。请使用 T.serial。</translation>
    </message>
    <message>
        <source>The map of line {} stays as it is, since other code reads it or computing it has an effect. The call takes it with a change for {}; the others stay computed.</source>
        <translation>第 {} 行的映射表保持不变，因为其他代码会读取它，或计算它有副作用。该调用在使用它时会改动 {} 的条目；其他条目仍由计算得出。</translation>
    </message>
    <message>
        <source>The map of line {} stays as it is. The call takes it with a change for {}; the others stay computed.</source>
        <translation>第 {} 行的映射表保持不变。该调用在使用它时会改动 {} 的条目；其他条目仍由计算得出。</translation>
    </message>
    <message>
        <source>The memory planner put it there.</source>
        <translation>是内存规划器把它放在那里的。</translation>
    </message>
    <message>
        <source>The memory planner put {} there. It does not see data that lasts into a loop&apos;s next pass, and it lets a buffer start or end on a pin&apos;s bytes.</source>
        <translation>是内存规划器把 {} 放在那里的。它看不到延续到循环下一轮的数据，也允许缓冲区在固定项的字节上开始或结束存活。</translation>
    </message>
    <message>
        <source>The name is in the C++ file, but the value given for it changes nothing in this kernel.</source>
        <translation>C++ 文件中有这个名字，但为它给出的值不会改变此核函数的任何内容。</translation>
    </message>
    <message>
        <source>The name of TileLang&apos;s pinning call, for a file that has none yet</source>
        <translation>TileLang 固定调用的名称，用于还没有这种调用的文件</translation>
    </message>
    <message>
        <source>The new layout holds only under {}. Elsewhere the layout stays as it was.</source>
        <translation>新布局只在 {} 成立时生效。其他情况下布局保持原样。</translation>
    </message>
    <message>
        <source>The number of launches in {} has changed from {} to {}, and {} may now be another one</source>
        <translation>{} 中的启动次数已从 {} 变为 {}，{} 现在可能指的是另一次启动</translation>
    </message>
    <message>
        <source>The offset is negative, a bool, a float, or not a constant. In tilelang-ascend, a variable that is assigned inside the `prim_func` is no constant.</source>
        <translation>偏移是负数、布尔值、浮点数，或者不是常量。在 tilelang-ascend 中，在 `prim_func` 内部赋值的变量不算常量。</translation>
    </message>
    <message>
        <source>The offset is not a multiple of the pool&apos;s alignment. For example, a buffer in UB must start at a multiple of 32.</source>
        <translation>偏移不是内存池对齐值的整数倍。例如，UB 中的缓冲区必须从 32 的整数倍处开始。</translation>
    </message>
    <message>
        <source>The offsets leave no room for padding, so keep {}.</source>
        <translation>这些偏移没有为填充留出空间，因此请保持 {}。</translation>
    </message>
    <message>
        <source>The offsets stay numbers, since expressions are not safe here. {}</source>
        <translation>偏移仍写成数值，因为在这里使用表达式不安全。{}</translation>
    </message>
    <message>
        <source>The offsets stay numbers: no expression of the sizes can be read where they stand.</source>
        <translation>偏移仍写成数值：在它们所在的位置无法引用任何表示大小的表达式。</translation>
    </message>
    <message>
        <source>The offsets stay numbers: no other value of a parameter gives these pins other sizes.</source>
        <translation>偏移仍写成数值：参数取其他任何值都不会改变这些固定项的大小。</translation>
    </message>
    <message>
        <source>The order in which the planner takes them is not known.</source>
        <translation>内存规划器处理它们的顺序未知。</translation>
    </message>
    <message>
        <source>The other buffers leave only {} in one piece.</source>
        <translation>其他缓冲区只留下一整块 {} 的空间。</translation>
    </message>
    <message>
        <source>The output that was given with `--against`, or pasted, does not agree with this layout.</source>
        <translation>用 `--against` 给出或粘贴进来的输出与此布局不一致。</translation>
    </message>
    <message>
        <source>The pin is on a scale-factor handle, or on a buffer that is in no on-chip pool.</source>
        <translation>固定的是缩放因子句柄，或是不在任何片上内存池中的缓冲区。</translation>
    </message>
    <message>
        <source>The pipelined loop fills one version of {} while it works on another, so its bytes are never free.</source>
        <translation>流水循环在处理 {} 的一个副本时会填充另一个副本，因此它的字节从不空闲。</translation>
    </message>
    <message>
        <source>The plan does not say which kernel of {} its changes are for</source>
        <translation>方案没有说明其修改针对 {} 中的哪个核函数</translation>
    </message>
    <message>
        <source>The plan gives a value to a parameter that the kernel no longer has. The parameter may have a new name.</source>
        <translation>方案为核函数已不再有的参数给出了值。该参数可能改了名字。</translation>
    </message>
    <message>
        <source>The plan&apos;s kernel was renamed or removed, or the plan does not say which kernel it is for.</source>
        <translation>方案的核函数已被改名或删除，或者方案没有说明它针对哪个核函数。</translation>
    </message>
    <message>
        <source>The planner never steps over a pin that it has not met yet, however much room lies above.</source>
        <translation>无论上方还有多少空间，内存规划器都不会越过它尚未遇到的固定项。</translation>
    </message>
    <message>
        <source>The result and the input overlap, and do not line up element for element. Give the result bytes of its own.</source>
        <translation>结果与输入重叠，且没有逐元素对齐。请为结果单独留出字节。</translation>
    </message>
    <message>
        <source>The same holds for {} more computed {}s.</source>
        <translation>另外 {} 个计算得出的 {} 也是如此。</translation>
    </message>
    <message>
        <source>The scheduler picks the count of {}. So it first adds up all that the loop touches, with no reuse, and stops if that is more than {}.</source>
        <translation>{} 的副本数由调度器选定。因此它会先把该循环访问的所有缓冲区加起来，不计复用，若超过 {} 就停止。</translation>
    </message>
    <message>
        <source>The scheduler picks the counts for each loop apart, and leaves out what that loop does not touch.</source>
        <translation>调度器为每个循环分别选定副本数，不计该循环未访问的缓冲区。</translation>
    </message>
    <message>
        <source>The source does not show when they hold data.</source>
        <translation>从源码看不出它们何时存有数据。</translation>
    </message>
    <message>
        <source>The source has no value of {} that could be replaced, so it must still be given.</source>
        <translation>源码中没有可以替换的 {} 的值，因此仍然需要给出它。</translation>
    </message>
    <message>
        <source>The source of a plan file has moved or is gone. You see its buffers as they were last read.</source>
        <translation>方案文件的源文件已被移动或删除。你看到的是上次读取时的缓冲区。</translation>
    </message>
    <message>
        <source>The source sets no limit that keeps it within {}.</source>
        <translation>源码中没有任何上限能保证它不超出 {}。</translation>
    </message>
    <message>
        <source>The source {} has moved or is missing, so these are its buffers as last read</source>
        <translation>源文件“{}”已被移动或删除，当前显示的是上次读取的结果</translation>
    </message>
    <message>
        <source>The target is now {}, and was {}.</source>
        <translation>目标芯片现在是 {}，原来是 {}。</translation>
    </message>
    <message>
        <source>The time ran out before a plan for {} was found or ruled out.</source>
        <translation>时间已用完，既未找到 {} 的方案，也未能排除其存在。</translation>
    </message>
    <message>
        <source>The value of a parameter or a constant: a Python literal or a bare word</source>
        <translation>参数或常量的值：Python 字面量或不带引号的单词</translation>
    </message>
    <message>
        <source>The value of {} cannot be written: {}. Change it by hand.</source>
        <translation>无法写入 {} 的值：{}。请手动修改。</translation>
    </message>
    <message>
        <source>The vector unit compares 256 B at a time, and the compiler takes no other length.</source>
        <translation>向量单元每次比较 256 B，编译器不接受其他长度。</translation>
    </message>
    <message>
        <source>The vendor&apos;s library takes it from the bytes that the generated code leaves over.</source>
        <translation>厂商的库从生成的代码剩下的字节中取用这块空间。</translation>
    </message>
    <message>
        <source>The versions entry of a pinned buffer has a mode but no count, as in `&quot;counter&quot;`.</source>
        <translation>已固定的缓冲区的副本条目只有模式而没有副本数，例如 `&quot;counter&quot;`。</translation>
    </message>
    <message>
        <source>The {0}s of {1} are computed on line {2}. That gives way to a fixed {0} for each buffer that keeps one.</source>
        <translation>{1} 的 {0} 是在第 {2} 行计算得出的。现改为给每个仍需要的缓冲区写明确定的 {0}。</translation>
    </message>
    <message>
        <source>The {} of {} cannot be changed at {} without changing what else that code does.</source>
        <translation>在 {2} 修改 {1} 的 {0}，必然会改变那段代码的其他行为。</translation>
    </message>
    <message>
        <source>The {} of {} comes from the map on line {}, which cannot be replaced since part of it is unknown.</source>
        <translation>{1} 的 {0} 来自第 {2} 行的映射表，该表有一部分未知，因此无法替换。</translation>
    </message>
    <message>
        <source>The {} of {} is computed, by {} on line {}; {} replaces that.</source>
        <translation>{1} 的 {0} 由第 {3} 行的 {2} 计算得出；现由 {4} 取代。</translation>
    </message>
    <message>
        <source>The {} of {} is set at {}, which cannot be edited from here.</source>
        <translation>{1} 的 {0} 是在 {2} 设置的，无法从这里修改。</translation>
    </message>
    <message>
        <source>There are too many combinations to try them all.</source>
        <translation>组合太多，无法逐一尝试。</translation>
    </message>
    <message>
        <source>There are too many such pairs to check them all.</source>
        <translation>这样的缓冲区对太多，无法逐一检查。</translation>
    </message>
    <message>
        <source>There are {} more differences.</source>
        <translation>还有 {} 处差异。</translation>
    </message>
    <message>
        <source>There is no place for `{}`: the kernel is in another file.</source>
        <translation>没有位置可以放 `{}`：核函数在另一个文件中。</translation>
    </message>
    <message>
        <source>There is no safe place for a wait: {}.</source>
        <translation>没有安全的位置可以放同步：{}。</translation>
    </message>
    <message>
        <source>There is no safe place for {} before `{}`: it is not clear which statement of the kernel makes that call.</source>
        <translation>在 `{1}` 之前没有安全的位置可以放 {0}：不清楚是核函数的哪条语句发起了该调用。</translation>
    </message>
    <message>
        <source>There is no safe place for {} before line {}: {}.</source>
        <translation>在第 {1} 行之前没有安全的位置可以放 {0}：{2}。</translation>
    </message>
    <message>
        <source>There is {} more difference.</source>
        <translation>还有 {} 处差异。</translation>
    </message>
    <message>
        <source>There it counts {} as live: {}, and it has {}.</source>
        <translation>它认为此时 {} 是存活的：共 {}，而它只有 {}。</translation>
    </message>
    <message>
        <source>There was room until {}.</source>
        <translation>在 {} 之前，本来还有空间。</translation>
    </message>
    <message>
        <source>These are names for one piece of data, and move as one</source>
        <translation>这些是同一份数据的别名，会一起移动</translation>
    </message>
    <message>
        <source>These are the buffers of {} as last read, since {}</source>
        <translation>这些是上次读取 {} 时的缓冲区，因为 {}</translation>
    </message>
    <message>
        <source>These last bytes exist on the chip, so the kernel runs.</source>
        <translation>最后这些字节在芯片上确实存在，因此核函数可以运行。</translation>
    </message>
    <message>
        <source>These may share no byte</source>
        <translation>这些缓冲区不得共用任何字节</translation>
    </message>
    <message>
        <source>They are declared as one piece of data, so what is written under one name must be there under the other.</source>
        <translation>它们被声明为同一份数据，因此以一个名字写入的内容，用另一个名字也必须能看到。</translation>
    </message>
    <message>
        <source>They are declared to lie apart.</source>
        <translation>它们被声明为必须分开。</translation>
    </message>
    <message>
        <source>They are names for one piece of data.</source>
        <translation>它们是同一份数据的别名。</translation>
    </message>
    <message>
        <source>They belong to different phases of the kernel.</source>
        <translation>它们属于核函数的不同阶段。</translation>
    </message>
    <message>
        <source>They do not line up element for element, so the operation may overwrite elements before it has read them.</source>
        <translation>它们没有逐元素对齐，因此该操作可能在读取元素之前就将其覆盖。</translation>
    </message>
    <message>
        <source>They have the same start and size, so they may be meant as one buffer under two names.</source>
        <translation>它们的起点和大小相同，可能本意就是同一个缓冲区的两个名字。</translation>
    </message>
    <message>
        <source>They lie so only in some orders that the compiler may take.</source>
        <translation>只有在编译器可能采用的部分顺序下，它们才会这样放置。</translation>
    </message>
    <message>
        <source>They need one number for each statement. The compiler counts {}.</source>
        <translation>它们要为每条语句各给一个数。编译器数出了 {} 条。</translation>
    </message>
    <message>
        <source>They need {} between them.</source>
        <translation>它们之间需要 {}。</translation>
    </message>
    <message>
        <source>This adds {} beside {}. No one TileLang has both.</source>
        <translation>这会在 {1} 之外再添加 {0}。没有哪个版本的 TileLang 同时具有二者。</translation>
    </message>
    <message>
        <source>This fitted until {}.</source>
        <translation>在 {} 之前，这里本来放得下。</translation>
    </message>
    <message>
        <source>This happens only in some runs of the compiler: it takes buffers that start in one statement in no fixed order, such as {} and {} on line {}.</source>
        <translation>这种情况只在编译器的部分运行中出现：对于从同一条语句开始存活的缓冲区，它的处理顺序不固定，例如第 {2} 行的 {0} 和 {1}。</translation>
    </message>
    <message>
        <source>This is for call {}. No one plan was found that suits all the file&apos;s calls.</source>
        <translation>此方案针对调用 {}。未找到适合文件中所有调用的同一个方案。</translation>
    </message>
    <message>
        <source>This leaves {} open: {}.</source>
        <translation>这使 {} 无法确定：{}。</translation>
    </message>
    <message>
        <source>This pair may not have been checked. Settle the other problems of this pool first.</source>
        <translation>这一对可能未经检查。请先解决此内存池的其他问题。</translation>
    </message>
    <message>
        <source>This plan names the source {}, but it seems to have been copied together with {}.</source>
        <translation>此方案指明的源文件是 {}，但它似乎是与 {} 一起被复制过来的。</translation>
    </message>
    <message>
        <source>This plan takes defaults before the file&apos;s calls; --call all judges those calls.</source>
        <translation>此方案优先采用默认值而不是文件中的调用；--call all 可判定那些调用。</translation>
    </message>
    <message>
        <source>To avoid it, put a source and a destination a multiple of 256 B apart, or in different 64 KiB thirds of UB.</source>
        <translation>要避免冲突，请让源与目的相距 256 B 的整数倍，或分别放在 UB 三个 64 KiB 分区中的不同分区。</translation>
    </message>
    <message>
        <source>To avoid it, put a source and a destination an odd multiple of 256 B apart.</source>
        <translation>要避免冲突，请让源与目的相距 256 B 的奇数倍。</translation>
    </message>
    <message>
        <source>To avoid it, put the two operands an odd multiple of 256 B apart.</source>
        <translation>要避免冲突，请让两个操作数相距 256 B 的奇数倍。</translation>
    </message>
    <message>
        <source>To judge one call alone, give --call.</source>
        <translation>若只想判定一次调用，请给出 --call。</translation>
    </message>
    <message>
        <source>To see it, choose that call in the editor, or give --call {}.</source>
        <translation>要查看它，请在编辑器中选择那次调用，或给出 --call {}。</translation>
    </message>
    <message>
        <source>To stay short, some offsets do not follow {}. Fit again when that changes.</source>
        <translation>为了保持简短，部分偏移不随 {} 变化。它改变后请重新自动排布。</translation>
    </message>
    <message>
        <source>Too many buffers of this pool overlap while they may be live.</source>
        <translation>此内存池中可能同时存活且相互重叠的缓冲区太多。</translation>
    </message>
    <message>
        <source>Too many buffers of this pool overlap.</source>
        <translation>此内存池中相互重叠的缓冲区太多。</translation>
    </message>
    <message>
        <source>Turn it on, or free all buffers.</source>
        <translation>开启它，或取消固定所有缓冲区。</translation>
    </message>
    <message>
        <source>Two accesses touch the same bytes of one buffer, one of them writes, and no wait orders them. The result may differ from run to run. No layout causes or cures this, so the verdict stays.</source>
        <translation>两次访问涉及同一缓冲区的相同字节，其中一次是写入，却没有同步来保证它们的顺序。每次运行的结果可能不同。这既不是布局造成的，也不能靠布局解决，因此结论不变。</translation>
    </message>
    <message>
        <source>Two buffers share bytes, and one is written while the other still holds data that is read later. Or an operation that cannot work in place writes over its input. With memory planning on, it also means two pins that the compiler counts as live together.</source>
        <translation>两个缓冲区共用字节，其中一个被写入时，另一个仍存有稍后要读取的数据。或者某个不能原地计算的操作覆盖了自己的输入。开启内存规划时，它也表示编译器认为同时存活的两个固定项。</translation>
    </message>
    <message>
        <source>Two buffers share bytes, and the source does not show that this is safe. For example, the overwrite is under a condition, or they may be two names for the same data.</source>
        <translation>两个缓冲区共用字节，而从源码看不出这样是否安全。例如，覆盖只在某个条件下发生，或者它们可能是同一份数据的两个名字。</translation>
    </message>
    <message>
        <source>Two operands of one operation lie in the same banks. That costs time, but never gives a wrong result.</source>
        <translation>同一操作的两个操作数位于相同的 bank。这只会耗时，不会导致结果错误。</translation>
    </message>
    <message>
        <source>Two pinned buffers share bytes. Mainline TileLang does not allow that. In any dialect, neither does a `tileplan: apart` comment.</source>
        <translation>两个已固定的缓冲区共用了字节。主线 TileLang 不允许这样做。在任何方言中，`tileplan: apart` 注释也不允许这样做。</translation>
    </message>
    <message>
        <source>Undecided if it is not known whether the scheduler runs.</source>
        <translation>如果无法确定调度器是否运行，则结论为未定。</translation>
    </message>
    <message>
        <source>Unpinned buffers lie end to end from the highest pinned end, {}; no hole below it is used.</source>
        <translation>未固定的缓冲区从固定项的最高末端 {} 起首尾相接地放置；其下方的空隙都不会被使用。</translation>
    </message>
    <message>
        <source>Usage</source>
        <translation>用法</translation>
    </message>
    <message>
        <source>Use fewer queues, or fewer slots in each. For event ids, call `FreeAllEvent` on a queue that is done.</source>
        <translation>减少队列，或减少每个队列的内存块。如果是事件 ID 不足，请对用完的队列调用 `FreeAllEvent`。</translation>
    </message>
    <message>
        <source>Vouch for the bytes that these share</source>
        <translation>担保这些缓冲区可以共用字节</translation>
    </message>
    <message>
        <source>What to do: {}</source>
        <translation>处理方法：{}</translation>
    </message>
    <message>
        <source>Whether data is lost depends on a run-time condition, or on which slices are touched.</source>
        <translation>数据是否丢失取决于运行时条件，或取决于访问了哪些切片。</translation>
    </message>
    <message>
        <source>Whether it starts there depends on the order that the compiler takes.</source>
        <translation>它是否从那里开始，取决于编译器采用的顺序。</translation>
    </message>
    <message>
        <source>Whether the kernel comes so far depends on a value that is not known.</source>
        <translation>核函数是否会运行到这里取决于一个未知的值。</translation>
    </message>
    <message>
        <source>Whether {} can fit is undecided.</source>
        <translation>{} 能否放得下尚未确定。</translation>
    </message>
    <message>
        <source>Whether {} fits in this order is undecided.</source>
        <translation>按当前顺序 {} 是否放得下尚未确定。</translation>
    </message>
    <message>
        <source>With --all: a line for each kernel, with each pool&apos;s use, and totals</source>
        <translation>配合 --all：每个核函数一行，给出各内存池的用量，最后给出总计</translation>
    </message>
    <message>
        <source>With --diff or --write: also put the -D values where the source has its own</source>
        <translation>配合 --diff 或 --write：同时用 -D 的值替换源码中原有的值</translation>
    </message>
    <message>
        <source>With --format markdown: compare with the compiler&apos;s output, as check does</source>
        <translation>配合 --format markdown：像 check 一样与编译器的输出比较</translation>
    </message>
    <message>
        <source>With K = {}, it keeps {} {} there. The compiler does not check this. Make {} or K smaller.</source>
        <translation>K = {} 时，它在那里存放 {}（{}）。编译器不检查这一点。请减小 {} 或 K。</translation>
    </message>
    <message>
        <source>With its buffers in this order, {} does not fit.</source>
        <translation>按缓冲区的当前顺序，{} 放不下。</translation>
    </message>
    <message>
        <source>With its defaults</source>
        <translation>在其默认值下</translation>
    </message>
    <message>
        <source>With memory planning on, the compiler&apos;s first choice for a buffer with no pin is on the bytes of a pin. It finds no other room, or it meets the pin while the buffer is live. It then stops, even if the pool is nearly empty.</source>
        <translation>开启内存规划时，编译器为某个未固定的缓冲区首选的位置落在固定项的字节上。它找不到其他空间，或者在该缓冲区存活期间遇到了这个固定项。这时它会停止，即使内存池几乎是空的。</translation>
    </message>
    <message>
        <source>With no pin in {} the compiler may still fit it by reusing space, which cannot be told from the source.</source>
        <translation>{} 中没有固定项时，编译器仍可能通过复用空间把它放下，但这从源码看不出来。</translation>
    </message>
    <message>
        <source>With that, the buffers take up to {} of the {} of {}.</source>
        <translation>算上它，这些缓冲区最多占用 {0}，而 {2} 的容量为 {1}。</translation>
    </message>
    <message>
        <source>With the budget lifted, the scheduler may pick the highest counts.</source>
        <translation>解除预算限制后，调度器可能选择最大的副本数。</translation>
    </message>
    <message>
        <source>With the file&apos;s own values</source>
        <translation>在文件自身的取值下</translation>
    </message>
    <message>
        <source>With the highest counts, pins run into one another or past the top.</source>
        <translation>按最大的副本数，固定项会相互重叠或超出顶部。</translation>
    </message>
    <message>
        <source>With the new values, the kernel {} would break: {}.</source>
        <translation>采用新的值后，核函数 {} 将会出错：{}。</translation>
    </message>
    <message>
        <source>With the new {}, the source&apos;s pins of {} no longer apply: a condition leaves them out.</source>
        <translation>采用新的 {} 后，源码中 {} 的固定项不再生效：某个条件把它们排除了。</translation>
    </message>
    <message>
        <source>With the values in it, the file would not read back as this kernel.</source>
        <translation>写入这些值后，文件重新读取时将不是此核函数。</translation>
    </message>
    <message>
        <source>With these values</source>
        <translation>在这些取值下</translation>
    </message>
    <message>
        <source>With tl.disable_shared_memory_reuse, no two buffers share bytes.</source>
        <translation>设置了 tl.disable_shared_memory_reuse 时，任何两个缓冲区都不共用字节。</translation>
    </message>
    <message>
        <source>With {}, {} and {} can no longer share their bytes. Check again when a size changes.</source>
        <translation>取值为 {} 时，{} 和 {} 不能再共用字节。大小改变后请重新检查。</translation>
    </message>
    <message>
        <source>With {}={}</source>
        <translation>当 {}={} 时</translation>
    </message>
    <message>
        <source>Without a condition, the edit is not safe. {}</source>
        <translation>不加条件的话，此修改不安全。{}</translation>
    </message>
    <message>
        <source>Without memory planning, unpinned buffers lie end to end and no space is reused.</source>
        <translation>未开启内存规划时，未固定的缓冲区首尾相接地放置，不复用任何空间。</translation>
    </message>
    <message>
        <source>Work row by row, or copy the window into a buffer of its own.</source>
        <translation>逐行处理，或把窗口拷贝到单独的缓冲区中。</translation>
    </message>
    <message>
        <source>Write offsets as expressions of the sizes</source>
        <translation>将偏移写成关于各大小的表达式</translation>
    </message>
    <message>
        <source>Write one of `tileplan: alias(a, b)`, `tileplan: share(a, b)` and `tileplan: apart(a, b)`, with 2 to {} buffers.</source>
        <translation>请写成 `tileplan: alias(a, b)`、`tileplan: share(a, b)` 或 `tileplan: apart(a, b)`，列出 2 到 {} 个缓冲区。</translation>
    </message>
    <message>
        <source>`T.Parallel` on line {}</source>
        <translation>第 {} 行的 `T.Parallel`</translation>
    </message>
    <message>
        <source>`T.SimtVF` on line {}</source>
        <translation>第 {} 行的 `T.SimtVF`</translation>
    </message>
    <message>
        <source>`T.annotate_l1_offsets` must list every L1 buffer, and this one is left out.</source>
        <translation>`T.annotate_l1_offsets` 必须列出每个 L1 缓冲区，而这一个被遗漏了。</translation>
    </message>
    <message>
        <source>`T.{}` on line {}</source>
        <translation>第 {1} 行的 `T.{0}`</translation>
    </message>
    <message>
        <source>`except` with several classes and no parentheses</source>
        <translation>列出多个类却不加括号的 `except`</translation>
    </message>
    <message>
        <source>`{}` would have to change in two ways at once</source>
        <translation>`{}` 需要同时作两种不同的修改</translation>
    </message>
    <message>
        <source>a JSON text that is not evaluated</source>
        <translation>不予求值的 JSON 文本</translation>
    </message>
    <message>
        <source>a `type` statement</source>
        <translation>`type` 语句</translation>
    </message>
    <message>
        <source>a `yield` inside an expression</source>
        <translation>表达式内部的 `yield`</translation>
    </message>
    <message>
        <source>a barrier of all pipes</source>
        <translation>针对所有流水的屏障</translation>
    </message>
    <message>
        <source>a barrier of {}</source>
        <translation>{} 的屏障</translation>
    </message>
    <message>
        <source>a block of the IR</source>
        <translation>IR 中的块</translation>
    </message>
    <message>
        <source>a bracket is not closed</source>
        <translation>有括号未闭合</translation>
    </message>
    <message>
        <source>a buffer of more than {} GiB is past tileplan&apos;s limit</source>
        <translation>超过 {} GiB 的缓冲区超出了 tileplan 的上限</translation>
    </message>
    <message>
        <source>a buffer</source>
        <translation>某个缓冲区</translation>
    </message>
    <message>
        <source>a built-in function of {}</source>
        <translation>作用于 {} 的内置函数</translation>
    </message>
    <message>
        <source>a call</source>
        <translation>一次调用</translation>
    </message>
    <message>
        <source>a class has more than {} ancestors</source>
        <translation>某个类的祖先类超过 {} 个</translation>
    </message>
    <message>
        <source>a class with a virtual base, or with two bases that have a member of one name</source>
        <translation>带虚基类的类，或两个基类有同名成员的类</translation>
    </message>
    <message>
        <source>a class</source>
        <translation>类</translation>
    </message>
    <message>
        <source>a class&apos;s own way to copy</source>
        <translation>类自定义的拷贝方式</translation>
    </message>
    <message>
        <source>a code that `tileplan explain` lists</source>
        <translation>`tileplan explain` 列出的问题代码</translation>
    </message>
    <message>
        <source>a command line that the script makes itself</source>
        <translation>脚本自己构造的命令行</translation>
    </message>
    <message>
        <source>a comparison of a set with a list, which may stand for a dict&apos;s keys</source>
        <translation>集合与列表（可能代表字典的键）的比较</translation>
    </message>
    <message>
        <source>a compiled kernel</source>
        <translation>已编译的核函数</translation>
    </message>
    <message>
        <source>a complex number, or an integer of more than 127 bits</source>
        <translation>复数或超过 127 位的整数</translation>
    </message>
    <message>
        <source>a constant of the IR</source>
        <translation>IR 中的常量</translation>
    </message>
    <message>
        <source>a context manager that is used as a decorator</source>
        <translation>用作装饰器的上下文管理器</translation>
    </message>
    <message>
        <source>a default for a type parameter</source>
        <translation>类型形参的默认值</translation>
    </message>
    <message>
        <source>a default that was replaced</source>
        <translation>被替换过的默认值</translation>
    </message>
    <message>
        <source>a design has at most {} buffers</source>
        <translation>设计稿最多有 {} 个缓冲区</translation>
    </message>
    <message>
        <source>a dict is updated from pairs</source>
        <translation>更新字典需要键值对</translation>
    </message>
    <message>
        <source>a dict or a set</source>
        <translation>字典或集合</translation>
    </message>
    <message>
        <source>a dtype that is not torch&apos;s</source>
        <translation>不属于 torch 的数据类型</translation>
    </message>
    <message>
        <source>a fixture of the class</source>
        <translation>该类的测试夹具</translation>
    </message>
    <message>
        <source>a flag from {} to {}</source>
        <translation>从 {} 到 {} 的同步标志</translation>
    </message>
    <message>
        <source>a folder takes only -D, -I, --target, --dialect and --screenshot</source>
        <translation>打开文件夹时只能使用 -D、-I、--target、--dialect 和 --screenshot</translation>
    </message>
    <message>
        <source>a format string names a missing argument</source>
        <translation>格式字符串引用了不存在的参数</translation>
    </message>
    <message>
        <source>a format that depends on the locale</source>
        <translation>依赖区域设置的格式</translation>
    </message>
    <message>
        <source>a format that is not evaluated</source>
        <translation>不予求值的格式</translation>
    </message>
    <message>
        <source>a gemm may overwrite {}</source>
        <translation>gemm 可能覆盖 {}</translation>
    </message>
    <message>
        <source>a header is looked for</source>
        <translation>查找头文件</translation>
    </message>
    <message>
        <source>a header was not found</source>
        <translation>未找到头文件</translation>
    </message>
    <message>
        <source>a kernel</source>
        <translation>一个核函数</translation>
    </message>
    <message>
        <source>a kernel&apos;s result</source>
        <translation>核函数的结果</translation>
    </message>
    <message>
        <source>a lazy import</source>
        <translation>延迟导入</translation>
    </message>
    <message>
        <source>a library&apos;s buffers are not shown</source>
        <translation>库的缓冲区未显示</translation>
    </message>
    <message>
        <source>a list or a tuple</source>
        <translation>列表或元组</translation>
    </message>
    <message>
        <source>a list</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>a long loop that was not followed to its end</source>
        <translation>未跟踪到底的长循环</translation>
    </message>
    <message>
        <source>a loop that is yet to be written</source>
        <translation>尚未编写的循环</translation>
    </message>
    <message>
        <source>a loop that uses {} needs more than the pool has</source>
        <translation>使用 {} 的循环所需空间超过了内存池的容量</translation>
    </message>
    <message>
        <source>a macro makes that code</source>
        <translation>那段代码由宏生成</translation>
    </message>
    <message>
        <source>a map would be left empty, or where the compiler drops it</source>
        <translation>某个映射表将变为空，或留在会被编译器丢弃的位置</translation>
    </message>
    <message>
        <source>a module whose name is not known</source>
        <translation>名字未知的模块</translation>
    </message>
    <message>
        <source>a name for a bit-field</source>
        <translation>绑定到位域的名称</translation>
    </message>
    <message>
        <source>a name that ends in .tileplan is for --format plan</source>
        <translation>以 .tileplan 结尾的文件名只用于 --format plan</translation>
    </message>
    <message>
        <source>a named tuple that is not a class statement</source>
        <translation>不是用 class 语句定义的具名元组</translation>
    </message>
    <message>
        <source>a new one</source>
        <translation>新的表达式</translation>
    </message>
    <message>
        <source>a number is missing</source>
        <translation>缺少数字</translation>
    </message>
    <message>
        <source>a number of that many digits</source>
        <translation>位数这么多的数</translation>
    </message>
    <message>
        <source>a number that does not fit in {}</source>
        <translation>超出 {} 范围的数</translation>
    </message>
    <message>
        <source>a number</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>a parser with its own rules for defaults</source>
        <translation>自带默认值规则的解析器</translation>
    </message>
    <message>
        <source>a path that is too long</source>
        <translation>过长的路径</translation>
    </message>
    <message>
        <source>a pin is in the planner&apos;s way at {}</source>
        <translation>内存规划器放置 {} 时被固定项挡住</translation>
    </message>
    <message>
        <source>a pinning call has an empty map</source>
        <translation>固定调用的映射表为空</translation>
    </message>
    <message>
        <source>a plan file holds numbers; --symbolic is for the code that `export` prints</source>
        <translation>方案文件只保存数值；--symbolic 用于 `export` 输出的代码</translation>
    </message>
    <message>
        <source>a plan must have either the field &apos;source&apos; or the field &apos;design&apos;</source>
        <translation>方案必须有 &apos;source&apos; 字段或 &apos;design&apos; 字段，二者取其一</translation>
    </message>
    <message>
        <source>a plan</source>
        <translation>一个方案</translation>
    </message>
    <message>
        <source>a prim_func</source>
        <translation>一个 prim_func</translation>
    </message>
    <message>
        <source>a promoted dtype</source>
        <translation>提升后的数据类型</translation>
    </message>
    <message>
        <source>a queue has from 1 to 255 slots</source>
        <translation>一个队列有 1 到 255 个内存块</translation>
    </message>
    <message>
        <source>a range or a slice beyond 64 bits</source>
        <translation>超过 64 位的范围或切片</translation>
    </message>
    <message>
        <source>a reduction&apos;s dtype</source>
        <translation>归约结果的数据类型</translation>
    </message>
    <message>
        <source>a result whose copy may be left out</source>
        <translation>可能省略拷贝的返回值</translation>
    </message>
    <message>
        <source>a rising list of comments, each on two buffers of one pool</source>
        <translation>升序排列的注释列表，且每条注释涉及同一内存池中的两个缓冲区</translation>
    </message>
    <message>
        <source>a run-time value</source>
        <translation>运行时的值</translation>
    </message>
    <message>
        <source>a second T.Pipelined loop runs on both the Cube and the vector cores</source>
        <translation>有第二个 T.Pipelined 循环同时在 Cube 核和 Vector 核上运行</translation>
    </message>
    <message>
        <source>a shape has at most {} axes</source>
        <translation>形状最多有 {} 个轴</translation>
    </message>
    <message>
        <source>a shape must hold integers, not {}</source>
        <translation>形状必须由整数组成，而不是 {}</translation>
    </message>
    <message>
        <source>a shape that is left open</source>
        <translation>未指定的形状</translation>
    </message>
    <message>
        <source>a shift takes a whole number from 0 to 62</source>
        <translation>移位的位数应为 0 到 62 的整数</translation>
    </message>
    <message>
        <source>a size that is known only at run time</source>
        <translation>的大小要到运行时才知道</translation>
    </message>
    <message>
        <source>a slice of {} × {}</source>
        <translation>一个 {} × {} 的切片</translation>
    </message>
    <message>
        <source>a slice of {} is not aligned</source>
        <translation>{} 的切片未对齐</translation>
    </message>
    <message>
        <source>a slice of {} is not one flat span</source>
        <translation>{} 的切片不是一段连续区间</translation>
    </message>
    <message>
        <source>a slot of {} needs an event id from {} to {}, and other slots hold all {}</source>
        <translation>{} 的一个内存块需要从 {} 到 {} 的事件 ID，而全部 {} 个都被其他内存块占用</translation>
    </message>
    <message>
        <source>a special method of {} that is not evaluated</source>
        <translation>{} 的一个不予求值的特殊方法</translation>
    </message>
    <message>
        <source>a statement could not be read</source>
        <translation>无法读取某条语句</translation>
    </message>
    <message>
        <source>a statement that failed with {}</source>
        <translation>执行失败（{}）的语句</translation>
    </message>
    <message>
        <source>a static method of a computed object</source>
        <translation>通过计算得到的对象调用的静态方法</translation>
    </message>
    <message>
        <source>a string method that is not evaluated</source>
        <translation>不予求值的字符串方法</translation>
    </message>
    <message>
        <source>a string</source>
        <translation>字符串</translation>
    </message>
    <message>
        <source>a subcommand</source>
        <translation>子命令</translation>
    </message>
    <message>
        <source>a sweep has at most {} points</source>
        <translation>一次扫描最多有 {} 个取值点</translation>
    </message>
    <message>
        <source>a switch with a range or a nested case</source>
        <translation>带范围或嵌套 case 的 switch</translation>
    </message>
    <message>
        <source>a template string</source>
        <translation>模板字符串</translation>
    </message>
    <message>
        <source>a temporary object with a destructor</source>
        <translation>带析构函数的临时对象</translation>
    </message>
    <message>
        <source>a tensor operation that is not followed</source>
        <translation>未能分析的张量操作</translation>
    </message>
    <message>
        <source>a tensor takes a multiple of 32 B</source>
        <translation>张量占用的空间是 32 B 的整数倍</translation>
    </message>
    <message>
        <source>a tensor that is reshaped in place</source>
        <translation>原地改变形状的张量</translation>
    </message>
    <message>
        <source>a tensor&apos;s contents</source>
        <translation>张量的内容</translation>
    </message>
    <message>
        <source>a tile with a scale-factor handle needs an owner loop for both, and {}</source>
        <translation>带缩放因子句柄的分块及其句柄都需要所属循环，而 {}</translation>
    </message>
    <message>
        <source>a tileplan comment cannot be used</source>
        <translation>某条 tileplan 注释无法使用</translation>
    </message>
    <message>
        <source>a type here is made of more than 100,000 types</source>
        <translation>此处的一个类型由超过 100,000 个类型构成</translation>
    </message>
    <message>
        <source>a value has no effect</source>
        <translation>某个值不起作用</translation>
    </message>
    <message>
        <source>a value is missing in &apos;{}&apos;; write them like 64,128,256</source>
        <translation>&apos;{}&apos; 中缺少一个值；请写成 64,128,256 这样的形式</translation>
    </message>
    <message>
        <source>a value is too large: the limit is {} elements</source>
        <translation>某个值太大：上限为 {} 个元素</translation>
    </message>
    <message>
        <source>a value names no parameter</source>
        <translation>某个值没有对应的参数</translation>
    </message>
    <message>
        <source>a value of a type that is not evaluated</source>
        <translation>不予求值的类型的值</translation>
    </message>
    <message>
        <source>a value too long to show</source>
        <translation>值太长，无法显示</translation>
    </message>
    <message>
        <source>a variable with a cleanup function</source>
        <translation>带清理函数的变量</translation>
    </message>
    <message>
        <source>a whole number from {} to {}</source>
        <translation>{} 到 {} 之间的整数</translation>
    </message>
    <message>
        <source>accepted</source>
        <translation>通过</translation>
    </message>
    <message>
        <source>accepted, with warnings</source>
        <translation>通过，有警告</translation>
    </message>
    <message>
        <source>add the waits between {} and {}</source>
        <translation>添加 {} 与 {} 之间的同步</translation>
    </message>
    <message>
        <source>add the waits that {} needs</source>
        <translation>添加 {} 所需的同步</translation>
    </message>
    <message>
        <source>add waits for {} pairs of buffers</source>
        <translation>为 {} 对缓冲区添加同步</translation>
    </message>
    <message>
        <source>add {} before line {}</source>
        <translation>在第 {1} 行之前添加 {0}</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>after the branch</source>
        <translation>分支之后</translation>
    </message>
    <message>
        <source>after</source>
        <translation>改动后</translation>
    </message>
    <message>
        <source>allocator log</source>
        <translation>分配器日志</translation>
    </message>
    <message>
        <source>allocator</source>
        <translation>分配器</translation>
    </message>
    <message>
        <source>an IR builder</source>
        <translation>IR 构建器</translation>
    </message>
    <message>
        <source>an access leaves {}</source>
        <translation>访问越出了 {}</translation>
    </message>
    <message>
        <source>an address has 32 bits</source>
        <translation>地址只有 32 位</translation>
    </message>
    <message>
        <source>an argument is missing</source>
        <translation>缺少一个参数</translation>
    </message>
    <message>
        <source>an assertion fails</source>
        <translation>断言失败</translation>
    </message>
    <message>
        <source>an autograd context</source>
        <translation>autograd 上下文</translation>
    </message>
    <message>
        <source>an enum or a member that is made by a call</source>
        <translation>通过调用创建的枚举或枚举成员</translation>
    </message>
    <message>
        <source>an exception from {}</source>
        <translation>来自 {} 的异常</translation>
    </message>
    <message>
        <source>an exception</source>
        <translation>一个异常</translation>
    </message>
    <message>
        <source>an extended slice is assigned a sequence of another size</source>
        <translation>赋给扩展切片的序列长度不符</translation>
    </message>
    <message>
        <source>an extent of a kernel&apos;s result</source>
        <translation>核函数结果某一维的长度</translation>
    </message>
    <message>
        <source>an extent of a tensor</source>
        <translation>张量某一维的长度</translation>
    </message>
    <message>
        <source>an extent that is left open</source>
        <translation>未指定的维度长度</translation>
    </message>
    <message>
        <source>an extent that is not positive</source>
        <translation>有一维的长度不是正数</translation>
    </message>
    <message>
        <source>an f-string with its own quotes, a backslash or a line break inside its braces</source>
        <translation>花括号内含有同种引号、反斜杠或换行的 f 字符串</translation>
    </message>
    <message>
        <source>an index into last_read.buffers</source>
        <translation>last_read.buffers 的下标</translation>
    </message>
    <message>
        <source>an index into last_read.phases</source>
        <translation>last_read.phases 的下标</translation>
    </message>
    <message>
        <source>an index into last_read.pools</source>
        <translation>last_read.pools 的下标</translation>
    </message>
    <message>
        <source>an instance of a class</source>
        <translation>类的实例</translation>
    </message>
    <message>
        <source>an integer is too large: the limit is a million bits</source>
        <translation>某个整数太大：上限为一百万位</translation>
    </message>
    <message>
        <source>an integer of more than 127 bits</source>
        <translation>超过 127 位的整数</translation>
    </message>
    <message>
        <source>an integer</source>
        <translation>整数</translation>
    </message>
    <message>
        <source>an item of {}</source>
        <translation>{} 中的一项</translation>
    </message>
    <message>
        <source>an iterable</source>
        <translation>可迭代对象</translation>
    </message>
    <message>
        <source>an iterator</source>
        <translation>迭代器</translation>
    </message>
    <message>
        <source>an object with a destructor in a loop&apos;s condition</source>
        <translation>循环条件中带析构函数的对象</translation>
    </message>
    <message>
        <source>an object</source>
        <translation>对象</translation>
    </message>
    <message>
        <source>an offset may depend on {}, which is assigned inside the prim_func</source>
        <translation>某个偏移可能依赖 {}，而它是在 prim_func 内部赋值的</translation>
    </message>
    <message>
        <source>an unknown amount</source>
        <translation>大小未知</translation>
    </message>
    <message>
        <source>and {} more</source>
        <translation>另有 {} 个</translation>
    </message>
    <message>
        <source>another buffer has the name of {}</source>
        <translation>另一个缓冲区与 {} 同名</translation>
    </message>
    <message>
        <source>another of the file&apos;s own calls could not be judged</source>
        <translation>无法判定文件自身的另一次调用</translation>
    </message>
    <message>
        <source>another of the file&apos;s own calls is rejected</source>
        <translation>文件自身的另一次调用不通过</translation>
    </message>
    <message>
        <source>another program keeps the file locked; nothing was written</source>
        <translation>另一个程序锁定了该文件；未写入任何内容</translation>
    </message>
    <message>
        <source>any</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>as {}</source>
        <translation>同 {}</translation>
    </message>
    <message>
        <source>assumed</source>
        <translation>假定值</translation>
    </message>
    <message>
        <source>at {}</source>
        <translation>在 {}</translation>
    </message>
    <message>
        <source>autotune config {}</source>
        <translation>自动调优配置 {}</translation>
    </message>
    <message>
        <source>autotune config {}: {}</source>
        <translation>自动调优配置 {}：{}</translation>
    </message>
    <message>
        <source>before</source>
        <translation>改动前</translation>
    </message>
    <message>
        <source>brings the vector core to {} mutex ids, and it has {}</source>
        <translation>使 Vector 核的互斥 ID 达到 {} 个，而它只有 {} 个</translation>
    </message>
    <message>
        <source>brings {} to {} slots, and it can hold {}</source>
        <translation>使 {} 的内存块达到 {} 个，而它最多容纳 {} 个</translation>
    </message>
    <message>
        <source>buffer {}: {}</source>
        <translation>缓冲区 {}：{}</translation>
    </message>
    <message>
        <source>buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>buffers may be missing, since this does not compile: {}</source>
        <translation>可能遗漏了缓冲区，因为此处无法编译：{}</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节数</translation>
    </message>
    <message>
        <source>call {} ({})</source>
        <translation>调用 {}（{}）</translation>
    </message>
    <message>
        <source>call {} on {}</source>
        <translation>调用 {}，位于 {}</translation>
    </message>
    <message>
        <source>call {}</source>
        <translation>调用 {}</translation>
    </message>
    <message>
        <source>calls are nested too deeply: the limit is {}; is there an endless recursion?</source>
        <translation>调用嵌套太深：上限为 {}；是否有无限递归？</translation>
    </message>
    <message>
        <source>cannot assign to &apos;{}&apos; of &apos;{}&apos;</source>
        <translation>不能给 &apos;{1}&apos; 的 &apos;{0}&apos; 赋值</translation>
    </message>
    <message>
        <source>cannot be parsed</source>
        <translation>无法解析</translation>
    </message>
    <message>
        <source>cannot convert float {} to integer</source>
        <translation>无法将浮点数 {} 转换为整数</translation>
    </message>
    <message>
        <source>cannot create a consistent method resolution order</source>
        <translation>无法建立一致的方法解析顺序</translation>
    </message>
    <message>
        <source>cannot evaluate {}: {}</source>
        <translation>无法对 {} 求值：{}</translation>
    </message>
    <message>
        <source>cannot fit</source>
        <translation>放不下</translation>
    </message>
    <message>
        <source>cannot make a temporary folder: {}</source>
        <translation>无法创建临时文件夹：{}</translation>
    </message>
    <message>
        <source>cannot read the file: {}</source>
        <translation>无法读取文件：{}</translation>
    </message>
    <message>
        <source>cannot read the folder: {}</source>
        <translation>无法读取文件夹：{}</translation>
    </message>
    <message>
        <source>cannot read the offset &apos;{}&apos;: {}; write it like 4096, 0x1000, 4K or 0x8000 + 2*4K</source>
        <translation>无法读取偏移 &apos;{}&apos;：{}；请写成 4096、0x1000、4K 或 0x8000 + 2*4K 这样的形式</translation>
    </message>
    <message>
        <source>cannot read the range &apos;{}&apos;; write it like 64..256:32</source>
        <translation>无法读取范围 &apos;{}&apos;；请写成 64..256:32 这样的形式</translation>
    </message>
    <message>
        <source>cannot read the version count &apos;{}&apos; of {}: it is from 1 to {}, or auto</source>
        <translation>无法读取 {1} 的副本数 &apos;{0}&apos;：应为 1 到 {2}，或 auto</translation>
    </message>
    <message>
        <source>cannot start the embedded Python: {}</source>
        <translation>无法启动内嵌的 Python：{}</translation>
    </message>
    <message>
        <source>cannot start {}: {}</source>
        <translation>无法启动 {}：{}</translation>
    </message>
    <message>
        <source>cannot write the file: {}; its old contents are in {}</source>
        <translation>无法写入文件：{}；它原来的内容保存在 {}</translation>
    </message>
    <message>
        <source>cannot write the file: {}; nothing was written</source>
        <translation>无法写入文件：{}；未写入任何内容</translation>
    </message>
    <message>
        <source>cannot write this temporary file; the disk may be full</source>
        <translation>无法写入此临时文件；磁盘可能已满</translation>
    </message>
    <message>
        <source>change</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>changing `{}` moves {} together</source>
        <translation>修改 `{}` 会使 {} 一起移动</translation>
    </message>
    <message>
        <source>code or data is nested too deeply</source>
        <translation>代码或数据嵌套太深</translation>
    </message>
    <message>
        <source>code that cannot be evaluated</source>
        <translation>无法求值的代码</translation>
    </message>
    <message>
        <source>code that does not compile</source>
        <translation>无法编译的代码</translation>
    </message>
    <message>
        <source>code that is made from text</source>
        <translation>由文本生成的代码</translation>
    </message>
    <message>
        <source>code that runs here was not read to its end, and might allocate or use buffers</source>
        <translation>此处运行的代码未被读完，它可能分配或使用缓冲区</translation>
    </message>
    <message>
        <source>columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>compiler</source>
        <translation>编译器</translation>
    </message>
    <message>
        <source>count</source>
        <translation>副本数</translation>
    </message>
    <message>
        <source>declare counts for {}</source>
        <translation>为 {} 声明副本数</translation>
    </message>
    <message>
        <source>declare {} for {}</source>
        <translation>为 {1} 声明 {0}</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认值</translation>
    </message>
    <message>
        <source>diff takes two files, or one file and --base REV</source>
        <translation>diff 需要两个文件，或一个文件加 --base REV</translation>
    </message>
    <message>
        <source>differs</source>
        <translation>不同</translation>
    </message>
    <message>
        <source>dtype &apos;{}&apos; is not known</source>
        <translation>未知的数据类型 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>each element counts as {}</source>
        <translation>每个元素按 {} 计</translation>
    </message>
    <message>
        <source>each of its {} slices pads from {} to {}</source>
        <translation>它的 {} 个切片各从 {} 填充到 {}</translation>
    </message>
    <message>
        <source>each row pads from {} to {}</source>
        <translation>每行从 {} 填充到 {}</translation>
    </message>
    <message>
        <source>each target that links this one builds the file too</source>
        <translation>每个链接此目标的目标也会构建该文件</translation>
    </message>
    <message>
        <source>ends {} past the {} of {}</source>
        <translation>超出 {2} 的 {1} 末尾 {0}</translation>
    </message>
    <message>
        <source>estimate</source>
        <translation>估计值</translation>
    </message>
    <message>
        <source>estimated: the compiler places it</source>
        <translation>估计值：由编译器放置</translation>
    </message>
    <message>
        <source>evaluation stopped: {}</source>
        <translation>求值已停止：{}</translation>
    </message>
    <message>
        <source>expected 1 to 3 arguments</source>
        <translation>应有 1 到 3 个参数</translation>
    </message>
    <message>
        <source>expected {}, not &apos;{}&apos;</source>
        <translation>应为 {}，而不是 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>export takes --against only with --format markdown</source>
        <translation>export 只有配合 --format markdown 才接受 --against</translation>
    </message>
    <message>
        <source>field</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>file</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>first fit</source>
        <translation>首次适配算法</translation>
    </message>
    <message>
        <source>first reason</source>
        <translation>首要原因</translation>
    </message>
    <message>
        <source>fits after repinning</source>
        <translation>重新固定后放得下</translation>
    </message>
    <message>
        <source>fits as pinned</source>
        <translation>按现有固定偏移放得下</translation>
    </message>
    <message>
        <source>fix</source>
        <translation>修复</translation>
    </message>
    <message>
        <source>free of control characters</source>
        <translation>不含控制字符的文本</translation>
    </message>
    <message>
        <source>free {}</source>
        <translation>取消固定 {}</translation>
    </message>
    <message>
        <source>gemm staging</source>
        <translation>gemm 中转区</translation>
    </message>
    <message>
        <source>generated source</source>
        <translation>生成源码</translation>
    </message>
    <message>
        <source>generator already executing</source>
        <translation>生成器已在执行</translation>
    </message>
    <message>
        <source>git cannot give {}: {}</source>
        <translation>git 无法给出 {}：{}</translation>
    </message>
    <message>
        <source>git does not have {}:{} here; the clone may be partial</source>
        <translation>本地的 git 仓库中没有 {}:{}；它可能是部分克隆</translation>
    </message>
    <message>
        <source>git has no revision &apos;{}&apos; in {}</source>
        <translation>git 在 {1} 中没有修订版本 &apos;{0}&apos;</translation>
    </message>
    <message>
        <source>give {}</source>
        <translation>请给出 {}</translation>
    </message>
    <message>
        <source>given</source>
        <translation>已给定</translation>
    </message>
    <message>
        <source>has slots of {}, and its TQueConfig says {}</source>
        <translation>的内存块大小为 {}，而其 TQueConfig 声明的是 {}</translation>
    </message>
    <message>
        <source>has {} of {}, which do not fill whole bytes</source>
        <translation>有 {}，类型为 {}，凑不满整数个字节</translation>
    </message>
    <message>
        <source>has {}, and its TQueConfig says {}</source>
        <translation>有 {}，而其 TQueConfig 声明的是 {} 个</translation>
    </message>
    <message>
        <source>here, --symbolic needs --diff or --write: this code has none of the source&apos;s own names</source>
        <translation>此处 --symbolic 需要配合 --diff 或 --write：这段代码中没有源码自己的名称</translation>
    </message>
    <message>
        <source>holds this plan already</source>
        <translation>已经是此方案</translation>
    </message>
    <message>
        <source>holes of {}</source>
        <translation>大小为 {} 的空隙</translation>
    </message>
    <message>
        <source>index out of range</source>
        <translation>下标越界</translation>
    </message>
    <message>
        <source>integer division or modulo by zero</source>
        <translation>整数除以零或对零取模</translation>
    </message>
    <message>
        <source>is allocated under a condition that is not known</source>
        <translation>在某个未知条件下分配</translation>
    </message>
    <message>
        <source>is at an address that is not known</source>
        <translation>的地址未知</translation>
    </message>
    <message>
        <source>is empty, and a buffer must hold something</source>
        <translation>是空的，而缓冲区不能为空</translation>
    </message>
    <message>
        <source>isinstance() with {}</source>
        <translation>对 {} 的 isinstance()</translation>
    </message>
    <message>
        <source>it comes from {}, and no number in this file gives it</source>
        <translation>它来自 {}，此文件中没有哪个数值给出它</translation>
    </message>
    <message>
        <source>it depends on {}</source>
        <translation>它取决于 {}</translation>
    </message>
    <message>
        <source>it divides by zero</source>
        <translation>其中有除以零</translation>
    </message>
    <message>
        <source>it does not fill its fractals of 16 × 32 bytes, and the gaps between them count</source>
        <translation>它没有填满 16 × 32 字节的分形，分形之间的间隙也要计入</translation>
    </message>
    <message>
        <source>it has more than {} combinations of chip, types and tiling key</source>
        <translation>它的芯片、类型和 TilingKey 的组合超过 {} 种</translation>
    </message>
    <message>
        <source>it has no place</source>
        <translation>它没有位置</translation>
    </message>
    <message>
        <source>it has no sign of a kernel, and cannot be read: {}</source>
        <translation>其中看不出有核函数，且无法读取：{}</translation>
    </message>
    <message>
        <source>it holds the scales of the copy</source>
        <translation>它存放该次拷贝的缩放因子</translation>
    </message>
    <message>
        <source>it holds the scales of the gemm</source>
        <translation>它存放 gemm 的缩放因子</translation>
    </message>
    <message>
        <source>it is added after scheduling</source>
        <translation>它是在调度之后才添加的</translation>
    </message>
    <message>
        <source>it is allocated by T.alloc_l0c</source>
        <translation>它由 T.alloc_l0c 分配</translation>
    </message>
    <message>
        <source>it is computed, as `{}`</source>
        <translation>它是计算得出的，即 `{}`</translation>
    </message>
    <message>
        <source>it is copied to L0A</source>
        <translation>它被拷贝到 L0A</translation>
    </message>
    <message>
        <source>it is copied to L0B</source>
        <translation>它被拷贝到 L0B</translation>
    </message>
    <message>
        <source>it is copied to a scale-factor handle</source>
        <translation>它被拷贝到缩放因子句柄</translation>
    </message>
    <message>
        <source>it is filled from L1</source>
        <translation>它的数据来自 L1</translation>
    </message>
    <message>
        <source>it is filled from global memory</source>
        <translation>它的数据来自全局内存</translation>
    </message>
    <message>
        <source>it is given by T.annotate_layout</source>
        <translation>它由 T.annotate_layout 指定</translation>
    </message>
    <message>
        <source>it is multi-buffered by hand, with T.annotate_manual_multi_buffer</source>
        <translation>它通过 T.annotate_manual_multi_buffer 手动多缓冲</translation>
    </message>
    <message>
        <source>it is negative</source>
        <translation>它是负数</translation>
    </message>
    <message>
        <source>it is nested too deeply</source>
        <translation>嵌套太深</translation>
    </message>
    <message>
        <source>it is never used</source>
        <translation>它从未被使用</translation>
    </message>
    <message>
        <source>it is not a whole number of bytes</source>
        <translation>它不是整数个字节</translation>
    </message>
    <message>
        <source>it is not an integer</source>
        <translation>它不是整数</translation>
    </message>
    <message>
        <source>it is not in a statement</source>
        <translation>它不在语句中</translation>
    </message>
    <message>
        <source>it is not in this file</source>
        <translation>它不在此文件中</translation>
    </message>
    <message>
        <source>it is not installed, or not in PATH</source>
        <translation>它未安装，或不在 PATH 中</translation>
    </message>
    <message>
        <source>it is not known how many versions T.PersistentKernel gives each buffer</source>
        <translation>无法确定 T.PersistentKernel 给每个缓冲区多少个副本</translation>
    </message>
    <message>
        <source>it is not known how much of {} T.gemm_v0 uses</source>
        <translation>无法确定 T.gemm_v0 使用 {} 的多少空间</translation>
    </message>
    <message>
        <source>it is not known what a call does</source>
        <translation>无法确定某次调用做了什么</translation>
    </message>
    <message>
        <source>it is not known what is given this property</source>
        <translation>无法确定此属性被赋给了什么</translation>
    </message>
    <message>
        <source>it is not known what is multi-buffered by hand</source>
        <translation>无法确定哪些缓冲区是手动多缓冲的</translation>
    </message>
    <message>
        <source>it is not known what line {} does with it</source>
        <translation>无法确定第 {} 行对它做了什么</translation>
    </message>
    <message>
        <source>it is not known what {} does</source>
        <translation>无法确定 {} 做了什么</translation>
    </message>
    <message>
        <source>it is not known what {} waits for</source>
        <translation>无法确定 {} 在等待什么</translation>
    </message>
    <message>
        <source>it is not known whether TL_ASCEND_MEMORY_PLANNING is on</source>
        <translation>无法确定 TL_ASCEND_MEMORY_PLANNING 是否开启</translation>
    </message>
    <message>
        <source>it is not known whether pass_configs turns {} off, which pins need</source>
        <translation>无法确定 pass_configs 是否关闭了 {}，而固定项需要它</translation>
    </message>
    <message>
        <source>it is not known whether the build gives this option</source>
        <translation>无法确定构建过程是否给出此选项</translation>
    </message>
    <message>
        <source>it is not known whether the layout of {} is the same: {}</source>
        <translation>无法确定 {} 的布局是否相同：{}</translation>
    </message>
    <message>
        <source>it is not known whether this builds the file</source>
        <translation>无法确定此处是否构建该文件</translation>
    </message>
    <message>
        <source>it is not known whether {} and the alias {} lie together</source>
        <translation>无法确定 {} 与其别名 {} 是否在同一位置</translation>
    </message>
    <message>
        <source>it is not known whether {} builds this kernel or another</source>
        <translation>无法确定 {} 构建的是此核函数还是另一个</translation>
    </message>
    <message>
        <source>it is not known whether {} has a unit flag</source>
        <translation>无法确定 {} 是否带 unit flag</translation>
    </message>
    <message>
        <source>it is not known whether {} is in UB or in L1</source>
        <translation>无法确定 {} 位于 UB 还是 L1</translation>
    </message>
    <message>
        <source>it is not known whether {} is pinned: {}</source>
        <translation>无法确定 {} 是否已固定：{}</translation>
    </message>
    <message>
        <source>it is not known whether {}: {}</source>
        <translation>无法确定 {}：{}</translation>
    </message>
    <message>
        <source>it is not known which buffer {} is given</source>
        <translation>无法确定传给 {} 的是哪个缓冲区</translation>
    </message>
    <message>
        <source>it is not known which function this calls, and it may allocate</source>
        <translation>无法确定此处调用的是哪个函数，而它可能分配内存</translation>
    </message>
    <message>
        <source>it is not known which header the build puts first</source>
        <translation>无法确定构建过程最先包含哪个头文件</translation>
    </message>
    <message>
        <source>it is not known which object {} is called on</source>
        <translation>无法确定 {} 是在哪个对象上调用的</translation>
    </message>
    <message>
        <source>it is not known which script this reads</source>
        <translation>无法确定此处读取的是哪个脚本</translation>
    </message>
    <message>
        <source>it is one that tileplan cannot size, given</source>
        <translation>它是一种 tileplan 无法计算大小的指定布局</translation>
    </message>
    <message>
        <source>it is only ever filled, which no loop needs versions for</source>
        <translation>它只被赋过初值，而循环不需要为此设置多副本</translation>
    </message>
    <message>
        <source>it is operand A of the gemm</source>
        <translation>它是 gemm 的操作数 A</translation>
    </message>
    <message>
        <source>it is operand B of the gemm</source>
        <translation>它是 gemm 的操作数 B</translation>
    </message>
    <message>
        <source>it is the compiler&apos;s own scratch, and the source has no name for it</source>
        <translation>它是编译器自己的临时空间，在源码中没有名字</translation>
    </message>
    <message>
        <source>it is the transposed operand A of the gemm</source>
        <translation>它是 gemm 中转置的操作数 A</translation>
    </message>
    <message>
        <source>it is the transposed operand B of the gemm</source>
        <translation>它是 gemm 中转置的操作数 B</translation>
    </message>
    <message>
        <source>it is too large or not known</source>
        <translation>它太大或未知</translation>
    </message>
    <message>
        <source>it is too large</source>
        <translation>它太大</translation>
    </message>
    <message>
        <source>it is used in no loop that can own it</source>
        <translation>使用它的循环都不能作为其所属循环</translation>
    </message>
    <message>
        <source>it needs braces, and has preprocessor lines around it</source>
        <translation>它需要加花括号，而周围有预处理指令</translation>
    </message>
    <message>
        <source>it passed the limit of {} steps; is there an endless loop?</source>
        <translation>超过了 {} 步的上限；是否有死循环？</translation>
    </message>
    <message>
        <source>it stands in more than {} calls</source>
        <translation>它出现在超过 {} 次调用中</translation>
    </message>
    <message>
        <source>it takes {} as {}, and {} as {}; its views must have equal padded sizes</source>
        <translation>它作为 {1} 占用 {0}，作为 {3} 占用 {2}；各视图填充后的大小必须相等</translation>
    </message>
    <message>
        <source>it would take too long to run the file up to each of them</source>
        <translation>把文件运行到每一处调用耗时太长</translation>
    </message>
    <message>
        <source>it</source>
        <translation>它</translation>
    </message>
    <message>
        <source>iter() with a sentinel</source>
        <translation>带哨兵值的 iter()</translation>
    </message>
    <message>
        <source>its address is a queue slot&apos;s, which is not edited here</source>
        <translation>它的地址是队列内存块的地址，这里不作修改</translation>
    </message>
    <message>
        <source>its address is in {}, and only the open file is written</source>
        <translation>它的地址位于 {} 中，而只有打开的文件会被写入</translation>
    </message>
    <message>
        <source>its address is inside a macro, or goes into more than addresses</source>
        <translation>它的地址位于宏内部，或不只用于地址</translation>
    </message>
    <message>
        <source>its address is not known</source>
        <translation>它的地址未知</translation>
    </message>
    <message>
        <source>its address shares an expression with another tensor&apos;s, and the two cannot be parted</source>
        <translation>它的地址与另一个张量的地址共用一个表达式，二者无法分开</translation>
    </message>
    <message>
        <source>its brackets or its blocks do not pair up</source>
        <translation>其中的括号或块不配对</translation>
    </message>
    <message>
        <source>its buffers need {}</source>
        <translation>其中的缓冲区需要 {}</translation>
    </message>
    <message>
        <source>its buffers would no longer be the same</source>
        <translation>其中的缓冲区将不再相同</translation>
    </message>
    <message>
        <source>its default</source>
        <translation>它的默认值</translation>
    </message>
    <message>
        <source>its edits now say the same as the source</source>
        <translation>其中的修改现已与源码一致</translation>
    </message>
    <message>
        <source>its folder is read-only, so the file cannot be replaced safely; nothing was written</source>
        <translation>它所在的文件夹是只读的，因此无法安全地替换文件；未写入任何内容</translation>
    </message>
    <message>
        <source>its own edits differ from this change; --write would update them too</source>
        <translation>它自己的修改与此次更改不同；--write 会一并更新它们</translation>
    </message>
    <message>
        <source>its owner on line {} is inside its owner on line {}</source>
        <translation>它在第 {} 行的所属循环嵌套在第 {} 行的所属循环之内</translation>
    </message>
    <message>
        <source>its scale-factor handle</source>
        <translation>它的缩放因子句柄</translation>
    </message>
    <message>
        <source>its size is not known</source>
        <translation>它的大小未知</translation>
    </message>
    <message>
        <source>its stages may differ</source>
        <translation>它的流水级可能不同</translation>
    </message>
    <message>
        <source>its statement makes other calls that touch buffers or wait</source>
        <translation>它所在的语句还有其他访问缓冲区或进行同步的调用</translation>
    </message>
    <message>
        <source>its tests make more than {} different calls</source>
        <translation>它的测试中不同的调用超过 {} 种</translation>
    </message>
    <message>
        <source>its value on line {} also decides {}</source>
        <translation>它在第 {} 行的值还决定了 {}</translation>
    </message>
    <message>
        <source>its values passed the limit of {} MiB</source>
        <translation>各个值占用的内存超过了 {} MiB 的上限</translation>
    </message>
    <message>
        <source>kernel</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>known at run time</source>
        <translation>运行时才知道</translation>
    </message>
    <message>
        <source>known only at run time</source>
        <translation>运行时才知道的值</translation>
    </message>
    <message>
        <source>largest</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>leave the count of {} to the scheduler</source>
        <translation>把 {} 的副本数交给调度器</translation>
    </message>
    <message>
        <source>library scratch</source>
        <translation>库的临时空间</translation>
    </message>
    <message>
        <source>line {} fills it outside its owner, and in L1 a fill reaches only one version</source>
        <translation>第 {} 行在其所属循环之外对它赋初值，而在 L1 中这只作用于一个副本</translation>
    </message>
    <message>
        <source>line {} finds data of {} in {}, where it expects {}</source>
        <translation>第 {0} 行在 {2} 中读到的是 {1} 的数据，而它需要的是 {3}</translation>
    </message>
    <message>
        <source>line {} has read {}</source>
        <translation>第 {} 行读完 {}</translation>
    </message>
    <message>
        <source>line {} has written {}</source>
        <translation>第 {} 行写完 {}</translation>
    </message>
    <message>
        <source>line {} is in {}</source>
        <translation>第 {} 行位于 {} 中</translation>
    </message>
    <message>
        <source>line {} may read {}</source>
        <translation>第 {} 行就可能读取 {}</translation>
    </message>
    <message>
        <source>line {} may write {}</source>
        <translation>第 {} 行就可能写入 {}</translation>
    </message>
    <message>
        <source>line {} reads {} before the loop has written it</source>
        <translation>第 {} 行读取 {} 时，循环尚未写入它</translation>
    </message>
    <message>
        <source>line {} uses {} at once, which need {}: {} more than {} has</source>
        <translation>第 {0} 行同时使用 {1}，共需 {2}：比 {4} 的容量多 {3}</translation>
    </message>
    <message>
        <source>line {} uses {} outside its owner, {}</source>
        <translation>第 {0} 行在其所属循环（{2}）之外使用了 {1}</translation>
    </message>
    <message>
        <source>line {} uses {} outside {}</source>
        <translation>第 {0} 行在 {2} 之外使用了 {1}</translation>
    </message>
    <message>
        <source>line {} writes {} only under a run-time condition, and line {} reads it where that may not hold</source>
        <translation>第 {} 行只在某个运行时条件下写入 {}，而第 {} 行读取它时该条件未必成立</translation>
    </message>
    <message>
        <source>line {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>line {}: error: {}</source>
        <translation>第 {} 行：错误：{}</translation>
    </message>
    <message>
        <source>line {}: {}</source>
        <translation>第 {} 行：{}</translation>
    </message>
    <message>
        <source>lines {} to {}</source>
        <translation>第 {} 至 {} 行</translation>
    </message>
    <message>
        <source>lines {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>lower the counts of {}</source>
        <translation>减少 {} 的副本数</translation>
    </message>
    <message>
        <source>lower {} to {}</source>
        <translation>把 {} 减为 {}</translation>
    </message>
    <message>
        <source>makes the TSCM queues and the other queues of L1 meet, by {}</source>
        <translation>使 TSCM 队列与 L1 的其他队列重叠 {}</translation>
    </message>
    <message>
        <source>math domain error</source>
        <translation>数学运算的参数超出定义域</translation>
    </message>
    <message>
        <source>math range error</source>
        <translation>数学运算结果超出范围</translation>
    </message>
    <message>
        <source>may take other bytes on each pass of its loop, and not all passes could be followed</source>
        <translation>在循环的每一轮中可能占用不同的字节，而未能跟踪所有轮次</translation>
    </message>
    <message>
        <source>memory planning is on: fresh space first, then the first freed block that fits</source>
        <translation>内存规划已开启：先用新空间，再用第一个放得下的已释放块</translation>
    </message>
    <message>
        <source>memory planning is on: some offsets are estimates, or differ from run to run</source>
        <translation>内存规划已开启：部分偏移是估计值，或每次运行都不同</translation>
    </message>
    <message>
        <source>min() or max() of an empty sequence</source>
        <translation>对空序列调用了 min() 或 max()</translation>
    </message>
    <message>
        <source>missing required argument &apos;{}&apos;</source>
        <translation>缺少必需的参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>move {} to {}</source>
        <translation>把 {} 移到 {}</translation>
    </message>
    <message>
        <source>move {}</source>
        <translation>移动 {}</translation>
    </message>
    <message>
        <source>moved</source>
        <translation>已移动</translation>
    </message>
    <message>
        <source>name &apos;{}&apos; is not defined</source>
        <translation>名称 &apos;{}&apos; 未定义</translation>
    </message>
    <message>
        <source>needed: give it with -D</source>
        <translation>必需：请用 -D 给出</translation>
    </message>
    <message>
        <source>negative shift count</source>
        <translation>移位的位数为负</translation>
    </message>
    <message>
        <source>neither side has a kernel {}</source>
        <translation>两侧都没有核函数 {}</translation>
    </message>
    <message>
        <source>neither side has a kernel</source>
        <translation>两侧都没有核函数</translation>
    </message>
    <message>
        <source>no accepted plan was found, so the source stays as it is</source>
        <translation>未找到能通过的方案，因此源码保持不变</translation>
    </message>
    <message>
        <source>no arrangement has room for every buffer</source>
        <translation>没有哪种排布能容下每个缓冲区</translation>
    </message>
    <message>
        <source>no arrangement that leaves {} in place has room for every buffer</source>
        <translation>在不移动 {} 的前提下，没有哪种排布能容下每个缓冲区</translation>
    </message>
    <message>
        <source>no buffer was found, but this is not followed, and may allocate</source>
        <translation>未找到缓冲区，但此处未能分析，且可能分配内存</translation>
    </message>
    <message>
        <source>no count</source>
        <translation>未声明副本数</translation>
    </message>
    <message>
        <source>no kernels</source>
        <translation>没有核函数</translation>
    </message>
    <message>
        <source>no loop can own the versions of {}</source>
        <translation>{} 的副本没有可用的所属循环</translation>
    </message>
    <message>
        <source>no loop that names it as its own uses it</source>
        <translation>声明拥有它的循环都没有使用它</translation>
    </message>
    <message>
        <source>no number in this file gives its value</source>
        <translation>此文件中没有哪个数值给出它的值</translation>
    </message>
    <message>
        <source>no offset</source>
        <translation>没有偏移</translation>
    </message>
    <message>
        <source>no one place knows all their buffers. Allocate those at the start of the launch</source>
        <translation>没有一个位置能引用到它们的全部缓冲区。请在启动的开头分配这些缓冲区</translation>
    </message>
    <message>
        <source>no pin moved or added</source>
        <translation>不移动也不新增固定项</translation>
    </message>
    <message>
        <source>no pin puts {} on the bytes of the alias {}</source>
        <translation>{} 与其别名 {} 没有固定在同一地址</translation>
    </message>
    <message>
        <source>no pins: an estimate, as the compiler may reuse space</source>
        <translation>无固定项：仅为估计值，编译器可能复用空间</translation>
    </message>
    <message>
        <source>no pins: end to end, in order of first use</source>
        <translation>无固定项：按首次使用的顺序首尾相接</translation>
    </message>
    <message>
        <source>no pins: side by side, in the order of their names</source>
        <translation>无固定项：按名称顺序并排放置</translation>
    </message>
    <message>
        <source>no pool</source>
        <translation>内存池之外</translation>
    </message>
    <message>
        <source>no room for {} ({}) in {}: the largest hole left is {}</source>
        <translation>{2} 中放不下 {0}（{1}）：剩下的最大空隙为 {3}</translation>
    </message>
    <message>
        <source>no room for {}</source>
        <translation>放不下 {}</translation>
    </message>
    <message>
        <source>no room</source>
        <translation>放不下</translation>
    </message>
    <message>
        <source>no such file or folder</source>
        <translation>没有这个文件或文件夹</translation>
    </message>
    <message>
        <source>no test gives the tiling data: to compute it on the host, give -D {}=8,64</source>
        <translation>没有测试给出 Tiling 数据：要在 Host 侧计算它，请给出 -D {}=8,64</translation>
    </message>
    <message>
        <source>no test gives values for {}, so that is not judged</source>
        <translation>没有测试给出 {} 上的取值，因此未对其作出判定</translation>
    </message>
    <message>
        <source>no wait orders two accesses of {}</source>
        <translation>对 {} 的两次访问之间缺少同步</translation>
    </message>
    <message>
        <source>no wait orders {} and a buffer on its bytes</source>
        <translation>{} 与共用其字节的缓冲区之间缺少同步</translation>
    </message>
    <message>
        <source>no</source>
        <translation>否</translation>
    </message>
    <message>
        <source>none can hold {} ({})</source>
        <translation>没有一个容得下 {}（{}）</translation>
    </message>
    <message>
        <source>none of these points is accepted; `sweep --fit` says why</source>
        <translation>这些取值点都未通过；`sweep --fit` 可说明原因</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>not all arguments converted during string formatting</source>
        <translation>格式化字符串时有参数未被用到</translation>
    </message>
    <message>
        <source>not checked</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>not enough arguments for format string</source>
        <translation>格式字符串的参数不足</translation>
    </message>
    <message>
        <source>not enough values to unpack (expected {}, got {})</source>
        <translation>要解包的值不足（应为 {} 个，实际为 {} 个）</translation>
    </message>
    <message>
        <source>not there</source>
        <translation>不存在</translation>
    </message>
    <message>
        <source>nothing can be compared: this source has lost the names, and tileplan has only estimates. Give the compiler&apos;s allocator log</source>
        <translation>无法比较：这份源码丢失了名字，而 tileplan 只有估计值。请给出编译器的分配器日志</translation>
    </message>
    <message>
        <source>nothing gives the template arguments of {}</source>
        <translation>没有任何地方给出 {} 的模板实参</translation>
    </message>
    <message>
        <source>nothing was saved: {}</source>
        <translation>未保存任何内容：{}</translation>
    </message>
    <message>
        <source>nothing was written, since it is not clear which source is meant</source>
        <translation>未写入任何内容，因为不清楚指的是哪个源文件</translation>
    </message>
    <message>
        <source>nothing was written. {}</source>
        <translation>未写入任何内容。{}</translation>
    </message>
    <message>
        <source>offset</source>
        <translation>偏移</translation>
    </message>
    <message>
        <source>on line {}</source>
        <translation>在第 {} 行</translation>
    </message>
    <message>
        <source>on {} this operator&apos;s kernel is {}</source>
        <translation>在 {} 上，此算子的核函数是 {}</translation>
    </message>
    <message>
        <source>one file is expected, but there are {}; `check --all` takes several</source>
        <translation>只应给出一个文件，但给出了 {}；`check --all` 可接受多个文件</translation>
    </message>
    <message>
        <source>one is at {}</source>
        <translation>其中一个位于 {}</translation>
    </message>
    <message>
        <source>one launch cannot stand inside another</source>
        <translation>一次启动不能位于另一次启动之内</translation>
    </message>
    <message>
        <source>one of {}</source>
        <translation>{} 之一</translation>
    </message>
    <message>
        <source>options that are parsed into an object</source>
        <translation>解析到某个对象中的选项</translation>
    </message>
    <message>
        <source>other branch</source>
        <translation>另一分支</translation>
    </message>
    <message>
        <source>other code</source>
        <translation>其他代码</translation>
    </message>
    <message>
        <source>owner loop</source>
        <translation>所属循环</translation>
    </message>
    <message>
        <source>padding</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>parameter</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>patch changes no file outside its working folder, so apply this in {}</source>
        <translation>patch 不会修改其工作文件夹之外的文件，因此请在 {} 中应用此补丁</translation>
    </message>
    <message>
        <source>permission denied</source>
        <translation>权限不足</translation>
    </message>
    <message>
        <source>pin {} at {} only</source>
        <translation>只保留 {} 在 {} 的固定</translation>
    </message>
    <message>
        <source>pin {} at {}</source>
        <translation>把 {} 固定在 {}</translation>
    </message>
    <message>
        <source>pin {}</source>
        <translation>固定 {}</translation>
    </message>
    <message>
        <source>pinned</source>
        <translation>已固定</translation>
    </message>
    <message>
        <source>pins need the scheduler</source>
        <translation>固定项需要调度器</translation>
    </message>
    <message>
        <source>placed by {}</source>
        <translation>由 {} 放置</translation>
    </message>
    <message>
        <source>pool &apos;{}&apos; is not one of {} on {}</source>
        <translation>{2} 上的 {1} 没有内存池 &apos;{0}&apos;</translation>
    </message>
    <message>
        <source>pool</source>
        <translation>内存池</translation>
    </message>
    <message>
        <source>pop from an empty set</source>
        <translation>对空集合调用了 pop</translation>
    </message>
    <message>
        <source>popitem(): dictionary is empty</source>
        <translation>popitem()：字典为空</translation>
    </message>
    <message>
        <source>present</source>
        <translation>是否存在</translation>
    </message>
    <message>
        <source>preset {}</source>
        <translation>预设 {}</translation>
    </message>
    <message>
        <source>problem</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>range</source>
        <translation>地址范围</translation>
    </message>
    <message>
        <source>range() arg 3 must not be zero</source>
        <translation>range() 的第 3 个参数不能为零</translation>
    </message>
    <message>
        <source>reaches {} below the bottom of L1</source>
        <translation>越过 L1 底部 {}</translation>
    </message>
    <message>
        <source>read-read</source>
        <translation>读-读</translation>
    </message>
    <message>
        <source>read-write</source>
        <translation>读-写</translation>
    </message>
    <message>
        <source>reading Ascend C needs Clang 19, and this tileplan was built without it: install libclang-19-dev, libclang-cpp19-dev and llvm-19-dev, and build again</source>
        <translation>读取 Ascend C 需要 Clang 19，而当前 tileplan 构建时未包含它：请安装 libclang-19-dev、libclang-cpp19-dev 和 llvm-19-dev，然后重新构建</translation>
    </message>
    <message>
        <source>reading Ascend C needs Clang 19, which could not be loaded ({}): install libclang-cpp19</source>
        <translation>读取 Ascend C 需要 Clang 19，但无法加载它（{}）：请安装 libclang-cpp19</translation>
    </message>
    <message>
        <source>reading Ascend C needs tileplan&apos;s Clang module, which is not installed: install the package tileplan-clang</source>
        <translation>读取 Ascend C 需要 tileplan 的 Clang 模块，但它尚未安装：请安装 tileplan-clang 软件包</translation>
    </message>
    <message>
        <source>reduce() of empty iterable with no initial value</source>
        <translation>对空的可迭代对象调用了 reduce()，且没有初始值</translation>
    </message>
    <message>
        <source>rejected</source>
        <translation>不通过</translation>
    </message>
    <message>
        <source>rejected: no plan fits</source>
        <translation>不通过：没有放得下的方案</translation>
    </message>
    <message>
        <source>removed</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>resized</source>
        <translation>大小改变</translation>
    </message>
    <message>
        <source>room</source>
        <translation>余量</translation>
    </message>
    <message>
        <source>round() to that many digits</source>
        <translation>保留这么多位的 round()</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>run: {}</source>
        <translation>运行：{}</translation>
    </message>
    <message>
        <source>scratch of {}</source>
        <translation>{} 的临时空间</translation>
    </message>
    <message>
        <source>self</source>
        <translation>self</translation>
    </message>
    <message>
        <source>shape has no axis</source>
        <translation>形状没有任何轴</translation>
    </message>
    <message>
        <source>shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>shorter</source>
        <translation>更短的列表</translation>
    </message>
    <message>
        <source>size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>slice step cannot be zero</source>
        <translation>切片的步长不能为零</translation>
    </message>
    <message>
        <source>some calls of {} may not have been judged: {}</source>
        <translation>{} 的部分调用可能未经判定：{}</translation>
    </message>
    <message>
        <source>some library calls use as scratch</source>
        <translation>被一些库调用用作临时空间</translation>
    </message>
    <message>
        <source>something with a length</source>
        <translation>有长度的对象</translation>
    </message>
    <message>
        <source>start</source>
        <translation>起始</translation>
    </message>
    <message>
        <source>stopped by</source>
        <translation>受限于</translation>
    </message>
    <message>
        <source>super() outside a method</source>
        <translation>在方法之外使用了 super()</translation>
    </message>
    <message>
        <source>syntax error: the source holds a null byte</source>
        <translation>语法有误：源码中含有空字节</translation>
    </message>
    <message>
        <source>syntax error: {}</source>
        <translation>语法有误：{}</translation>
    </message>
    <message>
        <source>takes {}, which is not a multiple of 32 B</source>
        <translation>占用 {}，不是 32 B 的整数倍</translation>
    </message>
    <message>
        <source>that depends on a value that is not known</source>
        <translation>这取决于一个未知的值</translation>
    </message>
    <message>
        <source>the CMake project is too long or too deep to follow</source>
        <translation>CMake 工程太长或嵌套太深，无法跟踪</translation>
    </message>
    <message>
        <source>the PTO back end puts it above the highest buffer</source>
        <translation>PTO 后端把它放在最高的缓冲区之上</translation>
    </message>
    <message>
        <source>the T.Parallel</source>
        <translation>该 T.Parallel</translation>
    </message>
    <message>
        <source>the TPipe</source>
        <translation>TPipe</translation>
    </message>
    <message>
        <source>the `order` and `stage` of T.Pipelined do not match its body</source>
        <translation>T.Pipelined 的 `order` 和 `stage` 与其循环体不匹配</translation>
    </message>
    <message>
        <source>the address now differs from {}, so what is asserted on {} no longer describes it</source>
        <translation>该地址现在与 {} 不同，因此 {} 的断言不再适用于它</translation>
    </message>
    <message>
        <source>the alias comment names {} and {}, which are in different pools</source>
        <translation>alias 注释提到的 {} 和 {} 位于不同的内存池</translation>
    </message>
    <message>
        <source>the argument must not be negative</source>
        <translation>参数不能为负</translation>
    </message>
    <message>
        <source>the argument {} of {}</source>
        <translation>{1} 的实参 {0}</translation>
    </message>
    <message>
        <source>the assertion depends on a type that is not known</source>
        <translation>该断言依赖一个未知的类型</translation>
    </message>
    <message>
        <source>the attribute &apos;{}&apos; of {}</source>
        <translation>{1} 的属性 &apos;{0}&apos;</translation>
    </message>
    <message>
        <source>the autotune configs</source>
        <translation>自动调优配置</translation>
    </message>
    <message>
        <source>the base or the metaclass of {}</source>
        <translation>{} 的基类或元类</translation>
    </message>
    <message>
        <source>the body of T.Pipelined is one statement to the compiler</source>
        <translation>在编译器看来，T.Pipelined 的循环体只有一条语句</translation>
    </message>
    <message>
        <source>the budget would not be lifted</source>
        <translation>预算限制不会被解除</translation>
    </message>
    <message>
        <source>the buffers need {}, {} more than {} has, so the top is passed by {}</source>
        <translation>这些缓冲区需要 {0}，比 {2} 的容量多 {1}，因此 {3} 超出了顶部</translation>
    </message>
    <message>
        <source>the build gives {} a second value</source>
        <translation>构建过程给了 {} 第二个值</translation>
    </message>
    <message>
        <source>the build is for {}, which is not known here, so this is drawn for {}: give --target</source>
        <translation>构建针对的是 {}，这里不认识该芯片，因此按 {} 绘制：请给出 --target</translation>
    </message>
    <message>
        <source>the build&apos;s target is not known</source>
        <translation>构建的目标芯片未知</translation>
    </message>
    <message>
        <source>the call is in the condition of a loop or an `else if`</source>
        <translation>该调用位于循环或 `else if` 的条件中</translation>
    </message>
    <message>
        <source>the call of {} could not be followed, and may allocate</source>
        <translation>无法跟踪对 {} 的调用，而它可能分配内存</translation>
    </message>
    <message>
        <source>the call on line {}</source>
        <translation>第 {} 行的调用</translation>
    </message>
    <message>
        <source>the code has more than 20,000 errors or unknown names</source>
        <translation>代码中的错误或未知名称超过 20,000 个</translation>
    </message>
    <message>
        <source>the code is nested too deeply</source>
        <translation>代码嵌套太深</translation>
    </message>
    <message>
        <source>the code is nested too deeply: the limit is {} levels</source>
        <translation>代码嵌套太深：上限为 {} 层</translation>
    </message>
    <message>
        <source>the code to copy by hand:</source>
        <translation>请手动复制以下代码：</translation>
    </message>
    <message>
        <source>the command block is not read</source>
        <translation>block 命令未被读取</translation>
    </message>
    <message>
        <source>the command {} is not read</source>
        <translation>命令 {} 未被读取</translation>
    </message>
    <message>
        <source>the command-line argument {}</source>
        <translation>命令行参数 {}</translation>
    </message>
    <message>
        <source>the comment `{}` must be added by hand</source>
        <translation>注释 `{}` 必须手动添加</translation>
    </message>
    <message>
        <source>the comment `{}` must be removed by hand</source>
        <translation>注释 `{}` 必须手动删除</translation>
    </message>
    <message>
        <source>the compiled code takes more than 512 MiB</source>
        <translation>编译后的代码超过 512 MiB</translation>
    </message>
    <message>
        <source>the compiler (estimated)</source>
        <translation>编译器（估计值）</translation>
    </message>
    <message>
        <source>the compiler cannot pipeline this loop on both the Cube and the vector cores</source>
        <translation>编译器无法同时在 Cube 核和 Vector 核上对此循环做流水化</translation>
    </message>
    <message>
        <source>the compiler crashes at a T.block with no operation in a pipelined loop</source>
        <translation>流水循环中不含任何操作的 T.block 会使编译器崩溃</translation>
    </message>
    <message>
        <source>the compiler drops the pin of {}</source>
        <translation>编译器会丢弃 {} 的固定项</translation>
    </message>
    <message>
        <source>the compiler drops the pins of {}</source>
        <translation>编译器会丢弃 {} 的固定项</translation>
    </message>
    <message>
        <source>the compiler gives {} {}, not {}</source>
        <translation>编译器给 {} 分配了 {}，而不是 {}</translation>
    </message>
    <message>
        <source>the compiler has a place for {}, and tileplan has none</source>
        <translation>编译器为 {} 安排了位置，而 tileplan 没有</translation>
    </message>
    <message>
        <source>the compiler inserts the waits itself</source>
        <translation>编译器会自行插入同步</translation>
    </message>
    <message>
        <source>the compiler loses the name {} when it pipelines this loop</source>
        <translation>编译器对此循环做流水化时会丢失名称 {}</translation>
    </message>
    <message>
        <source>the compiler made a layout, but tileplan expects it to stop with {}</source>
        <translation>编译器生成了布局，但 tileplan 预计它会因 {} 而停止</translation>
    </message>
    <message>
        <source>the compiler may put {} and {} on the same bytes</source>
        <translation>编译器可能把 {} 和 {} 放在相同的字节上</translation>
    </message>
    <message>
        <source>the compiler may put {} in {}, which {}</source>
        <translation>编译器可能把 {} 放在 {}，这些字节 {}</translation>
    </message>
    <message>
        <source>the compiler places arrays</source>
        <translation>数组由编译器放置</translation>
    </message>
    <message>
        <source>the compiler puts {} at {}, not at {}</source>
        <translation>编译器把 {} 放在 {}，而不是 {}</translation>
    </message>
    <message>
        <source>the compiler puts {} in {}, not in {}</source>
        <translation>编译器把 {} 放在 {}，而不是 {}</translation>
    </message>
    <message>
        <source>the compiler refuses the versions of {}: {}</source>
        <translation>编译器不允许 {} 使用多副本：{}</translation>
    </message>
    <message>
        <source>the compiler reorders the statements of a pipelined loop</source>
        <translation>编译器会重排流水循环中的语句</translation>
    </message>
    <message>
        <source>the compiler stopped at a fault that tileplan does not find: {}</source>
        <translation>编译器因一个 tileplan 未发现的错误而停止：{}</translation>
    </message>
    <message>
        <source>the compiler stops at a statement</source>
        <translation>编译器在某条语句处停止</translation>
    </message>
    <message>
        <source>the compiler&apos;s code uses {}, where tileplan has no buffer</source>
        <translation>编译器的代码使用了 {}，而 tileplan 在那里没有缓冲区</translation>
    </message>
    <message>
        <source>the compiler&apos;s flags here are not known</source>
        <translation>此处的编译选项未知</translation>
    </message>
    <message>
        <source>the compiler&apos;s output differs for {}</source>
        <translation>{} 与编译器的输出不一致</translation>
    </message>
    <message>
        <source>the constant on line {}</source>
        <translation>第 {} 行的常量</translation>
    </message>
    <message>
        <source>the copy to L1 on line {}</source>
        <translation>第 {} 行向 L1 的拷贝</translation>
    </message>
    <message>
        <source>the counts of a cache</source>
        <translation>缓存的计数</translation>
    </message>
    <message>
        <source>the decorator of {} cannot be read, and might change its arguments</source>
        <translation>无法读取 {} 的装饰器，而它可能改变其实参</translation>
    </message>
    <message>
        <source>the decorator {}</source>
        <translation>装饰器 {}</translation>
    </message>
    <message>
        <source>the default of {}</source>
        <translation>{} 的默认值</translation>
    </message>
    <message>
        <source>the definition of {} is never reached</source>
        <translation>始终没有执行到 {} 的定义</translation>
    </message>
    <message>
        <source>the definition</source>
        <translation>算子定义</translation>
    </message>
    <message>
        <source>the design has no parameter &apos;{}&apos;</source>
        <translation>设计稿没有参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>the design says so</source>
        <translation>设计稿如此指定</translation>
    </message>
    <message>
        <source>the disk is full</source>
        <translation>磁盘已满</translation>
    </message>
    <message>
        <source>the disk quota is used up</source>
        <translation>磁盘配额已用完</translation>
    </message>
    <message>
        <source>the dtype of {}</source>
        <translation>{} 的数据类型</translation>
    </message>
    <message>
        <source>the dtype {}</source>
        <translation>数据类型 {}</translation>
    </message>
    <message>
        <source>the edit would change more than the layout: {}</source>
        <translation>此修改改变的将不只是布局：{}</translation>
    </message>
    <message>
        <source>the edited file would fail: {}{}</source>
        <translation>修改后的文件将会出错：{}{}</translation>
    </message>
    <message>
        <source>the edits of {} are kept, but do not apply to this kernel</source>
        <translation>对 {} 的修改已保留，但不适用于此核函数</translation>
    </message>
    <message>
        <source>the elements of {}</source>
        <translation>{} 的元素</translation>
    </message>
    <message>
        <source>the embedded Python could not decode this file; save it as UTF-8</source>
        <translation>内嵌的 Python 无法解码此文件；请保存为 UTF-8</translation>
    </message>
    <message>
        <source>the expression</source>
        <translation>该表达式</translation>
    </message>
    <message>
        <source>the field &apos;{}&apos; must be {}</source>
        <translation>字段 &apos;{}&apos; 必须是 {}</translation>
    </message>
    <message>
        <source>the field &apos;{}&apos;: {}</source>
        <translation>字段 &apos;{}&apos;：{}</translation>
    </message>
    <message>
        <source>the field &apos;{}{}&apos; is missing</source>
        <translation>缺少字段 &apos;{}{}&apos;</translation>
    </message>
    <message>
        <source>the field &apos;{}{}&apos; is not known</source>
        <translation>未知的字段 &apos;{}{}&apos;</translation>
    </message>
    <message>
        <source>the file declares the encoding &apos;{}&apos;, which is unknown or not supported</source>
        <translation>此文件声明的编码 &apos;{}&apos; 未知或不受支持</translation>
    </message>
    <message>
        <source>the file has changed on disk since it was read; nothing was written</source>
        <translation>读取之后，磁盘上的文件已被改动；未写入任何内容</translation>
    </message>
    <message>
        <source>the file holds {} already. --overwrite replaces it</source>
        <translation>该文件中已有 {}。使用 --overwrite 可覆盖它</translation>
    </message>
    <message>
        <source>the file includes more than {} headers</source>
        <translation>此文件包含的头文件超过 {} 个</translation>
    </message>
    <message>
        <source>the file is UTF-16 or UTF-32, which the compiler cannot read either; save it as UTF-8</source>
        <translation>此文件是 UTF-16 或 UTF-32 编码，编译器同样无法读取；请保存为 UTF-8</translation>
    </message>
    <message>
        <source>the file is also built for {}</source>
        <translation>此文件还会针对 {} 构建</translation>
    </message>
    <message>
        <source>the file is also built with another header put first</source>
        <translation>此文件还会在最先包含另一个头文件的情况下构建</translation>
    </message>
    <message>
        <source>the file is also built with another {}</source>
        <translation>此文件还会以 {} 的另一个取值构建</translation>
    </message>
    <message>
        <source>the file is read-only; nothing was written</source>
        <translation>文件是只读的；未写入任何内容</translation>
    </message>
    <message>
        <source>the file is too large: the limit is {} MiB</source>
        <translation>文件太大：上限为 {} MiB</translation>
    </message>
    <message>
        <source>the file is too large: the limit is {} tokens</source>
        <translation>文件太大：上限为 {} 个记号</translation>
    </message>
    <message>
        <source>the file starts with a UTF-8 byte order mark, so its coding line must say exactly `utf-8`</source>
        <translation>此文件以 UTF-8 字节顺序标记开头，因此其编码声明必须恰好是 `utf-8`</translation>
    </message>
    <message>
        <source>the file system is read-only</source>
        <translation>文件系统是只读的</translation>
    </message>
    <message>
        <source>the file takes more than 5 seconds to compile</source>
        <translation>编译此文件需要超过 5 秒</translation>
    </message>
    <message>
        <source>the file&apos;s own check is against this plan: {}{}</source>
        <translation>文件自身的检查不接受此方案：{}{}</translation>
    </message>
    <message>
        <source>the flag {} is not read</source>
        <translation>选项 {} 未被读取</translation>
    </message>
    <message>
        <source>the flags in {} could not be read</source>
        <translation>无法读取 {} 中的选项</translation>
    </message>
    <message>
        <source>the folder {} has no CMakeLists.txt</source>
        <translation>文件夹 {} 中没有 CMakeLists.txt</translation>
    </message>
    <message>
        <source>the gemm on line {} reads it first, since its clear_accum is not the constant True</source>
        <translation>第 {} 行的 gemm 会先读取它，因为其 clear_accum 不是常量 True</translation>
    </message>
    <message>
        <source>the gemm on line {}</source>
        <translation>第 {} 行的 gemm</translation>
    </message>
    <message>
        <source>the generated code does not set up</source>
        <translation>未被生成的代码纳入管理</translation>
    </message>
    <message>
        <source>the headers are nested more than 200 deep</source>
        <translation>头文件嵌套超过 200 层</translation>
    </message>
    <message>
        <source>the host</source>
        <translation>Host 侧</translation>
    </message>
    <message>
        <source>the host&apos;s tiling key is not known, so this shows key {}</source>
        <translation>Host 侧的 TilingKey 未知，因此这里显示 TilingKey {}</translation>
    </message>
    <message>
        <source>the index of a buffer in a pool</source>
        <translation>位于内存池中的某个缓冲区的下标</translation>
    </message>
    <message>
        <source>the inverse of a flag</source>
        <translation>标志的取反</translation>
    </message>
    <message>
        <source>the kernel allocates more than {} buffers</source>
        <translation>核函数分配的缓冲区超过 {} 个</translation>
    </message>
    <message>
        <source>the kernel compiles only if the scheduler gives {} one version: {}</source>
        <translation>只有调度器给 {} 一个副本时，核函数才能编译：{}</translation>
    </message>
    <message>
        <source>the kernel could not be read: {}</source>
        <translation>无法读取核函数：{}</translation>
    </message>
    <message>
        <source>the kernel has more than {} launches</source>
        <translation>核函数的启动超过 {} 次</translation>
    </message>
    <message>
        <source>the kernel has no parameter &apos;{}&apos; to sweep</source>
        <translation>核函数没有可扫描的参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>the kernel has pins, but its pass_configs set {} to False</source>
        <translation>核函数有固定项，但其 pass_configs 把 {} 设成了 False</translation>
    </message>
    <message>
        <source>the kernel is missing</source>
        <translation>核函数缺失</translation>
    </message>
    <message>
        <source>the kernel is split between the AIVs</source>
        <translation>核函数是否拆分到两个 AIV 上</translation>
    </message>
    <message>
        <source>the kernel is too long to follow to its end</source>
        <translation>核函数太长，无法跟踪到底</translation>
    </message>
    <message>
        <source>the kernel is too long to record to its end</source>
        <translation>核函数太长，无法记录到底</translation>
    </message>
    <message>
        <source>the kernel needs more than {} buffers</source>
        <translation>核函数需要的缓冲区超过 {} 个</translation>
    </message>
    <message>
        <source>the kernel runs this, and it could not be read</source>
        <translation>核函数会运行此处，但它无法读取</translation>
    </message>
    <message>
        <source>the kernel shows no buffer, but {}</source>
        <translation>核函数中没有看到缓冲区，但 {}</translation>
    </message>
    <message>
        <source>the kernel</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>the keys of T.{} must be buffers, not {}</source>
        <translation>T.{} 的键必须是缓冲区，而不是 {}</translation>
    </message>
    <message>
        <source>the launch on line {}</source>
        <translation>第 {} 行的启动</translation>
    </message>
    <message>
        <source>the layout depends on something that is not known</source>
        <translation>布局取决于未知的内容</translation>
    </message>
    <message>
        <source>the layout needs a value for {}</source>
        <translation>布局需要 {} 的值</translation>
    </message>
    <message>
        <source>the layout of {} refuses its shape</source>
        <translation>{} 的布局不接受其形状</translation>
    </message>
    <message>
        <source>the layout would become undecided: {}{}</source>
        <translation>布局的结论将变为未定：{}{}</translation>
    </message>
    <message>
        <source>the layout would break: {}{}</source>
        <translation>布局将被破坏：{}{}</translation>
    </message>
    <message>
        <source>the limit on file size leaves no room for it</source>
        <translation>文件大小的限制容不下它</translation>
    </message>
    <message>
        <source>the local on line {}</source>
        <translation>第 {} 行变量</translation>
    </message>
    <message>
        <source>the loop is a body without braces</source>
        <translation>该循环是不带花括号的语句体</translation>
    </message>
    <message>
        <source>the loop on line {} has a break</source>
        <translation>第 {} 行的循环中有 break</translation>
    </message>
    <message>
        <source>the loop on line {} needs {} of {}, {} more than its budget: {}</source>
        <translation>第 {0} 行的循环需要 {2} 中的 {1}，超出预算 {3}：{4}</translation>
    </message>
    <message>
        <source>the loop on line {} uses it in several stages, which only a single owner may do</source>
        <translation>第 {} 行的循环在多个流水级中使用它，只有唯一的所属循环才可以这样做</translation>
    </message>
    <message>
        <source>the loop on line {} uses it in several stages, which the mode {} does not allow</source>
        <translation>第 {} 行的循环在多个流水级中使用它，{} 模式不允许这样做</translation>
    </message>
    <message>
        <source>the loop on line {}</source>
        <translation>第 {} 行的循环</translation>
    </message>
    <message>
        <source>the loops on lines {}</source>
        <translation>第 {} 行的循环</translation>
    </message>
    <message>
        <source>the macros and headers expand to more than 4,000,000 tokens</source>
        <translation>宏和头文件展开后超过 4,000,000 个记号</translation>
    </message>
    <message>
        <source>the map of T.annotate_buffer_versions is not known</source>
        <translation>T.annotate_buffer_versions 的映射表未知</translation>
    </message>
    <message>
        <source>the map of T.annotate_layout is not known</source>
        <translation>T.annotate_layout 的映射表未知</translation>
    </message>
    <message>
        <source>the map of T.{} is not known: {}</source>
        <translation>T.{} 的映射表未知：{}</translation>
    </message>
    <message>
        <source>the map that is kept</source>
        <translation>被保留的映射表</translation>
    </message>
    <message>
        <source>the memory planner finds no room in {} for {} ({}), which is first used on line {}</source>
        <translation>内存规划器在 {} 中找不到空间放 {}（{}），该缓冲区在第 {} 行首次使用</translation>
    </message>
    <message>
        <source>the memory planner gives {} no address</source>
        <translation>内存规划器不会给 {} 分配地址</translation>
    </message>
    <message>
        <source>the memory planner may find no room in {} for {} ({}), which is first used on line {}</source>
        <translation>内存规划器可能在 {} 中找不到空间放 {}（{}），该缓冲区在第 {} 行首次使用</translation>
    </message>
    <message>
        <source>the memory planner may put {} at {}, and then stops at the pin of {}</source>
        <translation>内存规划器可能把 {} 放在 {}，随后在 {} 的固定项处停止</translation>
    </message>
    <message>
        <source>the memory planner may try {} at {}, where {} is pinned, and finds no other room</source>
        <translation>内存规划器可能尝试把 {} 放在 {}，而 {} 固定在那里，它又找不到其他空间</translation>
    </message>
    <message>
        <source>the memory planner may try {} where a pin is, and find no other room</source>
        <translation>内存规划器可能尝试把 {} 放在固定项所在之处，且找不到其他空间</translation>
    </message>
    <message>
        <source>the memory planner puts {} at {}, and then stops at the pin of {}</source>
        <translation>内存规划器把 {} 放在 {}，随后在 {} 的固定项处停止</translation>
    </message>
    <message>
        <source>the memory planner tries {} at {}, where {} is pinned, and finds no other room</source>
        <translation>内存规划器尝试把 {} 放在 {}，而 {} 固定在那里，它又找不到其他空间</translation>
    </message>
    <message>
        <source>the mode iteration takes one owner loop, and it has several: {}</source>
        <translation>iteration 模式只允许一个所属循环，而它有多个：{}</translation>
    </message>
    <message>
        <source>the mode write_counter allows no break in its owner, the loop on line {}</source>
        <translation>write_counter 模式不允许其所属循环（第 {} 行）中出现 break</translation>
    </message>
    <message>
        <source>the mode write_counter needs a write, and it has none</source>
        <translation>write_counter 模式需要有写入，而它没有</translation>
    </message>
    <message>
        <source>the mode write_counter needs an owner loop, and {}</source>
        <translation>write_counter 模式需要所属循环，而 {}</translation>
    </message>
    <message>
        <source>the modules in sys</source>
        <translation>sys 中的模块</translation>
    </message>
    <message>
        <source>the name of a macro is not known</source>
        <translation>某个宏的名字未知</translation>
    </message>
    <message>
        <source>the name {} is taken already</source>
        <translation>名字 {} 已被占用</translation>
    </message>
    <message>
        <source>the new flag from {} to {} would take the id {}, which may be in use</source>
        <translation>新增的从 {} 到 {} 的同步标志将使用事件 ID {}，而它可能已被占用</translation>
    </message>
    <message>
        <source>the new text has a character that the file&apos;s encoding, {}, lacks</source>
        <translation>新文本中有文件的编码 {} 无法表示的字符</translation>
    </message>
    <message>
        <source>the number of cores</source>
        <translation>核数</translation>
    </message>
    <message>
        <source>the offset given for {} is not valid</source>
        <translation>给 {} 的偏移无效</translation>
    </message>
    <message>
        <source>the offset of {} is an IntImm, and T.{} takes only a Python int: put int(…) around it</source>
        <translation>{} 的偏移是 IntImm，而 T.{} 只接受 Python int：请用 int(…) 包住它</translation>
    </message>
    <message>
        <source>the offset of {} is computed from values that are not known, and would be replaced{}</source>
        <translation>{} 的偏移由未知的值计算得出，却将被替换{}</translation>
    </message>
    <message>
        <source>the offset of {} is {}, far past the end of any pool</source>
        <translation>{} 的偏移是 {}，远远超出任何内存池的末尾</translation>
    </message>
    <message>
        <source>the offset of {} is {}; it must be a constant integer of 0 or more</source>
        <translation>{} 的偏移是 {}；它必须是不小于 0 的整数常量</translation>
    </message>
    <message>
        <source>the offset of {} uses {}, which is assigned inside the prim_func</source>
        <translation>{} 的偏移用到了 {}，而它是在 prim_func 内部赋值的</translation>
    </message>
    <message>
        <source>the offset {}</source>
        <translation>位于偏移 {}</translation>
    </message>
    <message>
        <source>the operator {}</source>
        <translation>运算符 {}</translation>
    </message>
    <message>
        <source>the operator&apos;s definition has no combination with these types</source>
        <translation>算子定义中没有这些类型的组合</translation>
    </message>
    <message>
        <source>the order of a set</source>
        <translation>集合的顺序</translation>
    </message>
    <message>
        <source>the other {} ({} in all) cannot be shared out among them</source>
        <translation>其余 {}（共 {}）无法分配到这些空隙中</translation>
    </message>
    <message>
        <source>the output could not be written</source>
        <translation>无法写出输出内容</translation>
    </message>
    <message>
        <source>the output is too large: the limit is {} MiB</source>
        <translation>输出太大：上限为 {} MiB</translation>
    </message>
    <message>
        <source>the outputs of tvm.extern</source>
        <translation>tvm.extern 的输出</translation>
    </message>
    <message>
        <source>the package {} is not read</source>
        <translation>软件包 {} 未被读取</translation>
    </message>
    <message>
        <source>the parameter {}</source>
        <translation>参数 {}</translation>
    </message>
    <message>
        <source>the pin of {} is not known: {}</source>
        <translation>{} 的固定位置未知：{}</translation>
    </message>
    <message>
        <source>the plan adds {} before this line</source>
        <translation>方案会在这一行之前添加 {}</translation>
    </message>
    <message>
        <source>the plan is rejected, so nothing was exported; --force exports it all the same</source>
        <translation>方案不通过，因此未导出任何内容；使用 --force 可强制导出</translation>
    </message>
    <message>
        <source>the plan sets {} to {}, but {} has no such parameter</source>
        <translation>方案把 {} 设为 {}，但 {} 没有这个参数</translation>
    </message>
    <message>
        <source>the pool of {} has no budget that can be lifted</source>
        <translation>{} 所在的内存池没有可以解除的预算限制</translation>
    </message>
    <message>
        <source>the position of this tensor is not known</source>
        <translation>此张量的逻辑位置未知</translation>
    </message>
    <message>
        <source>the preprocessor refuses this line: {}</source>
        <translation>预处理器拒绝了这一行：{}</translation>
    </message>
    <message>
        <source>the reduction on line {}</source>
        <translation>第 {} 行的归约</translation>
    </message>
    <message>
        <source>the rest go first fit, in source order</source>
        <translation>其余的按源码顺序首次适配</translation>
    </message>
    <message>
        <source>the scope of an allocation is not known</source>
        <translation>某次分配的作用域未知</translation>
    </message>
    <message>
        <source>the scope of this buffer is not known</source>
        <translation>此缓冲区的作用域未知</translation>
    </message>
    <message>
        <source>the scope {} is not known to tileplan, so this buffer is not shown</source>
        <translation>tileplan 不认识作用域 {}，因此不显示此缓冲区</translation>
    </message>
    <message>
        <source>the script {} was not found</source>
        <translation>未找到脚本 {}</translation>
    </message>
    <message>
        <source>the script&apos;s name</source>
        <translation>脚本的名字</translation>
    </message>
    <message>
        <source>the shape of {} may have up to {} axes, and none below 0</source>
        <translation>{} 的形状最多有 {} 个轴，且各轴都不能小于 0</translation>
    </message>
    <message>
        <source>the shape of {}</source>
        <translation>{} 的形状</translation>
    </message>
    <message>
        <source>the size of the type {} is not known, so this address cannot be compared. Give the compiler&apos;s allocator log</source>
        <translation>类型 {} 的大小未知，因此无法比较此地址。请给出编译器的分配器日志</translation>
    </message>
    <message>
        <source>the size of {} is not known</source>
        <translation>{} 的大小未知</translation>
    </message>
    <message>
        <source>the source has no name for the compiler&apos;s own scratch</source>
        <translation>编译器自己的临时空间在源码中没有名字</translation>
    </message>
    <message>
        <source>the source is missing</source>
        <translation>源文件缺失</translation>
    </message>
    <message>
        <source>the target cannot be changed: {}</source>
        <translation>不能更改目标芯片：{}</translation>
    </message>
    <message>
        <source>the target links too many libraries to follow</source>
        <translation>该目标链接的库太多，无法跟踪</translation>
    </message>
    <message>
        <source>the templates are nested more than 1,024 deep</source>
        <translation>模板嵌套超过 1,024 层</translation>
    </message>
    <message>
        <source>the templates take more than 1,000,000 steps to instantiate</source>
        <translation>模板实例化超过 1,000,000 步</translation>
    </message>
    <message>
        <source>the test</source>
        <translation>该测试</translation>
    </message>
    <message>
        <source>the type of {} allocates, and could not be read</source>
        <translation>{} 的类型会分配内存，但无法读取</translation>
    </message>
    <message>
        <source>the variables of a class body</source>
        <translation>类体中的变量</translation>
    </message>
    <message>
        <source>the vendor&apos;s build decides {}</source>
        <translation>{} 由厂商的构建过程决定</translation>
    </message>
    <message>
        <source>the version count of {} is an IntImm, and only a Python int is taken: put int(…) around it</source>
        <translation>{} 的副本数是 IntImm，而这里只接受 Python int：请用 int(…) 包住它</translation>
    </message>
    <message>
        <source>the version count of {} is not known: {}</source>
        <translation>{} 的副本数未知：{}</translation>
    </message>
    <message>
        <source>the version entry of {} is not valid</source>
        <translation>{} 的副本条目无效</translation>
    </message>
    <message>
        <source>the working directory</source>
        <translation>工作目录</translation>
    </message>
    <message>
        <source>the {} comment has no effect: {}</source>
        <translation>{} 注释不起作用：{}</translation>
    </message>
    <message>
        <source>the {} comment names {}, which is no buffer of this kernel</source>
        <translation>{} 注释提到了 {}，而它不是此核函数的缓冲区</translation>
    </message>
    <message>
        <source>the {} layout needs a multiple of {} {}, not {}</source>
        <translation>{0} 布局要求 {2} 数是 {1} 的倍数，而不是 {3}</translation>
    </message>
    <message>
        <source>the {} layout needs two or more axes</source>
        <translation>{} 布局需要至少两个轴</translation>
    </message>
    <message>
        <source>the {} left in {} into a hole of {}</source>
        <translation>{1} 中剩余的 {0} 限定为一个 {2} 的空隙</translation>
    </message>
    <message>
        <source>the {} left in {} into holes of {}</source>
        <translation>{1} 中剩余的 {0} 分割成 {2} 的空隙</translation>
    </message>
    <message>
        <source>the {} of a constant</source>
        <translation>常量的 {}</translation>
    </message>
    <message>
        <source>the {} of {} is not known</source>
        <translation>{1} 的 {0} 未知</translation>
    </message>
    <message>
        <source>there are more than {} different calls</source>
        <translation>不同的调用超过 {} 种</translation>
    </message>
    <message>
        <source>there is no code &apos;{}&apos;; `tileplan explain` lists them all</source>
        <translation>没有问题代码 &apos;{}&apos;；`tileplan explain` 可列出全部代码</translation>
    </message>
    <message>
        <source>there is no dialect &apos;{}&apos;; there are {}</source>
        <translation>没有方言 &apos;{}&apos;；现有 {}</translation>
    </message>
    <message>
        <source>there is no kernel &apos;{}&apos; for {}</source>
        <translation>取值为 {1} 时没有核函数 &apos;{0}&apos;</translation>
    </message>
    <message>
        <source>there is no kernel &apos;{}&apos;</source>
        <translation>没有核函数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>there is no kernel &apos;{}&apos;; this file has {}</source>
        <translation>没有核函数 &apos;{}&apos;；此文件中有 {}</translation>
    </message>
    <message>
        <source>there is no kernel {} with these values</source>
        <translation>在这些取值下没有核函数 {}</translation>
    </message>
    <message>
        <source>there is no kernel {}</source>
        <translation>没有核函数 {}</translation>
    </message>
    <message>
        <source>there is no pool &apos;{}&apos;; there are {}</source>
        <translation>没有内存池 &apos;{}&apos;；现有 {}</translation>
    </message>
    <message>
        <source>there is no such file any more; nothing was written</source>
        <translation>该文件已不存在；未写入任何内容</translation>
    </message>
    <message>
        <source>these brackets are nested more than 256 deep</source>
        <translation>这些括号嵌套超过 256 层</translation>
    </message>
    <message>
        <source>they are not in one pool</source>
        <translation>它们不在同一个内存池中</translation>
    </message>
    <message>
        <source>they are the same buffer</source>
        <translation>它们是同一个缓冲区</translation>
    </message>
    <message>
        <source>this &apos;{}&apos; has no partner</source>
        <translation>这个 &apos;{}&apos; 没有与之配对的括号</translation>
    </message>
    <message>
        <source>this SIMT block takes 32 KiB of UB</source>
        <translation>这个 SIMT 块是否占用 UB 的 32 KiB</translation>
    </message>
    <message>
        <source>this attribute may make the compiler double a buffer</source>
        <translation>此属性可能使编译器对某个缓冲区做双缓冲</translation>
    </message>
    <message>
        <source>this call is no statement of the launch</source>
        <translation>此调用不是该启动中的语句</translation>
    </message>
    <message>
        <source>this call needs a line of its own</source>
        <translation>此调用需要独占一行</translation>
    </message>
    <message>
        <source>this class holds more than 100,000 members</source>
        <translation>此类的成员超过 100,000 个</translation>
    </message>
    <message>
        <source>this code is nested more than 2,000 levels deep</source>
        <translation>此代码嵌套超过 2,000 层</translation>
    </message>
    <message>
        <source>this comment ends in the byte of a backslash, so the next line was not read</source>
        <translation>此注释以反斜杠的字节结尾，因此下一行未被读取</translation>
    </message>
    <message>
        <source>this condition asks about a type that is not known</source>
        <translation>此条件查询了一个未知的类型</translation>
    </message>
    <message>
        <source>this constant takes more than 1,048,576 steps to compute</source>
        <translation>计算此常量需要超过 1,048,576 步</translation>
    </message>
    <message>
        <source>this constant takes more than 512 nested calls to compute</source>
        <translation>计算此常量需要超过 512 层嵌套调用</translation>
    </message>
    <message>
        <source>this could not be read: {}</source>
        <translation>无法读取此处：{}</translation>
    </message>
    <message>
        <source>this definition may allocate, and could not be read</source>
        <translation>此定义可能分配内存，但无法读取</translation>
    </message>
    <message>
        <source>this definition may change the kernel, and could not be read</source>
        <translation>此定义可能改变核函数，但无法读取</translation>
    </message>
    <message>
        <source>this dialect has no annotation for it</source>
        <translation>此方言没有相应的注解</translation>
    </message>
    <message>
        <source>this dialect has no way to pin</source>
        <translation>此方言无法固定缓冲区</translation>
    </message>
    <message>
        <source>this dialect&apos;s compiler refuses pins that share bytes</source>
        <translation>此方言的编译器不接受共用字节的固定项</translation>
    </message>
    <message>
        <source>this does not compile: {}</source>
        <translation>此处无法编译：{}</translation>
    </message>
    <message>
        <source>this expression is more than 2,000 operators deep</source>
        <translation>此表达式的运算符嵌套超过 2,000 层</translation>
    </message>
    <message>
        <source>this file could not be read: {}</source>
        <translation>无法读取此文件：{}</translation>
    </message>
    <message>
        <source>this file has no kernel for Ascend: nothing in it launches one or allocates on-chip memory</source>
        <translation>此文件中没有昇腾核函数：其中既没有启动核函数，也没有分配片上内存</translation>
    </message>
    <message>
        <source>this file has several kernels: {}; choose one with --kernel</source>
        <translation>此文件有多个核函数：{}；请用 --kernel 选择一个</translation>
    </message>
    <message>
        <source>this file is not in a git repository</source>
        <translation>此文件不在 git 仓库中</translation>
    </message>
    <message>
        <source>this file&apos;s TileLang kernels seem to be written for GPUs. If they are for an Ascend NPU, name their dialect with --dialect</source>
        <translation>此文件的 TileLang 核函数似乎是为 GPU 编写的。如果它们面向昇腾 NPU，请用 --dialect 指明方言</translation>
    </message>
    <message>
        <source>this file&apos;s kernels are written in {}, which tileplan does not read</source>
        <translation>此文件的核函数用 {} 编写，tileplan 不读取这种代码</translation>
    </message>
    <message>
        <source>this folder holds more than {} files: choose a smaller one</source>
        <translation>此文件夹中的文件超过 {} 个：请选择小一些的文件夹</translation>
    </message>
    <message>
        <source>this generated source is cut off: give the whole kernel, from `__global__` to its last brace</source>
        <translation>这份生成的源码被截断了：请给出整个核函数，从 `__global__` 到最后一个花括号</translation>
    </message>
    <message>
        <source>this goto</source>
        <translation>此 goto</translation>
    </message>
    <message>
        <source>this holds more than {} layouts and errors; give the part for one kernel</source>
        <translation>其中的布局和错误超过 {} 个；请只给出一个核函数的部分</translation>
    </message>
    <message>
        <source>this is a Jupyter notebook, which tileplan does not read: save its kernel as a .py file</source>
        <translation>这是 Jupyter 笔记本，tileplan 不读取这种文件：请把其中的核函数保存为 .py 文件</translation>
    </message>
    <message>
        <source>this is a binary file, not source text: it holds a zero byte</source>
        <translation>这是二进制文件，不是源码文本：其中含有值为零的字节</translation>
    </message>
    <message>
        <source>this is a folder, not a file</source>
        <translation>这是文件夹，不是文件</translation>
    </message>
    <message>
        <source>this is a pipe, a socket or a device, not a regular file</source>
        <translation>这是管道、套接字或设备，不是普通文件</translation>
    </message>
    <message>
        <source>this is empty, so there is nothing to compare with</source>
        <translation>此内容为空，因此没有可比较的对象</translation>
    </message>
    <message>
        <source>this is not a compiler&apos;s generated source, its allocator log, or one of its error messages about memory. It may also be cut off</source>
        <translation>这不是编译器生成的源码、分配器日志或关于内存的错误信息。它也可能被截断了</translation>
    </message>
    <message>
        <source>this is not a plan file, or it is damaged: {}</source>
        <translation>这不是方案文件，或者文件已损坏：{}</translation>
    </message>
    <message>
        <source>this is not a plan file: it holds no JSON object with a field &apos;format&apos;</source>
        <translation>这不是方案文件：其中没有带 &apos;format&apos; 字段的 JSON 对象</translation>
    </message>
    <message>
        <source>this is not a valid compilation database ({}): generate it again, or delete it</source>
        <translation>这不是有效的编译数据库（{}）：请重新生成或删除它</translation>
    </message>
    <message>
        <source>this is not followed, and may change a value that the layout depends on</source>
        <translation>此处未能分析，且可能改变布局所依赖的值</translation>
    </message>
    <message>
        <source>this is not followed, so the host gives only a part of the tiling data</source>
        <translation>无法分析此处的代码，因此只得到部分 Tiling 数据</translation>
    </message>
    <message>
        <source>this is {}</source>
        <translation>这是 {}</translation>
    </message>
    <message>
        <source>this kernel has more than {} buffers</source>
        <translation>此核函数的缓冲区超过 {} 个</translation>
    </message>
    <message>
        <source>this kernel is for TileLang&apos;s npuir back end, whose rules tileplan does not know</source>
        <translation>此核函数面向 TileLang 的 npuir 后端，tileplan 不了解该后端的规则</translation>
    </message>
    <message>
        <source>this kernel is written with PTO&apos;s tiles, which tileplan does not read</source>
        <translation>此核函数用 PTO 的 tile 编写，tileplan 不读取这种代码</translation>
    </message>
    <message>
        <source>this kind of `new`</source>
        <translation>这类 `new`</translation>
    </message>
    <message>
        <source>this kind of expression</source>
        <translation>这类表达式</translation>
    </message>
    <message>
        <source>this kind of initialiser</source>
        <translation>这类初始化器</translation>
    </message>
    <message>
        <source>this kind of statement</source>
        <translation>这类语句</translation>
    </message>
    <message>
        <source>this launch could not be read</source>
        <translation>无法读取这次启动</translation>
    </message>
    <message>
        <source>this line is not valid UTF-8; save the file as UTF-8, or name its true encoding on line 1, as in `# coding: gbk`</source>
        <translation>这一行不是有效的 UTF-8；请将文件保存为 UTF-8，或在第 1 行声明其实际编码，例如 `# coding: gbk`</translation>
    </message>
    <message>
        <source>this line is not valid {}, the encoding that the file declares</source>
        <translation>这一行不是有效的 {}（文件所声明的编码）</translation>
    </message>
    <message>
        <source>this link leads to no file</source>
        <translation>此链接没有指向任何文件</translation>
    </message>
    <message>
        <source>this log has no offsets: the compiler logs them only with memory planning on. Give its generated source</source>
        <translation>此日志中没有偏移：编译器只在开启内存规划时才记录偏移。请给出它生成的源码</translation>
    </message>
    <message>
        <source>this log is cut off: give each pool&apos;s part to its last line</source>
        <translation>此日志被截断了：请给出每个内存池的完整部分，直到其最后一行</translation>
    </message>
    <message>
        <source>this loop has more than {} different launches</source>
        <translation>此循环中不同的启动超过 {} 种</translation>
    </message>
    <message>
        <source>this may allocate from {}, and was not followed</source>
        <translation>此处可能从 {} 分配内存，但未能分析</translation>
    </message>
    <message>
        <source>this may allocate, and could not be read</source>
        <translation>此处可能分配内存，但无法读取</translation>
    </message>
    <message>
        <source>this may run a function that allocates, and was not followed</source>
        <translation>此处可能运行会分配内存的函数，但未能分析</translation>
    </message>
    <message>
        <source>this method allocates, and nothing here gives its template arguments</source>
        <translation>此方法会分配内存，但这里没有任何地方给出它的模板实参</translation>
    </message>
    <message>
        <source>this output is for another kernel: {} does not use {}</source>
        <translation>此输出属于另一个核函数：{} 不使用 {}</translation>
    </message>
    <message>
        <source>this output is for another kernel: {} has no buffer like {}</source>
        <translation>此输出属于另一个核函数：{} 没有与 {} 相符的缓冲区</translation>
    </message>
    <message>
        <source>this output is from the compiler of {}, but {} is written in {}</source>
        <translation>此输出来自 {} 的编译器，但 {} 是用 {} 编写的</translation>
    </message>
    <message>
        <source>this output shows none of the buffers of {}, so there is nothing to compare</source>
        <translation>此输出中没有 {} 的任何缓冲区，因此没有可比较的内容</translation>
    </message>
    <message>
        <source>this part of {} ends {} past its {}</source>
        <translation>{0} 的这一部分越界 {1}（它只有 {2}）</translation>
    </message>
    <message>
        <source>this plan file is damaged: {}</source>
        <translation>此方案文件已损坏：{}</translation>
    </message>
    <message>
        <source>this plan has format version {}, and this tileplan reads up to version {}: it needs a newer tileplan</source>
        <translation>此方案的格式版本为 {}，而当前 tileplan 最高只能读取版本 {}：需要更新的 tileplan</translation>
    </message>
    <message>
        <source>this plan&apos;s changes are for {0}, which is still there. For {1}, open {2} itself</source>
        <translation>此方案的修改针对 {0}，而它仍然存在。要查看 {1}，请直接打开 {2}</translation>
    </message>
    <message>
        <source>this reads {}; the operator also has {}</source>
        <translation>此处读取的是 {}；该算子还有 {}</translation>
    </message>
    <message>
        <source>this script could not be read: {}</source>
        <translation>无法读取此脚本：{}</translation>
    </message>
    <message>
        <source>this starts as UTF-16, but is not valid UTF-16; save it as UTF-8</source>
        <translation>此内容以 UTF-16 开头，但不是有效的 UTF-16；请保存为 UTF-8</translation>
    </message>
    <message>
        <source>this statement fails before it comes to its call ({})</source>
        <translation>此语句在执行到其中的调用之前就失败了（{}）</translation>
    </message>
    <message>
        <source>this test fills the tiling data by hand, perhaps for a larger chip than {}</source>
        <translation>此测试手动填写 Tiling 数据，针对的可能是比 {} 更大的芯片</translation>
    </message>
    <message>
        <source>this test has more than {} cases</source>
        <translation>此测试的用例超过 {} 个</translation>
    </message>
    <message>
        <source>this tileplan comment cannot be read</source>
        <translation>无法读取这条 tileplan 注释</translation>
    </message>
    <message>
        <source>this use of {}</source>
        <translation>{} 的这种用法</translation>
    </message>
    <message>
        <source>tightest</source>
        <translation>最紧张</translation>
    </message>
    <message>
        <source>tilelang-ascend drops the address map of a block that has a `T.Parallel` inside. Of the other blocks&apos; maps it keeps only one. It gives no message, and places the buffers as if they had no pins.</source>
        <translation>tilelang-ascend 会丢弃内含 `T.Parallel` 的块的地址映射表。其他块的映射表它也只保留一个。它不给出任何提示，并像没有固定项一样放置这些缓冲区。</translation>
    </message>
    <message>
        <source>tilelang-ascend stops if two buffers that are used have the same name. Its own scratch is named `tmp_ub`.</source>
        <translation>如果两个被使用的缓冲区同名，tilelang-ascend 就会停止。它自己的临时空间名为 `tmp_ub`。</translation>
    </message>
    <message>
        <source>tileplan cannot follow {}, and it may change the layout</source>
        <translation>tileplan 无法跟踪 {}，而它可能改变布局</translation>
    </message>
    <message>
        <source>tileplan does not find this fault.</source>
        <translation>tileplan 未发现此错误。</translation>
    </message>
    <message>
        <source>tileplan failed on this file: {}</source>
        <translation>tileplan 处理此文件时出错：{}</translation>
    </message>
    <message>
        <source>tileplan finds that this can happen.</source>
        <translation>tileplan 发现这种情况可能发生。</translation>
    </message>
    <message>
        <source>tileplan finds the same fault.</source>
        <translation>tileplan 发现了同样的错误。</translation>
    </message>
    <message>
        <source>tileplan finds this fault, but with other numbers.</source>
        <translation>tileplan 也发现了此错误，但数值不同。</translation>
    </message>
    <message>
        <source>tileplan</source>
        <translation>tileplan</translation>
    </message>
    <message>
        <source>to delete an array of objects</source>
        <translation>对对象数组的 delete</translation>
    </message>
    <message>
        <source>to judge all of its calls takes more than {} seconds</source>
        <translation>判定它的全部调用需要超过 {} 秒</translation>
    </message>
    <message>
        <source>to read all of its calls takes more than {} seconds</source>
        <translation>读取它的全部调用需要超过 {} 秒</translation>
    </message>
    <message>
        <source>too many values to unpack (expected {})</source>
        <translation>要解包的值太多（应为 {} 个）</translation>
    </message>
    <message>
        <source>top of the pool</source>
        <translation>内存池顶部</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true 或 false</translation>
    </message>
    <message>
        <source>two annotations of {} disagree</source>
        <translation>{} 的两条注解相互矛盾</translation>
    </message>
    <message>
        <source>two buffers are named {}</source>
        <translation>有两个缓冲区都叫 {}</translation>
    </message>
    <message>
        <source>two operands meet in a memory bank</source>
        <translation>两个操作数落在同一个 bank 中</translation>
    </message>
    <message>
        <source>two slices of up to {} × {}</source>
        <translation>两个最大为 {} × {} 的切片</translation>
    </message>
    <message>
        <source>type parameters</source>
        <translation>类型形参</translation>
    </message>
    <message>
        <source>type() of {}</source>
        <translation>对 {} 的 type()</translation>
    </message>
    <message>
        <source>undecided</source>
        <translation>未定</translation>
    </message>
    <message>
        <source>unhashable type: &apos;{}&apos;</source>
        <translation>不可哈希的类型：&apos;{}&apos;</translation>
    </message>
    <message>
        <source>unique</source>
        <translation>唯一的</translation>
    </message>
    <message>
        <source>unmatched &apos;{&apos; in a format string</source>
        <translation>格式字符串中有不配对的 &apos;{&apos;</translation>
    </message>
    <message>
        <source>unpinned buffers follow the highest pin</source>
        <translation>未固定的缓冲区排在最高的固定项之后</translation>
    </message>
    <message>
        <source>unpinned buffers start at 0, on top of the pins: pin all or none</source>
        <translation>未固定的缓冲区从 0 开始，会压在固定项上：要么全部固定，要么都不固定</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>unsupported operand type for {}: &apos;float&apos;</source>
        <translation>{} 不支持此操作数类型：&apos;float&apos;</translation>
    </message>
    <message>
        <source>unsupported operand type for {}: &apos;int&apos;</source>
        <translation>{} 不支持此操作数类型：&apos;int&apos;</translation>
    </message>
    <message>
        <source>unsupported operand types for {}</source>
        <translation>操作数类型不支持 {}</translation>
    </message>
    <message>
        <source>unused</source>
        <translation>未使用</translation>
    </message>
    <message>
        <source>value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>vector stack</source>
        <translation>向量栈</translation>
    </message>
    <message>
        <source>verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>versions &apos;{}&apos; is past the limit of {}</source>
        <translation>副本数 &apos;{}&apos; 超过了上限 {}</translation>
    </message>
    <message>
        <source>versions</source>
        <translation>副本数</translation>
    </message>
    <message>
        <source>waits for {} pair of buffers</source>
        <translation>为 {} 对缓冲区添加同步</translation>
    </message>
    <message>
        <source>waits for {} pairs of buffers</source>
        <translation>为 {} 对缓冲区添加同步</translation>
    </message>
    <message>
        <source>what a full cache keeps</source>
        <translation>已满的缓存所保留的内容</translation>
    </message>
    <message>
        <source>what a generator returns</source>
        <translation>生成器的返回值</translation>
    </message>
    <message>
        <source>what autotuning gives {}</source>
        <translation>自动调优给 {} 的值</translation>
    </message>
    <message>
        <source>what code that was not read passes</source>
        <translation>未被读取的代码传入的内容</translation>
    </message>
    <message>
        <source>what is done through a tensor&apos;s address is not followed</source>
        <translation>通过张量地址进行的操作未能分析</translation>
    </message>
    <message>
        <source>what is done with the array {} is not followed</source>
        <translation>对数组 {} 的操作未能分析</translation>
    </message>
    <message>
        <source>what the build makes of {} is not known</source>
        <translation>构建过程给 {} 的值未知</translation>
    </message>
    <message>
        <source>whether the entry for {} applies is not known without a value for {}</source>
        <translation>没有 {1} 的值，就无法确定 {0} 的条目是否生效</translation>
    </message>
    <message>
        <source>whether the pool fits depends on the compiler</source>
        <translation>内存池是否放得下取决于编译器</translation>
    </message>
    <message>
        <source>whether the pool fits depends on the scheduler</source>
        <translation>内存池是否放得下取决于调度器</translation>
    </message>
    <message>
        <source>whether two equal numbers are one object</source>
        <translation>两个相等的数是否为同一个对象</translation>
    </message>
    <message>
        <source>whether {} fits depends on the version count that the scheduler picks for {}</source>
        <translation>{} 是否放得下，取决于调度器为 {} 选定的副本数</translation>
    </message>
    <message>
        <source>with the compiler&apos;s own, the kernel has more than {} buffers</source>
        <translation>加上编译器自己的缓冲区，核函数的缓冲区超过 {} 个</translation>
    </message>
    <message>
        <source>with threads=2 each vector core holds half of the first axis</source>
        <translation>threads=2 时每个 Vector 核各存放第一个轴的一半</translation>
    </message>
    <message>
        <source>with {}</source>
        <translation>取值 {}</translation>
    </message>
    <message>
        <source>would fit</source>
        <translation>这样可放下</translation>
    </message>
    <message>
        <source>write-write</source>
        <translation>写-写</translation>
    </message>
    <message>
        <source>written</source>
        <translation>已写入</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>zip() arguments differ in length</source>
        <translation>zip() 各参数的长度不同</translation>
    </message>
    <message>
        <source>{0} and {1}</source>
        <translation>{0}，并 {1}</translation>
    </message>
    <message>
        <source>{0} has no pin, and unpinned buffers in {1} start at 0 whatever is pinned there: pin all of {1} or none.</source>
        <translation>{0} 没有固定，而 {1} 中未固定的缓冲区总是从 0 开始，不管那里固定了什么：{1} 要么全部固定，要么都不固定。</translation>
    </message>
    <message>
        <source>{0} on line {1}</source>
        <translation>{0}（第 {1} 行）</translation>
    </message>
    <message>
        <source>{0} {1}</source>
        <translation>{0}{1}</translation>
    </message>
    <message>
        <source>{0}, {1}</source>
        <translation>{0}、{1}</translation>
    </message>
    <message>
        <source>{} &apos;{}&apos; comes to {}, and must be at least 1</source>
        <translation>{} &apos;{}&apos; 的值为 {}，而它至少应为 1</translation>
    </message>
    <message>
        <source>{} &apos;{}&apos;: {}</source>
        <translation>{} &apos;{}&apos;：{}</translation>
    </message>
    <message>
        <source>{} (1 to {})</source>
        <translation>{}（1 到 {}）</translation>
    </message>
    <message>
        <source>{} (fixes {} only)</source>
        <translation>{}（只修复 {}）</translation>
    </message>
    <message>
        <source>{} (not proven largest)</source>
        <translation>{}（未证明是最大值）</translation>
    </message>
    <message>
        <source>{} (undecided)</source>
        <translation>{}（未定）</translation>
    </message>
    <message>
        <source>{} (was {})</source>
        <translation>{}（原为 {}）</translation>
    </message>
    <message>
        <source>{} ({} × {})</source>
        <translation>{}（{} × {}）</translation>
    </message>
    <message>
        <source>{} ({} of it scratch that the source does not show)</source>
        <translation>{}（其中 {} 是源码中看不到的临时空间）</translation>
    </message>
    <message>
        <source>{} ({} {}) cannot be laid out: {}</source>
        <translation>无法排布 {}（{} {}）：{}</translation>
    </message>
    <message>
        <source>{} ({}) has no constant, positive size</source>
        <translation>{}（{}）的大小不是正的常量</translation>
    </message>
    <message>
        <source>{} ({}) has {}</source>
        <translation>{}（{}）{}</translation>
    </message>
    <message>
        <source>{} ({})</source>
        <translation>{}（{}）</translation>
    </message>
    <message>
        <source>{} ({}): {}</source>
        <translation>{}（{}）：{}</translation>
    </message>
    <message>
        <source>{} = {}</source>
        <translation>{} = {}</translation>
    </message>
    <message>
        <source>{} Say which is meant with --source.</source>
        <translation>{}请用 --source 指明是哪一个。</translation>
    </message>
    <message>
        <source>{} a multiple of {}</source>
        <translation>{} 为 {} 的倍数</translation>
    </message>
    <message>
        <source>{} accepted with warnings</source>
        <translation>{} 个通过但有警告</translation>
    </message>
    <message>
        <source>{} accepted</source>
        <translation>{} 个通过</translation>
    </message>
    <message>
        <source>{} added</source>
        <translation>{} 个新增</translation>
    </message>
    <message>
        <source>{} alone is {} larger than {}</source>
        <translation>仅 {0} 就比 {2} 大 {1}</translation>
    </message>
    <message>
        <source>{} alone would need {}</source>
        <translation>仅 {} 就需要 {}</translation>
    </message>
    <message>
        <source>{} also goes into addresses on {}, which this kernel does not reach; they move with it</source>
        <translation>{} 还参与计算 {} 的地址，此核函数不会执行到那里；那些地址会随之移动</translation>
    </message>
    <message>
        <source>{} and {} are used</source>
        <translation>使用 {} 和 {}</translation>
    </message>
    <message>
        <source>{} and {} cannot be tied with `{}`: {}</source>
        <translation>{} 和 {} 不能用 `{}` 关联：{}</translation>
    </message>
    <message>
        <source>{} and {}</source>
        <translation>{} 和 {}</translation>
    </message>
    <message>
        <source>{} are pinned in place too: unpinned buffers in {} may run into its pins.</source>
        <translation>{} 也已固定在原位：{} 中未固定的缓冲区可能与其中的固定项重叠。</translation>
    </message>
    <message>
        <source>{} are refilled in turn in one half of L1</source>
        <translation>{}，二者在 L1 的同一半区轮流填充</translation>
    </message>
    <message>
        <source>{} asks for {} versions and gets 1</source>
        <translation>{} 要求 {} 个副本，但只得到 1 个</translation>
    </message>
    <message>
        <source>{} asks for {}, and {}, whose range it shares, has {}</source>
        <translation>{} 要求 {}，而与它共用地址范围的 {} 只有 {}</translation>
    </message>
    <message>
        <source>{} at {} and {} at {}</source>
        <translation>{} 位于 {}，{} 位于 {}</translation>
    </message>
    <message>
        <source>{} at {}</source>
        <translation>{} 位于 {}</translation>
    </message>
    <message>
        <source>{} before {} in an earlier pass</source>
        <translation>在先前迭代的 {1} 之前，{0}</translation>
    </message>
    <message>
        <source>{} before {}</source>
        <translation>在 {1} 之前，{0}</translation>
    </message>
    <message>
        <source>{} buffer that takes its address from it</source>
        <translation>地址由它推出的 {} 个缓冲区</translation>
    </message>
    <message>
        <source>{} buffer</source>
        <translation>{} 个缓冲区</translation>
    </message>
    <message>
        <source>{} buffers that take their addresses from it</source>
        <translation>地址由它推出的 {} 个缓冲区</translation>
    </message>
    <message>
        <source>{} buffers</source>
        <translation>{} 个缓冲区</translation>
    </message>
    <message>
        <source>{} call</source>
        <translation>{} 次调用</translation>
    </message>
    <message>
        <source>{} calls</source>
        <translation>{} 次调用</translation>
    </message>
    <message>
        <source>{} cannot be changed: {}</source>
        <translation>不能更改 {}：{}</translation>
    </message>
    <message>
        <source>{} cannot be declared: its size is not known</source>
        <translation>无法声明 {}：它的大小未知</translation>
    </message>
    <message>
        <source>{} cannot be evaluated, and might allocate buffers, or annotate or touch those it is given</source>
        <translation>无法对 {} 求值，它可能分配缓冲区，也可能注解或访问传给它的缓冲区</translation>
    </message>
    <message>
        <source>{} cannot be evaluated, and might allocate or annotate buffers</source>
        <translation>无法对 {} 求值，它可能分配缓冲区或给缓冲区加注解</translation>
    </message>
    <message>
        <source>{} cannot be freed: in this dialect the source gives every address</source>
        <translation>不能取消固定 {}：在此方言中，每个地址都由源码给出</translation>
    </message>
    <message>
        <source>{} cannot be given a count: {}</source>
        <translation>不能给 {} 指定副本数：{}</translation>
    </message>
    <message>
        <source>{} cannot be pinned: {}</source>
        <translation>不能固定 {}：{}</translation>
    </message>
    <message>
        <source>{} cannot be read, and is given the builder, so it may allocate</source>
        <translation>{} 无法读取，而构建器被传给了它，因此它可能分配内存</translation>
    </message>
    <message>
        <source>{} cannot be read: {}</source>
        <translation>{} 无法读取：{}</translation>
    </message>
    <message>
        <source>{} cannot be written in Ascend C: {}</source>
        <translation>{} 无法用 Ascend C 写出：{}</translation>
    </message>
    <message>
        <source>{} cannot have {} versions: a count is from 1 to {}</source>
        <translation>{} 不能有 {} 个副本：副本数应为 1 到 {}</translation>
    </message>
    <message>
        <source>{} column pads to {}</source>
        <translation>{} 列填充到 {} 列</translation>
    </message>
    <message>
        <source>{} columns pad to {}</source>
        <translation>{} 列填充到 {} 列</translation>
    </message>
    <message>
        <source>{} computes {} itself, as `{}`, so -D cannot set it</source>
        <translation>{} 自行计算 {}（即 `{}`），因此不能用 -D 设置它</translation>
    </message>
    <message>
        <source>{} computes {} itself, so -D cannot set it</source>
        <translation>{} 自行计算 {}，因此不能用 -D 设置它</translation>
    </message>
    <message>
        <source>{} could not be read</source>
        <translation>无法读取 {}</translation>
    </message>
    <message>
        <source>{} difference</source>
        <translation>{} 处差异</translation>
    </message>
    <message>
        <source>{} differences</source>
        <translation>{} 处差异</translation>
    </message>
    <message>
        <source>{} differs between chips, and this shows {}</source>
        <translation>{} 因芯片而异，这里按 {} 显示</translation>
    </message>
    <message>
        <source>{} does not lie with its alias</source>
        <translation>{} 与其别名不在同一位置</translation>
    </message>
    <message>
        <source>{} does not start at a multiple of {}</source>
        <translation>{} 的起点不是 {} 的整数倍</translation>
    </message>
    <message>
        <source>{} does not start at the pool&apos;s alignment</source>
        <translation>{} 的起点不满足内存池的对齐要求</translation>
    </message>
    <message>
        <source>{} element</source>
        <translation>{} 个元素</translation>
    </message>
    <message>
        <source>{} elements</source>
        <translation>{} 个元素</translation>
    </message>
    <message>
        <source>{} ends past the end of its pool</source>
        <translation>{} 超出了内存池的末尾</translation>
    </message>
    <message>
        <source>{} ends {} past the end of {}</source>
        <translation>{0} 超出 {2} 的末尾 {1}</translation>
    </message>
    <message>
        <source>{} ends {} past the top of {} at {}</source>
        <translation>{0} 超出 {2} 的顶部（{3}）{1}</translation>
    </message>
    <message>
        <source>{} error</source>
        <translation>{} 个错误</translation>
    </message>
    <message>
        <source>{} errors</source>
        <translation>{} 个错误</translation>
    </message>
    <message>
        <source>{} excludes {}</source>
        <translation>{} 不能与 {} 同用</translation>
    </message>
    <message>
        <source>{} falls back to 1 version: no loop owns it</source>
        <translation>{} 退回到 1 个副本：它没有所属循环</translation>
    </message>
    <message>
        <source>{} file</source>
        <translation>{} 个文件</translation>
    </message>
    <message>
        <source>{} files</source>
        <translation>{} 个文件</translation>
    </message>
    <message>
        <source>{} fits already.</source>
        <translation>{} 已经放得下。</translation>
    </message>
    <message>
        <source>{} fits only if the compiler reuses space: end to end it takes {}, {} too much</source>
        <translation>只有编译器复用空间，{} 才放得下：首尾相接需要 {}，多出 {}</translation>
    </message>
    <message>
        <source>{} fits only if the compiler reuses {}: side by side, {} passes the top at {}</source>
        <translation>只有编译器复用 {1}，{0} 才放得下：并排放置时，{2} 会超出位于 {3} 的顶部</translation>
    </message>
    <message>
        <source>{} fits with {}; no plan needs fewer.</source>
        <translation>{} 可以放下，需要 {}；没有改动更少的方案。</translation>
    </message>
    <message>
        <source>{} fits with {}; this is not proven least.</source>
        <translation>{} 可以放下，需要 {}；未证明这是最少的改动。</translation>
    </message>
    <message>
        <source>{} from {} before the start of {}</source>
        <translation>{0} 的位置始于 {2} 起点之前 {1}</translation>
    </message>
    <message>
        <source>{} gets more than {}</source>
        <translation>{} 是否会得到超过 {}</translation>
    </message>
    <message>
        <source>{} goes with --diff or --write</source>
        <translation>{} 需要配合 --diff 或 --write</translation>
    </message>
    <message>
        <source>{} has a pin, so every buffer in it needs a constant size, pinned or not.</source>
        <translation>{} 中有固定项，因此其中每个缓冲区无论是否固定，大小都必须是常量。</translation>
    </message>
    <message>
        <source>{} has a size only at run time</source>
        <translation>{} 的大小要到运行时才确定</translation>
    </message>
    <message>
        <source>{} has a size that is not allowed</source>
        <translation>{} 的大小不合法</translation>
    </message>
    <message>
        <source>{} has bytes enough, but {}, given that {} cannot be pinned.</source>
        <translation>{0} 的字节数足够，但由于 {2} 不能固定，{1}。</translation>
    </message>
    <message>
        <source>{} has bytes enough, but {}.</source>
        <translation>{} 的字节数足够，但 {}。</translation>
    </message>
    <message>
        <source>{} has elements of {} bits, and {} of {}; a view of a matrix must keep their width</source>
        <translation>{} 的元素为 {} 位，而 {} 的为 {} 位；矩阵的视图必须保持元素位宽不变</translation>
    </message>
    <message>
        <source>{} has more than {} versions, which is past tileplan&apos;s limit</source>
        <translation>{} 的副本超过 {} 个，超出了 tileplan 的上限</translation>
    </message>
    <message>
        <source>{} has no buffer &apos;{}&apos;; it has {}</source>
        <translation>{} 中没有缓冲区 &apos;{}&apos;；现有缓冲区：{}</translation>
    </message>
    <message>
        <source>{} has no buffer in a pool &apos;{}&apos;</source>
        <translation>{} 在内存池 &apos;{}&apos; 中没有缓冲区</translation>
    </message>
    <message>
        <source>{} has no call {}</source>
        <translation>{} 没有调用 {}</translation>
    </message>
    <message>
        <source>{} has no offset</source>
        <translation>{} 没有偏移</translation>
    </message>
    <message>
        <source>{} has no parameter, constant or unknown value named {}</source>
        <translation>{} 没有名为 {} 的参数、常量或未知值</translation>
    </message>
    <message>
        <source>{} has no room for {} more buffers, from {} on</source>
        <translation>{0} 中还有 {1} 个缓冲区放不下，从 {2} 开始</translation>
    </message>
    <message>
        <source>{} has no source to write to.</source>
        <translation>{} 没有可写入的源文件。</translation>
    </message>
    <message>
        <source>{} has no source to write to; export its code instead</source>
        <translation>{} 没有可写入的源文件；请改为导出它的代码</translation>
    </message>
    <message>
        <source>{} has the mode write_counter, which needs a count</source>
        <translation>{} 的模式是 write_counter，该模式需要副本数</translation>
    </message>
    <message>
        <source>{} has the mode write_counter, which needs a count, as in (2, &quot;write_counter&quot;)</source>
        <translation>{} 的模式是 write_counter，该模式需要副本数，例如 (2, &quot;write_counter&quot;)</translation>
    </message>
    <message>
        <source>{} has the version count {}; it must be a constant integer of 1 or more</source>
        <translation>{} 的副本数是 {}；它必须是不小于 1 的整数常量</translation>
    </message>
    <message>
        <source>{} has the version mode {}; the modes are auto, iteration, counter and write_counter</source>
        <translation>{} 的副本模式是 {}；可用的模式有 auto、iteration、counter 和 write_counter</translation>
    </message>
    <message>
        <source>{} have a {} bank conflict in {}</source>
        <translation>{0}，二者在 {2} 中存在 {1} bank 冲突</translation>
    </message>
    <message>
        <source>{} hint</source>
        <translation>{} 个提示</translation>
    </message>
    <message>
        <source>{} hints</source>
        <translation>{} 个提示</translation>
    </message>
    <message>
        <source>{} holes of {}</source>
        <translation>{} 个 {} 的空隙</translation>
    </message>
    <message>
        <source>{} holes, the largest of {}</source>
        <translation>{} 个空隙，最大的为 {}</translation>
    </message>
    <message>
        <source>{} in {}</source>
        <translation>{1} 中的 {0}</translation>
    </message>
    <message>
        <source>{} in {}, among {} in all</source>
        <translation>{1} 中 {0}，共涉及 {2}</translation>
    </message>
    <message>
        <source>{} in {}: {}</source>
        <translation>{1} 中共 {0}：{2}</translation>
    </message>
    <message>
        <source>{} is a scale-factor handle, so it cannot be pinned</source>
        <translation>{} 是缩放因子句柄，因此不能固定</translation>
    </message>
    <message>
        <source>{} is also the name of the compiler&apos;s scratch for {}</source>
        <translation>{} 也是编译器为 {} 准备的临时空间的名字</translation>
    </message>
    <message>
        <source>{} is first used</source>
        <translation>首次使用 {}</translation>
    </message>
    <message>
        <source>{} is free, but the pins cut it into {}.</source>
        <translation>空闲空间有 {}，但被固定项分割成了 {}。</translation>
    </message>
    <message>
        <source>{} is given the TPipe, and what it takes from it is not shown</source>
        <translation>TPipe 被传给了 {}，它从中取用的内存未显示</translation>
    </message>
    <message>
        <source>{} is given the version count {} on line {}, and then {}</source>
        <translation>{0} 的副本数在第 {2} 行被设为 {1}，之后又被设为 {3}</translation>
    </message>
    <message>
        <source>{} is given the version mode {} on line {}, and then {}</source>
        <translation>{0} 的副本模式在第 {2} 行被设为 {1}，之后又被设为 {3}</translation>
    </message>
    <message>
        <source>{} is in L1, and has only one axis</source>
        <translation>{} 位于 L1，却只有一个轴</translation>
    </message>
    <message>
        <source>{} is in no on-chip pool, so it cannot be pinned</source>
        <translation>{} 不在任何片上内存池中，因此不能固定</translation>
    </message>
    <message>
        <source>{} is in no pool, so it cannot be pinned</source>
        <translation>{} 不在任何内存池中，因此不能固定</translation>
    </message>
    <message>
        <source>{} is in {}, where TileLang allocates nothing</source>
        <translation>{} 位于 {}，而 TileLang 不在那里分配内存</translation>
    </message>
    <message>
        <source>{} is in {}, where tilelang-ascend allocates nothing</source>
        <translation>{} 位于 {}，而 tilelang-ascend 不在那里分配内存</translation>
    </message>
    <message>
        <source>{} is laid out in its order already.</source>
        <translation>{} 已经按其顺序排布好了。</translation>
    </message>
    <message>
        <source>{} is last used</source>
        <translation>末次使用 {}</translation>
    </message>
    <message>
        <source>{} is not a dtype</source>
        <translation>{} 不是数据类型</translation>
    </message>
    <message>
        <source>{} is not a valid {}</source>
        <translation>{} 不是有效的 {}</translation>
    </message>
    <message>
        <source>{} is not an expression</source>
        <translation>{} 不是表达式</translation>
    </message>
    <message>
        <source>{} is not an offset</source>
        <translation>{} 不是有效的偏移</translation>
    </message>
    <message>
        <source>{} is not followed</source>
        <translation>{} 未能分析</translation>
    </message>
    <message>
        <source>{} is not in the compiler&apos;s output</source>
        <translation>编译器的输出中没有 {}</translation>
    </message>
    <message>
        <source>{} is not in the sequence</source>
        <translation>{} 不在序列中</translation>
    </message>
    <message>
        <source>{} is only in the compiler&apos;s output</source>
        <translation>{} 只出现在编译器的输出中</translation>
    </message>
    <message>
        <source>{} is over by {}: {}, and it has {}.</source>
        <translation>{} 超出 {}：{}，而它只有 {}。</translation>
    </message>
    <message>
        <source>{} is pinned at {} on line {}, and again at {}</source>
        <translation>{0} 在第 {2} 行固定于 {1}，又再次固定于 {3}</translation>
    </message>
    <message>
        <source>{} is pinned at {} on line {}, and, as {}, at {}</source>
        <translation>{0} 在第 {2} 行固定于 {1}，又以 {3} 的名义固定于 {4}</translation>
    </message>
    <message>
        <source>{} is pinned but has no version count</source>
        <translation>{} 已固定，但没有副本数</translation>
    </message>
    <message>
        <source>{} is pinned in place too: unpinned buffers in {} may run into its pins.</source>
        <translation>{} 也已固定在原位：{} 中未固定的缓冲区可能与其中的固定项重叠。</translation>
    </message>
    <message>
        <source>{} is pinned on line {}, and again here</source>
        <translation>{} 已在第 {} 行固定，此处再次固定</translation>
    </message>
    <message>
        <source>{} is pinned with a mode, but no count</source>
        <translation>{} 已固定，但只有模式而没有副本数</translation>
    </message>
    <message>
        <source>{} is pinned with no version count</source>
        <translation>{} 已固定，但没有副本数</translation>
    </message>
    <message>
        <source>{} is pinned with {} versions, but the scheduler can give it only 1</source>
        <translation>{} 按 {} 个副本固定，但调度器只能给它 1 个</translation>
    </message>
    <message>
        <source>{} is pinned, but its versions entry is the mode &quot;{}&quot; with no count</source>
        <translation>{} 已固定，但它的副本条目只有模式 &quot;{}&quot;，没有副本数</translation>
    </message>
    <message>
        <source>{} is read and {} is written</source>
        <translation>读取 {} 并写入 {}</translation>
    </message>
    <message>
        <source>{} is read</source>
        <translation>读取 {}</translation>
    </message>
    <message>
        <source>{} is rejected: {}</source>
        <translation>{} 不通过：{}</translation>
    </message>
    <message>
        <source>{} is required</source>
        <translation>必须给出 {}</translation>
    </message>
    <message>
        <source>{} is swept twice</source>
        <translation>{} 被扫描了两次</translation>
    </message>
    <message>
        <source>{} is too long or too deep to follow to its end</source>
        <translation>{} 太长或嵌套太深，无法跟踪到底</translation>
    </message>
    <message>
        <source>{} is too small as scratch</source>
        <translation>{} 用作临时空间太小</translation>
    </message>
    <message>
        <source>{} is undecided: {}</source>
        <translation>{} 的结论未定：{}</translation>
    </message>
    <message>
        <source>{} is used or dropped</source>
        <translation>{} 会被使用还是被丢弃</translation>
    </message>
    <message>
        <source>{} is used</source>
        <translation>使用 {}</translation>
    </message>
    <message>
        <source>{} is written again in the T.Pipelined loop that loads it</source>
        <translation>{} 在加载它的 T.Pipelined 循环中被再次写入</translation>
    </message>
    <message>
        <source>{} is written over it</source>
        <translation>写入 {}，将其覆盖</translation>
    </message>
    <message>
        <source>{} is written</source>
        <translation>写入 {}</translation>
    </message>
    <message>
        <source>{} is {} larger than the {} of {} that the memory planner uses</source>
        <translation>{0} 比内存规划器在 {3} 中使用的 {2} 大 {1}</translation>
    </message>
    <message>
        <source>{} is {} of an unknown dtype</source>
        <translation>{} 为 {}，数据类型未知</translation>
    </message>
    <message>
        <source>{} is {} {}</source>
        <translation>{} 为 {} {}</translation>
    </message>
    <message>
        <source>{} keeps its order, with {} moved.</source>
        <translation>{} 保持原有顺序，移动了 {}。</translation>
    </message>
    <message>
        <source>{} kernel</source>
        <translation>{} 个核函数</translation>
    </message>
    <message>
        <source>{} kernels compile for {}, not for {}</source>
        <translation>{} 核函数只能针对 {} 编译，不能针对 {}</translation>
    </message>
    <message>
        <source>{} kernels</source>
        <translation>{} 个核函数</translation>
    </message>
    <message>
        <source>{} left</source>
        <translation>剩余 {}</translation>
    </message>
    <message>
        <source>{} loses data to a buffer on the same bytes</source>
        <translation>{} 的数据被同一位置的缓冲区覆盖</translation>
    </message>
    <message>
        <source>{} may allocate, and is given to code that was not read</source>
        <translation>{} 可能分配内存，且被传给了未被读取的代码</translation>
    </message>
    <message>
        <source>{} may be {} too small for the version counts that the scheduler picks</source>
        <translation>按调度器选定的副本数，{} 可能还差 {}</translation>
    </message>
    <message>
        <source>{} may lose data to a buffer on the same bytes</source>
        <translation>{} 的数据可能被同一位置的缓冲区覆盖</translation>
    </message>
    <message>
        <source>{} may need the bytes above {}</source>
        <translation>{} 可能需要 {} 以上的字节</translation>
    </message>
    <message>
        <source>{} may not move, and cut {}: {}.</source>
        <translation>{} 不可移动，把 {}：{}。</translation>
    </message>
    <message>
        <source>{} may not move, and cuts {}: {}.</source>
        <translation>{} 不可移动，把 {}：{}。</translation>
    </message>
    <message>
        <source>{} may not move, yet {}.</source>
        <translation>{} 不可移动，然而 {}。</translation>
    </message>
    <message>
        <source>{} may write over its input in {} before it has read it</source>
        <translation>{} 可能在读取 {} 中的输入之前就将其覆盖</translation>
    </message>
    <message>
        <source>{} more overlapping pair</source>
        <translation>还有 {} 对重叠</translation>
    </message>
    <message>
        <source>{} more overlapping pairs</source>
        <translation>还有 {} 对重叠</translation>
    </message>
    <message>
        <source>{} more warning</source>
        <translation>另外 {} 个警告</translation>
    </message>
    <message>
        <source>{} more warnings</source>
        <translation>另外 {} 个警告</translation>
    </message>
    <message>
        <source>{} more</source>
        <translation>另外 {} 个</translation>
    </message>
    <message>
        <source>{} moved pin</source>
        <translation>移动 {} 个固定项</translation>
    </message>
    <message>
        <source>{} moved pins</source>
        <translation>移动 {} 个固定项</translation>
    </message>
    <message>
        <source>{} moved</source>
        <translation>{} 个被移动</translation>
    </message>
    <message>
        <source>{} moves only where {}, since other uses of the file need its old address</source>
        <translation>{} 只在 {} 成立时移动，因为此文件的其他用法需要它原来的地址</translation>
    </message>
    <message>
        <source>{} needs Python 3.{}, which is newer than the embedded parser (Python 3.{})</source>
        <translation>{} 需要 Python 3.{}，这比内嵌的解析器（Python 3.{}）更新</translation>
    </message>
    <message>
        <source>{} needs a size that is fixed at compile time</source>
        <translation>{} 的大小必须在编译时确定</translation>
    </message>
    <message>
        <source>{} needs {}, and no hole in {} is that large</source>
        <translation>{} 需要 {}，而 {} 中没有这么大的空隙</translation>
    </message>
    <message>
        <source>{} new pin</source>
        <translation>新增 {} 个固定项</translation>
    </message>
    <message>
        <source>{} new pins</source>
        <translation>新增 {} 个固定项</translation>
    </message>
    <message>
        <source>{} new problem:</source>
        <translation>{} 个新问题：</translation>
    </message>
    <message>
        <source>{} new problems:</source>
        <translation>{} 个新问题：</translation>
    </message>
    <message>
        <source>{} no longer has a kernel {}</source>
        <translation>{} 中已没有核函数 {}</translation>
    </message>
    <message>
        <source>{} not checked</source>
        <translation>{} 个未检查</translation>
    </message>
    <message>
        <source>{} not in {}</source>
        <translation>{} 不在 {} 之中</translation>
    </message>
    <message>
        <source>{} now shares {} with {}, at {}</source>
        <translation>{0} 现在与 {2} 共用 {1}，位于 {3}</translation>
    </message>
    <message>
        <source>{} on V{}</source>
        <translation>V{1} 上的 {0}</translation>
    </message>
    <message>
        <source>{} on line {} cannot be moved to {}: {}</source>
        <translation>第 {1} 行的 {0} 不能移到 {2}：{3}</translation>
    </message>
    <message>
        <source>{} on line {} is still evaluated, but {} is now the {} of {}.</source>
        <translation>第 {1} 行的 {0} 仍会被求值，但 {4} 的 {3} 现在是 {2}。</translation>
    </message>
    <message>
        <source>{} on line {} may use those bytes.</source>
        <translation>第 {1} 行的 {0} 可能使用这些字节。</translation>
    </message>
    <message>
        <source>{} on line {}</source>
        <translation>第 {1} 行的 {0}</translation>
    </message>
    <message>
        <source>{} other layout is the same.</source>
        <translation>其余 {} 个布局相同。</translation>
    </message>
    <message>
        <source>{} other layouts are the same.</source>
        <translation>其余 {} 个布局相同。</translation>
    </message>
    <message>
        <source>{} over</source>
        <translation>超出 {}</translation>
    </message>
    <message>
        <source>{} overlaps another pin</source>
        <translation>{} 与另一个固定项重叠</translation>
    </message>
    <message>
        <source>{} pin moved or freed</source>
        <translation>移动或取消 {} 个固定项</translation>
    </message>
    <message>
        <source>{} pin</source>
        <translation>{} 个固定项</translation>
    </message>
    <message>
        <source>{} pins moved or freed</source>
        <translation>移动或取消 {} 个固定项</translation>
    </message>
    <message>
        <source>{} pins</source>
        <translation>{} 个固定项</translation>
    </message>
    <message>
        <source>{} problem is gone.</source>
        <translation>{} 个问题已消失。</translation>
    </message>
    <message>
        <source>{} problems are gone.</source>
        <translation>{} 个问题已消失。</translation>
    </message>
    <message>
        <source>{} reaches into reserved bytes</source>
        <translation>{} 伸入了保留字节</translation>
    </message>
    <message>
        <source>{} reaches into the reserved bytes {} of {} ({})</source>
        <translation>{0} 伸入 {2} 的保留字节 {1}（{3}）</translation>
    </message>
    <message>
        <source>{} reaches into {}, which {}</source>
        <translation>{} 伸入 {}，这些字节 {}</translation>
    </message>
    <message>
        <source>{} reaches no launch with these values: its `{}` is skipped, or lies in code that cannot be read</source>
        <translation>在这些取值下，{} 没有执行到任何启动：其中的 `{}` 被跳过，或位于无法读取的代码中</translation>
    </message>
    <message>
        <source>{} reaches {} by an absolute path, and that file has changed since</source>
        <translation>{} 通过绝对路径引用了 {}，而该文件此后已被改动</translation>
    </message>
    <message>
        <source>{} reads</source>
        <translation>{} 读取</translation>
    </message>
    <message>
        <source>{} rejected</source>
        <translation>{} 个不通过</translation>
    </message>
    <message>
        <source>{} removed</source>
        <translation>{} 个被删除</translation>
    </message>
    <message>
        <source>{} requires {}</source>
        <translation>{} 需要配合 {}</translation>
    </message>
    <message>
        <source>{} resized</source>
        <translation>{} 个缓冲区大小改变</translation>
    </message>
    <message>
        <source>{} rounds up to a multiple of {}</source>
        <translation>{} 向上取整到 {} 的整数倍</translation>
    </message>
    <message>
        <source>{} row pads to {}</source>
        <translation>{} 行填充到 {} 行</translation>
    </message>
    <message>
        <source>{} rows pad to {}</source>
        <translation>{} 行填充到 {} 行</translation>
    </message>
    <message>
        <source>{} slot</source>
        <translation>{} 个内存块</translation>
    </message>
    <message>
        <source>{} slots</source>
        <translation>{} 个内存块</translation>
    </message>
    <message>
        <source>{} starts at {}, and no address in the compiler&apos;s code does</source>
        <translation>{} 从 {} 开始，而编译器的代码中没有这个地址</translation>
    </message>
    <message>
        <source>{} starts in {} at {} past a multiple of {}</source>
        <translation>{0} 在 {1} 中的起点比 {3} 的整数倍多出 {2}</translation>
    </message>
    <message>
        <source>{} stays as it is in {} with another value.</source>
        <translation>在取其他值的 {1} 中，{0} 保持不变。</translation>
    </message>
    <message>
        <source>{} stays as it is, since {} may use it for more than an address</source>
        <translation>{} 保持不变，因为 {} 可能不只把它用作地址</translation>
    </message>
    <message>
        <source>{} takes its range on both AIVs, so it meets {} on V{}.</source>
        <translation>{0} 在两个 AIV 上都占用其地址范围，因此在 V{2} 上与 {1} 相遇。</translation>
    </message>
    <message>
        <source>{} takes memory that is not shown</source>
        <translation>{} 占用了未显示的内存</translation>
    </message>
    <message>
        <source>{} takes one slot too many</source>
        <translation>{} 使内存块数超出上限</translation>
    </message>
    <message>
        <source>{} takes scratch that is not shown, and that may lie on {}</source>
        <translation>{} 占用了未显示的临时空间，可能与 {} 重叠</translation>
    </message>
    <message>
        <source>{} takes {} to {} buffers with commas between them, not &apos;{}&apos;</source>
        <translation>{} 的参数应为 {} 到 {} 个用逗号分隔的缓冲区，而不是 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{} takes {}, not &apos;{}&apos;</source>
        <translation>{} 的参数应为 {}，而不是 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{} took the top {}</source>
        <translation>{} 占用了顶部的 {}</translation>
    </message>
    <message>
        <source>{} undecided</source>
        <translation>{} 个未定</translation>
    </message>
    <message>
        <source>{} unreadable</source>
        <translation>{} 个无法读取</translation>
    </message>
    <message>
        <source>{} used as {}</source>
        <translation>把 {} 用作 {}</translation>
    </message>
    <message>
        <source>{} used of {}, {}</source>
        <translation>已用 {}，共 {}，{}</translation>
    </message>
    <message>
        <source>{} uses as scratch</source>
        <translation>被 {} 用作临时空间</translation>
    </message>
    <message>
        <source>{} uses without declaring it</source>
        <translation>被 {} 使用而未声明</translation>
    </message>
    <message>
        <source>{} version</source>
        <translation>{} 个副本</translation>
    </message>
    <message>
        <source>{} versions</source>
        <translation>{} 个副本</translation>
    </message>
    <message>
        <source>{} wants every {} buffer in its map, and this leaves out {}.</source>
        <translation>{} 要求其映射表列出每个 {} 缓冲区，而这里遗漏了 {}。</translation>
    </message>
    <message>
        <source>{} warning</source>
        <translation>{} 个警告</translation>
    </message>
    <message>
        <source>{} warnings</source>
        <translation>{} 个警告</translation>
    </message>
    <message>
        <source>{} was allocated outside this launch</source>
        <translation>{} 是在本次启动之外分配的</translation>
    </message>
    <message>
        <source>{} was not found: give its folder with -I</source>
        <translation>未找到 {}：请用 -I 给出它所在的文件夹</translation>
    </message>
    <message>
        <source>{} with a call {}</source>
        <translation>{}（限定为调用 {}）</translation>
    </message>
    <message>
        <source>{} with the id {}</source>
        <translation>{}（事件 ID 为 {}）</translation>
    </message>
    <message>
        <source>{} with {}</source>
        <translation>{}（{}）</translation>
    </message>
    <message>
        <source>{} would be added{}</source>
        <translation>将会多出 {}{}</translation>
    </message>
    <message>
        <source>{} would be lost{}</source>
        <translation>将会丢失 {}{}</translation>
    </message>
    <message>
        <source>{} would become {}{}</source>
        <translation>{} 将会变成 {}{}</translation>
    </message>
    <message>
        <source>{} would have {} and {}</source>
        <translation>{} 将会 {}（{}）</translation>
    </message>
    <message>
        <source>{} would no longer be the same buffer{}</source>
        <translation>{} 将不再是同一个缓冲区{}</translation>
    </message>
    <message>
        <source>{} writes its result over its input in {}</source>
        <translation>{} 的结果覆盖了它在 {} 中的输入</translation>
    </message>
    <message>
        <source>{} writes there while {} is live</source>
        <translation>{} 在 {} 存活期间写入该处</translation>
    </message>
    <message>
        <source>{} writes</source>
        <translation>{} 写入</translation>
    </message>
    <message>
        <source>{} {} of {}, which ends {} past its {}</source>
        <translation>{0} {2} 的 {1}，越界 {3}（它只有 {4}）</translation>
    </message>
    <message>
        <source>{} {} overlaps {} {} by {}</source>
        <translation>{} {} 与 {} {} 重叠 {}</translation>
    </message>
    <message>
        <source>{} {}</source>
        <translation>{} {}</translation>
    </message>
    <message>
        <source>{}</source>
        <translation>{}</translation>
    </message>
    <message>
        <source>{}() got an unexpected keyword argument &apos;{}&apos;</source>
        <translation>{}() 收到了意外的关键字参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{}() got multiple values for argument &apos;{}&apos;</source>
        <translation>{}() 的参数 &apos;{}&apos; 收到了多个值</translation>
    </message>
    <message>
        <source>{}() missing required argument &apos;{}&apos;</source>
        <translation>{}() 缺少必需的参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{}() needs the argument &apos;{}&apos;</source>
        <translation>{}() 需要参数 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{}() takes an integer, not {}</source>
        <translation>{}() 接受整数，而不是 {}</translation>
    </message>
    <message>
        <source>{}() takes {} arguments</source>
        <translation>{}() 接受 {} 个参数</translation>
    </message>
    <message>
        <source>{}() takes {} positional arguments but {} were given</source>
        <translation>{}() 接受 {} 个位置参数，但给出了 {} 个</translation>
    </message>
    <message>
        <source>{}() takes {} positional arguments</source>
        <translation>{}() 接受 {} 个位置参数</translation>
    </message>
    <message>
        <source>{}({}): {} on {}</source>
        <translation>{}({})：{}，目标芯片 {}</translation>
    </message>
    <message>
        <source>{}, after it</source>
        <translation>{}，在它之后</translation>
    </message>
    <message>
        <source>{}, and add the waits that this needs</source>
        <translation>{}，并添加为此所需的同步</translation>
    </message>
    <message>
        <source>{}, and it is not known whether it is called: {}</source>
        <translation>{}，且无法确定它是否会被调用：{}</translation>
    </message>
    <message>
        <source>{}, and its size is not known.</source>
        <translation>{}，其大小未知。</translation>
    </message>
    <message>
        <source>{}, and pin the others where they are</source>
        <translation>{}，并把其他缓冲区固定在原位</translation>
    </message>
    <message>
        <source>{}, and {} versions make that {}.</source>
        <translation>{}，{} 个副本共 {}。</translation>
    </message>
    <message>
        <source>{}, and {} versions, each rounded up to {}, make that {}.</source>
        <translation>{}，{} 个副本各向上取整到 {}，共 {}。</translation>
    </message>
    <message>
        <source>{}, and {}</source>
        <translation>{}，且 {}</translation>
    </message>
    <message>
        <source>{}, at call {} on {}</source>
        <translation>{}，调用 {}，位于 {}</translation>
    </message>
    <message>
        <source>{}, at the same time</source>
        <translation>{}，与它同时</translation>
    </message>
    <message>
        <source>{}, before it</source>
        <translation>{}，在它之前</translation>
    </message>
    <message>
        <source>{}, but that needs a wait between line {} and line {}. {} It cannot be added: {}.</source>
        <translation>{}，但这需要在第 {} 行与第 {} 行之间加同步。{}无法添加该同步：{}。</translation>
    </message>
    <message>
        <source>{}, but their waits cannot be checked. {}</source>
        <translation>{}，但无法检查它们的同步。{}</translation>
    </message>
    <message>
        <source>{}, for {}</source>
        <translation>{}，对于 {}</translation>
    </message>
    <message>
        <source>{}, in turns with it</source>
        <translation>{}，与它交替</translation>
    </message>
    <message>
        <source>{}, it is still rejected: {}.</source>
        <translation>{}，它仍然不通过：{}。</translation>
    </message>
    <message>
        <source>{}, so these are its buffers as last read</source>
        <translation>{}，当前显示的是上次读取的结果</translation>
    </message>
    <message>
        <source>{}, the plan needs {}. Add each by hand, before the line that is named.</source>
        <translation>{}，方案需要 {}。请在所指的各行之前逐一手动添加。</translation>
    </message>
    <message>
        <source>{}, the plan needs {}. Add it by hand, before the line that is named.</source>
        <translation>{}，方案需要 {}。请在所指的行之前手动添加。</translation>
    </message>
    <message>
        <source>{}, through the view {} ({})</source>
        <translation>{}，经由视图 {}（{}）</translation>
    </message>
    <message>
        <source>{}, which can share no bytes, need {}</source>
        <translation>{} 不能共用字节，共需要 {}</translation>
    </message>
    <message>
        <source>{}, which has no size at compile time.</source>
        <translation>{}，其大小在编译时无法确定。</translation>
    </message>
    <message>
        <source>{}, with its defaults</source>
        <translation>{}，采用其默认值时</translation>
    </message>
    <message>
        <source>{}, with {}</source>
        <translation>{}，连同 {}</translation>
    </message>
    <message>
        <source>{}, {}</source>
        <translation>{}，{}</translation>
    </message>
    <message>
        <source>{}, {}.</source>
        <translation>{}，{}。</translation>
    </message>
    <message>
        <source>{}. {}</source>
        <translation>{}。{}</translation>
    </message>
    <message>
        <source>{}.</source>
        <translation>{}。</translation>
    </message>
    <message>
        <source>{}: &apos;{}&apos; and &apos;{}&apos;</source>
        <translation>{}：&apos;{}&apos; 和 &apos;{}&apos;</translation>
    </message>
    <message>
        <source>{}: 1 required {} missing</source>
        <translation>{}：缺少参数 {}</translation>
    </message>
    <message>
        <source>{}: Value {} could not be converted</source>
        <translation>{}：无法转换值 {}</translation>
    </message>
    <message>
        <source>{}: Value {} not in range {} to {}</source>
        <translation>{}：值 {} 不在 {} 到 {} 的范围内</translation>
    </message>
    <message>
        <source>{}: give --target</source>
        <translation>{}：请给出 --target</translation>
    </message>
    <message>
        <source>{}: not checked: {}</source>
        <translation>{}：未检查：{}</translation>
    </message>
    <message>
        <source>{}: the layout is the same.</source>
        <translation>{}：布局相同。</translation>
    </message>
    <message>
        <source>{}: trying fewer versions</source>
        <translation>{}：正在尝试减少副本</translation>
    </message>
    <message>
        <source>{}: trying {}</source>
        <translation>{}：正在尝试 {}</translation>
    </message>
    <message>
        <source>{}: {}</source>
        <translation>{}：{}</translation>
    </message>
    <message>
        <source>{}: {}: {}</source>
        <translation>{}：{}：{}</translation>
    </message>
    <message>
        <source>{}; and by {}</source>
        <translation>{}；另由 {} 放置</translation>
    </message>
    <message>
        <source>{}; its parameters are {}</source>
        <translation>{}；它的参数有 {}</translation>
    </message>
    <message>
        <source>{}; of {} calls, {}</source>
        <translation>{}；已判定 {} 次调用，其中 {}</translation>
    </message>
    <message>
        <source>{}; there are {}</source>
        <translation>{}；现有 {}</translation>
    </message>
    <message>
        <source>{}; this needs a new wait</source>
        <translation>{}；这需要新增同步</translation>
    </message>
    <message>
        <source>{}; {} not checked</source>
        <translation>{}；{} 未检查</translation>
    </message>
    <message>
        <source>{}; {} unreadable</source>
        <translation>{}；{} 无法读取</translation>
    </message>
    <message>
        <source>{}; {}</source>
        <translation>{}；{}</translation>
    </message>
    <message>
        <source>{}; {}, giving {}</source>
        <translation>{}；{}，得到 {}</translation>
    </message>
    <message>
        <source>{}={}: {}</source>
        <translation>{}={}：{}</translation>
    </message>
    <message>
        <source>{}error: {}</source>
        <translation>{}错误：{}</translation>
    </message>
    <message>
        <source>{}plan or markdown; by default the file&apos;s own</source>
        <translation>{}plan 或 markdown；默认为文件自身的格式</translation>
    </message>
    <message>
        <source>{}{}</source>
        <translation>{}{}</translation>
    </message>
    <message>
        <source>{}{}()</source>
        <translation>{}{}()</translation>
    </message>
    <message>
        <source>-D {} must be at least 1</source>
        <translation>-D {} 至少应为 1</translation>
    </message>
    <message>
        <source>-D {} takes a number, true or false, and &apos;{}&apos; is none</source>
        <translation>-D {} 的取值应为数字、true 或 false，而 &apos;{}&apos; 不是</translation>
    </message>
    <message>
        <source>-D {} takes whole numbers of a usual size, and &apos;{}&apos; is none</source>
        <translation>-D {} 的取值应为大小合理的整数，而 &apos;{}&apos; 不是</translation>
    </message>
    <message>
        <source>Choose one parameter, or two different ones.</source>
        <translation>请选择一个参数，或两个不同的参数。</translation>
    </message>
    <message>
        <source>Its keys are {}.</source>
        <translation>它的 TilingKey 有 {}。</translation>
    </message>
    <message>
        <source>a screenshot cannot be saved in this format: use .png</source>
        <translation>截图不能保存为这种格式：请使用 .png</translation>
    </message>
    <message>
        <source>no call has these tiling keys, so they are not judged: {}</source>
        <translation>没有调用用到以下 TilingKey，因此未作判定：{}</translation>
    </message>
    <message>
        <source>the kernel has no code for tiling key {}</source>
        <translation>核函数中没有对应 TilingKey {} 的代码</translation>
    </message>
    <message>
        <source>the name of a picture must end in .png or .svg</source>
        <translation>图片的文件名必须以 .png 或 .svg 结尾</translation>
    </message>
    <message>
        <source>the operator&apos;s definition was not found, so only {} is judged</source>
        <translation>未找到算子原型定义，因此只判定了 {}</translation>
    </message>
    <message>
        <source>the picture is too large to draw</source>
        <translation>图片太大，无法绘制</translation>
    </message>
    <message>
        <source>the tiling function gives no values for its tests, so these are a kernel test&apos;s</source>
        <translation>Tiling 函数没有为其测试用例给出取值，这里用的是核函数测试中的值</translation>
    </message>
    <message>
        <source>the tiling function refuses these values on {}: {}</source>
        <translation>Tiling 函数在 {} 上不接受这些值：{}</translation>
    </message>
    <message>
        <source>this build has no example {}</source>
        <translation>此版本不含示例 {}</translation>
    </message>
    <message>
        <source>tileplan has no pools for {}, so that is not judged</source>
        <translation>tileplan 没有 {} 的内存池数据，因此未作判定</translation>
    </message>
    <message>
        <source>{} may not move, so the plan stays as it is.</source>
        <translation>{} 不能移动，因此方案保持不变。</translation>
    </message>
    <message>
        <source>{} would move too, but it is locked.</source>
        <translation>{} 也会随之移动，但它已被锁定。</translation>
    </message>
    <message>
        <source>--format takes {}plan or markdown, not &apos;{}&apos;</source>
        <translation>--format 的取值为 {}plan 或 markdown，不能是“{}”</translation>
    </message>
    <message>
        <source>`{}` is a full-width character; type `{}` in its place</source>
        <translation>`{}` 是全角字符，请改为 `{}`</translation>
    </message>
    <message>
        <source>full</source>
        <translation>已满</translation>
    </message>
    <message>
        <source>source code</source>
        <translation>源代码</translation>
    </message>
    <message>
        <source>{} takes a number, not &apos;{}&apos;</source>
        <translation>{} 应为数字，不能是“{}”</translation>
    </message>
</context>
</TS>
