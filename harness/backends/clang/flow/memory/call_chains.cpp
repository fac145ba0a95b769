#include "backends/clang/flow/memory/call_chains.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

namespace clport::flow {

using namespace clang;

namespace {

constexpr std::size_t longest_chain = 8;
/// For all accesses of a function together, though each gets at least `fewest_chains`.
constexpr int most_chains = 8192;
constexpr int fewest_chains = 24;

void extend(Functions& functions, const FunctionDecl& function, llvm::function_ref<bool(Addresses&, CallChain)> judge,
            llvm::SmallVectorImpl<CallSite>& chain, int& left) {
    Addresses addresses(functions, function, chain, Ambiguity::largest);
    if (judge(addresses, chain) || !addresses.met_parameter())
        return;
    for (const CallSite& site : functions.callers(chain.empty() ? function : *chain.back().caller)) {
        if (llvm::any_of(chain, [&](const CallSite& inner) { return inner.call == site.call; }))
            continue;
        if (left-- <= 0 || chain.size() == longest_chain) {
            functions.gave_up(function, "too many chains of calls lead to it to follow each one's arguments");
            return;
        }
        chain.push_back(site);
        extend(functions, function, judge, chain, left);
        chain.pop_back();
    }
}

} // namespace

void for_each_chain(Functions& functions, const FunctionDecl& function,
                    llvm::function_ref<bool(Addresses&, CallChain)> judge) {
    llvm::SmallVector<CallSite, longest_chain> chain;
    int left = std::max(most_chains / static_cast<int>(functions.body(function).accesses.size() + 1), fewest_chains);
    extend(functions, function, judge, chain, left);
}

void for_each_distinct_access(Functions& functions, const FunctionDecl& function,
                              llvm::function_ref<bool(const Access&, const Address&, std::int64_t, CallChain)> judge) {
    std::set<std::tuple<const VarDecl*, std::int64_t, std::int64_t, const CastExpr*, bool>> seen;
    for (const Access& access : functions.body(function).accesses) {
        for_each_chain(functions, function, [&](Addresses& addresses, CallChain chain) {
            const auto found = addresses.of_access(*access.place);
            if (!found)
                return true;
            const auto& [address, size] = *found;
            const auto offset = chain.empty() && address.storage.is_pointee ? address.offset.constant() : std::nullopt;
            return (offset &&
                    !seen.emplace(address.storage.variable, *offset, size, address.cast, access.is_write).second) ||
                   judge(access, address, size, chain);
        });
    }
}

bool is_reachable(Functions& functions, const FunctionDecl& function, const Stmt& statement, CallChain chain) {
    return functions.is_reachable(function, statement) &&
           llvm::all_of(chain, [&](const CallSite& site) { return functions.is_reachable(*site.caller, *site.call); });
}

bool may_keep_to_arguments(Functions& functions, const FunctionDecl& function, const Stmt& statement, CallChain chain) {
    return !chain.empty() &&
           (functions.guards(function).tested_at(statement).has_parameter ||
            may_keep_to_arguments(functions, *chain.front().caller, *chain.front().call, chain.drop_front()));
}

void note_calls(Lint& lint, Finding& finding, CallChain chain) {
    for (const CallSite& site : chain) {
        lint.note(finding, site.call->getBeginLoc(),
                  fmt::format("with the arguments of this call of '{}'", name_of(*site.call->getDirectCallee())));
    }
}

} // namespace clport::flow
