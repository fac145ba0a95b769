#include "backends/clang/layout/host_parse.hpp"

#include "backends/clang/layout/stand_ins.hpp"
#include "model/programs/host_abi.hpp"
#include "platform/files/files.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>

namespace clport {
namespace {

bool is_this_machine(const std::string& abi) {
    const llvm::Triple ours(LLVM_HOST_TRIPLE);
    const llvm::Triple theirs(host_abi_triple(abi));
    return ours.getArch() == theirs.getArch() && ours.getOS() == theirs.getOS();
}

/// Whether a folder holds a C or C++ library's own headers, as /usr/include does.
bool holds_standard_library(const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(words("stdio.h cstdio bits/wordsize.h bits/c++config.h"),
                               [&](const std::string& header) { return fs::exists(folder / header, ignored); });
}

/// The folders that a compiler on this machine searches by itself.
Strings system_folders(HostLanguage language) {
    const std::string resources = fs::path(resource_headers()).parent_path();
    clang::CreateInvocationOptions options;
    options.Diags = new clang::DiagnosticsEngine(new clang::DiagnosticIDs, new clang::DiagnosticOptions,
                                                 new clang::IgnoringDiagConsumer);
    const auto invocation = clang::createInvocation(
        {"/usr/bin/clang", "-resource-dir", resources.c_str(), "-x", language == HostLanguage::c ? "c" : "c++", "-"},
        options);
    Strings folders;
    for (std::size_t i = 0; invocation && i < invocation->getHeaderSearchOpts().UserEntries.size(); ++i)
        folders.push_back(fs::weakly_canonical(invocation->getHeaderSearchOpts().UserEntries[i].Path));
    return folders;
}

/// What the compiler's driver would tell the front end about the ABI.
void set_abi(ParseInput& input, const llvm::Triple& triple) {
    append(input.arguments, {"-triple", triple.str()});
    if (triple.isWindowsMSVCEnvironment()) {
        append(input.arguments, {"-fms-extensions", "-fms-compatibility", "-fms-compatibility-version=19.30"});
        // cl.exe defines none of these. With them, cl_platform.h would align vectors, which under MSVC it does not.
        append(input.options.macros, {"-U__SSE__", "-U__SSE2__", "-U__MMX__", "-U__clang__"});
    } else {
        input.arguments.emplace_back("-fgnuc-version=4.2.1");
    }
    if (triple.isWindowsGNUEnvironment())
        input.arguments.emplace_back("-mms-bitfields");
    if (triple.isOSLinux() && !triple.isX86())
        input.arguments.emplace_back("-fno-signed-char");
    if (!triple.isX86() || triple.isOSWindows())
        std::erase(input.arguments, "-malign-double");
}

void set_language(ParseInput& input, const HostFlags& flags, HostLanguage language) {
    std::string standard = language == HostLanguage::c ? "gnu17" : "gnu++20";
    if (!flags.standard.empty() && contains(flags.standard, "++") == (language == HostLanguage::cpp))
        standard = flags.standard;
    append(input.arguments, {"-x", language == HostLanguage::c ? "c" : "c++", "-std=" + standard, "-w"});
    if (language == HostLanguage::cpp)
        append(input.arguments, {"-fexceptions", "-fcxx-exceptions"});
}

std::string include_line(const std::string& file) {
    return contains(file, "\"") ? fmt::format("#include <{}>\n", file) : fmt::format("#include \"{}\"\n", file);
}

} // namespace

std::vector<Reading> readings_for(const std::string& file, const HostFlags& flags, const std::string& abi) {
    const std::string extension = fs::path(file).extension();
    const bool is_c = flags.language ? flags.language == HostLanguage::c : extension == ".c";
    std::vector<HostLanguage> languages{is_c ? HostLanguage::c : HostLanguage::cpp};
    if (!is_among(extension, ".c .cc .cpp .cxx .C"))
        languages.push_back(is_c ? HostLanguage::cpp : HostLanguage::c);
    std::vector<Reading> readings;
    for (const HostLanguage language : languages)
        append(readings, {{language, Library::stand_ins}, {language, Library::all_stand_ins}});
    for (const HostLanguage language : languages) {
        if (is_this_machine(abi))
            readings.push_back({language, Library::this_machine});
    }
    return readings;
}

ParseInput host_input(const std::string& file, const HostFlags& flags, const std::string& abi, Reading reading,
                      const std::string& epilogue) {
    ParseInput input{.arguments = flags.arguments, .options = {.include = flags.options.include}};
    set_abi(input, llvm::Triple(host_abi_triple(abi)));
    set_language(input, flags, reading.language);
    append(input.options.macros, flags.options.macros);
    std::erase_if(input.options.include, holds_standard_library);
    for (const std::string& folder : flags.last_folders) {
        if (!holds_standard_library(folder))
            append(input.arguments, {"-idirafter", folder});
    }
    input.headers = stand_in_headers();
    if (reading.library == Library::this_machine) {
        append(input.options.include, system_folders(reading.language));
        std::erase_if(input.headers, [](const auto& header) { return !contains(header.first, "CL/"); });
    } else {
        input.arguments.emplace_back("-ffreestanding");
    }
    std::string text = reading.library == Library::all_stand_ins ? include_line(all_stand_ins_header) : "";
    for (const std::string& forced : flags.forced_includes)
        text += include_line(forced);
    append_segment(input.source, "", text + include_line(file) + epilogue);
    return input;
}

} // namespace clport
