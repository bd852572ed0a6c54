/*
 * builder_transfer.h
 *	  A builder as bytes, between parallel processes.
 */
#ifndef BF_BUILDER_TRANSFER_H
#define BF_BUILDER_TRANSFER_H

#include "type/builder.h"

extern bytea *bf_builder_serialize(Builder *builder);
extern BuilderParameters bf_serialized_parameters(const bytea *serialized);

/* Adds the keys of a serialized builder that has the same parameters. */
extern void bf_builder_merge(Builder *builder, const bytea *serialized);

#endif /* BF_BUILDER_TRANSFER_H */
