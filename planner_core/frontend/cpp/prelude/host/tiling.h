// The vendor's framework around a tiling function: the chip, the context, the registry and the common helpers.

template <class T>
T tileplan_given(const char* what) {
    T object;
    tileplan_ask(what, object);
    return object;
}

struct tileplan_Chip {
    const char* name;
    uint32_t number;
    uint32_t vectorCores;
    uint32_t cubeCores;
    /// By fe::LocalMemType.
    uint64_t sizes[9];
    /// What the vendor's class takes off UB and L1.
    uint64_t held;
};
inline const tileplan_Chip tileplan_chip = tileplan_given<tileplan_Chip>("chip");
inline const gert::tileplan_Case tileplan_case = tileplan_given<gert::tileplan_Case>("case");

enum class NpuArch : uint32_t {
    // clang-format off
    DAV_1001 = 1001, DAV_1002, DAV_1003, DAV_1004, DAV_1999 = 1999, DAV_2002 = 2002, DAV_2102 = 2102, DAV_2103, DAV_2104,
    DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003, DAV_3004, DAV_3102 = 3102, DAV_3113 = 3113, DAV_3505 = 3505,
    DAV_3510 = 3510, DAV_3801 = 3801, DAV_5102 = 5102, DAV_RESV = 0xFFFF
    // clang-format on
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

struct PlatFormInfos : tileplan_Open {
    bool Init() { return true; }
    uint32_t GetCoreNum() const { return tileplan_chip.vectorCores; }
    uint32_t GetCoreNumByType(const std::string& type) const {
        return type == "VectorCore" ? tileplan_chip.vectorCores : tileplan_chip.cubeCores;
    }
    void GetLocalMemSize(LocalMemType type, uint64_t& size) const {
        size = tileplan_chip.sizes[static_cast<int>(type)];
    }
    bool GetPlatformRes(const std::string&, const std::string& key, std::string& value) const {
        value = key == "Short_SoC_version" ? tileplan_chip.name
                : key == "NpuArch"         ? tileplan_digits(tileplan_chip.number)
                : key == "ub_size"         ? tileplan_digits(tileplan_chip.sizes[5])
                : key == "vector_core_cnt" ? tileplan_digits(tileplan_chip.vectorCores)
                                           : tileplan_anyText();
        return true;
    }
    bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value) const {
        return GetPlatformRes(label, key, value);
    }
    /// For tests.
    void SetCoreNumByCoreType(const std::string&) {}
    void SetPlatformRes(const std::string&, const std::map<std::string, std::string>& values) {
        if (values.count("Short_SoC_version")) {
            tileplan_tell("chip", values.at("Short_SoC_version"));
        }
    }
};

}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    // clang-format off
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, AS31XM1, ASCEND031, ASCEND035, ASCEND310,
    ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403,
    KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, ASCEND910_95 = ASCEND950, MC62CM12A = MC62, RESERVED_VERSION = 99999
    // clang-format on
};

struct PlatformAscendC : tileplan_Open {
    explicit PlatformAscendC(const fe::PlatFormInfos*) {}
    uint32_t GetCoreNum() const { return tileplan_chip.vectorCores; }
    uint32_t GetCoreNumAiv() const { return tileplan_chip.vectorCores; }
    uint32_t GetCoreNumAic() const { return tileplan_chip.cubeCores; }
    uint32_t GetVecRegLen() const { return 256; }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(tileplan_chip.number); }
    SocVersion GetSocVersion() const {
        using enum SocVersion;
        const uint32_t n = tileplan_chip.number;
        // clang-format off
        return n == 2201 ? ASCEND910B : n == 3510 ? ASCEND950 : n == 2002 ? ASCEND310P : n == 1001 ? ASCEND910
             : n == 3002 ? ASCEND310B : n == 3003 ? KIRINX90 : n == 3113 ? KIRIN9030 : n == 5102 ? MC62
             : RESERVED_VERSION;
        // clang-format on
    }
    void GetCoreMemSize(CoreMemType type, uint64_t& size) const {
        size = tileplan_chip.sizes[static_cast<int>(type)];
        size -= type == CoreMemType::UB   ? tileplan_chip.held + reserved_
                : type == CoreMemType::L1 ? tileplan_chip.held
                                          : 0;
    }
    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }
    uint32_t GetLibApiWorkSpaceSize() const {
        return (tileplan_chip.number == 2201 || tileplan_chip.number == 3510 ? 16 : 2) << 20;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        const uint32_t share = cubes == 0 || cubes > vectors ? 1 : vectors / cubes;
        const uint32_t blocks = (slices + share - 1) / share;
        return share == 2 && blocks > cubes ? 0 : blocks;
    }
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return CalcTschBlockDim(slices, cubes, vectors);
    }
    uint32_t reserved_ = 0;
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* = nullptr) { return new PlatformAscendC(nullptr); }
};

}  // namespace platform_ascendc

