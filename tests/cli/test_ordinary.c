/* Files, locales and paths as people have them, and users' text, through the whole tool. */
#include "io/csv_file.h"
#include "io/files.h"
#include "support/folders.h"

static const char CONFIG[] = "title: Café\nconsumers: 1..3\nseeds: 3\nassignors: [range, STICKY]\n"
                             "traffic_scale: [1, 1.5]\nthroughput: 800.5\n"
                             "shapes: {'007': {topics: 3x2..9, traffic: 900}}\n";

/* Runs `report` on a copy of "clean" whose runs.csv went through the filter. */
static Finished *report_resaved(const char *filter)
{
    return run_shell(
        "rm -rf r; mkdir r; cp clean/manifest.json r; %s <clean/runs.csv >r/runs.csv &&"
        "\"$AB\" report r --no-charts && cmp r/summary.csv clean/summary.csv &&"
        "cmp r/capacity.csv clean/capacity.csv",
        filter);
}

static void results_saved_again_keep_their_meaning_or_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const HARMLESS[] = {
        "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'",
        "tr '\\n' '\\r'",
        "sed 's/[^,]*/\"&\"/g'",
        "sed 's/$/,,/; $s/$/\\n,,,\\n/'",
        "sed '1s/.*/\\U&/; s/,/, /g; 3s/$/\\n  /'",
        "sed -E '1!s/,([0-9]+)(,|$)/,\\1.00\\2/g; s/,1\\.5,/,1.50,/'",
        "awk '{ print (NR == 1 ? \"note\" : \"mine\") \",\" $0 }'",
    };
    static const char *const REFUSED[][2] = {
        {"tr ,. ';,'", "r/runs.csv:1: the columns are separated by semicolons"},
        {"tr , '\\t'", "separated by tabs"},
        {"iconv -t UTF-16", "save the file as UTF-8"},
        {"sed -E 's/,1\\.5,/,\"1,5\",/'", "traffic_scale: \"1,5\" is not a number"},
        {"sed -E '2s/[^,]*/\"1,830\"/34'", "r/runs.csv:2: assign_ns: \"1,830\" is not a number"},
        {"sed '2s/,1,ok/,1.23457E+11,ok/'", "with all its digits"},
        {"sed s/^007/7/", "manifest.json has no \"7\""},
        {"sed 2s/dynamic/Dynamic/", "has 13 cells, but the sweep had 12"},
        {"sed 2p", "r/runs.csv:3: the row above is for the same run"},
        {"sort -s -t, -k9,9n", "sort the rows by their key columns"},
        {"sed '1s/$/,moved/; 1!s/$/,0/'", "two columns are called \"moved\""},
    };
    write_text("sweep.yaml", CONFIG);
    assert_exit(run_tool(NULL, "run sweep.yaml -o clean --no-charts"), 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(HARMLESS); i++) {
        assert_exit(report_resaved(HARMLESS[i]), 0, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++) {
        assert_exit(report_resaved(REFUSED[i][0]), 2, REFUSED[i][1]);
    }
    assert_exit(report_resaved("grep -v sticky"), 1, "has 18 runs, but the sweep wrote 36");
}

static void rows_that_did_not_fit_in_a_spreadsheet_are_missed(G_GNUC_UNUSED void **state)
{
    write_text("sweep.yaml", "consumers: 1\nassignors: range\nshapes: [1x1]\nseeds: 65540\n");
    assert_exit(run_tool(NULL, "run sweep.yaml -o clean --no-charts"), 0, NULL);
    assert_exit(report_resaved("head -n 65536"), 2, "ends at a spreadsheet's last row");
}

/* Turkish has a decimal comma, and a capital I whose small letter is not i. */
static void output_does_not_depend_on_the_locale(G_GNUC_UNUSED void **state)
{
    g_autoptr(Finished) made = run_shell("localedef -i tr_TR -f ISO-8859-9 ./tr &&"
                                         "LOCPATH=$PWD LC_ALL=tr locale decimal_point");
    if (!g_str_equal(made->out, ",\n")) {
        skip(); /* It takes Debian's locales package. */
    }
    write_text("sweep.yaml", CONFIG);
    assert_exit(run_shell("set -e; LC_ALL=C \"$AB\" run sweep.yaml -o redrawn; cp -r redrawn plain;"
                          "LC_ALL=C \"$AB\" report redrawn >said;"
                          "export LOCPATH=$PWD:/usr/lib/locale LC_ALL=tr;"
                          "\"$AB\" run sweep.yaml -o local; \"$AB\" report redrawn | cmp - said;"
                          "diff -r plain redrawn >&2"),
                0, NULL);
    assert_same_results("local", "plain");
}

