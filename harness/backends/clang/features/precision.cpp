#include "backends/clang/features/precision.hpp"

#include "backends/clang/ast.hpp"
#include "backends/clang/features/doubles.hpp"
#include "backends/clang/parsing/dialect.hpp"

#include <clang/AST/Expr.h>

#include <cmath>

namespace clport {
namespace {

using namespace clang;

/// These are as well conditioned in floats as arithmetic is.
const Strings tame_functions =
    words("fabs fmin fmax min max clamp copysign sqrt rsqrt cbrt hypot sin cos atan atan2 tanh radians degrees");

/// These overflow early or magnify an error, so they may only be the last step.
const Strings wild_functions = words("exp exp2 exp10 pow powr pown log log2 log10 tan asin acos sinh cosh mad fma mix");

/// What happens in one stretch of arithmetic that is done in doubles.
struct Calculation {
    std::vector<const FloatingLiteral*> constants;
    int operations = 0;
    bool has_sum = false;
    bool has_integer = false;
    bool is_hazardous = false;
};

bool is_exact_as_float(double value) {
    return std::abs(value) < 1e38 && static_cast<float>(value) == value;
}

class CalculationReader {
public:
    explicit CalculationReader(const ASTContext& ast) : ast_(ast) {}

    Calculation calculation;

    /// Gives whether the value may have lost digits that a difference would bring to the front.
    bool read(const Expr& written, bool is_last) {
        const Expr& expression = *written.IgnoreParens();
        if (const auto* literal = dyn_cast<FloatingLiteral>(&expression)) {
            calculation.constants.push_back(literal);
            return false;
        }
        if (const auto* cast = dyn_cast<ImplicitCastExpr>(&expression);
            cast != nullptr && !is_double(cast->getSubExpr()->getType())) {
            read_promoted(*cast->getSubExpr());
            return false;
        }
        if (const auto* unary = dyn_cast<UnaryOperator>(&expression); unary != nullptr && unary->isArithmeticOp())
            return read(*unary->getSubExpr(), is_last);
        if (const auto* choice = dyn_cast<ConditionalOperator>(&expression))
            return std::max(read(*choice->getTrueExpr(), is_last), read(*choice->getFalseExpr(), is_last));
        if (const auto* binary = dyn_cast<BinaryOperator>(&expression);
            binary != nullptr && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) {
            const bool left = read(*binary->getLHS(), false);
            const bool right = read(*binary->getRHS(), false);
            return operate(binary->getOpcode(), left || right,
                           is_negative(*binary->getLHS()) || is_negative(*binary->getRHS()));
        }
        if (const auto* call = dyn_cast<CallExpr>(&expression))
            return read_call(*call, is_last);
        calculation.is_hazardous = true;
        for (const Stmt* child : expression.children()) {
            if (const auto* part = dyn_cast_or_null<Expr>(child); part != nullptr && is_double(part->getType()))
                read(*part, false);
        }
        return true;
    }

    bool operate(BinaryOperatorKind kind, bool has_rounded_operand, bool has_negative_operand) {
        const bool is_sum = kind == BO_Add || kind == BO_Sub;
        ++calculation.operations;
        calculation.has_sum |= is_sum;
        calculation.is_hazardous |= is_sum && has_rounded_operand && (kind == BO_Sub || has_negative_operand);
        return is_sum || has_rounded_operand;
    }

    /// A float holds integers only up to 2^24.
    void read_promoted(const Expr& operand) {
        const Expr& bare = *operand.IgnoreParenImpCasts();
        if (!bare.getType()->isIntegerType() || ast_.getTypeSize(bare.getType()) <= 16)
            return;
        const std::optional<std::int64_t> known = constant_integer(bare, ast_);
        calculation.has_integer |= !known || std::abs(static_cast<double>(*known)) > 1e4;
    }

private:
    static bool is_negative(const Expr& operand) {
        const auto* unary = dyn_cast<UnaryOperator>(operand.IgnoreParenImpCasts());
        return unary != nullptr && unary->getOpcode() == UO_Minus;
    }

    bool read_call(const CallExpr& call, bool is_last) {
        bool has_rounded_argument = false;
        for (const Expr* argument : call.arguments()) {
            if (is_double(argument->getType()))
                has_rounded_argument |= read(*argument, false);
        }
        const std::string_view name = builtin_name(call);
        const bool is_constant = llvm::all_of(call.arguments(), [&](const Expr* argument) {
            Expr::EvalResult value;
            return argument->EvaluateAsRValue(value, ast_) && value.Val.isFloat() &&
                   std::abs(value.Val.getFloat().convertToDouble()) <= 10;
        });
        ++calculation.operations;
        calculation.is_hazardous |=
            !contains(tame_functions, name) &&
            !(contains(wild_functions, name) && (is_constant || (is_last && !has_rounded_argument)));
        return true;
    }

