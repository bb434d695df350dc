#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Node::Kind;

template <class... Children>
Node make(Kind kind, std::string text, Children... children) {
    Node node{.kind = kind, .text = std::move(text)};
    (node.children.push_back(std::move(children)), ...);
    return node;
}

/// What `source` stands for, if it is only a wrapper; else null.
const clang::Expr* unwrap(const clang::Expr& source) {
    if (const auto* full = dyn_cast<clang::FullExpr>(&source)) {
        return full->getSubExpr();
    }
    if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&source)) {
        return temporary->getSubExpr();
    }
    if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(&source)) {
        return bound->getSubExpr();
    }
    if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&source)) {
        return argument->getExpr();
    }
    if (const auto* initializer = dyn_cast<clang::CXXDefaultInitExpr>(&source)) {
        return initializer->getExpr();
    }
    if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&source)) {
        return rewritten->getSemanticForm();
    }
    if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(&source)) {
        return list->getSubExpr();
    }
    const auto* list = dyn_cast<clang::InitListExpr>(&source);
    if (list && list->getNumInits() == 1 && (list->getType()->isScalarType() || list->isTransparent())) {
        return list->getInit(0);
    }
    return nullptr;
}

/// An operator of the prelude's unknown type, as the built-in one that it stands for.
Node builtIn(clang::OverloadedOperatorKind kind, std::vector<Node> operands) {
    Node node{.text = clang::getOperatorSpelling(kind), .children = std::move(operands)};
    if (kind == clang::OO_Call) {
        node.kind = Kind::UnknownCall;
    } else if (kind == clang::OO_Subscript) {
        node.kind = Kind::Index;
    } else if (kind == clang::OO_Arrow) {
        node.kind = Kind::Cast;
    } else if (kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus || node.children.size() == 1) {
        node.kind = Kind::Unary;
        node.text.insert(0, node.children.size() == 2 ? "x" : "");
    } else {
        node.kind = clang::CXXOperatorCallExpr::isAssignmentOp(kind) ? Kind::Assign : Kind::Binary;
    }
    return node;
}

llvm::ArrayRef<clang::TemplateArgumentLoc> writtenArguments(const clang::Expr& callee) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&callee)) {
        return name->template_arguments();
    }
    const auto* member = dyn_cast<clang::MemberExpr>(&callee);
    return member ? member->template_arguments() : llvm::ArrayRef<clang::TemplateArgumentLoc>();
}

}  // namespace

Node Lowering::statement(const clang::Stmt* source) {
    if (!source) {
        return {};
    }
    if (const auto* value = dyn_cast<clang::Expr>(source)) {
        return expression(value);
    }
    Node node{.kind = Kind::Block};
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(source)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            if (const auto* declared = dyn_cast<clang::VarDecl>(declaration)) {
                node.children.push_back({.kind = Kind::Declare, .target = variable(*declared)});
            }
        }
    } else if (const auto* branch = dyn_cast<clang::IfStmt>(source)) {
        node = make(Kind::Block, "", statement(branch->getInit()), statement(branch->getConditionVariableDeclStmt()));
        const auto known = branch->isConstexpr() ? fold(*branch->getCond()) : std::nullopt;
        node.children.push_back(known ? statement(*known != 0 ? branch->getThen() : branch->getElse())
                                      : make(Kind::If, "", expression(branch->getCond()), statement(branch->getThen()),
                                             statement(branch->getElse())));
        node.children.back().span = span(source->getBeginLoc());
    } else if (const auto* counted = dyn_cast<clang::ForStmt>(source)) {
        node = make(Kind::Block, "", statement(counted->getInit()),
                    make(Kind::Loop, "", expression(counted->getCond()), statement(counted->getBody()),
                         expression(counted->getInc())));
    } else if (const auto* guarded = dyn_cast<clang::WhileStmt>(source)) {
        node = make(Kind::Loop, "", expression(guarded->getCond()), statement(guarded->getBody()), Node{});
    } else if (const auto* repeated = dyn_cast<clang::DoStmt>(source)) {
        node = make(Kind::Loop, "", expression(repeated->getCond()), statement(repeated->getBody()), Node{});
        node.number = 1;
    } else if (const auto* each = dyn_cast<clang::CXXForRangeStmt>(source)) {
        node = make(Kind::ForEach, "", Node{.kind = Kind::Declare, .target = variable(*each->getLoopVariable())},
                    expression(each->getRangeInit()), statement(each->getBody()));
    } else if (const auto* choice = dyn_cast<clang::SwitchStmt>(source)) {
        node = make(Kind::Block, "", statement(choice->getInit()), switchOf(*choice));
    } else if (const auto* result = dyn_cast<clang::ReturnStmt>(source)) {
        node = make(Kind::Return, "", expression(result->getRetValue()));
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(source)) {
        node.kind = isa<clang::BreakStmt>(source) ? Kind::Break : Kind::Continue;
    } else if (isa<clang::GotoStmt>(source)) {
        node = make(Kind::Opaque, "goto");
    } else if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(source)) {
        node = statement(attempt->getTryBlock());
    } else {
        for (const clang::Stmt* child : source->children()) {
            node.children.push_back(statement(child));
        }
    }
    node.span = span(source->getBeginLoc());
    return node;
}

