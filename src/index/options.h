/*
 * options.h
 *	  WITH (rate, capacity).  They take effect when the index is built.
 */
#ifndef BF_OPTIONS_H
#define BF_OPTIONS_H

#include "utils/rel.h"

/* The access method's amoptions. */
extern bytea *bf_parse_options(Datum options, bool validate);

extern double bf_option_rate(Relation index);

/* 0 if none was given. */
extern uint64 bf_option_capacity(Relation index);

#endif /* BF_OPTIONS_H */
