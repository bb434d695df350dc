#include "planner_core/dialects/tilelang/reader/draft.h"

#include <algorithm>
#include <array>

namespace tileplan::tilelang {

PoolId poolOf(const pykernel::Buffer& buffer) {
    constexpr std::array<std::string_view, 6> kScopes{"shared.dyn", "shared.l1",  "shared.l0a",
                                                      "shared.l0b", "shared.l0c", "shared.ss"};
    std::string_view scope = buffer.scope;
    scope.remove_suffix(scope.starts_with("shared.l") && scope.ends_with(".dyn") ? 4 : 0);
    const auto* found = std::ranges::find(kScopes, scope);
    return found == kScopes.end() || buffer.isGlobal() ? kNoPool : static_cast<PoolId>(found - kScopes.begin());
}

Measured measureAt(const LaidOut& buffer, const SourcePos& where) {
    try {
        return measure(buffer);
    } catch (const InputError& error) {
        throw InputError(error.message(), where);
    }
}

void reportUnknownMap(Kernel& kernel, const pykernel::Annotation& annotation, const Message& what) {
    pykernel::addFinding(kernel,
                         {.code = Code::UnknownValue,
                          .where = annotation.call->position(),
                          .message = Message("{}: {}", what, pykernel::explainUnknown({&*annotation.rest, 1}))});
}

}  // namespace tileplan::tilelang
