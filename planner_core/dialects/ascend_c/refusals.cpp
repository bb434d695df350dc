#include "planner_core/dialects/ascend_c/refusals.h"

#include <algorithm>

namespace tileplan::ascend_c {

void explainLackOfKernels(const Compilation& compilation) {
    const Sources& sources = compilation.sources;
    const auto fail = [&](const Place& place, const std::string& reason) {
        SourcePos where = sources.position(place);
        where.file = sources.files[std::max(place.file, kMainFile)].path();
        throw InputError(Message("the kernel could not be read: {}", Message::recognised(reason)), where);
    };
    for (const Loss& loss : sources.losses) {
        if (sources.at(loss.place).find("__global__") != std::string_view::npos) {
            fail(loss.place, loss.reason);
        }
    }
    if (!compilation.unit.errors.empty()) {
        fail(sources.placeOf(compilation.unit.errors[0].used), compilation.unit.errors[0].message);
    }
}

void refusePto(const Sources& sources) {
    for (const Text& text : sources.files) {
        for (TokenId id = 0; id < text.size(); ++id) {
            const bool isNamespace =
                text.at(id) == "pto" && (text.at(text.next(id)) == "::" || text.at(text.previous(id)) == "namespace");
            if (text.isCode(id) && (isNamespace || text.at(id) == "TASSIGN")) {
                SourcePos where = text.position(id);
                where.file = text.path();
                throw ForeignFile("this kernel is written with PTO's tiles, which tileplan does not read", where);
            }
        }
    }
}

}  // namespace tileplan::ascend_c
