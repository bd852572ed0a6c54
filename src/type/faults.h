/*
 * faults.h
 *	  Says in words why some bytes are not a filter.
 */
#ifndef BF_FAULTS_H
#define BF_FAULTS_H

#include "filter/filter.h"

/* Why some bytes are not a value of the type. */
typedef struct InputFault
{
	int sqlstate; /* 0 for the usual one of the form */
	const char *detail;
	const char *hint; /* or NULL */
} InputFault;

/* For any status that bf_validate() returns but BF_OK. */
extern const InputFault *bf_fault_of(BfStatus status);

/* Raises the error for a stored value that could not be read. */
extern void bf_report_damaged(BfStatus status) __attribute__((noreturn));

#endif /* BF_FAULTS_H */
