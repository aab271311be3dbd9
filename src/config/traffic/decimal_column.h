/* A spreadsheet's column of numbers, none negative. One "1.234" does not show whether its mark is
 * decimal or groups thousands, so the whole column decides. */
#ifndef CONFIG_TRAFFIC_DECIMAL_COLUMN_H
#define CONFIG_TRAFFIC_DECIMAL_COLUMN_H

#include <stdint.h>

#include "io/fault.h"

typedef struct DecimalColumn DecimalColumn;

DecimalColumn *decimal_column_new(double max);
void decimal_column_free(DecimalColumn *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DecimalColumn, decimal_column_free)

/* False if the text is no number, or contradicts an earlier one's decimal mark. */
bool decimal_column_add(DecimalColumn *column, const char *text, int64_t line, GError **error);

/* Decides the decimal mark. Where no number shows it, the one that is usual with this `delimiter`
 * is assumed, and a sentence that says so is added to `notes`; if that is unsafe, it fails. */
bool decimal_column_settle(DecimalColumn *column, const char *path, char delimiter,
                           GPtrArray *notes, GError **error);

/* The numbers in the order added, once the column is settled. */
double decimal_column_number(const DecimalColumn *column, guint index);

#endif
