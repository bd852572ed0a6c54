/*
 * key_set.h
 *	  The codes of a join's build side, as a bitmap or a Bloom filter.
 *
 * A set starts as a list, so that its form and size can follow the keys that
 * really came instead of an estimate.  It never takes more than work_mem: too
 * many keys only make it let more through.
 */
#ifndef BF_KEY_SET_H
#define BF_KEY_SET_H

#include "pgtime.h"

#include "filter/filter.h"

typedef enum KeySetForm
{
	KEY_SET_LIST, /* only until it is finished */
	KEY_SET_BITMAP,
	KEY_SET_BLOOM
} KeySetForm;

/* Describes a set's data, also to other processes. */
typedef struct KeySetHeader
{
	KeySetForm form;
	size_t size; /* of the data, in bytes */
	int64 min;	 /* of the integers in a bitmap */
	int64 max;
} KeySetHeader;

typedef struct KeySet
{
	KeySetHeader header;
	bool holds_integers; /* or else its codes are hashes already */
	const pg_tz *zone;	 /* the session's, when the set was started */
	size_t max_size;	 /* of the list, and of the bitmap or the filter */
	MemoryContext context;

	uint64 *list; /* codes not yet in the bitmap or the filter */
	size_t nlisted;
	size_t list_capacity;

	void *memory;
	uint64 *bitmap; /* bit (code mod its size): exact between min and max */
	BfFilter bloom;
} KeySet;

/* Starts an empty set, which allocates in the given context. */
extern void bf_key_set_init(KeySet *set, bool holds_integers,
							MemoryContext context);

/* Private to bf_key_set_add(). */
extern void bf_key_set_make_room(KeySet *set);

static inline void
bf_key_set_add(KeySet *set, uint64 code)
{
	if (unlikely(set->nlisted == set->list_capacity))
		bf_key_set_make_room(set);
	set->list[set->nlisted++] = code;
}

/* Returns the data of an unfinished set, which its header then describes. */
extern const void *bf_key_set_export(KeySet *set);

/* Adds what another process exported.  False if their work_mem differed. */
extern bool bf_key_set_import(KeySet *set, const KeySetHeader *header,
							  const void *data);

/* Makes it ready for look-ups.  Nothing more can be added. */
extern void bf_key_set_finish(KeySet *set);

/*
 * The time zone can change between two fetches from a cursor, and with it the
 * keys of rows that the query has yet to read.
 */
static inline bool
bf_key_set_is_current(const KeySet *set)
{
	return set->zone == session_timezone;
}

/* As bf_probe(), but it may overwrite the codes. */
extern int bf_key_set_look_up(const KeySet *set, uint64 *codes, int ncodes,
							  uint16 *hits);

#endif /* BF_KEY_SET_H */
