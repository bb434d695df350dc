#include "planner_core/frontend/cpp/clang/budget.h"

#include <ctime>

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostTokens = 4'000'000;
/// A long token, or a header that is entered, counts once for each so many bytes.
constexpr std::size_t kBytesOfToken = 16;
constexpr std::size_t kMostInstances = 1'000'000;
constexpr std::size_t kMostTreeBytes = std::size_t{512} << 20U;
constexpr int kDeepestCode = 2'000;
constexpr Phrase kTooDeep = "this code is nested more than 2,000 levels deep";
constexpr std::int64_t kHeaviestType = 100'000;
constexpr std::uintptr_t kMostStackBytes = std::uintptr_t{64} << 20U;
constexpr unsigned kLongestPasted = 65'536;
constexpr int kMostSeconds = 5;

}  // namespace

std::chrono::nanoseconds timeOfThread() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

class Budget::MacroWatcher : public clang::PPCallbacks {
public:
    explicit MacroWatcher(Budget& budget) : budget_(budget) {}

    /// An expansion is paid for before it is made.
    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                      const clang::MacroArgs* arguments) override {
        budget_.moveTo(name.getLocation());
        const clang::MacroInfo& macro = *definition.getMacroInfo();
        const llvm::ArrayRef<clang::Token> body = macro.tokens();
        budget_.spend(body.size());
        const auto isHash = [&](std::size_t at) {
            return at < body.size() && body[at].isOneOf(clang::tok::hash, clang::tok::hashhash);
        };
        for (std::size_t at = 0; arguments && at < body.size(); ++at) {
            const int index = body[at].getIdentifierInfo() ? macro.getParameterNum(body[at].getIdentifierInfo()) : -1;
            if (index >= 0 && (isHash(at - 1) || isHash(at + 1))) {
                for (const clang::Token* token = arguments->getUnexpArgument(index); token->isNot(clang::tok::eof);
                     ++token) {
                    budget_.spend(token->getLength() > kLongestPasted ? kMostTokens
                                                                      : 1 + token->getLength() / kBytesOfToken);
                }
            } else if (index >= 0) {
                // Clang keeps the result for the expansion itself.
                budget_.spend(const_cast<clang::MacroArgs*>(arguments)
                                  ->getPreExpArgument(index, budget_.compiler_->getPreprocessor())
                                  .size());
            }
        }
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                          clang::FileID, clang::SourceLocation) override {
        if (reason == LexedFileChangeReason::EnterFile) {
            budget_.spend(kBytesOfToken + budget_.compiler_->getSourceManager().getFileIDSize(file) / kBytesOfToken);
        }
    }

private:
    Budget& budget_;
};

class Budget::TemplateWatcher : public clang::TemplateInstantiationCallback {
public:
    explicit TemplateWatcher(Budget& budget) : budget_(budget) {}

    void initialize(const clang::Sema&) override {}
    void finalize(const clang::Sema&) override {}
    void atTemplateEnd(const clang::Sema&, const clang::Sema::CodeSynthesisContext&) override {}
    void atTemplateBegin(const clang::Sema&, const clang::Sema::CodeSynthesisContext& instance) override {
        if (instance.Kind == clang::Sema::CodeSynthesisContext::Memoization) {
            return;
        }
        budget_.moveTo(instance.PointOfInstantiation);
        if (++budget_.instances_ > kMostInstances) {
            budget_.refuse("the templates take more than 1,000,000 steps to instantiate", budget_.position_);
        }
        budget_.checkTypes();
    }

private:
    Budget& budget_;
};

void Budget::watchTokens(clang::CompilerInstance& compiler) {
    compiler_ = &compiler;
    stackTop_ = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<MacroWatcher>(*this));
    // So that it also sees the tokens of directives and of macros' arguments.
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this, &preprocessor](const clang::Token& token) {
        spend(1);
        const clang::Scope* scope = compiler_->hasSema() ? compiler_->getSema().getCurScope() : nullptr;
        if ((scope && scope->getDepth() > kDeepestCode) ||
            reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) + kMostStackBytes < stackTop_) {
            moveTo(token.getLocation());
            refuse(kTooDeep, position_);
        }
        if (token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::eod)) {
            moveTo(token.getLocation());
        }
        if (std::exchange(parsedTokens_, preprocessor.getTokenCount()) != preprocessor.getTokenCount()) {
            countOperators(token);
        }
        if (token.isOneOf(clang::tok::semi, clang::tok::comma, clang::tok::greater)) {
            checkTypes();
        }
    });
}

void Budget::watchTemplates() {
    compiler_->getSema().TemplateInstCallbacks.push_back(std::make_unique<TemplateWatcher>(*this));
}

void Budget::moveTo(clang::SourceLocation location) {
    const clang::SourceManager& sources = compiler_->getSourceManager();
    if (const Span span = spanAt(sources, sources.getExpansionLoc(location)); span.file > kPreludeFile) {
        position_ = span;
    }
}

