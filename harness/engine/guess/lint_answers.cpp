#include "engine/guess/lint_answers.hpp"

#include "engine/compile.hpp"
#include "engine/guess/reading/walk.hpp"
#include "engine/linting.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

#include <map>
#include <mutex>
#include <optional>

namespace clport::guess {
namespace {

struct KeptAnswers {
    std::mutex mutex;
    std::map<std::string, LintAnswer> answers;
};

struct ChosenTarget {
    std::optional<Target> target;
};

std::string answer_key(const Program& program, const Target& target) {
    return json_text(Json::array({embedded::pieces_of(program), program.options, program.holes, program.requirements,
                                  program.ignored_includes, program.when.size(), target}));
}

} // namespace

const Target& chosen_target(Workbench& bench) {
    const Strings& named = bench.settings().targets;
    std::optional<Target>& chosen = bench.kept<ChosenTarget>().target;
    if (!chosen)
        chosen = named.empty() ? widest_target() : load_targets(named.front(), fs::current_path()).front();
    return *chosen;
}

LintAnswer lint_answer(const Program& program, const Target& target, Workbench& bench) {
    auto& kept = bench.request().shared<KeptAnswers>();
    if (const std::lock_guard lock(kept.mutex); !kept.answers.empty() && program.when.empty()) {
        if (const auto found = kept.answers.find(answer_key(program, target)); found != kept.answers.end())
            return found->second;
    }
    return lint_program(program, target, bench);
}

LintAnswer lint_ahead(const Program& program, const Target& target, Workbench& bench) {
    LintAnswer answer = lint_answer(program, target, bench);
    auto& kept = bench.request().shared<KeptAnswers>();
    std::string key = answer_key(program, target);
    const std::lock_guard lock(kept.mutex);
    kept.answers.try_emplace(std::move(key), answer);
    return answer;
}

void lint_default_targets_ahead(const Program& program, Workbench& bench) {
    static const std::vector<Target> defaults = default_targets();
    const Settings& settings = bench.settings();
    if (!contains(settings.stages, Stage::lint) || !settings.targets.empty() || !settings.only.empty() ||
        settings.shard)
        return;
    for (const Target& target : defaults) {
        if (skip_reason(program, target).empty())
            lint_ahead(program, target, bench);
    }
}

} // namespace clport::guess
