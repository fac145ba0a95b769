#include "tools/record/recorded_case.hpp"

#include "formats/toml/toml_file.hpp"
#include "tools/record/recorded_program.hpp"
#include "tools/record/recorded_values.hpp"

#include <fmt/ranges.h>

namespace clport {
namespace {

constexpr std::string_view tolerance_advice =
    "# What the recording device gave. A float passes within `ulp` or within `abs`; integers must be equal.\n";
constexpr std::string_view bytes_advice =
    "# These bytes must be equal. If they are floats, add: type = \"float\", ulp = 64\n";

bool overlap(const CapturedMemory& a, const CapturedMemory& b) {
    return a.root == b.root && a.origin < b.origin + b.size && b.origin < a.origin + a.size;
}

/// Writes one launch's arguments and expectations.
class CaseWriter {
public:
    CaseWriter(const CapturedLaunch& launch, const Signature& kernel, std::string_view data, const DataWriter& write)
        : launch_(launch), parameters_(kernel.parameters), stored_floats_(builtin_type(kernel.stored_floats)),
          data_(data), write_(write) {}

    /// Throws CannotReplay.
    void check() const {
        if (data_.at(inputs_read_at) == 0)
            throw CannotReplay("it had not begun when the application ended, or an event called it off");
        for (std::size_t i = 0; i < parameters_.size(); ++i)
            check_argument(i);
    }

    std::string arguments() {
        std::string text;
        for (std::size_t i = 0; i < parameters_.size(); ++i)
            text += line(i, argument(i));
        return text + wholes_;
    }

    std::string expectations() {
        std::string text;
        std::set<std::size_t> expected;
        for (std::size_t i = 0; i < parameters_.size(); ++i) {
            const bool is_writable = !parameters_[i].is_read_only && parameters_[i].kind != ParameterKind::constant;
            if (memory_of(i) == nullptr || !is_writable || !expected.insert(*launch_.arguments[i].memory).second)
                continue;
            if (!stored_floats_ && changed_untyped_bytes(i))
                text += bytes_advice;
            text += line(i, expectation(i));
        }
        return text;
    }

private:
    std::string name_of(std::size_t i) const {
        return parameters_[i].name.empty() ? std::to_string(i) : parameters_[i].name;
    }

    std::string line(std::size_t i, const std::string& value) const {
        const std::string name = name_of(i);
        return fmt::format("{} = {}\n", plain_name(name) == name ? name : toml_string(name), value);
    }

    const CapturedMemory* memory_of(std::size_t i) const {
        const ParameterKind kind = parameters_[i].kind;
        const bool takes_memory =
            kind == ParameterKind::global || kind == ParameterKind::constant || kind == ParameterKind::image;
        return takes_memory && i < launch_.arguments.size() && launch_.arguments[i].memory
                   ? &launch_.memories[*launch_.arguments[i].memory]
                   : nullptr;
    }

    void check_argument(std::size_t i) const {
        const auto refuse = [&](std::string_view why) {
            throw CannotReplay(fmt::format("its argument {} {}", name_of(i), why));
        };
        const ParameterKind kind = parameters_[i].kind;
        if (kind == ParameterKind::other)
            refuse(fmt::format("has the type {}, which a case cannot pass", parameters_[i].spelling));
        if (i >= launch_.arguments.size() || launch_.arguments[i].size == 0)
            refuse("was set through an extension, or not at all");
        const CapturedArgument& argument = launch_.arguments[i];
        const bool is_null = argument.bytes.find_first_not_of('\0') == std::string::npos;
        if (kind != ParameterKind::value && !is_null && !argument.memory && !argument.sampler)
            refuse("was made through an extension");
        const CapturedMemory* const memory = memory_of(i);
        if ((kind == ParameterKind::image) != (memory != nullptr && memory->image) ||
            (kind == ParameterKind::sampler && !argument.sampler))
            refuse("is not of its parameter's kind");
        if (kind == ParameterKind::sampler)
            sampler_text(*argument.sampler);
        if (kind == ParameterKind::image) {
            image_of(*memory->image);
            const auto shares = [&](const CapturedMemory& other) {
                return &other != memory && overlap(other, *memory);
            };
            if (std::ranges::any_of(launch_.memories, shares))
                refuse("is an image that shares its memory with another argument");
        }
    }

