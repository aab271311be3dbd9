/* The most memory that processes have held in RAM, as Linux counts it. */
#ifndef PROTOCOL_RESIDENT_H
#define PROTOCOL_RESIDENT_H

#include <sys/types.h>

/* In bytes, since this process started. */
double resident_peak_of_self(void);

/* The sum over a process group, so that a script counts with the program that it runs. Each peak is
 * that since the last call, and starts again from the present size. NaN if none can be read. */
double resident_take_peak_of_group(pid_t group);

#endif
