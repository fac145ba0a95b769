#include "backends/clang/flow/functions.hpp"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace clport::bounds_guard_rule {
namespace {

using namespace clang;
using namespace flow;

/// A test of the global id against an argument, which keeps out the work-items that a rounded launch adds.
struct RangeTest {
    const BinaryOperator* test;
    const VarDecl* id;
    const ParmVarDecl* bound;
    /// The work-item whose id equals the bound goes on.
    bool admits_bound;
};

class KernelGuards {
public:
    KernelGuards(Lint& lint, const FunctionDecl& kernel)
        : lint_(lint), functions_(lint.shared<Functions>()), kernel_(kernel), body_(functions_.body(kernel)) {}

    void check() {
        const auto body = cast<CompoundStmt>(kernel_.getBody())->body();
        const llvm::ArrayRef<const Stmt*> statements(body.begin(), body.end());
        for (const Stmt* const* at = statements.begin(); at != statements.end(); ++at) {
            const auto* branch = dyn_cast<IfStmt>(*at);
            if (branch == nullptr || branch->getElse() != nullptr)
                continue;
            const auto* block = dyn_cast<CompoundStmt>(branch->getThen());
            const bool leaves = isa_and_nonnull<ReturnStmt>(block != nullptr && block->size() == 1 ? block->body_back()
                                                                                                   : branch->getThen());
            std::vector<RangeTest> tests;
            add_tests(*branch->getCond(), leaves, tests);
            for (const RangeTest& test : tests) {
                if (test.admits_bound && is_count(*test.bound) && leaves)
                    check_admitted(test, {at + 1, statements.end()});
                else if (test.admits_bound && is_count(*test.bound))
                    check_admitted(test, {branch->getThen()});
                else if (!test.admits_bound && (leaves || at + 1 == statements.end()))
                    check_earlier(test, {statements.begin(), at});
            }
        }
    }

private:
    void add_tests(const Expr& condition, bool leaves, std::vector<RangeTest>& tests) const {
        const auto* test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
        if (test != nullptr && test->getOpcode() == (leaves ? BO_LOr : BO_LAnd)) {
            add_tests(*test->getLHS(), leaves, tests);
            add_tests(*test->getRHS(), leaves, tests);
        }
        if (test == nullptr || !test->isRelationalOp())
            return;
        const BinaryOperatorKind kind =
            leaves ? BinaryOperator::negateComparisonOp(test->getOpcode()) : test->getOpcode();
        const bool is_below = kind == BO_LT || kind == BO_LE;
        const Expr& low = *(is_below ? test->getLHS() : test->getRHS())->IgnoreParenCasts();
        const auto* call = dyn_cast<CallExpr>(&body_.source_of(low));
        const auto* bound = dyn_cast_or_null<ParmVarDecl>(
            variable_of((is_below ? test->getRHS() : test->getLHS())->IgnoreParenCasts()));
        if (variable_of(&low) != nullptr && call != nullptr && builtin_kind(*call) == Builtin::global_id &&
            bound != nullptr && body_.keeps_argument(*bound))
            tests.push_back({test, variable_of(&low), bound, kind == BO_LE || kind == BO_GE});
    }

    static bool is_count(const ParmVarDecl& bound) {
        static const llvm::Regex count("^[nwh]$|^n[_a-z]|num|count|size|len|width|height|rows|cols|total");
        static const llvm::Regex position("max|last|next|1");
        const std::string name = lower(name_of(bound));
        return count.match(name) && !position.match(name);
    }

    /// An access to a buffer that every work-item makes, at an index that rises with the id.
    const Expr* access_by_id(llvm::ArrayRef<const Stmt*> statements, const VarDecl& id) {
        for (const Access& access : body_.accesses) {
            const auto* element = dyn_cast<ArraySubscriptExpr>(access.place);
            if (element == nullptr || !is_global(element->getType()) || !adds(*element->getIdx(), id) ||
                !isa_and_nonnull<ParmVarDecl>(variable_of(element->getBase())))
                continue;
            if (llvm::any_of(statements, [&](const Stmt* each) { return always_runs(*each, *element); }))
                return element;
        }
        return nullptr;
    }

