#include "output/junit.hpp"

#include "output/entries.hpp"
#include "output/excerpts.hpp"
#include "output/gaps.hpp"
#include "output/omissions.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

namespace clport {
namespace {

/// libxml2, behind many CI systems, refuses a file with a text of 10 MB.
constexpr std::size_t max_text_size = 64 << 10;
constexpr std::size_t max_attribute_size = 2000;

/// XML has no way to write most control characters, so `abridged` spells them out.
void set(pugi::xml_node node, const char* name, std::string_view value) {
    node.append_attribute(name) = abridged(value, max_attribute_size).c_str();
}

void set_text(pugi::xml_node node, const std::string& text) {
    node.text() = abridged(replace_all(text, "\r\n", "\n"), max_text_size).c_str();
}

std::string listed_findings(const Check& check) {
    std::string text;
    for (const Finding& finding : check.findings) {
        text += fmt::format(
            "{}: {}{}: {} [{}]\n", finding.place.file.empty() ? check.subject : to_string(finding.place),
            name_of(finding.severity), finding.baselined ? " (in the baseline)" : "", finding.message, finding.rule);
        if (!finding.hint.empty())
            text += fmt::format("    {}\n", finding.hint);
        for (const Note& note : finding.notes)
            text += fmt::format("{}: note: {}\n", to_string(note.place), note.message);
    }
    return text;
}

/// The gravest finding that the baseline does not hold, if there is one.
const Finding* main_finding(const Check& check) {
    const auto weight = [](const Finding& finding) { return std::pair(finding.baselined, finding.severity); };
    const auto found = std::ranges::min_element(check.findings, {}, weight);
    return found == check.findings.end() || found->baselined ? nullptr : &*found;
}

void add_status(pugi::xml_node test, const Results& results, const Check& check) {
    const Grade grade = grade_of(check);
    const Finding* finding = main_finding(check);
    const bool failed = is_failure(check.status);
    const bool names_rule = finding != nullptr && (grade == Grade::fail || grade == Grade::unconfigured);
    std::string message = names_rule ? finding->message : check.reason;
    if (message.empty() || grade == Grade::xfail)
        message = std::string(phrase_for(grade)) + (message.empty() ? "" : ": " + message);

    const pugi::xml_node node = test.append_child(grade == Grade::fail ? "failure" : failed ? "error" : "skipped");
    set(node, "type", names_rule ? finding->rule : name_of(check.status));
    set(node, "message", message);
    if (failed) {
        set_text(node, fmt::format("{}{}\nTo repeat: {}\n", check.reason.empty() ? "" : check.reason + "\n",
                                   listed_findings(check), repeat_command(results, check)));
    }
}

void add_check(pugi::xml_node suite, const std::string& name, const Results& results, const Check& check) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", suite.attribute("name").value());
    set(test, "name", name);
    set(test, "time", fmt::format("{:.3f}", check.seconds));
    if (check.status != Status::pass)
        add_status(test, results, check);
    if (!is_failure(check.status) && !check.findings.empty())
        set_text(test.append_child("system-out"), listed_findings(check));
    if (!check.log.empty())
        set_text(test.append_child("system-err"), check.log);
}

/// What was not checked at all must not look like a success.
void add_gaps(pugi::xml_node root, const Results& results) {
    pugi::xml_node suite;
    const auto add = [&](const char* element, const std::string& cause) {
        if (!suite)
            set(suite = root.append_child("testsuite"), "name", "clport");
        pugi::xml_node test = suite.append_child("testcase");
        set(test, "classname", "clport");
        set(test, "name", cause);
        set(test, "time", "0");
        set(test.append_child(element), "message", cause);
    };
    for (const std::string& gap : missing_shards(results))
        add("error", gap);
    for (const std::string& absence : results.absent_devices)
        add("skipped", absence);
    if (results.fail_on_skip && leaves_work_undone(results))
        add("failure", work_undone(results));
    if (results.checks.empty())
        add("skipped", "nothing was checked");
}

void add_totals(pugi::xml_node node) {
    const auto count = [&](const char* path) { return std::to_string(node.select_nodes(path).size()); };
    set(node, "tests", count(".//testcase"));
    set(node, "failures", count(".//failure"));
    set(node, "errors", count(".//error"));
    // The schema of Jenkins allows this count on a suite only.
    if (node.parent() != node.root())
        set(node, "skipped", count(".//skipped"));
    set(node, "time", fmt::format("{:.3f}", pugi::xpath_query("sum(.//testcase/@time)").evaluate_number(node)));
}

} // namespace

std::string junit_xml(const Results& results) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    set(declaration, "version", "1.0");
    set(declaration, "encoding", "UTF-8");
    pugi::xml_node root = document.append_child("testsuites");
    set(root, "name", "clport");

    std::map<std::pair<Stage, std::string>, std::vector<const Check*>> suites;
    for (const Check& check : results.checks)
        suites[{check.stage, check.on}].push_back(&check);
    for (const auto& [key, checks] : suites) {
        const pugi::xml_node suite = root.append_child("testsuite");
        set(suite, "name", fmt::format("{}.{}", name_of(key.first), key.second));
        // CI systems show one of two tests with the same name, which could be the pass.
        std::map<std::string_view, int> uses;
        for (const Check* check : checks) {
            const int use = ++uses[check->group];
            add_check(suite, use == 1 ? check->group : fmt::format("{} ({})", check->group, use), results, *check);
        }
    }
    add_gaps(root, results);
    for (const pugi::xml_node suite : root.children())
        add_totals(suite);
    add_totals(root);

    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

} // namespace clport
