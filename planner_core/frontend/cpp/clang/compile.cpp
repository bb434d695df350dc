#include <memory>
#include <mutex>
#include <string>

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticIDs.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "planner_core/frontend/cpp/clang/budget.h"
#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

/// Clang recurses once for each level of an expression.
constexpr unsigned kStackBytes = 512U << 20U;

constexpr std::size_t kMostErrors = 20'000;
constexpr unsigned kStepsOfFold = 10'000;

/// For a diagnostic that tells of one of Clang's own limits. To take such code out would only lead to more.
std::optional<Phrase> limitOf(unsigned diagnostic) {
    switch (diagnostic) {
        case clang::diag::err_bracket_depth_exceeded:
            return Phrase("these brackets are nested more than 256 deep");
        case clang::diag::err_pp_include_too_deep:
            return Phrase("the headers are nested more than 200 deep");
        case clang::diag::err_template_recursion_depth_exceeded:
            return Phrase("the templates are nested more than 1,024 deep");
        case clang::diag::note_constexpr_step_limit_exceeded:
            return Phrase("this constant takes more than 1,048,576 steps to compute");
        case clang::diag::note_constexpr_depth_limit_exceeded:
            return Phrase("this constant takes more than 512 nested calls to compute");
        default:
            return std::nullopt;
    }
}

class ErrorCollector : public clang::DiagnosticConsumer {
public:
    ErrorCollector(Unit& unit, Budget& budget) : unit_(unit), budget_(budget) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
        // Before a message spells them out.
        budget_.checkTypes();
        if (level >= clang::DiagnosticsEngine::Warning) {
            llvm::SmallString<128> message;
            info.FormatDiagnostic(message);
            const bool isSyntax = info.getID() < clang::diag::DIAG_START_AST;
            list_ = level == clang::DiagnosticsEngine::Warning ? &unit_.narrowings : &unit_.errors;
            list_->push_back({.message = message.str().str(), .isSyntax = isSyntax});
        }
        // An error inside the prelude is blamed on the first of its notes that is in the user's code.
        if (!list_->empty() && list_->back().used.file <= kPreludeFile && info.hasSourceManager()) {
            const clang::SourceManager& sources = info.getSourceManager();
            list_->back().spelled = spanAt(sources, sources.getSpellingLoc(info.getLocation()));
            list_->back().used = spanAt(sources, sources.getExpansionLoc(info.getLocation()));
        }
        if (list_->empty()) {
            return;
        }
        CompileError& error = list_->back();
        if (const std::optional<Phrase> limit = limitOf(info.getID())) {
            budget_.refuse(*limit, error.used.file > kPreludeFile ? error.used : budget_.position());
        }
        if (list_->size() > kMostErrors) {
            budget_.refuse("the code has more than 20,000 errors or unknown names", budget_.position());
        }
        // Its notes name the template's arguments.
        if (llvm::SmallString<128> text; error.message.starts_with("static assertion failed")) {
            info.FormatDiagnostic(text);
            if (text.str().contains("tileplan_")) {
                error.message = Phrase("the assertion depends on a type that is not known").id;
            }
        }
    }

private:
    Unit& unit_;
    Budget& budget_;
    /// That of the last diagnostic other than a note.
    std::vector<CompileError>* list_ = &unit_.errors;
};

class SkipCollector : public clang::PPCallbacks {
public:
    SkipCollector(const clang::SourceManager& sources, Unit& unit) : sources_(sources), unit_(unit) {}

    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation endif) override {
        // A header's guard skips all of it the second time, which says nothing of the first.
        const clang::FileID file = sources_.getFileID(range.getBegin());
        Span span = spanAt(sources_, range.getBegin());
        span.last = spanAt(sources_, endif).first;
        if (firstVisits_.emplace(span.file, file).first->second == file) {
            unit_.skipped.push_back(span);
        }
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind, clang::FileID,
                          clang::SourceLocation) override {
        firstVisits_.emplace(spanAt(sources_, sources_.getLocForStartOfFile(file)).file, file);
    }

private:
    const clang::SourceManager& sources_;
    Unit& unit_;
    std::map<int, clang::FileID> firstVisits_;
};

