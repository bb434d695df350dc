#include "planner_core/frontend/cpp/data_types.h"

#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

constexpr DataType kDataTypes[] = {{"DT_FLOAT", 0, 32, "float32"},
                                   {"DT_FLOAT16", 1, 16, "float16"},
                                   {"DT_INT8", 2, 8, "int8"},
                                   {"DT_INT32", 3, 32, "int32"},
                                   {"DT_UINT8", 4, 8, "uint8"},
                                   {"DT_INT16", 6, 16, "int16"},
                                   {"DT_UINT16", 7, 16, "uint16"},
                                   {"DT_UINT32", 8, 32, "uint32"},
                                   {"DT_INT64", 9, 64, "int64"},
                                   {"DT_UINT64", 10, 64, "uint64"},
                                   {"DT_DOUBLE", 11, 64, "float64"},
                                   {"DT_BOOL", 12, 8, "bool"},
                                   {"DT_STRING", 13, 0, ""},
                                   {"DT_DUAL_SUB_INT8", 14, 8, ""},
                                   {"DT_DUAL_SUB_UINT8", 15, 8, ""},
                                   {"DT_COMPLEX64", 16, 64, "complex64"},
                                   {"DT_COMPLEX128", 17, 128, ""},
                                   {"DT_QINT8", 18, 8, ""},
                                   {"DT_QINT16", 19, 16, ""},
                                   {"DT_QINT32", 20, 32, ""},
                                   {"DT_QUINT8", 21, 8, ""},
                                   {"DT_QUINT16", 22, 16, ""},
                                   {"DT_RESOURCE", 23, 64, ""},
                                   {"DT_STRING_REF", 24, 0, ""},
                                   {"DT_DUAL", 25, 0, ""},
                                   {"DT_VARIANT", 26, 64, ""},
                                   {"DT_BF16", 27, 16, "bfloat16"},
                                   {"DT_UNDEFINED", 28, 0, ""},
                                   {"DT_INT4", 29, 4, "int4"},
                                   {"DT_UINT1", 30, 1, "uint1"},
                                   {"DT_INT2", 31, 2, "int2"},
                                   {"DT_UINT2", 32, 2, "uint2"},
                                   {"DT_COMPLEX32", 33, 32, "complex32"},
                                   {"DT_HIFLOAT8", 34, 8, "hifloat8"},
                                   {"DT_FLOAT8_E5M2", 35, 8, "float8_e5m2"},
                                   {"DT_FLOAT8_E4M3FN", 36, 8, "float8_e4m3fn"},
                                   {"DT_FLOAT8_E8M0", 37, 8, "float8_e8m0fnu"},
                                   {"DT_FLOAT6_E3M2", 38, 6, ""},
                                   {"DT_FLOAT6_E2M3", 39, 6, ""},
                                   {"DT_FLOAT4_E2M1", 40, 4, "float4_e2m1fn"},
                                   {"DT_FLOAT4_E1M2", 41, 4, "float4_e1m2fn"},
                                   {"DT_MAX", 42, 0, ""}};

constexpr std::string_view kFormats =
    "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0 FRACTAL_DECONV_TRANSPOSE "
    "FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 "
    "BN_WEIGHT FILTER_HWCK HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE "
    "HASHTABLE_LOOKUP_OUTPUT HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 "
    "FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL ND_RNN_BIAS "
    "FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 "
    "FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8";

}  // namespace

std::span<const DataType> allDataTypes() {
    return kDataTypes;
}

const DataType* dataTypeNumbered(std::int64_t number) {
    const DataType* found = std::ranges::find(kDataTypes, number, &DataType::number);
    return found == std::end(kDataTypes) ? nullptr : found;
}

const DataType* dataTypeNamed(std::string_view name) {
    const DataType* found = std::ranges::find_if(kDataTypes, [&](const DataType& type) {
        return type.name == name || type.dtype == name || spellingOf(type) == name;
    });
    return found == std::end(kDataTypes) || name.empty() ? nullptr : found;
}

std::string_view spellingOf(const DataType& type) {
    const ElementType* element = findElementByDtype(type.dtype);
    return element ? element->spelling : "";
}

const std::vector<std::string>& allFormats() {
    static const std::vector<std::string> kAll = splitAt(kFormats, ' ');
    return kAll;
}

}  // namespace tileplan::ascend_c
