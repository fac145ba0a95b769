#include "backends/clang/layout/host_lookup.hpp"

#include "backends/clang/ast.hpp"
#include "backends/clang/layout/describe.hpp"
#include "support/hash.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

namespace clport {
namespace {

using namespace clang;

bool is_instance(const std::string& name) {
    return contains(name, "<");
}

std::string alias_for(const std::string& instance) {
    return "clport_" + hash_of(instance);
}

/// Typedefs come first, since one may add an alignment to the struct of its name.
void add_types_named(const DeclContext& scope, std::string_view name, std::vector<const TypeDecl*>& found) {
    for (const Decl* declaration : scope.decls()) {
        if (declaration->isImplicit() || declaration->isTemplated() || declaration->isInStdNamespace() ||
            isa<ClassTemplateSpecializationDecl>(declaration))
            continue;
        if (isa<RecordDecl, TypedefNameDecl>(declaration) && name_of(*cast<TypeDecl>(declaration)) == name)
            found.insert(isa<RecordDecl>(declaration) ? found.end() : found.begin(), cast<TypeDecl>(declaration));
        if (const auto* inner = dyn_cast<DeclContext>(declaration))
            add_types_named(*inner, name, found);
    }
}

QualType type_of(const TypeDecl& declaration) {
    return declaration.getASTContext().getTypeDeclType(&declaration);
}

/// The declarations that `name` may mean, with a definition or an error. Asking instantiates a template.
std::vector<const TypeDecl*> candidates_for(const Parse& parse, const std::string& name) {
    std::vector<const TypeDecl*> found;
    add_types_named(*parse.ast().getTranslationUnitDecl(), split(name, ':').back(), found);
    std::erase_if(found, [&](const TypeDecl* declaration) {
        const QualType type = type_of(*declaration);
        const bool is_defined = parse.sema().isCompleteType(declaration->getLocation(), type) ||
                                (type->isRecordType() && type->getAsRecordDecl()->isInvalidDecl());
        return !is_defined || type->isPointerType() || !("::" + qualified_name(*declaration)).ends_with("::" + name);
    });
    return found;
}

FoundStruct describe(const Parse& parse, const TypeDecl& declaration) {
    FoundStruct found = describe_struct(parse, type_of(declaration));
    found.spelling = outside_spelling(declaration);
    found.layout.type_names = {qualified_name(declaration)};
    return found;
}

std::optional<FoundStruct> find_instance(const Parse& parse, const std::string& name) {
    const auto aliases = candidates_for(parse, alias_for(name));
    if (aliases.empty() || aliases.front()->isInvalidDecl())
        return std::nullopt;
    FoundStruct found = describe(parse, *aliases.front());
    found.spelling = name;
    found.layout.type_names = {name};
    return found;
}

FoundStruct only_one_of(const Parse& parse, const std::vector<const TypeDecl*>& scoped) {
    FoundStruct found = describe(parse, *scoped.front());
    found.is_scoped = true;
    for (const TypeDecl* other : scoped) {
        if (!parse.ast().hasSameType(type_of(*other), type_of(*scoped.front())))
            found.problem = fmt::format("the host has both {} and {}; name one in a [[program.pair]]",
                                        qualified_name(*scoped.front()), qualified_name(*other));
    }
    return found;
}

} // namespace

std::string instance_aliases(const std::vector<Strings>& wanted) {
    std::string text;
    for (const Strings& names : wanted) {
        for (const std::string& name : names) {
            if (is_instance(name))
                text += fmt::format("typedef {0} {1};\nenum {{ {1}_size = sizeof({1}) }};\n", name, alias_for(name));
        }
    }
    return text;
}

std::optional<FoundStruct> find_host_struct(const Parse& parse, const Strings& names) {
    std::vector<const TypeDecl*> scoped;
    for (const std::string& name : names) {
        if (is_instance(name))
            return find_instance(parse, name);
        const auto candidates = candidates_for(parse, name);
        for (const TypeDecl* candidate : candidates) {
            if (qualified_name(*candidate) == name && candidate->getParentFunctionOrMethod() == nullptr)
                return describe(parse, *candidate);
        }
        if (scoped.empty())
            scoped = candidates;
    }
    return scoped.empty() ? std::nullopt : std::optional(only_one_of(parse, scoped));
}

} // namespace clport
