#include "backends/clang/flow/sharing/sharing.hpp"

#include "backends/clang/flow/memory/call_chains.hpp"
#include "backends/clang/flow/sharing/tiles.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace clport::flow {

using namespace clang;

namespace {

constexpr int most_shared_nodes = 1'000'000;
/// Of one function with no barrier, in one barrier interval. Unrolled code calls it by the hundred.
constexpr int most_visits = 4;

/// `x++`, `x += y` or `x = x + y`, whose result depends on how many make it.
bool accumulates(const Stmt& change, const ASTContext& ast) {
    const auto* binary = dyn_cast<BinaryOperator>(&change);
    if (binary == nullptr)
        return true;
    if (binary->getOpcode() != BO_Assign)
        return llvm::is_contained(std::array{BO_AddAssign, BO_SubAssign, BO_MulAssign, BO_DivAssign, BO_XorAssign},
                                  binary->getOpcode());
    const auto* sum = dyn_cast<BinaryOperator>(binary->getRHS()->IgnoreParenImpCasts());
    return sum != nullptr && sum->isAdditiveOp() && is_same(*sum->getLHS(), *binary->getLHS(), ast) &&
           !binary->getLHS()->HasSideEffects(ast);
}

bool ends_in_jump(const Stmt* statement) {
    const auto* block = dyn_cast_or_null<CompoundStmt>(statement);
    return block != nullptr ? ends_in_jump(block->body_back())
                            : isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(statement);
}

bool may_write_buffer(const CallExpr& call) {
    return llvm::any_of(call.arguments(), [](const Expr* argument) {
        const QualType pointee = argument->getType()->getPointeeType();
        return is_global(pointee) && !pointee.isConstQualified();
    });
}

class IntervalWalk {
public:
    IntervalWalk(Functions& functions, AssignmentsByFunction& assignments, const FunctionDecl& kernel)
        : functions_(functions), ast_(functions.ast()), kernel_(kernel),
          activation_(&activations_.emplace_back(functions, assignments, kernel)) {}

    Sharing run() && {
        visit(kernel_.getBody());
        const auto use_of = [](const Tiles::Touch& each) { return Use{each.site, each.activation, 0, {}, false}; };
        for (const auto& [storage, write, read, writes_first] : tiles_.conflicts(functions_, selections_)) {
            if (!may_hold_lock_)
                add(found_.races, storage, use_of(*write), use_of(*read), writes_first);
        }
        if (nodes_ > most_shared_nodes)
            functions_.gave_up(kernel_, "it has over a million nodes with its callees");
        return std::move(found_);
    }

private:
    struct Use {
        const Expr* site;
        Activation* activation;
        Inputs inputs;
        Selection selection;
        bool has_fixed_offset;
    };
    /// The constant part of an offset tells the members of a struct, and the tiles of one array, apart.
    using Region = std::pair<Storage, std::int64_t>;
    /// What has happened since the last barrier.
    struct Pending {
        /// The first of each region.
        std::map<Region, Use> writes;
        std::map<Region, Use> reads;
        Tiles::Interval tiles;
    };

    Use use_at(const Expr& site, const Expr& place, const Address& address) {
        return {&site, activation_, activation_->inputs_of(place), selections_.under(guard_),
                address.offset.constant().has_value()};
    }

    bool is_live(const Use& use) const {
        return is_reachable(functions_, use.activation->function(), *use.site, use.activation->chain());
    }

    static SharedAccess shown(const Use& use, const Storage& storage, bool is_write) {
        return {use.site, &use.activation->function(), use.activation->chain().vec(), storage, is_write};
    }

    /// One for each variable, since one missing barrier makes many.
    void add(std::vector<Unordered>& list, const Storage& storage, const Use& write, const Use& other,
             bool writes_first) const {
        if (llvm::any_of(list, [&](const Unordered& each) { return each.later.storage == storage; }) ||
            !is_live(write) || !is_live(other))
            return;
        Unordered& pair = list.emplace_back(Unordered{shown(write, storage, true), shown(other, storage, false)});
        if (!writes_first)
            std::swap(pair.earlier, pair.later);
    }

    void pair_up(const Storage& storage, const Use& write, const Use& read, bool writes_first) {
        // `if (id > 0) tile[id] = ...` leaves tile[0] alone.
        if (!(read.has_fixed_offset && write.selection.tests_id && (write.inputs & from_id) != 0))
            add(found_.races, storage, write, read, writes_first);
    }

