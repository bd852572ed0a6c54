/*
 * faults.c
 *	  Says in words why some bytes are not a filter.
 */
#include "postgres.h"

#include "type/faults.h"

static const InputFault faults[] = {
	[BF_TOO_LARGE] = {ERRCODE_PROGRAM_LIMIT_EXCEEDED,
					  "A filter can take at most " CppAsString2(
						  BF_MAX_MEBIBYTES) " MiB."},
	[BF_TOO_MANY_LAYERS] = {0, "The header has too many layers."},
	[BF_NOT_A_FILTER] = {0, "The value does not start as a filter does."},
	[BF_UNKNOWN_VERSION] =
		{0, "The format version is unknown.",
		 "The value is damaged, or needs a later release of the extension."},
	[BF_UNKNOWN_KIND] =
		{0, "A layer is of an unknown kind.",
		 "The value may need a later release of the extension."},
	[BF_BAD_CHECKSUM] = {0, "The checksum does not match.",
						 "The value was damaged or cut short."},
	[BF_BAD_LENGTH] = {0, "The length does not match the header."},
	[BF_BAD_RATE] = {0, "The rate is out of range."},
	[BF_BAD_SIGNATURE] = {0, "The key class is invalid for these contents."},
	[BF_BAD_LAYER] = {0, "A layer has an impossible shape."},
	[BF_BAD_CELLS] = {0, "A layer's contents do not match its shape."},
	[BF_BAD_LAYER_ORDER] = {0, "The layers are out of order or repeated."},
};

const InputFault *
bf_fault_of(BfStatus status)
{
	Assert(status < lengthof(faults) && faults[status].detail != NULL);
	return &faults[status];
}

void
bf_report_damaged(BfStatus status)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
					errmsg("stored bloom filter is damaged"),
					errdetail_internal("%s", faults[status].detail)));
}
