#include "formats/clinfo/clinfo.hpp"

#include "formats/clinfo/clinfo_fields.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <set>

namespace clport {
namespace {

using Key = ClinfoKey;

/// OpenCL 1.1 and 1.2 demand these in every device's list.
const Strings required_extensions{"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                                  "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                                  "cl_khr_local_int32_extended_atomics"};

const Strings optional_extensions{
    "cl_khr_3d_image_writes",        "cl_khr_fp16",     "cl_khr_fp64", "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics", "cl_khr_subgroups"};

Strings identifiers(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return !is_identifier_character(c); }, ' ');
    return words(text);
}

std::optional<std::uint64_t> leading_number(std::string_view text) {
    const int base = text.starts_with("0x") ? 16 : 10;
    text.remove_prefix(base == 16 ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() ? std::optional(value) : std::nullopt;
}

bool is_elided(std::string_view text) {
    return contains(text, "...") || contains(text, "\xE2\x80\xA6");
}

/// A failed query prints as <...>, and the label of a vendor's variant of a field goes on with (AMD) or "per CU".
bool has_value(const ClinfoField& field) {
    if (field.value.starts_with('<') || field.value.starts_with("\"<"))
        return false;
    return field.key < Key::local_mem_size || leading_number(field.value).has_value();
}

/// The fields of one device.
class Description {
public:
    /// Refuses a field that contradicts an earlier one: the start of its device was left out.
    bool add(const ClinfoField& field) { return fields_.emplace(field.key, field).first->second.value == field.value; }

    bool is_named() const { return !text(Key::name).empty() || !text(Key::board_name).empty(); }
    std::size_t size() const { return fields_.size(); }

    std::string identity() const {
        std::string all;
        for (const auto& [key, field] : fields_)
            all += fmt::format("{}={}\n", static_cast<int>(key), field.value);
        return all;
    }

    Target target() const {
        Target target;
        target.name = printable(text(text(Key::name).empty() ? Key::board_name : Key::name));
        if (!text(Key::vendor).empty())
            target.vendor = printable(text(Key::vendor));
        target.type = only_one_of(Key::type, {"cpu", "gpu", "accelerator", "custom"});
        target.profile = only_one_of(Key::profile, {"full", "embedded"});
        if (const auto bits = only_one_of(Key::address_bits, {"32", "64"}))
            target.address_bits = std::stoi(*bits);
        if (const auto answer = only_one_of(Key::images, {"yes", "no", "true", "false"}))
            target.images = answer == "yes" || answer == "true";
        target.local_mem_size = limit(Key::local_mem_size);
        target.max_constant_buffer_size = limit(Key::max_constant_buffer_size);
        target.max_constant_args = limit(Key::max_constant_args);
        target.max_work_group_size = limit(Key::max_work_group_size);
        target.max_parameter_size = limit(Key::max_parameter_size);
        target.extensions = extensions();
        target.features = features();
        add_versions(target);
        return target;
    }

private:
    const ClinfoField* find(Key key) const {
        const auto found = fields_.find(key);
        return found != fields_.end() ? &found->second : nullptr;
    }

    std::string text(Key key) const { return find(key) != nullptr ? std::string(trim(find(key)->value)) : ""; }

    /// Nothing where the value has several of them, as the type of a simulator does.
    std::optional<std::string> only_one_of(Key key, Strings choices) const {
        const Strings parts = identifiers(replace_all(lower(text(key)), "_", " "));
        std::erase_if(choices, [&](const std::string& choice) { return !contains(parts, choice); });
        return choices.size() == 1 ? std::optional(choices.front()) : std::nullopt;
    }

    std::optional<std::uint64_t> limit(Key key) const {
        const std::string value = text(key);
        const auto number = leading_number(value);
        const bool ends_in_number = value.find_first_not_of("0123456789") == std::string::npos;
        // Real sizes are multiples of 64, and their first digits hardly ever are.
        if (number && ends_in_number && find(key)->may_be_cut && *number % 64 != 0)
            return std::nullopt;
        // Such as 49,152 or 1.5 GB, whose first digits are not the size.
        const std::size_t end = value.find_first_not_of("0123456789");
        if (!ends_in_number && contains(".,'", value.substr(end, 1)) && leading_number(value.substr(end + 1)))
            return std::nullopt;
        // Tools that imitate clinfo --raw give sizes with a unit.
        const Strings parts = words(lower(value));
        const std::string unit = parts.size() > 1 ? parts[1] : "";
        const unsigned shift = unit.starts_with('k') ? 10 : unit.starts_with('m') ? 20 : unit.starts_with('g') ? 30 : 0;
        return number ? std::optional(*number << shift) : std::nullopt;
    }

    /// Part of a list would blame programs for what the device has, so that counts as no list.
    std::optional<Strings> extensions() const {
        const ClinfoField* field = find(Key::extensions);
        if (field == nullptr || field->value.empty() || is_elided(field->value))
            return std::nullopt;
        Strings names;
        std::set<std::string> seen;
        for (const std::string& name : identifiers(field->value)) {
            if (name.starts_with("cl") && seen.insert(name).second)
                names.push_back(name);
        }
        return looks_whole(names, field->may_be_cut) ? std::optional(names) : std::nullopt;
    }

    /// A pager or an editor may cut a list and still end its line. Some drivers lack even the required extensions, so
    /// that is a sign only at the very end of the text.
    bool looks_whole(const Strings& names, bool is_at_end) const {
        Strings promised = identifiers(text(Key::half_support) + " " + text(Key::double_support));
        if (is_at_end)
            append(promised, required_extensions);
        const auto is_missing = [&](const std::string& name) {
            return name.starts_with("cl_") && !contains(names, name);
        };
        const auto was_cut = [&](const std::string& name) {
            return !names.empty() && name != names.back() && name.starts_with(names.back());
        };
        return std::ranges::none_of(promised, is_missing) && std::ranges::none_of(optional_extensions, was_cut) &&
               std::ranges::none_of(required_extensions, was_cut);
    }

    /// The list spans lines, so it is whole only if a field that clinfo prints after it is there too.
    std::optional<Strings> features() const {
        if (find(Key::features) == nullptr || find(Key::type) == nullptr || is_elided(text(Key::features)))
            return std::nullopt;
        Strings names = identifiers(text(Key::features));
        std::erase_if(names, [](const std::string& name) { return !name.starts_with("__opencl_c_"); });
        return names;
    }

    /// The first MAJOR.MINOR in a field.
    std::optional<std::string> version(Key key) const {
        const std::string value = text(key);
        const std::size_t at = value.find_first_of("123");
        if (at == std::string::npos || at + 2 >= value.size() || value[at + 1] != '.' ||
            !leading_number(value.substr(at + 2, 1)))
            return std::nullopt;
        return value.substr(at, 3);
    }

    void add_versions(Target& target) const {
        // OpenCL 2.1 and 2.2 have no language of their own, though some drivers claim one.
        if (const auto reported = version(Key::c_version))
            target.c_version =
                reported->starts_with('1') ? std::min<std::string>(*reported, "1.2") : reported->substr(0, 1) + ".0";
        // The specification has a driver compile its highest OpenCL C 1.x unless -cl-std names another.
        if (target.c_version > "1.2")
            target.default_c_version = "1.2";
        constexpr int major_shift = 22;
        for (const std::string& word : identifiers(text(Key::all_c_versions))) {
            const std::uint64_t major = leading_number(word).value_or(0) >> major_shift;
            if (const std::string name = fmt::format("{}.0", major);
                (major == 2 || major == 3) && name != target.c_version)
                add_once(target.other_c_versions, name);
        }
        if (const auto api = version(Key::version))
            target.defines.push_back(fmt::format("__OPENCL_VERSION__={}{}0", api->front(), api->back()));
    }

    std::map<Key, ClinfoField> fields_;
};

void add_devices(const std::vector<ClinfoField>& fields, std::vector<Description>& devices) {
    devices.emplace_back();
    for (const ClinfoField& field : fields) {
        if (field.key == Key::next_device) {
            if (devices.back().size() != 0)
                devices.emplace_back();
        } else if (has_value(field) && !devices.back().add(field)) {
            devices.emplace_back().add(field);
        }
    }
}

} // namespace

std::vector<Target> read_clinfo(std::string_view text) {
    std::vector<Description> devices;
    add_devices(clinfo_json_fields(text), devices);
    add_devices(clinfo_text_fields(text), devices);

    // Fields without a name are a stray piece, unless they are all that was pasted.
    constexpr std::size_t fewest_fields_without_name = 3;
    const bool any_named = std::ranges::any_of(devices, &Description::is_named);
    std::vector<Target> targets;
    std::set<std::string> seen;
    for (const Description& device : devices) {
        const bool counts = any_named ? device.is_named() : device.size() >= fewest_fields_without_name;
        if (counts && seen.insert(device.identity()).second)
            targets.push_back(device.target());
    }
    return targets;
}

} // namespace clport