    static bool is_in_local_memory(const Storage& storage) {
        const QualType type = storage.variable->getType();
        return is_local(storage.is_pointee ? type->getPointeeType() : type);
    }

    static bool is_buffer(const Storage& storage) {
        const QualType type = storage.variable->getType();
        return is_global(storage.is_pointee ? type->getPointeeType() : type);
    }

    void read(const Expr& place) {
        const LangAS space = place.getType().getAddressSpace();
        const auto address = space == LangAS::opencl_local || space == LangAS::opencl_generic
                                 ? activation_->addresses().of_lvalue(place)
                                 : std::nullopt;
        if (!address || !is_in_local_memory(address->storage))
            return;
        tiles_.read(pending_.tiles, address->storage, {&place, accessed_size(place, ast_), activation_, guard_});
        const Region region(address->storage, address->offset.constant_part());
        const auto write = pending_.writes.find(region);
        if (write == pending_.writes.end() && pending_.reads.contains(region))
            return;
        const Use use = use_at(place, place, *address);
        const bool may_keep_apart =
            (use.inputs & from_own_data) == 0 && (use.inputs & (from_argument | from_iteration | from_group_id)) != 0;
        if (((use.inputs | use.selection.narrow) & (from_id | from_atomic)) != 0 || may_keep_apart)
            return;
        pending_.reads.emplace(region, use);
        if (write != pending_.writes.end())
            pair_up(address->storage, write->second, use, true);
    }

    void write(const Stmt& change, const Expr& place) {
        const LangAS space = place.getType().getAddressSpace();
        const auto address =
            space == LangAS::opencl_local || space == LangAS::opencl_global || space == LangAS::opencl_generic
                ? activation_->addresses().of_lvalue(place)
                : std::nullopt;
        const bool is_shared = address && is_in_local_memory(address->storage);
        if (!address && (space == LangAS::opencl_local || space == LangAS::opencl_generic))
            tiles_.forget(std::nullopt);
        if (is_shared)
            tiles_.write(pending_.tiles, address->storage, {&place, accessed_size(place, ast_), activation_, guard_});
        if (!address || !(is_shared || is_buffer(address->storage)) || may_hold_lock_)
            return;
        const Use use = use_at(place, place, *address);
        // A kernel that indexes by its group alone may be launched in groups of one.
        const bool has_company = (use.inputs & from_group_id) == 0 || is_shared ||
                                 functions_.effects(*kernel_.getBody()).local_dimensions != 0;
        if (((use.inputs | use.selection.narrow) & varying_inputs) == 0 && has_company && accumulates(change, ast_) &&
            is_live(use))
            found_.lost_updates.push_back(shown(use, address->storage, true));
        if (!is_shared || ((use.inputs | use.selection.narrow) & from_id) != 0)
            store(*address, use);
    }

    void store(const Address& address, const Use& use) {
        if ((use.inputs & ~(from_id | from_group_id)) != 0 || (use.selection.narrow & from_atomic) != 0)
            return;
        const Region region(address.storage, address.offset.constant_part());
        pending_.writes.emplace(region, use);
        if (const auto read = pending_.reads.find(region); read != pending_.reads.end())
            pair_up(address.storage, use, read->second, false);
    }

    /// Whether their guards may give both to one work-item, or to different launches.
    bool are_kept_apart(const Selection& first, const Selection& second) const {
        const auto are_same = [&](const Expr* left, const Expr* right) {
            return left != nullptr && right != nullptr ? std::optional(is_same(*left, *right, ast_)) : std::nullopt;
        };
        return are_same(first.narrow_condition, second.narrow_condition) == true ||
               are_same(first.mode_condition, second.mode_condition) == false;
    }

    void atomic(const CallExpr& call, Builtin kind) {
        const auto address = activation_->addresses().of_pointer(*call.getArg(0));
        may_hold_lock_ |= kind == Builtin::atomic_exchange || kind == Builtin::atomic_load;
        if (!address || !is_buffer(address->storage))
            return;
        const Use use = use_at(call, *call.getArg(0), *address);
        // Despite its name, it is not atomic.
        if (builtin_name(call) == "atomic_init")
            return store(*address, use);
        if ((use.inputs & (from_global_id | from_group_id | from_atomic)) != 0 ||
            (use.selection.narrow & from_group_id) != 0)
            return;
        if ((use.selection.narrow & from_global_id) == 0 &&
            ((use.inputs & from_own_data) == 0 || kind == Builtin::atomic_update))
            found_.launch_wide_atomics.push_back(shown(use, address->storage, kind != Builtin::atomic_load));

        const auto found = pending_.writes.find({address->storage, address->offset.constant_part()});
        if (found == pending_.writes.end() || kind == Builtin::atomic_load)
            return;
        const Use& plain = found->second;
        const bool may_meet = use.inputs == 0 || ((use.inputs & from_own_data) != 0 && !plain.has_fixed_offset);
        const bool skips_element =
            use.has_fixed_offset && !plain.has_fixed_offset && plain.selection.narrow_condition != nullptr;
        if (may_meet && !skips_element && !are_kept_apart(plain.selection, use.selection))
            add(found_.stores_before_atomics, address->storage, plain, use, true);
    }

