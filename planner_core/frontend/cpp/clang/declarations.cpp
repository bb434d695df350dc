#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

using llvm::dyn_cast;
using llvm::isa;

std::vector<std::string> annotationsOf(const clang::Decl& declaration) {
    std::vector<std::string> texts;
    for (const auto* attribute : declaration.specific_attrs<clang::AnnotateAttr>()) {
        texts.push_back(attribute->getAnnotation().str());
    }
    return texts;
}

std::string spell(const clang::TemplateArgument& argument, const clang::ASTContext& context) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    argument.print(context.getPrintingPolicy(), stream, false);
    return text;
}

template <class Parameter>
std::string defaultOf(const clang::NamedDecl& declaration) {
    const auto* parameter = dyn_cast<Parameter>(&declaration);
    return parameter && parameter->hasDefaultArgument()
               ? spell(parameter->getDefaultArgument().getArgument(), declaration.getASTContext())
               : "";
}

void describeRecord(const clang::CXXRecordDecl& record, Type& type) {
    type.name = record.getNameAsString();
    type.kind = type.name == "tileplan_Any" || type.name == "tileplan_Named" ? Type::Kind::Unknown : Type::Kind::Record;
    const auto* named = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
    if (named && type.kind == Type::Kind::Unknown) {
        type.unknownName = static_cast<int>(named->getTemplateArgs()[0].getAsIntegral().getExtValue());
    }
}

}  // namespace

Span spanAt(const clang::SourceManager& sources, clang::SourceLocation location) {
    Span span;
    if (location.isInvalid() || sources.getFilename(location).substr(1).getAsInteger(10, span.file)) {
        return {};
    }
    span.first = span.last = sources.getFileOffset(location);
    return span;
}

Lowering::Lowering(clang::ASTContext& context, Unit& unit) : context_(context), unit_(unit) {}

void Lowering::run() {
    unit_.types.emplace_back();
    collectAll(*context_.getTranslationUnitDecl());
    while (!pending_.empty()) {
        const auto [declaration, index] = pending_.back();
        pending_.pop_back();
        fill(*declaration, index);
    }
}

void Lowering::collectAll(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.decls()) {
        if (span(declaration->getLocation()).file > kPreludeFile) {
            collect(*declaration);
        }
    }
}

void Lowering::collect(const clang::Decl& declaration) {
    if (const auto* plain = dyn_cast<clang::FunctionDecl>(&declaration)) {
        if (!plain->isDependentContext() && (plain->isDefined() || plain->isInvalidDecl())) {
            function(*plain);
        }
    } else if (const auto* functions = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
        if (functions->isThisDeclarationADefinition() && !functions->isCXXClassMember()) {
            define(*functions->getTemplatedDecl(), functions->getTemplateParameters());
        }
        for (const clang::FunctionDecl* instance : functions->specializations()) {
            collect(*instance);
        }
    } else if (const auto* classes = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
        if (classes->isThisDeclarationADefinition()) {
            define(*classes->getTemplatedDecl(), classes->getTemplateParameters());
            for (const clang::DeclContext* instance : classes->specializations()) {
                collectAll(*instance);
            }
        }
    } else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration)) {
        if (record->isThisDeclarationADefinition() && !isa<clang::ClassTemplateSpecializationDecl>(record)) {
            define(*record, nullptr);
            collectAll(*record);
        }
    } else if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        collectAll(*llvm::cast<clang::DeclContext>(&declaration));
    }
}

void Lowering::define(const clang::Decl& declaration, const clang::TemplateParameterList* parameters) {
    const auto& named = llvm::cast<clang::NamedDecl>(declaration);
    if (named.isCXXClassMember() || !named.getIdentifier()) {
        return;
    }
    Definition definition{.name = named.getNameAsString(),
                          .span = span(named.getLocation()),
                          .isClass = isa<clang::CXXRecordDecl>(named),
                          .annotations = annotationsOf(named)};
    clang::PrintingPolicy policy = context_.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    llvm::raw_string_ostream stream(definition.qualifiedName);
    named.printQualifiedName(stream, policy);
    for (unsigned i = 0; parameters && i < parameters->size(); ++i) {
        const clang::NamedDecl& parameter = *parameters->getParam(i);
        if (!parameter.isParameterPack()) {
            definition.parameters.push_back({.name = parameter.getNameAsString(),
                                             .text = defaultOf<clang::TemplateTypeParmDecl>(parameter) +
                                                     defaultOf<clang::NonTypeTemplateParmDecl>(parameter)});
        }
    }
    unit_.definitions.push_back(std::move(definition));
}

std::vector<TemplateArgument> Lowering::argumentsOf(const clang::TemplateParameterList& parameters,
                                                    const clang::TemplateArgumentList& arguments) {
    std::vector<TemplateArgument> result;
    for (unsigned i = 0; i < parameters.size() && i < arguments.size(); ++i) {
        const bool isType = arguments[i].getKind() == clang::TemplateArgument::Type;
        result.push_back({.name = parameters.getParam(i)->getNameAsString(),
                          .text = spell(arguments[i], context_),
                          .type = isType ? type(arguments[i].getAsType()) : -1});
    }
    return result;
}

int Lowering::function(const clang::FunctionDecl& declaration) {
    const auto [entry, isNew] =
        indices_.emplace(declaration.getCanonicalDecl(), static_cast<int>(unit_.functions.size()));
    if (isNew) {
        unit_.functions.emplace_back();
        const clang::FunctionDecl* definition = declaration.getDefinition();
        pending_.emplace_back(definition ? definition : &declaration, entry->second);
    }
    return entry->second;
}

