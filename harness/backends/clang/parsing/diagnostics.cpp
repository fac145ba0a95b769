#include "backends/clang/parsing/diagnostics.hpp"

#include <clang/AST/Decl.h>
#include <llvm/ADT/SmallString.h>

namespace clport {
namespace {

using Engine = clang::DiagnosticsEngine;

// Clang hands over every argument that is not text as an integer.
// NOLINTBEGIN(performance-no-int-to-ptr)
void keep_argument(ClangDiagnostic& kept, const clang::Diagnostic& diagnostic, unsigned index) {
    switch (diagnostic.getArgKind(index)) {
    case Engine::ak_std_string:
        kept.names.push_back(diagnostic.getArgStdStr(index));
        break;
    case Engine::ak_c_string:
        if (const char* text = diagnostic.getArgCStr(index))
            kept.names.emplace_back(text);
        break;
    case Engine::ak_identifierinfo:
        if (const clang::IdentifierInfo* identifier = diagnostic.getArgIdentifier(index))
            kept.names.push_back(identifier->getName().str());
        break;
    case Engine::ak_declarationname:
        kept.names.push_back(clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(index)).getAsString());
        break;
    case Engine::ak_nameddecl:
        // An argument that the message does not use may be null.
        if (const auto* declaration = reinterpret_cast<const clang::NamedDecl*>(diagnostic.getRawArg(index)))
            kept.names.push_back(declaration->getNameAsString());
        break;
    case Engine::ak_qualtype:
        kept.types.push_back(clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(diagnostic.getRawArg(index))));
        break;
    default:
        break;
    }
}
// NOLINTEND(performance-no-int-to-ptr)

} // namespace

void DiagnosticList::HandleDiagnostic(Engine::Level level, const clang::Diagnostic& diagnostic) {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    llvm::SmallString<200> message;
    diagnostic.FormatDiagnostic(message);
    ClangDiagnostic kept{diagnostic.getID(), level >= Engine::Error, diagnostic.getLocation(), message.str().str()};
    for (unsigned index = 0; index < diagnostic.getNumArgs(); ++index)
        keep_argument(kept, diagnostic, index);
    for (const clang::CharSourceRange& range : diagnostic.getRanges())
        kept.ranges.push_back(range.getAsRange());
    if (level != Engine::Note)
        all_.push_back(std::move(kept));
    else if (!all_.empty())
        all_.back().notes.push_back(std::move(kept));
}

} // namespace clport
