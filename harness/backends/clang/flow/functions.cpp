#include "backends/clang/flow/functions.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

namespace clport::flow {

using namespace clang;

Functions::Functions(Lint& lint) : lint_(lint) {
    const SourceManager& sources = ast().getSourceManager();
    for (const Decl* declaration : ast().getTranslationUnitDecl()->decls()) {
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody() &&
            (is_kernel(*function) || sources.isWrittenInMainFile(sources.getExpansionLoc(function->getLocation()))) &&
            is_sound(*function))
            add_live(*function);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < live_.size(); ++next) {
        const FunctionDecl* caller = live_[next];
        for (const CallExpr* call : body(*caller).calls) {
            if (const FunctionDecl* called = callee(*call)) {
                of(*called).callers.push_back({call, caller});
                add_live(*called);
                continue;
            }
            const Builtin kind = builtin_kind(*call);
            for (const Scope scope : {Scope::work_group, Scope::sub_group}) {
                if (must_converge(scope, kind))
                    scopes_.insert(scope);
            }
        }
    }
}

bool Functions::is_sound(const FunctionDecl& function) {
    return !is_builtin(function) && lint_.is_sound(function);
}

std::vector<const FunctionDecl*> Functions::kernels() const {
    std::vector<const FunctionDecl*> kernels;
    llvm::copy_if(live_, std::back_inserter(kernels), [](const FunctionDecl* each) { return is_kernel(*each); });
    return kernels;
}

void Functions::add_live(const FunctionDecl& function) {
    if (!std::exchange(of(function).is_live, true))
        live_.push_back(&function);
}

const FunctionDecl* Functions::callee(const CallExpr& call) {
    const FunctionDecl* definition =
        call.getDirectCallee() != nullptr ? call.getDirectCallee()->getDefinition() : nullptr;
    return definition != nullptr && definition->getNumParams() == call.getNumArgs() && is_sound(*definition)
               ? definition
               : nullptr;
}

std::vector<const FunctionDecl*> Functions::reach_of(const FunctionDecl& function) {
    llvm::SetVector<const FunctionDecl*> reach;
    reach.insert(&function);
    for (std::size_t next = 0; next < reach.size(); ++next) {
        for (const CallExpr* call : body(*reach[next]).calls) {
            if (const FunctionDecl* called = callee(*call))
                reach.insert(called);
        }
    }
    return reach.takeVector();
}

const Body& Functions::body(const FunctionDecl& function) {
    std::unique_ptr<Body>& known = of(function).body;
    if (!known)
        known = std::make_unique<Body>(survey_body(function));
    return *known;
}

const Guards& Functions::guards(const FunctionDecl& function) {
    std::unique_ptr<Guards>& known = of(function).guards;
    if (!known)
        known = std::make_unique<Guards>(function, body(function));
    return *known;
}

void Functions::add_effects(const CallExpr& call, Effects& effects) {
    Effects more;
    if (const FunctionDecl* called = callee(call)) {
        more = this->effects(*called->getBody());
    } else {
        const Builtin kind = builtin_kind(call);
        more.group_call = must_converge(Scope::work_group, kind) ? &call : nullptr;
        more.sub_group_call = must_converge(Scope::sub_group, kind) ? &call : nullptr;
        const std::string_view name = builtin_name(call);
        more.has_opaque_call = name.empty() || stand_in_called(call) >= StandIn::call;
        more.uses_atomics = is_atomic(kind);
        more.asks_id = is_id(kind);
        more.asks_group = (more.asks_id && name.starts_with("get_global")) || name == "get_group_id";
        more.counts_sub_groups = kind == Builtin::sub_group_id || kind == Builtin::sub_group_count;
        more.uses_sub_groups = more.counts_sub_groups || kind == Builtin::lane || kind == Builtin::sub_group_size ||
                               kind == Builtin::sub_group_barrier;
        if (kind == Builtin::local_id || kind == Builtin::global_id) {
            const auto dimension = constant_integer(*call.getArg(0), ast());
            (kind == Builtin::local_id ? more.local_dimensions : more.global_dimensions) =
                dimension && *dimension >= 0 && *dimension < 3 ? 1U << *dimension : 7U;
        }
    }
    if (effects.group_call == nullptr)
        effects.group_call = more.group_call;
    if (effects.sub_group_call == nullptr)
        effects.sub_group_call = more.sub_group_call;
    effects.uses_sub_groups |= more.uses_sub_groups;
    effects.counts_sub_groups |= more.counts_sub_groups;
    effects.uses_local_memory |= more.uses_local_memory;
    effects.uses_atomics |= more.uses_atomics;
    effects.has_opaque_call |= more.has_opaque_call;
    effects.asks_id |= more.asks_id;
    effects.asks_group |= more.asks_group;
    effects.local_dimensions |= more.local_dimensions;
    effects.global_dimensions |= more.global_dimensions;
    // Nested calls can multiply the size past any integer.
    effects.size = std::min<std::size_t>(effects.size + more.size, 1U << 30U);
}

