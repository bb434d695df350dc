#include "tests/support/scratch_operator.h"

#include <stdexcept>

#include <fmt/format.h>

#include "planner_core/base/text.h"

namespace tileplan::test {
namespace {

constexpr const char* kKernelText = R"(#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> rows;
    TBuf<> biases;
    if (TILING_KEY_IS(1)) {
        pipe.InitBuffer(rows, 2, data.tile * sizeof(DTYPE_X));
    } else if (TILING_KEY_IS(2)) {
        pipe.InitBuffer(rows, 4, data.tile * sizeof(DTYPE_X));
    }
    if (bias != nullptr) {
        pipe.InitBuffer(biases, 256);
    }
}
)";

constexpr const char* kDefinitionText = R"(#include "register/op_def_registry.h"
namespace ops {
class Scale : public OpDef {
public:
    explicit Scale(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("mode").AttrType(OPTIONAL).String("whole");
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Scale);
}
)";

constexpr const char* kDataText = R"(#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(ScaleData)
TILING_DATA_FIELD_DEF(uint32_t, tile);
TILING_DATA_FIELD_DEF(uint32_t, rows);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Scale, ScaleData)
}
)";

constexpr const char* kHostText = R"(#include "scale_tiling.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
namespace optiling {
// More code.
static ge::graphStatus Tile(gert::TilingContext* context)
{
    uint64_t ub = 0;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape.GetDimNum() != 2) {
        return ge::GRAPH_FAILED;
    }
    const uint64_t width = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    uint64_t tile = std::min<uint64_t>((shape.GetDim(1) + 15) / 16 * 16, ub / 3 / width / 16 * 16);
    ScaleData data;
    data.set_tile(tile);
    data.set_rows(shape.GetDim(0));
    context->SetTilingKey(shape.GetDim(0) > 16 ? 2 : 1);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Scale).Tiling(Tile);
}
)";

constexpr const char* kTestText = R"(#include <gtest/gtest.h>
#include "tiling_case_executor.h"
class ScaleTiling : public testing::Test {};
TEST_F(ScaleTiling, few_rows)
{
    gert::TilingContextPara call("Scale", {{{{8, 1000}, {8, 1000}}, ge::DT_FLOAT, ge::FORMAT_ND}},
                                 {{{{8, 1000}, {8, 1000}}, ge::DT_FLOAT, ge::FORMAT_ND}}, nullptr);
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, 1, "34359739376 ", {});
}
TEST_F(ScaleTiling, many_rows)
{
    gert::TilingContextPara call("Scale", {{{{32, 500}, {32, 500}}, ge::DT_FLOAT16, ge::FORMAT_ND},
                                           {{{64}, {64}}, ge::DT_FLOAT, ge::FORMAT_ND}},
                                 {{{{32, 500}, {32, 500}}, ge::DT_FLOAT16, ge::FORMAT_ND}}, nullptr);
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, 2, "137438953984 ", {});
}
)";

}  // namespace

ScratchOperator::ScratchOperator() {
    write(".git", "");
    write(kKernel, kKernelText);
    write(kDefinition, kDefinitionText);
    write(kData, kDataText);
    write(kHost, kHostText);
    write(kTest, kTestText);
}

void ScratchOperator::edit(const char* file, const std::string& old, const std::string& fresh) const {
    std::string text = readBytes(path() / file);
    const std::size_t at = text.find(old);
    if (at == std::string::npos) {
        throw std::logic_error(fmt::format("{} has no '{}'", file, old));
    }
    write(file, text.replace(at, old.size(), fresh));
}

nlohmann::json ScratchOperator::report(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"check", "scale", "--json"});
    const Finished finished = run(arguments);
    if (finished.exitCode == 2) {
        throw std::runtime_error(finished.err);
    }
    return nlohmann::json::parse(finished.out);
}

std::string briefOf(const nlohmann::json& report) {
    std::vector<std::string> parts;
    for (const nlohmann::json& buffer : report["buffers"]) {
        parts.push_back(fmt::format("{} {}", buffer["name"].get<std::string>(),
                                    buffer["bytes"].is_null() ? "?" : buffer["bytes"].dump()));
    }
    for (const nlohmann::json& problem : report["diagnostics"]) {
        if (problem["severity"] == "error") {
            parts.push_back(problem["code"]);
        }
    }
    return fmt::format("{}: {}", report["verdict"].get<std::string>(), join(parts, ", "));
}

}  // namespace tileplan::test
