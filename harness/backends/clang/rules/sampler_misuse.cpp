#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/origins.hpp"

#include <fmt/format.h>

namespace clport::sampler_misuse_rule {
namespace {

using namespace clang;

// The bits of a sampler, as Clang's header defines them.
constexpr std::int64_t normalized_coordinates = 0x1;
constexpr std::int64_t addressing_bits = 0xe;
constexpr std::int64_t address_repeat = 0x6;
constexpr std::int64_t filter_linear = 0x20;

struct Misuse {
    std::string what;
    const char* hint;
};

std::optional<Misuse> misuse_of(std::int64_t sampler, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    const bool has_integer_coordinates = scalar_of(call.getArg(2)->getType())->isIntegerType();
    const bool is_normalized = (sampler & normalized_coordinates) != 0;
    if ((sampler & filter_linear) != 0 && scalar_of(call.getType())->isIntegerType())
        return Misuse{fmt::format("{} with CLK_FILTER_LINEAR", name), "write CLK_FILTER_NEAREST"};
    if ((sampler & filter_linear) != 0 && has_integer_coordinates)
        return Misuse{"CLK_FILTER_LINEAR with integer coordinates",
                      "pass float coordinates, or write CLK_FILTER_NEAREST"};
    if (is_normalized && has_integer_coordinates)
        return Misuse{"CLK_NORMALIZED_COORDS_TRUE with integer coordinates", "write CLK_NORMALIZED_COORDS_FALSE"};
    if ((sampler & addressing_bits) >= address_repeat && !is_normalized)
        return Misuse{"repeating addresses without CLK_NORMALIZED_COORDS_TRUE",
                      "normalise the coordinates, or wrap them in the kernel"};
    return std::nullopt;
}

void check_read(Lint& lint, const CallExpr& call) {
    if (call.getNumArgs() < 3 || !call.getArg(1)->getType()->isSamplerT() ||
        !builtin_name(call).starts_with("read_image"))
        return;
    for (const Origin& origin : origins_of(lint, *call.getArg(1))) {
        const std::optional<std::int64_t> sampler = constant_integer(*origin.expression, lint.ast());
        if (const std::optional<Misuse> misuse = sampler ? misuse_of(*sampler, call) : std::nullopt) {
            Finding& finding = lint.report(call.getExprLoc(), "the result of " + misuse->what +
                                                                  " is undefined, and differs between devices");
            finding.hint = misuse->hint;
            lint.note(finding, origin.expression->getBeginLoc(), "the sampler is set here");
        }
    }
}

bool check_error(Lint& lint, const ClangDiagnostic& error) {
    return report_as_worded(lint, error,
                            "write __constant sampler_t NAME = FLAGS at program scope, or pass it to the kernel");
}

const Rule rule("sampler-misuse",
                {on(check_read),
                 on_diagnostics({diag::err_opencl_nonconst_global_sampler, diag::err_wrong_sampler_addressspace,
                                 diag::err_sampler_argument_required, diag::err_sampler_initializer_not_integer},
                                check_error)});

} // namespace
} // namespace clport::sampler_misuse_rule
