#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Node::Kind;

std::size_t countCases(const clang::SwitchStmt& source) {
    std::size_t count = 0;
    for (const clang::SwitchCase* label = source.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
        ++count;
    }
    return count;
}

}  // namespace

Node Lowering::constructorBody(const clang::CXXConstructorDecl& constructor) {
    Node body{.kind = Kind::Block};
    Node members = make(Kind::Block, "",
                        Node{.kind = Kind::Become, .type = type(context_.getRecordType(constructor.getParent()))});
    for (const clang::CXXCtorInitializer* step : constructor.inits()) {
        const clang::FieldDecl* declared = step->getAnyMember();
        if (declared) {
            members.children.push_back(field(*declared, step->getInit()));
        } else {
            body.children.push_back(make(Kind::Field, "", initializer(step->getInit())));
        }
    }
    body.children.push_back(std::move(members));
    body.children.push_back(statement(constructor.getBody()));
    return body;
}

Node Lowering::epilogueOf(const clang::CXXRecordDecl& record) {
    Node epilogue{.kind = Kind::Block};
    const auto add = [&](clang::QualType part, std::string name) {
        if (needsDestructor(part) && !record.isUnion()) {
            Node object = make(Kind::Member, std::move(name), make(Kind::Unary, "*", Node{.kind = Kind::This}));
            epilogue.children.insert(epilogue.children.begin(), make(Kind::Destroy, "", std::move(object)))->type =
                type(part);
        }
    };
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
        add(base.getType(), "");
    }
    for (const clang::FieldDecl* declared : record.fields()) {
        add(declared->getType(), memberName(*declared));
    }
    return epilogue;
}

Node Lowering::statement(const clang::Stmt* source) {
    if (!source) {
        return {};
    }
    if (const auto* value = dyn_cast<clang::Expr>(source)) {
        return expression(value);
    }
    Node node{.kind = Kind::Block};
    if (const auto* compound = dyn_cast<clang::CompoundStmt>(source)) {
        node = block(*compound);
    } else if (const auto* declared = dyn_cast<clang::DeclStmt>(source)) {
        node = declarations(*declared);
    } else if (const auto* result = dyn_cast<clang::ReturnStmt>(source)) {
        // The compiler chooses whether it copies and destroys the variable.
        const clang::VarDecl* kept = result->getNRVOCandidate();
        const clang::CXXRecordDecl* record = kept ? kept->getType()->getAsCXXRecordDecl() : nullptr;
        const bool shows = record && (needsDestructor(kept->getType()) || record->hasNonTrivialCopyConstructor() ||
                                      record->hasNonTrivialMoveConstructor());
        node = make(Kind::Return, "",
                    shows ? gap(*source, "a result whose copy may be left out") : initializer(result->getRetValue()));
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(source)) {
        node.kind = isa<clang::BreakStmt>(source) ? Kind::Break : Kind::Continue;
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(source)) {
        node = make(Kind::Goto, jump->getLabel()->getNameAsString());
    } else if (const auto* label = dyn_cast<clang::LabelStmt>(source)) {
        return statement(label->getSubStmt());
    } else if (const auto* attributed = dyn_cast<clang::AttributedStmt>(source)) {
        return statement(attributed->getSubStmt());
    } else if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(source); assembly && !assembly->isAsmGoto()) {
        node = make(Kind::UnknownCall, "", make(Kind::String, "asm"));
        for (const clang::Stmt* operand : assembly->children()) {
            node.children.push_back(statement(operand));
        }
    } else if (!isa<clang::NullStmt>(source)) {
        node = control(*source);
    }
    node.span = span(source->getBeginLoc());
    return node;
}

