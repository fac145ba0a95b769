#pragma once

// Tells a name that the application supplies from one that is simply wrong.

#include "backends/clang/rule.hpp"

namespace clport {

/// What the program lacks, for a name or an #error.
struct Lack {
    /// Macros that want a -D.
    Strings macros;
    /// An entry of `requires`, where only the target's own macros stand in the way.
    std::string requirement;

    bool empty() const { return macros.empty() && requirement.empty(); }
};

/// What the innermost #if around `location` that tests something undefined lacks. A macro that is itself defined in
/// another branch that was not taken is traced further.
Lack lack_of_branch(Lint& lint, clang::SourceLocation location);

/// Empty where an undeclared name is a fault of the source. `functions` is the number of functions that use it.
Lack lack_of_name(Lint& lint, const std::string& name, clang::SourceLocation use, std::size_t functions);

/// The undefined macros from which ## made the name at `use`, as DATA_TYPE for convert_DATA_TYPE4.
Strings undefined_parts(Lint& lint, std::string_view name, clang::SourceLocation use);

/// Whether it is spelled as macros are, and the program neither declares nor defines it.
bool is_unknown_macro(Lint& lint, std::string_view name);

/// Whether the name at `use` stands where a type would.
bool is_used_as_type(Lint& lint, clang::SourceLocation use);

/// The declared name of which this is probably a slip; empty for none.
std::string name_meant(Lint& lint, const std::string& name);

/// What to write for a form that a family of built-ins lacks, such as vload5; empty for other names.
std::string builtin_form_hint(const std::string& name);

/// What to write for a name of the C library or of CUDA; empty for other names.
std::string foreign_name_hint(std::string_view name);

} // namespace clport
