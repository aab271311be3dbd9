#include "inspect/diagnose/set_load.h"

#include <math.h>

static double load_of(const Examination *exam, const RealPartition *row)
{
    return fmax(row->produced, 0) / exam->diagnosis->pace->topics[row->topic].limit;
}

SetLoad set_load_measure(const Examination *exam)
{
    SetLoad load = {.members = (int32_t)exam->set->members->len};
    g_autofree double *held = g_new0(double, exam->group->named_members + 1);
    for (guint r = 0; r < exam->rows->len; r++) {
        const RealPartition *row = exam->rows->pdata[r];
        load.total += load_of(exam, row);
        load.knows_cost_of_backlog |=
            row->backlog && exam->diagnosis->pace->topics[row->topic].measured;
        if (row->owner != AB_NOBODY) {
            held[row->owner] += load_of(exam, row);
            load.busiest = fmax(load.busiest, held[row->owner]);
        }
    }
    return load;
}

static int lightest_first(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double set_load_if_packed(const Examination *exam)
{
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint r = 0; r < exam->rows->len; r++) {
        g_array_append_vals(loads, &(double){load_of(exam, exam->rows->pdata[r])}, 1);
    }
    g_array_sort_with_data(loads, lightest_first, NULL);
    g_autofree double *totals = g_new0(double, exam->set->members->len);
    g_autoptr(GSequence) members = g_sequence_new(NULL);
    for (guint m = 0; m < exam->set->members->len; m++) {
        g_sequence_append(members, &totals[m]);
    }
    double busiest = 0;
    for (guint p = loads->len; p-- > 0;) {
        GSequenceIter *lightest = g_sequence_get_begin_iter(members);
        double *total = g_sequence_get(lightest);
        *total += g_array_index(loads, double, p);
        busiest = fmax(busiest, *total);
        g_sequence_sort_changed(lightest, lightest_first, NULL);
    }
    return busiest;
}
