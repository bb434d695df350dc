#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

bool needsVectorCall(const Draft& draft, py::Value term) {
    static const auto kFunctions =
        pykernel::splitWords("abs exp exp2 log log2 sqrt rsqrt sin cos tanh sigmoid erf pow");
    const auto* call = term.as<py::Opaque>();
    if (call == nullptr || draft.lets.contains(call) || std::ranges::count(kFunctions, call->word) == 0) {
        return false;
    }
    const auto isFloat = [](const pykernel::Part* load) {
        return pykernel::dataTypeOf(load->buffer->dtype).value_or(DataType{}).name.find("float") != std::string::npos;
    };
    const std::vector<const pykernel::Part*> loads = loadsIn(draft, term);
    return !loads.empty() && std::ranges::all_of(loads, isFloat);
}

}  // namespace

void checkFunctions(Draft& draft, const Statement& root) {
    forEachStatement(root.body, [&](const Statement& statement) {
        if (statement.kind != Statement::Kind::Store && statement.kind != Statement::Kind::Let) {
            return;
        }
        forEachTerm(draft, statement, [&](py::Value term) {
            if (needsVectorCall(draft, term)) {
                draft.stop(*statement.node,
                           Message("T.{} of one element cannot be compiled", term.as<py::Opaque>()->word),
                           "The compiler has it only as a vector call. That needs T.Parallel, a plain load as the "
                           "argument, and no choice or conversion in the loop. A Python float is a float32, so it "
                           "converts a float16.");
            }
        });
    });
}

}  // namespace tileplan::tilelang_ascend
