#pragma once

// Sorts the errors of Clang's that no rule claims by their cause, and drops those that only follow from another.

#include "backends/clang/errors/unknown_names.hpp"
#include "backends/clang/written_text.hpp"

namespace clport {

/// Filled while the rules see the diagnostics.
struct UnclaimedErrors {
    std::vector<const ClangDiagnostic*> errors;
    /// Claimed errors after which Clang misreads what follows, such as a missing type.
    std::vector<const ClangDiagnostic*> causes;
};

struct RootError {
    enum class Kind {
        configuration,
        requirement,
        keyword_as_name,
        undeclared_name,
        syntax,
        ambiguous_call,
        unmatched_call,
        other
    };

    Kind kind = Kind::other;
    const ClangDiagnostic* error = nullptr;
    clang::SourceLocation location;
    /// The name, header or keyword at fault, if there is one.
    std::string name;
    Lack lack;
};

/// A keyword of OpenCL C near `location` that stands where a name is declared, as in `int local = 0`; an empty word
/// if there is none.
WrittenText::Word keyword_as_name(Lint& lint, clang::SourceLocation location);

/// For `at_end` checks.
class RootErrors {
public:
    explicit RootErrors(Lint& lint);

    /// In the order of the source.
    std::vector<RootError> of_kind(RootError::Kind kind) const;

private:
    std::vector<RootError> all_;
};

} // namespace clport
