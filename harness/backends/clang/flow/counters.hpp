#pragma once

// Finds the counted loops, whose trip count is a constant, and their induction variables.

#include "backends/clang/flow/body.hpp"

namespace clport::flow {

/// A function's uses, definitions and jumps, in the order of evaluation.
struct Timeline {
    struct Event {
        enum class Kind { reference, declaration, change, leave, skip, label };

        Kind kind;
        const clang::VarDecl* variable;
        /// The reference, the initialiser, the assignment, or the loop or switch that a break or continue belongs to.
        const clang::Stmt* statement;
        /// The number of the innermost loop or side of a branch.
        int region;
    };

    struct Loop {
        const clang::Stmt* statement;
        const clang::Expr* condition;
        int outer_region;
        int region;
        /// Indices of events. A continue goes to `tail`.
        std::size_t begin = 0;
        std::size_t tail = 0;
        std::size_t end = 0;
    };

    std::vector<Event> events;
    std::vector<Loop> loops;
};

/// Fills `counters` and `counted_loops` of a body whose definitions are complete.
void find_counters(const Timeline& timeline, const clang::ASTContext& ast, Body& body);

} // namespace clport::flow
