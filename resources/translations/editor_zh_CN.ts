<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>QFileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>查找范围(&amp;L)：</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>文件类型(&amp;T)：</translation>
    </message>
</context>
<context>
    <name>tileplan::ui::Ui</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>, </source>
        <comment>between phrases</comment>
        <translation>，</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <comment>two sentences</comment>
        <translation>%1%2</translation>
    </message>
    <message>
        <source>The chart cannot be drawn: %1</source>
        <translation>无法绘制图表：%1</translation>
    </message>
    <message>
        <source>%1 is not in lib/tileplan, beside this program&apos;s folder</source>
        <translation>本程序所在文件夹旁的 lib/tileplan 中没有 %1</translation>
    </message>
    <message>
        <source>data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>extra versions</source>
        <translation>额外副本</translation>
    </message>
    <message>
        <source>padding</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>holes</source>
        <translation>空洞</translation>
    </message>
    <message>
        <source>free</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>reserved</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>no room</source>
        <translation>放不下</translation>
    </message>
    <message>
        <source>Occupancy of each pool</source>
        <translation>各内存池的占用</translation>
    </message>
    <message>
        <source>past the end</source>
        <translation>超出末尾</translation>
    </message>
    <message>
        <source>no parameter</source>
        <translation>无参数</translation>
    </message>
    <message>
        <source>No pool has a buffer.</source>
        <translation>所有内存池都没有缓冲区。</translation>
    </message>
    <message>
        <source>%1 peaks at %2 live</source>
        <translation>%1 的存活峰值为 %2</translation>
    </message>
    <message>
        <source>%1 holds %2</source>
        <translation>%1 已用 %2</translation>
    </message>
    <message>
        <source>on line %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>Padding takes %1 and holes %2; %3.</source>
        <translation>填充占 %1，空洞占 %2；%3。</translation>
    </message>
    <message>
        <source>and %1 more, none larger</source>
        <translation>另有 %1 个，均不大于以上各项</translation>
    </message>
    <message>
        <source>at %1</source>
        <comment>a parameter and its value</comment>
        <translation>%1 时</translation>
    </message>
    <message>
        <source>%1 as pinned</source>
        <translation>%1 个按现有固定偏移放得下</translation>
    </message>
    <message>
        <source>%1 after repinning</source>
        <translation>%1 个重新固定后放得下</translation>
    </message>
    <message>
        <source>%1 cannot fit</source>
        <translation>%1 个放不下</translation>
    </message>
    <message>
        <source>%1 undecided</source>
        <translation>%1 个未定</translation>
    </message>
    <message>
        <source>%1 unreadable</source>
        <translation>%1 个无法读取</translation>
    </message>
    <message>
        <source>%1. ★ marks the largest. Click a point to open it.</source>
        <translation>%1。★ 为最大取值，单击可打开。</translation>
    </message>
    <message>
        <source>Each pool&apos;s use against its capacity</source>
        <translation>各内存池的用量与容量之比</translation>
    </message>
    <message>
        <source>Parameter to sweep</source>
        <translation>要扫描的参数</translation>
    </message>
    <message>
        <source>Second parameter</source>
        <translation>第二个参数</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>取值</translation>
    </message>
    <message>
        <source>Values with commas between them. 64..256:32 is every 32nd from 64 to 256.</source>
        <translation>各值用英文逗号分隔。64..256:32 表示从 64 到 256，步长为 32。</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>Verdicts</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>This kernel has no parameter to sweep.</source>
        <translation>此核函数没有可扫描的参数。</translation>
    </message>
    <message>
        <source>Does it fit at other sizes? Choose a parameter or two, and press Run.</source>
        <translation>换成其他大小还放得下吗？选择一到两个参数，然后单击“运行”。</translation>
    </message>
    <message>
        <source>The plan has changed since this sweep. Run it again.</source>
        <translation>扫描之后方案已有改动，请重新运行。</translation>
    </message>
    <message>
        <source>(no second)</source>
        <translation>（无）</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Sweeping…</source>
        <translation>正在扫描…</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Set %1 to %2</source>
        <translation>将 %1 设为 %2</translation>
    </message>
    <message>
        <source>Set %1 to %2 and %3 to %4</source>
        <translation>将 %1 设为 %2，%3 设为 %4</translation>
    </message>
    <message>
        <source>%1 is full</source>
        <translation>%1 已满</translation>
    </message>
    <message>
        <source>cannot be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No larger point fits.</source>
        <translation>更大的点都放不下。</translation>
    </message>
    <message>
        <source>Padding takes %1.</source>
        <translation>填充占 %1。</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>repinned, %1</source>
        <translation>重新固定，%1</translation>
    </message>
    <message>
        <source>pad %1</source>
        <translation>填充 %1</translation>
    </message>
    <message>
        <source>verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>%1 is no parameter yet. Add it under Parameters first.</source>
        <translation>%1 还不是参数。请先在“参数”中添加。</translation>
    </message>
    <message>
        <source>Add a buffer</source>
        <translation>添加缓冲区</translation>
    </message>
    <message>
        <source>Edit a buffer</source>
        <translation>编辑缓冲区</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>common to both</source>
        <translation>两个核共有</translation>
    </message>
    <message>
        <source>AIV 0 alone</source>
        <translation>仅 AIV 0</translation>
    </message>
    <message>
        <source>AIV 1 alone</source>
        <translation>仅 AIV 1</translation>
    </message>
    <message>
        <source>a copy on each</source>
        <translation>每个核各一份</translation>
    </message>
    <message>
        <source>&amp;Name</source>
        <translation>名称(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Pool</source>
        <translation>内存池(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Shape</source>
        <translation>形状(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Dtype</source>
        <translation>数据类型(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Layout</source>
        <translation>数据布局(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Versions</source>
        <translation>副本数(&amp;V)</translation>
    </message>
    <message>
        <source>none declared</source>
        <translation>不声明</translation>
    </message>
    <message>
        <source>&amp;AIV</source>
        <translation>&amp;AIV</translation>
    </message>
    <message>
        <source>On the rulers</source>
        <translation>标尺上的操作</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Add a parameter</source>
        <translation>添加参数</translation>
    </message>
    <message>
        <source>Give a value</source>
        <translation>指定值</translation>
    </message>
    <message>
        <source>Give</source>
        <translation>指定</translation>
    </message>
    <message>
        <source>&amp;Value</source>
        <translation>值(&amp;V)</translation>
    </message>
    <message>
        <source>Shapes, dtypes and version counts can use it.</source>
        <translation>可用于形状、数据类型和副本数。</translation>
    </message>
    <message>
        <source>As -D does: for a parameter, a constant, a macro, or any name whose value is unknown.</source>
        <translation>与 -D 相同：适用于参数、常量、宏，以及任何值未知的名称。</translation>
    </message>
    <message>
        <source>Give both a name and a value.</source>
        <translation>请同时填写名称和值。</translation>
    </message>
    <message>
        <source>Give the missing values</source>
        <translation>指定缺少的值</translation>
    </message>
    <message>
        <source>The layout of %1 depends on these, and the source does not give them. Each is a number, a word such as float16, or any Python literal.</source>
        <translation>%1 的布局取决于这些值，但源码没有给出。每个值可以是数字、float16 之类的单词，或任意 Python 字面量。</translation>
    </message>
    <message>
        <source>Give at least one value.</source>
        <translation>请至少填写一个值。</translation>
    </message>
    <message>
        <source>Set %1</source>
        <translation>设置 %1</translation>
    </message>
    <message>
        <source>These values are given already.</source>
        <translation>这些值已经指定过了。</translation>
    </message>
    <message>
        <source>Include folders</source>
        <translation>头文件搜索路径</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Include folder</source>
        <translation>头文件搜索路径</translation>
    </message>
    <message>
        <source>&amp;Folders</source>
        <translation>文件夹(&amp;F)</translation>
    </message>
    <message>
        <source>One a line. They are searched for what the source includes, as with -I.</source>
        <translation>每行一个。与 -I 相同，源码包含的文件会在这些文件夹中查找。</translation>
    </message>
    <message>
        <source>There is no folder %1.</source>
        <translation>文件夹 %1 不存在。</translation>
    </message>
    <message>
        <source>Change the include folders</source>
        <translation>更改头文件搜索路径</translation>
    </message>
    <message>
        <source>Write it &amp;anyway</source>
        <translation>仍然写入(&amp;A)</translation>
    </message>
    <message>
        <source>Offsets as &amp;expressions of the sizes</source>
        <translation>偏移写成大小的表达式(&amp;E)</translation>
    </message>
    <message>
        <source>The changes to write</source>
        <translation>要写入的改动</translation>
    </message>
    <message>
        <source>&amp;Write</source>
        <translation>写入(&amp;W)</translation>
    </message>
    <message>
        <source>Write to source</source>
        <translation>写入源码</translation>
    </message>
    <message>
        <source>&amp;Copy the code</source>
        <translation>复制代码(&amp;C)</translation>
    </message>
    <message>
        <source>Also write the &amp;values: %1</source>
        <translation>同时写入取值(&amp;V)：%1</translation>
    </message>
    <message>
        <source>Each goes where the source has its own: a local, a constant, a default or an argument.</source>
        <translation>每个值都写到源码原先给出它的位置：局部变量、常量、默认值或实参。</translation>
    </message>
    <message>
        <source>So that they stay right when a size changes. Each is proved at several sizes.</source>
        <translation>这样大小改变后偏移依然正确。每个表达式都在多种大小下验证过。</translation>
    </message>
    <message>
        <source>TileLang has had two names for this call, and nothing here tells which yours has. Your choice is remembered.</source>
        <translation>这个调用在 TileLang 中先后有过两个名称，此处无法判断你的版本用的是哪个。你的选择会被记住。</translation>
    </message>
    <message>
        <source>Your TileLang has</source>
        <translation>你的 TileLang 使用</translation>
    </message>
    <message>
        <source>This plan is rejected, with %1 error: %2</source>
        <translation>此方案不通过，有 %1 个错误：%2</translation>
    </message>
    <message>
        <source>This plan is rejected, with %1 errors: %2</source>
        <translation>此方案不通过，有 %1 个错误：%2</translation>
    </message>
    <message>
        <source>Checking that the new text reads back as this plan…</source>
        <translation>正在检查新文本读回后是否与此方案一致…</translation>
    </message>
    <message>
        <source>Nothing can be written yet.</source>
        <translation>暂时无法写入。</translation>
    </message>
    <message>
        <source>Close this, and say which is meant.</source>
        <translation>请关闭此对话框，先指明用哪一个。</translation>
    </message>
    <message>
        <source>Nothing can be written.</source>
        <translation>无法写入。</translation>
    </message>
    <message>
        <source>This plan cannot be written to %1.</source>
        <translation>此方案无法写入 %1。</translation>
    </message>
    <message>
        <source>%1 already holds this plan.</source>
        <translation>%1 中已经是此方案。</translation>
    </message>
    <message>
        <source>These lines of %1 will change, and no others.</source>
        <translation>%1 中只有以下各行会改动。</translation>
    </message>
    <message>
        <source>%1 is saved too.</source>
        <translation>同时会保存 %1。</translation>
    </message>
    <message>
        <source>The code is on the clipboard.</source>
        <translation>代码已复制到剪贴板。</translation>
    </message>
    <message>
        <source>Free %1</source>
        <translation>取消固定 %1</translation>
    </message>
    <message>
        <source>Pin %1 at %2</source>
        <translation>将 %1 固定在 %2</translation>
    </message>
    <message>
        <source>A queue has at most %1 slots.</source>
        <translation>一个队列最多有 %1 个内存块。</translation>
    </message>
    <message>
        <source>Leave the count of %1 open</source>
        <translation>不指定 %1 的副本数</translation>
    </message>
    <message>
        <source>Use %1 version of %2</source>
        <translation>将 %2 的副本数设为 %1</translation>
    </message>
    <message>
        <source>Use %1 versions of %2</source>
        <translation>将 %2 的副本数设为 %1</translation>
    </message>
    <message>
        <source>Reset %1</source>
        <translation>重置 %1</translation>
    </message>
    <message>
        <source>Remove %1</source>
        <translation>删除 %1</translation>
    </message>
    <message>
        <source>Add %1</source>
        <translation>添加 %1</translation>
    </message>
    <message>
        <source>Edit %1</source>
        <translation>编辑 %1</translation>
    </message>
    <message>
        <source>Duplicate %1</source>
        <translation>复制 %1</translation>
    </message>
    <message>
        <source>Select a buffer of the design first.</source>
        <translation>请先选择设计稿中的一个缓冲区。</translation>
    </message>
    <message>
        <source>Allocate %1 before %2</source>
        <translation>在 %2 之前分配 %1</translation>
    </message>
    <message>
        <source>Allocate %1 after %2</source>
        <translation>在 %2 之后分配 %1</translation>
    </message>
    <message>
        <source>%1 is already the first in %2.</source>
        <translation>%1 已是 %2 中的第一个。</translation>
    </message>
    <message>
        <source>%1 is already the last in %2.</source>
        <translation>%1 已是 %2 中的最后一个。</translation>
    </message>
    <message>
        <source>Pipelined attention</source>
        <translation>多级流水的 Attention</translation>
    </message>
    <message>
        <source>Block-scaled fp4 matmul</source>
        <translation>分块缩放的 fp4 矩阵乘</translation>
    </message>
    <message>
        <source>A rejected plan</source>
        <translation>不通过的方案</translation>
    </message>
    <message>
        <source>A softmax with offsets by hand</source>
        <translation>手写偏移的 Softmax</translation>
    </message>
    <message>
        <source>Move the changes to %1</source>
        <translation>将改动转到 %1</translation>
    </message>
    <message>
        <source>Show call %1</source>
        <translation>显示调用 %1</translation>
    </message>
    <message>
        <source>%1 is being opened in place of this kernel.</source>
        <translation>正在打开 %1，以替换当前核函数。</translation>
    </message>
    <message>
        <source>You cancelled the reading.</source>
        <translation>已取消读取。</translation>
    </message>
    <message>
        <source>Reload %1</source>
        <translation>重新加载 %1</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>%1 bit</source>
        <translation>%1 位</translation>
    </message>
    <message>
        <source>%1 bits</source>
        <translation>%1 位</translation>
    </message>
    <message>
        <source>%1, declared</source>
        <translation>%1，已声明</translation>
    </message>
    <message>
        <source>up to %1, as the scheduler chooses</source>
        <translation>最多 %1，由调度器决定</translation>
    </message>
    <message>
        <source>%1, not declared</source>
        <translation>%1，未声明</translation>
    </message>
    <message>
        <source>%1; %2 in effect</source>
        <translation>%1；实际为 %2</translation>
    </message>
    <message>
        <source>%1 (mode %2)</source>
        <translation>%1（模式 %2）</translation>
    </message>
    <message>
        <source>layout</source>
        <translation>数据布局</translation>
    </message>
    <message>
        <source>size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>needs</source>
        <translation>缺少</translation>
    </message>
    <message>
        <source>one version</source>
        <translation>单个副本</translation>
    </message>
    <message>
        <source>%1, spaced %2</source>
        <translation>%1，间隔 %2</translation>
    </message>
    <message>
        <source>versions</source>
        <translation>副本数</translation>
    </message>
    <message>
        <source>in all</source>
        <translation>合计</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节范围</translation>
    </message>
    <message>
        <source>bytes on %1</source>
        <translation>%1 上的字节范围</translation>
    </message>
    <message>
        <source>%1, an estimate</source>
        <translation>%1，估计值</translation>
    </message>
    <message>
        <source>unused</source>
        <translation>未使用</translation>
    </message>
    <message>
        <source>run time</source>
        <translation>运行时确定</translation>
    </message>
    <message>
        <source>scale-factor handle</source>
        <translation>缩放因子句柄</translation>
    </message>
    <message>
        <source>outside the pools</source>
        <translation>不在内存池中</translation>
    </message>
    <message>
        <source>compiler&apos;s scratch</source>
        <translation>编译器的临时空间</translation>
    </message>
    <message>
        <source>never used</source>
        <translation>从未使用</translation>
    </message>
    <message>
        <source>placed by the source</source>
        <translation>由源码放置</translation>
    </message>
    <message>
        <source>pinned</source>
        <translation>已固定</translation>
    </message>
    <message>
        <source>free</source>
        <comment>not pinned</comment>
        <translation>未固定</translation>
    </message>
    <message>
        <source>locked</source>
        <translation>已锁定</translation>
    </message>
    <message>
        <source>needed by</source>
        <translation>需求方</translation>
    </message>
    <message>
        <source>shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>element</source>
        <translation>元素</translation>
    </message>
    <message>
        <source>owner</source>
        <translation>所属循环</translation>
    </message>
    <message>
        <source>no owner</source>
        <translation>无所属循环</translation>
    </message>
    <message>
        <source>views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>scale handle</source>
        <translation>缩放因子句柄</translation>
    </message>
    <message>
        <source>follows</source>
        <translation>跟随</translation>
    </message>
    <message>
        <source>moves with it</source>
        <translation>随它移动</translation>
    </message>
    <message>
        <source>phase</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>cannot move</source>
        <translation>不可移动</translation>
    </message>
    <message>
        <source>names</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>%1 block</source>
        <translation>%1 个块</translation>
    </message>
    <message>
        <source>%1 blocks</source>
        <translation>%1 个块</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>pad</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>offset</source>
        <translation>偏移</translation>
    </message>
    <message>
        <source>As the source refers to it</source>
        <translation>源码中使用的名称</translation>
    </message>
    <message>
        <source>Versions: grey if none are declared, ≤ if the scheduler chooses</source>
        <translation>副本数：灰色表示未声明，≤ 表示由调度器决定</translation>
    </message>
    <message>
        <source>All versions and padding</source>
        <translation>含所有副本和填充</translation>
    </message>
    <message>
        <source>Bytes wasted on padding</source>
        <translation>填充浪费的字节数</translation>
    </message>
    <message>
        <source>Bold if pinned, ≈ if an estimate</source>
        <translation>粗体表示已固定，≈ 表示估计值</translation>
    </message>
    <message>
        <source>open</source>
        <comment>a count that is not declared</comment>
        <translation>自动</translation>
    </message>
    <message>
        <source>Buffers</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>Find a buffer</source>
        <translation>查找缓冲区</translation>
    </message>
    <message>
        <source>Find (Ctrl+F)</source>
        <translation>查找（Ctrl+F）</translation>
    </message>
    <message>
        <source>No buffer has that in its name.</source>
        <translation>没有名称匹配的缓冲区。</translation>
    </message>
    <message>
        <source>None yet. Drag one from the palette, or press Insert.</source>
        <translation>还没有缓冲区。从模板中拖入一个，或按 Insert 键。</translation>
    </message>
    <message>
        <source>This kernel allocates nothing on the chip.</source>
        <translation>此核函数没有分配片上内存。</translation>
    </message>
    <message>
        <source>Call %1, line %2</source>
        <translation>调用 %1，第 %2 行</translation>
    </message>
    <message>
        <source>Call %1, test on line %2</source>
        <translation>调用 %1，第 %2 行的测试</translation>
    </message>
    <message>
        <source>The call that is shown</source>
        <translation>当前显示的调用</translation>
    </message>
    <message>
        <source>Other builds</source>
        <translation>其他构建配置</translation>
    </message>
    <message>
        <source>The plan&apos;s values</source>
        <translation>方案中的取值</translation>
    </message>
    <message>
        <source>defaults first</source>
        <translation>默认值优先</translation>
    </message>
    <message>
        <source>%1 call</source>
        <translation>%1 次调用</translation>
    </message>
    <message>
        <source>%1 calls</source>
        <translation>%1 次调用</translation>
    </message>
    <message>
        <source>The file does not call it</source>
        <translation>文件中没有调用它</translation>
    </message>
    <message>
        <source>Use the values of a preset</source>
        <translation>使用预设的取值</translation>
    </message>
    <message>
        <source>Make it fit</source>
        <translation>自动排布</translation>
    </message>
    <message>
        <source>Searching for the nearest plan that fits…</source>
        <translation>正在搜索改动最小且放得下的方案…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>New waits and sharings</source>
        <translation>新增的同步与共用</translation>
    </message>
    <message>
        <source>%1 share %2 at %3 in %4, with a new wait</source>
        <translation>%1 在 %4 的 %3 处共用 %2，需新增同步</translation>
    </message>
    <message>
        <source>%1 share %2 at %3 in %4</source>
        <translation>%1 在 %4 的 %3 处共用 %2</translation>
    </message>
    <message>
        <source>%1 new wait</source>
        <translation>%1 处同步</translation>
    </message>
    <message>
        <source>%1 new waits</source>
        <translation>%1 处同步</translation>
    </message>
    <message>
        <source>%1 new sharing</source>
        <translation>%1 处共用</translation>
    </message>
    <message>
        <source>%1 new sharings</source>
        <translation>%1 处共用</translation>
    </message>
    <message>
        <source>This plan has %1 and %2:</source>
        <translation>此方案新增 %1和 %2：</translation>
    </message>
    <message>
        <source>This plan has %1:</source>
        <translation>此方案新增 %1：</translation>
    </message>
    <message>
        <source>kernel</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>tightest pool</source>
        <translation>最紧张的内存池</translation>
    </message>
    <message>
        <source>bytes left</source>
        <translation>剩余字节</translation>
    </message>
    <message>
        <source>first reason</source>
        <translation>首要原因</translation>
    </message>
    <message>
        <source>The folder&apos;s kernels</source>
        <translation>文件夹中的核函数</translation>
    </message>
    <message>
        <source>Filter the kernels</source>
        <translation>筛选核函数</translation>
    </message>
    <message>
        <source>Filter: a name, a verdict, a pool</source>
        <translation>筛选：名称、结论或内存池</translation>
    </message>
    <message>
        <source>!  accepted, with warnings</source>
        <comment>the widest text of a column</comment>
        <translation>!  通过，但有警告</translation>
    </message>
    <message>
        <source>≈ 888.88 KiB over</source>
        <comment>the widest text of a column</comment>
        <translation>超出 ≈ 888.88 KiB</translation>
    </message>
    <message>
        <source>%2 of %1 file</source>
        <translation>%2 / %1 个文件</translation>
    </message>
    <message>
        <source>%2 of %1 files</source>
        <translation>%2 / %1 个文件</translation>
    </message>
    <message>
        <source>%1 shown.</source>
        <translation>显示 %1 个。</translation>
    </message>
    <message>
        <source>Stopped at %1.</source>
        <translation>已停止，读取了 %1。</translation>
    </message>
    <message>
        <source>Looking for kernels…</source>
        <translation>正在查找核函数…</translation>
    </message>
    <message>
        <source>Read %1.</source>
        <translation>已读取 %1。</translation>
    </message>
    <message>
        <source>Go on</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>No kernel passes the filter.</source>
        <translation>没有符合筛选条件的核函数。</translation>
    </message>
    <message>
        <source>This folder has no kernel for Ascend, in Python or in C++.</source>
        <translation>此文件夹中没有用 Python 或 C++ 编写的昇腾核函数。</translation>
    </message>
    <message>
        <source>Back to %1</source>
        <translation>返回 %1</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>偏移</translation>
    </message>
    <message>
        <source>An address or an expression, such as 0x8000 + 2*4K. Up and Down step by the alignment. Leave it empty to free the buffer.</source>
        <translation>地址或表达式，例如 0x8000 + 2*4K。按上、下方向键以对齐大小为步长增减。留空则取消固定。</translation>
    </message>
    <message>
        <source>Versions</source>
        <translation>副本数</translation>
    </message>
    <message>
        <source>The declared count. Leave it empty for the scheduler to choose.</source>
        <translation>声明的副本数。留空则由调度器决定。</translation>
    </message>
    <message>
        <source>Select a buffer to see how its size comes about. Drag one to pin it.</source>
        <translation>选择一个缓冲区，可查看其大小的由来。拖动它即可固定。</translation>
    </message>
    <message>
        <source>selected</source>
        <translation>已选</translation>
    </message>
    <message>
        <source>line %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is no count from 1 to %2.</source>
        <translation>“%1”不是 1 到 %2 之间的整数。</translation>
    </message>
    <message>
        <source>Let them follow</source>
        <translation>跟随调整</translation>
    </message>
    <message>
        <source>Each pin moves to the end of those below it. Their order, their sharing and their aliases stay.</source>
        <translation>每个固定偏移都移到其下方缓冲区的末尾，顺序、共用关系和别名保持不变。</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>These pins were chosen for other sizes. They can follow the new ones, in the same order.</source>
        <translation>这些固定偏移是按其他大小选定的。可以保持顺序，让它们跟随新的大小调整。</translation>
    </message>
    <message>
        <source>Let the pins follow the sizes</source>
        <translation>让固定偏移跟随大小</translation>
    </message>
    <message>
        <source>A tile</source>
        <translation>A 分块</translation>
    </message>
    <message>
        <source>B tile</source>
        <translation>B 分块</translation>
    </message>
    <message>
        <source>A operand</source>
        <translation>A 操作数</translation>
    </message>
    <message>
        <source>B operand</source>
        <translation>B 操作数</translation>
    </message>
    <message>
        <source>C tile</source>
        <translation>C 分块</translation>
    </message>
    <message>
        <source>Vector tile</source>
        <translation>Vector 分块</translation>
    </message>
    <message>
        <source>Row values</source>
        <translation>每行一个值</translation>
    </message>
    <message>
        <source>Palette</source>
        <translation>模板</translation>
    </message>
    <message>
        <source>drag to a pool, or double-click</source>
        <translation>拖到内存池，或双击</translation>
    </message>
    <message>
        <source>Added %1. F2 edits it.</source>
        <translation>已添加 %1。按 F2 可编辑。</translation>
    </message>
    <message>
        <source>any</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>none fits</source>
        <translation>都放不下</translation>
    </message>
    <message>
        <source>Nothing stops %1 from growing.</source>
        <translation>%1 的增大不受限制。</translation>
    </message>
    <message>
        <source>%1 can be made to fit up to %2.</source>
        <translation>%1 最大到 %2 仍可放得下。</translation>
    </message>
    <message>
        <source>No value of %1 can be made to fit.</source>
        <translation>%1 取任何值都放不下。</translation>
    </message>
    <message>
        <source>Not every larger value was tried.</source>
        <translation>更大的值没有全部尝试。</translation>
    </message>
    <message>
        <source>At %1: %2</source>
        <translation>取 %1 时：%2</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>None yet. A parameter, such as block_m, can be used in shapes.</source>
        <translation>还没有参数。block_m 之类的参数可用于形状。</translation>
    </message>
    <message>
        <source>This kernel has none.</source>
        <translation>此核函数没有参数。</translation>
    </message>
    <message>
        <source>needed</source>
        <translation>必填</translation>
    </message>
    <message>
        <source>sizes need it</source>
        <translation>计算大小需要它</translation>
    </message>
    <message>
        <source>not needed</source>
        <translation>不需要</translation>
    </message>
    <message>
        <source>remove</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>%1 takes a number.</source>
        <translation>%1 的值必须是数字。</translation>
    </message>
    <message>
        <source>Not applied. %1</source>
        <translation>未应用。%1</translation>
    </message>
    <message>
        <source>Show that call</source>
        <translation>显示该调用</translation>
    </message>
    <message>
        <source>Give values…</source>
        <translation>指定值…</translation>
    </message>
    <message>
        <source>‹ Earlier</source>
        <translation>‹ 上一页</translation>
    </message>
    <message>
        <source>Later ›</source>
        <translation>下一页 ›</translation>
    </message>
    <message>
        <source>Show the problems of one cause</source>
        <translation>只显示某一原因的问题</translation>
    </message>
    <message>
        <source>Filter the problems</source>
        <translation>筛选问题</translation>
    </message>
    <message>
        <source>Filter by a name or a word</source>
        <translation>按名称或关键词筛选</translation>
    </message>
    <message>
        <source>All causes</source>
        <translation>所有原因</translation>
    </message>
    <message>
        <source>There are no problems.</source>
        <translation>没有问题。</translation>
    </message>
    <message>
        <source>There is no fix to apply.</source>
        <translation>没有可应用的修复。</translation>
    </message>
    <message>
        <source>%1–%2 of %3</source>
        <translation>第 %1–%2 个，共 %3 个</translation>
    </message>
    <message>
        <source>No problem passes the filter.</source>
        <translation>没有符合筛选条件的问题。</translation>
    </message>
    <message>
        <source>Drag a buffer from the palette onto a pool, or press Insert to describe one.</source>
        <translation>从模板中把缓冲区拖到内存池上，或按 Insert 键自行定义。</translation>
    </message>
    <message>
        <source>No problems: this plan breaks none of the compiler&apos;s rules.</source>
        <translation>没有问题：此方案未违反编译器的任何规则。</translation>
    </message>
    <message>
        <source>View &gt; Hints shows %1 hint on speed.</source>
        <translation>“视图 &gt; 性能提示”可显示 %1 条提示。</translation>
    </message>
    <message>
        <source>View &gt; Hints shows %1 hints on speed.</source>
        <translation>“视图 &gt; 性能提示”可显示 %1 条提示。</translation>
    </message>
    <message>
        <source>Shares bytes with %1 buffer</source>
        <translation>与 %1 个缓冲区共用字节</translation>
    </message>
    <message>
        <source>Shares bytes with %1 buffers</source>
        <translation>与 %1 个缓冲区共用字节</translation>
    </message>
    <message>
        <source>not safe</source>
        <translation>不安全</translation>
    </message>
    <message>
        <source>may not be safe</source>
        <translation>可能不安全</translation>
    </message>
    <message>
        <source>safe, by a comment</source>
        <translation>安全（由注释声明）</translation>
    </message>
    <message>
        <source>safe</source>
        <translation>安全</translation>
    </message>
    <message>
        <source>No other buffer is on its bytes.</source>
        <translation>没有其他缓冲区占用它的字节。</translation>
    </message>
    <message>
        <source>By our estimate, no other buffer is on its bytes.</source>
        <translation>据估计，没有其他缓冲区占用它的字节。</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>另有 %1 个</translation>
    </message>
    <message>
        <source>%1 shares %2, %3
%4</source>
        <translation>%1 共用 %2，%3
%4</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Find in the source (/)</source>
        <translation>在源码中查找（/）</translation>
    </message>
    <message>
        <source>A design has no source yet. Its code is under “Code”.</source>
        <translation>设计稿还没有源码。它的代码见“代码”。</translation>
    </message>
    <message>
        <source>The kernel is not in the source.</source>
        <translation>源码中没有这个核函数。</translation>
    </message>
    <message>
        <source>The source is not there.</source>
        <translation>找不到源码。</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>改动</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Copied the diff.</source>
        <translation>已复制差异。</translation>
    </message>
    <message>
        <source>Copied the code.</source>
        <translation>已复制代码。</translation>
    </message>
    <message>
        <source>There is no source to change. “Code” has the allocations and the annotations to copy.</source>
        <translation>没有可修改的源码。可从“代码”中复制分配语句和注解。</translation>
    </message>
    <message>
        <source>“Write to source” also writes the new values, and the offsets as expressions.</source>
        <translation>“写入源码”还会写入新的取值，并把偏移写成表达式。</translation>
    </message>
    <message>
        <source>The plan is the source&apos;s own. Drag a buffer, and the lines to write appear here.</source>
        <translation>当前方案与源码一致。拖动缓冲区后，这里会显示要写入的行。</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Allocations</source>
        <translation>分配语句</translation>
    </message>
    <message>
        <source>Declare the buffers too</source>
        <translation>同时声明缓冲区</translation>
    </message>
    <message>
        <source>Nothing is pinned or declared yet.</source>
        <translation>还没有任何固定或声明。</translation>
    </message>
    <message>
        <source>This plan is rejected.</source>
        <translation>此方案不通过。</translation>
    </message>
    <message>
        <source>at the start of the pool</source>
        <translation>位于内存池开头</translation>
    </message>
    <message>
        <source>at the end of the pool</source>
        <translation>位于内存池末尾</translation>
    </message>
    <message>
        <source>at the start of the upper half</source>
        <translation>位于高半区开头</translation>
    </message>
    <message>
        <source>at the start of a bank</source>
        <translation>位于 bank 开头</translation>
    </message>
    <message>
        <source>at the end of the lower half</source>
        <translation>位于低半区末尾</translation>
    </message>
    <message>
        <source>at the end of a bank</source>
        <translation>位于 bank 末尾</translation>
    </message>
    <message>
        <source>right after %1</source>
        <translation>紧接在 %1 之后</translation>
    </message>
    <message>
        <source>right before %1</source>
        <translation>紧靠在 %1 之前</translation>
    </message>
    <message>
        <source>sharing with %1</source>
        <translation>与 %1 共用</translation>
    </message>
    <message>
        <source>before the reserved bytes</source>
        <translation>位于保留区之前</translation>
    </message>
    <message>
        <source>after the reserved bytes</source>
        <translation>位于保留区之后</translation>
    </message>
    <message>
        <source>where it was</source>
        <translation>位于原处</translation>
    </message>
    <message>
        <source>Pin %1</source>
        <translation>固定 %1</translation>
    </message>
    <message>
        <source>Move %1</source>
        <translation>移动 %1</translation>
    </message>
    <message>
        <source>Moves %1 too: an alias stays together</source>
        <translation>同时移动 %1：别名始终在一起</translation>
    </message>
    <message>
        <source>%1 version</source>
        <translation>%1 个副本</translation>
    </message>
    <message>
        <source>%1 versions</source>
        <translation>%1 个副本</translation>
    </message>
    <message>
        <source>Declares %1 of %2, where the scheduler chose from 1 to %3</source>
        <translation>将为 %2 声明 %1，原先由调度器在 1 到 %3 之间选择</translation>
    </message>
    <message>
        <source>Declares %1 of %2</source>
        <translation>将为 %2 声明 %1</translation>
    </message>
    <message>
        <source>Declares the version counts of %1 buffers</source>
        <translation>将声明 %1 个缓冲区的副本数</translation>
    </message>
    <message>
        <source>The first pin ends reuse in %1: %2</source>
        <translation>一旦固定，%1 就不再复用内存：%2</translation>
    </message>
    <message>
        <source>but %1</source>
        <translation>但 %1</translation>
    </message>
    <message>
        <source>fits</source>
        <translation>放得下</translation>
    </message>
    <message>
        <source>%1 = %2 · %3 takes %4</source>
        <translation>%1 = %2 · %3 占 %4</translation>
    </message>
    <message>
        <source>There is no higher place for %1.</source>
        <translation>%1 没有更高的位置可放。</translation>
    </message>
    <message>
        <source>There is no lower place for %1.</source>
        <translation>%1 没有更低的位置可放。</translation>
    </message>
    <message>
        <source>Select the previous or next buffer</source>
        <translation>选择上一个或下一个缓冲区</translation>
    </message>
    <message>
        <source>Add the previous or next buffer to the selection</source>
        <translation>加选上一个或下一个缓冲区</translation>
    </message>
    <message>
        <source>Go to the previous or next pool</source>
        <translation>转到上一个或下一个内存池</translation>
    </message>
    <message>
        <source>Select the first or last buffer</source>
        <translation>选择第一个或最后一个缓冲区</translation>
    </message>
    <message>
        <source>Select all of the pool</source>
        <translation>全选当前内存池</translation>
    </message>
    <message>
        <source>Move by the alignment</source>
        <translation>按对齐大小移动</translation>
    </message>
    <message>
        <source>Move by 16 times the alignment</source>
        <translation>按对齐大小的 16 倍移动</translation>
    </message>
    <message>
        <source>Move to the next free place</source>
        <translation>移到下一个空闲位置</translation>
    </message>
    <message>
        <source>Type an offset</source>
        <translation>输入偏移</translation>
    </message>
    <message>
        <source>Zoom in or out</source>
        <translation>放大或缩小</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>平移</translation>
    </message>
    <message>
        <source>Zoom to the selection</source>
        <translation>缩放到所选内容</translation>
    </message>
    <message>
        <source>Show whole pools</source>
        <translation>显示完整内存池</translation>
    </message>
    <message>
        <source>Unfold the pool into program order, or fold it</source>
        <translation>按程序顺序展开内存池，或收起</translation>
    </message>
    <message>
        <source>Collapse the pool, or show it</source>
        <translation>折叠或显示内存池</translation>
    </message>
    <message>
        <source>Give the pool the whole window, or end that</source>
        <translation>让内存池占满窗口，或还原</translation>
    </message>
    <message>
        <source>Abort a drag, or select nothing</source>
        <translation>中止拖动，或取消选择</translation>
    </message>
    <message>
        <source>Drag a buffer</source>
        <translation>拖动缓冲区</translation>
    </message>
    <message>
        <source>Pin it there; hold Ctrl or Alt to invert snapping</source>
        <translation>固定到该处；按住 Ctrl 或 Alt 可临时切换吸附</translation>
    </message>
    <message>
        <source>Drag a buffer&apos;s right edge</source>
        <translation>拖动缓冲区右边缘</translation>
    </message>
    <message>
        <source>Change the parameter of its first axis; with Shift, of its last</source>
        <translation>修改其第一个轴的参数；按住 Shift 则修改最后一个轴的参数</translation>
    </message>
    <message>
        <source>Ctrl+click, drag a band</source>
        <translation>Ctrl+单击、框选</translation>
    </message>
    <message>
        <source>Select several buffers</source>
        <translation>选择多个缓冲区</translation>
    </message>
    <message>
        <source>Wheel, pinch</source>
        <translation>滚轮、双指捏合</translation>
    </message>
    <message>
        <source>Zoom at the pointer</source>
        <translation>以指针为中心缩放</translation>
    </message>
    <message>
        <source>Shift+wheel, drag the scale</source>
        <translation>Shift+滚轮、拖动刻度</translation>
    </message>
    <message>
        <source>%1 would move too, but it is locked.</source>
        <translation>%1 也要随之移动，但它已锁定。</translation>
    </message>
    <message>
        <source>Drag to change %1</source>
        <translation>拖动可修改 %1</translation>
    </message>
    <message>
        <source>Drag to change %1, or with Shift %2</source>
        <translation>拖动可修改 %1，按住 Shift 则修改 %2</translation>
    </message>
    <message>
        <source>This is a preview. Apply or dismiss it first.</source>
        <translation>当前是预览。请先应用或放弃。</translation>
    </message>
    <message>
        <source>%1 buffers</source>
        <translation>%1 个缓冲区</translation>
    </message>
    <message>
        <source>Close-up</source>
        <translation>局部放大</translation>
    </message>
    <message>
        <source>%1 more</source>
        <translation>另外 %1 个</translation>
    </message>
    <message>
        <source>the pool is full</source>
        <translation>内存池已满</translation>
    </message>
    <message>
        <source>%1 longer than the largest hole</source>
        <translation>比最大的空洞还大 %1</translation>
    </message>
    <message>
        <source>Lifetimes</source>
        <translation>生命周期</translation>
    </message>
    <message>
        <source>compiler</source>
        <translation>编译器</translation>
    </message>
    <message>
        <source>phase %1</source>
        <translation>阶段 %1</translation>
    </message>
    <message>
        <source>Nothing in this pool is read or written.</source>
        <translation>此内存池中没有任何读写。</translation>
    </message>
    <message>
        <source>%2 is live at the peak, on line %1.</source>
        <translation>峰值在第 %1 行，存活 %2。</translation>
    </message>
    <message>
        <source>With pins nothing is reused, which gives up as much as %1.</source>
        <translation>有固定偏移时不再复用内存，最多损失 %1。</translation>
    </message>
    <message>
        <source>A first pin ends reuse, and gives up as much as %1.</source>
        <translation>一旦固定就不再复用内存，最多损失 %1。</translation>
    </message>
    <message>
        <source>%1 on %2</source>
        <comment>an access, and its pipe</comment>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>%1. %2, line %3, later pass</source>
        <translation>%1. %2，第 %3 行，后续迭代</translation>
    </message>
    <message>
        <source>%1. %2, line %3</source>
        <translation>%1. %2，第 %3 行</translation>
    </message>
    <message>
        <source>%1, line %2</source>
        <translation>%1，第 %2 行</translation>
    </message>
    <message>
        <source>Writing the plan adds it.</source>
        <translation>写入方案时会添加此同步。</translation>
    </message>
    <message>
        <source>The wait on line %1 orders:</source>
        <translation>第 %1 行的同步保证了以下缓冲区的先后顺序：</translation>
    </message>
    <message>
        <source>%1 and %2</source>
        <translation>%1 和 %2</translation>
    </message>
    <message>
        <source>%1 more pair</source>
        <translation>另有 %1 对</translation>
    </message>
    <message>
        <source>%1 more pairs</source>
        <translation>另有 %1 对</translation>
    </message>
    <message>
        <source>%1 banks, interleaved by %2: zoom in to see them</source>
        <translation>%1 个 bank，按 %2 交织：放大后可见</translation>
    </message>
    <message>
        <source>bank %1 of each group</source>
        <translation>各组的 bank %1</translation>
    </message>
    <message>
        <source>group %1, bank %2</source>
        <translation>组 %1，bank %2</translation>
    </message>
    <message>
        <source>%1 free</source>
        <translation>空闲 %1</translation>
    </message>
    <message>
        <source>empty, %1</source>
        <translation>空，%1</translation>
    </message>
    <message>
        <source>preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>scales at %1</source>
        <translation>缩放因子位于 %1</translation>
    </message>
    <message>
        <source>no wait</source>
        <translation>缺少同步</translation>
    </message>
    <message>
        <source>added wait</source>
        <translation>添加的同步</translation>
    </message>
    <message>
        <source>wait</source>
        <translation>同步</translation>
    </message>
    <message>
        <source>either</source>
        <translation>读或写</translation>
    </message>
    <message>
        <source>read</source>
        <translation>读</translation>
    </message>
    <message>
        <source>written</source>
        <translation>写</translation>
    </message>
    <message>
        <source>%1, in %2, %3</source>
        <translation>%1，位于 %2，%3</translation>
    </message>
    <message>
        <source>This kernel has no on-chip buffers.</source>
        <translation>此核函数没有片上缓冲区。</translation>
    </message>
    <message>
        <source>as opened</source>
        <translation>打开时</translation>
    </message>
    <message>
        <source>Memory rulers</source>
        <translation>内存标尺</translation>
    </message>
    <message>
        <source>Free, by estimate: %1</source>
        <translation>空闲（估计值）：%1</translation>
    </message>
    <message>
        <source>Free: %1</source>
        <translation>空闲：%1</translation>
    </message>
    <message>
        <source>Taken by %1</source>
        <translation>占用者：%1</translation>
    </message>
    <message>
        <source>Click to select them one after another.</source>
        <translation>单击可逐个选择。</translation>
    </message>
    <message>
        <source>Click to zoom in.</source>
        <translation>单击可放大。</translation>
    </message>
    <message>
        <source>%1 is live.</source>
        <translation>存活 %1。</translation>
    </message>
    <message>
        <source>Address against program order (T)</source>
        <translation>按程序顺序查看地址（T）</translation>
    </message>
    <message>
        <source>Show this pool (C)</source>
        <translation>显示此内存池（C）</translation>
    </message>
    <message>
        <source>Collapse this pool (C)</source>
        <translation>折叠此内存池（C）</translation>
    </message>
    <message>
        <source>Show the panels and the other pools again (Z)</source>
        <translation>重新显示面板和其他内存池（Z）</translation>
    </message>
    <message>
        <source>Give this pool the whole window (Z)</source>
        <translation>让此内存池占满窗口（Z）</translation>
    </message>
    <message>
        <source>The whole pool. Drag to pan.</source>
        <translation>整个内存池。拖动可平移。</translation>
    </message>
    <message>
        <source>Show the whole pool (0)</source>
        <translation>显示完整内存池（0）</translation>
    </message>
    <message>
        <source>%1 overlaps %2 by %3</source>
        <translation>%1 与 %2 重叠 %3</translation>
    </message>
    <message>
        <source>%1 and %2 share %3 while both are live</source>
        <translation>%1 与 %2 同时存活，却共用 %3</translation>
    </message>
    <message>
        <source>%1 and %2 share %3, and may be live together</source>
        <translation>%1 与 %2 共用 %3，且可能同时存活</translation>
    </message>
    <message>
        <source>%1: no wait between line %2 and line %3 of a later pass</source>
        <translation>%1：第 %2 行与后续迭代的第 %3 行之间没有同步</translation>
    </message>
    <message>
        <source>%1: no wait between line %2 and line %3</source>
        <translation>%1：第 %2 行与第 %3 行之间没有同步</translation>
    </message>
    <message>
        <source>%1 share bytes</source>
        <translation>%1 共用字节</translation>
    </message>
    <message>
        <source>%1 runs %2 into the %3</source>
        <translation>%1 侵入 %3 达 %2</translation>
    </message>
    <message>
        <source>%1 ends %2 past the end of %3</source>
        <translation>%1 超出 %3 末尾 %2</translation>
    </message>
    <message>
        <source>run-time size</source>
        <translation>大小在运行时确定</translation>
    </message>
    <message>
        <source>size unknown</source>
        <translation>大小未知</translation>
    </message>
    <message>
        <source>hidden scratch</source>
        <translation>隐藏的临时空间</translation>
    </message>
    <message>
        <source>estimated</source>
        <translation>估计值</translation>
    </message>
    <message>
        <source>on %1</source>
        <comment>a vector core</comment>
        <translation>在 %1 上</translation>
    </message>
    <message>
        <source>rejected</source>
        <translation>不通过</translation>
    </message>
    <message>
        <source>Never read or written, so it takes no room.</source>
        <translation>从未读写，因此不占空间。</translation>
    </message>
    <message>
        <source>At %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>It has no address.</source>
        <translation>没有地址。</translation>
    </message>
    <message>
        <source>The scheduler picks the count, from 1 to %1.</source>
        <translation>副本数由调度器在 1 到 %1 之间选择。</translation>
    </message>
    <message>
        <source>Needed by %1.</source>
        <translation>需求方：%1。</translation>
    </message>
    <message>
        <source>An address in the compiler&apos;s output:</source>
        <translation>编译器输出中的一个地址：</translation>
    </message>
    <message>
        <source>%1 in the compiler&apos;s output:</source>
        <translation>编译器输出中的 %1：</translation>
    </message>
    <message>
        <source>tileplan has no such buffer.</source>
        <translation>tileplan 中没有这个缓冲区。</translation>
    </message>
    <message>
        <source>tileplan has no place for %1.</source>
        <translation>tileplan 没有为 %1 找到位置。</translation>
    </message>
    <message>
        <source>%1 in tileplan:</source>
        <translation>tileplan 中的 %1：</translation>
    </message>
    <message>
        <source>%1 in tileplan, by estimate:</source>
        <translation>tileplan 中的 %1（估计值）：</translation>
    </message>
    <message>
        <source>gone</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>%1, with no place</source>
        <translation>%1，没有位置</translation>
    </message>
    <message>
        <source>now: %1</source>
        <translation>现在：%1</translation>
    </message>
    <message>
        <source>reads %1</source>
        <translation>读取 %1</translation>
    </message>
    <message>
        <source>writes %1</source>
        <translation>写入 %1</translation>
    </message>
    <message>
        <source>may read or write %1</source>
        <translation>可能读写 %1</translation>
    </message>
    <message>
        <source>%1 on line %2 %3.</source>
        <translation>第 %2 行的 %1 %3。</translation>
    </message>
    <message>
        <source>, and </source>
        <comment>between what a step reads and what it writes</comment>
        <translation>，并</translation>
    </message>
    <message>
        <source>alias of</source>
        <translation>别名</translation>
    </message>
    <message>
        <source>Alias of: %1</source>
        <translation>别名：%1</translation>
    </message>
    <message>
        <source>moves with</source>
        <translation>一同移动</translation>
    </message>
    <message>
        <source>Moves with: %1</source>
        <translation>一同移动：%1</translation>
    </message>
    <message>
        <source>may share with</source>
        <translation>可共用</translation>
    </message>
    <message>
        <source>May share with: %1</source>
        <translation>可共用：%1</translation>
    </message>
    <message>
        <source>apart from</source>
        <translation>保持分开</translation>
    </message>
    <message>
        <source>Apart from: %1</source>
        <translation>保持分开：%1</translation>
    </message>
    <message>
        <source>added waits for</source>
        <translation>已添加同步</translation>
    </message>
    <message>
        <source>Added waits for: %1</source>
        <translation>已添加同步：%1</translation>
    </message>
    <message>
        <source>barrier of all pipes</source>
        <translation>所有流水的屏障</translation>
    </message>
    <message>
        <source>barrier of %1</source>
        <translation>%1 的屏障</translation>
    </message>
    <message>
        <source>flag %1 → %2</source>
        <translation>同步 %1 → %2</translation>
    </message>
    <message>
        <source>mutex</source>
        <translation>互斥锁</translation>
    </message>
    <message>
        <source>wait for other cores</source>
        <translation>核间同步</translation>
    </message>
    <message>
        <source>queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Before line %1: %2, with id %3</source>
        <translation>第 %1 行之前：%2，事件 ID 为 %3</translation>
    </message>
    <message>
        <source>Before line %1: %2</source>
        <translation>第 %1 行之前：%2</translation>
    </message>
    <message>
        <source>%1 error</source>
        <translation>%1 个错误</translation>
    </message>
    <message>
        <source>%1 errors</source>
        <translation>%1 个错误</translation>
    </message>
    <message>
        <source>%1 question</source>
        <translation>%1 个疑问</translation>
    </message>
    <message>
        <source>%1 questions</source>
        <translation>%1 个疑问</translation>
    </message>
    <message>
        <source>%1 warning</source>
        <translation>%1 个警告</translation>
    </message>
    <message>
        <source>%1 warnings</source>
        <translation>%1 个警告</translation>
    </message>
    <message>
        <source>%1 hint</source>
        <translation>%1 条提示</translation>
    </message>
    <message>
        <source>%1 hints</source>
        <translation>%1 条提示</translation>
    </message>
    <message>
        <source>%1 starts at %2, which is no multiple of %3</source>
        <translation>%1 起始于 %2，不是 %3 的整数倍</translation>
    </message>
    <message>
        <source>%1 follows its tile, so it cannot be pinned</source>
        <translation>%1 跟随其分块，因此不能固定</translation>
    </message>
    <message>
        <source>%1 is locked. Unlock it to move it.</source>
        <translation>%1 已锁定，解锁后才能移动。</translation>
    </message>
    <message>
        <source>%1: %2 of %3, %4</source>
        <translation>%1：%2 / %3，%4</translation>
    </message>
    <message>
        <source>%1 is locked.</source>
        <translation>%1 已锁定。</translation>
    </message>
    <message>
        <source>That changes nothing.</source>
        <translation>没有任何变化。</translation>
    </message>
    <message>
        <source>&amp;Buffer</source>
        <translation>缓冲区(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Pin in place</source>
        <translation>原位固定(&amp;P)</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>固定</translation>
    </message>
    <message>
        <source>&amp;Free</source>
        <translation>取消固定(&amp;F)</translation>
    </message>
    <message>
        <source>Type an &amp;offset</source>
        <translation>输入偏移(&amp;O)</translation>
    </message>
    <message>
        <source>Set the &amp;version count</source>
        <translation>设置副本数(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Lock</source>
        <translation>锁定(&amp;L)</translation>
    </message>
    <message>
        <source>Unlock %1</source>
        <translation>解锁 %1</translation>
    </message>
    <message>
        <source>Lock %1</source>
        <translation>锁定 %1</translation>
    </message>
    <message>
        <source>Un&amp;lock</source>
        <translation>解锁(&amp;L)</translation>
    </message>
    <message>
        <source>No drag, fix or search moves a locked buffer</source>
        <translation>拖动、修复和搜索都不会移动已锁定的缓冲区</translation>
    </message>
    <message>
        <source>Pack %1 left</source>
        <translation>将 %1 向左靠紧</translation>
    </message>
    <message>
        <source>Pack &amp;right</source>
        <translation>向右靠紧(&amp;R)</translation>
    </message>
    <message>
        <source>Pack %1 right</source>
        <translation>将 %1 向右靠紧</translation>
    </message>
    <message>
        <source>&amp;Swap the two</source>
        <translation>交换两者(&amp;S)</translation>
    </message>
    <message>
        <source>Swap %1</source>
        <translation>交换 %1</translation>
    </message>
    <message>
        <source>Swap</source>
        <translation>交换</translation>
    </message>
    <message>
        <source>&amp;Plan</source>
        <translation>方案(&amp;P)</translation>
    </message>
    <message>
        <source>P&amp;revious problem</source>
        <translation>上一个问题(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Apply the first fix</source>
        <translation>应用第一个修复(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Make it fit</source>
        <translation>自动排布(&amp;M)</translation>
    </message>
    <message>
        <source>Search for the accepted plan that moves the fewest pins, and preview it</source>
        <translation>搜索能通过且移动固定偏移最少的方案，并预览</translation>
    </message>
    <message>
        <source>Make the pool f&amp;it</source>
        <translation>自动排布当前内存池(&amp;I)</translation>
    </message>
    <message>
        <source>Make %1 f&amp;it</source>
        <translation>自动排布 %1(&amp;I)</translation>
    </message>
    <message>
        <source>Let the pins foll&amp;ow the sizes</source>
        <translation>让固定偏移跟随大小(&amp;O)</translation>
    </message>
    <message>
        <source>Move each pin to the end of those below it, and keep their order and their sharing</source>
        <translation>把每个固定偏移移到其下方缓冲区的末尾，并保持顺序和共用关系</translation>
    </message>
    <message>
        <source>&amp;Select all of the pool</source>
        <translation>全选当前内存池(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Select all of %1</source>
        <translation>全选 %1(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Design</source>
        <translation>设计稿(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Add a buffer…</source>
        <translation>添加缓冲区(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Edit the buffer…</source>
        <translation>编辑缓冲区(&amp;B)…</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>&amp;Duplicate</source>
        <translation>复制一份(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Remove</source>
        <translation>删除(&amp;M)</translation>
    </message>
    <message>
        <source>Allocate ear&amp;lier</source>
        <translation>提前分配(&amp;Q)</translation>
    </message>
    <message>
        <source>Allocate la&amp;ter</source>
        <translation>推后分配(&amp;T)</translation>
    </message>
    <message>
        <source>Go to the &amp;palette</source>
        <translation>转到模板(&amp;P)</translation>
    </message>
    <message>
        <source>Has &amp;SIMT code</source>
        <translation>含 SIMT 代码(&amp;S)</translation>
    </message>
    <message>
        <source>Switch SIMT code</source>
        <translation>切换 SIMT 代码</translation>
    </message>
    <message>
        <source>SIMT code reserves part of UB</source>
        <translation>SIMT 代码会保留 UB 的一部分</translation>
    </message>
    <message>
        <source>Copy as Markdown</source>
        <translation>复制为 Markdown</translation>
    </message>
    <message>
        <source>Reading the earlier layout…</source>
        <translation>正在读取先前的布局…</translation>
    </message>
    <message>
        <source>The earlier layout cannot be shown. %1</source>
        <translation>无法显示先前的布局。%1</translation>
    </message>
    <message>
        <source>Since HEAD: %1.</source>
        <translation>与 HEAD 相比：%1。</translation>
    </message>
    <message>
        <source>Since it was opened: %1.</source>
        <translation>与打开时相比：%1。</translation>
    </message>
    <message>
        <source>this kernel is new</source>
        <translation>此核函数是新增的</translation>
    </message>
    <message>
        <source>no buffer has changed</source>
        <translation>缓冲区没有变化</translation>
    </message>
    <message>
        <source>%1 new problem</source>
        <translation>新增 %1 个问题</translation>
    </message>
    <message>
        <source>%1 new problems</source>
        <translation>新增 %1 个问题</translation>
    </message>
    <message>
        <source>; </source>
        <comment>between clauses</comment>
        <translation>；</translation>
    </message>
    <message>
        <source>It was %1.</source>
        <translation>原先的结论：%1。</translation>
    </message>
    <message>
        <source>Not all could be compared: %1.</source>
        <translation>部分内容无法比较：%1。</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>The fault at which the compiler stopped is gone from this plan.</source>
        <translation>导致编译器中止的错误在此方案中已不存在。</translation>
    </message>
    <message>
        <source>Open a kernel or a plan</source>
        <translation>打开核函数或方案</translation>
    </message>
    <message>
        <source>Kernels and plans</source>
        <translation>核函数和方案</translation>
    </message>
    <message>
        <source>Open a folder of kernels</source>
        <translation>打开核函数所在的文件夹</translation>
    </message>
    <message>
        <source>Find %1</source>
        <translation>查找 %1</translation>
    </message>
    <message>
        <source>Kernels</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>Open %1</source>
        <translation>打开 %1</translation>
    </message>
    <message>
        <source>Save the plan</source>
        <translation>保存方案</translation>
    </message>
    <message>
        <source>Plans</source>
        <translation>方案</translation>
    </message>
    <message>
        <source>Not saved: the name of a plan file ends in .tileplan.</source>
        <translation>未保存：方案文件的名称必须以 .tileplan 结尾。</translation>
    </message>
    <message>
        <source>%1 has changed on disk, so it is read again.</source>
        <translation>磁盘上的 %1 已更改，因此重新读取。</translation>
    </message>
    <message>
        <source>The plan file has changed</source>
        <translation>方案文件已更改</translation>
    </message>
    <message>
        <source>%1 has changed on disk since it was read.</source>
        <translation>读取之后，磁盘上的 %1 已更改。</translation>
    </message>
    <message>
        <source>Save your plan under another name, reload the file in place of your changes, or overwrite the other change.</source>
        <translation>可以将你的方案另存，也可以重新加载文件并放弃你的改动，或者覆盖磁盘上的更改。</translation>
    </message>
    <message>
        <source>Save &amp;as…</source>
        <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Reload</source>
        <translation>重新加载(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Overwrite</source>
        <translation>覆盖(&amp;O)</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>Wrote the plan to %1</source>
        <translation>已将方案写入 %1</translation>
    </message>
    <message>
        <source>Unsaved work</source>
        <translation>有未保存的改动</translation>
    </message>
    <message>
        <source>Keep your changes to %1?</source>
        <translation>要保留对 %1 的改动吗？</translation>
    </message>
    <message>
        <source>&amp;Save</source>
        <translation>保存(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Write to source…</source>
        <translation>写入源码(&amp;W)…</translation>
    </message>
    <message>
        <source>&amp;Save a plan file…</source>
        <translation>保存方案文件(&amp;S)…</translation>
    </message>
    <message>
        <source>Only a plan file keeps locks.</source>
        <translation>只有方案文件能保存锁定状态。</translation>
    </message>
    <message>
        <source>&amp;Discard</source>
        <translation>放弃(&amp;D)</translation>
    </message>
    <message>
        <source>The pasted text</source>
        <translation>粘贴的文本</translation>
    </message>
    <message>
        <source>Compare with the compiler&apos;s output</source>
        <translation>与编译器的输出比较</translation>
    </message>
    <message>
        <source>Generated source and logs</source>
        <translation>生成的源码和日志</translation>
    </message>
    <message>
        <source>Export the code</source>
        <translation>导出代码</translation>
    </message>
    <message>
        <source>Export the rulers</source>
        <translation>导出标尺</translation>
    </message>
    <message>
        <source>Export as Markdown</source>
        <translation>导出为 Markdown</translation>
    </message>
    <message>
        <source>Copied the layout as Markdown.</source>
        <translation>已将布局复制为 Markdown。</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>所有文件</translation>
    </message>
    <message>
        <source>Not exported: that would replace the kernel&apos;s source or its plan.</source>
        <translation>未导出：这会覆盖核函数的源码或其方案。</translation>
    </message>
    <message>
        <source>Exported %1</source>
        <translation>已导出 %1</translation>
    </message>
    <message>
        <source>&amp;Clear the list</source>
        <translation>清空列表(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;New design</source>
        <translation>新建设计稿(&amp;N)</translation>
    </message>
    <message>
        <source>Lay buffers out before there is a kernel</source>
        <translation>在编写核函数之前先规划缓冲区</translation>
    </message>
    <message>
        <source>&amp;Open…</source>
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Open a &amp;folder…</source>
        <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>List all its kernels, with their verdicts</source>
        <translation>列出其中所有核函数及其结论</translation>
    </message>
    <message>
        <source>&amp;Back to the folder</source>
        <translation>返回文件夹(&amp;B)</translation>
    </message>
    <message>
        <source>‹ Folder</source>
        <translation>‹ 文件夹</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>Open an e&amp;xample</source>
        <translation>打开示例(&amp;X)</translation>
    </message>
    <message>
        <source>Read again in a &amp;dialect</source>
        <translation>按指定方言重新读取(&amp;D)</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
        <source>Cancel readin&amp;g</source>
        <translation>取消读取(&amp;G)</translation>
    </message>
    <message>
        <source>Export the &amp;code…</source>
        <translation>导出代码(&amp;C)…</translation>
    </message>
    <message>
        <source>Export the rulers as an &amp;image…</source>
        <translation>将标尺导出为图片(&amp;I)…</translation>
    </message>
    <message>
        <source>Export as &amp;Markdown…</source>
        <translation>导出为 Markdown(&amp;M)…</translation>
    </message>
    <message>
        <source>Its generated source, its allocator log or its error message, as --against does</source>
        <translation>编译器生成的源码、分配器日志或错误信息，与 --against 相同</translation>
    </message>
    <message>
        <source>Paste the compiler&apos;s &amp;output</source>
        <translation>粘贴编译器的输出(&amp;O)</translation>
    </message>
    <message>
        <source>Compare with its output in a fi&amp;le…</source>
        <translation>与文件中的编译器输出比较(&amp;L)…</translation>
    </message>
    <message>
        <source>Stop compari&amp;ng</source>
        <translation>停止比较(&amp;N)</translation>
    </message>
    <message>
        <source>Fin&amp;d in the source</source>
        <translation>在源码中查找(&amp;D)</translation>
    </message>
    <message>
        <source>Ne&amp;xt match</source>
        <translation>下一个匹配项(&amp;X)</translation>
    </message>
    <message>
        <source>Pre&amp;vious match</source>
        <translation>上一个匹配项(&amp;V)</translation>
    </message>
    <message>
        <source>Open this line in my &amp;editor</source>
        <translation>在外部编辑器中打开此行(&amp;E)</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Set m&amp;y editor&apos;s command…</source>
        <translation>设置外部编辑器命令(&amp;Y)…</translation>
    </message>
    <message>
        <source>Used where the file has no pinning call yet</source>
        <translation>在文件中还没有固定偏移的调用时使用</translation>
    </message>
    <message>
        <source>About tileplan</source>
        <translation>关于 tileplan</translation>
    </message>
    <message>
        <source>An editor for the on-chip memory of Ascend NPU kernels.</source>
        <translation>昇腾 NPU 核函数的片上内存编辑器。</translation>
    </message>
    <message>
        <source>Its rules are read from the compilers&apos; sources. It never runs your code. Built with Qt and Qt Charts.</source>
        <translation>它的规则取自各编译器的源码。它从不运行你的代码。使用 Qt 和 Qt Charts 构建。</translation>
    </message>
    <message>
        <source>The Chinese translation is model-made.</source>
        <translation>中文翻译由模型生成。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>To the plan file if there is one; otherwise as “Write to source”</source>
        <translation>如有方案文件则保存到方案文件，否则与“写入源码”相同</translation>
    </message>
    <message>
        <source>Shows the changes first</source>
        <translation>写入前先显示改动</translation>
    </message>
    <message>
        <source>Save the plan &amp;as…</source>
        <translation>方案另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>Undid: %1</source>
        <translation>已撤销：%1</translation>
    </message>
    <message>
        <source>&amp;Undo: %1</source>
        <translation>撤销(&amp;U)：%1</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Redid: %1</source>
        <translation>已重做：%1</translation>
    </message>
    <message>
        <source>&amp;Redo: %1</source>
        <translation>重做(&amp;R)：%1</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Copy as &amp;Markdown</source>
        <translation>复制为 Markdown(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Find a buffer</source>
        <translation>查找缓冲区(&amp;F)</translation>
    </message>
    <message>
        <source>Choose the &amp;kernel</source>
        <translation>选择核函数(&amp;K)</translation>
    </message>
    <message>
        <source>Choose the &amp;target</source>
        <translation>选择目标芯片(&amp;T)</translation>
    </message>
    <message>
        <source>Edit the &amp;parameters</source>
        <translation>编辑参数(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Add a value by name…</source>
        <translation>按名称指定值(&amp;A)…</translation>
    </message>
    <message>
        <source>Give a name a value, as -D does</source>
        <translation>为一个名称指定值，与 -D 相同</translation>
    </message>
    <message>
        <source>&amp;Include folders…</source>
        <translation>头文件搜索路径(&amp;I)…</translation>
    </message>
    <message>
        <source>&amp;Spelling of a first pin</source>
        <translation>新增固定调用时使用的名称(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Keys</source>
        <translation>快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;About tileplan</source>
        <translation>关于 tileplan(&amp;A)</translation>
    </message>
    <message>
        <source>The kernel that the changes are for</source>
        <translation>改动所针对的核函数</translation>
    </message>
    <message>
        <source>Find it…</source>
        <translation>指定位置…</translation>
    </message>
    <message>
        <source>&amp;Move them there</source>
        <translation>将改动转过去(&amp;M)</translation>
    </message>
    <message>
        <source>Open it without them</source>
        <translation>不带改动打开</translation>
    </message>
    <message>
        <source>Use the &amp;copy</source>
        <translation>使用复制的文件(&amp;C)</translation>
    </message>
    <message>
        <source>Keep the original</source>
        <translation>沿用原文件</translation>
    </message>
    <message>
        <source>Which is meant?</source>
        <translation>要用哪一个？</translation>
    </message>
    <message>
        <source>%1.</source>
        <comment>a sentence</comment>
        <translation>%1。</translation>
    </message>
    <message>
        <source>Your changes are kept.</source>
        <translation>你的改动已保留。</translation>
    </message>
    <message>
        <source>Which kernel are your changes for?</source>
        <translation>你的改动针对哪个核函数？</translation>
    </message>
    <message>
        <source>%1 is no longer on disk. The plan is still open here.</source>
        <translation>磁盘上已没有 %1。方案仍在此处打开。</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and you have unsaved changes.</source>
        <translation>磁盘上的 %1 已更改，而你还有未保存的改动。</translation>
    </message>
    <message>
        <source>%1 has changed on disk, and cannot be read.</source>
        <translation>磁盘上的 %1 已更改，且无法读取。</translation>
    </message>
    <message>
        <source>Save it again</source>
        <translation>重新保存</translation>
    </message>
    <message>
        <source>? lists the keys</source>
        <translation>按 ? 查看快捷键</translation>
    </message>
    <message>
        <source>Unsaved work is not safe from a crash. %1</source>
        <translation>如果程序崩溃，未保存的改动将会丢失。%1</translation>
    </message>
    <message>
        <source>New design</source>
        <translation>新建设计稿</translation>
    </message>
    <message>
        <source>This is your own copy of an example: drag a buffer, and write to it freely.</source>
        <translation>这是专为你复制的一份示例：可以随意拖动缓冲区并写入。</translation>
    </message>
    <message>
        <source>Read it as</source>
        <translation>按指定方言读取</translation>
    </message>
    <message>
        <source>For&amp;get them</source>
        <translation>丢弃这些改动(&amp;G)</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>This is %1, the first kernel that can be read.</source>
        <translation>当前显示的是 %1，即第一个可以读取的核函数。</translation>
    </message>
    <message>
        <source>&amp;Restore</source>
        <translation>恢复(&amp;R)</translation>
    </message>
    <message>
        <source>D&amp;iscard</source>
        <translation>放弃(&amp;I)</translation>
    </message>
    <message>
        <source>&amp;Later</source>
        <translation>稍后(&amp;L)</translation>
    </message>
    <message>
        <source>The editor was stopped with unsaved work on a new design, from %1.</source>
        <translation>编辑器上次中止时，一份新设计稿有未保存的改动（%1）。</translation>
    </message>
    <message>
        <source>The editor was stopped with unsaved work on %1, from %2.</source>
        <translation>编辑器上次中止时，%1 有未保存的改动（%2）。</translation>
    </message>
    <message>
        <source>This is the last picture that could be read.</source>
        <translation>当前显示的是最后一次成功读取的结果。</translation>
    </message>
    <message>
        <source>A value is given for %1, but this kernel has no such parameter. It may have a new name.</source>
        <translation>已为 %1 指定值，但此核函数没有这样的参数。它可能已改名。</translation>
    </message>
    <message>
        <source>Your changes to %1 no longer apply to this kernel. They are kept in case it changes back.</source>
        <translation>你对 %1 的改动已不适用于此核函数。这些改动会保留，以备核函数改回原样。</translation>
    </message>
    <message>
        <source>The layout depends on %1, which the source does not give.</source>
        <translation>布局取决于 %1，但源码没有给出其值。</translation>
    </message>
    <message>
        <source>Forget changes that no longer apply</source>
        <translation>丢弃不再适用的改动</translation>
    </message>
    <message>
        <source>Remove values that name nothing</source>
        <translation>删除没有对应参数的值</translation>
    </message>
    <message>
        <source>Opened line %1 with %2.</source>
        <translation>已用 %2 打开第 %1 行。</translation>
    </message>
    <message>
        <source>%1 could not be started. Edit &gt; Set my editor&apos;s command changes it.</source>
        <translation>无法启动 %1。可通过“编辑 &gt; 设置外部编辑器命令”修改。</translation>
    </message>
    <message>
        <source>My editor</source>
        <translation>外部编辑器</translation>
    </message>
    <message>
        <source>Set</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>{file} and {line} are filled in. No shell runs it, so put double quotes around a word with a space. An editor without a window needs a terminal: xterm -e vim +{line} {file}</source>
        <translation>{file} 和 {line} 会被替换为实际值。命令不经 shell 运行，因此含空格的参数要加英文双引号。没有窗口的编辑器需要终端：xterm -e vim +{line} {file}</translation>
    </message>
    <message>
        <source>Give a command, such as code --goto {file}:{line}</source>
        <translation>请输入命令，例如 code --goto {file}:{line}</translation>
    </message>
    <message>
        <source>There is no program %1. Give its whole path.</source>
        <translation>找不到程序 %1。请给出完整路径。</translation>
    </message>
    <message>
        <source>Declare an &amp;alias</source>
        <translation>声明别名(&amp;A)</translation>
    </message>
    <message>
        <source>Remove the &amp;alias</source>
        <translation>取消别名(&amp;A)</translation>
    </message>
    <message>
        <source>Declare an alias of %1</source>
        <translation>将 %1 声明为别名</translation>
    </message>
    <message>
        <source>Remove the alias of %1</source>
        <translation>取消 %1 的别名</translation>
    </message>
    <message>
        <source>The selected buffers are names for the same data: they lie on the same bytes, and move as one</source>
        <translation>所选缓冲区是同一份数据的不同名称：它们位于相同的字节上，并一起移动</translation>
    </message>
    <message>
        <source>Declare s&amp;haring safe</source>
        <translation>声明可安全共用(&amp;H)</translation>
    </message>
    <message>
        <source>Stop declaring s&amp;haring safe</source>
        <translation>取消安全共用声明(&amp;H)</translation>
    </message>
    <message>
        <source>Declare sharing safe for %1</source>
        <translation>声明 %1 可安全共用</translation>
    </message>
    <message>
        <source>Stop declaring sharing safe for %1</source>
        <translation>取消 %1 的安全共用声明</translation>
    </message>
    <message>
        <source>You know that the selected buffers can share bytes, so tileplan stops asking</source>
        <translation>你确定所选缓冲区可以共用字节，tileplan 便不再提出疑问</translation>
    </message>
    <message>
        <source>&amp;Keep apart</source>
        <translation>保持分开(&amp;K)</translation>
    </message>
    <message>
        <source>Stop &amp;keeping apart</source>
        <translation>不再保持分开(&amp;K)</translation>
    </message>
    <message>
        <source>Keep %1 apart</source>
        <translation>让 %1 保持分开</translation>
    </message>
    <message>
        <source>Stop keeping %1 apart</source>
        <translation>不再让 %1 保持分开</translation>
    </message>
    <message>
        <source>The selected buffers may share no byte</source>
        <translation>所选缓冲区不得共用任何字节</translation>
    </message>
    <message>
        <source>Add the missing &amp;waits</source>
        <translation>添加缺少的同步(&amp;W)</translation>
    </message>
    <message>
        <source>Remove the added &amp;waits</source>
        <translation>删除添加的同步(&amp;W)</translation>
    </message>
    <message>
        <source>Add the waits for %1</source>
        <translation>为 %1 添加同步</translation>
    </message>
    <message>
        <source>Remove the added waits for %1</source>
        <translation>删除为 %1 添加的同步</translation>
    </message>
    <message>
        <source>Writing the plan inserts the waits that the accesses of the selected buffers need</source>
        <translation>写入方案时，会插入访问所选缓冲区所需的同步</translation>
    </message>
    <message>
        <source>%1. To put them on the same bytes, this pins %2.</source>
        <translation>%1。为使它们位于相同的字节上，已固定 %2。</translation>
    </message>
    <message>
        <source>Accepted: %1 missing waits</source>
        <translation>通过：缺少 %1 处同步</translation>
    </message>
    <message>
        <source>Rejected: %1</source>
        <translation>不通过：%1</translation>
    </message>
    <message>
        <source>A rule is broken, whatever the scheduler chooses. Click, or press F8, to see which.</source>
        <translation>无论调度器如何选择，都会违反规则。单击或按 F8 查看是哪一条。</translation>
    </message>
    <message>
        <source>Undecided: %1</source>
        <translation>未定：%1</translation>
    </message>
    <message>
        <source>The answer depends on an unknown value, on the compiler&apos;s own choice, or on which pipe runs first. Click to see which.</source>
        <translation>结论取决于未知的值、编译器自身的选择，或哪条流水先执行。单击查看详情。</translation>
    </message>
    <message>
        <source>Accepted: %1 missing wait</source>
        <translation>通过：缺少 %1 处同步</translation>
    </message>
    <message>
        <source>The layout breaks no rule, but the result may differ from run to run. Click to see why.</source>
        <translation>布局未违反规则，但每次运行的结果可能不同。单击查看原因。</translation>
    </message>
    <message>
        <source>Accepted: %1</source>
        <translation>通过：%1</translation>
    </message>
    <message>
        <source>No rule is broken, but something may be wrong. Click to see what.</source>
        <translation>未违反规则，但可能存在问题。单击查看详情。</translation>
    </message>
    <message>
        <source>Accepted</source>
        <translation>通过</translation>
    </message>
    <message>
        <source>No rule is broken, whatever the scheduler chooses.</source>
        <translation>无论调度器如何选择，都不会违反规则。</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>核函数</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>目标芯片</translation>
    </message>
    <message>
        <source>Export code…</source>
        <translation>导出代码…</translation>
    </message>
    <message>
        <source>Design for %1</source>
        <translation>面向 %1 设计</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Target %1</source>
        <translation>将目标芯片设为 %1</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>Show &amp;whole pools</source>
        <translation>显示完整内存池(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Unfold into program order</source>
        <translation>按程序顺序展开(&amp;U)</translation>
    </message>
    <message>
        <source>Show when each buffer of the pool is live</source>
        <translation>显示内存池中各缓冲区何时存活</translation>
    </message>
    <message>
        <source>&amp;Collapse the pool</source>
        <translation>折叠内存池(&amp;C)</translation>
    </message>
    <message>
        <source>Give the pool the whol&amp;e window</source>
        <translation>让内存池占满窗口(&amp;E)</translation>
    </message>
    <message>
        <source>Lay the old layout as ghosts under the new one</source>
        <translation>在新布局下方以虚影显示旧布局</translation>
    </message>
    <message>
        <source>Compare with git&apos;s HE&amp;AD</source>
        <translation>与 git 的 HEAD 比较(&amp;A)</translation>
    </message>
    <message>
        <source>Compare with the file as opene&amp;d</source>
        <translation>与打开时的文件比较(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Hex</source>
        <translation>十六进制(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Decimal</source>
        <translation>十进制(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Next number format</source>
        <translation>下一种数字格式(&amp;N)</translation>
    </message>
    <message>
        <source>Order of &amp;allocation</source>
        <translation>分配顺序(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Size</source>
        <translation>大小(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Padding waste</source>
        <translation>填充浪费(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Offset</source>
        <translation>偏移(&amp;O)</translation>
    </message>
    <message>
        <source>As the &amp;system</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;System</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Rulers</source>
        <translation>标尺(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Buffers</source>
        <translation>缓冲区(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Problems</source>
        <translation>问题(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Occupancy</source>
        <translation>占用(&amp;O)</translation>
    </message>
    <message>
        <source>S&amp;weep</source>
        <translation>扫描(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Source</source>
        <translation>源码(&amp;S)</translation>
    </message>
    <message>
        <source>C&amp;hanges</source>
        <translation>改动(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Code</source>
        <translation>代码(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Left panels</source>
        <translation>左侧面板(&amp;L)</translation>
    </message>
    <message>
        <source>Botto&amp;m panels</source>
        <translation>底部面板(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Right panels</source>
        <translation>右侧面板(&amp;R)</translation>
    </message>
    <message>
        <source>W&amp;ide source</source>
        <translation>加宽源码(&amp;K)</translation>
    </message>
    <message>
        <source>Wide</source>
        <translation>加宽</translation>
    </message>
    <message>
        <source>Narrow</source>
        <translation>还原</translation>
    </message>
    <message>
        <source>Reset the la&amp;yout</source>
        <translation>重置窗口布局(&amp;Y)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Banks</source>
        <translation>显示 bank(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Hints on speed</source>
        <translation>性能提示(&amp;H)</translation>
    </message>
    <message>
        <source>Sna&amp;p to neighbours</source>
        <translation>吸附到相邻缓冲区(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Numbers</source>
        <translation>数字格式(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Sort buffers by</source>
        <translation>缓冲区排序方式(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言 / Language</translation>
    </message>
    <message>
        <source>&amp;Go to</source>
        <translation>转到(&amp;G)</translation>
    </message>
    <message>
        <source>Open a kernel to see its on-chip memory</source>
        <translation>打开核函数，查看它的片上内存</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Or drop a file or a folder here. It is read, and never run.</source>
        <translation>也可以把文件或文件夹拖到这里。只会读取，不会运行。</translation>
    </message>
    <message>
        <source>Example: %1</source>
        <translation>示例：%1</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Occupancy</source>
        <translation>占用</translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation>扫描</translation>
    </message>
    <message>
        <source>Problems (%1)</source>
        <translation>问题（%1）</translation>
    </message>
    <message>
        <source>showing %1, because of %2</source>
        <translation>改为显示 %1，原因：%2</translation>
    </message>
    <message>
        <source>there is no display to open a window on. --screenshot and --export-image need none.</source>
        <translation>没有可用于打开窗口的显示器。--screenshot 和 --export-image 不需要显示器。</translation>
    </message>
    <message>
        <source>Select a buffer to see how its size comes about.</source>
        <translation>选择一个缓冲区，查看其大小的由来。</translation>
    </message>
    <message>
        <source>gives the sizes</source>
        <translation>决定各大小</translation>
    </message>
    <message>
        <source>Pa&amp;ck left</source>
        <translation>向左靠紧(&amp;C)</translation>
    </message>
    <message>
        <source>Ne&amp;xt problem</source>
        <translation>下一个问题(&amp;X)</translation>
    </message>
    <message>
        <source>Pi&amp;n all of the pool</source>
        <translation>固定当前内存池的全部缓冲区(&amp;N)</translation>
    </message>
    <message>
        <source>Pi&amp;n all of %1</source>
        <translation>固定 %1 的全部缓冲区(&amp;N)</translation>
    </message>
    <message>
        <source>Fr&amp;ee all of the pool</source>
        <translation>取消固定当前内存池的全部缓冲区(&amp;E)</translation>
    </message>
    <message>
        <source>Fr&amp;ee all of %1</source>
        <translation>取消固定 %1 的全部缓冲区(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Zoom to the selection</source>
        <translation>缩放到所选内容(&amp;Z)</translation>
    </message>
</context>
</TS>
