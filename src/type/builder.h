/*
 * builder.h
 *	  The state of the aggregates that build a filter from keys.
 *
 * Every builder starts as a bag of hashes, so a small group costs little.  Most
 * stay so until the end.  One for a fixed Bloom filter soon makes that, and the
 * bag is then just the batch that waits to be added.
 *
 * If other groups' filters have taken the memory, a fixed builder lets its bag
 * spill instead.  Whenever the bag outweighs the filter, it moves the hashes to
 * a filter in the file.  So neither memory nor the file grows with the rows.
 */
#ifndef BF_BUILDER_H
#define BF_BUILDER_H

#include "filter/filter.h"
#include "type/bag.h"
#include "type/hasher.h"

typedef struct BuilderParameters
{
	BfKind kind;
	double capacity; /* as given, or 0 to size to the keys */
	double rate;
} BuilderParameters;

/* Its keys are those of the bag, the value and the parts together. */
typedef struct Builder
{
	BuilderParameters parameters;
	BfSignature signature;
	int16 integer_length; /* that of its hasher, once it has a key */
	HashBag bag;

	/* The rest is for a fixed Bloom filter. */
	bytea *value;		  /* its filter, once made */
	List *parts;		  /* SpoolPlaces of cells in its shape */
	SpoolPlace *own_part; /* the one that it may overwrite, or NULL */
} Builder;

/* The parameters are valid.  Without a spool, it all stays in memory. */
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

/* Adds the key that the hasher has just hashed, and checks its class. */
extern void bf_builder_add_key(Builder *builder, const KeyHasher *hasher,
							   uint64 hash);

/* Add the keys of cells in a fixed builder's shape, in memory or in a file. */
extern void bf_builder_absorb(Builder *builder, const uint8 *cells,
							  size_t size);
extern void bf_builder_add_part(Builder *builder, SpoolPlace part);

/* Moves all that a fixed builder has to its own part, and frees its memory. */
extern void bf_builder_park(Builder *builder);

/* Has a fixed builder had more keys than its bag now holds? */
static inline bool
bf_builder_has_cells(const Builder *builder)
{
	return builder->value != NULL || builder->parts != NIL;
}

/*
 * Returns the filter of the keys so far, and a view of it.  More may be added
 * later, but the result then no longer holds: it may be the builder's own.
 */
extern bytea *bf_builder_result(Builder *builder, BfFilter *filter);

#endif /* BF_BUILDER_H */
