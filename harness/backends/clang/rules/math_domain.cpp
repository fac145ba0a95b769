#include "backends/clang/flow/functions.hpp"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace clport::math_domain_rule {
namespace {

using namespace clang;
using namespace flow;

/// The name of the built-in that gives the value, without `native_` and the like.
std::string_view function_of(const Expr& value) {
    const auto* call = dyn_cast<CallExpr>(&value);
    llvm::StringRef name = call != nullptr ? builtin_name(*call) : "";
    for (const char* prefix : {"native_", "half_", "fast_"})
        name.consume_front(prefix);
    return name;
}

/// Recognises formulas that reach the edge of a domain in exact arithmetic, and pass it once they are rounded.
class Formulas {
public:
    Formulas(Functions& functions, const FunctionDecl& function)
        : functions_(functions), function_(function), body_(functions.body(function)) {}

    /// Its magnitude is at most 1 only in exact arithmetic.
    bool is_cosine(const Expr& expression) {
        const Expr& value = resolve(expression);
        if (const auto* sign = dyn_cast<UnaryOperator>(&value))
            return sign->getOpcode() == UO_Minus && is_cosine(*sign->getSubExpr());
        if (function_of(value) == "fabs")
            return is_cosine(*cast<CallExpr>(value).getArg(0));
        if (const auto* component = dyn_cast<ExtVectorElementExpr>(&value))
            return is_unit(*component->getBase());
        if (function_of(value) == "dot")
            return is_unit(*cast<CallExpr>(value).getArg(0)) && is_unit(*cast<CallExpr>(value).getArg(1));
        return is_normalised(value);
    }

    /// An angle is taken from a dot product only if the vectors have length 1.
    bool is_dot(const Expr& expression) { return function_of(resolve(expression)) == "dot"; }

    /// `1 - cosine * cosine`, or the mean of the squares less the square of the mean.
    bool may_cancel_below_zero(const Expr& expression) {
        const auto [whole, part] = operands(resolve(expression), BO_Sub);
        const auto [first, second] = part != nullptr ? operands(resolve(*part), BO_Mul) : Operands();
        if (first == nullptr || !is_same(*first, *second, functions_.ast()))
            return false;
        if (Expr::EvalResult one; whole->IgnoreParenImpCasts()->EvaluateAsRValue(one, functions_.ast()))
            return (one.Val.isFloat() ? one.Val.getFloat().isExactlyValue(1)
                                      : one.Val.isInt() && one.Val.getInt() == 1) &&
                   is_cosine(*first);
        const Expr* count = operands(resolve(*whole), BO_Div).second;
        const Expr* other_count = operands(resolve(*first), BO_Div).second;
        return count != nullptr && other_count != nullptr && is_same(*count, *other_count, functions_.ast());
    }

    /// Whether a condition on the way to `use` tests a variable that the answers went through.
    bool is_tested_at(const Stmt& use) {
        const Tested tested = functions_.guards(function_).tested_at(use);
        return llvm::any_of(variables_, [&](const VarDecl* each) { return tested.all.contains(each); });
    }

private:
    using Operands = std::pair<const Expr*, const Expr*>;

    static Operands operands(const Expr& value, BinaryOperatorKind kind) {
        if (kind == BO_Div && function_of(value) == "divide")
            return {cast<CallExpr>(value).getArg(0), cast<CallExpr>(value).getArg(1)};
        const auto* binary = dyn_cast<BinaryOperator>(&value);
        return binary != nullptr && binary->getOpcode() == kind ? Operands(binary->getLHS(), binary->getRHS())
                                                                : Operands();
    }

    const Expr& resolve(const Expr& expression) {
        constexpr int most_steps = 200;
        if (++steps_ > most_steps)
            return expression;
        const Expr& value = body_.source_of(expression);
        // A test of a length only keeps the divisor from 0.
        if (const VarDecl* variable = variable_of(expression.IgnoreParenCasts()); variable != nullptr && !in_length_)
            variables_.push_back(variable);
        return value;
    }

    /// Whether it is a length, or one over a length, or a product with one as a factor.
    bool has_length(const Expr& expression, bool is_inverse) {
        const Expr& value = resolve(expression);
        const std::string_view name = function_of(value);
        if (is_inverse ? name == "rsqrt" : name == "sqrt" || name == "length" || name == "distance" || name == "hypot")
            return llvm::any_of(cast<CallExpr>(value).arguments(),
                                [&](const Expr* each) { return !each->isEvaluatable(functions_.ast()); });
        if (name == "recip")
            return has_length(*cast<CallExpr>(value).getArg(0), !is_inverse);
        if (const auto [one, divisor] = operands(value, BO_Div); one != nullptr)
            return one->isEvaluatable(functions_.ast()) && has_length(*divisor, !is_inverse);
        const auto [left, right] = operands(value, BO_Mul);
        return left != nullptr && has_length(*left, is_inverse) && has_length(*right, is_inverse);
    }

    bool is_normalised(const Expr& value) {
        const llvm::SaveAndRestore<bool> inside(in_length_, true);
        const auto scales = [&](const Expr* scaled, const Expr* length, bool is_inverse) {
            return scaled != nullptr && !scaled->isEvaluatable(functions_.ast()) && has_length(*length, is_inverse);
        };
        const auto [dividend, divisor] = operands(value, BO_Div);
        const auto [left, right] = operands(value, BO_Mul);
        return scales(dividend, divisor, false) || scales(left, right, true) || scales(right, left, true);
    }

    bool is_unit(const Expr& vector) {
        const llvm::SaveAndRestore<bool> inside(in_length_, true);
        const Expr& value = resolve(vector);
        return function_of(value) == "normalize" || is_normalised(value);
    }

    Functions& functions_;
    const FunctionDecl& function_;
    const Body& body_;
    std::vector<const VarDecl*> variables_;
    bool in_length_ = false;
    int steps_ = 0;
};

void check_call(Lint& lint, const FunctionDecl& function, const CallExpr& call) {
    static const Strings arcs = words("acos acospi asin asinpi");
    static const Strings roots = words("sqrt rsqrt log log2 log10");
    const std::string_view name = function_of(call);
    const bool is_arc = contains(arcs, name);
    if (!is_arc && !contains(roots, name))
        return;
    auto& functions = lint.shared<Functions>();
    Formulas formulas(functions, function);
    const Expr& argument = *call.getArg(0);
    if (!(is_arc ? formulas.is_cosine(argument) || formulas.is_dot(argument)
                 : formulas.may_cancel_below_zero(argument)) ||
        formulas.is_tested_at(call) || !functions.is_reachable(function, call))
        return;
    Finding& finding =
        lint.report(call.getExprLoc(), fmt::format("rounding can take this argument {}, and {} then gives NaN",
                                                   is_arc ? "past 1 or -1" : "below 0", builtin_name(call)));
    finding.hint = is_arc ? "pass it through clamp(x, -1.0f, 1.0f)" : "pass it through fmax(x, 0.0f)";
    if (const Expr& source = functions.body(function).source_of(argument); &source != argument.IgnoreParenCasts())
        lint.note(finding, source.getBeginLoc(), "it is computed here");
}

void check(Lint& lint) {
    auto& functions = lint.shared<Functions>();
    for (const FunctionDecl* function : functions.live()) {
        for (const CallExpr* call : functions.body(*function).calls) {
            if (call->getNumArgs() == 1)
                check_call(lint, *function, *call);
        }
    }
}

const Rule rule("math-domain", {on_flow(check)});

} // namespace
} // namespace clport::math_domain_rule
