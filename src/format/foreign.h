/* Files that are no map of ours at all. They are refused as such, with a list of the formats, and
 * not with a reader's complaint about their first byte. Each function that refuses returns false.
 */
#ifndef FORMAT_FOREIGN_H
#define FORMAT_FOREIGN_H

#include "format/importer.h"

/* `advice` may be NULL. */
bool foreign_refuse(importer *in, const char *verdict, const char *advice);
/* `kind` is what the file is, as in "a PDF". */
bool foreign_refuse_kind(importer *in, const char *kind, const char *advice);

/* Knows by their first bytes the files that people are likeliest to try in vain. */
bool foreign_check_bytes(importer *in);

/* After the reader for a detected format has refused the source: if that was no attempt at a map,
 * says so instead. */
void foreign_explain_refusal(importer *in);

#endif
