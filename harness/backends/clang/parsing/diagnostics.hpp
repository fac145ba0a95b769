#pragma once

#include "support/text.hpp"

#include <clang/AST/Type.h>
#include <clang/Basic/Diagnostic.h>

namespace clport {

/// One of Clang's errors or warnings, kept until the parse is over.
struct ClangDiagnostic {
    /// One of clang::diag, from <clang/Basic/DiagnosticSema.h> and its siblings.
    unsigned id = 0;
    bool is_error = false;
    clang::SourceLocation location;
    std::string message;
    /// The message's arguments by kind, each in order: names and other text, and types.
    Strings names;
    std::vector<clang::QualType> types;
    std::vector<clang::SourceRange> ranges;
    std::vector<ClangDiagnostic> notes;
};

/// Keeps diagnostics instead of printing them.
class DiagnosticList : public clang::DiagnosticConsumer {
public:
    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

    const std::vector<ClangDiagnostic>& all() const { return all_; }

private:
    std::vector<ClangDiagnostic> all_;
};

} // namespace clport
