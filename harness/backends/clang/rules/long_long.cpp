#include "backends/clang/rule.hpp"

#include <fmt/format.h>

namespace clport::long_long_rule {
namespace {

using namespace clang;

bool is_reserved(const Type& type) {
    return type.isSpecificBuiltinType(BuiltinType::LongLong) || type.isSpecificBuiltinType(BuiltinType::ULongLong) ||
           type.isSpecificBuiltinType(BuiltinType::LongDouble);
}

void check_type(Lint& lint, const TypeLoc& type) {
    if (!type.getAs<BuiltinTypeLoc>() || !is_reserved(*type.getTypePtr()))
        return;
    lint.report(type.getBeginLoc(),
                fmt::format("{} is reserved in OpenCL C: compilers refuse it, or disagree on its size",
                            type_name(type.getType())),
                Basis::own_words)
        .hint = type.getType()->isIntegerType() ? "write long or ulong, which have 64 bits" : "write double or float";
}

void check_integer(Lint& lint, const IntegerLiteral& literal) {
    if (!is_reserved(*literal.getType()))
        return;
    const std::string text = lint.parse().spelling(literal.getLocation());
    const std::size_t suffix = lower(text).rfind("ll");
    const std::string repaired = suffix == std::string::npos ? text + "U" : std::string(text).erase(suffix, 1);
    Finding& finding = lint.report(literal.getLocation(),
                                   text + " is a long long, which OpenCL C reserves: compilers "
                                          "refuse it, or give it 128 bits",
                                   Basis::own_words);
    finding.hint = "write " + repaired;
}

void check_floating(Lint& lint, const FloatingLiteral& literal) {
    if (is_reserved(*literal.getType()))
        lint.report(literal.getLocation(),
                    lint.parse().spelling(literal.getLocation()) + " is a long double, which OpenCL C reserves",
                    Basis::own_words)
            .hint = "write f in place of the L";
}

const Rule rule("long-long", {on(check_type), on(check_integer), on(check_floating)});

} // namespace
} // namespace clport::long_long_rule
