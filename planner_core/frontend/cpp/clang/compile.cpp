#include <memory>
#include <mutex>
#include <string>

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticIDs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "planner_core/frontend/cpp/clang/lowering.h"

namespace tileplan::ascend_c {
namespace {

/// Clang recurses once for each level of an expression.
constexpr unsigned kStackBytes = 512U << 20U;

class ErrorCollector : public clang::DiagnosticConsumer {
public:
    explicit ErrorCollector(Unit& unit) : unit_(unit) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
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
    }

private:
    Unit& unit_;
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

class Consumer : public clang::ASTConsumer {
public:
    explicit Consumer(Unit& unit) : unit_(unit) {}

    void HandleTranslationUnit(clang::ASTContext& context) override { Lowering(context, unit_).run(); }

private:
    Unit& unit_;
};

class Action : public clang::ASTFrontendAction {
public:
    explicit Action(Unit& unit) : unit_(unit) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<SkipCollector>(compiler.getSourceManager(), unit_));
        return std::make_unique<Consumer>(unit_);
    }

private:
    Unit& unit_;
};

void compile(const CompileRequest& compileRequest, Unit& unit) {
    // Clang sees these files and no others.
    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (std::size_t i = 0; i < compileRequest.files.size(); ++i) {
        files->addFile("/" + std::to_string(i), 0, llvm::MemoryBuffer::getMemBuffer(compileRequest.files[i]));
    }
    std::vector<const char*> arguments = {"-triple",
                                          "aarch64-unknown-linux-gnu",
                                          "-std=gnu++20",
                                          "-fsyntax-only",
                                          "-fno-spell-checking",
                                          "-fno-access-control",
                                          "-fno-builtin",
                                          "-fcxx-exceptions",
                                          "-nostdsysteminc",
                                          "-nobuiltininc",
                                          "-Wno-everything",
                                          "-Wc++11-narrowing",
                                          "-Wno-error=c++11-narrowing",
                                          "-Wconstant-conversion",
                                          "-Winteger-overflow",
                                          "-include",
                                          "/0",
                                          "-x",
                                          "c++",
                                          "/1"};
    for (const std::string& macro : compileRequest.macros) {
        arguments.push_back("-D");
        arguments.push_back(macro.c_str());
    }

    ErrorCollector errors(unit);
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&errors, false);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
    compiler.getDiagnosticOpts().ShowCarets = false;
    compiler.createDiagnostics(&errors, false);
    compiler.createFileManager(files);
    unit.errors.clear();
    unit.narrowings.clear();
    Action action(unit);
    compiler.ExecuteAction(action);
}

}  // namespace
}  // namespace tileplan::ascend_c

extern "C" __attribute__((visibility("default"))) void tileplanCompile(
    const tileplan::ascend_c::CompileRequest& compileRequest, tileplan::ascend_c::Unit& unit) {
    // Clang can crash on code with errors, and the editor must outlive that.
    static std::once_flag enabled;
    std::call_once(enabled, llvm::CrashRecoveryContext::Enable);
    llvm::CrashRecoveryContext recovery;
    unit.crashed = !recovery.RunSafelyOnThread([&] { tileplan::ascend_c::compile(compileRequest, unit); },
                                               tileplan::ascend_c::kStackBytes);
}