    /// Orders all that came before.
    void barrier() {
        pending_ = {};
        visits_.clear();
        ++barriers_;
    }

    /// It does not hold back the other groups, which may use an element of a buffer that is not this group's own.
    void group_barrier() {
        std::map<Region, Use> stores = std::move(pending_.writes);
        barrier();
        if (!functions_.effects(*kernel_.getBody()).asks_group)
            return;
        std::erase_if(stores, [](const auto& each) {
            return !is_buffer(each.first.first) || (each.second.inputs & (from_global_id | from_group_id)) != 0;
        });
        pending_.writes = std::move(stores);
    }

    void pass_on(const CallExpr& call) {
        if (const auto transfer = vector_transfer(call)) {
            const auto found = activation_->addresses().of_access(call);
            if (found && is_in_local_memory(found->first.storage)) {
                const Tiles::Touch touch{&call, found->second, activation_, guard_};
                return transfer->is_store ? tiles_.write(pending_.tiles, found->first.storage, touch)
                                          : tiles_.read(pending_.tiles, found->first.storage, touch);
            }
        }
        for (const Expr* argument : call.arguments()) {
            const QualType pointee = argument->getType()->getPointeeType();
            if (pointee.isNull() || pointee.isConstQualified() ||
                !(is_local(pointee) || pointee.getAddressSpace() == LangAS::opencl_generic))
                continue;
            const auto address = activation_->addresses().of_pointer(*argument);
            tiles_.forget(address ? std::optional(address->storage) : std::nullopt);
        }
    }

    void call(const CallExpr& call) {
        const Builtin kind = builtin_kind(call);
        const FunctionDecl* callee = functions_.callee(call);
        if (callee == nullptr || visits_.lookup(callee) >= most_visits)
            pass_on(call);
        if (is_atomic(kind) && call.getNumArgs() > 0) {
            atomic(call, kind);
        } else if (callee == nullptr) {
            if (builtin_name(call).empty() || stand_in_called(call) >= StandIn::call || kind == Builtin::fence)
                barrier();
            else if (must_converge(Scope::work_group, kind) || kind == Builtin::sub_group_barrier)
                group_barrier();
        } else if (llvm::none_of(activation_->chain(), [&](const CallSite& site) { return site.call == &call; })) {
            const Effects& effects = functions_.effects(*callee->getBody());
            const bool may_wait =
                effects.group_call != nullptr || effects.sub_group_call != nullptr || effects.has_opaque_call;
            if (may_wait || ((effects.uses_local_memory || effects.uses_atomics || may_write_buffer(call)) &&
                             ++visits_[callee] <= most_visits)) {
                const llvm::SaveAndRestore<Activation*> inside(activation_,
                                                               &activations_.emplace_back(*activation_, call, *callee));
                const llvm::SaveAndRestore<const PathGuard*> guard(guard_);
                const llvm::SaveAndRestore<int> returns(returns_);
                visit(callee->getBody());
            }
        }
    }

    void push_guard(const Expr* condition) {
        if (condition != nullptr)
            guard_ = &guards_.emplace_back(PathGuard{condition, activation_, guard_});
    }

    /// A barrier on one side counts for both, since its condition may be that of the accesses.
    void branch(const Expr& condition, const Stmt* if_true, const Stmt* if_false) {
        visit(&condition);
        if (const auto known = constant_integer(condition, ast_))
            return visit(*known != 0 ? if_true : if_false);
        const PathGuard* outer = guard_;
        const int jumps = returns_ + breaks_;
        push_guard(&condition);
        const Pending before = pending_;
        std::optional<Pending> after_barrier;
        Pending after;
        for (const Stmt* side : {if_true, if_false}) {
            const int barriers = barriers_;
            pending_ = before;
            visit(side);
            if (barriers_ != barriers && !after_barrier)
                after_barrier.emplace();
            if (ends_in_jump(side))
                continue;
            Pending& joined = barriers_ != barriers ? *after_barrier : after;
            joined.writes.merge(pending_.writes);
            joined.reads.merge(pending_.reads);
            joined.tiles.join(pending_.tiles);
        }
        pending_ = std::move(after_barrier ? *after_barrier : after);
        if (returns_ + breaks_ == jumps)
            guard_ = outer;
    }

