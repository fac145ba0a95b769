#pragma once

// Which work-items pass the conditions on the way to a statement.

#include "backends/clang/flow/sharing/activation.hpp"

namespace clport::flow {

/// One condition on the way, in its calling context.
struct PathGuard {
    const clang::Expr* condition;
    Activation* activation;
    const PathGuard* outer;
};

struct Selection {
    /// What the guards test that may single out one work-item or group, as `id == 0` does and `id < n` does not.
    Inputs narrow = 0;
    /// The innermost that does so by an id alone.
    const clang::Expr* narrow_condition = nullptr;
    /// The innermost that picks a mode by arguments alone, as `phase == 0` does.
    const clang::Expr* mode_condition = nullptr;
    bool tests_id = false;
};

class Selections {
public:
    explicit Selections(Functions& functions) : functions_(functions) {}

    /// Under this guard and those around it; null is none.
    Selection under(const PathGuard* guard);

private:
    void add(const clang::Expr& condition, Activation& activation, Selection& selection);

    Functions& functions_;
    llvm::DenseMap<const PathGuard*, Selection> known_;
};

} // namespace clport::flow
