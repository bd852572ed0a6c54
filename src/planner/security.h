/*
 * security.h
 *	  Finds the statements that hide rows from their user.
 */
#ifndef BF_SECURITY_H
#define BF_SECURITY_H

#include "nodes/plannodes.h"

/* Does it read a table with row security, or a security barrier view? */
extern bool bf_statement_hides_rows(const PlannedStmt *statement);

#endif /* BF_SECURITY_H */
