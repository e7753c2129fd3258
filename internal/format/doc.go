// Package format proves that what a release has stored can still be read. It has
// only tests. docs/storage.md describes the format.
//
// Each folder of testdata is the sample of one format:
//
//	fill.sql                  made one of everything, and the database was closed
//	journal.sql, intents.sql  ran next, in turn
//	journal.zip, intents.zip  the directory as a crash left it, with that script's
//	                          last commit only in the journal, or only in intents
//	backup.gz                 was taken after journal.sql
//	journal.csv, intents.csv  what check.sql printed after each, with no crash
package format
