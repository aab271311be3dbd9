/* The file that the Java plug-in's weighted assignor reads (docs/assignors.md). */
#ifndef RESULTS_LOADS_FILE_H
#define RESULTS_LOADS_FILE_H

#include "io/csv_file.h"

#define LOADS_FILE_HEADER "topic,partition,load\n"

static inline void loads_file_add_row(GString *text, const char *topic, int32_t partition,
                                      double load)
{
    csv_add_text(text, topic);
    csv_add_number(text, partition);
    csv_add_number(text, load);
    csv_end_row(text);
}

#endif
