/*
 * reader.h
 *	  Probes stored filters without detoasting one for each key.
 */
#ifndef BF_READER_H
#define BF_READER_H

#include "filter/signature.h"

typedef struct FilterReader FilterReader;

/* All that the reader keeps is in the given context. */
extern FilterReader *bf_reader_create(MemoryContext context);

/* bf_count() on a datum in any state, after checking the key's class. */
extern unsigned bf_reader_count(FilterReader *reader, Datum datum,
								BfSignature key_class, uint64 hash);

#endif /* BF_READER_H */
