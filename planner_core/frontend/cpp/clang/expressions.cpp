#include <bit>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Node::Kind;

/// What `source` stands for, if it is only a wrapper; else null.
const clang::Expr* unwrap(const clang::Expr& source) {
    if (const auto* full = dyn_cast<clang::FullExpr>(&source)) {
        return full->getSubExpr();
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
    // A function and a pointer to it are one value.
    const auto* unary = dyn_cast<clang::UnaryOperator>(&source);
    if (unary && (unary->getOpcode() == clang::UO_Extension || unary->getType()->isFunctionType() ||
                  unary->getSubExpr()->getType()->isFunctionType())) {
        return unary->getSubExpr();
    }
    const auto* list = dyn_cast<clang::InitListExpr>(&source);
    if (list && list->getNumInits() == 1 &&
        (list->getType()->isScalarType() || list->isTransparent() || list->isStringLiteralInit())) {
        return list->getInit(0);
    }
    return nullptr;
}

}  // namespace

Node Lowering::expression(const clang::Expr* source) {
    if (!source || !source->isPRValue() || !needsDestructor(source->getType())) {
        return initializer(source);
    }
    Node destroy{.kind = Kind::Destroy, .type = type(source->getType())};
    return described(
        make(Kind::Gap, Phrase("a temporary object with a destructor").id, initializer(source), std::move(destroy)),
        *source);
}

Node Lowering::initializer(const clang::Expr* source) {
    if (!source) {
        return {};
    }
    if (const clang::Expr* inner = unwrap(*source)) {
        return initializer(inner);
    }
    if (const auto* brackets = dyn_cast<clang::ParenExpr>(source)) {
        Node node = initializer(brackets->getSubExpr());
        node.span = span(source->getSourceRange());
        return node;
    }
    return described(shapeOf(*source), *source);
}

Node Lowering::described(Node node, const clang::Expr& source) {
    if (node.span.file < 0) {
        node.span = span(source.getSourceRange());
    }
    if (node.type == 0) {
        node.type = type(source.getType());
        node.isConst = !source.getType().isNull() && source.getType().isConstQualified();
        node.isLvalue = source.isGLValue();
    }
    return node;
}

Node Lowering::shapeOf(const clang::Expr& source) {
    if (const auto* conversion = dyn_cast<clang::CastExpr>(&source)) {
        return cast(*conversion);
    }
    if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&source)) {
        return make(Kind::Copy, "", expression(temporary->getSubExpr()));
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&source)) {
        return make(Kind::Copy, "", expression(literal->getInitializer()));
    }
    if (const auto* called = dyn_cast<clang::CallExpr>(&source)) {
        return call(*called);
    }
    if (const auto* constructed = dyn_cast<clang::CXXConstructExpr>(&source)) {
        return construct(*constructed);
    }
    if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&source); inherited && current_) {
        Node node{.kind = Kind::Construct, .target = function(*inherited->getConstructor())};
        for (const clang::ParmVarDecl* parameter : current_->parameters()) {
            node.children.push_back({.kind = Kind::Variable,
                                     .target = variable(*parameter),
                                     .type = type(parameter->getType()),
                                     .isLvalue = true});
        }
        return node;
    }
    if (const auto* initializers = dyn_cast<clang::InitListExpr>(&source)) {
        return list(*initializers);
    }
    if (const auto* items = dyn_cast<clang::CXXStdInitializerListExpr>(&source)) {
        Node array = expression(items->getSubExpr());
        const std::vector<std::int64_t> extents = unit_.types[array.type].extents;
        return make(Kind::List, "", make(Kind::Field, "first_", make(Kind::Decay, "", std::move(array))),
                    make(Kind::Field, "size_", Node{.kind = Kind::Number, .number = extents.empty() ? 0 : extents[0]}));
    }
    if (const auto* copied = dyn_cast<clang::ArrayInitLoopExpr>(&source);
        copied && source.getType().isTriviallyCopyableType(context_)) {
        return make(Kind::Copy, "", expression(copied->getCommonExpr()->getSourceExpr()));
    }
    if (const auto* closure = dyn_cast<clang::LambdaExpr>(&source)) {
        return lambda(*closure);
    }
    if (const auto* made = dyn_cast<clang::CXXNewExpr>(&source)) {
        return allocation(*made);
    }
    if (const auto* deleted = dyn_cast<clang::CXXDeleteExpr>(&source)) {
        if (deleted->isArrayForm() && needsDestructor(deleted->getDestroyedType())) {
            return gap(source, "to delete an array of objects");
        }
        Node destroy = make(Kind::Destroy, "virtual", make(Kind::Unary, "*", expression(deleted->getArgument())));
        destroy.type = type(deleted->getDestroyedType());
        return destroy;
    }
    if (const auto* thrown = dyn_cast<clang::CXXThrowExpr>(&source)) {
        return make(Kind::Throw, "", expression(thrown->getSubExpr()));
    }
    return operation(source);
}

