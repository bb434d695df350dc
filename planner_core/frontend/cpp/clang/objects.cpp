#include <algorithm>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

// Calls, and the making of objects.
namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Node::Kind;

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

/// Whether two of its members would share a cell.
bool isAmbiguous(const Type& type) {
    std::set<std::string_view> names;
    return !std::ranges::all_of(type.members, [&](const auto& member) {
        return member.first.empty() || member.first == "(union)" || names.insert(member.first).second;
    });
}

}  // namespace

Node Lowering::call(const clang::CallExpr& source) {
    const clang::Expr& name = *source.getCallee()->IgnoreParenImpCasts();
    // Clang also finds the callee of `(object.*&Class::method)()`, but not its object.
    const clang::FunctionDecl* callee = isa<clang::BinaryOperator>(name) ? nullptr : source.getDirectCallee();
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
    if (callee && callee->getBuiltinID() == clang::Builtin::BI__builtin_expect) {
        return expression(source.getArg(0));
    }
    Node node{.kind = Kind::Call};
    const auto* access = dyn_cast<clang::MemberExpr>(&name);
    if (access && method && method->isInstance()) {
        node.children.push_back(objectOf(*access));
    } else if (access && method && access->getBase()->HasSideEffects(context_)) {
        return gap(source, "a static method of a computed object");
    }
    for (const clang::Expr* argument : source.arguments()) {
        node.children.push_back(expression(argument));
    }
    if (!callee || (callee->getBuiltinID() != 0 && !callee->isDefined())) {
        if (const auto known = fold(source)) {
            return {.kind = Kind::Number, .number = known};
        }
        node.kind = Kind::UnknownCall;
        node.children.insert(node.children.begin(),
                             callee ? make(Kind::String, callee->getNameAsString()) : expression(&name));
        return node;
    }
    if (method && method->isTrivial() && node.children.size() == 2 &&
        (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
        return builtIn(clang::OO_Equal, std::move(node.children));
    }
    if (!callee->isDefined() && isInPrelude(*callee)) {
        if (isa<clang::CXXConversionDecl>(callee)) {
            node.kind = Kind::Cast;
            return node;
        }
        if (callee->isOverloadedOperator() && !callee->isConstexpr() && !callee->isInlined()) {
            return builtIn(callee->getOverloadedOperator(), std::move(node.children));
        }
    }
    node.target = function(*callee);
    node.text = method && method->isVirtual() && !(access && access->hasQualifier()) ? "virtual" : "";
    node.number = callee->isConstexpr() ? fold(source) : std::nullopt;
    const auto written = writtenArguments(name);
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
    const clang::CXXRecordDecl& record = *source.getConstructor()->getParent();
    const int made = type(context_.getRecordType(&record));
    if (record.getNumVBases() > 0 || isAmbiguous(unit_.types[made])) {
        return make(Kind::Gap,
                    Phrase("a class with a virtual base, or with two bases that have a member of one name").id,
                    constructOne(source, made));
    }
    Node node = constructOne(source, made);
    node.type = made;
    std::vector<int> arrays;
    for (int outer = type(source.getType()); unit_.types[outer].kind == Type::Kind::Array;
         outer = unit_.types[outer].element) {
        arrays.insert(arrays.begin(), outer);
    }
    for (const int array : arrays) {
        if (node.kind != Kind::Nothing) {
            node.span = span(source.getSourceRange());
            node = make(Kind::Fill, "", std::move(node));
        }
        node.type = array;
    }
    if (source.requiresZeroInitialization()) {
        return make(Kind::Zero, "", described(std::move(node), source));
    }
    return node;
}

Node Lowering::constructOne(const clang::CXXConstructExpr& source, int made) {
    const clang::CXXConstructorDecl& constructor = *source.getConstructor();
    const bool isUnknown = unit_.types[made].kind == Type::Kind::Unknown;
    if (source.getNumArgs() == 0 && (isUnknown || constructor.isTrivial())) {
        return {};
    }
    Node node{.kind = isUnknown ? Kind::UnknownConstruct : Kind::Construct};
    for (const clang::Expr* argument : source.arguments()) {
        node.children.push_back(expression(argument));
    }
    if (node.children.size() == 1 &&
        (constructor.isTrivial() || (isUnknown && unit_.types[node.children[0].type].kind == Type::Kind::Unknown))) {
        node.kind = Kind::Copy;
    } else if (!isUnknown) {
        node.target = function(constructor);
    }
    return node;
}

Node Lowering::list(const clang::InitListExpr& source) {
    if (source.getType()->isScalarType()) {
        const auto known = fold(source);
        return {.kind = known ? Kind::Number : Kind::Zero, .number = known};
    }
    Node node{.kind = Kind::List};
    const clang::CXXRecordDecl* record = source.getType()->getAsCXXRecordDecl();
    const int made = type(source.getType());
    if (source.getType()->isArrayType()) {
        for (unsigned i = 0; i < source.getNumInits(); ++i) {
            node.children.push_back(make(Kind::Field, "[" + std::to_string(i) + "]", initializer(source.getInit(i))));
        }
        if (source.hasArrayFiller()) {
            node.children.push_back(make(Kind::Fill, "", initializer(source.getArrayFiller())));
            node.children.back().number = source.getNumInits();
            node.children.back().type = made;
        }
        return node;
    }
    if (!record || !record->hasDefinition() || isAmbiguous(unit_.types[made])) {
        return gap(source, "this kind of initialiser");
    }
    unsigned next = 0;
    for (; next < record->getNumBases() && next < source.getNumInits(); ++next) {
        node.children.push_back(make(Kind::Field, "", initializer(source.getInit(next))));
    }
    for (const clang::FieldDecl* declared : record->fields()) {
        if (!declared->isUnnamedBitField() && next < source.getNumInits()) {
            const clang::Expr* value = source.getInit(next++);
            node.children.push_back(field(*declared, value));
            node.children.back().number =
                llvm::isa_and_nonnull<clang::CXXDefaultInitExpr>(value) ? std::optional(1) : std::nullopt;
        }
    }
    return node;
}

Node Lowering::field(const clang::FieldDecl& declaration, const clang::Expr* source) {
    Node value = initializer(source);
    if (declaration.getType()->isReferenceType()) {
        value = make(Kind::Unary, "&", std::move(value));
    }
    if (declaration.getParent()->isUnion()) {
        value = make(Kind::Opaque, "", std::move(value));
    }
    Node node = make(Kind::Field, memberName(declaration), std::move(value));
    node.type = typeOfField(declaration);
    return node;
}

Node Lowering::lambda(const clang::LambdaExpr& source) {
    Node node{.kind = Kind::Lambda, .target = source.isGenericLambda() ? -1 : function(*source.getCallOperator())};
    const clang::Expr* const* value = source.capture_init_begin();
    for (const clang::FieldDecl* declared : source.getLambdaClass()->fields()) {
        node.children.push_back(field(*declared, *value++));
    }
    return node;
}

Node Lowering::allocation(const clang::CXXNewExpr& source) {
    const clang::CXXConstructExpr* constructed = source.getConstructExpr();
    const bool isPlain = !constructed || constructed->getConstructor()->isTrivial() ||
                         unit_.types[type(source.getAllocatedType())].kind == Type::Kind::Unknown;
    const clang::Expr* place =
        source.getNumPlacementArgs() == 1 ? source.getPlacementArg(0)->IgnoreImpCasts() : nullptr;
    if (place && current_ && isInPrelude(*current_)) {
        return make(Kind::New, "", initializer(source.getInitializer()), expression(place));
    }
    const bool isNoThrow = place && unit_.types[type(place->getType())].name == "nothrow_t";
    if ((source.getNumPlacementArgs() > 0 && !isNoThrow) || (source.isArray() && !isPlain)) {
        return gap(source, "this kind of `new`");
    }
    if (source.isArray()) {
        return make(Kind::Opaque, "", expression(source.getArraySize().value_or(nullptr)),
                    constructed ? Node{} : initializer(source.getInitializer()));
    }
    return make(Kind::New, "", initializer(source.getInitializer()));
}

}  // namespace tileplan::ascend_c
