/* advice.json, which has an entry for each shape. An infinite load is null there. */
#ifndef REVIEW_CAPACITY_ADVICE_JSON_H
#define REVIEW_CAPACITY_ADVICE_JSON_H

#include "review/capacity/advice.h"

char *advices_to_json(const GPtrArray *advices);

/* The folder's Advices. Results that were stored without any get what their rows alone can show,
 * and a finding that says so. */
GPtrArray *advices_read(const char *folder, const Capacity *capacity, GError **error);

#endif
