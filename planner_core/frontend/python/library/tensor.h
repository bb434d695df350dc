#pragma once

#include "planner_core/frontend/python/library/library.h"

// What the files that stand in for torch share.
namespace tileplan::py {

using Shape = std::vector<Value>;

/// torch would raise, or else this is a use that we do not follow.
[[noreturn]] void notFollowed(In in);
Tensor& needTensor(In in, Value value);
/// The dtype of that name or alias; null if torch has none.
TorchDtype* torchDtype(In in, std::string_view name);
/// torch.NAME(tensor, ...), which is also the method tensor.NAME(...).
std::optional<Value> tensorFunction(In in, std::string_view name);
Tensor* makeTensor(In in, std::vector<Value> shape, Value dtype);
/// The sizes that are given from argument `first` on, one by one or as one sequence.
std::vector<Value> shapeArguments(In in, Args args, std::size_t first);

}  // namespace tileplan::py
