#include "planner_core/dialects/tilelang_ascend/passes/statement.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tileplan::tilelang_ascend {

void forEachStatement(const Body& body, const std::function<void(const Statement&)>& visit) {
    for (const Statement& statement : body) {
        visit(statement);
        forEachStatement(statement.body, visit);
        forEachStatement(statement.otherwise, visit);
    }
}

void rewriteBody(Body& body, const std::function<void(Statement&, Body&)>& rewrite) {
    Body old = std::exchange(body, {});
    body.reserve(old.size());
    for (Statement& statement : old) {
        rewrite(statement, body);
    }
}

void append(Body& body, Body more) {
    std::ranges::move(more, std::back_inserter(body));
}

pykernel::Interval valuesFrom(std::int64_t begin, std::int64_t end) {
    return {static_cast<double>(begin), static_cast<double>(end - 1)};
}

}  // namespace tileplan::tilelang_ascend
