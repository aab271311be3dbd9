#include "report/hunt/hunt_report.h"

#include <stdlib.h>

#include "answer/finding.h"
#include "io/files.h"
#include "io/junit.h"
#include "io/table.h"
#include "io/text.h"
#include "io/words.h"
#include "protocol/calling.h"
#include "protocol/descriptor.h"

enum {
    MAX_TABLE_MEMBERS = 40,
    MAX_TABLE_TOPICS = 12,
    MAX_TABLE_PARTITIONS = 200,
};

static char *request_path(const char *folder, const Finding *finding)
{
    g_autofree char *name = g_strconcat(finding->id, ".jsonl", NULL);
    return g_build_filename(folder, name, NULL);
}

/* A test for each fault that was found, and one for each kind that was not. */
static bool write_junit(const Hunt *hunt, const char *label, const char *folder, GError **error)
{
    g_autoptr(JUnit) junit = junit_new("assignbench hunt");
    for (int i = 0; i < hunt->faults; i++) {
        const Finding *finding = hunt->findings->pdata[i];
        g_autofree char *message =
            g_strdup_printf("%s: %s\nThe request is in %s.jsonl.", finding->title,
                            finding->evidence->str, finding->id);
        junit_add(junit, label, finding->id, TEST_FAILED, message);
    }
    for (guint i = 0; i < hunt->absent->len; i++) {
        junit_add(junit, label, FINDING_KINDS[g_array_index(hunt->absent, FindingId, i)].id,
                  TEST_PASSED, "");
    }
    g_autofree char *xml = junit_to_xml(junit);
    g_autofree char *path = g_build_filename(folder, JUNIT_NAME, NULL);
    return file_write(path, xml, error);
}

bool hunt_write(const Hunt *hunt, const HuntPlan *plan, const char *folder, GError **error)
{
    const char *label = plan->subject.assignor->name;
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < hunt->findings->len; i++) {
        const Symptom *symptom = hunt->symptoms->pdata[i];
        g_autofree char *path = request_path(folder, hunt->findings->pdata[i]);
        request_write(line, descriptor_of(label)->requested, symptom->specimen->group);
        if (!file_write(path, line->str, error)) {
            return false;
        }
    }
    json_auto_t *root = json_pack("{ss ss? sI sI sI sf sb si so}", "assignor", label, "against",
                                  plan->rival.assignor ? plan->rival.assignor->name : NULL, "seed",
                                  (json_int_t)plan->seed, "groups", (json_int_t)hunt->groups,
                                  "requests", (json_int_t)hunt->requests, "seconds", hunt->seconds,
                                  "repeatable", !hunt->unrepeatable, "faults", hunt->faults,
                                  "findings", findings_to_json(hunt->findings));
    g_autofree char *json = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    g_autofree char *path = g_build_filename(folder, "hunt.json", NULL);
    return file_write(path, text, error) && write_junit(hunt, label, folder, error);
}

static bool claims(const AbGroup *group, int32_t member, int32_t partition)
{
    for (int32_t i = 0; i < group->losing_claim_count; i++) {
        if (group->losing_claims[i].member == member &&
            group->losing_claims[i].partition == partition) {
            return true;
        }
    }
    return group->claimant[partition] == member;
}

/* The member's partitions of a topic: those that `owner` gives it, or with NULL those it claims. */
static void add_partitions(Table *table, const AbGroup *group, const int32_t *owner, int32_t m,
                           int32_t t)
{
    const AbTopic *topic = &group->topics[t];
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (int32_t i = 0; i < topic->partitions; i++) {
        if (owner ? owner[topic->first + i] == m : claims(group, m, topic->first + i)) {
            g_string_append_printf(numbers, "%s%d", numbers->len > 0 ? "," : "", i);
        }
    }
    if (ab_subscribes(group, m, t)) {
        table_add(table, "[%s]", numbers->str);
    } else {
        table_add(table, numbers->len > 0 ? "- [%s]" : "-%s", numbers->str);
    }
}

static bool has_fact(const Specimen *specimen, FactKind kind)
{
    for (guint i = 0; i < specimen->facts->len; i++) {
        if (fact_at(specimen->facts, i)->kind == kind) {
            return true;
        }
    }
    return false;
}