    const ASTContext& ast_;
};

/// Several steps can overflow or cancel on the way, unless all their constants are of an everyday size.
bool is_safe_in_floats(const Calculation& calculation) {
    const bool is_one_step = calculation.operations <= 1;
    const auto is_in_range = [&](const FloatingLiteral* constant) {
        const double size = std::abs(constant->getValueAsApproximateDouble());
        return size == 0 || (is_one_step ? size >= 1.2e-38 && size <= 3.4e38 : size >= 1e-4 && size <= 1e4);
    };
    const auto is_small = [](const FloatingLiteral* constant) {
        return std::abs(constant->getValueAsApproximateDouble()) <= 1e4;
    };
    const auto is_exact = [](const FloatingLiteral* constant) {
        return is_exact_as_float(constant->getValueAsApproximateDouble());
    };
    const bool adds_large = calculation.has_sum && !llvm::all_of(calculation.constants, is_small) &&
                            (calculation.has_integer || !llvm::all_of(calculation.constants, is_exact));
    return !calculation.is_hazardous && !adds_large && llvm::all_of(calculation.constants, is_in_range) &&
           !(calculation.has_integer && calculation.has_sum && !is_one_step);
}

class HazardFinder {
public:
    HazardFinder(const Parse& parse, std::vector<Place>& places) : parse_(parse), places_(places) {}

    void visit(const Stmt& user) {
        // Those that are doubles themselves are read with the calculation that they are part of.
        const auto* expression = dyn_cast<Expr>(&user);
        if (expression != nullptr && is_double(expression->getType()))
            return;
        for (const Stmt* child : user.children()) {
            if (const auto* value = dyn_cast_or_null<Expr>(child); value != nullptr && is_double(value->getType()))
                judge(*value, &user);
        }
    }

    void judge(const Expr& value, const Stmt* user) {
        CalculationReader reader(parse_.ast());
        const bool is_rounded = reader.read(value, !isa_and_nonnull<CompoundAssignOperator>(user));
        if (const auto* update = dyn_cast_or_null<CompoundAssignOperator>(user))
            reader.operate(BinaryOperator::getOpForCompoundAssignment(update->getOpcode()), is_rounded, false);
        if (is_safe_in_floats(reader.calculation) && is_harmless_use(user, reader.calculation))
            return;
        for (const FloatingLiteral* constant : reader.calculation.constants)
            places_.push_back(parse_.place(constant->getLocation()));
    }

private:
    /// A result that ends as a float keeps its last bits' error. One that is cut to an integer or compared turns that
    /// error into another value, unless there is none.
    static bool is_harmless_use(const Stmt* user, const Calculation& calculation) {
        const auto* result = dyn_cast_or_null<Expr>(user);
        const bool converts = isa_and_nonnull<CastExpr, CompoundAssignOperator>(user);
        if (converts && scalar_of(result->getType())->isRealFloatingType())
            return true;
        const auto* comparison = dyn_cast_or_null<BinaryOperator>(user);
        if (!converts && (comparison == nullptr || !comparison->isComparisonOp()))
            return false;
        // An integer that is compared with it becomes a float too.
        return calculation.operations == 0 &&
               llvm::all_of(calculation.constants,
                            [&](const FloatingLiteral* constant) {
                                const double value = constant->getValueAsApproximateDouble();
                                return is_exact_as_float(value) &&
                                       (converts || (std::abs(value) < 0x1p24 && has_plain_sides(*comparison)));
                            }) &&
               (!converts || !calculation.has_integer);
    }

    static bool has_plain_sides(const BinaryOperator& comparison) {
        return llvm::all_of(std::array{comparison.getLHS(), comparison.getRHS()}, [](const Expr* side) {
            const Expr* bare = side->IgnoreParenImpCasts();
            const auto* sign = dyn_cast<UnaryOperator>(bare);
            return !is_double(bare->getType()) ||
                   isa<FloatingLiteral>(sign != nullptr ? sign->getSubExpr()->IgnoreParens() : bare);
        });
    }

    const Parse& parse_;
    std::vector<Place>& places_;
};

} // namespace

LintAnswer precision_hazards(const Compilation& compilation) {
    const std::unique_ptr<Parse> parse = parse_program(compilation);
    LintAnswer answer{.parses = parse->first_error() == nullptr, .dependencies = parse->dependencies()};
    HazardFinder finder(*parse, answer.unsafe_to_fix);
    for (const clang::Decl* declaration : parse->ast().getTranslationUnitDecl()->decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        const clang::Stmt* code = variable != nullptr ? variable->getInit() : declaration->getBody();
        if (code == nullptr || is_builtin(*declaration))
            continue;
        if (variable != nullptr && is_double(variable->getInit()->getType()))
            finder.judge(*variable->getInit(), nullptr);
        for_each_node(*code, [&](const clang::Stmt& node) { finder.visit(node); });
    }
    return answer;
}

} // namespace clport
