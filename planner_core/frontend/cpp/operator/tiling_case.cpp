#include "planner_core/frontend/cpp/operator/tiling_case.h"

#include <algorithm>

namespace tileplan::ascend_c {
namespace {

/// DT_MAX, with which the prelude marks a tensor that is left out.
constexpr int kAbsent = 42;

std::optional<Shape> shapeOf(const Datum& told) {
    const auto dims = told["dims_"].items();
    const std::int64_t count = told["count_"].number.value_or(-1);
    if (!dims || count < 0 || count > std::ssize(*dims)) {
        return std::nullopt;
    }
    Shape shape;
    for (std::int64_t axis = 0; axis < count; ++axis) {
        if (!(*dims)[axis].number) {
            return std::nullopt;
        }
        shape.push_back(*(*dims)[axis].number);
    }
    return shape;
}

std::optional<CaseTensor> tensorOf(const Datum& told) {
    const auto shape = shapeOf(told["shape_"]["storage_"]);
    const auto origin = shapeOf(told["shape_"]["origin_"]);
    const auto type = told["type_"].number;
    const auto format = told["format_"]["storage_"].number;
    const auto originFormat = told["format_"]["origin_"].number;
    if (!shape || !origin || !type || !format || !originFormat) {
        return std::nullopt;
    }
    return CaseTensor{0,
                      *shape,
                      *origin,
                      static_cast<int>(*type),
                      static_cast<int>(*format),
                      static_cast<int>(*originFormat),
                      told["data_"]};
}

Datum datumOf(const Shape& shape) {
    std::vector<Datum> dims;
    std::ranges::transform(shape, std::back_inserter(dims),
                           [](std::int64_t extent) { return Datum{.number = extent}; });
    return {.members = {{"dims_", Datum::ofItems(std::move(dims))}, {"count_", {.number = std::ssize(shape)}}}};
}

Datum datumOf(const std::vector<CaseTensor>& tensors) {
    std::vector<Datum> all;
    all.reserve(tensors.size());
    for (const CaseTensor& tensor : tensors) {
        all.push_back(
            {.members = {
                 {"shape_",
                  {.members = {{"storage_", datumOf(tensor.shape)}, {"origin_", datumOf(tensor.originShape)}}}},
                 {"type_", {.number = tensor.type}},
                 {"format_",
                  {.members = {{"storage_", {.number = tensor.format}}, {"origin_", {.number = tensor.originFormat}}}}},
                 {"data_", tensor.values}}});
    }
    return Datum::ofItems(std::move(all));
}

}  // namespace

std::optional<TilingCase> caseOf(const Datum& told, bool isScalarAbsent) {
    const auto inputs = told["inputs"].items();
    const auto outputs = told["outputs"].items();
    const auto counts = told["inputCounts"].items();
    auto attributes = told["attributes"]["all"].items();
    if (!inputs || !outputs || !counts || !attributes) {
        return std::nullopt;
    }
    TilingCase call{.type = told["type"].string(),
                    .ports = counts->empty() ? inputs->size() : counts->size(),
                    .attributes = std::move(*attributes)};
    auto input = inputs->begin();
    for (std::size_t port = 0; port < call.ports; ++port) {
        for (std::int64_t left = counts->empty() ? 1 : (*counts)[port].number.value_or(0);
             left > 0 && input != inputs->end(); --left) {
            auto tensor = tensorOf(*input++);
            if (!tensor) {
                return std::nullopt;
            }
            tensor->port = port;
            if (tensor->type != kAbsent && !(isScalarAbsent && tensor->shape.empty())) {
                call.inputs.push_back(std::move(*tensor));
            }
        }
    }
    for (std::size_t port = 0; port < outputs->size(); ++port) {
        auto tensor = tensorOf((*outputs)[port]);
        if (!tensor) {
            return std::nullopt;
        }
        tensor->port = port;
        if (!(isScalarAbsent && tensor->shape.empty())) {
            call.outputs.push_back(std::move(*tensor));
        }
    }
    return call;
}

Datum datumOf(const TilingCase& call) {
    std::vector<Datum> counts;
    counts.reserve(call.ports);
    for (std::size_t port = 0; port < call.ports; ++port) {
        counts.push_back({.number = std::ranges::count(call.inputs, port, &CaseTensor::port)});
    }
    return {.members = {{"type", Datum::ofString(call.type)},
                        {"inputs", datumOf(call.inputs)},
                        {"outputs", datumOf(call.outputs)},
                        {"inputCounts", Datum::ofItems(std::move(counts))},
                        {"attributes", {.members = {{"all", Datum::ofItems(call.attributes)}}}}}};
}

}  // namespace tileplan::ascend_c
