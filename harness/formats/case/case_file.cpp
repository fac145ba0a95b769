#include "formats/case/case_file.hpp"

#include "formats/case/case_layers.hpp"
#include "formats/case/case_values.hpp"
#include "formats/changes/changes_file.hpp"
#include "formats/embedded/stated_pieces.hpp"
#include "formats/options/options.hpp"
#include "formats/options/requirements.hpp"
#include "protocol/device_script.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

constexpr std::size_t max_cases = 10'000;
/// Every case holds a copy of those that it has.
constexpr std::size_t max_written_values = 4'000'000;
const std::string step_keys = "kernel global local offset repeat rotate check_every args";
const std::string case_keys = step_keys + " source program variant options requires name step expect check only_runs "
                                          "widen seed matrix transfer skip skip_on recorded_on";

using Point = std::vector<Literal>;

std::vector<Point> matrix_points(const Layers& layers) {
    std::vector<Point> points{{}};
    for (const TomlValue& axis : layers.entries("matrix")) {
        const std::vector<TomlValue> choices = axis.one_or_more();
        if (choices.empty())
            axis.fail(fmt::format("'{}' has no values", axis.key()));
        if (points.size() * choices.size() > max_cases)
            axis.fail(fmt::format("the matrix has more than {} combinations", max_cases));
        std::vector<Point> crossed;
        for (const Point& point : points) {
            for (const TomlValue& choice : choices)
                crossed.emplace_back(point).push_back(read_number(choice));
        }
        points = std::move(crossed);
    }
    return points;
}

ProgramChoice read_program_choice(const Layers& layers) {
    const auto chosen = layers.find_any({"source", "program"});
    if (!chosen)
        layers.innermost().fail("a case needs 'source', a kernel file, or 'program', a name in clport.toml");
    for (const TomlValue& table : layers.tables()) {
        if (table.find("source") && table.find("program"))
            table.at("source").fail("'source' and 'program' cannot be given together");
    }
    ProgramChoice choice{.place = chosen->place()};
    if (chosen->key() == "source")
        choice.source = embedded::existing_piece(*chosen);
    else
        choice.name = chosen->string();
    if (const auto variant = layers.find("variant"))
        choice.variant = variant->string();
    return choice;
}

/// `own` is the step's table, or the case's where it has no steps.
Step read_step(const Layers& own, const Layers& defaults, const Point& point) {
    const auto launch_key = [&](std::string_view key) { return own.find(key) ? own.find(key) : defaults.find(key); };
    for (const char* key : {"kernel", "global"}) {
        if (!launch_key(key))
            own.innermost().fail(fmt::format("the key '{}' is missing", key));
    }
    Step step{.kernel = read_name(*launch_key("kernel"), point),
              .global = read_sizes(launch_key("global")),
              .local = read_sizes(launch_key("local")),
              .offset = read_sizes(launch_key("offset"))};
    if (const auto repeat = own.find("repeat"))
        step.repeat = read_number(*repeat);
    for (const char* key : {"rotate", "check_every"}) {
        if (own.find(key) && !step.repeat)
            own.find(key)->fail(fmt::format("'{}' needs 'repeat'", key));
    }
    if (const auto every = own.find("check_every"))
        step.check_every = read_number(*every);
    if (const auto rotate = own.find("rotate")) {
        for (const TomlValue& name : rotate->elements())
            step.rotate.push_back(read_name(name, point));
    }
    return step;
}

std::vector<Step> read_steps(const Layers& layers, const Point& point) {
    const auto tables = layers.find("step");
    if (!tables)
        return {read_step(layers, layers, point)};
    if (const auto misplaced = layers.find_any({"repeat", "rotate", "check_every"}))
        misplaced->fail(fmt::format("in a case with steps, '{}' belongs to one of them", misplaced->key()));
    std::vector<Step> steps;
    for (const TomlValue& table : tables->one_or_more()) {
        table.allow_only(words(step_keys));
        if (!steps.empty() && steps.back().check_every)
            throw InputError(steps.back().check_every->place, "only the last step may have 'check_every'");
        const Layers own({table});
        Step& step = steps.emplace_back(read_step(own, layers, point));
        for (const TomlValue& entry : own.entries("args"))
            step.arguments.push_back(read_argument(entry, point));
    }
    if (steps.empty())
        tables->fail("'step' holds no steps");
    return steps;
}

void read_verdict(const Layers& layers, Case& test_case) {
    for (const TomlValue& entry : layers.entries("expect"))
        test_case.expectations.push_back(read_expectation(entry, test_case.point));
    if (const auto judge = layers.find("check"))
        test_case.judge = read_function(*judge);
    const auto only_runs = layers.find("only_runs");
    if (!(only_runs && only_runs->boolean()) && test_case.expectations.empty() && !test_case.judge) {
        layers.innermost().fail("the case has nothing to compare; add [expect] or 'check', or say only_runs = true if "
                                "it only has to run");
    }
    if (const auto widen = layers.find("widen"))
        test_case.widens_doubles = widen->boolean();
    if (const auto device = layers.find("recorded_on"))
        test_case.recorded_on = device->string();
}

