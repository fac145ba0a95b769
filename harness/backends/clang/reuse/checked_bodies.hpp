#pragma once

// Programs often share headers full of functions, of which each calls a few. Once a function is found clean, later
// programs that start the same way, and do not call it, leave its body out.

#include "backends/clang/reuse/body_extent.hpp"
#include "backends/clang/reuse/words.hpp"
#include "backends/clang/rule.hpp"

#include <llvm/ADT/StringSet.h>

namespace clport {

/// Files are taken not to change while it lives.
class CheckedBodies {
public:
    /// As `parse_program`, without the bodies that need no second look. `source_names` are the source's identifiers.
    std::unique_ptr<Parse> parse(const Compilation& compilation, const NameIndex& source_names,
                                 const std::function<void(clang::CompilerInstance&)>& prepare);

    /// Of a function of the latest parse. It may have its body all the same, for the sake of its callers.
    bool is_known_clean(const clang::FunctionDecl& function) const { return clean_body(function) != nullptr; }

    /// Remembers the functions that the latest parse shows to be clean.
    void learn(Lint& lint, const Reliance& reliance, const LintAnswer& answer);

private:
    /// For the offset of each #include in the source, a hash of all that decides how its header is read.
    using Starts = std::map<unsigned, std::string>;

    /// The #include of the source that leads to the function; null for a function in the source itself.
    const Starts::value_type* start_of(const clang::FunctionDecl& function) const;
    /// Null for a function that is not known to be clean.
    const BodyExtent* clean_body(const clang::FunctionDecl& function) const;
    void want(llvm::StringRef name, llvm::StringSet<>& wanted) const;
    void learn_calls(Lint& lint, const clang::FunctionDecl& function);
    /// Wants the bodies that are missing from what the source's own functions and the kernels call.
    void want_missing(const Parse& parse, llvm::StringSet<>& wanted) const;

    Starts starts_;
    /// The clean functions, by the hash of their start and by name.
    std::map<std::string, llvm::StringMap<BodyExtent>> clean_;
    /// What a function or macro of that name has called in any program, and under "include" what the files have that
    /// a body includes. Only a guess, which saves a second parse.
    llvm::StringMap<llvm::StringSet<>> callees_;
};

} // namespace clport
