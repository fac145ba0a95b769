#pragma once

// Most programs read the same on all targets, so the answer for the poorest often serves the others.

#include "backends/clang/reuse/reliance.hpp"
#include "backends/clang/reuse/words.hpp"

namespace clport {

/// Equal for two compilations that Clang is set up for alike, but for their source, macros and folders.
std::string dialect_key(const Compilation& compilation);

/// The answers for the latest program. Files are taken not to change while it lives.
class SharedAnswers {
public:
    /// An earlier answer that holds for this compilation too; null if there is none.
    const LintAnswer* find(const Compilation& compilation);

    void keep(const Compilation& compilation, MentionedNames names, Reliance reliance, const LintAnswer& answer);

private:
    struct Kept {
        Compilation compilation;
        MentionedNames names;
        Reliance reliance;
        LintAnswer answer;

        bool holds_for(const Compilation& other) const;
    };

    std::vector<Kept> kept_;
};

} // namespace clport
