#include "formats/clinfo/clinfo_fields.hpp"

#include "model/json.hpp"
#include "support/text.hpp"

#include <cctype>
#include <span>

namespace clport {
namespace {

using Key = ClinfoKey;

struct Label {
    std::string_view text;
    Key key;
};

constexpr Label raw_labels[]{{"CL_DEVICE_NAME", Key::name},
                             {"CL_DEVICE_VENDOR", Key::vendor},
                             {"CL_DEVICE_TYPE", Key::type},
                             {"CL_DEVICE_PROFILE", Key::profile},
                             {"CL_DEVICE_VERSION", Key::version},
                             {"CL_DEVICE_OPENCL_C_VERSION", Key::c_version},
                             {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", Key::all_c_versions},
                             {"CL_DEVICE_OPENCL_C_FEATURES", Key::features},
                             {"CL_DEVICE_EXTENSIONS", Key::extensions},
                             {"CL_DEVICE_ADDRESS_BITS", Key::address_bits},
                             {"CL_DEVICE_IMAGE_SUPPORT", Key::images},
                             {"CL_DEVICE_LOCAL_MEM_SIZE", Key::local_mem_size},
                             {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", Key::max_constant_buffer_size},
                             {"CL_DEVICE_MAX_CONSTANT_ARGS", Key::max_constant_args},
                             {"CL_DEVICE_MAX_WORK_GROUP_SIZE", Key::max_work_group_size},
                             {"CL_DEVICE_MAX_PARAMETER_SIZE", Key::max_parameter_size},
                             {"CL_PLATFORM_NAME", Key::next_device}};

constexpr Label plain_labels[]{{"Device Name", Key::name},
                               {"Device Vendor", Key::vendor},
                               {"Device Type", Key::type},
                               {"Device Profile", Key::profile},
                               {"Device Version", Key::version},
                               {"Device OpenCL C Version", Key::c_version},
                               {"Device OpenCL C version", Key::c_version},
                               {"Device OpenCL C all versions", Key::all_c_versions},
                               {"Device OpenCL C features", Key::features},
                               {"Device Extensions", Key::extensions},
                               {"Half-precision Floating-point support", Key::half_support},
                               {"Double-precision Floating-point support", Key::double_support},
                               {"Address bits", Key::address_bits},
                               {"Image support", Key::images},
                               {"Local memory size", Key::local_mem_size},
                               {"Max constant buffer size", Key::max_constant_buffer_size},
                               {"Constant buffer size", Key::max_constant_buffer_size},
                               {"Max number of constant args", Key::max_constant_args},
                               {"Max work group size", Key::max_work_group_size},
                               {"Max size of kernel argument", Key::max_parameter_size},
                               {"Platform Name", Key::next_device},
                               {"Number of devices", Key::next_device}};

/// Such words are everywhere in a bug report, so they count only inside a device of AMD's clinfo.
constexpr Label amd_labels[]{{"Name:", Key::name},       {"Board name:", Key::board_name},
                             {"Vendor:", Key::vendor},   {"Profile:", Key::profile},
                             {"Version:", Key::version}, {"Extensions:", Key::extensions}};

/// Other fields, whose labels begin with one of ours.
constexpr std::string_view longer_labels[]{"Device Vendor ID", "Device Extensions with", "Device Name ("};

std::string_view without_any(std::string_view text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
    return text.substr(0, text.find_last_not_of(characters) + 1);
}

/// A line without what clinfo --raw, a quotation, a list, a table, a comment or a log's clock put before it.
std::string_view without_margin(std::string_view line) {
    while (true) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t>|*+-#/;`"), line.size()));
        const std::string_view word = line.substr(0, line.find_first_of(" \t"));
        if (line.starts_with('[') && contains(line, "]"))
            line.remove_prefix(line.find(']') + 1);
        else if (contains(word, ":") && word.find_first_not_of("0123456789-:.TZ") == std::string_view::npos)
            line.remove_prefix(word.size());
        else
            return line;
    }
}

std::optional<ClinfoField> match(std::string_view line, std::span<const Label> labels) {
    for (const auto& [text, key] : labels) {
        if (line.starts_with(text) && (line.size() == text.size() || !is_identifier_character(line[text.size()])))
            return ClinfoField{key, std::string(without_any(line.substr(text.size()), " \t:=|*`"))};
    }
    return std::nullopt;
}

/// Adds a line that carries on a list, as clinfo or a narrow terminal broke it.
bool continue_list(ClinfoField& field, std::string_view line, bool after_space) {
    if (field.key == Key::extensions) {
        const auto is_plain = [](char c) { return is_identifier_character(c) || c == ' '; };
        if (!std::ranges::all_of(line, is_plain) || line.find_first_of("_0123456789") == std::string_view::npos ||
            std::isupper(static_cast<unsigned char>(line.front())) != 0)
            return false;
        field.value += after_space || line.starts_with("cl_") || line.starts_with("cles_") ? " " : "";
    } else if ((field.key == Key::features && line.starts_with("__opencl_c")) ||
               (field.key == Key::all_c_versions && line.starts_with("OpenCL C"))) {
        field.value += " ";
    } else {
        return false;
    }
    field.value += line;
    return true;
}

class TextReader {
public:
    void add(std::string_view whole_line, bool is_unfinished) {
        const std::string_view line = without_margin(whole_line);
        if (line.empty())
            return;
        const bool after_space = ended_in_space_ || whole_line.starts_with(' ');
        in_list_ = (in_list_ && continue_list(fields_.back(), line, after_space)) || add_field(line);
        ended_in_space_ = line.ends_with(' ');
        if (in_list_)
            fields_.back().may_be_cut = is_unfinished;
    }

    std::vector<ClinfoField> take() { return std::move(fields_); }

private:
    bool add_field(std::string_view line) {
        if (line.starts_with("clCreateContext") || line.starts_with("NULL platform"))
            in_context_trials_ = true;
        else if (line.starts_with("Number of") || line.starts_with("ICD loader") || line.starts_with("PLATFORMS"))
            in_context_trials_ = false;
        if (std::ranges::any_of(longer_labels, [&](std::string_view label) { return line.starts_with(label); }))
            return false;

        const bool was_in_amd_device = in_amd_device_;
        const auto plain = match(line, plain_labels);
        auto field = plain ? plain : match(line, raw_labels);
        if (plain && plain->key == Key::type && plain->value.starts_with("CL_DEVICE_TYPE_")) {
            fields_.emplace_back();
            in_amd_device_ = true;
        } else if (field) {
            if (field->key == Key::name || field->key == Key::next_device) {
                fields_.emplace_back();
                in_amd_device_ = false;
            }
        } else if (was_in_amd_device) {
            field = match(line, amd_labels);
            in_amd_device_ = !field || field->key != Key::extensions;
        }
        return field && keep(*field);
    }

    /// The trials at a dump's end name each device again and say nothing more of it, unlike a dump pasted after them.
    bool keep(const ClinfoField& field) {
        if (in_context_trials_ && (field.key == Key::name || field.key == Key::next_device)) {
            held_name_ = field;
            return false;
        }
        if (in_context_trials_ && held_name_)
            fields_.push_back(*held_name_);
        in_context_trials_ = false;
        held_name_.reset();
        fields_.push_back(field);
        return true;
    }

    std::vector<ClinfoField> fields_;
    std::optional<ClinfoField> held_name_;
    bool in_list_ = false;
    bool ended_in_space_ = false;
    bool in_amd_device_ = false;
    bool in_context_trials_ = false;
};

/// Where the JSON value at the start of `text` ends; npos if it is cut short.
std::size_t json_value_end(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (in_string && text[at] == '\\')
            ++at;
        else if (text[at] == '"')
            in_string = !in_string;
        else if (!in_string && (text[at] == '{' || text[at] == '['))
            ++depth;
        else if (!in_string && (text[at] == '}' || text[at] == ']' || (text[at] == ',' && depth == 0)) && depth-- == 0)
            return at;
    }
    return std::string_view::npos;
}

} // namespace

std::vector<ClinfoField> clinfo_text_fields(std::string_view text) {
    // Browsers turn runs of spaces into no-break spaces, and editors of Markdown escape underscores.
    std::string spaced = replace_all(replace_all(std::string(text), "\xC2\xA0", " "), "&nbsp;", " ");
    spaced = replace_all(std::move(spaced), "\\_", "_");
    TextReader reader;
    for (const std::string_view line : lines(spaced))
        reader.add(line, line.data() + line.size() == spaced.data() + spaced.size());
    return reader.take();
}

std::vector<ClinfoField> clinfo_json_fields(std::string_view text) {
    constexpr std::string_view key_start = "\"CL_DEVICE_";
    std::vector<ClinfoField> fields;
    for (std::size_t at = text.find(key_start); at != std::string_view::npos; at = text.find(key_start, at + 1)) {
        const std::size_t key_end = text.find('"', at + 1);
        const std::size_t colon =
            key_end == std::string_view::npos ? key_end : text.find_first_not_of(' ', key_end + 1);
        if (colon == std::string_view::npos || text[colon] != ':')
            continue;
        if (const std::size_t before = text.substr(0, at).find_last_not_of(" \t\r\n>");
            before != std::string_view::npos && text[before] == '{')
            fields.emplace_back();
        const auto field = match(text.substr(at + 1, key_end - at - 1), raw_labels);
        if (!field)
            continue;
        const std::size_t length = json_value_end(text.substr(colon + 1));
        if (length == std::string_view::npos)
            break;
        const std::string_view value = trim(text.substr(colon + 1, length));
        const Json decoded = value.starts_with('"') ? Json::parse(value, nullptr, false) : Json();
        fields.push_back({field->key, decoded.is_string() ? decoded.get<std::string>() : std::string(value)});
        at = colon + length;
    }
    return fields;
}

} // namespace clport
