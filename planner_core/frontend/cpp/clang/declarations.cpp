#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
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

/// The compiler writes it, so nothing in it has a place in the text.
bool isDefaultedCopy(const clang::FunctionDecl* function) {
    return function != nullptr && function->isDefaulted() && function->getNumParams() > 0;
}

bool isConstant(clang::QualType type, const clang::ASTContext& context) {
    const clang::CXXRecordDecl* record = context.getBaseElementType(type)->getAsCXXRecordDecl();
    return context.getBaseElementType(type).isConstQualified() &&
           (record == nullptr || !record->hasDefinition() || !record->hasMutableFields());
}

/// Whether it is static, and its initialiser does something when the program runs.
bool isDynamic(const clang::VarDecl& declaration) {
    const clang::VarDecl* initialized = nullptr;
    const clang::Expr* value = declaration.getAnyInitializer(initialized);
    const auto* constructed = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(value);
    return declaration.hasGlobalStorage() && value != nullptr && !initialized->hasConstantInitialization() &&
           (constructed == nullptr || constructed->getNumArgs() > 0 || !constructed->getConstructor()->isTrivial());
}

std::string nameOf(const clang::ValueDecl& declaration) {
    const auto* whole = dyn_cast<clang::DecompositionDecl>(&declaration);
    if (!whole) {
        const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
        return variable && variable->isImplicit() && !variable->isInitCapture() ? "" : declaration.getNameAsString();
    }
    std::string names;
    for (const clang::BindingDecl* binding : whole->bindings()) {
        names += (names.empty() ? "" : ", ") + binding->getNameAsString();
    }
    return "(" + names + ")";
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

bool isInPrelude(const clang::Decl& declaration) {
    const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
    return spanAt(sources, sources.getExpansionLoc(declaration.getLocation())).file == kPreludeFile;
}

Lowering::Lowering(clang::ASTContext& context, Unit& unit, bool isLinked)
    : context_(context), unit_(unit), isLinked_(isLinked) {}

void Lowering::run() {
    unit_.types.emplace_back();
    collectAll(*context_.getTranslationUnitDecl());
    while (!pending_.empty() || !pointers_.empty()) {
        if (!pending_.empty()) {
            const auto [declaration, index] = pending_.back();
            pending_.pop_back();
            fill(*declaration, index);
        } else {
            const auto [pointer, index] = pointers_.back();
            pointers_.pop_back();
            const int element = type(pointer->getPointeeType());
            unit_.types[index].element = element;
        }
    }
    for (const int base : bases_) {
        unit_.types[base].isBase = !unit_.types[base].isVendors;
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
    } else if (const auto* global = dyn_cast<clang::VarDecl>(&declaration)) {
        if (global->hasInit() && !global->isTemplated() && isDynamic(*global) &&
            !global->getNameAsString().starts_with("tileplan_")) {
            unit_.startup.push_back(variable(*global));
        } else if (isLinked_ && !global->isTemplated() && global->isExternallyVisible()) {
            variable(*global);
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
                                                     defaultOf<clang::NonTypeTemplateParmDecl>(parameter),
                                             .type = isa<clang::TemplateTypeParmDecl>(parameter) ? 0 : -1});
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
                    .linkName = linkNameOf(declaration),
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
        for (unsigned i = 0; result.isLambda && result.name == "operator()" && i < owner.capture_size(); ++i) {
            const clang::LambdaCapture& capture = *owner.getCapture(i);
            if (!capture.capturesVLAType()) {
                const clang::LambdaCaptureKind kind = capture.getCaptureKind();
                result.captures.push_back({capture.capturesThis() ? -1 : variable(*capture.getCapturedVar()),
                                           captureName(owner, i), kind == clang::LCK_This || kind == clang::LCK_ByRef});
            }
        }
        result.owner = context_.getRecordType(&owner).getAsString(context_.getPrintingPolicy());
        result.ownerType = type(context_.getRecordType(&owner));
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
    current_ = &declaration;
    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&declaration);
    result.body =
        constructor && constructor->getBody() ? constructorBody(*constructor) : statement(declaration.getBody());
    if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(&declaration)) {
        result.body = destructor->isDefaulted() ? Node{.kind = Node::Kind::Block} : std::move(result.body);
        result.epilogue = epilogueOf(*destructor->getParent());
    }
    current_ = nullptr;
    unit_.functions[index] = std::move(result);
}

int Lowering::variable(const clang::ValueDecl& declaration) {
    const auto [entry, isNew] =
        indices_.emplace(declaration.getCanonicalDecl(), static_cast<int>(unit_.variables.size()));
    const int index = entry->second;
    if (!isNew) {
        return index;
    }
    unit_.variables.emplace_back();
    Variable result{
        .name = nameOf(declaration), .type = type(declaration.getType()), .span = span(declaration.getLocation())};
    if (const auto* binding = dyn_cast<clang::BindingDecl>(&declaration)) {
        const clang::Expr* part = binding->getBinding();
        result.isReference = true;
        result.initializer = part && part->refersToBitField() ? gap(*part, "a name for a bit-field") : expression(part);
    } else if (const auto* plain = dyn_cast<clang::VarDecl>(&declaration)) {
        result.isReference = plain->getType()->isReferenceType();
        result.isConst = isConstant(plain->getType(), context_);
        result.isDynamic = isDynamic(*plain);
        result.linkName = plain->hasGlobalStorage() ? linkNameOf(*plain) : "";
        result.isExtern = !plain->getAnyInitializer() && plain->hasDefinition() == clang::VarDecl::DeclarationOnly;
        // A constant has the same value each time that its function runs.
        result.isStatic = plain->hasGlobalStorage() && (!plain->isStaticLocal() || !result.isConst || result.isDynamic);
        if (plain->isExceptionVariable() || result.isExtern) {
            result.initializer = {.kind = Node::Kind::Opaque};
        } else if (!isa<clang::ParmVarDecl>(plain)) {
            result.initializer = initializer(plain->getAnyInitializer());
        }
        const Node::Kind kind = result.initializer.kind;
        if (result.isStatic && !result.isReference && (kind == Node::Kind::Nothing || kind == Node::Kind::Construct)) {
            result.initializer = make(Node::Kind::Zero, "", std::move(result.initializer));
            result.initializer.type = result.type;
        }
        // Its initialiser, `*begin`, is not in the text.
        result.initializer.span = plain->isCXXForRangeDecl() ? Span() : result.initializer.span;
    }
    unit_.variables[index] = std::move(result);
    return index;
}

std::string Lowering::linkNameOf(const clang::ValueDecl& declaration) const {
    // Those inside a function need none, since only one body of it is kept.
    if (!isLinked_ || !declaration.isExternallyVisible() ||
        (declaration.getDeclContext()->isFunctionOrMethod() && !declaration.isLocalExternDecl())) {
        return {};
    }
    std::string name;
    llvm::raw_string_ostream stream(name);
    declaration.getNameForDiagnostic(stream, context_.getPrintingPolicy(), true);
    if (isa<clang::FunctionDecl>(declaration)) {
        declaration.getType().getCanonicalType().print(stream, context_.getPrintingPolicy());
    }
    return ifNamed(std::move(name));
}

Span Lowering::span(clang::SourceRange range) const {
    if (isDefaultedCopy(current_)) {
        return {};
    }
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
