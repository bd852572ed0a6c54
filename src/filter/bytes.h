/*
 * bytes.h
 *	  Little-endian loads and stores at any alignment.
 */
#ifndef BF_BYTES_H
#define BF_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define BF_INLINE static inline __attribute__((always_inline))

BF_INLINE uint64_t
bf_little_endian(uint64_t value)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(value);
#else
	return value;
#endif
}

/* Reads an unsigned integer of 1 to 8 bytes. */
BF_INLINE uint64_t
bf_load(const uint8_t *source, size_t width)
{
	uint64_t value = 0;

	memcpy(&value, source, width);
	return bf_little_endian(value);
}

BF_INLINE void
bf_store(uint8_t *target, size_t width, uint64_t value)
{
	value = bf_little_endian(value);
	memcpy(target, &value, width);
}

static inline bool
bf_is_zero(const uint8_t *bytes, size_t size)
{
	return size == 0 ||
		   (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

#endif /* BF_BYTES_H */
