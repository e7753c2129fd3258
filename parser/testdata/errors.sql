-- Slips in PL/SQL

BEGIN
  a := 1
  b := 2;
END;
/
--> 3:3 ORA-06550: line 3, column 3: PLS-00103: Encountered the symbol "B" when expecting ";"
--> hint: is a ";" missing before this?
BEGIN a = 1; END;
/
--> 1:9 ORA-06550: line 1, column 9: PLS-00103: Encountered the symbol "=" when expecting ";" or ":="
--> hint: assignment is written :=
BEGIN IF a == 1 THEN b; END IF; END;
/
--> 1:13 ORA-06550: line 1, column 13: PLS-00103: Encountered the symbol "=" when expecting an expression
--> hint: equality is written with one =
BEGIN IF a b; END IF; END;
/
--> 1:12 ORA-06550: line 1, column 12: PLS-00103: Encountered the symbol "B" when expecting THEN
BEGIN IF a THEN b; END; END;
/
--> 1:23 ORA-06550: line 1, column 23: PLS-00103: Encountered the symbol ";" when expecting IF
--> hint: each IF needs its own END IF; ELSE IF opens another, where ELSIF does not
BEGIN IF a THEN b; ELSEIF c THEN d; END IF; END;
/
--> 1:27 ORA-06550: line 1, column 27: PLS-00103: Encountered the symbol "C" when expecting ";" or ":="
--> hint: PL/SQL spells it ELSIF
BEGIN LOOP a; END; END;
/
--> 1:18 ORA-06550: line 1, column 18: PLS-00103: Encountered the symbol ";" when expecting LOOP
BEGIN END;
/
--> 1:7 ORA-06550: line 1, column 7: PLS-00103: Encountered the symbol "END" when expecting a statement
BEGIN a;
/
--> 1:9 ORA-06550: line 1, column 9: PLS-00103: Encountered the end of the statement when expecting END
BEGIN p(a := 1); END;
/
--> 1:11 ORA-06550: line 1, column 11: PLS-00103: Encountered the symbol ":=" when expecting ")" or ","
--> hint: a named argument is written name => value
BEGIN p(1,); END;
/
--> 1:11 ORA-06550: line 1, column 11: PLS-00103: Encountered the symbol ")" when expecting an expression
BEGIN EXEC p; END;
/
--> 1:12 ORA-06550: line 1, column 12: PLS-00103: Encountered the symbol "P" when expecting ";" or ":="
--> hint: inside a block, call a procedure by its name alone
BEGIN DROP TABLE t; END;
/
--> 1:7 ORA-06550: line 1, column 7: PLS-00103: Encountered the symbol "DROP" when expecting a statement
--> hint: a block can run DDL only through EXECUTE IMMEDIATE; if the block should have ended, check its ENDs
BEGIN x := CASE WHEN a THEN 1; END;
/
--> 1:30 ORA-06550: line 1, column 30: PLS-00103: Encountered the symbol ";" when expecting END
BEGIN x := 7 % 2; END;
/
--> 1:14 ORA-06550: line 1, column 14: PLS-00103: Encountered the symbol "%" when expecting ";"
--> hint: a remainder is written MOD(a, b)
BEGIN FOR i IN 10 LOOP a; END LOOP; END;
/
--> 1:19 ORA-06550: line 1, column 19: PLS-00103: Encountered the symbol "LOOP" when expecting ".."
BEGIN a; EXCEPTION b; END;
/
--> 1:20 ORA-06550: line 1, column 20: PLS-00103: Encountered the symbol "B" when expecting WHEN
BEGIN a; EXCEPTION WHEN OTHERS THEN b; WHEN e THEN c; END;
/
--> 1:20 ORA-06550: line 1, column 20: PLS-00370: OTHERS handler must be last among the exception handlers of a block
BEGIN UPDATE t SET a 1; END;
/
--> 1:22 ORA-06550: line 1, column 22: PL/SQL: ORA-00927: missing equal sign: found "1", expected "="
BEGIN SELECT a INTO b FROM t END;
/
--> 1:30 ORA-06550: line 1, column 30: PL/SQL: ORA-00933: SQL command not properly ended: found "END", expected ";"
DECLARE a; BEGIN b; END;
/
--> 1:10 ORA-06550: line 1, column 10: PLS-00103: Encountered the symbol ";" when expecting a data type
DECLARE a NUMBER = 1; BEGIN b; END;
/
--> 1:18 ORA-06550: line 1, column 18: PLS-00103: Encountered the symbol "=" when expecting ";"
--> hint: assignment is written :=
DECLARE TYPE t IS LIST OF DATE; BEGIN b; END;
/
--> 1:19 ORA-06550: line 1, column 19: PLS-00103: Encountered the symbol "LIST" when expecting RECORD, REF, TABLE, VARRAY, VARYING or ARRAY
DECLARE PRAGMA NONSENSE; BEGIN b; END;
/
--> 1:16 ORA-06550: line 1, column 16: PLS-00127: pragma NONSENSE is not a supported pragma
DECLARE PROCEDURE p IS DECLARE a DATE; BEGIN b; END; BEGIN b; END;
/
--> 1:24 ORA-06550: line 1, column 24: PLS-00103: Encountered the symbol "DECLARE" when expecting BEGIN or a declaration
--> hint: a subprogram's declarations follow IS directly; remove DECLARE
<<l>> a;
/
--> 1:7 ORA-06550: line 1, column 7: PLS-00103: Encountered the symbol "A" when expecting DECLARE or BEGIN

