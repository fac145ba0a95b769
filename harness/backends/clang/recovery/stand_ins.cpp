#include "backends/clang/recovery/stand_ins.hpp"

#include "support/text.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

namespace clport {

using namespace clang;

namespace {

constexpr std::pair<StandIn, std::string_view> stand_in_names[]{
    {StandIn::value, "__clport_value"}, {StandIn::call, "__clport_call"}, {StandIn::barrier, "__clport_barrier"}};

Strings features_for(const std::string& floating_type) {
    return floating_type == "half" ? Strings{"cl_khr_fp16"} : Strings{"cl_khr_fp64", "__opencl_c_fp64"};
}

} // namespace

std::string name_of(StandIn function) {
    return std::string(
        std::ranges::find(stand_in_names, function, [](const auto& each) { return each.first; })->second);
}

StandIn stand_in_called(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || !callee->isVariadic())
        return StandIn::none;
    const auto* found =
        std::ranges::find(stand_in_names, name_of(*callee), [](const auto& each) { return each.second; });
    return found != std::end(stand_in_names) ? found->first : StandIn::none;
}

bool has_unknown_layout(QualType type) {
    const TagDecl* tag = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsTagDecl();
    if (const auto* record = dyn_cast_or_null<RecordDecl>(tag))
        return record->isInvalidDecl() || llvm::any_of(record->fields(), [](const FieldDecl* each) {
                   return has_unknown_layout(each->getType());
               });
    return tag != nullptr && name_of(*tag) == stand_in_type;
}

void declare_stand_in_types(CompilerInstance& compiler, const Strings& floating_types) {
    // The line marker makes the rest a system header.
    std::string text = fmt::format("\n# 1 \"<stand-ins>\" 3\ntypedef enum {0} {{ {1} = 4096, {1}_sign = -1 }} {0};\n",
                                   stand_in_type, stand_in_length);
    for (const std::string& type : floating_types) {
        const Strings features = features_for(type);
        // Literals must stay what they are on the target, or they would not go with vectors of float.
        if (type == "double" && !compiler.getTarget().getSupportedOpenCLOpts().lookup(features.front()))
            compiler.getLangOpts().SinglePrecisionConstants = 1;
        for (const std::string& feature : features)
            compiler.getTarget().getSupportedOpenCLOpts()[feature] = true;
        text += fmt::format("#pragma OPENCL EXTENSION {0} : enable\n#ifndef {0}\n", features.front());
        for (const int width : {2, 3, 4, 8, 16})
            text += fmt::format("typedef {0} {0}{1} __attribute__((ext_vector_type({1})));\n", type, width);
        text += "#endif\n";
    }
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines(preprocessor.getPredefines() + text);
}

void declare_stand_in_functions(Sema& sema, Strings names, const Strings& floating_types) {
    ASTContext& ast = sema.getASTContext();
    Preprocessor& preprocessor = sema.getPreprocessor();
    for (const auto& [function, name] : stand_in_names)
        names.emplace_back(name);
    FunctionProtoType::ExtProtoInfo any_arguments;
    any_arguments.Variadic = true;
    for (const std::string& name : names) {
        auto* function = FunctionDecl::Create(ast, ast.getTranslationUnitDecl(), {}, {}, &ast.Idents.get(name),
                                              ast.getFunctionType(ast.IntTy, {}, any_arguments), nullptr, SC_Extern);
        function->setImplicit();
        sema.PushOnScopeChains(function, sema.TUScope);
    }
    // Clang offers an overload if its feature's macro is defined when the function is first named.
    for (const std::string& type : floating_types) {
        for (const std::string& feature : features_for(type))
            preprocessor.appendDefMacroDirective(&ast.Idents.get(feature), preprocessor.AllocateMacroInfo({}));
    }
}

} // namespace clport
