#include <algorithm>

#include <fmt/core.h>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;

/// How much scratch some operations take: `quarters` / 4 times the bytes of one operand.
struct Rule {
    std::string_view words;
    std::string_view role;
    int quarters = 4;
    /// A buffer of the operand's dtype, apart from tmp_ub, unless that is uint8.
    bool typed = false;
};

constexpr Rule kAscendCRules[] = {
    {"reduce reduce_sum reduce_max reduce_min tile.clamp tile.clamp_max tile.clamp_min", "buffer"},
    {"tile.sigmoid tile.bitwise_xor tile.bilinear_interpolation tile.merge_sort tile.reduce_sum_experiment "
     "tile.reduce_sum_mask_experiment",
     "dst"},
    {"tile.round", "out"},
    {"tile.sin tile.cos tile.pow", "dst", 8},
    {"tile.broadcast", "dst", 1},
    {"tile.sort", "src", 32, true},
    {"tile.topk", "src", 16, true}};

constexpr Rule kPtoRules[] = {
    {"reduce reduce_sum reduce_max reduce_min tile.clamp tile.clamp_max tile.clamp_min", "buffer"},
    {"tile.sigmoid tile.pow tile.broadcast", "dst"},
    {"tile.round", "out"},
    {"tile.bitwise_xor tile.merge_sort", "dst", 4, true},
    {"tile.sort", "src", 16, true},
    {"tile.topk", "src", 24, true}};

/// Whether the file compiles for the PTO back end, in the kernel's own decorator or in a call outside any.
bool asksForPto(const py::Node& node, const py::Node& launch) {
    if (node.kind == py::NodeKind::Keyword && node.name.text == "target") {
        return node.value->kind == py::NodeKind::Constant && node.value->constant.asString() == "pto";
    }
    const bool otherKernel = node.kind == py::NodeKind::FunctionDef && !node.extra.empty() &&
                             (launch.begin < node.begin || launch.begin >= node.end);
    return !otherKernel &&
           std::ranges::any_of(node.children(), [&](const py::Node* child) { return asksForPto(*child, launch); });
}

/// PTO reduces a row by halves, and needs no room for the largest or least of a column.
Bytes ptoReduceBytes(const Operation& operation, const pykernel::Buffer& source, Bytes elementBytes) {
    const std::int64_t columns = source.shape.empty() ? 1 : source.shape.back().asInt().value_or(1);
    const std::int64_t rows = source.shape.size() < 2 ? 1 : source.shape.rbegin()[1].asInt().value_or(1);
    if (source.shape.size() > 1 && operation.arguments.get(2, "dim").value_or(py::Value()).asInt() == 0) {
        return operation.name == "reduce_sum" ? rows * (columns / 2) : 1;
    }
    const std::int64_t window = std::max<Bytes>(256 / elementBytes, 1);
    return rows * roundUp((columns <= window ? 1 : std::max(columns / 2, window)) * elementBytes, 32);
}

class ScratchPlanner {
public:
    explicit ScratchPlanner(Draft& draft) : draft_(draft), pto_(usesPto(draft.launch)) {
        for (const Rule& rule : pto_ ? std::span<const Rule>(kPtoRules) : std::span<const Rule>(kAscendCRules)) {
            for (const std::string_view word : pykernel::splitWords(rule.words)) {
                rules_[word] = &rule;
            }
        }
    }

    void run() {
        for (Operation& operation : draft_.launch.operations) {
            const auto rule = rules_.find(operation.name);
            // A call that is handed its scratch is from a release that added none.
            if (rule != rules_.end() && operation.operand("tmp") == nullptr) {
                serve(operation, *rule->second);
            }
        }
    }

private:
    void serve(Operation& operation, const Rule& rule) {
        const Operand* operand = operation.operand(rule.role);
        const auto type = operand != nullptr ? pykernel::dataTypeOf(operand->part.buffer->dtype) : std::nullopt;
        if (!type || operand->part.buffer->isGlobal()) {
            return;
        }
        // A size that is not known is reported for the operand itself.
        const auto all = pykernel::wholeOf(*operand->part.buffer).elements();
        if (!all || *all < 1 || *all > kMaxBytes / 1024) {
            return;
        }
        const Bytes elementBytes = (type->bits + 7) / 8;
        const std::int64_t elements = std::clamp<std::int64_t>(operand->part.elements().value_or(*all), 1, *all);
        const bool sorts = operation.name == "tile.sort" || operation.name == "tile.topk";
        Bytes bytes = elements * elementBytes * (pto_ && sorts && elementBytes == 2 ? 64 : rule.quarters) / 4;
        if (pto_ && operation.name.starts_with("reduce")) {
            bytes = ptoReduceBytes(operation, *operand->part.buffer, elementBytes);
        } else if (!pto_ && operation.name == "tile.round") {
            bytes = std::max<Bytes>(bytes, 256);
        }

        pykernel::Buffer* scratch = nullptr;
        if (rule.typed && type->name != "uint8") {
            if (!pto_) {
                require(operation, {"uint8", 8}, operation.name == "tile.topk" ? elements * 4 : bytes);
            }
            scratch = require(operation, *type, bytes / elementBytes);
        } else {
            // PTO sizes tmp_ub by its reductions; other calls only see to it that there is one.
            const bool content =
                pto_ && !rule.typed && !operation.name.starts_with("reduce") && made_.contains("uint8");
            scratch = require(operation, {"uint8", 8}, content ? 1 : bytes);
        }
        operation.operands.push_back({"tmp", Access::Kind::Write, pykernel::wholeOf(*scratch), true});
    }

    /// The scratch buffer of a dtype, made at least `elements` long.
    pykernel::Buffer* require(const Operation& operation, const DataType& type, std::int64_t elements) {
        pykernel::Buffer*& buffer = made_[type.name];
        if (buffer == nullptr) {
            buffer = draft_.in.make<pykernel::Buffer>(*operation.operands.front().part.buffer->walk);
            buffer->allocation = static_cast<int>(draft_.facts.size());
            buffer->scope = "shared";
            buffer->shape = {py::Value::integer(0)};
            buffer->dtype = pykernel::makeDtype(draft_.in, type);
            buffer->name = type.name == "uint8" ? "tmp_ub" : fmt::format("tmp_ub_{}", ++typed_);
            draft_.launch.allocations.push_back({buffer});
            draft_.facts.push_back({"UB"});
        }
        elements = std::max<std::int64_t>(elements, 1);
        if (elements > *buffer->shape.front().asInt()) {
            buffer->shape = {py::Value::integer(elements)};
            buffer->call = operation.node;
            draft_.facts[buffer->allocation].scratchFor =
                Message("`T.{}` on line {}", operation.name, operation.node->line);
        }
        return buffer;
    }

    Draft& draft_;
    bool pto_;
    std::map<std::string_view, const Rule*> rules_;
    std::map<std::string, pykernel::Buffer*> made_;
    int typed_ = 0;
};

}  // namespace

void addScratch(Draft& draft) {
    ScratchPlanner(draft).run();
}

bool usesPto(const pykernel::Launch& launch) {
    const py::Node& call = *launch.scopes.front().node;
    const py::Node* file = call.enclosing(py::NodeKind::Module);
    return file != nullptr && call.tree->text.find("pto") != std::string::npos && asksForPto(*file, call);
}

}  // namespace tileplan::tilelang_ascend
