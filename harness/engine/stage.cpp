#include "engine/stage.hpp"

namespace clport {
namespace {

std::map<Stage, StageDefinition>& registered_stages() {
    static std::map<Stage, StageDefinition> stages;
    return stages;
}

} // namespace

StageRegistration::StageRegistration(StageDefinition definition) {
    const Stage stage = definition.stage;
    registered_stages().emplace(stage, std::move(definition));
}

std::vector<const StageDefinition*> stage_definitions() {
    std::vector<const StageDefinition*> all;
    for (const auto& [stage, definition] : registered_stages())
        all.push_back(&definition);
    return all;
}

const StageDefinition& definition_of(Stage stage) {
    return registered_stages().at(stage);
}

} // namespace clport
