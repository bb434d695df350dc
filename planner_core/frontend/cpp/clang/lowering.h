#pragma once

#include <map>
#include <utility>
#include <vector>

#include "planner_core/frontend/cpp/tree.h"

namespace clang {
class ASTContext;
class CallExpr;
class CastExpr;
class CXXConstructExpr;
class Decl;
class DeclContext;
class Expr;
class FunctionDecl;
class InitListExpr;
class QualType;
class SourceLocation;
class SourceManager;
class SourceRange;
class Stmt;
class SwitchStmt;
class TemplateArgumentList;
class TemplateParameterList;
class VarDecl;
}  // namespace clang

namespace tileplan::ascend_c {

/// The span of one token at a location in a file.
Span spanAt(const clang::SourceManager& sources, clang::SourceLocation location);

/// Turns Clang's AST into a Unit: every function of the user's files that is no template, and all that they call.
class Lowering {
public:
    Lowering(clang::ASTContext& context, Unit& unit);

    void run();

private:
    // declarations.cpp
    void collectAll(const clang::DeclContext& scope);
    void collect(const clang::Decl& declaration);
    void define(const clang::Decl& declaration, const clang::TemplateParameterList* parameters);
    void fill(const clang::FunctionDecl& declaration, int index);
    Node bodyOf(const clang::FunctionDecl& declaration);
    std::vector<TemplateArgument> argumentsOf(const clang::TemplateParameterList& parameters,
                                              const clang::TemplateArgumentList& arguments);
    int function(const clang::FunctionDecl& declaration);
    int variable(const clang::VarDecl& declaration);
    int type(clang::QualType written);
    Span span(clang::SourceRange range) const;

    // bodies.cpp
    Node statement(const clang::Stmt* source);
    Node switchOf(const clang::SwitchStmt& source);
    Node expression(const clang::Expr* source);
    Node shapeOf(const clang::Expr& source);
    Node leaf(const clang::Expr& source);
    Node cast(const clang::CastExpr& source);
    Node call(const clang::CallExpr& source);
    Node construct(const clang::CXXConstructExpr& source);
    Node list(const clang::InitListExpr& source);
    std::optional<std::int64_t> fold(const clang::Expr& source) const;

    clang::ASTContext& context_;
    Unit& unit_;
    std::map<const void*, int> indices_;
    std::map<const void*, int> types_;
    std::vector<std::pair<const clang::FunctionDecl*, int>> pending_;
};

}  // namespace tileplan::ascend_c
