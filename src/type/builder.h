/*
 * builder.h
 *	  The state of bloom_agg() and counting_bloom_agg().
 *
 * Every builder starts as a bag of hashes, so a small group costs little.  A
 * self-sizing one stays so until the end.  A fixed one soon makes its filter,
 * and the bag is then just the batch that waits to be added.
 */
#ifndef BF_BUILDER_H
#define BF_BUILDER_H

#include "filter/filter.h"
#include "type/bag.h"

typedef struct BuilderParameters
{
	BfKind kind;
	double capacity; /* as given, or 0 to size to the keys */
	double rate;
} BuilderParameters;

typedef struct Builder
{
	BuilderParameters parameters;
	BfSignature signature;
	int16 integer_length; /* that of its hasher, once it has a key */
	HashBag bag;
	bytea *value; /* a fixed builder's filter, once made */
} Builder;

/* The parameters are valid.  Only a self-sizing builder uses the spool. */
extern Builder *bf_builder_create(MemoryContext context,
								  BuilderParameters parameters, Spool *spool);

extern void bf_builder_make_room(Builder *builder);

/* The caller has set the builder's signature. */
static inline void
bf_builder_add(Builder *builder, uint64 hash)
{
	if (unlikely(builder->bag.count == builder->bag.capacity))
		bf_builder_make_room(builder);
	builder->bag.hashes[builder->bag.count++] = hash;
}

/* Adds the keys of a filter that has the fixed builder's shape. */
extern void bf_builder_absorb(Builder *builder, const BfFilter *other);

/*
 * Returns the filter of the keys so far, and a view of it.  More may be added
 * later, but the result then no longer holds: it may be the builder's own.
 */
extern bytea *bf_builder_result(Builder *builder, BfFilter *filter);

#endif /* BF_BUILDER_H */