    bool adds(const Expr& index, const VarDecl& id, int depth = 0) const {
        constexpr int deepest = 8;
        const Expr* bare = index.IgnoreParenCasts();
        const VarDecl* variable = variable_of(bare);
        if (variable == &id || depth == deepest)
            return variable == &id;
        if (const Expr* value = variable != nullptr ? body_.only_value(*variable) : nullptr)
            return adds(*value, id, depth + 1);
        const auto* sum = dyn_cast<BinaryOperator>(bare);
        return sum != nullptr && (sum->getOpcode() == BO_Add || sum->getOpcode() == BO_Mul) &&
               (adds(*sum->getLHS(), id, depth + 1) || adds(*sum->getRHS(), id, depth + 1));
    }

    static bool always_runs(const Stmt& statement, const Expr& part) {
        const auto* logic = dyn_cast<BinaryOperator>(&statement);
        if (isa<IfStmt, SwitchStmt, ConditionalOperator>(statement) || is_loop(statement) ||
            (logic != nullptr && logic->isLogicalOp()))
            return false;
        return &statement == &part || llvm::any_of(statement.children(), [&](const Stmt* child) {
            return child != nullptr && always_runs(*child, part);
        });
    }

    /// Whether the kernel knows of the extra element: it tests the id against the bound again, or adds 1 to the bound.
    bool expects_bound(const RangeTest& test) const {
        bool is_found = false;
        for_each_node(*kernel_.getBody(), [&](const Stmt& node) {
            const auto* other = dyn_cast<BinaryOperator>(&node);
            if (other == nullptr || other == test.test)
                return;
            const Expr* left = other->getLHS()->IgnoreParenCasts();
            const Expr* right = other->getRHS()->IgnoreParenCasts();
            if (variable_of(right) == test.bound)
                std::swap(left, right);
            if (variable_of(left) == test.bound)
                is_found |= other->isComparisonOp()
                                ? variable_of(right) == test.id
                                : other->getOpcode() == BO_Add && constant_integer(*right, lint_.ast()) == 1;
        });
        return is_found;
    }

    /// A constant that is stored before the test pads an output, so all work-items are meant to get that far.
    bool pads_output(llvm::ArrayRef<const Stmt*> earlier) const {
        return llvm::any_of(earlier, [&](const Stmt* each) {
            const auto* store = dyn_cast<BinaryOperator>(each);
            return store != nullptr && store->getOpcode() == BO_Assign && is_global(store->getLHS()->getType()) &&
                   store->getRHS()->isEvaluatable(lint_.ast());
        });
    }

    void check_admitted(const RangeTest& test, llvm::ArrayRef<const Stmt*> guarded) {
        const Expr* access = access_by_id(guarded, *test.id);
        if (access == nullptr || expects_bound(test))
            return;
        Finding& finding = lint_.report(
            test.test->getOperatorLoc(),
            fmt::format("this lets in the work-item whose '{}' equals '{}', which is one past the last element",
                        name_of(*test.id), name_of(*test.bound)));
        finding.hint = fmt::format("go on only if {} < {}", name_of(*test.id), name_of(*test.bound));
        lint_.note(finding, access->getBeginLoc(), "it is used as an index here");
    }

    void check_earlier(const RangeTest& test, llvm::ArrayRef<const Stmt*> earlier) {
        // Work-items that fill a tile for the others need more than their own element.
        if (llvm::any_of(earlier, [&](const Stmt* each) {
                return functions_.effects(*each).may_jump || functions_.effects(*each).group_call != nullptr;
            }))
            return;
        if (const Expr* access = access_by_id(earlier, *test.id); access != nullptr && !pads_output(earlier)) {
            Finding& finding = lint_.report(access->getBeginLoc(),
                                            fmt::format("'{}' indexes a buffer here, before it is tested against '{}'",
                                                        name_of(*test.id), name_of(*test.bound)));
            finding.hint = "move the test above the access";
            lint_.note(finding, test.test->getOperatorLoc(), "it is tested here");
        }
    }

    Lint& lint_;
    Functions& functions_;
    const FunctionDecl& kernel_;
    const Body& body_;
};

void check(Lint& lint) {
    for (const FunctionDecl* kernel : lint.shared<Functions>().kernels())
        KernelGuards(lint, *kernel).check();
}

const Rule rule("bounds-guard", {on_flow(check)});

} // namespace
} // namespace clport::bounds_guard_rule
