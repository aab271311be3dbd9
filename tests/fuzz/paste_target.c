/* The readers of Kafka tools' output, the diagnosis, and each way of writing it. */
#include <stdlib.h>

#include "config/config.h"
#include "fuzz/target.h"
#include "inspect/diagnose/diagnose.h"
#include "inspect/sources/groups.h"
#include "report/inspect/inspection_report.h"

enum {
    MAX_PARTITIONS = 5000, /* More are only slow. */
};

static void write_all(const GPtrArray *diagnoses)
{
    g_autofree char *printed = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&printed, &length);
    diagnoses_print(diagnoses, out);
    diagnoses_print_json(diagnoses, out);
    fclose(out);
    /* JSON leaves DEL as it is, and a terminal ignores it. */
    if (!g_utf8_validate_len(printed, length, NULL) ||
        g_regex_match_simple("(?![\n\x7f])\\p{Cc}", printed, 0, 0)) {
        g_error("the diagnosis is not plain text");
    }

    g_autoptr(GError) error = NULL;
    g_autofree char *text = diagnoses_to_config(diagnoses, &(SeriesFiles){0}, &error);
    if (check_verdict(text != NULL, error)) {
        g_autoptr(Config) config = config_parse("absent/group.yaml", text, NULL, &error);
        if (!config) {
            g_error("run refuses the config that inspect wrote: %s", error->message);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = text_of(bytes, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Paste) paste = paste_new();
    bool read = text && paste_read(paste, "paste", text, size, &error);
    if (!text || !check_verdict(read, error) || paste->partition_count > MAX_PARTITIONS) {
        return 0;
    }
    g_autoptr(GPtrArray) groups = paste_groups(paste, &(InspectOptions){.interval = 60}, &error);
    g_autoptr(GPtrArray) diagnoses = groups ? diagnose_groups(groups, &error) : NULL;
    if (check_verdict(diagnoses != NULL, error)) {
        write_all(diagnoses);
    }
    return 0;
}
