package parser

// isReserved reports whether a word can never be an unquoted name. Oracle
// reserves more; these are the ones without which a statement's structure is
// lost.
func isReserved(word string, procedural bool) bool {
	switch word {
	case "ALL", "ALTER", "AND", "ANY", "AS", "ASC", "BETWEEN", "BY", "CHECK", "CONNECT", "CREATE",
		"DEFAULT", "DESC", "DISTINCT", "DROP", "ELSE", "FOR", "FROM", "GRANT", "GROUP", "HAVING",
		"IN", "INSERT", "INTERSECT", "INTO", "IS", "LIKE", "MINUS", "NOT", "NULL", "OF", "ON", "OR",
		"ORDER", "REVOKE", "SELECT", "START", "TABLE", "THEN", "TO", "UNION", "UNIQUE", "UPDATE",
		"VALUES", "WHERE", "WITH":
		return true
	case "BEGIN", "CASE", "DECLARE", "ELSIF", "END", "EXCEPTION", "GOTO", "IF", "WHEN":
		return procedural
	}
	return false
}