Node Lowering::switchOf(const clang::SwitchStmt& source) {
    Node node = make(Kind::Switch, "", expression(source.getCond()));
    node.span = span(source.getBeginLoc());
    std::vector<const clang::Stmt*> steps = {source.getBody()};
    if (const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(source.getBody())) {
        steps.assign(block->body_begin(), block->body_end());
    }
    for (const clang::Stmt* step : steps) {
        while (const auto* label = llvm::dyn_cast_or_null<clang::SwitchCase>(step)) {
            const auto* valued = dyn_cast<clang::CaseStmt>(label);
            node.children.push_back({.kind = Kind::Label, .number = valued ? fold(*valued->getLHS()) : std::nullopt});
            step = label->getSubStmt();
        }
        node.children.push_back(statement(step));
    }
    return node;
}

Node Lowering::expression(const clang::Expr* source) {
    if (!source) {
        return {};
    }
    if (const clang::Expr* inner = unwrap(*source)) {
        return expression(inner);
    }
    if (const auto* brackets = dyn_cast<clang::ParenExpr>(source)) {
        Node node = expression(brackets->getSubExpr());
        node.span = span(source->getSourceRange());
        return node;
    }
    Node node = shapeOf(*source);
    if (node.span.file < 0) {
        node.span = span(source->getSourceRange());
        node.type = type(source->getType());
        node.isConst = !source->getType().isNull() && source->getType().isConstQualified();
    }
    return node;
}

Node Lowering::shapeOf(const clang::Expr& source) {
    if (const auto* conversion = dyn_cast<clang::CastExpr>(&source)) {
        return cast(*conversion);
    }
    if (const auto* called = dyn_cast<clang::CallExpr>(&source)) {
        return call(*called);
    }
    if (const auto* constructed = dyn_cast<clang::CXXConstructExpr>(&source)) {
        return construct(*constructed);
    }
    if (const auto* initializers = dyn_cast<clang::InitListExpr>(&source)) {
        return list(*initializers);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&source)) {
        return make(binary->isAssignmentOp() ? Kind::Assign : Kind::Binary, binary->getOpcodeStr().str(),
                    expression(binary->getLHS()), expression(binary->getRHS()));
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(&source)) {
        const std::string spelling = clang::UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
        return make(Kind::Unary, (unary->isPostfix() ? "x" : "") + spelling, expression(unary->getSubExpr()));
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&source)) {
        return make(Kind::If, "", expression(choice->getCond()), expression(choice->getTrueExpr()),
                    expression(choice->getFalseExpr()));
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&source)) {
        return make(Kind::Index, "", expression(subscript->getBase()), expression(subscript->getIdx()));
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(&source)) {
        if (const auto* shared = dyn_cast<clang::VarDecl>(member->getMemberDecl())) {
            return {.kind = Kind::Variable, .number = fold(source), .target = variable(*shared)};
        }
        if (isa<clang::FieldDecl>(member->getMemberDecl())) {
            Node object = expression(member->getBase());
            return make(Kind::Member, member->getMemberDecl()->getNameAsString(),
                        member->isArrow() ? make(Kind::Unary, "*", std::move(object)) : std::move(object));
        }
    }
    return leaf(source);
}

Node Lowering::leaf(const clang::Expr& source) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&source)) {
        if (const auto* declared = dyn_cast<clang::VarDecl>(name->getDecl())) {
            return {.kind = Kind::Variable, .number = fold(source), .target = variable(*declared)};
        }
    }
    if (isa<clang::CXXThisExpr, clang::LambdaExpr>(source)) {
        return {.kind = isa<clang::LambdaExpr>(source) ? Kind::Lambda : Kind::This};
    }
    if (const auto* text = dyn_cast<clang::StringLiteral>(&source)) {
        return make(Kind::String, text->getBytes().str());
    }
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&source)) {
        const int measured = type(size->getTypeOfArgument());
        if (unit_.types[measured].kind == Type::Kind::Unknown) {
            return {.kind = Kind::UnknownSize, .target = measured};
        }
    }
    Node node{.kind = Kind::Number, .number = fold(source)};
    const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&source);
    if (parameter && node.number) {
        node.kind = Kind::TemplateValue;
        node.text = parameter->getParameter()->getNameAsString();
    } else if (parameter) {
        return expression(parameter->getReplacement());
    } else if (!node.number) {
        node.kind = Kind::Opaque;
        node.text = isa<clang::RecoveryExpr>(source) ? "error" : "";
        for (const clang::Stmt* child : source.children()) {
            node.children.push_back(statement(child));
        }
    }
    return node;
}