Case read_case(const Layers& layers, const fs::path& file, std::string name, const Point& point) {
    for (const Literal& choice : point)
        name += fmt::format(",{}={}", choice.key, literal_text(choice));
    Case test_case{.file = file.string(), .name = name, .program = read_program_choice(layers), .point = point};
    if (const auto options = layers.find("options")) {
        Strings arguments;
        for (const TomlValue& part : options->one_or_more())
            append(arguments, split_command_line(read_name(part, point).text, part.place()));
        test_case.options = parse_options(arguments, file.parent_path(), options->place());
        for (const TomlValue& part : options->one_or_more())
            test_case.options.stated.push_back({read_name(part, point).text, part.place()});
    }
    for (const TomlValue& table : layers.tables())
        append(test_case.requirements, read_requirements(table, "requires", test_case.stated_requirements));
    for (const TomlValue& entry : layers.entries("skip_on"))
        test_case.skip_on.emplace_back(entry.key(), entry.string());
    if (const auto skip = layers.find("skip"); skip && !(skip->is_boolean() && !skip->boolean())) {
        test_case.skip = skip->string();
        if (test_case.skip.empty())
            skip->fail("'skip' takes the reason");
        return test_case;
    }
    test_case.steps = read_steps(layers, point);
    for (const TomlValue& entry : layers.entries("args"))
        test_case.arguments.push_back(read_argument(entry, point));
    for (const Literal& choice : point) {
        if (std::ranges::count(test_case.arguments, choice.key, &Argument::name) == 0) {
            test_case.arguments.push_back({.name = choice.key,
                                           .place = choice.place,
                                           .form = Argument::Form::plain,
                                           .contents = {Contents::Kind::fill, choice}});
        }
    }
    read_verdict(layers, test_case);
    if (const auto seed = layers.find("seed"))
        test_case.seed = static_cast<std::uint64_t>(seed->integer(0));
    if (const auto transfer = layers.find("transfer")) {
        for (const TomlValue& way : transfer->one_or_more())
            add_transfer(way.string(), way.place(), test_case.transfers);
    }
    return test_case;
}

std::size_t written_values(const Literal& literal) {
    std::size_t count = literal.items.empty() ? 1 : 0;
    for (const Literal& item : literal.items)
        count += written_values(item);
    return count;
}

std::size_t written_values(const Case& test_case) {
    std::size_t count = 0;
    for (const Argument& argument : test_case.arguments)
        count += written_values(argument.contents.literal);
    for (const Step& step : test_case.steps) {
        for (const Argument& argument : step.arguments)
            count += written_values(argument.contents.literal);
    }
    for (const Expectation& expectation : test_case.expectations)
        count += written_values(expectation.contents.literal);
    return count;
}

/// The cases of one file.
class CaseList {
public:
    explicit CaseList(const fs::path& file) : file_(normal_path(file)) {}

    void add(const Layers& layers, const std::string& name) {
        const TomlValue& table = layers.innermost();
        const std::vector<Point> points = matrix_points(layers);
        if (cases_.size() + points.size() > max_cases)
            table.fail(fmt::format("the file has more than {} cases", max_cases));
        for (const Point& point : points) {
            const Case& added = cases_.emplace_back(read_case(layers, file_, name, point));
            if (!names_.insert(added.name).second)
                table.fail(fmt::format("two cases are named '{}'", added.name));
            // All points have as many as the first, so the refusal need not wait for the copies.
            if (&point == &points.front())
                values_ += written_values(added) * points.size();
            if (values_ > max_written_values) {
                table.fail(fmt::format("the file's cases hold more than {} values; keep long lists in .npy files",
                                       max_written_values));
            }
        }
    }

    std::vector<Case> take() { return std::move(cases_); }

private:
    fs::path file_;
    std::vector<Case> cases_;
    std::set<std::string> names_;
    std::size_t values_ = 0;
};

/// The [[case]] entries of the recording's changes that are for this recorded case, in order.
std::vector<TomlValue> changes_to_case(const TomlValue& top, const fs::path& file, const std::string& name) {
    const auto changes =
        top.find("recorded_on") ? changes_of_recording(normal_path(file).parent_path().parent_path()) : std::nullopt;
    std::vector<TomlValue> entries = changes ? changes->list("case") : std::vector<TomlValue>();
    std::erase_if(entries, [&](const TomlValue& entry) {
        return !change_applies(entry, "kernel", top.string("kernel")) || !change_applies(entry, "name", name);
    });
    return entries;
}

void apply_comparisons(const std::vector<TomlValue>& changes, Case& test_case) {
    for (const TomlValue& change : changes) {
        const auto compare = change.find("compare");
        for (Expectation& expectation : test_case.expectations) {
            if (compare && change_applies(change, "outputs", expectation.name))
                change_comparison(*compare, expectation);
        }
    }
}

} // namespace

std::vector<Case> read_case_file(const fs::path& file) {
    const TomlValue top = TomlValue::read(file);
    top.allow_only(words(case_keys + " case"));
    const std::string stem = top.find("name") ? top.string("name") : file.stem().stem().string();
    const std::vector<TomlValue> tables = top.list("case");

    CaseList cases(file);
    const std::vector<TomlValue> changes = tables.empty() ? changes_to_case(top, file, stem) : std::vector<TomlValue>();
    if (tables.empty())
        cases.add(Layers({top}, changes), stem);
    for (std::size_t at = 0; at < tables.size(); ++at) {
        const TomlValue& table = tables[at];
        table.allow_only(words(case_keys));
        cases.add(Layers({top, table}), table.find("name") ? table.string("name") : fmt::format("{}-{}", stem, at + 1));
    }
    std::vector<Case> all = cases.take();
    for (Case& one : all)
        apply_comparisons(changes, one);
    return all;
}

} // namespace clport
