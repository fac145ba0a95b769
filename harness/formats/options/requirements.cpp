#include "formats/options/requirements.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

const Strings language_requirements{"c>=1.0", "c>=1.1", "c>=1.2", "c>=2.0", "c>=3.0"};

void check_alternative(const TomlValue& value, const std::string& name) {
    const bool is_feature = name.starts_with("cl_") || name.starts_with("cles_") || name.starts_with("__opencl_c_");
    if ((is_feature && std::ranges::all_of(name, is_identifier_character)) || name == "images" ||
        contains(language_requirements, name))
        return;
    value.fail(fmt::format("'{}' is no requirement: write an extension such as cl_khr_fp64, a feature such as "
                           "__opencl_c_generic_address_space, images, or a version such as c>=2.0",
                           name));
}

} // namespace

Strings read_requirements(const TomlValue& table, std::string_view key, std::vector<StatedText>& stated) {
    Strings requirements;
    for (const TomlValue& value : table.list(key)) {
        Strings alternatives;
        for (const std::string& alternative : split(value.string(), '|')) {
            alternatives.push_back(replace_all(replace_all(std::string(trim(alternative)), " >=", ">="), ">= ", ">="));
            check_alternative(value, alternatives.back());
            stated.push_back({alternatives.back(), value.place()});
        }
        add_once(requirements, join(alternatives, "|"));
    }
    return requirements;
}

} // namespace clport
