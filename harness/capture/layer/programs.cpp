#include "capture/layer/objects.hpp"

#include "capture/format/header_search.hpp"
#include "platform/installation.hpp"
#include "support/hash.hpp"

#include <cstring>

namespace clport {
namespace {

struct ProgramState {
    /// Only for a program that was made from source.
    std::optional<std::string> source;
    /// As last built; its id is empty until then.
    CapturedProgram built;
};

using Programs = Tracked<cl_program, ProgramState>;

std::string text_of(const char* text) {
    return text != nullptr ? text : "";
}

void store(CapturedProgram& program, cl_context context, const cl_device_id* devices) {
    std::error_code unknown;
    program.serial = recorder().tally.next_serial();
    program.working_folder = fs::current_path(unknown).string();
    program.executable = own_executable().string();
    program.device = describe_device(
        devices != nullptr ? devices[0]
                           : query_list<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES).at(0));
    recorder().capture.store(program);
}

cl_program create_with_source(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                              cl_int* status) {
    cl_program program = driver.clCreateProgramWithSource(context, count, strings, lengths, status);
    if (program == nullptr)
        return program;
    attempt([&] {
        std::string source;
        for (cl_uint i = 0; i < count; ++i) {
            // A length often counts the terminator too.
            const bool has_length = lengths != nullptr && lengths[i] != 0;
            source.append(strings[i], has_length ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
        }
        Programs::all().add(program, {.source = std::move(source)});
    });
    return program;
}

/// `content` only tells such programs apart.
void add_without_source(cl_program program, cl_context context, std::string_view made_from, std::string_view content) {
    CapturedProgram captured{.link_options = hash_of(content), .made_from = std::string(made_from)};
    store(captured, context, nullptr);
    Programs::all().add(program, {.built = std::move(captured)});
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices, const size_t* lengths,
                              const unsigned char** binaries, cl_int* statuses, cl_int* status) {
    cl_program program = driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, status);
    if (program == nullptr)
        return program;
    attempt([&] {
        const std::string_view binary(reinterpret_cast<const char*>(binaries[0]), lengths[0]);
        if (auto known = recorder().capture.program_of_binary(binary))
            Programs::all().add(program, {.built = std::move(*known)});
        else
            add_without_source(program, context, made_from_binary, binary);
    });
    return program;
}

cl_program create_with_il(cl_context context, const void* il, size_t length, cl_int* status) {
    cl_program program = driver.clCreateProgramWithIL(context, il, length, status);
    if (program != nullptr)
        attempt([&] { add_without_source(program, context, "SPIR-V", {static_cast<const char*>(il), length}); });
    return program;
}

cl_program create_with_built_ins(cl_context context, cl_uint count, const cl_device_id* devices, const char* names,
                                 cl_int* status) {
    cl_program program = driver.clCreateProgramWithBuiltInKernels(context, count, devices, names, status);
    if (program != nullptr)
        attempt([&] { add_without_source(program, context, "built-in kernels", names); });
    return program;
}

cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void* value, size_t* size) {
    const cl_int status = driver.clGetProgramInfo(program, name, room, value, size);
    if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr)
        return status;
    attempt([&] {
        const std::string id = program_id(program);
        const auto sizes = query_list<size_t>(driver.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
        for (std::size_t i = 0; i < std::min(sizes.size(), room / sizeof(char*)) && !id.empty(); ++i) {
            if (const char* binary = static_cast<char**>(value)[i])
                recorder().capture.store_binary({binary, sizes[i]}, id);
        }
    });
    return status;
}

/// Runs before the driver's compiler, which may crash, and while the application's temporary headers still exist.
void note_build(cl_program program, const cl_device_id* devices, CapturedUnit unit, bool is_part) {
    ProgramState* const state = Programs::all().find(program);
    if (state == nullptr || !state->source)
        return;
    unit.source = *state->source;
    capture_headers(unit, fs::current_path());
    state->built = {.units = {std::move(unit)}, .is_part = is_part};
    store(state->built, query<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT), devices);
}

cl_int note_outcome(const std::string& id, cl_int status) {
    if (status != CL_SUCCESS && !id.empty())
        attempt([&] { recorder().capture.store_build_failure(id); });
    return status;
}

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// Calls `build` after `note`. A call that the driver turns down, as while kernels exist, leaves the last build in
/// force.
cl_int noted_build(cl_program program, const auto& note, const auto& build) {
    ProgramState* const state = Programs::all().find(program);
    CapturedProgram earlier;
    attempt([&] {
        earlier = state != nullptr ? state->built : earlier;
        note();
    });
    const std::string id = program_id(program);
    const cl_int status = build();
    if (status == CL_INVALID_OPERATION && state != nullptr && !earlier.id.empty())
        state->built = std::move(earlier);
    return status == CL_INVALID_OPERATION ? status : note_outcome(id, status);
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options, Notify notify,
                     void* data) {
    return noted_build(
        program, [&] { note_build(program, count != 0 ? devices : nullptr, {.options = text_of(options)}, false); },
        [&] { return driver.clBuildProgram(program, count, devices, options, notify, data); });
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint header_count, const cl_program* headers, const char** names, Notify notify, void* data) {
    const auto note = [&] {
        CapturedUnit unit{.options = text_of(options)};
        for (cl_uint i = 0; i < header_count && headers != nullptr && names != nullptr; ++i) {
            if (const ProgramState* header = Programs::all().find(headers[i]); header != nullptr && header->source)
                unit.embedded.push_back({text_of(names[i]), *header->source});
        }
        note_build(program, count != 0 ? devices : nullptr, std::move(unit), true);
    };
    return noted_build(program, note, [&] {
        return driver.clCompileProgram(program, count, devices, options, header_count, headers, names, notify, data);
    });
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint part_count, const cl_program* parts, Notify notify, void* data, cl_int* status_out) {
    CapturedProgram linked;
    attempt([&] {
        linked.link_options = text_of(options);
        linked.is_part = contains(linked.link_options, "-create-library");
        for (cl_uint i = 0; i < part_count && parts != nullptr; ++i) {
            const ProgramState* part = Programs::all().find(parts[i]);
            if (part == nullptr || !part->built.made_from.empty())
                linked.made_from = part != nullptr ? part->built.made_from : std::string(made_from_binary);
            else
                append(linked.units, part->built.units);
        }
        store(linked, context, count != 0 ? devices : nullptr);
    });
    cl_int status = CL_SUCCESS;
    cl_program program =
        driver.clLinkProgram(context, count, devices, options, part_count, parts, notify, data, &status);
    note_outcome(linked.id, status);
    if (program != nullptr)
        attempt([&] { Programs::all().add(program, {.built = std::move(linked)}); });
    if (status_out != nullptr)
        *status_out = status;
    return program;
}

} // namespace

std::string program_id(cl_program program) {
    const ProgramState* state = Programs::all().find(program);
    return state != nullptr ? state->built.id : "";
}

bool has_source(cl_program program) {
    const ProgramState* state = Programs::all().find(program);
    return state != nullptr && !state->built.id.empty() && state->built.made_from.empty();
}

void hook_programs(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = create_with_source;
    table.clCreateProgramWithBinary = create_with_binary;
    table.clCreateProgramWithIL = create_with_il;
    table.clCreateProgramWithBuiltInKernels = create_with_built_ins;
    table.clGetProgramInfo = get_program_info;
    table.clBuildProgram = build_program;
    table.clCompileProgram = compile_program;
    table.clLinkProgram = link_program;
    Programs::hook_references<&cl_icd_dispatch::clRetainProgram, &cl_icd_dispatch::clReleaseProgram, driver>(table);
}

} // namespace clport
