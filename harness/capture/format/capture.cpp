#include "capture/format/capture.hpp"

#include "model/json.hpp"
#include "platform/patterns.hpp"
#include "support/hash.hpp"

namespace clport {

CLPORT_DEFINE_JSON(CaptureSettings, kernels, excluded, launches, keeps_smallest, max_bytes)
CLPORT_DEFINE_JSON(CapturedFile, path, content)
CLPORT_DEFINE_JSON(CapturedUnit, source, options, include, headers, embedded)
CLPORT_DEFINE_JSON(CapturedDevice, name, platform, driver_version, extensions, address_bits)
CLPORT_DEFINE_JSON(CapturedProgram, id, serial, units, link_options, is_part, made_from, working_folder, executable,
                   device)
CLPORT_DEFINE_JSON(CapturedKernel, program, name)
CLPORT_DEFINE_JSON(CapturedImage, type, channel_order, channel_type, region)
CLPORT_DEFINE_JSON(CapturedMemory, root, origin, size, image, before, after)
CLPORT_DEFINE_JSON(CapturedSampler, normalized, addressing, filter)
CLPORT_DEFINE_JSON(CapturedArgument, size, bytes, memory, sampler)
CLPORT_DEFINE_JSON(CapturedLaunch, serial, kernel, device, global, local, offset, arguments, memories, obstacle)

namespace {

constexpr std::uintmax_t max_record_size = std::uintmax_t{1} << 30;

/// CBOR, unlike JSON text, keeps bytes that are not UTF-8.
std::string encode(const Json& record) {
    std::string bytes;
    Json::to_cbor(record, bytes);
    return bytes;
}

template <class Record>
Record load(const fs::path& file) {
    return Json::from_cbor(read_bytes(file, max_record_size)).get<Record>();
}

template <class Record>
std::vector<Record> load_all(const fs::path& folder, std::string_view extension, auto order) {
    std::vector<Record> records;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        if (file.extension() == extension)
            records.push_back(load<Record>(file));
    }
    std::sort(records.begin(), records.end(), [&](const Record& a, const Record& b) { return a.*order < b.*order; });
    return records;
}

/// A process that outlives `clport record` must not bring the folder back.
void save(const fs::path& file, std::string_view bytes) {
    if (fs::exists(file.parent_path()))
        write_atomically(file, bytes);
}

std::string launch_name(const CapturedLaunch& launch) {
    return std::to_string(launch.serial) + ".launch";
}

} // namespace

bool CaptureSettings::excludes(const std::string& kernel) const {
    return std::ranges::any_of(excluded,
                               [&](const std::string& pattern) { return matches_wildcards(pattern, kernel); });
}

bool CaptureSettings::chooses(const std::string& kernel) const {
    return !excludes(kernel) && (kernels.empty() || std::ranges::any_of(kernels, [&](const std::string& pattern) {
                                     return matches_wildcards(pattern, kernel);
                                 }));
}

std::uint64_t size_of(const CapturedLaunch& launch) {
    std::uint64_t size = 1;
    for (const std::size_t side : launch.global)
        size *= side;
    if (size == 0)
        return UINT64_MAX;
    for (const CapturedMemory& memory : launch.memories)
        size += memory.size;
    return size;
}

fs::path Capture::data_file(const CapturedLaunch& launch) const {
    return folder_ / (launch_name(launch) + ".data");
}

void Capture::store(const CaptureSettings& settings) const {
    save(folder_ / "settings", encode(settings));
}

void Capture::store(CapturedProgram& program) const {
    program.id =
        hash_of(encode(Json::array({program.units, program.link_options, program.is_part, program.made_from})));
    if (const fs::path file = folder_ / (program.id + ".program"); !fs::exists(file))
        save(file, encode(program));
}

void Capture::store(const CapturedKernel& kernel) const {
    save(folder_ / (hash_of(kernel.program + kernel.name) + ".kernel"), encode(kernel));
}

void Capture::store(const CapturedLaunch& launch) const {
    save(folder_ / launch_name(launch), encode(launch));
}

void Capture::discard(const CapturedLaunch& launch) const {
    fs::remove(folder_ / launch_name(launch));
    fs::remove(data_file(launch));
}

void Capture::store_binary(std::string_view binary, const std::string& program) const {
    save(folder_ / (hash_of(binary) + ".binary"), program);
}

std::optional<CapturedProgram> Capture::program_of_binary(std::string_view binary) const {
    const fs::path file = folder_ / (hash_of(binary) + ".binary");
    if (!fs::exists(file))
        return std::nullopt;
    return load<CapturedProgram>(folder_ / (read_bytes(file) + ".program"));
}

void Capture::store_build_failure(const std::string& program) const {
    save(folder_ / (program + ".failed"), "");
}

bool Capture::failed_to_build(const std::string& program) const {
    return fs::exists(folder_ / (program + ".failed"));
}

CaptureSettings Capture::settings() const {
    return load<CaptureSettings>(folder_ / "settings");
}

std::vector<CapturedProgram> Capture::programs() const {
    return load_all<CapturedProgram>(folder_, ".program", &CapturedProgram::serial);
}

std::vector<CapturedLaunch> Capture::launches() const {
    return load_all<CapturedLaunch>(folder_, ".launch", &CapturedLaunch::serial);
}

std::vector<CapturedKernel> Capture::kernels() const {
    return load_all<CapturedKernel>(folder_, ".kernel", &CapturedKernel::name);
}

} // namespace clport
