#include "engine/workbench.hpp"

#include "model/json.hpp"
#include "support/installation.hpp"

namespace clport {

Workbench::Workbench(const Settings& settings, const std::vector<Device>& devices, Cache& cache)
    : settings_(settings), devices_(devices), cache_(cache) {}

const fs::path& Workbench::scratch() {
    if (!scratch_)
        scratch_.emplace();
    return scratch_->path();
}

Json Workbench::analyze(std::string_view operation, const Json& request) {
    std::string key(operation);
    Json::to_msgpack(request, key);
    if (auto known = cache_.find(key))
        return std::move(*known);
    Json answer =
        worker("the analyzer", {{installed_worker("clport-analyzer")}}).call(operation, request, settings_.timeout);
    if (answer.is_object() && answer.contains("dependencies")) {
        const auto dependencies = answer["dependencies"].get<Dependencies>();
        answer.erase("dependencies");
        cache_.store(key, answer, dependencies);
    }
    return answer;
}

Worker& Workbench::device_worker(const Driver& driver) {
    const std::string title = "the driver " + driver.name;
    const auto found = workers_.find(title);
    return found != workers_.end() ? found->second : worker(title, device_worker_command(driver, scratch()));
}

Worker& Workbench::worker(const std::string& title, const Command& command, Encoding encoding) {
    return workers_.try_emplace(title, title, command, encoding).first->second;
}

fs::path cache_folder(const Settings& settings) {
    return settings.no_cache ? fs::path() : Cache::default_folder();
}

Command device_worker_command(const Driver& driver, const fs::path& scratch) {
    // A folder that holds one .icd file selects one driver under both ocl-icd and the Khronos loader.
    const fs::path folder = scratch / ("driver-" + driver.name);
    write_atomically(folder / "vendors/driver.icd", driver.library + "\n");
    Command command{{installed_worker("clport-device")}, driver.environment, scratch};
    command.environment["OCL_ICD_VENDORS"] = (folder / "vendors/").string();
    command.environment["OCL_ICD_FILENAMES"] = "";
    command.environment["OCLGRIND_LOG"] = (folder / "oclgrind.log").string();
    // These drivers' caches do not notice that an included file has changed.
    command.environment["CUDA_CACHE_DISABLE"] = "1";
    command.environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    return command;
}

} // namespace clport