const Effects& Functions::effects(const Stmt& statement) {
    // A recursive call finds the summary as it is so far.
    const auto [entry, is_new] = effects_.try_emplace(&statement);
    Effects& found = entry->second;
    if (!is_new)
        return found;
    for_each_node(statement, [&](const Stmt& node) {
        ++found.size;
        found.has_opaque_call |= isa<AsmStmt>(node);
        found.may_jump |= isa<ReturnStmt, GotoStmt>(node);
        if (const auto* call = dyn_cast<CallExpr>(&node)) {
            add_effects(*call, found);
        } else if (isa<DeclRefExpr, MemberExpr>(node)) {
            const QualType type = cast<Expr>(node).getType();
            const QualType pointee = type->getPointeeType();
            found.uses_local_memory |= is_local(type) || is_local(pointee) ||
                                       (!pointee.isNull() && pointee.getAddressSpace() == LangAS::opencl_generic);
        }
    });
    return found;
}

AnalysisDeclContext& Functions::analysis(const FunctionDecl& function) {
    std::unique_ptr<AnalysisDeclContext>& known = of(function).analysis;
    if (!known) {
        known = std::make_unique<AnalysisDeclContext>(nullptr, &function);
        known->getCFGBuildOptions().setAllAlwaysAdd();
    }
    return *known;
}

CFG* Functions::graph(const FunctionDecl& function) {
    constexpr std::size_t most_states = 1'000'000;
    CFG* built = analysis(function).getCFG();
    if (built != nullptr && std::size_t{built->size()} * body(function).definitions.size() <= most_states)
        return built;
    gave_up(function,
            built != nullptr ? "it has too many branches and variables" : "Clang builds no graph of its control flow");
    return nullptr;
}

bool Functions::is_reachable(const FunctionDecl& function, const Stmt& statement) {
    auto& reachable = of(function).reachable;
    if (!reachable) {
        reachable.emplace();
        const CFG* graph = analysis(function).getCFG();
        std::vector<const CFGBlock*> pending;
        llvm::DenseSet<const CFGBlock*> seen;
        if (graph != nullptr)
            pending.push_back(&graph->getEntry());
        while (!pending.empty()) {
            const CFGBlock* block = pending.back();
            pending.pop_back();
            for (const Stmt* element : elements(*block))
                reachable->insert(element);
            for (const CFGBlock* next : successors(*block)) {
                if (seen.insert(next).second)
                    pending.push_back(next);
            }
        }
    }
    return reachable->contains(&statement) && !guards(function).has_fixed_condition(statement);
}

std::optional<GroupShape> required_shape(const FunctionDecl& kernel) {
    const auto* size = kernel.getAttr<ReqdWorkGroupSizeAttr>();
    return size != nullptr ? std::optional(GroupShape{size->getXDim(), size->getYDim(), size->getZDim()})
                           : std::nullopt;
}

llvm::SmallVector<const CFGBlock*, 2> successors(const CFGBlock& block) {
    llvm::SmallVector<const CFGBlock*, 2> found;
    for (const CFGBlock::AdjacentBlock& next : block.succs()) {
        if (next.isReachable() && next.getReachableBlock() != nullptr)
            found.push_back(next.getReachableBlock());
    }
    return found;
}

std::vector<const Stmt*> elements(const CFGBlock& block) {
    std::vector<const Stmt*> found;
    for (const CFGElement& element : block) {
        if (const auto statement = element.getAs<CFGStmt>())
            found.push_back(statement->getStmt());
    }
    return found;
}

} // namespace clport::flow
