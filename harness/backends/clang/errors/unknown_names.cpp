#include "backends/clang/errors/unknown_names.hpp"

#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/written_text.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace clport {
namespace {

constexpr int deepest_trace = 4;
constexpr std::size_t longest_part = 64;

bool is_spelled_as_macro(std::string_view name) {
    return llvm::any_of(name, llvm::isAlpha) && llvm::StringRef(name).upper() == name;
}

bool is_capital(char letter) {
    return 'A' <= letter && letter <= 'Z';
}

bool is_defined(const Lint& lint, std::string_view name) {
    return lint.parse().preprocessor().isMacroDefined(name);
}

/// Two neighbours swapped, or one character too many or too few. Another character in one place is as often a sibling,
/// such as TILE_M beside TILE_N, as is another end or number.
bool is_slip_of(std::string_view name, std::string_view known) {
    if (name == known || std::min(name.size(), known.size()) < 4)
        return false;
    const auto same = static_cast<std::size_t>(
        std::mismatch(name.begin(), name.end(), known.begin(), known.end()).first - name.begin());
    const std::string_view rest = name.substr(same);
    const std::string_view other = known.substr(same);
    if (same == 0 || rest.empty() || other.empty() || llvm::isDigit(rest[0]) || llvm::isDigit(other[0]))
        return false;
    const bool is_swap = rest.size() > 1 && other.size() > 1 && rest[0] == other[1] && rest[1] == other[0] &&
                         rest.substr(2) == other.substr(2);
    return is_swap || rest.substr(1) == other || rest == other.substr(1);
}

void add_lack(Lint& lint, const Strings& tested, Lack& lack, Strings& features, int depth);

/// Whether `name` is declared in a branch that was not taken for want of something, which is then added.
bool trace(Lint& lint, std::string_view name, Lack& lack, Strings& features, int depth) {
    WrittenText& text = lint.shared<WrittenText>();
    const auto found = text.declarations().find(name);
    if (found == text.declarations().end() || depth == deepest_trace)
        return false;
    bool is_traced = false;
    for (const clang::SourceLocation location : found->second) {
        for (Strings tested : text.tests_around(location)) {
            std::erase_if(tested, [&](const std::string& macro) { return macro == name || is_defined(lint, macro); });
            add_lack(lint, tested, lack, features, depth + 1);
            if (!tested.empty()) {
                is_traced = true;
                break;
            }
        }
    }
    return is_traced;
}

void add_lack(Lint& lint, const Strings& tested, Lack& lack, Strings& features, int depth) {
    for (const std::string& name : tested) {
        if (is_defined(lint, name))
            continue;
        if (is_feature_macro(name))
            add_once(features, name);
        else if (name == "__IMAGE_SUPPORT__")
            add_once(features, "__opencl_c_images");
        else if (!name.starts_with("__") && !trace(lint, name, lack, features, depth))
            add_once(lack.macros, name);
    }
}

Lack with_requirement(Lack lack, const Strings& features) {
    if (lack.macros.empty())
        lack.requirement = join(features, "|");
    return lack;
}

} // namespace

Lack lack_of_branch(Lint& lint, clang::SourceLocation location) {
    for (const Strings& tested : lint.shared<WrittenText>().tests_around(location)) {
        Lack lack;
        Strings features;
        add_lack(lint, tested, lack, features, 0);
        if (lack = with_requirement(lack, features); !lack.empty())
            return lack;
        if (contains(tested, "__OPENCL_C_VERSION__") || contains(tested, "__OPENCL_VERSION__"))
            return {{}, !lint.has_version(120) ? "c>=1.2" : !lint.has_version(200) ? "c>=2.0" : "c>=3.0"};
    }
    return {};
}

Lack lack_of_name(Lint& lint, const std::string& name, clang::SourceLocation use, std::size_t functions) {
    WrittenText& text = lint.shared<WrittenText>();
    const auto found = text.declarations().find(name);
    if (found != text.declarations().end() && found->second != std::vector{use}) {
        // One that is declared in code that was read is only out of scope, or lost to an earlier error.
        const bool is_in_branches = llvm::all_of(found->second, [&](clang::SourceLocation each) {
            return text.is_conditional(each) && (text.is_left_out(each) || is_spelled_as_macro(name));
        });
        Lack lack;
        Strings features;
        if (is_in_branches)
            trace(lint, name, lack, features, 0);
        return with_requirement(lack, features);
    }
    if (text.is_tested(name))
        return {{name}, {}};
    if (!foreign_name_hint(name).empty() || !name_meant(lint, name).empty())
        return {};
    const bool is_shared_value = functions > 1 && text.word_near(use, 1).text != "(";
    return is_spelled_as_macro(name) || is_used_as_type(lint, use) || is_shared_value ? Lack{{name}, {}} : Lack{};
}

