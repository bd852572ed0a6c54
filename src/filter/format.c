/*
 * format.c
 *	  Reads, validates and writes the bytes of a filter.
 *
 * The header has no padding and no wide fields.  Besides saving space, that
 * usually leaves it without a repeated run of bytes, and pglz gives up on a
 * full filter after one kilobyte only if it has found no match by then.
 */
#include "filter/format.h"

#include "filter/combine.h"
#include "filter/hash.h"

#define MAGIC_PLAIN 'B'
#define MAGIC_COUNTING 'C'
#define MAGIC_SECOND 'F'

enum PreambleOffset
{
	AT_MAGIC = 0,
	AT_VERSION = 2,
	AT_NLAYERS = 3,
	AT_RATE = 4,
	AT_SIGNATURE_LENGTH = 12
};

/* Named as for a Bloom layer.  Every kind has fields of these widths. */
enum DescriptorOffset
{
	AT_KIND = 0,
	AT_GENERATION = 1,
	AT_BLOCKS_PER_KEY = 2,
	AT_CELLS_PER_BLOCK = 3,
	AT_NBLOCKS = 4,
	AT_NKEYS = 8
};

static uint32_t
checksum(const uint8_t *bytes, size_t size)
{
	return (uint32_t) bf_hash_bytes(bytes, size);
}

void
bf_append_checksum(uint8_t *bytes, size_t size)
{
	bf_store(bytes + size, BF_CHECKSUM_SIZE, checksum(bytes, size));
}

bool
bf_ends_with_checksum(const uint8_t *bytes, size_t size)
{
	if (size < BF_CHECKSUM_SIZE)
		return false;
	size -= BF_CHECKSUM_SIZE;
	return bf_load(bytes + size, BF_CHECKSUM_SIZE) == checksum(bytes, size);
}

BF_INLINE BfStatus
check_preamble(const uint8_t *bytes, size_t size)
{
	if (size < AT_VERSION ||
		(bytes[AT_MAGIC] != MAGIC_PLAIN && bytes[AT_MAGIC] != MAGIC_COUNTING) ||
		bytes[AT_MAGIC + 1] != MAGIC_SECOND)
		return BF_NOT_A_FILTER;
	if (size < BF_PREAMBLE_SIZE)
		return BF_BAD_LENGTH;
	return bytes[AT_VERSION] == BF_FORMAT_VERSION ? BF_OK : BF_UNKNOWN_VERSION;
}

BF_INLINE BfStatus
read_descriptor(const uint8_t *descriptor, bool is_counting, BfLayer *layer)
{
	layer->kind = descriptor[AT_KIND];
	layer->generation = descriptor[AT_GENERATION];
	layer->blocks_per_key = descriptor[AT_BLOCKS_PER_KEY];
	layer->cells_per_block = descriptor[AT_CELLS_PER_BLOCK];
	layer->nblocks = (uint32_t) bf_load(descriptor + AT_NBLOCKS, 4);
	layer->nkeys = (uint32_t) bf_load(descriptor + AT_NKEYS, 4);
	layer->cells = NULL;

	if (layer->kind == 0 || layer->kind > BF_LAST_KIND ||
		bf_ops(layer)->is_counting != is_counting)
		return BF_UNKNOWN_KIND;
	if (is_counting ? layer->generation != 0
					: bf_is_sealed_layer(layer) &&
						  layer->generation != BF_SEALED_GENERATION)
		return BF_BAD_LAYER;
	return bf_ops(layer)->is_safe(layer) ? BF_OK : BF_BAD_LAYER;
}

BfStatus
bf_read_header(const uint8_t *prefix, size_t prefix_size, size_t size,
			   BfFilter *filter)
{
	BfStatus status = check_preamble(prefix, prefix_size);
	const uint8_t *descriptor;
	uint64_t rate_bits;
	uint64_t cell_bytes = 0;

	if (status != BF_OK)
		return status;
	rate_bits = bf_load(prefix + AT_RATE, 8);
	memcpy(&filter->rate, &rate_bits, sizeof(double));
	filter->is_counting = prefix[AT_MAGIC] == MAGIC_COUNTING;
	filter->nlayers = prefix[AT_NLAYERS];
	filter->signature.bytes = prefix + BF_PREAMBLE_SIZE;
	filter->signature.length = bf_load(prefix + AT_SIGNATURE_LENGTH, 2);

	if (filter->nlayers > BF_MAX_LAYERS)
		return BF_TOO_MANY_LAYERS;
	if (filter->is_counting && filter->nlayers > 1)
		return BF_BAD_LAYER;
	if (filter->signature.length == 0)
		return BF_BAD_SIGNATURE;
	if (bf_header_size(filter) > prefix_size)
		return BF_BAD_LENGTH;

	descriptor = filter->signature.bytes + filter->signature.length;
	for (int i = 0; i < filter->nlayers; i++, descriptor += BF_DESCRIPTOR_SIZE)
	{
		status = read_descriptor(descriptor, filter->is_counting,
								 &filter->layers[i]);
		if (status != BF_OK)
			return status;
		cell_bytes += bf_layer_size(&filter->layers[i]);
	}
	if (cell_bytes > BF_MAX_CELL_BYTES)
		return BF_TOO_LARGE;
	return bf_header_size(filter) + cell_bytes == size ? BF_OK : BF_BAD_LENGTH;
}

