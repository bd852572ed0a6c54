/*
 * index_reader.h
 *	  Probes an index: in its pages, and in copies of them once those pay.
 *
 * A reader holds every key that was inserted before it was made or refreshed.
 * So it serves any snapshot that is older than that.  It keeps no pin and no
 * open relation, but its caller must keep the index locked.
 */
#ifndef BF_INDEX_READER_H
#define BF_INDEX_READER_H

#include "index/pages.h"

typedef struct IndexReader
{
	Oid index;
	IndexShape shape; /* a layer has cells if it has been copied */

	/* The rest is private. */
	size_t *budget;
	uint64 nprobes; /* since the copies were last dropped */
	BlockNumber first_pages[BF_MAX_LAYERS];
} IndexReader;

/*
 * Allocates in the current context.  Copies are charged to *budget, which
 * several readers may share; with NULL there are none.
 */
extern IndexReader *bf_index_reader(Relation index, size_t *budget);

/* Learns of new layers.  Copies that are kept may lack the latest keys. */
extern void bf_refresh_layers(IndexReader *reader, Relation index);

/* The same, but afterwards the reader is as good as a new one. */
extern void bf_refresh_reader(IndexReader *reader);

/* May any of the first nlayers layers hold the hash? */
extern bool bf_layers_hold(IndexReader *reader, int nlayers, uint64 hash);

static inline bool
bf_index_holds(IndexReader *reader, uint64 hash)
{
	return bf_layers_hold(reader, reader->shape.filter.nlayers, hash);
}

#endif /* BF_INDEX_READER_H */
