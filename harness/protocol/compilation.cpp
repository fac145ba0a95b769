#include "model/compilation.hpp"

#include "model/json.hpp"

namespace clport {

std::string named_language(const Options& options) {
    constexpr std::string_view prefix = "-cl-std=cl";
    std::string version;
    for (const std::string& flag : options.flags) {
        if (lower(flag).starts_with(prefix))
            version = flag.substr(prefix.size());
    }
    return version;
}

CLPORT_DEFINE_JSON(Options, include, macros, flags)
CLPORT_DEFINE_JSON(Compilation, source, options, target, requirements)

} // namespace clport
