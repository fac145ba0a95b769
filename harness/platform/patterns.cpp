#include "platform/patterns.hpp"

#include <fnmatch.h>
#include <regex.h>

#include <stdexcept>

namespace clport {

bool matches_wildcards(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

bool matches_regex(const std::string& pattern, const std::string& text) {
    regex_t expression;
    if (regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
        throw std::runtime_error("'" + pattern + "' is no regular expression");
    const bool matches = regexec(&expression, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&expression);
    return matches;
}

} // namespace clport