/// The bytes of the tiling data. A pointer to them may be cast to any struct.
void* tileplan_tilingBytes();
template <class T>
void tileplan_keepTilingIn(T& object);
void tileplan_tellTiling();

namespace gert {

struct TilingData : tileplan_Open {
    static std::unique_ptr<TilingData> CreateCap(size_t) { return new TilingData; }
    void* GetData() const { return tileplan_tilingBytes(); }
    size_t GetCapacity() const { return 1 << 20; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    template <class T>
    ge::graphStatus Append(const T& data) {
        tileplan_copy(static_cast<char*>(GetData()) + size_, &data, sizeof(T));
        size_ += sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    size_t size_ = 0;
    /// So that code which is not read may write them, if it is given this.
    void* bytes_ = tileplan_tilingBytes();
};

struct AnchorInstanceInfo {
    size_t GetInstanceNum() const { return count; }
    size_t GetInstanceStart() const { return start; }
    size_t start;
    size_t count;
};

#define TILEPLAN_TENSOR(Part, of)                                     \
    auto GetInput##Part(size_t index) const {                         \
        return of(tensorAt(tileplan_case.inputs, index));             \
    }                                                                 \
    auto GetOutput##Part(size_t index) const {                        \
        return of(tensorAt(tileplan_case.outputs, index));            \
    }                                                                 \
    auto GetDynamicInput##Part(size_t input, size_t instance) const { \
        return of(instanceOf(input, instance));                       \
    }                                                                 \
    auto GetOptionalInput##Part(size_t input) const {                 \
        return of(instanceOf(input, 0));                              \
    }                                                                 \
    auto GetRequiredInput##Part(size_t input) const {                 \
        return of(instanceOf(input, 0));                              \
    }

struct ComputeNodeInfo : tileplan_Open {
    static const Tensor* tensorAt(const std::vector<Tensor>& all, size_t index) {
        return index < all.size_ ? &all[index] : nullptr;
    }
    static const Tensor* instanceOf(size_t input, size_t instance) {
        const AnchorInstanceInfo* const info = GetInputInstanceInfo(input);
        return info && instance < info->count ? tensorAt(tileplan_case.inputs, info->start + instance) : nullptr;
    }
    static const StorageShape* shapeOf(const Tensor* tensor) { return tensor ? &tensor->shape_ : nullptr; }
    static const AnchorInstanceInfo* GetInputInstanceInfo(size_t input) {
        const std::vector<uint32_t>& counts = tileplan_case.inputCounts;
        return input < counts.size_
                   ? new AnchorInstanceInfo{std::accumulate(counts.begin(), counts.begin() + input, 0UL), counts[input]}
                   : nullptr;
    }
    const char* GetNodeName() const { return tileplan_case.type.text_; }
    const char* GetNodeType() const { return tileplan_case.type.text_; }
    size_t GetInputsNum() const { return tileplan_case.inputs.size_; }
    size_t GetOutputsNum() const { return tileplan_case.outputs.size_; }
    size_t GetIrInputsNum() const { return tileplan_case.inputCounts.size_; }
    const RuntimeAttrs* GetAttrs() const { return &tileplan_case.attributes; }
};

