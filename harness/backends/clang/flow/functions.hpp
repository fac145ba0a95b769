#pragma once

// The call graph of a program, and each function's effect summary and control-flow graph.

#include "backends/clang/flow/guards.hpp"
#include "backends/clang/rule.hpp"

#include <clang/Analysis/AnalysisDeclContext.h>
#include <clang/Analysis/CFG.h>

#include <array>
#include <set>
#include <unordered_map>

namespace clport::flow {

/// A statement's effect summary, which includes its callees'.
struct Effects {
    /// The first call that must be convergent in a work-group, such as a barrier.
    const clang::CallExpr* group_call = nullptr;
    /// The same for a sub-group.
    const clang::CallExpr* sub_group_call = nullptr;
    /// It has inline assembly, or calls a function whose body is not known. Either may hold a barrier.
    bool has_opaque_call = false;
    bool uses_local_memory = false;
    bool uses_atomics = false;
    bool asks_id = false;
    /// It asks for a global id or the group's, and so expects several work-groups.
    bool asks_group = false;
    /// Its behaviour depends on the sub-group size.
    bool uses_sub_groups = false;
    /// It asks for the id or the number of sub-groups, and so expects several.
    bool counts_sub_groups = false;
    /// It holds a return or a goto; those of called functions do not count.
    bool may_jump = false;
    /// One bit for each dimension that get_local_id is asked about.
    unsigned local_dimensions = 0;
    /// The same for get_global_id.
    unsigned global_dimensions = 0;
    /// Nodes of the syntax tree.
    std::size_t size = 0;

    const clang::CallExpr* convergent_call(Scope scope) const {
        return scope == Scope::work_group ? group_call : sub_group_call;
    }
};

struct CallSite {
    const clang::CallExpr* call;
    const clang::FunctionDecl* caller;
};

using GroupShape = std::array<std::int64_t, 3>;

/// Shared by the rules of one parse. A function here is always its definition. Everything is computed on first use.
class Functions {
public:
    explicit Functions(Lint& lint);

    clang::ASTContext& ast() const { return lint_.ast(); }

    /// Those of the program's own source, kernels, and all that these call: not the unused rest of an included library.
    const std::vector<const clang::FunctionDecl*>& live() const { return live_; }
    /// Those that are sound, in the order of the source.
    std::vector<const clang::FunctionDecl*> kernels() const;
    /// As Lint::gave_up.
    void gave_up(const clang::FunctionDecl& function, const std::string& why) { lint_.gave_up(function, why); }
    /// Null for a built-in, and for a function that has no body or has errors.
    const clang::FunctionDecl* callee(const clang::CallExpr& call);
    /// The calls from live functions.
    const std::vector<CallSite>& callers(const clang::FunctionDecl& function) { return of(function).callers; }

    /// The function, and all that it calls at any depth.
    std::vector<const clang::FunctionDecl*> reach_of(const clang::FunctionDecl& function);

    const Body& body(const clang::FunctionDecl& function);
    const Guards& guards(const clang::FunctionDecl& function);
    /// Whether any live function makes a call that must be convergent in the scope. Much cheaper than `effects`.
    bool has_convergent_call(Scope scope) const { return scopes_.contains(scope); }
    const Effects& effects(const clang::Stmt& statement);

    /// Its graph has every expression as an element, operands first.
    clang::AnalysisDeclContext& analysis(const clang::FunctionDecl& function);
    /// Null, after `gave_up`, where Clang cannot build one or a data-flow pass over it would take seconds.
    clang::CFG* graph(const clang::FunctionDecl& function);
    /// False for code that is or may be dead by a constant condition, and in a function that has no graph.
    bool is_reachable(const clang::FunctionDecl& function, const clang::Stmt& statement);

private:
    struct Known {
        bool is_live = false;
        std::vector<CallSite> callers;
        std::unique_ptr<Body> body;
        std::unique_ptr<Guards> guards;
        std::unique_ptr<clang::AnalysisDeclContext> analysis;
        std::optional<llvm::DenseSet<const clang::Stmt*>> reachable;
    };

    Known& of(const clang::FunctionDecl& function) { return known_[&function]; }
    bool is_sound(const clang::FunctionDecl& function);
    void add_live(const clang::FunctionDecl& function);
    void add_effects(const clang::CallExpr& call, Effects& effects);

    Lint& lint_;
    std::vector<const clang::FunctionDecl*> live_;
    std::set<Scope> scopes_;
    std::unordered_map<const clang::FunctionDecl*, Known> known_;
    std::unordered_map<const clang::Stmt*, Effects> effects_;
};

/// The kernel's reqd_work_group_size.
std::optional<GroupShape> required_shape(const clang::FunctionDecl& kernel);

/// Without the edges that a constant condition makes infeasible.
llvm::SmallVector<const clang::CFGBlock*, 2> successors(const clang::CFGBlock& block);

/// The statements and expressions of a block, in the order of their evaluation.
std::vector<const clang::Stmt*> elements(const clang::CFGBlock& block);

} // namespace clport::flow
