#pragma once

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/parsing/dialect.hpp"

#include <gmock/gmock.h>

namespace clport {

inline Compilation compilation_of(const std::string& text) {
    Compilation compilation;
    append_segment(compilation.source, "/test.cl", text);
    compilation.target.c_version = "1.2";
    return compilation;
}

/// A valid program, ready for the flow analyses.
class Analysed {
public:
    explicit Analysed(const std::string& text)
        : compilation_(compilation_of(text)), parse_(parse_program(compilation_)), lint_(compilation_, *parse_) {
        if (const ClangDiagnostic* error = parse_->first_error())
            throw std::runtime_error(error->message);
    }

    Lint& lint() { return lint_; }
    flow::Functions& functions() { return lint_.shared<flow::Functions>(); }
    const clang::FunctionDecl& kernel() { return *functions().kernels().at(0); }
    int line_of(const clang::Stmt& statement) const { return parse_->place(statement.getBeginLoc()).line; }

private:
    Compilation compilation_;
    std::unique_ptr<Parse> parse_;
    Lint lint_;
};

} // namespace clport