void Budget::spend(std::size_t tokens) {
    if (tokens_ += tokens; tokens_ > kMostTokens) {
        refuse("the macros and headers expand to more than 4,000,000 tokens", position_);
    }
}

/// Clang takes time by the square of an expression's depth, so that is refused before the expression is built.
void Budget::countOperators(const clang::Token& token) {
    using namespace clang::tok;
    Bracket& open = brackets_.back();
    if (token.isOneOf(l_paren, l_square)) {
        brackets_.push_back({.operators = ++open.operators});
    } else if (token.is(l_brace)) {
        brackets_.push_back({.isList = !mayStartBlock_});
    } else if (token.isOneOf(r_paren, r_square, r_brace) && brackets_.size() > 1) {
        brackets_.pop_back();
        brackets_.back().operators *= token.is(r_brace) ? 0 : 1;
    } else if (token.isOneOf(semi, comma)) {
        open.operators = 0;
        open.commas = token.is(comma) && !open.isList ? open.commas + 1 : 0;
    } else if (getPunctuatorSpelling(token.getKind())) {
        ++open.operators;
    }
    mayStartBlock_ = token.isOneOf(r_paren, semi, r_brace, kw_else, kw_do);
    if (brackets_.back().operators + brackets_.back().commas > kDeepestCode) {
        moveTo(token.getLocation());
        refuse("this expression is more than 2,000 operators deep", position_);
    }
}

std::int64_t Budget::weightOf(clang::QualType type) const {
    const auto found = type.isNull() ? weights_.end() : weights_.find(type.getCanonicalType().getTypePtr());
    return found == weights_.end() ? 1 : found->second;
}

std::int64_t Budget::weightOf(const clang::TemplateArgument& argument) const {
    std::int64_t weight = argument.getKind() == clang::TemplateArgument::Type ? weightOf(argument.getAsType()) : 1;
    if (argument.getKind() == clang::TemplateArgument::Pack) {
        for (const clang::TemplateArgument& part : argument.pack_elements()) {
            weight += weightOf(part);
        }
    }
    return weight;
}

void Budget::checkTypes() {
    if (!compiler_ || !compiler_->hasASTContext()) {
        return;
    }
    const clang::ASTContext& context = compiler_->getASTContext();
    // A type is made after its parts.
    for (; checkedTypes_ < context.getTypes().size(); ++checkedTypes_) {
        const clang::Type* type = context.getTypes()[checkedTypes_];
        std::int64_t weight = 1;
        if (const auto* record = llvm::dyn_cast<clang::RecordType>(type)) {
            if (const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record->getDecl())) {
                for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
                    weight += weightOf(argument);
                }
            }
        } else if (const auto* function = llvm::dyn_cast<clang::FunctionProtoType>(type)) {
            weight += weightOf(function->getReturnType());
            for (const clang::QualType parameter : function->param_types()) {
                weight += weightOf(parameter);
            }
        } else if (const auto* array = llvm::dyn_cast<clang::ArrayType>(type)) {
            weight += weightOf(array->getElementType());
        } else if (llvm::isa<clang::PointerType, clang::ReferenceType>(type)) {
            weight += weightOf(type->getPointeeType());
        }
        if (weight > kHeaviestType) {
            refuse("a type here is made of more than 100,000 types", position_);
        }
        if (weight > 1) {
            weights_[type] = weight;
        }
    }
    if (context.getAllocator().getBytesAllocated() > kMostTreeBytes) {
        refuse("the compiled code takes more than 512 MiB", position_);
    }
    if (std::chrono::steady_clock::now() - start_ >= std::chrono::seconds(kMostSeconds) &&
        timeOfThread() >= std::chrono::seconds(kMostSeconds)) {
        refuse("the file takes more than 5 seconds to compile", position_);
    }
}

void Budget::checkClass(const clang::TagDecl& declaration) {
    const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
    if (!record || !record->hasDefinition()) {
        return;
    }
    std::int64_t members = 1;
    const auto add = [&](clang::QualType type) {
        const auto found = weights_.find(type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
        members += found == weights_.end() ? 1 : found->second;
    };
    for (const clang::CXXBaseSpecifier& base : record->bases()) {
        add(base.getType());
    }
    for (const clang::FieldDecl* field : record->fields()) {
        add(field->getType());
    }
    if (weights_[record] = members; members > kHeaviestType) {
        moveTo(record->getLocation());
        refuse("this class holds more than 100,000 members", position_);
    }
}

void Budget::checkDepth(const Node& node, int depth) {
    position_ = node.span.file > kPreludeFile ? node.span : position_;
    if (depth > kDeepestCode) {
        refuse(kTooDeep, position_);
    }
    for (const Node& child : node.children) {
        checkDepth(child, depth + 1);
    }
}

void Budget::refuse(Phrase cause, Span where) {
    // Here, where there is stack enough to free a deep tree.
    unit_ = {};
    unit_.errors.push_back({.message = cause.id, .used = where});
    unit_.crashed = true;
    llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

}  // namespace tileplan::ascend_c
