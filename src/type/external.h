/*
 * external.h
 *	  The text and binary forms that filters and bloomkeys share.
 *
 * Either is the stored bytes and their checksum.  The text form is in hex.
 */
#ifndef BF_EXTERNAL_H
#define BF_EXTERNAL_H

#include "fmgr.h"

/* Why some bytes are not a value of the type. */
typedef struct InputFault
{
	int sqlstate; /* 0 for the usual one of the form */
	const char *detail;
	const char *hint; /* or NULL */
} InputFault;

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

#endif /* BF_EXTERNAL_H */