static void paths_may_hold_spaces_quotes_and_accents(G_GNUC_UNUSED void **state)
{
    assert_true(file_make_folder("<l'été \"$x\" `y`", NULL));
    write_text("<l'été \"$x\" `y`/mon essai.yaml", CONFIG);
    assert_exit(run_shell("set -e; export LC_ALL=C; d=$(echo \\<*); set -- \"$d/mon essai.yaml\";"
                          "\"$AB\" run \"$1\" --shard 1/2 -o \"$d/un 1\";"
                          "\"$AB\" run \"$1\" --shard 2/2 -o \"$d/un 2\";"
                          "\"$AB\" merge \"$d\"/un* -o \"$d/tout\" --png;"
                          "\"$AB\" run \"$1\" --no-charts;"
                          "\"$AB\" compare \"$d/tout\" 'out/mon essai' -o \"$d/écart\";"
                          "\"$AB\" trend \"$d/tout\" 'out/mon essai' -o \"$d/suite\";"
                          "grep -q '<img' \"$d/tout/report.html\""),
                0, NULL);
}

static bool check_no_formula(const CsvRecord *record, void *path, G_GNUC_UNUSED GError **error)
{
    for (char **field = record->fields; *field; field++) {
        if (g_regex_match_simple("^\\s*([=+@]|-(?![0-9.e]*$))", *field, 0, 0)) {
            fail_msg("%s has the formula %s", (const char *)path, *field);
        }
    }
    return true;
}

static void assert_harmless(const char *path)
{
    g_autofree char *text = read_text(path);
    if (g_str_has_suffix(path, ".csv")) {
        assert_true(csv_read_file(path, ',', check_no_formula, (void *)path, NULL));
    } else if (g_regex_match_simple("\\.(html|svg)$", path, 0, 0)) {
        assert_lacks(text, "<blink");
    } else if (g_str_has_suffix(path, ".txt") &&
               g_regex_match_simple("(?!\n)\\p{Cc}", text, 0, 0)) {
        fail_msg("%s has a control character:\n%s", path, text);
    }
}

/* One name, for a title, label, shape, topic, setting, group and member, that tries everything. */
static void text_stays_text_through_every_command(G_GNUC_UNUSED void **state)
{
    write_text("name", "@/../../up'`>RAN`\"<blink>\033[2J\xc2\x9b$(>RAN)%n\\");
    write_text("sweep.yaml",
               "title: &n \"@/../../up'`>RAN`\\\"<blink>\\e[2J\\x9b$(>RAN)%n\\\\\"\n"
               "consumers: 2..3\nseeds: 2\nassignors: [range, uniform]\nevents: crash\n"
               "throughput: 100\nsettings: {*n : {restart_s: 5}, b: {restart_s: 9}}\n"
               "shapes: {*n : {topics: {*n : 5, b: 5}, traffic: {*n : {rate: 900, skew: 2}}}}\n");
    assert_exit(
        run_shell(
            "set -e; n=$(cat name); mkdir -p a/b; cd a/b; c=../../sweep.yaml; exec 3>&2 >said.txt "
            "2>&1;"
            "trap 'tail -n 5 said.txt >&3' EXIT;"
            "\"$AB\" run $c -o one --label \"$n\"; \"$AB\" run $c -o two --no-charts;"
            "\"$AB\" explain --config $c --consumers 2 --assignor range --settings \"$n\" "
            "--group-id \"$n\";"
            "awk -F, -v OFS=, 'NR > 1 { $34 *= 9 } 1' two/runs.csv >slow; mv slow two/runs.csv;"
            "\"$AB\" compare one two --all -o compared; \"$AB\" trend one two -o history;"
            "printf 'GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST "
            "CLIENT-ID\\n"
            "%%s t 0 1 2 1 %%s /h %%s\\n' \"$n\" \"$n\" \"$n\" >paste;"
            "\"$AB\" inspect paste --write-config group.yaml; \"$AB\" inspect paste --json;"
            "\"$AB\" run group.yaml -o pasted --no-charts;"
            "! \"$AB\" run \"$n\"; ! \"$AB\" run $c -o one --resume; ! \"$AB\" \"$n\""),
        0, NULL);
    g_autoptr(GPtrArray) files = file_list_tree(".");
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        if (!g_regex_match_simple("^(name|sweep.yaml|a/b/[a-z./0-9-]+|a/b/[a-z]+/advice/[\\w.-]+)$",
                                  path, 0, 0)) {
            fail_msg("wrote %s", path);
        }
        assert_harmless(path);
    }
    g_autofree char *report = read_text("a/b/one/report.html");
    g_autofree char *said = read_text("a/b/said.txt");
    assert_contains(report, "&lt;blink&gt;");
    assert_contains(said, "<blink>\\x1b[2J\\x9b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(results_saved_again_keep_their_meaning_or_are_refused),
        scratch_test(rows_that_did_not_fit_in_a_spreadsheet_are_missed),
        scratch_test(output_does_not_depend_on_the_locale),
        scratch_test(paths_may_hold_spaces_quotes_and_accents),
        scratch_test(text_stays_text_through_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