Node Lowering::operation(const clang::Expr& source) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&source)) {
        Node left = expression(binary->getLHS());
        if (binary->isPtrMemOp()) {
            return make(
                Kind::Opaque, "",
                binary->getOpcode() == clang::BO_PtrMemD ? make(Kind::Unary, "&", std::move(left)) : std::move(left),
                expression(binary->getRHS()));
        }
        Node node = make(binary->isAssignmentOp() ? Kind::Assign : Kind::Binary, binary->getOpcodeStr().str(),
                         std::move(left), expression(binary->getRHS()));
        const auto* compound = dyn_cast<clang::CompoundAssignOperator>(binary);
        node.target = compound ? type(compound->getComputationLHSType()) : -1;
        return node;
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(&source);
        unary && (unary->isArithmeticOp() || unary->isIncrementDecrementOp() ||
                  unary->getOpcode() == clang::UO_AddrOf || unary->getOpcode() == clang::UO_Deref)) {
        const std::string spelling = clang::UnaryOperator::getOpcodeStr(unary->getOpcode()).str();
        return make(Kind::Unary, (unary->isPostfix() ? "x" : "") + spelling, expression(unary->getSubExpr()));
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&source)) {
        return make(Kind::If, "", expression(choice->getCond()), initializer(choice->getTrueExpr()),
                    initializer(choice->getFalseExpr()));
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&source);
        subscript && subscript->getBase()->getType()->isPointerType()) {
        return make(Kind::Index, "", expression(subscript->getBase()), expression(subscript->getIdx()));
    }
    if (const auto* access = dyn_cast<clang::MemberExpr>(&source)) {
        return member(*access);
    }
    const auto* name = dyn_cast<clang::DeclRefExpr>(&source);
    // `is_same_v<T, half>` is not false just because T is not known.
    if (name && name->getType()->isBooleanType() && (name->hasQualifier() || name->hasExplicitTemplateArgs()) &&
        !(current_ && isInPrelude(*current_))) {
        std::set<const clang::Decl*> seen = {name->getDecl()};
        if (const int asked = unknownTypeIn(name, seen); asked >= 0) {
            return {.kind = Kind::UnknownSize, .target = asked};
        }
    }
    return name ? named(*name) : leaf(source);
}

Node Lowering::leaf(const clang::Expr& source) {
    if (isa<clang::CXXThisExpr>(source)) {
        return {.kind = Kind::This};
    }
    if (const auto* text = dyn_cast<clang::StringLiteral>(&source)) {
        return make(Kind::String, text->getBytes().str());
    }
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&source)) {
        const int measured = type(size->getTypeOfArgument());
        if (unit_.types[measured].hasUnknownPart) {
            return {.kind = Kind::UnknownSize, .target = measured};
        }
    }
    const std::optional<std::int64_t> number = fold(source);
    if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&source)) {
        return number ? Node{Kind::TemplateValue, parameter->getParameter()->getNameAsString(), number}
                      : expression(parameter->getReplacement());
    }
    if (number) {
        return {.kind = Kind::Number, .number = number};
    }
    if (const auto* real = dyn_cast<clang::FloatingLiteral>(&source);
        real && unit_.types[type(source.getType())].kind == Type::Kind::Real) {
        return {.kind = Kind::Real, .number = std::bit_cast<std::int64_t>(real->getValueAsApproximateDouble())};
    }
    if (isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(source)) {
        return {.kind = Kind::Number, .number = 0};
    }
    if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(source)) {
        return {.kind = Kind::Zero};
    }
    if (isa<clang::FloatingLiteral, clang::IntegerLiteral, clang::PredefinedExpr, clang::SourceLocExpr,
            clang::UnaryExprOrTypeTraitExpr, clang::DeclRefExpr, clang::MemberExpr>(source)) {
        return {.kind = Kind::Opaque};
    }
    return gap(source, isa<clang::RecoveryExpr>(source) ? Phrase("code that does not compile")
                                                        : Phrase("this kind of expression"));
}