Node Lowering::control(const clang::Stmt& source) {
    if (const auto* branch = dyn_cast<clang::IfStmt>(&source)) {
        Node node =
            make(Kind::Scope, "", statement(branch->getInit()), statement(branch->getConditionVariableDeclStmt()));
        const auto known = branch->isConstexpr() ? fold(*branch->getCond()) : std::nullopt;
        std::set<const clang::Decl*> seen;
        if (const int asked =
                known && current_ && !isInPrelude(*current_) ? unknownTypeIn(branch->getCond(), seen) : -1;
            asked >= 0) {
            node.children.push_back(
                {.kind = Kind::UnknownChoice, .target = asked, .span = span(branch->getCond()->getSourceRange())});
        }
        node.children.push_back(known ? scoped(*known != 0 ? branch->getThen() : branch->getElse())
                                      : make(Kind::If, "", expression(branch->getCond()), scoped(branch->getThen()),
                                             scoped(branch->getElse())));
        node.children.back().span = span(source.getBeginLoc());
        return node;
    }
    if (const auto* counted = dyn_cast<clang::ForStmt>(&source)) {
        return make(Kind::Scope, "", statement(counted->getInit()),
                    make(Kind::Loop, "", condition(counted->getConditionVariableDeclStmt(), counted->getCond()),
                         scoped(counted->getBody()), expression(counted->getInc())));
    }
    if (const auto* guarded = dyn_cast<clang::WhileStmt>(&source)) {
        return make(Kind::Loop, "", condition(guarded->getConditionVariableDeclStmt(), guarded->getCond()),
                    scoped(guarded->getBody()), Node{});
    }
    if (const auto* repeated = dyn_cast<clang::DoStmt>(&source)) {
        Node node = make(Kind::Loop, "", expression(repeated->getCond()), scoped(repeated->getBody()), Node{});
        node.number = 1;
        return node;
    }
    if (const auto* each = dyn_cast<clang::CXXForRangeStmt>(&source); each && each->getCond()) {
        return make(Kind::Scope, "", statement(each->getInit()), statement(each->getRangeStmt()),
                    statement(each->getBeginStmt()), statement(each->getEndStmt()),
                    make(Kind::Loop, "", expression(each->getCond()),
                         make(Kind::Scope, "", statement(each->getLoopVarStmt()), statement(each->getBody())),
                         expression(each->getInc())));
    }
    if (const auto* choice = dyn_cast<clang::SwitchStmt>(&source)) {
        return make(Kind::Scope, "", statement(choice->getInit()), statement(choice->getConditionVariableDeclStmt()),
                    switchOf(*choice));
    }
    if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(&source)) {
        Node node = make(Kind::Try, "", statement(attempt->getTryBlock()));
        for (unsigned i = 0; i < attempt->getNumHandlers(); ++i) {
            const clang::CXXCatchStmt& handler = *attempt->getHandler(i);
            const clang::VarDecl* caught = handler.getExceptionDecl();
            node.children.push_back(make(Kind::Scope, "",
                                         caught ? Node{.kind = Kind::Declare, .target = variable(*caught)} : Node{},
                                         statement(handler.getHandlerBlock())));
        }
        return node;
    }
    return gap(source, "this kind of statement");
}

Node Lowering::scoped(const clang::Stmt* source) {
    return llvm::isa_and_nonnull<clang::DeclStmt>(source) ? make(Kind::Scope, "", statement(source))
                                                          : statement(source);
}

Node Lowering::block(const clang::CompoundStmt& source) {
    Node node{.kind = Kind::Scope};
    for (const clang::Stmt* step : source.body()) {
        while (const auto* label = dyn_cast<clang::LabelStmt>(step)) {
            Node landing{.kind = Kind::Landing, .text = label->getName(), .children = std::exchange(node.children, {})};
            node.children.push_back(std::move(landing));
            step = label->getSubStmt();
        }
        node.children.push_back(statement(step));
    }
    return node;
}

Node Lowering::declarations(const clang::DeclStmt& source) {
    Node node{.kind = Kind::Block};
    const auto declare = [&](const clang::ValueDecl* declared) {
        if (declared) {
            node.children.push_back(
                {.kind = Kind::Declare, .target = variable(*declared), .span = span(declared->getLocation())});
        }
    };
    for (const clang::Decl* declaration : source.decls()) {
        declare(dyn_cast<clang::VarDecl>(declaration));
        if (const auto* whole = dyn_cast<clang::DecompositionDecl>(declaration)) {
            for (const clang::BindingDecl* binding : whole->bindings()) {
                declare(binding->getHoldingVar());
                declare(binding);
            }
        } else if (declaration->hasAttr<clang::CleanupAttr>()) {
            node.children.push_back(gap(source, "a variable with a cleanup function"));
        }
    }
    return node;
}

Node Lowering::condition(const clang::DeclStmt* declared, const clang::Expr* test) {
    if (!declared) {
        return expression(test);
    }
    if (needsDestructor(llvm::cast<clang::VarDecl>(declared->getSingleDecl())->getType())) {
        return gap(*declared, "an object with a destructor in a loop's condition");
    }
    return described(make(Kind::Binary, ",", statement(declared), expression(test)), *test);
}

Node Lowering::switchOf(const clang::SwitchStmt& source) {
    Node node = make(Kind::Switch, "", expression(source.getCond()));
    node.span = span(source.getBeginLoc());
    std::vector<const clang::Stmt*> steps = {source.getBody()};
    if (const auto* compound = llvm::dyn_cast_or_null<clang::CompoundStmt>(source.getBody())) {
        steps.assign(compound->body_begin(), compound->body_end());
    }
    std::size_t followed = 0;
    for (const clang::Stmt* step : steps) {
        while (const auto* label = llvm::dyn_cast_or_null<clang::SwitchCase>(step)) {
            const auto* valued = dyn_cast<clang::CaseStmt>(label);
            node.children.push_back({.kind = Kind::Label, .number = valued ? fold(*valued->getLHS()) : std::nullopt});
            followed += !valued || (node.children.back().number && !valued->caseStmtIsGNURange()) ? 1 : 0;
            step = label->getSubStmt();
        }
        node.children.push_back(statement(step));
    }
    if (followed < countCases(source)) {
        node.kind = Kind::Gap;
        node.text = Phrase("a switch with a range or a nested case").id;
    }
    return node;
}

Node Lowering::gap(const clang::Stmt& source, Phrase what) {
    Node node{.kind = Kind::Gap, .text = what.id, .span = span(source.getSourceRange())};
    for (const clang::Stmt* child : source.children()) {
        const auto* value = llvm::dyn_cast_or_null<clang::Expr>(child);
        node.children.push_back(value ? initializer(value) : statement(child));
    }
    return node;
}

}  // namespace tileplan::ascend_c