BfStatus
bf_read(const uint8_t *stored, size_t size, BfFilter *filter)
{
	BfStatus status = bf_read_header(stored, size, size, filter);
	uint8_t *cells;

	if (status != BF_OK)
		return status;
	cells = (uint8_t *) stored + bf_header_size(filter);
	for (int i = 0; i < filter->nlayers; i++)
	{
		filter->layers[i].cells = cells;
		cells += bf_layer_size(&filter->layers[i]);
	}
	return BF_OK;
}

static BfStatus
validate_layers(const BfFilter *filter)
{
	if (filter->is_counting && bf_grows(filter))
		return BF_BAD_LAYER;
	for (int i = 0; i < filter->nlayers; i++)
	{
		const BfLayer *layer = &filter->layers[i];
		BfStatus status = layer->generation > BF_MAX_LAYERS
							  ? BF_BAD_LAYER
							  : bf_ops(layer)->validate(layer);

		if (status != BF_OK)
			return status;
		if (i > 0 && bf_compare_layers(layer - 1, layer) >= 0)
			return BF_BAD_LAYER_ORDER;
	}
	return BF_OK;
}

BfStatus
bf_validate(const uint8_t *external, size_t size, BfFilter *filter)
{
	BfStatus status = check_preamble(external, size);

	if (status != BF_OK)
		return status;
	if (size > BF_MAX_EXTERNAL_SIZE)
		return BF_TOO_LARGE;
	if (!bf_ends_with_checksum(external, size))
		return BF_BAD_CHECKSUM;
	status = bf_read(external, size - BF_CHECKSUM_SIZE, filter);
	if (status != BF_OK)
		return status;

	if (bf_load(external + AT_RATE, 8) == 0
			? bf_grows(filter)
			: !(filter->rate >= BF_MIN_RATE && filter->rate <= BF_MAX_RATE))
		return BF_BAD_RATE;
	if (bf_is_blank(filter) ? !bf_signature_equal(filter->signature, bf_no_keys)
							: !bf_signature_is_valid(filter->signature))
		return BF_BAD_SIGNATURE;
	return validate_layers(filter);
}

bool
bf_fits_in_place(const BfFilter *filter, const uint8_t *stored, size_t size)
{
	size_t offset = bf_header_size(filter);

	if (bf_stored_size(filter) != size)
		return false;
	for (int i = 0; i < filter->nlayers; i++)
	{
		if (filter->layers[i].cells != stored + offset)
			return false;
		offset += bf_layer_size(&filter->layers[i]);
	}
	return true;
}

void
bf_write_header(const BfFilter *filter, uint8_t *stored)
{
	uint8_t *signature = stored + BF_PREAMBLE_SIZE;
	uint8_t *descriptor = signature + filter->signature.length;
	uint64_t rate_bits;

	memcpy(&rate_bits, &filter->rate, sizeof(double));
	stored[AT_MAGIC] = filter->is_counting ? MAGIC_COUNTING : MAGIC_PLAIN;
	stored[AT_MAGIC + 1] = MAGIC_SECOND;
	stored[AT_VERSION] = BF_FORMAT_VERSION;
	stored[AT_NLAYERS] = (uint8_t) filter->nlayers;
	bf_store(stored + AT_RATE, 8, rate_bits);
	bf_store(stored + AT_SIGNATURE_LENGTH, 2, filter->signature.length);
	memmove(signature, filter->signature.bytes, filter->signature.length);

	for (int i = 0; i < filter->nlayers; i++, descriptor += BF_DESCRIPTOR_SIZE)
	{
		const BfLayer *layer = &filter->layers[i];

		descriptor[AT_KIND] = layer->kind;
		descriptor[AT_GENERATION] = layer->generation;
		descriptor[AT_BLOCKS_PER_KEY] = layer->blocks_per_key;
		descriptor[AT_CELLS_PER_BLOCK] = layer->cells_per_block;
		bf_store(descriptor + AT_NBLOCKS, 4, layer->nblocks);
		bf_store(descriptor + AT_NKEYS, 4, layer->nkeys);
	}
}

void
bf_write(BfFilter *filter, uint8_t *stored)
{
	uint8_t *cells = stored + bf_header_size(filter);

	bf_write_header(filter, stored);
	filter->signature.bytes = stored + BF_PREAMBLE_SIZE;
	for (int i = 0; i < filter->nlayers; i++)
	{
		BfLayer *layer = &filter->layers[i];

		if (layer->cells == NULL)
			memset(cells, 0, bf_layer_size(layer));
		else if (layer->cells != cells)
			memcpy(cells, layer->cells, bf_layer_size(layer));
		layer->cells = cells;
		cells += bf_layer_size(layer);
	}
}
