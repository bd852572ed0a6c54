/*
 * external.h
 *	  The text and binary forms that filters and bloomkeys share.
 *
 * Either is the stored bytes and their checksum.  The text form is in hex.
 */
#ifndef BF_EXTERNAL_H
#define BF_EXTERNAL_H

#include "fmgr.h"

#include "type/faults.h"

typedef struct ExternalType
{
	const char *name;

	/* Returns NULL if the bytes, checksum included, are a valid value. */
	const InputFault *(*check)(const uint8 *bytes, size_t size);
} ExternalType;

/* The bodies of a type's input, receive and cast functions. */
extern Datum bf_input_text(FunctionCallInfo fcinfo, const ExternalType *type);
extern Datum bf_input_message(FunctionCallInfo fcinfo,
							  const ExternalType *type);
extern Datum bf_input_bytea(FunctionCallInfo fcinfo, const ExternalType *type);

/* The output function of every such type. */
extern PGDLLEXPORT Datum bloomfilter_out(PG_FUNCTION_ARGS);

#endif /* BF_EXTERNAL_H */
