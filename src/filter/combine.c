/*
 * combine.c
 *	  Union and intersection.
 */
#include "filter/combine.h"

static int
compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static uint64_t
shape_of(const BfLayer *layer)
{
	return (uint64_t) layer->kind << 56 | bf_ops(layer)->shape(layer);
}

int
bf_compare_layers(const BfLayer *a, const BfLayer *b)
{
	if (a->generation != b->generation)
		return compare(a->generation, b->generation);
	if (shape_of(a) != shape_of(b) || a->generation == 0)
		return compare(shape_of(a), shape_of(b));
	if (a->nkeys != b->nkeys)
		return compare(a->nkeys, b->nkeys);
	if (bf_layer_size(a) != bf_layer_size(b))
		return compare(bf_layer_size(a), bf_layer_size(b));
	return memcmp(a->cells, b->cells, bf_layer_size(a));
}

/* The position of the first layer that does not sort before this one. */
static int
find_place(const BfFilter *filter, const BfLayer *layer, bool *taken)
{
	for (int place = 0; place < filter->nlayers; place++)
	{
		int order = bf_compare_layers(&filter->layers[place], layer);

		if (order >= 0)
		{
			*taken = order == 0;
			return place;
		}
	}
	*taken = false;
	return filter->nlayers;
}

static BfStatus
absorb_layer(BfFilter *filter, BfLayer layer)
{
	bool taken;
	int place = find_place(filter, &layer, &taken);
	BfLayer *slot = &filter->layers[place];

	if (!taken)
	{
		memmove(slot + 1, slot, (filter->nlayers - place) * sizeof(BfLayer));
		*slot = layer;
		filter->nlayers++;
	}
	else if (layer.generation == 0)
	{
		BfStatus status = bf_ops(slot)->unite(slot, &layer);

		if (status != BF_OK)
			return status;
		if (layer.nkeys > slot->nkeys)
			slot->nkeys = layer.nkeys;
	}
	return BF_OK;
}

void
bf_sort_layers(BfFilter *filter)
{
	int nlayers = filter->nlayers;

	filter->nlayers = 0;
	for (int i = 0; i < nlayers; i++)
		absorb_layer(filter, filter->layers[i]);
}

static bool
keys_are_alike(const BfFilter *a, const BfFilter *b)
{
	return !bf_signature_has_keys(a->signature) ||
		   !bf_signature_has_keys(b->signature) ||
		   bf_signature_equal(a->signature, b->signature);
}

/* Of two filters without layers, the stricter rate stands. */
static double
stricter_rate(double a, double b)
{
	return a == 0 || (b > 0 && b < a) ? b : a;
}

static BfStatus
can_unite(const BfFilter *into, const BfFilter *other)
{
	uint64_t size = bf_cell_bytes(into);
	int nlayers = into->nlayers;

	if (!keys_are_alike(into, other))
		return BF_UNLIKE_KEYS;
	for (int i = 0; i < other->nlayers; i++)
	{
		bool taken;

		find_place(into, &other->layers[i], &taken);
		if (!taken)
		{
			size += bf_layer_size(&other->layers[i]);
			nlayers++;
		}
	}
	if (into->is_counting && nlayers > 1)
		return BF_UNLIKE_SHAPES;
	if (nlayers > BF_MAX_LAYERS)
		return BF_TOO_MANY_LAYERS;
	return size > BF_MAX_CELL_BYTES ? BF_TOO_LARGE : BF_OK;
}

BfStatus
bf_unite(BfFilter *into, const BfFilter *other)
{
	BfStatus status = can_unite(into, other);
	bool had_layers = into->nlayers > 0;

	/* Only a counting filter's one layer can fail here, and is then unchanged.
	 */
	for (int i = 0; i < other->nlayers && status == BF_OK; i++)
		status = absorb_layer(into, other->layers[i]);
	if (status != BF_OK)
		return status;

	/* A union is no stricter than its loosest part. */
	if (into->nlayers == 0)
		into->rate = stricter_rate(into->rate, other->rate);
	else if (!had_layers || (other->nlayers > 0 && other->rate > into->rate))
		into->rate = other->rate;

	if (bf_signature_has_keys(other->signature))
		into->signature = other->signature;
	return BF_OK;
}

static bool
layers_can_intersect(const BfFilter *filter)
{
	for (int i = 0; i < filter->nlayers; i++)
	{
		if (bf_ops(&filter->layers[i])->intersect == NULL)
			return false;
	}
	return true;
}

BfStatus
bf_can_intersect(const BfFilter *a, const BfFilter *b)
{
	if (!keys_are_alike(a, b))
		return BF_UNLIKE_KEYS;
	if (a->nlayers == 0 || b->nlayers == 0)
		return BF_OK;
	if (!layers_can_intersect(a) || !layers_can_intersect(b))
		return BF_UNFIT_KIND;
	if (a->nlayers > 1 || b->nlayers > 1 ||
		shape_of(&a->layers[0]) != shape_of(&b->layers[0]))
		return BF_UNLIKE_SHAPES;
	return BF_OK;
}

BfStatus
bf_intersect(BfFilter *into, const BfFilter *other)
{
	BfStatus status = bf_can_intersect(into, other);
	BfLayer *layer = &into->layers[0];
	const BfLayer *other_layer = &other->layers[0];

	if (status != BF_OK)
		return status;
	if (other->nlayers == 0)
		bf_init(
			into, BF_KIND_BITS,
			stricter_rate(into->nlayers == 0 ? into->rate : 0, other->rate));
	if (into->nlayers == 0)
		return BF_OK;

	bf_ops(layer)->intersect(layer, other_layer);
	if (bf_is_blank(into))
		into->signature = bf_no_keys;

	/* The result is no fuller than either, so either's promise would hold. */
	if (other->rate > into->rate)
		into->rate = other->rate;
	if (other_layer->generation < layer->generation ||
		(other_layer->generation == layer->generation &&
		 other_layer->nkeys > layer->nkeys))
	{
		layer->generation = other_layer->generation;
		layer->nkeys = other_layer->nkeys;
	}
	return BF_OK;
}