/* With no `owner`, the request: the claims, and whatever else some member has. */
static void print_members(const Specimen *specimen, const int32_t *owner, FILE *out)
{
    const AbGroup *group = specimen->group;
    const char *const headings[] = {"instance", "rack", "generation"};
    const FactKind kinds[] = {FACT_INSTANCE, FACT_RACK, FACT_GENERATION};
    g_autoptr(Table) table = table_new(G_MAXINT);
    table_add_row(table, (const char *[]){"  member", NULL});
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        if (!owner && has_fact(specimen, kinds[k])) {
            table_add(table, "%s", headings[k]);
        }
    }
    for (int32_t t = 0; t < group->topic_count; t++) {
        table_add(table, "%s (%d)", group->topics[t].name, group->topics[t].partitions);
    }
    for (int32_t m = 0; m < group->member_count; m++) {
        const AbMember *member = &group->members[m];
        g_autofree char *generation = g_strdup_printf("%d", member->generation);
        const char *const values[] = {
            member->instance ? member->instance : "-",
            member->rack == AB_NO_RACK ? "-" : group->rack_names[member->rack], generation};
        table_start_row(table);
        table_add(table, "  %s", member->id);
        for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
            if (!owner && has_fact(specimen, kinds[k])) {
                table_add(table, "%s", values[k]);
            }
        }
        for (int32_t t = 0; t < group->topic_count; t++) {
            add_partitions(table, group, owner, m, t);
        }
    }
    table_print(table, out);
}

static void print_replicas(const AbGroup *group, FILE *out)
{
    for (int32_t t = 0; group->replicas && t < group->topic_count; t++) {
        const AbTopic *topic = &group->topics[t];
        text_print(out, "  racks of %s, by partition:", topic->name);
        for (int32_t p = topic->first; p < topic->first + topic->partitions; p++) {
            AbSet racks = group->rack_sets[group->replicas[p]];
            fputs(" [", out);
            for (int32_t i = 0; i < racks.count; i++) {
                text_print(out, "%s%s", i > 0 ? "," : "", group->rack_names[racks.ids[i]]);
            }
            fputc(']', out);
        }
        fputc('\n', out);
    }
}

static bool fits_a_table(const AbGroup *group)
{
    return group->member_count <= MAX_TABLE_MEMBERS && group->topic_count <= MAX_TABLE_TOPICS &&
           group->partition_count <= MAX_TABLE_PARTITIONS;
}

static void print_tables(const Symptom *symptom, const HuntPlan *plan, FILE *out)
{
    const AbGroup *group = symptom->specimen->group;
    fputc('\n', out);
    print_members(symptom->specimen, NULL, out);
    print_replicas(group, out);
    if (symptom->owner) {
        text_print(out, "\n  %s gives:\n", plan->subject.assignor->name);
        print_members(symptom->specimen, symptom->owner, out);
    }
    if (symptom->other_owner) {
        text_print(out, "\n  %s:\n", symptom->other_heading);
        print_members(symptom->specimen, symptom->other_owner, out);
    }
}

static void print_headline(const Hunt *hunt, const HuntPlan *plan, FILE *out)
{
    const AbAssignor *rival = plan->rival.assignor;
    text_print(out, "%s%s%s: ", plan->subject.assignor->name, rival ? " against " : "",
               rival ? rival->name : "");
    fputs(hunt->faults > 0 ? "found" : rival ? "no fault or difference" : "no fault", out);
    for (int i = 0; i < hunt->faults; i++) {
        fprintf(out, "%s %s", i > 0 ? "," : "", ((const Finding *)hunt->findings->pdata[i])->id);
    }
    fprintf(out, ".\nTried %s, with %s, in %.1f s (seed %llu).\n",
            amount_of((double)hunt->groups, "group").text,
            amount_of((double)hunt->requests, "request").text, hunt->seconds,
            (unsigned long long)plan->seed);
    if (hunt->unrepeatable) {
        fputs("It is not repeatable: it gave one request two answers. An example may need several "
              "tries.\n",
              out);
    }
}

static void print_legend(FILE *out)
{
    fputs("\nIn the tables, [0,1] is the partitions that a member claims or gets, [] is none, and "
          "- is\n"
          "a topic that it does not subscribe to. Each topic is headed by its number of "
          "partitions.\n",
          out);
}

void hunt_print(const Hunt *hunt, const HuntPlan *plan, const char *folder, FILE *out)
{
    print_headline(hunt, plan, out);
    bool has_tables = false;
    for (guint i = 0; i < hunt->findings->len; i++) {
        const Finding *finding = hunt->findings->pdata[i];
        const Symptom *symptom = hunt->symptoms->pdata[i];
        const AbGroup *group = symptom->specimen->group;
        g_autofree char *path = request_path(folder, finding);
        fprintf(out, "\n%s: %s%s\n", finding->id, finding->title,
                symptom_is_gap(symptom) ? " (not a fault)" : "");
        text_print_wrapped(out, "  ", finding->evidence->str);
        text_print(out, "  %s, %s, %s: %s\n", amount_of(group->member_count, "member").text,
                   amount_of(group->topic_count, "topic").text,
                   amount_of(group->partition_count, "partition").text, path);
        /* A gap's tables are large, and would push a fault's off the screen. */
        if (fits_a_table(group) &&
            (!symptom_is_gap(symptom) || (plan->given && hunt->faults == 0))) {
            print_tables(symptom, plan, out);
            has_tables = true;
        }
    }
    if (has_tables) {
        print_legend(out);
    } else if (hunt->findings->len > 0 && !plan->given) {
        fputs("\nTo see one of these as a table, hunt again with --from and its file.\n", out);
    }
}