struct ExtendedKernelContext : ComputeNodeInfo {
    TILEPLAN_TENSOR(Shape, shapeOf)
    TILEPLAN_TENSOR(Tensor, )
    TILEPLAN_TENSOR(Desc, static_cast<const CompileTimeTensorDesc*>)
    const ComputeNodeInfo* GetComputeNodeInfo() const { return new ComputeNodeInfo; }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t input) const { return GetInputInstanceInfo(input); }
    size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
    fe::PlatFormInfos* GetPlatformInfo() const { return new fe::PlatFormInfos; }
    void* compileInfo_ = nullptr;
};

struct TilingParseContext : ExtendedKernelContext {
    template <class T>
    T* GetCompiledInfo() const {
        return static_cast<T*>(compileInfo_);
    }
};

struct TilingContext : ExtendedKernelContext {
    const void* GetCompileInfo() const { return compileInfo_; }
    template <class T>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(compileInfo_);
    }
    TilingData* GetRawTilingData() { return &data_; }
    template <class T>
    T* GetTilingData() {
        data_.size_ = sizeof(T);
        return static_cast<T*>(tileplan_tilingBytes());
    }
    size_t* GetWorkspaceSizes(size_t) { return tileplan_items<size_t>(workspaces_); }
    uint64_t GetTilingKey() const { return key_; }
    ge::graphStatus SetTilingKey(uint64_t key) { return key_ = key, ge::GRAPH_SUCCESS; }
    uint32_t GetBlockDim() const { return blocks_; }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return blocks_ = blocks, ge::GRAPH_SUCCESS; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    ge::graphStatus SetAicpuBlockDim(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetDynUBufSize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool) { return ge::GRAPH_SUCCESS; }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }
    bool InputIsView(size_t) const { return false; }
    const Stride* GetInputStride(size_t) const { return nullptr; }

    TilingData data_;
    tileplan_Store workspaces_;
    /// These start with no value, so that a way out before they are set does not hide them.
    uint64_t key_;
    uint32_t blocks_;
    /// In a test: what it has built.
    const tileplan_Case* built_;
};

struct tileplan_Registration {
    const char* type;
    ge::graphStatus (*tiling)(TilingContext*) = nullptr;
    ge::graphStatus (*parse)(TilingParseContext*) = nullptr;
    void* (*makeCompileInfo)() = nullptr;
};
inline std::vector<tileplan_Registration> tileplan_registry;

struct OpImplRegisterV2 : tileplan_Open {
    explicit OpImplRegisterV2(const char* type) : index_(tileplan_registry.size()) {
        tileplan_registry.push_back({type});
    }
    OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t = 0) {
        tileplan_registry[index_].tiling = function;
        return *this;
    }
    template <class T>
    static void* make() {
        return new T();
    }
    template <class T>
    OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
        tileplan_registry[index_].parse = function;
        tileplan_registry[index_].makeCompileInfo = make<T>;
        return *this;
    }
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>, std::initializer_list<int> = {}) {
        return *this;
    }
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
    OpImplRegisterV2& GenSimplifiedKey(const auto&) { return *this; }
    OpImplRegisterV2& InferShape(const auto&) { return *this; }
    OpImplRegisterV2& InferDataType(const auto&) { return *this; }
    size_t index_;
};

/// Runs the last tiling function that is registered for the case's operator.
inline void tileplan_runTiling() {
    tileplan_Registration own;
    for (const tileplan_Registration& one : tileplan_registry) {
        if (one.tiling && tileplan_case.type == one.type) {
            own = one;
        }
    }
    if (!own.tiling) {
        return;
    }
    tileplan_tell("started", true);
    TilingParseContext parsing;
    parsing.compileInfo_ = own.parse ? own.makeCompileInfo() : tileplan_raw();
    if (own.parse) {
        own.parse(&parsing);
    }
    tileplan_askAgain("compile info", parsing.compileInfo_);
    TilingContext context;
    context.compileInfo_ = parsing.compileInfo_;
    tileplan_tell("status", own.tiling(&context));
    tileplan_tell("context", context);
    tileplan_tellTiling();
}

}  // namespace gert

