// The classes with which `*_def.cpp` describes an operator. Each keeps what decides how the kernel is built.

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };
struct ScalarVar {
    ScalarType type;
    double value;
};

/// A setting that does not matter here.
#define TILEPLAN_IGNORED(Class, name) \
    template <class... T>             \
    Class& name(const T&...) {        \
        return *this;                 \
    }

struct OpParamDef {
    OpParamDef& ParamType(Option given) { return option = given, *this; }
    OpParamDef& DataType(const std::vector<ge::DataType>& all) { return types = all, *this; }
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& all) { return isList = true, DataType(all); }
    OpParamDef& Format(const std::vector<ge::Format>& all) { return formats = all, *this; }
    OpParamDef& FormatList(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& InitValue(const ScalarVar&) { return *this; }
    OpParamDef& InitValue(std::initializer_list<ScalarVar>) { return *this; }
    OpParamDef& UnknownShapeFormat(std::initializer_list<ge::Format>) { return *this; }
    // clang-format off
    TILEPLAN_IGNORED(OpParamDef, UnknownShapeFormat) TILEPLAN_IGNORED(OpParamDef, AutoContiguous)
    TILEPLAN_IGNORED(OpParamDef, IgnoreContiguous) TILEPLAN_IGNORED(OpParamDef, ValueDepend)
    TILEPLAN_IGNORED(OpParamDef, Scalar) TILEPLAN_IGNORED(OpParamDef, ScalarList) TILEPLAN_IGNORED(OpParamDef, To)
    TILEPLAN_IGNORED(OpParamDef, Version) TILEPLAN_IGNORED(OpParamDef, InitValue) TILEPLAN_IGNORED(OpParamDef, Follow)
    TILEPLAN_IGNORED(OpParamDef, Comment) TILEPLAN_IGNORED(OpParamDef, OutputShapeDependOnCompute)
        // clang-format on
        std::string name;
    Option option = REQUIRED;
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
    bool isList = false;
};

struct OpAttrDef {
    template <class T>
    OpAttrDef& take(const T& given) {
        return value = gert::tileplan_Attribute::CreateFrom(given), *this;
    }
    OpAttrDef& Int(int64_t given) { return take(given); }
    OpAttrDef& Bool(bool given) { return take(given); }
    OpAttrDef& Float(float given) { return take(given); }
    OpAttrDef& String(const char* given) { return take(given); }
    OpAttrDef& ListInt(const std::vector<int64_t>& given) { return take(given); }
    OpAttrDef& ListBool(const std::vector<bool>& given) { return take(given); }
    OpAttrDef& ListFloat(const std::vector<float>& given) { return take(given); }
    // clang-format off
    OpAttrDef& Int() { return *this; } OpAttrDef& Bool() { return *this; } OpAttrDef& Float() { return *this; }
    OpAttrDef& String() { return *this; } OpAttrDef& ListInt() { return *this; } OpAttrDef& ListBool() { return *this; }
    OpAttrDef& ListFloat() { return *this; }
    TILEPLAN_IGNORED(OpAttrDef, ListListInt) TILEPLAN_IGNORED(OpAttrDef, AttrType) TILEPLAN_IGNORED(OpAttrDef, Version)
    TILEPLAN_IGNORED(OpAttrDef, Comment)
        // clang-format on
        std::string name;
    gert::tileplan_Attribute value;
};

template <class T>
T& tileplan_named(std::vector<T>& all, const std::string& name) {
    for (T& one : all) {
        if (one.name == name) {
            return one;
        }
    }
    all.emplace_back().name = name;
    return all.back();
}

struct tileplan_Parameters {
    OpParamDef& Input(const char* name) { return tileplan_named(inputs, name); }
    OpParamDef& Output(const char* name) { return tileplan_named(outputs, name); }
    std::vector<OpParamDef> inputs;
    std::vector<OpParamDef> outputs;
};

struct OpAICoreConfig : tileplan_Parameters {
    OpAICoreConfig(const char* = nullptr) {}
    OpAICoreConfig& ExtendCfgInfo(const std::string& key, const char* value) {
        file = key == "opFile.value" ? value : file;
        return *this;
    }
    // clang-format off
    TILEPLAN_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag) TILEPLAN_IGNORED(OpAICoreConfig, DynamicFormatFlag)
    TILEPLAN_IGNORED(OpAICoreConfig, DynamicRankSupportFlag) TILEPLAN_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
    TILEPLAN_IGNORED(OpAICoreConfig, NeedCheckSupportFlag) TILEPLAN_IGNORED(OpAICoreConfig, PrecisionReduceFlag)
        // clang-format on
        std::string chip;
    std::string file;
};

struct OpAICoreDef {
    OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}) {
        configs.emplace_back(config).chip = chip;
        return *this;
    }
    OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
        gert::OpImplRegisterV2(type).Tiling(function);
        return *this;
    }
    OpAICoreDef& HcclGroup(std::initializer_list<const char*>) { return *this; }
    // clang-format off
    TILEPLAN_IGNORED(OpAICoreDef, SetCheckSupport) TILEPLAN_IGNORED(OpAICoreDef, SetOpSelectFormat)
    TILEPLAN_IGNORED(OpAICoreDef, HcclGroup) TILEPLAN_IGNORED(OpAICoreDef, HcclServerType)
        // clang-format on
        const char* type;
    std::vector<OpAICoreConfig> configs;
};

struct OpDef : tileplan_Parameters {
    explicit OpDef(const char* type) { core.type = type; }
    OpAttrDef& Attr(const char* name) { return tileplan_named(attributes, name); }
    OpAICoreDef& AICore() { return core; }
    OpAICoreDef MC2() { return {}; }
    // clang-format off
    TILEPLAN_IGNORED(OpDef, SetInferShape) TILEPLAN_IGNORED(OpDef, SetInferDataType)
    TILEPLAN_IGNORED(OpDef, SetInferShapeRange) TILEPLAN_IGNORED(OpDef, EnableFallBack) TILEPLAN_IGNORED(OpDef, Comment)
        // clang-format on
        std::vector<OpAttrDef> attributes;
    OpAICoreDef core;
};

}  // namespace ops

#define OP_ADD(type, ...) \
    static const int TILEPLAN_NUMBERED(registered_, __COUNTER__) = (tileplan_tell("definition", type(#type)), 0)
