/*
 * format.h
 *	  A filter as bytes.  doc/format.md is the specification.
 *
 * The stored form is a header and the cells of each layer.  The external form
 * adds a checksum, and is trusted only after bf_validate().
 */
#ifndef BF_FORMAT_H
#define BF_FORMAT_H

#include "filter/filter.h"

#define BF_FORMAT_VERSION 1
#define BF_PREAMBLE_SIZE 14
#define BF_DESCRIPTOR_SIZE 12
#define BF_CHECKSUM_SIZE 4

#define BF_MAX_HEADER_SIZE                                                     \
	(BF_PREAMBLE_SIZE + BF_MAX_SIGNATURE + BF_MAX_LAYERS * BF_DESCRIPTOR_SIZE)
#define BF_MAX_EXTERNAL_SIZE                                                   \
	(BF_MAX_HEADER_SIZE + BF_MAX_CELL_BYTES + BF_CHECKSUM_SIZE)

static inline size_t
bf_header_size(const BfFilter *filter)
{
	return BF_PREAMBLE_SIZE + filter->signature.length +
		   (size_t) filter->nlayers * BF_DESCRIPTOR_SIZE;
}

static inline size_t
bf_stored_size(const BfFilter *filter)
{
	return bf_header_size(filter) + bf_cell_bytes(filter);
}

/*
 * Makes a view of a stored form.  Takes constant time for each layer, and
 * checks just what keeps later reads inside the bytes.
 */
extern BfStatus bf_read(const uint8_t *stored, size_t size, BfFilter *filter);

/* The same from its first bytes alone, leaving the layers without cells. */
extern BfStatus bf_read_header(const uint8_t *prefix, size_t prefix_size,
							   size_t size, BfFilter *filter);

/* Checks an external form in full, and makes a view of it. */
extern BfStatus bf_validate(const uint8_t *external, size_t size,
							BfFilter *filter);

/*
 * Writes bf_stored_size() bytes, and points the view at them.  A layer without
 * cells gets clear ones.  The target is either new memory or one for which
 * bf_fits_in_place().
 */
extern void bf_write(BfFilter *filter, uint8_t *stored);

/* Writes just the first bf_header_size() bytes, and leaves the view alone. */
extern void bf_write_header(const BfFilter *filter, uint8_t *stored);

/* Are the filter's cells already where writing it there would put them? */
extern bool bf_fits_in_place(const BfFilter *filter, const uint8_t *stored,
							 size_t size);

/* Appends the checksum of so many bytes to them. */
extern void bf_append_checksum(uint8_t *bytes, size_t size);

/* Do these bytes end with the checksum of the rest? */
extern bool bf_ends_with_checksum(const uint8_t *bytes, size_t size);

#endif /* BF_FORMAT_H */
