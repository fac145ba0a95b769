#include "cli/settings_arguments.hpp"
#include "tools/lsp/server.hpp"

#include <iostream>

namespace clport {
namespace {

Action declare_lsp(Arguments& arguments) {
    const auto settings = std::make_shared<Settings>();
    declare_build_arguments(arguments, *settings);
    declare_host_arguments(arguments, *settings);
    arguments.option("--baseline", "FILE", settings->baseline, "Hide the findings that this baseline holds");
    arguments.flag("--advice", settings->advice, "Also show advice");
    arguments.action("--no-simulate", "Do not simulate on save, and so run none of a project's code",
                     [settings] { settings->simulate = false; });
    arguments.action("--stdio", "Changes nothing; some editors pass it", [] {});
    arguments.each("--clientProcessId", "ID", "Changes nothing; the server ends with its input",
                   [](const std::string&) {});
    return [settings] { return lsp::serve_editor(*settings, version(), std::cin, std::cout); };
}

const CommandRegistration lsp_registration("lsp", "Serve an editor, on standard input and output",
                                           {"clport lsp", "clport lsp --target apple-m1 --advice"}, declare_lsp);

} // namespace
} // namespace clport
