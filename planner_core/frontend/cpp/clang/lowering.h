#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "planner_core/base/message.h"
#include "planner_core/frontend/cpp/tree.h"

namespace clang {
class ASTContext;
class CallExpr;
class CastExpr;
class CompoundStmt;
class CXXConstructExpr;
class CXXConstructorDecl;
class CXXNewExpr;
class CXXRecordDecl;
class Decl;
class DeclContext;
class DeclRefExpr;
class DeclStmt;
class Expr;
class FieldDecl;
class FunctionDecl;
class InitListExpr;
class LambdaExpr;
class MemberExpr;
class QualType;
class SourceLocation;
class SourceManager;
class SourceRange;
class Stmt;
class SwitchStmt;
class TemplateArgumentList;
class TemplateParameterList;
class Type;
class ValueDecl;
}  // namespace clang

namespace tileplan::ascend_c {

/// The span of one token at a location in a file.
Span spanAt(const clang::SourceManager& sources, clang::SourceLocation location);

template <class... Children>
Node make(Node::Kind kind, std::string text, Children... children) {
    Node node{.kind = kind, .text = std::move(text)};
    (node.children.push_back(std::move(children)), ...);
    return node;
}

bool isInPrelude(const clang::Decl& declaration);
/// The name of its cell: its own, unless that is empty or hides a member of a base.
std::string memberName(const clang::FieldDecl& field);
/// The same for the member in which a lambda keeps a capture.
std::string captureName(const clang::CXXRecordDecl& lambda, unsigned index);
/// The spelling, or nothing if it has a part with no name, which may be spelled alike in another unit.
std::string ifNamed(std::string spelling);
/// Whether to destroy an object of that type does something.
bool needsDestructor(clang::QualType type);

/// Turns Clang's AST into a Unit: every function of the user's files that is no template, and all that they call.
/// Each construct that is modelled is listed. Any other becomes a Gap.
class Lowering {
public:
    Lowering(clang::ASTContext& context, Unit& unit, bool isLinked);

    void run();

private:
    // declarations.cpp
    void collectAll(const clang::DeclContext& scope);
    void collect(const clang::Decl& declaration);
    void define(const clang::Decl& declaration, const clang::TemplateParameterList* parameters);
    void fill(const clang::FunctionDecl& declaration, int index);
    std::vector<TemplateArgument> argumentsOf(const clang::TemplateParameterList& parameters,
                                              const clang::TemplateArgumentList& arguments);
    int function(const clang::FunctionDecl& declaration);
    int variable(const clang::ValueDecl& declaration);
    std::string linkNameOf(const clang::ValueDecl& declaration) const;
    Span span(clang::SourceRange range) const;

    // types.cpp
    int type(clang::QualType written);
    /// Narrower for a bit-field, and a pointer for a reference.
    int typeOfField(const clang::FieldDecl& field);
    /// The unknown type that a constant expression asks about, or -1.
    int unknownTypeIn(const clang::Stmt* source, std::set<const clang::Decl*>& seen);
    void describeClass(const clang::CXXRecordDecl& record, Type& result);

    // bodies.cpp
    Node constructorBody(const clang::CXXConstructorDecl& constructor);
    Node epilogueOf(const clang::CXXRecordDecl& record);
    Node statement(const clang::Stmt* source);
    Node control(const clang::Stmt& source);
    /// The body of an `if` or a loop.
    Node scoped(const clang::Stmt* source);
    Node block(const clang::CompoundStmt& source);
    Node declarations(const clang::DeclStmt& source);
    Node condition(const clang::DeclStmt* declared, const clang::Expr* test);
    Node switchOf(const clang::SwitchStmt& source);
    Node gap(const clang::Stmt& source, Phrase what);

    // expressions.cpp
    Node expression(const clang::Expr* source);
    /// For an object whose owner destroys it, so that it is no temporary.
    Node initializer(const clang::Expr* source);
    Node described(Node node, const clang::Expr& source);
    Node shapeOf(const clang::Expr& source);
    Node operation(const clang::Expr& source);
    Node leaf(const clang::Expr& source);
    Node named(const clang::DeclRefExpr& source);
    Node member(const clang::MemberExpr& source);
    Node objectOf(const clang::MemberExpr& source);
    Node cast(const clang::CastExpr& source);
    std::optional<std::int64_t> fold(const clang::Expr& source) const;

    // objects.cpp
    Node call(const clang::CallExpr& source);
    Node construct(const clang::CXXConstructExpr& source);
    Node constructOne(const clang::CXXConstructExpr& source, int made);
    Node list(const clang::InitListExpr& source);
    Node field(const clang::FieldDecl& declaration, const clang::Expr* source);
    Node lambda(const clang::LambdaExpr& source);
    Node allocation(const clang::CXXNewExpr& source);

    clang::ASTContext& context_;
    Unit& unit_;
    bool isLinked_;
    std::map<const void*, int> indices_;
    std::map<const void*, int> types_;
    /// Indices into Unit::types.
    std::vector<std::pair<const clang::Type*, int>> pointers_;
    std::vector<int> bases_;
    std::vector<std::pair<const clang::FunctionDecl*, int>> pending_;
    /// The function that is being lowered.
    const clang::FunctionDecl* current_ = nullptr;
};

}  // namespace tileplan::ascend_c