#define TILEPLAN_JOIN(a, b) a##b
#define TILEPLAN_NUMBERED(name, number) TILEPLAN_JOIN(name, number)
#define IMPL_OP(type) \
    static gert::OpImplRegisterV2 TILEPLAN_NUMBERED(registered_, __COUNTER__) = gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP

/// The vendor's class has more members than its fields, and their bytes differ by release.
size_t bytesBesideTheFields();
template <class T>
constexpr size_t tileplan_moreBytes() {
    if constexpr (requires(T& data) { data.tileplan_member(""), data.SetDataPtr(nullptr), data.GetDataSize(); }) {
        return bytesBesideTheFields();
    } else {
        return 0;
    }
}
#define sizeof(...) (sizeof(__VA_ARGS__) + tileplan_moreBytes<__typeof__(__VA_ARGS__)>())

#define BEGIN_TILING_DATA_DEF(name)                                                    \
    struct alignas(8) name : tileplan_OpenAs<name> {                                   \
        void SaveToBuffer(void* to, size_t) const { *static_cast<name*>(to) = *this; } \
        void SetDataPtr(void*) { tileplan_keepTilingIn(*this); }                       \
        size_t GetDataSize() const { return sizeof *this; }
#define TILING_DATA_FIELD_DEF(type, name)  \
    void set_##name(type tileplan_value) { \
        this->name = tileplan_value;       \
    }                                      \
    type get_##name() const {              \
        return this->name;                 \
    }                                      \
    type name = 0;
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)             \
    void set_##name(const type* tileplan_values) {               \
        tileplan_copy(this->name, tileplan_values, sizeof name); \
    }                                                            \
    type* get_##name() {                                         \
        return this->name;                                       \
    }                                                            \
    type name[count] = {};
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name;
#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(type, name) \
    __attribute__((annotate("tiling data of " #type))) static void TILEPLAN_NUMBERED(registered_, __COUNTER__)(name) {}

/// One argument of a kernel's template, and its bits in the tiling key.
struct tileplan_Argument {
    int bits;
    /// For a number: how its legal values are given, and then those. The key holds its place among them.
    std::vector<uint64_t> legal;

    uint64_t code(uint64_t value) const {
        if (legal.empty()) {
            return value;
        }
        const size_t ranges = legal[0] == ASCENDC_TPL_UI_LIST ? 0 : legal[1];
        uint64_t place = 0;
        for (size_t i = 1; i <= ranges; ++i) {
            if (legal[2 * i] <= value && value <= legal[2 * i + 1]) {
                return place + value - legal[2 * i];
            }
            place += legal[2 * i + 1] - legal[2 * i] + 1;
        }
        const uint64_t* const rest = legal.begin() + (legal[0] == ASCENDC_TPL_UI_LIST ? 1 : 2 * ranges + 2);
        const uint64_t* const found = std::find(rest, static_cast<const uint64_t*>(legal.end()), value);
        return found == legal.end() ? UINT64_MAX : place + (found - rest);
    }
};
template <class... T>
uint64_t tileplan_key(const std::vector<tileplan_Argument>& declared, T... values) {
    const uint64_t given[] = {static_cast<uint64_t>(values)...};
    uint64_t key = 0;
    for (size_t i = 0, shift = 0; i < sizeof...(T) && i < declared.size(); shift += declared[i++].bits) {
        const uint64_t code = declared[i].code(given[i]);
        key |= code == UINT64_MAX ? code : code << shift;
    }
    return key;
}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    tileplan_Argument {                        \
        bits, {                                \
            __VA_ARGS__                        \
        }                                      \
    }
#define ASCENDC_TPL_BOOL_DECL(...) tileplan_Argument{1}
#define ASCENDC_TPL_DTYPE_DECL(...) tileplan_Argument{8}
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_ARGS_DECL(type, ...)                                \
    static const std::vector<tileplan_Argument> g_tilingDeclareParams { \
        __VA_ARGS__                                                     \
    }
#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) tileplan_key(g_tilingDeclareParams, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#define ASCENDC_EXTERN_C extern "C"
#define OPBASE_API
enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR, OP = 63 };
constexpr int CheckLogLevel(int, int) {
    return 0;
}
constexpr int dlog_setlevel(int, int, int) {
    return 0;
}
#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            leave;                         \
        }                                  \
    } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) OP_CHECK_IF((pointer) == nullptr, , return ge::GRAPH_FAILED)

