/* CSV fields and records, whole files, and text on its way to a terminal. */
#include "io/csv_file.h"
#include "io/files.h"
#include "io/text.h"
#include "support/harness.h"

static void fields_are_quoted_only_where_needed(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) row = g_string_new(NULL);
    const char *const texts[] = {"plain", "", "a,b", "say \"hi\"", "=1+1", "'quoted'"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        csv_add_text(row, texts[i]);
    }
    const double numbers[] = {3, -2, 1.2, 16.0 / 15, 2.9999999, -1e-9, 999999999999999, 1e15, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        csv_add_number(row, numbers[i]);
    }
    csv_end_row(row);
    assert_string_equal(row->str, "plain,,\"a,b\",\"say \"\"hi\"\"\",'=1+1,'quoted',"
                                  "3,-2,1.2,1.066667,3,0,999999999999999,1000000000000000,\n");
}

static void numbers_are_rounded_as_printf_rounds_them(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        double number = g_rand_int_range(random, -20000000, 20000000) / pow(10, trial % 9);
        g_autoptr(GString) row = g_string_new(NULL);
        g_autofree char *printed = g_strdup_printf("%.6f", number);
        csv_add_number(row, number);
        assert_near(g_ascii_strtod(row->str, NULL), g_ascii_strtod(printed, NULL), 0);
    }
}

static bool list_record(const CsvRecord *record, void *list, G_GNUC_UNUSED GError **error)
{
    g_string_append_printf(list, "%d", (int)record->line);
    for (int i = 0; i < record->count; i++) {
        g_string_append_printf(list, "<%s>", csv_plain_text(record->fields[i]));
    }
    return true;
}

static void any_text_survives_the_round_trip(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        char text[6] = "";
        for (int i = 0, length = g_rand_int_range(random, 0, 6); i < length; i++) {
            text[i] = "a ,\"'=-\r\n\t"[g_rand_int_range(random, 0, 10)];
        }
        g_autoptr(GString) row = g_string_new("x,");
        csv_add_text(row, text);
        csv_end_row(row);
        g_autoptr(GString) read = g_string_new(NULL);
        assert_true(csv_read_text("t", row->str, ',', list_record, read, NULL));
        g_autofree char *expected = g_strdup_printf("<x><%s>", text);
        assert_string_equal(read->str + 1, expected);
    }
}

static void records_know_their_lines(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) read = g_string_new(NULL);
    write_text("t.csv", "\ufeffa;b\r\n\r\n;\r\n\"two\nlines\"; c\r\nlast;");
    assert_true(csv_read_file("t.csv", ';', list_record, read, NULL));
    assert_string_equal(read->str, "1<a><b>5<two\nlines>< c>6<last><>");

    const char *const cases[][2] = {{"a\nb\"c\n", "t:2: a quote stands inside a field"},
                                    {"a\n\"b\n", "t:2: a quote is never closed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(csv_read_text("t", cases[i][0], ',', list_record, read, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void assert_unreadable(const char *path, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(file_read_text(path, 1 << 20, &error));
    assert_int_equal(error->code, FAULT_INPUT);
    assert_contains(error->message, message);
}

static void what_is_not_text_is_refused_with_its_line(G_GNUC_UNUSED void **state)
{
    write_text("latin", "a\ngr\xf6\xdf\n");
    assert_unreadable("latin", "latin:2: this is not UTF-8 text");
    write_text("cut", "a\nb\n\xc3");
    assert_unreadable("cut", "cut:3: this is not UTF-8 text");
    assert_true(g_file_set_contents("nul", "a\nb\0c", 5, NULL));
    assert_unreadable("nul", "nul:2: this is not UTF-8 text");
    assert_unreadable("absent", "cannot read absent: No such file");
    assert_unreadable(".", "cannot read .: Is a directory");
    assert_unreadable("/dev/zero", "over the limit of 1 MiB");
}

static void a_pending_file_is_whole_or_absent(G_GNUC_UNUSED void **state)
{
    write_text("f", "old");
    g_autoptr(GString) text = g_string_new("new");
    for (int commits = 0; commits < 2; commits++) {
        PendingFile *file = pending_file_open("f", NULL);
        assert_true(pending_file_write(file, text, NULL));
        assert_true(!commits || pending_file_commit(file, NULL));
        pending_file_free(file);

        g_autofree char *contents = read_text("f");
        assert_string_equal(contents, commits ? "new" : "old");
        g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
        assert_string_equal(g_dir_read_name(folder), "f");
        assert_null(g_dir_read_name(folder));
    }
    g_autoptr(GError) error = NULL;
    assert_null(pending_file_open("absent/f", &error));
    assert_int_equal(error->code, FAULT_UNFINISHED);
}

static void a_hint_names_the_nearest_choice_or_all(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {{"SEEDS", "did you mean \"seeds\"?"},
                                    {"shpaes", "did you mean \"shapes\"?"},
                                    {"partitions", "expected one of: seeds, shapes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *hint = text_hint(cases[i][0], (const char *[]){"seeds", "shapes", NULL});
        assert_string_equal(hint, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_quoted_only_where_needed),
        cmocka_unit_test(any_text_survives_the_round_trip),
        scratch_test(records_know_their_lines),
        scratch_test(what_is_not_text_is_refused_with_its_line),
        scratch_test(a_pending_file_is_whole_or_absent),
        cmocka_unit_test(a_hint_names_the_nearest_choice_or_all),
        cmocka_unit_test(numbers_are_rounded_as_printf_rounds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
