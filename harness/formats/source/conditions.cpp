#include "formats/source/conditions.hpp"

namespace clport {
namespace {

using Truth = std::optional<bool>;

const Strings opencl_macros = words("__OPENCL_VERSION__ __OPENCL_C_VERSION__ CL_VERSION_1_0");

/// Those of the host's compilers, of other kernel languages, and of editors.
const Strings foreign_macros =
    words("__cplusplus __CUDACC__ __CUDA_ARCH__ __CUDACC_RTC__ __NVCC__ __HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ "
          "__METAL_VERSION__ __METAL__ __METAL_MACOS__ __SYCL_DEVICE_ONLY__ SYCL_LANGUAGE_VERSION _MSC_VER __MINGW32__ "
          "__INTELLISENSE__ __JETBRAINS_IDE__ __CLION_IDE__ __CDT_PARSER__ __OPENCL_CPP_VERSION__");

/// Evaluates `!`, `&&`, `||`, `defined` and lone numbers. Any other operation is unknown.
class PartialEvaluation {
public:
    PartialEvaluation(std::span<const CToken> tokens, bool is_opencl) : tokens_(tokens), is_opencl_(is_opencl) {}

    Truth of_directive() {
        const std::string_view name = take();
        if (name.ends_with("ndef"))
            return negated(is_defined(take()));
        return name.ends_with("def") ? is_defined(take()) : chain("||", 0);
    }

private:
    static constexpr int deepest = 64;

    static Truth negated(Truth truth) { return truth ? Truth(!*truth) : truth; }
    std::string_view peek() const { return at_ < tokens_.size() ? tokens_[at_].text : ""; }
    std::string_view take() { return at_ < tokens_.size() ? tokens_[at_++].text : ""; }

    Truth is_defined(std::string_view name) const {
        if (contains(opencl_macros, name) && (is_opencl_ || name.starts_with("__")))
            return is_opencl_;
        return is_opencl_ && contains(foreign_macros, name) ? Truth(false) : std::nullopt;
    }

    Truth chain(std::string_view connective, int depth) {
        const bool deciding = connective == "||";
        Truth result = !deciding;
        for (bool is_first = true; is_first || peek() == connective; is_first = false) {
            at_ += is_first ? 0 : 1;
            const Truth next = deciding ? chain("&&", depth) : operand(depth);
            if (result != deciding && next != !deciding)
                result = next;
        }
        return result;
    }

    Truth operand(int depth) {
        Truth result = depth < deepest ? primary(depth + 1) : std::nullopt;
        for (int open = 0; at_ < tokens_.size() && (open > 0 || (peek() != "&&" && peek() != "||" && peek() != ")"));) {
            const std::string_view passed = take();
            open += passed == "(" ? 1 : passed == ")" ? -1 : 0;
            result.reset();
        }
        return result;
    }

    Truth primary(int depth) {
        const std::string_view first = take();
        if (first == "!")
            return depth < deepest ? negated(primary(depth + 1)) : std::nullopt;
        if (first == "(") {
            const Truth inner = chain("||", depth);
            take();
            return inner;
        }
        if (first == "defined") {
            const bool is_enclosed = peek() == "(";
            at_ += is_enclosed ? 1 : 0;
            const Truth result = is_defined(take());
            at_ += is_enclosed ? 1 : 0;
            return result;
        }
        if (first == "0" || first == "false" || first == "1" || first == "true")
            return first == "1" || first == "true";
        return is_defined(first);
    }

    std::span<const CToken> tokens_;
    std::size_t at_ = 0;
    bool is_opencl_;
};

} // namespace

std::optional<bool> holds_in_opencl(std::span<const CToken> directive) {
    return PartialEvaluation(directive, true).of_directive();
}

bool holds_only_in_opencl(std::span<const CToken> directive) {
    return holds_in_opencl(directive) != false && PartialEvaluation(directive, false).of_directive() == false;
}

} // namespace clport
