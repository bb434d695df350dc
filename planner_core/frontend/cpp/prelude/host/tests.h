// GoogleTest, and the frameworks with which the vendor's repositories test an operator. They tell what a test would
// run.

namespace testing {

struct Test {
    static void SetUpTestCase() {}
    virtual void SetUp() {}
    virtual void TearDown() {}
};
template <class T>
struct TestWithParam : Test {
    using ParamType = T;
    const T& GetParam() const { return *parameter_; }
    const T* parameter_;
};
template <class T>
const T& ValuesIn(const T& all) {
    return all;
}
template <class T, class... Rest>
std::vector<T> Values(const T& first, const Rest&... rest) {
    return {first, static_cast<T>(rest)...};
}

}  // namespace testing

#define TILEPLAN_TEST(Fixture, Own, name)                                   \
    struct Own : Fixture {                                                  \
        void TestBody();                                                    \
    };                                                                      \
    __attribute__((annotate("test " #name))) static void tileplan_##Own() { \
        Own test;                                                           \
        test.SetUp();                                                       \
        test.TestBody();                                                    \
    }                                                                       \
    void Own::TestBody()
#define TEST_F(Fixture, name) TILEPLAN_TEST(Fixture, Fixture##_##name##_Test, name)
#define TEST(Suite, name) TILEPLAN_TEST(testing::Test, Suite##_##name##_Test, name)

template <class Fixture>
std::vector<void (*)(const typename Fixture::ParamType&)> tileplan_bodies;
#define TEST_P(Fixture, name)                                                                                    \
    struct Fixture##_##name##_Test : Fixture {                                                                   \
        static void run(const ParamType& parameter) {                                                            \
            Fixture##_##name##_Test test;                                                                        \
            test.parameter_ = &parameter;                                                                        \
            test.SetUp();                                                                                        \
            test.TestBody();                                                                                     \
        }                                                                                                        \
        void TestBody();                                                                                         \
    };                                                                                                           \
    static int Fixture##_##name##_added = (tileplan_bodies<Fixture>.push_back(Fixture##_##name##_Test::run), 0); \
    void Fixture##_##name##_Test::TestBody()
#define INSTANTIATE_TEST_SUITE_P(name, Fixture, values, ...)                             \
    __attribute__((annotate("test " #name))) static void tileplan_##name##_##Fixture() { \
        for (const auto& parameter : values) {                                           \
            for (const auto body : tileplan_bodies<Fixture>) {                           \
                body(parameter);                                                         \
            }                                                                            \
        }                                                                                \
    }
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P

/// What a test is given for the tiling key, so that it shows which number it compares that with.
constexpr uint64_t tileplan_someKey = 0x7E57'7E57'7E57'7E57;

template <class A, class B>
std::ostream tileplan_expect(const A& a, const B& b) {
    if constexpr (__is_integral(A) && __is_integral(B)) {
        if (a == tileplan_someKey || b == tileplan_someKey) {
            tileplan_tell("expected key", static_cast<uint64_t>(a == tileplan_someKey ? b : a));
        }
    } else if constexpr (__is_same(A, std::string) && __is_convertible(const B&, std::string)) {
        tileplan_tell("expected data", std::string(b));
    }
    return {};
}
template <class... T>
std::ostream tileplan_evaluate(const T&...) {
    return {};
}
#define EXPECT_EQ tileplan_expect
#define ASSERT_EQ tileplan_expect
// clang-format off
#define EXPECT_NE tileplan_evaluate
#define ASSERT_NE tileplan_evaluate
#define EXPECT_TRUE tileplan_evaluate
#define ASSERT_TRUE tileplan_evaluate
#define EXPECT_FALSE tileplan_evaluate
#define ASSERT_FALSE tileplan_evaluate
#define EXPECT_GT tileplan_evaluate
#define ASSERT_GT tileplan_evaluate
#define EXPECT_GE tileplan_evaluate
#define ASSERT_GE tileplan_evaluate
#define EXPECT_LT tileplan_evaluate
#define ASSERT_LT tileplan_evaluate
#define EXPECT_LE tileplan_evaluate
#define ASSERT_LE tileplan_evaluate
#define SCOPED_TRACE(...)
// clang-format on

namespace Ops {
namespace Math {
using AnyValue = gert::tileplan_Attribute;
}
namespace NN {
using Math::AnyValue;
}
namespace Cv {
using Math::AnyValue;
}
namespace Transformer {
using Math::AnyValue;
}
}  // namespace Ops
namespace ut_util {}

namespace gert {

struct TilingContextPara : tileplan_Open {
    struct TensorDescription : Tensor {
        TensorDescription(const StorageShape& shape, ge::DataType type, ge::Format format, bool isConst = false,
                          const void* data = nullptr, ge::Format origin = ge::FORMAT_RESERVED)
            : Tensor(shape, {origin == ge::FORMAT_RESERVED ? format : origin, format}, kOnHost, type,
                     isConst ? const_cast<void*>(data) : nullptr) {}
    };
    struct OpAttr : tileplan_Attribute {
        OpAttr(const std::string&, const tileplan_Attribute& value) : tileplan_Attribute(value) {}
    };
    using Tensors = const std::vector<TensorDescription>&;
    using Attributes = const std::vector<OpAttr>&;
    using Counts = const std::vector<uint32_t>&;
    /// Unlike a pointer, it takes no empty braces, which stand for no attributes.
    struct Info {
        Info(const void* given) : pointer(given) {}
        Info(std::nullptr_t) : pointer(nullptr) {}
        const void* pointer;
    };

    /// Each repository has its own order for the chip's name and its figures.
    template <class... Chip>
    TilingContextPara(const std::string& type, Tensors inputs, Tensors outputs, Attributes attributes, Counts counts,
                      Counts, Info info = nullptr, const Chip&... chip)
        : compileInfo_(info.pointer) {
        made.type = type;
        made.inputs.assign(inputs.begin(), inputs.end());
        made.outputs.assign(outputs.begin(), outputs.end());
        made.attributes.all.assign(attributes.begin(), attributes.end());
        made.inputCounts = counts;
        (take(chip), ...);
    }
    template <class... Chip>
    TilingContextPara(const std::string& type, Tensors inputs, Tensors outputs, Attributes attributes,
                      Info info = nullptr, const Chip&... chip)
        : TilingContextPara(type, inputs, outputs, attributes, Counts{}, Counts{}, info, chip...) {}
    template <class... Chip>
    TilingContextPara(const std::string& type, Tensors inputs, Tensors outputs, Counts counts, Counts,
                      Info info = nullptr, const Chip&... chip)
        : TilingContextPara(type, inputs, outputs, Attributes{}, counts, Counts{}, info, chip...) {}
    template <class... Chip>
    TilingContextPara(const std::string& type, Tensors inputs, Tensors outputs, Info info, const Chip&... chip)
        : TilingContextPara(type, inputs, outputs, Attributes{}, Counts{}, Counts{}, info, chip...) {}
    TilingContextPara(const std::string& type, Tensors inputs, Tensors outputs)
        : TilingContextPara(type, inputs, outputs, Info(nullptr)) {}

    void take(uint64_t figure) { figures.push_back(figure); }
    void take(const std::string& text) { texts.push_back(text); }
    void tell() const {
        tileplan_tell("chip", texts.empty() ? std::string() : texts[0]);
        tileplan_tell("hardware", texts.size() > 1 ? texts[1] : std::string());
        tileplan_tell("cores", figures.empty() ? 64 : figures[0]);
        tileplan_tell("UB", figures.size() > 1 ? figures[1] : 262144);
        tileplan_tell("compile info", compileInfo_);
        tileplan_tell("case", made);
    }
    tileplan_Case made;
    const void* compileInfo_;
    std::vector<uint64_t> figures;
    std::vector<std::string> texts;
};

struct KernelContext : TilingContext {};

struct KernelRunContextHolder {
    template <class T>
    T* GetContext() const {
        if constexpr (__is_same(T, TilingParseContext)) {
            return new T;
        } else {
            return context_;
        }
    }
    KernelContext* context_ = new KernelContext;
};

struct KernelRunContextFaker {
    KernelRunContextFaker& Inputs(std::initializer_list<const void*>) { return *this; }
    KernelRunContextFaker& Outputs(std::initializer_list<const void*>) { return *this; }
    // clang-format off
    TILEPLAN_IGNORED(KernelRunContextFaker, KernelIONum) TILEPLAN_IGNORED(KernelRunContextFaker, SetOpType)
        // clang-format on
        KernelRunContextHolder Build() const {
        return {};
    }
};

struct TilingContextFaker {
    using Self = TilingContextFaker;
    static Tensor& tensorAt(std::vector<Tensor>& all, size_t index) {
        all.resize(index < all.size() ? all.size() : index + 1);
        return all[index];
    }
    /// Build() gives DT_MAX to the tensor of a null shape.
    template <class Shapes>
    Self& take(std::vector<Tensor>& tensors, const Shapes& shapes) {
        size_t index = 0;
        for (const auto* shape : shapes) {
            Tensor& tensor = tensorAt(tensors, index++);
            if (!shape) {
                absent.push_back(&tensor);
            } else if constexpr (__is_same(decltype(shape), const Shape*)) {
                tensor.shape_.origin_ = tensor.shape_.storage_ = *shape;
            } else {
                tensor.shape_ = *static_cast<const StorageShape*>(shape);
            }
        }
        return *this;
    }
    Self& SetOpType(const std::string& type) { return made.type = type, *this; }
    Self& NodeIoNum(size_t inputs, size_t) { return made.inputCounts.resize(inputs, 1), *this; }
    Self& IrInstanceNum(const std::vector<uint32_t>& counts) {
        return counts.size() < made.inputCounts.size() ? *this : IrInstanceNum(counts, {});
    }
    Self& IrInstanceNum(const std::vector<uint32_t>& counts, const std::vector<uint32_t>&) {
        return made.inputCounts = counts, *this;
    }
    Self& InputShapes(std::initializer_list<const StorageShape*> all) { return take(made.inputs, all); }
    Self& InputShapes(std::initializer_list<const Shape*> all) { return take(made.inputs, all); }
    Self& OutputShapes(std::initializer_list<const StorageShape*> all) { return take(made.outputs, all); }
    Self& OutputShapes(std::initializer_list<const Shape*> all) { return take(made.outputs, all); }
    template <class T>
    Self& InputShapes(const std::vector<T*>& all) {
        return take(made.inputs, all);
    }
    template <class T>
    Self& OutputShapes(const std::vector<T*>& all) {
        return take(made.outputs, all);
    }
    Self& InputTensors(const std::vector<Tensor*>& all) {
        for (size_t i = 0; i < all.size(); ++i) {
            all[i] ? void(tensorAt(made.inputs, i) = *all[i]) : absent.push_back(&tensorAt(made.inputs, i));
        }
        return *this;
    }
    /// `index` counts the inputs that have a tensor, and stands for all the tensors of one.
    Self& NodeInputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
        size_t first = 0;
        for (const uint32_t count : made.inputCounts) {
            if (count > 0 && index-- == 0) {
                for (size_t i = first; i < first + count; ++i) {
                    tensorAt(made.inputs, i).type_ = type;
                    made.inputs[i].format_ = {origin, storage};
                }
            }
            first += count;
        }
        return *this;
    }
    Self& NodeOutputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
        tensorAt(made.outputs, index).type_ = type;
        made.outputs[index].format_ = {origin, storage};
        return *this;
    }
    Self& NodeAttrs(const std::vector<std::pair<std::string, tileplan_Attribute>>& all) {
        for (const auto& one : all) {
            made.attributes.all.push_back(one.second);
        }
        return *this;
    }
    /// Its tensors are laid out byte by byte, which is not followed.
    template <class T>
    Self& ConstInput(const T& all) {
        for (const auto& one : all) {
            tensorAt(made.inputs, one.first).data_ = tileplan_raw();
        }
        return *this;
    }
    Self& CompileInfo(const void* info) { return compileInfo_ = info, *this; }
    // clang-format off
    TILEPLAN_IGNORED(Self, PlatformInfo) TILEPLAN_IGNORED(Self, TilingData) TILEPLAN_IGNORED(Self, Workspace)
    TILEPLAN_IGNORED(Self, DeterministicInfo) TILEPLAN_IGNORED(Self, DeterministicLevelInfo)
        // clang-format on
        KernelRunContextHolder Build() {
        for (Tensor* tensor : absent) {
            tensor->type_ = ge::DT_MAX;
        }
        KernelRunContextHolder holder;
        holder.context_->built_ = new tileplan_Case(made);
        holder.context_->compileInfo_ = const_cast<void*>(compileInfo_);
        holder.context_->key_ = tileplan_someKey;
        return holder;
    }
    tileplan_Case made;
    std::vector<Tensor*> absent;
    const void* compileInfo_ = nullptr;
};

struct OpImplRegistry {
    struct Functions : tileplan_Open {
        static ge::graphStatus tile(TilingContext* context) {
            tileplan_tell("compile info", context->compileInfo_);
            tileplan_tell("case", *context->built_);
            return ge::GRAPH_SUCCESS;
        }
        static ge::graphStatus parse(void*) {
            tileplan_tell("parsed", true);
            return ge::GRAPH_SUCCESS;
        }
        ge::graphStatus (*tiling)(TilingContext*) = tile;
        ge::graphStatus (*tiling_parse)(void*) = parse;
    };
    static OpImplRegistry& GetInstance() { return *new OpImplRegistry; }
    const Functions* GetOpImpl(const std::string& type) const {
        tileplan_tell("type", type);
        return new Functions;
    }
};

}  // namespace gert

using std::map, std::string, std::vector;

template <class... Maps>
void GetPlatFormInfos(const char* hardware, Maps&...) {
    tileplan_tell("hardware", string(hardware));
}

struct TilingInfo : tileplan_Open {};
const string EMPTY_EXPECT_TILING_DATA;

inline void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status = ge::GRAPH_FAILED,
                            uint64_t key = 0, const string& data = "", const vector<size_t>& = {},
                            uint64_t skipped = 0) {
    if (status == ge::GRAPH_SUCCESS) {
        call.tell();
        tileplan_tell("expected key", key);
        tileplan_tell("expected data", skipped == 0 ? data : "");
    }
}
inline void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status, uint64_t key,
                            const vector<size_t>&) {
    ExecuteTestCase(call, status, key);
}
inline void ExecuteTestCaseForEle(const gert::TilingContextPara& call, ge::graphStatus status, bool, uint64_t, bool,
                                  const string&, const vector<size_t>&) {
    if (status == ge::GRAPH_SUCCESS) {
        call.tell();
    }
}
inline bool ExecuteTiling(const gert::TilingContextPara& call, TilingInfo&) {
    call.tell();
    return true;
}
namespace Mc2Hcom {
using MockValues = map<string, uint64_t>;
}
inline void Mc2ExecuteTestCase(const gert::TilingContextPara& call, const Mc2Hcom::MockValues&,
                               ge::graphStatus status = ge::GRAPH_FAILED, uint64_t key = 0, const string& data = "",
                               const vector<size_t>& spaces = {}, uint64_t skipped = 0) {
    ExecuteTestCase(call, status, key, data, spaces, skipped);
}

// A kernel's test fills the tiling data by hand, and runs the kernel on the processor.
namespace AscendC {
inline void* GmAlloc(size_t) {
    return tileplan_raw();
}
inline void GmFree(void*) {}
}  // namespace AscendC
template <class... Arguments>
void tileplan_runKernel(const char* kernel, uint32_t blocks, const Arguments&... arguments) {
    tileplan_tell("kernel", string(kernel));
    tileplan_tell("blocks", blocks);
    tileplan_tell("tiling", (arguments, ...));
}
#define ICPU_SET_TILING_KEY(key) tileplan_tell("key", static_cast<uint64_t>(key))
#define ICPU_RUN_KF(kernel, ...) tileplan_runKernel(#kernel, __VA_ARGS__)
#define GM_ADDR uint8_t*
#define __global__
#define __aicore__
#define __gm__