Node Lowering::named(const clang::DeclRefExpr& source) {
    const clang::ValueDecl* declared = source.getDecl();
    if (isa<clang::VarDecl, clang::BindingDecl>(declared)) {
        return {.kind = Kind::Variable, .number = fold(source), .target = variable(*declared)};
    }
    const auto* method = dyn_cast<clang::CXXMethodDecl>(declared);
    if (method && method->isLambdaStaticInvoker()) {
        const clang::CXXRecordDecl& closure = *method->getParent();
        return closure.isGenericLambda()
                   ? Node{.kind = Kind::Opaque}
                   : Node{.kind = Kind::Function, .target = function(*closure.getLambdaCallOperator())};
    }
    const auto* code = dyn_cast<clang::FunctionDecl>(declared);
    return code ? Node{.kind = Kind::Function, .target = function(*code)} : leaf(source);
}

Node Lowering::member(const clang::MemberExpr& source) {
    const auto* declared = dyn_cast<clang::FieldDecl>(source.getMemberDecl());
    if (!declared) {
        const auto* shared = dyn_cast<clang::VarDecl>(source.getMemberDecl());
        Node node =
            shared ? Node{.kind = Kind::Variable, .number = fold(source), .target = variable(*shared)} : leaf(source);
        return source.getBase()->HasSideEffects(context_)
                   ? make(Kind::Binary, ",", expression(source.getBase()), described(std::move(node), source))
                   : node;
    }
    Node node =
        make(declared->getParent()->isUnion() ? Kind::Overlay : Kind::Member, memberName(*declared), objectOf(source));
    if (declared->getType()->isReferenceType()) {
        return make(Kind::Unary, "*", std::move(node));
    }
    node = described(std::move(node), source);
    node.type = typeOfField(*declared);
    return node;
}

Node Lowering::objectOf(const clang::MemberExpr& source) {
    Node object = expression(source.getBase());
    if (!source.isArrow()) {
        return object;
    }
    const clang::QualType pointee = source.getBase()->IgnoreParenBaseCasts()->getType()->getPointeeType();
    Node node{.kind = Kind::Unary,
              .text = "*",
              .type = type(pointee),
              .isConst = !pointee.isNull() && pointee.isConstQualified(),
              .isLvalue = true,
              .span = object.span};
    node.children.push_back(std::move(object));
    return node;
}

Node Lowering::cast(const clang::CastExpr& source) {
    if (source.getCastKind() == clang::CK_ToVoid) {
        return expression(source.getSubExpr());
    }
    Node operand = initializer(source.getSubExpr());
    switch (source.getCastKind()) {
        case clang::CK_IntegralCast:
        case clang::CK_IntegralToBoolean:
        case clang::CK_PointerToBoolean:
        case clang::CK_IntegralToFloating:
        case clang::CK_FloatingToIntegral:
        case clang::CK_FloatingToBoolean:
        case clang::CK_FloatingCast:
            return make(unit_.types[type(source.getType())].kind == Type::Kind::Other ? Kind::Opaque : Kind::Cast, "",
                        std::move(operand));
        case clang::CK_NullToPointer:
            return source.getSubExpr()->HasSideEffects(context_) ? make(Kind::Opaque, "", std::move(operand))
                                                                 : Node{.kind = Kind::Number, .number = 0};
        case clang::CK_ArrayToPointerDecay:
            return operand.kind == Kind::String ? operand : make(Kind::Decay, "", std::move(operand));
        case clang::CK_ConstructorConversion:
            if (operand.kind == Kind::UnknownConstruct &&
                isa<clang::CStyleCastExpr, clang::CXXStaticCastExpr>(source)) {
                operand.text = "cast";
            }
            [[fallthrough]];
        case clang::CK_NoOp:
        case clang::CK_LValueToRValue:
        case clang::CK_DerivedToBase:
        case clang::CK_UncheckedDerivedToBase:
        case clang::CK_BaseToDerived:
        case clang::CK_UserDefinedConversion:
        case clang::CK_FunctionToPointerDecay:
        case clang::CK_BuiltinFnToFnPtr:
            if (isa<clang::ExplicitCastExpr>(source)) {
                operand.span = span(source.getSourceRange());
            }
            return operand;
        default:
            if (source.getCastKind() == clang::CK_BitCast && source.getType()->isPointerType()) {
                return make(Kind::Recast, "", std::move(operand));
            }
            // No cast does more than to give a value, or another view of an object.
            if (const auto known = fold(source)) {
                return {.kind = Kind::Number, .number = known};
            }
            return make(Kind::Opaque, "",
                        source.isGLValue() ? make(Kind::Unary, "&", std::move(operand)) : std::move(operand));
    }
}

std::optional<std::int64_t> Lowering::fold(const clang::Expr& source) const {
    clang::Expr::EvalResult result;
    if (source.getType().isNull() || source.isValueDependent() || source.containsErrors() ||
        !source.getType()->isIntegralOrEnumerationType() || context_.getIntWidth(source.getType()) > 64 ||
        !source.EvaluateAsInt(result, context_)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
}

}  // namespace tileplan::ascend_c
