/*
 * shared_sets.c
 *	  Carries the parts of key sets between the processes of a Parallel Hash.
 *
 * Each process sees part of the build rows.  It publishes its part before it
 * reports their end, and the join's own barrier follows.  So by the time that
 * any probe row is asked for, all the parts are in, and each process merges
 * them for itself.  Nothing here ever waits, so it does not matter who takes
 * part.
 */
#include "postgres.h"

#include "join/key_bounds.h"
#include "join/shared_sets.h"

typedef struct SharedPart
{
	dsa_pointer next;
	bool is_bounds;		 /* or else it is of a set */
	int position;		 /* among the bounds, or the sets */
	KeySetHeader header; /* for bounds, only its size is set */
	uint64 data[FLEXIBLE_ARRAY_MEMBER];
} SharedPart;

void
bf_init_shared_sets(SharedSets *shared)
{
	*shared = (SharedSets){.parts = InvalidDsaPointer};
	SpinLockInit(&shared->mutex);
}

static void
publish_part(SharedSets *shared, dsa_area *area, SharedPart model,
			 const void *data)
{
	dsa_pointer pointer =
		dsa_allocate(area, offsetof(SharedPart, data) + model.header.size);
	SharedPart *part = dsa_get_address(area, pointer);

	*part = model;
	memcpy(part->data, data, model.header.size);

	SpinLockAcquire(&shared->mutex);
	part->next = shared->parts;
	shared->parts = pointer;
	SpinLockRelease(&shared->mutex);
}

void
bf_publish_sets(SharedSets *shared, dsa_area *area, KeySet *sets, int nsets,
				List *bounds, uint64 nrows)
{
	for (int i = 0; i < nsets; i++)
	{
		const void *data = bf_key_set_export(&sets[i]);

		publish_part(shared, area,
					 (SharedPart){.position = i, .header = sets[i].header},
					 data);
	}
	for (int i = 0; i < list_length(bounds); i++)
	{
		StringInfoData bytes;

		initStringInfo(&bytes);
		bf_export_bounds(list_nth(bounds, i), &bytes);
		publish_part(shared, area,
					 (SharedPart){.is_bounds = true,
								  .position = i,
								  .header.size = bytes.len},
					 bytes.data);
		pfree(bytes.data);
	}
	SpinLockAcquire(&shared->mutex);
	shared->nrows += nrows;
	SpinLockRelease(&shared->mutex);
}

/* Applies a change of state, and frees the parts if they are now unwanted. */
static void
release_parts(SharedSets *shared, dsa_area *area, int nleaving, bool discards)
{
	dsa_pointer pointer = InvalidDsaPointer;

	SpinLockAcquire(&shared->mutex);
	shared->nmerging -= nleaving;
	shared->is_discarded |= discards;
	if (shared->is_discarded && shared->nmerging == 0)
	{
		pointer = shared->parts;
		shared->parts = InvalidDsaPointer;
	}
	SpinLockRelease(&shared->mutex);

	while (DsaPointerIsValid(pointer))
	{
		dsa_pointer next =
			((SharedPart *) dsa_get_address(area, pointer))->next;

		dsa_free(area, pointer);
		pointer = next;
	}
}

bool
bf_merge_sets(SharedSets *shared, dsa_area *area, KeySet *sets, List *bounds,
			  double table_rows)
{
	dsa_pointer pointer;
	bool is_complete;

	SpinLockAcquire(&shared->mutex);
	shared->nmerging++;
	pointer = shared->parts;
	is_complete = !shared->is_discarded && (double) shared->nrows >= table_rows;
	SpinLockRelease(&shared->mutex);

	while (is_complete && DsaPointerIsValid(pointer))
	{
		SharedPart *part = dsa_get_address(area, pointer);

		if (part->is_bounds)
			bf_import_bounds(list_nth(bounds, part->position),
							 (char *) part->data, part->header.size);
		else
			is_complete = bf_key_set_import(&sets[part->position],
											&part->header, part->data);
		pointer = part->next;
	}
	release_parts(shared, area, 1, false);
	return is_complete;
}

void
bf_discard_sets(SharedSets *shared, dsa_area *area)
{
	release_parts(shared, area, 0, true);
}
