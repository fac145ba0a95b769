#pragma once

// The conditions on which each statement is control dependent, and their backward slices. Rules ask only on the way to
// a finding.

#include "backends/clang/flow/body.hpp"

#include <deque>

namespace clport::flow {

/// Stands for the ids of the work-item in `Tested`.
extern const char any_id;

/// The backward slice of a statement's guards. The statement may run for only some values of what is in it.
struct Tested {
    /// Variables, counted loops and `any_id`.
    llvm::DenseSet<const void*> all;
    /// Those whose guards may pass only every n-th value, as `i % 2` and `i == 3` do.
    llvm::DenseSet<const void*> filtered;
    /// Whether a condition other than a loop's depends on a parameter.
    bool branches_on_parameter = false;
    /// Whether any does.
    bool has_parameter = false;
    /// Whether any depends on a stand-in, which may have replaced a test of anything.
    bool has_stand_in = false;
};

class Guards {
public:
    Guards(const clang::FunctionDecl& function, const Body& body);

    Tested tested_at(const clang::Stmt& statement) const;
    /// Whether a guard is constant after constant propagation, although Clang's graph keeps both of its edges.
    bool has_fixed_condition(const clang::Stmt& statement) const;
    /// Whether every guard of `first` is also one of `second`.
    bool encloses(const clang::Stmt& first, const clang::Stmt& second) const;

private:
    struct Guard {
        const clang::Stmt* statement;
        /// Null for a loop that has none.
        const clang::Expr* condition;
        const Guard* outer;
    };
    /// How far a jump leads out of a statement. The code that it skips is control dependent on the jump's guards.
    enum class Escape { none, by_break, by_continue, by_return };

    Escape visit(const clang::Stmt* statement);
    Escape visit_under(const clang::Stmt& statement, const clang::Expr* condition,
                       std::initializer_list<const clang::Stmt*> parts);
    void note_sources(const clang::Stmt& statement);
    void mark_condition(const Guard& guard, Tested& tested) const;
    void mark(const clang::Stmt& part, bool filters, Tested& tested) const;
    void mark_sources(const clang::VarDecl& variable, bool filters, Tested& tested) const;

    const clang::FunctionDecl& function_;
    const Body& body_;
    std::deque<Guard> guards_;
    const Guard* current_ = nullptr;
    llvm::DenseMap<const clang::Stmt*, const Guard*> innermost_;
    /// The definitions of each variable or of a part of it. Stores through pointers are also under null.
    llvm::DenseMap<const clang::VarDecl*, std::vector<const clang::Stmt*>> sources_;
};

} // namespace clport::flow