    std::string argument(std::size_t i) {
        const CapturedArgument& given = launch_.arguments[i];
        const ValueType& type = parameters_[i].type;
        if (parameters_[i].kind == ParameterKind::value)
            return value_text(given.bytes, type);
        if (parameters_[i].kind == ParameterKind::sampler)
            return sampler_text(*given.sampler);
        if (parameters_[i].kind == ParameterKind::local) {
            return type.size != 0 && given.size % type.size == 0
                       ? fmt::format("{{ count = {} }}", given.size / type.size)
                       : fmt::format("{{ type = \"uchar\", count = {} }}", given.size);
        }
        return memory_of(i) != nullptr ? memory_argument(i, *memory_of(i)) : "{ null = true }";
    }

    std::string memory_argument(std::size_t i, const CapturedMemory& memory) {
        const std::vector<const CapturedMemory*> group = overlapping(memory);
        if (group.size() > 1)
            return range_argument(i, memory, group);
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (memory_of(earlier) == &memory && element_of(earlier).name == element_of(i).name)
                return toml_string(name_of(earlier));
            if (memory_of(earlier) == &memory)
                return range_text(i, name_of(earlier), 0, memory.size);
        }
        const std::string image = memory.image ? image_text(image_of(*memory.image)) + ", " : "";
        return fmt::format("{{ {}{} }}", image, stored(name_of(i) + ".before", before(memory), element_of(i)));
    }

    /// All that share bytes with `memory`, directly or through others, by their origins.
    std::vector<const CapturedMemory*> overlapping(const CapturedMemory& memory) const {
        std::vector<const CapturedMemory*> group{&memory};
        for (std::size_t next = 0; next < group.size(); ++next) {
            for (const CapturedMemory& other : launch_.memories) {
                if (overlap(other, *group[next]))
                    add_once(group, &other);
            }
        }
        std::ranges::sort(group, {}, [](const CapturedMemory* one) { return std::pair(one->origin, one); });
        return group;
    }

    std::string range_argument(std::size_t i, const CapturedMemory& memory,
                               const std::vector<const CapturedMemory*>& group) {
        const std::size_t start = group.front()->origin;
        // No parameter's name holds a hyphen.
        const auto [whole, is_new] = whole_names_.try_emplace(group.front(), "parent-of-" + plain_name(name_of(i)));
        if (is_new) {
            std::string bytes;
            for (const CapturedMemory* part : group) {
                bytes.resize(std::max(bytes.size(), part->origin - start + part->size));
                bytes.replace(part->origin - start, part->size, before(*part));
            }
            wholes_ += fmt::format("{} = {{ {} }}\n", whole->second, stored(whole->second + ".before", bytes, {}));
        }
        return range_text(i, whole->second, memory.origin - start, memory.size);
    }

    std::string range_text(std::size_t i, const std::string& whole, std::size_t offset, std::size_t size) const {
        const std::size_t element_size = parameters_[i].type.size;
        return fmt::format("{{ within = {}, byte_offset = {}, {}count = {} }}", toml_string(whole), offset,
                           element_size == 0 ? "type = \"uchar\", " : "",
                           size / std::max<std::size_t>(element_size, 1));
    }

    /// Whether the launch changed a buffer whose parameter, such as a `void *` or a `char *`, tells nothing of its
    /// type.
    bool changed_untyped_bytes(std::size_t i) const {
        const CapturedMemory& memory = *memory_of(i);
        return !memory.image && parameters_[i].type.size <= 1 && before(memory) != after(memory);
    }

