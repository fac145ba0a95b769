#include <llvm/Support/Compiler.h>

#if LLVM_ADDRESS_SANITIZER_BUILD
/// LLVM's allocators are inline. Our copies would poison memory that the copies in Clang's library, which is not
/// instrumented, then hand out without unpoisoning it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): AddressSanitizer's own hook
extern "C" const char* __asan_default_options() {
    return "allow_user_poisoning=0";
}
#endif
