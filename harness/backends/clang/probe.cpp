#include "backends/clang/probe.hpp"

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/parsing/dialect.hpp"

#include <clang/Basic/SourceManager.h>

namespace clport {
namespace {

ProbeError probe_error(const ClangDiagnostic& error, const Parse& parse) {
    using Kind = ProbeError::Kind;
    ProbeError described{.message = error.message, .name = undeclared_name(error)};
    if (error.id == clang::diag::err_pp_file_not_found)
        described = {Kind::missing_header, error.message, error.names.front()};
    else if (error.id == clang::diag::err_pp_hash_error)
        described.kind = Kind::error_directive;
    else if (!described.name.empty())
        described.kind = Kind::undeclared_name;
    else if (is_syntax_error(error))
        described.kind = Kind::syntax;
    for (clang::SourceLocation at = error.location; at.isValid();) {
        if (const Place place = parse.place(at); !place.file.empty())
            add_once(described.places, place);
        at = at.isMacroID() ? parse.sources().getImmediateExpansionRange(at).getBegin() : clang::SourceLocation();
    }
    return described;
}

} // namespace

ProbeAnswer probe(const Compilation& compilation) {
    constexpr std::size_t most_errors = 2000;
    const std::unique_ptr<Parse> parse = parse_program(compilation, {});
    ProbeAnswer answer{.dependencies = parse->dependencies()};
    for (const ClangDiagnostic& diagnostic : parse->diagnostics()) {
        if (diagnostic.is_error && answer.errors.size() < most_errors)
            answer.errors.push_back(probe_error(diagnostic, *parse));
    }
    return answer;
}

} // namespace clport