    std::string expectation(std::size_t i) {
        const CapturedMemory& memory = *memory_of(i);
        const bool holds_floats = stored_floats_ && changed_untyped_bytes(i);
        const ValueType type = holds_floats ? *stored_floats_ : element_of(i);
        std::string_view bytes = after(memory);
        if ((holds_floats || is_range(i)) && type.size != 0)
            bytes.remove_suffix(bytes.size() % type.size);
        // Devices may round either way when they store a normalised channel.
        const std::string channel = memory.image ? image_of(*memory.image).channel : "";
        const bool is_rounded = channel.ends_with("NORM_INT8") || channel.ends_with("NORM_INT16");
        return fmt::format("{{ {}{}{} }}", stored(name_of(i) + ".after", bytes, type),
                           holds_floats ? ", type = " + toml_string(type.name) : "",
                           is_rounded ? ", abs = 1" : tolerance_text(before(memory), bytes, type));
    }

    bool is_range(std::size_t i) const {
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (memory_of(earlier) == memory_of(i))
                return element_of(earlier).name != element_of(i).name;
        }
        return overlapping(*memory_of(i)).size() > 1;
    }

    ValueType element_of(std::size_t i) const {
        const CapturedMemory& memory = *memory_of(i);
        return memory.image ? builtin_type(pixel_type(image_of(*memory.image))).value_or(ValueType())
                            : parameters_[i].type;
    }

    std::string_view before(const CapturedMemory& memory) const { return data_.substr(memory.before, memory.size); }
    std::string_view after(const CapturedMemory& memory) const { return data_.substr(memory.after, memory.size); }

    std::string stored(const std::string& name, std::string_view bytes, const ValueType& type) {
        const std::string file = write_(unique_name(plain_name(name), file_names_) + ".npy", npy_of(bytes, type));
        return fmt::format("{} = {}", is_plain(type) ? "file" : "bytes", toml_string(file));
    }

    const CapturedLaunch& launch_;
    const std::vector<Parameter>& parameters_;
    std::optional<ValueType> stored_floats_;
    std::string_view data_;
    const DataWriter& write_;
    /// The lines of the buffers that overlapping arguments are ranges of, and their names by their first range.
    std::string wholes_;
    std::map<const CapturedMemory*, std::string> whole_names_;
    std::set<std::string> file_names_;
};

} // namespace

std::string RecordedCase::text() const {
    std::string text = heading;
    if (!skip.empty())
        text += fmt::format("skip = {}\n", toml_string(printable(skip)));
    if (expectations.empty() && (skip.empty() || !arguments.empty()))
        text += "only_runs = true\n";
    if (!arguments.empty())
        text += "\n[args]\n" + arguments;
    if (!expectations.empty())
        text += fmt::format("\n{}[expect]\n{}", tolerance_advice, expectations);
    return text;
}

RecordedCase case_heading(const CapturedLaunch& launch, const std::string& program) {
    std::string text = fmt::format("program = {}\nkernel = {}\nglobal = [{}]\n", toml_string(program),
                                   toml_string(launch.kernel.name), fmt::join(launch.global, ", "));
    if (!launch.local.empty())
        text += fmt::format("local = [{}]\n", fmt::join(launch.local, ", "));
    if (std::ranges::any_of(launch.offset, [](std::size_t offset) { return offset != 0; }))
        text += fmt::format("offset = [{}]\n", fmt::join(launch.offset, ", "));
    const CapturedDevice& device = launch.device;
    text += fmt::format(
        "recorded_on = {}\n",
        toml_string(printable(fmt::format("{} ({} {})", device.name, device.platform, device.driver_version))));
    const bool is_empty = contains(launch.global, 0U) && launch.obstacle.empty();
    return {.heading = text, .skip = is_empty ? "it has no work-items" : launch.obstacle};
}

void add_data(RecordedCase& recorded, const CapturedLaunch& launch, const Signature& kernel, std::string_view data,
              const DataWriter& write) {
    CaseWriter writer(launch, kernel, data, write);
    writer.check();
    recorded.arguments = writer.arguments();
    if (data.at(outputs_read_at) != 0)
        recorded.expectations = writer.expectations();
    else
        recorded.skip = "the application ended before the launch did, so only its inputs are known";
}

} // namespace clport
