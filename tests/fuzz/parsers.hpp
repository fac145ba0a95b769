#pragma once

// The parsers that are fuzzed. Each takes any bytes, and may refuse them only in the way that its header documents.

#include "formats/clinfo/clinfo.hpp"
#include "formats/logs/driver_log.hpp"
#include "formats/logs/oclgrind_log.hpp"
#include "formats/piglit/piglit.hpp"
#include "support/error.hpp"
#include "values/npy.hpp"

#include <map>
#include <stdexcept>

namespace clport {

/// Gives whether the parser found anything in the bytes.
using FuzzedParser = bool (*)(std::string_view bytes);

inline const std::map<std::string, FuzzedParser> fuzzed_parsers{
    {"clinfo", [](std::string_view bytes) { return !read_clinfo(bytes).empty(); }},
    {"driver_log",
     [](std::string_view bytes) { return parse_driver_log(bytes).size() + parse_oclgrind_log(bytes).size() > 0; }},
    {"npy",
     [](std::string_view bytes) {
         try {
             return parse_npy_header(bytes).data_offset > 0;
         } catch (const std::invalid_argument&) {
             return false;
         }
     }},
    {"piglit",
     [](std::string_view bytes) {
         try {
             return parse_piglit_test(bytes, "/fuzz.cl").has_value() ||
                    parse_piglit_test(bytes, "/fuzz.program_test").has_value();
         } catch (const InputError&) {
             return false;
         }
     }},
};

} // namespace clport
