/* The files of a capacity answer that are for programs: capacity.csv, with a row for each assignor
 * in each situation, and each shape's advice as a config. */
#ifndef REPORT_CAPACITY_CAPACITY_FILES_H
#define REPORT_CAPACITY_CAPACITY_FILES_H

#include "review/review.h"

bool capacity_files_write(const Review *review, const Capacity *capacity, const char *folder,
                          GError **error);

#define FLEET_NAME "fleet.csv"

#endif