class Consumer : public clang::SemaConsumer {
public:
    Consumer(Unit& unit, Budget& budget, bool isLinked) : unit_(unit), budget_(budget), isLinked_(isLinked) {}

    void InitializeSema(clang::Sema&) override { budget_.watchTemplates(); }
    void HandleTagDeclDefinition(clang::TagDecl* declaration) override { budget_.checkClass(*declaration); }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        budget_.checkTypes();
        unit_.parseTime = timeOfThread();
        // Each call is now tried as a constant. One that takes long is left to the run.
        const_cast<clang::LangOptions&>(context.getLangOpts()).ConstexprStepLimit = kStepsOfFold;
        Lowering(context, unit_, isLinked_).run();
        for (const Function& function : unit_.functions) {
            budget_.checkDepth(function.body, 0);
        }
        for (const Variable& variable : unit_.variables) {
            budget_.checkDepth(variable.initializer, 0);
        }
    }

private:
    Unit& unit_;
    Budget& budget_;
    bool isLinked_;
};

class Action : public clang::ASTFrontendAction {
public:
    Action(Unit& unit, Budget& budget, bool isLinked) : unit_(unit), budget_(budget), isLinked_(isLinked) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<SkipCollector>(compiler.getSourceManager(), unit_));
        budget_.watchTokens(compiler);
        return std::make_unique<Consumer>(unit_, budget_, isLinked_);
    }

private:
    Unit& unit_;
    Budget& budget_;
    bool isLinked_;
};

void compile(const CompileRequest& compileRequest, Unit& unit, Budget& budget) {
    // Clang sees these files and no others.
    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (std::size_t i = 0; i < compileRequest.files.size(); ++i) {
        files->addFile("/" + std::to_string(i), 0, llvm::MemoryBuffer::getMemBuffer(compileRequest.files[i]));
    }
    std::vector<const char*> arguments = {
        "-triple", "aarch64-unknown-linux-gnu", "-std=gnu++20", "-fsyntax-only", "-fno-spell-checking",
        "-fno-access-control", "-fno-builtin", "-fcxx-exceptions", "-nostdsysteminc", "-nobuiltininc",
        "-Wno-everything", "-Wc++11-narrowing", "-Wno-error=c++11-narrowing", "-Wconstant-conversion",
        "-Winteger-overflow",
        // It would make any number of arguments in one step.
        "-D__make_integer_seq=tileplan_sequence", "-include", "/0", "-x", "c++", "/1"};
    for (const std::string& macro : compileRequest.macros) {
        arguments.push_back("-D");
        arguments.push_back(macro.c_str());
    }

    ErrorCollector errors(unit, budget);
    const auto owner = std::make_unique<clang::CompilerInstance>();
    // Frees it if this function is left by a crash or a refusal.
    const llvm::CrashRecoveryContextCleanupRegistrar<clang::CompilerInstance> cleanup(owner.get());
    clang::CompilerInstance& compiler = *owner;
    compiler.createDiagnostics(&errors, false);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
    compiler.getDiagnosticOpts().ShowCarets = false;
    compiler.createDiagnostics(&errors, false);
    compiler.createFileManager(files);
    unit.errors.clear();
    unit.narrowings.clear();
    Action action(unit, budget, compileRequest.isLinked);
    compiler.ExecuteAction(action);
}

}  // namespace
}  // namespace tileplan::ascend_c

extern "C" __attribute__((visibility("default"))) void tileplanCompile(
    const tileplan::ascend_c::CompileRequest& compileRequest, tileplan::ascend_c::Unit& unit) {
    // Clang can crash on code with errors, and the editor must outlive that.
    static std::once_flag enabled;
    std::call_once(enabled, llvm::CrashRecoveryContext::Enable);
    tileplan::ascend_c::Budget budget(unit);
    llvm::CrashRecoveryContext recovery;
    if (!recovery.RunSafelyOnThread([&] { tileplan::ascend_c::compile(compileRequest, unit, budget); },
                                    tileplan::ascend_c::kStackBytes) &&
        !unit.crashed) {
        unit.crashed = true;
        unit.errors = {{.message = tileplan::Phrase("Clang crashed near this line").id, .used = budget.position()}};
    }
}