Node Lowering::cast(const clang::CastExpr& source) {
    Node operand = expression(source.getSubExpr());
    switch (source.getCastKind()) {
        case clang::CK_IntegralCast:
        case clang::CK_IntegralToBoolean:
        case clang::CK_PointerToBoolean:
            return make(Kind::Cast, "", std::move(operand));
        case clang::CK_BitCast:
        case clang::CK_LValueBitCast:
            return make(Kind::Reinterpret, "", std::move(operand));
        case clang::CK_FloatingToIntegral:
        case clang::CK_FloatingToBoolean:
        case clang::CK_IntegralToFloating:
        case clang::CK_PointerToIntegral:
        case clang::CK_IntegralToPointer:
            if (const auto known = fold(source)) {
                return {.kind = Kind::Number, .number = known};
            }
            return make(Kind::Opaque, "", std::move(operand));
        default:
            if (isa<clang::ExplicitCastExpr>(source)) {
                operand.span = span(source.getSourceRange());
            }
            return operand;
    }
}

Node Lowering::call(const clang::CallExpr& source) {
    const clang::FunctionDecl* callee = source.getDirectCallee();
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
    const clang::Expr& named = *source.getCallee()->IgnoreParenImpCasts();
    Node node{.kind = Kind::Call};
    const auto* member = dyn_cast<clang::MemberExpr>(&named);
    if (member && method && method->isInstance()) {
        Node object = expression(member->getBase());
        node.children.push_back(member->isArrow() ? make(Kind::Unary, "*", std::move(object)) : std::move(object));
    }
    for (const clang::Expr* argument : source.arguments()) {
        node.children.push_back(expression(argument));
    }
    if (!callee) {
        node.kind = Kind::UnknownCall;
        node.children.insert(node.children.begin(), expression(&named));
        return node;
    }
    if (method && !method->isUserProvided() && node.children.size() == 2 &&
        (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
        return builtIn(clang::OO_Equal, std::move(node.children));
    }
    if (!callee->isDefined() && span(callee->getLocation()).file == kPreludeFile) {
        if (isa<clang::CXXConversionDecl>(callee)) {
            node.kind = Kind::Cast;
            return node;
        }
        if (callee->isOverloadedOperator() && !callee->isConstexpr() && !callee->isInlined()) {
            return builtIn(callee->getOverloadedOperator(), std::move(node.children));
        }
    }
    node.target = function(*callee);
    node.number = callee->isConstexpr() ? fold(source) : std::nullopt;
    const auto written = writtenArguments(named);
    const clang::FunctionTemplateDecl* generic = callee->getPrimaryTemplate();
    for (unsigned i = 0; generic && i < written.size() && i < generic->getTemplateParameters()->size(); ++i) {
        const clang::NamedDecl& parameter = *generic->getTemplateParameters()->getParam(i);
        if (written[i].getArgument().getKind() == clang::TemplateArgument::Expression && !parameter.isParameterPack()) {
            node.children.push_back(make(Kind::TemplateArgument, parameter.getNameAsString(),
                                         expression(written[i].getArgument().getAsExpr())));
        }
    }
    return node;
}

Node Lowering::construct(const clang::CXXConstructExpr& source) {
    const clang::CXXConstructorDecl& constructor = *source.getConstructor();
    const bool isUnknown = unit_.types[type(source.getType())].kind == Type::Kind::Unknown;
    const bool copies = constructor.isCopyOrMoveConstructor() && !constructor.isUserProvided();
    if (source.getNumArgs() == 1 && (copies || isUnknown)) {
        return expression(source.getArg(0));
    }
    if (source.getNumArgs() == 0 && (isUnknown || source.getType()->isArrayType())) {
        return {};
    }
    Node node{.kind = isUnknown ? Kind::Opaque : Kind::Construct, .target = isUnknown ? -1 : function(constructor)};
    for (const clang::Expr* argument : source.arguments()) {
        node.children.push_back(expression(argument));
    }
    return node;
}

Node Lowering::list(const clang::InitListExpr& source) {
    if (const auto known = source.getType()->isScalarType() ? fold(source) : std::nullopt) {
        return {.kind = Kind::Number, .number = known};
    }
    std::vector<Node> fields;
    const clang::CXXRecordDecl* record = source.getType()->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && !record->isUnion()) {
        fields.resize(record->getNumBases(), {.kind = Kind::Field});
        for (const clang::FieldDecl* field : record->fields()) {
            fields.push_back(make(Kind::Field, field->getNameAsString()));
            if (field->getType()->isReferenceType()) {
                fields.back().number = 1;
            }
        }
    }
    Node node{.kind = Kind::List};
    for (unsigned i = 0; i < source.getNumInits(); ++i) {
        node.children.push_back(i < fields.size() ? fields[i] : make(Kind::Field, "[" + std::to_string(i) + "]"));
        node.children.back().children.push_back(expression(source.getInit(i)));
    }
    return node;
}

std::optional<std::int64_t> Lowering::fold(const clang::Expr& source) const {
    clang::Expr::EvalResult result;
    if (source.getType().isNull() || source.isValueDependent() || source.containsErrors() ||
        !source.getType()->isIntegralOrEnumerationType() || !source.EvaluateAsInt(result, context_)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
}

}  // namespace tileplan::ascend_c
