#include "planner_core/dialects/python_ties.h"

#include "planner_core/frontend/python_kernel/annotations/comments.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/placement/ties.h"

namespace tileplan::pykernel {

void readTies(const Launch& launch, Kernel& kernel) {
    // A dialect that writes nothing keeps no map.
    const std::shared_ptr<const SourceMap> recorded = kernel.sourceMap ? kernel.sourceMap : launch.recorder->finish({});
    const auto& map = dynamic_cast<const annotations::AnnotationMap&>(*recorded);
    for (const std::string_view text : annotations::tieCommentsOf(map)) {
        const SourcePos where = annotations::positionOf(*map.tree, text);
        const std::optional<TieComment> comment = parseTieComment(text.substr(1));
        if (Message why = comment ? whyNoTie(kernel, comment->kind) : Message(); !why.empty()) {
            kernel.findings.push_back(
                {{.code = Code::InvalidComment,
                  .where = where,
                  .message = Message("the {} comment has no effect: {}", tieName(comment->kind), why)}});
        } else {
            readTieComment(text.substr(1), where, kernel);
        }
    }
}

}  // namespace tileplan::pykernel