void Lowering::fill(const clang::FunctionDecl& declaration, int index) {
    const clang::FunctionDecl* pattern = declaration.getTemplateInstantiationPattern();
    Function result{.name = declaration.getNameAsString(),
                    .annotations = annotationsOf(declaration),
                    .span = span((pattern ? pattern : &declaration)->getLocation()),
                    .isConstructor = isa<clang::CXXConstructorDecl>(declaration),
                    .returnsReference = declaration.getReturnType()->isReferenceType(),
                    .isBroken = declaration.isInvalidDecl()};
    if (const auto* arguments = declaration.getTemplateSpecializationArgs()) {
        result.templateArguments = argumentsOf(*declaration.getPrimaryTemplate()->getTemplateParameters(), *arguments);
    }
    if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration)) {
        const clang::CXXRecordDecl& owner = *method->getParent();
        result.takesObject = method->isInstance() && !result.isConstructor;
        result.isLambda = owner.isLambda();
        result.owner = context_.getRecordType(&owner).getAsString(context_.getPrintingPolicy());
        result.ownerName = owner.getNameAsString();
        const clang::CXXRecordDecl* ownerPattern = owner.getTemplateInstantiationPattern();
        result.ownerSpan = span((ownerPattern ? ownerPattern : &owner)->getLocation());
        if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&owner)) {
            result.ownerArguments =
                argumentsOf(*instance->getSpecializedTemplate()->getTemplateParameters(), instance->getTemplateArgs());
        }
    }
    for (const clang::ParmVarDecl* parameter : declaration.parameters()) {
        result.parameters.push_back(variable(*parameter));
    }
    result.body = bodyOf(declaration);
    unit_.functions[index] = std::move(result);
}

Node Lowering::bodyOf(const clang::FunctionDecl& declaration) {
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&declaration);
    if (!constructor || !declaration.getBody()) {
        return statement(declaration.getBody());
    }
    Node body{.kind = Node::Kind::Block};
    for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
        const clang::FieldDecl* field = initializer->getAnyMember();
        Node step{.kind = Node::Kind::Field, .text = field ? field->getNameAsString() : ""};
        if (field && field->getType()->isReferenceType()) {
            step.number = 1;
        }
        step.children.push_back(expression(initializer->getInit()));
        body.children.push_back(std::move(step));
    }
    body.children.push_back(statement(declaration.getBody()));
    return body;
}

int Lowering::variable(const clang::VarDecl& declaration) {
    const auto [entry, isNew] =
        indices_.emplace(declaration.getCanonicalDecl(), static_cast<int>(unit_.variables.size()));
    const int index = entry->second;
    if (isNew) {
        unit_.variables.push_back({.name = declaration.getNameAsString(),
                                   .type = type(declaration.getType()),
                                   .isReference = declaration.getType()->isReferenceType(),
                                   .span = span(declaration.getLocation())});
        if (!isa<clang::ParmVarDecl>(declaration)) {
            Node initializer = expression(declaration.getAnyInitializer());
            unit_.variables[index].initializer = std::move(initializer);
        }
    }
    return index;
}

int Lowering::type(clang::QualType written) {
    if (written.isNull()) {
        return 0;
    }
    clang::QualType plain = written.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    const auto [entry, isNew] = types_.emplace(plain.getTypePtr(), static_cast<int>(unit_.types.size()));
    if (!isNew) {
        return entry->second;
    }
    Type result;
    while (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(plain)) {
        result.extents.push_back(static_cast<std::int64_t>(array->getZExtSize()));
        plain = array->getElementType().getUnqualifiedType();
    }
    const clang::CXXRecordDecl* record = plain->getAsCXXRecordDecl();
    if (record) {
        describeRecord(*record, result);
    } else {
        result.name = plain.getAsString(context_.getPrintingPolicy());
        result.isSigned = plain->isSignedIntegerOrEnumerationType();
        result.kind = plain->isBooleanType()                 ? Type::Kind::Boolean
                      : plain->isIntegralOrEnumerationType() ? Type::Kind::Integer
                      : plain->isPointerType()               ? Type::Kind::Pointer
                                                             : Type::Kind::Other;
    }
    const bool isSized = !plain->isDependentType() && !plain->isIncompleteType() && !plain->isUndeducedType() &&
                         (record ? !record->isInvalidDecl() : plain->isScalarType());
    if (isSized && result.kind != Type::Kind::Unknown) {
        result.bits = static_cast<std::int64_t>(context_.getTypeSize(plain));
    }
    if (!result.extents.empty()) {
        result.kind = Type::Kind::Array;
    }
    unit_.types.push_back(std::move(result));
    return entry->second;
}

Span Lowering::span(clang::SourceRange range) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    bool inMacro = false;
    if (range.getBegin().isMacroID() || range.getEnd().isMacroID()) {
        const clang::CharSourceRange whole = clang::Lexer::makeFileCharRange(
            clang::CharSourceRange::getTokenRange(range), sources, context_.getLangOpts());
        inMacro = whole.isInvalid();
        range = inMacro ? sources.getExpansionRange(range).getAsRange()
                        : clang::SourceRange(whole.getBegin(), whole.getEnd().getLocWithOffset(-1));
    }
    Span result = spanAt(sources, range.getBegin());
    const Span end = spanAt(sources, range.getEnd());
    result.inMacro = inMacro || end.file != result.file || end.first < result.first;
    result.last = end.file == result.file ? std::max(end.first, result.first) : result.first;
    return result;
}

}  // namespace tileplan::ascend_c
