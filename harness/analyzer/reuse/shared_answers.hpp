#pragma once

// Most programs read the same on all targets, so the answer for the poorest often serves the others.

#include "analyzer/parse.hpp"
#include "analyzer/reuse/reliance.hpp"

#include <llvm/ADT/StringSet.h>

namespace clport {

/// Equal for two compilations that Clang is set up for alike, but for their source, macros and folders.
std::string dialect_key(const Compilation& compilation);

/// The answers for the latest program. Files are taken not to change while the worker lives.
class SharedAnswers {
public:
    /// An earlier answer that holds for this compilation too; null if there is none.
    const LintAnswer* find(const Compilation& compilation);

    /// `source_names` are the identifiers of the compilation's source.
    void keep(const Compilation& compilation, const Parse& parse, llvm::StringSet<> source_names, Reliance reliance,
              const LintAnswer& answer);

private:
    struct Kept {
        Compilation compilation;
        Reliance reliance;
        /// Of the source and the options, and of each header.
        llvm::StringSet<> names;
        std::vector<const llvm::StringSet<>*> header_names;
        LintAnswer answer;

        bool mentions(const std::string& name) const;
        bool holds_for(const Compilation& other) const;
    };

    std::vector<Kept> kept_;
};

} // namespace clport
