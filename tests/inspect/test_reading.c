#include "inspect/diagnose/diagnose.h"
#include "inspect/inspecting.h"
#include "inspect/sources/groups.h"
#include "report/inspect/inspection_report.h"
#include "support/texts.h"

#define MEMBERS_HEADER "GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS"
#define OLD_HEADER "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n"
#define ROW "g t 0 5 7 2 a" UUID " /192.0.2.1 a\n"

static json_t *load_expected(void)
{
    json_t *expected = json_load_file(SAMPLES "expected.json", 0, NULL);
    assert_int_equal(json_object_size(expected), 14);
    return expected;
}

static char *read_sample(const char *name)
{
    g_autofree char *path = g_strconcat(SAMPLES, name, NULL);
    return read_text(path);
}

/* As inspect_groups(), but without a process for each of hundreds of pastes. */
static json_t *groups_in(const char *text)
{
    g_autoptr(Paste) paste = paste_new();
    g_autoptr(GError) error = NULL;
    if (!paste_read(paste, "stdin", text, strlen(text), &error)) {
        fail_msg("%s", error->message);
    }
    g_autoptr(GPtrArray) groups = paste_groups(paste, &(InspectOptions){.interval = NAN}, NULL);
    g_clear_pointer(&paste, paste_free);
    g_autoptr(GPtrArray) diagnoses = diagnose_groups(groups, NULL);
    FILE *out = tmpfile();
    diagnoses_print_json(diagnoses, out);
    assert_int_equal(fseek(out, 0, SEEK_SET), 0);
    g_autoptr(json_t) document = json_loadf(out, 0, NULL);
    assert_int_equal(fclose(out), 0);
    return json_incref(json_object_get(document, "groups"));
}