    bool runs_once(const Stmt& loop) const {
        const Expr* condition = condition_of(loop);
        return (condition != nullptr && constant_integer(*condition, ast_) == 0) ||
               llvm::any_of(functions_.body(activation_->function()).counters,
                            [&](const auto& each) { return each.second.loop == &loop && each.second.count <= 1; });
    }

    /// A loop, or a switch.
    void repeat(const Stmt& statement) {
        const Stmt* start = isa<ForStmt>(statement) ? cast<ForStmt>(statement).getInit() : nullptr;
        visit(start);
        const PathGuard* outer = guard_;
        const int returns = returns_;
        const int barriers = barriers_;
        const llvm::SaveAndRestore<int> breaks(breaks_);
        const llvm::SaveAndRestore<bool> leaves(has_left_loop_, false);
        push_guard(condition_of(statement));
        const PathGuard* own = guard_;
        for (int pass = 0; pass < 2; ++pass) {
            guard_ = own;
            for (const Stmt* child : statement.children())
                visit(child != start ? child : nullptr);
            if (barriers_ == barriers || !is_loop(statement) || runs_once(statement))
                break;
        }
        // A loop that spins on an atomic takes a lock, or waits for other groups.
        const bool spins = is_loop(statement) && barriers_ == barriers && functions_.effects(statement).uses_atomics &&
                           (selections_.under(guard_).narrow & from_atomic) != 0;
        may_hold_lock_ |= spins;
        if (spins || (barriers_ != barriers && has_left_loop_))
            pending_ = {};
        if (returns_ == returns)
            guard_ = outer;
    }

    void visit(const Stmt* node) {
        if (node == nullptr || isa<UnaryExprOrTypeTraitExpr>(node) || ++nodes_ > most_shared_nodes)
            return;
        const auto* logic = dyn_cast<BinaryOperator>(node);
        if (const auto* test = dyn_cast<IfStmt>(node))
            return branch(*test->getCond(), test->getThen(), test->getElse());
        if (const auto* choice = dyn_cast<ConditionalOperator>(node))
            return branch(*choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
        if (logic != nullptr && logic->isLogicalOp())
            return branch(*logic->getLHS(), logic->getOpcode() == BO_LAnd ? logic->getRHS() : nullptr,
                          logic->getOpcode() == BO_LOr ? logic->getRHS() : nullptr);
        if (is_loop(*node) || isa<SwitchStmt>(node))
            return repeat(*node);
        // What came before a label may not have run.
        if (isa<LabelStmt, SwitchCase, AsmStmt>(node))
            pending_ = {};
        for (const Stmt* child : node->children())
            visit(child);
        returns_ += isa<ReturnStmt, GotoStmt>(node) ? 1 : 0;
        breaks_ += isa<BreakStmt, ContinueStmt>(node) ? 1 : 0;
        has_left_loop_ |= isa<BreakStmt>(node);
        if (const auto* load = dyn_cast<CastExpr>(node); load != nullptr && load->getCastKind() == CK_LValueToRValue)
            read(*load->getSubExpr()->IgnoreParens());
        else if (const Expr* changed = changed_by(*node))
            write(*node, *changed);
        else if (const auto* called = dyn_cast<CallExpr>(node))
            call(*called);
    }

    Functions& functions_;
    const ASTContext& ast_;
    const FunctionDecl& kernel_;
    std::deque<Activation> activations_;
    Activation* activation_;
    std::deque<PathGuard> guards_;
    const PathGuard* guard_ = nullptr;
    Selections selections_{functions_};
    Pending pending_;
    Tiles tiles_;
    llvm::DenseMap<const FunctionDecl*, int> visits_;
    /// How many were passed so far.
    int nodes_ = 0;
    int barriers_ = 0;
    int returns_ = 0;
    int breaks_ = 0;
    bool has_left_loop_ = false;
    bool may_hold_lock_ = false;
    Sharing found_;
};

} // namespace

const Sharing& SharedMemory::of(const FunctionDecl& kernel) {
    const auto [entry, is_new] = known_.try_emplace(&kernel);
    if (is_new)
        entry->second = IntervalWalk(functions_, assignments_, kernel).run();
    return entry->second;
}

} // namespace clport::flow
