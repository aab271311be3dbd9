/* One shape's entry in advice.json. An infinite load is null there. */
#ifndef REVIEW_CAPACITY_ADVICE_JSON_H
#define REVIEW_CAPACITY_ADVICE_JSON_H

#include "review/capacity/advice.h"

json_t *advice_to_json(const Advice *advice);

/* NULL, with the cause, if it is damaged. */
Advice *advice_from_json(json_t *object, json_error_t *cause);

#endif
