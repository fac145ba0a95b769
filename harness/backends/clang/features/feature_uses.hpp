#pragma once

#include "backends/clang/rule.hpp"

namespace clport {

/// The uses of what the target lacks, gathered so that each extension or feature gives one finding.
struct FeatureUses {
    struct Use {
        clang::SourceLocation location;
        /// Such as "half4" or "inline assembly".
        std::string what;
    };
    struct Feature {
        /// An entry of `requires`.
        std::string requirement;
        std::vector<Use> uses;
        /// The program says that it cannot do without it: by a pragma or an #error.
        bool is_demanded = false;
        /// Where it is enabled although the target lacks it, if anywhere.
        clang::SourceLocation pragma;
    };

    /// In the order of their first uses.
    std::vector<Feature> features;
    /// The pragmas that enable what the target lacks, by extension.
    std::map<std::string, clang::SourceLocation> pragmas;

    Feature& add(const std::string& requirement, clang::SourceLocation location, std::string what);
    /// As `add`, for an error of Clang's, whose consequences are then not reported. Always true.
    bool claim(Lint& lint, const std::string& requirement, const ClangDiagnostic& error, std::string what);
};

/// The extension that brings a function such as atom_add for 64 bits.
std::string int64_atomics_extension(std::string_view function);

/// The extension that the target lacks for an atomic function on this pointer; empty if there is none.
std::string atomics_extension(const Lint& lint, std::string_view function, clang::QualType pointer);

/// The checks that fill FeatureUses.
std::vector<Hook> feature_use_hooks();

/// The number of lines on which these tokens, or the macros that give them, are used.
std::size_t line_count(const Lint& lint, const std::vector<clang::SourceLocation>& uses);

/// The line of clport.toml that asks for these, after those that the program has.
std::string requires_line(const Lint& lint, const Strings& requirements);

} // namespace clport
