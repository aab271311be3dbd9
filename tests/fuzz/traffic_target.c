/* The reader of a traffic file. */
#include "config/traffic/traffic_file.h"
#include "fuzz/target.h"
#include "sim/workload/traffic.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = text_of(bytes, size);
    if (!text) {
        return 0;
    }
    g_autoptr(Shape) shape = shape_new("shape");
    shape_add_topic(shape, "orders", 2, 2);
    g_autoptr(GError) error = NULL;
    bool read = traffic_file_parse("traffic.csv", text, shape, &error);
    if (read) {
        traffic_file_use_busiest(shape, 0);
    }
    for (int p = 0; check_verdict(read, error) && p < 2; p++) {
        double rate = g_array_index(shape_topic(shape, 0)->traffic.per_partition, double, p);
        if (!(rate >= 0 && rate <= MAX_RECORDS_PER_SECOND)) {
            g_error("accepted a rate of %g", rate);
        }
    }
    return 0;
}
