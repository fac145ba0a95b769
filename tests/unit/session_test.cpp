#include "engine/checking.hpp"
#include "model/json.hpp"
#include "platform/files/glob.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace clport {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SessionTest : public testing::Test {
protected:
    fs::path save(const std::string& name, std::string_view text) const {
        write_atomically(folder_.path() / name, text);
        return folder_.path() / name;
    }

    Strings rules_in(const fs::path& file, const std::stop_token& stop = {}, const ProgressListener& listener = {}) {
        Request request(session, {.stages = {Stage::lint}, .paths = {file}, .jobs = 1, .no_cache = true}, stop);
        Strings rules;
        for (const Check& check : check_plan(make_plan(request), request, listener).results.checks) {
            for (const Finding& finding : check.findings)
                add_once(rules, finding.rule);
        }
        return rules;
    }

    /// The ids of this process's children.
    static Strings workers() {
        Strings ids;
        for (const fs::path& list : glob("*/children", "/proc/self/task"))
            append(ids, words(read_bytes(list)));
        return ids;
    }

private:
    ScratchFolder folder_;

protected:
    Session session;
};

constexpr std::string_view scaling_kernel = "#include \"h.h\"\nkernel void k(global float* y) { y[0] *= SCALE; }\n";

TEST_F(SessionTest, WarmWorkersSeeAHeaderThatChangedBetweenRequests) {
    save("h.h", "#define SCALE 2\n");
    const fs::path file = save("k.cl", scaling_kernel);
    EXPECT_THAT(rules_in(file), IsEmpty());
    const Strings first_workers = workers();
    save("h.h", "#define SCALE 0.5\n");
    EXPECT_THAT(rules_in(file), ElementsAre("double-literal"));
    EXPECT_EQ(workers(), first_workers);
}

TEST_F(SessionTest, AHostsSourceIsReadAgainWhenItChanges) {
    const fs::path file = save("host.py", "s = 'kernel void k(global float* y) { y[0] *= 2.f; }'");
    EXPECT_THAT(rules_in(file), IsEmpty());
    rewrite_file(file, "s = 'kernel void k(global float* y) { y[0] *= 0.1; }'");
    EXPECT_THAT(rules_in(file), ElementsAre("double-literal"));
    session.set_unsaved(file, "s = 'kernel void k(global float* y) { y[0] = 1 }'");
    EXPECT_THAT(rules_in(file), ElementsAre("syntax-error"));
}

TEST_F(SessionTest, UnsavedFilesStandInForTheDisk) {
    const fs::path header = save("h.h", "#define SCALE 2\n");
    const fs::path file = save("k.cl", scaling_kernel);
    session.set_unsaved(header, "#define SCALE 0.5\n");
    EXPECT_THAT(rules_in(file), ElementsAre("double-literal"));
    session.set_unsaved(header, std::nullopt);
    EXPECT_THAT(rules_in(file), IsEmpty());

    const fs::path never_saved = file.parent_path() / "new.cl";
    session.set_unsaved(never_saved, "kernel void k(global float* y) { y[0] = 1 }");
    EXPECT_THAT(rules_in(never_saved), ElementsAre("syntax-error"));
}

TEST_F(SessionTest, ACancelledRequestEndsAndTheNextOneWorks) {
    save("h.h", "#define SCALE 0.5\n");
    const fs::path file = save("k.cl", scaling_kernel);
    std::stop_source stop;
    int checks = 0;
    const auto cancel = [&](const Check& /*check*/, std::size_t /*done*/, std::size_t /*total*/) {
        ++checks;
        stop.request_stop();
    };
    EXPECT_THROW(rules_in(file, stop.get_token(), cancel), Cancelled);
    EXPECT_EQ(checks, 1);
    EXPECT_THAT(rules_in(file), ElementsAre("double-literal"));
}

TEST(Worker, ACallThatIsUnderWayIsCancelled) {
    Worker worker("a worker that never answers", {{"sleep", "600"}});
    std::stop_source stop;
    worker.begin_request(stop.get_token());
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        stop.request_stop();
    });
    EXPECT_THROW(worker.call("lint", {}, 600), Cancelled);
}

} // namespace
} // namespace clport
