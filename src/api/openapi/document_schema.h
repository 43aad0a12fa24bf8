#ifndef API_DOCUMENT_SCHEMA_H
#define API_DOCUMENT_SCHEMA_H

/* The JSON Schema of gridsweep's own map document. */
extern const char document_schema[];

#endif
