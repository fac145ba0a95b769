#pragma once

#include "protocol/analysis.hpp"

#include <memory>

namespace clport {

/// Answers the request "lint". It keeps work from one program for the next, which changes no answer as long as the
/// files do not change.
class Linter {
public:
    Linter();
    ~Linter();

    LintAnswer lint(const Compilation& compilation);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

} // namespace clport
