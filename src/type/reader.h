/*
 * reader.h
 *	  Probes stored filters without detoasting one for each key.
 */
#ifndef BF_READER_H
#define BF_READER_H

#include "filter/filter.h"

typedef struct FilterReader FilterReader;

/* The readers in one context keep their reads there, and share them. */
extern FilterReader *bf_reader_create(MemoryContext context);

/* bf_count() on a datum in any state, after checking the key's class. */
extern unsigned bf_reader_count(FilterReader *reader, Datum datum,
								BfSignature key_class, uint64 hash);

/*
 * A view of the filter if it is in memory already, or else NULL.  It is valid
 * while the datum is, and until the reader is next called.
 */
extern const BfFilter *bf_reader_peek(FilterReader *reader, Datum datum);

#endif /* BF_READER_H */
