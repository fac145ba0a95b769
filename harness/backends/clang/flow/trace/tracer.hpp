#pragma once

// An abstract interpreter that runs one work-group on the syntax tree, to see which elements of local memory each
// work-item accesses.
//
// The work-items run in lockstep under an active mask. Those that a branch masks off are parked until control flow
// reconverges. Ids and what is computed from them are exact, integer arguments are guessed, and data is unknown: a
// branch on it takes both sides. Wherever a barrier may have been passed, a new barrier interval starts.

#include "backends/clang/flow/trace/local_memory.hpp"

#include <llvm/ADT/MapVector.h>

namespace clport::flow {

/// The most work-items that any GPU runs in lockstep.
inline constexpr std::int64_t wavefront = 64;

/// The least value that is tried for an argument, as for a radius.
inline constexpr int small_argument = 4;

struct Launch {
    GroupShape shape;
    /// Sub-groups are taken to be runs of work-items, in the order of their linear ids.
    std::int64_t sub_group_size = wavefront;
    /// The value of the integer arguments in `varied`. The others are large enough for two iterations of a loop over
    /// tiles.
    std::int64_t argument = 0;
    Guesses varied = 0;

    std::int64_t size() const { return shape[0] * shape[1] * shape[2]; }
};

class Tracer {
public:
    /// `budget` is in steps of about equal work. The trace ends when it is spent.
    Tracer(Functions& functions, const Launch& launch, std::int64_t budget);

    Observations run(const clang::FunctionDecl& kernel);
    std::int64_t budget_left() const { return budget_; }

private:
    struct State {
        Items active;
        /// The active work-items that get here whatever the data.
        Items certain;
        /// Those that get here if their own data passes some relational tests.
        Items plausible;
        /// By slot; null for a variable that has no value.
        std::vector<std::shared_ptr<const Value>> variables;
    };
    struct Loop {
        const clang::Stmt& statement;
        const clang::Expr* condition;
        const clang::Stmt* body;
        const clang::Expr* step;
    };
    /// Thrown to end the trace.
    struct End {};

    // Control flow, in tracer.cpp and statements.cpp.
    [[noreturn]] void give_up(std::string_view why);
    void spend(std::size_t steps);
    std::size_t slot_of(const clang::Decl& declaration);
    Value variable(const clang::Decl& declaration);
    void assign(const clang::Decl& declaration, Value value);
    void join(State other);
    bool is_threshold(const clang::Expr& condition);
    State split(const Value& condition, const clang::Expr* written = nullptr);
    void jump(const void* target);
    void arrive(const void* target);
    void regain_certainty(const Items& certain_before);
    void assume_barriers(const clang::Stmt* skipped);
    void execute(const clang::Stmt* statement);
    void execute_block(const clang::CompoundStmt& block);
    void execute_assembly(const clang::GCCAsmStmt& assembly);
    void execute_jump(const clang::Stmt& statement);
    void note_test(const clang::Expr& condition, const Value& value, const clang::Stmt& guarded);
    void execute_if(const clang::IfStmt& branch);
    void execute_switch(const clang::SwitchStmt& cases);

    // Loops, in loops.cpp.
    struct Changes;
    Changes changes_in(const clang::Stmt& loop);
    void execute_loop(const Loop& loop);
    bool skip_loop(const clang::Stmt& loop);
    void run_iterations(const Loop& loop);
    /// An induction variable, with its current value.
    struct Induction {
        const clang::VarDecl* variable;
        Value value;
        Value step;
    };
    std::vector<Induction> find_inductions(const Loop& loop, const Changes& changes, const State& previous);
    /// Sets the variables as they are after `count` more iterations, and tells whether all work-items then go on.
    bool goes_on_after(const Loop& loop, const std::vector<Induction>& inductions, std::int64_t count);
    /// Skips to the loop's last iteration, if that is more than `affordable` away. `previous` is one iteration ago.
    void fast_forward(const Loop& loop, const State& previous, std::int64_t affordable);
    bool may_have_left(const Loop& loop);
    Guesses test_loop(const Loop& loop, bool is_first);
    void forget_changes(const State& before);

    // Expressions, in expressions.cpp. An lvalue evaluates to its address.
    Value evaluate(const clang::Expr& expression);
    Value evaluate_name(const clang::DeclRefExpr& reference);
    Value evaluate_cast(const clang::CastExpr& cast);
    Value evaluate_unary(const clang::UnaryOperator& unary);
    Value evaluate_binary(const clang::BinaryOperator& binary);
    Value evaluate_part(const clang::Expr& part, const clang::Expr& whole, const Value& offset);
    Value evaluate_list(const clang::InitListExpr& list);
    Value evaluate_others(const clang::Expr& expression);
    Value choose(const clang::Expr& condition, const clang::Expr* if_true, const clang::Expr* if_false);
    Value arithmetic(clang::BinaryOperatorKind kind, const Value& left, clang::QualType left_type, const Value& right,
                     clang::QualType right_type);
    Value vector_arithmetic(clang::BinaryOperatorKind kind, const Value& left, const Value& right,
                            clang::QualType type);
    Value update(const clang::Expr& change, const clang::Expr& target);

    // Memory and calls, in memory.cpp and calls.cpp.
    Value load(const Value& address, std::int64_t size, const clang::Expr& site);
    void store(const Value& address, std::int64_t size, const Value& value, const clang::Expr& site);
    void access(const Value& address, std::int64_t size, LocalAccess model, const Lanes& identity);
    void check_counter(const Value& address, const clang::Expr& change, const clang::Expr& site);
    void clobber(const Value& pointer);
    void barrier();
    Value evaluate_call(const clang::CallExpr& call);
    Value call_function(const clang::FunctionDecl& callee, const std::vector<Value>& arguments);
    Value call_builtin(const clang::CallExpr& call, const std::vector<Value>& arguments);
    void call_opaque();
    void synchronise(const clang::CallExpr& call, const std::vector<Value>& arguments);
    void run_atomic(const clang::CallExpr& call, const std::vector<Value>& arguments);
    Value transfer_vector(const clang::CallExpr& call, const VectorTransfer& transfer,
                          const std::vector<Value>& arguments);
    void copy_async(const clang::CallExpr& call, const std::vector<Value>& arguments);
    std::optional<Value> ask_sub_group(const clang::CallExpr& call) const;
    std::optional<Value> ask_position(std::string_view name, const std::vector<Value>& arguments) const;

    Functions& functions_;
    const clang::ASTContext& ast_;
    Launch launch_;
    std::size_t count_;
    std::int64_t budget_;
    LocalMemory memory_;

    State state_;
    llvm::DenseMap<const clang::Decl*, std::size_t> slots_;
    /// Work-items that are parked after a jump, by its target.
    llvm::MapVector<const void*, State> parked_;
    std::vector<const clang::FunctionDecl*> calls_;
    const void* break_target_ = nullptr;
    const void* continue_target_ = nullptr;
    /// To local memory, so far.
    std::size_t writes_ = 0;
    /// The guessed inputs on which reaching this iteration of the enclosing loops depended.
    Guesses loop_guesses_ = 0;
    /// Reads only prepare an atomic, which copes with a stale value.
    bool reads_for_atomic_ = false;
    /// Since the last barrier.
    bool has_fenced_ = false;
    /// The expression whose value the running statement throws away.
    const clang::Expr* discarded_ = nullptr;
};

} // namespace clport::flow
