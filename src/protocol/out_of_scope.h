/* The parts of Kafka that are left out on purpose, so that asking for one gets the reason. */
#ifndef PROTOCOL_OUT_OF_SCOPE_H
#define PROTOCOL_OUT_OF_SCOPE_H

/* Why a key or a name, which is not known otherwise, cannot be used. NULL if it is none of these.
 */
const char *out_of_scope(const char *name);

#endif
