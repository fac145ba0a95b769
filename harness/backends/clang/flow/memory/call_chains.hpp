#pragma once

// Context sensitivity: checks a helper function once for each calling context.

#include "backends/clang/flow/memory/addresses.hpp"

namespace clport::flow {

/// Calls `judge` with the empty context and, while it returns false and depends on a parameter, with ever longer ones.
/// It gives up at a limit of depth and number.
void for_each_chain(Functions& functions, const clang::FunctionDecl& function,
                    llvm::function_ref<bool(Addresses&, CallChain)> judge);

/// As for_each_chain, for each access of `function` that has an address, with its size. Of those that touch the same
/// bytes of a parameter in the same way, only the first is judged, since unrolled code repeats them by the thousand.
void for_each_distinct_access(Functions& functions, const clang::FunctionDecl& function,
                              llvm::function_ref<bool(const Access&, const Address&, std::int64_t, CallChain)> judge);

/// Whether `statement` of `function` and each call of the chain are reachable.
bool is_reachable(Functions& functions, const clang::FunctionDecl& function, const clang::Stmt& statement,
                  CallChain chain);

/// Whether a guard of `statement` depends on a parameter that the context binds, such as a length.
bool may_keep_to_arguments(Functions& functions, const clang::FunctionDecl& function, const clang::Stmt& statement,
                           CallChain chain);

void note_calls(Lint& lint, Finding& finding, CallChain chain);

} // namespace clport::flow