-- Slips in SQL

SELECT FROM t;
--> 1:8 ORA-00936: missing expression: found "FROM", expected an expression
SELECT a b c FROM t;
--> 1:12 ORA-00923: FROM keyword not found where expected: found "C", expected FROM or ","
SELECT a, FROM t;
--> 1:11 ORA-00936: missing expression: found "FROM", expected an expression
SELECT a FROM;
--> 1:14 ORA-00903: invalid table name: found the end of the statement, expected a table name
SELECT (a FROM t;
--> 1:11 ORA-00907: missing right parenthesis: found "FROM", expected ")"
SELECT a FROM t WHERE;
--> 1:22 ORA-00936: missing expression: found the end of the statement, expected an expression
SELECT a FROM t WHERE a IS 1;
--> 1:28 ORA-00908: missing NULL keyword: found "1", expected NULL
SELECT a FROM t ORDER a;
--> 1:23 ORA-00924: missing BY keyword: found "A", expected BY
SELECT a FROM t JOIN u WHERE 1 = 1;
--> 1:24 ORA-00905: missing keyword: found "WHERE", expected ON or USING
SELECT a FROM t LIMIT 1;
--> 1:23 ORA-00933: SQL command not properly ended: found "1", expected the end of the statement
--> hint: Oracle writes FETCH FIRST n ROWS ONLY
INSERT INTO t VALUES ($1);
--> 1:23 ORA-00911: invalid character: $1; a placeholder is written :1
INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING;
--> 1:26 ORA-00933: SQL command not properly ended: found "ON", expected the end of the statement
--> hint: Oracle writes MERGE
INSERT INTO t VALUES (1) RETURNING a;
--> 1:37 ORA-00905: missing keyword: found the end of the statement, expected BULK or INTO
--> hint: RETURNING stores its values in variables, as in RETURNING id INTO :id
SELECT a FROM t START WITH a = 1;
--> 1:33 ORA-01788: CONNECT BY clause required in this query block: found the end of the statement, expected CONNECT BY
SELECT CAST(a NUMBER) FROM t;
--> 1:15 ORA-00905: missing keyword: found "NUMBER", expected AS
SELECT CASE a END FROM t;
--> 1:15 ORA-00905: missing keyword: found "END", expected WHEN
SELECT a FROM (SELECT b INTO c FROM t);
--> 1:25 ORA-01744: inappropriate INTO: only a statement's first SELECT can have one
SELECT JSON_VALUE(a) FROM t;
--> 1:8 ORA-00909: invalid number of arguments to JSON_VALUE
SELECT XMLFOREST(1) FROM t;
--> 1:18 ORA-19208: this parameter must be aliased: add AS and a name
INSERT t VALUES (1);
--> 1:8 ORA-00925: missing INTO keyword: found "T", expected INTO
INSERT INTO t (a);
--> 1:18 ORA-00926: missing VALUES keyword: found the end of the statement, expected VALUES or a query
INSERT INTO t VALUES (1 2);
--> 1:25 ORA-00907: missing right parenthesis: found "2", expected ")" or ","
UPDATE t a = 1;
--> 1:12 ORA-00971: missing SET keyword: found "=", expected SET
UPDATE t SET (a, b) = 1;
--> 1:23 ORA-01767: UPDATE ... SET expression must be a subquery
MERGE INTO t USING u ON (1 = 1);
--> 1:32 ORA-00905: missing keyword: found the end of the statement, expected WHEN
CREATE TABEL t (a DATE);
--> 1:8 ORA-00901: invalid CREATE command: found "TABEL", expected a kind of object, such as TABLE or TYPE
CREATE TABLE t (a);
--> 1:17 ORA-02263: need to specify the datatype for column A
CREATE TABLE t (a DATE,);
--> 1:24 ORA-00904: invalid identifier: found ")", expected a name
CREATE TABLE t (order DATE);
--> 1:17 ORA-00904: invalid identifier: found "ORDER", expected a name
--> hint: ORDER is a reserved word; as a name it needs double quotes
CREATE TABLE t (a DATE) ENGINE = x;
--> 1:25 ORA-00922: missing or invalid option: found "ENGINE", expected an option or the end of the statement
CREATE TABLE t (a DATE DEFAULT :1);
--> 1:32 ORA-01027: bind variables not allowed for data definition operations
CREATE OR REPLACE TABLE t (a DATE);
--> 1:19 ORA-00922: missing or invalid option: found "TABLE", expected a view, a synonym or a PL/SQL unit after OR REPLACE
CREATE OR REPLACE VIEW IF NOT EXISTS v AS SELECT 1 FROM dual;
--> 1:24 ORA-11541: REPLACE and IF NOT EXISTS cannot coexist in the same DDL statement
ALTER TABLE t CHANGE a b;
--> 1:15 ORA-01735: invalid ALTER TABLE option: found "CHANGE", expected ADD, MODIFY, DROP, RENAME, ENABLE or DISABLE
ALTER TABLE t ADD COLUMN a DATE;
--> 1:19 ORA-00904: invalid identifier: found "COLUMN", expected a name or "("
DROP QUEUE q;
--> 1:6 ORA-00950: invalid DROP command: found "QUEUE", expected a kind of object, such as TABLE or TYPE
GRANT TO a;
--> 1:7 ORA-00990: missing or invalid privilege: found "TO", expected a privilege or a role
GRANT dba;
--> 1:10 ORA-00905: missing keyword: found the end of the statement, expected TO
CREATE USER u IDENTIFIED BY 'quoted';
--> 1:29 ORA-00988: missing or invalid password: found 'quoted', expected a password
--> hint: a password is written bare or in "double quotes"

-- Characters

SELECT ‘a’ FROM t;
--> 1:8 ORA-00911: invalid character: curly quote ‘; retype it as a straight '
--> hint: this usually comes from pasting from a web page or a word processor
SELECT “a” FROM t;
--> 1:8 ORA-00911: invalid character: curly quote “; retype it as a straight "
--> hint: this usually comes from pasting from a web page or a word processor
SELECT a，b FROM t;
--> 1:9 ORA-00911: invalid character: full-width ，; retype it as ,
SELECT a FROM t WHERE b = ?;
--> 1:27 ORA-00911: invalid character: '?'
--> hint: bind variables are written :1 or :name
SELECT "" FROM t;
--> 1:8 ORA-01741: illegal zero-length identifier
--> hint: an empty string is written ''
SELECT 'a FROM t
/
--> 1:8 ORA-01756: quoted string not properly terminated
--> hint: a quote inside a string is written twice: 'it''s'

-- Valid Oracle that aqsh lacks

SELECT * FROM t PIVOT (SUM(a) FOR b IN (1));
--> 1:17 ORA-03001: unimplemented feature: aqsh does not support PIVOT
SELECT * FROM (SELECT a FROM t) UNPIVOT (a FOR b IN (c));
--> 1:33 ORA-03001: unimplemented feature: aqsh does not support UNPIVOT
SELECT a FROM t MODEL DIMENSION BY (a) MEASURES (b) RULES ();
--> 1:17 ORA-03001: unimplemented feature: aqsh does not support the MODEL clause
SELECT a FROM t AS OF TIMESTAMP x;
--> 1:17 ORA-03001: unimplemented feature: aqsh does not support flashback queries (AS OF)
SELECT a FROM t SAMPLE (1);
--> 1:17 ORA-03001: unimplemented feature: aqsh does not support the SAMPLE clause
SELECT SUM(a) OVER w FROM t WINDOW w AS ();
--> 1:15 ORA-03001: unimplemented feature: aqsh does not support the WINDOW clause
SELECT s.NEXTVAL@far FROM dual;
--> 1:17 ORA-03001: unimplemented feature: aqsh does not support calls and sequences over a database link
WITH FUNCTION f RETURN NUMBER IS BEGIN RETURN 1; END; SELECT f FROM dual
/
--> 1:1 ORA-03001: unimplemented feature: aqsh does not support PL/SQL in a WITH clause
INSERT INTO t VALUES (1) LOG ERRORS;
--> 1:26 ORA-03001: unimplemented feature: aqsh does not support LOG ERRORS
DELETE FROM TABLE(SELECT a FROM t);
--> 1:13 ORA-03001: unimplemented feature: aqsh does not support DML on a nested table column
UPDATE t SET a = u.a FROM u WHERE 1 = 1;
--> 1:22 ORA-03001: unimplemented feature: aqsh does not support UPDATE with a FROM clause
CREATE MATERIALIZED VIEW v AS SELECT 1 FROM dual;
--> 1:1 ORA-03001: unimplemented feature: aqsh does not support CREATE MATERIALIZED VIEW
CREATE TABLE t (a DATE) ORGANIZATION EXTERNAL (LOCATION ('f'));
--> 1:25 ORA-03001: unimplemented feature: aqsh does not support external tables
CREATE TABLE t (a REF order_t);
--> 1:19 ORA-03001: unimplemented feature: aqsh does not support REF types
CREATE USER u IDENTIFIED EXTERNALLY;
--> 1:15 ORA-03001: unimplemented feature: aqsh does not support externally identified users and roles
CREATE OR REPLACE AND COMPILE JAVA SOURCE NAMED j AS class J { char c = '"'; }
/
--> 1:1 ORA-03001: unimplemented feature: aqsh does not support CREATE JAVA SOURCE
CREATE FUNCTION f RETURN NUMBER AS LANGUAGE JAVA NAME 'J.f() return int';
/
--> 1:36 ORA-03001: unimplemented feature: aqsh does not support subprograms written in Java, C or JavaScript
CREATE PACKAGE BODY p wrapped
a000000 ; abcd
/
--> 1:23 ORA-03001: unimplemented feature: aqsh does not support wrapped PL/SQL
CREATE VIEW v BEQUEATH CURRENT_USER AS SELECT a FROM t;
--> 1:1 ORA-03001: unimplemented feature: aqsh does not support BEQUEATH CURRENT_USER
BEGIN FOR v IN REPEAT l + 1 LOOP NULL; END LOOP; END;
/
--> 1:16 ORA-03001: unimplemented feature: aqsh does not support iteration controls in a FOR loop
EXPLAIN PLAN FOR SELECT 1 FROM dual;
--> 1:1 ORA-03001: unimplemented feature: aqsh does not support EXPLAIN PLAN
ALTER SYSTEM DISCONNECT SESSION '1,2' POST_TRANSACTION;
--> 1:14 ORA-03001: unimplemented feature: aqsh does not support ALTER SYSTEM DISCONNECT SESSION
