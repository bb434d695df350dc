#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/dialects/tilelang_ascend/scratch_needs.h"
#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operation;

class ScratchPlanner {
public:
    explicit ScratchPlanner(Draft& draft) : draft_(draft) {}

    void serve(Operation& operation) {
        std::vector<pykernel::Operand> added;
        for (const ScratchNeed& need : scratchNeedsOf(draft_, operation)) {
            Made& made = require(operation, need);
            if (need.isPassed) {
                added.push_back({"tmp", Access::Kind::Write, pykernel::wholeOf(*made.buffer), true});
            }
        }
        // merge_sort takes it before its sources, and select before its last.
        const std::string_view next = operation.name == "tile.merge_sort" ? "src0"
                                      : operation.name == "tile.select"   ? "src1"
                                                                          : "tmp";
        operation.operands.insert(std::ranges::find(operation.operands, next, &pykernel::Operand::role), added.begin(),
                                  added.end());
    }

    /// The operands were made while the buffers could still grow.
    void finish(Operation& operation) const {
        for (pykernel::Operand& operand : operation.operands) {
            if (draft_.isHidden(*operand.part.buffer)) {
                operand.part = pykernel::wholeOf(*operand.part.buffer);
            }
        }
    }

private:
    struct Made {
        pykernel::Buffer* buffer = nullptr;
        /// The ScratchNeed::weight that it was sized by.
        std::int64_t weight = 0;
    };

    Made& require(const Operation& operation, const ScratchNeed& need) {
        Made& made = made_[need.key];
        const bool isNew = made.buffer == nullptr;
        if (isNew) {
            const bool isTyped = !need.key.starts_with("tmp_ub");
            made.buffer = &draft_.addHidden(operation, isTyped ? fmt::format("tmp_ub_{}", ++typed_) : need.key, {},
                                            draft_.in.string(isTyped ? need.key : "uint8"));
        }
        if (isNew || (need.onlyIfNone ? made.weight == 0 : need.weight > made.weight)) {
            made.weight = need.weight;
            made.buffer->shape.clear();
            for (const std::int64_t extent : need.shape) {
                made.buffer->shape.push_back(py::Value::integer(std::max<std::int64_t>(extent, 1)));
            }
            made.buffer->call = operation.node;
            draft_.facts[made.buffer->allocation].scratchFor =
                Message("`T.{}` on line {}", operation.name, operation.node->line);
        }
        return made;
    }

    Draft& draft_;
    std::map<std::string, Made> made_;
    int typed_ = 0;
};

}  // namespace

void addScratch(Draft& draft) {
    ScratchPlanner planner(draft);
    for (Operation& operation : draft.launch.operations) {
        // A call that is handed its scratch is from a release that added none.
        if (operation.operand("tmp") == nullptr) {
            planner.serve(operation);
        }
    }
    for (Operation& operation : draft.launch.operations) {
        planner.finish(operation);
    }
}

}  // namespace tileplan::tilelang_ascend
