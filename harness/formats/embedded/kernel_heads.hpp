#pragma once

// Tells OpenCL C from other text, by its tokens.

#include "formats/embedded/tokens.hpp"

namespace clport::embedded {

struct KernelHead {
    /// A view into the text. It may hold holes.
    std::string_view name;
    /// False where the text ends before the body, as one does that a generator adds to.
    bool has_body = false;
};

/// The kernels that the text defines; none in CUDA, Metal, a shader or prose.
std::vector<KernelHead> kernel_heads(std::string_view text);

/// A quick test of a host's source, which may err towards yes, of whether a string in it holds a kernel.
bool may_hold_kernel(std::string_view file_text);

/// Whether the text could be a part of a program, and is no message, name or option.
bool looks_like_code(std::string_view text);

/// Whether each bracket and each #if is closed.
bool is_balanced(std::string_view text);

} // namespace clport::embedded