static void reads_every_sample_however_it_was_pasted(G_GNUC_UNUSED void **state)
{
    static const char *const CHANGES[][2] = {
        {"\\r?\\n", "\r\n"},
        {"\\r?\\n", "\r"},
        {"\\r?\\n", "\r\r\n"},
        {"\\r?\\n", "\n\n"},
        {"\\n\\s*\\n", "\n"},
        {"\\A", "\uFEFF"},
        {"^", "    "},
        {"^", "> "},
        {"[ \\t]+", " "},
        {"[ \\t]+", "\t"},
        {" ", "\u00A0"},
        {"(?<= )-(?=\\s)", "\u2013"},
        {"\\s+\\z", ""},
        {"^(\\S+)", "\033[1;31m\\1\033[0m"},
        {"\\n", "\n[2024-03-05 09:14:07,512] WARN Node 1 - 2 - 3 /192.0.2.9 gave 3\n"},
        {"\\n", "\n09:14:07\nWARNING: 1 2 3 tries\n\tat a.B.c(B.java:1)\n"},
        {"\\n",
         "\nPS C:\\\\kafka> kafka-consumer-groups.bat --describe\n[ops@host bin]$ sleep 60\n"},
        {"\\n", "\nops@host ~ % sleep 60\nops@host /tmp $ sleep 60\n# waited for about 60\n"},
        {"\\n", "\n{\"level\":\"warn\",\"msg\":\"tries 1 2 3 4\"}\ntime=now level=warn try no 3\n"},
        {"\\n", "\nPicked up JAVA_TOOL_OPTIONS: -Xmx 512\nWARN retrying the request 3\n"},
        {"\\z", "\ncommand terminated with exit code 1\nthe same again after 60\n"},
        {"(?s)\\A(.*)\\z", "Here is the output:\n```\n\\1\n```\nIs 3 enough?\n"},
    };
    g_autoptr(json_t) expected = load_expected();
    const char *name = NULL;
    json_t *wanted = NULL;
    json_object_foreach(expected, name, wanted)
    {
        g_autofree char *text = read_sample(name);
        g_autoptr(json_t) clean = inspect_groups(text, "-");
        if (!json_covers(clean, wanted)) {
            fail_msg("%s is misread", name);
        }
        for (size_t c = 0; c < G_N_ELEMENTS(CHANGES); c++) {
            g_autofree char *changed = replace(text, CHANGES[c][0], CHANGES[c][1]);
            g_autoptr(json_t) groups = groups_in(changed);
            if (!json_equal(groups, clean)) {
                fail_msg("change %zu alters %s", c, name);
            }
        }
        gsize length = 0;
        g_autofree char *wide = g_convert(text, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
        assert_true(g_file_set_contents("wide.txt", wide, (gssize)length, NULL));
        g_autoptr(json_t) groups = inspect_groups(NULL, "wide.txt");
        assert_true(json_equal(groups, clean));
    }
}

static void reads_samples_with_ids_and_hosts_redacted(G_GNUC_UNUSED void **state)
{
    static const char *const CHANGES[][2] = {
        {"([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "\\1-xxxx"},
        {"192\\.0\\.2\\.\\d+", "x.x.x.x"},
        {" /?192\\.0\\.2\\.\\d+", " <host>"},
    };
    g_autoptr(json_t) expected = load_expected();
    const char *name = NULL;
    json_t *wanted = NULL;
    json_object_foreach(expected, name, wanted)
    {
        g_autofree char *text = read_sample(name);
        for (size_t c = 0; c < G_N_ELEMENTS(CHANGES); c++) {
            g_autofree char *changed = replace(text, CHANGES[c][0], CHANGES[c][1]);
            g_autoptr(json_t) groups = groups_in(changed);
            if (!json_covers(groups, wanted)) {
                fail_msg("redaction %zu alters %s", c, name);
            }
        }
    }
}

static void reads_the_forms_without_a_sample(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {OLD_HEADER "t 0 5 7 2 a" UUID " /192.0.2.1 a\n",
         "{'group': null, 'members': 1, 'idle_members': null, 'total_lag': 2}"},
        {OLD_HEADER "t 0 5 7 2 a b" UUID "node.example.test/192.0.2.1 a b\n",
         "{'member_list': [{'id': 'a b" UUID "', 'host': 'node.example.test/192.0.2.1'}]}"},
        {"Consumer group 'old one' has no active members.\n" OLD_HEADER "t 0 5 7 2 - - -\n",
         "{'group': 'old one', 'members': 0, 'unowned_partitions': 1}"},
        {OFFSETS_HEADER "g t 0 5 7 2 - - -ops@host:~$ exit\n",
         "{'members': null, 'unowned_partitions': 1}"},
        {OFFSETS_HEADER "g t 0 5 7 2 id /h app\ng t 1 5 7 2 id /h appops@host:~$ exit\n",
         "{'member_list': [{'client_id': 'app', 'partitions': 2}]}"},
        {OFFSETS_HEADER "g t 0 5 7 2 xxx /192.0.2.1 a\ng t 1 5 7 2 xxx /192.0.2.2 a\n",
         "{'members': 2}"},
        {OFFSETS_HEADER "my group 7 0 5 7 2 " UUID " /0:0:0:0:0:0:0:1\n",
         "{'group': 'my group', 'topics': {'7': 1}, 'member_list': [{'client_id': ''}]}"},
        {OFFSETS_HEADER ROW OFFSETS_HEADER "g t 1 5 7 2 a" UUID " /192.0.2.1 a\n",
         "{'partitions_per_member': [2], 'total_lag': 4}"},
        {"GROUP TOPIC PARTITION LEADER-EPOCH CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST "
         "CLIENT-ID\ng t 0 - 5 7 2 H98puZzuTZCxhASTIohuxQ /192.0.2.1 a\n"
         "g t 1 9 5 8 3 H98puZzuTZCxhASTIohuxQ /192.0.2.1 a\n",
         "{'partitions_per_member': [2], 'total_lag': 5}"},
        {"CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\na" UUID " /192.0.2.1 a 2 t(1,0)\n",
         "{'group': null, 'topics': {'t': 2}, 'idle_members': 0}"},
        {MEMBERS_HEADER " ASSIGNMENT\ng a" UUID " /192.0.2.1 a 4 (10,11,6), (2)\ng b" UUID
                        " /192.0.2.1 b 0 -\n",
         "{'topics': null, 'partitions_per_member': [4, 0]}"},
        {MEMBERS_HEADER "\nmy group consumer-my group-1" UUID " /192.0.2.1 consumer-my group-1 3\n",
         "{'group': 'my group', 'member_list': [{'client_id': 'consumer-my group-1'}]}"},
        {MEMBERS_HEADER
         " CURRENT-EPOCH CURRENT-ASSIGNMENT TARGET-EPOCH TARGET-ASSIGNMENT UPGRADED\n"
         "g a" UUID " /192.0.2.1 a 3 - t:0,1;u:0 - - false\n",
         "{'topics': {'t': 2, 'u': 1}, 'partitions_per_member': [3]}"},
        {"COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\nb:9092 (0) range Stable 4\n",
         "{'group': null, 'strategy': 'range', 'members': 4, 'coordinator': 'b:9092 (0)'}"},
        {"Topic:t\tPartitionCount:2\tReplicationFactor:1\tConfigs:\n"
         "\tTopic: t\tPartition: 0\tLeader: 0\tReplicas: 0\tIsr: 0\n",
         "{'topics': {'t': 2}}"},
        {"t:0:\nt:1:5\n", "{'topics': {'t': 2}}"},
        {"GROUP g\nCOORDINATOR 0\nSTATE Stable\nBALANCER range\nMEMBERS 2\n"
         "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG MEMBER-ID INSTANCE-ID CLIENT-ID HOST "
         "ERROR\nt 0 5 7 2 pod" UUID " pod my app 192.0.2.1\n"
         "t 1 5 -1 -1 my app" UUID " my app 192.0.2.2 NOT_LEADER_FOR_PARTITION: Try again.\n"
         "t 2 5 -1 -1 UNKNOWN_TOPIC_OR_PARTITION: No such partition.\n",
         "{'group': 'g', 'total_lag': 2, 'unowned_partitions': 1, 'coordinator_partition': null, "
         "'member_list': [{'instance_id': null, 'client_id': 'my app', 'host': '192.0.2.2'}, "
         "{'instance_id': 'pod', 'client_id': 'my app'}]}"},
        {"GROUP g\nCOORDINATOR-NODE 0\nSTATE Stable\nMEMBERS 2\nTOTAL-LAG 9\n\nTOPIC LAG\nt 9\n",
         "{'members': 2, 'idle_members': null, 'total_lag': 9}"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        g_autoptr(json_t) group = inspect_group(CASES[c][0], "-");
        assert_covers(group, CASES[c][1]);
    }
}

static void names_the_line_of_a_row_that_it_cannot_read(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][2] = {
        {OFFSETS_HEADER ROW "g t 1 5 7 2 a-0ee63086\n",
         "stdin:3: cannot read this row; expected GR"},
        {OFFSETS_HEADER ROW "\r\n\r\ng t\n", "stdin:5: cannot read"},
        {OFFSETS_HEADER ROW "g t 1 1,05 7 2 - - -\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER ROW "g t 1 5 7 - - -\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER ROW "g t 1 5 7 2 9 a" UUID " /192.0.2.1 a\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER ROW "g x t 1 5 7 2 - - -\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER ROW "g t -1 5 7 2 - - -\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER ROW "g t 1 5 99999999999999999999 2 - - -\n", "stdin:3: cannot read"},
        {OFFSETS_HEADER "g t 1\n" ROW, "stdin:2: cannot read this row"},
        {OFFSETS_HEADER ROW OFFSETS_HEADER "h t\n", "stdin:4: cannot read this row"},
        {OFFSETS_HEADER "h t\n" MEMBERS_HEADER "\n",
         "stdin:2: cannot read this row; expected GROUP T"},
        {OLD_HEADER "t 0 5 7 2 - - -\nu 0", "stdin:3: cannot read this row"},
        {OLD_HEADER "t 0 5 7 2 - - -\nto\ntop 1 5 7 2 - - -\n", "stdin:3: cannot read this row"},
        {MEMBERS_HEADER "\ng a-0ee6\ng b /h b 1\n", "stdin:2: cannot read this row"},
        {"CONSUMER-ID HOST CLIENT-ID #PARTITIONS\na /192.0.2.1 a 1\nI waited for 60\n",
         "stdin:3: cannot tell whether this is a member"},
        {OFFSETS_HEADER "<group> <topic> 0 5 x 2 <id> <host> <client>\n", "stdin:2: cannot read"},
        {OFFSETS_HEADER ROW ROW, "stdin:3: partition 0 of t is already in this table, at line 2"},
        {"g t 0 5 7 9 a" UUID " /192.0.2.1 a\n", "stdin:1: cannot read this row, as no header"},
        {"GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-\n", "stdin:1: cannot read this header"},
        {MEMBERS_HEADER "\ng a" UUID " /192.0.2.1 a many\n", "stdin:2: cannot read"},
        {MEMBERS_HEADER " ASSIGNMENT\ng a /h a 3 t(0,1),\n", "stdin:2: #PARTITIONS is 3 but"},
        {MEMBERS_HEADER " ASSIGNMENT\ng a /h a 2 t(0,,1)\n", "stdin:2: expected partition numbers"},
        {"GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng b:9092 (1) range Stable\n",
         "stdin:2: cannot read"},
        {"COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE GROUP-EPOCH TARGET-ASSIGNMENT-EPOCH #MEMBERS\n"
         "b:9092 (1) uniform Stable 14 14\n",
         "stdin:2: cannot read"},
        {"Topic: t PartitionCount: 2\nTopic: t Partition: x Leader: 1\n", "stdin:2: cannot read"},
        {"t:0:5\nt:1\n", "stdin:2: cannot read this row; expected TOPIC:PARTITION:OFFSET"},
        {"t:0:5\nu:x:5\n", "stdin:2: cannot read"},
        {"GROUP g\nCOORDINATOR 0\nMEMBERS two\n", "stdin:3: MEMBERS must be"},
        {"", "stdin holds no table"},
        {"Error: Consumer group 'g' does not exist.\n", "complaint: Error: Consumer group 'g'"},
        {OFFSETS_HEADER "g t 10000000 5 7 2 - - -\n", "stdin:2: over the limit of 10000000 part"},
        {OFFSETS_HEADER "g t 9000000 5 7 2 - - -\nh t 0 5 7 2 - - -\n", "pick one with --group"},
        {OFFSETS_HEADER "g t 0 0 0 9000000000000000000 - - -\n", "stdin:2: the lag is too large"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        assert_refused(CASES[c][0], "-", CASES[c][1]);
    }
}

static void assert_over_limit(const char *header, const char *before, const char *after,
                              const char *message)
{
    g_autoptr(GString) text = g_string_new(header);
    for (int i = 0; i <= AB_MAX_MEMBERS; i++) {
        g_string_append_printf(text, "%s%d%s\n", before, i, after);
    }
    g_autoptr(Paste) paste = paste_new();
    g_autoptr(GError) error = NULL;
    assert_false(paste_read(paste, "big", text->str, text->len, &error));
    assert_contains(error->message, message);
}

static void stops_at_the_limits(G_GNUC_UNUSED void **state)
{
    assert_over_limit(MEMBERS_HEADER "\n", "g m", " /h c 0",
                      ":100002: over the limit of 100000 mem");
    assert_over_limit("", "t", ":0:1", ":100001: over the limit of 100000 topics");
}

static void damage(GString *text, GRand *random)
{
    static const char *const PIECES[] = {" ", "\n", "-", "0", "99", "(", ",", ":", "/", "\u00E9"};
    for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
        int at = g_rand_int_range(random, 0, (int)text->len);
        int cut = g_rand_int_range(random, 0, 12);
        g_string_erase(text, at, MIN(cut, (int)text->len - at));
        g_string_insert(text, at, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
    }
}

static void write_every_way(const GPtrArray *diagnoses)
{
    FILE *out = tmpfile();
    diagnoses_print(diagnoses, out);
    diagnoses_print_json(diagnoses, out);
    g_free(diagnoses_to_config(diagnoses, &(SeriesFiles){0}, NULL));
    assert_int_equal(fclose(out), 0);
}

static void damaged_samples_are_read_or_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_t) expected = load_expected();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(expected, name, unused)
    {
        g_autofree char *sample = read_sample(name);
        for (int round = 0; round < 40; round++) {
            g_autoptr(GString) text = g_string_new(sample);
            damage(text, random);
            g_autoptr(Paste) paste = paste_new();
            g_autoptr(GError) error = NULL;
            assert_true(paste_read(paste, "first", sample, strlen(sample), NULL));
            InspectOptions options = {.interval = round % 2 ? 60 : NAN};
            g_autoptr(GPtrArray) groups = paste_read(paste, "second", text->str, text->len, &error)
                                              ? paste_groups(paste, &options, &error)
                                              : NULL;
            if (groups) {
                g_autoptr(GPtrArray) diagnoses = diagnose_groups(groups, NULL);
                write_every_way(diagnoses);
            } else {
                assert_int_equal(error->code, FAULT_INPUT);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(reads_every_sample_however_it_was_pasted),
        cmocka_unit_test(reads_samples_with_ids_and_hosts_redacted),
        cmocka_unit_test(reads_the_forms_without_a_sample),
        cmocka_unit_test(names_the_line_of_a_row_that_it_cannot_read),
        cmocka_unit_test(stops_at_the_limits),
        cmocka_unit_test(damaged_samples_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