namespace optiling {}
namespace AscendC {}
namespace matmul_tiling {}

namespace Ops::Base {

template <class T>
T FloorDiv(T a, T b) {
    return b == 0 ? a : a / b;
}
template <class T>
T FloorAlign(T a, T b) {
    return b == 0 ? 0 : a / b * b;
}
template <class T>
T CeilDiv(T a, T b) {
    return b == 0 ? a : a / b + (a % b != 0 && (a < 0) == (b < 0));
}
template <class T>
T CeilAlign(T a, T b) {
    return b == 0                                              ? 0
           : CeilDiv(a, b) > std::numeric_limits<T>::max() / b ? std::numeric_limits<T>::max()
                                                               : CeilDiv(a, b) * b;
}
template <class T>
bool IsFloatEqual(T a, T b) {
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}
template <class T>
std::string ToString(const T&) {
    return tileplan_anyText();
}

#define TILEPLAN_FIGURE(name, value) \
    template <class T>               \
    uint32_t name(const T*) {        \
        return value;                \
    }
TILEPLAN_FIGURE(GetAivCoreNum, tileplan_chip.vectorCores)
TILEPLAN_FIGURE(GetAicCoreNum, tileplan_chip.cubeCores)
TILEPLAN_FIGURE(GetUbSize, tileplan_chip.sizes[5] - tileplan_chip.held)
TILEPLAN_FIGURE(GetUbBlockSize, 32)
TILEPLAN_FIGURE(GetVRegSize, 256)
TILEPLAN_FIGURE(GetSimtMaxThreadNum, 2048)
TILEPLAN_FIGURE(GetSimtMaxDCacheSize, 131072)
TILEPLAN_FIGURE(GetCacheLineSize, 256)
TILEPLAN_FIGURE(GetSectorCacheLineSize, 128)
TILEPLAN_FIGURE(GetNddmaDcacheSize, 8192)
TILEPLAN_FIGURE(GetWorkspaceSize, platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize())

template <class T>
bool IsRegbaseSocVersion(const T*) {
    return tileplan_chip.number == 3510 || tileplan_chip.number == 5102;
}
/// A template, since some of the vendor's headers define it too.
template <class = void>
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    return shape.IsScalar() ? *new gert::Shape{1} : shape;
}
template <class = void>
bool IsUnknownRank(const gert::Shape& shape) {
    return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}

/// False unless the input has whole numbers that the host can see.
inline bool tileplan_constants(const gert::TilingContext* context, size_t input, gert::Shape& all) {
    const gert::Tensor* const tensor = context->GetInputTensor(input);
    const int size = tensor && tensor->data_ ? ge::GetSizeByDataType(tensor->type_) : 0;
    if ((size != 4 && size != 8) || tensor->type_ == ge::DT_FLOAT || tensor->type_ == ge::DT_DOUBLE) {
        return false;
    }
    all = {};
    for (int64_t i = 0; i < tensor->GetShapeSize() && i < gert::Shape::kMaxDimNum; ++i) {
        all.AppendDim(size == 4 ? tensor->GetData<int32_t>()[i] : tensor->GetData<int64_t>()[i]);
    }
    return true;
}
template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
    return tileplan_constants(context, input, shape);
}
template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
    gert::Shape all;
    return tileplan_constants(context, input, all) && !all.IsScalar() && (value = all[0], true);
}

}  // namespace Ops::Base
