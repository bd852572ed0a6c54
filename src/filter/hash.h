/*
 * hash.h
 *	  The hashes that stored filters are built from.
 *
 * These are part of the format: changing one turns every stored filter into a
 * source of false negatives.
 */
#ifndef BF_HASH_H
#define BF_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "filter/bytes.h"

#if XXH_VERSION_NUMBER < 800
#error "xxHash 0.8 or later is required: XXH3's output was not frozen before"
#endif

/* For callers of known length, where XXH3 folds to a few instructions. */
#define BF_HASH_INLINE static inline __attribute__((flatten))

static inline uint64_t
bf_hash_bytes(const void *bytes, size_t length)
{
	return XXH3_64bits(bytes, length);
}

BF_HASH_INLINE uint64_t
bf_hash_word(uint64_t word)
{
	word = bf_little_endian(word);
	return XXH3_64bits(&word, sizeof(word));
}

/* The two arrays may be the same. */
static inline void
bf_hash_words(const uint64_t *words, int nwords, uint64_t *hashes)
{
	for (int i = 0; i < nwords; i++)
		hashes[i] = bf_hash_word(words[i]);
}

/* Folds one part into the hash of a compound key, which starts at zero. */
BF_HASH_INLINE uint64_t
bf_hash_fold(uint64_t hash, uint64_t part)
{
	uint64_t words[2] = {bf_little_endian(hash), bf_little_endian(part)};

	return XXH3_64bits(words, sizeof(words));
}

/* The same for the hash of a row's part, or of an element, which may be NULL.
 */
BF_HASH_INLINE uint64_t
bf_hash_next_part(uint64_t hash, uint64_t part, bool isnull)
{
	return bf_hash_fold(hash, isnull ? 0 : part);
}

#endif /* BF_HASH_H */
