#include "cli/command.hpp"
#include "formats/project/project.hpp"
#include "output/terminal/terminal.hpp"
#include "tools/init/draft.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

int write_project(const Strings& folders) {
    if (folders.size() > 1)
        throw InputError("init takes one folder");
    const fs::path folder = normal_path(folders.empty() ? "." : folders.front());
    const fs::path file = folder / project_file_name;
    if (!fs::is_directory(folder))
        throw InputError({folder}, "there is no such folder");
    if (fs::exists(fs::symlink_status(file)))
        throw InputError({file}, "the file exists already; move it away to start again");
    require_writable(file);

    Session session;
    Request request(session, {});
    const Draft draft = [&] {
        const ProgressLine progress;
        request.on_discovery = std::bind_front(&ProgressLine::show_name, &progress);
        return draft_project(folder, request);
    }();
    if (draft.programs.empty())
        throw InputError(
            {folder},
            "the folder holds no program: no .cl, .ocl or .opencl file of its own, and no string with a whole kernel");
    write_atomically(file, project_text(draft));
    const std::size_t open = std::ranges::count_if(draft.programs, [](const auto& program) {
        return !program.second.missing_macros.empty() || !program.second.missing_headers.empty();
    });
    fmt::print("Wrote {}, with {}.\n", one_line(relative_name(file)), counted(draft.programs.size(), "program"));
    if (open > 0)
        fmt::print("{} cannot be checked until you add the macros and headers that its comments name.\n",
                   counted(open, "program"));
    if (std::ranges::any_of(draft.programs, [](const auto& program) {
            return footing_of(program.second.assumptions) != Footing::shown;
        }))
        fmt::print("Correct the lines that are marked as guesses: from now on they count as true.\n");
    fmt::print("Next: clport check{}\n", folders.empty() ? "" : " " + one_line(shell_quote(folders.front())));
    return exit_passed;
}

const CommandRegistration init("init", "Write a commented clport.toml for the kernels in a folder",
                               {"clport init", "clport init src/kernels"}, [](Arguments& arguments) -> Action {
                                   const auto folders = std::make_shared<Strings>();
                                   arguments.positional("FOLDER", *folders, "By default this one");
                                   return [=] { return write_project(*folders); };
                               });

} // namespace
} // namespace clport
