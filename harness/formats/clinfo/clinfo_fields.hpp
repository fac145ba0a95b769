#pragma once

// The first half of reading clinfo's output: from any of its formats to one list of fields.

#include <string>
#include <string_view>
#include <vector>

namespace clport {

enum class ClinfoKey {
    /// What follows belongs to another device than what came before.
    next_device,
    name,
    board_name,
    vendor,
    type,
    profile,
    version,
    c_version,
    all_c_versions,
    features,
    extensions,
    half_support,
    double_support,
    address_bits,
    images,
    /// This and the rest are numbers.
    local_mem_size,
    max_constant_buffer_size,
    max_constant_args,
    max_work_group_size,
    max_parameter_size,
};

struct ClinfoField {
    ClinfoKey key = ClinfoKey::next_device;
    /// As printed, with the lines that continue it.
    std::string value;
    /// The text ends inside the value, which may or may not be complete.
    bool may_be_cut = false;
};

/// The fields of clinfo's plain and raw output and of AMD's clinfo, wherever they stand in `text`.
std::vector<ClinfoField> clinfo_text_fields(std::string_view text);

/// The fields of `clinfo --json`, which may be cut short or have a driver's messages in it.
std::vector<ClinfoField> clinfo_json_fields(std::string_view text);

} // namespace clport