Strings undefined_parts(Lint& lint, std::string_view name, clang::SourceLocation use) {
    const clang::SourceManager& sources = lint.parse().sources();
    Strings parts;
    if (!use.isMacroID() || !sources.isWrittenInScratchSpace(sources.getSpellingLoc(use)))
        return parts;
    const auto is_part = [&](std::string_view part) {
        return part.size() < name.size() && llvm::isAlpha(part.front()) && part.back() != '_' &&
               is_spelled_as_macro(part) && !is_defined(lint, part) && lint.shared<WrittenText>().mentions(part);
    };
    for (std::string_view rest = name; !rest.empty();) {
        std::string_view part = rest.substr(0, longest_part);
        while (!part.empty() && !is_part(part))
            part.remove_suffix(1);
        if (!part.empty())
            parts.emplace_back(part);
        else // No part starts in the middle of a run of capitals.
            part = llvm::StringRef(rest).take_while(is_capital);
        rest.remove_prefix(std::max<std::size_t>(part.size(), 1));
    }
    return parts;
}

bool is_unknown_macro(Lint& lint, std::string_view name) {
    if (name.size() < 2 || !is_spelled_as_macro(name) || is_defined(lint, name))
        return false;
    return !lint.shared<WrittenText>().declarations().contains(name) || contains(name, "_");
}

bool is_used_as_type(Lint& lint, clang::SourceLocation use) {
    WrittenText& text = lint.shared<WrittenText>();
    const WrittenText::Word next = text.word_near(use, 1);
    const std::string_view before = text.word_near(use, -1).text;
    if (next.text == "*")
        return may_precede_type(before) || text.word_near(use, 2).text == ")";
    // The next word of a macro's last is on another line, and has nothing to do with it.
    return next.is_name && lint.parse().place(next.location).line == lint.parse().place(use).line;
}

std::string name_meant(Lint& lint, const std::string& name) {
    static const Strings common =
        words("float float2 float3 float4 float8 float16 double uint uchar ushort ulong short "
              "char long size_t void const unsigned kernel global local __kernel __global "
              "__local __constant return CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE barrier "
              "get_global_id get_local_id get_group_id get_local_size get_global_size");
    for (const auto& [known, places] : lint.shared<WrittenText>().declarations()) {
        if (is_slip_of(name, known))
            return std::string(known);
    }
    const auto found =
        std::find_if(common.begin(), common.end(), [&](const std::string& known) { return is_slip_of(name, known); });
    return found == common.end() ? "" : *found;
}

std::string builtin_form_hint(const std::string& name) {
    static const llvm::Regex family("^(vload|vstore|convert_|as_|native_|half_|fast_|atomic_|atom_|(read|write)_image|"
                                    "get_(global|local|group|image)_|(sub|work)_group_)");
    if (!family.match(name) || is_standard_name(name))
        return {};
    const std::string unaligned = replace_all(name, "a_half", "_half");
    const std::string unsaturated = replace_all(name, "_sat", "");
    const std::string unrounded = name.substr(0, name.rfind("_rt"));
    const std::string precise = name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_")
                                    ? name.substr(name.find('_') + 1)
                                    : name;
    for (const std::string& form : {unaligned, unsaturated, unrounded, precise}) {
        if (is_standard_name(form))
            return "OpenCL C has no such form of this built-in: write " + form;
    }
    return "OpenCL C has no such built-in: check the name, its type and its width, or define it first";
}

std::string foreign_name_hint(std::string_view name) {
    const auto matches = [&](const char* pattern) {
        static std::map<const char*, llvm::Regex> compiled;
        return compiled.try_emplace(pattern, pattern).first->second.match(name);
    };
    if (matches("^u?int(8|16|32|64)_t$"))
        return "OpenCL C has no <stdint.h>: char, short, int and long are 8, 16, 32 and 64 bits wide";
    if (matches("^(U?INT(8|16|32|64)_(MAX|MIN|C)|SIZE_MAX|U?LLONG_M(AX|IN))$"))
        return "OpenCL C has no <stdint.h>: write UINT_MAX, LONG_MAX or their like";
    if (matches("^((FLT|DBL|LDBL)_[A-Z_]+|M_[A-Z0-9_]+[fl])$"))
        return "this constant is C's alone: write FLT_MIN, M_PI_F or their like";
    if (name.ends_with('f') && has_builtin_function(fullest_dialect(), name.substr(0, name.size() - 1)))
        return "OpenCL C overloads its functions: write " + std::string(name.substr(0, name.size() - 1));
    if (matches(
            "^(mem(cpy|set|cmp|move)|str(len|cpy|cmp)|malloc|calloc|free|s?rand|RAND_MAX|assert|exit|abort|offsetof)$"))
        return "OpenCL C has no C library: define it in the program";
    if (name == "asm")
        return "this compiler knows it only as __asm";
    if (matches("^((thread|block)Idx|(block|grid)Dim|__syncthreads|__(global|device|shared)__|make_[a-z]+[234])$"))
        return "this is CUDA: write OpenCL C's counterpart";
    return {};
}

} // namespace clport
