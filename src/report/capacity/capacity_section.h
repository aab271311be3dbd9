/* The detail behind the advice: each scale's steps, and what the sweep itself found. */
#ifndef REPORT_CAPACITY_CAPACITY_SECTION_H
#define REPORT_CAPACITY_CAPACITY_SECTION_H

#include "report/sweep/sections.h"

Section capacity_write;

#endif
